//! The one linear model: least squares of many responses on blocks, covariates and one variable of interest.
//!
//! Blocks (pairs, or the intercept as a single block) are eliminated by centring, and the few other columns are
//! orthogonalised. So a fit costs O(n·columns) however many blocks there are, and new weights O(n·columns²).

use serde::{Deserialize, Serialize};

use crate::linalg::{add_scaled, dot, normalize, project_out};

/// A column is redundant if what is left of it after the earlier ones is shorter than this share of its length.
pub const RANK_TOLERANCE: f64 = 1e-7;
/// A square below this share of the response's own is what rounding leaves of 0.
pub const ROUNDING: f64 = 1e-28;

/// The columns of a model, each with a value for every observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearModel {
    /// Each observation's block, numbered from 0. Every block has an intercept of its own.
    pub blocks: Vec<usize>,
    /// The columns to adjust for.
    pub covariates: Vec<Vec<f64>>,
    /// The column whose coefficient is the effect, if there is one.
    pub variable: Option<Vec<f64>>,
}

impl LinearModel {
    /// The model without its last `count` columns: the variable, and the covariates before it.
    #[must_use]
    pub fn without_last(&self, count: usize) -> Self {
        let covariates = self.covariates[..self.covariates.len() + 1 - count].to_vec();
        Self { blocks: self.blocks.clone(), covariates, variable: None }
    }
}

/// What least squares finds for one response.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The variable's coefficient; NaN if the other columns leave nothing of the variable.
    pub effect: f64,
    /// The effect's standard error for a residual variance of 1.
    pub unscaled_error: f64,
    /// The residual degrees of freedom.
    pub df: f64,
    /// The weighted residual sum of squares over `df`; NaN if `df` is 0.
    pub variance: f64,
}

/// A model factorised for one set of weights. Vectors in its space are multiplied by the weights' square roots.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    blocks: Vec<usize>,
    roots: Vec<f64>,
    /// One over each block's weight, or 0 for a block with none.
    inverse_totals: Vec<f64>,
    /// The orthonormal covariates, end to end.
    covariates: Vec<f64>,
    redundant: Vec<usize>,
    /// The part of the variable that the rest leaves, of length 1; empty if there is no such part.
    variable: Vec<f64>,
    variable_length: f64,
    observations: usize,
}

impl Basis {
    /// Factorises `model` with every weight 1.
    pub fn new(model: &LinearModel) -> Self {
        let mut basis = Self::default();
        basis.reweigh(model, std::iter::repeat_n(1.0, model.blocks.len()));
        basis
    }

    /// Factorises `model` afresh in the same memory. A weight of 0 leaves its observation out.
    pub fn reweigh(&mut self, model: &LinearModel, weights: impl IntoIterator<Item = f64>) {
        self.blocks.clone_from(&model.blocks);
        self.roots.clear();
        self.roots.extend(weights.into_iter().map(f64::sqrt));
        self.observations = self.roots.iter().filter(|&&root| root > 0.0).count();
        self.inverse_totals.clear();
        self.inverse_totals.resize(self.blocks.iter().max().map_or(0, |last| last + 1), 0.0);
        match &mut self.inverse_totals[..] {
            [only] => *only = dot(&self.roots, &self.roots),
            totals => self.blocks.iter().zip(&self.roots).for_each(|(&block, root)| totals[block] += root * root),
        }
        self.inverse_totals.iter_mut().filter(|total| **total > 0.0).for_each(|total| *total = 1.0 / *total);

        self.covariates.clear();
        self.redundant.clear();
        let mut unit = std::mem::take(&mut self.variable);
        for (number, column) in model.covariates.iter().enumerate() {
            match self.new_direction(column, &mut unit) {
                Some(_) => self.covariates.extend_from_slice(&unit),
                None => self.redundant.push(number),
            }
        }
        self.variable = unit;
        self.replace_variable(model.variable.as_deref());
    }

    /// Puts another variable in the model, as a relabelling does, keeping the rest of the factorisation.
    pub fn replace_variable(&mut self, variable: Option<&[f64]>) {
        let mut unit = std::mem::take(&mut self.variable);
        self.variable_length = variable.and_then(|column| self.new_direction(column, &mut unit)).unwrap_or(f64::NAN);
        if self.variable_length.is_nan() {
            unit.clear();
        }
        self.variable = unit;
    }

