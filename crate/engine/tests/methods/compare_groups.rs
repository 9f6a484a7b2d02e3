use serde_json::{Value, json};

use crate::{
    gsea::on_samples,
    support::{Lab, Reading, assert_uniform, normals},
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
fn it_shows_the_other_methods_and_names_the_direction() {
    let lab = Lab::default();
    let outcome = lab.check(&recipe("expression.tsv", json!({})));
    assert_eq!(outcome.texts("sets", "verdict")[..2], ["supported"; 2]);
    let summary = &outcome.report.summary;
    assert!(summary.contains("higher in treated than in control") && summary.contains("in 12 samples"), "{summary}");
    for (column, analysis, theirs) in [
        ("nes", json!({ "permute": "genes", "permutations": 200 }), "nes"),
        ("p_camera", json!({ "method": "camera" }), "p"),
    ] {
        let other = lab.run(&on_samples("expression.tsv", json!({}), analysis)).number("sets", "DOWN", theirs);
        assert!((outcome.number("sets", "DOWN", column) / other - 1.0).abs() < 1e-9, "{column}");
    }
    let gapped = lab.check(&recipe("gapped.tsv", json!({ "pair": "litter" })));
    assert!(gapped.number("sets", "UP", "p_samples") < 0.05 && gapped.report.summary.contains("6 pairs"));
}

#[test]
fn the_effect_is_the_log_fold_change_beyond_all_genes() {
    let mut normal = normals(1);
    let value = |gene: usize, sample: usize| 8.0 + 0.01 * normal() + if gene < 15 && sample >= 6 { 2.0 } else { 0.0 };
    let outcome = correlated(10, 0.0, 1).with_matrix("study.tsv", 150, 12, value).run(&recipe("study.tsv", json!({})));
    let [low, effect, high] = ["effect_low", "effect", "effect_high"].map(|name| outcome.number("sets", "M0", name));
    assert!((effect - 1.8).abs() < 0.01 && low < effect && effect < high);
}

#[test]
fn groups_that_do_not_differ_seldom_get_a_supported_set() {
    let run = |effect, seed| correlated(25, effect, seed).run(&recipe("study.tsv", json!({})));
    let all: Vec<_> = (0..30).map(|seed| run(0.0, seed)).collect();
    let with =
        |column, text: &str| all.iter().filter(|study| study.texts("sets", column).contains(&text.into())).count();
    assert!(with("verdict", "supported") <= 4 && with("why", "may not replicate in other samples") >= 25);
    assert_uniform(
        &all.iter().flat_map(|study| study.numbers("sets", "p_samples")).step_by(3).collect::<Vec<_>>(),
        0.0,
    );
    assert_eq!(run(4.0, 1).texts("sets", "verdict")[0], "supported");
}

#[test]
fn rotations_stay_calibrated_when_values_are_missing() {
    let p_values = |seed: u64| {
        let mut normal = normals(seed);
        let shared: Vec<f64> = (0..12 * 25).map(|_| 0.7 * normal()).collect();
        // Low values go missing, and most often in the first samples.
        let value = |gene: usize, sample: usize| {
            let value = shared[gene / 15 * 12 + sample] + normal();
            if value < -0.8 - 0.1 * (sample * 5 % 12) as f64 { f64::NAN } else { 8.0 + value }
        };
        let lab = correlated(25, 0.0, seed).with_matrix("study.tsv", 375, 12, value);
        lab.run(&recipe("study.tsv", json!({}))).numbers("sets", "p_samples")
    };
    assert_uniform(&(0..20).flat_map(p_values).step_by(2).collect::<Vec<_>>(), 0.0);
}

#[test]
fn a_set_that_changes_only_as_much_as_all_genes_is_not_supported() {
    let mut normal = normals(2);
    let changes: Vec<f64> = (0..375).map(|_| 2.0 * normal()).collect();
    let value = |gene: usize, sample: usize| 8.0 + 0.2 * normal() + if sample >= 6 { changes[gene] } else { 0.0 };
    let outcome = correlated(25, 0.0, 1).with_matrix("study.tsv", 375, 12, value).run(&recipe("study.tsv", json!({})));
    assert!(!outcome.texts("sets", "verdict").contains(&"supported".into()));
    assert!(outcome.report.summary.starts_with("No difference between treated and control"));
}

#[test]
fn a_finding_near_the_threshold_hinges_on_some_sample() {
    let lone = |effect| {
        correlated(25, effect, 3)
            .with("sets.gmt", (1..=15).fold("M0\tna".to_owned(), |line, gene| format!("{line}\tG{gene:03}")))
    };
    let mut alone = recipe("study.tsv", json!({}));
    assert_eq!(lone(6.0).run(&alone).texts("sets", "hinges_on"), [""]);
    alone["analysis"]["alpha"] = json!(1.01 * lone(1.0).run(&alone).number("sets", "M0", "p"));
    let outcome = lone(1.0).check(&alone);
    assert!(outcome.texts("sets", "hinges_on")[0].starts_with('S') && !outcome.report.findings.is_empty());
    assert!(outcome.report.summary.contains("It depends on"), "{}", outcome.report.summary);
}
