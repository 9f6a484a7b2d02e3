//! Parses the body of a delimited matrix.

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, packed};
use smol_str::SmolStr;

use super::plain;
use crate::{
    DecimalMark,
    table::{Frame, Records, Row, is_comment, names, number::Notation, quoted, tidy},
};

/// What becomes of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Use {
    Value,
    Id,
    /// Kept as text.
    Text,
    Skipped,
    /// Unnamed, and empty as far as was seen.
    Margin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RowParser {
    pub delimiter: u8,
    pub notation: Notation,
    pub uses: Vec<Use>,
}

/// Parsed rows. With a file for each sample, every name comes hundreds of times, so short ones take no allocation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rows {
    pub ids: Vec<SmolStr>,
    /// The columns kept as text, row by row.
    pub texts: Vec<SmolStr>,
    #[serde(with = "packed")]
    pub values: Vec<f64>,
    /// The names of the rows that were left out as summaries.
    pub summaries: Vec<String>,
    pub missing: usize,
    /// How many infinite values were made missing.
    pub infinite: usize,
}

impl Rows {
    fn push(&mut self, value: f64) {
        self.missing += usize::from(value.is_nan());
        self.infinite += usize::from(value.is_infinite());
        self.values.push(if value.is_finite() { value } else { f64::NAN });
    }
}

impl RowParser {
    pub fn id_column(&self) -> usize {
        self.uses.iter().position(|&used| used == Use::Id).unwrap_or(0)
    }

    /// Takes ordinary rows by the fast path, and from the first other row on, all by the csv crate.
    pub fn parse(&self, text: &str, first_line: u64) -> Result<Rows> {
        let mut rows = Rows { values: Vec::with_capacity(text.len() / 7), ..Rows::default() };
        let mut index = 0;
        while index < text.len() {
            let before = (rows.ids.len(), rows.texts.len(), rows.values.len(), rows.missing, rows.infinite);
            if let Some(next) = self.plain_row(text, index, &mut rows) {
                index = next;
                continue;
            }
            rows.ids.truncate(before.0);
            rows.texts.truncate(before.1);
            rows.values.truncate(before.2);
            (rows.missing, rows.infinite) = (before.3, before.4);
            let mut records = Records::new(&text[index..], self.delimiter, first_line + before.0 as u64);
            while records.advance()? {
                self.any_row(&records.row(), &mut rows)?;
            }
            break;
        }
        Ok(rows)
    }

    /// Reads a complete row that fills one line, and returns the start of the next.
    #[inline(never)]
    fn plain_row(&self, text: &str, start: usize, rows: &mut Rows) -> Option<usize> {
        let bytes = text.as_bytes();
        let mark = match self.notation.0 {
            Some(DecimalMark::Comma) if self.delimiter == b',' => return None,
            Some(DecimalMark::Comma) => b',',
            _ => b'.',
        };
        if matches!(bytes[start..], [b'#' | b'!' | b'`' | b' ', ..] | [b'"', b'#' | b'!' | b'`', ..]) {
            return None;
        }
        let ends_cell = |index: usize| {
            bytes.get(index).is_none_or(|&byte| byte == self.delimiter || byte == b'\n' || byte == b'\r')
        };
        let (mut index, first_value) = (start, rows.values.len());
        for (column, &used) in self.uses.iter().enumerate() {
            if column > 0 {
                if bytes.get(index) != Some(&self.delimiter) {
                    return None;
                }
                index += 1;
            }
            if used == Use::Value
                && let Some((value, end)) = plain::number(bytes, index, mark)
                && ends_cell(end)
            {
                rows.values.push(value);
                index = end;
            } else {
                index = self.plain_cell(text, index, used, rows)?;
            }
        }
        // A row with no values may be a footnote.
        plain::next_line(bytes, index).filter(|_| {
            !rows.values[first_value..].iter().all(|value| value.is_nan())
                || !rows.ids.last().is_some_and(|id| id.contains(' '))
        })
    }

    #[inline(never)]
    fn plain_cell(&self, text: &str, start: usize, used: Use, rows: &mut Rows) -> Option<usize> {
        let (cell, end) = plain::cell(text, start, self.delimiter)?;
        match used {
            Use::Value => rows.push(self.notation.read(&tidy(cell))?),
            Use::Id => rows.ids.push(Some(tidy(cell)).filter(|id| !id.is_empty() && !names::is_summary(id))?.into()),
            Use::Text => rows.texts.push(tidy(cell).into()),
            Use::Margin if !cell.is_empty() => return None,
            Use::Margin | Use::Skipped => {}
        }
        Some(end)
    }

    fn any_row(&self, row: &Row, rows: &mut Rows) -> Result<()> {
        let id = row.cell(self.id_column());
        if is_comment(row.cell(0)) {
            return Ok(());
        }
        if names::is_summary(id) || row.is_footnote() {
            rows.summaries.extend(row.filled().find(|&cell| cell == id || id.is_empty()).map(quoted));
            return Ok(());
        }
        let needed = self.uses.iter().rposition(|&used| used != Use::Margin).map_or(0, |last| last + 1);
        if row.cells.len() < needed || row.cells.iter().skip(self.uses.len()).any(|cell| !cell.is_empty()) {
            return Err(Frame::ragged(row, needed));
        }
        for (column, (cell, used)) in row.cells.iter().zip(&self.uses).enumerate() {
            match used {
                Use::Value => rows.push(self.notation.require(cell, row.line, column)?),
                Use::Id => rows.ids.push(cell.into()),
                Use::Text => rows.texts.push(cell.into()),
                Use::Margin if !cell.is_empty() => {
                    let cause = format!("{} is in a column that has no name.", quoted(cell));
                    let error = Error::new(cause, "Remove the cell, or check that the row has not shifted.");
                    return Err(error.at_line(row.line).at_column(column as u32 + 1));
                }
                Use::Margin | Use::Skipped => {}
            }
        }
        Ok(())
    }
}
