//! Each set's score in each sample, in log2 units: its members' mean, less the mean of all genes.

use ndarray::{Array2, Axis};
use setwise_data::Expression;
use setwise_stats::{
    describe::mean,
    linalg::scale_rows,
    linear::{Fit, Fitter},
    membership::Membership,
};

use crate::{models::differential::Effects, study::design::Design};

/// Genes by samples, each gene less its mean.
pub(super) struct Centred {
    /// 0 where a value is missing.
    values: Array2<f64>,
    /// 1 where a value is observed and 0 elsewhere, unless all are observed.
    observed: Option<Array2<f64>>,
}

impl Centred {
    pub fn new(matrix: &Expression, rows: &[usize]) -> Self {
        let mut values = matrix.span(rows, 0..matrix.samples.len());
        let observed = matrix.has_gaps().then(|| values.mapv(|value| f64::from(!value.is_nan())));
        values.rows_mut().into_iter().for_each(|row| centre(row.into_slice().expect("row-major")));
        Self { values, observed }
    }

    /// Each gene in units of its `errors`, which is how the tests weigh it.
    pub fn standardized(mut self, errors: &[f64]) -> Self {
        scale_rows(&mut self.values, &errors.iter().map(|error| error.recip()).collect::<Vec<_>>());
        self
    }

    /// Sets by samples, from the values that are observed.
    pub fn scores(&self, sets: &Membership) -> Array2<f64> {
        let Some(observed) = &self.observed else { return sets.relative_means(self.values.view()) };
        let overall = self.values.sum_axis(Axis(0)) / observed.sum_axis(Axis(0));
        let sizes = sets.map_weights(f64::abs).sums(observed.view());
        (sets.sums(self.values.view()) - sets.sums(observed.view()) * overall) / sizes
    }
}

#[inline(never)]
fn centre(row: &mut [f64]) {
    let centre = mean(row.iter().copied());
    row.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { *value - centre });
}

/// The variable's effect on each set's score, with its standard error, by least squares.
pub(super) fn effects(scores: &Expression, design: &Design) -> Effects {
    if design.is_joint() {
        let [effect, se, tested] =
            [f64::NAN, f64::NAN, design.tested as f64].map(|value| vec![value; scores.genes.len()]);
        return Effects { effect, se, df_tested: Some(tested), ..Effects::default() };
    }
    let mut fitter = Fitter::new(&design.model);
    let fits: Vec<Fit> = (0..scores.genes.len()).map(|set| fitter.fit(&scores.row(set))).collect();
    Effects {
        effect: fits.iter().map(|fit| fit.effect).collect(),
        se: fits.iter().map(|fit| fit.unscaled_error * fit.variance.sqrt()).collect(),
        df: Some(fits.iter().map(|fit| fit.df).collect()),
        ..Effects::default()
    }
}
