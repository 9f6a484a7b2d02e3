//! RNK files, and the result tables of DESeq2, edgeR, limma, Seurat and Scanpy.

mod columns;

pub(crate) use columns::{Columns, EFFECT, P, P_ADJUSTED};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::naming;
use crate::{
    Corrections, RankColumn, Ranks, Setting, Source,
    interner::Interner,
    table::{
        Frame, Kind, Table, mostly,
        names::{self, Names},
        number::{is_blank, is_number},
        quoted,
    },
    text::Extent,
};

const SCORE: Names = Names("score metric rankmetric rankingmetric signedp");
const LOCAL_ID: Names = Names("id idref probe probeid probeset probesetid testid");
const CLUSTER: Names = Names("cluster contrast comparison group celltype");

/// Reads a ranking or a differential expression table.
pub fn ranks(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Ranks> {
    naming(source, || {
        let mut frame = frame(Table::read(source, corrections, Extent::Whole, notes)?);
        frame.check_whole_cells()?;
        frame.check_rows()?;
        let id = id_column(&frame, corrections)?;
        frame.body.retain(|row| !names::is_summary(row.cell(id)) && !row.is_footnote());
        keep_one_cluster(&mut frame, id, corrections, notes)?;
        let chosen = frame.chosen(corrections.value_column.as_ref())?;
        let named = Columns::of(&frame, chosen, notes);
        for column in [named.p, named.p_adjusted].into_iter().flatten() {
            settle_printed_p(&mut frame, column, notes);
        }
        let score = score_column(&frame, id, &named, chosen)?;
        let used: Vec<usize> = named.all().chain(score).collect();
        let notation = frame.notation(&used, notes)?;
        let read = |column: Option<usize>| {
            column.map(|at| Ok(RankColumn { name: frame.title(at), values: frame.numbers(at, notation)? })).transpose()
        };
        let ranks = Ranks {
            genes: frame.column(id).map(|gene| if is_blank(gene) { "" } else { gene }.to_owned()).collect(),
            score: read(score)?,
            statistic: read(named.statistic)?,
            effect: read(named.effect)?.or(read(named.fold_change)?.map(logarithms)),
            p: read(named.p)?,
            p_adjusted: read(named.p_adjusted)?,
        };
        ranks.p.as_ref().map_or(Ok(()), |p| check_probabilities(p, &frame))?;
        Ok(ranks)
    })
}

/// The table, whose first row is a header unless it is a gene with a garbled score.
pub(super) fn frame(table: Table) -> Frame {
    let is_garbled = |cell: &str| cell.matches(char::is_numeric).count() > cell.matches(char::is_alphabetic).count();
    Frame::new(table, |first, kinds| {
        let is_data = names::is_evident_gene(first.cell(0)) || (first.cells.len() == 2 && is_garbled(first.cell(1)));
        // pandas heads unnamed columns with their numbers.
        let numbered = first.cells == ["0", "1"] || first.cell(0).is_empty();
        numbered || (Frame::has_titles(first, kinds) && (!is_data || names::names_genes(first.cell(0))))
    })
}

/// The column of genes. Seurat alters the row names of a table of several clusters, and keeps the true ones in `gene`;
/// GEO2R and Cuffdiff start with identifiers that mean nothing elsewhere.
pub(super) fn id_column(frame: &Frame, corrections: &Corrections) -> Result<usize> {
    let first = frame.id_column(corrections)?;
    let is_local = LOCAL_ID.has(&frame.header[first]) && !frame.column(first).any(names::is_evident_gene);
    let is_prose = |column: usize| mostly(frame.column(column), |cell| cell.contains(' ') && !cell.contains("///"));
    let symbols = frame.find(names::SYMBOL).filter(|&column| frame.kinds[column] == Kind::Text && !is_prose(column));
    Ok(symbols
        .filter(|_| corrections.id_column.is_none() && (is_local || frame.find(CLUSTER).is_some()))
        .unwrap_or(first))
}

/// Makes numbers of p-values as papers print them: `0.03*` is 0.03, `<0.001` is 0.001, and `>0.05` is 1.
fn settle_printed_p(frame: &mut Frame, column: usize, notes: &mut Notes) {
    let mut bounds = 0;
    for cell in frame.body.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
        let number = cell.trim_start_matches(['<', '≤', '>', '=', ' ']).trim_end_matches(['*', ' ']);
        if number.len() < cell.len() && is_number(number) {
            bounds += usize::from(!cell.starts_with(number));
            *cell = if cell.starts_with('>') { "1" } else { number }.to_owned();
        }
    }
    if bounds > 0 {
        notes.warn(format!(
            "{} has {} in place of a number. \"<0.001\" is read as 0.001 and \">0.05\" as 1, so such genes tie when \
             ranked by p. Give the exact values if you have them.",
            frame.title(column),
            count(bounds, "bound")
        ));
    }
}

