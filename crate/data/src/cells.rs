//! Single cells: how they are told from samples, and the forms in which they are held.

mod stored;

use serde::{Deserialize, Serialize};
use setwise_report::packed;
pub use stored::{Encoding, NO_ROW, NumberType, PackedCells, StoredArray, StoredCells};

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
