//! Rotation tests (Langsrud 2005; Wu et al. 2010), and their limit for many rotations (Giner and Smyth 2016).

mod draws;

use std::f64::consts::PI;

pub use draws::Rotations;
use libm::{cos, pow};
use ndarray::ArrayView2;

use crate::{
    distribution::{beta_upper, normal_quantile},
    linalg::{gram, symmetric_eigenvalues},
};

const NODES: u32 = 128;

/// The expected greatest of `count` independent squares of standard normals, by Gauss-Legendre quadrature.
pub fn expected_greatest_square(count: f64) -> f64 {
    let term =
        |(x, weight): (f64, f64)| count * pow(x, count - 1.0) * normal_quantile(0.5 * (1.0 - x)).powi(2) * weight;
    (0..NODES).map(legendre_node).map(term).sum()
}

/// One node on (0, 1) with its weight, by Newton's method on the Legendre polynomial.
fn legendre_node(number: u32) -> (f64, f64) {
    let degree = f64::from(NODES);
    let (mut x, mut slope) = (cos(PI * (f64::from(number) + 0.75) / (degree + 0.5)), 0.0);
    for _ in 0..6 {
        let recur = |(last, before): (f64, f64), n: f64| (((2.0 * n - 1.0) * x * last - (n - 1.0) * before) / n, last);
        let (value, before) = (1..=NODES).map(f64::from).fold((1.0, 0.0), recur);
        slope = degree * (x * value - before) / (x * x - 1.0);
        x -= value / slope;
    }
    (0.5 * (1.0 + x), 1.0 / ((1.0 - x * x) * slope * slope))
}

/// For `effects` of rows by directions, the chance that a random direction holds as large a sum of squares as the
/// first. That sum lies between the extreme eigenvalues, and is taken as the beta distribution with its two moments.
pub fn mixed_p(effects: ArrayView2<f64>) -> f64 {
    let smaller_side = if effects.nrows() < effects.ncols() { effects } else { effects.t() };
    let Some(mut eigenvalues) = symmetric_eigenvalues(gram(smaller_side).view()) else { return f64::NAN };
    eigenvalues.resize(effects.ncols(), 0.0);
    let (directions, least) = (eigenvalues.len() as f64, eigenvalues[eigenvalues.len() - 1]);
    let (range, centre) = (eigenvalues[0] - least, eigenvalues.iter().sum::<f64>() / directions);
    if range <= 0.0 {
        return 1.0;
    }
    let observed = (effects.column(0).iter().map(|effect| effect * effect).sum::<f64>() - least) / range;
    let spread: f64 = eigenvalues.iter().map(|value| ((value - centre) / range).powi(2)).sum();
    let (mean, variance) = ((centre - least) / range, 2.0 * spread / (directions * (directions + 2.0)));
    let precision = mean * (1.0 - mean) / variance - 1.0;
    beta_upper(observed, precision * mean, precision * (1.0 - mean))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::{distribution::t_two_sided, testing::assert_close};

    #[test]
    fn the_greatest_of_two_squares_has_its_closed_form() {
        assert_close((0..NODES).map(legendre_node).map(|(x, weight)| x.powi(9) * weight).sum(), 0.1, 1e-13);
        assert_close(expected_greatest_square(2.0), 1.0 + 2.0 / PI, 1e-3);
    }

    #[test]
    fn one_row_gives_the_t_test() {
        assert_close(mixed_p(array![[3.0, 1.0, -2.0, 1.0]].view()), t_two_sided(3.0 / 2.0_f64.sqrt(), 3.0), 1e-12);
    }
}
