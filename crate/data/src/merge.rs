//! Merges the rows of a matrix that stand for one gene, and the columns that stand for one sample.

use std::borrow::Cow;

use ndarray::{Array2, Axis, Slice};
use setwise_report::{
    Notes,
    words::{count, listed},
};

use crate::{Expression, Scale, Sparse, Values, interner::Interner, table::names::are_transcripts};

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
    /// Whether the rows of one gene are parts of a sum: counts are, and so are the estimated counts and TPM of transcripts.
    ///
    /// `of_transcripts` says that the rows are known to be transcripts, whatever their names look like.
    pub fn rows_add_up(&self, of_transcripts: bool) -> bool {
        self.scale == Scale::Counts || ((of_transcripts || are_transcripts(&self.genes)) && self.scale == Scale::Linear)
    }

    /// Makes one column of the runs of each sample, which `samples` names for every column: the sum of counts, and the
    /// mean of other values.
    #[must_use]
    pub fn merge_runs(&self, samples: &[String], notes: &mut Notes) -> Self {
        let mut names = Interner::default();
        let targets: Vec<usize> = samples.iter().map(|sample| names.index(sample) as usize).collect();
        let names = names.into_names();
        let summed = self.scale == Scale::Counts;
        let example = listed(self.samples.iter().zip(&targets).filter(|&(_, &target)| target == 0).map(|(run, _)| run));
        notes.info(format!(
            "The matrix's {} are runs of {}, and were {}: {} is {example}.",
            count(samples.len(), "column"),
            count(names.len(), "sample"),
            if summed { "summed" } else { "averaged" },
            names[0]
        ));
        self.merge_columns(&targets.into_iter().map(Some).collect::<Vec<_>>(), names)
    }

    /// A column for each of `names`, from the columns that have its index as their target: the sum of counts, and the
    /// mean of other values. Missing values are skipped.
    #[must_use]
    #[inline(never)]
    pub fn merge_columns(&self, targets: &[Option<usize>], names: Vec<String>) -> Self {
        let mut sizes = vec![0.0; names.len()];
        targets.iter().flatten().for_each(|&target| sizes[target] += 1.0);
        let mut values = Array2::zeros((self.genes.len(), names.len()));
        for (gene, mut merged) in values.rows_mut().into_iter().enumerate() {
            let mut observed = sizes.clone();
            let (columns, row) = self.non_zero(gene);
            for (&column, value) in columns.iter().zip(&*row) {
                match targets[column as usize] {
                    Some(target) if value.is_nan() => observed[target] -= 1.0,
                    Some(target) => merged[target] += value,
                    None => {}
                }
            }
            let means =
                merged.iter_mut().zip(observed).filter(|&(_, observed)| self.scale != Scale::Counts || observed == 0.0);
            means.for_each(|(sum, observed)| *sum /= observed);
        }
        Self { scale: self.scale, ..Self::new(self.genes.clone(), names, values) }
    }

    /// Gives each row a new name, or drops it (`None`), and merges the rows that then share a name by `combine`.
    ///
    /// A gene takes the index of its first row. The matrix is rewritten where it lies.
    #[must_use]
    pub fn merge_rows(mut self, names: &[Option<&str>], mut combine: impl FnMut(&Rows) -> Vec<f64>) -> Self {
        let mut genes = Interner::default();
        let mut members: Vec<(u32, usize)> =
            names.iter().enumerate().filter_map(|(row, name)| Some((genes.index((*name)?), row))).collect();
        let genes = genes.into_names();
        if genes.len() == self.genes.len() {
            return Self { genes, ..self };
        }
        members.sort_unstable();
        let mut plan = Vec::new();
        for (index, group) in members.chunk_by(|a, b| a.0 == b.0).enumerate() {
            if let (Values::Sparse(_), &[(_, row)]) = (&self.values, group) {
                plan.push(NewRow::Kept(row));
                continue;
            }
            let rows: Vec<_> = group.iter().map(|&(_, row)| self.row(row)).collect();
            let row = if let [row] = &rows[..] { row.to_vec() } else { combine(&rows) };
            match &mut self.values {
                // No row of a later gene lies at or before `index`.
                Values::Dense(matrix) => matrix.row_mut(index).assign(&ndarray::aview1(&row)),
                Values::Sparse(_) => plan.push(NewRow::Made((0..).zip(row).filter(|entry| entry.1 != 0.0).collect())),
            }
        }
        match &mut self.values {
            Values::Dense(matrix) => matrix.slice_axis_inplace(Axis(0), Slice::from(..genes.len())),
            Values::Sparse(sparse) => sparse.rearrange(&plan),
        }
        Self { genes, ..self }
    }
}

/// A row of a sparse matrix after merging.
enum NewRow {
    Kept(usize),
    Made(Vec<(u32, f64)>),
}

impl Sparse {
    /// Becomes these rows. The kept ones are in their old order, and each moves at most once.
    fn rearrange(&mut self, rows: &[NewRow]) {
        let old = std::mem::replace(&mut self.starts, vec![0]);
        let mut moves = Vec::new();
        for row in rows {
            let start = self.starts[self.starts.len() - 1];
            self.starts.push(match row {
                &NewRow::Kept(row) => {
                    moves.push((old[row]..old[row + 1], start));
                    start + old[row + 1] - old[row]
                }
                NewRow::Made(entries) => start + entries.len(),
            });
        }
        let total = self.starts[rows.len()];
        self.columns.resize(total.max(self.columns.len()), 0);
        self.values.resize(self.columns.len(), 0.0);
        // In this order, no row is overwritten before it has moved.
        let (back, forward): (Vec<_>, Vec<_>) = moves.into_iter().partition(|(from, to)| *to <= from.start);
        for (from, to) in back.into_iter().chain(forward.into_iter().rev()) {
            self.columns.copy_within(from.clone(), to);
            self.values.copy_within(from, to);
        }
        for (row, &start) in rows.iter().zip(&self.starts) {
            let NewRow::Made(entries) = row else { continue };
            (start..).zip(entries).for_each(|(at, &entry)| (self.columns[at], self.values[at]) = entry);
        }
        self.columns.truncate(total);
        self.values.truncate(total);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::{collection::vec, option::weighted, prelude::*};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn sparse_rows_merge_in_place_as_dense_ones_do(rows in vec((weighted(0.9, "[a-h]"), [-2..3, 0..2, 0..2]), 1..14)) {
            let values = Array2::from_shape_fn((rows.len(), 3), |(row, column)| f64::from(rows[row].1[column]));
            let dense = Expression::new(vec![String::new(); rows.len()], vec![String::new(); 3], values);
            let mut sparse = Sparse { starts: vec![0], columns: Vec::new(), values: Vec::new() };
            for (columns, values) in (0..rows.len()).map(|row| dense.non_zero(row)) {
                sparse.columns.extend(&*columns);
                sparse.values.extend(&*values);
                sparse.starts.push(sparse.values.len());
            }
            let sparse = Expression { values: Values::Sparse(sparse), ..dense.clone() };
            let names: Vec<Option<&str>> = rows.iter().map(|row| row.0.as_deref()).collect();
            let [dense, sparse] = [dense, sparse].map(|matrix| matrix.merge_rows(&names, sum));
            prop_assert_eq!(sparse.dense(), dense.dense());
            prop_assert!(!sparse.stored().contains(&0.0));
        }
    }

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
