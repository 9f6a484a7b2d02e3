//! Single cells: their scores, their pools, and what is said when they have no replicates.

use std::fmt::Write;

use serde_json::{Value, json};
use setwise_report::Settings;

use crate::support::{Lab, Reading, normals};

const INTERFERON: &str = "HALLMARK_INTERFERON_GAMMA_RESPONSE";
const TNF: &str = "HALLMARK_TNFA_SIGNALING_VIA_NFKB";
const DONORS: usize = 8;
const CELLS_OF_A_DONOR: usize = 15;

fn example() -> Lab {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/assets/examples/simulated-cells.h5ad");
    Lab::default().with("cells.h5ad", std::fs::read(path).unwrap())
}

fn of_example(method: &str) -> Value {
    json!({
        "inputs": { "expression": "cells.h5ad", "sets": ["builtin:hallmark"] },
        "match": "exact",
        "design": { "variable": "condition", "test": "treated", "reference": "control", "for_each": "cell_type" },
        "analysis": { "method": method },
    })
}

/// Donors that differ from each other, in two groups that do not. The sheet calls their column `subjects`.
fn donors(subjects: &str) -> Lab {
    let mut normal = normals(3);
    let cells = DONORS * CELLS_OF_A_DONOR;
    let of_donor: Vec<f64> = (0..240 * DONORS).map(|_| normal()).collect();
    let count = |gene: usize, cell: usize| (of_donor[gene * DONORS + cell / CELLS_OF_A_DONOR] + normal()).exp().floor();
    let mut sheet = format!("name\t{subjects}\tgroup\n");
    for cell in 0..cells {
        let donor = cell / CELLS_OF_A_DONOR;
        writeln!(sheet, "S{:02}\tD{donor}\t{}", cell + 1, ["a", "b"][donor % 2]).unwrap();
    }
    Lab::default().with_matrix("cells.tsv", 240, cells, count).with("sheet.tsv", sheet)
}

fn of_donors(method: &str) -> Value {
    json!({
        "inputs": { "expression": "cells.tsv", "samples": "sheet.tsv", "sets": ["sets.gmt"] },
        "files": { "cells.tsv": { "columns": "cells" } },
        "design": { "variable": "group", "test": "b", "reference": "a" },
        "analysis": { "method": method },
    })
}

#[test]
fn each_cell_type_is_tested_between_donors_and_shown_on_the_embedding() {
    for method in ["compare_groups", "ucell"] {
        let outcome = example().check(&of_example(method));
        let rows = outcome.texts("sets", "set").into_iter().zip(outcome.texts("sets", "comparison"));
        let found: Vec<_> =
            rows.zip(outcome.numbers("sets", "effect")).zip(outcome.numbers("sets", "p_adjusted")).collect();
        let types_with = |set: &str| {
            let rising = found.iter().filter(|((row, effect), p)| row.0 == set && *effect > 0.0 && *p <= 0.05);
            rising.map(|((row, _), _)| row.1.as_str()).collect::<Vec<_>>()
        };
        assert_eq!(types_with(INTERFERON), ["B cell", "Monocyte", "NK cell", "T cell"], "{method}");
        assert!(types_with(TNF).contains(&"Monocyte"), "{method}");
        assert_eq!(outcome.numbers("pools", "cells").iter().sum::<f64>(), 1320.0);
        let drawn = outcome.draw("embedding", &Settings::from([("set".into(), TNF.into())])).unwrap();
        assert!(drawn.figure.caption.contains("1,320 cells"), "{}", drawn.figure.caption);
    }
}

#[test]
fn the_file_is_read_once_for_all_cell_types_and_never_loaded() {
    let lab = example();
    lab.run(&of_example("voom"));
    let stages = lab.stages.take();
    assert_eq!(stages.iter().filter(|stage| *stage == "Pooling the cells").count(), 1, "{stages:?}");
    // The values alone would take 3 MB.
    let mut tight = example();
    tight.memory_limit = Some(2_000_000);
    assert!(tight.try_run(&of_example("ucell")).is_ok());
}

