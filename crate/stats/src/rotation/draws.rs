//! Every response's moderated t under random rotations of its effects.
//!
//! A rotation is a random unit vector r, the same for all responses. With e a response's effects, b = e·r takes the place
//! of the variable's effect and |e|² − b² that of the residual sum of squares. A block of draws is one matrix product.
//!
//! With many degrees of freedom, each block of draws uses an evenly spaced share of the residual effects, and gives the
//! variable's effect the weight that it has among all. The cost of a draw then does not grow with the samples.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::{
    ebayes::EBayes,
    linalg::{normalize, product},
    random::stream,
};

/// The most residual effects that one block of draws uses.
const MAX_RESIDUALS: usize = 64;

/// What turns a rotated effect b into a statistic: b / √(base − slope·b²).
#[derive(Clone, Serialize, Deserialize)]
pub struct Rotations {
    bases: Vec<f64>,
    slope: f64,
    /// The residual degrees of freedom.
    df: usize,
    /// The degrees of freedom of the statistics.
    pub statistic_df: f64,
    seed: u64,
}

impl Rotations {
    /// For responses by effects, the variable's first, with limma's prior. That follows `means`, if they are given.
    pub fn moderated(effects: ArrayView2<f64>, means: Option<&[f64]>, seed: u64) -> Option<Self> {
        let df = (effects.ncols() - 1) as f64;
        let variances: Vec<f64> = effects.slice(s![.., 1..]).rows().into_iter().map(|row| row.dot(&row) / df).collect();
        let ebayes = EBayes::new(&vec![df; variances.len()], means)?;
        let prior = ebayes.prior(&variances);
        let base = |(row, effect): (usize, &f64)| ebayes.posterior(&prior, row, variances[row] + effect * effect / df);
        let bases = effects.column(0).iter().enumerate().map(base).collect();
        let statistic_df = ebayes.posterior_df(&prior, 0);
        Some(Self { bases, slope: 1.0 / (df + prior.df), df: effects.ncols() - 1, statistic_df, seed })
    }

    /// The same draws, whose statistic is the rotated effect itself.
    #[must_use]
    pub fn of_effects(self) -> Self {
        Self { bases: vec![1.0; self.bases.len()], slope: 0.0, ..self }
    }

    /// Each response's statistic without any rotation, as one column.
    pub fn observed(&self, effects: ArrayView2<f64>) -> Array2<f64> {
        let mut statistics = effects.slice(s![.., ..1]).as_standard_layout().into_owned();
        self.studentize(&mut statistics);
        statistics
    }

    /// The effects that the block of draws with this number uses.
    pub fn share_of(&self, effects: ArrayView2<f64>, block: usize) -> Array2<f64> {
        let shares = self.df.div_ceil(MAX_RESIDUALS);
        let columns: Vec<usize> = [0].into_iter().chain((1 + block % shares..=self.df).step_by(shares)).collect();
        let mut share = Vec::with_capacity(effects.nrows() * columns.len());
        for row in effects.as_slice().expect("row-major").chunks_exact(effects.ncols()) {
            share.extend(columns.iter().map(|&column| row[column]));
        }
        Array2::from_shape_vec((effects.nrows(), columns.len()), share).expect("a value a cell")
    }

    /// Responses by `draws`, from what [`Rotations::share_of`] gave.
    pub fn statistics(&self, share: ArrayView2<f64>, draws: Range<usize>) -> Array2<f64> {
        let stretch = (self.df as f64 / (share.ncols() - 1) as f64).sqrt();
        let mut directions = Array2::zeros((draws.len(), share.ncols()));
        for (draw, direction) in draws.zip(directions.rows_mut()) {
            let mut random = stream(self.seed, "rotation", &[draw as u64]);
            let direction = direction.into_slice().expect("row-major");
            direction.fill_with(|| random.sample(StandardNormal));
            direction[0] /= stretch;
            normalize(direction);
        }
        let mut statistics = product(share, directions.t());
        self.studentize(&mut statistics);
        statistics
    }

    fn studentize(&self, effects: &mut Array2<f64>) {
        for (row, &base) in effects.rows_mut().into_iter().zip(&self.bases) {
            studentize_row(row.into_slice().expect("row-major"), base, self.slope);
        }
    }
}

#[inline(never)]
fn studentize_row(effects: &mut [f64], base: f64, slope: f64) {
    for effect in effects {
        let variance = base - slope * *effect * *effect;
        *effect /= if variance > f64::MIN_POSITIVE { variance } else { f64::MIN_POSITIVE }.sqrt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{describe::Moments, testing::assert_close};

    fn noise(responses: usize, effects: usize) -> Array2<f64> {
        let mut random = stream(1, "test", &[]);
        Array2::from_shape_fn((responses, effects), |(row, _)| {
            (1 + row % 5) as f64 * random.sample::<f64, _>(StandardNormal)
        })
    }

    #[test]
    fn the_observed_statistic_is_the_moderated_t() {
        let effects = noise(300, 5);
        let variances: Vec<f64> =
            effects.slice(s![.., 1..]).rows().into_iter().map(|row| row.dot(&row) / 4.0).collect();
        let mut expected = effects.column(0).to_vec();
        EBayes::new(&[4.0; 300], None).unwrap().moderate(&mut expected, &variances);
        let observed = Rotations::moderated(effects.view(), None, 1).unwrap().observed(effects.view());
        observed.iter().zip(expected).for_each(|(&got, expected)| assert_close(got, expected, 1e-12));
    }

    #[test]
    fn every_effect_has_the_same_weight_over_the_blocks() {
        for count in [4, 201] {
            let effects = Array2::eye(count);
            let rotations = Rotations::moderated(effects.view(), None, 1).unwrap().of_effects();
            let block = |number: usize| {
                let share = rotations.share_of(effects.view(), number);
                rotations.statistics(share.view(), 1000 * number..1000 * (number + 1)).pow2().sum_axis(ndarray::Axis(1))
            };
            let weights = (1..4).map(block).fold(block(0), |sum, part| sum + part) * (count as f64 / 4000.0);
            let Moments { min, max, .. } = Moments::of(&weights.to_vec());
            assert!(min > 0.8 && max < 1.2, "{min} to {max}");
        }
    }
}
