//! The null of relabelled samples: every gene is scored and ranked afresh, and every set walked.
//!
//! Each worker holds a modest matrix whole. A large one goes out a block of genes at a time, for a batch of
//! relabellings, and the sets are walked in a second stage, so that memory does not grow with the number of workers.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, s};
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::Result;
use setwise_stats::{membership::Membership, relabel::Relabellings, walk::LANES};

use super::{
    Scores, Walks, blocks,
    rescore::{Moderation, Rows, Shortcut},
};
use crate::{
    models::{
        differential::model::{GeneModel, Refitter},
        enrichment::{
            Plan, Ranked,
            options::Score,
            ranking::{Experiment, Rule, cap_infinite, tie_key},
        },
    },
    run::{
        exec::{Matrix, Runner, Task, block_size, ranges},
        job::Job,
    },
    study::design::Design,
};

/// The most values of a matrix that is copied to every worker.
const MAX_SHARED: usize = 1 << 20;
/// The most scores in one batch of a larger one.
const MAX_BATCH: usize = 4 << 20;
/// Relabellings in a block, if they are cheap: enough to repay reading the matrix from memory.
const BLOCK: usize = 3 * LANES;
/// With so few samples, a matrix takes no more room than the work on a block, so it is copied whatever its length.
const NARROW: usize = 3 * BLOCK;

pub(in crate::models::enrichment) struct Relabelled<'a> {
    walker: Walker,
    /// How a matrix that the walker does not hold is reduced.
    by_genes: Option<(Shortcut, &'a Expression)>,
    block: usize,
}

/// The task that turns relabellings into null scores.
#[derive(Serialize, Deserialize)]
struct Walker {
    design: Design,
    relabellings: Relabellings,
    scorer: Scorer,
    /// The ranked genes' rows, in the order that breaks ties. Sets and `observed` refer to this list.
    rows: Vec<u32>,
    observed: Vec<f64>,
    walks: Walks,
}

#[derive(Serialize, Deserialize)]
enum Scorer {
    /// The model is fitted in full.
    Refit(Box<Refitter>, Score),
    /// Without rows, each block brings its reduction. Without moderation, that is the score.
    Reduce { shortcut: Shortcut, rows: Option<Rows>, moderation: Option<Box<Moderation>> },
}

impl<'a> Relabelled<'a> {
    pub fn new(
        job: &mut Job,
        ranked: &Ranked,
        experiment: &'a Experiment,
        sets: &Membership,
        plan: Plan,
        exponents: &[f64],
    ) -> Result<Self> {
        let Experiment { cohort, design, .. } = experiment;
        let values = cohort.expression.genes.len() as f64 * design.samples.len() as f64;
        let is_modest = values <= MAX_SHARED as f64 || design.samples.len() <= NARROW;
        job.reserve(cohort.expression.stored().len() as f64 + 3.0 * if is_modest { values } else { MAX_BATCH as f64 })?;
        let scorer = Scorer::new(job, experiment, is_modest)?;
        let (by_genes, cost) = match &scorer {
            Scorer::Refit(refitter, _) => (None, refitter.nanoseconds()),
            Scorer::Reduce { shortcut, rows: Some(_), .. } => (None, values * shortcut.nanoseconds()),
            Scorer::Reduce { shortcut, rows: None, .. } => (Some((shortcut.clone(), &*cohort.expression)), 0.0),
        };
        let mut ranks: Vec<usize> = (0..ranked.genes.len()).collect();
        ranks.sort_by_cached_key(|&rank| tie_key(&ranked.genes[rank]));
        let mut items = vec![0; ranks.len()];
        (0..).zip(&ranks).for_each(|(item, &rank)| items[rank] = item);
        let sets = sets.iter().map(|members| members.iter().map(|&rank| items[rank as usize])).collect();
        let walks = Walks { sets, exponents: exponents.to_vec(), side: plan.side };
        let walking = walks.nanoseconds(ranked.genes.len());
        // A walk costs the same for one ranking as for a whole vector of them, which matters unless refits dwarf it.
        let block = match block_size(plan.draws, cost + walking) {
            size if cost > 40.0 * walking => size,
            size => size.clamp(LANES, BLOCK).next_multiple_of(LANES),
        };

        let walker = Walker {
            design: design.clone(),
            relabellings: design.relabellings(plan.draws, plan.seed),
            scorer,
            rows: ranks.iter().map(|&rank| ranked.rows[rank] as u32).collect(),
            observed: ranks.iter().map(|&rank| ranked.scores[rank]).collect(),
            walks,
        };
        Ok(Self { walker, by_genes, block })
    }

