//! No value of any option panics: each one's edges, taken from its schema, give a result or a refusal.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use setwise_engine::catalog;
use setwise_report::{Error, Settings};

use crate::support::{Lab, fixture, normals};

/// Options whose largest values only take long, with the small value that they otherwise have here.
const EFFORT: [(&str, u32); 8] = [
    ("permutations", 20),
    ("replicates", 2),
    ("simulations", 20),
    ("draws", 5),
    ("negatives", 5),
    ("shuffles", 2),
    ("genes", 60),
    ("samples", 4),
];

fn lab() -> Lab {
    let mut normal = normals(1);
    let mut by_gene = |cell: &mut dyn FnMut(usize, f64) -> String| {
        (0..240).map(|gene| format!("G{:03}\t{}\n", gene + 1, cell(gene, normal()))).collect::<String>()
    };
    let bands = by_gene(&mut |gene, _| format!("{}q{}", ["1", "2", "3", "4", "X", "Y"][gene / 40], 11 + gene % 2));
    let ranks = by_gene(&mut |gene, noise| {
        let t = noise + if gene < 30 { 4.0 } else { 0.0 };
        format!("{}\t{t}\t{}", t / 2.0, (-t * t).exp())
    });
    let sheet = fixture("inputs/samples.tsv").unwrap();
    let sexes = ["sex"].into_iter().chain(["M", "F"].into_iter().cycle());
    let (sets, matrix) = (fixture("inputs/sets.gmt").unwrap(), fixture("inputs/expression.tsv").unwrap());
    let names = ["set"].into_iter().chain(sets.lines().map(|line| line.split('\t').next().unwrap()));
    let scores = names.zip(matrix.lines()).map(|(set, line)| format!("{set}\t{}\n", line.split_once('\t').unwrap().1));
    Lab::default()
        .with("scores.tsv", scores.collect::<String>())
        .with("bands.tsv", format!("gene\tband\n{bands}"))
        .with("ranks.tsv", format!("gene\tlogFC\tt\tP.Value\n{ranks}"))
        .with("sheet.tsv", sheet.lines().zip(sexes).map(|(line, sex)| format!("{line}\t{sex}\n")).collect::<String>())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A quick run of a method, on one of the lists of what it `needs`.
fn usual(method: &Value, needs: &Value) -> Value {
    let mut recipe = json!({ "inputs": {}, "match": "exact", "analysis": { "method": method["name"] } });
    let optional = items(&method["uses"])
        .filter(|&need| !["universe", "edges", "negative_sets", "second_ranks"].contains(&need.as_str().unwrap()));
    for need in items(needs).chain(optional).map(|need| need.as_str().unwrap()) {
        let (input, file) = match need {
            "counts" | "cells" => ("expression", "counts.tsv"),
            "expression" | "log_expression" => ("expression", "expression.tsv"),
            "second_expression" => (need, "expression.tsv"),
            "scores" => (need, "scores.tsv"),
            "variable" | "two_groups" => {
                recipe["design"] = json!({ "variable": "group", "test": "treated", "reference": "control" });
                ("samples", "sheet.tsv")
            }
            "outcome" => {
                recipe["design"] = json!({ "outcome": { "time": "OS_MONTHS", "event": "OS_STATUS" } });
                ("samples", "clinical.tsv")
            }
            "samples" | "second_samples" => (need, "sheet.tsv"),
            "ranks" | "second_ranks" => (need, "ranks.tsv"),
            "genes" => {
                recipe["inputs"]["universe"] = "ranks.tsv".into();
                (need, "list.txt")
            }
            "sets" => (need, "sets.gmt"),
            "lengths" => (need, "lengths.tsv"),
            "cytobands" => (need, "bands.tsv"),
            _ => panic!("no file serves as {need}"),
        };
        recipe["inputs"][input] = file.into();
    }
    for (name, little) in EFFORT {
        match method["options"]["properties"].get(name) {
            Some(option) if option["type"] == "array" => recipe["analysis"][name] = json!([little]),
            Some(_) => recipe["analysis"][name] = little.into(),
            None => {}
        }
    }
    if method["options"]["properties"].get("min_p").is_some() {
        recipe["analysis"]["min_p"] = 0.05.into();
    }
    if method["name"] == "power" {
        recipe["analysis"]["set_size"] = 10.into();
    }
    recipe
}

/// The values at the edges of what a schema allows. An object has one field at an edge at a time.
fn edges(name: &str, schema: &Value) -> Vec<Value> {
    let forms = items(&schema["oneOf"]).chain(items(&schema["anyOf"]));
    let mut values: Vec<Value> = forms.flat_map(|form| edges(name, form)).collect();
    values.extend(items(&schema["enum"]).chain(schema.get("const")).cloned());
    let bound = |key: &str, otherwise: f64| json!(schema[key].as_f64().unwrap_or(otherwise));
    let most = |otherwise| (!EFFORT.iter().any(|&(effort, _)| effort == name)).then(|| bound("maximum", otherwise));
    for kind in items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str) {
        match kind {
            "null" => values.push(Value::Null),
            "boolean" => values.extend([json!(true), json!(false)]),
            "integer" => values.extend([bound("minimum", -1.0), json!(1)].into_iter().chain(most(1e19))),
            "number" => {
                values.extend([bound("minimum", f64::MIN), json!(0), json!(5e-324)].into_iter().chain(most(f64::MAX)));
            }
            "string" if values.is_empty() => values.extend(["", "group", "UP"].map(Value::from)),
            "array" => {
                let lists =
                    edges(name, &schema["items"]).into_iter().flat_map(|item| [json!([item]), json!([item, item])]);
                values.extend(lists.chain([json!([])]));
            }
            "object" => values.extend(changes(schema, &json!({}))),
            _ => {}
        }
    }
    values.dedup();
    values
}

