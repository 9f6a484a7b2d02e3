use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::{Lab, Reading, fixture, normals};

fn recipe(expression: &str, analysis: Value) -> Value {
    json!({ "inputs": { "expression": expression, "sets": ["sets.gmt"] }, "analysis": analysis })
}

#[test]
fn the_four_scores_match_r() {
    let lab = Lab::default();
    for (expected, expression, analysis) in [
        ("gsva-gaussian", "expression.tsv", json!({ "method": "gsva" })),
        ("gsva-poisson", "counts.tsv", json!({ "method": "gsva" })),
        ("gsva-largest-deviation", "expression.tsv", json!({ "method": "gsva", "max_diff": false, "tau": 0.5 })),
        ("gsva-kuiper", "expression.tsv", json!({ "method": "gsva", "abs_ranking": true })),
        ("ssgsea", "counts.tsv", json!({ "method": "ssgsea", "ties": "file_order" })),
        ("zscore", "expression.tsv", json!({ "method": "zscore" })),
        ("plage", "expression.tsv", json!({ "method": "plage" })),
    ] {
        lab.check(&recipe(expression, analysis)).assert_matches("scores", expected, 1e-8);
    }
}

#[test]
fn a_design_finds_the_changed_sets_in_a_study_of_many_blocks() {
    let mut normal = normals(1);
    let sheet = (1..=150).fold(String::from("sample\tarm\n"), |text, sample| {
        text + &format!("S{sample:02}\t{}\n", ["a", "b"][sample % 2])
    });
    let shift = |gene: usize, sample: usize| f64::from(gene < 20 && sample.is_multiple_of(2));
    let lab = Lab::default()
        .with("samples.tsv", sheet)
        .with_matrix("wide.tsv", 1500, 150, |gene, sample| normal() + shift(gene, sample));
    for method in ["gsva", "ssgsea", "zscore", "plage"] {
        let mut recipe = recipe("wide.tsv", json!({ "method": method }));
        recipe["inputs"]["samples"] = json!("samples.tsv");
        recipe["design"] = json!({ "variable": "arm", "test": "b", "reference": "a" });
        let outcome = lab.check(&recipe);
        assert_eq!((&*outcome.texts("sets", "set")[0], &*outcome.texts("sets", "call")[0]), ("UP", "up"));
        assert!(outcome.report.summary.contains("higher in b than in a"), "{}", outcome.report.summary);
    }
}

#[test]
fn scores_are_averaged_by_a_column() {
    let mut recipe = recipe("expression.tsv", json!({ "method": "zscore", "summarize_by": "Litter" }));
    recipe["inputs"]["samples"] = json!("samples.tsv");
    let outcome = Lab::default().check(&recipe);
    let of_litter = ["S02", "S08"].map(|sample| outcome.number("scores", "UP", sample));
    assert_eq!(outcome.number("group_means", "UP", "P2"), (of_litter[0] + of_litter[1]) / 2.0);
}

#[test]
fn numbered_clusters_are_in_the_order_of_their_numbers() {
    let mut recipe = recipe("expression.tsv", json!({ "method": "zscore", "summarize_by": "cluster" }));
    recipe["labels"] = json!({ "cluster": { "S01": "c10", "S02": "c2", "S03": "b", "S04": "c" } });
    let outcome = Lab::default().run(&recipe);
    let columns = &outcome.report.table("group_means").unwrap().columns;
    assert_eq!(columns.iter().map(|column| &column.name).collect::<Vec<_>>(), ["set", "b", "c", "c2", "c10"]);
}

#[test]
fn a_sample_is_scored_on_the_genes_that_it_has() {
    let gapped = fixture("inputs/gapped.tsv").unwrap();
    let first_sample = gapped.lines().map(|line| line.split('\t').take(2).collect::<Vec<_>>().join("\t") + "\n");
    let lab = Lab::default().with("one.tsv", first_sample.filter(|line| !line.ends_with("NA\n")).collect::<String>());
    let ssgsea = json!({ "method": "ssgsea", "normalize": false });
    let whole = lab.check(&recipe("gapped.tsv", ssgsea.clone()));
    assert_eq!(whole.texts("scores", "S01"), lab.check(&recipe("one.tsv", ssgsea)).texts("scores", "S01"));

    for method in ["gsva", "zscore"] {
        let scores = lab.check(&recipe("gapped.tsv", json!({ "method": method, "min_size": 20 })));
        let gaps_in_up =
            |sample: usize| gapped.lines().skip(1).take(20).any(|line| line.split('\t').nth(sample) == Some("NA"));
        assert!(
            (1..=12)
                .all(|sample| scores.number("scores", "UP", &format!("S{sample:02}")).is_nan() == gaps_in_up(sample))
        );
    }
    lab.run(&recipe("gapped.tsv", json!({ "method": "plage" }))).assert_notes("replaced by its gene's mean");
    lab.check(&recipe("gapped.tsv", json!({ "method": "plage", "missing": "drop_genes" })))
        .assert_notes("with missing values");
    lab.assert_refuses(&recipe("gapped.tsv", json!({ "method": "gsva", "missing": "refuse" })), &["missing", "skip"]);
}

