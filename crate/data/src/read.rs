//! Readers of users' files, one for each role. Every refusal names the file.

mod by_hand;
mod cls;
mod genes;
mod geo;
mod go;
mod maps;
mod matrix;
mod obo;
mod outline;
mod pairing;
pub(crate) mod proteins;
mod ranks;
mod sets;
mod sheet;

pub(crate) use by_hand::count_paired;
pub use by_hand::{sheet, sheet_file, unpaired};
pub(crate) use cls::is_cls;
pub(crate) use genes::is_numbered;
pub use genes::{genes, universe};
pub(crate) use go::Layout as GoLayout;
pub use go::{Measured, go_annotation};
pub(crate) use maps::{BAND, LENGTH, PROBE};
pub use maps::{chip, columns, cytobands, lengths};
pub use matrix::{Block, Builder, Chunk, Chunks, ExpressionFile, are_genes, expression, open_expression};
pub(crate) use matrix::{is_file_sheet, is_market};
pub(crate) use obo::is_obo;
pub use obo::ontology;
pub(crate) use outline::{Outline, PAIRS, outline};
pub use ranks::ranks;
pub(crate) use ranks::{Columns as RankColumns, EFFECT, P, P_ADJUSTED};
pub use sets::sets;
pub(crate) use sets::{DIRECTION, Layout as SetLayout, WEIGHT, mode};
use setwise_report::Result;
pub use sheet::SheetFile;

use crate::Source;

/// Runs a reader, and names the file in its refusal.
fn naming<T>(source: &Source, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|error| error.in_file(source.name()))
}
