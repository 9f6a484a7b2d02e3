//! From a file's bytes to its text: gzip, byte order marks, worksheets.

pub(crate) mod gzip;
pub(crate) mod worksheets;

use std::{
    borrow::Cow,
    cell::Cell,
    io::{self, BufRead, BufReader, Read},
    rc::Rc,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use setwise_report::{Error, Notes, Result};

use crate::{Corrections, Decoded, Source, limits};

/// How much of a file is read at a time, past its head.
pub(crate) const PIECE: usize = 1 << 20;
const HEAD: usize = 1 << 17;
pub(crate) const HEAD_LINES: usize = 16;

/// Counts the bytes that pass.
struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get() + count as u64);
        Ok(count)
    }
}

/// A file's text as it is read: UTF-8, but not yet checked.
pub(crate) struct TextStream {
    source: Source,
    reader: Box<dyn Read>,
    gzipped: bool,
    consumed: Rc<Cell<u64>>,
    produced: u64,
}

impl TextStream {
    /// Opens a text file, to be fetched in pieces of `piece` bytes.
    pub fn open(source: &Source, piece: usize) -> Result<Self> {
        let mut file = BufReader::with_capacity(piece.min(source.size() as usize | 0xfff), source.open()?);
        let gzipped = gzip::is_gzip(file.fill_buf().map_err(|error| source.unreadable(&error))?);
        let consumed = Rc::default();
        let file = Counted(file, Rc::clone(&consumed));
        let bytes: Box<dyn Read> = if gzipped {
            Box::new(gzip::Members::new(BufReader::with_capacity(1 << 15, file)))
        } else {
            Box::new(file)
        };
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(Self { source: source.clone(), reader, gzipped, consumed, produced: 0 })
    }

    /// Appends `count` bytes. Returns false if the file ended first.
    pub fn append(&mut self, count: usize, bytes: &mut Vec<u8>) -> Result<bool> {
        let (start, mut filled) = (bytes.len(), 0);
        while filled < count {
            if start + filled == bytes.len() {
                // A small file should not cost a whole piece of memory.
                let step = if self.source.size() < HEAD as u64 { HEAD } else { count };
                bytes.resize(start + count.min(filled + step), 0);
            }
            match self.reader.read(&mut bytes[start + filled..]).map_err(|error| self.failure(&error))? {
                0 => break,
                more => filled += more,
            }
        }
        bytes.truncate(start + filled);
        self.produced += filled as u64;
        limits::check_expansion(self.consumed.get(), self.produced)?;
        // By now the rate of expansion is known well enough to refuse without unpacking the rest.
        let foretold =
            if self.produced > limits::OTHER_TEXT.most() { 0.75 * self.produced as f64 / self.share() } else { 0.0 };
        limits::MATRIX_TEXT.check(self.produced.max(foretold as u64))?;
        Ok(filled == count)
    }

    /// The share of the file that has been read.
    pub fn share(&self) -> f64 {
        (self.consumed.get() as f64 / self.source.size().max(1) as f64).min(1.0)
    }

    fn failure(&self, error: &io::Error) -> Error {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        if self.gzipped && matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) {
            gzip::damaged()
        } else {
            self.source.unreadable(error)
        }
    }
}

/// Bytes as text, and whether any were not UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes)
}

/// What lies between line ends of any kind. A CRLF holds an empty line.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

pub(crate) fn note_encoding(file: &str, notes: &mut Notes) {
    notes.warn(format!(
        "Some text in {} is not UTF-8 and is shown as \u{fffd}. Numbers are not affected. To keep such letters, save \
         the file with the UTF-8 encoding.",
        crate::source::base_name(file)
    ));
}

/// How much of a file to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Enough whole lines to recognise the layout.
    Head,
    Whole,
}

/// The text of a file, or of its head.
pub(crate) struct Text {
    /// The file, or the worksheet as a file of its own.
    pub source: Source,
    pub text: String,
    /// Whether the file ends where `text` does.
    pub complete: bool,
    pub worksheet: Option<String>,
}

