//! The normal equations XᵀWX + λI of a [`Layout`], with the blocks eliminated.
//!
//! With m the dense columns' weighted sums in a block over its weight plus λ, and r a cell's dense row less its block's
//! m, what is left is the Schur complement S = Σ W·r·rᵀ + λ·Σ m·mᵀ + λI. That is factorised as L·D·Lᵀ.

use super::{Layout, ln_product};
use crate::linalg::{add_scaled, dot};

pub(super) struct Normal<'a> {
    layout: &'a Layout,
    /// One over each block's weight plus λ; 0 for the block with no column.
    inverse_totals: Vec<f64>,
    block_means: Vec<f64>,
    centred: Vec<f64>,
    /// L below the diagonal, row by row, and 1/D on it.
    factor: Vec<f64>,
    vector: Vec<f64>,
}

impl<'a> Normal<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let zeros = |length: usize| vec![0.0; length];
        Self {
            layout,
            inverse_totals: zeros(layout.block_count),
            block_means: zeros(layout.block_count * layout.width),
            centred: layout.rows.clone(),
            factor: zeros(layout.width * layout.width),
            vector: zeros(layout.width),
        }
    }

    /// Takes up a weight for each cell, and λ.
    #[inline(never)]
    pub fn factorize(&mut self, weights: &[f64], ridge: f64) {
        let width = self.layout.width;
        if self.layout.block_count > 1 {
            self.centre(weights, ridge);
        }
        let means = if ridge > 0.0 { &self.block_means[width..] } else { &[] };
        for i in 0..width {
            for j in 0..=i {
                let cells: f64 = self.centred.chunks_exact(width).zip(weights).map(|(r, w)| w * r[i] * r[j]).sum();
                let penalty = means.chunks_exact(width).map(|m| m[i] * m[j]).sum::<f64>() + f64::from(i == j);
                // Until the row is done, it holds L times D.
                let known: f64 = match i == j {
                    true => (0..j).map(|k| self.factor[i * width + k].powi(2) * self.factor[k * width + k]).sum(),
                    false => (0..j).map(|k| self.factor[i * width + k] * self.factor[j * width + k]).sum(),
                };
                self.factor[i * width + j] = cells + ridge * penalty - known;
            }
            (0..i).for_each(|k| self.factor[i * width + k] *= self.factor[k * width + k]);
            self.factor[i * width + i] = 1.0 / self.factor[i * width + i];
        }
    }

    fn centre(&mut self, weights: &[f64], ridge: f64) {
        let Layout { width, rows, blocks, .. } = self.layout;
        self.inverse_totals.fill(ridge);
        blocks.iter().zip(weights).for_each(|(&block, weight)| self.inverse_totals[block] += weight);
        self.inverse_totals.iter_mut().for_each(|total| *total = 1.0 / *total);
        self.inverse_totals[0] = 0.0;
        self.block_means.fill(0.0);
        for column in 0..*width {
            let values = || rows[column..].iter().step_by(*width).zip(blocks);
            for ((value, &block), weight) in values().zip(weights) {
                self.block_means[block * width + column] += weight * self.inverse_totals[block] * value;
            }
            for (centred, (value, block)) in self.centred[column..].iter_mut().step_by(*width).zip(values()) {
                *centred = value - self.block_means[block * width + column];
            }
        }
    }

    pub fn ln_determinant(&self) -> f64 {
        -ln_product(self.inverse_totals[1..].iter().chain(self.factor.iter().step_by(self.layout.width + 1)).copied())
    }

    /// The coefficients for the right-hand side Xᵀt, given t's sum in each cell.
    #[inline(never)]
    pub fn solve(&self, sums: &[f64], coefficients: &mut [f64]) {
        let width = self.layout.width;
        let (dense, of_blocks) = coefficients.split_at_mut(width);
        for (column, entry) in dense.iter_mut().enumerate() {
            *entry = self.centred.chunks_exact(width).zip(sums).map(|(row, sum)| row[column] * sum).sum();
        }
        self.solve_dense(dense);
        of_blocks.fill(0.0);
        self.layout
            .blocks
            .iter()
            .zip(sums)
            .for_each(|(&block, sum)| of_blocks[block] += sum * self.inverse_totals[block]);
        self.follow(dense, of_blocks);
    }

    /// Multiplies by S⁻¹.
    fn solve_dense(&self, vector: &mut [f64]) {
        forward(&self.factor, vector);
        let rows = self.factor.chunks_exact(vector.len()).enumerate();
        rows.clone().for_each(|(i, row)| vector[i] *= row[i]);
        for (i, row) in rows.rev() {
            (0..i).for_each(|k| vector[k] -= row[k] * vector[i]);
        }
    }

    /// Moves the blocks' coefficients as a change in the dense ones makes them.
    fn follow(&self, dense: &[f64], of_blocks: &mut [f64]) {
        let means = self.block_means.chunks_exact(dense.len());
        of_blocks.iter_mut().zip(means).for_each(|(coefficient, means)| *coefficient -= dot(means, dense));
    }

    /// The inverse's column for a dense coefficient.
    pub fn inverse_column(&self, number: usize, column: &mut [f64]) {
        column.fill(0.0);
        column[number] = 1.0;
        let (dense, of_blocks) = column.split_at_mut(self.layout.width);
        self.solve_dense(dense);
        self.follow(dense, of_blocks);
    }

    /// Brings a solution within `bound`, the other coefficients making up for each dense one that is held back.
    pub fn confine(&self, coefficients: &mut [f64], bound: f64) {
        for number in 0..self.layout.width {
            let excess = coefficients[number] - coefficients[number].clamp(-bound, bound);
            if excess != 0.0 {
                let mut column = coefficients.to_vec();
                self.inverse_column(number, &mut column);
                add_scaled(coefficients, -excess / column[number], &column);
            }
        }
        coefficients.iter_mut().for_each(|coefficient| *coefficient = coefficient.clamp(-bound, bound));
    }

    /// x·(XᵀWX + λI)⁻¹·xᵀ for each cell's row x. Times an observation's weight, that is its leverage.
    pub fn spreads(&mut self) -> impl Iterator<Item = f64> {
        let Self { layout, inverse_totals, centred, factor, vector, .. } = self;
        centred.chunks_exact(layout.width).zip(&layout.blocks).map(|(row, &block)| {
            let mut spread = inverse_totals[block];
            for (i, (&entry, lower)) in row.iter().zip(factor.chunks_exact(row.len())).enumerate() {
                vector[i] = entry - lower.iter().zip(&vector[..i]).map(|(a, b)| a * b).sum::<f64>();
                spread += vector[i] * vector[i] * lower[i];
            }
            spread
        })
    }
}

