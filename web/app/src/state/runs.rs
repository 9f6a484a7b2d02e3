//! Running recipes, and the list of runs.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;
use setwise_model::{Method, changes, form::Syntax};
use setwise_protocol::{Drawing, Reply, Request};
use setwise_report::{Error, Fingerprint, Report, Result, Settings};
use web_sys::AbortController;

use super::{Activity, App, Step, new_stop};
use crate::{engine, widgets::effect};

/// One finished analysis, or several side by side.
pub struct Run {
    /// Its number in the list, from 1.
    pub number: usize,
    /// The number of the run that opens the group it was made with.
    pub batch: usize,
    pub label: String,
    /// The recipe as it was asked, by which the engine finds the outcome again. Empty for runs side by side.
    pub recipe: String,
    /// The recipe with every default filled in.
    pub completed: Value,
    /// The names of the files that it read.
    pub files: Vec<String>,
    pub report: Report,
    /// For a run from a project file: what its tables must still be, if figures are to be drawn for it.
    saved: Option<Fingerprint>,
}

impl Run {
    pub fn method(&self) -> &str {
        self.completed["analysis"]["method"].as_str().unwrap_or_default()
    }

    pub fn is_side_by_side(&self) -> bool {
        self.recipe.is_empty()
    }

    pub fn has_sets(&self) -> bool {
        !self.completed["inputs"]["sets"].is_null()
    }

    /// A name for files made from it.
    pub fn file_stem(&self) -> String {
        format!("run-{}-{}", self.number, if self.is_side_by_side() { "side-by-side" } else { self.method() })
    }
}

/// A recipe waiting its turn.
struct Order {
    label: String,
    recipe: String,
}

impl App {
    /// Whether the files have been read, so that it is known what can run.
    pub fn is_ready(self) -> bool {
        self.reading.read().is_none() && self.catalog.read().is_some()
    }

    /// Runs a method with the forms as they are, or shows what it is missing.
    pub fn run_method(self, name: &str) {
        self.choose_method(name);
        if !self.is_ready() {
            // Files are read only between analyses, so the one under way must give way first.
            self.stop();
            self.load_catalog();
            return self.queued.set(Some(name.into()));
        }
        let method = self.method.read_untracked();
        let is_known = self.catalog.read_untracked().as_ref().is_some_and(|catalog| catalog.method(name).is_some());
        if !is_known || self.planner.read_untracked().missing(&method).is_some() {
            return self.go(Step::Question);
        }
        let orders = self.orders(&method);
        let files = self.planner.read().offered.values().flatten().cloned().collect();
        self.start(orders, files);
    }

    pub(super) fn run_when_ready(self) {
        effect(move || {
            if let Some(name) = self.queued.get().filter(|_| self.is_ready()) {
                self.queued.set(None);
                untrack(|| self.run_method(&name));
            }
        });
    }

    pub(super) fn stop(self) {
        self.stop_work.get_value().abort();
        self.stop_work.set_value(new_stop());
        self.running.set(None);
    }

    /// Starts some runs, in place of any that are under way.
    fn start(self, orders: Vec<Order>, files: Vec<String>) {
        self.stop();
        let stop = self.stop_work.get_value();
        self.claimed.set_value(files);
        self.notice.set(None);
        self.running.set(Some(Activity::default()));
        self.go(Step::Results);
        engine::wake_painter();
        self.attempt(async move {
            let outcome = self.run_orders(orders, &stop).await;
            if stop.signal().aborted() {
                return Ok(());
            }
            self.running.set(None);
            if outcome.is_err() && self.step.get_untracked() == Step::Results {
                self.go(Step::Question);
            }
            outcome
        });
    }

    /// Runs a run's method again with one option changed, as when a point of a figure stands for a cutoff.
    pub fn rerun_with(self, run: &Run, option: &str, value: &str) {
        let mut recipe: Value = serde_json::from_str(&run.recipe).unwrap_or_default();
        recipe["analysis"][option] = Syntax::Value.read(value);
        self.rerun(run, recipe.to_string());
    }

    /// Runs `recipe` on a run's files, as a new run.
    pub fn rerun(self, run: &Run, recipe: String) {
        self.start(vec![Order { label: run.label.clone(), recipe }], run.files.clone());
    }

    fn orders(self, method: &Method) -> Vec<Order> {
        let (planner, catalog) = (self.planner.read_untracked(), self.catalog.get_untracked().unwrap_or_default());
        let order = |method: &Method| {
            let planned = planner.plan(method);
            let label = [Some(&method.title), planned.label.as_ref()].into_iter().flatten().cloned();
            Order { label: label.collect::<Vec<_>>().join(": "), recipe: planned.recipe.to_string() }
        };
        catalog.with_companions(method).into_iter().map(order).collect()
    }

