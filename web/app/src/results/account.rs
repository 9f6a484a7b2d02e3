//! How a result came about: its notes, its methods paragraph, and the recipe that repeats it.

use leptos::prelude::*;
use setwise_report::{Level, exports::command_line, words::count};

use super::Shown;
use crate::{
    browser,
    state::Step,
    widgets::{button, div, fold, list, notes, nothing, paragraph, section},
};

pub fn view(shown: Shown) -> AnyView {
    let run = shown.run();
    if run.is_side_by_side() {
        return nothing();
    }
    let noted = run.report.notes.iter().filter(|note| note.level == Level::Info).count();
    let folds = vec![
        fold(format!("What was done with the data: {}", count(noted, "note")), move || {
            notes(&shown.run().report.notes, Level::Info)
        }),
        fold("Methods paragraph, for a paper", move || methods(shown)),
        fold("Recipe, to repeat this run", move || recipe(shown)),
    ];
    let tables = run.report.tables.len();
    let workbook = move || shown.app.save_workbook(shown.run().file_stem(), shown.run(), 0..tables);
    section(
        "card stack",
        "About this run",
        vec![div("folds", folds), div("row", vec![button("", "Save all tables for Excel", workbook)])],
    )
}

fn methods(shown: Shown) -> AnyView {
    let report = &shown.run().report;
    let whole = format!("{}\n\n{}", report.methods, report.citations.join("\n"));
    let citations = list("notes", report.citations.iter().map(|citation| citation.clone().into_any()).collect());
    let copy = button("", "Copy with citations", move || shown.app.copy("the methods paragraph", &whole));
    div("stack", vec![paragraph("prose", report.methods.clone()), citations, div("row", vec![copy])])
}

fn recipe(shown: Shown) -> AnyView {
    let (app, run) = (shown.app, shown.run());
    let file = format!("{}.json", run.file_stem());
    let command = command_line(&file, &run.file_stem());
    let code = |text: String| view! { <pre tabindex="0">{text}</pre> }.into_any();
    let (shown_command, copied) = (code(command.clone()), move || app.copy("the command", &command));
    let edit = move || {
        app.fill_in(&|workspace| workspace.put_back(&shown.run()));
        app.go(Step::Question);
    };
    let buttons = vec![
        button("", "Save recipe with its files", move || app.save_recipe_with_files(shown.run())),
        button("", "Save recipe", move || {
            browser::save(&file, &[browser::text_file(&file, &shown.run().report.recipe).into()])
        }),
        button("", "Copy command", copied),
        button("", "Put it back in the form", edit),
    ];
    let how = paragraph("soft", "Save the recipe with its files and unzip them. Then drop them on this page, or run:");
    div("stack", vec![how, shown_command, div("row", buttons), code(run.report.recipe.clone())])
}
