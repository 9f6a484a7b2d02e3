//! What one comparison found of each set or gene, in the form in which comparisons are shown side by side.

use rustc_hash::FxHashSet;
use setwise_report::{Cell, Table, Values};

/// The false discovery rate of a test that has no option for it.
pub(crate) const USUAL_FDR: f64 = 0.05;

/// A test's results, by their roles.
pub(crate) struct Calls {
    /// `set` or `gene`.
    pub noun: &'static str,
    pub names: Vec<String>,
    /// What an effect is, and each one; `None` for a test that has no direction.
    pub effects: Option<(String, Vec<f64>)>,
    pub p: Vec<f64>,
    pub p_adjusted: Vec<f64>,
    pub is_called: Vec<bool>,
}

impl Calls {
    /// Those of a table of sets. A set that was tested against several lists counts by its first row.
    pub fn of_sets(table: &Table, effect: Option<(&str, &str)>) -> Self {
        let mut seen = FxHashSet::default();
        let names = texts(table, "set");
        let table = table.select(&(0..names.len()).filter(|&row| seen.insert(&names[row])).collect::<Vec<_>>());
        let p_adjusted = numbers(&table, "p_adjusted");
        Self {
            noun: "set",
            names: texts(&table, "set"),
            effects: effect.map(|(label, column)| (label.into(), numbers(&table, column))),
            p: numbers(&table, "p"),
            is_called: p_adjusted.iter().map(|&p| p <= USUAL_FDR).collect(),
            p_adjusted,
        }
    }
}

/// A column of numbers, all missing if the table has no such column.
pub(crate) fn numbers(table: &Table, column: &str) -> Vec<f64> {
    match table.values(column) {
        Some(Values::Numbers(numbers)) => numbers.clone(),
        _ => vec![f64::NAN; table.rows()],
    }
}

/// A column of text, all empty if the table has no such column.
pub(crate) fn texts(table: &Table, column: &str) -> Vec<String> {
    let values = table.values(column);
    let text = |row| if let Some(Cell::Text(text)) = values.map(|values| values.cell(row)) { text } else { "" };
    (0..table.rows()).map(|row| text(row).to_owned()).collect()
}
