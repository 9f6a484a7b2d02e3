//! What can be said of a recipe's inputs before any analysis.

use serde::{Deserialize, Serialize};
use setwise_report::{Notes, Result};

use crate::{Expression, SampleSheet};

/// No logged measurement is larger.
const LARGEST_LOG: f64 = 100.0;

/// An account of the inputs, from which a form can be filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// For each input that was read, by its name in a recipe: a sentence about it, or why it cannot be used.
    pub accounts: Vec<(String, Result<String>)>,
    /// The scale of the matrix, if there is one that could be read.
    pub scale: Option<Scale>,
    /// Whether the matrix holds only its non-zero values.
    pub sparse: bool,
    /// Whether its rows are named by human Ensembl IDs, which people cannot read.
    pub wants_symbols: bool,
    /// A row for each column of the matrix.
    pub sheet: SampleSheet,
    /// What was done with each input, by its name in a recipe.
    pub notes: Vec<(String, Notes)>,
    /// Each file and library of gene sets, by itself.
    pub set_files: Vec<SetFile>,
    /// What is left to pair by hand between the matrix and its sheet.
    pub unpaired: Unpaired,
}

/// How one file or library of gene sets meets the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetFile {
    /// Its name in the recipe.
    pub name: String,
    /// A sentence about it, or why it is of no use with these data.
    pub account: Result<String>,
    /// Which of its sets are left out.
    pub notes: Notes,
}

/// The names that found no partner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unpaired {
    /// The matrix's samples that have no row in the sheet.
    pub samples: Vec<String>,
    /// The names of the sheet's rows that have no sample.
    pub rows: Vec<String>,
}

/// What the values of a matrix look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// Whole numbers, none negative.
    Counts,
    /// Amounts that are plainly not logged, such as TPM or estimated counts.
    Linear,
    /// Anything else.
    Log,
}

impl Expression {
    /// What its values look like.
    #[inline(never)]
    pub fn scale(&self) -> Scale {
        let values = self.stored();
        if self.is_counts() {
            Scale::Counts
        } else if !values.iter().any(|&value| value < 0.0) && values.iter().any(|&value| value > LARGEST_LOG) {
            Scale::Linear
        } else {
            Scale::Log
        }
    }
}

impl Survey {
    /// What was found of one input.
    pub fn account(&self, input: &str) -> Option<&Result<String>> {
        self.accounts.iter().find(|(name, _)| name == input).map(|(_, account)| account)
    }

    /// What was found of one file or library of gene sets.
    pub fn set_file(&self, name: &str) -> Option<&SetFile> {
        self.set_files.iter().find(|file| file.name == name)
    }
}

/// A gene set as its file has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetCard {
    /// Its description, which may be empty.
    pub description: String,
    /// Its members, whether or not the data have them.
    pub genes: Vec<String>,
}
