//! A run's tables: choosing one, searching it and saving it.

use leptos::prelude::*;
use setwise_data::Found;
use setwise_model::rows::{self, Sort};
use setwise_protocol::{Reply, Request};
use setwise_report::words::{count, grouped};

use super::{Shown, grid::Grid};
use crate::widgets::{
    Bound, Cached, Field, Options, button, div, effect, fold, group, keyed, list, live, nothing, paragraph, span,
    spawn, when,
};

pub fn view(shown: Shown) -> AnyView {
    let tables = &shown.run().report.tables;
    if tables.is_empty() {
        return nothing();
    }
    let options: Options =
        tables.iter().enumerate().map(|(index, table)| (index.to_string(), table.title.clone())).collect();
    let (chosen, search) = (Bound::own("0"), Bound::own(""));
    let hint = if shown.run().has_sets() { "A name, or a gene to find its sets" } else { "A name" };
    let bar = div(
        "row fill",
        vec![Field::new("Table").select(options, chosen), Field::new("Search").placeholder(hint).search(search)],
    );
    let holding = look_up(shown, search);
    let table =
        keyed(move || chosen.get(), move |index| table(shown, index.parse().unwrap_or_default(), search, holding));
    group("card stack", "Tables", vec![bar, table])
}

/// The symbol of the gene being searched for, and the sets that hold it.
fn look_up(shown: Shown, search: Bound) -> RwSignal<Found> {
    let found = RwSignal::new(Found::default());
    effect(move || {
        let gene = search.get();
        found.set(Found::default());
        // Runs side by side have no recipe, and take the sets of the last run before them.
        let runs = shown.app.runs.read_untracked();
        let run = runs.iter().rfind(|run| run.number <= shown.run().number && !run.is_side_by_side());
        if let Some(recipe) = run.filter(|_| gene.trim().len() > 1).map(|run| run.report.recipe.clone()) {
            spawn(async move {
                match shown.app.ask(Request::LookUp { recipe, gene: gene.clone() }).await {
                    _ if search.get() != gene => {}
                    Ok(Reply::Found(own)) => found.set(own),
                    failed => _ = failed.map_err(|error| shown.app.refuse(error)),
                }
            });
        }
    });
    found
}

/// The heading and the help of each column, less those that repeat the last help, as a matrix's samples do.
fn explained(shown: Shown, index: usize) -> AnyView {
    let (run, catalog) = (shown.run(), shown.catalog());
    let table = &run.report.tables[index];
    let columns = rows::column_order(table).into_iter().take(40);
    let mut known: Vec<_> =
        columns.filter_map(|own| catalog.glossary.find(&table.name, &table.columns[own].name)).collect();
    known.dedup_by_key(|(_, help)| *help);
    list("notes", known.into_iter().map(|(heading, help)| format!("{heading}: {help}").into_any()).collect())
}

fn table(shown: Shown, index: usize, search: Bound, holding: RwSignal<Found>) -> AnyView {
    let sort = RwSignal::new(None::<Sort>);
    let sorted = Cached::new(move |_| rows::sorted(&shown.run().report.tables[index], sort.get()));
    let rows = Cached::new(move |_| {
        rows::matching(&shown.run().report.tables[index], &sorted.read(), &search.get(), &holding.read())
    });
    let tally = live(move || {
        let (matching, all) = (rows.read().len(), sorted.read().len());
        let tally =
            if matching == all { count(all, "row") } else { format!("{} of {}", grouped(matching), count(all, "row")) };
        match holding.read().sets.len() {
            0 => tally,
            sets => format!("{tally}; {} is in {}", search.get().trim(), count(sets, "set")),
        }
    });
    let why_empty = if sorted.read().is_empty() { "This table has no rows." } else { "Nothing matches this search." };
    let grid = Grid::new(shown, index, rows, sort).view();
    let foot =
        div("foot", vec![view! { <span role="status">{tally}</span> }.into_any(), downloads(shown, index, rows)]);
    vec![
        div("", vec![grid, when(move || rows.read().is_empty(), move || paragraph("no-rows", why_empty))]),
        foot,
        fold("What the columns mean", move || explained(shown, index)),
    ]
    .into_any()
}

fn downloads(shown: Shown, index: usize, matching: Cached<Vec<usize>>) -> AnyView {
    let run = shown.run();
    let (table, stem) = (&run.report.tables[index], run.file_stem());
    let book_name = format!("{stem}-{}", table.name);
    let all = table.rows();
    let mut buttons = vec![
        when(move || matching.read().len() < all, move || span("soft", format!("Save all {}:", count(all, "row")))),
        button("link", "TSV", move || shown.app.save_tsv(shown.run(), index)),
        button("link", "Excel", move || shown.app.save_workbook(book_name.clone(), shown.run(), index..index + 1)),
    ];
    for (which, export) in table.exports().iter().enumerate() {
        buttons.push(button("link", export.label(), move || shown.app.save_export(shown.run(), index, which)));
    }
    group("actions downloads", "Save this table", buttons)
}
