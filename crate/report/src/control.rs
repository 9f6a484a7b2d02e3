//! What a reader can change in a figure without running the analysis again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::figure::Figure;

/// The reader's choices, by control name. A control that is absent, or whose value is not valid, takes its default.
///
/// Three names are shared by all figures, so that tables and figures can follow one selection: `set`, `gene` and
/// `sample`. A toggle is `true` or `false`, and several choices are joined by line breaks.
pub type Settings = BTreeMap<String, String>;

/// A figure as drawn for some settings, with the controls that it offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    /// The figure.
    pub figure: Figure,
    /// Its controls, each with the value in force.
    pub controls: Vec<Control>,
}

/// One thing that can be changed in a figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    /// Its key in [`Settings`].
    pub name: String,
    /// Its label.
    pub label: String,
    /// What it accepts.
    pub kind: ControlKind,
    /// The value in force.
    pub value: String,
}

/// What a control accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ControlKind {
    /// One of these.
    Choice(Vec<String>),
    /// Any number of these.
    Choices(Vec<String>),
    /// A number within bounds.
    Number {
        /// The least value.
        min: f64,
        /// The greatest value.
        max: f64,
        /// A natural increment.
        step: f64,
    },
    /// On or off.
    Toggle,
    /// Free text, such as gene names.
    Text,
}
