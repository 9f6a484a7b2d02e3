//! The first look: what it finds, and above all what it leaves alone.

use std::fmt::Write;

use serde_json::{Value, json};
use setwise_engine::Outcome;
use setwise_report::{Action, Settings, figure::Body};

use crate::support::{Lab, Reading, normals};

const GENES: usize = 400;

/// Log values with an effect of each sample's group, and noise of its own size. The sheet has the column `group`.
fn study(seed: u64, groups: &str, noise: impl Fn(usize) -> f64) -> Lab {
    let groups = groups.as_bytes();
    let mut normal = normals(seed);
    let effects: Vec<f64> = (0..GENES * 27).map(|_| normal()).collect();
    let value = |gene: usize, sample: usize| {
        8.0 + effects[27 * gene + 26]
            + 0.8 * effects[27 * gene + usize::from(groups[sample] - b'a')]
            + noise(sample) * normal()
    };
    let mut sheet = String::from("sample\tgroup\n");
    (1..).zip(groups).for_each(|(number, &group)| writeln!(sheet, "S{number:02}\t{}", char::from(group)).unwrap());
    Lab::default().with_matrix("x.tsv", GENES, groups.len(), value).with("sheet.tsv", sheet)
}

fn recipe() -> Value {
    json!({ "inputs": { "expression": "x.tsv", "samples": "sheet.tsv" }, "analysis": { "method": "explore" } })
}

fn with_design(variable: &str) -> Value {
    let mut recipe = recipe();
    recipe["design"] = json!({ "variable": variable });
    recipe
}

fn offered_to_drop(outcome: &Outcome) -> Vec<&str> {
    let actions = outcome.report.findings.iter().flat_map(|finding| &finding.actions);
    actions.filter_map(|action| if let Action::LeaveOut(sample) = action { Some(&**sample) } else { None }).collect()
}

#[test]
fn nothing_is_found_where_nothing_is_wrong() {
    for (seed, groups) in (0..40).zip(["aabb", "aaabbb", "aaaaaaaaaabb", "aabbccddee", "aaaaaaaa"].into_iter().cycle())
    {
        // The second group is four times as variable, as tumours are beside normal tissue.
        let lab = study(seed, groups, |sample| if groups.as_bytes()[sample] == b'b' { 0.8 } else { 0.2 });
        let outcome = lab.run(&recipe());
        assert_eq!(outcome.report.findings, [], "{groups}");
        assert!(outcome.report.summary.ends_with("No sample is an outlier or a copy."));
    }
}

#[test]
fn a_noisy_sample_is_an_outlier() {
    let outcome = study(1, "aaaabbbb", |sample| if sample == 5 { 0.9 } else { 0.2 }).check(&with_design("group"));
    assert_eq!(offered_to_drop(&outcome), ["S06"]);
    assert!(outcome.report.summary.contains("goes with group"), "{}", outcome.report.summary);
}

#[test]
fn a_sample_is_never_dropped_for_its_place_in_the_design() {
    for recipe in [recipe(), with_design("group")] {
        let outcome = study(2, "aaaabbbc", |_| 0.2).run(&recipe);
        assert!(outcome.report.findings[0].text.contains("the only one with group c"));
        assert!(offered_to_drop(&outcome).is_empty());
    }
    let sheet = |header: &str, rows: &str| {
        let rows = (1..).zip(rows.split(' ')).map(|(number, row)| format!("S{number:02},{row}\n"));
        format!("sample,{header}\n{}", rows.collect::<String>())
    };
    // Only the treated mutant responds, and it has no replicate.
    let crossed = sheet("genotype,treated", "wt,no wt,no wt,yes wt,yes ko,no ko,no ko,no ko,yes");
    let doses = sheet("dose", "0 1 2 3 4 5 6 7 8 100");
    for (groups, sheet, variable) in [("aaaaaaab", crossed, "genotype"), ("aaaaaaaaab", doses, "dose")] {
        let outcome = study(3, groups, |_| 0.2).with("sheet.tsv", sheet).run(&with_design(variable));
        assert!(outcome.report.findings[0].text.contains("That may be real") && offered_to_drop(&outcome).is_empty());
    }
}

#[test]
fn copies_shallow_and_empty_libraries_are_named() {
    let mut normal = normals(5);
    let reads: Vec<f64> = (0..GENES * 9).map(|at| ((100 + at / 9) as f64 * (0.2 * normal()).exp()).round()).collect();
    let count = |gene: usize, sample: usize| match sample {
        1 => 2.0 * reads[9 * gene],
        4 => (reads[9 * gene + 4] / 20.0).round(),
        8 => 0.0,
        _ => reads[9 * gene + sample],
    };
    let recipe = json!({ "inputs": { "expression": "x.tsv" }, "analysis": { "method": "explore" } });
    let outcome = Lab::default().with_matrix("x.tsv", GENES, 9, count).check(&recipe);
    assert_eq!(offered_to_drop(&outcome), ["S09", "S05", "S01", "S02"]);
    assert_eq!(outcome.number("samples", "S02", "reads"), 2.0 * outcome.number("samples", "S01", "reads"));
    assert_eq!(outcome.number("samples", "S09", "detected"), 0.0);
}

