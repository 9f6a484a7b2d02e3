//! A figure as a list of shapes, for whatever writes or paints it.

use std::iter::repeat_n;

use setwise_report::figure::{Dash, Symbol};

use crate::{Colour, Point, Rect, Theme, Viewport, geometry::direction, hit::Region, palette::Palette, text};

/// The fonts that text was measured for, as CSS names them.
pub const FONT_FAMILY: &str = "Arial, Helvetica, 'Liberation Sans', Arimo, sans-serif";

/// A figure, laid out. Lengths are in CSS pixels from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
    /// The title, as a text alternative.
    pub title: String,
    /// The caption, as a text alternative.
    pub caption: String,
    /// The shapes, from the back to the front.
    pub shapes: Vec<Shape>,
    /// The part that can be zoomed and panned, if any.
    pub viewport: Option<Viewport>,
    pub(crate) regions: Vec<Region>,
    pub(crate) palette: &'static Palette,
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// An open line through points.
    Line(Vec<Point>, Stroke),
    /// A closed figure.
    Polygon(Vec<Point>, Finish),
    /// A centre and a radius.
    Circle(Point, f64, Finish),
    /// One line of text.
    Text(String, Text),
    /// A grid of cells, stretched over a rectangle without smoothing.
    Cells(Rect, Raster),
}

/// How a line is drawn. Its ends are flat and its joins round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub colour: Colour,
    /// Its width.
    pub width: f64,
    /// Its pattern.
    pub dash: Dash,
}

impl Stroke {
    pub(crate) fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: Dash::Solid }
    }

    /// The lengths of a dash and of a gap, unless the line is solid.
    pub fn pattern(&self) -> Option<[f64; 2]> {
        let unit = self.width.max(1.0);
        match self.dash {
            Dash::Solid => None,
            Dash::Dashed => Some([4.0 * unit, 3.0 * unit]),
            Dash::Dotted => Some([unit, 2.0 * unit]),
        }
    }
}

/// How a closed figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    /// The colour inside.
    pub fill: Option<Colour>,
    /// The outline.
    pub stroke: Option<Stroke>,
}

impl Finish {
    /// One colour, with no outline.
    pub fn filled(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    pub(crate) fn outlined(colour: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some(Stroke::new(colour, width)) }
    }

    pub(crate) fn fill(self, colour: Colour) -> Self {
        Self { fill: Some(colour), ..self }
    }
}

/// Opaque cells, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// The cells in a row, at least 1.
    pub columns: usize,
    /// Each cell's red, green and blue.
    pub cells: Vec<[u8; 3]>,
}

impl Raster {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// The same picture with each cell repeated to about one a pixel, since some viewers smooth every image.
    pub fn enlarged(&self, frame: Rect) -> Self {
        let times = |length: f64, cells: usize| ((length / cells as f64) as usize).clamp(1, 16);
        let (across, down) = (times(frame.width, self.columns), times(frame.height, self.rows()));
        let rows = self.cells.chunks(self.columns).flat_map(|row| repeat_n(row, down));
        Self {
            columns: self.columns * across,
            cells: rows.flatten().flat_map(|&cell| repeat_n(cell, across)).collect(),
        }
    }

    /// The cells as rectangles that an editor can pick, neighbours of one colour joined; `None` if there are too many.
    ///
    /// Each reaches a little under those that are drawn after it, so that no viewer shows seams.
    pub fn rectangles(&self, frame: Rect) -> Option<Vec<(Rect, Colour)>> {
        (self.cells.len() <= 12_000).then(|| {
            let (width, height) = (frame.width / self.columns as f64, frame.height / self.rows() as f64);
            let mut rectangles = Vec::new();
            for (row, cells) in self.cells.chunks(self.columns).enumerate() {
                let (mut left, top) = (frame.left, frame.top + row as f64 * height);
                for run in cells.chunk_by(|a, b| a == b) {
                    let right = left + run.len() as f64 * width;
                    let corner = frame.nearest((right + 1.0, top + height + 1.0));
                    rectangles.push((Rect::between((left, top), corner), Colour { rgb: run[0], alpha: 255 }));
                    left = right;
                }
            }
            rectangles
        })
    }
}

/// The look of text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    /// Its size.
    pub size: f64,
    /// Whether it is bold.
    pub bold: bool,
    /// Its colour.
    pub colour: Colour,
}

