//! Each set against random sets of its size: the score test of the sum of its standardised genes, and of its twins'.
//!
//! The test's numerator and standard error both follow from sums over the members, so no model is fitted to a twin.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{Result, packed};
use setwise_stats::{
    describe::Moments,
    distribution::normal_quantile,
    linalg::add_scaled,
    membership::Membership,
    survival::{Cox, PANEL_WIDTH, Twins, squared_lengths},
};

use super::Patients;
use crate::{
    models::scores::Scores,
    run::{
        exec::{Task, ranges},
        job::Job,
    },
    study::sets::indices_among,
};

const STAGE: &str = "Drawing random sets";
/// The most twins, and the most genes drawn, in one round of draws.
const ROUND: usize = 2 << 20;
/// A twin that comes this near to a set, relative to its statistic, differs from it only by rounding.
const ROUNDING: f64 = 1e-5;

/// Each list has an entry for each set.
pub(super) struct Chance {
    pub statistics: Vec<f64>,
    /// From the share of its twins that reach its statistic, in either direction.
    pub p: Vec<f64>,
    /// The share of its twins that are significant.
    pub share: Vec<f64>,
    shape_of: Vec<usize>,
    shapes: usize,
    /// The statistics of the first round: draws by shapes.
    kept: Vec<f32>,
}

impl Chance {
    /// The statistics of some of a set's twins.
    pub fn twins(&self, set: usize) -> Vec<f64> {
        self.kept.iter().skip(self.shape_of[set]).step_by(self.shapes).map(|&statistic| statistic.into()).collect()
    }
}

/// The genes that vary among the fitted samples, as the score test sees them.
struct Genes {
    /// Each scored gene's index here.
    indices: Vec<Option<u32>>,
    numerators: Vec<f64>,
    /// Each gene's vector, a panel of its coordinates at a time.
    panels: Vec<Vec<f32>>,
}

impl Genes {
    fn new(job: &Job, matrix: &Expression, names: &[String], patients: &Patients) -> Result<Self> {
        let cox = Cox::new(&patients.follow_up, &patients.design.model.covariates);
        let test = cox.score_test();
        let columns: Vec<usize> = test.order().iter().map(|&sample| patients.design.samples[sample]).collect();
        let count = names.len();
        let mut genes = Self {
            indices: Vec::with_capacity(count),
            numerators: Vec::with_capacity(count),
            panels: ranges(columns.len(), PANEL_WIDTH).map(|_| Vec::with_capacity(count * PANEL_WIDTH)).collect(),
        };
        let mut total = vec![0.0; columns.len()];
        for (done, row) in indices_among(&matrix.genes, names).enumerate() {
            if done % 2000 == 0 {
                job.runner().report("Preparing the random sets", done, count)?;
            }
            let values = row.and_then(|row| standardized(&matrix.row(row), &columns));
            genes.indices.push(values.as_ref().map(|_| genes.numerators.len() as u32));
            if let Some(values) = values {
                add_scaled(&mut total, 1.0, &values);
                genes.push(test.of(&values));
            }
        }
        // The test is linear, so each sample's mean can be taken out afterwards.
        setwise_stats::linalg::scale(&mut total, 1.0 / genes.numerators.len() as f64);
        genes.subtract(test.of(&total));
        Ok(genes)
    }

    #[inline(never)]
    fn push(&mut self, (numerator, vector): (f64, Vec<f64>)) {
        self.numerators.push(numerator);
        for (panel, part) in self.panels.iter_mut().zip(vector.chunks(PANEL_WIDTH)) {
            panel.extend(part.iter().map(|&value| value as f32));
            panel.resize(self.numerators.len() * PANEL_WIDTH, 0.0);
        }
    }

    #[inline(never)]
    fn subtract(&mut self, (numerator, vector): (f64, Vec<f64>)) {
        self.numerators.iter_mut().for_each(|own| *own -= numerator);
        for (panel, part) in self.panels.iter_mut().zip(vector.chunks(PANEL_WIDTH)) {
            let part: Vec<f32> = part.iter().map(|&value| value as f32).collect();
            panel
                .chunks_exact_mut(PANEL_WIDTH)
                .for_each(|line| line.iter_mut().zip(&part).for_each(|(own, mean)| *own -= mean));
        }
    }
}

/// The z-scores of these `columns` of a row, with 0 for a missing value; `None` if they do not vary.
#[inline(never)]
fn standardized(row: &[f64], columns: &[usize]) -> Option<Vec<f64>> {
    let mut values: Vec<f64> = columns.iter().map(|&column| row[column]).collect();
    let moments = Some(Moments::of(&values)).filter(|moments| moments.varies() && moments.variance.is_normal())?;
    let scale = 1.0 / moments.sd();
    values.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { (*value - moments.mean) * scale });
    Some(values)
}