/// Fold changes as logarithms. A halving may be written 0.5 or -2; any other negative value shows a logarithm already.
fn logarithms(folds: RankColumn) -> RankColumn {
    let has = |test: fn(f64) -> bool| folds.values.iter().copied().any(test);
    if has(|fold| fold < 0.0) && has(|fold| fold.abs() < 1.0) {
        return folds;
    }
    let values = folds.values.iter().map(|&fold| fold.signum() * libm::log2(fold.abs())).collect();
    RankColumn { name: format!("log2 {}", folds.name), values }
}

fn score_column(frame: &Frame, id: usize, named: &Columns, chosen: Option<usize>) -> Result<Option<usize>> {
    let is_value = |&column: &usize| {
        column != id
            && frame.kinds[column] == Kind::Numbers
            && !names::names_genes(&frame.header[column])
            && !(column == 0 && names::are_row_numbers(frame.column(0)))
    };
    let numeric: Vec<usize> = (0..frame.width).filter(is_value).collect();
    match (chosen, numeric.as_slice()) {
        (Some(column), _) | (None, &[column]) => Ok(Some(column)),
        (None, []) => Err(Error::new(
            "The genes have no scores: a ranking needs a second column of numbers.",
            "Add the scores, or give the file as a gene list and test it for over-representation (ora).",
        )),
        _ if named.statistic.is_none() && frame.find(SCORE).is_some() => Ok(frame.find(SCORE)),
        _ if named.can_rank() => Ok(None),
        _ => Err(Error::new(
            format!("Several columns could be the score: {}.", listed(numeric.iter().map(|&at| frame.title(at)))),
            format!("Choose the one that ranks the genes as the {}.", Setting::ValueColumn),
        )),
    }
}

/// A table that lists its genes again for each cluster is several rankings.
fn keep_one_cluster(frame: &mut Frame, id: usize, corrections: &Corrections, notes: &mut Notes) -> Result<()> {
    let Some(column) = frame.find(CLUSTER) else { return Ok(()) };
    let distinct = |column: usize| {
        let mut names = Interner::default();
        frame.column(column).filter(|name| !is_blank(name)).for_each(|name| _ = names.place(name));
        names.into_names()
    };
    let (clusters, title) = (distinct(column), frame.title(column));
    // A column named `group` may just as well say "up" or "down".
    let repeats = 20 * distinct(id).len() < 19 * frame.column(id).filter(|gene| !is_blank(gene)).count();
    let several = clusters.len() > 1 && (repeats || title.eq_ignore_ascii_case("cluster"));
    let Some(chosen) = corrections.cluster.as_ref().or(clusters.first().filter(|_| several)) else { return Ok(()) };
    if !clusters.contains(chosen) {
        let cause = format!("No row has {title} {}.", quoted(chosen));
        return Err(Error::new(cause, format!("Under {}, choose from {}.", Setting::Comparison, listed(&clusters))));
    }
    frame.body.retain(|row| row.cell(column) == chosen);
    let text = format!("The table holds a ranking for each {title} ({}); {chosen} was used.", listed(&clusters));
    match corrections.cluster {
        Some(_) => notes.info(text),
        None => notes.warn(format!("{text} Choose another under {}.", Setting::Comparison)),
    }
    Ok(())
}

fn check_probabilities(p: &RankColumn, frame: &Frame) -> Result<()> {
    let Some(row) = p.values.iter().position(|&p| !p.is_nan() && !(0.0..=1.0).contains(&p)) else { return Ok(()) };
    let cause = format!("{} is {}, but a p-value lies between 0 and 1.", p.name, p.values[row]);
    Err(Error::new(cause, "Correct the cell, or rename the column if it holds something else.")
        .at_line(frame.body[row].line))
}

/// The clusters or contrasts that a table holds.
pub(super) fn comparisons(frame: &Frame) -> Vec<String> {
    let mut names = Interner::default();
    frame.find(CLUSTER).into_iter().flat_map(|column| frame.column(column)).for_each(|name| _ = names.place(name));
    names.into_names()
}
