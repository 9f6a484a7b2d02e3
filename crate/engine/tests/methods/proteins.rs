//! Protein tables: intensities, gaps, and proteins seen in one group only.

use serde_json::{Value, json};
use setwise_engine::Outcome;

use crate::support::{Lab, Reading, assert_uniform, normals};

const PROTEINS: usize = 600;

/// MaxQuant's table of four controls and four baits that do not differ, though the baits have three times the amount
/// and the faintest values are missing. P0 to P9 are only in the baits, P10 only in the controls, and P11 in one sample.
fn lab() -> Lab {
    let mut normal = normals(1);
    let samples = (0..8).map(|sample| format!("S{sample}"));
    let mut table =
        format!("Protein IDs\tGene names\tLFQ intensity {}", samples.collect::<Vec<_>>().join("\tLFQ intensity "));
    for protein in 0..PROTEINS {
        let level = 25.0 + 2.0 * normal();
        table += &format!("\nX{protein}\tP{protein}");
        for sample in 0..8 {
            let is_bait = sample >= 4;
            let intensity = (level + 0.3 * normal()).exp2().round() * if is_bait { 3.0 } else { 1.0 };
            let is_seen = match protein {
                0..10 => is_bait,
                10 => !is_bait,
                11 => sample == 5,
                _ => level > 23.0 || sample % 4 > 0,
            };
            table += &format!("\t{}", if is_seen { intensity } else { 0.0 });
        }
    }
    let sheet: String = (0..8).map(|sample| format!("S{sample}\t{}\n", ["control", "bait"][sample / 4])).collect();
    let set = |number: usize| {
        format!(
            "SET{number}\tna{}\n",
            (30 * number..30 * number + 30).map(|row| format!("\tP{row}")).collect::<String>()
        )
    };
    Lab::default()
        .with("proteinGroups.txt", table)
        .with("sheet.tsv", format!("sample\tgroup\n{sheet}"))
        .with("sets.gmt", (0..20).map(set).collect::<String>())
}

fn recipe(method: &str) -> Value {
    json!({
        "inputs": { "expression": "proteinGroups.txt", "samples": "sheet.tsv", "sets": ["sets.gmt"] },
        "design": { "variable": "group", "test": "bait", "reference": "control" },
        "analysis": { "method": method },
    })
}

fn text(outcome: &Outcome, table: &str, key: &str, column: &str) -> String {
    let keys = outcome.texts(table, table.trim_end_matches('s'));
    outcome.texts(table, column).swap_remove(keys.iter().position(|own| own == key).unwrap())
}

#[test]
fn amounts_make_no_protein_differ_and_one_seen_in_one_group_is_never_unchanged() {
    let outcome = lab().check(&recipe("limma"));
    let completed: Value = serde_json::from_str(&outcome.report.recipe).unwrap();
    assert_eq!(
        completed["prepare"],
        json!([{ "step": "log2", "offset": 0.0 }, { "step": "center_samples", "ratios": true }])
    );
    assert_uniform(&outcome.numbers("genes", "p")[..PROTEINS - 12], 0.02);
    assert_eq!(
        ["P0", "P10", "P11"].map(|protein| text(&outcome, "genes", protein, "call")),
        ["only_test", "only_reference", "untested"]
    );
    assert_eq!(["seen_test", "seen_reference"].map(|column| outcome.number("genes", "P0", column)), [4.0, 0.0]);
    let summary = &outcome.report.summary;
    assert!(
        summary.contains("588 tested proteins")
            && summary.contains("10 proteins were seen only in bait and 1 only in control"),
        "{summary}"
    );
}

#[test]
fn lists_hold_the_proteins_of_one_group_and_other_tests_of_sets_name_them() {
    let lab = lab();
    let ora = lab.check(&recipe("ora"));
    assert_eq!(ora.texts("sets", "set")[0], "SET0");
    assert_eq!(ora.numbers("genes", "selected").len(), PROTEINS - 1);
    for method in ["compare_groups", "gsea", "camera", "gsva"] {
        let outcome = lab.run(&recipe(method));
        assert_eq!(text(&outcome, "sets", "SET0", "only_test").split(',').count(), 10, "{method}");
        assert_eq!(text(&outcome, "sets", "SET0", "only_reference"), "P10", "{method}");
    }
}

#[test]
fn what_needs_counts_refuses_intensities() {
    let lab = lab();
    for method in ["voom", "deseq2", "goseq"] {
        lab.assert_refuses(&recipe(method), &["protein intensities", "limma"]);
    }
    let mut recipe = recipe("limma");
    recipe["prepare"] = json!([{ "step": "filter_counts" }]);
    lab.assert_refuses(&recipe, &["filter_counts", "protein intensities"]);
}

#[test]
fn any_table_can_be_said_to_hold_intensities() {
    let lab = lab();
    let from_maxquant = lab.run(&recipe("limma")).numbers("genes", "p");
    let plain = String::from_utf8_lossy(lab.content("proteinGroups.txt")).replace("LFQ intensity ", "");
    let mut recipe = recipe("limma");
    recipe["files"] = json!({ "proteinGroups.txt": { "scale": "intensity", "id_column": "Gene names" } });
    assert_eq!(lab.with("proteinGroups.txt", plain).check(&recipe).numbers("genes", "p")[..500], from_maxquant[..500]);
}

#[test]
fn accessions_meet_sets_and_rows_of_one_gene_are_not_merged() {
    let table = "Protein IDs\tGene names\tLFQ intensity A\tLFQ intensity B\nP04637-2\tTP53\t0\t900\nP04637\tTP53\t500\t600\n\
                 Q7ZZH8;P60709\t\t700\t800\nP60709-2\t\t200\t300\n";
    let recipe = json!({ "inputs": { "expression": "p.txt", "sets": ["builtin:hallmark"] }, "analysis": { "method": "prepare" } });
    let outcome = Lab::default().with("p.txt", table).run(&recipe);
    assert_eq!(outcome.texts("expression", "gene"), ["P04637-2", "TP53", "ACTB", "P60709-2"]);
    assert_eq!(outcome.numbers("expression", "B"), [900.0, 600.0, 800.0, 300.0]);
}
