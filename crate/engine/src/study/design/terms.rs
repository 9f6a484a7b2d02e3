//! The terms of a design, found in the sample sheet and turned into columns of numbers.

use serde::{Deserialize, Serialize};
use setwise_data::{ColumnType, SampleSheet, SheetColumn};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::{DesignSpec, hypothesis::Hypothesis};
use crate::study::cohort::sheet_column;

/// The most columns that covariates and interactions may have. Blocks are not counted.
const MAX_COLUMNS: usize = 1000;
/// A covariate with more levels than this is fitted as blocks, whose cost does not grow with their number.
const MANY_LEVELS: usize = 20;

/// One column of a covariate or an interaction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Column {
    /// The term's name: `sex`, `sex:ploidy`.
    pub term: String,
    /// The column's own: `sex M`.
    pub label: String,
    pub values: Vec<f64>,
    /// Whether `values` are still to be multiplied by the variable.
    pub times_variable: bool,
}

/// The sheet's columns that a design uses.
pub(super) struct Terms<'s> {
    pub hypothesis: Option<Hypothesis<'s>>,
    /// The time and the event, or nothing.
    pub outcome: Vec<&'s SheetColumn>,
    pub pair: Option<&'s SheetColumn>,
    pub covariates: Vec<&'s SheetColumn>,
    interactions: Vec<Vec<&'s SheetColumn>>,
    /// The columns whose type is given.
    pub types: Vec<(&'s SheetColumn, ColumnType)>,
}

impl<'s> Terms<'s> {
    pub fn new(sheet: &'s SampleSheet, spec: &DesignSpec) -> Result<Self> {
        let hypothesis = Hypothesis::new(sheet, spec)?;
        let pair = spec.pair.as_ref().map(|name| sheet_column(sheet, name)).transpose()?;
        let mut covariates = Vec::new();
        let mut interactions = Vec::new();
        for name in &spec.covariates {
            match sheet_column(sheet, name) {
                Err(_) if name.contains(':') => {
                    interactions
                        .push(name.split(':').map(|part| sheet_column(sheet, part)).collect::<Result<Vec<_>>>()?);
                }
                found => covariates.push(found?),
            }
        }
        let variable = hypothesis.as_ref().map(|hypothesis| hypothesis.variable.column);
        for &part in interactions.iter().flatten() {
            if !covariates.contains(&part) && ![variable, pair].contains(&Some(part)) {
                covariates.push(part);
            }
        }
        let typed = |(name, &kind): (&String, &ColumnType)| match sheet_column(sheet, name)? {
            column if kind == ColumnType::Number && column.numbers().is_none() => Err(Error::new(
                format!("The design takes {name} as numbers, but it holds {}.", listed(column.levels())),
                "Take it out of \"types\".",
            )),
            column => Ok((column, kind)),
        };
        let types = spec.types.iter().map(typed).collect::<Result<_>>()?;
        let outcome = spec.outcome.iter().flat_map(|outcome| [&outcome.time, &outcome.event]);
        let outcome = outcome.map(|name| sheet_column(sheet, name)).collect::<Result<_>>()?;
        Ok(Self { hypothesis, outcome, pair, covariates, interactions, types })
    }