/// Tests the scored sets against so many `draws`. `matrix` holds the values that were scored.
pub(super) async fn test(
    job: &mut Job<'_>,
    matrix: &Expression,
    scores: &Scores,
    patients: &Patients,
    draws: usize,
    alpha: f64,
) -> Result<Chance> {
    job.reserve(2.5 * matrix.stored().len() as f64 + 3.0 * scores.cohort.expression.stored().len() as f64)?;
    let Genes { indices, numerators, panels } = Genes::new(job, matrix, &scores.genes, patients)?;
    let sets = scores.sets.members.filter_map(|_, gene, weight| Some((indices[gene as usize]?, weight.signum())));
    let mut twins = Twins { shapes: Vec::new(), items: numerators.len(), seed: job.recipe.seed };
    let mut known = FxHashMap::default();
    let number = |shape: [usize; 2]| {
        *known.entry(shape).or_insert_with(|| {
            twins.shapes.push(shape);
            twins.shapes.len() - 1
        })
    };
    let shape_of: Vec<usize> = (0..sets.len()).map(|set| sets.half_sizes(set)).map(number).collect();
    let shapes = twins.shapes.len();
    let round = (ROUND / sets.iter().map(<[u32]>::len).fold(shapes, usize::max)).max(1);

    let critical = -normal_quantile(0.5 * alpha);
    let mut statistics = Vec::new();
    let mut kept = Vec::new();
    let mut reaching = vec![0_u32; sets.len()];
    let mut significant = vec![0_u32; shapes];
    for draws in ranges(draws, round) {
        // The sets themselves go with the first round.
        let own = if draws.start == 0 { sets.clone() } else { Membership::default() };
        let of_sets =
            (0..own.len()).map(|set| own.entries(set).map(|(gene, sign)| sign * numerators[gene as usize]).sum());
        let mut sums: Vec<f64> = twins.sums(&numerators, draws.clone()).into_iter().chain(of_sets).collect();
        let mut squares = vec![0.0_f32; sums.len()];
        let task = Lengths { twins: twins.clone(), draws: draws.clone(), sets: own };
        let add = |Floats(part)| squares.iter_mut().zip(part).for_each(|(sum, square)| *sum += square);
        job.runner().each(STAGE, &task, panels.iter().cloned().map(Floats), add).await?;
        sums.iter_mut().zip(squares).for_each(|(sum, square)| *sum /= f64::from(square.sqrt()));
        statistics.extend(sums.drain(draws.len() * shapes..));
        if draws.start == 0 {
            kept = sums.iter().map(|&statistic| statistic as f32).collect();
        }
        let bars: Vec<f64> = statistics.iter().map(|statistic| statistic.abs() * (1.0 - ROUNDING)).collect();
        for draw in sums.chunks_exact(shapes) {
            count_reaching(draw, &shape_of, &bars, &mut reaching);
            significant.iter_mut().zip(draw).for_each(|(count, twin)| *count += u32::from(twin.abs() >= critical));
        }
    }
    let p = |(statistic, reaching): (&f64, u32)| {
        if statistic.is_finite() { f64::from(1 + reaching) / (draws + 1) as f64 } else { 1.0 }
    };
    let p = statistics.iter().zip(reaching).map(p).collect();
    let share = shape_of.iter().map(|&shape| f64::from(significant[shape]) / draws as f64).collect();
    Ok(Chance { statistics, p, share, shape_of, shapes, kept })
}

#[inline(never)]
fn count_reaching(draw: &[f64], shape_of: &[usize], bars: &[f64], counts: &mut [u32]) {
    for ((count, &shape), &bar) in counts.iter_mut().zip(shape_of).zip(bars) {
        *count += u32::from(draw[shape].abs() >= bar);
    }
}

#[derive(Serialize, Deserialize)]
struct Floats(#[serde(with = "packed")] Vec<f32>);

#[derive(Serialize, Deserialize)]
struct Lengths {
    twins: Twins,
    draws: Range<usize>,
    sets: Membership,
}

impl Task for Lengths {
    /// A panel.
    type Block = Floats;
    /// Its part of the squared standard errors of the twins, and then of the sets.
    type Output = Floats;

    fn run(&self, Floats(panel): Floats) -> Floats {
        let panel = panel.as_chunks().0;
        let mut squares = self.twins.squared_lengths(panel, self.draws.clone());
        squares.extend(squared_lengths(&self.sets, panel));
        Floats(squares)
    }
}
