use serde_json::{Value, json};

use crate::{
    gsea::on_samples,
    support::{Lab, Reading, fixture, normals},
};

/// `study.tsv`, in which each of `sets` sets of 15 genes moves together, and the treatment raises the first by `effect`.
pub fn correlated(sets: usize, effect: f64, seed: u64) -> Lab {
    let mut normal = normals(seed);
    let shared: Vec<f64> = (0..12 * sets).map(|_| 0.7 * normal()).collect();
    let value = |gene: usize, sample: usize| {
        8.0 + shared[gene / 15 * 12 + sample] + normal() + if gene < 15 && sample >= 6 { effect } else { 0.0 }
    };
    let line = |set: usize| {
        format!("M{set}\tna{}\n", (1..=15).map(|gene| format!("\tG{:03}", 15 * set + gene)).collect::<String>())
    };
    Lab::default()
        .with_matrix("study.tsv", 15 * sets, 12, value)
        .with("sets.gmt", (0..sets).map(line).collect::<String>())
}

fn recipe(expression: &str, adjust: Value) -> Value {
    on_samples(expression, adjust, json!({ "method": "compare_groups", "permutations": 200 }))
}

#[test]
fn it_combines_the_other_methods_and_names_the_direction() {
    let lab = Lab::default();
    let outcome = lab.check(&recipe("expression.tsv", json!({})));
    assert_eq!(outcome.texts("sets", "verdict")[..2], ["supported"; 2]);
    assert!(outcome.report.summary.contains("higher in treated than in control"), "{}", outcome.report.summary);
    for (column, analysis, theirs) in [
        ("p_adjusted", json!({ "method": "gsva", "min_size": 15 }), "p_adjusted"),
        ("nes", json!({ "permute": "genes", "permutations": 200 }), "nes"),
        ("p_samples", json!({ "permute": "samples", "permutations": 200 }), "p"),
        ("p_camera", json!({ "method": "camera" }), "p"),
    ] {
        let other = lab.run(&on_samples("expression.tsv", json!({}), analysis));
        assert_eq!(outcome.number("sets", "DOWN", column), other.number("sets", "DOWN", theirs), "{column}");
    }
    assert!(lab.check(&recipe("gapped.tsv", json!({ "pair": "subject" }))).number("sets", "UP", "p_samples").is_nan());
}

#[test]
fn groups_that_do_not_differ_seldom_get_a_supported_set() {
    let verdicts =
        |effect, seed| correlated(25, effect, seed).run(&recipe("study.tsv", json!({}))).texts("sets", "verdict");
    let all: Vec<Vec<String>> = (0..30).map(|seed| verdicts(0.0, seed)).collect();
    let studies_with = |verdict: &str| all.iter().filter(|study| study.iter().any(|own| own == verdict)).count();
    assert!(studies_with("supported") <= 4 && studies_with("suggestive") >= 27);
    assert_eq!(verdicts(4.0, 1)[0], "supported");
}

#[test]
fn a_finding_at_the_threshold_hinges_on_some_sample() {
    let sets = fixture("inputs/sets.gmt").unwrap();
    let lone = Lab::default().with("sets.gmt", sets.lines().next().unwrap());
    let mut alone = recipe("expression.tsv", json!({}));
    let p = lone.run(&alone).number("sets", "UP", "p");
    assert_eq!(lone.run(&alone).texts("sets", "hinges_on"), [""]);
    alone["analysis"]["alpha"] = json!(1.01 * p);
    let outcome = lone.check(&alone);
    assert!(outcome.texts("sets", "hinges_on")[0].starts_with('S') && !outcome.report.findings.is_empty());
}

#[test]
fn counts_and_abundances_get_the_steps_that_suit_them() {
    let steps = |lab: Lab, file: &str| {
        let recipe: Value = serde_json::from_str(&lab.check(&recipe(file, json!({}))).report.recipe).unwrap();
        recipe["prepare"].as_array().unwrap().iter().map(|step| step["step"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(steps(Lab::default(), "counts.tsv"), ["filter_counts", "cpm"]);
    assert!(steps(Lab::default(), "expression.tsv").is_empty());
    let mut normal = normals(1);
    let mut level = move |gene: usize| (gene as f64 / 20.0 + 0.3 * normal()).exp();
    let estimated = Lab::default().with_matrix("a.tsv", 240, 12, |gene, sample| {
        (level(gene) * (1 + sample % 3) as f64).round() + 0.37 * f64::from(gene % 2 == 0)
    });
    assert_eq!(steps(estimated, "a.tsv"), ["filter_counts", "cpm"]);
    assert_eq!(steps(Lab::default().with_matrix("a.tsv", 240, 12, |gene, _| level(gene) / 3.3), "a.tsv"), ["log2"]);
}
