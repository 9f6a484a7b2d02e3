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
    (paired["design"]["pair"], paired["design"]["covariates"]) = (json!("litter"), json!(["age"]));
    Lab::default().check(&paired).assert_matches("genes", "voom-quantile-paired", 1e-6);
}

#[test]
fn deseq2_matches_r() {
    let (lab, plain) = (Lab::default(), awkward(json!({ "method": "deseq2" })));
    lab.check(&plain).assert_matches("genes", "deseq2", 1e-4);

    let mut paired = plain.clone();
    paired["design"]["pair"] = json!("litter");
    let outcome = lab.check(&paired);
    outcome.assert_matches("genes", "deseq2-paired", 1e-4);
    outcome.assert_notes("their trend is a constant");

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
    (paired["design"]["pair"], paired["design"]["covariates"]) = (json!("litter"), json!(["litter"]));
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
fn deseq2_does_not_depend_on_the_origin_or_unit_of_a_column() {
    let fit = |design: Value, origin: f64, unit: f64| {
        let mut dated = recipe("counts.tsv", json!({ "method": "deseq2" }));
        let year = |sample: u32| (format!("S{sample:02}"), (origin + unit * f64::from(sample % 5)).to_string());
        dated["labels"]["year"] = (1..=12).map(year).collect();
        dated["design"] = design;
        let outcome = Lab::default().run(&dated);
        ["G001", "G030", "G100"].map(|gene| outcome.number("genes", gene, "statistic"))
    };
    for design in [
        json!({ "variable": "group", "test": "treated", "reference": "control", "covariates": ["year"] }),
        json!({ "variable": "year" }),
    ] {
        let plain = fit(design.clone(), 0.5, 1.0);
        for other in [fit(design.clone(), 2020.5, 1.0), fit(design, 0.0, 1e-5)] {
            assert!(plain.iter().zip(other).all(|(a, b)| (a - b).abs() < 1e-2), "{plain:?} {other:?}");
        }
    }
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
        .with_matrix("gaps.tsv", 60, 12, |gene, sample| if gene % 12 == sample { f64::NAN } else { (99 + gene) as f64 })
        .with_matrix("holes.tsv", 12, 12, |gene, sample| f64::from(gene != sample))
        .with_matrix("lone.tsv", 1, 12, |_, sample| 9.0 + sample as f64);
    for method in ["voom", "deseq2"] {
        let on = |expression: &str| recipe(expression, json!({ "method": method }));
        lab.assert_refuses(&on("expression.tsv"), &["needs read counts", "log scale"]);
        lab.assert_refuses(&on("gaps.tsv"), &["lack a count", "write 0"]);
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
