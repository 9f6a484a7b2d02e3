//! Precision weights read from a trend of spread against level, and the linear fits that use them (Law 2014).
//!
//! Rows are fitted once without weights. Lowess then relates √s to each row's level, and a value's weight is that curve,
//! at the value's own fitted level, to the power -4. [`Precision`] holds all that does not depend on the model.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{
    linear::{Fit, Fitter, Model, fit_line},
    lowess::{Curve, Lowess},
};

const SPAN: f64 = 0.5;

/// The fixed part of the weighting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Precision {
    smoother: Lowess,
    offsets: Vec<f64>,
}

/// How spread follows level under one model.
#[derive(Clone, Debug)]
pub struct Trend {
    /// Each row's √s.
    pub spreads: Vec<f64>,
    /// Their smooth curve.
    pub curve: Curve,
}

impl Precision {
    /// For rows at these `levels` (NaN for one that is not to shape the trend). A column's offset turns its values into
    /// levels.
    pub fn new(levels: &[f64], offsets: Vec<f64>) -> Self {
        Self { smoother: Lowess::new(levels, SPAN), offsets }
    }

    /// The trend of complete, row-major `values` under a model of full rank.
    pub fn trend(&self, values: ArrayView2<f64>, model: &Model) -> Trend {
        let mut rows = RowFitter::new(model);
        let spreads: Vec<f64> = each_row(values).map(|row| rows.unweighted(row).variance.sqrt().sqrt()).collect();
        Trend { curve: self.smoother.smooth(&spreads), spreads }
    }

    /// The weight of each value.
    pub fn weights(&self, values: ArrayView2<f64>, model: &Model, trend: &Trend) -> Array2<f64> {
        let (mut rows, mut weights) = (RowFitter::new(model), Vec::with_capacity(values.len()));
        for row in each_row(values) {
            rows.weigh(row, &self.offsets, &trend.curve);
            weights.extend_from_slice(&rows.buffer);
        }
        Array2::from_shape_vec(values.dim(), weights).expect("one weight for each value")
    }

    /// Each row's weighted fit.
    pub fn fit(&self, values: ArrayView2<f64>, model: &Model, trend: &Trend) -> Vec<Fit> {
        let mut rows = RowFitter::new(model);
        let fit = |row| {
            rows.weigh(row, &self.offsets, &trend.curve);
            rows.weighted(row)
        };
        each_row(values).map(fit).collect()
    }
}

fn each_row(values: ArrayView2<'_, f64>) -> impl Iterator<Item = &[f64]> {
    values.to_slice().expect("the values are row-major").chunks_exact(values.ncols())
}

/// Fits one row at a time, in closed form where the model is a line.
struct RowFitter<'a> {
    line: Option<&'a [f64]>,
    general: Fitter<'a>,
    ones: Vec<f64>,
    /// The row's fitted values, and then its weights.
    buffer: Vec<f64>,
}

impl<'a> RowFitter<'a> {
    fn new(model: &'a Model) -> Self {
        let is_line = model.covariates.is_empty() && model.blocks.iter().all(|&block| block == 0);
        let (line, ones) = (model.variable.as_deref().filter(|_| is_line), vec![1.0; model.blocks.len()]);
        Self { line, general: Fitter::new(model), buffer: ones.clone(), ones }
    }

    #[inline(never)]
    fn unweighted(&mut self, row: &[f64]) -> Fit {
        let Some(x) = self.line else {
            let fit = self.general.fit(row);
            let fitted = row.iter().zip(self.general.residuals()).map(|(value, residual)| value - residual);
            self.buffer.iter_mut().zip(fitted).for_each(|(entry, fitted)| *entry = fitted);
            return fit;
        };
        let (fit, intercept) = fit_line(x, row, &self.ones);
        self.buffer.iter_mut().zip(x).for_each(|(fitted, x)| *fitted = intercept + fit.effect * x);
        fit
    }

    #[inline(never)]
    fn weigh(&mut self, row: &[f64], offsets: &[f64], curve: &Curve) {
        // It keeps a weight finite where replicates are identical, and is lost in rounding everywhere else.
        const LEAST_VARIANCE: f64 = 1e-40;
        self.unweighted(row);
        self.buffer.iter_mut().zip(offsets).for_each(|(fitted, offset)| *fitted += offset);
        curve.read(&mut self.buffer);
        self.buffer.iter_mut().for_each(|root| *root = 1.0 / ((*root * *root) * (*root * *root) + LEAST_VARIANCE));
    }

    fn weighted(&mut self, row: &[f64]) -> Fit {
        match self.line {
            Some(x) => fit_line(x, row, &self.buffer).0,
            None => self.general.fit_weighted(row, self.buffer.iter().copied()),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;

    use super::*;
    use crate::{describe::mean, random::stream, testing::assert_close};

    #[test]
    fn weights_undo_a_trend_in_the_variance() {
        let (mut random, level) = (stream(1, "test", &[]), |row: usize| row as f64 / 200.0);
        let noisy = |(row, _)| level(row) + (1.0 - 0.08 * level(row)).powi(2) * random.sample::<f64, _>(StandardNormal);
        let values = Array2::from_shape_fn((2000, 30), noisy);
        let precision = Precision::new(&(0..2000).map(level).collect::<Vec<_>>(), vec![0.0; 30]);
        for pairs in [1, 15] {
            let variable = Some((0..30).map(|column| f64::from(column < 15)).collect());
            let model = Model { blocks: (0..30).map(|column| column % pairs).collect(), covariates: vec![], variable };
            let fits = precision.fit(values.view(), &model, &precision.trend(values.view(), &model));
            fits.chunks(500).for_each(|fits| assert_close(mean(fits.iter().map(|fit| fit.variance)), 1.0, 0.15));
        }
    }
}
