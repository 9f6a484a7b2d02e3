//! From null scores to normalised scores, p-values and error rates.
//!
//! One pass over the draws tallies them for each set. What counts normalised scores needs the tallies' means first,
//! and so takes a [`second_pass`].

use serde::Serialize;
use setwise_report::{
    Notes, Result,
    words::{count, rounded},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    enrichment::{Peak, Tally, weights},
    membership::Membership,
};

use super::{
    PMethod, Permute, Plan, Ranked, multilevel,
    null::{BySize, Null, Scores},
    second_pass,
};
use crate::run::{exec::Runner, job::Job};

/// The most null scores that are kept for the second pass.
const MAX_KEPT: usize = 8 << 20;
/// With fewer random sets than this on its side, a set's size gets more draws, and then no p.
const FEW_ON_SIDE: u32 = 10;
/// The most draws that such a size is brought up to.
const MAX_MORE_DRAWS: usize = 2_000_000;
/// Bins of a null's histogram, from -1 to 1.
const BINS: usize = 100;

/// How much is wanted of each run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Detail {
    PValues,
    /// The error rates and the nulls' histograms too.
    Full,
}

/// What is found for one set. NaN is a value that the null cannot give, or that was not asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub peak: Peak,
    pub nes: f64,
    pub p: f64,
    pub p_adjusted: f64,
    /// NaN beside a p that is only a bound.
    pub log2_error: f64,
    pub fdr_q: f64,
    pub fwer: f64,
}

/// All the sets at one weight.
pub(crate) struct Run {
    pub weight: f64,
    pub rows: Vec<Row>,
    pub(super) tallies: Vec<Tally>,
    /// Each set's column of the null.
    pub(super) columns: Vec<usize>,
    /// For each column, with [`Detail::Full`].
    histograms: Vec<[u32; BINS]>,
}

pub(super) async fn runs(
    job: &mut Job<'_>,
    ranked: &Ranked,
    sets: &Membership,
    plan: Plan,
    exponents: &[f64],
    detail: Detail,
) -> Result<Vec<Run>> {
    let (null, runner) = (Null::new(job, ranked, sets, plan, exponents)?, job.runner());
    let mut runs: Vec<Run> =
        exponents.iter().map(|&weight| Run::new(ranked, sets, plan, &null, weight, detail)).collect();
    let needs_second_pass = detail == Detail::Full || plan.p_method == PMethod::Pooled;
    let mut kept = Vec::new();
    let mut room = if needs_second_pass { MAX_KEPT } else { 0 };
    let stage = ["Drawing random sets", "Permuting the samples", "Rotating the samples"][plan.permute as usize];
    let tally = |scores: Scores| {
        runs.iter_mut().zip(&scores.by_weight).for_each(|(run, scores)| run.tally(&scores.0));
        room = room.saturating_sub(scores.by_weight.iter().map(|scores| scores.0.len()).sum());
        kept.extend((room > 0).then_some(scores));
    };
    null.draw(runner, stage, 0..plan.draws, tally).await?;

    for run in &mut runs {
        if plan.permute == Permute::Genes {
            run.draw_more(runner, ranked, sets, plan).await?;
        }
        run.count(plan);
    }
    if plan.p_method == PMethod::Multilevel {
        multilevel::refine(runner, ranked, sets, plan, &mut runs).await?;
    }
    if needs_second_pass {
        second_pass::count(runner, &null, plan, detail, kept, &mut runs).await?;
    }
    for run in &mut runs {
        let adjusted = benjamini_hochberg(&run.p_values());
        run.rows.iter_mut().zip(adjusted).for_each(|(row, adjusted)| row.p_adjusted = adjusted);
    }
    explain(&runs, plan, &mut job.notes);
    Ok(runs)
}

impl Run {
    fn new(ranked: &Ranked, sets: &Membership, plan: Plan, null: &Null, weight: f64, detail: Detail) -> Self {
        let (weights, unknown) = (weights(&ranked.scores, weight), f64::NAN);
        let row = |indices| Row {
            peak: Peak::new(indices, &weights, plan.side),
            nes: unknown,
            p: unknown,
            p_adjusted: unknown,
            log2_error: unknown,
            fdr_q: unknown,
            fwer: unknown,
        };
        let rows: Vec<Row> = sets.iter().map(row).collect();
        let columns: Vec<usize> =
            sets.iter().enumerate().map(|(set, indices)| null.column(set, indices.len())).collect();
        let histograms = if detail == Detail::Full { columns.iter().max().map_or(0, |last| last + 1) } else { 0 };
        let tallies = rows.iter().map(|row| Tally::new(row.peak.score)).collect();
        Self { weight, rows, tallies, columns, histograms: vec![[0; BINS]; histograms] }
    }

    pub fn p_values(&self) -> Vec<f64> {
        self.rows.iter().map(|row| row.p).collect()
    }

