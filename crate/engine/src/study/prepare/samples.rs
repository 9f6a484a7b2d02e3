//! The step that chooses columns.

use rustc_hash::FxHashSet;
use setwise_data::SampleSheet;
use setwise_report::{Error, Result, words::listed};

use super::Sentence;
use crate::{
    recipe::{schema::unknown, steps::KeepSamples},
    study::cohort::{Cohort, find_name, sheet_column},
};

impl KeepSamples {
    pub(super) fn of_level(column: &str, value: &str) -> Self {
        Self { column: Some(column.into()), values: vec![value.into()], ..Self::default() }
    }

    /// The column that it chooses by, unless it names the samples.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    pub fn apply(&self, cohort: &Cohort) -> Result<Cohort> {
        let kept = self.keeps(&cohort.sheet)?;
        let genes: Vec<usize> = (0..cohort.expression.genes.len()).collect();
        Ok(cohort.select(&genes, &(0..kept.len()).filter(|&sample| kept[sample]).collect::<Vec<_>>()))
    }

    /// Whether each sample is kept.
    pub fn keeps(&self, sheet: &SampleSheet) -> Result<Vec<bool>> {
        match (&self.column, &self.values[..], &self.names[..]) {
            (Some(column), [_, ..], []) => {
                let column = sheet_column(sheet, column)?;
                let wanted = find_all(&column.levels(), &self.values, &format!("value of {}", column.name))?;
                let keeps =
                    |value: &Option<String>| value.as_deref().is_some_and(|own| wanted.contains(own)) != self.exclude;
                let of_code: Vec<bool> = column.values.distinct().iter().map(keeps).collect();
                Ok((0..sheet.samples.len()).map(|sample| of_code[column.values.code(sample)]).collect())
            }
            (None, [], [_, ..]) => {
                let names: Vec<&str> = sheet.samples.iter().map(String::as_str).collect();
                let wanted = find_all(&names, &self.names, "sample")?;
                Ok(names.iter().map(|name| wanted.contains(name) != self.exclude).collect())
            }
            _ => Err(Error::new(
                "The step keep_samples does not say clearly which samples to keep.",
                "Give it either a \"column\" and its \"values\", or \"names\".",
            )),
        }
    }

    pub(super) fn describe(&self) -> Sentence {
        let which = match &self.column {
            Some(column) => format!("with {column} {}", self.values.join(" or ")),
            None => listed(&self.names),
        };
        (format!("The samples {which} were {}.", if self.exclude { "left out" } else { "kept" }), None)
    }
}

/// The `known` names that are `wanted`, refusing any other.
fn find_all<'k>(known: &[&'k str], wanted: &[String], kind: &str) -> Result<FxHashSet<&'k str>> {
    let as_written: FxHashSet<&str> = known.iter().copied().collect();
    let find = |name: &String| {
        let found = as_written.get(name.as_str()).copied().or_else(|| Some(known[find_name(known, name)?]));
        found.ok_or_else(|| unknown(kind, name, known.iter().copied()))
    };
    wanted.iter().map(find).collect()
}
