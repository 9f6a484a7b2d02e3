//! voom: precision weights read from the mean-variance trend, and the linear fits that use them (Law 2014).
//!
//! Rows are fitted once without weights. Lowess then relates √s to each row's level, and a value's weight is that curve,
//! at the value's own fitted level, to the power -4. [`VoomWeighting`] holds all that does not depend on the model.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{
    linear::{Fit, Fitter, LinearModel},
    lowess::{Curve, Lowess},
};

const SPAN: f64 = 0.5;
const ROW_MAJOR: &str = "the values are row-major";

/// The fixed part of the weighting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VoomWeighting {
    smoother: Lowess,
    offsets: Vec<f64>,
}

/// How spread follows level under one model.
#[derive(Clone, Debug)]
pub struct MeanVarianceTrend {
    /// Each row's √s.
    pub spreads: Vec<f64>,
    /// Their smooth curve.
    pub curve: Curve,
}

impl VoomWeighting {
    /// For rows at these `levels` (NaN for one that is not to shape the trend). A column's offset turns its values into
    /// levels.
    pub fn new(levels: &[f64], offsets: Vec<f64>) -> Self {
        Self { smoother: Lowess::new(levels, SPAN), offsets }
    }

    /// The trend of complete, row-major `values` under a model of full rank.
    pub fn trend(&self, values: ArrayView2<f64>, model: &LinearModel) -> MeanVarianceTrend {
        let mut fitter = Fitter::new(model);
        let spreads: Vec<f64> = rows(values).map(|row| fitter.fit(row).variance.sqrt().sqrt()).collect();
        MeanVarianceTrend { curve: self.smoother.smooth(&spreads), spreads }
    }

    /// The weight of each value.
    pub fn weights(&self, values: ArrayView2<f64>, model: &LinearModel, trend: &MeanVarianceTrend) -> Array2<f64> {
        let mut fitter = Fitter::new(model);
        let mut weights = Array2::zeros(values.dim());
        for (row, weights) in rows(values).zip(weights.rows_mut()) {
            self.weigh(row, &mut fitter, &trend.curve, weights.into_slice().expect(ROW_MAJOR));
        }
        weights
    }

    /// Each row's weighted fit.
    pub fn fit(&self, values: ArrayView2<f64>, model: &LinearModel, trend: &MeanVarianceTrend) -> Vec<Fit> {
        let mut fitter = Fitter::new(model);
        let mut weights = vec![0.0; values.ncols()];
        let fit = |row| {
            self.weigh(row, &mut fitter, &trend.curve, &mut weights);
            fitter.fit_weighted(row, weights.iter().copied())
        };
        rows(values).map(fit).collect()
    }

    /// Reads a row's weights from the curve, at its fitted values without weights.
    #[inline(never)]
    fn weigh(&self, row: &[f64], fitter: &mut Fitter, curve: &Curve, weights: &mut [f64]) {
        // It keeps a weight finite where replicates are identical, and is lost in rounding everywhere else.
        const LEAST_VARIANCE: f64 = 1e-40;
        fitter.fit(row);
        let fitted = row.iter().zip(fitter.residuals()).map(|(value, residual)| value - residual);
        for ((level, fitted), offset) in weights.iter_mut().zip(fitted).zip(&self.offsets) {
            *level = fitted + offset;
        }
        curve.read(weights);
        weights.iter_mut().for_each(|root| *root = 1.0 / ((*root * *root) * (*root * *root) + LEAST_VARIANCE));
    }
}

fn rows(values: ArrayView2<'_, f64>) -> impl Iterator<Item = &[f64]> {
    values.to_slice().expect(ROW_MAJOR).chunks(values.ncols())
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
        let voom = VoomWeighting::new(&(0..2000).map(level).collect::<Vec<_>>(), vec![0.0; 30]);
        for pairs in [1, 15] {
            let variable = Some((0..30).map(|column| f64::from(column < 15)).collect());
            let model =
                LinearModel { blocks: (0..30).map(|column| column % pairs).collect(), covariates: vec![], variable };
            let fits = voom.fit(values.view(), &model, &voom.trend(values.view(), &model));
            fits.chunks(500).for_each(|fits| assert_close(mean(fits.iter().map(|fit| fit.variance)), 1.0, 0.15));
        }
    }
}
