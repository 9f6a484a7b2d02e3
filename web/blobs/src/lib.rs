//! A browser's files as streams. Reading blocks, so this works only inside a worker.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use setwise_data::Source;
use web_sys::{Blob, FileReaderSync};

/// A `File` or `Blob`, under the name that the recipe gives it.
pub fn source(name: &str, blob: Blob) -> Source {
    let size = blob.size() as u64;
    Source::new(name, size, move || Ok(BlobReader { blob: blob.clone(), size, position: 0 }))
}

/// Reads a file in pieces, so that it is never in memory whole.
struct BlobReader {
    blob: Blob,
    size: u64,
    position: u64,
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.size.saturating_sub(self.position).min(buffer.len() as u64);
        if length > 0 {
            let piece = self.blob.slice_with_f64_and_f64(self.position as f64, (self.position + length) as f64);
            let bytes = piece.and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece));
            let bytes = bytes.map_err(|_| io::Error::other("it has been changed or moved since it was chosen"))?;
            Uint8Array::new(&bytes).copy_to(&mut buffer[..length as usize]);
            self.position += length;
        }
        Ok(length as usize)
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
