//! Cuts files into pieces that end where a record does. Where the cuts fall depends only on the file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use setwise_report::{Result, packed};

use super::{
    entries::{Entries, EntryParser},
    rows::{RowParser, Rows},
};
use crate::{
    Source, limits,
    table::line_ends,
    text::{self, PIECE, TextStream},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Parser {
    Rows(RowParser),
    Entries(EntryParser),
}

/// One file, with how to parse its body.
pub(super) struct Part {
    pub source: Source,
    pub parser: Arc<Parser>,
    /// The line on which the body starts.
    pub first_line: u64,
}

/// About a megabyte of a file's text, with all that is needed to parse it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    parser: Arc<Parser>,
    file: String,
    part: usize,
    first_line: u64,
    /// The share of its file, and of all files, that ends with this chunk.
    shares: (f64, f64),
    #[serde(with = "packed")]
    text: Vec<u8>,
}

/// The values of one chunk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub(super) part: usize,
    /// The share of its file that ends with this block.
    pub(super) share: f64,
    pub(super) not_utf8: bool,
    pub(super) content: Content,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Content {
    Rows(Rows),
    Entries(Entries),
}

impl Chunk {
    /// How far the reading has come with this chunk, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.shares.1
    }

    /// Turns the text into values.
    pub fn parse(&self) -> Result<Block> {
        let (text, not_utf8) = text::decode(&self.text);
        let content = match &*self.parser {
            Parser::Rows(parser) => parser.parse(&text, self.first_line).map(Content::Rows),
            Parser::Entries(parser) => parser.parse(&text, self.first_line).map(Content::Entries),
        };
        let content = content.map_err(|error| error.in_file(&self.file))?;
        Ok(Block { part: self.part, share: self.shares.0, not_utf8, content })
    }
}

/// The chunks of a matrix's files, in order. It ends after its first error.
pub struct Chunks {
    parts: Vec<Part>,
    current: usize,
    stream: Option<TextStream>,
    /// What was read past the last cut.
    rest: Vec<u8>,
    line: u64,
}

impl Chunks {
    pub(super) fn new(parts: Vec<Part>) -> Self {
        Self { parts, current: 0, stream: None, rest: Vec::new(), line: 1 }
    }

    fn read(&mut self) -> Result<Chunk> {
        let (number, part) = (self.current, &self.parts[self.current]);
        let mut stream = self.stream.take().map_or_else(|| TextStream::open(&part.source, PIECE), Ok)?;
        let delimiter = if let Parser::Rows(parser) = &*part.parser { parser.delimiter } else { b' ' };
        let mut text = std::mem::take(&mut self.rest);
        let cut = loop {
            if !stream.append(PIECE.max(text.len()), &mut text)? {
                break None;
            }
            match last_record_end(&text, delimiter) {
                Some(cut) => break Some(cut),
                None => limits::LINE.check(text.len() as u64).map_err(|error| error.at_line(self.line))?,
            }
        };
        self.rest = text.split_off(cut.unwrap_or(text.len()));
        let first_line = self.line.max(part.first_line);
        let start = start_of_line(&text, first_line - self.line);
        self.line += line_ends(&text);
        text.drain(..start);
        let share = if cut.is_some() { stream.share() } else { 1.0 };
        let shares = (share, (number as f64 + share) / self.parts.len() as f64);
        let chunk = Chunk {
            parser: Arc::clone(&part.parser),
            file: part.source.name().into(),
            part: number,
            first_line,
            shares,
            text,
        };
        match cut {
            Some(_) => self.stream = Some(stream),
            None => (self.current, self.line) = (number + 1, 1),
        }
        Ok(chunk)
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Result<Chunk>> {
        let source = self.parts.get(self.current)?.source.clone();
        Some(self.read().map_err(|error| {
            self.current = self.parts.len();
            error.in_file(source.name())
        }))
    }
}

/// The offset just after `lines` line ends, or the end of the text.
fn start_of_line(text: &[u8], lines: u64) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&index| !text[index..].starts_with(b"\r\n"));
    [0].into_iter().chain(ends.map(|end| end + 1)).nth(lines as usize).unwrap_or(text.len())
}

/// The offset just after the last line end that is not inside a quoted cell.
fn last_record_end(text: &[u8], delimiter: u8) -> Option<usize> {
    // A CR at the very end may be half of a CRLF.
    let text = text.strip_suffix(b"\r").unwrap_or(text);
    let last_end = |from: usize, to: usize| memchr::memrchr2(b'\n', b'\r', &text[from..to]).map(|end| from + end + 1);
    let (mut cut, mut outside_from) = (None, Some(0));
    for quote in memchr::memchr_iter(b'"', text) {
        match outside_from {
            None => outside_from = Some(quote + 1),
            // A mark opens a cell at the cell's start, and reopens it when doubled.
            Some(from) if quote == from || [delimiter, b'\n', b'\r'].contains(&text[quote - 1]) => {
                (cut, outside_from) = (last_end(from, quote).or(cut), None);
            }
            Some(_) => {}
        }
    }
    outside_from.and_then(|from| last_end(from, text.len())).or(cut)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_outside_quoted_cells_and_never_inside_crlf() {
        let cut = |text: &str| last_record_end(text.as_bytes(), b',');
        assert_eq!(cut("a,1\nb,\"x\"\"\ny"), Some(4));
        assert_eq!(cut("a,5\" disk\nb"), Some(10));
        assert_eq!(cut("a\r\nb\r"), Some(3));
        assert_eq!(cut("\"a\nb\""), None);
    }
}
