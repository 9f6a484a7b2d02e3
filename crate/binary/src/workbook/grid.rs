//! The cells of one worksheet, gathered as rows of tab-separated text.

use std::{collections::BTreeMap, fmt::Write, ops::Range};

use calamine::{Data, Dimensions};
use setwise_data::limits;
use setwise_report::{Error, Result};

use super::damaged;

/// Rows of text in the making.
#[derive(Default)]
pub(super) struct Grid {
    /// Each row's text, and the column that it has reached.
    rows: Vec<(String, u32)>,
    width: u32,
    /// The first column with a value.
    left: Option<u32>,
}

impl Grid {
    pub fn cells(&self) -> u64 {
        self.rows.len() as u64 * u64::from(self.width)
    }

    /// Adds a cell, and returns the length of its text.
    pub fn add(&mut self, (row, column): (u32, u32), value: &Data, cells_before: u64) -> Result<usize> {
        if *value == Data::Empty {
            return Ok(0);
        }
        let rows = (u64::from(row) + 1).max(self.rows.len() as u64);
        self.width = self.width.max(column.saturating_add(1));
        self.left = Some(self.left.map_or(column, |left| left.min(column)));
        limits::ROWS.check(rows).and(limits::CELLS.check(cells_before + rows * u64::from(self.width)))?;
        self.rows.resize_with(rows as usize, Default::default);
        let (text, reached) = &mut self.rows[row as usize];
        if column < *reached || (column == *reached && !text.is_empty()) {
            return Err(damaged("its cells are out of order"));
        }
        text.extend((*reached..column).map(|_| '\t'));
        *reached = column;
        let before = text.len();
        write_value(value, text).map_err(Error::internal)?;
        Ok(text.len() - before)
    }

    /// Gives each cell of a merged range the value that it shows. A title, which is alone in its row, stays one cell.
    ///
    /// `spend` is told the length of the text that is added.
    pub fn fill(&mut self, merged: &[Dimensions], mut spend: impl FnMut(usize) -> Result<()>) -> Result<()> {
        let width = self.width as usize;
        let split = |text: &str| {
            let mut cells: Vec<String> = text.split('\t').map(String::from).collect();
            cells.resize(width, String::new());
            cells
        };
        let mut changed: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for Dimensions { start, end } in merged {
            let rows = start.0 as usize..self.rows.len().min((end.0 as usize).saturating_add(1));
            let columns = start.1 as usize..width.min((end.1 as usize).saturating_add(1));
            if rows.is_empty() || columns.is_empty() {
                continue;
            }
            let first = changed.entry(rows.start).or_insert_with(|| split(&self.rows[rows.start].0));
            let value = first[columns.start].clone();
            if first.iter().filter(|cell| !cell.is_empty()).nth(1).is_none() {
                continue;
            }
            spend((value.len() + 1).saturating_mul(rows.len() * columns.len()))?;
            for row in rows.filter(|&row| !self.rows[row].0.is_empty()) {
                let cells = &mut changed.entry(row).or_insert_with(|| split(&self.rows[row].0))[columns.clone()];
                cells.iter_mut().filter(|cell| cell.is_empty()).for_each(|cell| cell.clone_from(&value));
            }
        }
        for (row, cells) in changed.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())) {
            self.rows[row] = (cells.join("\t"), self.width - 1);
        }
        Ok(())
    }

    /// The text, with an empty line for each of the `hidden` rows, which are in order.
    ///
    /// Every other row is padded to the full width, and empty columns on the left are left out.
    pub fn text(&self, hidden: &[Range<u64>]) -> String {
        let mut text = String::new();
        for (index, (row, reached)) in (0..).zip(&self.rows) {
            let is_hidden =
                hidden.get(hidden.partition_point(|rows| rows.end <= index)).is_some_and(|rows| rows.contains(&index));
            if !row.is_empty() && !is_hidden {
                text += &row[self.left.unwrap_or(0) as usize..];
                text.extend((reached + 1..self.width).map(|_| '\t'));
            }
            text.push('\n');
        }
        text
    }
}

fn write_value(value: &Data, text: &mut String) -> std::fmt::Result {
    match value {
        Data::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => write!(text, "{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        Data::String(words) if words.contains(['\t', '\n', '\r', '"']) => {
            write!(text, "\"{}\"", words.replace(['\t', '\n', '\r'], " ").replace('"', "\"\""))
        }
        Data::Float(number) if *number != 0.0 && !(1e-5..1e16).contains(&number.abs()) => write!(text, "{number:e}"),
        // Counts are whole, and whole numbers are quicker to write.
        Data::Float(number) if number.fract() == 0.0 => write!(text, "{}", *number as i64),
        Data::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        other => write!(text, "{other}"),
    }
}
