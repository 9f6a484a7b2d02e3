//! The products of every row of a matrix with many sparse vectors, as a permutation test takes them.
//!
//! A relabelling into two groups is a vector of 0s and 1s, so its product need only add up one group's columns: a quarter
//! of the work of a dense matrix product. The rows are stored in panels of 16, so that each panel is read from memory once
//! for all the vectors, and every row is summed in the same order, so that equal rows give equal products.

use ndarray::Array2;
use wide::f64x4;

/// Rows in a panel: enough sums at once that no addition waits for the one before.
pub const LANES: usize = 16;

pub(crate) type Lanes = [f64; LANES];

/// A matrix laid out for products: panel after panel, and within one, column after column.
#[derive(Clone, Copy)]
pub struct Panels<'a> {
    /// What [`Panels::pack`] made.
    pub packed: &'a [f64],
    /// The number of rows.
    pub rows: usize,
}

impl Panels<'_> {
    /// Lays out `rows`, each of `columns` values.
    pub fn pack(rows: impl ExactSizeIterator<Item = impl AsRef<[f64]>>, columns: usize) -> Vec<f64> {
        let mut packed = vec![0.0; rows.len().next_multiple_of(LANES) * columns];
        rows.enumerate().for_each(|(number, row)| fill_lane(&mut packed[start_of(number, columns)..], row.as_ref()));
        packed
    }

    /// Lays out the given rows alone.
    pub fn select(self, rows: &[usize]) -> Vec<f64> {
        Self::pack(rows.iter().map(|&row| self.row(row).collect::<Vec<f64>>()), self.columns())
    }

    pub(crate) fn row(self, row: usize) -> impl Iterator<Item = f64> {
        self.packed[start_of(row, self.columns())..].iter().step_by(LANES).take(self.columns()).copied()
    }

    /// Σ x·v for each vector v and row x, as vectors by rows.
    pub fn products(self, vectors: &[Vec<f64>]) -> Array2<f64> {
        self.multiply(vectors, false)
    }

    /// Σ x²·v, likewise.
    pub fn products_of_squares(self, vectors: &[Vec<f64>]) -> Array2<f64> {
        self.multiply(vectors, true)
    }

    pub(crate) fn columns(self) -> usize {
        self.packed.len() / self.rows.max(1).next_multiple_of(LANES)
    }

    fn multiply(self, vectors: &[Vec<f64>], squared: bool) -> Array2<f64> {
        let sparse: Vec<SparseVector> = vectors.iter().map(|vector| SparseVector::new(vector)).collect();
        let mut products = vec![0.0; vectors.len() * self.rows];
        for (first, panel) in (0..).step_by(LANES).zip(self.packed.chunks_exact(LANES * self.columns().max(1))) {
            let squares = squared.then(|| squares(panel));
            let panel = squares.as_deref().unwrap_or(panel).as_chunks().0;
            store(&mut products, self.rows, first, sparse.iter().map(|vector| vector.times(panel)));
        }
        Array2::from_shape_vec((vectors.len(), self.rows), products).expect("a value a cell")
    }
}

/// Where a row's first value is.
fn start_of(row: usize, columns: usize) -> usize {
    row / LANES * LANES * columns + row % LANES
}

/// Writes `values` down the first lane.
#[inline(never)]
pub(crate) fn fill_lane(panel: &mut [f64], values: &[f64]) {
    panel.chunks_mut(LANES).zip(values).for_each(|(lanes, &value)| lanes[0] = value);
}

#[inline(never)]
fn squares(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value * value).collect()
}

/// Writes each of `lanes` into its row of a matrix so `wide`, from the column `first` on and as far as there is room.
#[inline(never)]
pub(crate) fn store(matrix: &mut [f64], wide: usize, first: usize, lanes: impl Iterator<Item = Lanes>) {
    for (row, lanes) in matrix.chunks_exact_mut(wide).zip(lanes) {
        match row[first..].first_chunk_mut() {
            Some(whole) => *whole = lanes,
            None => row[first..].copy_from_slice(&lanes[..wide - first]),
        }
    }
}

