//! Finds the genes of a ranking, also where each of several comparisons has its own column of them.

use rustc_hash::FxHashSet;
use setwise_report::Result;

use super::{blocks::CLUSTER, columns::comparison_of};
use crate::{
    Corrections,
    table::{
        Frame, Kind, mostly,
        names::{self, Names},
        number::is_blank,
    },
};

const LOCAL_ID: Names = Names("id idref probe probeid probeset probesetid testid");
const GENE_WORDS: Names = Names("names name n gene genes symbol genesymbol genename geneid id");

/// The column of genes. R alters the row names of tables that it stacks, so another column has the true ones; GEO2R and
/// Cuffdiff start with identifiers that mean nothing elsewhere.
pub fn id_column(frame: &Frame, corrections: &Corrections) -> Result<usize> {
    let first = frame.id_column(corrections)?;
    if corrections.id_column.is_some() {
        return Ok(first);
    }
    let header = &frame.header[first];
    let is_local = LOCAL_ID.has(header) && !frame.column(first).any(names::is_evident_gene);
    let symbols = frame.find(names::SYMBOL).filter(|&at| frame.kinds[at] == Kind::Text && !frame.is_prose(at));
    let is_original = |&column: &usize| {
        let mut pairs = frame.column(first).zip(frame.column(column));
        (header.is_empty() || names::ROW_NAMES.has(header))
            && pairs.all(|(name, gene)| !gene.is_empty() && name.contains(gene))
    };
    let original = || {
        frame
            .id_columns()
            .into_iter()
            .filter(|&at| at != first && names::names_genes(&frame.header[at]))
            .find(is_original)
    };
    Ok(symbols.filter(|_| is_local || frame.find(CLUSTER).is_some()).or_else(original).unwrap_or(first))
}

/// The column of genes that goes with the column `value`, and a column of second identifiers for the same rows.
///
/// That is `id`, unless tables stand side by side, each in its own order.
pub(super) fn columns_beside(frame: &Frame, id: usize, value: Option<usize>) -> (usize, Option<usize>) {
    let lists = gene_lists(frame, id);
    let Some(value) = value.filter(|_| lists.len() > 1) else { return (id, frame.second_id(id)) };
    let comparison = comparison_of(&frame.header[value]).filter(|name| !name.is_empty());
    let named_alike = |&column: &usize| {
        let rest = GENE_WORDS.at_an_end(&frame.header[column]).map(|(_, rest)| names::key(rest));
        comparison.is_some() && rest == comparison
    };
    let before = lists.iter().copied().rfind(|&column| column < value);
    let after = lists.iter().copied().find(|&column| column > value);
    let genes_come_last = frame.numeric_columns().all(|column| lists.last() > Some(&column));
    let nearest = if genes_come_last { after.or(before) } else { before.or(after) };
    (lists.iter().copied().find(named_alike).or(nearest).unwrap_or(id), None)
}

/// `id`, and the other columns that list genes of its kind in another order.
fn gene_lists(frame: &Frame, id: usize) -> Vec<usize> {
    let candidates: Vec<usize> = frame.id_columns().into_iter().filter(|&column| column != id).collect();
    let genes: FxHashSet<&str> = frame.column(id).filter(|_| !candidates.is_empty()).collect();
    let ending = |column: usize| GENE_WORDS.at_an_end(&frame.header[column]).filter(|(_, rest)| !rest.is_empty());
    let is_list = |&column: &usize| {
        let cells = || frame.spread(column).zip(frame.spread(id)).filter(|(cell, _)| !is_blank(cell));
        let named_alike = frame.namesakes(id).any(|other| other == column)
            || ending(id).zip(ending(column)).is_some_and(|(one, other)| one.0 == other.0 && one.0 == "names");
        let is_shuffled = |(cell, own): (&str, &str)| cell != own && genes.contains(cell);
        (named_alike && cells().any(|(cell, own)| cell != own)) || mostly(cells(), is_shuffled)
    };
    let mut lists: Vec<usize> = candidates.into_iter().filter(is_list).chain([id]).collect();
    lists.sort_unstable();
    lists
}
