//! The sources of null scores. Each gives them a block of draws at a time, for every weight at once, and can give
//! any draw again.

mod rescore;
mod rotations;
mod samples;

use std::ops::Range;

use ndarray::Array2;
use rand::seq::{SliceRandom, index};
use rotations::Rotated;
use samples::Relabelled;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    enrichment::{RandomSubset, Side, weights},
    membership::Membership,
    random::stream,
    rank::Sorter,
    walk::{LANES, Ranking, walk_all},
};

use super::{Permute, Plan, Ranked};
use crate::run::{
    exec::{Matrix, Runner, Task, block_size, ranges},
    job::Job,
};

/// The most null scores in one block.
const MAX_BLOCK: usize = 1 << 20;

/// The null scores of some draws.
#[derive(Serialize, Deserialize)]
pub(super) struct Scores {
    /// The number of the draw after these.
    pub end: usize,
    /// For each weight, the null's columns by the draws that could be made.
    pub by_weight: Vec<Matrix>,
}

/// A null. Its columns are the distinct sizes if sets share them, and otherwise the sets.
pub(super) enum Null<'a> {
    BySize(BySize),
    BySet(BySet),
    Samples(Box<Relabelled<'a>>),
    Rotations(Box<Rotated>),
}

impl<'a> Null<'a> {
    pub fn new(job: &mut Job, ranked: &'a Ranked, sets: &Membership, plan: Plan, exponents: &[f64]) -> Result<Self> {
        let sizes = || sets.iter().map(<[u32]>::len).collect();
        Ok(match ranked.experiment().filter(|_| plan.permute != Permute::Genes) {
            Some(experiment) if plan.permute == Permute::Rotations => {
                Self::Rotations(Box::new(Rotated::new(job, ranked, experiment, sets, plan, exponents)?))
            }
            Some(experiment) => {
                Self::Samples(Box::new(Relabelled::new(job, ranked, experiment, sets, plan, exponents)?))
            }
            None if plan.share_null => Self::BySize(BySize::new(ranked, sizes(), plan, exponents)),
            None => Self::BySet(BySet { genes: Genes::new(ranked, plan, exponents), sizes: sizes() }),
        })
    }

    /// The column of the set that has this number and size.
    pub fn column(&self, set: usize, size: usize) -> usize {
        match self {
            Self::BySize(null) => null.sizes.partition_point(|&other| other < size),
            Self::BySet(_) | Self::Samples(_) | Self::Rotations(_) => set,
        }
    }

    /// Gives the scores of `draws` to `take`, in order. `draws` starts at 0 or where some block ended.
    pub async fn draw(
        &self,
        runner: Runner<'_>,
        stage: &str,
        draws: Range<usize>,
        take: impl FnMut(Scores),
    ) -> Result<()> {
        match self {
            Self::BySize(null) => {
                let cost =
                    1.5 * null.sizes.iter().sum::<usize>() as f64 + 100.0 * null.sizes[null.sizes.len() - 1] as f64;
                let blocks = null.genes.blocks(draws, cost, null.sizes.len());
                runner.each(stage, null, blocks, take).await
            }
            Self::BySet(null) => {
                let cost = 4.0 * (null.sizes.iter().sum::<usize>() + null.genes.count()) as f64;
                runner.each(stage, null, null.genes.blocks(draws, cost, null.sizes.len()), take).await
            }
            Self::Samples(null) => null.draw(runner, stage, draws, take).await,
            Self::Rotations(null) => null.draw(runner, stage, draws, take).await,
        }
    }
}

/// `draws` in blocks of `size`.
fn blocks(draws: Range<usize>, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    ranges(draws.len(), size).map(move |block| draws.start + block.start..draws.start + block.end)
}

/// Writes each set's score in each ranking into the columns of `scores` from `first` on.
fn walk_into(scores: &mut Array2<f64>, first: usize, sets: &Membership, rankings: &[Ranking], side: Side) {
    let genes = rankings.first().map_or(0, |ranking| ranking.order.len());
    walk_all(genes, sets, rankings, |set, ranking, walk| {
        scores[[set, first + ranking]] = side.score(walk.top, walk.bottom)
    });
}

/// What the nulls of samples share: the sets, to be walked down a new ranking in every draw.
#[derive(Serialize, Deserialize)]
struct Walks {
    sets: Membership,
    exponents: Vec<f64>,
    side: Side,
}

impl Walks {
    /// About how long one draw takes.
    fn nanoseconds(&self, genes: usize) -> f64 {
        (2.0 * self.sets.total_size() as f64 + 20.0 * genes as f64) * self.exponents.len() as f64
    }

