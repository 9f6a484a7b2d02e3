//! RNK files, and the result tables of DESeq2, edgeR, limma, Seurat and Scanpy.

use setwise_report::{Error, Notes, Result, words::listed};

use super::naming;
use crate::{
    Corrections, RankColumn, Ranks, Reading, Source,
    interner::Interner,
    table::{
        Frame, Kind, Table,
        names::{self, Names},
        number::is_blank,
        quoted,
    },
    text::Extent,
};

const STATISTIC: Names =
    Names("stat t statistic waldstat waldstats waldstatistic wald tstat tstatistic tvalue teststat z zscore scores");
pub(crate) const EFFECT: Names = Names(
    "log2foldchange logfc avglog2fc avglogfc log2fc logfoldchanges logfoldchange lfc log2ratio logratio effect \
     avgdiff estimate",
);
pub(crate) const P: Names = Names("pvalue pval p pvals pvalues rawp");
pub(crate) const P_ADJUSTED: Names =
    Names("padj adjpval fdr pvaladj pvalsadj padjusted padjust adjp adjpvalue adjustedpvalue qvalue qval fdrpvalue");
const SCORE: Names = Names("score metric rankmetric rankingmetric signedp");
const CLUSTER: Names = Names("cluster contrast comparison group celltype");

/// Reads a ranking or a differential expression table.
pub fn ranks(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Ranks> {
    naming(source, || {
        let mut frame = frame(Table::read(source, corrections, Extent::Whole, notes)?);
        frame.check_rows()?;
        let id = id_column(&frame, corrections)?;
        frame.body.retain(|row| !names::is_summary(row.cell(id)) && !row.is_footnote());
        keep_one_cluster(&mut frame, id, corrections, notes)?;
        let named = [STATISTIC, EFFECT, P, P_ADJUSTED]
            .map(|names| frame.find(names).or_else(|| find_after_prefix(&frame, names)));
        let score = score_column(&frame, id, &named, corrections)?;
        let used: Vec<usize> = named.into_iter().chain([score]).flatten().collect();
        let notation = frame.notation(&used, notes)?;
        let read =
            |column: usize| Ok(RankColumn { name: frame.title(column), values: frame.numbers(column, notation)? });
        let [statistic, effect, p, p_adjusted] = named.map(|column| column.map(read).transpose());
        let ranks = Ranks {
            genes: frame.column(id).map(|gene| if is_blank(gene) { "" } else { gene }.to_owned()).collect(),
            score: score.map(read).transpose()?,
            statistic: statistic?,
            effect: effect?,
            p: p?,
            p_adjusted: p_adjusted?,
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

/// The one column whose header is one of these names after the name of a comparison, as in `TvsN_pvalue`.
fn find_after_prefix(frame: &Frame, names: Names) -> Option<usize> {
    let has_name = |header: &str| {
        // In p_val_adj and adj.P.Val, what comes first is no prefix.
        let taken = [STATISTIC, EFFECT, P, P_ADJUSTED].iter().any(|names| names.has(header));
        let ending = header
            .rsplit_once(['_', '.', ' '])
            .filter(|(start, end)| end.len() > 1 && !start.to_lowercase().contains("adj"));
        !taken && ending.is_some_and(|(_, end)| names.has(end))
    };
    Reading::of(frame.numeric_columns().filter(|&column| has_name(&frame.header[column]))).one()
}

/// Seurat alters the row names of a table of several clusters, and keeps the true ones in `gene`.
pub(super) fn id_column(frame: &Frame, corrections: &Corrections) -> Result<usize> {
    match frame.find(CLUSTER).and(frame.find(names::SYMBOL)) {
        Some(column) if corrections.id_column.is_none() => Ok(column),
        _ => frame.id_column(corrections),
    }
}

fn score_column(
    frame: &Frame,
    id: usize,
    named: &[Option<usize>; 4],
    corrections: &Corrections,
) -> Result<Option<usize>> {
    let is_value = |&column: &usize| {
        column != id
            && frame.kinds[column] == Kind::Numbers
            && !names::names_genes(&frame.header[column])
            && !(column == 0 && names::are_row_numbers(frame.column(0)))
    };
    let numeric: Vec<usize> = (0..frame.width).filter(is_value).collect();
    match (frame.chosen(corrections.value_column.as_ref())?, numeric.as_slice()) {
        (Some(column), _) | (None, &[column]) => Ok(Some(column)),
        (None, []) => Err(Error::new(
            "The genes have no scores: a ranking needs a second column of numbers.",
            "Add the scores, or give the file as a gene list and test it for over-representation (ora).",
        )),
        _ if named[0].is_none() && frame.find(SCORE).is_some() => Ok(frame.find(SCORE)),
        _ if named[..3].iter().any(Option::is_some) => Ok(None),
        _ => Err(Error::new(
            format!("Several columns could be the score: {}.", listed(numeric.iter().map(|&at| frame.title(at)))),
            "Set `value_column` to the one that ranks the genes.",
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
        return Err(Error::new(cause, format!("Set `cluster` to one of {}.", listed(&clusters))));
    }
    frame.body.retain(|row| row.cell(column) == chosen);
    let text = format!("The table holds a ranking for each {title} ({}); {chosen} was used.", listed(&clusters));
    match corrections.cluster {
        Some(_) => notes.info(text),
        None => notes.warn(format!("{text} Set `cluster` for another.")),
    }
    Ok(())
}

fn check_probabilities(p: &RankColumn, frame: &Frame) -> Result<()> {
    let Some(row) = p.values.iter().position(|&p| !p.is_nan() && !(0.0..=1.0).contains(&p)) else { return Ok(()) };
    let cause = format!("{} is {}, but a p-value lies between 0 and 1.", p.name, p.values[row]);
    Err(Error::new(cause, "Correct the cell, or rename the column if it holds something else.")
        .at_line(frame.body[row].line))
}