/// The entries of a vector that are not 0.
pub(crate) struct SparseVector {
    columns: Vec<u32>,
    /// One for each column, or one for all if they are equal.
    factors: Vec<f64>,
}

impl SparseVector {
    #[inline(never)]
    pub fn new(vector: &[f64]) -> Self {
        let (columns, mut factors): (_, Vec<f64>) = (0..).zip(vector).filter(|entry| *entry.1 != 0.0).unzip();
        if factors.windows(2).all(|pair| pair[0] == pair[1]) {
            factors.truncate(1);
        }
        Self { columns, factors }
    }

    /// The columns and their factor, if they share one.
    pub fn uniform(self) -> Option<(Vec<u32>, f64)> {
        if let [factor] = self.factors[..] { Some((self.columns, factor)) } else { None }
    }

    #[inline(always)]
    fn times(&self, panel: &[Lanes]) -> Lanes {
        match self.factors[..] {
            [factor] => sum_rows(panel, &self.columns, factor),
            _ => weigh_rows(panel, &self.columns, &self.factors),
        }
    }
}

/// The sum of the chosen lines of a panel, times `factor`.
#[inline(never)]
pub(crate) fn sum_rows(panel: &[Lanes], chosen: &[u32], factor: f64) -> Lanes {
    bytemuck::cast(add_up::<LANES, 4>(panel, chosen, |_, quad| quad).map(|sum| sum * factor))
}

/// The sum of the chosen lines of a panel half as wide.
#[inline(never)]
pub(crate) fn sum_eights(panel: &[[f64; 8]], chosen: &[u32]) -> [f64; 8] {
    bytemuck::cast(add_up::<8, 2>(panel, chosen, |_, quad| quad))
}

/// The sum of the chosen lines of a panel, each times its weight.
#[inline(never)]
pub(crate) fn weigh_rows(panel: &[Lanes], chosen: &[u32], weights: &[f64]) -> Lanes {
    let weights = &weights[..chosen.len()];
    bytemuck::cast(add_up::<LANES, 4>(panel, chosen, |entry, quad| quad * weights[entry]))
}

#[inline(always)]
fn add_up<const WIDE: usize, const QUADS: usize>(
    panel: &[[f64; WIDE]],
    chosen: &[u32],
    term: impl Fn(usize, f64x4) -> f64x4,
) -> [f64x4; QUADS] {
    let mut sums = [f64x4::ZERO; QUADS];
    for (entry, &line) in chosen.iter().enumerate() {
        for (sum, &quad) in sums.iter_mut().zip(panel[line as usize].as_chunks::<4>().0) {
            *sum += term(entry, quad.into());
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use ndarray::{Axis, array};

    use super::*;

    #[test]
    fn products_match_the_dense_ones_in_a_last_panel_too() {
        let matrix = Array2::from_shape_fn((19, 3), |(row, column)| (row * 3 + column) as f64);
        let packed = Panels::pack(matrix.outer_iter().map(|row| row.to_vec()), 3);
        let panels = Panels { packed: &packed, rows: 19 };
        let dense = array![[3.0, 0.0, 3.0], [0.5, -2.0, 0.0], [0.0, 0.0, 0.0]];
        let vectors: Vec<Vec<f64>> = dense.outer_iter().map(|vector| vector.to_vec()).collect();
        assert_eq!(panels.products(&vectors), dense.dot(&matrix.t()));
        assert_eq!(panels.products_of_squares(&vectors), dense.dot(&matrix.pow2().t()));
        let fewer = Panels { packed: &panels.select(&[18, 2]), rows: 2 }.products(&vectors);
        assert_eq!(fewer, dense.dot(&matrix.select(Axis(0), &[18, 2]).t()));
    }
}
