//! One panel: its plotters chart, its mesh, and the order in which things are drawn on it.

use plotters::{
    chart::{ChartBuilder, ChartContext},
    coord::cartesian::Cartesian2d,
    drawing::IntoDrawingArea,
    element::{Polygon, Rectangle},
    series::LineSeries,
    style::{Color, FontDesc, FontFamily, FontStyle},
};
use setwise_report::figure::{Chart, Colours, Dash, Layer, Mark, Symbol};

use super::{
    Dimension, Part, PartKind,
    frame::{Edge, number_font},
    marks, points,
    recorder::{Recorder, pixels, rgba, units},
    ruler::Ruler,
};
use crate::{
    Colour, Point, Rect, Scene, Style,
    colouring::Colouring,
    hit::{Area, Target},
    legend::{self, Glyph, Guide, Key},
    palette::Palette,
    placer::{Label, Placer},
    scene::{Finish, Shape, Stroke},
};

const INFALLIBLE: &str = "the recorder cannot fail";
const TICK_LENGTH: f64 = 3.5;

/// A panel being drawn. Its methods take values, and turn them into positions.
pub(super) struct Panel<'a> {
    pub scene: &'a mut Scene,
    pub style: &'a Style,
    /// All of the figure's panels.
    pub panels: &'a [Chart],
    pub frame: Rect,
    pub rulers: [&'a Ruler<'a>; 2],
    /// The dimension along which bars stand.
    pub standing: Dimension,
    pub placer: Placer,
    /// Labels that wait until every layer is drawn.
    pub labels: Vec<Label>,
    /// Large points, on which text needs another colour: centre, radius and colour.
    pub discs: Vec<(Point, f64, Colour)>,
    chart: ChartContext<'a, Recorder, Cartesian2d<Ruler<'a>, Ruler<'a>>>,
    recorder: Recorder,
    part: Part,
    layer: usize,
}

pub(super) fn draw(scene: &mut Scene, panels: &[Chart], edges: [&Edge; 2], frame: Rect, part: Part, style: &Style) {
    let chart = &panels[part.panel];
    let rulers = edges.map(|edge| &edge.ruler);
    let beyond = 2.0 * TICK_LENGTH;
    let recorder = Recorder { corner: (frame.right(), frame.bottom() + beyond), shapes: Default::default() };
    let root = recorder.clone().into_drawing_area();
    let context = ChartBuilder::on(&root)
        .margin_left(units(frame.left - beyond))
        .margin_top(units(frame.top))
        .x_label_area_size(units(beyond))
        .y_label_area_size(units(beyond))
        .build_cartesian_2d(rulers[0].clone(), rulers[1].clone())
        .expect(INFALLIBLE);
    let (standing, placer) = (Dimension::standing(rulers[0].axis, rulers[1].axis), Placer::new(frame));
    let (labels, discs) = Default::default();
    let mut panel = Panel {
        scene,
        style,
        panels,
        frame,
        rulers,
        standing,
        placer,
        labels,
        discs,
        chart: context,
        recorder,
        part,
        layer: 0,
    };

    panel.shade_categories(chart);
    panel.draw_mesh(edges);
    for (index, layer) in chart.layers.iter().enumerate() {
        panel.layer = index;
        marks::draw(&mut panel, layer);
    }
    for label in &panel.labels {
        panel.placer.write(panel.scene, label, 64.0);
    }
}

