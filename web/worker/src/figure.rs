//! A figure as `setwise.js` orders it.

use std::borrow::Cow;

use serde::Deserialize;
use setwise_engine::Outcome;
use setwise_figures::{Style, Theme};
use setwise_protocol::{
    Sealed, encode,
    extras::{FigureFormat, Request},
};
use setwise_report::{Control, Error, Result, Settings};

#[derive(Deserialize)]
pub(crate) struct Order {
    name: String,
    show: Vec<(String, String)>,
    width: Option<f64>,
    height: Option<f64>,
    theme: Option<Theme>,
    title: Option<String>,
}

impl Order {
    /// The encoded request for this figure as SVG. A choice that it cannot follow is refused, since the caller would
    /// otherwise take another set's plot for the one that was ordered.
    pub(crate) fn to_request(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        let mut settings = Settings::new();
        settings.extend(self.show.iter().cloned());
        let drawn = outcome.draw(&self.name, &settings)?;
        for (name, value) in &settings {
            if let Some(hint) = Control::objection(&drawn.controls, name, value) {
                return Err(Error::new(format!("The figure {} cannot show {name} {value:?}.", self.name), hint));
            }
        }
        let usual = Style::default();
        let style = Style {
            width: self.width.unwrap_or(usual.width),
            height: self.height,
            theme: self.theme.unwrap_or_default(),
            title: self.title.clone(),
            ..usual
        };
        Ok(encode(&Request::Figure {
            name: self.name.clone(),
            figure: Cow::Owned(Sealed::new(&drawn.figure)),
            style: style.into(),
            format: FigureFormat::Svg,
        }))
    }
}
