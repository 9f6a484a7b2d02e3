//! A natural cubic spline whose parameters are its values at the knots.

use ndarray::{Array1, Array2, s};

use crate::{describe::quantile, linalg::inverse_positive_definite};

pub(super) const KNOTS: usize = 6;

pub(super) struct Spline {
    pub knots: [f64; KNOTS],
    /// The second derivative at each knot, as a row of weights on the parameters.
    bends: Array2<f64>,
    /// The matrix of ∫f″², scaled so that its greatest absolute column sum is 1.
    pub roughness: Array2<f64>,
}

impl Spline {
    /// With knots at even quantiles of the distinct values, which come in increasing order.
    pub fn new(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut distinct: Vec<f64> = values.collect();
        distinct.dedup();
        if distinct.len() < KNOTS {
            return None;
        }
        let knots: [f64; KNOTS] = std::array::from_fn(|knot| quantile(&distinct, knot as f64 / (KNOTS - 1) as f64));
        let gap = |i: usize| knots[i + 1] - knots[i];
        let differences = Array2::from_shape_fn((KNOTS - 2, KNOTS), |(i, j)| match j.checked_sub(i) {
            Some(0) => 1.0 / gap(i),
            Some(1) => -1.0 / gap(i) - 1.0 / gap(i + 1),
            Some(2) => 1.0 / gap(i + 1),
            _ => 0.0,
        });
        let band = Array2::from_shape_fn((KNOTS - 2, KNOTS - 2), |(i, j)| match i.abs_diff(j) {
            0 => (gap(i) + gap(i + 1)) / 3.0,
            1 => gap(i.max(j)) / 6.0,
            _ => 0.0,
        });
        let inner = crate::linalg::product(inverse_positive_definite(band.view())?.view(), differences.view());
        let mut bends = Array2::zeros((KNOTS, KNOTS));
        bends.slice_mut(s![1..KNOTS - 1, ..]).assign(&inner);
        let roughness = crate::linalg::product(differences.t(), inner.view());
        let size = roughness.columns().into_iter().map(|column| column.abs().sum()).fold(0.0, f64::max);
        Some(Self { knots, bends, roughness: roughness / size })
    }

    /// The interval that holds `z`.
    pub fn interval(&self, z: f64) -> usize {
        self.knots[1..KNOTS - 1].partition_point(|&knot| knot < z)
    }

    /// The weights on the parameters that give the value at `z`.
    pub fn row(&self, z: f64) -> [f64; KNOTS] {
        let i = self.interval(z);
        let gap = self.knots[i + 1] - self.knots[i];
        let shares = [(self.knots[i + 1] - z) / gap, (z - self.knots[i]) / gap];
        let [left, right] = shares.map(|share| (share * share - 1.0) * share * gap * gap / 6.0);
        let mut row = std::array::from_fn(|k| left * self.bends[[i, k]] + right * self.bends[[i + 1, k]]);
        row[i] += shares[0];
        row[i + 1] += shares[1];
        row
    }

    /// Rows that must not be negative: the first value and, on each interval, the slope at either end and what that
    /// lacks of three times the mean slope. Together they make the curve rise (Fritsch and Carlson 1980).
    pub fn rising(&self) -> Vec<Array1<f64>> {
        let unit = |knot: usize| Array1::from_shape_fn(KNOTS, |k| f64::from(k == knot));
        let mut rows = vec![unit(0)];
        for i in 0..KNOTS - 1 {
            let (gap, left, right) = (self.knots[i + 1] - self.knots[i], self.bends.row(i), self.bends.row(i + 1));
            let mean = (unit(i + 1) - unit(i)) / gap;
            for slope in [&mean - (&left * 2.0 + right) * (gap / 6.0), &mean + (&right * 2.0 + left) * (gap / 6.0)] {
                rows.extend([&mean * 3.0 - &slope, slope]);
            }
        }
        rows
    }
}
