//! Whether relabelled samples give a set as many changed genes.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    membership::Membership,
    mixture::{Family, Posteriors},
};

use super::Genes;
use crate::{
    run::{
        exec::{Matrix, Task, block_size, ranges},
        job::Job,
    },
    study::design::Design,
};

/// The most posterior probabilities that are held at a time.
const MAX_BATCH: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Relabel(Posteriors);

impl Task for Relabel {
    type Block = Matrix;
    type Output = Matrix;

    fn run(&self, Matrix(genes): Matrix) -> Matrix {
        Matrix(self.0.of(genes.view()))
    }
}

/// For each set, the share of up to `wanted` relabellings in which its sum is at least the `observed` one.
pub(super) async fn p_values(
    job: &Job<'_>,
    (genes, family): (&Genes, Family),
    design: &Design,
    sets: &Membership,
    observed: &[f64],
    wanted: usize,
) -> Result<Vec<f64>> {
    let relabellings = design.relabellings(wanted, job.recipe.seed);
    let (rows, sets) = sets.compact();
    let samples = design.samples.len();
    let mut reaching = vec![0_u32; sets.len()];
    for batch in ranges(relabellings.count(), (MAX_BATCH / rows.len()).clamp(1, 1000)) {
        let labels = batch.clone().flat_map(|draw| relabellings.get(draw)).map(|donor| design.variable()[donor]);
        let divisions = Array2::from_shape_vec((batch.len(), samples), labels.collect()).expect("a label a sample");
        let task = Relabel(Posteriors::new(family, &genes.fit, divisions));
        let cost = batch.len() as f64 * (50.0 + samples as f64);
        let blocks =
            rows.chunks(block_size(rows.len(), cost)).map(|rows| Matrix(genes.responses.values.select(Axis(0), rows)));
        let mut posteriors = Array2::zeros((0, batch.len()));
        let gather = |Matrix(part)| posteriors.append(Axis(0), part.view()).expect("blocks are alike");
        job.runner().each("Permuting the samples", &task, blocks, gather).await?;
        for ((reaching, sums), observed) in reaching.iter_mut().zip(sets.sums(posteriors.view()).rows()).zip(observed) {
            *reaching += sums.iter().filter(|&&sum| sum >= observed * (1.0 - 1e-7)).count() as u32;
        }
    }
    let extra = f64::from(!relabellings.is_exhaustive());
    Ok(reaching.iter().map(|&count| (f64::from(count) + extra) / (relabellings.count() as f64 + extra)).collect())
}
