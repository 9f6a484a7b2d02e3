//! The content of binary files, as `setwise-binary` hands it over.

use serde::{Deserialize, Serialize};
use setwise_report::{Notes, packed};

use crate::{Corrections, Embedding, SampleSheet, Sparse, StoredCells};

/// Which part of a binary file the user asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// [`Corrections::object`].
    pub object: Option<String>,
    /// [`Corrections::layer`].
    pub layer: Option<String>,
}

impl From<&Corrections> for Selection {
    fn from(corrections: &Corrections) -> Self {
        Self { object: corrections.object.clone(), layer: corrections.layer.clone() }
    }
}

/// What a binary file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decoded {
    /// The worksheets that are not empty, in order.
    Workbook(Vec<Worksheet>),
    /// One of R's data frames as tab-separated text, to be read as any other table.
    DataFrame(String, Contents),
    /// An annotated matrix.
    Matrix(Box<DecodedMatrix>),
    /// The only file in a zip archive, which is text.
    Unzipped(#[serde(with = "packed")] Vec<u8>),
}

/// One worksheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worksheet {
    /// The name on its tab.
    pub name: String,
    /// Its cells as tab-separated text, with a line for each row from the first.
    pub text: String,
}

impl Worksheet {
    /// What follows the name of a worksheet with hidden rows, in the name of its copy without them.
    pub const VISIBLE_ROWS: &str = " (visible rows)";
}

/// What a file offers, and what was taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// The format or the class, such as `AnnData` or `Seurat`.
    pub layout: String,
    /// The choices for [`Selection::object`], with the one in use first. Empty if there is no choice.
    pub objects: Vec<String>,
    /// The same for [`Selection::layer`].
    pub layers: Vec<String>,
    /// What was chosen and what was left out.
    pub notes: Notes,
}

/// A matrix of genes by samples with what is known about each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecodedMatrix {
    /// The rows' identifiers.
    pub genes: Vec<String>,
    /// A second identifier for each row, or nothing.
    pub other_ids: Vec<String>,
    /// A row for each column of the matrix.
    pub sheet: SampleSheet,
    /// The values.
    pub values: DecodedValues,
    /// The embedding that suits a figure best, if the file has any.
    pub embedding: Option<Embedding>,
    /// Whether the format is one that holds only cells.
    pub holds_cells: bool,
    /// Whether this matrix was taken only because every candidate has negative values.
    pub only_scaled: bool,
    /// Where it comes from.
    pub contents: Contents,
}

/// The values of a [`DecodedMatrix`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DecodedValues {
    /// All of them, row by row.
    Dense(#[serde(with = "packed")] Vec<f64>),
    /// Those that are not zero. The columns of a row may be in any order.
    Sparse(Sparse),
    /// They are still in the file.
    Stored(StoredCells),
}
