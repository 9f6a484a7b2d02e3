//! `voom` and `deseq2`.

use rand::RngExt;
use rand_distr::{Gamma, Poisson};
use serde_json::{Value, json};
use setwise_stats::random::stream;

use crate::support::{Lab, Reading, assert_uniform};

fn recipe(expression: &str, analysis: Value) -> Value {
    json!({
        "inputs": { "expression": expression, "samples": "samples.tsv" },
        "design": { "variable": "group", "test": "treated", "reference": "control" },
        "analysis": analysis,
    })
}

fn awkward(analysis: Value) -> Value {
    recipe("awkward-counts.tsv", analysis)
}

#[test]
fn voom_matches_r() {
    let plain = Lab::default().check(&awkward(json!({ "method": "voom" })));
    plain.assert_matches("genes", "voom-tmm", 1e-6);
    plain.assert_notes("add the step filter_counts");
    let mut paired = awkward(json!({ "method": "voom", "normalize": "quantile" }));
    (paired["design"]["pair"], paired["design"]["covariates"]) = (json!("subject"), json!(["age"]));
    Lab::default().check(&paired).assert_matches("genes", "voom-quantile-paired", 1e-6);
}

#[test]
fn deseq2_matches_r() {
    let (lab, plain) = (Lab::default(), awkward(json!({ "method": "deseq2" })));
    lab.check(&plain).assert_matches("genes", "deseq2", 1e-4);

    let mut paired = plain.clone();
    paired["design"]["pair"] = json!("subject");
    let outcome = lab.check(&paired);
    outcome.assert_matches("genes", "deseq2-paired", 1e-4);
    outcome.assert_notes("their trend is one constant");

    let mut numeric = recipe("counts.tsv", json!({ "method": "deseq2", "dispersion_trend": "mean" }));
    numeric["design"] = json!({ "variable": "age", "covariates": ["batch"] });
    lab.check(&numeric).assert_matches("genes", "deseq2-numeric", 1e-4);

    let mut uneven = plain;
    uneven["labels"] = json!({ "group": { "S07": "control", "S08": "control" } });
    let outcome = lab.check(&uneven);
    outcome.assert_matches("genes", "deseq2-replaced", 1e-4);
    outcome.assert_notes("Outlying counts");
}

#[test]
fn a_covariate_that_pairs_account_for_is_harmless_to_deseq2() {
    let mut paired = awkward(json!({ "method": "deseq2" }));
    (paired["design"]["pair"], paired["design"]["covariates"]) = (json!("subject"), json!(["subject"]));
    Lab::default().run(&paired).assert_matches("genes", "deseq2-paired", 1e-4);
}

#[test]
fn p_is_uniform_when_nothing_differs() {
    let mut random = stream(1, "test", &[]);
    let lab = Lab::default().with_matrix("null.tsv", 3000, 12, |gene, sample| {
        let mean = libm::exp(3.0 + (gene % 50) as f64 / 10.0) * (1.0 + (sample % 3) as f64 / 2.0);
        let dispersion = 0.05 + 2.0 / mean;
        let rate = random.sample(Gamma::new(1.0 / dispersion, mean * dispersion).unwrap());
        random.sample(Poisson::new(rate).unwrap())
    });
    for analysis in [json!({ "method": "voom" }), json!({ "method": "deseq2", "cooks_cutoff": false })] {
        assert_uniform(&lab.run(&recipe("null.tsv", analysis)).numbers("genes", "p"), 0.0);
    }
}

#[test]
fn a_covariate_far_from_zero_is_warned_of() {
    let mut dated = recipe("counts.tsv", json!({ "method": "deseq2" }));
    dated["labels"]["year"] =
        (1..=12).map(|sample| (format!("S{sample:02}"), (2020 + sample % 3).to_string())).collect();
    dated["design"]["covariates"] = json!(["year"]);
    Lab::default().run(&dated).assert_notes("subtract its mean");
}

#[test]
fn changing_alpha_fits_nothing_again() {
    let lab = Lab::default();
    lab.run(&awkward(json!({ "method": "deseq2" })));
    assert!(lab.stages.take().contains(&"Estimating dispersions".into()));
    lab.run(&awkward(json!({ "method": "deseq2", "alpha": 0.2 })));
    assert!(lab.stages.take().is_empty());
}

#[test]
fn bad_input_is_explained() {
    let lab = Lab::default()
        .with_matrix("copies.tsv", 60, 12, |gene, _| (10 + gene) as f64)
        .with_matrix("holes.tsv", 12, 12, |gene, sample| f64::from(gene != sample))
        .with_matrix("lone.tsv", 1, 12, |_, sample| 9.0 + sample as f64);
    for method in ["voom", "deseq2"] {
        let on = |expression: &str| recipe(expression, json!({ "method": method }));
        lab.check(&on("expression.tsv")).assert_notes("look logged");
        lab.assert_refuses(&on("gapped.tsv"), &["needs read counts", "is missing"]);
        assert!(lab.check(&on("copies.tsv")).texts("genes", "call").iter().all(|call| call == "no"));

        let mut confounded = on("counts.tsv");
        confounded["design"]["covariates"] = json!(["group"]);
        lab.assert_refuses(&confounded, &["confounded"]);
        let mut unreplicated = on("counts.tsv");
        unreplicated["prepare"] = json!([{ "step": "keep_samples", "names": ["S01", "S12"] }]);
        lab.assert_refuses(&unreplicated, &["no replication"]);
    }
    lab.run(&recipe("copies.tsv", json!({ "method": "deseq2" }))).assert_notes("technical replicates");
    lab.assert_refuses(&recipe("holes.tsv", json!({ "method": "deseq2" })), &["Use voom"]);
    lab.assert_refuses(&recipe("lone.tsv", json!({ "method": "voom" })), &["only one gene"]);
    lab.check(&recipe("lone.tsv", json!({ "method": "deseq2" })));
}
