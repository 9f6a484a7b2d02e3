//! What every worker needs: a browser's files as streams, which block and so work nowhere else, and a report of a panic.

mod allocator;

use std::{
    cell::Cell,
    io::{self, Read, Seek, SeekFrom},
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
    let size = blob.size() as u64;
    Source::new(name, size, move || Ok(BlobReader { blob: blob.clone(), size, position: 0 }))
}

/// Each fetch waits some milliseconds for another process, however small it is. So a file up to this size comes whole,
const SMALL_FILE: u64 = 5 << 20;
/// and a larger one in pieces that grow to this size.
const READ_AHEAD: u64 = 16 << 20;

/// Reads a file in pieces, so that a large one is never in memory whole.
struct BlobReader {
    blob: Blob,
    size: u64,
    position: u64,
}

/// Some bytes of a file.
struct Piece {
    blob: Blob,
    start: u64,
    bytes: Uint8Array,
}

thread_local! {
    /// The last piece fetched. It outlives its reader, since a file is opened once to recognise it and again to read it.
    static LAST: Cell<Option<Piece>> = const { Cell::new(None) };
}

impl BlobReader {
    fn is_within(&self, piece: &Piece) -> bool {
        piece.blob == self.blob && (piece.start..piece.start + u64::from(piece.bytes.length())).contains(&self.position)
    }

    /// Fetches more the further it has read, so that a look at the head of a large file stays cheap.
    fn fetch(&self, wanted: usize) -> io::Result<Piece> {
        let least = if self.size <= SMALL_FILE { self.size } else { 8 * self.position };
        let end = self.position + least.max(wanted as u64).min(READ_AHEAD);
        let slice = self.blob.slice_with_f64_and_f64(self.position as f64, end as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = bytes.map_err(|_| io::Error::other("it has been changed or moved since it was chosen"))?;
        Ok(Piece { blob: self.blob.clone(), start: self.position, bytes: Uint8Array::new(&bytes) })
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size || buffer.is_empty() {
            return Ok(0);
        }
        let piece = LAST.take().filter(|piece| self.is_within(piece)).map_or_else(|| self.fetch(buffer.len()), Ok)?;
        let from = (self.position - piece.start) as u32;
        let length = buffer.len().min((piece.bytes.length() - from) as usize);
        piece.bytes.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        LAST.set(Some(piece));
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
