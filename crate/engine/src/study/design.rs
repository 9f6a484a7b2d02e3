//! From a recipe's `design` and a sample sheet to the fitted samples and their linear model.

mod cells;
mod contrast;
pub(crate) mod follow_up;
mod hypothesis;
mod pools;
mod refusals;
mod settle;
mod terms;

use std::rc::Rc;

pub(crate) use cells::Cell;
pub(crate) use contrast::{Contrast, Joint};
pub(crate) use hypothesis::levels_from;
use ndarray::Array2;
pub(crate) use pools::{Pooling, pool_subjects};
pub(crate) use refusals::Tests;
use serde::{Deserialize, Serialize};
pub(crate) use settle::settle;
pub(crate) use setwise_data::DesignSpec;
use setwise_data::{ColumnType, Expression, SampleSheet};
use setwise_report::{Notes, Result, words::listed};
use setwise_stats::{
    linear::{Basis, LinearModel},
    relabel::Relabellings,
};
use terms::{Column, Terms, number_groups};

/// The fitted samples and their model. It can be sent to a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    /// The fitted samples, as increasing columns of the matrix. All else here has an entry for each of these.
    pub samples: Vec<usize>,
    pub contrast: Option<Contrast>,
    /// The blocks; the columns of the covariates, the interactions and the hypothesis; and the last tested column as the
    /// variable. For two levels that is 1 for test and 0 for reference.
    pub model: LinearModel,
    /// How many of the model's last columns are tested.
    pub tested: usize,
    /// Samples share a stratum if they agree in `pair` and in every factor among the covariates.
    pub strata: Vec<usize>,
    /// The sheet's name for `pair`.
    pub pair: Option<String>,
    /// The sheet's name for the subjects, if they are known.
    pub subject: Option<String>,
    /// The variable's own columns, before any product with `groups`.
    pub own_columns: Vec<Vec<f64>>,
    /// With `differs_by`: 1 at its test level, and 0 at its reference.
    pub groups: Option<Vec<f64>>,
    /// The groups that a joint test compares; empty for any other.
    pub cells: Vec<Cell>,
    /// The column whose levels are the blocks.
    blocking: Option<String>,
    /// The columns that are adjusted for. They open the model's covariates.
    columns: Vec<Column>,
    /// The covariates that hold numbers, but are fitted as categories.
    numbered: Vec<String>,
}

impl Design {
    /// Use [`crate::study::cohort::Cohort::design`] or its siblings.
    pub fn new(sheet: &SampleSheet, spec: &DesignSpec, notes: &mut Notes) -> Result<Self> {
        let terms = Terms::new(sheet, spec)?;
        let samples = terms.fitted_samples(sheet, notes)?;
        let blocking = terms.blocking(&samples);
        let columns = terms.columns(&samples, blocking)?;
        let (contrast, own_columns) = terms.hypothesis.as_ref().map(|hypothesis| hypothesis.describe(&samples)).unzip();
        let contrast = contrast.map(|contrast| Contrast { at: terms.baseline(&samples), ..contrast });
        let own_columns = own_columns.unwrap_or_default();
        let joint = terms.hypothesis.as_ref().filter(|_| contrast.as_ref().is_some_and(|own| own.joint.is_some()));
        let numbered =
            terms.types.iter().filter(|(column, kind)| *kind == ColumnType::Category && column.numbers().is_some());
        let mut design = Self {
            model: model_of(number_groups(blocking.as_slice(), &samples), &columns, own_columns.last().cloned()),
            tested: 1,
            strata: terms.strata(&samples),
            pair: terms.pair.map(|pair| pair.name.clone()),
            subject: spec.subject.clone().filter(|name| !["auto", "none"].contains(&name.as_str())),
            groups: terms.hypothesis.as_ref().and_then(|own| Some(own.differs_by.as_ref()?.of(&samples))),
            cells: joint.map(|hypothesis| cells::cells(hypothesis, &samples)).unwrap_or_default(),
            blocking: blocking.map(|column| column.name.clone()),
            numbered: numbered.map(|typed| typed.0.name.clone()).collect(),
            samples,
            contrast,
            own_columns,
            columns,
        };
        if !design.is_plain() {
            design.check_no_interaction()?;
            (design.model, design.tested) = design.model_with(design.model.blocks.clone(), &design.columns);
        }

        let redundant = design.redundant();
        if !redundant.is_empty() {
            let names = listed(redundant.iter().map(|&column| &design.columns[column].label));
            notes.info(format!("Dropped from the model, as the other terms already account for it: {names}."));
        }
        if let Some(level) = design.contrast.as_ref().and_then(|contrast| contrast.at.as_ref()) {
            notes.info(format!(
                "A covariate is an interaction with the variable, so the effect applies at the other term's first \
                 level, or where that term is 0: at {level}. To test the interaction itself, use differs_by."
            ));
        }
        Ok(design)
    }

