use serde_json::{Value, json};

use crate::{
    linear_models::set,
    support::{Lab, Reading, assert_uniform, normals},
};

#[test]
fn overlaps_are_measured_from_both_sides_and_within_the_universe() {
    let lab = Lab::default().with("sets.gmt", set("Z", 1..=8) + &set("A", 7..=10) + &set("APART", 20..=22));
    let mut recipe = json!({ "inputs": { "sets": "sets.gmt" }, "match": "exact", "analysis": { "method": "overlap" } });
    let outcome = lab.check(&recipe);
    assert_eq!(outcome.report.tables[0].to_tsv().lines().skip(1).collect::<Vec<_>>(), ["A\tZ\t2\t0.2\t0.5\t0.25\t0.5"]);
    assert_eq!(outcome.numbers("fraction", "A"), [0.25, 1.0, 0.0]);
    recipe["inputs"]["universe"] = "universe.txt".into();
    assert_eq!(lab.with("universe.txt", "G001\nG007\nG008\n").run(&recipe).numbers("pairs", "fraction"), [1.0]);
}

#[test]
fn too_many_sets_are_refused_with_the_limit() {
    let sets = (0..30_000).map(|number| set(&format!("S{number}"), number % 200 + 1..=number % 200 + 10));
    let lab = Lab::default().with("many.gmt", sets.collect::<String>());
    for (method, limit) in [("overlap", "20,000"), ("network", "10,000")] {
        let inputs = json!({ "expression": "expression.tsv", "sets": "many.gmt" });
        lab.assert_refuses(
            &json!({ "inputs": inputs, "match": "exact", "analysis": { "method": method } }),
            &["30,000", limit, "min_size"],
        );
    }
    assert!(lab.stages.borrow().iter().all(|stage| stage.starts_with("Reading")));
}

/// Scores G001.. in which each of the first eight follows the one before, and the rest are noise.
fn chain(sets: usize, samples: usize) -> Lab {
    let (mut normal, mut last) = (normals(1), vec![0.0; samples]);
    Lab::default().with_matrix("scores.tsv", sets, samples, |set, sample| {
        last[sample] = if (1..8).contains(&set) { 0.85 * last[sample] + 0.53 * normal() } else { normal() };
        last[sample]
    })
}

fn network(more_inputs: Value, mut analysis: Value) -> Value {
    let mut inputs = json!({ "scores": "scores.tsv" });
    inputs.as_object_mut().unwrap().extend(more_inputs.as_object().unwrap().clone());
    analysis["method"] = "network".into();
    json!({ "inputs": inputs, "match": "exact", "analysis": analysis })
}

#[test]
fn partial_correlations_on_a_given_graph_match_r() {
    let mut recipe = network(json!({ "edges": "edges.tsv", "samples": "samples.tsv" }), json!({}));
    Lab::default().check(&recipe).assert_matches("edges", "network-edges", 1e-6);
    recipe["design"] = json!({ "variable": "group" });
    Lab::default().run(&recipe).assert_matches("edges", "network-edges-centred", 1e-6);
}

#[test]
fn a_chain_is_recovered_without_its_indirect_links() {
    let lab = chain(20, 150);
    let outcome = lab.check(&network(json!({}), json!({ "hubs": 3, "fdr": 0.001, "draws": 10 })));
    assert_eq!(outcome.numbers("nodes", "degree")[..9], [1.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 1.0, 0.0]);
    assert_eq!(outcome.texts("paths", "sets"), ["G002,G003", "G002,G003,G004", "G003,G004"]);
    assert_eq!(outcome.number("summary", "kept_by_chance", "value"), 0.0);
    outcome.assert_notes("Lowered q from 145 to 18");
    outcome.assert_notes("chosen by input order");

    lab.stages.take();
    lab.check(&network(json!({}), json!({ "cutoff": 0.1, "min_correlation": 1, "draws": 10, "shuffles": 0 })))
        .assert_notes("min_correlation 1 removes");
    assert_eq!(
        lab.stages.take().iter().filter(|stage| *stage == "Testing pairs").count(),
        2,
        "only the two fresh sessions test again"
    );
}

#[test]
fn sets_that_share_genes_are_never_joined() {
    let sets =
        (1..=12).map(|number| set(&format!("G{number:03}"), 10 * number..10 * number + 10 + usize::from(number == 1)));
    let outcome = chain(12, 60)
        .with("sets.gmt", sets.collect::<String>())
        .run(&network(json!({ "sets": "sets.gmt" }), json!({})));
    assert!(outcome.number("rates", "G001", "G002").is_nan());
    assert_eq!(outcome.number("summary", "pairs", "value"), 65.0);
    chain(12, 60).assert_refuses(&network(json!({ "sets": "sets.gmt" }), json!({})), &["G001", "scores"]);
}

#[test]
fn unrelated_sets_have_nominal_rates_and_uniform_p_on_a_given_graph() {
    let mut normal = normals(2);
    let edges = (1..=200).flat_map(|set| [1, 7].map(|step| format!("G{set:03}\tG{:03}\n", (set + step) % 200 + 1)));
    let lab = Lab::default().with_matrix("scores.tsv", 200, 300, |_, _| normal());
    let lab = lab
        .with("edges.tsv", format!("set\tother\n{}", edges.collect::<String>()))
        .with("loop.tsv", "set\tother\nG001\tG001\n");
    let given = lab.check(&network(json!({ "edges": "edges.tsv" }), json!({})));
    assert_uniform(&given.numbers("edges", "p"), 0.0);
    assert!(given.report.notes.iter().all(|note| !note.text.contains("tested on the same data")));
    lab.assert_refuses(&network(json!({ "edges": "loop.tsv" }), json!({})), &["loop.tsv", "itself"]);
    lab.assert_refuses(&network(json!({ "edges": "edges.tsv" }), json!({ "max_edges": 10 })), &["400 edges"]);

    let outcome = lab.run(&network(json!({}), json!({ "q": 3, "draws": 2, "cutoff": 0, "shuffles": 0 })));
    let rates = (1..=200).flat_map(|set| outcome.numbers("rates", &format!("G{set:03}")));
    assert!((setwise_stats::describe::mean(rates) - 0.95).abs() < 0.006);
}

#[test]
fn a_network_is_scored_and_tested_by_group() {
    let inputs = json!({ "expression": "expression.tsv", "samples": "samples.tsv", "sets": "sets.gmt" });
    let recipe = |design: Value, q: Value| json!({ "inputs": inputs, "match": "exact", "design": design, "analysis": { "method": "network", "q": q } });
    let lab = Lab::default();
    let outcome = lab.check(&recipe(json!({ "variable": "group" }), json!({ "treated": 2 })));
    assert_eq!(outcome.numbers("groups", "q"), [1.0, 2.0]);
    assert_eq!(outcome.number("summary", "boundary_limit", "value"), 10.0);
    lab.assert_refuses(&recipe(json!({ "variable": "batch" }), json!("auto")), &["4 samples", "at most 1"]);
    lab.assert_refuses(&recipe(json!({ "pair": "litter" }), json!("auto")), &["pairs"]);
}
