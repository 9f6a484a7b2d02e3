//! Users' data: its types, the readers of its files, and the matching of its identifiers.

mod annotation;
mod cells;
mod chip;
mod corrections;
mod decoded;
mod design;
mod expression;
mod inspect;
mod interner;
mod library;
pub mod limits;
mod matching;
pub mod merge;
mod ranks;
pub mod read;
mod scale;
mod sets;
mod setting;
mod sheet;
mod source;
mod sparse;
mod survey;
mod table;
mod text;

pub use annotation::{Annotation, Route};
pub use cells::{CellBlock, Embedding, Encoding, NO_ROW, NumberType, PackedCells, StoredArray, StoredCells};
pub use chip::{Chip, Reading};
pub use corrections::{Columns, Corrections, DecimalMark, Orientation, Role, file_of, sheet_key};
pub use decoded::{Contents, Decoded, DecodedMatrix, DecodedValues, Selection, Worksheet};
pub use design::{ColumnType, DesignSpec, DiffersBy, Levels};
pub use expression::{Expression, Values};
pub use inspect::{Inspector, Offer, Piece, Preview, group, inspect};
pub use library::Library;
#[cfg(feature = "bundled")]
pub use library::bundled;
pub use matching::{Located, Renaming, check_transcripts, kind_of_identifiers};
pub use ranks::{RankColumn, Ranks};
pub use scale::Scale;
pub use sets::{GeneSet, GeneSets};
pub use setting::Setting;
pub use sheet::{SampleSheet, SheetColumn, SheetValues};
pub use source::{Source, Stream};
pub use sparse::{Batch, Sparse, SparseBuilder, not_finite};
pub use survey::{Found, SetCard, SetFile, Survey, Unpaired};
pub use text::gzip::gunzipped;
