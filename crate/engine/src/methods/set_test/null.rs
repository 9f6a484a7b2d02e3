//! The permutation distribution of each set's statistic.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Notes, Result, packed,
    words::{count, grouped, listed, rounded},
};
use setwise_stats::{
    linalg::push_column,
    refit::Shuffled,
    relabel::Relabellings,
    screen::{self, Screen},
    tails::count_tails,
};

use super::{
    aggregate::Aggregator,
    genes::{GeneFits, Statistics},
};
use crate::run::exec::{Runner, Task, block_size, ranges};

/// Relabellings worked on at a time: their statistics should stay in the processor's cache.
const BATCH: usize = screen::WIDTH;
/// About how many null statistics are kept for histograms, over all the sets.
const KEPT_VALUES: usize = 1_000_000;

/// How the samples are relabelled.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Scheme {
    relabellings: Relabellings,
    /// The scheme in words: `5,000 random shuffles of the labels within 2 strata`.
    pub words: String,
}

impl Scheme {
    /// Chooses the scheme and gives an account of it. It refuses if nothing can be shuffled.
    pub fn new(genes: &GeneFits, samples: &[String], wanted: usize, seed: u64, notes: &mut Notes) -> Result<Self> {
        let (design, variable) = (&genes.design, &genes.contrast.variable);
        let (relabellings, what) = match genes.statistics.refit.shuffled() {
            Shuffled::Variable => (design.relabellings(wanted, seed), variable.as_str()),
            Shuffled::Residuals => {
                let labels: Vec<f64> = (0..design.samples.len()).map(|sample| sample as f64).collect();
                (Relabellings::new(&design.strata, &labels, wanted, seed), "the residuals (Freedman-Lane)")
            }
        };
        if relabellings.arrangements() <= 1.0 {
            return Err(Error::new(
                format!(
                    "There is nothing to permute: among samples that agree in {}, {variable} never varies.",
                    listed(design.terms())
                ),
                "Adjust for fewer factors, or set permutations to 0 for the normal approximation alone.",
            ));
        }
        let mut sizes = vec![0; design.strata.iter().max().map_or(0, |last| last + 1)];
        design.strata.iter().for_each(|&stratum| sizes[stratum] += 1);
        let alone = design.samples.iter().zip(&design.strata).filter(|&(_, &stratum)| sizes[stratum] == 1);
        let alone: Vec<&String> = alone.map(|(&sample, _)| &samples[sample]).collect();
        if !alone.is_empty() {
            notes.info(format!("Alone in a stratum, and so fitted but never permuted: {}.", listed(alone)));
        }

        let strata =
            if sizes.len() > 1 { format!("within {} strata", grouped(sizes.len())) } else { "over all samples".into() };
        let words = if relabellings.is_exhaustive() {
            format!("all {} of {what} {strata}", count(relabellings.count(), "arrangement"))
        } else {
            format!("{} of {what} {strata}", count(wanted, "random shuffle"))
        };
        let scheme = Self { relabellings, words };
        let least = scheme.p(u32::from(scheme.relabellings.is_exhaustive()));
        let floor = format!("{} in one tail and {} in both", rounded(least), rounded(Tails::two_sided(least)));
        notes.info(format!("The p-values come from {}. The smallest possible is {floor}.", scheme.words));
        if Tails::two_sided(least) > 0.01 {
            let remedy =
                if scheme.relabellings.is_exhaustive() { "this design allows no more" } else { "ask for more" };
            notes.warn(format!("There are too few permutations for any p to reach 0.01; {remedy}."));
        }
        Ok(scheme)
    }

    /// The p of a tail that holds so many of the relabellings. Random ones are joined by the observed labelling.
    fn p(&self, in_tail: u32) -> f64 {
        let observed = f64::from(!self.relabellings.is_exhaustive());
        (f64::from(in_tail) + observed) / (self.relabellings.count() as f64 + observed)
    }

    /// Compares each set's `observed` statistic with those of every relabelling.
    pub async fn test(
        &self,
        runner: Runner<'_>,
        genes: &GeneFits,
        mut sets: Aggregator,
        observed: &[f64],
    ) -> Result<Null> {
        let (used, compact) = sets.members.compact();
        let statistics = genes.statistics.only(&used).map_or(Arc::clone(&genes.statistics), |fewer| {
            sets.members = compact;
            Arc::new(fewer)
        });
        let span = |&statistic: &f64| [-1e-9, 1e-9].map(|slack| statistic + slack * statistic.abs().max(1.0));
        let total = self.relabellings.count();
        let kept = (KEPT_VALUES / observed.len()).max(200).min(total);
        let size = block_size(total, statistics.cost() + sets.cost()).next_multiple_of(BATCH);
        let (relabellings, spans) = (self.relabellings.clone(), observed.iter().map(span).collect());
        let task = Permute { statistics, sets, relabellings, spans, kept, screening: OnceLock::new() };

        let (mut in_tails, mut values) = (vec![[0; 2]; observed.len()], Vec::with_capacity(kept * observed.len()));
        let merge = |tally: Tally| {
            add_counts(in_tails.as_flattened_mut(), tally.in_tails.as_flattened());
            values.extend_from_slice(&tally.values);
        };
        runner.each("Permuting the samples", &task, ranges(total, size), merge).await?;
        let tails =
            in_tails.iter().map(|&[lower, upper]| Tails { lower: self.p(lower), upper: self.p(upper) }).collect();
        Ok(Null { tails, values: Array2::from_shape_vec((kept, observed.len()), values).map_err(Error::internal)? })
    }
}

