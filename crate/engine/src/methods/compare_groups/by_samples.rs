//! Whether a set's difference would hold in other samples: its mean t, less that of all genes, against rotations.
//!
//! Each set's statistic is divided by the root mean square of its own draws, and compared with the draws of all the sets.

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{enrichment::PooledTail, membership::Membership, rotation::Rotations};

use super::evidence::Test;
use crate::{
    cohort::Cohort,
    design::Design,
    enrichment::Enriched,
    exec::{Matrix, Task},
    job::Job,
    rotation::{Block, Rotatable},
};

const STAGE: &str = "Rotating the samples";
/// Draws in a block: enough to repay sending it the effects.
const BLOCK: usize = 128;
/// The most null statistics that are held while their root mean squares are found. Later draws are only counted.
const MAX_KEPT: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Rotate {
    rotations: Rotations,
    sets: Membership,
}

impl Task for Rotate {
    type Block = Block;
    /// Draws by sets.
    type Output = Matrix;

    fn run(&self, (draws, Matrix(effects)): Block) -> Matrix {
        let by_set = self.sets.relative_means(self.rotations.statistics(effects.view(), draws).view());
        Matrix(by_set.t().as_standard_layout().into_owned())
    }
}

/// Tests the sets of `enriched`, whose ranking is limma's.
pub(super) async fn test(
    job: &mut Job<'_>,
    cohort: &Cohort,
    design: &Design,
    enriched: &Enriched,
    draws: usize,
) -> Result<Vec<Test>> {
    let sets = &enriched.sets.members;
    let key = job.key(&(&enriched.ranked.key, crate::cache::digest(sets), draws, job.recipe.seed));
    let make = async |job: &mut Job<'_>| {
        let genes = Rotatable::new(job, cohort, design, &enriched.ranked.rows, cohort.needs_trend())?;
        let task = Rotate { rotations: genes.rotations.clone(), sets: sets.clone() };
        let kept = draws.min((MAX_KEPT / sets.len()).next_multiple_of(BLOCK));
        let first = job.runner().map(STAGE, &task, genes.blocks(0..kept, BLOCK)).await?;
        let squares = first.iter().map(|block| block.0.pow2().sum_axis(Axis(0))).reduce(|sum, part| sum + part);
        let factors =
            squares.expect("there is a draw").mapv(|sum| if sum > 0.0 { (kept as f64 / sum).sqrt() } else { 0.0 });
        let z =
            (&sets.relative_means(genes.rotations.observed(genes.effects.view()).view()).column(0) * &factors).to_vec();

        let magnitudes: Vec<f64> = z.iter().map(|z| z.abs()).collect();
        let mut tail = PooledTail::new(&magnitudes);
        let mut count = |Matrix(block)| {
            for draw in block.rows() {
                tail.add(&draw.iter().zip(&factors).map(|(value, factor)| value.abs() * factor).collect::<Vec<_>>());
            }
        };
        first.into_iter().for_each(&mut count);
        if kept < draws {
            job.runner().each(STAGE, &task, genes.blocks(kept..draws, BLOCK), count).await?;
        }
        Ok(Test::adjusted(&z, &magnitudes.iter().map(|&magnitude| tail.p(magnitude).0).collect::<Vec<_>>()))
    };
    Ok(job.cached("rotation test", key, make).await?.to_vec())
}
