//! Signed and weighted sets in every kind of method, `singscore` and `activity`.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::{Lab, Reading, assert_uniform, fixture, normals};

fn recipe(sets: &str, analysis: Value) -> Value {
    json!({ "inputs": { "expression": "expression.tsv", "sets": [sets] }, "analysis": analysis })
}

fn compared(sets: &str, analysis: Value) -> Value {
    let mut recipe = recipe(sets, analysis);
    recipe["inputs"]["samples"] = json!("samples.tsv");
    recipe["design"] = json!({ "variable": "group", "test": "treated", "reference": "control" });
    recipe
}

/// A line of a GMT file with these genes up, and these down.
fn line(name: &str, up: impl Iterator<Item = usize>, down: impl Iterator<Item = usize>) -> String {
    let members = up.map(|gene| format!("\tG{gene:03}")).chain(down.map(|gene| format!("\tG{gene:03},-1")));
    format!("{name}\tna{}\n", members.collect::<String>())
}

#[test]
fn scores_and_fry_match_r() {
    let lab = Lab::default();
    for (expected, analysis) in [
        ("signed-gsva", json!({ "method": "gsva" })),
        ("signed-ssgsea", json!({ "method": "ssgsea", "ties": "file_order" })),
        ("signed-zscore", json!({ "method": "zscore" })),
        ("singscore", json!({ "method": "singscore" })),
        ("activity-ulm", json!({ "method": "activity" })),
        ("activity-mlm", json!({ "method": "activity", "model": "mlm", "center": true })),
    ] {
        lab.check(&recipe("regulons.tsv", analysis)).assert_matches("scores", expected, 1e-8);
    }
    lab.check(&compared("regulons.tsv", json!({ "method": "fry", "min_size": 10 }))).assert_matches(
        "sets",
        "signed-fry",
        1e-6,
    );
}

#[test]
fn reversing_a_signature_reverses_every_method_that_uses_signs() {
    let lab = Lab::default().with("both.gmt", line("FORWARD", 1..=20, 21..=35) + &line("REVERSE", 21..=35, 1..=20));
    for method in ["gsva", "ssgsea", "zscore", "plage", "singscore", "activity", "fry", "set_test", "compare_groups"] {
        let outcome = lab.check(&compared("both.gmt", json!({ "method": method })));
        let columns: &[&str] = if method == "compare_groups" { &["effect", "nes"] } else { &["statistic"] };
        for column in columns {
            let [forward, reverse] = ["FORWARD", "REVERSE"].map(|set| outcome.number("sets", set, column));
            assert!(forward > 0.5 && (forward + reverse).abs() < 1e-6, "{method} {column}: {forward}, {reverse}");
        }
        outcome.assert_notes("2 signed sets");
    }
}

#[test]
fn other_methods_split_a_signed_set_and_say_so() {
    for method in ["gsea", "camera", "ora", "set_pca"] {
        let outcome = Lab::default().run(&compared("regulons.tsv", json!({ "method": method, "min_size": 5 })));
        assert!(outcome.texts("sets", "set").iter().all(|name| name.ends_with(" (up)") || name.ends_with(" (down)")));
        outcome.assert_notes("split 3 signed sets");
        outcome.assert_notes("The method activity");
    }
}

#[test]
fn signed_sets_find_nothing_where_nothing_differs() {
    let mut normal = normals(4);
    let sets: String = (0..100)
        .map(|set| line(&format!("SET{set}"), 20 * set + 1..20 * set + 13, 20 * set + 13..20 * set + 21))
        .collect();
    // A shift of all genes in one group is no finding about any set.
    let lab = Lab::default()
        .with("sets.gmt", sets)
        .with_matrix("expression.tsv", 2000, 12, |_, sample| 7.0 + normal() + 0.5 * f64::from(sample < 6));
    let outcome = lab.run(&compared("sets.gmt", json!({ "method": "compare_groups" })));
    assert_uniform(&outcome.numbers("sets", "p_genes"), 0.0);
    assert!(!outcome.texts("sets", "verdict").contains(&"supported".into()));
    assert_uniform(&lab.run(&compared("sets.gmt", json!({ "method": "activity" }))).numbers("sets", "p"), 0.0);
}

