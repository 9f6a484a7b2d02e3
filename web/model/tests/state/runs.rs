//! A run keeps to its own files, recipe and choices, whatever becomes of the form.

use serde_json::json;
use setwise_figures::Style;
use setwise_model::{Order, Run, design::within};
use setwise_report::{Control, ControlKind, Report, Table};

use crate::page::{Page, adjust, fixture, leave_out, relabel};

#[test]
fn run_again_is_on_offer_until_the_remedies_are_the_runs_own() {
    let mut page = Page::new();
    let first = page.run("limma");
    assert!(page.again(&first).is_empty());
    [leave_out("S02"), adjust()].iter().for_each(|remedy| page.workspace.study.toggle(remedy));
    assert_eq!(page.again(&first), page.orders("limma"));
    let second = page.start(page.again(&first));
    assert!(page.runs.changed(&second).unwrap().contains("with S02 left out"));
    assert!(page.again(&second).is_empty());
    page.workspace.study.toggle(&leave_out("S02"));
    assert_eq!(page.again(&second)[0].recipe["prepare"], json!([]));
}

#[test]
fn run_again_reads_the_runs_own_study() {
    let mut page = Page::new();
    let run = page.run("limma");
    page.workspace.remove_file("expression.tsv");
    page.add("counts.tsv", &fixture("counts.tsv"));
    page.workspace.study.toggle(&leave_out("S03"));
    assert!(page.again(&run).is_empty());

    page.workspace.study_with_mut(run.order.study).unwrap().toggle(&leave_out("S02"));
    let again = page.start(page.again(&run));
    assert_eq!(again.files, ["expression.tsv", "samples.tsv"]);
    assert_eq!(again.completed["prepare"][0]["names"], json!(["S02"]));
    assert!(!page.workspace.study.accepts(&leave_out("S02")));
}

#[test]
fn a_run_goes_back_in_the_form_with_its_files_and_its_remedies_in_sight() {
    let mut page = Page::new();
    let plain = page.run("limma");
    let remedies = [leave_out("S02"), relabel(), adjust()];
    remedies.iter().for_each(|remedy| page.workspace.study.toggle(remedy));
    let mended = page.run("limma");
    page.workspace.start_over();
    page.add("counts.tsv", &fixture("counts.tsv"));

    for (run, remedies) in [(mended, &remedies[..]), (plain, &[])] {
        page.workspace.put_back(&run).unwrap();
        page.read();
        assert_eq!(page.recipe(&page.method()), run.order.recipe);
        assert_eq!(page.planner().remedies(page.catalog.method("limma").unwrap()), remedies);
    }
}

#[test]
fn the_methods_paragraph_names_a_relabel() {
    let mut page = Page::new();
    page.workspace.study.toggle(&relabel());
    assert!(page.run("limma").report.methods.contains("batch was set by hand to b for S01"));
}

#[test]
fn a_question_about_a_set_is_asked_of_the_run_and_not_of_the_form() {
    let mut page = Page::new();
    page.workspace.study.toggle(&leave_out("S02"));
    let run = page.run("zscore");
    page.workspace.study.set_design(within(&page.survey.sheet, "batch"));
    let method = page.catalog.method("coherence").unwrap().clone();
    let next = page.start(run.order.follow_up(&method, Some("DOWN".into())).into_iter().collect());
    for part in ["inputs", "design", "prepare"] {
        assert_eq!(next.order.recipe[part], run.order.recipe[part]);
    }
    assert_eq!(next.view().selected["set"], "DOWN");

    page.add("list.txt", "G001\nG002\nG003\n");
    assert_eq!(page.orders("ora")[0].follow_up(&method, None), None);
}

#[test]
fn a_new_run_opens_on_its_own_first_row() {
    let mut page = Page::new();
    let first = page.run("limma");
    let leading = first.view().selected.insert("gene".into(), "G150".into());
    assert_eq!(page.run("limma").view().selected.get("gene"), leading.as_ref());
    assert_eq!(first.view().selected["gene"], "G150");
}

#[test]
fn the_genes_in_the_list_are_those_of_the_chosen_row() {
    let table = Table::new("sets", "").text("set", ["A", "A"]).text("list", ["up", "down"]).text("genes", ["x,y", "z"]);
    let run = Run::new(1, 1, Order::default(), Report { tables: vec![table], ..Report::default() });
    let mut selected = run.view().selected.clone();
    assert_eq!(run.found_genes(&selected).unwrap().1, ["x", "y"]);
    selected.insert("list".into(), "down".into());
    assert_eq!(run.found_genes(&selected).unwrap().1, ["z"]);
}

#[test]
fn a_title_stays_with_its_set_and_the_other_settings_with_the_figure() {
    let drawn =
        |set: &str| [Control { name: "set".into(), label: String::new(), kind: ControlKind::Text, value: set.into() }];
    let run = Run::new(1, 1, Order::default(), Report::default());
    let mut settings = run.view().settings("scores");
    let style = Style { title: Some("Mine".into()), y_label: Some("Score".into()), ..Style::default() };
    settings.set_style(&drawn("UP"), style.clone());
    run.view().keep(settings);
    let kept = run.view().settings("scores");
    assert_eq!(kept.style(&drawn("UP")), style);
    assert_eq!(kept.style(&drawn("DOWN")), Style { title: None, ..style });
    assert_eq!(run.view().settings("heatmap").style(&drawn("UP")), Style::default());
}
