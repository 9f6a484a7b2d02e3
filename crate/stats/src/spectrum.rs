//! How many principal components describe some variables, and how many random variables would need.

use libm::log;
use ndarray::{Array2, ArrayView2, s};

use crate::{
    describe::mean,
    distribution::chi_square_upper,
    linalg::{gram, symmetric_eigenvalues},
};

/// Rounding may leave a sum of eigenvalues this far short of the share that it really reaches.
const SLACK: f64 = 1.0 - 1e-9;

/// How many of these `variances`, in decreasing order, it takes to reach `share` of their sum.
pub fn components_reaching(variances: &[f64], share: f64) -> usize {
    let wanted = SLACK * share * variances.iter().sum::<f64>();
    1 + running_sums(variances).iter().take_while(|&&sum| sum < wanted).count()
}

fn running_sums(values: &[f64]) -> Vec<f64> {
    let add = |sum: &mut f64, value: &f64| {
        *sum += value;
        Some(*sum)
    };
    values.iter().scan(0.0, add).collect()
}

/// The fewest components after which the rest could be equal, by the isotropy test (Mardia, Kent and Bibby 1979) at
/// level `alpha`. `longer_side` is the greater of the number of variables and the degrees of freedom.
pub fn components_before_isotropy(variances: &[f64], longer_side: usize, alpha: f64) -> usize {
    let factor = longer_side as f64 + 1.0 - (2.0 * variances.len() as f64 + 11.0) / 6.0;
    let logs: Vec<f64> = variances.iter().map(|&variance| log(variance)).collect();
    let rest_could_be_equal = |&kept: &usize| {
        let rest = (variances.len() - kept) as f64;
        let log_ratio = log(mean(variances[kept..].iter().copied())) - mean(logs[kept..].iter().copied());
        chi_square_upper((factor * rest * log_ratio).max(0.0), (rest + 2.0) * (rest - 1.0) / 2.0) > alpha
    };
    let last = variances.len().saturating_sub(1);
    (0..last).find(rest_could_be_equal).unwrap_or(last)
}

/// Answers, for ever longer runs of a matrix's first rows, whether so many components reach a share of their variance.
///
/// As rows are added, neither the sum of the leading eigenvalues nor that of the others can fall (Weyl's inequality).
/// So the last spectrum found often settles the question, and only otherwise is a new one computed.
pub struct GrowingSpectrum<'a> {
    rows: ArrayView2<'a, f64>,
    share: f64,
    /// The sum of squares of the rows up to each.
    totals: Vec<f64>,
    /// The products of the first rows with each other, as far as that is the smaller side.
    by_row: Array2<f64>,
    /// The products of the columns with each other, over the first `summed` rows.
    by_column: Array2<f64>,
    summed: usize,
    /// The running sums of the eigenvalues of the first `solved` rows.
    leading: Vec<f64>,
    solved: usize,
}

impl<'a> GrowingSpectrum<'a> {
    /// For centred variables by observations.
    pub fn new(rows: ArrayView2<'a, f64>, share: f64) -> Self {
        let squares: Vec<f64> = rows.rows().into_iter().map(|row| row.dot(&row)).collect();
        let side = if rows.nrows() > rows.ncols() { rows.ncols() } else { 0 };
        Self {
            rows,
            share,
            totals: running_sums(&squares),
            by_row: gram(rows.slice(s![..rows.nrows().min(rows.ncols()), ..])),
            by_column: Array2::zeros((side, side)),
            summed: 0,
            leading: vec![0.0],
            solved: 0,
        }
    }

    /// Whether `components` are enough for the first `size` rows. From call to call, `size` must not fall.
    pub fn reaches(&mut self, size: usize, components: usize) -> bool {
        let total = self.totals[size - 1];
        let wanted = SLACK * self.share * total;
        let reached = |leading: &[f64]| leading[components.min(leading.len()) - 1];
        let added = total - self.leading[self.leading.len() - 1];
        if self.solved < size && (wanted - added..wanted).contains(&reached(&self.leading)) {
            self.solve(size);
        }
        reached(&self.leading) >= wanted
    }

    fn solve(&mut self, size: usize) {
        let products = if size <= self.by_row.nrows() {
            self.by_row.slice(s![..size, ..size])
        } else {
            self.by_column += &gram(self.rows.slice(s![self.summed..size, ..]).t());
            self.summed = size;
            self.by_column.view()
        };
        self.leading = running_sums(&symmetric_eigenvalues(products).unwrap_or_else(|| vec![f64::NAN]));
        self.solved = size;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{random::stream, testing::seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn bounds_agree_with_every_spectrum(share in 0.2..1.0, seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let rows = Array2::from_shape_fn((30, 9), |(_, column)| random.random_range(-1.0..1.0) / (1 + column) as f64);
            let mut growing = GrowingSpectrum::new(rows.view(), share);
            for size in 1..=30 {
                let variances = symmetric_eigenvalues(gram(rows.slice(s![..size, ..])).view()).unwrap();
                let components = random.random_range(1..7);
                prop_assert_eq!(growing.reaches(size, components), components_reaching(&variances, share) <= components);
            }
        }
    }

    #[test]
    fn isotropy_keeps_what_stands_above_a_level_floor() {
        assert_eq!(components_before_isotropy(&[9.0, 5.0, 1.0, 1.0, 1.0], 100, 0.05), 2);
        assert_eq!(components_before_isotropy(&[2.0], 100, 0.05), 0);
        assert_eq!(components_reaching(&[0.4, 0.3, 0.2, 0.1], 0.7), 2);
    }
}