    pub async fn draw(
        &self,
        runner: Runner<'_>,
        stage: &str,
        draws: Range<usize>,
        mut take: impl FnMut(Scores),
    ) -> Result<()> {
        let Some((shortcut, expression)) = &self.by_genes else {
            return runner.each(stage, &self.walker, blocks(draws, self.block).map(|draws| (draws, None)), take).await;
        };
        let (genes, samples) = (expression.genes.len(), &self.walker.design.samples);
        for batch in blocks(draws.clone(), (MAX_BATCH / genes).clamp(1, 1000).next_multiple_of(self.block)) {
            let stage = format!("{stage} ({} to {} of {})", batch.start + 1, batch.end, draws.end);
            let task = Reduce { shortcut: shortcut.clone(), variables: self.walker.variables(batch.clone()) };
            let cost = samples.len() as f64 * (5.0 + batch.len() as f64 * shortcut.nanoseconds());
            let rows = ranges(genes, block_size(genes, cost).next_multiple_of(LANES));
            let rows = rows.map(|rows| Matrix(expression.block(&rows.collect::<Vec<_>>(), samples)));
            let (mut reduced, mut filled) = (Array2::zeros((batch.len(), genes)), 0);
            let gather = |Matrix(part)| {
                reduced.slice_mut(s![.., filled..filled + part.ncols()]).assign(&part);
                filled += part.ncols();
            };
            runner.each(&stage, &task, rows, gather).await?;
            let with_part = |draws: Range<usize>| {
                let part = reduced.slice(s![draws.start - batch.start..draws.end - batch.start, ..]);
                (draws, Some(Matrix(part.to_owned())))
            };
            runner.each(&stage, &self.walker, blocks(batch.clone(), self.block).map(with_part), &mut take).await?;
        }
        Ok(())
    }
}

impl Scorer {
    fn new(job: &mut Job, Experiment { cohort, design, rule }: &Experiment, is_modest: bool) -> Result<Self> {
        let expression = &cohort.expression;
        let rows = || (0..expression.genes.len()).map(|gene| design.gather(&expression.row(gene)));
        let (shortcut, moderation) = match rule {
            &Rule::Metric(metric, centre) => (Shortcut::Metric(metric, centre), None),
            Rule::Model(model, fitted, score) => {
                let is_complete =
                    || !expression.stored().iter().any(|value| value.is_nan()) || !rows().flatten().any(f64::is_nan);
                let is_plain =
                    matches!(model, GeneModel::Limma(_)) && !design.interacts_with_variable() && is_complete();
                let moderation = is_plain.then(|| Moderation::new(&design.model, rows(), model.trend(), *score));
                let Some(moderation) = moderation.flatten() else {
                    job.reserve(4.0 * expression.genes.len() as f64 * design.samples.len() as f64)?;
                    return Ok(Self::Refit(Box::new(fitted.refitter(cohort, design)), *score));
                };
                (Shortcut::Linear(design.model.clone()), Some(Box::new(moderation)))
            }
        };
        let rows = is_modest.then(|| shortcut.prepare(rows(), design.samples.len()));
        Ok(Self::Reduce { shortcut, rows, moderation })
    }
}

impl Walker {
    fn variables(&self, draws: Range<usize>) -> Vec<Vec<f64>> {
        let relabel = |draw| self.relabellings.get(draw).iter().map(|&donor| self.design.variable()[donor]).collect();
        draws.map(relabel).collect()
    }

    /// The score of each of `rows` in one draw; `None` if its model loses rank.
    #[inline(never)]
    fn scores(&self, draw: usize, variable: &[f64], reduced: Option<ArrayView1<f64>>) -> Option<Vec<f64>> {
        // The observed labels must give the observed scores to the last bit, or an enumerated p could be 0.
        if variable == self.design.variable() {
            return Some(self.observed.clone());
        }
        let all = match &self.scorer {
            Scorer::Refit(refitter, score) => {
                score.of_relabelled(&refitter.refit(&self.design.relabelled(&self.relabellings.get(draw)))?)
            }
            Scorer::Reduce { moderation: Some(moderation), .. } => moderation.scores(reduced?, variable)?,
            Scorer::Reduce { moderation: None, .. } => reduced?.to_vec(),
        };
        let mut scores: Vec<f64> = self.rows.iter().map(|&row| all[row as usize]).collect();
        if !scores.iter().fold(true, |finite, score| finite & score.is_finite()) {
            scores.iter_mut().filter(|score| score.is_nan()).for_each(|score| *score = 0.0);
            cap_infinite(&mut scores);
        }
        Some(scores)
    }
}

impl Task for Walker {
    type Block = (Range<usize>, Option<Matrix>);
    type Output = Scores;

    fn run(&self, (draws, brought): Self::Block) -> Scores {
        let variables = self.variables(draws.clone());
        let reduced = match &self.scorer {
            Scorer::Reduce { shortcut, rows: Some(rows), .. } => Some(shortcut.reduce(rows, &variables)),
            _ => brought.map(|matrix| matrix.0),
        };
        let scores = |(number, draw): (usize, usize)| {
            self.scores(draw, &variables[number], reduced.as_ref().map(|reduced| reduced.row(number)))
        };
        self.walks.score(draws.end, draws.enumerate().filter_map(scores))
    }
}

/// The first stage for a large matrix.
#[derive(Serialize, Deserialize)]
struct Reduce {
    shortcut: Shortcut,
    variables: Vec<Vec<f64>>,
}

impl Task for Reduce {
    type Block = Matrix;
    type Output = Matrix;

    fn run(&self, Matrix(genes): Matrix) -> Matrix {
        let rows = self.shortcut.prepare(genes.outer_iter().map(|row| row.to_vec()), genes.ncols());
        Matrix(self.shortcut.reduce(&rows, &self.variables))
    }
}
