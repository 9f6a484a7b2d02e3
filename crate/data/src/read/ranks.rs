//! RNK files, and the result tables of DESeq2, edgeR, limma, Seurat, Scanpy, Cuffdiff and their like.

mod agreement;
mod blocks;
mod columns;
mod genes;
mod score;

pub(super) use blocks::comparisons;
pub(crate) use columns::{Columns, EFFECT, P, P_ADJUSTED};
pub(super) use genes::id_column;
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::naming;
use crate::{
    Corrections, RankColumn, Ranks, Source,
    source::base_name,
    table::{
        Frame, Row, Table, mostly,
        names::{self, Names},
        number::{is_blank, is_number},
        quoted,
    },
    text::Extent,
};

/// Reads a ranking or a differential expression table.
pub fn ranks(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Ranks> {
    naming(source, || {
        let mut frame = frame(Table::read(source, corrections, Extent::Whole, notes)?);
        frame.check_whole_cells()?;
        frame.check_rows()?;
        agreement::name_wald_columns(&mut frame, notes);
        let id = id_column(&frame, corrections)?;
        drop_remarks(&mut frame, id, notes);
        blocks::keep_one(&mut frame, id, corrections, notes)?;
        drop_untested(&mut frame, notes);
        let chosen = frame.chosen(corrections.value_column.as_ref())?;
        let named = Columns::of(&frame, chosen, notes);
        for column in [named.p, named.p_adjusted].into_iter().flatten() {
            settle_printed_p(&mut frame, column, notes);
        }
        let score = score::column(&frame, id, &named, chosen)?;
        let mut ranks = values(&frame, &named, score, notes)?;
        ranks.p.as_ref().map_or(Ok(()), |p| check_probabilities(p, &frame))?;
        agreement::reconcile(&mut ranks, notes);
        score::settle(&mut ranks, chosen.is_some(), frame.header_line.is_some(), notes)?;

        let first_value = score.into_iter().chain(named.all()).next().filter(|_| corrections.id_column.is_none());
        let (id, second_id) = genes::columns_beside(&frame, id, first_value);
        let cells = |column: usize| frame.column(column).map(|cell| if is_blank(cell) { "" } else { cell }.to_owned());
        ranks.genes = cells(id).collect();
        ranks.other_ids = second_id.into_iter().flat_map(cells).collect();
        note_columns(&ranks, base_name(source.name()), &frame.title(id), notes);
        Ok(ranks)
    })
}

/// The columns of numbers.
fn values(frame: &Frame, named: &Columns, score: Option<usize>, notes: &mut Notes) -> Result<Ranks> {
    let used: Vec<usize> = named.all().chain(score).collect();
    let notation = frame.notation(&used, notes)?;
    let read = |column: Option<usize>| {
        column.map(|at| Ok(RankColumn { name: frame.title(at), values: frame.numbers(at, notation)? })).transpose()
    };
    // Cuffdiff writes the largest number that there is for infinity.
    let unbounded = |mut column: RankColumn| {
        column
            .values
            .iter_mut()
            .filter(|value| value.abs() > 0.9999 * f64::MAX)
            .for_each(|value| *value *= f64::INFINITY);
        column
    };
    Ok(Ranks {
        score: read(score)?,
        statistic: read(named.statistic)?.map(unbounded),
        effect: read(named.effect)?.map(unbounded).or(read(named.fold_change)?.map(logarithms)),
        p: read(named.p)?.or(read(named.log_p)?.map(probabilities)),
        p_adjusted: read(named.p_adjusted)?,
        ..Ranks::default()
    })
}

fn note_columns(ranks: &Ranks, file: &str, genes: &str, notes: &mut Notes) {
    let columns =
        [("score", &ranks.score), ("statistic", &ranks.statistic), ("effect", &ranks.effect), ("p-value", &ranks.p)];
    let mut taken = vec![format!("the genes from {}", quoted(genes))];
    for (meaning, column) in columns {
        taken.extend(column.as_ref().map(|column| format!("the {meaning} from {}", quoted(&column.name))));
    }
    notes.info(format!("Read {} of {file}: {}.", count(ranks.genes.len(), "row"), listed(taken)));
}

/// Leaves out totals and footnotes.
fn drop_remarks(frame: &mut Frame, id: usize, notes: &mut Notes) {
    let is_remark = |row: &mut Row| names::is_summary(row.cell(id)) || row.is_footnote();
    let remarks: Vec<Row> = frame.body.extract_if(.., is_remark).collect();
    if !remarks.is_empty() {
        let texts = listed(remarks.iter().filter_map(|row| row.filled().next()).map(quoted));
        notes.info(format!("Left out {} of summaries and remarks: {texts}.", count(remarks.len(), "row")));
    }
}

/// Cuffdiff fills the rows that it did not test with a statistic of 0 and a p-value of 1.
fn drop_untested(frame: &mut Frame, notes: &mut Notes) {
    const UNTESTED: [&str; 4] = ["NOTEST", "LOWDATA", "HIDATA", "FAIL"];
    let is_status = |&column: &usize| mostly(frame.spread(column), |cell| cell == "OK" || UNTESTED.contains(&cell));
    let Some(status) = frame.find(Names("status")).filter(is_status) else { return };
    let untested = frame.body.extract_if(.., |row| UNTESTED.contains(&row.cell(status))).count();
    if untested > 0 {
        notes.info(format!("Left out {} whose status is not OK: such genes were not tested.", count(untested, "row")));
    }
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

/// The p-values whose logarithms these are, with either sign.
fn probabilities(logarithms: RankColumn) -> RankColumn {
    let values = logarithms.values.iter().map(|value| libm::exp10(-value.abs())).collect();
    RankColumn { name: format!("p, from {}", logarithms.name), values }
}

fn check_probabilities(p: &RankColumn, frame: &Frame) -> Result<()> {
    let Some(row) = p.values.iter().position(|&p| !p.is_nan() && !(0.0..=1.0).contains(&p)) else { return Ok(()) };
    let cause = format!("{} is {}, but a p-value lies between 0 and 1.", p.name, p.values[row]);
    Err(Error::new(cause, "Correct the cell, or rename the column if it holds something else.")
        .at_line(frame.body[row].line))
}
