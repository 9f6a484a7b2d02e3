//! What holds whatever the method: recipes, designs, caching, cancelling and limits.

use serde_json::{Value, json};

use crate::support::{Lab, Reading, normals};

fn recipe() -> Value {
    json!({
        "inputs": { "expression": "expression.tsv", "samples": "samples.tsv", "sets": ["sets.gmt"] },
        "design": { "variable": "group", "test": "treated", "reference": "control" },
        "analysis": { "method": "gsva" },
    })
}

/// The usual recipe with the value at `path` replaced.
fn changed(path: &str, value: Value) -> Value {
    let mut recipe = recipe();
    *path.split('.').fold(&mut recipe, |at, name| &mut at[name]) = value;
    recipe
}

#[test]
fn mistakes_in_a_recipe_are_named_with_the_nearest_valid_choice() {
    let lab = Lab::default();
    for (path, value, words) in [
        ("desing", json!({}), ["\"desing\"", "Did you mean \"design\""]),
        ("analysis.method", json!("gvsa"), ["\"gvsa\"", "Did you mean \"gsva\""]),
        ("analysis.minsize", json!(3), ["\"minsize\"", "Did you mean \"min_size\""]),
        ("analysis.kernel", json!("gauss"), ["analysis.kernel", "Did you mean \"gaussian\""]),
        ("analysis.alpha", json!(5), ["analysis.alpha is 5", "a number from 0 to 1"]),
        ("analysis.min_size", json!(2.5), ["analysis.min_size is 2.5", "a whole number"]),
        ("analysis.sparse", json!(1), ["analysis.sparse", "\"auto\" or true or false"]),
        ("prepare", json!([{ "step": "drop_gene" }]), ["\"drop_gene\"", "Did you mean \"drop_genes\""]),
        ("prepare", json!([{ "step": "drop_genes", "prefx": [] }]), ["prepare (item 1)", "Did you mean \"prefix\""]),
        ("format", json!(2), ["format 2", "newer release"]),
        ("design.variable", json!("grp"), ["\"grp\"", "Did you mean \"group\""]),
        ("design.test", json!("treat"), ["level of group", "Did you mean \"treated\""]),
    ] {
        lab.assert_refuses(&changed(path, value), &words);
    }
    let broken = setwise_engine::Recipe::from_json("{\n  \"seed\": 1,\n}").unwrap_err();
    assert!(broken.to_string().starts_with("line 3, column 1: The recipe is not valid JSON"), "{broken}");
}

#[test]
fn the_completed_recipe_records_defaults_and_automatic_choices() {
    let outcome = Lab::default().run(&changed("inputs.expression", json!("counts.tsv")));
    let analysis = &serde_json::from_str::<Value>(&outcome.report.recipe).unwrap()["analysis"];
    assert_eq!(
        (&analysis["kernel"], &analysis["sparse"], &analysis["max_size"]),
        (&json!("poisson"), &json!(false), &json!(500))
    );
}

#[test]
fn every_option_has_help_and_a_default() {
    for method in setwise_engine::catalog()["methods"].as_array().unwrap() {
        for (name, option) in method["options"]["properties"].as_object().into_iter().flatten() {
            assert!(option["description"].is_string() && option.get("default").is_some(), "{} {name}", method["name"]);
        }
    }
}

#[test]
fn a_change_repeats_only_the_work_that_depends_on_it() {
    let lab = Lab::default();
    let first = lab.run(&recipe());
    let stages = |lab: &Lab, recipe: &Value| {
        lab.stages.take();
        let outcome = lab.run(recipe);
        assert_eq!(outcome.report.notes.len(), first.report.notes.len());
        lab.stages.take().join(", ")
    };
    assert_eq!(stages(&lab, &changed("analysis.alpha", json!(0.01))), "");
    assert_eq!(stages(&lab, &changed("design.pair", json!("litter"))), "");
    assert_eq!(
        stages(&lab, &changed("analysis.tau", json!(2))),
        "Estimating each gene's distribution, Scoring the sets"
    );

    let mut normal = normals(1);
    let lab = lab.with_matrix("expression.tsv", 240, 12, |_, _| normal());
    assert_ne!(lab.run(&recipe()).numbers("scores", "S01"), first.numbers("scores", "S01"));
}

#[test]
fn a_cancel_at_any_point_leaves_the_session_sound() {
    let expected = Lab::default().run(&recipe());
    let finishes = |reports: usize| {
        let lab = Lab::default();
        lab.cancel_after.set(Some(reports));
        let refusal = lab.try_run(&recipe()).err();
        lab.cancel_after.set(None);
        assert_eq!(lab.run(&recipe()).report.tables[0], expected.report.tables[0]);
        refusal.inspect(|refusal| assert!(refusal.cause.contains("cancelled"))).is_none()
    };
    assert!((0..100).find(|&reports| finishes(reports)).unwrap() > 4);
}

#[test]
fn too_large_an_analysis_is_refused_with_the_command_that_would_do_it() {
    let mut lab = Lab::default();
    lab.memory_limit = Some(30_000);
    lab.assert_refuses(&recipe(), &["memory", "setwise run"]);
}

#[test]
fn designs_that_cannot_be_fitted_say_why() {
    let sheet = "sample\tgroup\tsite\tid\nS01\ta\tx\t1\nS02\ta\tx\t2\nS03\tb\ty\t3\nS04\tb\ty\t4\nS05\tc\t\t5\n";
    let lab = Lab::default().with("samples.tsv", sheet);
    let with = |design: Value| changed("design", design);
    let confounded = json!({ "variable": "group", "test": "b", "reference": "a", "covariates": ["id", "site"] });
    lab.assert_refuses(&with(confounded), &["group is confounded with site"]);
    lab.assert_refuses(&with(json!({ "variable": "id", "test": 1, "reference": 2 })), &["no replication"]);
    lab.assert_refuses(&with(json!({ "variable": "group" })), &["which to compare", "a, b and c"]);
    lab.assert_refuses(
        &with(json!({ "variable": "group", "test": "c", "reference": "a", "pair": "site" })),
        &["No sample with group c"],
    );

    let outcome = lab.run(&with(json!({ "variable": "GROUP", "test": "b", "reference": "a" })));
    outcome.assert_notes("at other levels of group: 1 sample (S05)");
    assert_eq!(outcome.report.table("scores").unwrap().columns.len(), 13);
}
