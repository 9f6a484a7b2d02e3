//! What a user can say about a file when it is not read as they meant.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Scale;

/// What a file is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Values of genes in samples.
    Expression,
    /// A sample sheet.
    Samples,
    /// Gene sets.
    Sets,
    /// A ranking or a differential expression table.
    Ranks,
    /// A gene list.
    Genes,
    /// The list of all genes that were measured.
    Universe,
    /// A map from probes to genes.
    Chip,
    /// Gene lengths.
    Lengths,
    /// Chromosome bands of genes.
    Cytobands,
    /// The Gene Ontology graph, as an OBO file.
    Ontology,
}

/// Corrections to how one file is read. Whatever is left out is recognised from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Corrections {
    /// The column of gene identifiers or sample names: its header, or its number counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_column: Option<String>,
    /// The column of values, in a ranking, an annotation or a file for one sample: its header, or its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_column: Option<String>,
    /// For a matrix with samples in columns: a column's header, and whether it is a sample. The others are recognised.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sample_columns: BTreeMap<String, bool>,
    /// Whether the samples are in columns or in rows, in a matrix or a sample sheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Orientation>,
    /// The worksheet of a workbook, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worksheet: Option<String>,
    /// The object of an .RData file, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The matrix of an .h5ad file or an R object: X, raw, or the name of a layer or an assay, such as SCT/data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// What the columns of a matrix are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    /// The decimal mark. The other mark may then separate thousands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<DecimalMark>,
    /// The cluster or contrast to take from a differential table that holds several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// What the values of a matrix are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// The part of the Gene Ontology to take from a file of GO annotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aspect: Option<Aspect>,
    /// The evidence codes to leave out of a file of GO annotations, such as IEA.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without_evidence: Vec<String>,
    /// For a sample sheet: a sample's name in the matrix, and its name in the sheet if the two names do not match.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sample_names: BTreeMap<String, String>,
}

const AS_SHEET: &str = "#samples";

/// The name for the corrections of a workbook as a sample sheet, where it also holds the matrix.
pub fn sheet_key(file: &str) -> String {
    format!("{file}{AS_SHEET}")
}

/// The file that a [`sheet_key`], or a file's own name, stands for.
pub fn file_of(key: &str) -> &str {
    key.strip_suffix(AS_SHEET).unwrap_or(key)
}

/// What the columns of a matrix are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Columns {
    /// Samples, each of which may be a replicate.
    Samples,
    /// Single cells, which are pooled by subject for a test.
    Cells,
}

impl Columns {
    /// What one column is called in a sentence.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Samples => "sample",
            Self::Cells => "cell",
        }
    }
}

/// A part of the Gene Ontology.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    /// Biological process.
    #[default]
    Bp,
    /// Molecular function.
    Mf,
    /// Cellular component.
    Cc,
    /// All three.
    All,
}

impl Aspect {
    /// Its name for people.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Bp => "biological process",
            Self::Mf => "molecular function",
            Self::Cc => "cellular component",
            Self::All => "all three aspects",
        }
    }
}

/// Whether the samples are in columns or in rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    /// A column for each sample.
    SamplesInColumns,
    /// A row for each sample.
    SamplesInRows,
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}
