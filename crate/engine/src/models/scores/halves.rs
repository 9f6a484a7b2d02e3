//! Signed sets as their halves, for the scores that take each half as a set of its own.

use ndarray::{Array2, ArrayView2};
use setwise_stats::membership::{Half, Membership};

pub(super) struct Halves {
    /// Every half that has a member, without weights.
    pub parts: Membership,
    /// The set of each part, and which half it is.
    origins: Vec<(usize, Half)>,
    sets: usize,
}

impl Halves {
    pub fn new(members: &Membership) -> Self {
        let all = (0..members.len()).flat_map(|set| Half::BOTH.map(|half| (set, half)));
        let origins: Vec<_> = all.filter(|&(set, half)| members.half(set, half).next().is_some()).collect();
        let parts = origins.iter().map(|&(set, half)| members.half(set, half)).collect();
        Self { parts, origins, sets: members.len() }
    }

    /// Up minus down, from `values` of parts by samples.
    pub fn difference(&self, values: ArrayView2<f64>) -> Array2<f64> {
        self.combine(values, |_, half| half.sign())
    }

    /// The mean over each set's halves, likewise.
    pub fn mean(&self, values: ArrayView2<f64>) -> Array2<f64> {
        let mut halves = vec![0.0; self.sets];
        self.origins.iter().for_each(|&(set, _)| halves[set] += 1.0);
        self.combine(values, |set, _| 1.0 / halves[set])
    }

    fn combine(&self, values: ArrayView2<f64>, factor: impl Fn(usize, Half) -> f64) -> Array2<f64> {
        let mut combined = Array2::zeros((self.sets, values.ncols()));
        for (&(set, half), part) in self.origins.iter().zip(values.rows()) {
            combined.row_mut(set).scaled_add(factor(set, half), &part);
        }
        combined
    }
}
