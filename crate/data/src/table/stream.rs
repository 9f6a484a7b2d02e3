//! The lines of a table that may be too large to hold, of which a reader keeps only a few cells.

use std::ops::ControlFlow;

use setwise_report::Result;

use super::is_comment;
use crate::{
    Source, limits,
    text::{self, PIECE, TextStream},
};

/// Gives `visit` each line that is not blank, with its number, until it breaks. Its refusals get the line's number.
pub(crate) fn for_each_line(
    source: &Source,
    visit: &mut dyn FnMut(u64, &str) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut stream = TextStream::open(source, PIECE)?;
    let mut bytes = Vec::new();
    let mut number = 0;
    loop {
        let has_more = stream.append(PIECE, &mut bytes)?;
        let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
        let end = if has_more { memchr::memrchr(line_end, &bytes).map_or(0, |last| last + 1) } else { bytes.len() };
        limits::LINE.check((bytes.len() - end) as u64)?;
        for line in text::decode(&bytes[..end]).0.split_terminator(char::from(line_end)) {
            number += 1;
            let line = line.trim_end_matches('\r');
            if !line.trim_start().is_empty() && visit(number, line).map_err(|error| error.at_line(number))?.is_break() {
                return Ok(());
            }
        }
        if !has_more {
            return Ok(());
        }
        bytes.drain(..end);
    }
}

/// As [`for_each_line`], for the cells of the rows from `first_line` on. Remarks and empty rows are skipped.
pub(crate) fn for_each_row(
    source: &Source,
    delimiter: u8,
    first_line: u64,
    visit: &mut dyn FnMut(u64, &[&str]) -> Result<()>,
) -> Result<()> {
    for_each_line(source, &mut |number, line| {
        let cells = split(line, delimiter);
        if number >= first_line && !is_comment(cells[0]) && cells.iter().any(|cell| !cell.is_empty()) {
            visit(number, &cells)?;
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// The cells of one line, without outer spaces and quotation marks. A mark that is never closed is part of its cell.
pub(crate) fn split(mut line: &str, delimiter: u8) -> Vec<&str> {
    let mut cells = Vec::with_capacity(32);
    loop {
        let bytes = line.as_bytes();
        let ends_cell = |&quote: &usize| quote > 0 && bytes.get(quote + 1).is_none_or(|&next| next == delimiter);
        // Inside a cell a mark is doubled, so only an even number of them closes it.
        let closing = line
            .starts_with('"')
            .then(|| memchr::memchr_iter(b'"', bytes).skip(1).step_by(2).find(ends_cell))
            .flatten();
        let end = closing.map_or_else(|| memchr::memchr(delimiter, bytes).unwrap_or(line.len()), |quote| quote + 1);
        cells.push(closing.map_or(&line[..end], |quote| &line[1..quote]).trim());
        let Some(rest) = line.get(end + 1..) else { return cells };
        line = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_quotation_holds_separators() {
        assert_eq!(split(r#""a,b", c,"d "",e""",,"f,g"#, b','), ["a,b", "c", r#"d "",e"""#, "", "\"f", "g"]);
    }

    #[test]
    fn lines_keep_their_numbers_across_pieces() {
        let source = Source::from_bytes("a.txt", "some text\r\n\r\n".repeat(PIECE / 5).into_bytes());
        let mut expected = (1..).step_by(2);
        for_each_line(&source, &mut |number, line| {
            assert_eq!((Some(number), line), (expected.next(), "some text"));
            Ok(ControlFlow::Continue(()))
        })
        .unwrap();
        assert_eq!(expected.next(), Some(2 * (PIECE / 5) as u64 + 1));
    }
}
