//! AnnData's matrix of cells by genes, turned so that genes are rows. It is read in slabs, and sparse stays sparse.

use hdf5_pure::{Dataset, File, Group};
use setwise_data::limits;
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

fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    limits::reserve(&mut items, count)?;
    items.resize(count, T::default());
    Ok(items)
}

fn dense(matrix: &Dataset, cells: usize, genes: usize) -> Result<Values> {
    if matrix.shape().map_err(unreadable)? != [cells as u64, genes as u64] {
        return Err(inconsistent());
    }
    limits::DENSE_VALUES.check(cells as u64 * genes as u64)?;
    let (mut values, step) = (zeros(cells * genes)?, SLAB.div_ceil(genes));
    for first in (0..cells).step_by(step) {
        let slab = matrix.read_f64_rows(first as u64, step.min(cells - first) as u64).map_err(unreadable)?;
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

    /// Visits the gene, cell and value of every entry that is not zero.
    fn visit(&self, mut visit: impl FnMut(usize, u32, f64)) -> Result<()> {
        let (total, mut major) = (self.pointers[self.pointers.len() - 1] as u64, 0);
        for first in (0..total).step_by(SLAB) {
            let count = (total - first).min(SLAB as u64);
            let indices = self.indices.read_i64_rows(first, count).map_err(unreadable)?;
            let data = self.data.read_f64_rows(first, count).map_err(unreadable)?;
            for ((entry, minor), value) in (first as i64..).zip(indices).zip(data) {
                while self.pointers[major + 1] <= entry {
                    major += 1;
                }
                let minor = usize::try_from(minor).unwrap_or(usize::MAX);
                let (gene, cell) = if self.by_cell { (minor, major) } else { (major, minor) };
                if gene >= self.genes || cell >= self.cells {
                    return Err(inconsistent());
                }
                if !value.is_finite() {
                    return Err(Error::new(
                        "The sparse matrix has a missing or infinite value.",
                        "Replace it, and save again.",
                    ));
                }
                if value != 0.0 {
                    visit(gene, cell as u32, value);
                }
            }
        }
        Ok(())
    }

    /// Sorts the entries into rows, by counting.
    fn by_gene(&self) -> Result<Values> {
        let mut starts = vec![0; self.genes + 1];
        self.visit(|gene, _, _| starts[gene + 1] += 1)?;
        (0..self.genes).for_each(|gene| starts[gene + 1] += starts[gene]);
        let (total, mut next) = (starts[self.genes] as usize, starts.clone());
        let (mut columns, mut values) = (zeros(total)?, zeros(total)?);
        self.visit(|gene, cell, value| {
            (columns[next[gene] as usize], values[next[gene] as usize]) = (cell, value);
            next[gene] += 1;
        })?;
        Ok(Values { starts, columns, values })
    }
}
