//! Putting the queue's recipes to the engine, and asking it for the figures of runs.

use std::sync::Arc;

use leptos::prelude::*;
use setwise_model::{Ending, Order, Run};
use setwise_protocol::{Drawing, Reply, Request};
use setwise_report::{Error, Result, Settings};

use super::{Activity, App, Step};
use crate::{
    engine,
    widgets::{effect, spawn},
};

impl App {
    /// Whether the files have been read, so that it is known what can run.
    pub fn is_ready(self) -> bool {
        self.reading.read().is_none() && self.catalog.read().is_some()
    }

    /// Runs a method with the forms as they are, or shows what it is missing.
    pub fn run_method(self, name: &str) {
        if !self.is_ready() {
            // Files are read only between analyses, so the one under way must give way first.
            self.stop();
            self.load_catalog();
            self.queue.write().waiting = Some(name.into());
            return;
        }
        let catalog = self.catalog.get_untracked().unwrap_or_default();
        let planner = self.planner.read_untracked();
        match catalog.method(name).filter(|method| planner.missing(method).is_none()) {
            Some(method) => self.start(planner.orders(&catalog, method)),
            None => {
                self.choose_method(name);
                self.go(Step::Question);
            }
        }
    }

    pub(super) fn run_when_ready(self) {
        effect(move || {
            if self.queue.read().waiting.is_some() && self.is_ready() {
                let name = self.queue.write().waiting.take().unwrap_or_default();
                untrack(|| self.run_method(&name));
            }
        });
    }

    /// Stops all that would keep the engine from new work.
    pub(super) fn stop(self) {
        self.stop_drawing.now();
        self.stop_running();
    }

    fn stop_running(self) {
        self.stop_run.now();
        self.queue.write().cancel();
        self.running.set(None);
    }

    /// Starts some runs, in place of any that are under way.
    pub fn start(self, orders: Vec<Order>) {
        self.stop();
        let ticket = self.queue.write().start(orders);
        let origin = self.step.get_untracked();
        self.notice.set(None);
        self.running.set(Some(Activity::default()));
        self.go(Step::Results);
        engine::wake_painter();
        spawn(async move {
            let Some(ending) = self.work_through(ticket).await else { return };
            self.running.set(None);
            match ending {
                Ending::Done(refusals) if refusals.is_empty() => {}
                Ending::Done(refusals) => self.remark(refusals.join("\n")),
                Ending::Refused(error) => {
                    self.refuse(error);
                    if self.step.get_untracked() == Step::Results {
                        self.go(origin);
                    }
                }
            }
        });
    }

    /// Runs each order in turn; `None` if the group was cancelled or replaced.
    async fn work_through(self, ticket: usize) -> Option<Ending> {
        loop {
            let (title, recipe) = self.queue.read_untracked().current(ticket)?;
            self.running.set(Some(Activity { title, ..Activity::default() }));
            let answer = match self.ask_slowly(Request::Run { recipe }, &self.stop_run.current(), self.running).await {
                Ok(Reply::Report(report)) => Ok(report.into_owned()),
                failed => Err(failed.err().unwrap_or_else(engine::unexpected)),
            };
            let ending = self.queue.write().answer(ticket, answer, &mut self.runs.write());
            if ending.is_some() {
                return ending;
            }
        }
    }

    pub fn cancel(self) {
        self.stop_running();
        self.remark("The analysis was cancelled. Your files and earlier runs are still here.");
        if self.runs.read_untracked().is_empty() && self.step.get_untracked() == Step::Results {
            self.go(Step::Question);
        }
    }

    /// Stops working out a run again for its figure.
    pub fn cancel_drawing(self) {
        self.stop_drawing.now();
    }

    pub fn remove_run(self, number: usize) {
        self.runs.write().remove(number);
        self.drop_unused_blobs();
    }

    /// Adds a run that shows two others side by side.
    pub fn compare(self, numbers: [usize; 2]) {
        let runs: Vec<_> =
            numbers.into_iter().filter_map(|it| Some((format!("run {it}"), self.runs.read().get(it)?))).collect();
        self.attempt(async move { self.join(&runs).await });
    }

    async fn join(self, runs: &[(String, Arc<Run>)]) -> Result<()> {
        let mut results = Vec::new();
        for (label, run) in runs {
            let request = Request::Comparable { recipe: run.order.recipe.to_string(), saved: run.saved.clone() };
            let Reply::Comparable(table) = self.ask(request).await? else { return Err(engine::unexpected()) };
            results.push((label.clone(), table));
        }
        let Reply::Report(report) = self.ask(Request::SideBySide(results)).await? else {
            return Err(engine::unexpected());
        };
        let mut report = report.into_owned();
        runs.iter().for_each(|(label, run)| report.summary += &format!("\n{label}: {}", run.report.summary));
        let numbers = setwise_report::words::listed(runs.iter().map(|run| run.1.number.to_string()));
        let all = &mut *self.runs.write();
        all.shown = all.add(Order::without_recipe(format!("Runs {numbers} side by side")), report, None);
        Ok(())
    }

    /// Asks for one of a run's figures. If the engine has forgotten the run, `repeating` follows it as it is made again.
    pub async fn draw(
        self,
        run: &Run,
        figure: &str,
        settings: Settings,
        repeating: RwSignal<Option<Activity>>,
    ) -> Result<Drawing> {
        let figure = figure.to_owned();
        let request = if run.is_side_by_side() {
            Request::DrawSideBySide { tables: run.report.tables.clone(), figure, settings }
        } else {
            Request::Draw { recipe: run.order.recipe.to_string(), figure, settings, saved: run.saved.clone() }
        };
        let stop = self.stop_drawing.current();
        match self.ask_slowly(request, &stop, repeating).await {
            Ok(Reply::Drawn(drawn)) => Ok(drawn),
            _ if stop.signal().aborted() => Err(Error::new("This figure was cancelled.", "The tables do not need it.")),
            failed => Err(failed.err().unwrap_or_else(engine::unexpected)),
        }
    }
}
