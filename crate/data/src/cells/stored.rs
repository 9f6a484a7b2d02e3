//! A sparse matrix that stays in its HDF5 file, and is read a block of cells at a time.
//!
//! `setwise-binary` only finds where the file keeps the numbers. Reading them needs no HDF5 library, so the coordinator
//! copies the bytes of some cells ([`StoredCells::blocks`]) and any worker unpacks them ([`PackedCells::unpack`]).

use std::{borrow::Cow, io::SeekFrom, ops::Range};

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, packed};

use super::CellBlock;
use crate::{Source, Sparse, SparseBuilder, limits, source::Stream};

/// The row of a feature that is left out.
pub const NO_ROW: u32 = u32::MAX;
/// A block has about this many entries,
const BLOCK_ENTRIES: u64 = 1 << 18;
/// and at most this many cells.
const BLOCK_CELLS: usize = 4096;

/// A matrix that its file holds cell by cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredCells {
    /// Where each cell's entries start, and where the last ends. They never decrease.
    #[serde(with = "packed")]
    pub starts: Vec<u64>,
    /// Each entry's feature.
    pub features: StoredArray,
    /// Each entry's value.
    pub values: StoredArray,
    /// Each feature's row in the matrix, or [`NO_ROW`].
    #[serde(with = "packed")]
    pub rows: Vec<u32>,
}

/// Where a file keeps an array of numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredArray {
    /// How each chunk is written.
    pub encoding: Encoding,
    /// The address and the size in bytes of every chunk, in order.
    pub chunks: Vec<(u64, u64)>,
}

/// How the chunks of an array are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    /// The type of the numbers.
    pub number: NumberType,
    /// How many numbers a chunk holds.
    pub chunk_length: u64,
    /// Whether a chunk is compressed by zlib.
    pub deflated: bool,
    /// Whether a compressed chunk holds all first bytes, then all second bytes, and so on.
    pub shuffled: bool,
}

/// A type of little-endian number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum NumberType {
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl NumberType {
    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }

    #[inline(never)]
    fn values(self, bytes: &[u8]) -> Vec<f64> {
        match self {
            Self::U16 => each(bytes, |bytes| u16::from_le_bytes(bytes).into()),
            Self::I32 => each(bytes, |bytes| i32::from_le_bytes(bytes).into()),
            Self::U32 => each(bytes, |bytes| u32::from_le_bytes(bytes).into()),
            Self::I64 => each(bytes, |bytes| i64::from_le_bytes(bytes) as f64),
            Self::F32 => each(bytes, |bytes| f32::from_le_bytes(bytes).into()),
            Self::F64 => each(bytes, f64::from_le_bytes),
        }
    }

    /// A number that cannot be an index gives one beyond any matrix.
    #[inline(never)]
    fn indices(self, bytes: &[u8]) -> Vec<u32> {
        match self {
            Self::I32 | Self::U32 => each(bytes, u32::from_le_bytes),
            Self::I64 => each(bytes, |bytes| u64::from_le_bytes(bytes).try_into().unwrap_or(u32::MAX)),
            _ => {
                self.values(bytes).into_iter().map(|index| if index >= 0.0 { index as u32 } else { u32::MAX }).collect()
            }
        }
    }
}

fn each<const N: usize, T>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
}

fn damaged() -> Error {
    Error::new("The matrix in this file is damaged or cut short.", "Download or save the file again.")
}

impl StoredCells {
    /// How many cells there are.
    pub fn cells(&self) -> usize {
        self.starts.len() - 1
    }

    /// The cells of the first block.
    #[must_use]
    pub fn head(&self) -> Self {
        let cells = self.ranges().first().map_or(0, |cells| cells.end);
        Self {
            starts: self.starts[..=cells].to_vec(),
            features: self.features.clone(),
            values: self.values.clone(),
            rows: self.rows.clone(),
        }
    }

