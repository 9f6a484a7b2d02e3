use serde_json::{Value, json};

use crate::support::{Lab, Reading, assert_uniform, normals};

fn recipe(expression: &str, adjust: &Value, trend: bool) -> Value {
    let mut design = json!({ "variable": "group", "test": "treated", "reference": "control" });
    design.as_object_mut().unwrap().extend(adjust.as_object().unwrap().clone());
    let inputs = json!({ "expression": expression, "samples": "samples.tsv" });
    json!({ "inputs": inputs, "design": design, "analysis": { "method": "limma", "trend": trend } })
}

#[test]
fn matches_r() {
    let lab = Lab::default();
    lab.check(&recipe("expression.tsv", &json!({ "pair": "litter" }), true)).assert_matches(
        "genes",
        "limma-paired-trend",
        1e-7,
    );
    let adjusted = recipe("gapped.tsv", &json!({ "covariates": ["batch", "age"] }), false);
    lab.check(&adjusted).assert_matches("genes", "limma-gapped-covariates", 1e-7);
}

#[test]
fn a_covariate_that_pairs_account_for_is_harmless() {
    let outcome =
        Lab::default().run(&recipe("expression.tsv", &json!({ "pair": "litter", "covariates": ["litter"] }), true));
    outcome.assert_matches("genes", "limma-paired-trend", 1e-7);
    assert!(outcome.report.methods.contains("(treated vs control, paired by litter)"), "{}", outcome.report.methods);
}

#[test]
fn p_is_uniform_when_nothing_differs() {
    let mut normal = normals(1);
    let lab = Lab::default().with_matrix("null.tsv", 3000, 12, |gene, _| normal() * (1.0 + (gene % 3) as f64 / 3.0));
    assert_uniform(&lab.run(&recipe("null.tsv", &json!({}), false)).numbers("genes", "p"), 0.0);
}

#[test]
fn counts_are_logged_and_constant_genes_are_warned_of() {
    Lab::default().run(&recipe("counts.tsv", &json!({}), false)).assert_notes("turned into log-CPM");
    let mut normal = normals(1);
    let lab = Lab::default().with_matrix("flat.tsv", 50, 12, |gene, _| if gene < 3 { 0.1 } else { normal() });
    let outcome = lab.run(&recipe("flat.tsv", &json!({}), false));
    outcome.assert_notes("0 in 3 rows");
    assert_eq!(outcome.number("genes", "G001", "p"), 1.0);
}
