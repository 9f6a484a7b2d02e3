//! The steps that change the scale of any values, and the two ways in which a step rewrites a matrix.

use setwise_data::{Expression, Scale, Setting, Values};
use setwise_report::{
    Error, Result,
    words::{listed, rounded},
};
use setwise_stats::{
    describe::{mean, median},
    normalize::equalize_quantiles,
};

use super::Sentence;
use crate::{
    recipe::steps::{CenterSamples, Log2},
    run::{citations::Citation, exec::ranges, job::Job},
};

pub(crate) const QUANTILES: Citation = Citation {
    short: "Bolstad et al. 2003",
    reference: "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). A comparison of normalization methods for high \
                density oligonucleotide array data based on variance and bias. Bioinformatics 19, 185-193.",
};

impl Log2 {
    pub fn apply(&self, job: &mut Job, values: &Expression) -> Result<Expression> {
        if values.scale == Scale::Log {
            return Err(Error::new(
                "The step log2 would take logarithms of values that are on a log scale already.",
                format!("Take the step out. If the values are not logged, set the file's {}.", Setting::Scale),
            ));
        }
        let stored = values.stored();
        let floor = self.floor.unwrap_or(f64::NEG_INFINITY);
        let has_unstored = (stored.len() as f64) < cells(values);
        let least = stored.iter().copied().fold(if has_unstored { 0.0 } else { f64::INFINITY }, f64::min);
        if least.max(floor) + self.offset <= 0.0 {
            return Err(Error::new(
                format!("The step log2 cannot take the logarithm of {} + {}.", rounded(least), self.offset),
                "Raise its offset, or give it a floor.",
            ));
        }
        let log = |value: f64| libm::log2(if value < floor { floor } else { value } + self.offset);
        if self.offset == 1.0 && floor <= 0.0 {
            map_stored(job, values, |_, _, value| log(value))
        } else {
            map_rows(job, values, |_, row| row.iter_mut().for_each(|value| *value = log(*value)))
        }
    }

    pub(super) fn describe(&self) -> Sentence {
        let floor =
            self.floor.map(|floor| format!(", after raising those below {floor} to {floor}")).unwrap_or_default();
        let offset = if self.offset == 0.0 { String::new() } else { format!(" + {}", self.offset) };
        (format!("Values were transformed to log2(x{offset}){floor}."), None)
    }
}

pub(super) fn unlog_counts(job: &mut Job, logs: &Expression) -> Result<Expression> {
    if logs.scale != Scale::Log || logs.stored().iter().any(|value| !value.is_nan() && !(0.0..50.0).contains(value)) {
        return Err(Error::new(
            "The step unlog_counts needs values of log2(count + 1), and these are not.",
            "Take it out.",
        ));
    }
    map_stored(job, logs, |_, _, log| (libm::exp2(log) - 1.0).round())
}

pub(super) fn quantile_normalize(job: &mut Job, values: &Expression) -> Result<Expression> {
    job.reserve(values.stored().len() as f64 + cells(values))?;
    let mut matrix = values.dense().into_owned();
    let too_few = |column: ndarray::ArrayView1<f64>| column.iter().filter(|value| !value.is_nan()).nth(1).is_none();
    if let Some(sample) = matrix.columns().into_iter().position(too_few) {
        return Err(Error::new(
            format!(
                "The step quantile_normalize needs two values in every sample, and {} has fewer.",
                values.samples[sample]
            ),
            "Leave it out with the step keep_samples (names, exclude).",
        ));
    }
    equalize_quantiles(&mut matrix);
    Ok(Expression::new(values.genes.clone(), values.samples.clone(), matrix))
}

impl CenterSamples {
    pub fn apply(&self, job: &mut Job, values: &Expression) -> Result<Expression> {
        let shifts = if self.ratios { median_ratios(job, values)? } else { by_sample(values, median) };
        map_rows(job, values, |_, row| row.iter_mut().zip(&shifts).for_each(|(value, shift)| *value -= shift))
    }

