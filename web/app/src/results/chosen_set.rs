//! The chosen set: what it is, its genes to copy, and the questions that follow from it.

use leptos::prelude::*;
use setwise_data::SetCard;
use setwise_model::questions::Question;
use setwise_protocol::{Reply, Request};
use setwise_report::{Result, set_name::readable, words::count};

use super::Shown;
use crate::{
    state::App,
    widgets::{Cached, Latest, button, div, dynamic, effect, group, live, nothing, paragraph, refusal, section, span},
};

pub fn view(shown: Shown) -> AnyView {
    let (app, run) = (shown.app, shown.run());
    if !run.has_sets() || !run.report.tables.iter().any(|table| table.values("set").is_some() && table.rows() > 0) {
        return nothing();
    }
    let set = Cached::new(move |_| shown.selected.read().get("set").cloned());
    let (card, requests) = (RwSignal::new(Result::Ok(SetCard::default())), Latest::new());
    effect(move || {
        let (Some(name), recipe) = (set.get(), shown.run().report.recipe.clone()) else { return };
        card.set(Ok(SetCard::default()));
        requests.run(async move {
            let reply = app.ask(Request::SetCard { recipe, set: name.clone() }).await;
            if shown.selected.try_read_untracked().is_some_and(|selected| selected.get("set") == Some(&name)) {
                card.try_set(
                    reply.map(|reply| if let Reply::SetCard(card) = reply { card } else { SetCard::default() }),
                );
            }
        });
    });
    let lists = dynamic(move || {
        let Some(id) = set.get() else { return paragraph("soft", "Choose a set in a table or a figure.") };
        let id = if readable(&id) == id { String::new() } else { format!("{id}. ") };
        let found = shown.run().found_genes(&shown.selected.read()).map(|(label, genes)| gene_list(app, label, genes));
        let members = match card.get() {
            Ok(SetCard { description, genes }) => {
                [paragraph("soft", id + &description), gene_list(app, "All members", genes)]
            }
            Err(error) => [refusal(&error), nothing()],
        };
        let [description, members] = members;
        div("stack", [description].into_iter().chain(found).chain([members]).collect())
    });
    let heading = live(move || set.get().map_or("The chosen set".into(), |set| readable(&set)));
    section("card stack chosen", heading, vec![lists, dynamic(move || follow_ups(shown))])
}

/// The questions about one set, asked of this run's own files and comparison.
fn follow_ups(shown: Shown) -> AnyView {
    let catalog = shown.app.catalog.get().unwrap_or_default();
    let ask = |question: &Question| {
        let method = catalog.method(&question.key).filter(|_| question.follows_set)?.clone();
        let order = move |set| shown.run().order.follow_up(&method, set);
        order(None)?;
        let start = move || shown.app.start(order(shown.selected.get().remove("set")).into_iter().collect());
        Some(button("", &question.text, start))
    };
    div("row", catalog.questions.iter().filter_map(ask).collect())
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
