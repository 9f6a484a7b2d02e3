//! The reader's choices of how a figure is shown.

use serde::{Deserialize, Serialize};
use setwise_report::{Settings, figure::Names};

use crate::{Point, Rect, Theme};

/// Size, theme, wording and view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// The width in CSS pixels, of which there are 96 to an inch.
    pub width: f64,
    /// The height, or `None` for the one that suits the figure at this width.
    pub height: Option<f64>,
    /// Light or dark.
    pub theme: Theme,
    /// In place of the figure's title. Empty text leaves it out.
    pub title: Option<String>,
    /// In place of the title of the x axis, or of a heatmap's columns.
    pub x_label: Option<String>,
    /// In place of the title of the y axis, or of a heatmap's rows.
    pub y_label: Option<String>,
    /// The part of a heatmap or network that is shown.
    pub view: View,
    /// Nodes that were dragged, and where to: see [`Style::drag`].
    pub moved: Vec<(usize, Point)>,
    /// The chosen set, gene and sample, which are marked wherever they appear.
    pub selected: Settings,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            width: 720.0,
            height: None,
            theme: Theme::Light,
            title: None,
            x_label: None,
            y_label: None,
            view: View::default(),
            moved: Vec::new(),
            selected: Settings::new(),
        }
    }
}

/// A window on a heatmap or network, as shares of the whole. The default shows all of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The left edge and the width.
    pub x: (f64, f64),
    /// The top edge and the height.
    pub y: (f64, f64),
}

impl Default for View {
    fn default() -> Self {
        Self { x: (0.0, 1.0), y: (0.0, 1.0) }
    }
}

impl View {
    /// The same window, moved and sized to lie within the whole.
    pub(crate) fn bounded(self) -> Self {
        let bound = |(start, span): (f64, f64)| {
            let span = if span.is_nan() { 1.0 } else { span.clamp(1e-6, 1.0) };
            (start.max(0.0).min(1.0 - span), span)
        };
        Self { x: bound(self.x), y: bound(self.y) }
    }
}

/// The part of a scene that can be zoomed and panned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// Where it is.
    pub frame: Rect,
    /// The least shares of the whole that it may show, across and down.
    pub(crate) least_span: Point,
}

impl Style {
    /// Magnifies by `factor` about a point of the scene.
    pub fn zoom(&mut self, Viewport { frame, least_span }: Viewport, about: Point, factor: f64) {
        let shares = frame.shares(frame.nearest(about));
        // Both axes magnify alike until one shows a single cell; on the way back, that one waits for the other.
        let span = self.view.x.1.min(self.view.y.1) / factor;
        let span = span.max(least_span.0.min(least_span.1));
        let zoom = |(start, old): (f64, f64), share: f64, least: f64| {
            let new = span.max(least).min(1.0);
            (start + share * (old - new), new)
        };
        let (x, y) = (zoom(self.view.x, shares.0, least_span.0), zoom(self.view.y, shares.1, least_span.1));
        self.view = View { x, y }.bounded();
    }

    /// Moves the content by so many pixels.
    pub fn pan(&mut self, Viewport { frame, .. }: Viewport, by: Point) {
        self.view.x.0 -= by.0 / frame.width * self.view.x.1;
        self.view.y.0 -= by.1 / frame.height * self.view.y.1;
        self.view = self.view.bounded();
    }

    /// Puts a node (from [`Hit::node`](crate::Hit::node)) at a point of the scene.
    pub fn drag(&mut self, Viewport { frame, .. }: Viewport, node: usize, to: Point) {
        let (x, y) = frame.shares(frame.nearest(to));
        self.moved.retain(|(other, _)| *other != node);
        self.moved.push((node, (self.view.x.0 + x * self.view.x.1, self.view.y.0 + y * self.view.y.1)));
    }

    /// The width and height, within what can be drawn.
    pub(crate) fn size(&self) -> (f64, Option<f64>) {
        let bound = |length: f64, least: f64| length.max(least).min(10_000.0);
        (bound(self.width, 240.0), self.height.map(|height| bound(height, 120.0)))
    }

    /// The index of the chosen one among `names`.
    pub(crate) fn chosen(&self, names: &Names) -> Option<usize> {
        let chosen = self.selected.get(names.setting.as_ref()?)?;
        names.ids().iter().position(|name| name == chosen)
    }
}
