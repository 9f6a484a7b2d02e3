//! The commonest model, an intercept and one variable, in closed form: new weights then need no factorisation.

use wide::f64x4;

use super::Fit;
use crate::lanes::{last_few, quads, total};

/// The fit of `y` on a varying `x` with positive weights, and the intercept.
#[inline(never)]
pub(crate) fn fit_line(x: &[f64], y: &[f64], weights: &[f64]) -> (Fit, f64) {
    let columns = [x, y, weights];
    let [weight, sum_x, sum_y] = sums(columns, |x, y, weight| [weight, weight * x, weight * y]);
    let (mean_x, mean_y) = (sum_x / weight, sum_y / weight);
    let [xx, xy] = sums(columns, |x, y, weight| [x - mean_x, y - mean_y].map(|gap| weight * (x - mean_x) * gap));
    let slope = xy / xx;
    let intercept = mean_y - slope * mean_x;
    let [squares] = sums(columns, |x, y, weight| {
        let residual = (y - mean_y) - (x - mean_x) * slope;
        [weight * residual * residual]
    });
    // As in the general fit, what rounding alone leaves of an exact fit is 0.
    let beyond_rounding = |square: f64| f64::from(square > 1e-28 * (sum_y * mean_y + slope * xy + squares));
    let df = x.len() as f64 - 2.0;
    let (effect, variance) = (beyond_rounding(slope * xy) * slope, beyond_rounding(squares) * squares / df);
    (Fit { effect, unscaled_error: 1.0 / xx.sqrt(), df, variance }, intercept)
}

/// The sums of some terms, each of which must be 0 at weight 0.
#[inline(always)]
fn sums<const N: usize>([x, y, weights]: [&[f64]; 3], terms: impl Fn(f64x4, f64x4, f64x4) -> [f64x4; N]) -> [f64; N] {
    let mut sums = terms(last_few(x), last_few(y), last_few(weights));
    for ((x, y), weight) in quads(x).zip(quads(y)).zip(quads(weights)) {
        sums.iter_mut().zip(terms(x, y, weight)).for_each(|(sum, term)| *sum += term);
    }
    sums.map(total)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        linear::{Fitter, Model},
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_the_general_fit(points in prop::collection::vec((-5.0..5.0, -5.0..5.0, 0.1..9.0), 3..30)) {
            let (x, y, weights): (Vec<f64>, Vec<f64>, Vec<f64>) = points.into_iter().collect();
            let model = Model { blocks: vec![0; x.len()], covariates: Vec::new(), variable: Some(x.clone()) };
            let (fit, expected) = (fit_line(&x, &y, &weights).0, Fitter::new(&model).fit_weighted(&y, weights));
            assert_close(fit.effect, expected.effect, 1e-12);
            assert_close(fit.unscaled_error, expected.unscaled_error, 1e-12);
            assert_close(fit.variance, expected.variance, 1e-12);
        }
    }
}
