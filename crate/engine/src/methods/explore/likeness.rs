//! How alike every two samples are, over well-expressed genes.

use ndarray::{Array2, Axis};
use setwise_data::Expression;
use setwise_report::words::count;
use setwise_stats::{
    describe::{Moments, median},
    linalg::gram,
    rank,
};

/// The most genes that are compared,
const MOST_GENES: usize = 2000;
/// and the fewest.
const FEWEST_GENES: usize = 20;
/// Two samples are copies if their distance is under this many log2 units, and under this share of the usual distance.
const COPY: f64 = 0.02;
/// Two samples are nearly copies if all others are this many times as far from them, and from each other.
const NEAR_COPY: f64 = 5.0;
/// Among fewer samples than this, they may simply be the only two replicates.
const FEWEST_FOR_NEAR_COPY: usize = 6;

pub(super) struct Likeness {
    pub genes: usize,
    /// Pearson's.
    pub correlations: Array2<f64>,
    /// The standard deviation of two samples' log2 ratios.
    pub distances: Array2<f64>,
    /// Each sample's nearest other that is not a copy of it.
    pub nearest: Vec<Option<usize>>,
    /// The groups of samples that have the same values, up to a factor.
    pub copies: Vec<Vec<usize>>,
}

impl Likeness {
    /// `None` if there is too little to compare. The genes are spread evenly over the more expressed half, since noise
    /// rules the other half and a few samples rule the genes of greatest variance.
    pub fn new(matrix: &Expression) -> Option<Self> {
        let samples = matrix.samples.len();
        let complete_mean = |gene| Some(Moments::of(&matrix.row(gene))).filter(|own| own.count == samples);
        let means: Vec<f64> =
            (0..matrix.genes.len()).map(|gene| complete_mean(gene).map_or(f64::NAN, |own| -own.mean)).collect();
        let complete = means.iter().filter(|mean| !mean.is_nan()).count();
        let upper = &rank::order(&means)[..(complete / 2).max(complete.min(MOST_GENES / 4))];
        if samples < 2 || upper.len() < FEWEST_GENES {
            return None;
        }
        let genes = upper.len().min(MOST_GENES);
        let rows: Vec<usize> = (0..genes).map(|index| upper[index * upper.len() / genes]).collect();
        let mut values = matrix.span(&rows, 0..samples);
        values -= &values.mean_axis(Axis(0))?;
        let covariances = gram(values.t()) / genes as f64;
        let variances = covariances.diag();
        let each_pair = |measure: fn(f64, f64, f64) -> f64| {
            Array2::from_shape_fn((samples, samples), |(a, b)| measure(variances[a], variances[b], covariances[[a, b]]))
        };
        let correlations = each_pair(|a, b, shared| (shared / (a * b).sqrt()).clamp(-1.0, 1.0));
        let distances = each_pair(|a, b, shared| (a + b - 2.0 * shared).max(0.0).sqrt());

        let farthest = distances.rows().into_iter().map(|row| row.fold(0.0, |most, &own| own.max(most)));
        let limit = (COPY * median(farthest).min(1.0)).max(1e-5);
        let others = |sample: usize| (0..samples).map(move |other| (other, sample));
        let nearest = (0..samples).map(|sample| {
            let apart = others(sample).filter(|&pair| distances[pair] > limit);
            apart.min_by(|&a, &b| distances[a].total_cmp(&distances[b])).map(|pair| pair.0)
        });
        let copies = (0..samples).filter_map(|sample| {
            let same: Vec<usize> = others(sample).filter(|&pair| distances[pair] <= limit).map(|pair| pair.0).collect();
            (same.len() > 1 && same[0] == sample).then_some(same)
        });
        Some(Self { genes, nearest: nearest.collect(), copies: copies.collect(), correlations, distances })
    }

    /// Each sample's distance to its nearest.
    pub fn gaps(&self) -> Vec<f64> {
        let gap = |(sample, nearest): (usize, &Option<usize>)| {
            nearest.map_or(f64::NAN, |other| self.distances[[sample, other]])
        };
        self.nearest.iter().enumerate().map(gap).collect()
    }

    /// The pairs that are far more alike than any others, without being copies.
    pub fn near_copies(&self) -> Vec<[usize; 2]> {
        let gaps = self.gaps();
        if gaps.len() < FEWEST_FOR_NEAR_COPY {
            return Vec::new();
        }
        let usual = median(gaps.iter().copied());
        let is_alone = |&[first, second]: &[usize; 2]| {
            let bound = NEAR_COPY * gaps[first];
            bound < usual
                && self.distances.row(first).iter().filter(|&&distance| distance < bound).count() == 2
                && first < second
        };
        self.nearest
            .iter()
            .enumerate()
            .filter_map(|(sample, nearest)| Some([sample, (*nearest)?]))
            .filter(is_alone)
            .collect()
    }

    pub fn describe(&self) -> String {
        format!(
            "Samples were compared on {}, by Pearson's correlation and by the standard deviation of their log2 ratios, and \
             each one's distance to its nearest neighbour was used to find outliers and copies.",
            count(self.genes, "well-expressed gene")
        )
    }
}
