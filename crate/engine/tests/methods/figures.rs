//! What a paper needs of its figures and its methods paragraph.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use setwise_engine::Outcome;
use setwise_figures::{Style, layout};
use setwise_report::figure::{AxisKind, Body, ColourScale, Colours, Figure, Heatmap, Paint};

use crate::support::{Lab, Reading};

fn recipe(method: &str, design: Value) -> Value {
    let inputs = json!({ "expression": "expression.tsv", "samples": "samples.tsv", "sets": "sets.gmt" });
    json!({ "inputs": inputs, "design": design, "analysis": { "method": method } })
}

fn treated() -> Value {
    json!({ "variable": "group", "test": "treated", "reference": "control" })
}

fn draw(outcome: &Outcome, name: &str, settings: &[(&str, &str)]) -> Figure {
    outcome.draw(name, &settings.iter().map(|&(name, value)| (name.into(), value.into())).collect()).unwrap().figure
}

fn heatmap(figure: Figure) -> Heatmap {
    if let Body::Heatmap(map) = figure.body { *map } else { panic!("{} is no heatmap", figure.title) }
}

fn legend(colours: &Colours) -> BTreeMap<String, Paint> {
    let Colours::Scaled(_, ColourScale::Levels { levels, .. }) = colours else { panic!("no legend") };
    levels.iter().filter(|level| !level.label.is_empty()).map(|level| (level.label.clone(), level.paint)).collect()
}

/// The groups of a box plot, in order, with their colours.
fn boxes(figure: &Figure) -> Vec<(String, Paint)> {
    let Body::Charts(charts) = &figure.body else { panic!("no chart") };
    let chart = &charts.panels[0];
    let (AxisKind::Categories(groups), Colours::Each(paints)) = (&chart.x.kind, &chart.layers[0].colours) else {
        panic!("no boxes")
    };
    groups.names.iter().cloned().zip(paints.iter().copied()).collect()
}

#[test]
fn a_group_keeps_its_colour_and_no_other_column_has_it() {
    let lab = Lab::default();
    let bars =
        |recipe: &Value, name| heatmap(draw(&lab.run(recipe), name, &[("bars", "group\nbatch\nsubject")])).columns.bars;
    let first: Vec<_> = bars(&recipe("zscore", treated()), "heatmap").iter().map(legend).collect();
    let paints: Vec<Paint> = first.iter().flat_map(|legend| legend.values().copied()).collect();
    assert!((1..paints.len()).all(|index| !paints[..index].contains(&paints[index])));

    let swapped = json!({ "variable": "group", "test": "control", "reference": "treated" });
    assert_eq!(legend(&bars(&recipe("zscore", swapped.clone()), "heatmap")[0]), first[0]);
    assert_eq!(legend(&bars(&recipe("projection", swapped), "alpha_heatmap")[0])["treated"], first[0]["treated"]);
    let mut part = recipe("zscore", Value::Null);
    part["prepare"] = json!([{ "step": "keep_samples", "column": "group", "values": ["treated"] }]);
    part["labels"] = json!({ "made": { "S01": "x", "S02": "y" } });
    assert_eq!(legend(&bars(&part, "heatmap")[0])["treated"], first[0]["treated"]);
}

#[test]
fn the_reader_sets_colours_and_order() {
    let outcome = Lab::default().run(&recipe("zscore", treated()));
    let usual = boxes(&draw(&outcome, "set_by_group", &[]));
    let settings = [("order:group", "treated\ncontrol"), ("colour:group:treated", "#123456")];
    let figure = draw(&outcome, "set_by_group", &settings);
    assert_eq!(boxes(&figure)[..2], [("treated".into(), Paint::chosen("#123456").unwrap()), usual[0].clone()]);
    for figure in [figure, draw(&outcome, "heatmap", &settings)] {
        assert!(layout(&figure, &Style::default()).to_svg().contains("#123456"));
    }
}

#[test]
fn missing_has_a_key_and_a_relabel_is_in_the_methods() {
    let mut recipe = recipe("zscore", Value::Null);
    recipe["labels"] = json!({ "group": { "S01": null, "S02": "treated" } });
    let outcome = Lab::default().run(&recipe);
    for (name, setting) in [("heatmap", "bars"), ("set_by_group", "column")] {
        assert!(layout(&draw(&outcome, name, &[(setting, "group")]), &Style::default()).to_svg().contains(">missing<"));
    }
    let methods = &outcome.report.methods;
    assert!(methods.contains("group was set by hand to missing for S01, and to treated for S02."), "{methods}");
}

#[test]
fn a_caption_explains_only_the_marks_that_are_drawn() {
    let mut paired = treated();
    paired["pair"] = "litter".into();
    let caption = |design, column| {
        draw(&Lab::default().run(&recipe("zscore", design)), "set_by_group", &[("column", column)]).caption
    };
    assert!(caption(paired, "group").contains("Lines join"));
    assert!(!caption(Value::Null, "group").contains("Lines"));
    assert!(!caption(treated(), "age").contains("Boxes"));
}

#[test]
fn a_design_hides_no_set_from_the_heatmap() {
    for method in ["gsva", "compare_groups"] {
        let outcome = Lab::default().run(&recipe(method, treated()));
        let rows = heatmap(draw(&outcome, "heatmap", &[])).rows;
        assert_eq!(rows.names.names.len(), outcome.texts("sets", "set").len());
        assert!(legend(&rows.bars[0]).contains_key("differs"));
    }
}

#[test]
fn gsepd_projects_hallmark_sets_by_default() {
    let example =
        |name: &str| std::fs::read(format!("{}/../../web/assets/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let lab =
        Lab::default().with("x.tsv.gz", example("tissues.tsv.gz")).with("sheet.tsv", example("tissues-samples.tsv"));
    let outcome = lab.run(&json!({
        "inputs": { "expression": "x.tsv.gz", "samples": "sheet.tsv", "sets": "builtin:hallmark" },
        "design": { "variable": "tissue", "test": "heart", "reference": "skeletal_muscle" },
        "analysis": { "method": "gsepd" },
    }));
    let projected = outcome.numbers("summary", "projected")[0];
    assert!(projected > 0.0 && projected == outcome.numbers("summary", "significant")[0]);
}
