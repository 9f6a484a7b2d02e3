//! A plotters backend that records shapes. Plotters counts in whole units, so a unit here is a fraction of a pixel.

use std::{cell::RefCell, convert::Infallible, rc::Rc};

use plotters::style::RGBAColor;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    text_anchor::{HPos, VPos},
};

use crate::{
    Colour, Point, Rect,
    geometry::distance,
    scene::{Align, Finish, Font, Shape, Stroke, Text},
};

const UNITS_A_PIXEL: f64 = 32.0;

pub(super) fn units(pixels: f64) -> u32 {
    (pixels * UNITS_A_PIXEL).round() as u32
}

pub(super) fn pixels((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS_A_PIXEL, f64::from(y) / UNITS_A_PIXEL)
}

pub(super) fn rgba(colour: Colour) -> RGBAColor {
    RGBAColor(colour.rgb[0], colour.rgb[1], colour.rgb[2], colour.opacity())
}

fn colour(BackendColor { rgb, alpha }: BackendColor) -> Colour {
    Colour { rgb: rgb.into(), alpha: u8::MAX }.faded(alpha)
}

fn stroke(style: &impl BackendStyle) -> Stroke {
    Stroke::new(colour(style.color()), f64::from(style.stroke_width()) / UNITS_A_PIXEL)
}

/// The points of a path, less those too near the one before to be seen.
fn thinned(path: impl IntoIterator<Item = BackendCoord>) -> Vec<Point> {
    let mut points: Vec<Point> = path.into_iter().map(pixels).collect();
    let last = points.last().copied();
    points.dedup_by(|point, kept| distance(*point, *kept) < 0.4);
    points.extend(last.filter(|last| points.last() != Some(last)));
    points
}

#[derive(Clone)]
pub(super) struct Recorder {
    /// The bottom right corner of the area.
    pub corner: Point,
    pub shapes: Rc<RefCell<Vec<Shape>>>,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Recorder {
    fn record(&self, shape: Shape) -> Drawn {
        self.shapes.borrow_mut().push(shape);
        Ok(())
    }
}

impl DrawingBackend for Recorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (units(self.corner.0), units(self.corner.1))
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.draw_rect(point, (point.0 + 1, point.1 + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.record(Shape::Line(vec![pixels(from), pixels(to)], stroke(style)))
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawn {
        let outline = Finish { fill: None, stroke: Some(stroke(style)) };
        let finish = if fill { Finish::filled(colour(style.color())) } else { outline };
        self.record(Shape::Polygon(Rect::between(pixels(from), pixels(to)).corners(), finish))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.record(Shape::Line(thinned(path), stroke(style)))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.record(Shape::Polygon(thinned(path), Finish::filled(colour(style.color()))))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, content: &str, style: &S, at: BackendCoord) -> Drawn {
        let font = Font::new(style.size() / UNITS_A_PIXEL, colour(style.color()));
        let align = match style.anchor().h_pos {
            HPos::Left => Align::Start,
            HPos::Center => Align::Middle,
            HPos::Right => Align::End,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.4 * font.size,
            VPos::Center => 0.0,
            VPos::Bottom => -0.4 * font.size,
        };
        let (x, y) = pixels(at);
        self.record(Shape::Text(content.into(), Text::new((x, y + down), font).align(align)))
    }
}
