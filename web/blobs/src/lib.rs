//! What every worker needs: a browser's files as streams, which block and so work nowhere else, and a report of a panic.

mod allocator;

use std::{
    cell::Cell,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    rc::Rc,
};

use js_sys::Uint8Array;
use setwise_data::Source;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

#[wasm_bindgen]
extern "C" {
    /// Tells the page why this worker is about to stop.
    #[wasm_bindgen(js_name = reportCrash)]
    fn report_crash(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| report_crash(&panic.to_string())));
}

/// A `File` or `Blob`, under the name that the recipe gives it.
pub fn source(name: &str, blob: Blob) -> Source {
    let (size, kept) = (blob.size() as u64, Rc::<Cell<Option<Piece>>>::default());
    let open = move || BlobReader { blob: blob.clone(), size, position: 0, piece: kept.take(), kept: Rc::clone(&kept) };
    Source::new(name, size, move || Ok(open()))
}

/// Each fetch waits some milliseconds for another process, however small it is. So a file up to this size comes whole,
const SMALL_FILE: u64 = 5 << 20;
/// and a larger one in pieces that grow to this size.
const READ_AHEAD: u64 = 16 << 20;
/// A file is opened once to recognise it and again to read it, so its last piece is kept, up to this much in all.
const MOST_KEPT: u64 = 128 << 20;

/// Reads a file in pieces, so that a large one is never in memory whole.
struct BlobReader {
    blob: Blob,
    size: u64,
    position: u64,
    piece: Option<Piece>,
    /// Where the piece is left for the file's next reader.
    kept: Rc<Cell<Option<Piece>>>,
}

/// Some bytes of a file.
struct Piece {
    range: Range<u64>,
    bytes: Uint8Array,
}

thread_local! {
    /// The bytes in all pieces.
    static HELD: Cell<u64> = const { Cell::new(0) };
}

impl Piece {
    fn new(start: u64, bytes: Uint8Array) -> Self {
        let length = u64::from(bytes.length());
        HELD.set(HELD.get() + length);
        Self { range: start..start + length, bytes }
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        HELD.set(HELD.get() - (self.range.end - self.range.start));
    }
}

impl BlobReader {
    /// Fetches more the further it has read, so that a look at the head of a large file stays cheap.
    fn fetch(&self, wanted: usize) -> io::Result<Piece> {
        let comes_whole = self.size <= SMALL_FILE && HELD.get() + self.size <= MOST_KEPT;
        let least = if comes_whole { self.size } else { 8 * self.position };
        let end = self.position + least.max(wanted as u64).min(READ_AHEAD);
        let slice = self.blob.slice_with_f64_and_f64(self.position as f64, end as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = bytes.map_err(|_| io::Error::other("it has been changed or moved since it was chosen"))?;
        Ok(Piece::new(self.position, Uint8Array::new(&bytes)))
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        self.kept.set(self.piece.take().filter(|_| HELD.get() <= MOST_KEPT));
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size || buffer.is_empty() {
            return Ok(0);
        }
        let piece = self.piece.take().filter(|piece| piece.range.contains(&self.position));
        let piece = piece.map_or_else(|| self.fetch(buffer.len()), Ok)?;
        let from = (self.position - piece.range.start) as u32;
        let length = buffer.len().min((piece.range.end - self.position) as usize);
        piece.bytes.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        self.piece = Some(piece);
        Ok(length)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
