//! Tests of the partial correlation of every pair of variables, given q others drawn at random: the material of
//! non-rejection rates (Castelo and Roverato 2006).
//!
//! All pairs share a draw of q + 2 variables, and each conditions on the first q of them that are not its own. One QR
//! factorisation then serves them all: a draw costs O(p·n²), and n - q - 1 multiplications for each pair.

use ndarray::{Array2, ArrayView2, Axis, s};
use rand::seq::index::sample;
use serde::{Deserialize, Serialize};

use crate::{
    distribution::t_critical,
    linalg::{gram, orthogonalize, product, unit_rows},
    linear::RANK_TOLERANCE,
    random::Stream,
};

/// A residual whose square is under this share of its variable's is taken to be 0.
const NEGLIGIBLE: f64 = RANK_TOLERANCE * RANK_TOLERANCE;
/// How many collinear draws in a row end the attempt.
pub const MAX_FAILURES: usize = 100;

/// The index of the pair `first` < `second` when all pairs are listed by `second`, then `first`.
pub fn pair_index(first: usize, second: usize) -> usize {
    second * (second - 1) / 2 + first
}

/// The variables of one group of observations, ready to be tested.
#[derive(Serialize, Deserialize)]
pub struct PairTests {
    /// Variables by observations, each centred and of length 1.
    variables: Array2<f64>,
    q: usize,
    /// The least r² that rejects.
    critical: f64,
}

impl PairTests {
    /// For variables by observations, with q + 2 <= the variables, q + 3 <= the observations and 0 < `alpha` < 1.
    pub fn new(variables: ArrayView2<f64>, q: usize, alpha: f64) -> Self {
        let df = (variables.ncols() - q - 2) as f64;
        let t = t_critical(alpha, df);
        Self { variables: unit_rows(variables), q, critical: t * t / (t * t + df) }
    }

    /// The number of pairs.
    pub fn pairs(&self) -> usize {
        pair_index(0, self.variables.nrows())
    }

    /// About how many nanoseconds a draw takes.
    pub fn cost(&self) -> f64 {
        let (p, n) = (self.variables.nrows() as f64, self.variables.ncols() as f64);
        5000.0 + 0.5 * (p + 2.0 * n) * n * n + 0.15 * self.pairs() as f64 * (n - self.q as f64)
    }

    /// Makes one draw, and adds 1 at the [`pair_index`] of each pair whose test rejects. `None` if every draw tried
    /// was collinear.
    pub fn draw(&self, random: &mut Stream, rejections: &mut [u32]) -> Option<()> {
        let mut attempt = |_| self.test(&sample(random, self.variables.nrows(), self.q + 2).into_vec(), rejections);
        (0..MAX_FAILURES).find_map(&mut attempt)
    }

    fn test(&self, picked: &[usize], rejections: &mut [u32]) -> Option<()> {
        let columns = Array2::from_shape_fn((self.variables.ncols(), picked.len() + 1), |(observation, column)| {
            column.checked_sub(1).map_or(1.0, |index| self.variables[[picked[index], observation]])
        });
        let (basis, inverse) = orthogonalize(columns.view());
        inverse.diag().iter().all(|entry| entry.abs() <= 1.0 / RANK_TOLERANCE).then_some(())?;
        // The variables are centred, so the constant's row and column can go.
        let (coordinates, inverse) =
            (product(basis.slice(s![.., 1..]).t(), self.variables.t()), inverse.slice(s![1.., 1..]));
        self.test_unpicked(picked, coordinates.view(), rejections);
        let mut reject = |a: usize, b: usize| rejections[pair_index(a.min(b), a.max(b))] += 1;
        self.test_one_picked(picked, coordinates.view(), inverse, &mut reject);
        self.test_both_picked(picked, inverse, &mut reject);
        Some(())
    }

    /// Pairs outside the first q picks, whose residuals are their last coordinates.
    fn test_unpicked(&self, picked: &[usize], coordinates: ArrayView2<f64>, rejections: &mut [u32]) {
        let residuals = coordinates.slice(s![self.q.., ..]);
        let mut scales = residuals
            .pow2()
            .sum_axis(Axis(0))
            .mapv(|square| if square < NEGLIGIBLE { 0.0 } else { 1.0 / square.sqrt() });
        picked[..self.q].iter().for_each(|&variable| scales[variable] = 0.0);
        let scaled = residuals
            .rows()
            .into_iter()
            .flat_map(|row| row.into_iter().zip(&scales).map(|(x, scale)| (x * scale) as f32));
        let (units, mut products): (Vec<f32>, _) = (scaled.collect(), vec![0.0; scales.len()]);
        for second in 1..scales.len() {
            let counts = &mut rejections[pair_index(0, second)..][..second];
            count_correlated(&units, scales.len(), self.critical as f32, &mut products[..second], counts);
        }
    }

