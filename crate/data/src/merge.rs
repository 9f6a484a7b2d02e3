//! Merges the rows of a matrix that stand for one gene.

use std::borrow::Cow;

use ndarray::{Axis, Slice};

use crate::{Expression, Sparse, Values, interner::Interner};

/// The rows of one gene.
pub type Rows<'a> = [Cow<'a, [f64]>];

/// Each sample's sum over the rows, which is missing only if all its values are.
pub fn sum(rows: &Rows) -> Vec<f64> {
    let observed = |sample: usize| rows.iter().map(move |row| row[sample]).filter(|value| !value.is_nan());
    (0..rows[0].len()).map(|sample| observed(sample).reduce(|sum, value| sum + value).unwrap_or(f64::NAN)).collect()
}

/// The row with the largest key. The earlier row wins a tie, and NaN loses.
pub fn best_by(rows: &Rows, mut key: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
    let keyed = rows.iter().map(|row| (key(row), row));
    let best =
        keyed.reduce(|best, next| if next.0 > best.0 || (best.0.is_nan() && !next.0.is_nan()) { next } else { best });
    best.map(|(_, row)| row.to_vec()).unwrap_or_default()
}

/// The row whose observed values have the largest mean.
pub fn largest_mean(rows: &Rows) -> Vec<f64> {
    best_by(rows, |row| {
        let observed = || row.iter().filter(|value| !value.is_nan());
        observed().sum::<f64>() / observed().count() as f64
    })
}

impl Expression {
    /// Gives each row a new name, or drops it (`None`), and merges the rows that then share a name by `combine`.
    ///
    /// A gene takes the place of its first row. A dense matrix is rewritten where it lies.
    #[must_use]
    pub fn merge_rows(mut self, names: &[Option<&str>], mut combine: impl FnMut(&Rows) -> Vec<f64>) -> Self {
        let mut genes = Interner::default();
        let mut members: Vec<(u32, usize)> =
            names.iter().enumerate().filter_map(|(row, name)| Some((genes.place((*name)?), row))).collect();
        let genes = genes.into_names();
        if genes.len() == self.genes.len() {
            return Self { genes, ..self };
        }
        members.sort_unstable();
        let mut merged = Sparse { starts: vec![0], columns: Vec::new(), values: Vec::new() };
        for (place, group) in members.chunk_by(|a, b| a.0 == b.0).enumerate() {
            if let (Values::Sparse(sparse), &[(_, row)]) = (&self.values, group) {
                let (columns, values) = sparse.row(row);
                merged.push_row(columns.iter().copied().zip(values.iter().copied()));
                continue;
            }
            let rows: Vec<_> = group.iter().map(|&(_, row)| self.row(row)).collect();
            let row = if let [row] = &rows[..] { row.to_vec() } else { combine(&rows) };
            match &mut self.values {
                // No row of a later gene lies at or before `place`.
                Values::Dense(matrix) => matrix.row_mut(place).assign(&ndarray::aview1(&row)),
                Values::Sparse(_) => merged.push_row((0..).zip(row).filter(|&(_, value)| value != 0.0)),
            }
        }
        match &mut self.values {
            Values::Dense(matrix) => matrix.slice_axis_inplace(Axis(0), Slice::from(..genes.len())),
            Values::Sparse(sparse) => *sparse = merged,
        }
        Self { genes, ..self }
    }
}

impl Sparse {
    fn push_row(&mut self, entries: impl Iterator<Item = (u32, f64)>) {
        for (column, value) in entries {
            self.columns.push(column);
            self.values.push(value);
        }
        self.starts.push(self.values.len());
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn dense_and_sparse_rows_merge_alike_in_the_order_of_first_rows() {
        let (genes, samples) = (["a", "b", "c", "d"].map(String::from).to_vec(), vec!["s".into(), "t".into()]);
        let dense = Expression::new(genes, samples, array![[9.0, 9.0], [1.0, 0.0], [0.0, 2.0], [3.0, 0.0]]);
        let sparse =
            Sparse { starts: vec![0, 2, 3, 4, 5], columns: vec![0, 1, 0, 1, 0], values: vec![9.0, 9.0, 1.0, 2.0, 3.0] };
        for expression in [Expression { values: Values::Sparse(sparse), ..dense.clone() }, dense] {
            let merged = expression.merge_rows(&[None, Some("Y"), Some("X"), Some("Y")], sum);
            assert_eq!(merged.genes, ["Y", "X"]);
            assert_eq!(merged.dense(), array![[4.0, 0.0], [0.0, 2.0]]);
        }
    }

    #[test]
    fn the_earlier_row_wins_a_tie_and_an_empty_row_loses() {
        let rows = [vec![f64::NAN, f64::NAN], vec![1.0, 3.0], vec![2.0, f64::NAN]].map(Cow::Owned);
        assert_eq!((largest_mean(&rows), sum(&rows)), (vec![1.0, 3.0], vec![3.0, 3.0]));
    }
}