    /// Runs each in turn. One that is refused does not stop the others, and it is an error only if all are.
    async fn run_orders(self, orders: Vec<Order>, stop: &AbortController) -> Result<()> {
        let (mut done, mut refused, total) = (Vec::<Arc<Run>>::new(), Vec::new(), orders.len());
        for (index, Order { label, recipe }) in (1..).zip(orders) {
            let title = if total > 1 { format!("{label} ({index} of {total})") } else { label.clone() };
            self.running.set(Some(Activity { title, ..Activity::default() }));
            let reply = self.ask_slowly(Request::Run { recipe: recipe.clone() }, stop, self.running).await;
            match reply {
                _ if stop.signal().aborted() => return Ok(()),
                Ok(Reply::Report(report)) => {
                    let batch = done.first().map(|first| first.number);
                    done.push(self.add_run(label, recipe, report.into_owned(), batch, None));
                }
                failed => refused.push((label, failed.err().unwrap_or_else(engine::unexpected))),
            }
        }
        let Some(first) = done.first() else { return refused.into_iter().next().map_or(Ok(()), |it| Err(it.1)) };
        self.shown.set(first.number);
        if !refused.is_empty() {
            let reasons: Vec<String> =
                refused.iter().map(|(label, error)| format!("{label} could not run. {error}")).collect();
            self.remark(reasons.join("\n"));
        }
        Ok(())
    }

    pub(super) fn add_run(
        self,
        label: String,
        recipe: String,
        report: Report,
        batch: Option<usize>,
        saved: Option<Fingerprint>,
    ) -> Arc<Run> {
        *self.last_number.write_value() += 1;
        let (number, completed) =
            (self.last_number.get_value(), serde_json::from_str(&report.recipe).unwrap_or_default());
        let files = changes::named_inputs(&completed);
        let run =
            Arc::new(Run { number, batch: batch.unwrap_or(number), label, recipe, completed, files, report, saved });
        self.runs.write().push(Arc::clone(&run));
        self.unsaved.set(true);
        run
    }

    pub fn cancel(self) {
        self.stop();
        self.remark("The analysis was cancelled. Your files and earlier runs are still here.");
        if self.runs.read_untracked().is_empty() && self.step.get_untracked() == Step::Results {
            self.go(Step::Question);
        }
    }

    /// The run on show: the one chosen, or else the last.
    pub fn shown_run(self) -> Option<Arc<Run>> {
        self.run(self.shown.get()).or_else(|| self.runs.read().last().cloned())
    }

    pub fn run(self, number: usize) -> Option<Arc<Run>> {
        self.runs.read().iter().find(|run| run.number == number).cloned()
    }

    pub fn remove_run(self, number: usize) {
        self.runs.write().retain(|run| run.number != number);
        self.drop_unused_blobs();
    }

    /// Adds a run that shows two others side by side.
    pub fn compare(self, numbers: [usize; 2]) {
        let runs: Vec<_> = numbers.into_iter().filter_map(|it| Some((format!("run {it}"), self.run(it)?))).collect();
        self.attempt(async move { self.join(&runs).await });
    }

    async fn join(self, runs: &[(String, Arc<Run>)]) -> Result<()> {
        let mut results = Vec::new();
        for (label, run) in runs {
            let request = Request::Comparable { recipe: run.recipe.clone(), saved: run.saved.clone() };
            let Reply::Comparable(table) = self.ask(request).await? else { return Err(engine::unexpected()) };
            results.push((label.clone(), table));
        }
        let Reply::Report(report) = self.ask(Request::SideBySide(results)).await? else {
            return Err(engine::unexpected());
        };
        let mut report = report.into_owned();
        runs.iter().for_each(|(label, run)| report.summary += &format!("\n{label}: {}", run.report.summary));
        let numbers = setwise_report::words::listed(runs.iter().map(|run| run.1.number.to_string()));
        self.shown.set(self.add_run(format!("Runs {numbers} side by side"), String::new(), report, None, None).number);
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
            Request::Draw { recipe: run.recipe.clone(), figure, settings, saved: run.saved.clone() }
        };
        let stop = self.stop_work.get_value();
        match self.ask_slowly(request, &stop, repeating).await {
            Ok(Reply::Drawn(drawn)) => Ok(drawn),
            _ if stop.signal().aborted() => Err(Error::new("This figure was cancelled.", "The tables do not need it.")),
            failed => Err(failed.err().unwrap_or_else(engine::unexpected)),
        }
    }
}
