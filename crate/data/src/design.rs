//! A recipe's `design`, as the page fills it in and the engine reads it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What to compare, and what to adjust for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DesignSpec {
    /// The sample sheet's column of interest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// The level to test. Effects are test minus reference. Leave both out for a column of numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The level to compare it with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Columns to adjust for; "a:b" is an interaction.
    pub covariates: Vec<String>,
    /// The column that pairs or blocks the samples, such as the patient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pair: Option<String>,
    /// How to read covariates that hold numbers. Otherwise, a column with 3 to 12 repeated whole numbers is a category.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, ColumnType>,
    /// The column that says which samples come from one subject; "auto" to find it by its name, or "none".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// What to test among three or more groups, in place of one test level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<Levels>,
    /// For a variable of numbers: test a curve of any shape, as a natural spline with this many degrees of freedom.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 20))]
    pub curve: Option<usize>,
    /// Test whether the variable's effect differs between two levels of another column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differs_by: Option<DiffersBy>,
    /// Run the analysis separately in each level of this column, such as each cell type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_each: Option<String>,
    /// For survival: the columns of the follow-up time and of the event. "pair" then gives the strata.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<OutcomeSpec>,
    /// A pool of fewer single cells than this is dropped; 10 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_cells: Option<usize>,
}

/// How a column of numbers enters a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColumnType {
    /// As labels, each with an effect of its own.
    Category,
    /// As a slope.
    Number,
}

/// What is tested among several groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Levels {
    /// Whether any group differs from the others, in one joint test.
    Any,
    /// Each group against the reference.
    Each,
    /// Every pair of groups.
    Pairs,
}

/// The two levels between which an effect may differ: an interaction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DiffersBy {
    /// The sample sheet's column.
    pub column: String,
    /// The result is the effect at this level, minus the effect at the reference.
    pub test: String,
    /// The level to compare it with.
    pub reference: String,
}

/// The time to an event, which is censored for those who did not have it while they were followed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OutcomeSpec {
    /// The column of the time to the event, or to the last contact.
    pub time: String,
    /// The column that says whether the event happened.
    pub event: String,
    /// The value, or the values, that mean an event. All others are censored. The usual codes need none.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[schemars(with = "Option<EventValues>")]
    pub event_value: Value,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it gives the schema")]
enum EventValues {
    One(EventValue),
    Several(Vec<EventValue>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it gives the schema")]
enum EventValue {
    Text(String),
    Number(f64),
    Truth(bool),
}

impl DesignSpec {
    /// Sets the level to test, swapping the two if it was the reference.
    pub fn set_test(&mut self, level: Option<String>) {
        if level.is_none() || level == self.reference {
            self.reference = self.test.take().filter(|_| level.is_some());
        }
        self.test = level;
    }

    /// Sets the reference, swapping the two if it was the level to test.
    pub fn set_reference(&mut self, level: String) {
        if self.test.as_ref() == Some(&level) {
            self.test = self.reference.take();
        }
        self.reference = Some(level);
    }

    /// For a heading: `tumour vs normal`, or the column's name.
    pub fn label(&self) -> Option<String> {
        let mut label = match (&self.test, &self.reference) {
            (Some(test), Some(reference)) => format!("{test} vs {reference}"),
            _ => self.variable.as_ref().or(self.outcome.as_ref().map(|outcome| &outcome.time))?.clone(),
        };
        label.extend(self.differs_by.iter().flat_map(|other| [", by ", &other.column]));
        label.extend(self.for_each.iter().flat_map(|column| [", for each ", column]));
        Some(label)
    }
}
