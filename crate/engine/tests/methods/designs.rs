//! Subjects, column types, interactions, joint tests and several comparisons.

use serde_json::{Value, json};
use setwise_engine::Outcome;

use crate::{
    compare_groups::correlated,
    support::{Lab, Reading, assert_uniform, normals},
};

const SUBJECTS: usize = 8;
const TIMES: usize = 6;

/// A time course: 8 patients in two arms, each at hours 0 to 5, in batches 1 to 4. Each set of 15 genes has its own level
/// and slope in each patient. `effect` of the hour is added to the first set in the arm `b`.
fn course(seed: u64, effect: impl Fn(f64) -> f64, write: impl Fn(f64) -> f64) -> Lab {
    let mut normal = normals(seed);
    let own: Vec<[f64; 2]> = (0..12 * SUBJECTS).map(|_| [normal(), 0.15 * normal()]).collect();
    let value = |gene: usize, sample: usize| {
        let (patient, hour) = (sample / TIMES, (sample % TIMES) as f64);
        let [level, slope] = own[gene / 15 * SUBJECTS + patient];
        let changed = if gene < 15 && patient % 2 == 1 { effect(hour) } else { 0.0 };
        write(7.0 + (gene % 5) as f64 + 0.5 * level + slope * hour + 0.3 * normal() + changed)
    };
    let row = |sample: usize| {
        let patient = sample / TIMES;
        format!(
            "S{:02}\tp{patient}\t{}\t{}\t{}\n",
            sample + 1,
            ["a", "b"][patient % 2],
            sample % TIMES,
            1 + patient / 2
        )
    };
    let sheet =
        (0..SUBJECTS * TIMES).map(row).fold("sample\tPatient ID\tarm\thour\tbatch\n".to_owned(), |all, row| all + &row);
    correlated(12, 0.0, 1).with_matrix("x.tsv", 180, SUBJECTS * TIMES, value).with("sheet.tsv", sheet)
}

fn logs(seed: u64, effect: impl Fn(f64) -> f64) -> Lab {
    course(seed, effect, |value| value)
}

fn recipe(design: Value, method: &str) -> Value {
    let inputs = json!({ "expression": "x.tsv", "samples": "sheet.tsv", "sets": "sets.gmt" });
    json!({ "inputs": inputs, "match": "exact", "design": design, "analysis": { "method": method } })
}

fn arms() -> Value {
    json!({ "variable": "arm", "test": "b", "reference": "a" })
}

fn by_arm(mut design: Value) -> Value {
    design["differs_by"] = json!({ "column": "arm", "test": "b", "reference": "a" });
    design
}

fn design_of(outcome: &Outcome) -> Value {
    serde_json::from_str::<Value>(&outcome.report.recipe).unwrap()["design"].take()
}

#[test]
fn samples_of_one_subject_are_one_replicate() {
    let outcome = logs(1, |_| 0.0).check(&recipe(arms(), "zscore"));
    assert_eq!(design_of(&outcome)["subject"], "Patient ID");
    assert_eq!(outcome.numbers("scores", "p7").len(), 12);
    assert!(outcome.report.methods.contains("Each Patient ID counted as one replicate"));
    let p = |design: &Value| {
        (0..12)
            .flat_map(|seed| logs(seed, |_| 0.0).run(&recipe(design.clone(), "zscore")).numbers("sets", "p"))
            .collect::<Vec<_>>()
    };
    assert_uniform(&p(&arms()), 0.03);
    let mut independent = arms();
    independent["subject"] = json!("none");
    assert!(p(&independent).iter().filter(|&&p| p < 0.05).count() > 40);
}

#[test]
fn a_pair_within_one_group_is_a_subject_and_counts_are_summed() {
    let counts = course(1, |_| 0.0, |value| value.exp2().round());
    let mut nested = arms();
    nested["pair"] = json!("patient id");
    let outcome = counts.check(&recipe(nested, "voom"));
    assert!(design_of(&outcome)["pair"].is_null());
    let each = recipe(json!({ "variable": "arm", "test": "b", "reference": "a", "subject": "none" }), "voom");
    let sizes = counts.run(&each).numbers("samples", "library_size");
    assert_eq!(outcome.number("samples", "p0", "library_size"), sizes[..TIMES].iter().sum::<f64>());
}

#[test]
fn a_subject_seen_at_both_levels_is_a_pair() {
    let lab = logs(1, |_| 0.0);
    let automatic = lab
        .check(&recipe(json!({ "variable": "hour", "test": "5", "reference": "0", "covariates": ["arm"] }), "limma"));
    let paired = json!({ "variable": "hour", "test": "5", "reference": "0", "pair": "Patient ID", "subject": "none" });
    let gap = automatic.number("genes", "G001", "statistic")
        - lab.run(&recipe(paired, "limma")).number("genes", "G001", "statistic");
    assert!(gap.abs() < 1e-9);
    assert!(automatic.report.methods.contains("(5 vs 0, paired by Patient ID)"), "{}", automatic.report.methods);
}

#[test]
fn numbered_batches_are_categories_unless_told_otherwise() {
    let lab = logs(1, |_| 0.0);
    let mut design = arms();
    design["covariates"] = json!(["batch"]);
    let category = lab.check(&recipe(design.clone(), "limma"));
    assert_eq!(design_of(&category)["types"], json!({ "batch": "category" }));
    assert!(category.report.methods.contains("adjusted for batch as a category"));
    design["types"] = json!({ "batch": "number" });
    let slope = lab.run(&recipe(design, "limma"));
    assert!((category.number("genes", "G001", "effect") - slope.number("genes", "G001", "effect")).abs() < 1e-9);
    assert_ne!(category.number("genes", "G001", "se"), slope.number("genes", "G001", "se"));
}

