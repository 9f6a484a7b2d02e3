//! The judgement of a matrix's scale, and the steps that follow from it.

use serde_json::{Value, json};
use setwise_engine::Outcome;

use crate::{
    gsea::on_samples,
    support::{Lab, Reading, normals},
};

/// `x.tsv`: counts of groups that do not differ, the second sequenced six times as deeply, each passed through `write`.
fn uneven(write: impl Fn(f64, usize, usize) -> f64) -> Lab {
    let mut normal = normals(1);
    Lab::default().with_matrix("x.tsv", 240, 12, |gene, sample| {
        let mean = (1.0 + (gene * 37 % 240) as f64 / 36.0 + 0.2 * normal()).exp() * if sample >= 6 { 6.0 } else { 1.0 };
        write((mean + mean.sqrt() * normal()).round().max(0.0), gene, sample)
    })
}

fn recipe(method: &str) -> Value {
    on_samples("x.tsv", json!({}), json!({ "method": method }))
}

/// The scale and the steps that the completed recipe records.
fn preparation(outcome: &Outcome) -> String {
    let recipe: Value = serde_json::from_str(&outcome.report.recipe).unwrap();
    let steps = recipe["prepare"].as_array().unwrap().iter().map(|step| &step["step"]);
    let words = [&recipe["files"]["x.tsv"]["scale"]].into_iter().chain(steps);
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn depth_alone_makes_no_gene_differ_however_the_counts_are_written() {
    type Write = fn(f64, usize, usize) -> f64;
    let ways: [(Write, &str); 7] = [
        (|count, _, _| count, "counts filter_counts cpm"),
        (|count, gene, _| count + 0.37 * (gene % 2) as f64, "counts filter_counts cpm"),
        (
            |count, gene, sample| if gene + sample == 0 { f64::NAN } else { count },
            "counts drop_genes filter_counts cpm",
        ),
        (|count, gene, sample| if gene + sample == 0 { -1.0 } else { count }, "counts drop_genes filter_counts cpm"),
        (|count, _, _| (count + 1.0).log2(), "log unlog_counts filter_counts cpm"),
        (|count, _, _| (count + 0.3).log2(), "log quantile_normalize"),
        (|count, _, _| 1.37 * count + 0.013, "linear log2 quantile_normalize"),
    ];
    for (write, expected) in ways {
        let outcome = uneven(write).check(&recipe("limma"));
        assert_eq!(preparation(&outcome), expected);
        assert!(outcome.numbers("genes", "p_adjusted").iter().filter(|&&p| p <= 0.05).count() <= 2, "{expected}");
    }
}

#[test]
fn depth_alone_makes_no_set_differ_in_any_method() {
    let lab = uneven(|count, _, _| count);
    let methods = ["gsva", "ssgsea", "zscore", "plage", "camera", "fry", "gsea", "set_test", "compare_groups"];
    let level = 0.05 / methods.len() as f64;
    for method in methods {
        assert!(lab.run(&recipe(method)).numbers("sets", "p_adjusted").iter().all(|&p| p > level), "{method}");
    }
}

#[test]
fn a_method_for_counts_refuses_other_values_unless_the_scale_is_corrected() {
    uneven(|count, _, _| (count + 1.0).log2()).assert_refuses(&recipe("voom"), &["log scale", "\"Scale\""]);
    let (linear, mut deseq2) = (uneven(|count, _, _| 1.37 * count + 0.013), recipe("deseq2"));
    linear.assert_refuses(&deseq2, &["TPM"]);
    deseq2["files"] = json!({ "x.tsv": { "scale": "counts" } });
    assert_eq!(preparation(&linear.check(&deseq2)), "counts");
}

#[test]
fn a_few_stray_values_change_no_scale() {
    let logs = |count: f64, sample: usize| (count + 0.3).log2() - if sample >= 6 { 6_f64.log2() } else { 0.0 };
    let placeholders = uneven(|count, gene, sample| if gene % 40 == sample { 9999.0 } else { logs(count, sample) });
    let outcome = placeholders.check(&recipe("limma"));
    assert_eq!(preparation(&outcome), "log");
    outcome.assert_notes("G001 in S01 (9,999)");
    let subtracted = uneven(|count, _, sample| logs(count, sample).exp2() * 1.01 - 3.0).check(&recipe("limma"));
    assert_eq!(preparation(&subtracted), "linear log2");
}

#[test]
fn a_sample_on_another_scale_is_refused_by_name_until_it_is_left_out() {
    let lab = uneven(|count, _, sample| if sample == 3 { count + 0.3 } else { (count + 0.3).log2() });
    let mut limma = recipe("limma");
    lab.assert_refuses(&limma, &["S04", "not logged"]);
    limma["prepare"] = json!([{ "step": "keep_samples", "names": ["S04"], "exclude": true }]);
    assert_eq!(lab.run(&limma).numbers("genes", "p").len(), 240);
}

#[test]
fn samples_are_centred_after_the_logs_are_taken() {
    let lab = uneven(|count, _, _| count);
    for (method, expected) in [("limma", "counts filter_counts cpm center_samples"), ("voom", "counts")] {
        let mut centred = recipe(method);
        centred["prepare"] = json!([{ "step": "center_samples" }]);
        assert_eq!(preparation(&lab.check(&centred)), expected);
    }
}

#[test]
fn a_list_beside_counts_is_tested_against_the_expressed_genes() {
    let lab =
        uneven(|count, gene, _| if gene >= 140 { 0.0 } else { count + 100.0 }).with("list.txt", "G001\nG002\nG240\n");
    let inputs = json!({ "expression": "x.tsv", "genes": "list.txt", "sets": ["sets.gmt"] });
    let outcome = lab.check(&json!({ "inputs": inputs, "analysis": { "method": "ora", "min_size": 3 } }));
    assert_eq!(outcome.texts("genes", "gene").len(), 141);
}

#[test]
fn ssgsea_does_not_depend_on_the_order_of_tied_rows() {
    let rows: Vec<String> = (1..=240).map(|gene| format!("G{gene:03}\t{}\t{}\n", gene % 3, gene % 5)).collect();
    let scores = |rows: String, ties: &str| {
        let inputs = json!({ "expression": "x.tsv", "sets": ["sets.gmt"] });
        let recipe = json!({ "inputs": inputs, "analysis": { "method": "ssgsea", "ties": ties } });
        Lab::default().with("x.tsv", format!("gene\ta\tb\n{rows}")).run(&recipe).number("scores", "UP", "a")
    };
    let gap = |ties| (scores(rows.concat(), ties) - scores(rows.iter().rev().cloned().collect(), ties)).abs();
    assert!(gap("shared") < 1e-12 && gap("file_order") > 0.01);
}

#[test]
fn deep_samples_in_a_sparse_file_are_prepared_as_bulk_counts() {
    let entry = |index: usize| format!("{} {} {}\n", 1 + index / 12, 1 + index % 12, 500 + index * 7919 % 997);
    let entries: String = (0..240 * 12).map(entry).collect();
    let lab = Lab::default()
        .with("matrix.mtx", format!("%%MatrixMarket matrix coordinate integer general\n999 12 2880\n{entries}"))
        .with("features.tsv", (1..=999).map(|gene| format!("G{gene:03}\n")).collect::<String>())
        .with("barcodes.tsv", (1..=12).map(|sample| format!("S{sample:02}\n")).collect::<String>());
    let mut recipe = recipe("limma");
    recipe["inputs"]["expression"] = json!(["matrix.mtx", "features.tsv", "barcodes.tsv"]);
    let report = &lab.run(&recipe).report;
    assert!(report.recipe.contains("filter_counts"), "{}", report.recipe);
}

#[test]
fn estimated_counts_of_a_few_genes_are_counts_though_none_is_whole() {
    let lab = uneven(|count, gene, _| if gene % 10 == 0 { 0.37 * (gene % 20) as f64 } else { 20.0 * count + 0.37 });
    assert_eq!(preparation(&lab.run(&recipe("limma"))), "counts filter_counts cpm");
}
