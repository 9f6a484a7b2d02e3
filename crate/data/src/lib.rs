//! Users' data: its types, the readers of its files, and the matching of its identifiers.

mod expression;
mod sets;
mod sheet;

pub use expression::{Expression, Sparse, Values};
pub use sets::{GeneSet, GeneSets};
pub use sheet::{SampleSheet, SheetColumn};
