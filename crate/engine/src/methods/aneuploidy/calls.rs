//! Each chromosome in each sample against the other samples, and against data without outliers.

use std::ops::Range;

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, Table, packed};
use setwise_stats::{
    adjust::benjamini_hochberg,
    describe::{median, sorted},
    random::stream,
    robust::huber,
};

use super::{Aneuploidy, Chromosomes};
use crate::{
    run::{
        exec::{Task, block_size, ranges},
        job::Job,
    },
    study::sets::Sets,
};

/// The false discovery rates at which a call is graded.
pub(super) const LEVELS: [f64; 3] = [0.05, 0.1, 0.2];

/// One chromosome in one sample.
pub(super) struct Cell {
    residual: f64,
    z: f64,
    p: f64,
    p_adjusted: f64,
    ratio: f64,
    /// `gain` or `loss`, with the index of its grade in [`LEVELS`].
    pub call: Option<(&'static str, usize)>,
}

pub(super) struct Calls {
    pub chromosomes: Vec<String>,
    pub samples: Vec<String>,
    /// Chromosome by chromosome.
    cells: Vec<Cell>,
}

/// Each value's distance from Huber's location, in units of Huber's scale; NaN if there is no scale.
fn robust_z(values: &[f64]) -> impl Iterator<Item = f64> {
    let (location, scale) = huber(values).unwrap_or((f64::NAN, f64::NAN));
    values.iter().map(move |value| (value - location) / scale)
}

impl Calls {
    pub async fn new(job: &Job<'_>, all: &Chromosomes, samples: &[String], options: &Aneuploidy) -> Result<Self> {
        let chromosomes: Vec<String> = all.sets.names.iter().take_while(|name| *name != "chrY").cloned().collect();
        if chromosomes.is_empty() {
            return Err(Error::new("Only chrY is within the size limits, and it is never called.", "Raise max_size."));
        }
        let mut cells = Vec::new();
        for (residuals, means) in all.residuals.rows().into_iter().zip(all.means.rows()).take(chromosomes.len()) {
            let (residuals, usual) = (residuals.to_vec(), median(means.iter().copied()));
            for ((&residual, z), mean) in residuals.iter().zip(robust_z(&residuals)).zip(means) {
                cells.push(Cell {
                    residual,
                    z,
                    p: f64::NAN,
                    p_adjusted: f64::NAN,
                    ratio: libm::exp2(mean - usual),
                    call: None,
                });
            }
        }
        let p = reference_p(job, &cells, samples.len(), options.simulations).await?;
        for ((cell, &p), p_adjusted) in cells.iter_mut().zip(&p).zip(benjamini_hochberg(&p)) {
            let gain = (cell.z > 0.0 && cell.ratio >= 1.0 + options.min_change).then_some("gain");
            let loss = (cell.z < 0.0 && cell.ratio <= 1.0 - options.min_change).then_some("loss");
            let call = gain.or(loss).zip(LEVELS.iter().position(|&level| p_adjusted <= level));
            (cell.p, cell.p_adjusted, cell.call) = (p, p_adjusted, call);
        }
        Ok(Self { chromosomes, samples: samples.to_vec(), cells })
    }

    pub fn cell(&self, chromosome: usize, sample: usize) -> &Cell {
        &self.cells[chromosome * self.samples.len() + sample]
    }

    /// A sample's calls: the chromosome, and `gain` or `loss`.
    pub fn of_sample(&self, sample: usize) -> impl Iterator<Item = (&str, &'static str)> {
        self.chromosomes
            .iter()
            .enumerate()
            .filter_map(move |(row, name)| Some((&**name, self.cell(row, sample).call?.0)))
    }

    pub fn samples_called(&self) -> Vec<usize> {
        (0..self.samples.len()).filter(|&sample| self.of_sample(sample).next().is_some()).collect()
    }

    /// In how many samples a chromosome has this change.
    pub fn times(&self, chromosome: usize, change: &str) -> usize {
        (0..self.samples.len())
            .filter(|&sample| self.cell(chromosome, sample).call.is_some_and(|call| call.0 == change))
            .count()
    }

