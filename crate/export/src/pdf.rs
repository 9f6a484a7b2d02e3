//! Scenes as one-page vector PDF, with real text in an embedded font.

mod font;

use std::{collections::BTreeSet, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{Content, Filter, Finish as _, Name, Pdf, Ref, Str, TextStr, types::LineJoinStyle};
use setwise_figures::{
    Colour, Point, Rect, Scene,
    scene::{Finish, Raster, Shape, Text},
};
use setwise_report::Notes;

use self::font::Font;
use crate::fonts;

const POINTS_A_PIXEL: f32 = 0.75;

/// The scene as a PDF of the same size on paper. A note names any characters that the font lacks.
pub fn pdf(scene: &Scene, notes: &mut Notes) -> Vec<u8> {
    let (width, height) = (scene.width as f32 * POINTS_A_PIXEL, scene.height as f32 * POINTS_A_PIXEL);
    let mut page = Page::new();
    page.content
        .transform([POINTS_A_PIXEL, 0.0, 0.0, -POINTS_A_PIXEL, 0.0, height])
        .set_line_join(LineJoinStyle::RoundJoin);
    page.rectangle(Rect { left: 0.0, top: 0.0, width: scene.width, height: scene.height }, scene.background());
    scene.shapes.iter().for_each(|shape| page.shape(shape));

    fonts::warn_of_missing(scene, "PDF", notes);
    page.document(&scene.title, pdf_writer::Rect::new(0.0, 0.0, width, height))
}

/// A page being drawn, and the resources that it has used.
struct Page {
    content: Content,
    /// Regular, then bold.
    fonts: [Font; 2],
    /// The opacities of fill and stroke.
    opacities: BTreeSet<[u8; 2]>,
    images: Vec<Raster>,
    finish: Option<Finish>,
}

impl Page {
    fn new() -> Self {
        let fonts = [Font::regular(), Font::bold()];
        Self { content: Content::new(), fonts, opacities: BTreeSet::new(), images: Vec::new(), finish: None }
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Line(points, stroke) => {
                self.path(Finish { fill: None, stroke: Some(*stroke) }, |path| trace(path, points))
            }
            Shape::Polygon(points, finish) => self.path(*finish, |path| trace(path, points).close_path()),
            Shape::Circle(centre, radius, finish) => self.path(*finish, |path| circle(path, *centre, *radius)),
            Shape::Text(content, text) => self.text(content, text),
            Shape::Cells(frame, raster) => match raster.rectangles(*frame) {
                Some(rectangles) => rectangles.into_iter().for_each(|(rect, colour)| self.rectangle(rect, colour)),
                None => self.image(*frame, raster.enlarged(*frame)),
            },
        }
    }

    fn choose(&mut self, finish: Finish) {
        if self.finish.replace(finish) == Some(finish) {
            return;
        }
        let channels = |colour: Colour| colour.rgb.map(|channel| short(f64::from(channel) / 255.0));
        if let Some([red, green, blue]) = finish.fill.map(channels) {
            self.content.set_fill_rgb(red, green, blue);
        }
        if let Some(stroke) = finish.stroke {
            let [red, green, blue] = channels(stroke.colour);
            self.content.set_stroke_rgb(red, green, blue).set_line_width(short(stroke.width));
            self.content.set_dash_pattern(stroke.pattern().into_iter().flatten().map(short), 0.0);
        }
        let colours = [finish.fill, finish.stroke.map(|stroke| stroke.colour)];
        let opacities = colours.map(|colour| colour.map_or(u8::MAX, |colour| colour.alpha));
        self.content.set_parameters(Name(state_name(opacities).as_bytes()));
        self.opacities.insert(opacities);
    }

    fn path(&mut self, finish: Finish, trace: impl FnOnce(&mut Content) -> &mut Content) {
        self.choose(finish);
        let path = trace(&mut self.content);
        match (finish.fill, finish.stroke) {
            (Some(_), Some(_)) => path.fill_nonzero_and_stroke(),
            (Some(_), None) => path.fill_nonzero(),
            (None, Some(_)) => path.stroke(),
            (None, None) => path.end_path(),
        };
    }

    fn rectangle(&mut self, Rect { left, top, width, height }: Rect, colour: Colour) {
        self.path(Finish::filled(colour), |path| path.rect(short(left), short(top), short(width), short(height)));
    }

    fn text(&mut self, content: &str, text: &Text) {
        self.choose(Finish::filled(text.font.colour));
        let face = usize::from(text.font.bold);
        let (codes, ems) = self.fonts[face].encode(content);
        let ((x, y), (dx, dy)) = (text.baseline(), text.forward());
        let back = text.align.share() * ems * text.font.size;
        self.content.begin_text().set_font(Name(FONT_NAMES[face]), short(text.font.size));
        self.content.set_text_matrix([dx, dy, dy, -dx, x - back * dx, y - back * dy].map(short));
        self.content.show(Str(&codes)).end_text();
    }

    fn image(&mut self, Rect { left, top, width, height }: Rect, raster: Raster) {
        self.choose(Finish::filled(Colour { rgb: [0; 3], alpha: u8::MAX }));
        self.content.save_state().transform([width, 0.0, 0.0, -height, left, top + height].map(short));
        self.content.x_object(Name(image_name(self.images.len()).as_bytes())).restore_state();
        self.images.push(raster);
    }

    fn document(self, title: &str, size: pdf_writer::Rect) -> Vec<u8> {
        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, pages, page, content, about] = [(); 5].map(|()| next.bump());
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.document_info(about).title(TextStr(title)).producer(TextStr(&format!("Setwise {}", crate::VERSION)));
        pdf.stream(content, &deflated(&self.content.finish())).filter(Filter::FlateDecode);
        let fonts = self.fonts.map(|font| font.embed(&mut pdf, &mut next));
        let images: Vec<Ref> = self.images.iter().map(|raster| embed_image(&mut pdf, next.bump(), raster)).collect();
        let mut states = Vec::new();
        for opacities in self.opacities {
            let ([fill, stroke], state) = (opacities.map(|alpha| f32::from(alpha) / 255.0), next.bump());
            pdf.ext_graphics(state).non_stroking_alpha(fill).stroking_alpha(stroke);
            states.push((state_name(opacities), state));
        }

        let mut page = pdf.page(page);
        let mut resources = page.parent(pages).media_box(size).contents(content).resources();
        resources.fonts().pairs(FONT_NAMES.into_iter().map(Name).zip(fonts));
        resources.ext_g_states().pairs(states.iter().map(|(name, state)| (Name(name.as_bytes()), *state)));
        let names: Vec<String> = (0..images.len()).map(image_name).collect();
        resources.x_objects().pairs(names.iter().map(|name| Name(name.as_bytes())).zip(images));
        resources.finish();
        page.finish();
        pdf.finish()
    }
}