    /// Whether it tests two levels or a slope, and so has a variable that can be relabelled.
    pub fn is_plain(&self) -> bool {
        !self.is_joint() && self.groups.is_none()
    }

    /// Whether it tests several columns together, without a direction.
    pub fn is_joint(&self) -> bool {
        self.contrast.as_ref().is_some_and(|contrast| contrast.joint.is_some())
    }

    /// The model of the hypothesis with these blocks and adjusting `columns`, and how many columns it tests.
    fn model_with(&self, blocks: Vec<usize>, columns: &[Column]) -> (LinearModel, usize) {
        let mut model = model_of(blocks, columns, self.own_columns.last().cloned());
        let mut tested = self.own_columns.clone();
        if let Some(groups) = &self.groups {
            model.covariates.extend(self.own_columns.iter().chain([groups]).cloned());
            tested.iter_mut().flatten().zip(groups.iter().cycle()).for_each(|(value, group)| *value *= group);
        }
        let first = model.covariates.len();
        model.covariates.extend(tested);
        model.variable = None;
        // If no tested column is left, the first stays to show that it is confounded.
        for &column in Basis::new(&model).redundant().iter().rev().filter(|&&column| column >= first) {
            if model.covariates.len() > first + 1 {
                model.covariates.remove(column);
            }
        }
        let tested = model.covariates.len() - first;
        model.variable = model.covariates.pop();
        (model, tested)
    }

    /// The model without the tested columns.
    pub fn reduced(&self) -> LinearModel {
        self.model.without_last(self.tested)
    }

    /// The adjusting columns that the others account for.
    fn redundant(&self) -> Vec<usize> {
        Basis::new(&self.model).redundant().iter().copied().filter(|&column| column < self.columns.len()).collect()
    }

    /// The covariates, interactions and pair, by name.
    pub fn terms(&self) -> Vec<&str> {
        let mut terms: Vec<&str> =
            self.columns.iter().map(|column| column.term.as_str()).chain(self.blocking.as_deref()).collect();
        terms.dedup();
        terms
    }

    /// The column whose levels are the model's blocks.
    pub fn blocking(&self) -> Option<&str> {
        self.blocking.as_deref()
    }

    /// For a methods paragraph, the model that is fitted: `tumour vs normal, paired by patient, adjusted for age`.
    pub fn describe(&self) -> String {
        let mut text = self.contrast.as_ref().map_or("the mean".into(), Contrast::label);
        if let Some(Joint::Curve(_)) = self.contrast.as_ref().and_then(|contrast| contrast.joint) {
            text += &format!(", as a natural cubic spline with {} degrees of freedom", self.own_columns.len());
        }
        if let Some(pair) = &self.pair {
            let blocks = self.model.blocks.iter().max().map_or(0, |last| last + 1);
            text += &format!(", {} by {pair}", if self.samples.len() <= 2 * blocks { "paired" } else { "blocked" });
        }
        let redundant = self.redundant();
        let is_fitted = |term: &&str| {
            let mut columns = self.columns.iter().enumerate().filter(|column| column.1.term == *term).peekable();
            Some(*term) != self.pair.as_deref()
                && (columns.peek().is_none() || columns.any(|column| !redundant.contains(&column.0)))
        };
        let name = |term: &str| {
            if self.numbered.iter().any(|own| own == term) { format!("{term} as a category") } else { term.into() }
        };
        let adjusted: Vec<String> = self.terms().into_iter().filter(is_fitted).map(name).collect();
        if adjusted.is_empty() { text } else { format!("{text}, adjusted for {}", adjusted.join(", ")) }
    }