    /// The chromosome and the change that are called most often, and how often.
    pub fn commonest(&self) -> Option<(&str, &'static str, usize)> {
        let counted =
            |(row, name)| ["loss", "gain"].map(|change| (String::as_str(name), change, self.times(row, change)));
        self.chromosomes
            .iter()
            .enumerate()
            .rev()
            .flat_map(counted)
            .max_by_key(|entry| entry.2)
            .filter(|entry| entry.2 > 0)
    }

    pub fn table(&self) -> Table {
        let column = |value: fn(&Cell) -> f64| self.cells.iter().map(value);
        Table::new("calls", "Each chromosome in each sample")
            .text("set", self.chromosomes.iter().flat_map(|name| std::iter::repeat_n(name, self.samples.len())))
            .text("sample", self.chromosomes.iter().flat_map(|_| &self.samples))
            .numbers("residual", column(|cell| cell.residual))
            .numbers("z", column(|cell| cell.z))
            .numbers("p", column(|cell| cell.p))
            .numbers("p_adjusted", column(|cell| cell.p_adjusted))
            .numbers("ratio", column(|cell| cell.ratio))
            .text("call", self.cells.iter().map(|cell| cell.call.map_or("none", |call| call.0)))
            .numbers("fdr_level", column(|cell| cell.call.map_or(f64::NAN, |call| LEVELS[call.1])))
    }

    pub fn by_chromosome(&self, sets: &Sets) -> Table {
        let times = |change| (0..self.chromosomes.len()).map(move |chromosome| self.times(chromosome, change));
        Table::new("chromosomes", "The calls on each chromosome")
            .text("set", &self.chromosomes)
            .counts("size", sets.sizes().take(self.chromosomes.len()))
            .counts("gains", times("gain"))
            .counts("losses", times("loss"))
    }
}

/// For each cell, the share of simulated |z| at least as large as its own.
async fn reference_p(job: &Job<'_>, cells: &[Cell], samples: usize, simulations: usize) -> Result<Vec<f64>> {
    let task = Reference { observed: sorted(cells.iter().map(|cell| cell.z.abs())), samples, seed: job.recipe.seed };
    let mut reaching = vec![0.0; task.observed.len() + 1];
    let merge = |Reached(counts)| reaching.iter_mut().zip(counts).for_each(|(all, some)| *all += f64::from(some));
    let blocks = ranges(simulations, block_size(simulations, 100.0 * samples as f64));
    job.runner().each("Simulating the reference", &task, blocks, merge).await?;
    (1..reaching.len()).rev().for_each(|index| reaching[index - 1] += reaching[index]);
    let p = |z: f64| (1.0 + reaching[task.index(z)]) / (1.0 + simulations as f64 * samples as f64);
    Ok(cells.iter().map(|cell| if cell.z.is_nan() { f64::NAN } else { p(cell.z) }).collect())
}

#[derive(Serialize, Deserialize)]
struct Reference {
    /// The cells' |z|, in increasing order.
    #[serde(with = "packed")]
    observed: Vec<f64>,
    samples: usize,
    seed: u64,
}

/// How many simulated values fell at each [`Reference::index`].
#[derive(Serialize, Deserialize)]
struct Reached(#[serde(with = "packed")] Vec<u32>);

impl Reference {
    /// How many of the observed values are no larger in size than `z`.
    fn index(&self, z: f64) -> usize {
        self.observed.partition_point(|&observed| observed <= z.abs())
    }
}

impl Task for Reference {
    type Block = Range<usize>;
    type Output = Reached;

    fn run(&self, simulations: Range<usize>) -> Reached {
        let mut counts = vec![0; self.observed.len() + 1];
        for simulation in simulations {
            let random = stream(self.seed, "no outliers", &[simulation as u64]);
            let values: Vec<f64> = random.sample_iter(StandardNormal).take(self.samples).collect();
            robust_z(&values).for_each(|z| counts[self.index(z)] += 1);
        }
        Reached(counts)
    }
}
