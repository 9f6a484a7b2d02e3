//! AnnData's matrix of cells by genes, turned so that genes are rows. It is read in slabs, and sparse stays sparse.

use half::f16;
use hdf5_pure::{Dataset, Datatype, DatatypeByteOrder, File, Group};
use setwise_data::{Sparse, SparseBuilder, limits};
use setwise_report::{Error, Result};

use super::unreadable;

/// How many values are read at a time.
const SLAB: usize = 1 << 22;

/// As in [`setwise_data::DecodedMatrix`].
#[derive(Default)]
pub(super) struct Values {
    pub starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

pub(super) fn by_gene(file: &File, cells: usize, genes: usize) -> Result<Values> {
    match (file.dataset("X"), file.group("X")) {
        (Ok(matrix), _) => dense(&matrix, cells, genes),
        (_, Ok(matrix)) => Compressed::open(&matrix, cells, genes)?.by_gene(),
        _ => Err(Error::new("The AnnData file has no matrix X.", "Set X to the layer to analyse, and save it again.")),
    }
}

fn inconsistent() -> Error {
    unreadable("its matrix does not agree with its cells and genes")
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

fn dense(matrix: &Dataset, cells: usize, genes: usize) -> Result<Values> {
    if matrix.shape().map_err(unreadable)? != [cells as u64, genes as u64] {
        return Err(inconsistent());
    }
    limits::DENSE_VALUES.check(cells as u64 * genes as u64)?;
    let (mut values, step) = (limits::zeros(cells * genes)?, SLAB.div_ceil(genes));
    for first in (0..cells).step_by(step) {
        let slab = numbers(matrix, first as u64, step.min(cells - first) as u64)?;
        for (gene, row) in values.chunks_mut(cells).enumerate() {
            let column = slab.iter().skip(gene).step_by(genes);
            row[first..]
                .iter_mut()
                .zip(column)
                .for_each(|(to, &from)| *to = if from.is_finite() { from } else { f64::NAN });
        }
    }
    Ok(Values { values, ..Values::default() })
}

/// A CSR or CSC matrix.
struct Compressed {
    data: Dataset,
    indices: Dataset,
    pointers: Vec<i64>,
    by_cell: bool,
    cells: usize,
    genes: usize,
}

impl Compressed {
    fn open(matrix: &Group, cells: usize, genes: usize) -> Result<Self> {
        let attributes = matrix.attrs().map_err(unreadable)?;
        let by_cell = attributes.get("encoding-type").and_then(|kind| kind.as_str()) != Some("csc_matrix");
        let [data, indices, pointers] =
            ["data", "indices", "indptr"].map(|name| matrix.dataset(name).map_err(unreadable));
        let (data, indices, pointers) = (data?, indices?, pointers?);
        if pointers.shape().map_err(unreadable)? != [if by_cell { cells } else { genes } as u64 + 1] {
            return Err(inconsistent());
        }
        let pointers = pointers.read_i64().map_err(unreadable)?;
        let total = pointers.last().map_or(0, |&last| last as u64);
        let complete = |dataset: &Dataset| dataset.shape().is_ok_and(|shape| shape == [total]);
        if pointers.first() != Some(&0) || !pointers.is_sorted() || !complete(&data) || !complete(&indices) {
            return Err(inconsistent());
        }
        limits::SPARSE_VALUES.check(total)?;
        Ok(Self { data, indices, pointers, by_cell, cells, genes })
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
        let valid = 0..if self.by_cell { self.genes } else { self.cells } as i64;
        if minors.iter().all(|minor| valid.contains(minor)) { Ok(minors) } else { Err(inconsistent()) }
    }

    /// Each gene's number of entries.
    fn lengths(&self) -> Result<Vec<usize>> {
        #[inline(never)]
        fn count(genes: &[i64], lengths: &mut [usize]) {
            genes.iter().for_each(|&gene| lengths[gene as usize] += 1);
        }
        if !self.by_cell {
            return Ok(self.pointers.windows(2).map(|ends| (ends[1] - ends[0]) as usize).collect());
        }
        let mut lengths = vec![0; self.genes];
        for slab in self.slabs() {
            count(&self.minors(slab)?, &mut lengths);
        }
        Ok(lengths)
    }

    #[inline(never)]
    fn add(&self, (first, count): (u64, u64), matrix: &mut SparseBuilder) -> Result<()> {
        let data = numbers(&self.data, first, count)?;
        if !data.iter().all(|value| value.is_finite()) {
            return Err(Error::new(
                "The sparse matrix has a missing or infinite value.",
                "Replace it, and save again.",
            ));
        }
        let mut major = self.pointers.partition_point(|&start| start <= first as i64) - 1;
        for ((entry, minor), value) in (first as i64..).zip(self.minors((first, count))?).zip(data) {
            while self.pointers[major + 1] <= entry {
                major += 1;
            }
            let (gene, cell) = if self.by_cell { (minor as usize, major) } else { (major, minor as usize) };
            matrix.push(gene, cell as u32, value);
        }
        Ok(())
    }

    fn by_gene(&self) -> Result<Values> {
        let mut matrix = SparseBuilder::new(self.lengths()?.into_iter())?;
        self.slabs().try_for_each(|slab| self.add(slab, &mut matrix))?;
        let Sparse { starts, columns, values } = matrix.finish();
        Ok(Values { starts: starts.into_iter().map(|start| start as u32).collect(), columns, values })
    }
}
