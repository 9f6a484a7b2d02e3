//! Scenes as SVG: real text, and no style sheet, script, identifier or outside reference.

use std::fmt::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{
    Colour, Point, Rect, Scene, escaped,
    scene::{Align, FONT_FAMILY, Finish, Raster, Shape, Stroke, Text},
};

impl Scene {
    /// A whole SVG document, which can also stand inside HTML.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("writing to memory cannot fail");
        svg
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let (width, height) = (Short(self.width), Short(self.height));
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
        write!(out, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" "#)?;
        writeln!(out, r#"font-family="{FONT_FAMILY}" stroke-linejoin="round">"#)?;
        writeln!(out, "<title>{}</title>\n<desc>{}</desc>", escaped(&self.title), escaped(&self.caption))?;
        write_rect(out, Rect::new(0.0, 0.0, self.width, self.height), self.background())?;
        for run in self.shapes.chunk_by(|a, b| finish(a) == finish(b)) {
            write!(out, "<g")?;
            finish(&run[0]).map_or(Ok(()), |finish| write_finish(out, finish))?;
            writeln!(out, ">")?;
            run.iter().try_for_each(|shape| write_shape(out, shape))?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

/// A number to two decimals, without trailing zeros.
struct Short(f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

fn finish(shape: &Shape) -> Option<Finish> {
    match shape {
        Shape::Line(_, stroke) => Some(Finish { fill: None, stroke: Some(*stroke) }),
        Shape::Polygon(_, finish) | Shape::Circle(_, _, finish) => Some(*finish),
        Shape::Text(_, text) => Some(Finish::filled(text.font.colour)),
        Shape::Cells(..) => None,
    }
}

fn write_finish(out: &mut String, Finish { fill, stroke }: Finish) -> fmt::Result {
    match fill {
        Some(colour) => write_colour(out, "fill", colour)?,
        None => write!(out, r#" fill="none""#)?,
    }
    let Some(stroke @ Stroke { colour, width, .. }) = stroke else { return Ok(()) };
    write_colour(out, "stroke", colour)?;
    write!(out, r#" stroke-width="{}""#, Short(width))?;
    stroke.pattern().map_or(Ok(()), |[dash, gap]| write!(out, r#" stroke-dasharray="{} {}""#, Short(dash), Short(gap)))
}

fn write_colour(out: &mut String, part: &str, colour: Colour) -> fmt::Result {
    write!(out, r#" {part}="{colour}""#)?;
    if colour.alpha < u8::MAX { write!(out, r#" {part}-opacity="{}""#, Short(colour.opacity())) } else { Ok(()) }
}

fn write_shape(out: &mut String, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Line(points, _) => write_points(out, "polyline", points),
        Shape::Polygon(points, _) => write_points(out, "polygon", points),
        Shape::Circle((x, y), radius, _) => {
            writeln!(out, r#"<circle cx="{}" cy="{}" r="{}"/>"#, Short(*x), Short(*y), Short(*radius))
        }
        Shape::Text(content, text) => write_text(out, content, text),
        Shape::Cells(frame, raster) => match raster.rectangles(*frame) {
            Some(rectangles) => rectangles.into_iter().try_for_each(|(rect, colour)| write_rect(out, rect, colour)),
            None => {
                write!(
                    out,
                    r#"<image {} preserveAspectRatio="none" image-rendering="optimizeSpeed" "#,
                    Bounds(*frame)
                )?;
                let data = BASE64_STANDARD.encode(png(&raster.enlarged(*frame)).map_err(|_| fmt::Error)?);
                writeln!(out, r#"xlink:href="data:image/png;base64,{data}"/>"#)
            }
        },
    }
}

fn write_points(out: &mut String, element: &str, points: &[Point]) -> fmt::Result {
    write!(out, r#"<{element} points=""#)?;
    points.iter().try_for_each(|(x, y)| write!(out, "{},{} ", Short(*x), Short(*y)))?;
    writeln!(out, r#""/>"#)
}

struct Bounds(Rect);

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, width, height] = [self.0.left, self.0.top, self.0.width, self.0.height].map(Short);
        write!(f, r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
    }
}

fn write_rect(out: &mut String, rect: Rect, colour: Colour) -> fmt::Result {
    writeln!(out, r#"<rect {} fill="{colour}"/>"#, Bounds(rect))
}

fn write_text(out: &mut String, content: &str, text: &Text) -> fmt::Result {
    let (x, y) = text.baseline();
    let (x, y) = (Short(x), Short(y));
    write!(out, r#"<text x="{x}" y="{y}" font-size="{}""#, Short(text.font.size))?;
    out.push_str(if text.font.bold { r#" font-weight="bold""# } else { "" });
    out.push_str(match text.align {
        Align::Start => "",
        Align::Middle => r#" text-anchor="middle""#,
        Align::End => r#" text-anchor="end""#,
    });
    if text.angle != 0.0 {
        write!(out, r#" transform="rotate({} {x} {y})""#, Short(-text.angle))?;
    }
    writeln!(out, ">{}</text>", escaped(content))
}

fn png(raster: &Raster) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, raster.columns as u32, raster.rows() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(raster.cells.as_flattened())?;
    Ok(bytes)
}
