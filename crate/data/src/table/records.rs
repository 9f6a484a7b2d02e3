//! Records of delimited text, one at a time, with their line numbers.

use std::borrow::Cow;

use setwise_report::{Error, Result};
use unicode_normalization::UnicodeNormalization;

use super::Row;

/// A cursor over the records that are not blank.
pub(crate) struct Records<'a> {
    text: &'a [u8],
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
    /// Where the current record starts.
    start: usize,
    line: u64,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8, first_line: u64) -> Self {
        let text = text.as_bytes();
        let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
        Self { text, delimiter, reader, record: csv::StringRecord::new(), start: 0, line: first_line }
    }

    /// Moves to the next record. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let end = self.end();
            if !self.reader.read_record(&mut self.record).map_err(Error::internal)? {
                return Ok(false);
            }
            let start = end + self.text[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            self.line += line_ends(&self.text[self.start..start]);
            self.start = start;
            if self.swallowed_rows() {
                let cause = "A quotation mark opens a cell here and is not closed on this line.";
                return Err(Error::new(cause, "Remove the mark, or close it.").at_line(self.line));
            }
            if self.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
    }

    /// Whether a quoted cell runs over line ends and holds what look like other cells.
    fn swallowed_rows(&self) -> bool {
        let breaks = |text: &str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        let separates = |pair: &[u8]| pair[0] == self.delimiter && pair[0] != b' ' && pair[1] != b' ';
        breaks(self.record.as_slice())
            && self.record.iter().any(|cell| breaks(cell) && cell.as_bytes().windows(2).any(separates))
    }

    /// The line on which the current record starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    fn end(&self) -> usize {
        self.reader.position().byte() as usize
    }

    /// The current record's cells as they are written. A run of spaces is one separator.
    pub fn raw_cells(&self) -> impl Iterator<Item = &str> + Clone {
        let unnamed_corner = self.text[self.start..].starts_with(b"\"\"");
        let kept = move |&(column, cell): &(usize, &str)| {
            self.delimiter != b' ' || !cell.is_empty() || (column == 0 && unnamed_corner)
        };
        self.record.iter().enumerate().filter(kept).map(|(_, cell)| cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.raw_cells().map(tidy)
    }

    pub fn row(&self) -> Row {
        Row { line: self.line, cells: self.cells().map(Cow::into_owned).collect() }
    }
}

/// The number of line ends: LF, CRLF or a lone CR.
pub(crate) fn line_ends(text: &[u8]) -> u64 {
    let lone = memchr::memchr_iter(b'\r', text).filter(|&index| text.get(index + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone.count()) as u64
}

/// A cell without what cannot be seen: outer spaces, control characters, and differences in how accents are stored.
pub(crate) fn tidy(cell: &str) -> Cow<'_, str> {
    if cell.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"' && byte != b'\'') {
        return cell.into();
    }
    let invisible = |letter: char| letter.is_control() || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{ad}');
    let spaced = cell.nfc().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    let visible: String = spaced.filter(|&letter| !invisible(letter)).collect();
    let trimmed = visible.trim();
    // A space after the separator hides a cell's quotation marks from the csv crate.
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' '));
    // These two keep a spreadsheet from making a date of a name.
    let formula = trimmed.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let escaped = trimmed.strip_prefix('\'').map(|rest| rest.strip_suffix('\'').unwrap_or(rest));
    unquoted.or(formula).or(escaped).unwrap_or(trimmed).to_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, delimiter: u8) -> Result<Vec<(u64, String)>> {
        let (mut records, mut rows) = (Records::new(text, delimiter, 1), Vec::new());
        while records.advance()? {
            rows.push((records.line(), records.row().cells.join("|")));
        }
        Ok(rows)
    }

    #[test]
    fn lines_are_counted_through_blank_rows_and_any_line_end() {
        let found = rows("a,b\r\n\r\n , \n\"c\nd\", e\u{a0}\rf,Zu\u{308}rich", b',').unwrap();
        assert_eq!(found, [(1, "a|b".into()), (4, "c d|e".into()), (6, "f|Zürich".into())]);
    }

    #[test]
    fn an_open_quotation_mark_does_not_swallow_rows() {
        assert_eq!(rows("a\tb\nA\t\"x\t1\nB\ty\"\t2\n", b'\t').unwrap_err().location.line, Some(2));
    }
}