impl Text {
    pub fn read(source: &Source, corrections: &Corrections, extent: Extent, notes: &mut Notes) -> Result<Self> {
        let worksheet = match source.decoded() {
            Some(Decoded::Workbook(worksheets)) => Some(worksheets::choose(worksheets, corrections, notes)?),
            Some(Decoded::Matrix(_)) => {
                return Err(Error::new("This file holds an expression matrix.", "Use it as the expression table."));
            }
            Some(Decoded::DataFrame(text, contents)) => {
                notes.append(&contents.notes);
                return Self::read(&Source::from_bytes(source.name(), text.as_bytes()), corrections, extent, notes);
            }
            Some(Decoded::Unzipped(_)) | None => None,
        };
        let source = worksheet.map_or(source.clone(), |sheet| Source::from_bytes(source.name(), sheet.text.as_bytes()));
        let (bytes, complete) = read_bytes(&source, extent)?;
        refuse_other_kinds(&bytes, complete)?;
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            note_encoding(source.name(), notes);
            decode(error.as_bytes()).0.into_owned()
        });
        Ok(Self { source, text, complete, worksheet: worksheet.map(|sheet| sheet.name.clone()) })
    }
}

fn read_bytes(source: &Source, extent: Extent) -> Result<(Vec<u8>, bool)> {
    let piece = if extent == Extent::Head { HEAD } else { PIECE };
    let expected = if extent == Extent::Whole { source.size().min(limits::LINE.most()) as usize } else { 0 };
    let (mut stream, mut bytes) = (TextStream::open(source, piece)?, Vec::with_capacity(expected + piece));
    while stream.append(if extent == Extent::Head { bytes.len().max(piece) } else { piece }, &mut bytes)? {
        if extent == Extent::Whole {
            limits::OTHER_TEXT.check(bytes.len() as u64)?;
            continue;
        }
        let lines = bytes.split(|byte| b"\r\n".contains(byte));
        let enough = lines.filter(|line| line.first().is_some_and(|byte| !b"#!".contains(byte))).nth(HEAD_LINES);
        if enough.is_some() || bytes.len() as u64 > limits::LINE.most() {
            let end = memchr::memrchr2(b'\n', b'\r', &bytes).unwrap_or(0);
            limits::LINE.check((bytes.len() - end) as u64)?;
            bytes.truncate(end);
            return Ok((bytes, false));
        }
    }
    Ok((bytes, true))
}

pub(crate) fn empty() -> Error {
    Error::new("The file is empty.", "Export or download it again.")
}

/// Says what a file is when it is plainly not a table.
fn refuse_other_kinds(bytes: &[u8], complete: bool) -> Result<()> {
    const EXPORT: &str = "Export the table as tab-separated text, CSV or .xlsx.";
    const UNPACK: &str = "Unpack it, and give the files inside.";
    let start = bytes.trim_ascii_start();
    let start = start[..start.len().min(512)].to_ascii_lowercase();
    let begins = |signatures: &[&[u8]]| signatures.iter().any(|signature| start.starts_with(signature));
    let (kind, remedy) = if start.is_empty() && complete {
        return Err(empty());
    } else if begins(&[b"<header>"]) && memchr::memmem::find(&start, b"fileversion").is_some() {
        ("one lane of a NanoString nCounter run (RCC)", "Export the counts of all lanes as one table, from nSolver.")
    } else if begins(&[b"<!doctype", b"<html", b"<?xml", b"<head", b"<table"]) {
        ("a web page (HTML or XML)", "Download the file itself, after signing in if the site asks for that.")
    } else if begins(&[b"%pdf", b"{\\rtf"]) {
        ("a formatted document", EXPORT)
    } else if begins(&[b"rda2\n", b"rda3\n", b"a\n3\n", b"a\n2\n"]) {
        ("an R data file written as text", "In R, save it again without ascii = TRUE.")
    } else if begins(&[b"pk\x03\x04", b"bzh9", b"\xfd7zxz", b"\x28\xb5\x2f\xfd"])
        || start.get(257..262) == Some(b"ustar")
    {
        ("an archive", UNPACK)
    } else if memchr::memchr_iter(0, &start).count() > start.len() / 8 {
        ("binary data, or UTF-16 text without a byte order mark", EXPORT)
    } else {
        return Ok(());
    };
    Err(Error::new(format!("The file is {kind}, not a table."), remedy))
}