const FONT_NAMES: [&[u8]; 2] = [b"Regular", b"Bold"];

fn state_name([fill, stroke]: [u8; 2]) -> String {
    format!("A{fill}_{stroke}")
}

fn image_name(index: usize) -> String {
    format!("I{index}")
}

/// Rounds to what can be seen, which keeps the file small.
fn short(value: f64) -> f32 {
    ((value * 1000.0).round() / 1000.0) as f32
}

fn trace<'a>(path: &'a mut Content, points: &[Point]) -> &'a mut Content {
    let (x, y) = points.first().copied().unwrap_or_default();
    points.iter().skip(1).fold(path.move_to(short(x), short(y)), |path, &(x, y)| path.line_to(short(x), short(y)))
}

/// Four Bézier arcs.
fn circle(path: &mut Content, (x, y): Point, radius: f64) -> &mut Content {
    const HANDLE: f64 = 0.552_284_75;
    path.move_to(short(x + radius), short(y));
    for (cosine, sine) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
        let turned =
            |(u, v): Point| (short(x + radius * (u * cosine - v * sine)), short(y + radius * (u * sine + v * cosine)));
        let [first, second, end] = [(1.0, HANDLE), (HANDLE, 1.0), (0.0, 1.0)].map(turned);
        path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
    }
    path.close_path()
}

fn embed_image(pdf: &mut Pdf, id: Ref, raster: &Raster) -> Ref {
    let pixels = deflated(raster.cells.as_flattened());
    let mut image = pdf.image_xobject(id, &pixels);
    image.width(raster.columns as i32).height(raster.rows() as i32).bits_per_component(8).filter(Filter::FlateDecode);
    image.color_space().device_rgb();
    id
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

#[cfg(test)]
mod tests {
    use setwise_figures::{Style, layout};
    use setwise_report::figure::Figure;

    use super::*;

    fn written(title: &str) -> (String, Notes) {
        let mut notes = Notes::default();
        let style = Style { width: 400.0, height: Some(200.0), ..Style::default() };
        let bytes = pdf(&layout(&Figure::empty(title, "Why."), &style), &mut notes);
        (String::from_utf8_lossy(&bytes).into_owned(), notes)
    }

    #[test]
    fn has_the_size_of_the_scene_and_text_that_can_be_copied() {
        let (file, notes) = written("TGF-β (Жук) ≤ 10⁻⁵");
        assert!(file.contains("/MediaBox [0 0 300 150]") && file.contains("/FontFile2") && file.contains("<03B2>"));
        assert!(notes.is_empty());
    }

    #[test]
    fn a_script_that_the_font_lacks_is_reported() {
        let (file, notes) = written("肝 liver");
        assert!(notes[0].text.contains("has no 肝,") && file.contains("<809D>"));
    }
}
