//! What can be said of a recipe's inputs before any analysis.

use serde::{Deserialize, Serialize};
use setwise_report::{Notes, Result};

use crate::{SampleSheet, Scale};

/// An account of the inputs, from which a form can be filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// For each input that was read, by its name in a recipe: a sentence about it, or why it cannot be used.
    pub accounts: Vec<(String, Result<String>)>,
    /// The scale of the matrix, if there is one that could be read.
    pub scale: Option<Scale>,
    /// Whether its columns are single cells.
    pub has_cells: bool,
    /// The steps that the engine proposes for this matrix, by method, as a JSON object.
    pub proposed_steps: String,
    /// A row for each column of the matrix.
    pub sheet: SampleSheet,
    /// The sheet's follow-up times, the likeliest first, each with its column of events unless it has none of its own.
    pub follow_up: Vec<(String, Option<String>)>,
    /// What was done with each input, by its name in a recipe.
    pub notes: Vec<(String, Notes)>,
    /// Each file and library of gene sets, by itself.
    pub set_files: Vec<SetFile>,
    /// What is left to pair by hand between the matrix and its sheet.
    pub unpaired: Unpaired,
    /// What is known of the species.
    pub organism: Organism,
}

/// The species that a recipe may name, and the one that the data suggest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Organism {
    /// Each species' name in a recipe, and its label.
    pub choices: Vec<(String, String)>,
    /// The species that the identifiers belong to, if the sets need it and the recipe does not name it.
    pub suggested: Option<String>,
    /// What to know about the species in use, or nothing.
    pub advice: String,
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

/// What a search for a gene finds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    /// Its current human symbol, or nothing.
    pub symbol: String,
    /// The sets that hold it.
    pub sets: Vec<String>,
}
