use serde_json::json;

use crate::{
    gsea::{on_ranks, on_samples, planted, random_sets},
    support::{Lab, Reading},
};

#[test]
fn ees_counts_the_runs_of_gsea() {
    let lab = Lab::default().with("ranks.rnk", planted(1));
    let outcome = lab.check(&on_ranks(json!({ "method": "ees" })));
    assert_eq!(["UP", "DOWN"].map(|set| outcome.number("sets", set, "ees")), [4.0, -4.0]);
    let alone = lab.run(&on_ranks(json!({ "weight": 1.5 })));
    assert_eq!(outcome.number("sets", "UP", "p_1.5"), alone.number("sets", "UP", "p"));
    assert!(outcome.numbers("venn", "count").len() == 15 && outcome.number("venn", "0,1,1.5,2", "count") >= 2.0);
    assert_eq!(outcome.numbers("genes", "ees").len() as f64, outcome.numbers("sets", "size").iter().sum::<f64>());
    lab.run(&on_ranks(json!({ "method": "ees", "weights": [0, 1] }))).assert_notes("min_ees is 2");
    lab.assert_refuses(&on_ranks(json!({ "method": "ees", "weights": [0, 1, 1] })), &["twice"]);
    lab.assert_refuses(&on_ranks(json!({ "method": "ees", "weights": [0, 1, -1] })), &["from 0 to 100"]);
}

#[test]
fn cohorts_agree_on_planted_sets_and_oppose_when_reversed() {
    let lab = Lab::default().with("second.rnk", planted(2));
    let mut recipe = on_samples("expression.tsv", json!({}), json!({ "method": "compare_cohorts", "min_links": 1 }));
    lab.assert_refuses(&recipe, &["no second cohort"]);
    let mut reversed = recipe.clone();
    reversed["analysis"]["second_design"] = json!({ "variable": "group", "test": "control", "reference": "treated" });
    let opposed = lab.check(&reversed);
    assert!(opposed.numbers("grouped", "count")[2] >= 1.0 && !opposed.texts("sets", "core").contains(&"true".into()));

    recipe["inputs"]["second_ranks"] = json!("second.rnk");
    let agreed = lab.check(&recipe);
    assert_eq!(agreed.texts("sets", "set")[..2], ["DOWN", "UP"]);
    assert!(agreed.number("sets", "UP", "gene_p") <= 1.0 && agreed.numbers("test", "p")[0] < 0.1);
    assert_eq!(agreed.numbers("contingency", "count").len(), 81);
    agreed.assert_notes("Cohort 1: ");
}

#[test]
fn a_benchmark_parts_planted_sets_from_random_ones() {
    let sets = crate::support::fixture("inputs/sets.gmt").unwrap().lines().take(2).collect::<Vec<_>>().join("\n");
    let lab = Lab::default().with("sets.gmt", sets).with("others.gmt", random_sets(30, 240));
    let options =
        json!({ "method": "benchmark", "permute": ["genes", "samples"], "permutations": 200, "negatives": 50 });
    let mut recipe = on_samples("expression.tsv", json!({}), options);
    let areas = lab.check(&recipe).numbers("auc", "auc");
    // Bonferroni's rule selects too few genes in so small a study, so those two variants are not held to it.
    assert!(areas.len() == 12 && areas[..8].iter().chain([&areas[9], &areas[11]]).all(|&area| area > 0.9), "{areas:?}");
    recipe["inputs"]["negative_sets"] = json!("others.gmt");
    recipe["analysis"]["filter_positives"] = json!(true);
    let given = lab.check(&recipe);
    assert_eq!(given.number("auc", "ora_signed_bh", "negatives"), 30.0);
    given.assert_notes("circular");
    recipe["inputs"]["negative_sets"] = json!("sets.gmt");
    lab.assert_refuses(&recipe, &["both have UP"]);
}
