//! The positive and the negative controls of a benchmark.

use rand::{RngExt, seq::index};
use rustc_hash::FxHashSet;
use setwise_report::{
    Error, Result,
    words::{count, listed},
};
use setwise_stats::random::stream;

use crate::{
    models::enrichment::{Options, Ranked},
    run::job::Job,
    study::sets::{Limits, Sets},
};

pub(super) struct Controls {
    /// The positives and then the negatives, as indices in the ranking.
    pub sets: Sets,
    pub positives: usize,
    are_random: bool,
}

impl Controls {
    /// The recipe's `sets`, against its `negative_sets` or else `random` random ones.
    pub async fn new(job: &mut Job<'_>, ranked: &Ranked, options: &Options, random: usize) -> Result<Self> {
        let (genes, inputs) = (&ranked.genes, job.recipe.inputs.clone());
        let (mut sets, limits) = (ranked.sets(job, options).await?, options.sizes.limits().short_of(genes.len()));
        let (positives, are_random) = (sets.len(), inputs.negative_sets.is_empty());
        let negatives = if are_random {
            job.reserve(random as f64 * (limits.min + limits.max) as f64)?;
            random_sets(random, genes.len(), limits, job.recipe.seed)
        } else {
            let given = job.gene_sets("negative_sets", &inputs.negative_sets, genes).await?;
            job.match_signed(&given, genes, crate::study::signs::Signs::SPLIT).await?
        };
        let all = job.gene_sets("sets", &inputs.sets, genes).await?;
        let taken: FxHashSet<&String> = all.sets.iter().map(|set| &set.name).collect();
        let both: Vec<&String> = negatives.names.iter().filter(|name| taken.contains(name)).collect();
        if !both.is_empty() {
            let cause = format!("The positive and the negative controls both have {}.", listed(both));
            return Err(Error::new(cause, "A set can be only one of the two: take it out of the other, or rename it."));
        }
        let named = |error: Error| Error { cause: format!("Negative controls: {}", error.cause), ..error };
        let negatives = negatives.within(limits, &mut job.notes).map_err(named)?;
        negatives.members.iter().for_each(|members| sets.members.push(members.iter().copied()));
        sets.names.extend(negatives.names);
        Ok(Self { sets, positives, are_random })
    }

    pub fn negatives(&self) -> usize {
        self.sets.len() - self.positives
    }

    /// For a sentence: `12 positive controls against 1,000 random sets`.
    pub fn describe(&self) -> String {
        let negatives = count(self.negatives(), if self.are_random { "random set" } else { "negative control" });
        format!("{} against {negatives}", count(self.positives, "positive control"))
    }
}

fn random_sets(sets: usize, genes: usize, limits: Limits, seed: u64) -> Sets {
    let members = |set: usize| {
        let mut random = stream(seed, "negative control", &[set as u64]);
        let size = random.random_range(limits.min as u32..=limits.max as u32);
        index::sample(&mut random, genes, size as usize).into_iter().map(|gene| gene as u32)
    };
    let names = (1..=sets).map(|number| format!("random_{number}")).collect();
    Sets { names, members: (0..sets).map(members).collect(), ..Sets::default() }
}
