//! Natural cubic splines, with knots at equally spaced quantiles.

use crate::{
    describe::{quantile, sorted},
    linalg::add_scaled,
    linear::RANK_TOLERANCE,
};

/// An orthonormal basis of the splines of `covariate` with `count` knots, less the constant. Only the entries that are
/// `informative` set the knots and are orthonormal. There are fewer columns where knots coincide.
pub fn natural_basis(covariate: &[f64], informative: &[bool], count: usize) -> Vec<Vec<f64>> {
    let weights: Vec<f64> = informative.iter().copied().map(f64::from).collect();
    let values = sorted(covariate.iter().zip(informative).filter(|pair| *pair.1).map(|pair| *pair.0));
    let count = count.min(values.chunk_by(|a, b| a == b).count());
    if count < 2 {
        return Vec::new();
    }
    let mut knots: Vec<f64> = (0..count).map(|knot| quantile(&values, knot as f64 / (count - 1) as f64)).collect();
    knots.dedup();

    // The truncated power basis of Hastie, Tibshirani and Friedman (2009), equations 5.4 and 5.5.
    let (first, last, penultimate) = (knots[0], knots[knots.len() - 1], knots[knots.len() - 2]);
    let cubic = |x: f64, knot: f64| ((x - knot).max(0.0).powi(3) - (x - last).max(0.0).powi(3)) / (last - knot);
    let at = |function: &dyn Fn(f64) -> f64| {
        covariate.iter().map(|&x| function(if x.is_nan() { first } else { x })).collect()
    };
    let curved = knots[..knots.len() - 2].iter().map(|&knot| at(&|x| cubic(x, knot) - cubic(x, penultimate)));
    let columns: Vec<Vec<f64>> = [at(&|_| 1.0), at(&|x| x - first)].into_iter().chain(curved).collect();

    // Orthonormal over the informative entries, while the others are carried along to read the curve.
    let inner =
        |a: &[f64], b: &[f64]| a.iter().zip(b).zip(&weights).map(|((a, b), weight)| a * b * weight).sum::<f64>();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for mut column in columns {
        let whole = inner(&column, &column).sqrt();
        for unit in basis.iter().chain(&basis) {
            let along = inner(unit, &column);
            add_scaled(&mut column, -along, unit);
        }
        let length = inner(&column, &column).sqrt();
        if length > RANK_TOLERANCE * whole {
            basis.push(column.iter().map(|entry| entry / length).collect());
        }
    }
    basis.split_off(1)
}
