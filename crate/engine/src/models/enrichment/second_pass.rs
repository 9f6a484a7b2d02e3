//! The pass over normalised null scores, for the error rates and for pooled p-values.
//!
//! It goes over the blocks that the first pass kept, and then over the rest, drawn again.

use setwise_report::Result;
use setwise_stats::enrichment::{ErrorRates, PooledTail, Pooling};

use super::{
    Detail, PMethod, Plan, Run,
    null::{Null, Scores},
};
use crate::run::exec::Runner;

/// Counts one run's normalised null scores.
struct Counter {
    rates: Option<ErrorRates>,
    tail: Option<PooledTail>,
    observed: Vec<f64>,
    /// For each column, what normalises a positive and a negative score.
    factors: Vec<[f64; 2]>,
    /// For each column, how many sets it stands for.
    copies: Vec<f64>,
}

impl Counter {
    fn new(run: &Run, plan: Plan, detail: Detail) -> Self {
        let observed: Vec<f64> = run.rows.iter().map(|row| row.nes).collect();
        let columns = run.columns.iter().max().map_or(0, |last| last + 1);
        let mut factors = vec![[0.0; 2]; columns];
        let mut copies = vec![0.0; columns];
        for (tally, &column) in run.tallies.iter().zip(&run.columns) {
            factors[column] = tally.factors();
            copies[column] += 1.0;
        }
        let pooling = if plan.is_by_size() { Pooling::Pooled } else { Pooling::ByDraw };
        let rates = (detail == Detail::Full).then(|| ErrorRates::new(&observed, pooling));
        let tail = (plan.p_method == PMethod::Pooled).then(|| PooledTail::new(&observed));
        Self { rates, tail, observed, factors, copies }
    }

    #[inline(never)]
    fn add(&mut self, scores: &ndarray::Array2<f64>) {
        for draw in scores.columns() {
            let normalize = |(&score, factors): (&f64, &[f64; 2])| score * factors[usize::from(score < 0.0)];
            let normalized: Vec<f64> = draw.iter().zip(&self.factors).map(normalize).collect();
            self.rates.iter_mut().for_each(|rates| rates.add(&normalized, &self.copies));
            self.tail.iter_mut().for_each(|tail| tail.add(&normalized));
        }
    }

    fn finish(self, run: &mut Run, plan: Plan) {
        let rates = self.rates.map(|rates| rates.finish(&self.observed, plan.extra())).unwrap_or_default();
        for (row, rates) in run.rows.iter_mut().zip(rates) {
            (row.fdr_q, row.fwer) = rates;
        }
        let Some(tail) = self.tail else { return };
        for row in run.rows.iter_mut().filter(|row| !row.nes.is_nan()) {
            (row.p, row.log2_error) = tail.p(row.nes);
        }
    }
}

pub(super) async fn count(
    runner: Runner<'_>,
    null: &Null<'_>,
    plan: Plan,
    detail: Detail,
    kept: Vec<Scores>,
    runs: &mut [Run],
) -> Result<()> {
    let mut counters: Vec<Counter> = runs.iter().map(|run| Counter::new(run, plan, detail)).collect();
    let mut add =
        |scores: Scores| counters.iter_mut().zip(scores.by_weight).for_each(|(counter, scores)| counter.add(&scores.0));
    let rest = kept.last().map_or(0, |scores| scores.end)..plan.draws;
    kept.into_iter().for_each(&mut add);
    if !rest.is_empty() {
        null.draw(runner, "Counting false discoveries", rest, add).await?;
    }
    runs.iter_mut().zip(counters).for_each(|(run, counter)| counter.finish(run, plan));
    Ok(())
}
