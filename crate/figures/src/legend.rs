//! Legends, which flow in centred lines beneath what they explain.

use setwise_report::{figure::Symbol, words::rounded};

use crate::{
    Colour, Point, Rect, Scene,
    geometry::{extent, greatest},
    palette::Palette,
    scene::{Align, Finish, Font, Raster, Shape, Stroke, Text},
    text,
    ticks::{self, Tick},
};

const MOST_KEYS: usize = 36;
const BAR_WIDTH: f64 = 150.0;
const KEY_GAP: f64 = 12.0;
const GUIDE_GAP: f64 = 14.0;

/// The picture in a key.
#[derive(Clone, PartialEq)]
pub(crate) enum Glyph {
    None,
    Swatch(Colour),
    Line(Stroke),
    /// A symbol and its radius.
    Symbol(Symbol, f64, Finish),
    /// A colour bar, with ticks at shares of its length.
    Bar(Vec<Colour>, Vec<Tick>),
}

impl Glyph {
    fn size(&self) -> (f64, f64) {
        match self {
            Self::None => (0.0, 18.0),
            Self::Swatch(_) => (11.0, 18.0),
            Self::Line(_) => (20.0, 18.0),
            Self::Symbol(_, radius, _) => (2.0 * radius + 2.0, (2.0 * radius + 4.0).max(18.0)),
            Self::Bar(..) => (BAR_WIDTH + 12.0, 18.0),
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Key {
    label: String,
    glyph: Glyph,
}

impl Key {
    pub fn new(label: &str, glyph: Glyph) -> Self {
        Self { label: label.into(), glyph }
    }
}

/// The keys to one scale.
#[derive(Clone, PartialEq)]
pub(crate) struct Guide {
    title: String,
    keys: Vec<Key>,
}

impl Guide {
    pub fn keys(title: &str, mut keys: Vec<Key>) -> Self {
        if keys.len() > MOST_KEYS {
            let more = format!("and {} more", keys.len() + 1 - MOST_KEYS);
            keys.truncate(MOST_KEYS - 1);
            keys.push(Key::new(&more, Glyph::None));
        }
        Self { title: title.into(), keys }
    }

    /// The same guide, perhaps with one more key.
    pub fn with(mut self, key: Option<Key>) -> Self {
        self.keys.extend(key);
        self
    }

    /// A few round values from the range of `values`, each with its glyph. With no title, there is no guide.
    pub fn samples(title: &str, values: &[f64], glyph: &dyn Fn(f64) -> Glyph) -> Option<Self> {
        let (low, high) = extent(values.iter().copied()).filter(|_| !title.is_empty())?;
        let least_step = if values.iter().all(|value| value.is_nan() || value.fract() == 0.0) { 1.0 } else { 0.0 };
        let at_most = |most: usize| {
            let mut samples = ticks::linear(ticks::divisible((low, high)), most, least_step);
            samples.retain(|(value, _)| *value > 0.0 && low < high);
            samples
        };
        // One key alone shows no scale.
        let mut samples = Some(at_most(4)).filter(|samples| samples.len() > 1).unwrap_or_else(|| at_most(6));
        if samples.is_empty() {
            samples.push((high, rounded(high)));
        }
        Some(Self::keys(title, samples.iter().map(|(value, label)| Key::new(label, glyph(*value))).collect()))
    }
}

/// Adds a guide to a list, unless the same one is there.
pub(crate) fn merge(guides: &mut Vec<Guide>, guide: Guide) {
    if !guide.keys.is_empty() && !guides.contains(&guide) {
        guides.push(guide);
    }
}

/// A title or a key, at its distance from the start of its line.
struct Piece {
    left: f64,
    key: Key,
    font: Font,
}

#[derive(Default)]
struct Line {
    pieces: Vec<Piece>,
    width: f64,
}

impl Line {
    /// The heights above and below the middle of its text.
    fn reach(&self) -> (f64, f64) {
        let half = greatest(self.pieces.iter().map(|piece| piece.key.glyph.size().1)) / 2.0;
        let has_bar = self.pieces.iter().any(|piece| matches!(piece.key.glyph, Glyph::Bar(..)));
        (half, if has_bar { half.max(21.0) } else { half })
    }
}

/// Guides, broken into lines.
pub(crate) struct Legend {
    lines: Vec<Line>,
}

impl Legend {
    pub fn new(guides: &[Guide], room: f64, palette: &Palette) -> Self {
        let font = Font::new(11.0, palette.ink);
        let mut lines: Vec<Line> = Vec::new();
        for guide in guides {
            let title = (!guide.title.is_empty()).then(|| (Key::new(&guide.title, Glyph::None), font.bold()));
            let title = title.map(|(key, font)| (Key { label: text::shorten(&key.label, font, room), ..key }, font));
            let labels: Vec<&str> = guide.keys.iter().map(|key| &*key.label).collect();
            let widest_glyph = greatest(guide.keys.iter().map(|key| indent(&key.glyph)).filter(|&it| it < BAR_WIDTH));
            let labels = text::wrap_all(&labels, font, room - widest_glyph, 1);
            let keys =
                guide.keys.iter().zip(labels).map(|(key, lines)| (Key::new(&lines.concat(), key.glyph.clone()), font));
            let measured: Vec<(Piece, f64)> =
                title.into_iter().chain(keys).map(|(key, font)| measure(key, font)).collect();
            let whole: f64 = measured.iter().map(|(_, width)| width + KEY_GAP).sum();
            match lines.last_mut() {
                Some(line) if line.width + GUIDE_GAP + whole <= room => line.width += GUIDE_GAP,
                _ => lines.push(Line::default()),
            }
            for (piece, width) in measured {
                if lines.last().is_some_and(|line| line.width > 0.0 && line.width + KEY_GAP + width > room) {
                    lines.push(Line::default());
                }
                let line = lines.last_mut().expect("a guide starts a line if there is none");
                let left = if line.pieces.is_empty() { 0.0 } else { line.width + KEY_GAP };
                line.width = left + width;
                line.pieces.push(Piece { left, ..piece });
            }
        }
        Self { lines }
    }

    /// The height, with a gap above.
    pub fn height(&self) -> f64 {
        let lines: f64 = self.lines.iter().map(Line::reach).map(|(above, below)| above + below).sum();
        if self.lines.is_empty() { 0.0 } else { lines + 8.0 }
    }

    /// Draws it as one block, centred on `middle` as far as the span `(left, width)` allows.
    pub fn draw(&self, scene: &mut Scene, (left, width): (f64, f64), middle: f64, top: f64) {
        let widest = greatest(self.lines.iter().map(|line| line.width));
        let left = (middle - widest / 2.0).min(left + width - widest).max(left);
        let mut y = top + 8.0;
        for line in &self.lines {
            let (above, below) = line.reach();
            for Piece { left: offset, key, font } in &line.pieces {
                let at = (left + offset, y + above);
                draw_glyph(scene, &key.glyph, at);
                scene.text(&key.label, Text::new((at.0 + indent(&key.glyph), at.1), *font));
            }
            y += above + below;
        }
    }
}

fn indent(glyph: &Glyph) -> f64 {
    if *glyph == Glyph::None { 0.0 } else { glyph.size().0 + 4.0 }
}

fn measure(key: Key, font: Font) -> (Piece, f64) {
    let width = indent(&key.glyph) + text::width(&key.label, font);
    (Piece { left: 0.0, key, font }, width)
}

/// Draws a glyph with the middle of its left edge at a point.
fn draw_glyph(scene: &mut Scene, glyph: &Glyph, (left, y): Point) {
    let width = glyph.size().0;
    let centre = (left + width / 2.0, y);
    let edge = Finish::outlined(scene.palette.ink.faded(0.25), 0.5);
    match glyph {
        Glyph::None => {}
        Glyph::Swatch(colour) => scene.polygon(Rect::around(centre, width, width).corners(), edge.fill(*colour)),
        Glyph::Line(stroke) => scene.segment([(left, y), (left + width, y)], *stroke),
        Glyph::Symbol(symbol, radius, finish) => scene.symbol(*symbol, centre, *radius, *finish),
        Glyph::Bar(colours, ticks) => {
            let bar = Rect::around(centre, BAR_WIDTH, 10.0);
            let cells = colours.iter().map(|colour| colour.rgb).collect();
            scene.shapes.push(Shape::Cells(bar, Raster { columns: colours.len(), cells }));
            scene.polygon(bar.corners(), edge);
            let font = Font::new(10.0, scene.palette.soft_ink);
            let mut free = f64::NEG_INFINITY;
            for (share, label) in ticks {
                let ((x, foot), half) = (bar.at((*share, 1.0)), text::width(label, font) / 2.0);
                scene.segment([(x, foot), (x, foot + 3.0)], Stroke::new(font.colour, 0.8));
                if x - half >= free.max(2.0) && x + half < scene.width {
                    scene.text(label, Text::new((x, foot + 10.0), font).align(Align::Middle));
                    free = x + half + 3.0;
                }
            }
        }
    }
}
