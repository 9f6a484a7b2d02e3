//! A response as independent effects: those of the tested columns, and then one for each residual degree of freedom.
//!
//! Blocks are removed by Helmert contrasts, and only the few other columns by reflections. So a response costs
//! O(n·columns) however many blocks there are. Use it for tests that do not depend on the basis of the residual space.

use ndarray::{Array2, ArrayView2};

use crate::{
    householder::HouseholderQr,
    linalg::scale,
    linear::{Basis, Fitter, LinearModel},
};

/// The orthonormal change of basis that gives a model's effects.
pub struct Decomposition {
    helmert: Helmert,
    reflections: HouseholderQr,
    /// The columns beside the blocks, less any that the others account for.
    columns: Vec<Vec<f64>>,
    /// The model without its tested columns.
    nuisance: LinearModel,
    /// The tested columns and the residual degrees of freedom together.
    width: usize,
    tested: usize,
}

/// Each observation but the first of its block, against the weighted mean of the earlier ones there.
#[derive(Default)]
struct Helmert {
    observations: Vec<Observation>,
    blocks: usize,
}

struct Observation {
    block: usize,
    weight: f64,
    /// The summed weight of those before it in its block.
    earlier: f64,
    /// What gives its contrast length 1.
    factor: f64,
}

impl Helmert {
    fn new(blocks: &[usize], weights: impl IntoIterator<Item = f64>) -> Self {
        let mut seen = vec![0.0_f64; blocks.iter().max().map_or(0, |last| last + 1)];
        let describe = |(&block, weight): (&usize, f64)| {
            let earlier = seen[block];
            seen[block] += weight;
            Observation { block, weight, earlier, factor: (earlier * seen[block] / weight).sqrt().recip() }
        };
        Self { observations: blocks.iter().zip(weights).map(describe).collect(), blocks: seen.len() }
    }

    #[inline(never)]
    fn contrasts(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.blocks];
        let mut contrasts = Vec::with_capacity(values.len());
        // Shifted by the first value, a constant response gives exact zeros.
        for (own, value) in self.observations.iter().zip(values.iter().map(|value| value - values[0])) {
            if own.earlier > 0.0 {
                contrasts.push((own.earlier * value - sums[own.block]) * own.factor);
            }
            sums[own.block] += own.weight * value;
        }
        contrasts
    }
}

impl Decomposition {
    /// For a model whose last `tested` columns, the variable among them, can be estimated.
    pub fn new(model: &LinearModel, tested: usize) -> Self {
        let basis = Basis::new(model);
        let covariates = model.covariates.iter().enumerate().filter(|column| !basis.redundant().contains(&column.0));
        let mut decomposition = Self {
            helmert: Helmert::default(),
            reflections: HouseholderQr::default(),
            columns: covariates.map(|column| column.1).chain(&model.variable).cloned().collect(),
            nuisance: model.without_last(tested),
            width: basis.df() + tested,
            tested,
        };
        decomposition.weigh(std::iter::repeat(1.0));
        decomposition
    }

    fn weigh(&mut self, weights: impl IntoIterator<Item = f64>) {
        self.helmert = Helmert::new(&self.nuisance.blocks, weights);
        let columns: Vec<Vec<f64>> = self.columns.iter().map(|column| self.helmert.contrasts(column)).collect();
        let matrix =
            Array2::from_shape_vec((columns.len(), columns[0].len()), columns.concat()).expect("equal columns");
        self.reflections.factorize(matrix.view(), vec![1.0; matrix.ncols()]);
    }

    /// As [`Decomposition::effects`], for complete responses that each have a row of `weights`.
    pub fn weighted_effects(
        mut self,
        responses: impl Iterator<Item = Vec<f64>>,
        weights: ArrayView2<f64>,
    ) -> Array2<f64> {
        let mut effects = Vec::with_capacity(weights.nrows() * self.width);
        for (response, weights) in responses.zip(weights.rows()) {
            self.weigh(weights.iter().copied());
            effects.extend(self.reflections.last_effects(self.helmert.contrasts(&response), self.tested));
        }
        Array2::from_shape_vec((weights.nrows(), self.width), effects).expect("a row of weights for each response")
    }

    /// Responses by effects.
    ///
    /// A missing value is taken to be just what the blocks and covariates predict. The other residuals are then scaled
    /// up, so that every effect of such a response still has the response's variance on average.
    pub fn effects(&self, responses: impl ExactSizeIterator<Item = Vec<f64>>) -> Array2<f64> {
        let shape = (responses.len(), self.width);
        let mut effects = Vec::with_capacity(shape.0 * shape.1);
        let mut fitter = Fitter::new(&self.nuisance);
        for mut response in responses {
            if response.iter().any(|value| value.is_nan()) {
                let df = fitter.fit(&response).df;
                response.copy_from_slice(fitter.residuals());
                scale(&mut response, (shape.1 as f64 / df.max(1.0)).sqrt());
            }
            effects.extend(self.reflections.last_effects(self.helmert.contrasts(&response), self.tested));
        }
        Array2::from_shape_vec(shape, effects).expect("an effect for the variable and each degree of freedom")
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
        fn effects_hold_the_fit_of_the_variable_and_the_residual_sum_of_squares(blocks in 1..8_usize, seed: u64) {
            let mut random = stream(seed, "test", &[]);
            let mut column = || (0..20).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<f64>>();
            let covariate = column();
            let model = LinearModel {
                blocks: (0..20).map(|observation| observation % blocks).collect(),
                covariates: vec![covariate.clone(), covariate],
                variable: Some(column()),
            };
            let response = column();
            let weights = Array2::from_shape_vec((1, 20), column()).unwrap() + 1.5;
            let plain = Decomposition::new(&model, 1).effects([response.clone()].into_iter());
            let weighted = Decomposition::new(&model, 1).weighted_effects([response.clone()].into_iter(), weights.view());
            let fits = [Fitter::new(&model).fit(&response), Fitter::new(&model).fit_weighted(&response, weights)];
            for (effects, fit) in [plain, weighted].into_iter().zip(fits) {
                assert_close(effects[[0, 0]], fit.effect / fit.unscaled_error, 1e-9);
                assert_close(effects.iter().skip(1).map(|effect| effect * effect).sum(), fit.variance * fit.df, 1e-9);
            }
        }
    }
}
