//! Whether a set's difference would hold in other samples: its mean t, less that of all genes, against rotations.
//!
//! Each set's statistic is divided by the root mean square of its own draws, and compared with the draws of all the sets.

use std::{ops::Range, rc::Rc};

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{enrichment::PooledTail, membership::Membership, rotation::Rotations};

use super::evidence::Test;
use crate::{
    models::{
        enrichment::Ranked,
        rotation::{Block, Rotatable},
    },
    run::cache::Hashed,
    run::{
        exec::{Matrix, Task},
        job::Job,
    },
    study::{cohort::Cohort, design::Design},
};

const STAGE: &str = "Rotating the samples";
/// Statistics in a block: enough to repay sending it the effects.
const BLOCK: usize = 128;
/// The most null statistics that are held while their root mean squares are found. Later draws are only counted.
const MAX_KEPT: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Rotate {
    /// One for each part of the effects.
    rotations: Vec<Rotations>,
    sets: Membership,
}

impl Rotate {
    /// Draws by sets, from each part's genes by statistics. With several to a draw, it is the root of their sum of squares.
    fn compare(&self, parts: impl Iterator<Item = Array2<f64>>) -> Array2<f64> {
        let mut means = parts.map(|statistics| self.sets.relative_means(statistics.view()));
        let by_set = if let [only] = &self.rotations[..]
            && only.tested() == 1
        {
            means.next().expect("there is a part")
        } else {
            let squares = |(means, rotations): (Array2<f64>, &Rotations)| {
                let shape = (means.nrows(), means.ncols() / rotations.tested(), rotations.tested());
                means.pow2().into_shape_with_order(shape).expect("whole draws").sum_axis(Axis(2))
            };
            means.zip(&self.rotations).map(squares).reduce(|sum, part| sum + part).expect("there is a part").sqrt()
        };
        by_set.t().as_standard_layout().into_owned()
    }
}

impl Task for Rotate {
    type Block = Vec<Block>;
    type Output = Matrix;

    fn run(&self, parts: Vec<Block>) -> Matrix {
        let rotate = |((draws, effects), rotations): (Block, &Rotations)| rotations.statistics(effects.0.view(), draws);
        Matrix(self.compare(parts.into_iter().zip(&self.rotations).map(rotate)))
    }
}

/// Tests `sets` of the ranked genes. It also gives the ranked genes by the statistics that were observed.
pub(super) async fn test(
    job: &mut Job<'_>,
    cohort: &Cohort,
    design: &Design,
    ranked: &Ranked,
    sets: &Membership,
    draws: usize,
) -> Result<Rc<(Vec<Test>, Array2<f64>)>> {
    let inputs = (cohort, design, Hashed(&ranked.rows), Hashed(sets), draws);
    job.computed("rotation test", inputs, async |job, (cohort, design, Hashed(rows), Hashed(sets), draws)| {
        let parts = Rotatable::parts(job, cohort, design, rows, cohort.needs_trend())?;
        let task = Rotate { rotations: parts.iter().map(|part| part.rotations.clone()).collect(), sets: sets.clone() };
        let size = (BLOCK / task.rotations.iter().map(Rotations::tested).sum::<usize>()).max(1);
        let blocks = |draws: Range<usize>| {
            let mut each: Vec<_> = parts.iter().map(|part| part.blocks(draws.clone(), size)).collect();
            (0..each[0].len()).map(move |_| each.iter_mut().filter_map(Iterator::next).collect::<Vec<Block>>())
        };
        let kept = draws.min((MAX_KEPT / sets.len()).next_multiple_of(size));
        let first = job.runner().map(STAGE, &task, blocks(0..kept)).await?;
        let squares = first.iter().map(|block| block.0.pow2().sum_axis(Axis(0))).reduce(|sum, part| sum + part);
        let factors =
            squares.expect("there is a draw").mapv(|sum| if sum > 0.0 { (kept as f64 / sum).sqrt() } else { 0.0 });
        let observed: Vec<Array2<f64>> =
            parts.iter().map(|part| part.rotations.observed(part.effects.view())).collect();
        let z = (&task.compare(observed.iter().cloned()).row(0) * &factors).to_vec();

        let magnitudes: Vec<f64> = z.iter().map(|z| z.abs()).collect();
        let mut tail = PooledTail::new(&magnitudes);
        let mut count = |Matrix(block)| {
            for draw in block.rows() {
                tail.add(&draw.iter().zip(&factors).map(|(value, factor)| value.abs() * factor).collect::<Vec<_>>());
            }
        };
        first.into_iter().for_each(&mut count);
        if kept < draws {
            job.runner().each(STAGE, &task, blocks(kept..draws), count).await?;
        }
        let p: Vec<f64> = magnitudes.iter().map(|&magnitude| tail.p(magnitude).0).collect();
        let observed = ndarray::concatenate(Axis(1), &observed.iter().map(|part| part.view()).collect::<Vec<_>>());
        Ok((Test::adjusted(&z, &p), observed.expect("parts have the same genes")))
    })
    .await
}
