//! `ora` and `goseq`.

use rand::{RngExt, seq::index::sample};
use serde_json::{Value, json};
use setwise_stats::random::stream;

use crate::support::{Lab, Reading, assert_uniform};

fn recipe(mut inputs: Value, mut analysis: Value) -> Value {
    (inputs["sets"], analysis["min_size"]) = (json!(["sets.gmt"]), json!(2));
    json!({ "inputs": inputs, "match": "exact", "analysis": analysis })
}

fn all_genes() -> String {
    (1..=240).map(|gene| format!("G{gene:03}\n")).collect()
}

fn from_matrix(expression: &str, analysis: Value) -> Value {
    let mut recipe =
        recipe(json!({ "expression": expression, "samples": "samples.tsv", "lengths": "lengths.tsv" }), analysis);
    recipe["design"] = json!({ "variable": "group", "test": "treated", "reference": "control" });
    recipe
}

#[test]
fn a_given_list_is_tested_within_its_stated_universe() {
    let lab = Lab::default()
        .with("sets.gmt", "FIRST\t\tA\tB\tC\nOTHER\t\tD\tE\tZ\n")
        .with("list.txt", "A\nB\nQ\n")
        .with("universe.txt", "A\nB\nC\nD\nE\nF\nG\nH\n");
    let inputs = json!({ "genes": "list.txt", "universe": "universe.txt" });
    let outcome = lab.check(&recipe(inputs.clone(), json!({ "method": "ora" })));
    assert!((outcome.number("sets", "FIRST", "p") - 3.0 / 28.0).abs() < 1e-14);
    assert_eq!((outcome.number("sets", "OTHER", "p"), &*outcome.texts("sets", "genes")[0]), (1.0, "A,B"));
    outcome.assert_notes("not being in the universe: Q");
    outcome.assert_notes("The universe is the 8 genes");

    let annotated = lab.check(&recipe(inputs, json!({ "method": "ora", "annotated_only": true })));
    assert!(
        (annotated.number("sets", "FIRST", "p") - 0.3).abs() < 1e-14 && annotated.texts("genes", "gene").len() == 5
    );
    let alone = lab.check(&recipe(json!({ "genes": "list.txt" }), json!({ "method": "ora" })));
    assert!((alone.number("sets", "FIRST", "p") - 0.2).abs() < 1e-14);
    alone.assert_notes("Warning: No universe");
}