#[test]
fn cells_in_their_file_and_in_memory_give_the_same_scores_and_pools() {
    for (method, table) in [("ucell", "scores"), ("aucell", "scores"), ("prepare", "expression")] {
        let mut recipe = of_example(method);
        recipe["design"] = if method == "prepare" {
            json!({ "variable": "condition", "test": "treated", "reference": "control" })
        } else {
            Value::Null
        };
        let tsv = |outcome: &setwise_engine::Outcome, name: &str| {
            outcome.report.tables.iter().find(|own| own.name == name).unwrap().to_tsv()
        };
        let streamed = tsv(&example().run(&recipe), table);

        let export = json!({ "inputs": { "expression": "cells.h5ad" }, "analysis": { "method": "prepare" } });
        let lab = example().with("cells.tsv", tsv(&example().run(&export), "expression"));
        let source = setwise_data::Source::from_bytes("cells.h5ad", lab.content("cells.h5ad"));
        let Ok(setwise_data::Decoded::Matrix(matrix)) = setwise_binary::decode(&source, &Default::default()) else {
            panic!()
        };
        let labels = |column: &setwise_data::SheetColumn| {
            (column.name.clone(), matrix.sheet.samples.iter().cloned().zip(column.values.to_vec()).collect::<Value>())
        };
        recipe["labels"] = matrix.sheet.columns.iter().map(labels).collect();
        recipe["inputs"]["expression"] = json!("cells.tsv");
        assert!(tsv(&lab.run(&recipe), table) == streamed, "{method}");
    }
}

#[test]
fn donors_that_differ_give_no_finding_unless_their_cells_are_taken_for_replicates() {
    let findings = |recipe: &Value| {
        let outcome = donors("donor").run(recipe);
        outcome.numbers("genes", "p_adjusted").into_iter().filter(|&p| p <= 0.05).count()
    };
    let mut recipe = of_donors("voom");
    assert_eq!(findings(&recipe), 0);
    recipe["design"]["subject"] = json!("none");
    assert!(findings(&recipe) > 20);

    recipe["analysis"]["method"] = json!("compare_groups");
    let outcome = donors("donor").run(&recipe);
    outcome.assert_notes("not independent");
    assert!(!outcome.texts("sets", "verdict").contains(&"supported".into()));
}

#[test]
fn small_pools_are_listed_and_dropped() {
    let mut recipe = of_donors("prepare");
    recipe["prepare"] =
        json!([{ "step": "keep_samples", "names": ["S01", "S02", "S03", "S04", "S05", "S06"], "exclude": true }]);
    let outcome = donors("orig.ident").run(&recipe);
    assert_eq!(outcome.numbers("pools", "cells")[..2], [9.0, 15.0]);
    assert_eq!(outcome.numbers("pools", "used")[..2], [0.0, 1.0]);
    recipe["design"]["min_cells"] = json!(16);
    donors("orig.ident").assert_refuses(&recipe, &["No pool has 16 cells"]);
}

#[test]
fn without_subjects_cells_are_described_and_not_tested() {
    let lab = donors("well");
    let outcome = lab.check(&of_donors("compare_groups"));
    assert!(outcome.report.summary.contains("these cells"));
    assert!(outcome.texts("sets", "verdict").iter().all(|verdict| verdict == "descriptive"));
    assert!(outcome.numbers("sets", "p").iter().all(|p| p.is_nan()));
    lab.assert_refuses(&of_donors("voom"), &["not replicates", "ucell"]);

    let mut recipe = of_donors("ucell");
    recipe["analysis"]["summarize_by"] = json!("group");
    let outcome = lab.run(&recipe);
    let difference = outcome.number("group_means", "UP", "b") - outcome.number("group_means", "UP", "a");
    assert!((outcome.number("sets", "UP", "effect") - difference).abs() < 1e-12);
}

#[test]
fn a_donor_among_the_covariates_is_still_the_subject() {
    let mut recipe = of_example("fry");
    let paired = example().run(&recipe);
    recipe["design"]["covariates"] = json!(["donor"]);
    let adjusted = example().run(&recipe);
    assert_eq!(adjusted.texts("pools", "sample"), paired.texts("pools", "sample"));
    assert!((adjusted.numbers("sets", "p")[0] / paired.numbers("sets", "p")[0] - 1.0).abs() < 1e-6);
}

#[test]
fn bulk_filters_and_negative_values_are_refused() {
    let mut recipe = of_donors("ucell");
    recipe["prepare"] = json!([{ "step": "filter_counts" }]);
    donors("donor").assert_refuses(&recipe, &["bulk samples"]);
    let lab = donors("donor")
        .with_matrix("cells.tsv", 240, DONORS * CELLS_OF_A_DONOR, |gene, cell| ((gene * cell) as f64).sin());
    lab.assert_refuses(&of_donors("aucell"), &["negative"]);
}
