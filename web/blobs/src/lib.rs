//! What every worker needs: a browser's files as streams, which block and so work nowhere else, and a report of a panic.

use std::io::{self, Read, Seek, SeekFrom};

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
    let open = move || Ok(BlobReader { blob: blob.clone(), size, position: 0, piece: Uint8Array::default(), start: 0 });
    Source::new(name, size, open)
}

/// The most that is fetched ahead. Each fetch waits some milliseconds for another process, however small it is.
const READ_AHEAD: u32 = 16 << 20;

/// Reads a file in pieces, so that it is never in memory whole.
struct BlobReader {
    blob: Blob,
    size: u64,
    position: u64,
    /// The last piece fetched, and where it starts.
    piece: Uint8Array,
    start: u64,
}

impl BlobReader {
    /// Fetches at least `wanted` bytes: more each time, so that a look at the head of a file stays cheap.
    fn fetch(&mut self, wanted: usize) -> io::Result<()> {
        let length = (wanted as u64).max(8 * u64::from(self.piece.length())).min(READ_AHEAD.into());
        let piece = self.blob.slice_with_f64_and_f64(self.position as f64, (self.position + length) as f64);
        let bytes = piece.and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece));
        let bytes = bytes.map_err(|_| io::Error::other("it has been changed or moved since it was chosen"))?;
        (self.piece, self.start) = (Uint8Array::new(&bytes), self.position);
        Ok(())
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        } else if !(self.start..self.start + u64::from(self.piece.length())).contains(&self.position) {
            self.fetch(buffer.len())?;
        }
        let from = (self.position - self.start) as u32;
        let length = buffer.len().min((self.piece.length() - from) as usize);
        self.piece.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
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
