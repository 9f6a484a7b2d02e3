//! The products of every row of a matrix with many sparse vectors, as a permutation test takes them.
//!
//! A relabelling into two groups is a vector of 0s and 1s, so its product need visit only one group's columns: half the
//! work of a dense matrix product. The rows are stored eight abreast, so that each panel is read from memory once for
//! all the vectors, and every row is summed in the same order, so that equal rows give equal products.

use ndarray::Array2;
use wide::f64x4;

/// Rows in a panel.
const LANES: usize = 8;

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
    pub fn pack(rows: impl ExactSizeIterator<Item = Vec<f64>>, columns: usize) -> Vec<f64> {
        let mut packed = vec![0.0; rows.len().next_multiple_of(LANES) * columns];
        for (number, row) in rows.enumerate() {
            let slots = packed[number / LANES * LANES * columns + number % LANES..].iter_mut().step_by(LANES);
            slots.zip(row).for_each(|(slot, value)| *slot = value);
        }
        packed
    }

    /// Σ x·v for each vector v and row x, as vectors by rows.
    pub fn products(self, vectors: &[Vec<f64>]) -> Array2<f64> {
        let [products] = self.powers(vectors);
        products
    }

    /// That, and Σ x²·v.
    pub fn products_and_squares(self, vectors: &[Vec<f64>]) -> [Array2<f64>; 2] {
        self.powers(vectors)
    }

    #[inline(never)]
    fn powers<const POWERS: usize>(self, vectors: &[Vec<f64>]) -> [Array2<f64>; POWERS] {
        let non_zero = |vector: &Vec<f64>| (0..).zip(vector.iter().copied()).filter(|entry| entry.1 != 0.0).collect();
        let sparse: Vec<Vec<(u32, f64)>> = vectors.iter().map(non_zero).collect();
        let mut products = [(); POWERS].map(|()| vec![0.0; vectors.len() * self.rows]);
        let columns = vectors.first().map_or(1, |vector| vector.len());
        for (first, panel) in (0..).step_by(LANES).zip(self.packed.as_chunks().0.chunks_exact(columns)) {
            for (vector, entries) in sparse.iter().enumerate() {
                for (products, sums) in products.iter_mut().zip(sum_columns::<POWERS>(panel, entries)) {
                    let rest = &mut products[vector * self.rows..][first..self.rows];
                    match rest.first_chunk_mut() {
                        Some(whole) => *whole = sums,
                        None => rest.copy_from_slice(&sums[..self.rows - first]),
                    }
                }
            }
        }
        products.map(|values| Array2::from_shape_vec((vectors.len(), self.rows), values).expect("a value a cell"))
    }
}

#[inline(never)]
fn sum_columns<const POWERS: usize>(panel: &[[f64; LANES]], entries: &[(u32, f64)]) -> [[f64; LANES]; POWERS] {
    let mut sums = [[f64x4::ZERO; 2]; POWERS];
    for &(column, factor) in entries {
        let values: [f64x4; 2] = bytemuck::cast(panel[column as usize]);
        let mut terms = [f64x4::splat(factor); 2];
        for sum in &mut sums {
            terms = [terms[0] * values[0], terms[1] * values[1]];
            *sum = [sum[0] + terms[0], sum[1] + terms[1]];
        }
    }
    sums.map(bytemuck::cast)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn products_match_the_dense_ones_in_a_last_panel_too() {
        let matrix = Array2::from_shape_fn((11, 3), |(row, column)| (row * 3 + column) as f64);
        let packed = Panels::pack(matrix.outer_iter().map(|row| row.to_vec()), 3);
        let [sums, squares] =
            Panels { packed: &packed, rows: 11 }.products_and_squares(&[vec![1.0, 0.0, 1.0], vec![0.5, -2.0, 0.0]]);
        let vectors = array![[1.0, 0.0, 1.0], [0.5, -2.0, 0.0]];
        assert_eq!((sums, squares), (vectors.dot(&matrix.t()), vectors.dot(&matrix.pow2().t())));
    }
}
