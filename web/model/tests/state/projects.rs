//! Saving the page's state, and opening it again.

use serde_json::json;
use setwise_figures::Style;
use setwise_model::saving;
use setwise_report::Project;

use crate::page::{Page, leave_out};

fn reopen(page: &mut Page, workspace: String) {
    let runs = page.runs.iter().map(|run| (run.order.label.clone(), run.report.clone())).collect();
    let files: Vec<&str> = page.texts.keys().map(String::as_str).collect();
    (page.workspace, page.runs) = saving::reopen(Project { runs, workspace }, &files).unwrap();
    page.read();
}

#[test]
fn runs_keep_their_numbers_their_orders_and_their_figure_settings() {
    let mut page = Page::new();
    page.workspace.ask("limma", false);
    page.run("limma");
    page.workspace.study.toggle(&leave_out("S02"));
    let kept = page.run("limma");
    page.run("limma");
    [1, 3].into_iter().for_each(|number| page.runs.remove(number));
    let mut settings = kept.view().settings("volcano");
    settings.controls.insert("labels".into(), "3".into());
    settings.set_style(&[], Style { title: Some("Mine".into()), ..Style::default() });
    kept.view().keep(settings);

    let (saved, work) = (saving::save(&page.workspace, &page.runs), saving::work(&page.workspace, &page.runs));
    reopen(&mut page, saved);
    let run = page.runs.on_show().unwrap();
    assert_eq!((run.number, &run.order, &*run.view()), (2, &kept.order, &*kept.view()));
    assert_eq!(saving::work(&page.workspace, &page.runs), work);
    assert_eq!(page.recipe(&page.method()), kept.order.recipe);
    assert_eq!(page.run("limma").number, 4);
}

#[test]
fn a_project_of_an_earlier_release_opens_with_its_choices_and_its_groups_of_runs() {
    let mut page = Page::new();
    page.workspace.study.toggle(&leave_out("S02"));
    let recipe = page.run("limma").order.recipe.clone();
    page.run("zscore");
    let list = ["expression.tsv", "samples.tsv", "sets.gmt"].map(|name| json!({ "name": name }));
    let remedies = [leave_out("S02")];
    let saved = json!({ "files": { "list": list }, "method": "limma", "remedies": remedies, "batches": [0, 0] });
    reopen(&mut page, saved.to_string());
    assert_eq!(page.recipe(&page.method()), recipe);
    assert_eq!(page.runs.together(1).len(), 2);
    let run = page.runs.on_show().unwrap();
    assert_eq!(run.order.study, page.workspace.study.id);
    assert!(page.again(&run).is_empty());
}

#[test]
fn a_project_from_the_command_line_gets_the_forms_of_its_recipe() {
    let mut page = Page::new();
    let summary = page.run("zscore").report.summary.clone();
    reopen(&mut page, String::new());
    assert_eq!(page.runs.on_show().unwrap().order.study, page.workspace.study.id);
    assert_eq!(page.run(&page.method()).report.summary, summary);
}

#[test]
fn files_are_work_to_lose_unless_a_host_gave_them() {
    let mut page = Page::with(&["sets.gmt"]);
    assert!(!saving::work(&page.workspace, &page.runs).is_empty());
    page.workspace.files.list[0].is_hosts = true;
    assert!(saving::work(&page.workspace, &page.runs).is_empty());
}
