//! Numbers as people and programs write them.

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Notes, Result};

use super::quoted;
use crate::{DecimalMark, Setting};

/// Whether a cell says that it has no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    const SPELLINGS: [&str; 14] = [
        "",
        "NA",
        "N/A",
        "NaN",
        "NULL",
        "<NA>",
        "#N/A",
        "#NUM!",
        "#DIV/0!",
        "#VALUE!",
        "#REF!",
        "#NAME?",
        "#NULL!",
        "[Not Available]",
    ];
    matches!(cell.as_bytes(), [] | [b'N' | b'n' | b'<' | b'#' | b'[', ..])
        && SPELLINGS.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling))
}

/// The same where a number or a gene is expected. Among words, `None` and `-` can be values.
pub(crate) fn is_blank(cell: &str) -> bool {
    is_missing(cell) || matches!(cell, "None" | "-" | "--" | "---" | "." | "?")
}

/// Whether a cell is a number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    let are_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    // Most cells are settled without reading their value.
    cell.as_bytes().splitn(2, |&byte| byte == b'.').all(are_digits)
        || (!is_blank(cell)
            && [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| read_as(cell, mark).is_some()))
}

/// Reads a number whose thousands may be set apart by the other mark, a space or an apostrophe.
fn read_as(cell: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    if !cell.contains(other)
        && let Ok(number) = fast_float2::parse(cell)
    {
        return Some(number);
    }
    if !cell.starts_with(|first: char| first.is_ascii_digit() || "+-−.,".contains(first)) {
        return None;
    }
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, ""));
    let separators = [other, ' ', '\'', '’'];
    if let Some((first, rest)) = whole.trim_start_matches(['+', '-', '−']).split_once(separators) {
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&first.len()) || first.starts_with('0') || !rest.split(separators).all(is_group) {
            return None;
        }
    }
    let point = if whole.len() < cell.len() { "." } else { "" };
    fast_float2::parse(format!("{}{point}{fraction}", whole.replace(separators, "")).replace('−', "-")).ok()
}

/// How one file writes its numbers. With no mark known, a point is a decimal point and a comma is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Notation(pub Option<DecimalMark>);

impl Notation {
    /// Finds the decimal mark from cells that can be read in only one way, and refuses to guess at `1,234`.
    pub fn recognise<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8, notes: &mut Notes) -> Result<Self> {
        const ENOUGH: usize = 200;
        let (mut points, mut commas, mut hundreds, mut unclear) = (0, 0, 0, Vec::new());
        for cell in cells {
            if !cell.contains(['.', ',']) {
                hundreds += usize::from(cell.len() == 3 && is_number(cell));
                continue;
            }
            match (read_as(cell, DecimalMark::Point), read_as(cell, DecimalMark::Comma)) {
                (Some(_), Some(_)) => unclear.push(cell),
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                (None, None) => {}
            }
            if points + commas == ENOUGH {
                break;
            }
        }
        let with_comma = unclear.iter().find(|cell| cell.contains(','));
        // Whole numbers below 1,000 beside nothing but three "decimals" are the sign of grouped thousands.
        let grouped = hundreds > 0 && 50 * hundreds >= unclear.len();
        let mark = match (with_comma, unclear.first()) {
            _ if commas > points => DecimalMark::Comma,
            _ if points > 0 => DecimalMark::Point,
            (_, None) => return Ok(Self(None)),
            (Some(_), _) if grouped && delimiter != b';' => DecimalMark::Point,
            (Some(_), _) if !grouped && delimiter == b';' => DecimalMark::Comma,
            (None, _) if !grouped || unclear.len() < 5 => DecimalMark::Point,
            (Some(cell), _) | (None, Some(cell)) => return Err(ambiguous(cell)),
        };
        match (mark, with_comma) {
            (DecimalMark::Comma, _) => notes.info("Commas in numbers were read as decimal marks."),
            (_, Some(cell)) => notes.info(format!("Commas in numbers such as {cell} were read as marking thousands.")),
            _ => {}
        }
        Ok(Self(Some(mark)))
    }

    /// The cell's value: NaN if it is missing, `None` if it is not a number.
    pub fn read(self, cell: &str) -> Option<f64> {
        let number = match self.0 {
            None if cell.contains(',') => None,
            mark => read_as(cell, mark.unwrap_or(DecimalMark::Point)),
        };
        number.or_else(|| is_blank(cell).then_some(f64::NAN))
    }

    /// The cell's value, or a refusal that says where the cell is.
    pub fn require(self, cell: &str, line: u64, column: usize) -> Result<f64> {
        self.read(cell).ok_or_else(|| {
            let error = if is_number(cell) {
                Error::new(
                    format!("{} does not have the decimal mark of the file's other numbers.", quoted(cell)),
                    format!("Correct the cell, or choose the file's {}.", Setting::Decimal),
                )
            } else {
                let remedy = "Correct the cell, or write NA if the value is missing.";
                Error::new(format!("{} is not a number.", quoted(cell)), remedy)
            };
            error.at_line(line).at_column(column as u32 + 1)
        })
    }
}

fn ambiguous(cell: &str) -> Error {
    Error::new(
        format!("In numbers such as {}, the mark could be a decimal mark or a thousands separator.", quoted(cell)),
        format!("Choose point or comma as the file's {}, or save it without thousands separators.", Setting::Decimal),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(cells: &[&str], delimiter: u8) -> Result<Vec<f64>> {
        let notation = Notation::recognise(cells.iter().copied(), delimiter, &mut Notes::default())?;
        cells.iter().map(|cell| notation.require(cell, 1, 0)).collect()
    }

    #[test]
    fn the_mark_follows_the_cells_that_have_one_reading() {
        assert_eq!(
            read_all(&["10,611", "10,22", "1.234,5", "−1,5E-2"], b'\t').unwrap(),
            [10.611, 10.22, 1234.5, -0.015]
        );
        assert_eq!(read_all(&["1,521", "952", "1 234"], b',').unwrap(), [1521.0, 952.0, 1234.0]);
        assert_eq!(read_all(&["1.521", "2.250", "0"], b'\t').unwrap(), [1.521, 2.25, 0.0]);
    }

    #[test]
    fn two_readings_and_mixed_marks_are_refused() {
        assert!(read_all(&["1,521", "2,007"], b'\t').unwrap_err().cause.contains("thousands"));
        assert!(read_all(&["1.521", "952", "2.007", "3.527", "3.734", "1.380"], b';').is_err());
        assert!(read_all(&["1.5", "2.5", "3,5"], b'\t').unwrap_err().cause.contains("3,5"));
    }
}
