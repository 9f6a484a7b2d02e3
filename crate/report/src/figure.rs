//! Descriptions of figures: what to show, with nothing about pixels.

use serde::{Deserialize, Serialize};

/// One figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The title.
    pub title: String,
    /// How to read it. This is also its text alternative.
    pub caption: String,
}
