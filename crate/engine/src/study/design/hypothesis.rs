//! The hypothesis of a design: which samples it concerns, and the columns that it tests.

use setwise_data::{DiffersBy, Levels, SampleSheet, SheetColumn};
use setwise_report::{Error, Result, words::listed};
use setwise_stats::spline::natural_basis;

use super::{Contrast, DesignSpec, Joint};
use crate::{recipe::schema::unknown, study::cohort::sheet_column};

/// The most levels of a joint test. A column with more names its samples, or holds measurements.
const MAX_LEVELS: usize = 100;

/// A column of the sheet as numbers, with NaN for a sample that takes no part.
pub(super) struct Coded<'s> {
    pub column: &'s SheetColumn,
    pub values: Vec<f64>,
    /// The level that each code stands for, from 0; empty if the values are the column's own numbers.
    pub levels: Vec<String>,
}

pub(super) struct Hypothesis<'s> {
    pub variable: Coded<'s>,
    pub differs_by: Option<Coded<'s>>,
    joint: Option<Joint>,
}

/// The column's level of this name: as written, or else in any letter case.
pub(crate) fn find_level(column: &SheetColumn, name: &str) -> Result<String> {
    let level = column.level(name).map(String::from);
    level.ok_or_else(|| unknown(&format!("level of {}", column.name), name, column.levels()))
}

/// The column's levels in the one order that they have everywhere, starting with `reference` if that is given.
pub(crate) fn levels_from(column: &SheetColumn, reference: Option<&String>) -> Result<Vec<String>> {
    let reference = reference.map(|name| find_level(column, name)).transpose()?;
    let mut levels: Vec<String> = column.ordered_levels().into_iter().map(String::from).collect();
    levels.sort_by_key(|level| Some(level) != reference.as_ref());
    Ok(levels)
}

impl<'s> Coded<'s> {
    fn of_levels(column: &'s SheetColumn, levels: Vec<String>) -> Self {
        let code = |value: &Option<String>| levels.iter().position(|level| Some(level) == value.as_ref());
        let values = column.values.iter().map(|value| code(value).map_or(f64::NAN, |code| code as f64)).collect();
        Self { column, values, levels }
    }

    /// 1 for `test`, and 0 for `reference`.
    fn of_two(column: &'s SheetColumn, test: &str, reference: &str) -> Result<Self> {
        let levels = vec![find_level(column, reference)?, find_level(column, test)?];
        if levels[0] == levels[1] {
            return Err(Error::new(format!("The design compares {test} with itself."), two_levels_remedy(column)));
        }
        Ok(Self::of_levels(column, levels))
    }

    pub fn of(&self, samples: &[usize]) -> Vec<f64> {
        samples.iter().map(|&sample| self.values[sample]).collect()
    }

    /// The codes that `samples` have, in increasing order.
    fn present(&self, samples: &[usize]) -> Vec<usize> {
        (0..self.levels.len())
            .filter(|&code| samples.iter().any(|&sample| self.values[sample] == code as f64))
            .collect()
    }
}

fn two_levels_remedy(column: &SheetColumn) -> String {
    let levels = listed(column.ordered_levels());
    format!(
        "Give the design both a \"test\" and a \"reference\" level, or set \"levels\"; {} has {levels}.",
        column.name
    )
}

