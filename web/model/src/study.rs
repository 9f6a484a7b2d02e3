//! One study: a matrix of samples, and every choice that makes sense only for those samples.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setwise_data::{DesignSpec, Labels, SampleSheet};
use setwise_report::{Action, NewColumn, Settings};

use crate::{changes, design, groups::Grouping, samples::labelled, workspace::map_of};

/// The choices for one matrix. Wherever one is `None`, the page makes it from the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Study {
    /// The number by which runs refer to it.
    pub id: usize,
    /// The files of its matrix: none before there is one, and none once they have been removed.
    pub(crate) matrix: Vec<String>,
    /// Groups made on the page.
    pub labels: Labels,
    /// The species, or nothing if it is left to be recognised.
    pub species: String,
    /// What to compare.
    pub(crate) design: Option<DesignSpec>,
    /// The design of a survival analysis, which is kept beside the comparison.
    pub(crate) survival: Option<DesignSpec>,
    /// Where each of the `labels` that was made from a result came from, as a recipe says it.
    pub(crate) derived: Map<String, Value>,
    /// The answers to findings that the user accepted.
    pub(crate) remedies: Vec<Action>,
    /// The method in the form.
    pub(crate) method: Option<String>,
    /// The input to work from, where the method could take any of several.
    pub source: Option<String>,
    /// The options that the user changed, by method.
    pub options: Map<String, Value>,
    /// The steps that prepare the matrix, by method.
    pub prepare: Map<String, Value>,
    /// The colours and the order that the reader gave its groups, which hold in every figure of every run.
    pub group_styles: Settings,
    /// A digest of the sheet for which the groups were made and the labels corrected.
    #[serde(skip)]
    pub(crate) sheet: Option<u64>,
}

impl Study {
    /// Adds a column made on the page, and compares by it. Groups that hold no sample change nothing.
    pub fn add_groups(&mut self, column: &str, sheet: &SampleSheet, groups: Grouping) {
        if groups.iter().all(Option::is_none) {
            return;
        }
        self.labels.insert(column.into(), map_of(sheet.samples.iter().cloned().zip(groups)));
        self.forget_relabels(&|relabelled| relabelled == column);
        let before = self.design.take().unwrap_or_default();
        self.set_design(design::with_variable(&before, &labelled(sheet, &self.all_labels()), column));
    }

    /// Adds a column that was made from a result.
    pub fn add_column(&mut self, column: &NewColumn) {
        self.remove_groups(&column.name);
        self.labels.insert(column.name.clone(), map_of(column.values.iter().cloned()));
        self.derived.insert(column.name.clone(), serde_json::from_str(&column.derivation).unwrap_or_default());
    }

    /// Removes a column made on the page.
    pub fn remove_groups(&mut self, column: &str) {
        self.labels.remove(column);
        self.derived.remove(column);
        self.forget_relabels(&|relabelled| relabelled == column);
    }

    fn forget_relabels(&mut self, is_stale: &dyn Fn(&str) -> bool) -> Vec<String> {
        let mut forgotten = Vec::new();
        self.remedies.retain(|remedy| {
            let goes = matches!(remedy, Action::Relabel { column, .. } if is_stale(column));
            forgotten.extend(goes.then(|| changes::describe(remedy)));
            !goes
        });
        forgotten
    }

    /// The groups made on the page, and the corrected labels.
    pub fn all_labels(&self) -> Labels {
        let mut labels = self.labels.clone();
        for remedy in &self.remedies {
            if let Action::Relabel { column, sample, value } = remedy {
                labels.entry(column.clone()).or_default().insert(sample.clone(), Some(value.clone()));
            }
        }
        labels
    }

    /// Replaces the design. A covariate that it leaves out is no longer an accepted remedy.
    pub fn set_design(&mut self, design: DesignSpec) {
        self.remedies.retain(|it| !matches!(it, Action::AddCovariate(name) if !design.covariates.contains(name)));
        self.keep_design(Some(design));
    }

    pub(crate) fn keep_design(&mut self, design: Option<DesignSpec>) {
        let is_survival = design.as_ref().is_some_and(|design| design.outcome.is_some());
        *if is_survival { &mut self.survival } else { &mut self.design } = design;
    }

    /// Whether a remedy holds. A covariate counts in the same way if it was ticked in the form.
    pub fn accepts(&self, remedy: &Action) -> bool {
        let is_ticked = |name| self.design.as_ref().is_some_and(|design| design.covariates.contains(name));
        self.remedies.contains(remedy) || matches!(remedy, Action::AddCovariate(name) if is_ticked(name))
    }

    /// Accepts a remedy, or takes it back.
    pub fn toggle(&mut self, remedy: &Action) {
        if !self.accepts(remedy) {
            return self.remedies.push(remedy.clone());
        }
        self.remedies.retain(|known| known != remedy);
        if let (Action::AddCovariate(name), Some(design)) = (remedy, &mut self.design) {
            design.covariates.retain(|known| known != name);
        }
    }

    /// Takes note of the sheet in the user's files, and says what had to change. A new sheet overrules what was
    /// entered for the one before it.
    pub(crate) fn meet_sheet(&mut self, sheet: &SampleSheet) -> Vec<String> {
        let mut hasher = FxHasher::default();
        for column in &sheet.columns {
            column.name.hash(&mut hasher);
            column.values.hash(&mut hasher);
        }
        let digest = hasher.finish();
        match self.sheet.replace(digest) {
            None => self.show_relabels(sheet),
            Some(known) if known != digest => return self.give_way_to(sheet),
            Some(_) => {}
        }
        Vec::new()
    }

    /// A recipe gives a corrected label as it gives groups. As a remedy it can be seen, and undone.
    fn show_relabels(&mut self, sheet: &SampleSheet) {
        for column in sheet.columns.iter().map(|column| &column.name) {
            let Some(values) = self.labels.get(column) else { continue };
            if values.len() < sheet.samples.len() && values.values().all(Option::is_some) {
                for (sample, value) in values {
                    let value = value.clone().unwrap_or_default();
                    self.remedies.push(Action::Relabel { column: column.clone(), sample: sample.clone(), value });
                }
                self.labels.remove(column);
            }
        }
    }

    fn give_way_to(&mut self, sheet: &SampleSheet) -> Vec<String> {
        let is_in_sheet = |name: &str| sheet.column(name).is_some();
        let made: Vec<String> = self.labels.keys().cloned().collect();
        let undone = self.forget_relabels(&|column| is_in_sheet(column) || made.iter().all(|name| name != column));
        let mut remarks: Vec<String> = undone
            .iter()
            .map(|change| format!("“{change}” no longer applies, because the sheet has changed."))
            .collect();
        for name in made.into_iter().filter(|name| is_in_sheet(name)) {
            let renamed = format!("{name} by hand");
            remarks.push(format!("The sheet's column {name} is used. The groups that you made are now “{renamed}”."));
            let values = self.labels.remove(&name).unwrap_or_default();
            if let Some(derivation) = self.derived.get(&name).cloned() {
                self.derived.insert(renamed.clone(), derivation);
            }
            self.labels.insert(renamed, values);
            self.design.take_if(|design| design.variable.as_ref() == Some(&name));
        }
        remarks
    }
}
