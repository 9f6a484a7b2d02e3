//! Sets and genes in words, and runs side by side.

use serde_json::{Value, json};
use setwise_engine::{side_by_side, side_by_side_again};
use setwise_report::{Settings, Table, figure::Body};

use crate::support::{Lab, Reading, fixture};

fn recipe(method: &str) -> Value {
    json!({
        "inputs": { "expression": "expression.tsv", "samples": "samples.tsv", "sets": "sets.gmt" },
        "design": { "variable": "group", "test": "treated", "reference": "control" },
        "analysis": { "method": method },
    })
}

#[test]
fn a_set_is_readable_in_sentences_and_figures_and_keeps_its_identifier_in_tables() {
    let lab =
        Lab::default().with("sets.gmt", fixture("inputs/sets.gmt").unwrap().replace("UP\t", "HALLMARK_P53_PATHWAY\t"));
    let outcome = lab.run(&recipe("fry"));
    assert!(outcome.texts("sets", "set").contains(&"HALLMARK_P53_PATHWAY".into()));
    assert!(!outcome.report.summary.contains("HALLMARK"), "{}", outcome.report.summary);
    let heatmap = lab.run(&recipe("zscore")).draw("heatmap", &Settings::new()).unwrap();
    let Body::Heatmap(map) = heatmap.figure.body else { panic!("it is a heatmap") };
    let row = map.rows.names.ids().iter().position(|id| id == "HALLMARK_P53_PATHWAY").unwrap();
    assert_eq!(map.rows.names.names[row], "p53 pathway (Hallmark)");
}

#[test]
fn a_gene_that_is_known_by_a_code_shows_its_symbol() {
    let mut recipe = recipe("limma");
    recipe["inputs"].as_object_mut().unwrap().remove("sets");
    let leading = Lab::default().run(&recipe).texts("genes", "gene").remove(0);
    let matrix =
        fixture("inputs/expression.tsv").unwrap().replace(&leading, "ENSG00000096060").replace("\nG", "\nENSG99999999");
    let lab = Lab::default().with("expression.tsv", matrix);
    let outcome = lab.run(&recipe);
    assert_eq!(
        [&outcome.texts("genes", "gene")[0], &outcome.texts("genes", "symbol")[0]],
        ["ENSG00000096060", "FKBP5"]
    );
    assert!(outcome.report.summary.contains("FKBP5"), "{}", outcome.report.summary);
    let sets = fixture("inputs/sets.gmt").unwrap().replace("\tG", "\tENSG99999999");
    assert!(lab.with("sets.gmt", sets).run(&self::recipe("gsea")).texts("ranks", "symbol").contains(&"FKBP5".into()));
}

#[test]
fn a_test_with_no_direction_gets_no_effect_beside_another() {
    let lab = Lab::default();
    let runs =
        ["fry", "projection", "ora"].map(|method| (method.to_owned(), lab.run(&recipe(method)).comparable().unwrap()));
    let joined = side_by_side(runs.into()).unwrap();
    let headers: Vec<&str> = joined.report.tables[0].columns.iter().map(|column| &*column.name).collect();
    assert_eq!(headers[..4], ["set", "fry: finding", "fry: Statistic", "fry: adjusted p"]);
    assert_eq!(headers[4..], ["projection: finding", "projection: adjusted p", "ora: finding", "ora: adjusted p"]);
    assert_eq!(joined.texts("side_by_side", "fry: finding")[..3], ["yes", "yes", "no"]);
    let again = side_by_side_again(&joined.report.tables).unwrap();
    assert!(again.draw("evidence", &Settings::new()).unwrap().figure.caption.contains("no direction"));
}

#[test]
fn a_comparison_that_was_saved_as_one_table_keeps_its_figures() {
    let with_run = |table: Table, run: &str| {
        let column = |name| format!("{run}: {name}");
        table
            .numbers(&column("effect"), [-2.0, 1.0])
            .numbers(&column("p"), [0.0, 0.4])
            .numbers(&column("p_adjusted"), [0.0, 0.4])
    };
    let saved = ["run 1", "run 2"].into_iter().fold(Table::new("side_by_side", "").text("set", ["A", "B"]), with_run);
    let outcome = side_by_side_again(&[saved]).unwrap();
    assert_eq!(outcome.texts("by_run", "finding"), ["yes", "no", "yes", "no"]);
    for figure in ["evidence", "agreement"] {
        assert!(matches!(outcome.draw(figure, &Settings::new()).unwrap().figure.body, Body::Charts(_)));
    }
}
