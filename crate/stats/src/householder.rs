//! Householder QR, which turns a response into independent effects: one for the last column of a model and one for each
//! residual degree of freedom.
//!
//! The model matrix is triangulated without pivoting. Unlike a fit, the residual effects
//! depend on that choice, so it is the one that LINPACK makes. Factorising costs O(n·p²), and each response O(n·p).

use ndarray::ArrayView2;

use crate::linalg::{add_scaled, dot, normalize};

/// The reflections that triangulate a model matrix of full rank.
#[derive(Default)]
pub struct HouseholderQr {
    /// For each column j in turn, n entries of which those from j on are the unit normal of its mirror.
    normals: Vec<f64>,
    roots: Vec<f64>,
    /// What gives the last column's effect the sign of its coefficient.
    sign: f64,
}

impl HouseholderQr {
    /// Factorises `columns`, which is the model matrix transposed, with these weights on its observations.
    #[inline(never)]
    pub fn factorize(&mut self, columns: ArrayView2<f64>, weights: impl IntoIterator<Item = f64>) {
        self.roots.clear();
        self.roots.extend(weights.into_iter().map(f64::sqrt));
        self.normals.clear();
        for column in columns.rows() {
            self.normals.extend(column.iter().zip(&self.roots).map(|(value, root)| value * root));
        }
        let observations = self.roots.len();
        for column in 0..columns.nrows() {
            let (own, later) = self.normals[column * observations..].split_at_mut(observations);
            let normal = &mut own[column..];
            self.sign = if normal[0] < 0.0 { 1.0 } else { -1.0 };
            normal[0] -= self.sign * dot(normal, normal).sqrt();
            normalize(normal);
            later.chunks_exact_mut(observations).for_each(|later| reflect(&mut later[column..], normal));
        }
    }

    /// The effect of the last column, and then those of the residual space.
    pub fn effects(&self, response: impl IntoIterator<Item = f64>) -> Vec<f64> {
        self.last_effects(response, 1)
    }

    /// The same for the last `count` columns. Only the last one's effect is sure to have the sign of its coefficient.
    #[inline(never)]
    pub fn last_effects(&self, response: impl IntoIterator<Item = f64>, count: usize) -> Vec<f64> {
        let mut values: Vec<f64> = response.into_iter().zip(&self.roots).map(|(value, root)| value * root).collect();
        let (whole, normals) = (dot(&values, &values), self.normals.chunks_exact(self.roots.len()));
        let last = normals.len() - count;
        normals.enumerate().for_each(|(column, normal)| reflect(&mut values[column..], &normal[column..]));
        let mut effects = values.split_off(last);
        effects[count - 1] *= self.sign;
        // A constant response leaves only rounding.
        if dot(&effects, &effects) <= 1e-28 * whole {
            effects.fill(0.0);
        }
        effects
    }
}

#[inline]
fn reflect(vector: &mut [f64], normal: &[f64]) {
    add_scaled(vector, -2.0 * dot(normal, vector), normal);
}

#[cfg(test)]
mod tests {
    use ndarray::arr2;

    use super::*;
    use crate::{
        linear::{Fitter, LinearModel},
        testing::assert_close,
    };

    #[test]
    fn effects_hold_the_weighted_fit() {
        let (age, group) = ([3.0, -1.0, 4.0, 1.0, 5.0, 9.0], [0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
        let (response, weights) = ([2.0, 0.5, 7.0, 1.0, -3.0, 4.0], [1.0, 2.0, 0.5, 3.0, 1.0, 4.0]);
        let mut qr = HouseholderQr::default();
        qr.factorize(arr2(&[[1.0; 6], age, group]).view(), weights);
        let effects = qr.effects(response);
        let model = LinearModel { blocks: vec![0; 6], covariates: vec![age.to_vec()], variable: Some(group.to_vec()) };
        let fit = Fitter::new(&model).fit_weighted(&response, weights);
        assert_close(effects[0], fit.effect / fit.unscaled_error, 1e-12);
        assert_close(dot(&effects[1..], &effects[1..]) / 3.0, fit.variance, 1e-12);
    }
}
