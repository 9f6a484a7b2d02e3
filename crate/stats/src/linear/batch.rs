//! Least squares of eight complete responses at once, each with weights of its own.
//!
//! The steps are those of [`Basis`], with a response in each lane. Observations are put in the order of their blocks,
//! so that centring within one needs no index.

use std::ops::Range;

use wide::f64x8;

use super::{Basis, Fit, LinearModel, ROUNDING};

/// Responses fitted at once.
pub(crate) const RESPONSES: usize = 8;

/// A model of full rank, and the responses in hand.
pub(crate) struct BatchFitter {
    order: Vec<usize>,
    blocks: Vec<Range<usize>>,
    /// The orthonormal covariates, and then the variable, in that order of observations.
    units: Vec<Vec<f64>>,
    variable_length: f64,
    df: f64,
    values: Vec<f64x8>,
    residuals: Vec<f64x8>,
    /// `units`, made orthogonal under each response's weights.
    columns: Vec<Vec<f64x8>>,
}

impl BatchFitter {
    pub fn new(model: &LinearModel) -> Self {
        let (basis, mut order): (_, Vec<usize>) = (Basis::new(model), (0..model.blocks.len()).collect());
        order.sort_by_key(|&observation| model.blocks[observation]);
        let runs = order.chunk_by(|&a, &b| model.blocks[a] == model.blocks[b]);
        let blocks = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end)).collect();
        let units = basis.covariates().chain(basis.variable().map(|(unit, _)| unit));
        let units: Vec<Vec<f64>> = units.map(|unit| order.iter().map(|&at| unit[at]).collect()).collect();
        let zeros = vec![f64x8::ZERO; order.len()];
        Self {
            columns: vec![zeros.clone(); units.len()],
            values: zeros.clone(),
            residuals: zeros,
            variable_length: basis.variable_length,
            df: basis.df() as f64,
            order,
            blocks,
            units,
        }
    }

    /// The observations, in the order in which fitted values come and weights are taken.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Takes up to [`RESPONSES`] responses, end to end, and fits them without weights. Spare lanes mean nothing.
    #[inline(never)]
    pub fn load(&mut self, responses: &[f64]) {
        let values: &mut [[f64; RESPONSES]] = bytemuck::cast_slice_mut(&mut self.values);
        for (lane, response) in (0..RESPONSES).zip(responses.chunks_exact(self.order.len())) {
            values.iter_mut().zip(&self.order).for_each(|(value, &at)| value[lane] = response[at]);
        }
        for block in &self.blocks {
            let values = &self.values[block.clone()];
            let mean = sum(values.iter().copied()) * (1.0 / values.len() as f64);
            self.residuals[block.clone()].iter_mut().zip(values).for_each(|(left, &value)| *left = value - mean);
        }
        for unit in &self.units {
            let along = sum(self.residuals.iter().zip(unit).map(|(&left, &unit)| left * unit));
            self.residuals.iter_mut().zip(unit).for_each(|(left, &unit)| *left -= along * unit);
        }
    }

    /// The residual variances without weights.
    #[inline(never)]
    pub fn variances(&self) -> [f64; RESPONSES] {
        let [squares, whole] = [&self.residuals, &self.values].map(|all| sum(all.iter().map(|&one| one * one)));
        (beyond_rounding(squares, squares, whole) / self.df).to_array()
    }

    /// The fitted values without weights.
    pub fn fitted(&self) -> impl Iterator<Item = f64x8> {
        self.values.iter().zip(&self.residuals).map(|(&value, &residual)| value - residual)
    }

    /// The fits with these positive weights. It uses the responses up.
    #[inline(never)]
    pub fn weighted(&mut self, weights: &[f64x8]) -> [Fit; RESPONSES] {
        let Self { blocks, units, values, columns, .. } = self;
        let whole = product(values, values, weights);
        for (column, unit) in columns.iter_mut().zip(units) {
            column.iter_mut().zip(unit).for_each(|(entry, &mut unit)| *entry = f64x8::splat(unit));
        }
        for block in blocks {
            let weights = &weights[block.clone()];
            let inverse = f64x8::ONE / sum(weights.iter().copied());
            for column in columns.iter_mut().chain([&mut *values]) {
                let column = &mut column[block.clone()];
                let mean = sum(column.iter().zip(weights).map(|(&entry, &weight)| entry * weight)) * inverse;
                column.iter_mut().for_each(|entry| *entry -= mean);
            }
        }
        let (mut slope, mut length_squared, mut rest) = (f64x8::ZERO, f64x8::ONE, &mut columns[..]);
        while let Some(column) = rest.split_off_first_mut() {
            length_squared = product(column, column, weights);
            for later in rest.iter_mut().chain([&mut *values]) {
                slope = product(column, later, weights) / length_squared;
                later.iter_mut().zip(&*column).for_each(|(later, &entry)| *later -= slope * entry);
            }
        }
        let squares = product(values, values, weights);
        let effects = beyond_rounding(slope, slope * slope * length_squared, whole) / self.variable_length;
        let errors = f64x8::ONE / (length_squared.sqrt() * self.variable_length);
        let variances = beyond_rounding(squares, squares, whole) / self.df;
        let [effect, error, variance] = [effects, errors, variances].map(f64x8::to_array);
        std::array::from_fn(|at| Fit {
            effect: effect[at],
            unscaled_error: error[at],
            df: self.df,
            variance: variance[at],
        })
    }
}

