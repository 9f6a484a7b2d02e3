//! Single cells: how they are told from samples, and the forms in which they are held.

mod stored;

use std::ops::Range;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_report::packed;
pub use stored::{Encoding, NO_ROW, NumberType, PackedCells, StoredArray, StoredCells};

use crate::{Batch, Expression, SampleSheet, SheetColumn, Values};

/// Fewer columns than this are samples, whatever their names and values.
const FEWEST_CELLS: usize = 100;
/// The shortest run of A, C, G and T that is taken for a barcode.
const BARCODE: usize = 12;

/// Whether columns with these names are cells, in a matrix with so many genes and so many values that are not zero.
pub(crate) fn look_like_cells(names: &[String], genes: usize, non_zero: impl FnOnce() -> u64) -> bool {
    let has_barcode = |name: &&String| name.split(|letter| !"ACGT".contains(letter)).any(|run| run.len() >= BARCODE);
    names.len() >= FEWEST_CELLS
        && (2 * names.iter().filter(has_barcode).count() > names.len()
            || 4 * non_zero() < genes as u64 * names.len() as u64)
}

/// How many of `values` are not zero.
#[inline(never)]
pub(crate) fn count_non_zero(values: &[f64]) -> u64 {
    values.iter().filter(|&&value| value != 0.0).count() as u64
}

impl SheetColumn {
    /// Whether its name says that it holds the cells' types or clusters: the lower the number, the more surely.
    pub fn names_cell_types(&self) -> Option<usize> {
        let name: String =
            self.name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect();
        let exact = ["celltype", "ident", "cell"].iter().position(|&word| name == word);
        let words = ["celltype", "annotation", "cluster", "leiden", "louvain", "snnres"];
        exact.map(|index| 2 * index).or_else(|| Some(1 + 2 * words.iter().position(|word| name.contains(word))?))
    }
}

impl SampleSheet {
    /// The column of the cells' types or clusters, if a name tells it.
    pub fn cell_types(&self) -> Option<&SheetColumn> {
        const MOST_TYPES: usize = 100;
        let named = self.columns.iter().filter_map(|column| Some((column.names_cell_types()?, column)));
        let fitting = named.filter(|(_, column)| (2..=MOST_TYPES).contains(&column.levels().len()));
        fitting.min_by_key(|&(doubt, _)| doubt).map(|(_, column)| column)
    }
}

/// The first two coordinates of an embedding that a file holds, such as a UMAP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Embedding {
    /// Its name, such as `UMAP`.
    pub name: String,
    /// Each cell's first coordinate, or NaN.
    #[serde(with = "packed")]
    pub x: Vec<f32>,
    /// Each cell's second coordinate, or NaN.
    #[serde(with = "packed")]
    pub y: Vec<f32>,
}

impl Embedding {
    /// The given cells.
    #[must_use]
    pub fn select(&self, cells: &[usize]) -> Self {
        let [x, y] = [&self.x, &self.y].map(|axis| cells.iter().map(|&cell| axis[cell]).collect());
        Self { name: self.name.clone(), x, y }
    }
}

/// Some consecutive cells, each with its values that are not zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CellBlock {
    /// Where each cell's entries end.
    #[serde(with = "packed")]
    pub ends: Vec<u32>,
    /// Each entry's row. No row occurs twice in one cell.
    #[serde(with = "packed")]
    pub rows: Vec<u32>,
    /// Each entry's value.
    #[serde(with = "packed")]
    pub values: Vec<f64>,
}

impl CellBlock {
    /// These columns of a matrix.
    #[inline(never)]
    pub fn of(matrix: &Expression, cells: Range<usize>) -> Self {
        let mut batch = Batch::new(cells.len());
        for row in 0..matrix.genes.len() {
            let mut add = |cell: usize, value: f64| {
                _ = value != 0.0 && batch.push((cell - cells.start) as u32, row as u32, value)
            };
            if let Values::Sparse(sparse) = &matrix.values {
                let (columns, values) = sparse.row(row);
                let [first, end] =
                    [cells.start, cells.end].map(|cell| columns.partition_point(|&column| (column as usize) < cell));
                (first..end).for_each(|entry| add(columns[entry] as usize, values[entry]));
            } else {
                cells.clone().zip(&matrix.row(row)[cells.clone()]).for_each(|(cell, &value)| add(cell, value));
            }
        }
        let mut block = Self::default();
        batch.drain(|cell, rows, values| {
            block.ends.resize(cell, block.rows.len() as u32);
            block.rows.extend_from_slice(rows);
            block.values.extend_from_slice(values);
        });
        block.ends.resize(cells.len(), block.rows.len() as u32);
        block
    }

    /// Adds each cell that has a group to that group's row of `sums`, which is groups by genes.
    #[inline(never)]
    pub fn add_to(&self, sums: &mut Array2<f64>, group_of: &[Option<usize>]) {
        for ((rows, values), group) in self.cells().zip(group_of) {
            if let Some(sums) = group.and_then(|group| sums.row_mut(group).into_slice()) {
                rows.iter().zip(values).for_each(|(&row, value)| sums[row as usize] += value);
            }
        }
    }

    /// Whether no value is negative or missing.
    #[inline(never)]
    pub fn is_positive(&self) -> bool {
        self.values.iter().fold(true, |all, &value| all & (value > 0.0))
    }

    /// The rows and values of each cell.
    pub fn cells(&self) -> impl Iterator<Item = (&[u32], &[f64])> {
        self.ends.iter().scan(0, |start, &end| {
            let entries = std::mem::replace(start, end as usize)..end as usize;
            Some((&self.rows[entries.clone()], &self.values[entries]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_many_and_have_barcodes_or_mostly_zeros() {
        let names = |count: usize, stem: &str| (0..count).map(|number| format!("{stem}-{number}")).collect::<Vec<_>>();
        assert!(look_like_cells(&names(100, "s1_AAACCTGAGCGT"), 10, || 1000));
        assert!(!look_like_cells(&names(99, "s1_AAACCTGAGCGT"), 10, || 1));
        assert!(!look_like_cells(&names(100, "ACGTACGT-TTGACCAA"), 10, || 250));
        assert!(look_like_cells(&names(100, "cell"), 10, || 249));
    }
}
