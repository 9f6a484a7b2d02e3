//! A short summary of a report's tables, by which to tell whether a recipe still gives them.
//!
//! It overlooks the order of the rows, columns that were added later, and the last digits of numbers, which differ
//! between a browser and the command line.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Error, Report, Result, Table, Values};

const TOLERANCE: f64 = 1e-6;

/// For each table and each of its columns, by name, a sum over the rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(Vec<(String, Vec<(String, f64)>)>);

impl Fingerprint {
    /// That of every table in `report`.
    pub fn of(report: &Report) -> Self {
        Self(report.tables.iter().map(|table| (table.name.clone(), sums(table))).collect())
    }

    /// Refuses with [`Fingerprint::mismatch`] unless `report` has these tables.
    pub fn check(&self, report: &Report) -> Result<()> {
        let is_kept = |(name, saved): &(String, Vec<(String, f64)>)| {
            let now: HashMap<String, f64> = report.table(name).map(sums).into_iter().flatten().collect();
            saved.iter().all(|(name, sum)| now.get(name).is_some_and(|now| (now - sum).abs() <= TOLERANCE))
        };
        if self.0.iter().all(is_kept) { Ok(()) } else { Err(Self::mismatch()) }
    }

    /// Why a saved run gets no figures.
    pub fn mismatch() -> Error {
        Error::new(
            "This run was saved by another release of Setwise, and its recipe gives different results now. The tables \
             here are the saved ones, so no figures are drawn beside them.",
            "Run it with this release to get new tables and their figures.",
        )
    }
}

/// Each column's sum over the root of its length, with every value brought into -1..1 and weighted by its row's key.
fn sums(table: &Table) -> Vec<(String, f64)> {
    let weights: Vec<f64> = match table.columns.first().map(|column| &column.values) {
        Some(Values::Text(keys)) => keys.iter().map(|key| hash(key.as_deref())).collect(),
        _ => vec![1.0; table.rows()],
    };
    let sum = |values: &Values| -> f64 {
        let bounded = |number: f64| if number.is_finite() { number / (1.0 + number.abs()) } else { 1.0 };
        let value = |row: usize| match values {
            Values::Numbers(numbers) => bounded(numbers[row]),
            Values::Text(texts) => hash(texts[row].as_deref()),
        };
        weights.iter().enumerate().map(|(row, weight)| weight * value(row)).sum::<f64>()
            / (1.0 + weights.len() as f64).sqrt()
    };
    table.columns.iter().map(|column| (column.name.clone(), sum(&column.values))).collect()
}

/// FNV-1a, as a number from 1 to 2.
fn hash(text: Option<&str>) -> f64 {
    let bytes = text.unwrap_or_default().bytes();
    1.0 + f64::from(bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
        / 2_f64.powi(32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(genes: [&str; 2], effects: [f64; 2]) -> Report {
        Report {
            tables: vec![Table::new("genes", "").text("gene", genes).numbers("effect", effects)],
            ..Report::default()
        }
    }

    #[test]
    fn only_a_changed_value_counts() {
        let saved = Fingerprint::of(&report(["A", "B"], [1.0, 2.0]));
        let mut wider = report(["B", "A"], [2.0 + 1e-12, 1.0]);
        wider.tables[0] = wider.tables[0].clone().numbers("p", [0.1, 0.2]);
        assert_eq!(saved.check(&wider), Ok(()));
        for changed in [report(["A", "B"], [1.0, 2.01]), report(["A", "B"], [2.0, 1.0]), Report::default()] {
            assert_eq!(saved.check(&changed), Err(Fingerprint::mismatch()));
        }
    }
}
