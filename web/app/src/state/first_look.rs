//! The analysis that is run without being asked for, while the data are on show.

use std::sync::Arc;

use leptos::prelude::*;
use setwise_data::SampleSheet;
use setwise_model::{Order, Run};
use setwise_protocol::{Reply, Request};
use setwise_report::{Report, Result};

use super::{App, Step};
use crate::{
    engine,
    widgets::{Cached, Latest, effect},
};

/// It is kept apart from the user's runs: it has no number, and is not saved.
#[derive(Clone, Copy)]
pub struct FirstLook {
    /// `None` without a matrix, and until the first answer for a study.
    pub outcome: RwSignal<Option<Result<Arc<Run>>>>,
    /// Whether the engine is working on a new one.
    pub is_pending: RwSignal<bool>,
    /// The sheet that the outcome was made with.
    sheet: StoredValue<Arc<SampleSheet>>,
}

impl FirstLook {
    pub fn new() -> Self {
        Self { outcome: RwSignal::new(None), is_pending: RwSignal::new(false), sheet: StoredValue::default() }
    }

    fn run(self) -> Option<Arc<Run>> {
        self.outcome.get_untracked()?.ok()
    }

    /// Shows a new report with the reader's choices, unless nothing has changed, as when only a library was ticked.
    fn show(self, order: Order, sheet: Arc<SampleSheet>, report: Report) {
        let run = Run::new(0, 0, order, report);
        if let Some(earlier) = self.run() {
            let rows = |run: &Run| run.report.tables.first().map(|table| table.tsv_lines(0..table.rows() + 1));
            if earlier.order.recipe == run.order.recipe
                && self.sheet.get_value() == sheet
                && rows(&earlier) == rows(&run)
            {
                return;
            }
            *run.view() = earlier.view().clone();
        }
        self.sheet.set_value(sheet);
        self.outcome.set(Some(Ok(Arc::new(run))));
    }
}

impl App {
    /// Asks again whenever the files have been read or the recipe changes. It is never cancelled: it is short, and a
    /// cancel that came late would cost the engine its parsed files.
    pub(super) fn keep_looking(self) {
        let look = self.first_look;
        let planned = move || self.planner.read().first_look(&*self.catalog.get()?);
        let wanted = Cached::new(move |_| {
            let is_due = self.step.get() == Step::Data && self.is_ready() && self.queue.read().waiting.is_none();
            is_due.then(|| planned().map(|order| order.recipe.to_string()))
        });
        let requests = Latest::new();
        let study = Cached::new(move |_| self.workspace.read().study.id);
        effect(move || {
            study.read();
            look.outcome.set(None);
        });
        effect(move || {
            let Some(recipe) = wanted.get() else { return };
            let Some((recipe, order)) = recipe.zip(untrack(planned)) else { return look.outcome.set(None) };
            let sheet = Arc::clone(&self.planner.read_untracked().sheet);
            engine::wake_painter();
            requests.run(async move {
                look.is_pending.set(true);
                let reply = self.ask(Request::Run { recipe: recipe.clone() }).await;
                look.is_pending.set(false);
                match reply {
                    _ if *wanted.read_untracked() != Some(Some(recipe)) => {}
                    Ok(Reply::Report(report)) => look.show(order, sheet, report.into_owned()),
                    failed => look.outcome.set(Some(Err(failed.err().unwrap_or_else(engine::unexpected)))),
                }
            });
        });
    }
}
