//! The coefficients for a given dispersion, by iteratively reweighted least squares under a slight ridge.

use std::f64::consts::LN_2;

use libm::exp;
use serde::{Deserialize, Serialize};

use super::{LEAST_MEAN, Solver};
use crate::{lanes::take_logs, linalg::dot};

const RIDGE: f64 = 1e-6 / (LN_2 * LN_2);
const ROUNDS: usize = 100;
/// No coefficient of the last resort goes beyond this.
const BOUND: f64 = 30.0 * LN_2;

/// The last dense coefficient, which is the variable's, on the scale of log2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The coefficient.
    pub effect: f64,
    /// Its standard error.
    pub error: f64,
    /// Whether some coefficient was stopped at its bound, so that the fit is not the best.
    pub is_confined: bool,
}

impl Solver<'_> {
    /// Fits the row with dispersion `alpha`.
    #[inline(never)]
    pub fn estimate(&mut self, alpha: f64) -> Estimate {
        self.fit(alpha);
        self.weigh_cells();
        self.weighted.factorize(&self.cell_weights, RIDGE);
        let last = self.layout.width - 1;
        let effect = self.coefficients[last];
        let is_confined = self.coefficients.iter().any(|coefficient| (coefficient.abs() - BOUND).abs() < 1e-6);
        // With B the inverse, the variance is the last entry of B·XᵀWX·B.
        self.weighted.inverse_column(last, &mut self.coefficients);
        self.layout.predict(&self.coefficients, &mut self.cell_sums);
        let variance: f64 =
            self.cell_sums.iter().zip(&self.cell_weights).map(|(entry, weight)| weight * entry * entry).sum();
        let unit = LN_2 * self.layout.last_unit;
        Estimate { effect: effect / unit, error: variance.sqrt() / unit, is_confined }
    }

    /// The row's log-likelihood at its fit with dispersion `alpha`, less terms that are the same for every model.
    #[inline(never)]
    pub fn fitted_log_likelihood(&mut self, alpha: f64) -> f64 {
        if self.layout.columns() == 1 {
            self.coefficients.fill(0.0);
            self.coefficients[0] = libm::log(self.mean());
        } else {
            self.fit(alpha);
        }
        self.log_likelihood(alpha, 1e-100)
    }

    /// Sets the coefficients, and the predictors, floored means and weights that go with them.
    pub(super) fn fit(&mut self, alpha: f64) {
        self.start();
        if !self.reweigh(alpha) {
            self.start();
            self.climb(alpha);
            self.log_likelihood(alpha, LEAST_MEAN);
        }
    }

    fn start(&mut self) {
        self.scratch.iter_mut().zip(&self.normalized).for_each(|(entry, count)| *entry = count + 0.1);
        take_logs(&mut self.scratch, 1.0);
        self.fit_scratch();
    }

    /// Whether the rounds converged.
    #[inline(never)]
    fn reweigh(&mut self, alpha: f64) -> bool {
        let constant = self.likelihood.of_counts(alpha).value - self.likelihood.of_counts(1.0).value;
        self.log_likelihood(alpha, LEAST_MEAN);
        let mut before = f64::NAN;
        for _ in 1..ROUNDS {
            self.weigh_cells();
            let (row, logs) = (&self.likelihood, &self.scratch);
            let working = |j: usize| row.weights[j] * (logs[j] - self.ln_sizes[j] + row.counts[j] / row.means[j] - 1.0);
            self.cell_sums
                .iter_mut()
                .zip(&self.layout.cells)
                .for_each(|(sum, cell)| *sum = cell.clone().map(working).sum());
            self.weighted.factorize(&self.cell_weights, RIDGE);
            self.weighted.solve(&self.cell_sums, &mut self.coefficients);
            if !self.coefficients.iter().all(|coefficient| coefficient.abs() <= 30.0) {
                return false;
            }
            let deviance = -2.0 * (constant + self.log_likelihood(alpha, LEAST_MEAN));
            if (deviance - before).abs() < 1e-8 * (deviance.abs() + 0.1) {
                return true;
            }
            before = deviance;
        }
        false
    }

    /// Maximises the penalised likelihood with no floor on the means, by Newton's steps, halved until they gain.
    fn climb(&mut self, alpha: f64) {
        self.unweighted.confine(&mut self.coefficients, BOUND);
        let objective = |solver: &mut Self| {
            solver.log_likelihood(alpha, 1e-100) - 0.5 * RIDGE * dot(&solver.coefficients, &solver.coefficients)
        };
        let mut best = objective(self);
        for _ in 0..ROUNDS {
            let (from, row) = (self.coefficients.clone(), &self.likelihood);
            for (number, cell) in self.layout.cells.iter().enumerate() {
                let share = |j: usize| 1.0 / (1.0 + alpha * row.means[j]);
                let curvature = cell.clone().map(|j| row.weights[j] * (1.0 + alpha * row.counts[j]) * share(j)).sum();
                let score: f64 = cell.clone().map(|j| (row.counts[j] - row.means[j]) * share(j)).sum();
                (self.cell_weights[number], self.cell_sums[number]) =
                    (curvature, curvature * self.predictors[number] + score);
            }
            self.weighted.factorize(&self.cell_weights, RIDGE);
            self.weighted.solve(&self.cell_sums, &mut self.coefficients);
            self.weighted.confine(&mut self.coefficients, BOUND);
            let gain = (0..40).find_map(|_| {
                let value = objective(self);
                if value >= best {
                    return Some(value - std::mem::replace(&mut best, value));
                }
                self.coefficients.iter_mut().zip(&from).for_each(|(to, from)| *to = 0.5 * (*to + from));
                None
            });
            match gain {
                Some(1e-11..) => {}
                Some(_) => return,
                None => return self.coefficients = from,
            }
        }
    }

    /// The terms that depend on the coefficients. It sets the predictors, means and weights, and `scratch` to ln μ.
    fn log_likelihood(&mut self, alpha: f64, floor: f64) -> f64 {
        // Far above any count, and far enough below overflow.
        const MAX_PREDICTOR: f64 = 200.0;
        self.layout.predict(&self.coefficients, &mut self.predictors);
        self.set_means(|predictor| exp(predictor.min(MAX_PREDICTOR)), floor);
        let ln_floor = libm::log(floor);
        for (cell, predictor) in self.layout.cells.iter().zip(&self.predictors) {
            let predictor = predictor.min(MAX_PREDICTOR);
            for (log, ln_size) in self.scratch[cell.clone()].iter_mut().zip(&self.ln_sizes[cell.clone()]) {
                *log = if ln_size + predictor < ln_floor { ln_floor } else { ln_size + predictor };
            }
        }
        dot(&self.scratch, &self.likelihood.counts) + self.likelihood.of_means(alpha).value
    }

    fn weigh_cells(&mut self) {
        for (weight, cell) in self.cell_weights.iter_mut().zip(&self.layout.cells) {
            *weight = self.likelihood.weights[cell.clone()].iter().sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{linear::LinearModel, negbin::Layout, testing::assert_close};

    #[test]
    fn both_searches_find_the_ratio_of_two_means() {
        let variable = Some(vec![0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
        let layout = Layout::new(&LinearModel { blocks: vec![0; 6], covariates: Vec::new(), variable });
        let mut solver = Solver::new(&layout, &[1.0; 6]);
        solver.load(&[10.0, 70.0, 20.0, 90.0, 30.0, 80.0]);
        let estimate = solver.estimate(0.1);
        assert_close(estimate.effect, 2.0, 1e-5);
        assert_close(estimate.error, ((1.0 / 20.0 + 1.0 / 80.0 + 0.2_f64) / 3.0).sqrt() / LN_2, 1e-5);
        solver.start();
        solver.climb(0.1);
        assert_close(solver.coefficients[1] / LN_2, 2.0, 1e-5);
    }
}
