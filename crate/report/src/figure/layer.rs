//! What is drawn in a panel: a run of items of one kind.

use serde::{Deserialize, Serialize};

use super::{Colours, Names, Paint, Symbol, strings};

/// A run of items of one kind. Start with a constructor such as [`Layer::points`], then refine it.
///
/// Bars, boxes and intervals stand along the x axis, unless only the y axis is of categories: then they lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// The kind of item.
    pub mark: Mark,
    /// Each item's x; for bars, boxes and intervals, its position along the axis on which it stands.
    #[serde(with = "crate::packed")]
    pub x: Vec<f64>,
    /// Each item's y; for bars, its value.
    #[serde(with = "crate::packed")]
    pub y: Vec<f64>,
    /// The items' colours.
    pub colours: Colours,
    /// The items' names, shown on hover. Items on an axis of categories need none.
    pub names: Names,
    /// More to say of each item on hover.
    pub details: Vec<String>,
    /// Text to write beside some items, the most important first.
    pub labels: Vec<(usize, String)>,
    /// The layer's entry in the legend, if it is not empty.
    pub legend: String,
    /// The areas of points.
    pub sizes: Option<Sizes>,
    /// The shape of points.
    pub symbol: Symbol,
    /// Shapes by group, in place of that shape.
    pub shapes: Option<Shapes>,
    /// The pattern of lines.
    pub dash: Dash,
    /// The thickness of lines, bars and boxes and the size of points, as a multiple of the usual.
    pub weight: f64,
}

/// The kinds of item: see the constructors of [`Layer`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is described at its constructor")]
pub enum Mark {
    Points,
    Swarm,
    Line,
    Area,
    Bars { bases: Vec<f64> },
    Histogram,
    Boxes(Vec<Summary>),
    Intervals { low: Vec<f64>, high: Vec<f64> },
    Segments { to: Vec<(f64, f64)>, ends: Ends },
    Horizontal,
    Vertical,
    Diagonal,
    Ticks,
    Text,
}

/// How a segment ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ends {
    /// With nothing.
    Plain,
    /// With an arrowhead at the far end.
    Arrow,
}

/// The pattern of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "patterns")]
pub enum Dash {
    #[default]
    Solid,
    Dashed,
    Dotted,
}

/// Numbers shown as areas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizes {
    /// The title of the legend. With none, there is no legend.
    pub label: String,
    /// A value for each item.
    pub values: Vec<f64>,
}

/// Groups shown as the shapes of points, which they take in the order of [`Symbol::ALL`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shapes {
    /// The title of the legend.
    pub label: String,
    /// The groups.
    pub levels: Vec<String>,
    /// Each item's index among them.
    pub groups: Vec<usize>,
}

/// One box of a box plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The lower whisker's end, the three quartiles, and the upper whisker's end.
    pub five: [f64; 5],
    /// Values beyond the whiskers. To name them, leave this empty and add a layer of points.
    pub outliers: Vec<f64>,
}

impl Layer {
    fn new(mark: Mark, x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self {
            mark,
            x: x.into_iter().collect(),
            y: y.into_iter().collect(),
            colours: Paint::ACCENT.into(),
            names: Names::default(),
            details: Vec::new(),
            labels: Vec::new(),
            legend: String::new(),
            sizes: None,
            symbol: Symbol::Circle,
            shapes: None,
            dash: Dash::Solid,
            weight: 1.0,
        }
    }