#[test]
fn numbered_patients_are_never_a_slope() {
    let row = |sample: usize| format!("S{:02}\t{}\t{}\n", sample + 1, 1 + sample / 2, ["a", "b"][sample % 2]);
    let sheet = (0..SUBJECTS * TIMES).map(row).fold("sample\tpatient\tarm\n".to_owned(), |all, row| all + &row);
    let mut design = arms();
    design["covariates"] = json!(["patient"]);
    let outcome = logs(1, |_| 0.0).with("sheet.tsv", sheet).run(&recipe(design, "limma"));
    assert_eq!(design_of(&outcome)["types"], json!({ "patient": "category" }));
}

#[test]
fn an_interaction_is_the_difference_of_two_effects() {
    let lab = logs(1, |hour| 0.6 * hour);
    let ends = json!({ "variable": "hour", "test": "5", "reference": "0" });
    let outcome = lab.check(&recipe(by_arm(ends.clone()), "limma"));
    let mut apart = ends.clone();
    apart["for_each"] = json!("arm");
    let apart = lab.check(&recipe(apart, "limma"));
    let rows = apart.texts("genes", "gene").into_iter().zip(apart.numbers("genes", "effect"));
    let effects: Vec<f64> = rows.filter(|row| row.0 == "G001").map(|row| row.1).collect();
    assert!((outcome.number("genes", "G001", "effect") - (effects[1] - effects[0])).abs() < 1e-9);
    for method in ["compare_groups", "camera", "fry", "zscore"] {
        assert_eq!(lab.check(&recipe(by_arm(ends.clone()), method)).texts("sets", "set")[0], "M0", "{method}");
    }
    assert!(lab.check(&recipe(by_arm(ends.clone()), "gsea")).number("sets", "M0", "es") > 0.9);
    lab.assert_refuses(&recipe(by_arm(ends), "set_test"), &["interaction", "compare_groups"]);
}

#[test]
fn a_joint_test_does_not_depend_on_how_its_columns_are_written() {
    let any = |reference: &str| json!({ "variable": "hour", "levels": "any", "reference": reference });
    let counts = course(1, |hour| (hour - 2.5).powi(2) / 4.0, |value| value.exp2().round());
    for method in ["limma", "voom", "deseq2"] {
        let outcome = counts.check(&recipe(any("0"), method));
        assert_eq!(outcome.number("genes", "G001", "df_tested"), 5.0);
        assert!(outcome.number("genes", "G001", "effect").is_nan() && outcome.texts("genes", "call")[0] == "yes");
        // A spline with a knot at every time spans the same columns as the levels do.
        for other in [any("3"), json!({ "variable": "hour", "curve": 5 })] {
            let ratio = counts.run(&recipe(other, method)).number("genes", "G001", "statistic")
                / outcome.number("genes", "G001", "statistic");
            assert!((ratio - 1.0).abs() < 1e-3, "{method}: {ratio}");
        }
    }
    counts.assert_refuses(&recipe(any("0"), "camera"), &["direction", "compare_groups"]);
}

#[test]
fn curves_are_compared_between_whole_subjects() {
    let curves = recipe(by_arm(json!({ "variable": "hour", "curve": 3 })), "compare_groups");
    assert_uniform(
        &(0..12).flat_map(|seed| logs(seed, |_| 0.0).run(&curves).numbers("sets", "p_samples")).collect::<Vec<_>>(),
        0.03,
    );
    let outcome = logs(1, |hour| 4.0 - 0.6 * (hour - 2.5).powi(2)).check(&curves);
    assert_eq!([&outcome.texts("sets", "set")[0], &outcome.texts("sets", "verdict")[0]], ["M0", "supported"]);
    assert_eq!(outcome.texts("means", "shape")[0], "peaks and returns in b");
    assert!(outcome.report.summary.contains("in 8 subjects"), "{}", outcome.report.summary);
}

#[test]
fn several_comparisons_are_their_own_recipes_stacked() {
    let lab = logs(1, |hour| 0.6 * hour);
    let outcome = lab.check(&recipe(json!({ "variable": "hour", "levels": "each", "reference": "2" }), "zscore"));
    let mut labels = outcome.texts("sets", "comparison");
    labels.dedup();
    assert_eq!(labels, ["0 vs 2", "1 vs 2", "3 vs 2", "4 vs 2", "5 vs 2"]);
    let last = lab.run(&recipe(json!({ "variable": "hour", "test": "5", "reference": "2" }), "zscore"));
    assert_eq!(outcome.numbers("sets", "p_adjusted")[48..], last.numbers("sets", "p_adjusted"));
    assert_eq!(outcome.report.figures[0].name, "comparisons");
}

#[test]
fn a_comparison_that_cannot_be_made_does_not_stop_the_others() {
    let mut design = arms();
    design["for_each"] = json!("hour");
    let mut gapped = recipe(design, "limma");
    gapped["labels"] = json!({ "arm": { "S07": null, "S19": null, "S31": null, "S43": null } });
    let outcome = logs(1, |_| 0.0).run(&gapped);
    outcome.assert_notes("0 could not be compared");
    assert_eq!(outcome.numbers("genes", "p").len(), 5 * 180);
}
