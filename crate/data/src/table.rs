//! The one table reader that every layout is described on: delimited text to rows of tidy cells.

mod delimiter;
mod frame;
mod identifiers;
pub(crate) mod names;
pub(crate) mod number;
mod records;
pub(crate) mod stream;

pub(crate) use delimiter::recognise as recognise_delimiter;
pub(crate) use frame::{Frame, Kind};
pub(crate) use records::{Records, line_ends, tidy};
use setwise_report::{Notes, Result};

use crate::{
    Corrections, DecimalMark, Source, limits,
    text::{self, Extent, Text},
};

/// How many rows are looked at to recognise a layout.
pub(crate) const SAMPLED_ROWS: usize = 200;

/// Fewer rows will do once they have this many cells.
const SAMPLED_CELLS: u64 = 6_000;

/// One row that is not blank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    /// The cell in `column`, which is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Whether the row is nothing but a phrase.
    pub fn is_footnote(&self) -> bool {
        self.cell(0).contains(' ') && self.filled().count() == 1
    }

    pub fn is_comment(&self) -> bool {
        is_comment(self.cell(0))
    }
}

/// Whether a row that starts with this cell is a remark. A spreadsheet's `#N/A` is not one.
pub(crate) fn is_comment(first_cell: &str) -> bool {
    (first_cell.starts_with(['#', '!']) && !number::is_missing(first_cell)) || first_cell.starts_with("```")
}

/// The rows of a file, or of its head.
#[derive(Clone)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    pub delimiter: u8,
    /// The decimal mark, where it need not be recognised.
    pub decimal: Option<DecimalMark>,
}

impl Table {
    pub fn read(source: &Source, corrections: &Corrections, extent: Extent, notes: &mut Notes) -> Result<Self> {
        Self::parse(&Text::read(source, corrections, extent, notes)?, corrections, extent)
    }

    pub fn parse(text: &Text, corrections: &Corrections, extent: Extent) -> Result<Self> {
        let delimiter = recognise_delimiter(text);
        if extent == Extent::Whole && delimiter != b' ' {
            // Counting is far cheaper than holding that many cells to find out.
            limits::CELLS.check(memchr::memchr2_iter(delimiter, b'\n', text.text.as_bytes()).count() as u64)?;
        }
        let mut records = Records::new(&text.text, delimiter, 1);
        let (mut rows, mut cells, mut sampled) = (Vec::new(), 0, 0);
        while extent == Extent::Whole || sampled < if cells < SAMPLED_CELLS { SAMPLED_ROWS } else { text::HEAD_LINES } {
            let row = match records.advance() {
                Ok(true) => records.row(),
                // The head may end inside a quoted cell.
                Err(_) if !text.complete => break,
                Err(error) => return Err(error),
                Ok(false) => break,
            };
            sampled += usize::from(!row.is_comment());
            cells += if row.is_comment() && extent == Extent::Head { 0 } else { row.cells.len() as u64 };
            limits::CELLS.check(cells).and(limits::ROWS.check(rows.len() as u64))?;
            rows.push(row);
        }
        if rows.is_empty() {
            return Err(text::empty());
        }
        // A worksheet's numbers are written with a point, unless they were stored as text.
        let has_comma = |row: &Row| row.filled().any(|cell| cell.contains(',') && number::is_number(cell));
        let is_plain_worksheet = text.worksheet.is_some() && !rows.iter().any(has_comma);
        let decimal = corrections.decimal.or(is_plain_worksheet.then_some(DecimalMark::Point));
        Ok(Self { rows, delimiter, decimal })
    }
}

/// The value that occurs most often; the largest, if several do.
pub(crate) fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

/// Whether more than half of the items pass the test.
pub(crate) fn mostly<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    items.into_iter().map(|item| if test(item) { 1 } else { -1 }).sum::<i64>() > 0
}

/// The first name that has occurred before.
#[inline(never)]
pub(crate) fn first_repeat<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.into_iter().find(|name| !seen.insert(*name))
}

/// A cell in quotation marks for a message, cut short if it is long.
pub(crate) fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).collect();
    format!("\"{shown}{}\"", if shown.len() < cell.len() { "…" } else { "" })
}
