//! The document that says everything about one analysis.

pub(crate) mod schema;
pub(crate) mod steps;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub(crate) use setwise_data::Labels;
use setwise_data::{Corrections, DesignSpec, Species};
use setwise_report::{Error, Result};

use steps::Step;

/// The newest format, which is the one written.
const FORMAT: u64 = 1;

/// Everything about one analysis.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    /// The version of the recipe format.
    #[serde(default = "one")]
    #[schemars(range(min = 1))]
    format: u64,
    /// The files to read. On the command line, paths are relative to the recipe.
    #[serde(default)]
    pub(crate) inputs: Inputs,
    /// How to read a file, by its name, where it was not recognised as intended.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, Corrections>,
    /// Values that add to or replace those of the sample sheet: column, then sample, then value (null for missing).
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) labels: Labels,
    /// The columns that were made from scores or clusters, by name. Comparing their groups on the same expression data
    /// would be circular, so those groups are only described.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) derived: BTreeMap<String, Derivation>,
    /// How the identifiers of the data are matched to those of the sets.
    #[serde(default, rename = "match")]
    pub(crate) matching: Matching,
    /// The species of the data, by its common or Latin name. Human gene sets are translated into it through orthologs.
    /// "auto" tells human, mouse and rat apart.
    #[serde(default = "auto", skip_serializing_if = "is_auto")]
    pub(crate) species: String,
    /// Steps applied to the expression matrix, in order.
    #[serde(default)]
    pub(crate) prepare: Vec<Step>,
    /// What to compare, and what to adjust for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) design: Option<DesignSpec>,
    /// The method and its options.
    pub(crate) analysis: Analysis,
    /// The seed of all random draws.
    #[serde(default = "one")]
    pub(crate) seed: u64,
}

const fn one() -> u64 {
    1
}

fn auto() -> String {
    "auto".into()
}

fn is_auto(name: &str) -> bool {
    name == "auto"
}

/// Where a column of the sheet came from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Derivation {
    /// What the column is, in words.
    pub origin: String,
    /// The expression files that it was made from. If none is named, it is the recipe's own.
    #[serde(default)]
    pub expression: Files,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Analysis {
    /// The method's name.
    pub method: String,
    #[serde(flatten)]
    pub options: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Matching {
    /// Identical identifiers first. Others are translated if only one translation is possible.
    #[default]
    Auto,
    /// Only as written.
    Exact,
}

macro_rules! inputs {
    ($($(#[$help:meta])* $name:ident, $variant:ident, $role:ident, $label:expr;)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
        pub(crate) struct Inputs {
            $($(#[$help])* #[serde(default, skip_serializing_if = "Files::is_empty")] pub $name: Files,)*
        }

        impl Inputs {
            /// Every file and library named.
            pub fn names(&self) -> impl Iterator<Item = &String> {
                [$(&self.$name),*].into_iter().flat_map(Files::names)
            }
        }
    };
}

setwise_data::with_inputs!(inputs);

impl Inputs {
    /// The inputs that say which genes were measured, by name. A gene list does so only if nothing else does.
    pub fn measured(&self) -> Vec<(&'static str, &Files)> {
        let mut measured = vec![
            ("expression", &self.expression),
            ("ranks", &self.ranks),
            ("universe", &self.universe),
            ("second_expression", &self.second_expression),
            ("second_ranks", &self.second_ranks),
        ];
        if measured.iter().all(|(_, files)| files.is_empty()) {
            measured.push(("genes", &self.genes));
        }
        measured.retain(|(_, files)| !files.is_empty());
        measured
    }
}

/// A file name, or several.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Files {
    One(String),
    Several(Vec<String>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Files {
    pub fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names().is_empty()
    }
}

impl Recipe {
    /// Reads a recipe. The method's options are checked when it runs, before any file is read.
    pub fn from_json(text: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Error::new(format!("The recipe is not valid JSON: {cause}."), "Check its quotes, commas and brackets.")
                .at_line(error.line() as u64)
                .at_column(error.column() as u32)
        })?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT) {
            let cause = format!("The recipe has format {format}, and this release reads up to format {FORMAT}.");
            return Err(Error::new(cause, "Use a newer release of Setwise."));
        }
        let recipe: Self = schema::read(value, "")?;
        if !is_auto(&recipe.species) && recipe.named_species().is_none() {
            let names = ["auto"].into_iter().chain(Species::ALL.map(|species| species.name));
            let mut error = schema::unknown("species", &recipe.species, names);
            error.remedy += &format!(" For any other organism, give as its sets {}.", setwise_data::OWN_ANNOTATION);
            return Err(error);
        }
        Ok(recipe)
    }

    /// The species, unless it is left to be recognised.
    pub(crate) fn named_species(&self) -> Option<Species> {
        Species::named(&self.species)
    }

    /// A recipe that names nothing, for work that reads a file by itself.
    pub(crate) fn empty() -> Self {
        Self::from_json(r#"{ "analysis": { "method": "prepare" } }"#).expect("this recipe is valid")
    }

    /// The names of the user's files that it reads.
    pub fn file_names(&self) -> impl Iterator<Item = &String> {
        self.inputs.names().filter(|name| !name.starts_with("builtin:"))
    }
}
