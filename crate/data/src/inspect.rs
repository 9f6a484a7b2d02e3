//! What each file is, told from its own columns and from the files beside it.

mod evidence;
mod group;
mod known;
mod look;
mod naming;
mod role;
mod selection;
mod stray;
mod together;
mod whole;

pub use group::group;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Notes};
pub use together::{Inspector, Offer};

use crate::{Corrections, Orientation, Role, Source};

/// How a file is understood, for the user to check and correct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    /// The file's name.
    pub name: String,
    /// What it is taken for; `None` if it cannot be opened, or if no analysis has a use for it.
    pub role: Option<Role>,
    /// The name of its layout, such as `GCT 1.2` or `GMT`.
    pub layout: String,
    /// Its first rows and columns, with long cells cut short.
    pub rows: Vec<Vec<String>>,
    /// Whether the first of `rows` is a header.
    pub has_header: bool,
    /// A workbook's worksheets.
    pub worksheets: Vec<String>,
    /// The worksheet in use.
    pub worksheet: Option<String>,
    /// The choices for [`Corrections::object`], with the one in use first.
    pub objects: Vec<String>,
    /// The choices for [`Corrections::layer`], with the one in use first.
    pub layers: Vec<String>,
    /// Another worksheet that is the sample sheet of the matrix in this one.
    pub sheet_worksheet: Option<String>,
    /// The choices for [`Corrections::id_column`].
    pub id_columns: Vec<String>,
    /// The one in use, if that is known.
    pub id_column: Option<String>,
    /// The choices for [`Corrections::value_column`].
    pub value_columns: Vec<String>,
    /// The choices for [`Corrections::sample_columns`], each with whether it is read as a sample.
    pub sample_columns: Vec<(String, bool)>,
    /// The choices for [`Corrections::cluster`], with the default first.
    pub comparisons: Vec<String>,
    /// Whether it is a file of GO annotations, to which [`Corrections::aspect`] applies.
    pub has_go_terms: bool,
    /// Whether [`Corrections::without_evidence`] applies.
    pub has_evidence: bool,
    /// Which way the samples run, if there is a choice.
    pub orientation: Option<Orientation>,
    /// What it is a part of, if it is not a whole matrix.
    pub piece: Option<Piece>,
    /// For a sample sheet, the expression files whose samples it names.
    pub describes: Vec<String>,
    /// How much it has to offer in its role, for a choice between files that arrive together. It is 0 for a file that
    /// only names the rows or columns of another.
    pub merit: u64,
    /// A sentence about what it holds, if it was read whole.
    pub account: String,
    /// Why it has this role or none, and what was taken from it.
    pub notes: Notes,
    /// Why it cannot be read in this role with these corrections.
    pub error: Option<Error>,
}

/// A file that makes a matrix only with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// Matrix Market values, or their genes or barcodes.
    Market,
    /// The values of one sample, or the GDC sheet that names such files.
    Sample,
}

/// Looks at a file by itself. `role` is the user's choice, if they have made one.
pub fn inspect(source: &Source, role: Option<Role>, corrections: &Corrections) -> Preview {
    look::Look::new(source, role, corrections).preview
}
