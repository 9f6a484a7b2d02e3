//! Tail areas and quantiles. Tails are computed directly, never as one minus the other tail.

use std::f64::consts::{LN_2, PI, SQRT_2};

use libm::{erfc, exp, log};
use statrs::function::{erf::erfc_inv, gamma::checked_gamma_ur};

use crate::special::{ln_incomplete_beta, polynomial, solve_decreasing};

/// The standard normal density.
pub fn normal_density(z: f64) -> f64 {
    exp(-0.5 * z * z) / (2.0 * PI).sqrt()
}

/// Pr(Z > z) for a standard normal Z.
pub fn normal_upper(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// ln Pr(Z > z), finite however large z is.
pub fn ln_normal_upper(z: f64) -> f64 {
    if z < 30.0 {
        return log(normal_upper(z));
    }
    let mills = polynomial(&[1.0, -1.0, 3.0, -15.0, 105.0, -945.0], 1.0 / (z * z)) / z;
    -0.5 * z * z + log(mills / (2.0 * PI).sqrt())
}

/// The z with Pr(Z <= z) = p, for 0 < p < 1.
pub fn normal_quantile(p: f64) -> f64 {
    let z = -SQRT_2 * erfc_inv(2.0 * p);
    // One Newton step brings the library's ten digits to full precision.
    z - (normal_upper(-z) - p) / normal_density(z)
}

/// ln Pr(|T| > |t|) for Student's T on `df` degrees of freedom, which may be infinite.
pub fn ln_t_two_sided(t: f64, df: f64) -> f64 {
    if df == f64::INFINITY {
        return LN_2 + ln_normal_upper(t.abs());
    }
    let total = df + t * t;
    ln_incomplete_beta(0.5 * df, 0.5, df / total, t * t / total)
}

/// Pr(|T| > |t|).
pub fn t_two_sided(t: f64, df: f64) -> f64 {
    exp(ln_t_two_sided(t, df))
}

/// The normal deviate with the same tail area as `t`, by Hill's (1970) approximation.
pub fn t_as_normal(t: f64, df: f64) -> f64 {
    let a = df - 0.5;
    let (b, g) = (48.0 * a * a, a * libm::log1p(t * t / df));
    let correction = g + 3.0 - polynomial(&[85.5, 24.0, 3.3, 0.4], g) / (0.8 * g * g + 100.0 + b);
    (g.sqrt() * (1.0 + correction / b)).copysign(t)
}

/// The t > 0 with Pr(|T| > t) = p.
pub fn t_critical(p: f64, df: f64) -> f64 {
    solve_decreasing(|t| t_two_sided(t, df), p)
}

/// Pr(X > x) for X chi-squared on `df` degrees of freedom.
pub fn chi_square_upper(x: f64, df: f64) -> f64 {
    match x {
        ..=0.0 => 1.0,
        f64::INFINITY => 0.0,
        _ => checked_gamma_ur(0.5 * df, 0.5 * x).unwrap_or(f64::NAN),
    }
}

/// Pr(X > x) for X distributed as Beta(a, b).
pub fn beta_upper(x: f64, a: f64, b: f64) -> f64 {
    exp(ln_incomplete_beta(b, a, 1.0 - x, x))
}

/// Pr(F > f), for F on `df1` and finite `df2` degrees of freedom.
pub fn f_upper(f: f64, df1: f64, df2: f64) -> f64 {
    let total = df2 + df1 * f;
    if f > 0.0 {
        libm::exp(crate::special::ln_incomplete_beta(0.5 * df2, 0.5 * df1, df2 / total, df1 * f / total))
    } else {
        f + 1.0
    }
}

/// The f with Pr(F > f) = p, for F on `df1` and `df2` degrees of freedom.
pub fn f_critical(p: f64, df1: f64, df2: f64) -> f64 {
    let ln_upper = |f: f64| ln_incomplete_beta(0.5 * df2, 0.5 * df1, df2 / (df2 + df1 * f), df1 * f / (df2 + df1 * f));
    solve_decreasing(ln_upper, log(p))
}

/// The two-sided p-value of Welch's t-test.
pub fn welch_p(first: &[f64], second: &[f64]) -> f64 {
    let [(mean1, error1, df1), (mean2, error2, df2)] = [first, second].map(|values| {
        let moments = crate::describe::Moments::of(values);
        (moments.mean, moments.variance / moments.count as f64, moments.count as f64 - 1.0)
    });
    let error = error1 + error2;
    t_two_sided((mean1 - mean2) / error.sqrt(), error * error / (error1 * error1 / df1 + error2 * error2 / df2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn tails_match_closed_forms() {
        for t in [0.0_f64, 0.3, 2.0, 1e3, 1e100] {
            assert_close(t_two_sided(t, 1.0) / (2.0 / PI * (1.0 / t).atan()), 1.0, 1e-12);
        }
        assert_close(chi_square_upper(900.0, 2.0) / exp(-450.0), 1.0, 1e-10);
        assert_close(t_two_sided(1.5, 1e7), 2.0 * normal_upper(1.5), 1e-7);
        assert_close(ln_normal_upper(30.0), log(normal_upper(30.0)), 1e-14);
        assert_close(beta_upper(0.25, 1.0, 3.0), 0.75 * 0.75 * 0.75, 1e-14);
    }

    #[test]
    fn quantiles_invert_tails() {
        assert_close(normal_quantile(0.975), 1.959_963_984_540_054, 1e-14);
        assert_close(t_critical(0.5, 1.0), 1.0, 1e-12);
        assert_close(t_as_normal(-t_critical(0.05, 9.0), 9.0), normal_quantile(0.025), 1e-6);
        assert_close(f_critical(0.01, 1.0, 7.0), t_critical(0.01, 7.0).powi(2), 1e-11);
    }
}
