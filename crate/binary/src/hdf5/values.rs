//! A matrix of cells by genes. One that is sparse and goes cell by cell is left in the file. Any other is read in slabs
//! and turned so that genes are rows.

use half::f16;
use hdf5_pure::{Dataset, Datatype, DatatypeByteOrder, Group};
use setwise_data::{DecodedValues, NO_ROW, SparseBuilder, StoredCells, limits, not_finite};
use setwise_report::{Error, Result};

use super::{stored, unreadable};
use crate::choice::Profile;

/// How many values are read at a time.
const SLAB: usize = 1 << 22;

/// The first values of an array, enough to tell what it holds.
pub(crate) fn first(array: &Dataset) -> Result<Vec<f64>> {
    let shape = array.shape().map_err(unreadable)?;
    let width = match shape[..] {
        [_] => 1,
        [_, width] => width.max(1),
        _ => return Err(inconsistent()),
    };
    limits::ROWS.check(width)?;
    numbers(array, 0, shape[0].min((Profile::SAMPLE as u64).div_ceil(width)))
}

fn inconsistent() -> Error {
    unreadable("its matrix does not agree with its cells and genes")
}

fn suggest_streaming(too_large: Error) -> Error {
    let remedy = "A matrix of any size is read if it is sparse by cell, and plain or compressed by gzip. In Python, convert \
                  it with scipy.sparse.csr_matrix() and save it again.";
    Error { remedy: format!("{remedy} {}", too_large.remedy), ..too_large }
}

/// The values of some rows. hdf5-pure converts every kind of number but float16.
fn numbers(dataset: &Dataset, first: u64, count: u64) -> Result<Vec<f64>> {
    let is_half = matches!(dataset.datatype(), Ok(Datatype::FloatingPoint(kind))
        if kind.size().get() == 2 && kind.byte_order() == DatatypeByteOrder::LittleEndian);
    if !is_half {
        return dataset.read_f64_rows(first, count).map_err(unreadable);
    }
    let bytes = dataset.read_raw_rows(first, count).map_err(unreadable)?;
    Ok(bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f64()).collect())
}

pub(crate) fn dense(matrix: &Dataset, cells: usize, rows: &[u32]) -> Result<DecodedValues> {
    let genes = rows.len();
    let kept: Vec<usize> = (0..genes).filter(|&feature| rows[feature] != NO_ROW).collect();
    if matrix.shape().map_err(unreadable)? != [cells as u64, genes as u64] {
        return Err(inconsistent());
    }
    limits::DENSE_VALUES.check(cells as u64 * genes as u64).map_err(suggest_streaming)?;
    let (mut values, step) = (limits::zeros(cells * kept.len())?, SLAB.div_ceil(genes));
    for first in (0..cells).step_by(step) {
        let slab = numbers(matrix, first as u64, step.min(cells - first) as u64)?;
        for (&gene, row) in kept.iter().zip(values.chunks_mut(cells)) {
            let column = slab.iter().skip(gene).step_by(genes);
            row[first..]
                .iter_mut()
                .zip(column)
                .for_each(|(to, &from)| *to = if from.is_finite() { from } else { f64::NAN });
        }
    }
    Ok(DecodedValues::Dense(values))
}

/// A CSR or CSC matrix.
pub(crate) struct Compressed {
    data: Dataset,
    indices: Dataset,
    pointers: Vec<i64>,
    by_cell: bool,
    cells: usize,
    /// Each feature's row, or [`NO_ROW`].
    rows: Vec<u32>,
}

