//! A figure on its way through the page, which shows its words and controls but leaves its drawing to workers.

use serde::{Deserialize, Serialize};
use setwise_figures::Theme;
use setwise_report::{
    Control, ControlKind, Drawn, NewColumn, Result,
    figure::{Body, Figure},
};

use crate::{decode, encode};

/// An encoded figure. However large, it costs the page one copy, and none of the code that reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sealed(#[serde(with = "setwise_report::packed")] Vec<u8>);

impl Sealed {
    /// Seals a figure.
    pub fn new(figure: &Figure) -> Self {
        Self(encode(figure))
    }

    /// The figure inside.
    pub fn open(&self) -> Result<Figure> {
        decode(&self.0)
    }
}

/// A sealed figure, with what the page needs to know of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    /// The figure.
    pub figure: Sealed,
    /// Its title and caption, for those who cannot see it.
    pub alternative: String,
    /// The words to go under it. There are none if it only says why it is empty.
    pub caption: String,
    /// Whether it is a network.
    pub is_network: bool,
    /// Its controls, each with the value in force.
    pub controls: Vec<Control>,
    /// What it offers to add to the sample sheet.
    pub column: Option<NewColumn>,
}

impl From<Drawn> for Drawing {
    fn from(Drawn { figure, mut controls, column }: Drawn) -> Self {
        // The page holds no palette.
        for control in &mut controls {
            if let ControlKind::Colour(paint) = control.kind {
                control.value = Theme::Light.colour(paint).to_string();
            }
        }
        Self {
            figure: Sealed::new(&figure),
            alternative: format!("{}. {}", figure.title, figure.caption),
            is_network: matches!(figure.body, Body::Network(_)),
            caption: if matches!(figure.body, Body::Empty(_)) { String::new() } else { figure.caption },
            controls,
            column,
        }
    }
}
