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
    /// What was done with the inputs.
    pub notes: Notes,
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
}

/// A gene set as its file has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetCard {
    /// Its description, which may be empty.
    pub description: String,
    /// Its members, whether or not the data have them.
    pub genes: Vec<String>,
}
