//! An expression matrix together with what is known of its samples.

use std::rc::Rc;

use serde::{Serialize, Serializer};
pub(crate) use setwise_data::find_name;
use setwise_data::{Columns, Expression, SampleSheet, SheetColumn};
use setwise_report::{Error, Notes, Result};

use crate::{
    recipe::{schema::unknown, steps::Step},
    study::{
        derived::Provenance,
        design::{Design, DesignSpec, Tests},
        group_colours::GroupColours,
    },
};

/// The data of one study. Cloning it is cheap, so figures can keep one.
#[derive(Clone)]
pub(crate) struct Cohort {
    pub expression: Rc<Expression>,
    /// A row for each column of `expression`, in the same order. With no sheet, it has no columns.
    pub sheet: Rc<SampleSheet>,
    /// The colours of the groups, which stay as they are when samples are left out or pooled.
    pub colours: Rc<GroupColours>,
    /// The design as it is fitted to these samples, which may be pools.
    pub spec: Option<DesignSpec>,
    /// The recipe's design with its automatic choices made, once that has been done.
    pub settled: Option<DesignSpec>,
    /// The steps that the matrix has been through, with their automatic choices made.
    pub steps: Rc<Vec<Step>>,
    /// What the columns are. Pools of cells are samples.
    pub columns: Columns,
    /// Whether the rows are proteins. A gap then means that one was not seen, often because it is faint.
    pub has_proteins: bool,
    pub provenance: Rc<Provenance>,
    /// What identifies `expression` and `sheet`, for [`crate::run::job::Job::cached`].
    pub key: String,
}

/// As the input of a cached step.
impl Serialize for Cohort {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        (&self.key, &self.spec).serialize(serializer)
    }
}

impl Cohort {
    /// The same data, for a step whose result should be kept when the design changes.
    pub fn without_design(&self) -> Self {
        Self { spec: None, settled: None, ..self.clone() }
    }

    /// The design of a method that estimates the effect of two levels or a slope. It refuses one that cannot.
    pub fn design(&self, notes: &mut Notes) -> Result<Design> {
        self.design_for(Tests::Plain, notes)
    }

    /// As [`Cohort::design`], for a method that `tests` more than that.
    pub fn design_for(&self, tests: Tests, notes: &mut Notes) -> Result<Design> {
        let design = Design::new(&self.sheet, &self.spec.clone().unwrap_or_default(), notes)?;
        design.check_hypothesis(tests)?;
        design.check_effect()?;
        Ok(design)
    }

    /// As [`Cohort::design`] if the recipe names a variable, and otherwise as [`Cohort::any_design`].
    pub fn optional_design(&self, notes: &mut Notes) -> Result<Design> {
        if self.has_variable() { self.design(notes) } else { self.any_design(notes) }
    }

    /// The design as given, which may lack a variable or replicates. With none, all samples share one intercept.
    pub fn any_design(&self, notes: &mut Notes) -> Result<Design> {
        let design = Design::new(&self.sheet, &self.spec.clone().unwrap_or_default(), notes)?;
        design.check_hypothesis(Tests::Plain)?;
        Ok(design)
    }

    /// The design, in which a variable that holds groups and names no two of them becomes a covariate.
    pub fn spec_of_every_group(&self) -> DesignSpec {
        let mut spec = self.spec.clone().unwrap_or_default();
        let is_factor = |name: &mut String| sheet_column(&self.sheet, name).is_ok_and(|own| own.numbers().is_none());
        if spec.test.is_none() && spec.reference.is_none() && spec.levels.is_none() && spec.differs_by.is_none() {
            spec.covariates.splice(..0, spec.variable.take_if(is_factor));
        }
        spec
    }

    /// The same cohort, with the design's automatic choices made. Subjects count only if the method `tests` the variable.
    pub fn settle(mut self, tests: bool, notes: &mut Notes) -> Result<Self> {
        if let Some(spec) = self.spec.as_mut().filter(|_| self.settled.is_none())
            && let Some(outcome) = &spec.outcome
        {
            let (sheet, outcome) = crate::study::design::follow_up::settle(&self.sheet, spec, outcome, notes)?;
            self.sheet = Rc::new(sheet);
            spec.outcome = Some(outcome);
        }
        let Some(spec) = self.spec.as_ref().filter(|_| self.settled.is_none()) else { return Ok(self) };
        let as_fitted = self.spec_of_every_group();
        let choices = crate::study::design::settle(&self.sheet, &as_fitted, tests, notes)?;
        let settled = DesignSpec { pair: choices.pair, types: choices.types, subject: choices.subject, ..spec.clone() };
        let subject = settled.subject.clone().filter(|_| tests);
        Ok(Self { spec: Some(DesignSpec { subject, ..settled.clone() }), settled: Some(settled), ..self })
    }

    /// What one row is called in a sentence.
    pub fn row_noun(&self) -> &'static str {
        if self.has_proteins { "protein" } else { "gene" }
    }

    /// Whether the recipe names a variable of interest.
    pub fn has_variable(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| spec.variable.is_some())
    }

    /// Whether the values were logged here, so that their variance still depends on their mean.
    pub fn needs_trend(&self) -> bool {
        self.steps.iter().any(Step::takes_logs)
    }

    /// Other values for the same samples, such as their scores.
    pub fn with_values(&self, expression: impl Into<Rc<Expression>>, how: &str) -> Self {
        Self { expression: expression.into(), key: format!("{how} of {}", self.key), ..self.clone() }
    }

    /// The given genes in the given samples, both in increasing order.
    pub fn select(&self, genes: &[usize], samples: &[usize]) -> Self {
        let expression = self.expression.select(genes, samples);
        let sheet = self.sheet.select(samples);
        let how = format!("part {:x}", crate::run::cache::digest(&(genes, samples)));
        Self { sheet: Rc::new(sheet), ..self.with_values(expression, &how) }
    }
}

/// The sheet's column of this name: as written, or else in any letter case if that is unambiguous.
pub(crate) fn sheet_column<'s>(sheet: &'s SampleSheet, name: &str) -> Result<&'s SheetColumn> {
    if sheet.columns.is_empty() {
        return Err(Error::new(
            format!("The column {name:?} is asked for, but nothing is known about the samples."),
            "Give a sample sheet as the input \"samples\", or make the groups on the page.",
        ));
    }
    let names = sheet.columns.iter().map(|column| column.name.as_str());
    sheet.column(name).ok_or_else(|| unknown("column of the sample sheet", name, names))
}
