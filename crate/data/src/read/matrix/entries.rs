//! Parses the entries of a Matrix Market file.

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, packed};

use super::plain;
use crate::{SparseBuilder, table::quoted};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EntryParser {
    /// The declared numbers of rows and columns.
    pub shape: (u64, u64),
    pub genes_in_columns: bool,
}

/// Parsed entries, counted from 0. Values are held as `f32` for as long as that loses nothing, as with counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Entries {
    #[serde(with = "packed")]
    pub genes: Vec<u32>,
    /// The samples, as pairs of a sample and the number of entries in a row that belong to it.
    #[serde(with = "packed")]
    sample_runs: Vec<[u32; 2]>,
    #[serde(with = "packed")]
    narrow: Vec<f32>,
    /// The values from the first one that needs `f64`.
    #[serde(with = "packed")]
    wide: Vec<f64>,
}

impl Entries {
    fn push(&mut self, gene: u32, sample: u32, value: f64) {
        self.genes.push(gene);
        match self.sample_runs.last_mut() {
            Some([last, length]) if *last == sample => *length += 1,
            _ => self.sample_runs.push([sample, 1]),
        }
        if self.wide.is_empty() && f64::from(value as f32) == value {
            self.narrow.push(value as f32);
        } else {
            self.wide.push(value);
        }
    }

    /// Adds to the number of entries of each gene.
    #[inline(never)]
    pub fn count_genes(&self, counts: &mut [usize]) {
        self.genes.iter().for_each(|&gene| counts[gene as usize] += 1);
    }

    /// Adds the entries of the genes that have `rows`.
    #[inline(never)]
    pub fn add_to(&self, matrix: &mut SparseBuilder, rows: &[Option<usize>]) {
        let value = |entry: usize| {
            self.narrow.get(entry).map_or_else(|| self.wide[entry - self.narrow.len()], |&value| value.into())
        };
        let mut genes = self.genes.iter().enumerate();
        for &[sample, length] in &self.sample_runs {
            for (entry, &gene) in genes.by_ref().take(length as usize) {
                if let Some(row) = rows[gene as usize] {
                    matrix.push(row, sample, value(entry));
                }
            }
        }
    }
}

impl EntryParser {
    pub fn parse(&self, text: &str, first_line: u64) -> Result<Entries> {
        let (mut entries, mut position, mut line) = (Entries::default(), 0, first_line);
        while position < text.len() {
            let (entry, next) = match plain_entry(text.as_bytes(), position) {
                Some((entry, next)) => (Some(entry), next),
                None => any_entry(text, position).map_err(|error| error.at_line(line))?,
            };
            if let Some((row, column, value)) = entry {
                if !(1..=self.shape.0).contains(&row) || !(1..=self.shape.1).contains(&column) {
                    let cause = format!(
                        "Row {row}, column {column} lies outside the declared {} by {}.",
                        self.shape.0, self.shape.1
                    );
                    return Err(Error::new(cause, "Export the matrix again.").at_line(line));
                }
                let (gene, sample) = if self.genes_in_columns { (column, row) } else { (row, column) };
                entries.push(gene as u32 - 1, sample as u32 - 1, value);
            }
            (position, line) = (next, line + 1);
        }
        Ok(entries)
    }
}

type Entry = (u64, u64, f64);

#[inline]
fn plain_entry(text: &[u8], start: usize) -> Option<(Entry, usize)> {
    let index = |start: usize| {
        let mut value = 0;
        let end = plain::digits(text, start, &mut value);
        ((1..10).contains(&(end - start)) && text.get(end) == Some(&b' ')).then_some((value, end + 1))
    };
    let (row, position) = index(start)?;
    let (column, position) = index(position)?;
    let (value, position) = plain::number(text, position, b'.')?;
    Some(((row, column, value), plain::next_line(text, position)?))
}

/// Reads a line with any spacing. It may be blank or a remark.
fn any_entry(text: &str, start: usize) -> Result<(Option<Entry>, usize)> {
    let line = text[start..].split(['\n', '\r']).next().unwrap_or("");
    let next = plain::next_line(text.as_bytes(), start + line.len()).unwrap_or(text.len());
    let entry = match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => return Ok((None, next)),
        [first, ..] if first.starts_with('%') => return Ok((None, next)),
        [row, column, value] => {
            let value = value.parse().ok().filter(|value: &f64| value.is_finite());
            row.parse().ok().zip(column.parse().ok()).zip(value).map(|((row, column), value)| (row, column, value))
        }
        _ => None,
    };
    let cause = || format!("{} is not a row, a column and a finite value.", quoted(line));
    entry.map(|entry| (Some(entry), next)).ok_or_else(|| Error::new(cause(), "Export or download the matrix again."))
}
