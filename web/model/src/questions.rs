//! How the methods are grouped into questions, and in what order. A method that is not named here is still offered,
//! under its own question.

use crate::{Catalog, Method};

/// The method behind "Check my samples".
pub const CHECK_SAMPLES: &str = "diagnostics";
/// The checks that run along with it, where the data allow.
pub const FURTHER_CHECKS: [&str; 2] = ["sex_check", "aneuploidy"];

/// A question in the user's words, with the methods that answer it, the usual one first.
#[derive(Clone, Debug, PartialEq)]
pub struct Question<'c> {
    /// The heading that it stands under.
    pub section: &'static str,
    /// The question.
    pub text: &'c str,
    /// Its methods.
    pub methods: Vec<&'c Method>,
}

const FIRST: &str = "Start here";
const FURTHER: &str = "Look further";
const METHODS: &str = "Compare methods";

/// The sections, in order.
pub const SECTIONS: [&str; 3] = [FIRST, FURTHER, METHODS];

/// Section, wording (empty for the first method's own) and methods.
const QUESTIONS: [(&str, &str, &str); 17] = [
    (FIRST, "Which pathways differ between groups?", "compare_groups camera fry set_test posterior"),
    (FIRST, "Score each sample", "gsva ssgsea plage zscore"),
    (FIRST, "What is in my gene list?", "ora goseq"),
    (FIRST, "Check my samples", "diagnostics sex_check aneuploidy"),
    (FIRST, "Which pathways lead my ranked genes?", "gsea"),
    (FIRST, "Which genes differ between groups?", "voom deseq2 limma"),
    (FURTHER, "Which findings hold under every weighting?", "ees"),
    (FURTHER, "Do two cohorts agree?", "compare_cohorts"),
    (FURTHER, "Where do my other samples fall between the two groups?", "projection gsepd"),
    (FURTHER, "Which pathways move together?", "network"),
    (FURTHER, "How redundant are these sets?", "overlap"),
    (FURTHER, "Which one carries the signal?", "split_overlap"),
    (FURTHER, "Do these genes move together?", "set_pca"),
    (FURTHER, "Prepare and export my table", "prepare"),
    (METHODS, "", "power"),
    (METHODS, "", "benchmark"),
    (METHODS, "", "concordance"),
];

/// Every question that the catalogue can answer.
pub fn all(catalog: &Catalog) -> Vec<Question<'_>> {
    let known = QUESTIONS.iter().filter_map(|&(section, text, names)| {
        let methods: Vec<&Method> = names.split(' ').filter_map(|name| catalog.method(name)).collect();
        let own = &methods.first()?.question;
        Some(Question { section, text: if text.is_empty() { own } else { text }, methods })
    });
    let is_placed =
        |method: &Method| QUESTIONS.iter().any(|question| question.2.split(' ').any(|it| it == method.name));
    let others = catalog.methods.iter().filter(|method| !is_placed(method));
    known
        .chain(others.map(|method| Question { section: FURTHER, text: &method.question, methods: vec![method] }))
        .collect()
}

/// The question that `method` answers.
pub fn of<'c>(catalog: &'c Catalog, method: &str) -> Option<Question<'c>> {
    all(catalog).into_iter().find(|question| question.methods.iter().any(|known| known.name == method))
}

/// The method to open with. A ranking suits its own test better than a cut into a list.
pub(crate) fn first_answerable(catalog: &Catalog, can_run: impl Fn(&Method) -> bool) -> Option<&Method> {
    let preferred = ["compare_groups", "gsva", "gsea", "ora"].into_iter().filter_map(|name| catalog.method(name));
    preferred.clone().find(|method| can_run(method)).or_else(|| preferred.chain(&catalog.methods).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_method_is_offered_under_its_own_question() {
        let method = |name: &str| Method { name: name.into(), question: format!("{name}?"), ..Method::default() };
        let catalog = Catalog { methods: ["novel", "plage", "gsva"].map(method).into(), ..Catalog::default() };
        let offered: Vec<_> = all(&catalog).iter().map(|question| (question.text, question.methods.len())).collect();
        assert_eq!(offered, [("Score each sample", 2), ("novel?", 1)]);
    }
}
