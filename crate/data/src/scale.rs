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
    /// Values on a log scale, or any others whose differences are the effects.
    #[default]
    Log,
}

impl Scale {
    /// What such values are called in a sentence.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Counts => "read counts",
            Self::Linear => "values not on a log scale",
            Self::Log => "values on a log scale",
        }
    }
}