    /// Writes the unit vector along what is new in `column`, and returns the length of that part unless it is negligible.
    fn new_direction(&self, column: &[f64], unit: &mut Vec<f64>) -> Option<f64> {
        self.weigh(column, unit);
        let whole = dot(unit, unit).sqrt();
        self.remove_nuisance(unit);
        if dot(unit, unit) < (1e-3 * whole).powi(2) {
            // Most of the column cancelled; a second pass takes out the rounding left by the first.
            self.remove_nuisance(unit);
        }
        Some(normalize(unit)).filter(|&length| length > 0.0 && length >= RANK_TOLERANCE * whole)
    }

    fn weigh(&self, values: &[f64], weighted: &mut Vec<f64>) {
        weighted.clear();
        weighted
            .extend(values.iter().zip(&self.roots).map(|(value, &root)| if root > 0.0 { value * root } else { 0.0 }));
    }

    /// Replaces a vector by its residuals on the blocks and covariates, leaving the variable's part in.
    pub fn remove_nuisance(&self, vector: &mut [f64]) {
        if let [inverse_total] = self.inverse_totals[..] {
            add_scaled(vector, -dot(vector, &self.roots) * inverse_total, &self.roots);
        } else {
            let mut sums = vec![0.0; self.inverse_totals.len()];
            let observations = || self.blocks.iter().zip(&self.roots);
            observations().zip(&*vector).for_each(|((&block, root), value)| sums[block] += root * value);
            for ((&block, root), value) in observations().zip(&mut *vector) {
                *value -= root * sums[block] * self.inverse_totals[block];
            }
        }
        project_out(vector, &self.covariates);
    }

    /// Fits `response`, leaving its weighted residuals in `residuals`. Values with weight 0 may be NaN.
    pub fn fit(&self, response: &[f64], residuals: &mut Vec<f64>) -> Fit {
        self.weigh(response, residuals);
        let whole = dot(residuals, residuals);
        self.remove_nuisance(residuals);
        let along = dot(&self.variable, residuals);
        add_scaled(residuals, -along, &self.variable);
        // What rounding alone leaves of an exact fit is 0, so that a constant response has no effect and no variance.
        let beyond_rounding = |square: f64| f64::from(square > ROUNDING * whole);
        let (squares, df) = (dot(residuals, residuals), self.df() as f64);
        Fit {
            effect: beyond_rounding(along * along) * along / self.variable_length,
            unscaled_error: 1.0 / self.variable_length,
            df,
            variance: if df > 0.0 { beyond_rounding(squares) * squares / df } else { f64::NAN },
        }
    }

    /// The variable's residuals on the other columns, as a unit vector and its length; `None` if nothing is left of it.
    pub fn variable(&self) -> Option<(&[f64], f64)> {
        (!self.variable.is_empty()).then_some((&self.variable, self.variable_length))
    }

    /// The unit vectors along what each covariate adds to the blocks and the covariates before it.
    pub fn covariates(&self) -> impl Iterator<Item = &[f64]> {
        self.covariates.chunks_exact(self.roots.len().max(1))
    }

    /// The covariates that add nothing to the blocks and the covariates before them.
    pub fn redundant(&self) -> &[usize] {
        &self.redundant
    }

    /// The number of independent columns.
    pub fn rank(&self) -> usize {
        let blocks = self.inverse_totals.iter().filter(|&&inverse| inverse > 0.0).count();
        blocks + (self.covariates.len() + self.variable.len()) / self.roots.len().max(1)
    }

    /// The residual degrees of freedom.
    pub fn df(&self) -> usize {
        self.observations.saturating_sub(self.rank())
    }

    /// The diagonal of the hat matrix.
    pub fn leverages(&self) -> Vec<f64> {
        let of_block = |(&block, root): (&usize, &f64)| root * root * self.inverse_totals[block];
        let mut leverages: Vec<f64> = self.blocks.iter().zip(&self.roots).map(of_block).collect();
        for unit in self.covariates.chunks_exact(leverages.len().max(1)).chain([&self.variable[..]]) {
            leverages.iter_mut().zip(unit).for_each(|(leverage, entry)| *leverage += entry * entry);
        }
        leverages
    }
}