    /// The null scores of the draws up to `end`, from every gene's score in each.
    fn score(&self, end: usize, draws: impl Iterator<Item = Vec<f64>>) -> Scores {
        let mut sorter = Sorter::default();
        let rank = |scores: Vec<f64>| {
            let order = sorter.descending(&scores).to_vec();
            let sorted: Vec<f64> = order.iter().map(|&item| scores[item as usize]).collect();
            (order, sorted)
        };
        let ranked: Vec<(Vec<u32>, Vec<f64>)> = draws.map(rank).collect();
        let walk = |&exponent: &f64| {
            let mut scores = Array2::zeros((self.sets.len(), ranked.len()));
            for (first, ranked) in (0..).step_by(LANES).zip(ranked.chunks(LANES)) {
                let weights: Vec<Vec<f64>> = ranked.iter().map(|(_, sorted)| weights(sorted, exponent)).collect();
                let rankings = ranked.iter().zip(&weights).map(|((order, _), weights)| Ranking { order, weights });
                walk_into(&mut scores, first, &self.sets, &rankings.collect::<Vec<_>>(), self.side);
            }
            Matrix(scores)
        };
        Scores { end, by_weight: self.exponents.iter().map(walk).collect() }
    }
}

/// What the nulls of random genes share.
#[derive(Serialize, Deserialize)]
struct Genes {
    /// For each exponent, the weight at each position.
    weights: Vec<Vec<f64>>,
    side: Side,
    seed: u64,
}

impl Genes {
    fn new(ranked: &Ranked, plan: Plan, exponents: &[f64]) -> Self {
        let weights = exponents.iter().map(|&exponent| weights(&ranked.scores, exponent)).collect();
        Self { weights, side: plan.side, seed: plan.seed }
    }

    fn count(&self) -> usize {
        self.weights[0].len()
    }

    fn blocks(&self, draws: Range<usize>, cost: f64, columns: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
        let size =
            block_size(draws.len(), cost * self.weights.len() as f64).min(MAX_BLOCK / (columns * self.weights.len()));
        blocks(draws, size.max(1).next_multiple_of(LANES))
    }
}

/// Random genes, one sample for every size: a draw's set of size k is its first k genes.
#[derive(Serialize, Deserialize)]
pub(super) struct BySize {
    genes: Genes,
    /// Distinct and increasing.
    sizes: Vec<usize>,
}

impl BySize {
    pub fn new(ranked: &Ranked, mut sizes: Vec<usize>, plan: Plan, exponents: &[f64]) -> Self {
        sizes.sort_unstable();
        sizes.dedup();
        Self { genes: Genes::new(ranked, plan, exponents), sizes }
    }
}

impl Task for BySize {
    type Block = Range<usize>;
    type Output = Scores;

    fn run(&self, draws: Range<usize>) -> Scores {
        let score = |weights: &Vec<f64>| {
            let (mut scores, mut subset) = (Array2::zeros((self.sizes.len(), draws.len())), RandomSubset::new(weights));
            for (draw, column) in draws.clone().zip(scores.columns_mut()) {
                let mut random = stream(self.genes.seed, "random genes", &[draw as u64]);
                subset.clear();
                for (&size, score) in self.sizes.iter().zip(column) {
                    subset.grow(size, &mut random);
                    let (top, bottom) = subset.extremes();
                    *score = self.genes.side.score(top, bottom);
                }
            }
            Matrix(scores)
        };
        Scores { end: draws.end, by_weight: self.genes.weights.iter().map(score).collect() }
    }
}

/// Random genes for each set apart. One lot of random sets is walked down eight shuffled rankings, which makes eight
/// independent draws for each at the speed of the walk kernel.
#[derive(Serialize, Deserialize)]
pub(super) struct BySet {
    genes: Genes,
    sizes: Vec<usize>,
}

impl Task for BySet {
    type Block = Range<usize>;
    type Output = Scores;

    fn run(&self, draws: Range<usize>) -> Scores {
        let genes = self.genes.count();
        let mut by_weight = vec![Array2::zeros((self.sizes.len(), draws.len())); self.genes.weights.len()];
        for batch in blocks(draws.clone(), LANES) {
            let mut random = stream(self.genes.seed, "random sets", &[batch.start as u64]);
            let random_set =
                |&size: &usize| index::sample(&mut random, genes, size).into_iter().map(|gene| gene as u32);
            let sets: Membership = self.sizes.iter().map(random_set).collect();
            let mut orders = vec![(0..genes as u32).collect::<Vec<_>>(); batch.len()];
            orders.iter_mut().for_each(|order| order.shuffle(&mut random));
            for (scores, weights) in by_weight.iter_mut().zip(&self.genes.weights) {
                let rankings: Vec<Ranking> = orders.iter().map(|order| Ranking { order, weights }).collect();
                walk_into(scores, batch.start - draws.start, &sets, &rankings, self.genes.side);
            }
        }
        Scores { end: draws.end, by_weight: by_weight.into_iter().map(Matrix).collect() }
    }
}
