//! Every response's moderated t under random rotations of its effects.
//!
//! A rotation is a random unit vector r, the same for all responses. With e a response's effects, b = e·r takes the place
//! of the variable's effect and |e|² − b² that of the residual sum of squares. A block of draws is one matrix product.
//! With several tested effects, a rotation is as many orthonormal vectors.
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
    linalg::{dot, normalize, product, project_out, scale},
    random::stream,
};

/// The most residual effects that one block of draws uses.
const MAX_RESIDUALS: usize = 64;

/// What turns a rotated effect b into a statistic: b / √(base − slope·b²).
#[derive(Clone, Serialize, Deserialize)]
pub struct Rotations {
    bases: Vec<f64>,
    slope: f64,
    tested: usize,
    /// The residual degrees of freedom.
    df: usize,
    /// The degrees of freedom of the statistics.
    pub statistic_df: f64,
    seed: u64,
}

impl Rotations {
    /// For responses by effects, of which the first are `tested`, with limma's prior. That follows `means`, if given.
    pub fn moderated(effects: ArrayView2<f64>, tested: usize, means: Option<&[f64]>, seed: u64) -> Option<Self> {
        let df = effects.ncols() - tested;
        let mean_squares =
            |part: ArrayView2<f64>| part.rows().into_iter().map(|row| row.dot(&row) / df as f64).collect::<Vec<_>>();
        let ebayes = EBayes::new(&vec![df as f64; effects.nrows()], means)?;
        let prior = ebayes.prior(&mean_squares(effects.slice(s![.., tested..])));
        let bases = mean_squares(effects).into_iter().enumerate().map(|(row, all)| ebayes.posterior(&prior, row, all));
        let statistic_df = ebayes.posterior_df(&prior, 0);
        Some(Self { bases: bases.collect(), slope: 1.0 / (df as f64 + prior.df), tested, df, statistic_df, seed })
    }

    /// The same draws, whose statistic is the rotated effect itself.
    #[must_use]
    pub fn of_effects(self) -> Self {
        Self { bases: vec![1.0; self.bases.len()], slope: 0.0, ..self }
    }

    /// The number of tested effects, and so of statistics in each draw.
    pub fn tested(&self) -> usize {
        self.tested
    }

    /// Responses by their statistics without any rotation.
    pub fn observed(&self, effects: ArrayView2<f64>) -> Array2<f64> {
        let mut statistics = effects.slice(s![.., ..self.tested]).as_standard_layout().into_owned();
        self.studentize(&mut statistics);
        statistics
    }

    /// The effects that the block of draws with this number uses.
    pub fn share_of(&self, effects: ArrayView2<f64>, block: usize) -> Array2<f64> {
        let shares = self.df.div_ceil(MAX_RESIDUALS);
        let residuals = (self.tested + block % shares..effects.ncols()).step_by(shares);
        let columns: Vec<usize> = (0..self.tested).chain(residuals).collect();
        let mut share = Vec::with_capacity(effects.nrows() * columns.len());
        for row in effects.as_slice().expect("row-major").chunks_exact(effects.ncols()) {
            share.extend(columns.iter().map(|&column| row[column]));
        }
        Array2::from_shape_vec((effects.nrows(), columns.len()), share).expect("a value a cell")
    }

    /// Responses by the statistics of each of `draws` in turn, from what [`Rotations::share_of`] gave.
    pub fn statistics(&self, share: ArrayView2<f64>, draws: Range<usize>) -> Array2<f64> {
        let width = share.ncols();
        let shrink = ((width - self.tested) as f64 / self.df as f64).sqrt();
        let mut directions = Vec::with_capacity(draws.len() * self.tested * width);
        for draw in draws {
            let mut random = stream(self.seed, "rotation", &[draw as u64]);
            let first = directions.len();
            for _ in 0..self.tested {
                let mut direction: Vec<f64> = (0..width).map(|_| random.sample(StandardNormal)).collect();
                scale(&mut direction[..self.tested], shrink);
                project_out(&mut direction, &directions[first..]);
                normalize(&mut direction);
                directions.extend(direction);
            }
        }
        let directions = ArrayView2::from_shape((directions.len() / width, width), &directions).expect("whole rows");
        let mut statistics = product(share, directions.t());
        self.studentize(&mut statistics);
        statistics
    }

    fn studentize(&self, effects: &mut Array2<f64>) {
        for (row, &base) in effects.rows_mut().into_iter().zip(&self.bases) {
            let row = row.into_slice().expect("row-major");
            if self.tested == 1 {
                studentize_each(row, base, self.slope);
            } else {
                row.chunks_exact_mut(self.tested).for_each(|draw| {
                    let factor = deviation(base, self.slope, dot(draw, draw)).recip();
                    scale(draw, factor);
                });
            }
        }
    }
}

/// The moderated standard deviation, when the tested effects have this sum of `squares`.
#[inline(always)]
fn deviation(base: f64, slope: f64, squares: f64) -> f64 {
    let variance = base - slope * squares;
    if variance > f64::MIN_POSITIVE { variance } else { f64::MIN_POSITIVE }.sqrt()
}

#[inline(never)]
fn studentize_each(effects: &mut [f64], base: f64, slope: f64) {
    effects.iter_mut().for_each(|effect| *effect /= deviation(base, slope, *effect * *effect));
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
        let observed = Rotations::moderated(effects.view(), 1, None, 1).unwrap().observed(effects.view());
        observed.iter().zip(expected).for_each(|(&got, expected)| assert_close(got, expected, 1e-12));
    }

    #[test]
    fn every_effect_has_the_same_weight_over_the_blocks() {
        for count in [4, 201] {
            let effects = Array2::eye(count);
            let rotations = Rotations::moderated(effects.view(), 1, None, 1).unwrap().of_effects();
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
