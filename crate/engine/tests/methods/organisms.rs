//! Species other than human: orthologs, and sets from GO annotations.

use serde_json::{Value, json};

use crate::support::{Lab, Reading};

fn ora(sets: &str) -> Value {
    json!({
        "inputs": { "genes": "list.txt", "universe": "all.txt", "sets": [sets] },
        "analysis": { "method": "ora", "min_size": 1 },
    })
}

fn lab(list: &str, others: &str) -> Lab {
    Lab::default()
        .with("list.txt", list.replace(' ', "\n"))
        .with("all.txt", format!("{list} {others}").replace(' ', "\n"))
}

/// Each set as `name: its members in the list`, by name.
fn members(lab: &Lab, recipe: &Value) -> Vec<String> {
    let outcome = lab.run(recipe);
    let sets = outcome.texts("sets", "set").into_iter().zip(outcome.texts("sets", "genes"));
    let mut sets: Vec<String> = sets.map(|(name, genes)| format!("{name}: {genes}")).collect();
    sets.sort();
    sets
}

#[test]
fn mouse_results_name_mouse_genes_and_paralogs_stay_apart() {
    let lab = lab("Trp53 Ins1 Ins2", "Actb Gapdh Myc").with("human.gmt", "A\tna\tTP53\tINS\tMYC");
    let outcome = lab.check(&ora("human.gmt"));
    assert_eq!(outcome.texts("sets", "genes"), ["Trp53,Ins1,Ins2"]);
    assert_eq!(outcome.number("sets", "A", "size"), 4.0);
    assert_eq!(outcome.texts("genes", "ortholog")[..3], ["TP53", "INS", "INS"]);
}

#[test]
fn another_species_is_used_only_once_it_is_named() {
    // Cdk1 and PCNA, and then p53, Act5C and a gene with no ortholog.
    let lab = lab("FBgn0004106 FBgn0005655", "FBgn0039044 FBgn0000042 FBgn0000003");
    let mut recipe = ora("builtin:hallmark");
    lab.assert_refuses(&recipe, &["fly genes", "Species", "GAF"]);
    recipe["species"] = "Drosophila melanogaster".into();
    let outcome = lab.check(&recipe);
    assert_eq!(outcome.number("sets", "HALLMARK_E2F_TARGETS", "overlap"), 2.0);
    assert_eq!(outcome.texts("genes", "symbol")[..2], ["Cdk1", "PCNA"]);
    assert_eq!(outcome.texts("genes", "ortholog")[..2], ["CDK1", "PCNA"]);
    assert!(outcome.texts("sets", "symbols").contains(&"Cdk1,PCNA".into()));
    assert!(outcome.report.methods.contains("translated into Drosophila melanogaster"));
}

#[test]
fn a_yeast_gene_does_not_meet_the_unrelated_human_gene_of_its_name() {
    let lab = lab("RAD1", "ACT1 CDC28")
        .with("human.gmt", "NAMESAKE\tna\tRAD1\tCDK1\tIL6\tTNF\nORTHOLOG\tna\tERCC4\tINS\tTP53\tMYC");
    let mut recipe = ora("human.gmt");
    recipe["species"] = "budding yeast".into();
    let outcome = lab.run(&recipe);
    assert_eq!(outcome.texts("sets", "set"), ["ORTHOLOG"]);
    assert_eq!(outcome.number("sets", "ORTHOLOG", "overlap"), 1.0);
}

/// A root, a process with a kind and a part, a term that only regulates it, and a function.
const GRAPH: &str = "format-version: 1.2
data-version: releases/2030-01-01

[Term]\nid: GO:0008150\nname: biological_process\nnamespace: biological_process

[Term]\nid: GO:0000001\nname: whole\nnamespace: biological_process\nis_a: GO:0008150 ! root

[Term]\nid: GO:0000002\nname: kind\nnamespace: biological_process\nalt_id: GO:0000022\nis_a: GO:0000001

[Term]\nid: GO:0000003\nname: part\nnamespace: biological_process\nrelationship: part_of GO:0000001 ! whole

[Term]\nid: GO:0000004\nname: control\nnamespace: biological_process\nrelationship: regulates GO:0000001

[Term]\nid: GO:0000005\nname: function\nnamespace: molecular_function\nrelationship: part_of GO:0000001

[Term]\nid: GO:0000006\nname: old\nnamespace: biological_process\nis_obsolete: true

[Typedef]\nid: part_of\nname: part of
";

