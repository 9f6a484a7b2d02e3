//! GSVA's first stage: the cumulative distribution (CDF) of its gene at each value, gathered by sample.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use setwise_data::Batch;
use setwise_report::{Result, packed};
use setwise_stats::{
    kernel::{Estimator, Kernel},
    linalg::push_column,
    rank::Sorter,
};

use crate::{
    models::scores::Input,
    run::exec::{Runner, Task, block_size},
};

/// One sample's CDF values.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Sample {
    /// In the sparse regime, the genes that are not zero here, in increasing order. Otherwise empty.
    #[serde(with = "packed")]
    pub genes: Vec<u32>,
    /// A CDF value for each of those genes, or else for every gene.
    #[serde(with = "packed")]
    pub cdfs: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Cdf {
    kernel: Kernel,
    #[serde(skip)]
    estimator: OnceLock<Estimator>,
}

/// Rows of any lengths, end to end.
#[derive(Default, Serialize, Deserialize)]
struct Rows {
    lengths: Vec<usize>,
    #[serde(with = "packed")]
    values: Vec<f64>,
}

impl Task for Cdf {
    type Block = Rows;
    type Output = Rows;

    fn run(&self, mut rows: Rows) -> Rows {
        let (estimator, mut sorter) = (self.estimator.get_or_init(|| Estimator::new(self.kernel)), Sorter::default());
        let mut rest = &mut rows.values[..];
        for &length in &rows.lengths {
            estimator.apply(rest.split_off_mut(..length).expect("the lengths add up"), &mut sorter);
        }
        rows
    }
}

/// The CDF values of every sample. With `sparse`, zeros take no part and no room.
pub(super) async fn by_sample(
    runner: Runner<'_>,
    input: &Input<'_>,
    kernel: Kernel,
    sparse: bool,
) -> Result<Vec<Arc<Sample>>> {
    let (expression, genes) = (input.expression, input.genes);
    let mut entries = vec![if sparse { 0 } else { genes.len() }; input.samples()];
    for &gene in genes.iter().filter(|_| sparse) {
        expression.non_zero(gene).0.iter().for_each(|&sample| entries[sample as usize] += 1);
    }
    let length = entries.iter().map(|&count| count as f64).sum::<f64>() / genes.len() as f64;
    let room = |&count: &usize| Sample {
        genes: Vec::with_capacity(if sparse { count } else { 0 }),
        cdfs: Vec::with_capacity(count),
    };
    let mut samples: Vec<Sample> = entries.iter().map(room).collect();

    let per_pair = match kernel {
        Kernel::Gaussian => 0.3,
        Kernel::Poisson => 5.0,
        Kernel::Step => 0.0,
    };
    // A block should stay in the cache, yet bring each of many samples more than a few values.
    let tallest = (2e5 / length).max(48.0) as usize;
    let height = block_size(genes.len(), length * (30.0 + per_pair * length)).min(tallest);
    let blocks = genes.chunks(height).map(|genes| {
        let mut rows = Rows { lengths: Vec::new(), values: Vec::with_capacity(genes.len() * length as usize) };
        for row in genes.iter().map(|&gene| if sparse { expression.non_zero(gene).1 } else { expression.row(gene) }) {
            rows.lengths.push(row.len());
            rows.values.extend_from_slice(&row);
        }
        rows
    });
    let (mut merged, mut batch) = ((0..).zip(genes), Batch::new(samples.len()));
    let transpose = |rows: Rows| {
        if sparse {
            let mut cdfs = &rows.values[..];
            for (&length, (gene, &row)) in rows.lengths.iter().zip(&mut merged) {
                let cdfs = cdfs.split_off(..length).expect("the lengths add up");
                if add_gene(&mut batch, gene, &expression.non_zero(row).0, cdfs) {
                    hand_out(&mut batch, &mut samples);
                }
            }
        } else {
            for (column, sample) in samples.iter_mut().enumerate() {
                push_column(&mut sample.cdfs, &rows.values[column..], entries.len(), |cdf| cdf);
            }
        }
    };
    runner
        .each("Estimating each gene's distribution", &Cdf { kernel, estimator: OnceLock::new() }, blocks, transpose)
        .await?;
    hand_out(&mut batch, &mut samples);
    Ok(samples.into_iter().map(Arc::new).collect())
}

/// Returns whether the batch is full.
#[inline(never)]
fn add_gene(batch: &mut Batch, gene: u32, samples: &[u32], cdfs: &[f64]) -> bool {
    samples.iter().zip(cdfs).fold(false, |_, (&sample, &cdf)| batch.push(sample, gene, cdf))
}

#[inline(never)]
fn hand_out(batch: &mut Batch, samples: &mut [Sample]) {
    batch.drain(|sample, genes, cdfs| {
        samples[sample].genes.extend_from_slice(genes);
        samples[sample].cdfs.extend_from_slice(cdfs);
    });
}
