//! GSVA's second stage: rank each sample's genes by their CDF values, and walk every set down the ranking.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_report::packed;
use setwise_stats::{
    membership::Membership,
    rank::Sorter,
    walk::{Extremes, Ranking, walk_all},
};

use super::cdf::Sample;
use crate::{models::scores::Input, run::exec::Task};

/// How a walk's two extremes become a score.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Statistic {
    Difference,
    Kuiper,
    Larger,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Walks {
    genes: usize,
    members: Membership,
    min_size: usize,
    tau: f64,
    statistic: Statistic,
    /// The weights of a sample that has every gene.
    #[serde(skip)]
    complete: OnceLock<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Walked {
    /// Sets by samples.
    #[serde(with = "packed::matrix")]
    pub scores: Array2<f64>,
    /// In how many of the samples over a tenth of the CDF values tie.
    pub tied_samples: usize,
}

impl Walks {
    pub fn new(input: &Input, tau: f64, statistic: Statistic) -> Self {
        let (genes, members, min_size) = (input.genes.len(), input.members.clone(), input.min_size);
        Self { genes, members, min_size, tau, statistic, complete: OnceLock::new() }
    }

    /// The sample's genes from the top down, and the weight at each rank.
    pub fn rank(&self, sample: &Sample, sorter: &mut Sorter) -> (Vec<u32>, Cow<'_, [f64]>) {
        let mut order = sorter.descending(&sample.cdfs).to_vec();
        if order.len() == self.genes {
            return (order, self.complete.get_or_init(|| self.weights(self.genes)).into());
        } else if sample.cdfs.len() == self.genes {
            let weights = self.weights(order.len());
            return (order, weights.into());
        }
        // The zeros follow the other genes, later rows first, and all share the last rank.
        let mut weights = self.weights(order.len() + 1);
        weights.resize(self.genes, weights[order.len()]);
        order.iter_mut().for_each(|entry| *entry = sample.genes[*entry as usize]);
        let mut end = self.genes as u32;
        for &gene in sample.genes.iter().rev() {
            order.extend((gene + 1..end).rev());
            end = gene;
        }
        order.extend((0..end).rev());
        (order, weights.into())
    }

    /// |p/2 - r|^tau for the ranks r from p down to 1.
    fn weights(&self, ranks: usize) -> Vec<f64> {
        let distances = (1..=ranks).rev().map(|rank| (0.5 * ranks as f64 - rank as f64).abs());
        distances.map(|distance| if self.tau == 1.0 { distance } else { libm::pow(distance, self.tau) }).collect()
    }

    fn score(&self, Extremes { top, bottom, size, weightless }: Extremes) -> f64 {
        match self.statistic {
            _ if weightless || (size as usize) < self.min_size => f64::NAN,
            Statistic::Difference => top + bottom,
            Statistic::Kuiper => top - bottom,
            Statistic::Larger if top > -bottom => top,
            Statistic::Larger => bottom,
        }
    }
}

impl Task for Walks {
    type Block = Vec<Arc<Sample>>;
    type Output = Walked;

    fn run(&self, samples: Self::Block) -> Walked {
        let (mut sorter, mut tied_samples) = (Sorter::default(), 0);
        let rank = |sample: &Arc<Sample>| {
            let ranked = self.rank(sample, &mut sorter);
            tied_samples += usize::from(10 * sorter.tied() > sample.cdfs.len());
            ranked
        };
        let ranked: Vec<_> = samples.iter().map(rank).collect();
        let rankings: Vec<Ranking> = ranked.iter().map(|(order, weights)| Ranking { order, weights }).collect();
        let mut scores = Array2::zeros((self.members.len(), samples.len()));
        walk_all(self.genes, &self.members, &rankings, |set, sample, extremes| {
            scores[[set, sample]] = self.score(extremes)
        });
        Walked { scores, tied_samples }
    }
}
