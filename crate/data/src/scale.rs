//! What the values of a matrix measure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The scale of a matrix's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Read counts, whole or estimated.
    Counts,
    /// Amounts that are not logged and are not counts, such as TPM or array intensities.
    Linear,
    /// Protein intensities that are not logged. A zero means that the protein was not measured.
    Intensity,
    /// Values on a log scale, or any others whose differences are the effects.
    #[default]
    Log,
}

impl Scale {
    /// The scale of protein intensities with these values. If none exceeds 100, they are logged already.
    pub fn of_intensities(values: &[f64]) -> Self {
        if values.iter().any(|&value| value > 100.0) { Self::Intensity } else { Self::Log }
    }

    /// What such values are called in a sentence.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Counts => "read counts",
            Self::Linear => "values not on a log scale",
            Self::Intensity => "protein intensities",
            Self::Log => "values on a log scale",
        }
    }
}
