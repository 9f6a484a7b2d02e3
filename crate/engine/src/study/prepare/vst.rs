//! DESeq2's variance-stabilising transformation (Anders and Huber 2010), blind to the design.

use setwise_data::Expression;
use setwise_report::{Error, Result};
use setwise_stats::{lanes::take_logs, linear::LinearModel, negbin::Layout, rank};

use super::scale::map_rows;
use crate::{
    run::{citations::Citation, job::Job},
    study::prepare::dispersion::{Counts, TrendShape, size_factors},
};

pub(crate) const VST: Citation = Citation {
    short: "Anders and Huber 2010",
    reference: "Anders S, Huber W (2010). Differential expression analysis for sequence count data. Genome Biology 11, R106.",
};

/// The trend is fitted to this many genes, spread evenly over those with a mean above `LEAST_MEAN`.
const GENES: usize = 1000;
const LEAST_MEAN: f64 = 5.0;

/// Counts on a log2 scale on which their variance no longer depends on their mean.
pub(crate) async fn stabilize(job: &mut Job<'_>, counts: &Expression) -> Result<Expression> {
    let alternative = "Use the step cpm with log instead.";
    let sizes = size_factors(counts, ("The step vst", alternative), &mut job.notes)?;
    if sizes.len() < 2 {
        return Err(Error::new(
            "The step vst learns from the differences between samples, but there is only one.",
            alternative,
        ));
    }
    let mean = |gene| {
        counts.row(gene).iter().zip(&sizes).map(|(count, size)| count.round_ties_even() / size).sum::<f64>()
            / sizes.len() as f64
    };
    let genes = representative(&(0..counts.genes.len()).map(mean).collect::<Vec<_>>());
    let rows =
        |indices: &[usize]| counts.span(&indices.iter().map(|&index| genes[index]).collect::<Vec<_>>(), 0..sizes.len());
    let layout = Layout::new(&LinearModel { blocks: vec![0; sizes.len()], covariates: Vec::new(), variable: None });
    let chosen = Counts { genes: genes.len(), rows: &rows, sizes: &sizes };
    let (means, dispersions) = chosen.own_dispersions(job.runner(), &layout).await?;
    let trend = TrendShape::Parametric.fit(&means, &dispersions, &mut job.notes);

    // The integral of 1/√variance, for a variance of (1 + a1)·μ + a0·μ².
    map_rows(job, counts, |_, row| {
        for (count, size) in row.iter_mut().zip(&sizes) {
            let (linear, square) = (1.0 + trend.excess, trend.floor * count.round_ties_even() / size);
            *count = (linear + 2.0 * square + 2.0 * (square * (linear + square)).sqrt()) / (4.0 * trend.floor);
        }
        take_logs(row, std::f64::consts::LOG2_E);
    })
}

fn representative(means: &[f64]) -> Vec<usize> {
    let expressed: Vec<usize> = rank::order(means).into_iter().filter(|&gene| means[gene] > LEAST_MEAN).collect();
    if expressed.len() < GENES {
        return (0..means.len()).filter(|&gene| means[gene] > 0.0).collect();
    }
    let step = (expressed.len() - 1) as f64 / (GENES - 1) as f64;
    (0..GENES).map(|number| expressed[(1.0 + number as f64 * step).round_ties_even() as usize - 1]).collect()
}
