use serde_json::{Value, json};
use setwise_stats::random::stream;

use crate::support::{Lab, Reading, assert_uniform, normals};

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// A recipe on a matrix of the fixtures' samples, treated against control.
pub fn on_samples(expression: &str, adjust: Value, analysis: Value) -> Value {
    json!({
        "inputs": { "expression": expression, "samples": "samples.tsv", "sets": "sets.gmt" },
        "match": "exact",
        "design": merged(json!({ "variable": "group", "test": "treated", "reference": "control" }), adjust),
        "analysis": merged(json!({ "method": "gsea" }), analysis),
    })
}

pub fn on_ranks(analysis: Value) -> Value {
    let inputs = json!({ "ranks": "ranks.rnk", "sets": "sets.gmt" });
    json!({ "inputs": inputs, "match": "exact", "analysis": merged(json!({ "method": "gsea" }), analysis) })
}

pub fn ranks(genes: usize, mut score: impl FnMut(usize) -> f64) -> String {
    (0..genes).map(|gene| format!("G{:03}\t{}\n", gene + 1, score(gene))).collect()
}

/// Scores that put the fixtures' UP near the top and DOWN near the bottom.
pub fn planted(seed: u64) -> String {
    let mut normal = normals(seed);
    ranks(240, |gene| normal() + [2.5, -2.5, 0.0][usize::from(gene >= 20) + usize::from(gene >= 45)])
}

/// Random sets of 15 to 34 genes.
pub fn random_sets(sets: usize, genes: usize) -> String {
    let line = |set: usize| {
        let members = rand::seq::index::sample(&mut stream(1, "test", &[set as u64]), genes, 15 + set % 20);
        format!("R{set}\tna{}\n", members.iter().map(|gene| format!("\tG{:03}", gene + 1)).collect::<String>())
    };
    (0..sets).map(line).collect()
}

#[test]
fn enumerated_relabellings_match_r() {
    let (lab, pair) = (Lab::default(), json!({ "pair": "litter" }));
    let signed_p = json!({ "score": "signed_p", "ranking_options": { "trend": true }, "weight": 1.5 });
    for (name, expression, adjust, options) in [
        ("gsea-paired-signed-p", "expression.tsv", pair.clone(), signed_p),
        ("gsea-covariate", "expression.tsv", json!({ "covariates": ["age"] }), json!({})),
        ("gsea-gapped-difference", "gapped.tsv", pair.clone(), json!({ "ranking": "difference", "weight": 2 })),
        ("gsea-pearson", "expression.tsv", pair, json!({ "ranking": "pearson", "weight": 0.7 })),
    ] {
        let outcome = lab.check(&on_samples(expression, adjust, merged(options, json!({ "permute": "samples" }))));
        outcome.assert_matches("sets", name, 1e-7);
        outcome.assert_notes("smallest possible p");
    }
}

#[test]
fn every_ranking_can_be_permuted() {
    let rankings =
        ["limma", "voom", "deseq2", "signal_to_noise", "t_test", "ratio", "log2_ratio", "spearman", "cosine"];
    for ranking in rankings.into_iter().chain(["euclidean", "manhattan"]) {
        let expression = if ["voom", "deseq2"].contains(&ranking) { "counts.tsv" } else { "gapped.tsv" };
        let options = json!({ "ranking": ranking, "permute": "samples", "permutations": 20 });
        let outcome = Lab::default().check(&on_samples(expression, json!({}), options));
        assert!(outcome.numbers("sets", "p").iter().all(|&p| (1.0 / 21.0..=1.0).contains(&p)), "{ranking}");
    }
}

#[test]
fn planted_sets_are_found_far_beyond_the_draws() {
    let lab = Lab::default().with("ranks.rnk", planted(1));
    let outcome = lab.check(&on_ranks(json!({})));
    assert!(outcome.number("sets", "UP", "p") < 1e-6 && outcome.number("sets", "DOWN", "nes") < -2.0);
    assert!(outcome.report.summary.contains("at the bottom"), "{}", outcome.report.summary);
    outcome.assert_notes("co-expressed");
    let bounded = lab.run(&on_ranks(json!({ "min_p": 1e-4 })));
    assert!(bounded.number("sets", "UP", "p") == 1e-4 && bounded.number("sets", "UP", "log2_error").is_nan());
    let own = lab.check(&on_ranks(json!({ "share_null": false, "p_method": "same_sign", "permutations": 99 })));
    assert!(own.number("sets", "UP", "fwer") == 0.01 && outcome.number("sets", "UP", "fwer").is_nan());
}

