//! From a recipe's `design` and a sample sheet to the fitted samples and their linear model.

mod terms;

use std::rc::Rc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
pub(crate) use setwise_data::DesignSpec;
use setwise_data::{Expression, SampleSheet};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    linear::{Basis, LinearModel},
    relabel::Relabellings,
};
use terms::{Column, Terms};

/// The variable of interest, under its names in the sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contrast {
    pub variable: String,
    /// The test and the reference level; `None` if the variable is numeric.
    pub levels: Option<(String, String)>,
}

impl Contrast {
    /// What a positive or negative effect means: `higher in tumour than in normal`, `lower with greater age`.
    pub fn direction(&self, effect: f64) -> String {
        let way = way(effect);
        match &self.levels {
            Some((test, reference)) => format!("{way} in {test} than in {reference}"),
            None => format!("{way} with greater {}", self.variable),
        }
    }

    /// [`Contrast::direction`], and the same in one word.
    pub fn words(&self, effect: f64) -> (String, &'static str) {
        (self.direction(effect), way(effect))
    }

    /// To follow "a difference": `between tumour and normal`, `with age`.
    pub fn between(&self) -> String {
        match &self.levels {
            Some((test, reference)) => format!("between {test} and {reference}"),
            None => format!("with {}", self.variable),
        }
    }

    /// For titles and axes: `tumour vs normal`, `per unit of age`.
    pub fn label(&self) -> String {
        match &self.levels {
            Some((test, reference)) => format!("{test} vs {reference}"),
            None => format!("per unit of {}", self.variable),
        }
    }
}

fn way(effect: f64) -> &'static str {
    if effect < 0.0 { "lower" } else { "higher" }
}

/// The fitted samples and their model. It can be sent to a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    /// The fitted samples, as increasing columns of the matrix. All else here has an entry for each of these.
    pub samples: Vec<usize>,
    pub contrast: Option<Contrast>,
    /// The pairs as blocks, the covariates' and interactions' columns, and the variable: 1 for test and 0 for
    /// reference, or its numbers.
    pub model: LinearModel,
    /// Samples share a stratum if they agree in `pair` and in every factor among the covariates.
    pub strata: Vec<usize>,
    /// The sheet's name for `pair`.
    pub pair: Option<String>,
    columns: Vec<Column>,
}

impl Design {
    /// Use [`crate::cohort::Cohort::design`] or its sibling.
    pub fn new(sheet: &SampleSheet, spec: &DesignSpec, notes: &mut Notes) -> Result<Self> {
        let terms = Terms::new(sheet, spec)?;
        let samples = terms.fitted_samples(sheet, notes)?;
        let columns = terms.columns(&samples)?;
        let model = model_of(terms.blocks(&samples), &columns, terms.variable_values(&samples));
        let (strata, pair) = (terms.strata(&samples), terms.pair.map(|pair| pair.name.clone()));
        let design = Self { samples, contrast: terms.contrast, model, strata, pair, columns };

        let basis = Basis::new(&design.model);
        if !basis.redundant().is_empty() {
            let names = listed(basis.redundant().iter().map(|&column| &design.columns[column].label));
            notes.info(format!("Dropped from the model, as the other terms already account for it: {names}."));
        }
        if let Some(column) = design.columns.iter().find(|column| column.times_variable) {
            notes.info(format!(
                "The model has the interaction {}, so the effect is that at the other term's first level, or where it is 0.",
                column.term
            ));
        }
        Ok(design)
    }

    /// Refuses unless the variable's effect and its error can be estimated.
    pub fn check_effect(&self) -> Result<()> {
        let Some(Contrast { variable, .. }) = &self.contrast else {
            return Err(Error::new(
                "This method compares samples, but the design names no variable.",
                "Give a sample sheet, and a design with \"variable\", \"test\" and \"reference\".",
            ));
        };
        let basis = Basis::new(&self.model);
        if basis.variable().is_none() {
            return Err(self.confounded(variable));
        }
        if basis.df() == 0 {
            return Err(Error::new(
                format!(
                    "There is no replication: the model has {} for {}, which leaves nothing to measure the noise by.",
                    count(basis.rank(), "coefficient"),
                    count(self.samples.len(), "sample")
                ),
                "Add replicate samples, or adjust for fewer covariates.",
            ));
        }
        Ok(())
    }

    fn confounded(&self, variable: &str) -> Error {
        let is_free = |model: &LinearModel| Basis::new(model).variable().is_some();
        let without = |term: &str| {
            let columns: Vec<Column> = self.columns.iter().filter(|column| column.term != term).cloned().collect();
            let blocks =
                self.model.blocks.iter().map(|&block| if self.pair.as_deref() == Some(term) { 0 } else { block });
            model_of(blocks.collect(), &columns, self.model.variable.clone())
        };
        if !is_free(&model_of(vec![0; self.samples.len()], &[], self.model.variable.clone())) {
            return Error::new(
                format!("{variable} has the same value in every fitted sample."),
                "Choose a column that varies.",
            );
        }
        let terms = self.terms();
        let culprits: Vec<&str> = terms.iter().copied().filter(|term| is_free(&without(term))).collect();
        let culprits = listed(if culprits.is_empty() { terms } else { culprits });
        Error::new(
            format!("{variable} is confounded with {culprits}: the data cannot tell their effects apart."),
            format!("Take {culprits} out of the design, or add samples in which they differ."),
        )
    }

    /// The covariates, interactions and pair, by name.
    pub fn terms(&self) -> Vec<&str> {
        let mut terms: Vec<&str> =
            self.columns.iter().map(|column| column.term.as_str()).chain(self.pair.as_deref()).collect();
        terms.dedup();
        terms
    }

    /// For a methods paragraph: `tumour vs normal, adjusted for sex and patient`.
    pub fn describe(&self) -> String {
        let adjusted =
            if self.terms().is_empty() { String::new() } else { format!(", adjusted for {}", listed(self.terms())) };
        format!("{}{adjusted}", self.contrast.as_ref().map_or("the mean".into(), Contrast::label))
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

    /// The model matrix in full, samples by columns: ones, covariates, interactions, pairs and the variable, less any
    /// column that those before it account for. It costs O(N·P²), so prefer [`Design::model`].
    pub fn matrix(&self) -> Array2<f64> {
        let LinearModel { blocks, covariates, variable } = &self.model;
        let indicator = |block: usize| blocks.iter().map(|&own| f64::from(own == block)).collect();
        let pairs = (1..=blocks.iter().copied().max().unwrap_or(0)).map(indicator);
        let covariates = covariates.iter().cloned().chain(pairs).chain(variable.clone()).collect();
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
