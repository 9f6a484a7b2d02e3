//! The finished runs. Each owns its number, its recipe, the names of its files and what its reader chose.

mod queue;
mod view;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use queue::{Ending, Queue};
use serde_json::Value;
use setwise_report::{Action, Fingerprint, Report, Settings};
pub use view::{FigureSettings, SHARED, View};

use crate::{Catalog, Order, Workspace, changes, rows};

/// One finished analysis, or several side by side.
#[derive(Debug)]
pub struct Run {
    /// Its number in the list, from 1. No other run ever has it.
    pub number: usize,
    /// The number of the run that opens the group it was made with.
    pub batch: usize,
    /// What was asked. The engine finds the outcome again by its recipe.
    pub order: Order,
    /// The recipe with every default filled in.
    pub completed: Value,
    /// The names of the files that it read. The page keeps them, as they were, for as long as the run.
    pub files: Vec<String>,
    /// What it found.
    pub report: Report,
    /// For a run from a project file: what its tables must still be, if figures are to be drawn for it.
    pub saved: Option<Fingerprint>,
    view: Mutex<View>,
}

impl Run {
    /// A run that opens on its leading row.
    pub fn new(number: usize, batch: usize, order: Order, report: Report) -> Self {
        let completed = serde_json::from_str(&report.recipe).unwrap_or_default();
        let view = Mutex::new(View::opening(&report, order.set.as_deref()));
        let mut files = changes::named_inputs(&completed);
        files.retain(|name| !name.starts_with("builtin:"));
        Self { number, batch, order, completed, files, report, saved: None, view }
    }

    /// The name of its method.
    pub fn method(&self) -> &str {
        self.order.method()
    }

    /// Whether it only joins the tables of other runs.
    pub fn is_side_by_side(&self) -> bool {
        self.order.recipe.is_null()
    }

    /// Whether it was given gene sets.
    pub fn has_sets(&self) -> bool {
        !self.completed["inputs"]["sets"].is_null()
    }

    /// A name for files made from it.
    pub fn file_stem(&self) -> String {
        format!("run-{}-{}", self.number, if self.is_side_by_side() { "side-by-side" } else { self.method() })
    }

    /// What its reader has chosen, to read or to change.
    pub fn view(&self) -> MutexGuard<'_, View> {
        self.view.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The genes that the analysis singled out in the chosen row, by symbol if they have one, with what they are.
    pub fn found_genes(&self, selected: &Settings) -> Option<(&'static str, Vec<String>)> {
        let columns = rows::GENE_LISTS.into_iter().zip(["Leading edge", "In your list"]);
        columns.into_iter().find_map(|(column, label)| {
            let table = self.report.tables.iter().find(|table| table.values(column).is_some())?;
            let differs = |name: &str, row| rows::text(table, name, row) != selected.get(name).map(String::as_str);
            let own = (0..table.rows()).filter(|&row| !differs("set", row));
            let row = own.min_by_key(|&row| (differs("comparison", row), differs("list", row)))?;
            let genes = rows::text(table, "symbols", row)
                .or(rows::text(table, column, row))?
                .split(',')
                .filter(|gene| !gene.is_empty());
            Some((label, genes.map(String::from).collect()))
        })
    }
}

/// Every run, the oldest first.
#[derive(Debug, Default)]
pub struct Runs {
    pub(crate) list: Vec<Arc<Run>>,
    pub(crate) last_number: usize,
    /// The number of the run on show.
    pub shown: usize,
}

impl Runs {
    /// The runs in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Arc<Run>> {
        self.list.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The run of this number.
    pub fn get(&self, number: usize) -> Option<Arc<Run>> {
        self.iter().find(|run| run.number == number).cloned()
    }

    /// The run on show: the one chosen, or else the last.
    pub fn on_show(&self) -> Option<Arc<Run>> {
        self.get(self.shown).or_else(|| self.list.last().cloned())
    }

    /// Adds a run, alone or to a group, and returns its number.
    pub fn add(&mut self, order: Order, report: Report, batch: Option<usize>) -> usize {
        self.last_number += 1;
        self.list.push(Arc::new(Run::new(self.last_number, batch.unwrap_or(self.last_number), order, report)));
        self.last_number
    }

    /// Removes a run.
    pub fn remove(&mut self, number: usize) {
        self.list.retain(|run| run.number != number);
    }

    /// Whether any of them read this file.
    pub fn uses(&self, file: &String) -> bool {
        self.iter().any(|run| run.files.contains(file))
    }

    /// A run and, if it opens a group, the others of that group. They are shown and reported as one.
    pub fn together(&self, number: usize) -> Vec<Arc<Run>> {
        self.iter().filter(|run| run.number == number || run.batch == number).cloned().collect()
    }

    /// The group of `run` with the remedies that its study now accepts, on the files that it read. It is empty if that
    /// would change nothing.
    pub fn again(&self, run: &Run, workspace: &Workspace, catalog: &Catalog) -> Vec<Order> {
        let Some(study) = workspace.study_with(run.order.study) else { return Vec::new() };
        let group = || self.iter().filter(|other| other.batch == run.batch);
        let mut remedies: Vec<Action> = study.remedies.clone();
        for offered in group().flat_map(|run| &run.report.findings).flat_map(|finding| &finding.actions) {
            if study.accepts(offered) && !remedies.contains(offered) {
                remedies.push(offered.clone());
            }
        }
        let orders: Vec<Order> = group().filter_map(|run| run.order.with_remedies(catalog, &remedies)).collect();
        if group().zip(&orders).all(|(run, order)| run.order.recipe == order.recipe) { Vec::new() } else { orders }
    }

    /// How `run` differs from the last of its kind on the same samples, and what that one found.
    pub fn changed(&self, run: &Run) -> Option<String> {
        let is_alike = |other: &Run| other.order.label == run.order.label && other.order.study == run.order.study;
        let earlier = self.iter().rfind(|other| other.number < run.batch && is_alike(other))?;
        let phrases = changes::between(&earlier.completed, &run.completed);
        let before = match earlier.report.summary == run.report.summary {
            true => "The finding is the same.".into(),
            false => format!("That run found: {}", earlier.report.summary),
        };
        (!phrases.is_empty()).then(|| format!("Changed since run {}: {}. {before}", earlier.number, phrases.join("; ")))
    }
}
