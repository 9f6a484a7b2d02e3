//! What a reader can change in a figure without running the analysis again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::figure::{Figure, Paint};

/// The reader's choices, by control name. A control that is absent, or whose value is not valid, takes its default.
///
/// Three names are shared by all figures, so that tables and figures can follow one selection: `set`, `gene` and
/// `sample`. A toggle is `true` or `false`, and several choices are joined by line breaks. A group's colour is
/// `colour:COLUMN:GROUP`, and the order of a column's groups is `order:COLUMN`.
pub type Settings = BTreeMap<String, String>;

/// A figure as drawn for some settings, with the controls that it offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    /// The figure.
    pub figure: Figure,
    /// Its controls, each with the value in force.
    pub controls: Vec<Control>,
    /// The scores or groups that it shows, if they can be added to the sample sheet.
    pub column: Option<NewColumn>,
}

/// A result as a column of the sample sheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewColumn {
    /// The column's name.
    pub name: String,
    /// Samples and their values, for a recipe's `labels`.
    pub values: Vec<(String, Option<String>)>,
    /// Where it came from, as JSON for a recipe's `derived`.
    pub derivation: String,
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

impl Control {
    /// If none of `controls` took this setting, a sentence on what they would take.
    pub fn objection(controls: &[Self], name: &str, value: &str) -> Option<String> {
        let offered: Vec<&Self> = controls.iter().filter(|control| control.name == name).collect();
        let same_number = |other: &str| value.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number));
        if offered.iter().any(|control| control.value == value || same_number(&control.value)) {
            return None;
        }
        Some(match offered.first().map(|control| &control.kind) {
            None if controls.is_empty() => "There is nothing to choose.".into(),
            None => {
                let mut names = BTreeSet::new();
                names.extend(controls.iter().map(|control| &*control.name));
                format!("The choices on offer are: {}.", Vec::from_iter(names).join(", "))
            }
            Some(ControlKind::Choice(choices) | ControlKind::Choices(choices) | ControlKind::Order(choices)) => {
                format!("Its values are {}.", crate::words::listed(choices))
            }
            Some(ControlKind::Number { min, max, .. }) => format!("It takes a number from {min} to {max}."),
            Some(ControlKind::Toggle) => "It takes true or false.".into(),
            Some(ControlKind::Colour(_)) => "It takes a colour such as #0072b2.".into(),
            Some(ControlKind::Text) => "Check its spelling.".into(),
        })
    }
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
    /// A group's colour as `#rrggbb`. While the value is empty, the group has this paint.
    Colour(Paint),
    /// The order of these groups, which are given as they are drawn. Those that the value lacks come last.
    Order(Vec<String>),
}
