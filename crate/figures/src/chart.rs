//! Panels with axes. The cost is linear in the number of items, and no more are drawn than can be told apart.

mod frame;
mod grid;
mod marks;
mod panel;
mod points;
mod recorder;
mod ruler;

use setwise_report::{
    figure::{Axis, AxisKind, Chart, Charts, Layer, Mark},
    words::rounded,
};

pub(crate) use grid::draw;

use crate::{Hit, Point, colouring::describe_item};

/// Something in a panel that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    /// The panels that own its x and its y axis.
    axes: [usize; 2],
    panel: usize,
    kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum PartKind {
    Item { layer: usize, item: usize },
    Category { dimension: Dimension, index: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dimension {
    X,
    Y,
}

impl Dimension {
    fn axis(self, chart: &Chart) -> &Axis {
        match self {
            Self::X => &chart.x,
            Self::Y => &chart.y,
        }
    }

    fn of(self, point: Point) -> f64 {
        match self {
            Self::X => point.0,
            Self::Y => point.1,
        }
    }

    fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }

    /// The point that is at `along` in this dimension and at `across` in the other.
    fn point(self, along: f64, across: f64) -> Point {
        match self {
            Self::X => (along, across),
            Self::Y => (across, along),
        }
    }

    /// The dimension along which bars and boxes stand.
    fn standing(x: &Axis, y: &Axis) -> Self {
        let has_categories = |axis: &Axis| matches!(axis.kind, AxisKind::Categories(_));
        if has_categories(y) && !has_categories(x) { Self::Y } else { Self::X }
    }
}

/// Fills in what a part is, and what choosing it means.
pub(crate) fn describe(hit: &mut Hit, charts: &Charts, part: Part) -> Option<()> {
    let axes = [&charts.panels.get(part.axes[0])?.x, &charts.panels.get(part.axes[1])?.y];
    match part.kind {
        PartKind::Category { dimension, index } => describe_value(hit, axes[dimension as usize], index as f64),
        PartKind::Item { layer, item } => {
            let layer = charts.panels.get(part.panel)?.layers.get(layer)?;
            let line = matches!(layer.mark, Mark::Line | Mark::Area);
            hit.name(&layer.names, if line { 0 } else { item });
            describe_position(hit, layer, item, axes)?;
            hit.say(Some(layer.legend.clone()));
            hit.say(describe_item(&layer.colours, item));
            let shapes = layer.shapes.as_ref();
            hit.say(shapes.and_then(|it| Some(format!("{}: {}", it.label, it.levels.get(*it.groups.get(item)?)?))));
            let sizes = layer.sizes.as_ref().filter(|sizes| !sizes.label.is_empty());
            hit.say(sizes.and_then(|sizes| Some(format!("{}: {}", sizes.label, rounded(*sizes.values.get(item)?)))));
            hit.say(layer.details.get(item).cloned());
        }
    }
    Some(())
}

fn describe_position(hit: &mut Hit, layer: &Layer, item: usize, axes: [&Axis; 2]) -> Option<()> {
    let standing = Dimension::standing(axes[0], axes[1]);
    let (position_axis, value_axis) = (axes[standing as usize], axes[standing.other() as usize]);
    let span = |low: f64, high: f64| format!("{} to {}", rounded(low), rounded(high));
    let x = *layer.x.get(item)?;
    match &layer.mark {
        Mark::Bars { bases } => {
            describe_value(hit, position_axis, x);
            describe_value(hit, value_axis, layer.y.get(item)? - bases.get(item)?);
        }
        Mark::Boxes(boxes) => {
            let [low, lower, median, upper, high] = boxes.get(item)?.five;
            describe_value(hit, position_axis, x);
            hit.say(Some(format!("Median: {}", rounded(median))));
            hit.say(Some(format!("Quartiles: {}", span(lower, upper))));
            hit.say(Some(format!("Whiskers: {}", span(low, high))));
        }
        Mark::Intervals { low, high } => {
            describe_value(hit, position_axis, x);
            hit.say(Some(span(*low.get(item)?, *high.get(item)?)));
        }
        Mark::Histogram => {
            hit.say(Some(span(x, *layer.x.get(item + 1)?)));
            describe_value(hit, axes[1], *layer.y.get(item)?);
        }
        Mark::Segments { .. } => {}
        Mark::Ticks => describe_value(hit, axes[0], x),
        _ => {
            let point = (x, *layer.y.get(item)?);
            describe_value(hit, position_axis, standing.of(point));
            describe_value(hit, value_axis, standing.other().of(point));
        }
    }
    Some(())
}

fn describe_value(hit: &mut Hit, axis: &Axis, value: f64) {
    match (&axis.kind, axis.label.lines().next()) {
        (AxisKind::Hidden, _) => {}
        (AxisKind::Categories(names), _) => hit.name(names, value.round() as usize),
        (_, Some(label)) => hit.say(Some(format!("{label}: {}", rounded(value)))),
        (_, None) => hit.say(Some(rounded(value))),
    }
}
