//! From the genes' statistics to the sets'.

use ndarray::{Array2, ArrayView2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_stats::{linalg::scale_rows, membership::Membership, tails::median_within};

use crate::study::sets::Sets;

/// A statistic nearer to 0 than this is 0 but for rounding, and has no sign.
const NEGLIGIBLE: f64 = 1e-10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Aggregate {
    /// The sum divided by the square root of the size.
    ScaledSum,
    /// The mean, which gives the same p.
    Mean,
    /// The median, which one extreme gene cannot move.
    Median,
    /// The number of genes going up minus the number going down, divided by the square root of the size.
    Sign,
}

impl Aggregate {
    pub fn words(self) -> &'static str {
        match self {
            Self::ScaledSum => "scaled sum",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Sign => "scaled sum of signs",
        }
    }
}

/// Sets with one way to combine their members.
#[derive(Serialize, Deserialize)]
pub(super) struct Aggregator {
    aggregate: Aggregate,
    pub members: Membership,
    /// What each set's sum is multiplied by.
    scales: Vec<f64>,
}

impl Aggregator {
    #[inline(never)]
    pub fn new(sets: &Sets, aggregate: Aggregate) -> Self {
        let scale = |set: usize| match aggregate {
            Aggregate::Mean => 1.0 / weights_of(sets, set).map(f64::abs).sum::<f64>(),
            _ if !sets.members.has_weights() => 1.0 / (sets.members.get(set).len() as f64).sqrt(),
            _ => 1.0 / weights_of(sets, set).fold(0.0, libm::hypot),
        };
        Self { aggregate, members: sets.members.clone(), scales: (0..sets.len()).map(scale).collect() }
    }

    /// About how many nanoseconds one row of statistics takes.
    pub fn cost(&self) -> f64 {
        self.members.total_size() as f64 * if self.aggregate == Aggregate::Median { 3.0 } else { 0.2 }
    }

    /// Each set's statistic, for one value a gene.
    pub fn of(&self, values: &[f64]) -> Vec<f64> {
        self.of_rows(ndarray::aview1(values).insert_axis(ndarray::Axis(0)), None).column(0).to_vec()
    }

    /// Sets by rows, for `values` of rows by genes. Given a span for each set, a median that lies beyond it may be given
    /// as infinite.
    pub fn of_rows(&self, values: ArrayView2<f64>, spans: Option<&[[f64; 2]]>) -> Array2<f64> {
        let sign = |value: f64| f64::from(value > NEGLIGIBLE) - f64::from(value < -NEGLIGIBLE);
        match self.aggregate {
            Aggregate::ScaledSum | Aggregate::Mean => self.scaled_sums(values),
            Aggregate::Sign => self.scaled_sums(values.mapv(sign).view()),
            Aggregate::Median => self.medians(values, spans),
        }
    }

    /// If a statistic is a multiple of its members' plain sum, the sums that `spans` stand for.
    pub fn spans_of_sums(&self, spans: &[[f64; 2]]) -> Option<Vec<[f64; 2]>> {
        let are_sums = matches!(self.aggregate, Aggregate::ScaledSum | Aggregate::Mean) && !self.members.has_weights();
        are_sums.then(|| spans.iter().zip(&self.scales).map(|(span, scale)| span.map(|end| end / scale)).collect())
    }

    fn scaled_sums(&self, values: ArrayView2<f64>) -> Array2<f64> {
        let mut sums = self.members.sums(values.t());
        scale_rows(&mut sums, &self.scales);
        sums
    }

    fn medians(&self, values: ArrayView2<f64>, spans: Option<&[[f64; 2]]>) -> Array2<f64> {
        let (mut medians, mut products) = (Array2::zeros((self.members.len(), values.nrows())), Vec::new());
        for (values, mut medians) in values.rows().into_iter().zip(medians.columns_mut()) {
            let values = values.to_slice().expect("row-major");
            for (set, members) in self.members.iter().enumerate() {
                let span = spans.map_or([f64::NEG_INFINITY, f64::INFINITY], |spans| spans[set]);
                let weights = self.members.weights(set);
                medians[set] = median_within(values, members, weights, span, &mut products);
            }
        }
        medians
    }
}

/// The weight of each member of a set.
pub(super) fn weights_of(sets: &Sets, set: usize) -> impl Iterator<Item = f64> {
    sets.members.entries(set).map(|entry| entry.1)
}
