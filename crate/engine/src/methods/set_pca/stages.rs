//! The two stages of `set_pca`: the components of each set, and those of random sets.

use std::ops::Range;

use ndarray::{Array2, Axis, s};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use setwise_report::{Result, packed};
use setwise_stats::{linalg::Components, random::stream, spectrum::GrowingSpectrum};

use crate::{
    run::{
        exec::{Matrix, Runner, Task, block_size, ranges},
        job::Job,
    },
    study::{responses::Responses, sets::Sets},
};

/// The components whose loadings and scores are kept.
pub(super) const LEADING: usize = 3;

/// One set's components.
#[derive(Serialize, Deserialize)]
pub(super) struct Analysed {
    /// The variance along every component that has any.
    pub variances: Vec<f64>,
    /// [`LEADING`] components by members, and by samples; NaN for a component that the set lacks.
    #[serde(with = "packed::matrix")]
    pub loadings: Array2<f64>,
    #[serde(with = "packed::matrix")]
    pub scores: Array2<f64>,
}

impl Analysed {
    pub fn share(&self, component: usize) -> f64 {
        self.variances.get(component).map_or(f64::NAN, |variance| variance / self.variances.iter().sum::<f64>())
    }
}

/// About the nanoseconds that the spectrum of so many genes and samples takes.
fn cost(genes: usize, samples: usize) -> f64 {
    let side = genes.min(samples) as f64;
    side * side * (20.0 + 0.2 * side + 0.1 * genes.max(samples) as f64)
}

pub(super) async fn analyse(runner: Runner<'_>, responses: &Responses, sets: &Sets) -> Result<Vec<Analysed>> {
    let each = 3.0 * sets.sizes().map(|size| cost(size, responses.values.ncols())).sum::<f64>() / sets.len() as f64;
    let rows = |set: usize| {
        let members: Vec<usize> = sets.members.get(set).iter().map(|&gene| gene as usize).collect();
        Matrix(responses.values.select(Axis(0), &members))
    };
    let blocks = ranges(sets.len(), block_size(sets.len(), each)).map(|block| block.map(rows).collect());
    Ok(runner.map("Finding components", &Analyse, blocks).await?.into_iter().flatten().collect())
}

#[derive(Serialize, Deserialize)]
struct Analyse;

impl Task for Analyse {
    type Block = Vec<Matrix>;
    type Output = Vec<Analysed>;

    fn run(&self, sets: Vec<Matrix>) -> Vec<Analysed> {
        let padded = |found: Array2<f64>| {
            let mut all = Array2::from_elem((LEADING, found.ncols()), f64::NAN);
            all.slice_mut(s![..found.nrows(), ..]).assign(&found);
            all
        };
        let analyse = |Matrix(values)| {
            let mut found = Components::of(values.view(), LEADING);
            found.orient_by(|found| &found.loadings);
            Analysed { variances: found.variances, loadings: padded(found.loadings), scores: padded(found.scores) }
        };
        sets.into_iter().map(analyse).collect()
    }
}

/// For each of `needs`, a size and a number of components: the p that a random set of that size needs no more.
pub(super) async fn compare(
    job: &Job<'_>,
    values: Array2<f64>,
    needs: &[[usize; 2]],
    share: f64,
    draws: usize,
) -> Result<Vec<f64>> {
    let mut distinct = needs.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let each = distinct.chunk_by(|a, b| a[0] == b[0]).map(|run| cost(run[0][0], values.ncols())).sum();
    let task = RandomSets { values, needs: distinct, share, seed: job.recipe.seed };
    let mut reached = vec![0; task.needs.len()];
    let merge = |some: Vec<u32>| reached.iter_mut().zip(some).for_each(|(all, some)| *all += some);
    job.runner().each("Drawing random sets", &task, ranges(draws, block_size(draws, each)), merge).await?;
    let p = |need: &[usize; 2]| {
        f64::from(1 + reached[task.needs.partition_point(|other| other < need)]) / (draws + 1) as f64
    };
    Ok(needs.iter().map(p).collect())
}

/// A draw is one random order of the genes, whose first m are its set of size m.
#[derive(Serialize, Deserialize)]
struct RandomSets {
    #[serde(with = "packed::matrix")]
    values: Array2<f64>,
    /// Sizes and numbers of components, in increasing order.
    needs: Vec<[usize; 2]>,
    share: f64,
    seed: u64,
}

impl Task for RandomSets {
    type Block = Range<usize>;
    type Output = Vec<u32>;

    fn run(&self, draws: Range<usize>) -> Vec<u32> {
        let (mut reached, largest) = (vec![0; self.needs.len()], self.needs[self.needs.len() - 1][0]);
        for draw in draws {
            let mut genes: Vec<usize> = (0..self.values.nrows()).collect();
            let drawn = genes.partial_shuffle(&mut stream(self.seed, "random sets", &[draw as u64]), largest).0;
            let rows = self.values.select(Axis(0), drawn);
            let mut spectrum = GrowingSpectrum::new(rows.view(), self.share);
            for (reached, &[size, components]) in reached.iter_mut().zip(&self.needs) {
                *reached += u32::from(spectrum.reaches(size, components));
            }
        }
        reached
    }
}
