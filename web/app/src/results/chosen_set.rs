//! The chosen set: what it is, its genes to copy, and the questions that follow from it.

use leptos::prelude::*;
use setwise_data::SetCard;
use setwise_model::rows;
use setwise_protocol::{Reply, Request};
use setwise_report::{Result, words::count};

use super::Shown;
use crate::{
    state::{App, Run},
    widgets::{Cached, Latest, button, div, dynamic, effect, group, live, nothing, paragraph, refusal, section, span},
};

pub fn view(shown: Shown) -> AnyView {
    let (app, run) = (shown.app, shown.run());
    if !run.has_sets() || !run.report.tables.iter().any(|table| table.values("set").is_some() && table.rows() > 0) {
        return nothing();
    }
    let set = Cached::new(move |_| app.selected.read().get("set").cloned());
    let (card, requests) = (RwSignal::new(Result::Ok(SetCard::default())), Latest::new());
    effect(move || {
        let (Some(name), recipe) = (set.get(), shown.run().report.recipe.clone()) else { return };
        card.set(Ok(SetCard::default()));
        requests.run(async move {
            let reply = app.ask(Request::SetCard { recipe, set: name.clone() }).await;
            if app.selected.read_untracked().get("set") == Some(&name) {
                card.try_set(
                    reply.map(|reply| if let Reply::SetCard(card) = reply { card } else { SetCard::default() }),
                );
            }
        });
    });
    let lists = dynamic(move || {
        let (Some(set), run) = (set.get(), shown.run()) else {
            return paragraph("soft", "Choose a set in a table or a figure.");
        };
        let found = found_genes(&run, &set, app.selected.read().get("comparison"))
            .map(|(label, genes)| gene_list(app, label, genes));
        let members = match card.get() {
            Ok(SetCard { description, genes }) => {
                [paragraph("soft", description), gene_list(app, "All members", genes)]
            }
            Err(error) => [refusal(&error), nothing()],
        };
        let [description, members] = members;
        div("stack", [description].into_iter().chain(found).chain([members]).collect())
    });
    // They are asked of the sets in the form, so they are offered only while those are this run's.
    let is_current = run.completed["inputs"]["sets"] == serde_json::json!(app.planner.read().offered.get("sets"));
    let catalog = app.catalog.get().unwrap_or_default();
    let follow_ups =
        catalog.questions.iter().filter(|it| is_current && it.follows_set && it.methods[0] != run.method());
    let follow_ups = follow_ups.cloned().map(|it| button("", it.text, move || app.run_method(&it.key)));
    let heading = live(move || set.get().unwrap_or("The chosen set".into()));
    section("card stack chosen", heading, vec![lists, div("row", follow_ups.collect())])
}

/// The genes that the analysis singled out in a set, with what they are.
fn found_genes(run: &Run, set: &str, comparison: Option<&String>) -> Option<(&'static str, Vec<String>)> {
    let columns = rows::GENE_LISTS.into_iter().zip(["Leading edge", "In your list"]);
    columns.into_iter().find_map(|(column, label)| {
        let table = run.report.tables.iter().find(|table| table.values(column).is_some())?;
        let own = (0..table.rows()).filter(|&row| rows::text(table, "set", row) == Some(set));
        let row = own.min_by_key(|&row| rows::text(table, "comparison", row) != comparison.map(String::as_str))?;
        let genes = rows::text(table, column, row)?.split(',').filter(|gene| !gene.is_empty());
        Some((label, genes.map(String::from).collect()))
    })
}

fn gene_list(app: App, label: &'static str, genes: Vec<String>) -> AnyView {
    if genes.is_empty() {
        return nothing();
    }
    let (size, text) = (count(genes.len(), "gene"), genes.join(" "));
    let heading = span("name", format!("{label}: {size}"));
    let copy = button("link", "Copy", move || app.copy(&size, &genes.join("\n")));
    group(
        "",
        label,
        vec![div("head", vec![heading, copy]), view! { <p class="genes" tabindex="0">{text}</p> }.into_any()],
    )
}
