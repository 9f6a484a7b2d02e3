//! The steps that correct counts for the depth of sequencing, and for the length of genes.

use setwise_data::Expression;
use setwise_report::{
    Error, Result,
    words::{count, grouped, listed},
};
use setwise_stats::{describe::mean, lanes::take_logs};

use super::{
    Sentence,
    counts::{TMM, library_sizes},
    scale::{map_rows, map_stored},
};
use crate::{
    recipe::steps::{PerMillion, Scaling},
    run::job::Job,
};

impl PerMillion {
    pub async fn cpm(&self, job: &mut Job<'_>, counts: &Expression) -> Result<Expression> {
        let sizes = self.effective_sizes(job, counts, "The step cpm").await?;
        self.divide(job, counts, &sizes, |_| 1.0)
    }

    pub async fn rpkm(&self, job: &mut Job<'_>, counts: &Expression) -> Result<Expression> {
        let sizes = self.effective_sizes(job, counts, "The step rpkm").await?;
        let (counts, lengths) = with_lengths(job, counts).await?;
        self.divide(job, &counts, &sizes, |gene| lengths[gene] / 1000.0)
    }

    async fn effective_sizes(&self, job: &mut Job<'_>, counts: &Expression, step: &str) -> Result<Vec<f64>> {
        let sizes = library_sizes(counts, step, &mut job.notes)?;
        let factors = self.normalize.factors(job.runner(), counts, &sizes).await?;
        Ok(sizes.iter().zip(factors).map(|(size, factor)| size * factor).collect())
    }

    /// Counts per million of `sizes`, and per unit of each gene's `length`.
    fn divide(
        &self,
        job: &mut Job,
        counts: &Expression,
        sizes: &[f64],
        length: impl Fn(usize) -> f64,
    ) -> Result<Expression> {
        if !self.log {
            return map_stored(job, counts, |gene, sample, count| 1e6 * count / sizes[sample] / length(gene));
        }
        let share = self.prior_count / mean(sizes.iter().copied());
        let logs = map_rows(job, counts, |gene, row| {
            let scale = 1e6 / (1.0 + 2.0 * share) / length(gene);
            row.iter_mut().zip(sizes).for_each(|(count, size)| *count = (*count / size + share) * scale);
            take_logs(row, std::f64::consts::LOG2_E);
        })?;
        if logs.stored().iter().any(|value| value.is_infinite()) {
            return Err(Error::new("Some counts are 0, which has no logarithm.", "Set prior_count above 0."));
        }
        Ok(logs)
    }

    pub(super) fn describe(&self, unit: &str) -> Sentence {
        let unit = if self.log { format!("log2 {unit} (prior count {})", self.prior_count) } else { unit.into() };
        match self.normalize {
            Scaling::Tmm => (format!("Counts were converted to {unit} after TMM normalisation ({TMM})."), Some(TMM)),
            Scaling::None => (format!("Counts were converted to {unit}."), None),
        }
    }
}

pub(super) async fn tpm(job: &mut Job<'_>, counts: &Expression) -> Result<Expression> {
    let (counts, lengths) = with_lengths(job, counts).await?;
    library_sizes(&counts, "The step tpm", &mut job.notes)?;
    let rates = map_stored(job, &counts, |gene, _, count| count / lengths[gene])?;
    drop(counts);
    let totals = rates.column_sums();
    map_stored(job, &rates, |_, sample, rate| 1e6 * rate / totals[sample])
}

/// The genes that have a length, and those lengths.
async fn with_lengths(job: &mut Job<'_>, counts: &Expression) -> Result<(Expression, Vec<f64>)> {
    let lengths = job.lengths(&counts.genes).await?;
    let (known, unknown): (Vec<usize>, Vec<usize>) = (0..lengths.len()).partition(|&gene| lengths[gene] > 0.0);
    let examples = listed(unknown.iter().map(|&gene| &counts.genes[gene]));
    let remedy = "Give a table of gene lengths with the same kind of identifier as the matrix.";
    if known.is_empty() {
        return Err(Error::new(format!("No gene has a length: none is known for {examples}."), remedy));
    }
    let dropped =
        format!("Dropped {} of {} for lack of a length", grouped(unknown.len()), count(lengths.len(), "gene"));
    if unknown.len() > known.len() {
        job.notes.warn(format!("{dropped}: {examples}. {remedy}"));
    } else if !unknown.is_empty() {
        job.notes.info(format!("{dropped}: {examples}."));
    }
    let samples: Vec<usize> = (0..counts.samples.len()).collect();
    Ok((counts.select(&known, &samples), known.iter().map(|&gene| lengths[gene]).collect()))
}
