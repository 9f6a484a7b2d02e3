//! Finds the columns of a table that name its rows.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Result};

use super::{Frame, Kind, SAMPLED_ROWS, mostly, names, number};
use crate::{Corrections, Setting};

impl Frame {
    /// The columns that could name the rows, the likeliest first.
    pub fn id_columns(&self) -> Vec<usize> {
        let mut ranked: Vec<(u8, usize)> = (0..self.width).filter_map(|at| Some((self.id_rank(at)?, at))).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    fn id_rank(&self, column: usize) -> Option<u8> {
        let header = &self.header[column];
        let cells = || self.column(column).filter(|cell| !number::is_blank(cell)).take(SAMPLED_ROWS);
        let unnamed_first = column == 0 && (header.is_empty() || names::ROW_NAMES.has(header));
        let whole = || cells().all(|cell| !cell.trim_end_matches(".0").contains('.') || !number::is_number(cell));
        let varied = || 2 * cells().collect::<FxHashSet<_>>().len() > cells().count();
        match self.kinds[column] {
            Kind::Text if names::names_genes(header) || unnamed_first => Some(0),
            Kind::Text if names::GENE_ANNOTATION.has(header) || !varied() => Some(4),
            Kind::Text if column == 0 => Some(0),
            Kind::Text => Some(if self.is_prose(column) { 3 } else { 1 }),
            Kind::Numbers if names::names_genes(header) && whole() && !names::are_row_numbers(cells()) => Some(0),
            Kind::Numbers if (names::names_genes(header) || unnamed_first) && whole() => Some(2),
            Kind::Numbers if column == 0 && names::SAMPLE.has(header) => Some(0),
            // The head of a matrix may hold only genes that have no symbol.
            Kind::Empty if names::SYMBOL.has(header) => Some(5),
            _ => None,
        }
    }

    /// The column that names the rows.
    pub fn id_column(&self, corrections: &Corrections) -> Result<usize> {
        let column = self.chosen(corrections.id_column.as_ref())?.or_else(|| self.id_columns().first().copied());
        column.ok_or_else(|| {
            Error::new(
                "No column holds gene identifiers.",
                format!("Add a first column named \"gene\", or choose the {}.", Setting::IdColumn),
            )
        })
    }

    /// The column to fall back on for a row whose identifier in `id` is unknown. Symbols serve best.
    pub fn second_id(&self, id: usize) -> Option<usize> {
        let names_genes = |&column: &usize| {
            let holds_genes = || self.spread(column).any(|cell| !cell.contains(' ') && names::is_evident_gene(cell));
            column != id
                && (names::names_genes(&self.header[column]) || holds_genes())
                && !names::are_row_numbers(self.column(column))
                && !self.is_prose(column)
        };
        let candidates = self.id_columns().into_iter().filter(names_genes);
        candidates.min_by_key(|&column| !names::SYMBOL.has(&self.header[column]))
    }

    /// Whether a column holds descriptions. Several genes joined by `///` are not that.
    pub fn is_prose(&self, column: usize) -> bool {
        let cells = self.spread(column).filter(|cell| !number::is_blank(cell));
        mostly(cells, |cell| cell.contains(' ') && !cell.contains("///"))
    }
}
