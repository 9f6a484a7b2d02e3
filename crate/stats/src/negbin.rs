//! A negative binomial model for each row of counts, with variance μ + αμ² and a dispersion α that is shrunk towards a
//! trend (Love 2014).
//!
//! The searches take DESeq2's steps and stop where it stops, since a better optimum would give other numbers. One trial
//! costs two logarithms an observation at most, taken four at a time. Observations with the same row of the model matrix
//! form a *cell*, and the linear algebra is done on cells with the blocks eliminated, so pairs cost O(n), not O(n³).

mod dispersion;
mod glm;
mod layout;
mod likelihood;
mod normal;
mod outliers;
mod trend;

pub use glm::Estimate;
pub use layout::Layout;
use likelihood::Likelihood;
use normal::Normal;
pub use outliers::{Outlier, Outliers};
pub use trend::{Prior, Trend};

/// Fitted counts are held above this wherever they give weights.
const LEAST_MEAN: f64 = 0.5;
const LEAST_DISPERSION: f64 = 1e-8;

/// Fits one row after another in the same memory. Inside, observations stand in the order of their cells.
pub struct Solver<'a> {
    layout: &'a Layout,
    sizes: Vec<f64>,
    ln_sizes: Vec<f64>,
    mean_inverse_size: f64,
    /// The counts over their size factors.
    normalized: Vec<f64>,
    likelihood: Likelihood,
    /// The equations of ordinary least squares, and those of the weights in hand.
    unweighted: Normal<'a>,
    weighted: Normal<'a>,
    coefficients: Vec<f64>,
    /// For each cell: its linear predictor, its weight, and its part in a right-hand side.
    predictors: Vec<f64>,
    cell_weights: Vec<f64>,
    cell_sums: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Solver<'a> {
    /// For observations with these size factors.
    pub fn new(layout: &'a Layout, sizes: &[f64]) -> Self {
        let sizes: Vec<f64> = layout.order.iter().map(|&observation| sizes[observation]).collect();
        let cell_weights: Vec<f64> = layout.cells.iter().map(|cell| cell.len() as f64).collect();
        let mut unweighted = Normal::new(layout);
        unweighted.factorize(&cell_weights, 0.0);
        Self {
            layout,
            ln_sizes: sizes.iter().copied().map(libm::log).collect(),
            mean_inverse_size: crate::describe::mean(sizes.iter().map(|size| 1.0 / size)),
            normalized: sizes.clone(),
            likelihood: Likelihood::new(sizes.len()),
            unweighted,
            weighted: Normal::new(layout),
            coefficients: vec![0.0; layout.width + layout.block_count],
            predictors: cell_weights.clone(),
            cell_sums: cell_weights.clone(),
            cell_weights,
            scratch: sizes.clone(),
            sizes,
        }
    }

    /// Takes up a row, rounding its counts.
    #[inline(never)]
    pub fn load(&mut self, row: &[f64]) {
        let counts = self.layout.order.iter().map(|&observation| row[observation].round_ties_even());
        self.likelihood.counts.iter_mut().zip(counts).for_each(|(entry, count)| *entry = count);
        self.counts_changed();
    }

    /// The row in hand, with any outlier replaced, in the order in which it was loaded.
    pub fn row(&self) -> Vec<f64> {
        let mut row = vec![0.0; self.sizes.len()];
        self.layout
            .order
            .iter()
            .zip(&self.likelihood.counts)
            .for_each(|(&observation, &count)| row[observation] = count);
        row
    }

    fn counts_changed(&mut self) {
        let counts = self.likelihood.counts.iter().zip(&self.sizes);
        self.normalized.iter_mut().zip(counts).for_each(|(entry, (count, size))| *entry = count / size);
        self.likelihood.tally();
    }

    /// The mean of the normalised counts. Nothing can be fitted if it is 0.
    pub fn mean(&self) -> f64 {
        self.normalized.iter().sum::<f64>() / self.sizes.len() as f64
    }

    /// Sets the coefficients and predictors to the least-squares fit of `scratch`.
    fn fit_scratch(&mut self) {
        for (sum, cell) in self.cell_sums.iter_mut().zip(&self.layout.cells) {
            *sum = self.scratch[cell.clone()].iter().sum();
        }
        self.unweighted.solve(&self.cell_sums, &mut self.coefficients);
        self.layout.predict(&self.coefficients, &mut self.predictors);
    }

    /// Sets the fitted counts to each cell's `level` of its predictor, times the size factors, and at least `floor`.
    fn set_means(&mut self, level: impl Fn(f64) -> f64, floor: f64) {
        for (cell, &predictor) in self.layout.cells.iter().zip(&self.predictors) {
            let level = level(predictor);
            for (mean, size) in self.likelihood.means[cell.clone()].iter_mut().zip(&self.sizes[cell.clone()]) {
                *mean = if size * level < floor { floor } else { size * level };
            }
        }
    }
}

/// ln Π of positive numbers, with one logarithm for many factors.
fn ln_product(factors: impl Iterator<Item = f64>) -> f64 {
    let (mut sum, mut product) = (0.0, 1.0);
    for factor in factors {
        product *= factor;
        if !(1e-150..1e150).contains(&product) {
            sum += libm::log(std::mem::replace(&mut product, 1.0));
        }
    }
    sum + libm::log(product)
}

/// The mean without the share `trim` at each end. It reorders the values.
fn trimmed_mean(values: &mut [f64], trim: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let dropped = (values.len() as f64 * trim) as usize;
    crate::describe::mean(values[dropped..values.len() - dropped].iter().copied())
}