    /// How many values are stored.
    pub fn entries(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The cells of each block.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        // A compressed chunk at the edge of a block is unpacked twice, so a block spans several.
        let encodings = [self.features.encoding, self.values.encoding];
        let chunk = encodings.iter().filter(|encoding| encoding.deflated).map(|encoding| encoding.chunk_length).max();
        let entries = BLOCK_ENTRIES.max(4 * chunk.unwrap_or(0));
        let mut ranges = Vec::new();
        let mut first = 0;
        while first + 1 < self.starts.len() {
            let fitting = self.starts[first + 1..].partition_point(|&end| end - self.starts[first] <= entries);
            ranges.push(first..first + fitting.clamp(1, BLOCK_CELLS));
            first += fitting.clamp(1, BLOCK_CELLS);
        }
        ranges
    }

    /// The bytes of each block. The two arrays lie far apart, so each is read through its own view of the `file`.
    pub fn blocks<'a>(&'a self, file: [&'a Source; 2]) -> Result<impl Iterator<Item = Result<PackedCells>> + 'a> {
        self.blocks_of(self.ranges(), file)
    }

    /// As [`StoredCells::blocks`], for any runs of cells.
    pub fn blocks_of<'a>(
        &'a self,
        runs: Vec<Range<usize>>,
        file: [&'a Source; 2],
    ) -> Result<impl Iterator<Item = Result<PackedCells>> + 'a> {
        let mut features = file[0].open()?;
        let mut values = file[1].open()?;
        Ok(runs.into_iter().map(move |cells| {
            let entries = self.starts[cells.start]..self.starts[cells.end];
            let unreadable = |error| file[0].unreadable(&error);
            Ok(PackedCells {
                ends: cells.map(|cell| (self.starts[cell + 1] - entries.start) as u32).collect(),
                features: self.features.slice(entries.clone(), &mut *features).map_err(unreadable)?,
                values: self.values.slice(entries, &mut *values).map_err(unreadable)?,
            })
        }))
    }

    /// The whole matrix of so many `genes`, by gene.
    pub fn load(&self, file: &Source, genes: usize) -> Result<Sparse> {
        #[inline(never)]
        fn count(block: &CellBlock, lengths: &mut [usize]) {
            block.rows.iter().for_each(|&row| lengths[row as usize] += 1);
        }
        #[inline(never)]
        fn add(block: &CellBlock, first: u32, matrix: &mut SparseBuilder) {
            for (cell, (rows, values)) in (first..).zip(block.cells()) {
                rows.iter().zip(values).for_each(|(&row, &value)| matrix.push(row as usize, cell, value));
            }
        }
        limits::SPARSE_VALUES.check(self.entries())?;
        let mut lengths = vec![0; genes];
        for block in self.blocks([file; 2])? {
            count(&block?.unpack(&self.rows)?, &mut lengths);
        }
        let mut matrix = SparseBuilder::new(lengths.into_iter())?;
        for (block, cells) in self.blocks([file; 2])?.zip(self.ranges()) {
            add(&block?.unpack(&self.rows)?, cells.start as u32, &mut matrix);
        }
        Ok(matrix.finish())
    }
}

impl StoredArray {
    fn slice(&self, entries: Range<u64>, file: &mut dyn Stream) -> std::io::Result<Slice> {
        let Encoding { number, chunk_length, deflated, .. } = self.encoding;
        let width = number.size() as u64;
        let mut slice = Slice { encoding: self.encoding, bytes: Vec::new(), chunk_ends: Vec::new(), wanted: 0..0 };
        let skipped = if deflated { entries.start % chunk_length } else { 0 };
        slice.wanted = (skipped * width) as usize..((skipped + entries.end - entries.start) * width) as usize;
        for chunk in entries.start / chunk_length..entries.end.div_ceil(chunk_length) {
            let (mut address, mut size) = self.chunks[chunk as usize];
            if !deflated {
                let first = entries.start.max(chunk * chunk_length);
                address += (first - chunk * chunk_length) * width;
                size = (entries.end.min((chunk + 1) * chunk_length) - first) * width;
            }
            let start = slice.bytes.len();
            slice.bytes.resize(start + size as usize, 0);
            file.seek(SeekFrom::Start(address))?;
            file.read_exact(&mut slice.bytes[start..])?;
            slice.chunk_ends.push(slice.bytes.len());
        }
        Ok(slice)
    }
}

/// Part of an array, as its file has it.
#[derive(Debug, Serialize, Deserialize)]
struct Slice {
    encoding: Encoding,
    #[serde(with = "packed")]
    bytes: Vec<u8>,
    chunk_ends: Vec<usize>,
    /// The bytes that are asked for, among those of the unpacked chunks.
    wanted: Range<usize>,
}