    /// The variable's value in each fitted sample; empty if there is no variable.
    pub fn variable(&self) -> &[f64] {
        self.model.variable.as_deref().unwrap_or_default()
    }

    /// Whether an interaction holds the variable, so that a relabelling changes more than the last column.
    pub fn interacts_with_variable(&self) -> bool {
        self.columns.iter().any(|column| column.times_variable)
    }

    /// Up to `wanted` shuffles of the variable within strata.
    pub fn relabellings(&self, wanted: usize, seed: u64) -> Relabellings {
        Relabellings::new(&self.strata, self.variable(), wanted, seed)
    }

    /// The design in which each sample has the variable's value of its donor. Every other column stays in place.
    pub fn relabelled(&self, donors: &[usize]) -> Self {
        let variable = donors.iter().map(|&donor| self.variable()[donor]).collect();
        Self { model: model_of(self.model.blocks.clone(), &self.columns, Some(variable)), ..self.clone() }
    }

    /// The model matrix in full, samples by columns: ones, covariates, interactions, pairs and the hypothesis, less any
    /// column that those before it account for. It costs O(N·P²), so prefer [`Design::model`].
    pub fn matrix(&self) -> Array2<f64> {
        let LinearModel { blocks, covariates, variable } = &self.model;
        let indicator = |block: usize| blocks.iter().map(|&own| f64::from(own == block)).collect();
        let pairs = (1..=blocks.iter().copied().max().unwrap_or(0)).map(indicator);
        let (adjusting, of_hypothesis) = covariates.split_at(self.columns.len());
        let covariates =
            adjusting.iter().cloned().chain(pairs).chain(of_hypothesis.iter().chain(variable).cloned()).collect();
        let plain = LinearModel { blocks: vec![0; blocks.len()], covariates, variable: None };
        let basis = Basis::new(&plain);
        let kept: Vec<usize> =
            (0..plain.covariates.len()).filter(|column| !basis.redundant().contains(column)).collect();
        Array2::from_shape_fn((blocks.len(), 1 + kept.len()), |(sample, column)| {
            column.checked_sub(1).map_or(1.0, |column| plain.covariates[kept[column]][sample])
        })
    }

    /// The fitted samples' columns of a matrix, which is copied only if it has others.
    pub fn fitted(&self, values: &Rc<Expression>) -> Rc<Expression> {
        if self.samples.len() == values.samples.len() {
            return Rc::clone(values);
        }
        Rc::new(values.select(&(0..values.genes.len()).collect::<Vec<_>>(), &self.samples))
    }

    /// One value for each fitted sample, divided into those of the test group and those of the reference.
    pub fn split(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let labelled = || values.iter().zip(self.variable());
        [1.0, 0.0].map(|level| labelled().filter(|entry| *entry.1 == level).map(|entry| *entry.0).collect())
    }

    /// The fitted samples' values in one row of the matrix.
    pub fn gather(&self, row: &[f64]) -> Vec<f64> {
        self.samples.iter().map(|&sample| row[sample]).collect()
    }
}

fn model_of(blocks: Vec<usize>, columns: &[Column], variable: Option<Vec<f64>>) -> LinearModel {
    let values = |column: &Column| match &variable {
        Some(variable) if column.times_variable => column.values.iter().zip(variable).map(|(a, b)| a * b).collect(),
        _ => column.values.clone(),
    };
    LinearModel { blocks, covariates: columns.iter().map(values).collect(), variable }
}