#[test]
fn p_values_are_uniform_for_random_sets() {
    let mut normal = normals(2);
    let lab = Lab::default().with("ranks.rnk", ranks(600, |_| normal())).with("sets.gmt", random_sets(400, 600));
    // With so few draws, the last has every p from the multilevel method.
    for (options, slack) in [
        (json!({}), 0.02),
        (json!({ "p_method": "absolute", "share_null": false, "permutations": 200 }), 0.01),
        (json!({ "side": "up", "weight": 0, "permutations": 20 }), 0.03),
    ] {
        assert_uniform(&lab.run(&on_ranks(options)).numbers("sets", "p"), slack);
    }
}

#[test]
fn p_values_are_uniform_for_random_labels_on_correlated_genes() {
    let p = crate::compare_groups::correlated(300, 0.0, 3)
        .run(&on_samples("study.tsv", json!({}), json!({ "permute": "samples", "permutations": 200 })))
        .numbers("sets", "p");
    assert_uniform(&p, 0.02);
}

#[test]
fn few_samples_are_rotated_and_have_no_floor_on_p() {
    for expression in ["expression.tsv", "gapped.tsv", "counts.tsv"] {
        let outcome = Lab::default().check(&on_samples(expression, json!({}), json!({})));
        let recipe: Value = serde_json::from_str(&outcome.report.recipe).unwrap();
        assert_eq!([&recipe["analysis"]["permute"], &recipe["analysis"]["ranking"]], ["rotations", "limma"]);
        assert!(outcome.number("sets", "UP", "nes") > 1.0 && outcome.number("sets", "DOWN", "nes") < -1.0);
        assert!(outcome.number("sets", "DOWN", "p") < 1.0 / 924.0, "{expression}");
        assert!(!outcome.report.summary.contains("only the ranking"));
    }
}

#[test]
fn rotations_are_calibrated_on_correlated_genes_where_random_genes_are_not() {
    let lab = crate::compare_groups::correlated(300, 0.0, 3);
    let run = |permute: &str| lab.run(&on_samples("study.tsv", json!({}), json!({ "permute": permute })));
    let called = |permute| run(permute).numbers("sets", "p_adjusted").iter().filter(|&&p| p <= 0.05).count();
    assert_uniform(&run("rotations").numbers("sets", "p"), 0.02);
    assert!(called("rotations") == 0 && called("genes") > 10);
}

#[test]
fn a_ranking_that_cannot_be_rotated_is_refused_unless_the_null_is_given() {
    let lab = Lab::default();
    for (expression, ranking) in [("expression.tsv", "t_test"), ("counts.tsv", "deseq2"), ("counts.tsv", "voom")] {
        let recipe = |permute| {
            on_samples(expression, json!({}), json!({ "ranking": ranking, "permute": permute, "permutations": 20 }))
        };
        lab.assert_refuses(&recipe("auto"), &["only 924 ways", "limma", "permute"]);
        lab.assert_refuses(&recipe("rotations"), &["Only a ranking by limma"]);
        assert!(lab.run(&recipe("genes")).report.summary.contains("only the ranking"));
    }
}

#[test]
fn untidy_ranks_are_cleaned_whatever_their_order() {
    let text = planted(1) + "G001\t-9\nG001\t9\nX\tInf\nY\tNA\nG100\t5\nG101\t5\n";
    let reversed: String = text.lines().rev().flat_map(|line| [line, "\n"]).collect();
    let [first, second] = [text, reversed].map(|text| Lab::default().with("ranks.rnk", text).run(&on_ranks(json!({}))));
    assert_eq!(first.report.tables[1], second.report.tables[1]);
    assert_eq!(first.numbers("ranks", "score")[..2], [9.09, 9.0]);
    ["more than once", "Infinite", "missing", "tied"].iter().for_each(|words| first.assert_notes(words));
}

#[test]
fn a_table_without_a_signed_statistic_is_ranked_by_signed_p() {
    let rows = (1..=240).map(|gene| format!("G{gene:03}\t{}\t9\t{}\n", 120.5 - f64::from(gene), f64::from(gene) / 1e4));
    let lab = Lab::default().with("ranks.rnk", format!("gene\tlogFC\tF\tPValue\n{}", rows.collect::<String>()));
    let outcome = lab.run(&on_ranks(json!({ "p_method": "same_sign" })));
    assert_eq!(outcome.number("ranks", "G001", "score"), 4.0);
    ["with the sign of logFC", "needs all genes"].iter().for_each(|words| outcome.assert_notes(words));
    assert!(outcome.report.summary.contains("only significant genes"), "{}", outcome.report.summary);
}