impl Slice {
    fn numbers<T>(&self, read: fn(NumberType, &[u8]) -> Vec<T>) -> Result<Vec<T>> {
        let bytes = if self.encoding.deflated { Cow::Owned(self.inflated()?) } else { Cow::Borrowed(&self.bytes) };
        Ok(read(self.encoding.number, bytes.get(self.wanted.clone()).ok_or_else(damaged)?))
    }

    fn inflated(&self) -> Result<Vec<u8>> {
        let width = self.encoding.number.size();
        let size = self.encoding.chunk_length as usize * width;
        let mut bytes = vec![0; size * self.chunk_ends.len()];
        let mut start = 0;
        for (chunk, &end) in bytes.chunks_mut(size).zip(&self.chunk_ends) {
            let packed = &self.bytes[std::mem::replace(&mut start, end)..end];
            let mut inflater = flate2::Decompress::new(true);
            let status = inflater.decompress(packed, chunk, flate2::FlushDecompress::Finish);
            if !matches!(status, Ok(flate2::Status::StreamEnd)) || inflater.total_out() != size as u64 {
                return Err(damaged());
            }
            if self.encoding.shuffled {
                unshuffle(chunk, width);
            }
        }
        Ok(bytes)
    }
}

#[inline(never)]
fn unshuffle(chunk: &mut [u8], width: usize) {
    let shuffled = chunk.to_vec();
    for (byte, plane) in shuffled.chunks(chunk.len() / width).enumerate() {
        chunk.chunks_exact_mut(width).zip(plane).for_each(|(number, &value)| number[byte] = value);
    }
}

/// The bytes of some consecutive cells.
#[derive(Debug, Serialize, Deserialize)]
pub struct PackedCells {
    #[serde(with = "packed")]
    ends: Vec<u32>,
    features: Slice,
    values: Slice,
}

impl PackedCells {
    /// The cells, with each feature in its row of `rows`. Values that meet in one row are summed.
    pub fn unpack(&self, rows: &[u32]) -> Result<CellBlock> {
        let block = CellBlock {
            ends: self.ends.clone(),
            rows: self.features.numbers(NumberType::indices)?,
            values: self.values.numbers(NumberType::values)?,
        };
        tidied(block, rows)
    }
}

/// The block with `rows` in place of its features, without zeros, and with each row once in a cell.
#[inline(never)]
fn tidied(mut block: CellBlock, rows: &[u32]) -> Result<CellBlock> {
    // For each row, how many entries there were once it last got one.
    let mut latest = vec![0; rows.len()];
    let mut kept = 0;
    let mut start = 0;
    for end in &mut block.ends {
        let first = kept;
        for entry in std::mem::replace(&mut start, *end as usize)..*end as usize {
            let value = block.values[entry];
            let row = *rows.get(block.rows[entry] as usize).ok_or_else(damaged)?;
            if !value.is_finite() {
                return Err(crate::sparse::not_finite());
            } else if row == NO_ROW || value == 0.0 {
                continue;
            } else if latest[row as usize] > first {
                block.values[latest[row as usize] - 1] += value;
            } else {
                block.rows[kept] = row;
                block.values[kept] = value;
                kept += 1;
                latest[row as usize] = kept;
            }
        }
        *end = kept as u32;
    }
    block.rows.truncate(kept);
    block.values.truncate(kept);
    Ok(block)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_become_rows_and_are_summed_within_a_cell_only() {
        let block = |ends: &[u32], rows: &[u32], values: &[f64]| CellBlock {
            ends: ends.into(),
            rows: rows.into(),
            values: values.into(),
        };
        let rows = [1, NO_ROW, 0, 1];
        let stored = block(&[4, 4, 6], &[3, 1, 2, 0, 0, 2], &[1.0, 2.0, 3.0, 4.0, 5.0, 0.0]);
        assert_eq!(tidied(stored, &rows), Ok(block(&[2, 2, 3], &[1, 0, 1], &[5.0, 3.0, 5.0])));
        assert_eq!(tidied(block(&[1], &[4], &[1.0]), &rows), Err(damaged()));
    }
}