#[inline(never)]
fn add_counts(all: &mut [u32], some: &[u32]) {
    all.iter_mut().zip(some).for_each(|(all, some)| *all += some);
}

/// A set's p in each tail.
#[derive(Clone, Copy)]
pub(crate) struct Tails {
    pub lower: f64,
    pub upper: f64,
}

impl Tails {
    pub const MISSING: Self = Self { lower: f64::NAN, upper: f64::NAN };

    pub fn p(self) -> f64 {
        Self::two_sided(self.lower.min(self.upper))
    }

    fn two_sided(one_tail: f64) -> f64 {
        (2.0 * one_tail).clamp(0.0, 1.0)
    }
}

/// What the permutations found.
pub(super) struct Null {
    pub tails: Vec<Tails>,
    /// The statistics of some of the relabellings: relabellings by sets.
    pub values: Array2<f32>,
}

#[derive(Serialize, Deserialize)]
struct Permute {
    statistics: Arc<Statistics>,
    sets: Aggregator,
    relabellings: Relabellings,
    /// For each set, the values that count as equal to the observed one.
    spans: Vec<[f64; 2]>,
    /// How many of the first relabellings to give the statistics of.
    kept: usize,
    #[serde(skip)]
    screening: OnceLock<Option<Screening>>,
}

/// What spares most of the work in the usual test, that of sums of t.
struct Screening {
    screen: Screen,
    spans: Vec<[f64; 2]>,
    largest_set: usize,
}

#[derive(Serialize, Deserialize)]
struct Tally {
    /// For each set, the relabellings at or below the observed statistic, and those at or above it.
    #[serde(with = "packed")]
    in_tails: Vec<[u32; 2]>,
    #[serde(with = "packed")]
    values: Vec<f32>,
}

impl Task for Permute {
    type Block = Range<usize>;
    type Output = Tally;

    fn run(&self, block: Range<usize>) -> Tally {
        let mut tally = Tally { in_tails: vec![[0; 2]; self.spans.len()], values: Vec::new() };
        for first in block.clone().step_by(BATCH) {
            let batch = first..block.end.min(first + BATCH);
            let kept = self.kept.saturating_sub(first).min(batch.len());
            let relabellings: Vec<_> = batch.map(|index| self.relabellings.get(self.number(index))).collect();
            if kept == 0 && self.count_by_screen(&relabellings, &mut tally.in_tails).is_some() {
                continue;
            }
            let genes = self.statistics.centred(&relabellings);
            let null = self.sets.of_rows(genes.view(), (kept == 0).then_some(&self.spans));
            count_tails(null.view(), &self.spans, &mut tally.in_tails);
            let all = null.as_slice().expect("row-major");
            (0..kept)
                .for_each(|column| push_column(&mut tally.values, &all[column..], null.ncols(), |value| value as f32));
        }
        tally
    }
}

impl Permute {
    /// `None` if the screen cannot serve this batch.
    fn count_by_screen(&self, relabellings: &[Vec<usize>], tails: &mut [[u32; 2]]) -> Option<()> {
        let prepare = || {
            let largest_set = self.sets.members.iter().map(<[u32]>::len).max()?;
            Some(Screening {
                spans: self.sets.spans_of_sums(&self.spans)?,
                screen: self.statistics.screen()?,
                largest_set,
            })
        };
        let Screening { screen, spans, largest_set } = self.screening.get_or_init(prepare).as_ref()?;
        let exact = |one: usize| self.statistics.centred(&relabellings[one..=one]).into_raw_vec_and_offset().0;
        screen.rough(&self.statistics.refit, relabellings, *largest_set)?.count_tails(
            &self.sets.members,
            spans,
            tails,
            &exact,
        );
        Some(())
    }

    /// Arrangements are numbered in order, so they are visited in long strides to make the first few a fair sample.
    fn number(&self, index: usize) -> usize {
        const PRIME_ABOVE_ANY_COUNT: u64 = 2_654_435_761;
        (index as u64 * PRIME_ABOVE_ANY_COUNT % self.relabellings.count() as u64) as usize
    }
}
