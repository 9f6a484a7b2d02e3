//! Gene lists, typed, pasted or as one column of a table.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Notes, Result, words::listed};

use super::naming;
use crate::{
    Corrections, Source,
    source::base_name,
    table::{Frame, Kind, Table, mostly, names, number::is_blank},
    text::Extent,
};

/// Reads a list of genes, each once, in file order.
pub fn genes(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<String>> {
    naming(source, || {
        let mut genes = list(Table::read(source, corrections, Extent::Whole, notes)?, corrections, notes)?;
        let mut seen = FxHashSet::default();
        let repeats: Vec<&String> = genes.iter().filter(|gene| !seen.insert(gene.to_uppercase())).collect();
        if !repeats.is_empty() {
            let file = base_name(source.name());
            notes.info(format!("Genes listed more than once in {file} count once: {}.", listed(repeats)));
        }
        let mut seen = FxHashSet::default();
        genes.retain(|gene| seen.insert(gene.clone()));
        Ok(genes)
    })
}

/// The identifiers of a list, with any repeats.
pub(super) fn list(table: Table, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<String>> {
    let spaced = table.delimiter == b' ';
    let rows: Vec<_> = table.rows.iter().filter(|row| !row.is_comment() && !row.cell(0).starts_with('>')).collect();
    let titled = rows.first().is_some_and(|first| names::names_genes(&first.cells.join(" ")));
    let words = rows.iter().skip(usize::from(titled)).flat_map(|row| row.filled());
    let words = words.flat_map(|cell| cell.split([',', ';', ' ', '、', '，']));
    let words = words.map(|word| word.trim_matches(['"', '\'', '[', ']', '•']).trim_end_matches('.'));
    let mut genes: Vec<String> = words.map(str::to_owned).collect();

    let wide = rows.len() > 1 && mostly(&rows, |row| row.filled().count() > 1);
    let frame = Frame::new(table, Frame::has_titles);
    let named = frame.header.iter().any(|header| names::names_genes(header));
    let regular = frame.body.iter().all(|row| row.cells.len() == frame.width);
    let mixed = regular && frame.kinds.contains(&Kind::Numbers) && frame.kinds.contains(&Kind::Text);
    if corrections.id_column.is_some() || (wide && (named || (mixed && (!spaced || frame.body.len() > 3)))) {
        let column = frame.id_column(corrections)?;
        notes.info(format!("The gene list is a table; the genes were taken from {}.", frame.title(column)));
        genes = frame.column(column).map(str::to_owned).collect();
    }
    genes.retain(|gene| !is_blank(gene));
    if genes.is_empty() {
        return Err(Error::new("The list holds no genes.", "Give one gene on each line."));
    }
    Ok(genes)
}
