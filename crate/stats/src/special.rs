//! The gamma and beta families of functions.

pub use libm::lgamma as ln_gamma;
use libm::{exp, log, log1p};

/// Arguments at or above this use the asymptotic series, which is then good to the last digit or two.
const ASYMPTOTIC: f64 = 12.0;

/// The polynomial with these coefficients, constant first, at `x`.
#[inline]
pub fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// ψ(x), the derivative of ln Γ, for x > 0.
pub fn digamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while x < ASYMPTOTIC && x > 0.0 {
        shift += 1.0 / x;
        x += 1.0;
    }
    let r = 1.0 / (x * x);
    let series = [1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0, 1.0 / 132.0, -691.0 / 32760.0];
    log(x) - 0.5 / x - r * polynomial(&series, r) - shift
}

/// ψ′(x), for x > 0.
pub fn trigamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while x < ASYMPTOTIC && x > 0.0 {
        shift += 1.0 / (x * x);
        x += 1.0;
    }
    let r = 1.0 / (x * x);
    let series = [1.0, 1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0];
    polynomial(&series, r) / x + 0.5 * r + shift
}

/// The x > 0 at which a decreasing function equals `target`, by bisection on the scale of logarithms.
pub fn solve_decreasing(function: impl Fn(f64) -> f64, target: f64) -> f64 {
    let (mut low, mut high) = (-300.0, 300.0);
    for _ in 0..62 {
        let middle = 0.5 * (low + high);
        if function(exp(middle)) > target { low = middle } else { high = middle }
    }
    exp(0.5 * (low + high))
}

/// ln B(a, b).
pub fn ln_beta(a: f64, b: f64) -> f64 {
    ln_gamma(a) + ln_gamma(b) - ln_gamma(a + b)
}

/// The logarithm of the binomial coefficient.
pub fn ln_choose(n: f64, k: f64) -> f64 {
    ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0)
}

/// The logarithm of the regularised incomplete beta function I_x(a, b), finite far below where that underflows.
///
/// The caller gives `rest` = 1 - x too, since it can often compute that without cancellation.
pub fn ln_incomplete_beta(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    if x.is_nan() || a.is_nan() || b.is_nan() {
        f64::NAN
    } else if x <= 0.0 {
        f64::NEG_INFINITY
    } else if rest <= 0.0 {
        0.0
    } else if x * (a + b + 2.0) <= a + 1.0 {
        ln_beta_tail(a, b, x, rest)
    } else {
        log1p(-exp(ln_beta_tail(b, a, rest, x)))
    }
}

/// The continued fraction DLMF 8.17.22 by Lentz's method, for x below the mean.
fn ln_beta_tail(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    let away_from_zero = |value: f64| if value.abs() < 1e-300 { 1e-300 } else { value };
    let (mut fraction, mut upper, mut lower) = (1.0, 1.0, 0.0);
    let mut extend = |term: f64| {
        upper = away_from_zero(1.0 + term / upper);
        lower = 1.0 / away_from_zero(1.0 + term * lower);
        fraction *= upper * lower;
        upper * lower
    };
    for m in (0..100_000).map(f64::from) {
        let edge = a + 2.0 * m;
        let odd = extend(-(a + m) * (a + b + m) * x / (edge * (edge + 1.0)));
        let even = extend((m + 1.0) * (b - m - 1.0) * x / ((edge + 1.0) * (edge + 2.0)));
        if (odd - 1.0).abs().max((even - 1.0).abs()) < 1e-15 {
            break;
        }
    }
    let ln = |value: f64, complement: f64| if value > 0.5 { log1p(-complement) } else { log(value) };
    a * ln(x, rest) + b * ln(rest, x) - ln_beta(a, b) - log(a * fraction)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn polygammas_have_their_known_values() {
        assert_close(digamma(1.0), -0.577_215_664_901_532_9, 1e-14);
        assert_close(trigamma(1.0), PI * PI / 6.0, 1e-14);
        assert_close(trigamma(0.5), PI * PI / 2.0, 1e-14);
        assert_close(solve_decreasing(trigamma, trigamma(37.25)), 37.25, 1e-13);
    }

    #[test]
    fn incomplete_beta_is_a_binomial_tail() {
        for (k, n, p) in [(3, 10, 0.2), (3, 10, 0.9), (400, 500, 0.1), (1, 1, 0.5)] {
            let term = |i: i32| ln_choose(n.into(), i.into()) + f64::from(i) * log(p) + f64::from(n - i) * log1p(-p);
            let expected = term(k) + log((k..=n).map(|i| exp(term(i) - term(k))).sum());
            assert_close(ln_incomplete_beta(k.into(), (n - k + 1).into(), p, 1.0 - p), expected, 1e-12);
        }
    }
}
