//! An axis fitted to its data, as a plotters coordinate.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use setwise_report::figure::{Axis, AxisKind, Chart, Layer, Mark, Names};

use super::Dimension;
use crate::{
    geometry::extent,
    ticks::{self, Tick},
};

/// Plotters sees only positions: values after any logarithm.
#[derive(Clone)]
pub(super) struct Ruler<'a> {
    pub axis: &'a Axis,
    /// The positions of the left or bottom end, and of the other.
    pub ends: (f64, f64),
    pub ticks: Vec<Tick>,
}

impl<'a> Ruler<'a> {
    /// An axis that runs in `dimension`, fitted to the sources as in [`Ruler::covering`].
    pub fn new(axis: &'a Axis, dimension: Dimension, sources: &[(&Chart, Dimension, Dimension)]) -> Self {
        let mut ruler = Self { axis, ends: (0.0, 1.0), ticks: Vec::new() };
        let given = axis.range.and_then(|(low, high)| extent([ruler.position(low), ruler.position(high)]));
        ruler.ends = match (ruler.categories(), dimension) {
            (Some(names), Dimension::X) => (-0.5, names.names.len().max(1) as f64 - 0.5),
            (Some(names), Dimension::Y) => (names.names.len().max(1) as f64 - 0.5, -0.5),
            (None, _) => ticks::divisible(given.unwrap_or_else(|| ruler.covering(sources))),
        };
        ruler
    }

    /// The range that covers the sources: each a chart, one of its dimensions, and that along which its bars stand.
    fn covering(&self, sources: &[(&Chart, Dimension, Dimension)]) -> (f64, f64) {
        let mut positions: Vec<f64> = self.axis.including.iter().map(|&value| self.position(value)).collect();
        let (mut margin, mut grounded) = (0.0_f64, false);
        for &(chart, dimension, standing) in sources {
            for layer in &chart.layers {
                let reach = extent(values(layer, dimension, standing).into_iter().map(|value| self.position(value)));
                positions.extend(reach.into_iter().flat_map(<[f64; 2]>::from));
                margin = margin.max(if reach.is_some() { clearance(layer, dimension, standing) } else { 0.0 });
                grounded |= match layer.mark {
                    Mark::Bars { .. } => dimension != standing,
                    Mark::Area | Mark::Histogram => dimension == Dimension::Y,
                    _ => false,
                };
            }
        }
        let (low, high) = extent(positions).unwrap_or((0.0, 1.0));
        let (low, high) = if self.axis.symmetric { (low.min(-high), high.max(-low)) } else { (low, high) };
        let (low, high) =
            if grounded && low == 0.0 && high == 0.0 { (0.0, 1.0) } else { ticks::divisible((low, high)) };
        let margin = |end: f64| if grounded && end == 0.0 { 0.0 } else { margin * (high - low) };
        (low - margin(low), high + margin(high))
    }

    pub fn categories(&self) -> Option<&'a Names> {
        if let AxisKind::Categories(names) = &self.axis.kind { Some(names) } else { None }
    }

    pub fn is_numbered(&self) -> bool {
        !matches!(self.axis.kind, AxisKind::Categories(_) | AxisKind::Hidden)
    }

    pub fn position(&self, value: f64) -> f64 {
        if matches!(self.axis.kind, AxisKind::Log) { libm::log10(value) } else { value }
    }

    /// How far along a position is, from 0 to 1 within the ends.
    pub fn share(&self, position: f64) -> f64 {
        (position - self.ends.0) / (self.ends.1 - self.ends.0)
    }

    /// Whether a value is drawn: it is within the ends, or infinite and so drawn at one.
    pub fn shows(&self, value: f64) -> bool {
        let position = self.position(value);
        position.is_infinite() || (-1e-9..=1.0 + 1e-9).contains(&self.share(position))
    }

    /// The pixels from one category to the next, on an axis of this length.
    pub fn pitch(&self, length: f64) -> f64 {
        length / (self.ends.1 - self.ends.0).abs()
    }

    pub fn choose_ticks(&mut self, most: usize) {
        self.ticks = match self.axis.kind {
            AxisKind::Linear => ticks::linear(self.ends, most, 0.0),
            AxisKind::Counts => ticks::linear(self.ends, most, 1.0),
            AxisKind::Stepped(step) => ticks::stepped(self.ends, step),
            AxisKind::Log => ticks::logarithmic(self.ends, most),
            AxisKind::Categories(_) | AxisKind::Hidden => Vec::new(),
        };
    }
}

/// The width of a layer's bars or boxes, in the units of the axis on which they stand.
pub(super) fn bar_width(layer: &Layer) -> f64 {
    let gaps = layer.x.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|gap| *gap > 0.0);
    let whole = layer.x.iter().all(|position| position.fract() == 0.0);
    let spacing = extent(gaps).map_or(1.0, |(least, _)| if whole { 1.0 } else { least });
    spacing * (0.72 * super::panel::weight(layer)).min(1.0)
}

/// The values that a layer reaches in one dimension.
fn values(layer: &Layer, dimension: Dimension, standing: Dimension) -> Vec<f64> {
    let own = if dimension == Dimension::X { &layer.x } else { &layer.y };
    match &layer.mark {
        Mark::Bars { .. } | Mark::Boxes(_) if dimension == standing => {
            let half = bar_width(layer) / 2.0;
            layer.x.iter().flat_map(|position| [position - half, position + half]).collect()
        }
        Mark::Intervals { .. } if dimension == standing => layer.x.clone(),
        Mark::Bars { bases } => [&bases[..], &layer.y].concat(),
        Mark::Boxes(boxes) => {
            boxes.iter().flat_map(|summary| summary.five.iter().chain(&summary.outliers)).copied().collect()
        }
        Mark::Intervals { low, high } => [&low[..], high].concat(),
        Mark::Segments { to, .. } => to.iter().map(|&end| dimension.of(end)).chain(own.iter().copied()).collect(),
        Mark::Area | Mark::Histogram if dimension == Dimension::Y => [&own[..], &[0.0]].concat(),
        _ => own.clone(),
    }
}

/// The space that a layer wants beyond its values, as a share of their range.
fn clearance(layer: &Layer, dimension: Dimension, standing: Dimension) -> f64 {
    match layer.mark {
        Mark::Line | Mark::Area | Mark::Ticks if dimension == Dimension::X => 0.0,
        Mark::Bars { .. } if dimension != standing && !layer.labels.is_empty() => 0.16,
        _ if layer.sizes.is_some() || !layer.labels.is_empty() => 0.08,
        _ => 0.045,
    }
}

impl Ranged for Ruler<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*position).clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let minor = hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| !minor).map(|(position, _)| *position).collect()
    }

    fn range(&self) -> Range<f64> {
        self.ends.0..self.ends.1
    }
}

impl ValueFormatter<f64> for Ruler<'_> {
    fn format_ext(&self, position: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *position).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