impl<'s> Hypothesis<'s> {
    /// `None` if the design names no variable.
    pub fn new(sheet: &'s SampleSheet, spec: &DesignSpec) -> Result<Option<Self>> {
        let Some(name) = &spec.variable else {
            let has_more =
                spec.test.is_some() || spec.reference.is_some() || spec.levels.is_some() || spec.curve.is_some();
            return match has_more || spec.differs_by.is_some() {
                true => Err(Error::new(
                    "The design says what to test, but has no \"variable\".",
                    "Name the sheet's column of interest.",
                )),
                false => Ok(None),
            };
        };
        let column = sheet_column(sheet, name)?;
        let refuse = |cause: String| Err(Error::new(cause, two_levels_remedy(column)));
        let (variable, joint) = match (&spec.test, &spec.reference, spec.levels, spec.curve) {
            (None, None, None, curve) => match column.numbers() {
                Some(values) => {
                    (Coded { column, values, levels: Vec::new() }, curve.filter(|&df| df > 1).map(Joint::Curve))
                }
                None => {
                    return refuse(format!(
                        "{} holds groups, not numbers, but the design does not say which to compare.",
                        column.name
                    ));
                }
            },
            (.., Some(_)) => {
                let cause = "A curve needs a variable of numbers, but the design compares its levels.";
                return Err(Error::new(cause, "Take out either \"curve\", or \"test\", \"reference\" and \"levels\"."));
            }
            (Some(test), Some(reference), None, None) => (Coded::of_two(column, test, reference)?, None),
            (None, reference, Some(Levels::Any), None) => {
                let levels = levels_from(column, reference.as_ref())?;
                if levels.len() > MAX_LEVELS {
                    let cause = format!(
                        "{} has {} levels, and a joint test takes up to {MAX_LEVELS}.",
                        column.name,
                        levels.len()
                    );
                    return Err(Error::new(
                        cause,
                        "Choose a column of groups, or test a column of numbers by \"curve\".",
                    ));
                }
                (Coded::of_levels(column, levels), Some(Joint::AnyLevel))
            }
            (_, _, Some(_), _) => {
                let cause = "Here \"levels\" can only be \"any\", and then the design cannot have a \"test\" level.";
                return Err(Error::new(cause, "Take out one of the two."));
            }
            _ => return refuse("The design names only one level.".into()),
        };
        let other =
            |other: &DiffersBy| Coded::of_two(sheet_column(sheet, &other.column)?, &other.test, &other.reference);
        let differs_by = spec.differs_by.as_ref().map(other).transpose()?;
        if differs_by.as_ref().is_some_and(|other| other.column == column) {
            return Err(Error::new(
                format!("The effect of {name} cannot differ by {name} itself."),
                "Choose another column for differs_by.",
            ));
        }
        Ok(Some(Self { variable, differs_by, joint }))
    }

    /// The variable, and the column by which its effect may differ.
    pub fn factors(&self) -> impl Iterator<Item = &Coded<'s>> {
        [&self.variable].into_iter().chain(&self.differs_by)
    }

    /// Refuses unless `samples` have the levels that are compared.
    pub fn check_levels(&self, samples: &[usize], remedy: &str) -> Result<()> {
        for factor in self.factors().filter(|factor| !factor.levels.is_empty()) {
            let present = factor.present(samples);
            if present.len() < 2 {
                let name = &factor.column.name;
                let cause = match (0..factor.levels.len()).rev().find(|code| !present.contains(code)) {
                    Some(code) => format!(
                        "No sample with {name} {} has all the values that the design uses.",
                        factor.levels[code]
                    ),
                    None => format!("{name} has the same value in every fitted sample."),
                };
                return Err(Error::new(cause, remedy));
            }
        }
        Ok(())
    }

    /// What is tested in `samples`, and the variable's own columns there. A joint test of two levels is their comparison.
    pub fn describe(&self, samples: &[usize]) -> (Contrast, Vec<Vec<f64>>) {
        let Coded { column, levels, .. } = &self.variable;
        let values = self.variable.of(samples);
        let present = self.variable.present(samples);
        let two = (present.len() == 2).then(|| (levels[present[1]].clone(), levels[present[0]].clone()));
        let columns = match self.joint {
            Some(Joint::Curve(df)) => {
                // Columns of about unit size keep a count model's coefficients within its bounds.
                let size = (samples.len() as f64).sqrt();
                let basis = natural_basis(&values, &vec![true; values.len()], df + 1);
                basis.into_iter().map(|column| column.into_iter().map(|value| value * size).collect()).collect()
            }
            _ if levels.is_empty() => vec![values.clone()],
            _ => present[1..]
                .iter()
                .map(|&code| values.iter().map(|&own| f64::from(own == code as f64)).collect())
                .collect(),
        };
        let joint = self.joint.filter(|_| two.is_none());
        let names = |other: &Coded| [&other.column.name, &other.levels[1], &other.levels[0]].map(String::clone);
        let differs_by = self.differs_by.as_ref().map(names);
        let contrast = Contrast { variable: column.name.clone(), levels: two, joint, differs_by, at: None };
        (contrast, if columns.is_empty() { vec![values] } else { columns })
    }
}