    /// One of the first q picks with a variable outside the first q + 1, from that variable's regression on those.
    fn test_one_picked(
        &self,
        picked: &[usize],
        coordinates: ArrayView2<f64>,
        inverse: ArrayView2<f64>,
        reject: &mut impl FnMut(usize, usize),
    ) {
        let inverse = inverse.slice(s![..self.q, ..=self.q]);
        let coefficients = product(inverse, coordinates.slice(s![..=self.q, ..]));
        let mut unexplained = coordinates.slice(s![self.q + 1.., ..]).pow2().sum_axis(Axis(0));
        picked[..=self.q].iter().for_each(|&variable| unexplained[variable] = f64::NAN);
        for ((&own, coefficients), variance) in
            picked.iter().zip(coefficients.rows()).zip(inverse.pow2().sum_axis(Axis(1)))
        {
            for (other, (coefficient, unexplained)) in coefficients.iter().zip(&unexplained).enumerate() {
                let explained = coefficient * coefficient / variance;
                let residual = explained + unexplained;
                if explained >= self.critical * residual && residual.min(1.0 / variance) >= NEGLIGIBLE {
                    reject(own, other);
                }
            }
        }
    }

    /// Pairs among the first q + 1 picks, from the inverse of the cross-products of all q + 2.
    fn test_both_picked(&self, picked: &[usize], inverse: ArrayView2<f64>, reject: &mut impl FnMut(usize, usize)) {
        let precision = gram(inverse);
        for (a, b) in (0..=self.q).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (first, second, both) = (precision[[a, a]], precision[[b, b]], precision[[a, b]].powi(2));
            if both >= self.critical * first * second && first.min(second) >= NEGLIGIBLE * (first * second - both) {
                reject(picked[a], picked[b]);
            }
        }
    }
}

/// Counts, for each variable before number `counts.len()`, whether its correlation with that one reaches `critical`.
/// `units` is coordinates by `variables`.
#[inline(never)]
fn count_correlated(units: &[f32], variables: usize, critical: f32, products: &mut [f32], counts: &mut [u32]) {
    products.fill(0.0);
    for coordinate in units.chunks_exact(variables) {
        let own = coordinate[counts.len()];
        products.iter_mut().zip(coordinate).for_each(|(product, other)| *product += own * other);
    }
    counts.iter_mut().zip(&*products).for_each(|(count, r)| *count += u32::from(r * r >= critical));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        distribution::t_two_sided,
        linear::{Fitter, LinearModel},
        random::stream,
        testing::seeded,
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn shared_draws_match_a_regression_for_each_pair(q in 0..=6_usize, seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let variables = Array2::from_shape_simple_fn((10, 9), || random.random_range(0.0..1.0));
            let (tests, picked) = (PairTests::new(variables.view(), q, 0.4), sample(&mut random, 10, q + 2).into_vec());
            let mut rejections = vec![0; tests.pairs()];
            tests.test(&picked, &mut rejections).unwrap();
            for (a, b) in (0..10).flat_map(|b| (0..b).map(move |a| (a, b))) {
                let given = picked.iter().filter(|&&other| other != a && other != b).take(q);
                let covariates = given.map(|&other| variables.row(other).to_vec()).collect();
                let model = LinearModel { blocks: vec![0; 9], covariates, variable: Some(variables.row(a).to_vec()) };
                let fit = Fitter::new(&model).fit(&variables.row(b).to_vec());
                let p = t_two_sided(fit.effect / fit.unscaled_error / fit.variance.sqrt(), fit.df);
                prop_assert!(rejections[pair_index(a, b)] == u32::from(p <= 0.4) || (p - 0.4).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn variables_that_span_too_little_are_given_up_on() {
        let variables = Array2::from_shape_fn((6, 9), |(variable, at)| (variable * at + at * at) as f64);
        assert_eq!(PairTests::new(variables.view(), 2, 0.05).draw(&mut stream(1, "test", &[]), &mut [0; 15]), None);
    }
}
