//! The stage that resolves small p-values: a block for each weight, size and side that has any.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    enrichment::{
        Side,
        tail::{Estimate, Null, Target},
        weights,
    },
    membership::Membership,
    random::stream,
};

use super::{Plan, Ranked, Run};
use crate::run::exec::{Runner, Task};

/// A p that rests on this many null scores is precise enough as it was counted.
const ENOUGH_REACHING: u32 = 25;

/// The sets that share a null.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Group {
    run: usize,
    size: usize,
    is_bottom: bool,
}

#[derive(Serialize, Deserialize)]
struct Resolve {
    /// For each run, the weight at each rank.
    weights: Vec<Vec<f64>>,
    two_sided: bool,
    min_p: f64,
    seed: u64,
}

impl Task for Resolve {
    type Block = (Group, Vec<Target>);
    type Output = Vec<Estimate>;

    fn run(&self, (Group { run, size, is_bottom }, targets): Self::Block) -> Vec<Estimate> {
        let mut weights = self.weights[run].clone();
        if is_bottom {
            weights.reverse();
        }
        let random = stream(self.seed, "multilevel", &[size as u64, is_bottom.into()]);
        Null { weights: &weights, size, two_sided: self.two_sided }.estimate(&targets, self.min_p, &random)
    }
}

/// Replaces every counted p that rests on too few null scores.
pub(super) async fn refine(
    runner: Runner<'_>,
    ranked: &Ranked,
    sets: &Membership,
    plan: Plan,
    runs: &mut [Run],
) -> Result<()> {
    let mut groups: BTreeMap<Group, (Vec<usize>, Vec<Target>)> = BTreeMap::new();
    for (number, run) in runs.iter().enumerate() {
        for (set, (row, tally)) in run.rows.iter().zip(&run.tallies).enumerate() {
            if tally.reaching() < ENOUGH_REACHING && row.peak.score != 0.0 && !row.p.is_nan() {
                let group = Group { run: number, size: sets.get(set).len(), is_bottom: row.peak.score < 0.0 };
                let side_chance = f64::from(tally.on_side() + 1) / f64::from(tally.draws() + 1);
                let (members, targets) = groups.entry(group).or_default();
                members.push(set);
                targets.push(Target { score: row.peak.score.abs(), side_chance });
            }
        }
    }
    let weights = runs.iter().map(|run| weights(&ranked.scores, run.weight)).collect();
    let task = Resolve { weights, two_sided: plan.side == Side::Both, min_p: plan.min_p, seed: plan.seed };
    let blocks = groups.iter().map(|(group, (_, targets))| (*group, targets.clone()));
    let estimates = runner.map("Resolving small p-values", &task, blocks).await?;
    for ((group, (members, _)), estimates) in groups.iter().zip(estimates) {
        for (&set, Estimate { p, log2_error }) in members.iter().zip(estimates) {
            let row = &mut runs[group.run].rows[set];
            (row.p, row.log2_error) = (p, log2_error);
        }
    }
    Ok(())
}
