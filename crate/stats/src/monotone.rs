//! The chance of an event as a smooth, rising function of one variable (Young 2010, after Wood 1994).
//!
//! The curve is a natural cubic spline with six knots. Its smoothness is chosen in a logistic model by Akaike's
//! criterion, and it is then fitted on the plain scale under linear constraints that make it rise. The time is that of
//! one sort and two passes over the points, since the logistic fits see only a few hundred nodes that stand for them.

mod cone;
mod logistic;
mod spline;

use ndarray::{Array1, Array2};
use spline::{KNOTS, Spline};

use crate::linalg::add_scaled;

/// The fitted chance at each point. The points come as (z, whether the event happened), by increasing z.
/// `None` if there are fewer distinct z than knots, or the equations are singular.
pub fn rising_chance(points: &[(f64, bool)]) -> Option<Vec<f64>> {
    let spline = Spline::new(points.iter().map(|point| point.0))?;
    let rows: Vec<[f64; KNOTS]> = points.iter().map(|point| spline.row(point.0)).collect();
    let mut events = [0.0; KNOTS];
    rows.iter().zip(points).for_each(|(row, point)| add_scaled(&mut events, f64::from(point.1), row));
    let events = Array1::from(events.to_vec());
    let smoothness = logistic::smoothness(&spline, points, &events);
    let curvature = cross_products(rows.iter().map(|row| (row, 1.0))) + &spline.roughness * smoothness;
    let coefficients = cone::minimize(&curvature, &events, &spline.rising())?.to_vec();
    Some(rows.iter().map(|row| crate::linalg::dot(row, &coefficients)).collect())
}

/// Σ weight·row·rowᵀ.
fn cross_products<'a>(rows: impl Iterator<Item = (&'a [f64; KNOTS], f64)>) -> Array2<f64> {
    let mut sums = [[0.0; KNOTS]; KNOTS];
    for (row, weight) in rows {
        sums.iter_mut().zip(row).for_each(|(sums, entry)| add_scaled(sums, weight * entry, row));
    }
    ndarray::arr2(&sums)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{random::stream, testing::assert_close};

    #[test]
    fn follows_a_rising_chance_and_flattens_a_falling_one() {
        let mut random = stream(1, "test", &[]);
        let mut fit = |chance: fn(f64) -> f64| {
            let points: Vec<_> =
                (0..20_000).map(|i| f64::from(i) / 20_000.0).map(|z| (z, random.random_bool(chance(z)))).collect();
            rising_chance(&points).unwrap()
        };
        let rising = fit(|z| 0.1 + 0.6 * z * z);
        assert!(rising.windows(2).all(|two| two[1] >= two[0] - 1e-9));
        [(2000, 0.106), (10_000, 0.25), (18_000, 0.586)]
            .iter()
            .for_each(|&(i, chance)| assert_close(rising[i], chance, 0.02));
        fit(|z| 0.5 - 0.4 * z).iter().for_each(|&chance| assert_close(chance, 0.3, 0.01));
        assert_eq!(rising_chance(&[(1.0, true), (2.0, false)]), None);
    }
}