/// Fits many responses to one model, each on its own observed values and with its own weights, if any.
pub struct Fitter<'a> {
    model: &'a LinearModel,
    complete: Basis,
    special: Basis,
    residuals: Vec<f64>,
}

impl<'a> Fitter<'a> {
    /// Factorises the model once for all the complete, unweighted responses.
    pub fn new(model: &'a LinearModel) -> Self {
        Self { model, complete: Basis::new(model), special: Basis::default(), residuals: Vec::new() }
    }

    /// Ordinary least squares on the values that are not missing.
    pub fn fit(&mut self, response: &[f64]) -> Fit {
        if response.iter().any(|value| value.is_nan()) {
            return self.fit_weighted(response, response.iter().map(|value| f64::from(!value.is_nan())));
        }
        self.complete.fit(response, &mut self.residuals)
    }

    /// Weighted least squares. A missing value must have weight 0.
    pub fn fit_weighted(&mut self, response: &[f64], weights: impl IntoIterator<Item = f64>) -> Fit {
        self.special.reweigh(self.model, weights);
        self.special.fit(response, &mut self.residuals)
    }

    /// The last fit's residuals, multiplied by the square roots of its weights.
    pub fn residuals(&self) -> &[f64] {
        &self.residuals
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2, Axis};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::inverse_positive_definite,
        random::stream,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_the_normal_equations(blocks in 1..6_usize, covariates in 0..3_usize, seed: u64) {
            let (n, mut random) = (20, stream(seed, "test", &[]));
            let mut column = || (0..n).map(|_| random.random_range(0.5..2.0)).collect::<Vec<f64>>();
            let model = LinearModel {
                blocks: (0..n).map(|i| i % blocks).collect(),
                covariates: (0..covariates).map(|_| column()).collect(),
                variable: Some(column()),
            };
            let (y, mut weights) = (Array1::from(column()), Array1::from(column()));
            weights[3] = 0.0;
            let columns = blocks + covariates + 1;
            let x = Array2::from_shape_fn((n, columns), |(i, j)| match j.checked_sub(blocks) {
                None => f64::from(model.blocks[i] == j),
                Some(j) => model.covariates.get(j).or(model.variable.as_ref()).unwrap()[i],
            });
            let weighted = &x * &weights.view().insert_axis(Axis(1));
            let inverse = inverse_positive_definite(weighted.t().dot(&x).view()).unwrap();
            let coefficients = inverse.dot(&weighted.t().dot(&y));
            let squares = (&y - x.dot(&coefficients)).pow2().dot(&weights);

            let mut basis = Basis::default();
            basis.reweigh(&model, weights.iter().copied());
            let fit = basis.fit(y.as_slice().unwrap(), &mut Vec::new());
            assert_close(fit.effect, coefficients[columns - 1], 1e-10);
            assert_close(fit.unscaled_error, inverse[[columns - 1, columns - 1]].sqrt(), 1e-10);
            assert_close(fit.variance, squares / (n - 1 - columns) as f64, 1e-10);
            assert_close(basis.leverages()[0], x.row(0).dot(&inverse.dot(&weighted.row(0))), 1e-10);
        }
    }

    #[test]
    fn redundant_columns_go_and_a_lost_variable_has_no_effect() {
        let model = LinearModel {
            blocks: vec![0, 0, 1, 1, 2, 2],
            covariates: vec![vec![1.0, 1.0, 0.0, 0.0, 1.0, 1.0]],
            variable: Some(vec![0.0, 1.0, 0.0, 1.0, 0.0, 1.0]),
        };
        assert_eq!(Basis::new(&model).redundant(), [0]);
        let mut fitter = Fitter::new(&model);
        assert_close(fitter.fit(&[1.0, 2.0, 5.0, 8.0, f64::NAN, 9.0]).effect, 2.0, 1e-14);
        assert!(fitter.fit(&[1.0, f64::NAN, 5.0, f64::NAN, f64::NAN, 9.0]).effect.is_nan());
        assert_eq!((fitter.fit(&[0.1; 6]).effect, fitter.fit(&[0.1; 6]).variance), (0.0, 0.0));
    }
}
