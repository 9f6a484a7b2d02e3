//! The whole result of one analysis.

use serde::{Deserialize, Serialize};

use crate::{Notes, Table};

/// What an analysis found and how. Figures are listed here and drawn on request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The name of the analysis, for a heading.
    pub title: String,
    /// The finding and its direction, in a sentence or two.
    pub summary: String,
    /// Further findings that ask for a decision, such as a sample that looks mislabelled.
    pub findings: Vec<Finding>,
    /// The tables, the main one first.
    pub tables: Vec<Table>,
    /// The figures on offer, the main one first.
    pub figures: Vec<FigureEntry>,
    /// What was done with the inputs, and reasons for doubt.
    pub notes: Notes,
    /// A paragraph for a paper's methods section that describes this very run.
    pub methods: String,
    /// The works that the paragraph cites.
    pub citations: Vec<String>,
    /// The recipe as JSON, with every default and automatic choice filled in.
    pub recipe: String,
}

impl Report {
    /// The table with this name.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }
}

/// A figure that a report can draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FigureEntry {
    /// The public name: `heatmap` is written as `heatmap.svg`.
    pub name: String,
    /// A short label for a menu.
    pub label: String,
    /// What it is a figure of.
    pub scope: Scope,
}

/// What a figure shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    /// The whole result.
    Overview,
    /// The chosen set, or the leading one if none is chosen.
    Set,
    /// The chosen gene, or the leading one if none is chosen.
    Gene,
}

/// Something that the user should look at, and what can be done about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A plain sentence.
    pub text: String,
    /// The name of the figure that shows it.
    pub figure: Option<String>,
    /// Remedies, each a change to the recipe.
    pub actions: Vec<Action>,
}

/// A change to the recipe that answers a finding. The user's files are never changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Leave this sample out.
    LeaveOut(String),
    /// Give a sample another value in a column of the sheet.
    Relabel {
        /// The sheet's column.
        column: String,
        /// The sample.
        sample: String,
        /// The new value.
        value: String,
    },
    /// Adjust for this column of the sheet.
    AddCovariate(String),
    /// Subtract each sample's median.
    CenterSamples,
}

/// Everything in a project file but the input files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    /// Each run's label and results, the oldest first.
    pub runs: Vec<(String, Report)>,
    /// What the page needs to be as it was left, as JSON of its own. It may be empty.
    pub workspace: String,
}
