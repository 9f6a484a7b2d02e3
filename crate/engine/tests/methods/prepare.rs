use serde_json::{Value, json};

use crate::support::{Lab, Reading};

fn recipe(expression: &str, steps: Value) -> Value {
    json!({
        "inputs": { "expression": expression, "samples": "samples.tsv", "lengths": "lengths.tsv" },
        "design": { "variable": "group", "test": "treated", "reference": "control" },
        "prepare": steps,
        "analysis": { "method": "prepare" },
    })
}

#[test]
fn matches_r() {
    let lab = Lab::default();
    let logged =
        lab.check(&recipe("awkward-counts.tsv", json!([{ "step": "filter_counts" }, { "step": "cpm", "log": true }])));
    logged.assert_matches("expression", "log-cpm", 1e-4);
    assert!(logged.report.methods.contains("log2 counts per million") && logged.report.citations.len() == 2);
    lab.check(&recipe("awkward-counts.tsv", json!([{ "step": "vst" }]))).assert_matches("expression", "vst", 1e-5);
    lab.check(&recipe("gapped.tsv", json!([{ "step": "quantile_normalize" }]))).assert_matches(
        "expression",
        "quantiles",
        1e-10,
    );
}

#[test]
fn lengths_and_centres_have_their_meanings() {
    let lab = Lab::default().with("lengths.tsv", "gene\tlength\nG001\t500\nG002\t2000\nG003\t0\n");
    let column = |step: Value| lab.run(&recipe("counts.tsv", json!([step]))).numbers("expression", "S01");
    let counts = column(json!({ "step": "drop_genes" }));
    let (tpm, rpkm) = (column(json!({ "step": "tpm" })), column(json!({ "step": "rpkm", "normalize": "none" })));
    assert!((tpm[0] + tpm[1] - 1e6).abs() < 1e-6 && (tpm[0] / tpm[1] - 4.0 * counts[0] / counts[1]).abs() < 1e-9);
    assert!((rpkm[0] - 2e6 * counts[0] / counts.iter().sum::<f64>()).abs() < 1e-9);
    assert_eq!(setwise_stats::describe::median(column(json!({ "step": "center_samples" }))), 0.0);
    lab.run(&recipe("counts.tsv", json!([{ "step": "tpm" }]))).assert_notes("Warning: Dropped 238 of 240 genes");
}

#[test]
fn filters_choose_rows_and_columns() {
    let lab = Lab::default().with_matrix("steps.tsv", 4, 12, |gene, sample| (gene * (sample % 2)) as f64 + 0.5);
    let genes = |step: Value| lab.check(&recipe("steps.tsv", json!([step]))).texts("expression", "gene");
    assert_eq!(genes(json!({ "step": "filter_iqr" })), ["G003", "G004"]);
    assert_eq!(genes(json!({ "step": "filter_iqr", "min": 1 })), ["G002", "G003", "G004"]);
    assert_eq!(genes(json!({ "step": "filter_abundance", "above": 2.5, "fraction": 0.5 })), ["G004"]);
    let steps = json!([{ "step": "keep_samples", "column": "batch", "values": ["a", "b"], "exclude": true }]);
    lab.run(&recipe("steps.tsv", steps)).assert_notes("to 4 genes by 4 samples");
}

#[test]
fn a_sparse_matrix_gives_what_a_dense_one_does() {
    let count = |gene: usize, sample: usize| (gene * 7 + sample * sample) % 5 * (gene % 9);
    let cells = (0..40).flat_map(|gene| (0..12).map(move |sample| (gene, sample))).filter(|&(g, s)| count(g, s) > 0);
    let entries: Vec<String> = cells.map(|(g, s)| format!("{} {} {}\n", g + 1, s + 1, count(g, s))).collect();
    let lab = Lab::default()
        .with_matrix("dense.tsv", 40, 12, |gene, sample| count(gene, sample) as f64)
        .with(
            "matrix.mtx",
            format!("%%MatrixMarket matrix coordinate integer general\n40 12 {}\n{}", entries.len(), entries.concat()),
        )
        .with("features.tsv", (1..=40).map(|gene| format!("G{gene:03}\n")).collect::<Vec<_>>().concat())
        .with("barcodes.tsv", (1..=12).map(|sample| format!("S{sample:02}\n")).collect::<Vec<_>>().concat());
    for offset in [1.0, 0.5] {
        let dense = recipe(
            "dense.tsv",
            json!([{ "step": "filter_counts" }, { "step": "cpm" }, { "step": "log2", "offset": offset }]),
        );
        let mut sparse = dense.clone();
        sparse["inputs"]["expression"] = json!(["matrix.mtx", "features.tsv", "barcodes.tsv"]);
        assert_eq!(lab.run(&sparse).report.table("expression"), lab.run(&dense).report.table("expression"));
    }
}

#[test]
fn steps_that_cannot_be_done_say_why() {
    let lab = Lab::default().with_matrix("signed.tsv", 5, 12, |gene, _| gene as f64 - 1.5).with_matrix(
        "failed.tsv",
        5,
        12,
        |_, sample| f64::from(sample != 3),
    );
    let refusals = [
        ("gapped.tsv", json!({ "step": "cpm" }), "needs read counts"),
        ("signed.tsv", json!({ "step": "log2" }), "log scale already"),
        ("failed.tsv", json!({ "step": "filter_counts" }), "none in S04"),
        ("awkward-counts.tsv", json!({ "step": "cpm", "log": true, "prior_count": 0 }), "prior_count"),
        ("counts.tsv", json!({ "step": "filter_iqr", "min": 1, "quantile": 0.5 }), "just one"),
        ("counts.tsv", json!({ "step": "filter_abundance", "above": 1e9 }), "filter_abundance leaves nothing"),
        ("counts.tsv", json!({ "step": "keep_samples", "column": "group", "values": ["treat"] }), "\"treated\""),
        ("counts.tsv", json!({ "step": "keep_samples" }), "\"names\""),
    ];
    for (expression, step, words) in refusals {
        lab.assert_refuses(&recipe(expression, json!([step])), &[words]);
    }
    let mut insisting = recipe("signed.tsv", json!([{ "step": "vst" }]));
    insisting["files"] = json!({ "signed.tsv": { "scale": "counts" } });
    lab.assert_refuses(&insisting, &["G001 in S01 is -1.5"]);
}
