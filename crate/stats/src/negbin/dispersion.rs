//! One row's dispersion, by the Cox-Reid adjusted likelihood at fixed means: on its own, and under a prior.

use libm::{exp, log};

use super::{LEAST_DISPERSION, LEAST_MEAN, Prior, Solver, likelihood::Tangent, ln_product};
use crate::describe::Moments;

const TRIALS: usize = 100;

/// A normal prior on ln α.
#[derive(Clone, Copy)]
struct Pull {
    centre: f64,
    precision: f64,
}

const NO_PULL: Pull = Pull { centre: 0.0, precision: 0.0 };

/// Where a search ended.
struct Search {
    alpha: f64,
    trials: usize,
    /// Whether the objective rose by more than a millionth of itself.
    gained: bool,
}

impl Solver<'_> {
    /// The dispersion that the row alone suggests.
    #[inline(never)]
    pub fn own_dispersion(&mut self) -> f64 {
        let start = self.hold_means();
        let search = self.search(start, NO_PULL);
        let alpha = if search.gained { search.alpha } else { start };
        let stalled = (search.trials == 1 || search.trials == TRIALS) && alpha > 10.0 * LEAST_DISPERSION;
        let alpha = if stalled { self.grid(NO_PULL) } else { alpha };
        self.clamp(alpha)
    }

    /// The most probable dispersion under the prior. A row far above the trend keeps its `own`.
    #[inline(never)]
    pub fn shrunk_dispersion(&mut self, own: f64, prior: &Prior) -> f64 {
        let expected = prior.trend.at(self.mean());
        if log(own) > log(expected) + 2.0 * prior.spread {
            return own;
        }
        self.hold_means();
        let pull = Pull { centre: log(expected), precision: 1.0 / prior.variance };
        let search = self.search(if own > 0.1 * expected { own } else { expected }, pull);
        let alpha = if search.trials == TRIALS { self.grid(pull) } else { search.alpha };
        self.clamp(alpha)
    }

    fn ceiling(&self) -> f64 {
        self.sizes.len().max(10) as f64
    }

    fn clamp(&self, alpha: f64) -> f64 {
        alpha.max(LEAST_DISPERSION).min(self.ceiling())
    }

    /// Sets the means at which dispersions are searched, and returns a rough dispersion by the method of moments.
    fn hold_means(&mut self) -> f64 {
        self.scratch.copy_from_slice(&self.normalized);
        self.fit_scratch();
        let excess = |(cell, fitted): (&std::ops::Range<usize>, &f64)| {
            let fitted = fitted.max(1.0);
            self.normalized[cell.clone()].iter().map(|count| (count - fitted).powi(2) - fitted).sum::<f64>()
                / fitted.powi(2)
        };
        let by_fit = self.layout.cells.iter().zip(&self.predictors).map(excess).sum::<f64>() / self.layout.df() as f64;
        let Moments { mean, variance, .. } = Moments::of(&self.normalized);
        let alpha = self.clamp(by_fit.min((variance - mean * self.mean_inverse_size) / (mean * mean)));
        if self.layout.saturated.is_some() {
            self.set_means(|fitted| fitted, LEAST_MEAN)
        } else {
            self.fit(alpha)
        }
        alpha
    }

    /// Gradient ascent with Armijo's rule, from `start`.
    fn search(&mut self, start: f64, pull: Pull) -> Search {
        let (mut a, mut rate, mut moves, mut trials) = (log(start), 1.0, 0, 0);
        let mut here = self.objective(a, pull);
        let first = here.value;
        while trials < TRIALS {
            trials += 1;
            let proposal = a + rate * here.slope;
            if !(-30.0..=10.0).contains(&proposal) {
                rate = (proposal.clamp(-30.0, 10.0) - a) / here.slope;
            }
            let there = self.objective(a + rate * here.slope, pull);
            if there.value < here.value + 1e-4 * rate * here.slope * here.slope {
                rate /= 2.0;
                continue;
            }
            a += rate * here.slope;
            let rise = there.value - std::mem::replace(&mut here, there).value;
            if rise < 1e-6 || a < log(0.1 * LEAST_DISPERSION) {
                break;
            }
            moves += 1;
            rate = (1.1 * rate).min(1.0) * if moves % 5 == 0 { 0.5 } else { 1.0 };
        }
        Search { alpha: exp(a), trials, gained: here.value >= first + 1e-6 * first.abs() }
    }

    /// The best of a coarse grid and then of a fine one around that.
    fn grid(&mut self, pull: Pull) -> f64 {
        const STEPS: u8 = 19;
        let (low, high) = (log(LEAST_DISPERSION), log(self.ceiling()));
        let mut best_between = |low: f64, high: f64| {
            let points = (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS));
            let tried = points.map(|a| (a, self.objective(a, pull).value));
            tried.fold((low, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0
        };
        let (coarse, spacing) = (best_between(low, high), (high - low) / f64::from(STEPS));
        exp(best_between(coarse - spacing, coarse + spacing))
    }

    /// The log-likelihood less ½·ln det XᵀWX, plus the log prior, at a = ln α.
    #[inline(never)]
    fn objective(&mut self, a: f64, pull: Pull) -> Tangent {
        let alpha = exp(a);
        let (counts, means) = (self.likelihood.of_counts(alpha), self.likelihood.of_means(alpha));
        for ((sum, squares), cell) in self.cell_weights.iter_mut().zip(&mut self.cell_sums).zip(&self.layout.cells) {
            let weights = self.likelihood.weights[cell.clone()].iter();
            (*sum, *squares) = weights.fold((0.0, 0.0), |sums, weight| (sums.0 + weight, sums.1 + weight * weight));
        }
        // As dW/da = -αW², the slope of ln det is -α times the sum of weight times leverage.
        let (ln_determinant, trace): (f64, f64) = match self.layout.saturated {
            Some(constant) => (
                constant + ln_product(self.cell_weights.iter().copied()),
                self.cell_sums.iter().zip(&self.cell_weights).map(|(squares, sum)| squares / sum).sum(),
            ),
            None => {
                self.weighted.factorize(&self.cell_weights, 0.0);
                let ln_determinant = self.weighted.ln_determinant();
                (
                    ln_determinant,
                    self.weighted.spreads().zip(&self.cell_sums).map(|(spread, squares)| spread * squares).sum(),
                )
            }
        };
        let gap = a - pull.centre;
        Tangent {
            value: counts.value + means.value - 0.5 * (ln_determinant + pull.precision * gap * gap),
            slope: counts.slope + means.slope + 0.5 * alpha * trace - pull.precision * gap,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{linear::LinearModel, negbin::Layout, testing::assert_close};

    #[test]
    fn the_slope_is_the_objective_s_derivative_and_the_search_nears_the_top() {
        for blocks in [vec![0; 8], vec![0, 0, 1, 1, 2, 2, 3, 3]] {
            let variable = Some([0.0, 1.0].repeat(4));
            let layout = Layout::new(&LinearModel { blocks, covariates: Vec::new(), variable });
            let mut solver = Solver::new(&layout, &[1.0, 0.8, 1.3, 1.0, 0.9, 1.1, 1.0, 0.7]);
            solver.load(&[3.0, 70.0, 40.0, 31.0, 12.0, 150.0, 25.0, 44.0]);
            let (own, pull) = (solver.own_dispersion(), Pull { centre: -2.0, precision: 0.7 });
            let [below, here, above] = [-1.00001, -1.0, -0.99999].map(|a| solver.objective(a, pull));
            assert_close(here.slope, (above.value - below.value) / 2e-5, 1e-6);
            assert_close(log(own), log(solver.grid(NO_PULL)), 0.1);
        }
    }
}
