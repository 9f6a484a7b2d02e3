//! The bytes of one of R's files, unpacked as they are needed. Room is made only for bytes that have arrived.

use std::io::{BufRead, BufReader, Read};

use setwise_data::{Source, limits};
use setwise_report::{Error, Result};

/// How many bytes are read at a time.
const SLAB: usize = 1 << 16;
/// The most that xz may use for its dictionary, in kB. Its highest level needs a quarter of this.
const XZ_MEMORY: u32 = 1 << 18;

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(format!("The R file is damaged: {what}."), "Download it again, or save it again with saveRDS().")
}

pub(super) struct Input {
    reader: BufReader<Box<dyn Read>>,
    file_size: u64,
    unpacked: u64,
}

impl Input {
    pub fn open(source: &Source) -> Result<Self> {
        let mut file = BufReader::with_capacity(SLAB, source.open()?);
        let reader: Box<dyn Read> = match file.fill_buf().map_err(|error| source.unreadable(&error))? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            [0xfd, b'7', b'z', ..] => Box::new(lzma_rust2::XzReader::new_mem_limit(file, true, XZ_MEMORY)),
            _ => Box::new(file),
        };
        Ok(Self { reader: BufReader::with_capacity(SLAB, reader), file_size: source.size(), unpacked: 0 })
    }

    /// Counts bytes that the file expands to, and refuses too many.
    pub fn charge(&mut self, bytes: u64) -> Result<()> {
        self.unpacked += bytes;
        limits::check_expansion(self.file_size, self.unpacked)?;
        limits::R_FILE.check(self.unpacked)
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.reader.read_exact(buffer).map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => damaged("it ends too soon"),
            _ => damaged(error),
        })?;
        self.charge(buffer.len() as u64)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn integer(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// A vector's length. A long one follows −1, in two halves.
    pub fn length(&mut self) -> Result<usize> {
        let length = match self.integer()? {
            -1 => u64::from_be_bytes(self.array()?),
            length => u64::try_from(length).map_err(|_| damaged("a length is negative"))?,
        };
        limits::DENSE_VALUES.check(length)?;
        Ok(length as usize)
    }

    /// So many items of `N` bytes each.
    #[inline(never)]
    pub fn items<const N: usize, T>(&mut self, count: usize, read: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut slab = vec![0; N * count.min(SLAB / N)];
        while items.len() < count {
            let next = (count - items.len()).min(SLAB / N);
            self.fill(&mut slab[..N * next])?;
            if items.capacity() - items.len() < next {
                let more = (count - items.len()).min(next.max(15 * items.len()));
                limits::reserve(&mut items, more)?;
            }
            items.extend(slab[..N * next].as_chunks().0.iter().map(|&bytes| read(bytes)));
        }
        Ok(items)
    }

    /// Reads to the end, where a compressed file has its checksum.
    pub fn finish(mut self) -> Result<()> {
        self.reader.fill_buf().map(|_| ()).map_err(damaged)
    }
}