#[test]
fn a_sparse_file_scores_as_the_same_values_in_a_table() {
    let mut normal = normals(2);
    let values: Vec<f64> = (0..240 * 30).map(|_| (4.0 * normal() - 1.0).round().max(0.0)).collect();
    let mut market = format!(
        "%%MatrixMarket matrix coordinate integer general\n240 30 {}\n",
        values.iter().filter(|&&value| value > 0.0).count()
    );
    for (cell, value) in values.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        writeln!(market, "{} {} {value}", cell / 30 + 1, cell % 30 + 1).unwrap();
    }
    let lab = Lab::default()
        .with_matrix("cells.tsv", 240, 30, |gene, sample| values[gene * 30 + sample])
        .with("matrix.mtx", market)
        .with("features.tsv", (1..=240).map(|gene| format!("G{gene:03}\n")).collect::<String>())
        .with("barcodes.tsv", (1..=30).map(|sample| format!("S{sample:02}\n")).collect::<String>());
    for method in ["gsva", "ssgsea", "zscore", "plage"] {
        let mut sparse = recipe("", json!({ "method": method }));
        sparse["inputs"]["expression"] = json!(["matrix.mtx", "features.tsv", "barcodes.tsv"]);
        let dense = recipe(
            "cells.tsv",
            if method == "gsva" { json!({ "method": method, "sparse": true }) } else { json!({ "method": method }) },
        );
        assert_eq!(lab.check(&sparse).report.table("scores"), lab.run(&dense).report.table("scores"));
    }
    lab.assert_refuses(&recipe("gapped.tsv", json!({ "method": "gsva", "sparse": true })), &["missing or negative"]);
}

#[test]
fn data_that_cannot_be_scored_are_refused_with_a_remedy() {
    let mut normal = normals(1);
    let lab =
        Lab::default().with_matrix("two.tsv", 240, 2, |_, _| normal()).with_matrix("flat.tsv", 240, 5, |_, _| 1.5);
    lab.assert_refuses(&recipe("two.tsv", json!({ "method": "gsva" })), &["at least 3", "ssgsea"]);
    lab.assert_refuses(&recipe("flat.tsv", json!({ "method": "zscore" })), &["at least two"]);
    lab.assert_refuses(
        &recipe("expression.tsv", json!({ "method": "gsva", "kernel": "poisson" })),
        &["needs read counts"],
    );
    lab.assert_refuses(
        &recipe("expression.tsv", json!({ "method": "plage", "min_size": 200 })),
        &["from 12 to 100", "min_size"],
    );
}

#[test]
fn a_panel_cannot_be_scored_against_its_own_genes() {
    let (mut normal, mut recipe) = (normals(1), recipe("panel.tsv", json!({ "method": "gsva", "min_size": 1 })));
    recipe["inputs"]["sets"] = json!("panel.gmt");
    let lab = Lab::default()
        .with_matrix("panel.tsv", 3, 12, |_, _| normal())
        .with("panel.gmt", "PANEL\tna\tG001\tG002\tG003\nABSENT\tna\tX1\tX2\n");
    lab.assert_refuses(&recipe, &["contains every gene", "all the genes that were measured"]);
}

#[test]
fn a_measurement_agrees_with_itself_in_any_order() {
    let text = fixture("inputs/expression.tsv").unwrap();
    let reversed: Vec<&str> = text.lines().take(1).chain(text.lines().rev().take(230)).collect();
    let mut recipe = recipe("expression.tsv", json!({ "method": "concordance", "score": { "method": "zscore" } }));
    recipe["inputs"]["second_expression"] = json!("reversed.tsv");
    let outcome = Lab::default().with("reversed.tsv", reversed.join("\n")).check(&recipe);
    assert_eq!(outcome.texts("genes", "gene")[0], "G011");
    assert!(["genes", "sets"].iter().flat_map(|table| outcome.numbers(table, "pearson")).all(|r| r > 1.0 - 1e-12));
}

#[test]
fn power_is_the_level_with_no_change_and_high_with_a_strong_one() {
    let analysis = json!({ "method": "power", "genes": 100, "samples": [20], "signal": [3], "fraction": [0, 1], "replicates": 150 });
    let power = Lab::default().check(&json!({ "analysis": analysis })).numbers("power", "power");
    assert!(power.chunks(2).all(|method| method[0] < 0.12 && method[1] > 0.95), "{power:?}");
}
