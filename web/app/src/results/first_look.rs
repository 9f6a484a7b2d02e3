//! The first look at the samples, which stands under the files.

use std::sync::Arc;

use leptos::prelude::*;

use super::{Shown, figures, findings};
use crate::{
    state::{App, Run},
    widgets::{div, dynamic, group, list, manual_link, nothing, paragraph, refusal, section, when},
};

pub fn view(app: App) -> AnyView {
    let look = app.first_look;
    let content = move || match look.outcome.get() {
        Some(Ok(run)) => untrack(|| found(app, run)),
        Some(Err(error)) => refusal(&error),
        None => paragraph("caption", "Looking at your samples…"),
    };
    when(
        move || look.is_pending.get() || look.outcome.read().is_some(),
        move || section("card stack first-look", "A first look", vec![dynamic(content)]),
    )
}

fn found(app: App, run: Arc<Run>) -> AnyView {
    let shown = Shown::new(app, Arc::clone(&run));
    let items: Vec<AnyView> = run.report.findings.iter().map(|finding| findings::item(shown, &run, finding)).collect();
    // A remedy takes its finding away, so those in force are listed, to be undone.
    let accepted: Vec<AnyView> = run.order.remedies().iter().map(|action| findings::remedy(shown, action)).collect();
    let parts = vec![
        div("gist", vec![paragraph("", run.report.summary.clone()), manual_link(run.method())]),
        if items.is_empty() { nothing() } else { list("concerns", items) },
        group("row", "Changes in force", accepted),
        figures::view(shown),
    ];
    div("stack", parts)
}
