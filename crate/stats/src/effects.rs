//! A response as independent effects: those of the tested columns, and then one for each residual degree of freedom.
//!
//! Blocks are removed by Helmert contrasts, and only the few other columns by reflections. So a response costs
//! O(n·columns) however many blocks there are. Use it for tests that do not depend on the basis of the residual space.

use ndarray::Array2;

use crate::{
    householder::HouseholderQr,
    linalg::scale,
    linear::{Basis, Fitter, LinearModel},
};

/// The orthonormal change of basis that gives a model's effects.
pub struct Decomposition {
    helmert: Helmert,
    reflections: HouseholderQr,
    /// The model without its tested columns.
    nuisance: LinearModel,
    /// The tested columns and the residual degrees of freedom together.
    width: usize,
    tested: usize,
}

/// Each observation but the first of its block, against the mean of the earlier ones there.
struct Helmert {
    /// Each observation's block, how many come before it there, and what gives its contrast length 1.
    observations: Vec<(usize, f64, f64)>,
    blocks: usize,
}

impl Helmert {
    fn new(blocks: &[usize]) -> Self {
        let mut seen = vec![0.0_f64; blocks.iter().max().map_or(0, |last| last + 1)];
        let describe = |&block: &usize| {
            let earlier = seen[block];
            seen[block] += 1.0;
            (block, earlier, (earlier * (earlier + 1.0)).sqrt().recip())
        };
        Self { observations: blocks.iter().map(describe).collect(), blocks: seen.len() }
    }

    #[inline(never)]
    fn contrasts(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.blocks];
        let mut contrasts = Vec::with_capacity(values.len());
        // Shifted by the first value, a constant response gives exact zeros.
        for (&(block, earlier, factor), value) in self.observations.iter().zip(values.iter().map(|own| own - values[0]))
        {
            if earlier > 0.0 {
                contrasts.push((earlier * value - sums[block]) * factor);
            }
            sums[block] += value;
        }
        contrasts
    }
}

impl Decomposition {
    /// For a model whose last `tested` columns, the variable among them, can be estimated.
    pub fn new(model: &LinearModel, tested: usize) -> Self {
        let basis = Basis::new(model);
        let helmert = Helmert::new(&model.blocks);
        let covariates = model.covariates.iter().enumerate().filter(|column| !basis.redundant().contains(&column.0));
        let columns = covariates.map(|column| column.1).chain(&model.variable);
        let columns: Vec<Vec<f64>> = columns.map(|column| helmert.contrasts(column)).collect();
        let matrix =
            Array2::from_shape_vec((columns.len(), columns[0].len()), columns.concat()).expect("equal columns");
        let mut reflections = HouseholderQr::default();
        reflections.factorize(matrix.view(), vec![1.0; matrix.ncols()]);
        Self { helmert, reflections, nuisance: model.without_last(tested), width: basis.df() + tested, tested }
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
            let fit = Fitter::new(&model).fit(&response);
            let effects = Decomposition::new(&model, 1).effects([response].into_iter());
            assert_close(effects[[0, 0]], fit.effect / fit.unscaled_error, 1e-9);
            assert_close(effects.iter().skip(1).map(|effect| effect * effect).sum(), fit.variance * fit.df, 1e-9);
        }
    }
}
