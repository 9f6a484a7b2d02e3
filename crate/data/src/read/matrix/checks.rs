//! Refuses tables that would parse, but not as the matrix that they mean.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Result, words::listed};

use crate::{
    Setting,
    read::ranks,
    table::{
        Frame, Kind, first_repeat,
        names::{self, Names},
        quoted,
    },
};

/// Checks a table whose rows are named in the column `id`, and whose samples are the columns `values`.
pub(super) fn check(frame: &Frame, id: usize, values: &[usize]) -> Result<()> {
    check_values(frame, values)?;
    check_not_long(frame, id, values)?;
    check_rows_agree(frame, id, values)
}

fn check_values(frame: &Frame, values: &[usize]) -> Result<()> {
    let unnamed = values.iter().find(|&&column| frame.header[column].is_empty()).filter(|_| values.len() > 1);
    match (unnamed, frame.header_line) {
        _ if values.iter().all(|&column| frame.kinds[column] == Kind::Empty) && frame.find(ranks::P).is_some() => {
            Err(Error::new(
                "This is a table of differential expression, with no column for any sample.",
                format!("Use it as a ranking: {}.", Setting::Ranking),
            ))
        }
        _ if values.is_empty() => Err(Error::new(
            format!("No column holds expression values. The first row is {}.", listed(frame.body[0].filled())),
            "Give a table with a row for each gene and a column of numbers for each sample.",
        )),
        (Some(_), None) => Err(Error::new(
            "The first row holds numbers where the samples' names should be.",
            "Add a header row. If those numbers are the names, write \"gene\" above the identifiers.",
        )
        .at_line(frame.body[0].line)),
        (Some(&column), Some(line)) => {
            let error =
                Error::new("This column of numbers has no name.", "Give every sample a name in the header row.");
            Err(error.at_line(line).at_column(column as u32 + 1))
        }
        (None, _) => Ok(()),
    }
}

/// Refuses a table with a row for each gene in each sample, whose rows would otherwise be merged into one sample.
fn check_not_long(frame: &Frame, id: usize, values: &[usize]) -> Result<()> {
    /// What `melt` calls the column of samples, in R and in pandas.
    const MELTED: Names = Names("variable var2");
    let genes = frame.header.iter().position(|header| names::names_genes(header));
    let samples = frame.find(names::SAMPLE).filter(|column| !values.contains(column));
    let repeats = |column: usize| first_repeat(frame.column(column)).is_some();
    let named = genes.zip(samples).is_some_and(|(genes, samples)| repeats(genes) || repeats(samples));
    // A few genes, each under the same few labels.
    let crosses = |labels: usize| {
        let pairs: FxHashSet<_> = frame.column(id).zip(frame.column(labels)).collect();
        pairs.len() == frame.body.len() && 2 * frame.distinct(id).max(frame.distinct(labels)) <= pairs.len()
    };
    let mut texts = (0..frame.width).filter(|&column| column != id && frame.kinds[column] == Kind::Text);
    // With several columns of values, as for replicates, nearly every gene must come under every label.
    let is_complete = |labels: usize| 10 * frame.distinct(id) * frame.distinct(labels) <= 11 * frame.body.len();
    let labels_rows = |column: usize| match values {
        [_] => MELTED.has(&frame.header[column]) || crosses(column),
        _ => crosses(column) && is_complete(column),
    };
    if named || texts.any(labels_rows) {
        let cause = "The table is in long form, with a row for each gene in each sample.";
        return Err(Error::new(cause, "Pivot it so that each sample has a column of its own."));
    }
    Ok(())
}

/// Tables that were pasted side by side keep their columns of genes, which shows if their rows do not line up.
fn check_rows_agree(frame: &Frame, id: usize, values: &[usize]) -> Result<()> {
    let is_among_values =
        |column: &usize| values.first() < Some(column) && values.last() > Some(column) && !values.contains(column);
    for column in frame.namesakes(id).filter(is_among_values) {
        if let Some(row) = frame.body.iter().find(|row| row.cell(column) != row.cell(id)) {
            let (first, other) = (quoted(row.cell(id)), quoted(row.cell(column)));
            let cause = format!("Tables seem to be pasted side by side, and this row is both {first} and {other}.");
            let remedy = "Join them by gene, or give each as a file of its own.";
            return Err(Error::new(cause, remedy).at_line(row.line).at_column(column as u32 + 1));
        }
    }
    Ok(())
}
