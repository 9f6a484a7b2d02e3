//! Reads a browser's file in pieces, so that a large one is never in memory whole.

use std::{
    cell::{Cell, RefCell},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    rc::{Rc, Weak},
};

use js_sys::{Promise, Uint8Array};
use setwise_data::Source;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync};

/// Each fetch waits some milliseconds for another process, however small it is. So a file up to this size comes whole,
const SMALL_FILE: u64 = 5 << 20;
/// and a larger one in pieces that grow to this size.
const LARGEST_PIECE: u64 = 8 << 20;
/// Away from the piece in use, as in the index of an HDF5 file, at least this much is fetched.
const SMALLEST_PIECE: u64 = 32 << 10;
/// An HDF5 library returns to a few places again and again, so so many earlier pieces are kept,
const MOST_EARLIER: usize = 32;
/// if they are no larger than this.
const LARGEST_EARLIER: u64 = 512 << 10;
/// A file is opened once to recognise it and again to read it, so its last piece is kept, up to this much in all.
const MOST_KEPT: u64 = 128 << 20;
/// With less than this left of a piece, a reader may need the next before it pauses again.
const NEARLY_USED: u64 = 2 << 20;

thread_local! {
    /// The bytes in all pieces.
    static HELD: Cell<u64> = const { Cell::new(0) };
    /// The file that was last read from.
    static LAST: Cell<Weak<File>> = const { Cell::new(Weak::new()) };
}

/// A `File` or `Blob`, under the name that the recipe gives it.
pub fn source(name: &str, blob: Blob) -> Source {
    let file = Rc::new(File { size: blob.size() as u64, blob, pieces: RefCell::default() });
    Source::new(name, file.size, move || Ok(Reader { file: Rc::clone(&file), position: 0 }))
}

/// Has `fetch` bring the next piece of the file that is being read, and waits for it only when it is about to be needed.
///
/// Call it between reads. If the piece fails to come, the reader fetches it again and reports why.
pub async fn read_ahead(fetch: impl FnOnce(&Blob) -> Promise) {
    let Some(file) = LAST.take().upgrade() else { return };
    let Some((start, promise)) = file.due(fetch) else { return };
    if let Ok(bytes) = JsFuture::from(promise).await {
        file.pieces.borrow_mut().next = Some(Piece::new(start, bytes.unchecked_into()));
    }
}

struct File {
    blob: Blob,
    size: u64,
    pieces: RefCell<Pieces>,
}

#[derive(Default)]
struct Pieces {
    /// The piece in use, and the offset up to which it has been read.
    current: Option<(Piece, u64)>,
    /// The one after it: on its way from some offset, and then at hand.
    coming: Option<(u64, Promise)>,
    next: Option<Piece>,
    /// Small pieces that were in use, the latest last.
    earlier: Vec<Piece>,
}

impl Pieces {
    /// Takes out the piece that holds a `position`, if it is at hand.
    fn take(&mut self, position: u64) -> Option<Piece> {
        let holds = |piece: &Piece| piece.range.contains(&position);
        match self.current.take() {
            Some((piece, _)) if holds(&piece) => return Some(piece),
            Some((piece, _)) if piece.range.end - piece.range.start <= LARGEST_EARLIER => self.earlier.push(piece),
            _ => {}
        }
        if self.earlier.len() > MOST_EARLIER {
            self.earlier.remove(0);
        }
        self.next.take().filter(holds).or_else(|| Some(self.earlier.remove(self.earlier.iter().rposition(holds)?)))
    }
}

struct Piece {
    range: Range<u64>,
    bytes: Uint8Array,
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

impl File {
    fn slice(&self, start: u64, length: u64) -> Result<Blob, wasm_bindgen::JsValue> {
        self.blob.slice_with_f64_and_f64(start as f64, (start + length.min(LARGEST_PIECE)) as f64)
    }

    /// Fetches more the longer it has read straight on, so that a look at one place of a large file stays cheap.
    fn fetch(&self, start: u64, wanted: usize, before: Option<Range<u64>>) -> io::Result<Piece> {
        let comes_whole = self.size <= SMALL_FILE && HELD.get() + self.size <= MOST_KEPT;
        let before = before.filter(|before| (before.end..before.end + SMALLEST_PIECE).contains(&start));
        let length = before.map_or(SMALLEST_PIECE, |before| 8 * (before.end - before.start));
        let start = if comes_whole { 0 } else { start };
        let slice = self.slice(start, if comes_whole { self.size } else { length.max(wanted as u64) });
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = bytes.map_err(|_| io::Error::other("it has been changed or moved since it was chosen"))?;
        Ok(Piece::new(start, Uint8Array::new(&bytes)))
    }

    /// Sends for the next piece, and gives its start and promise once the current one is nearly used.
    fn due(&self, fetch: impl FnOnce(&Blob) -> Promise) -> Option<(u64, Promise)> {
        let Pieces { current: Some((piece, read)), coming, next: None, .. } = &mut *self.pieces.borrow_mut() else {
            return None;
        };
        let start = Some(piece.range.end).filter(|&end| end < self.size)?;
        if coming.as_ref().is_none_or(|coming| coming.0 != start) {
            *coming = Some((start, fetch(&self.slice(start, LARGEST_PIECE).ok()?)));
        }
        coming.take_if(|_| start - *read < NEARLY_USED)
    }
}

struct Reader {
    file: Rc<File>,
    position: u64,
}

impl Drop for Reader {
    fn drop(&mut self) {
        if HELD.get() > MOST_KEPT {
            self.file.pieces.take();
        }
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.file.size || buffer.is_empty() {
            return Ok(0);
        }
        let mut pieces = self.file.pieces.borrow_mut();
        let before = pieces.current.as_ref().map(|current| current.0.range.clone());
        let at_hand = pieces.take(self.position);
        let piece = at_hand.map_or_else(|| self.file.fetch(self.position, buffer.len(), before), Ok)?;
        let from = (self.position - piece.range.start) as u32;
        let length = buffer.len().min((piece.range.end - self.position) as usize);
        piece.bytes.subarray(from, from + length as u32).copy_to(&mut buffer[..length]);
        self.position += length as u64;
        pieces.current = Some((piece, self.position));
        LAST.set(Rc::downgrade(&self.file));
        Ok(length)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.file.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