#[inline(always)]
fn sum(terms: impl Iterator<Item = f64x8>) -> f64x8 {
    terms.fold(f64x8::ZERO, |sum, term| sum + term)
}

#[inline(always)]
fn product(a: &[f64x8], b: &[f64x8], weights: &[f64x8]) -> f64x8 {
    sum(a.iter().zip(b).zip(weights).map(|((&a, &b), &weight)| a * b * weight))
}

/// `value`, or 0 where its `square` is what rounding leaves of the `whole`.
#[inline(always)]
fn beyond_rounding(value: f64x8, square: f64x8, whole: f64x8) -> f64x8 {
    value & square.simd_gt(whole * ROUNDING)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linear::Fitter,
        random::stream,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn each_lane_matches_the_general_fit(blocks in 1..9_usize, covariates in 0..3, count in 1..=RESPONSES, seed: u64) {
            let (n, mut random) = (17, stream(seed, "test", &[]));
            let mut column = || (0..n).map(|_| random.random_range(0.1..3.0)).collect::<Vec<f64>>();
            let (covariates, variable) = ((0..covariates).map(|_| column()).collect(), Some(column()));
            let model = LinearModel { blocks: (0..n).map(|at| at % blocks).collect(), covariates, variable };
            let mut responses: Vec<Vec<f64>> = (0..count).map(|_| column()).collect();
            responses[count - 1].fill(0.7);
            let weights: [Vec<f64>; RESPONSES] = std::array::from_fn(|_| column());

            let mut batch = BatchFitter::new(&model);
            let mut fitter = Fitter::new(&model);
            batch.load(&responses.concat());
            let variances = batch.variances();
            let fitted: Vec<f64x8> = batch.fitted().collect();
            let lanes = batch.order().iter().map(|&at| weights.each_ref().map(|weights| weights[at]).into());
            let fits = batch.weighted(&lanes.collect::<Vec<f64x8>>());
            for (lane, response) in responses.iter().enumerate() {
                assert_close(variances[lane], fitter.fit(response).variance, 1e-12);
                for (fitted, &at) in fitted.iter().zip(batch.order()) {
                    assert_close(fitted.to_array()[lane], response[at] - fitter.residuals()[at], 1e-12);
                }
                let (fit, expected) = (fits[lane], fitter.fit_weighted(response, weights[lane].iter().copied()));
                assert_close(fit.effect, expected.effect, 1e-12);
                assert_close(fit.unscaled_error, expected.unscaled_error, 1e-12);
                assert_close(fit.variance, expected.variance, 1e-12);
            }
            prop_assert_eq!([variances[count - 1], fits[count - 1].effect, fits[count - 1].variance], [0.0; 3]);
        }
    }
}
