//! A recipe's `design`, as the page fills it in and the engine reads it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        match (&self.test, &self.reference) {
            (Some(test), Some(reference)) => Some(format!("{test} vs {reference}")),
            _ => self.variable.clone(),
        }
    }
}
