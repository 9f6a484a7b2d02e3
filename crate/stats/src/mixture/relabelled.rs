//! Each response's posterior probability under other labels, with the fitted parameters kept.

use libm::{exp, exp2, log};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::{Family, Fit, Summary};
use crate::linalg::product;

/// A fitted mixture, ready for other divisions of the observations into two groups of the same sizes.
#[derive(Serialize, Deserialize)]
pub struct Posteriors {
    family: Family,
    share: f64,
    working: [f64; 3],
    /// Divisions by observations: 1 in the first group, and 0 in the second.
    divisions: Array2<f64>,
}

impl Posteriors {
    /// For `divisions` by observations, which hold 1 in the first group and 0 in the second.
    pub fn new(family: Family, fit: &Fit, divisions: Array2<f64>) -> Self {
        let mut working = fit.parameters.map(log);
        if family == Family::LognormalNormal {
            working[0] = fit.parameters[0];
        }
        Self { family, share: fit.share, working, divisions }
    }

    /// From responses by log2 values, responses by divisions.
    #[inline(never)]
    pub fn of(&self, log2: ArrayView2<f64>) -> Array2<f64> {
        let all = log2.ncols() as f64;
        let first = self.divisions.row(0).sum();
        let densities = [all, first, all - first].map(|count| self.family.log_density(self.working, count));
        let mut posteriors = product(log2.mapv(exp2).view(), self.divisions.t());
        let log_sums = product(log2, self.divisions.t()) * std::f64::consts::LN_2;
        for ((values, sums), log_sums) in log2.rows().into_iter().zip(posteriors.rows_mut()).zip(log_sums.rows()) {
            let whole = Summary::of(&values.to_vec());
            let same = densities[0](whole)[3];
            for (sum, log_sum) in sums.into_iter().zip(log_sums) {
                let means = [log_sum / first, (all * whole.log_mean - log_sum) / (all - first)];
                // The densities add the two groups' squares, so one of them can carry both.
                let within = whole.log_squares - first * (all - first) / all * (means[0] - means[1]).powi(2);
                let apart = densities[1](Summary { sum: *sum, log_mean: means[0], log_squares: within })[3]
                    + densities[2](Summary { sum: (whole.sum - *sum).max(0.0), log_mean: means[1], log_squares: 0.0 })
                        [3];
                *sum = 1.0 / (1.0 + exp(same - apart) * (1.0 - self.share) / self.share);
            }
        }
        posteriors
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use rand::RngExt;

    use super::*;
    use crate::{mixture::Mixture, random::stream, testing::assert_close};

    #[test]
    fn the_observed_labels_give_the_fitted_posteriors() {
        let mut random = stream(1, "test", &[]);
        let value =
            |(row, column)| (row % 7) as f64 + random.random_range(0.0..1.0) + f64::from(row < 30 && column < 2);
        let values = Array2::from_shape_fn((200, 5), value);
        for family in [Family::GammaGamma, Family::LognormalNormal] {
            let groups = values.as_slice().unwrap().chunks(5).map(|row| [row[..2].to_vec(), row[2..].to_vec()]);
            let fit = Mixture::new(family, groups).fit();
            let again = Posteriors::new(family, &fit, array![[1.0, 1.0, 0.0, 0.0, 0.0]]).of(values.view());
            again.iter().zip(&fit.posteriors).for_each(|(&got, &expected)| assert_close(got, expected, 1e-8));
        }
    }
}