impl Panel<'_> {
    /// Leads the eye from names to lone points, and marks the chosen category.
    fn shade_categories(&mut self, chart: &Chart) {
        let (palette, frame) = (self.scene.palette, self.frame);
        let lone = |layer: &Layer| layer.mark == Mark::Points && self.rulers[0].is_numbered();
        let dotted = chart.layers.iter().any(|layer| lone(layer) || layer.sizes.is_some());
        for dimension in [Dimension::X, Dimension::Y] {
            let ruler = self.rulers[dimension as usize];
            let Some(names) = ruler.categories() else { continue };
            let at = |position: f64, across: f64| {
                let (x, y) = dimension.point(ruler.share(position), across);
                frame.at((x, 1.0 - y))
            };
            for position in (0..names.names.len()).filter(|_| dotted && ruler.pitch(frame.height) > 8.0) {
                self.scene
                    .segment([at(position as f64, 0.0), at(position as f64, 1.0)], Stroke::new(palette.grid, 1.0));
            }
            if let Some(position) = self.style.chosen(names).map(|index| index as f64) {
                self.scene
                    .fill(Rect::between(at(position - 0.5, 0.0), at(position + 0.5, 1.0)), palette.accent.faded(0.12));
            }
        }
    }

    fn draw_mesh(&mut self, [x, y]: [&Edge; 2]) {
        let palette = self.scene.palette;
        let font = number_font(palette);
        let ink = rgba(font.colour);
        let mut mesh = self.chart.configure_mesh();
        mesh.bold_line_style(rgba(palette.grid).stroke_width(units(1.0)))
            .axis_style(ink.stroke_width(units(0.9)))
            .label_style(FontDesc::new(FontFamily::SansSerif, units(font.size).into(), FontStyle::Normal).color(&ink))
            .set_all_tick_mark_size(units(TICK_LENGTH));
        let framed = x.ruler.is_numbered() || y.ruler.is_numbered();
        if !(x.labelled && (x.ruler.is_numbered() || framed && x.names.is_some())) {
            mesh.disable_x_axis();
        }
        if !(y.labelled && (y.ruler.is_numbered() || framed && y.names.is_some())) {
            mesh.disable_y_axis();
        }
        mesh.draw().expect(INFALLIBLE);
        self.collect(Dash::Solid);
    }

    /// Moves what plotters has drawn into the scene, with a pattern on its lines.
    fn collect(&mut self, dash: Dash) {
        for mut shape in self.recorder.shapes.take() {
            if let Shape::Line(_, stroke) = &mut shape {
                stroke.dash = dash;
            }
            self.scene.shapes.push(shape);
        }
    }

    pub fn ruler(&self, dimension: Dimension) -> &Ruler<'_> {
        self.rulers[dimension as usize]
    }

    /// The pixels from one category to the next.
    pub fn pitch(&self, dimension: Dimension) -> f64 {
        self.ruler(dimension).pitch(dimension.of((self.frame.width, self.frame.height)))
    }

    fn position(&self, (x, y): Point) -> Option<Point> {
        Some((self.rulers[0].position(x), self.rulers[1].position(y))).filter(|(x, y)| !x.is_nan() && !y.is_nan())
    }

    /// Where a point is, moved to the nearest edge if it is outside. `None` if it is missing.
    pub fn nearest_pixel(&self, point: Point) -> Option<Point> {
        self.position(point).map(|position| pixels(self.chart.backend_coord(&position)))
    }

    /// Where a point is, unless it is missing or outside.
    pub fn pixel(&self, point: Point) -> Option<Point> {
        self.nearest_pixel(point).filter(|_| self.rulers[0].shows(point.0) && self.rulers[1].shows(point.1))
    }

    /// A line, broken where a point is missing.
    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        let positions: Vec<Option<Point>> = points.iter().map(|&point| self.position(point)).collect();
        for run in positions.split(Option::is_none).filter(|run| run.len() > 1) {
            let style = rgba(stroke.colour).stroke_width(units(stroke.width));
            self.chart.draw_series(LineSeries::new(run.iter().flatten().copied(), style)).expect(INFALLIBLE);
        }
        for shape in self.recorder.shapes.borrow().iter() {
            let Shape::Line(points, _) = shape else { continue };
            points.windows(2).for_each(|pair| self.placer.mark_line([pair[0], pair[1]]));
        }
        self.collect(stroke.dash);
    }

    pub fn polygon(&mut self, points: &[Point], colour: Colour) {
        let positions: Vec<Point> = points.iter().filter_map(|&point| self.position(point)).collect();
        self.chart.plotting_area().draw(&Polygon::new(positions, rgba(colour))).expect(INFALLIBLE);
        self.collect(Dash::Solid);
    }

    /// Fills the rectangle with these corners, and returns where it is.
    pub fn rectangle(&mut self, [from, to]: [Point; 2], colour: Colour) -> Option<Rect> {
        let rectangle = Rectangle::new([self.position(from)?, self.position(to)?], rgba(colour).filled());
        self.chart.plotting_area().draw(&rectangle).expect(INFALLIBLE);
        self.collect(Dash::Solid);
        let rect = Rect::between(self.nearest_pixel(from)?, self.nearest_pixel(to)?);
        self.placer.mark(rect, Placer::LINE);
        Some(rect)
    }

    /// Lets the pointer find an item of the layer being drawn.
    pub fn region(&mut self, area: Area, item: usize) {
        self.scene.region(area, Target::Chart(Part { kind: PartKind::Item { layer: self.layer, item }, ..self.part }));
    }
}

/// A layer's weight, within what can be drawn.
pub(super) fn weight(layer: &Layer) -> f64 {
    if layer.weight > 0.0 { layer.weight.clamp(0.05, 8.0) } else { 1.0 }
}

/// The guides to a panel's layers.
pub(super) fn guides(chart: &Chart, rulers: [&Ruler; 2], panels: &[Chart], palette: &'static Palette) -> Vec<Guide> {
    let (mut guides, mut keys) = (Vec::new(), Vec::new());
    for layer in &chart.layers {
        let glyph = |colour: Colour, symbol: Option<Symbol>| match layer.mark {
            Mark::Points | Mark::Swarm => Glyph::Symbol(symbol.unwrap_or(layer.symbol), 3.8, Finish::filled(colour)),
            Mark::Bars { .. } | Mark::Histogram | Mark::Boxes(_) | Mark::Text => Glyph::Swatch(colour),
            _ => Glyph::Line(marks::stroke(layer, colour)),
        };
        let colouring = Colouring::new(&layer.colours, palette);
        let key = Key::new(&layer.legend, glyph(colouring.of(0), None));
        if !layer.legend.is_empty() && !keys.contains(&key) {
            keys.push(key);
        }
        let repeats = |other: &Layer| matches!((&other.colours, &layer.colours), (Colours::Scaled(_, a), Colours::Scaled(_, b)) if a == b);
        let first = chart.layers.iter().find(|other| repeats(other)).is_none_or(|other| std::ptr::eq(other, layer));
        let colours = colouring.guide(&glyph).filter(|_| first);
        for guide in [colours, points::shape_guide(layer, palette), points::size_guide(layer, rulers, panels, palette)]
            .into_iter()
            .flatten()
        {
            legend::merge(&mut guides, guide);
        }
    }
    legend::merge(&mut guides, Guide::keys("", keys));
    guides
}
