use serde_json::json;

use crate::{
    compare_groups::correlated,
    gsea::on_samples,
    support::{Lab, Reading, assert_uniform},
};

#[test]
fn camera_and_fry_match_limma() {
    let (lab, age, pair) = (Lab::default(), json!({ "covariates": ["age"] }), json!({ "pair": "litter" }));
    let ranks = json!({ "method": "camera", "use_ranks": true, "ranking_options": { "trend": true } });
    for (name, expression, adjust, analysis) in [
        ("camera-voom", "counts.tsv", &age, json!({ "method": "camera" })),
        ("camera-ranks", "expression.tsv", &pair, ranks),
        (
            "camera-fixed-ranks",
            "expression.tsv",
            &age,
            json!({ "method": "camera", "use_ranks": true, "correlation": 0.01 }),
        ),
        ("fry-paired", "expression.tsv", &pair, json!({ "method": "fry" })),
        ("fry-voom", "counts.tsv", &age, json!({ "method": "fry" })),
    ] {
        lab.check(&on_samples(expression, adjust.clone(), analysis)).assert_matches("sets", name, 1e-6);
    }
}

#[test]
fn genes_with_missing_values_are_dropped() {
    let outcome = Lab::default().check(&on_samples("gapped.tsv", json!({}), json!({ "method": "fry", "min_size": 1 })));
    outcome.assert_notes("with missing values");
    assert!(outcome.number("sets", "UP", "size") < 20.0);
}

#[test]
fn correlated_genes_do_not_inflate_the_error_rate() {
    let lab = correlated(300, 0.0, 4);
    let p = |analysis| lab.run(&on_samples("study.tsv", json!({}), analysis)).numbers("sets", "p");
    assert_uniform(&p(json!({ "method": "fry" })), 0.0);
    assert_uniform(&p(json!({ "method": "camera" })), 0.03);
    assert!(p(json!({ "method": "camera", "correlation": 0.01 })).iter().filter(|&&p| p < 0.05).count() > 60);
}