#[test]
fn every_model_finds_the_planted_sets_in_their_directions() {
    for (expression, ranking) in [("expression.tsv", "auto"), ("counts.tsv", "auto"), ("counts.tsv", "deseq2")] {
        let outcome = Lab::default().check(&from_matrix(expression, json!({ "method": "ora", "ranking": ranking })));
        for (set, side) in [("UP", "p_up"), ("DOWN", "p_down")] {
            let p = outcome.number("sets", set, "p");
            assert!(p < 1e-4 && (p / outcome.number("sets", set, side) - 2.0).abs() < 1e-9, "{set} has p {p}");
        }
    }
    let outcome = Lab::default().check(&from_matrix("counts.tsv", json!({ "method": "goseq" })));
    assert_eq!(outcome.texts("sets", "list").len(), 30);
    assert!(outcome.report.recipe.contains(r#""normalize": "tmm""#), "the model's defaults are recorded");
    let mistaken = from_matrix("counts.tsv", json!({ "method": "ora", "ranking_options": { "trend": true } }));
    Lab::default().assert_refuses(&mistaken, &["ranking_options", "normalize"]);
}

#[test]
fn an_empty_list_is_a_result_that_says_why() {
    for method in ["ora", "goseq"] {
        let outcome = Lab::default().check(&from_matrix("counts.tsv", json!({ "method": method, "alpha": 0 })));
        assert!(outcome.numbers("sets", "p").iter().all(|&p| p == 1.0));
        outcome.assert_notes("the smallest adjusted p is");
    }
}

#[test]
fn tables_and_rankings_are_read_with_care() {
    let lab = Lab::default()
        .with(
            "hits.tsv",
            "gene\tlogFC\tpvalue\tpadj\nG001\t2\t0\t0\nG002\t1\t0.01\t0.02\nG002\t-1\t0.001\t0.01\nG003\t1\tNA\tNA\n",
        )
        .with("scores.rnk", "G001\t9\nG002\t-7\nG003\t0.1\nG004\t-0.2\n");
    let filtered = lab.check(&recipe(json!({ "ranks": "hits.tsv" }), json!({ "method": "ora" })));
    assert_eq!(filtered.numbers("genes", "effect")[..2], [2.0, -1.0]);
    ["looks filtered", "p-value of 0", "padj is ignored", "smallest p"]
        .iter()
        .for_each(|words| filtered.assert_notes(words));

    lab.assert_refuses(&recipe(json!({ "ranks": "scores.rnk" }), json!({ "method": "ora" })), &["gsea", "signed_p"]);
    let signed = lab.check(&recipe(json!({ "ranks": "scores.rnk" }), json!({ "method": "ora", "score": "signed_p" })));
    signed.assert_notes("1 up and 1 down");
}

#[test]
fn goseq_matches_r() {
    let inputs = json!({ "genes": "list.txt", "universe": "all.txt", "lengths": "lengths.tsv" });
    let outcome = Lab::default().with("all.txt", all_genes()).check(&recipe(inputs, json!({ "method": "goseq" })));
    outcome.assert_matches("weights", "goseq-weights", 5e-3);
    outcome.assert_matches("sets", "goseq", 1e-2);
}

#[test]
fn goseq_is_uniform_under_a_length_bias_that_misleads_ora() {
    const GENES: usize = 20_000;
    let mut random = stream(1, "test", &[]);
    let names = |genes: &mut dyn Iterator<Item = usize>, between: &str| {
        genes.map(|gene| format!("G{gene}")).collect::<Vec<_>>().join(between)
    };
    let list = names(&mut (0..GENES).filter(|&gene| random.random_bool(0.15 + 0.2 * gene as f64 / GENES as f64)), "\n");
    // Sets of any genes, and then sets of long ones.
    let mut set = |number: usize| {
        let first = number / 300 * GENES / 2;
        format!(
            "S{number:03}\t\t{}\n",
            names(&mut sample(&mut random, GENES - first, 300).iter().map(|gene| gene + first), "\t")
        )
    };
    let lab = Lab::default()
        .with("sets.gmt", (0..600).map(&mut set).collect::<String>())
        .with("list.txt", list)
        .with("universe.txt", names(&mut (0..GENES), "\n"))
        .with("lengths.tsv", (0..GENES).map(|gene| format!("G{gene}\t{}\n", 500 + gene)).collect::<Vec<_>>().concat());
    let p = |method: &str| {
        let inputs = json!({ "genes": "list.txt", "universe": "universe.txt", "lengths": "lengths.tsv" });
        let outcome = lab.run(&recipe(inputs, json!({ "method": method })));
        let mut rows: Vec<_> = outcome.texts("sets", "set").into_iter().zip(outcome.numbers("sets", "p")).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows.into_iter().map(|row| row.1).collect::<Vec<f64>>()
    };
    let (plain, corrected) = (p("ora"), p("goseq"));
    assert_uniform(&plain[..300], 0.05);
    assert!(plain[300..].iter().filter(|&&p| p < 0.05).count() > 100);
    assert_uniform(&corrected, 0.05);
}

#[test]
fn a_table_of_only_significant_genes_is_tested_as_a_list() {
    let hits: String = (1..=15).map(|gene| format!("G{gene:03}\t2\t0.001\n")).collect();
    let lab = Lab::default().with("hits.tsv", format!("gene\tlogFC\tpvalue\n{hits}")).with("all.txt", all_genes());
    let outcome = lab.check(&recipe(json!({ "ranks": "hits.tsv", "universe": "all.txt" }), json!({ "method": "ora" })));
    assert_eq!(outcome.texts("genes", "gene").len(), 240);
    assert!(outcome.number("sets", "UP", "p") < 1e-15);
}

#[test]
fn genes_of_equal_p_are_ordered_by_their_statistic() {
    // These counts differ so surely that p is 0. The larger the counts, the smaller their fold change and its error.
    let lab = Lab::default().with_matrix("x.tsv", 240, 12, |gene, sample| {
        let mean = 1000.0 * (1.0 + gene as f64);
        let fold = if gene < 3 && sample >= 6 { [64.0, 40.0, 400.0][gene] } else { 1.0 };
        let spread = if gene == 2 { 0.05 } else { 0.01 };
        (mean * fold * (1.0 + spread * ((gene + sample) % 3) as f64)).round()
    });
    let run = |analysis: Value| lab.run(&crate::gsea::on_samples("x.tsv", json!({}), analysis));
    let deseq2 = run(json!({ "method": "deseq2" }));
    let statistics = deseq2.numbers("genes", "statistic");
    assert_eq!(deseq2.numbers("genes", "p")[..3], [0.0; 3]);
    assert!(statistics[..3].is_sorted_by(|a, b| a.abs() > b.abs()), "{statistics:?}");
    let first = deseq2.texts("genes", "gene")[..3].to_vec();
    assert_eq!(first, ["G002", "G001", "G003"], "neither names nor effects give this order");
    assert!(deseq2.report.summary.contains(&first[0]), "{}", deseq2.report.summary);
    assert_eq!(run(json!({ "method": "ora", "ranking": "deseq2" })).texts("genes", "gene")[..3], first);
}
