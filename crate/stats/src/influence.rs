//! Residuals and influence in a linear model (Belsley, Kuh and Welsch 1980; Cook and Weisberg 1982).
//!
//! With leverage h, d residual degrees of freedom, c columns, residual e and s² = Σe²/d, every measure follows from
//! the internally studentized residual r = e / (s·√(1 - h)), so nothing is refitted.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::{
    linalg::{add_scaled, dot},
    linear::{Basis, RANK_TOLERANCE},
};

/// A model fits a response exactly if it leaves no more than this share of its sum of squares.
pub const EXACT_FIT: f64 = 1e-20;

/// What the measures need of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Influence {
    leverages: Vec<f64>,
    /// √(1 - h); NaN for an observation that the model fits exactly, which therefore has no measures.
    roots: Vec<f64>,
    df: f64,
    columns: f64,
}

impl Influence {
    /// For an unweighted model with at least two residual degrees of freedom.
    pub fn new(basis: &Basis) -> Self {
        let leverages = basis.leverages();
        let roots = leverages.iter().map(|&h| if h > 1.0 - 1e-10 { f64::NAN } else { (1.0 - h).sqrt() }).collect();
        Self { leverages, roots, df: basis.df() as f64, columns: basis.rank() as f64 }
    }

    /// Each observation's leverage.
    pub fn leverages(&self) -> &[f64] {
        &self.leverages
    }

    /// Whether the model leaves an observation any residual.
    pub fn has_residual(&self, observation: usize) -> bool {
        !self.roots[observation].is_nan()
    }

    /// A response's r in each observation, and its s; `None` if it is fitted exactly, or would be without one of them.
    pub fn studentize(&self, basis: &Basis, response: &[f64]) -> Option<(Vec<f64>, f64)> {
        let mut residuals = Vec::new();
        let variance = basis.fit(response, &mut residuals).variance;
        let scale = variance.sqrt();
        residuals.iter_mut().zip(&self.roots).for_each(|(residual, root)| *residual /= scale * root);
        let rests_on_one = residuals.iter().any(|r| self.df - r * r <= 1e-10 * self.df);
        (variance * self.df > EXACT_FIT * dot(response, response) && !rests_on_one).then_some((residuals, scale))
    }

    /// e/s.
    #[inline]
    pub fn normalized(&self, observation: usize, r: f64) -> f64 {
        r * self.roots[observation]
    }

    /// The residual studentized by the fit without its observation, which follows Student's t.
    #[inline]
    pub fn external(&self, r: f64) -> f64 {
        r * ((self.df - 1.0) / (self.df - r * r)).sqrt()
    }

    /// Cook's distance.
    #[inline]
    pub fn cook(&self, observation: usize, r: f64) -> f64 {
        let h = self.leverages[observation];
        r * r * h / (self.columns * (1.0 - h))
    }

    /// How far an observation moves its own fitted value, in standard errors.
    pub fn dffits(&self, observation: usize, r: f64) -> f64 {
        self.external(r) * self.leverages[observation].sqrt() / self.roots[observation]
    }

    /// How far it moves a coefficient, whose [`estimator`] scaled to length 1 is `unit`.
    pub fn dfbetas(&self, observation: usize, r: f64, unit: &[f64]) -> f64 {
        self.external(r) * unit[observation] / self.roots[observation]
    }
}

/// The weights on the observations by which least squares estimates a `combination` of the coefficients of `matrix`,
/// observations by columns. A column that those before it account for has coefficient 0.
pub fn estimator(matrix: ArrayView2<f64>, combination: &[f64]) -> Vec<f64> {
    // Gram-Schmidt on the columns, each carrying its part in the combination along as one more entry.
    let (n, mut units) = (matrix.nrows(), Vec::<Vec<f64>>::new());
    let mut weights = vec![0.0; n];
    for (column, part) in matrix.columns().into_iter().zip(combination) {
        let mut column: Vec<f64> = column.iter().chain([part]).copied().collect();
        let length = |column: &[f64]| dot(&column[..n], column).sqrt();
        let whole = length(&column);
        for unit in units.iter().chain(&units) {
            let along = dot(&unit[..n], &column);
            add_scaled(&mut column, -along, unit);
        }
        let left = length(&column);
        if left > RANK_TOLERANCE * whole {
            column.iter_mut().for_each(|entry| *entry /= left);
            add_scaled(&mut weights, column[n], &column);
            units.push(column);
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::normalize,
        linear::{Fitter, LinearModel},
        random::stream,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn measures_match_a_fit_without_the_observation(seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let [z, x, y] = [(); 3].map(|()| (0..12).map(|_| random.random_range(0.0..1.0)).collect::<Vec<f64>>());
            let matrix = Array2::from_shape_fn((12, 4), |(i, column)| [1.0, z[i], 2.0 * z[i], x[i]][column]);
            let model = LinearModel { blocks: vec![0; 12], covariates: vec![z], variable: Some(x) };
            let (basis, mut fitter) = (Basis::new(&model), Fitter::new(&model));
            let (with, residual) = (fitter.fit(&y), fitter.residuals()[0]);
            let without = fitter.fit(&[&[f64::NAN], &y[1..]].concat());

            let mut unit = estimator(matrix.view(), &[0.0, 0.0, 0.0, 1.0]);
            assert_close(dot(&unit, &y), with.effect, 1e-10);
            normalize(&mut unit);
            let influence = Influence::new(&basis);
            let r = influence.studentize(&basis, &y).unwrap().0[0];
            let external = residual / (without.variance * (1.0 - influence.leverages()[0])).sqrt();
            assert_close(influence.external(r), external, 1e-10);
            let moved = (with.effect - without.effect) / (without.variance.sqrt() * with.unscaled_error);
            assert_close(influence.dfbetas(0, r, &unit), moved, 1e-10);
        }
    }
}
