//! Marks the significant sets whose enrichment another set explains (Korotkevich 2021).
//!
//! A set explains another if that one is no longer enriched either among the genes outside the first or among those
//! inside it. Each main set costs 200 draws of a null that serves all sizes.

use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    enrichment::{RandomSubset, SAME_SCORE, extremes, weights},
    membership::Membership,
    random::{Stream, stream},
};

use super::Enriched;
use crate::run::exec::{Runner, Task};

const DRAWS: usize = 200;
/// With this many draws reaching a score, its p of (10 + 1)/(200 + 1) is above 0.05.
const UNREMARKABLE: usize = 10;
/// How many sets make their tests at once. One that gains a parent meanwhile has made them in vain.
const BATCH: usize = 16;

/// For each of `significant`, which go from the clearest, the index in that list of the main set that explains it.
pub(crate) async fn parents(
    runner: Runner<'_>,
    enriched: &Enriched,
    significant: &[usize],
) -> Result<Vec<Option<usize>>> {
    let (run, mut parents) = (&enriched.runs[0], vec![None; significant.len()]);
    let task = Explain {
        weights: weights(&enriched.ranked.scores, run.weight),
        sets: enriched.sets.select(significant).members,
        is_bottom: significant.iter().map(|&set| run.rows[set].peak.score < 0.0).collect(),
        seed: enriched.plan.seed,
    };
    let mut next = 0;
    loop {
        let free: Vec<usize> = (0..parents.len()).filter(|&set| parents[set].is_none()).collect();
        let batch: Vec<usize> = free.iter().copied().filter(|&set| set >= next).take(BATCH).collect();
        let Some(last) = batch.last() else { break };
        next = last + 1;
        let stage = format!("Collapsing redundant sets ({next} of {})", parents.len());
        let explained = runner.map(&stage, &task, batch.iter().map(|&set| (set, free.clone()))).await?;
        for (&parent, children) in batch.iter().zip(explained) {
            if parents[parent].is_none() {
                children.into_iter().for_each(|child| _ = parents[child].get_or_insert(parent));
            }
        }
    }
    Ok(parents.iter().map(|&parent| std::iter::successors(parent, |&set| parents[set]).last()).collect())
}

#[derive(Serialize, Deserialize)]
struct Explain {
    weights: Vec<f64>,
    sets: Membership,
    is_bottom: Vec<bool>,
    seed: u64,
}

/// A set on a cut-down ranking, while it may still be enriched there.
struct Trial {
    set: usize,
    size: usize,
    score: f64,
    reaching: usize,
}

impl Task for Explain {
    /// A set, and those that it may explain.
    type Block = (usize, Vec<usize>);
    /// Those that it does.
    type Output = Vec<usize>;

    fn run(&self, (parent, mut others): Self::Block) -> Vec<usize> {
        others.retain(|&other| other != parent);
        let mut inside = vec![false; self.weights.len()];
        self.sets.get(parent).iter().for_each(|&rank| inside[rank as usize] = true);
        for part in [false, true] {
            let mut random = stream(self.seed, "collapse", &[parent as u64, part.into()]);
            let enriched = self.enriched_among(&others, |rank| inside[rank] == part, &mut random);
            others.retain(|other| enriched.binary_search(other).is_err());
        }
        others
    }
}

impl Explain {
    fn score(&self, set: usize, (top, bottom): (f64, f64)) -> f64 {
        if self.is_bottom[set] { -bottom } else { top }
    }

    /// Those of `sets` that have p <= 0.05 in the ranking of the ranks that `keep` allows, in increasing order.
    fn enriched_among(&self, sets: &[usize], keep: impl Fn(usize) -> bool, random: &mut Stream) -> Vec<usize> {
        let (mut weights, mut new_indices) = (Vec::new(), vec![None; self.weights.len()]);
        for rank in (0..self.weights.len()).filter(|&rank| keep(rank)) {
            new_indices[rank] = Some(weights.len() as u32);
            weights.push(self.weights[rank]);
        }
        let trial = |&set: &usize| {
            let ranks: Vec<u32> = self.sets.get(set).iter().filter_map(|&rank| new_indices[rank as usize]).collect();
            let trial =
                || Trial { set, size: ranks.len(), score: self.score(set, extremes(&ranks, &weights)), reaching: 0 };
            (1..weights.len()).contains(&ranks.len()).then(trial)
        };
        let mut trials: Vec<Trial> = sets.iter().filter_map(trial).collect();
        trials.sort_by_key(|trial| trial.size);
        let mut subset = RandomSubset::new(&weights);
        for _ in 0..DRAWS {
            subset.clear();
            for alike in trials.chunk_by_mut(|a, b| a.size == b.size) {
                subset.grow(alike[0].size, random);
                let null = subset.extremes();
                for trial in alike {
                    trial.reaching += usize::from(self.score(trial.set, null) >= trial.score - SAME_SCORE);
                }
            }
            trials.retain(|trial| trial.reaching < UNREMARKABLE);
        }
        let mut enriched: Vec<usize> = trials.iter().map(|trial| trial.set).collect();
        enriched.sort_unstable();
        enriched
    }
}
