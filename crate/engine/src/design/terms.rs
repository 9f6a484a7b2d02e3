//! The terms of a design, found in the sample sheet and turned into columns of numbers.

use serde::{Deserialize, Serialize};
use setwise_data::{SampleSheet, SheetColumn};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::{Contrast, DesignSpec};
use crate::{
    cohort::{find_name, sheet_column},
    recipe::schema::unknown,
};

/// The most columns that covariates and interactions may have. Pairs are not counted.
const MAX_COLUMNS: usize = 1000;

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
    pub contrast: Option<Contrast>,
    pub pair: Option<&'s SheetColumn>,
    /// The variable's column, and its value for every sample: NaN for one that takes no part.
    variable: Option<(&'s SheetColumn, Vec<f64>)>,
    covariates: Vec<&'s SheetColumn>,
    interactions: Vec<Vec<&'s SheetColumn>>,
}

impl<'s> Terms<'s> {
    pub fn new(sheet: &'s SampleSheet, spec: &DesignSpec) -> Result<Self> {
        let find = |name: &Option<String>| name.as_ref().map(|name| sheet_column(sheet, name)).transpose();
        let (column, pair) = (find(&spec.variable)?, find(&spec.pair)?);
        let (contrast, values) = column.map(|column| contrast(column, spec)).transpose()?.unzip();
        if column.is_none() && (spec.test.is_some() || spec.reference.is_some()) {
            return Err(Error::new(
                "The design has levels but no \"variable\".",
                "Name the sheet's column that holds them.",
            ));
        }
        let (mut covariates, mut interactions) = (Vec::new(), Vec::new());
        for name in &spec.covariates {
            match sheet_column(sheet, name) {
                Err(_) if name.contains(':') => {
                    interactions
                        .push(name.split(':').map(|part| sheet_column(sheet, part)).collect::<Result<Vec<_>>>()?);
                }
                found => covariates.push(found?),
            }
        }
        for &part in interactions.iter().flatten() {
            if !covariates.contains(&part) && ![column, pair].contains(&Some(part)) {
                covariates.push(part);
            }
        }
        Ok(Self { contrast, pair, variable: column.zip(values), covariates, interactions })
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
        for column in self.variable.iter().map(|variable| variable.0).chain(self.covariates.clone()).chain(self.pair) {
            leave_out(format!("with {} missing", column.name), &|sample| column.values[sample].is_some());
            if let Some((_, values)) = &self.variable {
                leave_out(format!("at other levels of {}", column.name), &|sample| !values[sample].is_nan());
            }
        }

        let remedy =
            "Fill in the missing values of the sample sheet, or take the column that lacks them out of the design.";
        if let Some(Contrast { variable, levels: Some((test, reference)) }) = &self.contrast {
            let values = self.variable_values(&fitted).unwrap_or_default();
            if let Some((level, _)) = [(test, 1.0), (reference, 0.0)].iter().find(|(_, value)| !values.contains(value))
            {
                return Err(Error::new(
                    format!("No sample with {variable} {level} has all the values that the design uses."),
                    remedy,
                ));
            }
        }
        if fitted.is_empty() {
            return Err(Error::new("No sample has all the values that the design uses.", remedy));
        }
        Ok(fitted)
    }

    pub fn variable_values(&self, samples: &[usize]) -> Option<Vec<f64>> {
        self.variable.as_ref().map(|(_, values)| samples.iter().map(|&sample| values[sample]).collect())
    }

    pub fn blocks(&self, samples: &[usize]) -> Vec<usize> {
        number_groups(self.pair.as_slice(), samples)
    }

    pub fn strata(&self, samples: &[usize]) -> Vec<usize> {
        let factors = self.covariates.iter().copied().filter(|column| column.numbers().is_none());
        number_groups(&factors.chain(self.pair).collect::<Vec<_>>(), samples)
    }

    /// The columns of the covariates, then of the interactions.
    pub fn columns(&self, samples: &[usize]) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        for parts in self.covariates.iter().map(std::slice::from_ref).chain(self.interactions.iter().map(Vec::as_slice))
        {
            let term = parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(":");
            let ones = Column { term, label: String::new(), values: vec![1.0; samples.len()], times_variable: false };
            let mut products = vec![ones];
            for &part in parts {
                if parts.len() > 1 && self.variable.as_ref().is_some_and(|variable| variable.0 == part) {
                    products.iter_mut().for_each(|column| column.times_variable = true);
                } else {
                    products = self.multiply(&products, part, samples, MAX_COLUMNS - columns.len())?;
                }
            }
            columns.append(&mut products);
        }
        Ok(columns)
    }

    /// The products of `columns` with each column of `part`, if there are no more than `room`.
    fn multiply(&self, columns: &[Column], part: &SheetColumn, samples: &[usize], room: usize) -> Result<Vec<Column>> {
        let numbers = part.numbers().filter(|_| self.pair != Some(part));
        let mut levels: Vec<&str> = samples.iter().filter_map(|&sample| part.values[sample].as_deref()).collect();
        levels.sort_unstable();
        levels.dedup();
        let levels = if numbers.is_some() { &[""] } else { &levels[1..] };
        if levels.len() * columns.len() > room {
            return Err(Error::new(
                format!("With {}, the covariates need more than {MAX_COLUMNS} columns.", part.name),
                "Give a column that names subjects as \"pair\" instead, or take it out of the design.",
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

/// The contrast that `spec` asks for, and the variable's value for every sample.
fn contrast(column: &SheetColumn, spec: &DesignSpec) -> Result<(Contrast, Vec<f64>)> {
    let (variable, known) = (column.name.clone(), column.levels());
    let remedy =
        format!("Give the design both a \"test\" and a \"reference\" level; {variable} has {}.", listed(&known));
    match (&spec.test, &spec.reference) {
        (Some(test), Some(reference)) => {
            let level = |name: &str| {
                let place = find_name(&known, name)
                    .ok_or_else(|| unknown(&format!("level of {variable}"), name, known.clone()));
                place.map(|place| known[place].to_owned())
            };
            let (test, reference) = (level(test)?, level(reference)?);
            if test == reference {
                return Err(Error::new(format!("The design compares {test} with itself."), remedy));
            }
            let code = |value: &Option<String>| match value {
                Some(value) if *value == test => 1.0,
                Some(value) if *value == reference => 0.0,
                _ => f64::NAN,
            };
            let values = column.values.iter().map(code).collect();
            Ok((Contrast { variable, levels: Some((test, reference)) }, values))
        }
        (None, None) => match column.numbers() {
            Some(numbers) => Ok((Contrast { variable, levels: None }, numbers)),
            None => Err(Error::new(
                format!("{variable} holds groups, not numbers, but the design does not say which to compare."),
                remedy,
            )),
        },
        _ => Err(Error::new("The design names only one level.", remedy)),
    }
}

/// Numbers the samples' distinct combinations of values, in byte order.
fn number_groups(columns: &[&SheetColumn], samples: &[usize]) -> Vec<usize> {
    let values = |&sample: &usize| columns.iter().map(|column| &column.values[sample]).collect::<Vec<_>>();
    setwise_stats::rank::renumbered(&samples.iter().map(values).collect::<Vec<_>>())
}