#[test]
fn a_batch_shows_itself_and_can_be_taken_out_of_view() {
    let rows = (0..12).map(|sample| format!("S{:02}\t{}\t{}\n", sample + 1, ["t", "c"][sample / 6], 1 + sample % 3));
    let sheet = format!("sample\tgroup\tbatch\n{}", rows.collect::<String>());
    let mut normal = normals(6);
    let effects: Vec<f64> = (0..4 * GENES).map(|_| normal()).collect();
    let value = |gene: usize, sample: usize| {
        8.0 + effects[4 * gene + sample % 3] + 0.5 * effects[4 * gene + 3] * (sample / 6) as f64 + 0.1 * normal()
    };
    let lab = Lab::default().with_matrix("x.tsv", GENES, 12, value).with("sheet.tsv", sheet);
    let outcome = lab.check(&with_design("group"));
    assert_eq!(outcome.report.findings.len(), 1);
    assert_eq!(outcome.report.findings[0].actions, [Action::AddCovariate("batch".into())]);

    let settings = Settings::from([("remove".into(), "batch".into()), ("shape".into(), "batch".into())]);
    let figure = outcome.draw("pca", &settings).unwrap().figure;
    let Body::Charts(charts) = &figure.body else { panic!("no chart") };
    let points = &charts.panels[0].layers[0];
    assert!((0..12).all(|sample| (points.x[sample] / points.x[0] - [1.0, -1.0][sample / 6]).abs() < 0.1));
    assert_eq!(points.shapes.as_ref().unwrap().groups[..4], [0, 1, 2, 0]);
    assert!(figure.caption.contains("batch was first removed") && figure.caption.contains("keeping that of group"));
}

#[test]
fn a_batch_that_is_the_group_is_reported_and_not_removed() {
    let rows = (0..6).map(|sample| format!("S{:02}\t{}\tb{}\n", sample + 1, ["t", "c"][sample / 3], sample / 3));
    let lab =
        study(7, "aaabbb", |_| 0.2).with("sheet.tsv", format!("sample\tgroup\tbatch\n{}", rows.collect::<String>()));
    let outcome = lab.run(&with_design("group"));
    assert!(outcome.report.findings[0].text.contains("batch is confounded with group"));
    let drawn = outcome.draw("pca", &Settings::from([("remove".into(), "batch".into())])).unwrap();
    assert!(drawn.figure.caption.contains("Nothing was removed"));
}

#[test]
fn tiny_gapped_and_constant_matrices_are_shown() {
    let alone = |file: &str| json!({ "inputs": { "expression": file }, "analysis": { "method": "explore" } });
    for (genes, samples) in [(1, 1), (1, 5), (60, 1), (60, 2), (60, 3)] {
        let mut normal = normals(8);
        Lab::default().with_matrix("x.tsv", genes, samples, |_, _| 8.0 + normal()).check(&alone("x.tsv"));
    }
    Lab::default().with_matrix("x.tsv", 60, 5, |_, _| 1.5).check(&alone("x.tsv"));
    assert!(Lab::default().check(&alone("gapped.tsv")).numbers("samples", "missing").iter().sum::<f64>() > 0.0);
}

#[test]
fn a_large_study_is_read_in_part() {
    let cells = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/assets/examples/simulated-cells.h5ad"));
    let lab = Lab::default().with("cells.h5ad", cells.unwrap());
    let recipe = |most: usize| json!({ "inputs": { "expression": "cells.h5ad" }, "analysis": { "method": "explore", "max_samples": most } });
    let part = lab.run(&recipe(100));
    let whole = lab.run(&recipe(5000));
    assert!(part.report.summary.contains("100 cells drawn at random") && part.report.findings.is_empty());
    let reads =
        part.texts("samples", "sample").iter().map(|cell| whole.number("samples", cell, "reads")).collect::<Vec<_>>();
    assert_eq!(part.numbers("samples", "reads"), reads);
}

#[test]
fn samples_of_any_species_can_be_checked() {
    let lab = |genes: &[String]| {
        let mut normal = normals(9);
        let mut text = String::from("gene\ta\tb\tc\td\te\tf");
        for gene in genes {
            let shift = |sample: usize| if gene == "Ddx3y" && sample < 3 { 5.0 } else { 0.0 };
            write!(text, "\n{gene}").unwrap();
            (0..6).for_each(|sample| write!(text, "\t{}", 5.0 + shift(sample) + 0.2 * normal()).unwrap());
        }
        Lab::default().with("x.tsv", text)
    };
    let recipe = |method: &str| json!({ "inputs": { "expression": "x.tsv" }, "analysis": { "method": method } });
    let mouse = lab(&["Trp53", "Brca1", "Erbb2", "Stat3", "Nf1", "Col1a1", "Ddx3y"].map(String::from));
    let fly = lab(&(1..40).map(|number| format!("FBgn{number:07}")).collect::<Vec<_>>());
    for lab in [&mouse, &fly] {
        lab.check(&recipe("diagnostics")).assert_notes("No chromosome bands are known");
    }
    assert_eq!(mouse.run(&recipe("sex_check")).texts("samples", "inferred")[2..4], ["male", "female"]);
}

#[test]
fn diagnostics_keep_a_sample_that_only_has_a_small_group() {
    let mut recipe = with_design("group");
    recipe["analysis"]["method"] = "diagnostics".into();
    let outcome = study(10, "aaaaaaaaaaaaaabb", |_| 0.2).run(&recipe);
    assert!(outcome.report.findings.iter().any(|finding| finding.text.contains("influences the fit")));
    assert!(offered_to_drop(&outcome).is_empty());
}

#[test]
fn the_first_look_outlasts_other_runs() {
    let lab = study(11, "aaabbb", |_| 0.2);
    let first = lab.run(&recipe());
    for seed in 0..6 {
        lab.run(&json!({ "inputs": recipe()["inputs"], "analysis": { "method": "prepare" }, "seed": seed }));
    }
    assert!(std::rc::Rc::ptr_eq(&first, &lab.run(&recipe())));
}
