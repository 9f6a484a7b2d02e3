//! What is known about each sample.

mod values;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
pub use values::SheetValues;

/// Values that add to or replace a sheet's: column, then sample, then value.
pub type Labels = BTreeMap<String, BTreeMap<String, Option<String>>>;

/// The index of `wanted`: as written, or else in any letter case if that is unambiguous.
pub fn find_name(names: &[&str], wanted: &str) -> Option<usize> {
    let is_alike =
        |name: &str| name.chars().flat_map(char::to_lowercase).eq(wanted.trim().chars().flat_map(char::to_lowercase));
    let mut alike = (0..names.len()).filter(|&index| is_alike(names[index]));
    names.iter().position(|&name| name == wanted).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

/// A table with a row for each sample.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleSheet {
    /// The samples' names, all distinct.
    pub samples: Vec<String>,
    /// The other columns.
    pub columns: Vec<SheetColumn>,
}

/// One property of the samples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetColumn {
    /// The header.
    pub name: String,
    /// Each sample's value as text, or `None` where it is missing. Numbers are written with a decimal point.
    pub values: SheetValues,
}

impl SampleSheet {
    /// The column of this name, by [`find_name`].
    pub fn column(&self, name: &str) -> Option<&SheetColumn> {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        Some(&self.columns[find_name(&names, name)?])
    }

    /// The sheet with these labels in it. Those of other samples are passed over.
    #[must_use]
    pub fn labelled(mut self, labels: &Labels) -> Self {
        for (name, labels) in labels {
            let index = self.columns.iter().position(|column| column.name == *name).unwrap_or_else(|| {
                self.columns.push(SheetColumn { name: name.clone(), values: vec![None; self.samples.len()].into() });
                self.columns.len() - 1
            });
            let label = |(value, sample): (&Option<String>, &String)| match labels.get(sample) {
                Some(label) => label.clone().filter(|label| !label.trim().is_empty()),
                None => value.clone(),
            };
            self.columns[index].values = self.columns[index].values.iter().zip(&self.samples).map(label).collect();
        }
        self
    }

    /// The given rows, in the given order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |column: &SheetColumn| SheetColumn {
            name: column.name.clone(),
            values: column.values.select(rows.iter().copied().map(Some)),
        };
        let samples = rows.iter().map(|&row| self.samples[row].clone()).collect();
        Self { samples, columns: self.columns.iter().map(pick).collect() }
    }
}

impl SheetColumn {
    /// The level of this name as the column writes it, by [`find_name`].
    pub fn level(&self, name: &str) -> Option<&str> {
        let levels: Vec<&str> = self.values.distinct().iter().flatten().map(String::as_str).collect();
        Some(levels[find_name(&levels, name)?])
    }

    /// The values as numbers, with NaN where one is missing; `None` if any value is not a finite number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let number = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        let distinct = self.values.distinct().iter().map(|value| value.as_ref().map_or(Some(f64::NAN), number));
        let distinct: Vec<f64> = distinct.collect::<Option<_>>()?;
        Some((0..self.values.len()).map(|row| distinct[self.values.code(row)]).collect())
    }

    /// The distinct values in the order in which they are shown and compared: numbers by value, and names with their
    /// numbers by value, so that `d2` comes before `d10`.
    pub fn ordered_levels(&self) -> Vec<&str> {
        let mut levels = self.levels();
        if self.numbers().is_some() {
            levels.sort_by(|a, b| a.parse().unwrap_or(0.0_f64).total_cmp(&b.parse().unwrap_or(0.0)));
        } else {
            levels.sort_by_cached_key(|level| {
                let runs = level.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
                let padding = |run: &[u8]| if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
                runs.flat_map(|run| std::iter::repeat_n(&b'0', padding(run)).chain(run)).copied().collect::<Vec<u8>>()
            });
        }
        levels
    }

    /// Whether its name says that it holds subjects: `Patient`, `donor_id`.
    pub fn names_subjects(&self) -> bool {
        let name: String =
            self.name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
        let stem = name.strip_suffix("id").or(name.strip_prefix("id")).unwrap_or(&name);
        "subject patient donor individual participant person animal mouse".split(' ').any(|word| word == stem)
    }

    /// The distinct values, in byte order.
    pub fn levels(&self) -> Vec<&str> {
        let mut levels: Vec<&str> = self.values.distinct().iter().flatten().map(String::as_str).collect();
        levels.sort_unstable();
        levels
    }
}
