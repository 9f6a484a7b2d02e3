//! The methods as a biologist meets them: grouped under questions, in the order in which a form offers them.

use serde::Serialize;

/// A question in the user's words.
#[derive(Serialize)]
pub(crate) struct Question {
    /// What a form calls it, to open it from a button.
    key: &'static str,
    /// The heading that it stands under.
    section: &'static str,
    text: &'static str,
    /// The methods that answer it, the usual one first.
    methods: &'static [&'static str],
    /// Whether the other methods run along with the first.
    runs_all: bool,
    /// Whether it follows from one set of a result.
    follows_set: bool,
    /// The built-in library that suits it, if the usual one does not.
    library: Option<&'static str>,
}

const FIRST: &str = "Start here";
const FURTHER: &str = "Look further";
const METHODS: &str = "Compare methods";

const fn ask(
    section: &'static str,
    key: &'static str,
    text: &'static str,
    methods: &'static [&'static str],
) -> Question {
    Question { key, section, text, methods, runs_all: false, follows_set: false, library: None }
}

/// Every method stands under one of these.
pub(crate) const QUESTIONS: &[Question] = &[
    ask(
        FIRST,
        "pathways",
        "Which pathways differ between groups?",
        &["compare_groups", "camera", "fry", "set_test", "posterior"],
    ),
    ask(FIRST, "outcome", "Which pathways go with survival?", &["survival"]),
    ask(FIRST, "score_samples", "Score each sample", &["gsva", "ssgsea", "plage", "zscore", "singscore"]),
    ask(FIRST, "score_cells", "Score each cell", &["ucell", "aucell"]),
    ask(FIRST, "gene_list", "What is in my gene list?", &["ora", "goseq"]),
    Question {
        runs_all: true,
        ..ask(FIRST, "check_samples", "Check my samples", &["diagnostics", "sex_check", "aneuploidy", "explore"])
    },
    ask(FIRST, "ranked_genes", "Which pathways are enriched in my ranked genes?", &["gsea"]),
    ask(FIRST, "changed_genes", "Which genes differ between groups?", &["voom", "deseq2", "limma"]),
    Question {
        library: Some("progeny"),
        ..ask(FURTHER, "signalling", "Which signalling pathways or regulators are active?", &["activity"])
    },
    ask(FURTHER, "weightings", "Which findings are significant with every GSEA weight?", &["ees"]),
    ask(FURTHER, "cohorts", "Do two cohorts agree?", &["compare_cohorts"]),
    ask(FURTHER, "between_groups", "Where do my other samples fall between the two groups?", &["projection", "gsepd"]),
    ask(FURTHER, "cross_talk", "Which pathways move together?", &["network"]),
    ask(FURTHER, "redundancy", "How redundant are these sets?", &["overlap"]),
    Question { follows_set: true, ..ask(FURTHER, "shared_genes", "Which one carries the signal?", &["split_overlap"]) },
    Question { follows_set: true, ..ask(FURTHER, "coherence", "Do these genes move together?", &["set_pca"]) },
    ask(FURTHER, "export_table", "Prepare and export my table", &["prepare"]),
    ask(METHODS, "sample_size", "How many samples does each score need to detect a change?", &["power"]),
    ask(METHODS, "variants", "Which variant of GSEA or ORA best finds sets known to be enriched?", &["benchmark"]),
    ask(METHODS, "measurements", "Do two measurements of the same samples agree?", &["concordance"]),
];

/// A form opens with the first of these that the data allow. A ranking suits its own test better than a cut into a list.
pub(crate) const OPENING: &[&str] = &["survival", "compare_groups", "ucell", "gsva", "gsea", "ora"];

/// A form runs this on any matrix, without being asked.
pub(crate) const FIRST_LOOK: &str = "explore";
