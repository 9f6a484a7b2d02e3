//! Counts that alone decide a fit, by Cook's distance under a robust dispersion, and their replacement.

use serde::{Deserialize, Serialize};

use super::{Layout, Solver, trimmed_mean};
use crate::distribution::f_critical;

/// The fewest observations of a cell among which one can be told for an outlier, and among which it can be replaced.
const JUDGED: usize = 3;
const REPLACED: usize = 7;
/// The least robust dispersion.
const LEAST_ROBUST: f64 = 0.04;

/// The rule for one model.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outliers {
    limit: f64,
    replace: bool,
    two_groups: bool,
}

/// What was found in a row with a distance over the limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlier {
    /// Some counts were replaced, and the solver now holds the new row.
    pub replaced: bool,
    /// An outlier remains, so the row's test is not to be trusted.
    pub remains: bool,
}

impl Outliers {
    /// `None` if no cell is large enough to tell an outlier. With `replace`, those in large cells are replaced.
    pub fn new(layout: &Layout, replace: bool) -> Option<Self> {
        layout.cells.iter().any(|cell| cell.len() >= JUDGED).then(|| Self {
            limit: f_critical(0.01, layout.columns() as f64, layout.df() as f64),
            replace,
            two_groups: layout.cells.len() == 2 && layout.width == 2,
        })
    }
}

impl Solver<'_> {
    /// Looks for outliers under the last [`Solver::estimate`].
    #[inline(never)]
    pub fn outlier(&mut self, rule: Outliers) -> Outlier {
        // A greater dispersion only shortens the distances, so most rows need no robust estimate.
        self.set_means(libm::exp, 0.0);
        if !self.any_distance_over(rule.limit, LEAST_ROBUST) {
            return Outlier::default();
        }
        let robust = self.robust_dispersion();
        if !self.any_distance_over(rule.limit, robust) {
            return Outlier::default();
        }
        let (distances, counts) = (&self.scratch, &mut self.likelihood.counts);
        let farthest = (0..distances.len()).fold(0, |best, j| if distances[j] > distances[best] { j } else { best });
        let excused = rule.two_groups && counts.iter().filter(|&&count| count > counts[farthest]).count() >= 3;
        let (usual, mut found) = (trimmed_mean(&mut self.normalized.clone(), 0.2), Outlier::default());
        for cell in self.layout.cells.iter().filter(|cell| cell.len() >= JUDGED) {
            for j in cell.clone().filter(|&j| distances[j] > rule.limit) {
                if rule.replace && cell.len() >= REPLACED {
                    (counts[j], found.replaced) = ((self.sizes[j] * usual).floor(), true);
                } else {
                    found.remains = !excused;
                }
            }
        }
        self.counts_changed();
        found
    }

    /// Sets `scratch` to Cook's distances.
    fn any_distance_over(&mut self, limit: f64, alpha: f64) -> bool {
        let (row, columns) = (&self.likelihood, self.layout.columns() as f64);
        for (cell, spread) in self.layout.cells.iter().zip(self.weighted.spreads()) {
            for j in cell.clone() {
                let (mean, leverage) = (row.means[j], row.weights[j] * spread);
                let variance = (mean + alpha * mean * mean) * columns * (1.0 - leverage).powi(2);
                self.scratch[j] = (row.counts[j] - mean).powi(2) * leverage / variance;
            }
        }
        self.scratch.iter().any(|&distance| distance > limit)
    }

    /// The dispersion by moments, from the greatest trimmed variance of any cell.
    fn robust_dispersion(&self) -> f64 {
        let variance = |cell: &std::ops::Range<usize>| {
            let (trim, correction) = match cell.len() {
                ..=3 => (1.0 / 3.0, 2.04),
                4..=23 => (0.25, 1.86),
                _ => (0.125, 1.51),
            };
            let mut values = self.normalized[cell.clone()].to_vec();
            let centre = trimmed_mean(&mut values, trim);
            values.iter_mut().for_each(|value| *value = (*value - centre).powi(2));
            correction * trimmed_mean(&mut values, trim)
        };
        let greatest = self.layout.cells.iter().filter(|cell| cell.len() >= JUDGED).map(variance).fold(0.0, f64::max);
        ((greatest - self.mean()) / self.mean().powi(2)).max(LEAST_ROBUST)
    }
}