#[test]
fn a_tiny_half_is_dropped_and_an_unobserved_one_gives_no_score() {
    let mut normal = normals(2);
    let lab = Lab::default()
        .with(
            "sets.gmt",
            line("LOPSIDED", 1..=19, 20..=20) + &line("PLAIN", 1..=19, 0..0) + &line("GAPPED", 1..=12, 30..=32),
        )
        .with_matrix("expression.tsv", 80, 12, |gene, sample| {
            if sample == 0 && (29..32).contains(&gene) { f64::NAN } else { normal() }
        });
    let outcome = lab.run(&recipe("sets.gmt", json!({ "method": "gsva" })));
    outcome.assert_notes("LOPSIDED (down)");
    let [first, second] = ["S01", "S02"].map(|sample| outcome.numbers("scores", sample));
    assert!(first[0] == first[1] && first[2].is_nan() && second[2].is_finite());
}

#[test]
fn halves_are_joined_on_request_and_offered_otherwise() {
    let lab = Lab::default().with("sets.gmt", line("DRUG_UP", 1..=20, 0..0) + &line("DRUG_DN", 20..=40, 0..0));
    lab.run(&recipe("sets.gmt", json!({ "method": "zscore" }))).assert_notes("join_up_down");
    let joined = lab.run(&compared("sets.gmt", json!({ "method": "zscore", "join_up_down": true })));
    assert_eq!(joined.number("sets", "DRUG", "size"), 39.0);
}

#[test]
fn one_new_sample_scores_as_it_did_in_its_cohort() {
    let cohort = Lab::default().run(&recipe("regulons.tsv", json!({ "method": "singscore" })));
    let whole = fixture("inputs/expression.tsv").unwrap();
    let mut alone: String =
        whole.lines().map(|line| line.split('\t').take(2).collect::<Vec<_>>().join("\t") + "\n").collect();
    (0..50).for_each(|gene| writeln!(alone, "EXTRA{gene}\t{}", 4.0 + 0.11 * f64::from(gene)).unwrap());
    let lab =
        Lab::default().with("expression.tsv", alone).with("ranked.tsv", cohort.report.table("genes").unwrap().to_tsv());
    let mut recipe = recipe("regulons.tsv", json!({ "method": "singscore" }));
    assert_ne!(lab.run(&recipe).numbers("scores", "S01"), cohort.numbers("scores", "S01"));
    recipe["inputs"]["universe"] = json!("ranked.tsv");
    let outcome = lab.check(&recipe);
    for table in ["scores", "dispersion"] {
        assert_eq!(outcome.numbers(table, "S01"), cohort.numbers(table, "S01"));
    }
}

#[test]
fn counts_get_a_warning() {
    for method in ["singscore", "activity"] {
        let mut recipe = recipe("regulons.tsv", json!({ "method": method }));
        recipe["inputs"]["expression"] = json!("counts.tsv");
        Lab::default().run(&recipe).assert_notes("long genes");
    }
}

#[test]
fn a_ranking_gives_the_activity_of_the_sample_that_it_is() {
    let whole = fixture("inputs/expression.tsv").unwrap();
    let ranking: String =
        whole.lines().skip(1).map(|line| line.split('\t').take(2).collect::<Vec<_>>().join("\t") + "\n").collect();
    let lab = Lab::default().with("first.rnk", ranking);
    let analysis = json!({ "method": "activity" });
    let ranked =
        lab.check(&json!({ "inputs": { "ranks": "first.rnk", "sets": "regulons.tsv" }, "analysis": analysis }));
    let scored = lab.run(&recipe("regulons.tsv", analysis));
    assert!(
        (ranked.number("sets", "WEIGHTED", "statistic") - scored.number("scores", "WEIGHTED", "S01")).abs() < 1e-10
    );
    ranked.assert_notes("independent");
}

#[test]
fn collinear_sets_are_named() {
    let sets = [
        line("A", 1..=9, 0..0),
        line("OTHER", 50..=70, 0..0),
        line("B", 10..=19, 0..0),
        line("A_NOT_B", 1..=9, 10..=19),
    ];
    let recipe = recipe("sets.gmt", json!({ "method": "activity", "model": "mlm" }));
    Lab::default()
        .with("sets.gmt", sets.concat())
        .assert_refuses(&recipe, &["collinear", ": A, B and A_NOT_B.", "ulm"]);
}
