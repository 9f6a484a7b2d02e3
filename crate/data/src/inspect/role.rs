//! Judges a file's role: by its name where that settles it, and otherwise by its columns.

use setwise_report::Notes;

use super::{
    Piece,
    evidence::{Evidence, is_about_genes},
};
use crate::{
    Corrections, Role, read,
    source::{base_name, extension},
    table::{Frame, Table},
    text::{Extent, Text},
};

/// A file with more text than this is judged by its head.
const LARGEST_WHOLE: u64 = 8 << 20;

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

/// All of the table, unless it is large or damaged: then its head.
pub(super) fn whole_table(head: &Text, corrections: &Corrections) -> Option<Table> {
    let expansion = if head.source.name().ends_with(".gz") && head.worksheet.is_none() { 4 } else { 1 };
    let read = || Table::read(&head.source, corrections, Extent::Whole, &mut Notes::default()).ok();
    let whole = (expansion * head.source.size() <= LARGEST_WHOLE).then(read).flatten();
    whole.or_else(|| Table::parse(head, corrections, Extent::Head).ok())
}

/// `table` is the file's head, and `frame` is made from it.
pub(super) fn recognise(head: &Text, table: &Table, frame: &Frame, corrections: &Corrections) -> Role {
    match extension(head.source.name()).as_str() {
        "gmt" | "gmx" | "grp" => return Role::Sets,
        "rnk" => return Role::Ranks,
        "chip" => return Role::Chip,
        "gct" | "res" | "pcl" => return Role::Expression,
        _ if read::is_cls(&head.text) => return Role::Samples,
        // A series of RNA-seq has no values, and only describes its samples.
        _ if table.rows[0].cell(0).starts_with("!Series") => {
            return if table.rows.iter().filter(|row| !row.is_comment()).nth(1).is_some() {
                Role::Expression
            } else {
                Role::Samples
            };
        }
        _ => {}
    }
    let role = Evidence::new(head, frame).role(corrections);
    // Further rows cannot overturn genes beside their values, and these are the large files.
    if matches!(role, Role::Expression | Role::Ranks) && is_about_genes(head, frame) {
        return role;
    }
    let whole = whole_table(head, corrections).map(|table| Frame::new(table, Frame::has_titles));
    whole.map_or(role, |frame| Evidence::new(head, &frame).role(corrections))
}