/// Multiplies by L⁻¹.
fn forward(factor: &[f64], vector: &mut [f64]) {
    for (i, row) in factor.chunks_exact(vector.len()).enumerate() {
        vector[i] -= row.iter().zip(&vector[..i]).map(|(a, b)| a * b).sum::<f64>();
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2, Axis};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::{inverse_positive_definite, symmetric_eigenvalues},
        linear::LinearModel,
        random::stream,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_the_full_matrix(blocks in 1..6_usize, covariates in 0..4_usize, seed: u64) {
            let (n, ridge, mut random) = (20, 0.3, stream(seed, "test", &[]));
            let mut column = || (0..n).map(|_| random.random_range(0.5..2.0)).collect::<Vec<f64>>();
            let layout = Layout::new(&LinearModel {
                blocks: (0..n).map(|i| i % blocks).collect(),
                covariates: (0..covariates).map(|_| column()).collect(),
                variable: Some(column()),
            });
            let (weights, sums, width) = (column(), column(), layout.width);
            let x = Array2::from_shape_fn((n, layout.columns()), |(cell, j)| match j < width {
                true => layout.rows[cell * width + j],
                false => f64::from(layout.blocks[cell] == j - width + 1),
            });
            let full = (&x * &Array1::from(weights.clone()).insert_axis(Axis(1))).t().dot(&x) + Array2::<f64>::eye(x.ncols()) * ridge;
            let inverse = inverse_positive_definite(full.view()).unwrap();

            let (mut normal, mut solution) = (Normal::new(&layout), vec![0.0; width + blocks]);
            normal.factorize(&weights, ridge);
            normal.solve(&sums, &mut solution);
            assert_eq!(solution.remove(width), 0.0);
            let expected = inverse.dot(&x.t().dot(&Array1::from(sums)));
            solution.iter().zip(expected).for_each(|(&got, expected)| assert_close(got, expected, 1e-10));
            assert_close(normal.ln_determinant(), ln_product(symmetric_eigenvalues(full.view()).unwrap().into_iter()), 1e-10);
            normal.spreads().zip(x.rows()).for_each(|(got, row)| assert_close(got, row.dot(&inverse.dot(&row)), 1e-10));
        }
    }
}
