//! Guesses a file's role from its name and its first rows.

use super::Piece;
use crate::{
    Corrections, Role,
    read::{self, SetLayout},
    source::{base_name, extension},
    table::{Frame, Kind, Table, mostly, names},
    text::Text,
};

/// The kind and layout of a file that is no table of its own.
pub(super) fn piece(head: &Text, table: &Table) -> Option<(Piece, &'static str)> {
    let name = base_name(head.source.name()).to_lowercase();
    let first = &table.rows[0];
    if read::is_market(&head.text) {
        Some((Piece::Market, "Matrix Market"))
    } else if name.contains("barcodes") && first.cells.len() == 1 {
        Some((Piece::Market, "10x barcodes"))
    } else if name.contains("features.tsv") || first.cell(2) == "Gene Expression" {
        Some((Piece::Market, "10x features"))
    } else {
        read::is_file_sheet(&head.text).then_some((Piece::Sample, "GDC sample sheet"))
    }
}

pub(super) fn recognise(head: &Text, table: &Table, corrections: &Corrections) -> Role {
    match extension(head.source.name()).as_str() {
        "gmt" | "gmx" | "grp" => Role::Sets,
        "rnk" => Role::Ranks,
        "chip" => Role::Chip,
        "gct" | "res" | "pcl" => Role::Expression,
        _ if read::is_cls(&head.text) => Role::Samples,
        _ if table.rows[0].cell(0).starts_with("!Series") => Role::Expression,
        _ => by_content(head, &Frame::new(table.clone(), Frame::has_titles), corrections),
    }
}

fn by_content(head: &Text, frame: &Frame, corrections: &Corrections) -> Role {
    let name = base_name(head.source.name()).to_lowercase();
    let id = frame.id_column(corrections).unwrap_or(0);
    let numeric: Vec<usize> = frame.numeric_columns().filter(|&column| column != id).collect();
    let texts = frame.kinds.iter().filter(|&&kind| kind == Kind::Text).count();
    let evident = |column: usize| frame.column(column).filter(|cell| names::is_evident_gene(cell)).count();
    let first_row = frame.body.first().filter(|_| frame.header_line.is_none()).map_or(&frame.header, |row| &row.cells);
    let has = |names| first_row.iter().any(|cell| names::Names::has(names, cell));
    let genes_down =
        50 * evident(id) > frame.body.len() || frame.header.get(id).is_some_and(|header| names::SYMBOL.has(header));
    let genes_across = first_row.iter().filter(|cell| names::is_evident_gene(cell)).count() >= 3;
    let holds_genes = (0..frame.width).map(evident).sum::<usize>() >= 3;
    let has_samples = has(names::SAMPLE)
        || ["sample", "pheno", "meta", "clinical", "design", "coldata"].iter().any(|word| name.contains(word));
    let list =
        if ["universe", "background"].iter().any(|word| name.contains(word)) { Role::Universe } else { Role::Genes };

    if !numeric.is_empty()
        && (has(read::P)
            || has(read::P_ADJUSTED)
            || has(read::EFFECT)
            || read::RankColumns::are_differential(first_row))
        && (genes_down || !has_samples)
    {
        Role::Ranks
    } else if frame.width <= 3 && has(read::BAND) && genes_down {
        Role::Cytobands
    } else if numeric.len() == 1 && read::LENGTH.has(&frame.header[numeric[0]]) {
        Role::Lengths
    } else if has(read::PROBE) && has(names::SYMBOL) && numeric.iter().all(|&at| names::names_genes(&frame.header[at]))
    {
        Role::Chip
    } else if frame.width <= 1 || (read::is_numbered(frame) && !has_samples && (holds_genes || frame.header[1] == "x"))
    {
        list
    } else if matches!(SetLayout::recognise(head, corrections), Ok(SetLayout::Pairs))
        && holds_genes
        && numeric.len() <= 2
    {
        Role::Sets
    } else if numeric.is_empty() && holds_genes {
        let is_pasted = head.worksheet.is_none() && !head.text.contains('\t') && frame.body.len() <= 3;
        if is_pasted || has(names::SYMBOL) || (frame.width == 2 && frame.column(0).all(|id| id.starts_with("ENS"))) {
            list
        } else {
            Role::Sets
        }
    } else if numeric.is_empty()
        || (!genes_down && !genes_across && (has_samples || texts > 1) && numeric.len() < 10 * texts.max(1))
    {
        Role::Samples
    } else if numeric.len() == 1 && !is_one_sample(frame, numeric[0]) {
        Role::Ranks
    } else {
        Role::Expression
    }
}

/// Counts are whole and not negative, and featureCounts has the only other single column that is one sample.
fn is_one_sample(frame: &Frame, column: usize) -> bool {
    frame.column(column).all(|cell| !cell.starts_with('-'))
        && mostly(frame.column(column), |cell| cell.parse::<u64>().is_ok())
}
