//! The null of rotated samples: each draw ranks the genes by the moderated t of one rotation, and walks every set.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result};
use setwise_stats::{membership::Membership, rotation::Rotations, walk::LANES};

use super::{Scores, Walks};
use crate::{
    models::{
        differential::Effects,
        enrichment::{
            Plan, Ranked, Score,
            ranking::{Experiment, Rule},
        },
        rotation::{Block, Rotatable},
    },
    run::{
        exec::{Matrix, Runner, Task},
        job::Job,
    },
};

/// Draws in a block: enough to repay sending it the effects.
const BLOCK: usize = 3 * LANES;

pub(in crate::models::enrichment) struct Rotated {
    genes: Rotatable,
    task: Rotate,
}

#[derive(Serialize, Deserialize)]
struct Rotate {
    rotations: Rotations,
    is_signed_p: bool,
    walks: Walks,
}

impl Rotated {
    pub fn new(
        job: &mut Job,
        ranked: &Ranked,
        experiment: &Experiment,
        sets: &Membership,
        plan: Plan,
        exponents: &[f64],
    ) -> Result<Self> {
        let Experiment { cohort, design, rule: Rule::Model(model, _, score) } = experiment else {
            return Err(Error::internal("a metric was rotated"));
        };
        let genes = Rotatable::new(job, cohort, design, &ranked.rows, model.trend())?;
        let rotations = genes.rotations.clone();
        let task = Rotate {
            rotations: if *score == Score::Effect { rotations.of_effects() } else { rotations },
            is_signed_p: *score == Score::SignedP,
            walks: Walks { sets: sets.clone(), exponents: exponents.to_vec(), side: plan.side },
        };
        Ok(Self { genes, task })
    }

    pub async fn draw(
        &self,
        runner: Runner<'_>,
        stage: &str,
        draws: Range<usize>,
        take: impl FnMut(Scores),
    ) -> Result<()> {
        runner.each(stage, &self.task, self.genes.blocks(draws, BLOCK), take).await
    }
}

impl Task for Rotate {
    type Block = Block;
    type Output = Scores;

    fn run(&self, (draws, Matrix(effects)): Block) -> Scores {
        let statistics = self.rotations.statistics(effects.view(), draws.clone());
        let score = |statistic: Vec<f64>| {
            if !self.is_signed_p {
                return statistic;
            }
            let df = Some(vec![self.rotations.statistic_df; statistic.len()]);
            Score::SignedP.of_relabelled(&Effects { statistic, df, ..Effects::default() })
        };
        self.walks.score(draws.end, statistics.columns().into_iter().map(|draw| score(draw.to_vec())))
    }
}
