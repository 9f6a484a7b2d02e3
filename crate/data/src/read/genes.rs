//! Gene lists, typed, pasted or as one column of a table.

use rustc_hash::FxHashSet;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};

use super::{naming, sets::mark};
use crate::{
    Corrections, Source,
    source::base_name,
    table::{Frame, Kind, Row, Table, mostly, names, number::is_blank},
    text::{Extent, Text, worksheets},
};

/// Reads a list of genes, each once, in file order. Of genes marked true or false, only the true ones are in it.
pub fn genes(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<String>> {
    distinct(source, corrections, Rows::Marked, notes)
}

/// Reads the list of all genes that were measured, each once, in file order.
pub fn universe(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<String>> {
    distinct(source, corrections, Rows::All, notes)
}

/// Which rows of a table belong to a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    All,
    Marked,
}

fn distinct(source: &Source, corrections: &Corrections, rows: Rows, notes: &mut Notes) -> Result<Vec<String>> {
    naming(source, || {
        let text = Text::read(source, corrections, Extent::Whole, notes)?;
        if corrections.worksheet.is_none() && rows == Rows::Marked {
            worksheets::refuse_hidden_rows(source, text.worksheet.as_deref())?;
        }
        let mut genes = list(Table::parse(&text, corrections, Extent::Whole)?, corrections, rows, notes)?;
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
    // Whatever stands above a header is a title.
    let header = lines.iter().take(5).rposition(|line| line.len() > 3 && names::names_genes(line));
    for line in lines.iter().skip(header.map_or(usize::from(lines.first().is_some_and(is_heading)), |line| line + 1)) {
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

/// The column of genes. A first column that only labels them, as a pathway or a cluster does, gives way to the genes.
fn gene_column(frame: &Frame, corrections: &Corrections) -> Result<usize> {
    let first = frame.id_column(corrections)?;
    let header = &frame.header[first];
    let holds_genes = names::names_genes(header) || frame.spread(first).any(names::is_evident_gene);
    Ok(frame.second_id(first).filter(|_| corrections.id_column.is_none() && !holds_genes).unwrap_or(first))
}

/// Whether each gene is followed by true or false, or by 1 or 0, as goseq takes them.
fn has_marks(frame: &Frame) -> bool {
    let marks = || frame.column(1).skip(1).map(mark);
    frame.width == 2
        && marks().all(|mark| mark.is_some())
        && frame.column(1).any(|cell| !is_blank(cell) && mark(cell) == Some(false))
        && frame.column(1).any(|cell| mark(cell) == Some(true))
}

/// The identifiers of a list, with any repeats.
pub(super) fn list(table: Table, corrections: &Corrections, rows: Rows, notes: &mut Notes) -> Result<Vec<String>> {
    let mut genes = words(&table.rows);
    let spaced = table.delimiter == b' ';
    let mut frame = Frame::new(table, Frame::has_titles);
    let marked = has_marks(&frame);
    if marked && rows == Rows::Marked {
        let all = frame.body.len();
        frame.body.retain(|row| mark(row.cell(1)) == Some(true));
        let kept = grouped(frame.body.len());
        let title = frame.title(1);
        notes.info(format!(
            "Only the genes marked as true in {title} are in the list: {kept} of {}.",
            count(all, "row")
        ));
    }
    let numbered = corrections.id_column.is_none() && is_numbered(&frame);
    if numbered || marked || corrections.id_column.is_some() || is_table(&frame, spaced) {
        let column = if numbered { 1 } else { gene_column(&frame, corrections)? };
        notes.info(format!("The gene list is a table; the genes were taken from {}.", frame.title(column)));
        genes = frame.column(column).map(str::to_owned).collect();
    }
    genes.retain(|gene| !is_blank(gene));
    if genes.is_empty() {
        return Err(Error::new("The list holds no genes.", "Give one gene on each line."));
    }
    Ok(genes)
}
