//! Result tables, stored by column.
//!
//! The loops that fill a column are never inlined: a browser would otherwise optimise the whole of a caller that runs once.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

/// A named table. Its first column is the key: `set`, `gene` or `sample` in most.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The public name: `sets` is written as `sets.tsv`.
    pub name: String,
    /// What a row is, in a few words for a person.
    pub title: String,
    /// The columns, all of one length.
    pub columns: Vec<Column>,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The header.
    pub name: String,
    /// A value for each row.
    pub values: Values,
}

/// The values of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Numbers, with NaN for a missing one.
    Numbers(#[serde(with = "crate::packed")] Vec<f64>),
    /// Text, with `None` for a missing one. A list is its items joined by commas.
    Text(Vec<Option<String>>),
}

/// One value of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Written as `NA`.
    Missing,
    /// A number that is not NaN.
    Number(f64),
    /// Text.
    Text(&'a str),
}

impl Values {
    /// The value in `row`.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Numbers(numbers) if numbers[row].is_nan() => Cell::Missing,
            Self::Numbers(numbers) => Cell::Number(numbers[row]),
            Self::Text(texts) => texts[row].as_deref().map_or(Cell::Missing, Cell::Text),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(texts) => texts.len(),
        }
    }
}

impl Table {
    /// A table with no columns yet.
    pub fn new(name: &str, title: &str) -> Self {
        Self { name: name.into(), title: title.into(), columns: Vec::new() }
    }

    /// Adds a column.
    #[must_use]
    pub fn column(mut self, name: &str, values: Values) -> Self {
        assert!(self.columns.is_empty() || values.len() == self.rows(), "column {name} has another length");
        self.columns.push(Column { name: name.into(), values });
        self
    }

    /// Adds a column of numbers.
    #[must_use]
    #[inline(never)]
    pub fn numbers(self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.column(name, Values::Numbers(values.into_iter().collect()))
    }

    /// Adds a column of whole numbers.
    #[must_use]
    pub fn counts(self, name: &str, values: impl IntoIterator<Item = usize>) -> Self {
        self.numbers(name, values.into_iter().map(|count| count as f64))
    }

    /// Adds a column of text.
    #[must_use]
    pub fn text<S: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = S>) -> Self {
        self.optional_text(name, values.into_iter().map(Some))
    }

    /// Adds a column of text that may be missing.
    #[must_use]
    #[inline(never)]
    pub fn optional_text<S: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = Option<S>>) -> Self {
        self.column(name, Values::Text(values.into_iter().map(|text| Some(text?.as_ref().to_owned())).collect()))
    }

    /// Adds each column of `matrix` under its name, as a wide table has its samples.
    #[must_use]
    pub fn matrix<S: AsRef<str>>(self, names: impl IntoIterator<Item = S>, matrix: ArrayView2<f64>) -> Self {
        let columns = names.into_iter().zip(matrix.columns());
        columns.fold(self, |table, (name, column)| table.column(name.as_ref(), Values::Numbers(column.to_vec())))
    }

    /// The given rows, in the given order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        self.columns.iter().fold(Self::new(&self.name, &self.title), |table, Column { name, values }| match values {
            Values::Numbers(numbers) => table.numbers(name, rows.iter().map(|&row| numbers[row])),
            Values::Text(texts) => table.optional_text(name, rows.iter().map(|&row| texts[row].as_ref())),
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// The values of the column with this name.
    pub fn values(&self, name: &str) -> Option<&Values> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }
}