/// The `usual` object with its tag, if it has one, and each field in turn at each of its edges.
fn changes(schema: &Value, usual: &Value) -> Vec<Value> {
    let (fields, mut usual) = (|| schema["properties"].as_object().into_iter().flatten(), usual.clone());
    fields()
        .filter(|(_, field)| field["const"].is_string())
        .for_each(|(tag, field)| usual[tag] = field["const"].clone());
    let changed = |name: &str, value| {
        let mut changed = usual.clone();
        changed[name] = value;
        changed
    };
    fields().flat_map(|(name, field)| edges(name, field).into_iter().map(|value| changed(name, value))).collect()
}

/// The recipes that panic, blame Setwise itself, or give a figure that does not draw.
fn faults(lab: &Lab, usual: &Value, field: &str, values: Vec<Value>) -> Vec<String> {
    let is_sound = |recipe: &Value| match lab.try_run(recipe) {
        Ok(outcome) => outcome.report.figures.iter().all(|figure| outcome.draw(&figure.name, &Settings::new()).is_ok()),
        Err(error) => error.remedy != Error::internal("").remedy,
    };
    let mut faults = Vec::from_iter(lab.try_run(usual).err().map(|error| format!("{usual}: {error}")));
    for value in values {
        let mut recipe = usual.clone();
        recipe[field] = value;
        if !catch_unwind(AssertUnwindSafe(|| is_sound(&recipe))).unwrap_or(false) {
            faults.push(recipe.to_string());
        }
    }
    faults
}

#[test]
fn no_option_of_a_method_panics() {
    let (lab, catalog, mut found) = (lab(), catalog(), Vec::new());
    for method in items(&catalog["methods"]) {
        for recipe in items(&method["needs"]).map(|needs| usual(method, needs)) {
            found.extend(faults(&lab, &recipe, "analysis", changes(&method["options"], &recipe["analysis"])));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn no_method_is_stopped_by_subjects_that_it_was_not_asked_to_use() {
    let (lab, catalog) = (lab(), catalog());
    let sheet = String::from_utf8_lossy(lab.content("sheet.tsv")).replace("litter", "patient");
    let lab = lab.with("sheet.tsv", sheet);
    let recipes =
        items(&catalog["methods"]).flat_map(|method| items(&method["needs"]).map(|needs| usual(method, needs)));
    let found: Vec<String> = recipes.flat_map(|recipe| faults(&lab, &recipe, "analysis", Vec::new())).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn no_option_of_a_step_panics() {
    let (lab, catalog) = (lab(), catalog());
    let method = items(&catalog["methods"]).find(|method| method["name"] == "prepare").unwrap();
    for matrix in ["counts", "log_expression"] {
        let steps = edges("prepare", &catalog["recipe"]["properties"]["prepare"]);
        let found = faults(&lab, &usual(method, &json!([matrix, "variable"])), "prepare", steps);
        assert!(found.is_empty(), "{}", found.join("\n"));
    }
}
