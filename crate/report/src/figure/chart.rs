//! Panels with two axes.

use serde::{Deserialize, Serialize};

use super::{Layer, Names};

/// One or several panels. Legends that are alike are merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    /// The panels, in reading order.
    pub panels: Vec<Chart>,
    /// How they are laid out.
    pub arrangement: Arrangement,
}

/// How panels are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrangement {
    /// In so many columns, each panel with axes of its own.
    Grid(usize),
    /// In so many columns, all with the same ranges.
    Facets(usize),
    /// One above another, on the last one's x axis.
    Stack,
    /// Side by side, on the first one's y axis.
    Row,
}

impl Charts {
    fn new(arrangement: Arrangement, panels: impl IntoIterator<Item = Chart>) -> Self {
        Self { panels: panels.into_iter().collect(), arrangement }
    }

    /// Panels in `columns` columns, each with axes of its own. Widths follow [`Chart::weight`].
    pub fn grid(columns: usize, panels: impl IntoIterator<Item = Chart>) -> Self {
        Self::new(Arrangement::Grid(columns), panels)
    }

    /// Panels in `columns` columns, all with the same ranges.
    pub fn facets(columns: usize, panels: impl IntoIterator<Item = Chart>) -> Self {
        Self::new(Arrangement::Facets(columns), panels)
    }

    /// Panels one above another, on the last one's x axis. Heights follow [`Chart::weight`].
    pub fn stack(panels: impl IntoIterator<Item = Chart>) -> Self {
        Self::new(Arrangement::Stack, panels)
    }

    /// Panels side by side, on the first one's y axis. Widths follow [`Chart::weight`].
    pub fn row(panels: impl IntoIterator<Item = Chart>) -> Self {
        Self::new(Arrangement::Row, panels)
    }
}

/// One panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// A heading, for one panel among several.
    pub title: String,
    /// A line of small print above the panel, such as `NES 2.1, FDR 0.003`.
    pub note: String,
    /// The axis across.
    pub x: Axis,
    /// The axis up. Categories run from the top down.
    pub y: Axis,
    /// What is drawn, from the back to the front.
    pub layers: Vec<Layer>,
    /// Its relative height in a stack, or width in a row.
    pub weight: f64,
    /// Whether the panel is square, with one range for both axes.
    pub equal: bool,
}

impl Chart {
    /// An empty panel. Plain text stands for a linear axis with that label.
    pub fn new(x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        let (title, note) = Default::default();
        Self { title, note, x: x.into(), y: y.into(), layers: Vec::new(), weight: 1.0, equal: false }
    }

    /// Adds a layer in front of the others.
    #[must_use]
    pub fn layer(self, layer: Layer) -> Self {
        self.layers([layer])
    }

    /// Adds several layers, or an optional one.
    #[must_use]
    pub fn layers(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// Sets the heading.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the line of small print.
    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Sets the relative height in a stack, or width in a row.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Makes the panel square, with one range for both axes.
    #[must_use]
    pub fn equal(self) -> Self {
        Self { equal: true, ..self }
    }
}

/// One axis of a panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// Its title, which may have a second line.
    pub label: String,
    /// How values are positioned and marked.
    pub kind: AxisKind,
    /// Its exact ends. By default it covers the data, with a margin.
    pub range: Option<(f64, f64)>,
    /// Values that it covers even if the data do not.
    pub including: Vec<f64>,
    /// Whether it reaches as far below 0 as above.
    pub symmetric: bool,
}

/// How an axis positions and marks values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AxisKind {
    /// Evenly.
    Linear,
    /// Evenly, with ticks only at whole numbers.
    Counts,
    /// Evenly, with a tick at each multiple of this step.
    Stepped(f64),
    /// By their logarithm. Layers give the values themselves.
    Log,
    /// The categories stand at 0, 1, 2 and so on.
    Categories(Names),
    /// Evenly, with no line or ticks.
    Hidden,
}

impl Axis {
    fn new(label: impl Into<String>, kind: AxisKind) -> Self {
        Self { label: label.into(), kind, range: None, including: Vec::new(), symmetric: false }
    }

    /// An ordinary axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::new(label, AxisKind::Linear)
    }

    /// An axis with ticks only at whole numbers.
    pub fn counts(label: impl Into<String>) -> Self {
        Self::new(label, AxisKind::Counts)
    }

    /// An axis with a tick at each multiple of `step`, for text that must stand over the ticks.
    pub fn stepped(label: impl Into<String>, step: f64) -> Self {
        Self::new(label, AxisKind::Stepped(step))
    }

    /// A logarithmic axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self::new(label, AxisKind::Log)
    }

    /// Categories, which stand at 0, 1, 2 and so on.
    pub fn categories(names: Names) -> Self {
        Self::new("", AxisKind::Categories(names))
    }

    /// No line or ticks: for a band of ticks, a strip of points or a column of text.
    pub fn hidden() -> Self {
        Self::new("", AxisKind::Hidden)
    }

    /// Sets the title.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Fixes both ends.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    /// Covers this value even if the data do not.
    #[must_use]
    pub fn including(mut self, value: f64) -> Self {
        self.including.push(value);
        self
    }

    /// Reaches as far below 0 as above.
    #[must_use]
    pub fn symmetric(self) -> Self {
        Self { symmetric: true, ..self }
    }
}

impl From<&str> for Axis {
    fn from(label: &str) -> Self {
        Self::linear(label)
    }
}

impl From<String> for Axis {
    fn from(label: String) -> Self {
        Self::linear(label)
    }
}

impl From<Names> for Axis {
    fn from(names: Names) -> Self {
        Self::categories(names)
    }
}
