//! Readers of users' files, one for each role. Every refusal names the file.

mod cls;
mod genes;
mod maps;
mod matrix;
mod pairing;
mod ranks;
mod sets;
mod sheet;

pub use genes::genes;
pub use maps::{chip, columns, cytobands, lengths};
pub use matrix::{Block, Builder, Chunk, Chunks, ExpressionFile, expression, open_expression};
pub use ranks::ranks;
pub use sets::sets;
use setwise_report::Result;
pub use sheet::sheet;

use crate::Source;

/// Runs a reader, and names the file in its refusal.
fn naming<T>(source: &Source, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|error| error.in_file(source.name()))
}
