//! The Cholesky factor of a small information matrix, which may be singular.

use crate::linalg::dot;

/// A column is taken as a combination of the earlier ones if less than this share of its information is its own.
const TOLERANCE: f64 = 1e-11;

pub(super) struct Cholesky {
    /// The rows of the lower triangle. That of a dependent column ends with 0.
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Of the symmetric matrix of this `side` whose lower triangle `entry` gives.
    pub fn new(side: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut factor = Self { rows: Vec::with_capacity(side + 1) };
        (0..side).for_each(|row| factor.push(&(0..=row).map(|column| entry(row, column)).collect::<Vec<_>>()));
        factor
    }

    /// Adds a column, given its products with each earlier one and then with itself.
    pub fn push(&mut self, products: &[f64]) {
        let own = products[self.rows.len()];
        let mut row = self.forward(products);
        let rest = own - dot(&row, &row);
        row.push(if rest > TOLERANCE * own { rest.sqrt() } else { 0.0 });
        self.rows.push(row);
    }

    /// The root of a column's information beyond the earlier ones; 0 if it depends on them.
    pub fn pivot(&self, column: usize) -> f64 {
        self.rows[column][column]
    }

    /// The y of L·y = `vector`, with 0 for a dependent column.
    pub fn forward(&self, vector: &[f64]) -> Vec<f64> {
        let mut solved: Vec<f64> = Vec::with_capacity(self.rows.len() + 1);
        for (index, (row, value)) in self.rows.iter().zip(vector).enumerate() {
            solved.push(if row[index] > 0.0 { (value - dot(&row[..index], &solved)) / row[index] } else { 0.0 });
        }
        solved
    }

    /// The x of L·Lᵀ·x = `vector`, likewise.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solved = self.forward(vector);
        for (index, row) in self.rows.iter().enumerate().rev().filter(|(index, row)| row[*index] > 0.0) {
            let value = solved[index] / row[index];
            solved[index] = value;
            solved[..index].iter_mut().zip(row).for_each(|(earlier, entry)| *earlier -= entry * value);
        }
        solved
    }
}
