//! Scenes as PNG, where there is no browser to paint them.

use ::png::{ColorType, Encoder, EncodingError, PixelDimensions, Unit};
use setwise_figures::{
    Colour, Point, Rect, Scene,
    scene::{Finish, Raster, Shape, Text},
};
use setwise_report::{Error, Notes, Result};
use tiny_skia::{
    FillRule, IntSize, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash, Transform,
};
use ttf_parser::{Face, OutlineBuilder};

use crate::fonts;

const DOTS_PER_INCH: f64 = 300.0;
/// Dots to one of a scene's pixels.
const SCALE: f64 = DOTS_PER_INCH / 96.0;
/// At four bytes each, these take 800 MB.
const MAX_DOTS: f64 = 2e8;

/// The scene as a PNG of the same size on paper, at 300 dpi. A note names any characters that the font lacks.
pub fn png(scene: &Scene, notes: &mut Notes) -> Result<Vec<u8>> {
    let [width, height] = [scene.width, scene.height].map(|side| (side * SCALE).round());
    let pixmap = (width * height <= MAX_DOTS).then(|| Pixmap::new(width as u32, height as u32)).flatten();
    let too_large = || Error::new("The figure is too large for PNG.", "Make it smaller, or use SVG or PDF.");
    let mut painter = Painter { pixmap: pixmap.ok_or_else(too_large)?, faces: [false, true].map(fonts::face) };
    painter.pixmap.fill(colour(scene.background()));
    scene.shapes.iter().for_each(|shape| painter.shape(shape));
    fonts::warn_of_missing(scene, "PNG", notes);
    encode(&painter.pixmap).map_err(Error::internal)
}

/// The picture is opaque, so its premultiplied colours are the plain ones.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    let per_metre = (DOTS_PER_INCH / 0.0254).round() as u32;
    encoder.set_color(ColorType::Rgba);
    encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter }));
    encoder.write_header()?.write_image_data(pixmap.data())?;
    Ok(bytes)
}

struct Painter {
    pixmap: Pixmap,
    /// Regular, then bold.
    faces: [Face<'static>; 2],
}

impl Painter {
    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Line(points, stroke) => {
                self.path(trace(points).finish(), Finish { fill: None, stroke: Some(*stroke) })
            }
            Shape::Polygon(points, finish) => {
                let mut outline = trace(points);
                outline.close();
                self.path(outline.finish(), *finish);
            }
            Shape::Circle((x, y), radius, finish) => {
                self.path(PathBuilder::from_circle(*x as f32, *y as f32, *radius as f32), *finish)
            }
            Shape::Text(content, text) => self.text(content, text),
            Shape::Cells(frame, raster) => self.cells(*frame, raster),
        }
    }

    /// An empty path is `None`, and draws nothing.
    fn path(&mut self, path: Option<Path>, finish: Finish) {
        let Some(path) = path else { return };
        if let Some(fill) = finish.fill {
            self.pixmap.fill_path(&path, &paint(fill), FillRule::Winding, to_dots(), None);
        }
        if let Some(stroke) = finish.stroke {
            let dash =
                stroke.pattern().and_then(|pattern| StrokeDash::new(pattern.map(|length| length as f32).into(), 0.0));
            let pen = Stroke { width: stroke.width as f32, line_join: LineJoin::Round, dash, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &paint(stroke.colour), &pen, to_dots(), None);
        }
    }

    fn text(&mut self, content: &str, text: &Text) {
        let face = &self.faces[usize::from(text.font.bold)];
        let mut line = Glyphs::default();
        for glyph in content.chars().map(|character| face.glyph_index(character).unwrap_or_default()) {
            face.outline_glyph(glyph, &mut line);
            line.advance += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let unit = text.font.size as f32 / f32::from(face.units_per_em());
        let (x, y) = text.baseline();
        let to_scene = Transform::from_translate(-line.advance * text.align.share() as f32, 0.0)
            .post_scale(unit, -unit)
            .post_rotate(-text.angle as f32)
            .post_translate(x as f32, y as f32);
        self.path(line.path.finish().and_then(|path| path.transform(to_scene)), Finish::filled(text.font.colour));
    }

    fn cells(&mut self, frame: Rect, raster: &Raster) {
        let dots = raster.cells.iter().flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        let size = IntSize::from_wh(raster.columns as u32, raster.rows() as u32);
        let Some(image) = size.and_then(|size| Pixmap::from_vec(dots, size)) else { return };
        let to_frame = to_dots()
            .pre_translate(frame.left as f32, frame.top as f32)
            .pre_scale(frame.width as f32 / image.width() as f32, frame.height as f32 / image.height() as f32);
        self.pixmap.draw_pixmap(0, 0, image.as_ref(), &PixmapPaint::default(), to_frame, None);
    }
}

fn to_dots() -> Transform {
    Transform::from_scale(SCALE as f32, SCALE as f32)
}

fn colour(Colour { rgb: [red, green, blue], alpha }: Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn paint(with: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(with));
    paint
}

fn trace(points: &[Point]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for &(x, y) in points {
        let step = if path.is_empty() { PathBuilder::move_to } else { PathBuilder::line_to };
        step(&mut path, x as f32, y as f32);
    }
    path
}

/// The outlines of a line of text, in the font's units.
#[derive(Default)]
struct Glyphs {
    path: PathBuilder,
    /// Where the next glyph starts.
    advance: f32,
}

impl OutlineBuilder for Glyphs {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.advance + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.advance + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.advance + x1, y1, self.advance + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.advance + x1, y1, self.advance + x2, y2, self.advance + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use setwise_figures::{Style, layout};
    use setwise_report::figure::Figure;

    use super::*;

    fn scene(width: f64, height: f64) -> Scene {
        layout(&Figure::empty("肝 liver", "Why."), &Style { width, height: Some(height), ..Style::default() })
    }

    #[test]
    fn has_the_size_of_the_scene_and_ink_where_its_text_is() {
        let scene = scene(384.0, 192.0);
        let mut notes = Notes::default();
        let mut reader = ::png::Decoder::new(Cursor::new(png(&scene, &mut notes).unwrap())).read_info().unwrap();
        assert_eq!((reader.info().size(), reader.info().pixel_dims.unwrap().xppu), ((1200, 600), 11_811));
        assert!(notes[0].text.contains("PNG's font has no 肝,"));

        let mut dots = vec![0; 4 * 1200 * 600];
        reader.next_frame(&mut dots).unwrap();
        let Some(Shape::Text(content, text)) = scene.shapes.last() else { panic!("the explanation is drawn last") };
        let [(left, top), _, (right, bottom), _] = text.corners(content);
        let text_box = Rect { left: left - 2.0, top: top - 2.0, width: right - left + 4.0, height: bottom - top + 4.0 };
        let ink = dots.chunks(4).enumerate().skip(1200 * 150).filter(|(_, dot)| dot[0] < 150);
        let ink: Vec<Point> =
            ink.map(|(index, _)| ((index % 1200) as f64 / SCALE, (index / 1200) as f64 / SCALE)).collect();
        assert!(ink.len() > 300 && ink.iter().all(|&point| text_box.contains(point)));
    }

    #[test]
    fn a_picture_too_large_for_memory_is_refused() {
        assert!(png(&scene(10_000.0, 10_000.0), &mut Notes::default()).unwrap_err().cause.contains("too large"));
    }
}
