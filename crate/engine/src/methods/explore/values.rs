//! The log values that are explored. They are no part of the recipe, and they do not depend on the design.

use setwise_data::{Columns, Expression, Scale, Values};
use setwise_report::{Result, words::count};
use setwise_stats::describe::{Moments, median};

use crate::{
    run::job::Job,
    study::{
        cohort::Cohort,
        prepare::{self, Takes},
    },
};

/// A gene of bulk counts is used if two samples have so many reads of it,
const FEWEST_READS: f64 = 10.0;
/// unless that leaves fewer genes than this.
const ENOUGH_GENES: usize = 50;

/// The cohort's `samples` on a log scale and without gaps, and sentences that say how they got there.
pub(super) async fn on_log_scale(job: &mut Job<'_>, cohort: &Cohort, samples: &[usize]) -> Result<(Cohort, String)> {
    let matrix = &cohort.expression;
    let mut genes: Vec<usize> = (0..matrix.genes.len()).collect();
    let mut how = String::new();
    if matrix.scale == Scale::Counts && cohort.columns == Columns::Cells {
        let cells = cohort.select(&genes, samples);
        how.push_str("Each cell's counts were scaled to the median total, and taken as log2(count + 1).");
        return Ok((cells.with_values(log_of_cells(Expression::clone(&cells.expression)), "log"), how));
    }
    if matrix.scale == Scale::Counts {
        let is_read = |gene: &usize| matrix.row(*gene).iter().filter(|&&count| count >= FEWEST_READS).nth(1).is_some();
        let read: Vec<usize> = genes.iter().copied().filter(is_read).collect();
        if read.len() >= ENOUGH_GENES {
            how = format!(
                "The {} with {FEWEST_READS} reads in at least two samples were used.",
                count(read.len(), "gene")
            );
            genes = read;
        }
    }
    let is_whole = genes.len() == matrix.genes.len() && samples.len() == matrix.samples.len();
    let part = if is_whole { cohort.clone() } else { cohort.select(&genes, samples) };
    let logged = prepare::apply(&mut job.fork(), part, &[], Takes::UnfilteredLog).await?;
    how += &prepare::describe(&logged.steps[cohort.steps.len()..]).0;
    let Some(filled) = with_gaps_filled(&logged.expression) else { return Ok((logged, how)) };
    how.push_str(
        " Of the genes with a value in at least half the samples, missing values were set to the gene's mean.",
    );
    Ok((logged.with_values(filled, "filled"), how))
}

fn log_of_cells(mut counts: Expression) -> Expression {
    let totals = counts.column_sums();
    let usual = median(totals.iter().copied());
    let convert = |count: &mut f64, cell: usize| *count = libm::log2(1.0 + *count * usual / totals[cell]);
    match &mut counts.values {
        Values::Dense(matrix) => matrix.indexed_iter_mut().for_each(|((_, cell), count)| convert(count, cell)),
        Values::Sparse(sparse) => {
            sparse.values.iter_mut().zip(&sparse.columns).for_each(|(count, &cell)| convert(count, cell as usize));
        }
    }
    Expression { scale: Scale::Log, ..counts }
}

/// `None` if the genes without a gap are enough: a quarter of those that could be filled in.
fn with_gaps_filled(matrix: &Expression) -> Option<Expression> {
    if !matrix.has_gaps() {
        return None;
    }
    let samples: Vec<usize> = (0..matrix.samples.len()).collect();
    let moments: Vec<Moments> = (0..matrix.genes.len()).map(|gene| Moments::of(&matrix.row(gene))).collect();
    let genes: Vec<usize> = (0..moments.len()).filter(|&gene| 2 * moments[gene].count >= samples.len()).collect();
    if 4 * moments.iter().filter(|own| own.count == samples.len()).count() >= genes.len() {
        return None;
    }
    let mut values = matrix.block(&genes, &samples);
    for (mut row, &gene) in values.rows_mut().into_iter().zip(&genes) {
        row.mapv_inplace(|value| if value.is_nan() { moments[gene].mean } else { value });
    }
    Some(Expression::new(
        genes.iter().map(|&gene| matrix.genes[gene].clone()).collect(),
        matrix.samples.clone(),
        values,
    ))
}