    pub(super) fn describe(&self) -> Sentence {
        let shift = if self.ratios { "median difference from the rows' means" } else { "median" };
        (format!("Each sample's {shift} was subtracted from it."), None)
    }
}

/// Each sample's median difference from the rows' means: over the complete rows, or over those seen in most samples
/// if few are complete.
fn median_ratios(job: &mut Job, values: &Expression) -> Result<Vec<f64>> {
    const ENOUGH_ROWS: usize = 100;
    let samples = values.samples.len();
    let seen: Vec<usize> =
        (0..values.genes.len()).map(|row| values.row(row).iter().filter(|value| !value.is_nan()).count()).collect();
    let least =
        if seen.iter().filter(|&&seen| seen == samples).count() < ENOUGH_ROWS { samples / 2 + 1 } else { samples };
    let rows: Vec<usize> = (0..seen.len()).filter(|&row| seen[row] >= least).collect();
    let means: Vec<f64> = rows.iter().map(|&row| mean(values.row(row).iter().copied())).collect();
    let shifts = by_sample(values, |column| median(rows.iter().zip(&means).map(|(&row, mean)| column[row] - mean)));
    let unmatched = listed(values.samples.iter().zip(&shifts).filter(|(_, shift)| shift.is_nan()).map(|pair| pair.0));
    if !unmatched.is_empty() {
        job.notes.warn(format!("These samples share no row with most others, and were not centred: {unmatched}."));
    }
    Ok(shifts.into_iter().map(|shift| if shift.is_nan() { 0.0 } else { shift }).collect())
}

/// A summary of each sample's values. Only a few columns are expanded at a time.
pub(crate) fn by_sample<T>(values: &Expression, mut summarise: impl FnMut(Vec<f64>) -> T) -> Vec<T> {
    let (genes, mut summaries): (Vec<usize>, _) = ((0..values.genes.len()).collect(), Vec::new());
    for samples in ranges(values.samples.len(), 16) {
        summaries.extend(values.span(&genes, samples).columns().into_iter().map(|column| summarise(column.to_vec())));
    }
    summaries
}

fn cells(values: &Expression) -> f64 {
    values.genes.len() as f64 * values.samples.len() as f64
}

/// A dense copy in which `change` has rewritten each gene's row. The caller sets its scale, if that is not log.
pub(super) fn map_rows(job: &mut Job, values: &Expression, change: impl Fn(usize, &mut [f64])) -> Result<Expression> {
    job.reserve(values.stored().len() as f64 + cells(values))?;
    let mut matrix = values.dense().into_owned();
    for (gene, row) in matrix.rows_mut().into_iter().enumerate() {
        change(gene, row.into_slice().expect("rows are contiguous"));
    }
    Ok(Expression::new(values.genes.clone(), values.samples.clone(), matrix))
}

/// A copy, stored as before, with `change(gene, sample, value)` for each value. That must leave 0 as it is.
pub(super) fn map_stored(
    job: &mut Job,
    values: &Expression,
    change: impl Fn(usize, usize, f64) -> f64,
) -> Result<Expression> {
    let Values::Sparse(sparse) = &values.values else {
        return map_rows(job, values, |gene, row| {
            row.iter_mut().enumerate().for_each(|(sample, value)| *value = change(gene, sample, *value));
        });
    };
    job.reserve(3.0 * sparse.values.len() as f64)?;
    let mut changed = setwise_data::Sparse {
        starts: vec![0],
        columns: Vec::with_capacity(sparse.columns.len()),
        values: Vec::with_capacity(sparse.values.len()),
    };
    for gene in 0..values.genes.len() {
        let (samples, row) = sparse.row(gene);
        let entries = samples.iter().zip(row).map(|(&sample, &value)| (sample, change(gene, sample as usize, value)));
        for (sample, value) in entries.filter(|entry| entry.1 != 0.0) {
            changed.columns.push(sample);
            changed.values.push(value);
        }
        changed.starts.push(changed.values.len());
    }
    Ok(Expression {
        genes: values.genes.clone(),
        samples: values.samples.clone(),
        values: Values::Sparse(changed),
        scale: Scale::Log,
    })
}
