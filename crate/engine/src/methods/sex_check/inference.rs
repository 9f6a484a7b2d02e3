//! Sex as the Y genes show it.

use ndarray::Axis;
use setwise_stats::{
    describe::{median, quantile},
    rank,
    robust::best_cut,
};

use super::Sex;
use crate::study::responses::Responses;

/// The groups must lie this many standard deviations apart, and differ by this much in some gene, to be two sexes.
const LEAST_SEPARATION: f64 = 4.0;
const LEAST_GAP: f64 = 2.0;

pub(super) struct Inference {
    /// For each sample, the genes' set residual and their mean centred value.
    pub residuals: Vec<f64>,
    pub levels: Vec<f64>,
    /// 0 at the low group's median and 1 at the high group's; NaN throughout unless both sexes are present.
    pub positions: Vec<f64>,
    /// For each gene, the high group's median less the low group's.
    pub gaps: Vec<f64>,
}

impl Inference {
    pub fn new(genes: &Responses) -> Self {
        let by_sample = genes.values.mean_axis(Axis(0)).unwrap_or_default();
        let levels = (&by_sample - by_sample.mean().unwrap_or(0.0)).to_vec();
        let order = rank::order(&levels);
        let sorted: Vec<f64> = order.iter().map(|&sample| levels[sample]).collect();
        let (cut, within) = best_cut(&sorted).unwrap_or((0, f64::NAN));

        // Values below 0 are noise under one count per million, which makes no gap.
        let middle = |row: &[f64], samples: &[usize]| median(samples.iter().map(|&sample| row[sample].max(0.0)));
        let gaps: Vec<f64> = genes.rows().map(|row| middle(row, &order[cut..]) - middle(row, &order[..cut])).collect();
        let low = quantile(&sorted[..cut], 0.5);
        let span = quantile(&sorted[cut..], 0.5) - low;
        let both = span >= LEAST_SEPARATION * (within / (levels.len() - 2) as f64).sqrt()
            && gaps.iter().any(|&gap| gap >= LEAST_GAP);
        let positions = levels.iter().map(|level| if both { (level - low) / span } else { f64::NAN }).collect();
        Self { residuals: genes.set_residuals(), levels, positions, gaps }
    }

    pub fn finds_both_sexes(&self) -> bool {
        !self.positions[0].is_nan()
    }

    pub fn sex(&self, sample: usize) -> Option<Sex> {
        let position = self.positions[sample];
        (position <= 1.0 / 3.0).then_some(Sex::Female).or((position >= 2.0 / 3.0).then_some(Sex::Male))
    }
}
