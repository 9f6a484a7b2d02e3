//! Draws the figures of a report.
//!
//! [`layout`] turns a description into a [`Scene`], a list of shapes that does not depend on any resolution. Text is
//! measured from a table, so a scene is the same in the page, in a worker and on the command line. A scene is then
//! written as SVG, painted on a canvas (feature `canvas`), or asked what lies under the pointer.
//!
//! ```
//! use setwise_figures::{Style, layout};
//! use setwise_report::figure::{Chart, Figure, Layer};
//!
//! let chart = Chart::new("Dose", "Response").layer(Layer::points([1.0, 2.0], [3.0, 5.0]));
//! let scene = layout(&Figure::new("Two points", "", chart), &Style::default());
//! assert!(scene.to_svg().contains(">Dose</text>"));
//! ```

#[cfg(feature = "canvas")]
mod canvas;
mod chart;
mod colouring;
mod geometry;
mod heatmap;
mod hit;
mod legend;
mod names;
mod network;
mod palette;
mod placer;
pub mod scene;
mod style;
mod svg;
mod text;
mod ticks;
mod venn;

pub use geometry::{Point, Rect};
pub use hit::Hit;
pub use palette::{Colour, Theme};
pub use scene::Scene;
use scene::{Align, Font, Text};
use setwise_report::figure::{Body, Figure};
pub use style::{Style, View, Viewport};
pub use text::escaped;

/// The clear border around a figure.
const MARGIN: f64 = 12.0;

/// The part of a scene that is left for a figure's body.
#[derive(Clone, Copy)]
struct Room {
    left: f64,
    top: f64,
    width: f64,
    /// `None` if the body may take the height that suits it.
    height: Option<f64>,
}

/// Lays a figure out. Whatever its numbers, this neither fails nor takes much longer than reading them.
pub fn layout(figure: &Figure, style: &Style) -> Scene {
    let (width, height) = style.size();
    let title = style.title.as_ref().unwrap_or(&figure.title);
    let mut scene = Scene::new(width, style.theme, title, &figure.caption);
    let font = Font::new(14.0, scene.palette.ink).bold();
    let lines = text::wrap(title, font, width - 2.0 * MARGIN, 2);
    let heading = lines.len() as f64 * font.line_height();
    scene.lines(&lines, Text::new((MARGIN, MARGIN + heading / 2.0), font));

    let top = MARGIN + heading + if lines.is_empty() { 0.0 } else { 8.0 };
    let room = Room { left: MARGIN, top, width: width - 2.0 * MARGIN, height: height.map(|all| all - top - MARGIN) };
    let bottom = match &figure.body {
        Body::Empty(why) => explain(&mut scene, why, room),
        Body::Charts(charts) => chart::draw(&mut scene, charts, style, room),
        Body::Heatmap(heatmap) => heatmap::draw(&mut scene, heatmap, style, room),
        Body::Network(network) => network::draw(&mut scene, network, style, room),
        Body::Venn(venn) => venn::draw(&mut scene, venn, style, room),
    };
    // A height too small for the labels and the legend is exceeded, since the alternative is to cut them off.
    scene.height = height.filter(|height| bottom + MARGIN < height + 1.0).unwrap_or((bottom + MARGIN).ceil());
    scene
}

/// Says why there is nothing to draw. Like every body's drawing, it returns the lowest y that it used.
fn explain(scene: &mut Scene, why: &str, room: Room) -> f64 {
    let font = Font::new(13.0, scene.palette.soft_ink);
    let lines = text::wrap(why, font, (room.width - 32.0).min(460.0), 12);
    let height = room.height.unwrap_or(120.0).max(lines.len() as f64 * font.line_height() + 32.0);
    let frame = Rect::new(room.left, room.top, room.width, height);
    scene.fill(frame, scene.palette.grid.faded(0.5));
    scene.lines(&lines, Text::new(frame.centre(), font).align(Align::Middle));
    frame.bottom()
}
