//! `projection` and `gsepd`.

use serde_json::{Value, json};
use setwise_stats::describe::mean;

use crate::support::{Lab, Reading, assert_uniform, normals};

fn recipe(expression: &str, analysis: Value) -> Value {
    json!({
        "inputs": { "expression": expression, "samples": "samples.tsv", "sets": ["sets.gmt"], "lengths": "lengths.tsv" },
        "design": { "variable": "group", "test": "treated", "reference": "control" },
        "match": "exact",
        "analysis": analysis,
    })
}

#[test]
fn projection_matches_r() {
    let outcome = Lab::default().check(&recipe("expression.tsv", json!({ "method": "projection" })));
    for table in ["sets", "alpha", "beta", "gamma_reference", "gamma_test"] {
        outcome.assert_matches(table, &format!("projection-{table}"), 1e-8);
    }
}

#[test]
fn gsepd_matches_r() {
    let analysis = json!({ "method": "gsepd", "min_effect": 0.5, "bias": "none", "max_projected_size": 500 });
    let outcome = Lab::default().run(&recipe("counts.tsv", analysis));
    outcome.assert_matches("enrichment", "gsepd-enrichment", 1e-8);
    outcome.assert_matches("sets", "gsepd-sets", 1e-8);
    outcome.assert_matches("alpha", "gsepd-alpha", 1e-4);
}

#[test]
fn an_unlabelled_sample_is_placed_with_its_group() {
    let mut recipe = recipe("expression.tsv", json!({ "method": "projection" }));
    recipe["labels"] = json!({ "group": { "S12": null } });
    let outcome = Lab::default().check(&recipe);
    let alpha = |sample: usize| outcome.number("alpha", "UP", &format!("S{sample:02}"));
    assert!(
        mean((1..=6).map(alpha)).abs() < 1e-12 && (mean((7..=11).map(alpha)) - 1.0).abs() < 1e-12 && alpha(12) > 0.7
    );
    assert_eq!([outcome.number("sets", "UP", "v_measure"), outcome.number("clusters", "UP", "S07")], [1.0, 2.0]);
    assert!(
        (outcome.number("sets", "UP", "p") - 1.0 / 462.0).abs() < 1e-12
            && outcome.number("clusters", "UP", "S12").is_nan()
    );
}

#[test]
fn pairs_restrict_the_shuffles_and_sampling_stops_early() {
    let mut paired = recipe("expression.tsv", json!({ "method": "projection" }));
    paired["design"]["pair"] = json!("litter");
    assert!((Lab::default().run(&paired).number("sets", "UP", "p") - 2.0 / 64.0).abs() < 1e-12);

    let sampled = Lab::default()
        .check(&recipe("expression.tsv", json!({ "method": "projection", "exact": false, "permutations": 250 })));
    assert!(sampled.number("sets", "UP", "p") < 0.02 && sampled.number("sets", "UP", "permutations") == 250.0);
    assert_eq!(sampled.numbers("sets", "permutations").last(), Some(&100.0));
}

#[test]
fn p_is_uniform_when_nothing_differs() {
    let (mut normal, set) = (normals(1), |set: usize| format!("S{set}\t\tG{:03}\tG{:03}\n", 2 * set + 1, 2 * set + 2));
    let sample = |sample: usize| format!("S{sample:02}\t{}\n", if sample <= 85 { "control" } else { "treated" });
    let lab = Lab::default()
        .with_matrix("null.tsv", 600, 200, |_, _| normal())
        .with("samples.tsv", format!("sample\tgroup\n{}", (1..=200).map(sample).collect::<String>()))
        .with("sets.gmt", (0..300).map(set).collect::<String>());
    assert_uniform(&lab.run(&recipe("null.tsv", json!({ "method": "projection" }))).numbers("sets", "p"), 0.06);
}

#[test]
fn what_cannot_be_projected_is_explained() {
    let lab = Lab::default();
    lab.run(&recipe("counts.tsv", json!({ "method": "projection" }))).assert_notes("turned into log-CPM");
    lab.check(&recipe("gapped.tsv", json!({ "method": "projection" }))).assert_notes("having a missing value");
    let mut few = recipe("expression.tsv", json!({ "method": "projection" }));
    few["prepare"] = json!([{ "step": "keep_samples", "names": ["S01", "S12"] }]);
    let outcome = lab.check(&few);
    outcome.assert_notes("no set can reach 0.05");
    assert!(outcome.numbers("sets", "p").iter().all(|&p| p == 1.0));
    few["design"] = json!({ "variable": "age" });
    lab.assert_refuses(&few, &["does not name two"]);
}

#[test]
fn gsepd_projects_the_small_enriched_sets_and_those_asked_for() {
    let analysis =
        json!({ "method": "gsepd", "min_effect": 0.5, "max_projected_size": 20, "always_project": ["RANDOM_8"] });
    let outcome = Lab::default().check(&recipe("counts.tsv", analysis));
    assert_eq!(
        (outcome.texts("sets", "set"), &*outcome.texts("sets", "list")[0]),
        (vec!["UP".into(), "RANDOM_8".into()], "up")
    );
    assert!(outcome.texts("members", "set").contains(&"DOWN".into()), "large significant sets are listed too");
    assert_eq!((outcome.numbers("summary", "significant"), outcome.texts("pca", "over").len()), (vec![2.0], 24));

    let empty = Lab::default().check(&recipe("counts.tsv", json!({ "method": "gsepd", "min_effect": 9 })));
    assert!(empty.texts("alpha", "set").is_empty());
    empty.assert_notes("No gene is changed");
    Lab::default()
        .assert_refuses(&recipe("counts.tsv", json!({ "method": "gsepd", "always_project": ["UPP"] })), &["\"UP\""]);
}

#[test]
fn each_of_all_pairs_gives_what_it_would_alone() {
    let mut alone = recipe("awkward-counts.tsv", json!({ "method": "gsepd", "min_mean": 1 }));
    alone["labels"] = json!({ "group": { "S01": "x", "S12": "y" } });
    alone["prepare"] = json!([{ "step": "filter_counts" }]);
    let mut all = alone.clone();
    (all["design"], all["analysis"]["all_pairs"]) = (json!({ "variable": "group" }), json!(true));
    let (alone, all) = (Lab::default().run(&alone), Lab::default().check(&all));
    assert_eq!(all.texts("summary", "test"), ["treated", "x", "y", "x", "y"]);
    all.assert_notes("y vs x could not be compared");
    for table in ["genes", "enrichment"] {
        assert!(all.texts(table, "p").starts_with(&alone.texts(table, "p")), "{table}");
    }
}