fn with_graph(annotations: &str) -> (Lab, Value) {
    let mut recipe = ora("terms.txt");
    recipe["inputs"]["ontology"] = "go.obo".into();
    (lab("101 102 103 104", "105").with("go.obo", GRAPH).with("terms.txt", annotations), recipe)
}

#[test]
fn genes_join_ancestors_through_is_a_and_part_of_only() {
    let rows = [
        (101, "involved_in", 22, "IDA", 'P'),
        (101, "NOT|involved_in", 1, "IDA", 'P'),
        (102, "involved_in", 3, "IEA", 'P'),
        (103, "involved_in", 4, "IDA", 'P'),
        (103, "NOT|involved_in", 3, "IDA", 'P'),
        (104, "enables", 5, "IDA", 'F'),
        (104, "involved_in", 6, "IDA", 'P'),
        (104, "involved_in", 77, "IDA", 'P'),
        (104, "enables", 88, "IDA", 'F'),
    ];
    let line = |(gene, qualifier, term, evidence, aspect)| {
        format!("DB\t{gene}\tsym{gene}\t{qualifier}\tGO:{term:07}\tref\t{evidence}\t\t{aspect}\t5\" end\n")
    };
    let (lab, mut recipe) = with_graph(&rows.map(line).concat());
    let expected = [
        "GO:0000077: 104",
        "control (GO:0000004): 103",
        "kind (GO:0000002): 101",
        "part (GO:0000003): 102",
        "whole (GO:0000001): 101,102",
    ];
    assert_eq!(members(&lab, &recipe), expected);
    let outcome = lab.check(&recipe);
    ["2030-01-01", "2 annotations with the qualifier NOT", "1 obsolete", "Warning: Of the file's"]
        .iter()
        .for_each(|words| outcome.assert_notes(words));
    assert_eq!(outcome.texts("genes", "symbol"), ["sym101", "sym102", "sym103", "sym104", "NA"]);

    recipe["files"] = json!({ "terms.txt": { "aspect": "all", "without_evidence": ["IEA"] } });
    let all = members(&lab, &recipe);
    assert!(
        ["function (GO:0000005): 104", "GO:0000088: 104", "whole (GO:0000001): 101"]
            .iter()
            .all(|set| all.contains(&(*set).into())),
        "{all:?}"
    );
}

#[test]
fn every_layout_of_annotations_gives_the_same_sets() {
    let interpro = |gene: u32, terms: &str| {
        format!("{gene}\t{}\t300\tPfam\tPF1\tdomain\t1\t99\t1e-9\tT\t01-01-2024\tIPR1\tx\t{terms}\n", "a1".repeat(16))
    };
    for text in [
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n9606\t7157\tGO:0000004\tIDA\t-\tx\t-\tProcess\n\
         3702\t101\tGO:0000002\tIDA\t-\tx\t-\tProcess\n3702\t102\tGO:0000003\tIDA\t-\tx\t-\tProcess\n\
         3702\t102\tGO:0000004\tIDA\tNOT involved_in\tx\t-\tProcess\n",
        "Gene stable ID,Gene name,GO term name,GO term accession\n103,c,,\n101,a,\"x, y\",GO:0000002\n102,,z,GO:0000003\n",
        "## emapper\n#query\tseed_ortholog\tscore\tGOs\n103\tx\t9.5\t-\n101\tx\t9.5\tGO:0000001,GO:0000002\n102\tx\t9.5\tGO:0000003\n## 3 queries\n",
        &[interpro(103, "-"), interpro(101, "GO:0000002(InterPro)|GO:0000001(PANTHER)"), interpro(102, "GO:0000003")]
            .concat(),
        "101\tGO:0000002, GO:0000001\r\n102\tGO:0000003\r\n103\r\n",
        "gene,terms\n101,GO:0000002,GO:0000001\n102,GO:0000003\n",
        "101 GO:0000002;GO:0000001\n102 GO:0000003",
    ] {
        let (lab, recipe) = with_graph(text);
        assert_eq!(
            members(&lab, &recipe),
            ["kind (GO:0000002): 101", "part (GO:0000003): 102", "whole (GO:0000001): 101,102"],
            "{text}"
        );
    }
}

#[test]
fn the_built_in_graph_names_terms_and_their_ancestors() {
    let sets = members(&lab("g1", "g2").with("terms.txt", "g1\tGO:0006915\n"), &ora("terms.txt"));
    assert!(
        ["apoptotic process (GO:0006915): g1", "cell death (GO:0008219): g1"]
            .iter()
            .all(|set| sets.contains(&(*set).into())),
        "{sets:?}"
    );
}
