//! Finds where a file keeps an array of numbers, so that they can be read later without this crate.

use hdf5_pure::{Chunk, DType, Dataset, Datatype, DatatypeByteOrder, FilterDisposition, FilterId, Layout};
use setwise_data::{Encoding, NumberType, StoredArray};

/// A compressed chunk is unpacked whole, so a longer one is of no use for reading in blocks.
const LONGEST_CHUNK: u64 = 1 << 22;

/// Where the `length` numbers of `dataset` lie in a file of `file_size` bytes, if they are written in a usual way.
pub(super) fn locate(dataset: &Dataset, length: u64, file_size: u64) -> Option<StoredArray> {
    let number = number_type(dataset)?;
    let (deflated, shuffled) = match dataset.filters().ok()?[..] {
        [] => (false, false),
        [FilterId::Deflate] => (true, false),
        [FilterId::Shuffle, FilterId::Deflate] => (true, true),
        _ => return None,
    };
    let (chunk_length, chunks) = match dataset.layout().ok()? {
        Layout::Contiguous { address, size } if !deflated => (length, vec![(address?, size)]),
        Layout::Chunked { chunk_shape, .. } => {
            let chunk_length = *chunk_shape.first()?;
            (chunk_length, in_order(dataset.chunks().ok()?, chunk_length)?)
        }
        _ => return None,
    };
    let chunk_size = chunk_length.checked_mul(number.size() as u64)?;
    let is_whole = |&(address, size): &(u64, u64)| {
        let has_size = if deflated { size <= 2 * chunk_size + 1024 } else { size == chunk_size };
        has_size && address.checked_add(size).is_some_and(|end| end <= file_size)
    };
    let usable = (1..=if deflated { LONGEST_CHUNK } else { file_size }).contains(&chunk_length)
        && chunks.len() as u64 == length.div_ceil(chunk_length)
        && chunks.iter().all(is_whole);
    usable.then_some(StoredArray { encoding: Encoding { number, chunk_length, deflated, shuffled }, chunks })
}

fn number_type(dataset: &Dataset) -> Option<NumberType> {
    let order = match dataset.datatype().ok()? {
        Datatype::FixedPoint(integer) => integer.byte_order(),
        Datatype::FloatingPoint(float) => float.byte_order(),
        _ => return None,
    };
    let number = match dataset.dtype().ok()? {
        DType::U16 => NumberType::U16,
        DType::I32 => NumberType::I32,
        DType::U32 => NumberType::U32,
        DType::I64 | DType::U64 => NumberType::I64,
        DType::F32 => NumberType::F32,
        DType::F64 => NumberType::F64,
        _ => return None,
    };
    (order == DatatypeByteOrder::LittleEndian).then_some(number)
}

/// Each chunk's address and size, unless one is absent or has skipped a filter.
fn in_order(mut chunks: Vec<Chunk>, chunk_length: u64) -> Option<Vec<(u64, u64)>> {
    chunks.sort_by(|a, b| a.offset.cmp(&b.offset));
    let locate = |(index, chunk): (u64, Chunk)| {
        let filtered = chunk.filters().dispositions().all(|(_, disposition)| disposition == FilterDisposition::Applied);
        (filtered && chunk.offset == [index.checked_mul(chunk_length)?]).then_some((chunk.address, chunk.storage_size))
    };
    (0..).zip(chunks).map(locate).collect()
}
