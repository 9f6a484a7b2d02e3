//! The fits of many responses with a few observations left out, from the whole fits.
//!
//! Leaving observations out is the same as giving each a column of its own, so a fit changes only through their
//! residuals (Cook and Weisberg 1982). For m of them that costs O(m²) a response, not O(n).

use ndarray::{Array1, Array2, ArrayView2};

use crate::{
    linalg::symmetric_eigen,
    linear::{Basis, Fit, Fitter, LinearModel},
};

/// With more observations than this left out, fitting afresh is no slower.
const FEW: usize = 8;

/// The whole fits, with what is needed to leave observations out of them.
pub struct Deletions<'a> {
    model: &'a LinearModel,
    responses: ArrayView2<'a, f64>,
    fits: Vec<Fit>,
    /// Observations by responses.
    residuals: Array2<f64>,
}

impl<'a> Deletions<'a> {
    /// Fits each row of `responses`.
    pub fn new(model: &'a LinearModel, responses: ArrayView2<'a, f64>) -> Self {
        let (mut fitter, mut residuals) = (Fitter::new(model), Array2::zeros(responses.t().dim()));
        let mut fits = Vec::new();
        for (response, column) in responses.rows().into_iter().zip(residuals.columns_mut()) {
            let fit = fitter.fit(&response.to_vec());
            let is_complete = !response.iter().any(|value| value.is_nan());
            fits.push(if is_complete { fit } else { Fit { variance: f64::NAN, ..fit } });
            column.into_iter().zip(fitter.residuals()).for_each(|(slot, &residual)| *slot = residual);
        }
        Self { model, responses, fits, residuals }
    }

    /// Every response's fit without the observations `left_out`.
    pub fn without(&self, left_out: &[usize]) -> Vec<Fit> {
        let mut weights = vec![1.0; self.model.blocks.len()];
        left_out.iter().for_each(|&observation| weights[observation] = 0.0);
        let mut rest = Basis::default();
        rest.reweigh(self.model, weights.iter().copied());
        let shape = rest.fit(&weights, &mut Vec::new());
        let directions = (left_out.len() <= FEW && shape.df > 0.0 && !shape.effect.is_nan())
            .then(|| self.directions(left_out))
            .flatten();

        let mut fitter = Fitter::new(self.model);
        let refit = |(number, whole): (usize, &Fit)| {
            let Some(directions) = directions.as_ref().filter(|_| !whole.variance.is_nan()) else {
                let response = self.responses.row(number).to_vec();
                let kept = response.iter().zip(&weights).map(|(value, weight)| weight * f64::from(!value.is_nan()));
                return fitter.fit_weighted(&response, kept);
            };
            let (mut effect, mut squares) = (whole.effect, whole.variance * whole.df);
            for (direction, pull) in directions {
                let along: f64 =
                    left_out.iter().zip(direction).map(|(&at, share)| self.residuals[[at, number]] * share).sum();
                (effect, squares) = (effect - pull * along, squares - along * along);
            }
            Fit { effect, variance: squares.max(0.0) / shape.df, ..shape }
        };
        self.fits.iter().enumerate().map(refit).collect()
    }

    /// The combinations of the observations' own columns whose residuals are orthonormal, each with its effect.
    fn directions(&self, observations: &[usize]) -> Option<Vec<(Array1<f64>, f64)>> {
        let (basis, count) = (Basis::new(self.model), observations.len());
        let (mut products, mut effects, mut residuals) =
            (Array2::zeros((count, count)), Array1::zeros(count), Vec::new());
        for (row, &observation) in observations.iter().enumerate() {
            let own: Vec<f64> = (0..self.model.blocks.len()).map(|other| f64::from(other == observation)).collect();
            effects[row] = basis.fit(&own, &mut residuals).effect;
            products.row_mut(row).into_iter().zip(observations).for_each(|(slot, &other)| *slot = residuals[other]);
        }
        let (squares, vectors) = symmetric_eigen(products.view())?;
        let free = squares.iter().zip(vectors.rows()).filter(|pair| *pair.0 > 1e-10);
        Some(free.map(|(square, vector)| (&vector / square.sqrt(), vector.dot(&effects) / square.sqrt())).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        random::stream,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_fitting_afresh(blocks in 1..12_usize, count in 1..11_usize, seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let mut values = Array2::from_shape_simple_fn((4, 24), || random.random_range(-1.0..1.0));
            values[[3, 20]] = f64::NAN;
            let model = LinearModel {
                blocks: (0..24).map(|observation| observation * blocks / 24).collect(),
                covariates: vec![values.row(0).to_vec()],
                variable: Some(values.row(1).to_vec()),
            };
            let fits = Deletions::new(&model, values.view()).without(&(0..count).collect::<Vec<_>>());
            for row in [2, 3] {
                let mut response = values.row(row).to_vec();
                response[..count].fill(f64::NAN);
                let (got, expected) = (fits[row], Fitter::new(&model).fit(&response));
                assert_close(got.effect, expected.effect, 1e-9);
                assert_close(got.variance, expected.variance, 1e-9);
                assert_eq!((got.df, got.unscaled_error), (expected.df, expected.unscaled_error));
            }
        }
    }
}
