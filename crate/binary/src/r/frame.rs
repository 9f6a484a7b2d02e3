//! R's data frames, tibbles, and Bioconductor's DataFrame.

use rustc_hash::FxHashMap;
use setwise_data::{Contents, DecodedMatrix, DecodedValues, SampleSheet, SheetColumn, limits};
use setwise_report::{Error, Result};

use super::object::{Object, Value};
use crate::choice;

pub(super) struct Frame<'a> {
    rows: usize,
    /// Absent if the rows are only numbered.
    pub row_names: Option<Vec<String>>,
    /// The columns that are plain vectors or factors.
    pub columns: Vec<(String, &'a Object)>,
}

impl<'a> Frame<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        let (list, row_names) = match object.attribute("nrows") {
            Some(_) => (object.attribute("listData")?, object.attribute("rownames")),
            None => (Some(object).filter(|object| object.inherits("data.frame"))?, object.attribute("row.names")),
        };
        let row_names = row_names.and_then(Object::names);
        let mut columns = list.elements();
        columns.retain(|(_, column)| {
            matches!(column.value, Value::Logical(_) | Value::Integer(_) | Value::Real(_) | Value::Character(_))
        });
        let rows =
            row_names.as_ref().map(Vec::len).or(columns.iter().map(|(_, column)| column.len()).min()).unwrap_or(0);
        columns.retain(|(_, column)| column.len() == rows);
        Some(Self { rows, row_names, columns })
    }

    /// How many values it holds.
    pub fn size(&self) -> usize {
        self.rows * self.columns.len()
    }

    /// The table as tab-separated text.
    pub fn text(&self) -> Result<String> {
        limits::DENSE_VALUES.check(self.size() as u64)?;
        let mut text = String::new();
        let mut add_line = |cells: &mut dyn Iterator<Item = Option<String>>| {
            let quoted = |cell: String| match cell.contains(['\t', '\n', '\r', '"']) {
                true => format!("\"{}\"", cell.replace('"', "\"\"")),
                false => cell,
            };
            text += &cells.map(|cell| cell.map_or("NA".into(), quoted)).collect::<Vec<_>>().join("\t");
            text.push('\n');
            limits::WORKBOOK.check(text.len() as u64)
        };
        let corner = self.row_names.iter().map(|_| String::new());
        add_line(&mut corner.chain(self.columns.iter().map(|(name, _)| name.clone())).map(Some))?;
        for row in 0..self.rows {
            let name = self.row_names.iter().map(|names| Some(names[row].clone()));
            add_line(&mut name.chain(self.columns.iter().map(|(_, column)| column.text(row))))?;
        }
        Ok(text)
    }

    pub fn numeric_names(&self) -> Vec<String> {
        self.columns.iter().filter(|(_, column)| column.is_numeric()).map(|(name, _)| name.clone()).collect()
    }

    fn strings(&self, column: &Object) -> Vec<String> {
        (0..self.rows).map(|row| column.text(row).unwrap_or_default()).collect()
    }

    /// Whatever may name the rows: the row names, then each column of text.
    fn labels(&self) -> impl Iterator<Item = (Option<&str>, Vec<String>)> {
        let texts = self.columns.iter().filter(|(_, column)| !column.is_numeric());
        let columns = texts.map(|(name, column)| (Some(name.as_str()), self.strings(column)));
        self.row_names.clone().map(|names| (None, names)).into_iter().chain(columns)
    }

    /// The numeric columns as a matrix.
    pub fn matrix(&self, contents: Contents) -> Result<DecodedMatrix> {
        let (_, genes) = self.labels().next().filter(|_| self.rows > 0).ok_or_else(|| {
            Error::new("The rows of the data frame have no names.", "Give it row names, or a column of genes.")
        })?;
        let columns: Vec<&Object> = self.columns.iter().map(|column| column.1).filter(|it| it.is_numeric()).collect();
        let values = (0..self.rows).flat_map(|row| columns.iter().map(move |column| column.number(row))).collect();
        Ok(DecodedMatrix {
            other_ids: self.other_ids(genes.len()),
            genes,
            sheet: SampleSheet { samples: self.numeric_names(), columns: Vec::new() },
            values: DecodedValues::Dense(values),
            embedding: None,
            holds_cells: false,
            only_scaled: false,
            contents,
        })
    }

    /// A second identifier for each of so many genes, or nothing.
    pub fn other_ids(&self, genes: usize) -> Vec<String> {
        let name = choice::other_ids(self.columns.iter().map(|(name, _)| name.as_str()));
        let column = self.columns.iter().find(|column| Some(column.0.as_str()) == name && self.rows == genes);
        column.map_or_else(Vec::new, |(_, column)| self.strings(column))
    }

    /// The frame as the sheet of these samples, if it names most of them.
    pub fn sheet_for(&self, samples: &[String]) -> Option<SampleSheet> {
        self.labels().find_map(|(id_column, names)| {
            let rows = rows_of(samples, &names);
            let is_sheet = 2 * rows.iter().flatten().count() > samples.len();
            let mut sheet = is_sheet.then(|| self.sheet(samples.to_vec(), &rows))?;
            sheet.columns.retain(|column| Some(column.name.as_str()) != id_column);
            Some(sheet)
        })
    }

    /// The frame as the sheet of an object's `samples`: by name, or else in order, as its class requires.
    pub fn own_sheet(&self, samples: Vec<String>) -> SampleSheet {
        let mut rows = rows_of(&samples, self.row_names.as_deref().unwrap_or_default());
        if self.rows == samples.len() && rows.contains(&None) {
            rows = (0..self.rows).map(Some).collect();
        }
        self.sheet(samples, &rows)
    }

    fn sheet(&self, samples: Vec<String>, rows: &[Option<usize>]) -> SampleSheet {
        let column = |(name, column): &(String, &Object)| SheetColumn {
            name: name.clone(),
            values: rows.iter().map(|&row| column.text(row?).filter(|text| !text.trim().is_empty())).collect(),
        };
        SampleSheet { samples, columns: self.columns.iter().map(column).collect() }
    }
}

/// The index of each of `wanted` among `names`.
pub(super) fn rows_of(wanted: &[String], names: &[String]) -> Vec<Option<usize>> {
    let rows: FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    wanted.iter().map(|name| rows.get(name).copied()).collect()
}
