//! Scenes on a browser's canvas.

use std::f64::consts::TAU;

use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::{
    Colour, Point, Rect, Scene,
    scene::{Align, FONT_FAMILY, Finish, Raster, Shape, Stroke, Text},
};

impl Scene {
    /// Gives the canvas `ratio` pixels for each of the scene's, and paints it.
    ///
    /// The ratio is `devicePixelRatio` for the screen, and dots per inch over 96 for a PNG.
    pub fn paint(&self, canvas: &OffscreenCanvas, ratio: f64) -> Result<(), JsValue> {
        canvas.set_width((self.width * ratio).round() as u32);
        canvas.set_height((self.height * ratio).round() as u32);
        let mut brush = Brush { context: context_of(canvas)?, fill: None, stroke: None };
        brush.context.scale(ratio, ratio)?;
        brush.context.set_line_join("round");
        brush.context.set_image_smoothing_enabled(false);
        brush.fill_with(self.background());
        brush.context.fill_rect(0.0, 0.0, self.width + 1.0, self.height + 1.0);
        self.shapes.iter().try_for_each(|shape| brush.shape(shape))
    }
}

/// A context that remembers its styles, since setting one means parsing CSS.
struct Brush {
    context: OffscreenCanvasRenderingContext2d,
    fill: Option<Colour>,
    stroke: Option<Stroke>,
}

impl Brush {
    fn shape(&mut self, shape: &Shape) -> Result<(), JsValue> {
        match shape {
            Shape::Line(points, stroke) => {
                self.trace(points);
                self.finish(Finish { fill: None, stroke: Some(*stroke) })
            }
            Shape::Polygon(points, finish) => {
                self.trace(points);
                self.context.close_path();
                self.finish(*finish)
            }
            Shape::Circle((x, y), radius, finish) => {
                self.context.begin_path();
                self.context.arc(*x, *y, *radius, 0.0, TAU)?;
                self.finish(*finish)
            }
            Shape::Text(content, text) => self.text(content, text),
            Shape::Cells(frame, raster) => self.cells(*frame, raster),
        }
    }

    fn trace(&self, points: &[Point]) {
        self.context.begin_path();
        points.iter().for_each(|&(x, y)| self.context.line_to(x, y));
    }

    fn fill_with(&mut self, colour: Colour) {
        if self.fill.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&css(colour));
        }
    }

    fn finish(&mut self, Finish { fill, stroke }: Finish) -> Result<(), JsValue> {
        if let Some(colour) = fill {
            self.fill_with(colour);
            self.context.fill();
        }
        let Some(stroke) = stroke else { return Ok(()) };
        if self.stroke.replace(stroke) != Some(stroke) {
            self.context.set_stroke_style_str(&css(stroke.colour));
            self.context.set_line_width(stroke.width);
            let pattern: js_sys::Array = stroke.pattern().into_iter().flatten().map(JsValue::from).collect();
            self.context.set_line_dash(&pattern)?;
        }
        self.context.stroke();
        Ok(())
    }

    fn text(&mut self, content: &str, text: &Text) -> Result<(), JsValue> {
        self.fill_with(text.font.colour);
        let (context, (x, y)) = (&self.context, text.baseline());
        context.save();
        context.set_font(&format!(
            "{}{:.2}px {FONT_FAMILY}",
            if text.font.bold { "bold " } else { "" },
            text.font.size
        ));
        context.set_text_align(match text.align {
            Align::Start => "left",
            Align::Middle => "center",
            Align::End => "right",
        });
        context.translate(x, y)?;
        context.rotate(-text.angle.to_radians())?;
        context.fill_text(content, 0.0, 0.0)?;
        context.restore();
        Ok(())
    }

    fn cells(&self, frame: Rect, raster: &Raster) -> Result<(), JsValue> {
        let pixels: Vec<[u8; 4]> = raster.cells.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), raster.columns as u32)?;
        let source = OffscreenCanvas::new(image.width(), image.height())?;
        context_of(&source)?.put_image_data(&image, 0.0, 0.0)?;
        let Rect { left, top, width, height } = frame;
        self.context.draw_image_with_offscreen_canvas_and_dw_and_dh(&source, left, top, width, height)
    }
}

fn context_of(canvas: &OffscreenCanvas) -> Result<OffscreenCanvasRenderingContext2d, JsValue> {
    Ok(canvas.get_context("2d")?.ok_or("The canvas cannot be drawn on.")?.unchecked_into())
}

fn css(colour: Colour) -> String {
    format!("{colour}{:02x}", colour.alpha)
}