    /// Points. Infinite values are drawn at the panel's edge.
    pub fn points(x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Points, x, y)
    }

    /// Points that are spread sideways within their category (or along a hidden axis), so that all can be seen.
    pub fn swarm(x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Swarm, x, y)
    }

    /// A line through the points in the order given, broken at NaN.
    pub fn line(x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Line, x, y)
    }

    /// A line, filled down or up to 0.
    pub fn area(x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Area, x, y)
    }

    /// Bars from 0, at positions 0, 1, 2 and so on unless moved by [`Layer::at`].
    pub fn bars(values: impl IntoIterator<Item = f64>) -> Self {
        Self::floating_bars(values.into_iter().map(|value| (0.0, value)))
    }

    /// Bars that each run `(from, to)`, for stacking.
    pub fn floating_bars(spans: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (bases, values): (Vec<f64>, Vec<f64>) = spans.into_iter().unzip();
        Self::new(Mark::Bars { bases }, positions(values.len()), values)
    }

    /// Bars that touch. There is one more edge than there are heights.
    pub fn histogram(edges: impl IntoIterator<Item = f64>, heights: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Histogram, edges, heights)
    }

    /// Boxes with whiskers, at positions 0, 1, 2 and so on unless moved by [`Layer::at`].
    pub fn boxes(boxes: impl IntoIterator<Item = Summary>) -> Self {
        let boxes: Vec<Summary> = boxes.into_iter().collect();
        let positions = positions(boxes.len());
        Self::new(Mark::Boxes(boxes), positions, [])
    }

    /// Error bars that each run `(low, high)`, at positions 0, 1, 2 and so on unless moved by [`Layer::at`].
    pub fn intervals(spans: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (low, high): (Vec<f64>, Vec<f64>) = spans.into_iter().unzip();
        let positions = positions(low.len());
        Self::new(Mark::Intervals { low, high }, positions, []).colours(Paint::INK)
    }

    /// Straight lines, each `((x, y), (x, y))`.
    pub fn segments(ends: impl IntoIterator<Item = ((f64, f64), (f64, f64))>) -> Self {
        Self::joining(ends, Ends::Plain)
    }

    /// Arrows, each from one `(x, y)` to another. Labels go at the heads.
    pub fn arrows(ends: impl IntoIterator<Item = ((f64, f64), (f64, f64))>) -> Self {
        Self::joining(ends, Ends::Arrow)
    }

    fn joining(pairs: impl IntoIterator<Item = ((f64, f64), (f64, f64))>, ends: Ends) -> Self {
        let ((x, y), to): ((Vec<f64>, Vec<f64>), _) = pairs.into_iter().unzip();
        Self::new(Mark::Segments { to, ends }, x, y).colours(Paint::MUTED)
    }

    /// A rule across the panel at this height.
    pub fn horizontal(y: f64) -> Self {
        Self::new(Mark::Horizontal, [], [y]).colours(Paint::MUTED)
    }

    /// A rule up the panel at this x.
    pub fn vertical(x: f64) -> Self {
        Self::new(Mark::Vertical, [x], []).colours(Paint::MUTED)
    }

    /// The line y = x.
    pub fn diagonal() -> Self {
        Self::new(Mark::Diagonal, [], []).colours(Paint::MUTED)
    }

    /// A barcode: upright ticks as tall as the panel, whose y axis should be hidden.
    pub fn ticks(x: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Mark::Ticks, x, []).colours(Paint::INK)
    }

    /// A barcode within one category of the y axis.
    pub fn ticks_in_row(row: usize, x: impl IntoIterator<Item = f64>) -> Self {
        Self { y: vec![row as f64], ..Self::ticks(x) }
    }

    /// Texts, each `(x, y, text)`, centred on their points but kept inside the panel.
    pub fn text(texts: impl IntoIterator<Item = (f64, f64, impl Into<String>)>) -> Self {
        let (x, y, texts): (Vec<f64>, Vec<f64>, Vec<String>) =
            texts.into_iter().map(|(x, y, text)| (x, y, text.into())).collect();
        Self::new(Mark::Text, x, y).labels(texts.into_iter().enumerate()).colours(Paint::INK)
    }

    /// Moves bars, boxes or intervals to these positions.
    #[must_use]
    pub fn at(self, positions: impl IntoIterator<Item = f64>) -> Self {
        Self { x: positions.into_iter().collect(), ..self }
    }

    /// Sets the colours: one [`Paint`], or [`Colours`]. Points in grey are drawn behind the others.
    #[must_use]
    pub fn colours(self, colours: impl Into<Colours>) -> Self {
        Self { colours: colours.into(), ..self }
    }

    /// Names the items. A line takes one name.
    #[must_use]
    pub fn names(self, names: Names) -> Self {
        Self { names, ..self }
    }

    /// Adds to what each item says on hover.
    #[must_use]
    pub fn details(self, details: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { details: strings(details), ..self }
    }

    /// Writes their names beside these items, the most important first. Call [`Layer::names`] before this.
    #[must_use]
    pub fn named(self, items: impl IntoIterator<Item = usize>) -> Self {
        let labels = items.into_iter().filter_map(|item| Some((item, self.names.names.get(item)?.clone()))).collect();
        Self { labels, ..self }
    }

    /// Writes text beside points, arrows, bars or a rule (item 0): `(item, text)`, the most important first.
    #[must_use]
    pub fn labels(self, labels: impl IntoIterator<Item = (usize, impl Into<String>)>) -> Self {
        Self { labels: labels.into_iter().map(|(item, text)| (item, text.into())).collect(), ..self }
    }

    /// Lists the layer in the legend.
    #[must_use]
    pub fn legend(self, legend: impl Into<String>) -> Self {
        Self { legend: legend.into(), ..self }
    }

    /// Gives points areas in proportion to these values.
    #[must_use]
    pub fn sizes(self, label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { sizes: Some(Sizes { label: label.into(), values: values.into_iter().collect() }), ..self }
    }

    /// Sets the shape of points.
    #[must_use]
    pub fn symbol(self, symbol: Symbol) -> Self {
        Self { symbol, ..self }
    }

    /// Gives points the shapes of their groups, if there are any.
    #[must_use]
    pub fn shapes(self, shapes: Option<Shapes>) -> Self {
        Self { shapes, ..self }
    }

    /// Makes lines dashed.
    #[must_use]
    pub fn dashed(self) -> Self {
        Self { dash: Dash::Dashed, ..self }
    }

    /// Makes lines dotted.
    #[must_use]
    pub fn dotted(self) -> Self {
        Self { dash: Dash::Dotted, ..self }
    }

    /// Makes lines, bars, boxes or points thicker (2.0) or thinner (0.5) than usual.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }
}

fn positions(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(|position| position as f64)
}