    fn variable(&self) -> Option<&'s SheetColumn> {
        self.hypothesis.as_ref().map(|hypothesis| hypothesis.variable.column)
    }

    /// The column's numbers, unless it is a category.
    pub fn numbers(&self, column: &SheetColumn) -> Option<Vec<f64>> {
        column.numbers().filter(|_| self.pair != Some(column) && !self.types.contains(&(column, ColumnType::Category)))
    }

    /// The samples that take part, with notes that list the others.
    pub fn fitted_samples(&self, sheet: &SampleSheet, notes: &mut Notes) -> Result<Vec<usize>> {
        let mut fitted: Vec<usize> = (0..sheet.samples.len()).collect();
        let mut leave_out = |why: String, keep: &dyn Fn(usize) -> bool| {
            let dropped: Vec<usize> = fitted.extract_if(.., |&mut sample| !keep(sample)).collect();
            if !dropped.is_empty() {
                let names = listed(dropped.iter().map(|&sample| &sheet.samples[sample]));
                notes.info(format!("Left out of the fit, {why}: {} ({names}).", count(dropped.len(), "sample")));
            }
        };
        for factor in self.hypothesis.iter().flat_map(Hypothesis::factors) {
            let column = factor.column;
            leave_out(format!("with {} missing", column.name), &|sample| column.values[sample].is_some());
            leave_out(format!("at other levels of {}", column.name), &|sample| !factor.values[sample].is_nan());
        }
        for column in self.outcome.iter().chain(&self.covariates).chain(&self.pair) {
            leave_out(format!("with {} missing", column.name), &|sample| column.values[sample].is_some());
        }

        let remedy =
            "Fill in the missing values of the sample sheet, or take the column that lacks them out of the design.";
        self.hypothesis.iter().try_for_each(|hypothesis| hypothesis.check_levels(&fitted, remedy))?;
        if fitted.is_empty() {
            return Err(Error::new("No sample has all the values that the design uses.", remedy));
        }
        Ok(fitted)
    }

    /// The column whose levels are the model's blocks: the pair, or else a category with many levels.
    pub fn blocking(&self, samples: &[usize]) -> Option<&'s SheetColumn> {
        let is_plain = |column: &&SheetColumn| {
            self.numbers(column).is_none() && !self.interactions.iter().flatten().any(|part| part == column)
        };
        let sized =
            self.covariates.iter().copied().filter(is_plain).map(|column| (levels_of(column, samples).len(), column));
        self.pair.or_else(|| sized.filter(|own| own.0 > MANY_LEVELS).max_by_key(|own| own.0).map(|own| own.1))
    }

    pub fn strata(&self, samples: &[usize]) -> Vec<usize> {
        let factors = self.covariates.iter().copied().filter(|column| self.numbers(column).is_none());
        number_groups(&factors.chain(self.pair).collect::<Vec<_>>(), samples)
    }

    /// The columns of the covariates that are not `blocking`, then of the interactions.
    pub fn columns(&self, samples: &[usize], blocking: Option<&SheetColumn>) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        let covariates = self.covariates.iter().filter(|&&column| Some(column) != blocking).map(std::slice::from_ref);
        for parts in covariates.chain(self.interactions.iter().map(Vec::as_slice)) {
            let term = parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(":");
            let ones = Column { term, label: String::new(), values: vec![1.0; samples.len()], times_variable: false };
            let mut products = vec![ones];
            for &part in parts {
                if parts.len() > 1 && self.variable() == Some(part) {
                    products.iter_mut().for_each(|column| column.times_variable = true);
                } else {
                    products = self.multiply(&products, part, samples, MAX_COLUMNS - columns.len())?;
                }
            }
            columns.append(&mut products);
        }
        Ok(columns)
    }

    /// Where the variable's effect is taken, if covariates interact with it: `sex F and age 0`.
    pub fn baseline(&self, samples: &[usize]) -> Option<String> {
        let variable = self.variable()?;
        let others = self.interactions.iter().filter(|parts| parts.contains(&variable)).flatten();
        let first = |part: &&SheetColumn| {
            format!("{} {}", part.name, if self.numbers(part).is_some() { "0" } else { levels_of(part, samples)[0] })
        };
        Some(listed(others.filter(|&&part| part != variable).map(first))).filter(|levels| !levels.is_empty())
    }

    /// The products of `columns` with each column of `part`, if there are no more than `room`.
    fn multiply(&self, columns: &[Column], part: &SheetColumn, samples: &[usize], room: usize) -> Result<Vec<Column>> {
        let numbers = self.numbers(part);
        let levels = levels_of(part, samples);
        let levels = if numbers.is_some() { &[""] } else { &levels[1..] };
        if levels.len() * columns.len() > room {
            return Err(Error::new(
                format!("With {}, the covariates need more than {MAX_COLUMNS} columns.", part.name),
                "Give a column that names subjects as \"subject\" instead, or take it out of the design.",
            ));
        }
        let value = |level: &str, sample: usize| match &numbers {
            Some(numbers) => numbers[sample],
            None => f64::from(part.values[sample].as_deref() == Some(level)),
        };
        let product = |level: &str, column: &Column| Column {
            label: format!("{} {} {level}", column.label, part.name).trim().into(),
            values: samples.iter().zip(&column.values).map(|(&sample, factor)| factor * value(level, sample)).collect(),
            ..column.clone()
        };
        Ok(levels.iter().flat_map(|level| columns.iter().map(|column| product(level, column))).collect())
    }
}

/// The distinct values that `samples` have, in byte order.
pub(super) fn levels_of<'c>(column: &'c SheetColumn, samples: &[usize]) -> Vec<&'c str> {
    let mut levels = vec![None; column.values.distinct().len()];
    samples.iter().for_each(|&sample| levels[column.values.code(sample)] = column.values[sample].as_deref());
    let mut levels: Vec<&str> = levels.into_iter().flatten().collect();
    levels.sort_unstable();
    levels
}

/// Numbers the samples' distinct combinations of values, in byte order.
pub(super) fn number_groups(columns: &[&SheetColumn], samples: &[usize]) -> Vec<usize> {
    let values = |&sample: &usize| columns.iter().map(|column| &column.values[sample]).collect::<Vec<_>>();
    setwise_stats::rank::renumbered(&samples.iter().map(values).collect::<Vec<_>>())
}
