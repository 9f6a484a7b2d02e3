//! Gene lists, typed, pasted or as one column of a table.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Notes, Result, words::listed};

use super::naming;
use crate::{
    Corrections, Source,
    source::base_name,
    table::{Frame, Kind, Row, Table, mostly, names, number::is_blank},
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

/// Every word, less a heading and what prose, R or Python put around a list.
fn words(rows: &[Row]) -> Vec<String> {
    let rows = rows.iter().filter(|row| !row.is_comment() && !row.cell(0).starts_with('>'));
    let lines: Vec<String> = rows.map(|row| row.filled().collect::<Vec<_>>().join(" ")).collect();
    let is_phrase = |line: &String| line.contains(' ') && line.contains(char::is_lowercase);
    let is_heading = |first: &String| {
        names::names_genes(first)
            || first == "x"
            || first.ends_with(':')
            || (lines.len() > 2 && is_phrase(first) && !lines[1..].iter().any(|line| line.contains(' ')))
    };
    let mut genes = Vec::new();
    for line in lines.iter().skip(usize::from(lines.first().is_some_and(is_heading))) {
        let is_counter = |word: &str| {
            word.ends_with(['.', ')', ']']) && word.trim_matches(['[', ']', '(', ')', '.']).parse::<u32>().is_ok()
        };
        let line = line.split_once(' ').filter(|(first, _)| is_counter(first)).map_or(line.as_str(), |(_, rest)| rest);
        let words = line
            .trim_start_matches("c(")
            .split([',', ';', ' ', '、', '，'])
            // clusterProfiler joins genes with slashes. One slash may be part of a name.
            .flat_map(|word| word.splitn(if word.matches('/').count() > 1 { usize::MAX } else { 1 }, '/'))
            .filter(|word| !["and", "&"].contains(word));
        genes.extend(
            words.map(|word| word.trim_end_matches('.').trim_matches(['"', '\'', '[', ']', '(', ')', '•']).to_owned()),
        );
    }
    genes
}

/// Whether a list stands beside its row numbers, as R and pandas save it. Those would pass for Entrez IDs.
pub(crate) fn is_numbered(frame: &Frame) -> bool {
    frame.width == 2 && frame.header[0].is_empty() && names::are_row_numbers(frame.column(0))
}

/// Whether the rows are those of a table, of which one column holds the genes, rather than lines of genes.
fn is_table(frame: &Frame, spaced: bool) -> bool {
    let named = frame.header.iter().any(|header| names::names_genes(header));
    let regular = frame.body.len() > 1 && frame.body.iter().all(|row| row.cells.len() == frame.width);
    let described = !spaced && mostly(frame.column(1), |cell| cell.contains(' '));
    let mixed =
        frame.kinds.contains(&Kind::Numbers) && frame.kinds.contains(&Kind::Text) && (!spaced || frame.body.len() > 3);
    mostly(&frame.body, |row| row.filled().count() > 1)
        && ((named && (regular || !spaced)) || (regular && (mixed || described)))
}

/// The identifiers of a list, with any repeats.
pub(super) fn list(table: Table, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<String>> {
    let mut genes = words(&table.rows);
    let spaced = table.delimiter == b' ';
    let frame = Frame::new(table, Frame::has_titles);
    let numbered = corrections.id_column.is_none() && is_numbered(&frame);
    if numbered || corrections.id_column.is_some() || is_table(&frame, spaced) {
        let column = if numbered { 1 } else { frame.id_column(corrections)? };
        notes.info(format!("The gene list is a table; the genes were taken from {}.", frame.title(column)));
        genes = frame.column(column).map(str::to_owned).collect();
    }
    genes.retain(|gene| !is_blank(gene));
    if genes.is_empty() {
        return Err(Error::new("The list holds no genes.", "Give one gene on each line."));
    }
    Ok(genes)
}