impl Compressed {
    pub fn open(matrix: &Group, cells: usize, rows: Vec<u32>) -> Result<Self> {
        let attributes = matrix.attrs().map_err(unreadable)?;
        let by_cell = attributes.get("encoding-type").and_then(|kind| kind.as_str()) != Some("csc_matrix");
        let [data, indices, pointers] =
            ["data", "indices", "indptr"].map(|name| matrix.dataset(name).map_err(unreadable));
        let (data, indices, pointers) = (data?, indices?, pointers?);
        if pointers.shape().map_err(unreadable)? != [if by_cell { cells } else { rows.len() } as u64 + 1] {
            return Err(inconsistent());
        }
        let pointers = pointers.read_i64().map_err(unreadable)?;
        let total = pointers.last().map_or(0, |&last| last as u64);
        let complete = |dataset: &Dataset| dataset.shape().is_ok_and(|shape| shape == [total]);
        if pointers.first() != Some(&0) || !pointers.is_sorted() || !complete(&data) || !complete(&indices) {
            return Err(inconsistent());
        }
        Ok(Self { data, indices, pointers, by_cell, cells, rows })
    }

    /// The values. They may be left in the file if its size is given.
    pub fn values(self, file_size: Option<u64>) -> Result<DecodedValues> {
        let total = self.pointers[self.pointers.len() - 1] as u64;
        let most = if self.by_cell { self.rows.len() } else { self.cells } as i64;
        if self.pointers.windows(2).any(|ends| ends[1] - ends[0] > most) {
            return Err(inconsistent());
        }
        let locate = |array| stored::locate(array, total, file_size.filter(|_| self.by_cell)?);
        if let Some((features, values)) = locate(&self.indices).zip(locate(&self.data)) {
            let starts = self.pointers.iter().map(|&start| start as u64).collect();
            return Ok(DecodedValues::Stored(StoredCells { starts, features, values, rows: self.rows }));
        }
        limits::SPARSE_VALUES.check(total).map_err(suggest_streaming)?;
        let lengths = self.lengths()?.into_iter().zip(&self.rows).filter(|&(_, &row)| row != NO_ROW);
        let mut matrix = SparseBuilder::new(lengths.map(|(length, _)| length))?;
        self.slabs().try_for_each(|slab| self.add(slab, &mut matrix))?;
        Ok(DecodedValues::Sparse(matrix.finish()))
    }

    /// The entries in slabs, each as its first entry and their number.
    fn slabs(&self) -> impl Iterator<Item = (u64, u64)> {
        let total = self.pointers[self.pointers.len() - 1] as u64;
        (0..total).step_by(SLAB).map(move |first| (first, (total - first).min(SLAB as u64)))
    }

    /// The genes of some entries if the matrix goes by cell, and otherwise their cells.
    #[inline(never)]
    fn minors(&self, (first, count): (u64, u64)) -> Result<Vec<i64>> {
        let minors = self.indices.read_i64_rows(first, count).map_err(unreadable)?;
        let valid = 0..if self.by_cell { self.rows.len() } else { self.cells } as i64;
        if minors.iter().all(|minor| valid.contains(minor)) { Ok(minors) } else { Err(inconsistent()) }
    }

    /// Each feature's number of entries.
    fn lengths(&self) -> Result<Vec<usize>> {
        #[inline(never)]
        fn count(genes: &[i64], lengths: &mut [usize]) {
            genes.iter().for_each(|&gene| lengths[gene as usize] += 1);
        }
        if !self.by_cell {
            return Ok(self.pointers.windows(2).map(|ends| (ends[1] - ends[0]) as usize).collect());
        }
        let mut lengths = vec![0; self.rows.len()];
        for slab in self.slabs() {
            count(&self.minors(slab)?, &mut lengths);
        }
        Ok(lengths)
    }

    #[inline(never)]
    fn add(&self, (first, count): (u64, u64), matrix: &mut SparseBuilder) -> Result<()> {
        let data = numbers(&self.data, first, count)?;
        if !data.iter().all(|value| value.is_finite()) {
            return Err(not_finite());
        }
        let mut major = self.pointers.partition_point(|&start| start <= first as i64) - 1;
        for ((entry, minor), value) in (first as i64..).zip(self.minors((first, count))?).zip(data) {
            while self.pointers[major + 1] <= entry {
                major += 1;
            }
            let (gene, cell) = if self.by_cell { (minor as usize, major) } else { (major, minor as usize) };
            if self.rows[gene] != NO_ROW {
                matrix.push(self.rows[gene] as usize, cell as u32, value);
            }
        }
        Ok(())
    }
}
