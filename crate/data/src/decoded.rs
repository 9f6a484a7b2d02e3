//! The content of binary files, as `setwise-binary` hands it over.

use serde::{Deserialize, Serialize};
use setwise_report::packed;

use crate::SampleSheet;

/// What a binary file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decoded {
    /// The worksheets that are not empty, in order.
    Workbook(Vec<Worksheet>),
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

/// A matrix of genes by samples with what is known about each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecodedMatrix {
    /// The rows' identifiers.
    pub genes: Vec<String>,
    /// A second identifier for each row, or nothing.
    pub other_ids: Vec<String>,
    /// What each row measures, such as `Gene Expression` or `Antibody Capture`; or nothing.
    pub feature_types: Vec<String>,
    /// A row for each column of the matrix.
    pub sheet: SampleSheet,
    /// Where each row starts among the values, and where the last ends. Empty if the matrix is dense.
    #[serde(with = "packed")]
    pub starts: Vec<u32>,
    /// Each value's column. Empty if the matrix is dense.
    #[serde(with = "packed")]
    pub columns: Vec<u32>,
    /// The values, row by row.
    #[serde(with = "packed")]
    pub values: Vec<f64>,
}