impl Font {
    pub(crate) fn new(size: f64, colour: Colour) -> Self {
        Self { size, bold: false, colour }
    }

    pub(crate) fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(crate) fn line_height(self) -> f64 {
        1.18 * self.size
    }
}

/// Which part of a line of text is at its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are what they say")]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Align {
    /// The share of the text's width that comes before the anchor.
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// Where and how a line of text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text {
    /// The anchor, half way up a capital letter.
    pub at: Point,
    /// The look.
    pub font: Font,
    /// Which part is at the anchor.
    pub align: Align,
    /// The turn about the anchor, in degrees anticlockwise.
    pub angle: f64,
}

impl Text {
    pub(crate) fn new(at: Point, font: Font) -> Self {
        Self { at, font, align: Align::Start, angle: 0.0 }
    }

    pub(crate) fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub(crate) fn turned(self, angle: f64) -> Self {
        Self { angle, ..self }
    }

    /// The anchor, moved down to the baseline.
    pub fn baseline(&self) -> Point {
        self.lowered(0.35 * self.font.size)
    }

    /// The unit vector along the line.
    pub fn forward(&self) -> Point {
        direction(self.angle)
    }

    fn lowered(&self, by: f64) -> Point {
        let down = direction(self.angle - 90.0);
        (self.at.0 + by * down.0, self.at.1 + by * down.1)
    }

    /// The corners of the box that `content` fills.
    pub fn corners(&self, content: &str) -> [Point; 4] {
        let (width, forward) = (text::width(content, self.font), self.forward());
        [(0.0, -0.4), (1.0, -0.4), (1.0, 0.45), (0.0, 0.45)].map(|(across, down)| {
            let (start, reach) = (self.lowered(down * self.font.size), (across - self.align.share()) * width);
            (start.0 + reach * forward.0, start.1 + reach * forward.1)
        })
    }
}

impl Scene {
    pub(crate) fn new(width: f64, theme: Theme, title: &str, caption: &str) -> Self {
        Self {
            width,
            height: 0.0,
            title: title.into(),
            caption: caption.into(),
            shapes: Vec::new(),
            viewport: None,
            regions: Vec::new(),
            palette: theme.palette(),
        }
    }

    /// The colour behind the shapes.
    pub fn background(&self) -> Colour {
        self.palette.background
    }

    pub(crate) fn fill(&mut self, rect: Rect, colour: Colour) {
        self.polygon(rect.corners(), Finish::filled(colour));
    }

    pub(crate) fn polygon(&mut self, corners: Vec<Point>, finish: Finish) {
        self.shapes.push(Shape::Polygon(corners, finish));
    }

    pub(crate) fn segment(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.shapes.push(Shape::Line(ends.to_vec(), stroke));
    }

    /// A symbol with about the area of a circle of this radius.
    pub(crate) fn symbol(&mut self, symbol: Symbol, centre: Point, radius: f64, finish: Finish) {
        let corners: &[Point] = match symbol {
            Symbol::Circle => return self.shapes.push(Shape::Circle(centre, radius, finish)),
            Symbol::Ring => {
                let ring = finish.fill.map_or(finish, |colour| Finish::outlined(colour, 1.3));
                return self.shapes.push(Shape::Circle(centre, radius, ring));
            }
            Symbol::Triangle => &[(0.0, -1.4), (1.25, 0.8), (-1.25, 0.8)],
            Symbol::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Symbol::Diamond => &[(0.0, -1.3), (1.2, 0.0), (0.0, 1.3), (-1.2, 0.0)],
        };
        self.polygon(corners.iter().map(|(x, y)| (centre.0 + radius * x, centre.1 + radius * y)).collect(), finish);
    }

    pub(crate) fn text(&mut self, content: &str, text: Text) {
        if !content.is_empty() {
            self.shapes.push(Shape::Text(content.chars().map(text::printable).collect(), text));
        }
    }

    /// Several lines, the middle of which is at the anchor.
    pub(crate) fn lines(&mut self, lines: &[String], text: Text) {
        for (index, line) in lines.iter().enumerate() {
            let down = (index as f64 - (lines.len() - 1) as f64 / 2.0) * text.font.line_height();
            self.text(line, Text { at: text.lowered(down), ..text });
        }
    }
}