    /// How many of a set's null scores fall in each of some equal bins from -1 to 1.
    pub fn histogram(&self, set: usize) -> &[u32] {
        self.histograms.get(self.columns[set]).map_or(&[], |histogram| histogram)
    }

    #[inline(never)]
    fn tally(&mut self, scores: &ndarray::Array2<f64>) {
        for (tally, &column) in self.tallies.iter_mut().zip(&self.columns) {
            tally.add(column_of(scores, column));
        }
        for (column, histogram) in self.histograms.iter_mut().enumerate() {
            let bin = |score: &f64| (((score + 1.0) * (BINS / 2) as f64) as u32 as usize).min(BINS - 1);
            column_of(scores, column).iter().for_each(|score| histogram[bin(score)] += 1);
        }
    }

    fn lacks_draws(&self, set: usize) -> bool {
        self.tallies[set].on_side() < FEW_ON_SIDE && self.rows[set].peak.score != 0.0
    }

    /// Brings the sizes at which some set has too few random sets on its side up to a hundred times the draws.
    async fn draw_more(&mut self, runner: Runner<'_>, ranked: &Ranked, sets: &Membership, plan: Plan) -> Result<()> {
        let size = |set: usize| sets.get(set).len();
        let mut sizes: Vec<usize> = (0..sets.len()).filter(|&set| self.lacks_draws(set)).map(size).collect();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.is_empty() {
            return Ok(());
        }
        let served: Vec<(usize, usize)> =
            (0..sets.len()).filter_map(|set| Some((set, sizes.binary_search(&size(set)).ok()?))).collect();
        let null = Null::BySize(BySize::new(ranked, sizes, plan, &[self.weight]));
        let tally = |scores: Scores| {
            served.iter().for_each(|&(set, column)| self.tallies[set].add(column_of(&scores.by_weight[0].0, column)));
        };
        null.draw(runner, "Drawing more random sets", plan.draws..MAX_MORE_DRAWS.min(100 * plan.draws), tally).await
    }

    /// Fills in the normalised scores and the counted p-values.
    fn count(&mut self, plan: Plan) {
        for set in 0..self.rows.len() {
            if plan.permute == Permute::Genes && self.lacks_draws(set) {
                continue;
            }
            let (row, tally) = (&mut self.rows[set], &self.tallies[set]);
            let (reaching, among) = match plan.p_method {
                _ if row.peak.score == 0.0 => (tally.draws(), tally.draws()),
                PMethod::Absolute => (tally.reaching_either(), tally.draws()),
                PMethod::SameSign | PMethod::Multilevel | PMethod::Pooled => (tally.reaching(), tally.on_side()),
            };
            row.nes = tally.normalized();
            row.p = (f64::from(reaching) + plan.extra()) / (f64::from(among) + plan.extra());
            row.log2_error = if plan.exhaustive { 0.0 } else { tally.log2_error(reaching) };
        }
    }
}

fn column_of(scores: &ndarray::Array2<f64>, column: usize) -> &[f64] {
    scores.row(column).to_slice().unwrap_or_default()
}

/// Notes what limits the p-values.
fn explain(runs: &[Run], plan: Plan, notes: &mut Notes) {
    let sets_where = |test: fn(&Row) -> bool| {
        (0..runs[0].rows.len()).filter(|&set| runs.iter().any(|run| test(&run.rows[set]))).count()
    };
    let (unknown, bounded) =
        (sets_where(|row| row.p.is_nan()), sets_where(|row| row.p > 0.0 && row.log2_error.is_nan()));
    if unknown > 0 {
        notes.warn(format!(
            "There is no nes or p for {}: the ranking is so skewed that random sets almost never score on the same \
             side. Centre the scores on 0, or set side to \"up\" or \"down\".",
            count(unknown, "set")
        ));
    }
    if bounded > 0 {
        notes.info(format!(
            "For {}, the true p is below the one shown, and log2_error is NA. Lower min_p to estimate smaller \
             p-values.",
            count(bounded, "set")
        ));
    }
    if plan.permute == Permute::Genes || plan.p_method == PMethod::Pooled {
        return;
    }
    let made = runs[0].tallies[0].draws();
    if (made as usize) < plan.draws {
        let dropped = count(plan.draws - made as usize, "permutation");
        notes.info(format!("Dropped {dropped} in which the variable is confounded with the rest of the design."));
    }
    let most_on_side = runs.iter().flat_map(|run| &run.tallies).map(Tally::on_side).max().unwrap_or(0);
    let least = 1.0 / (f64::from(if plan.p_method == PMethod::Absolute { made } else { most_on_side }) + plan.extra());
    let text = format!("With {}, the smallest possible p is {}.", plan.describe_draws(), rounded(least));
    match (least > 0.01, plan.exhaustive) {
        (false, _) => notes.info(text),
        (true, true) => notes.warn(format!("{text} With so few samples, set permute to \"rotations\".")),
        (true, false) => notes.warn(format!("{text} Ask for more permutations.")),
    }
}