#[test]
fn a_ranking_by_p_alone_says_that_it_has_no_direction() {
    let lab =
        Lab::default().with("ranks.rnk", format!("gene\tpvalue\n{}", ranks(240, |gene| (1 + gene) as f64 / 240.0)));
    let summary = &lab.run(&on_ranks(json!({}))).report.summary;
    assert!(summary.contains("rising and falling genes alike"), "{summary}");
}

#[test]
fn one_sided_and_lopsided_lists_are_told_apart() {
    let lab = Lab::default().with("ranks.rnk", ranks(240, |gene| 1.1 * gene as f64));
    let one_sided = lab.check(&on_ranks(json!({})));
    one_sided.assert_notes("one-sided");
    assert!(one_sided.numbers("sets", "es").iter().all(|&es| es >= 0.0));
    let lopsided = lab.check(&on_ranks(json!({ "side": "both", "weight": 20, "permutations": 5 })));
    assert!(lab.stages.borrow().iter().any(|stage| stage.contains("more random sets")));
    assert!(lopsided.number("sets", "UP", "es") < 0.0);
}

#[test]
fn a_near_copy_is_collapsed_into_its_set() {
    let set = |name: &str, genes: std::ops::Range<usize>| {
        format!("{name}\tna{}\n", genes.map(|gene| format!("\tG{:03}", gene + 1)).collect::<String>())
    };
    let sets = [set("UP", 0..20), set("MOST", 0..16), set("DOWN", 20..45), set("FLAT", 100..130)].concat();
    let outcome = Lab::default()
        .with("ranks.rnk", planted(1))
        .with("sets.gmt", sets)
        .check(&on_ranks(json!({ "collapse": true })));
    let mut parents: Vec<_> = outcome.texts("sets", "set").into_iter().zip(outcome.texts("sets", "parent")).collect();
    parents.retain(|(_, parent)| parent != "NA");
    assert_eq!(parents, [("MOST".into(), "UP".into())]);
    assert_eq!(outcome.texts("sets", "main")[3], "NA");
}

#[test]
fn a_matrix_too_large_to_copy_to_every_worker_gives_the_same_answer() {
    const SAMPLES: usize = 240;
    let group = |sample: usize| format!("S{:02}\t{}\n", sample + 1, ["control", "treated"][sample % 2]);
    let sheet = format!("sample\tgroup\n{}", (0..SAMPLES).map(group).collect::<String>());
    // Rows with no values make the matrix large, and stay out of the ranking.
    let [small, large] = [240, 4500].map(|genes| {
        let mut normal = normals(1);
        let value = |gene, _| if gene < 240 { normal() } else { f64::NAN };
        let lab = Lab::default().with("samples.tsv", &*sheet).with_matrix("a.tsv", genes, SAMPLES, value);
        let options = json!({ "ranking": "t_test", "permutations": 40 });
        lab.run(&on_samples("a.tsv", json!({}), options)).report.table("sets").unwrap().to_tsv()
    });
    assert_eq!(small, large);
}

#[test]
fn estimated_counts_are_ranked_by_voom() {
    let mut normal = normals(1);
    let lab = Lab::default().with_matrix("a.tsv", 240, 12, |gene, _| {
        (gene as f64 / 20.0 + 0.3 * normal()).exp().round() + 0.37 * f64::from(gene % 2 == 0)
    });
    for analysis in [json!({ "permute": "genes" }), json!({ "method": "camera" })] {
        let recipe = &lab.run(&on_samples("a.tsv", json!({}), analysis)).report.recipe;
        assert_eq!(serde_json::from_str::<Value>(recipe).unwrap()["analysis"]["ranking"], "voom");
    }
}

#[test]
fn impossible_requests_are_refused() {
    let lab = Lab::default().with("ranks.rnk", ranks(240, |_| 1.0));
    lab.assert_refuses(&on_ranks(json!({})), &["tied"]);
    let lab = lab
        .with("ranks.rnk", planted(1))
        .with_matrix("signed.tsv", 240, 12, |gene, sample| gene as f64 - sample as f64);
    lab.assert_refuses(&on_ranks(json!({ "permute": "samples" })), &["already ranked"]);
    let multilevel = json!({ "permute": "samples", "p_method": "multilevel" });
    lab.assert_refuses(&on_samples("expression.tsv", json!({}), multilevel), &["Multilevel", "p_method"]);
    lab.assert_refuses(
        &on_samples("signed.tsv", json!({}), json!({ "ranking": "ratio", "permute": "samples" })),
        &["negative"],
    );
    let fixed =
        on_samples("expression.tsv", json!({ "pair": "group" }), json!({ "ranking": "t_test", "permute": "samples" }));
    lab.assert_refuses(&fixed, &["one group has 1"]);
}
