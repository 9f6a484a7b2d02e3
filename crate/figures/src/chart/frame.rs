//! What surrounds a panel: its heading, and the names, numbers and titles of its axes.

use setwise_report::figure::Chart;

use super::{Dimension, Part, PartKind, ruler::Ruler};
use crate::{
    Rect, Scene, Style,
    geometry::greatest,
    hit::{Area, Target},
    names::Fitted,
    palette::Palette,
    scene::{Align, Font, Text},
    text,
};

/// From an axis to its names or numbers.
const LABEL_GAP: f64 = 8.0;
/// From those to the axis's title.
const TITLE_GAP: f64 = 5.0;

/// One axis of one panel.
pub(super) struct Edge<'a> {
    pub ruler: Ruler<'a>,
    /// Whether it has names or numbers, which it has not if a neighbour's serve.
    pub labelled: bool,
    pub title: &'a str,
    pub names: Option<Fitted>,
    title_lines: usize,
    /// How far its names or numbers reach from the panel.
    depth: f64,
}

impl<'a> Edge<'a> {
    pub fn new(ruler: Ruler<'a>, labelled: bool, title: &'a str) -> Self {
        Self { ruler, labelled, title, names: None, title_lines: 0, depth: 0.0 }
    }

    /// The space that it needs outside the panel.
    pub fn margin(&self) -> f64 {
        self.depth + self.title_depth()
    }

    fn title_depth(&self) -> f64 {
        if self.title_lines == 0 { 0.0 } else { TITLE_GAP + 14.2 * self.title_lines as f64 }
    }

    pub fn category_names(&self) -> Option<Vec<&'a str>> {
        Some(self.ruler.categories().filter(|_| self.labelled)?.names.iter().map(String::as_str).collect())
    }

    /// Fits a y axis to a height, with `room` for names.
    pub fn fit_beside(&mut self, height: f64, room: f64, palette: &Palette) {
        self.ruler.choose_ticks(((height / 40.0) as usize + 1).clamp(if height < 70.0 { 3 } else { 5 }, 8));
        let pitch = self.ruler.pitch(height);
        self.names = self.category_names().map(|names| Fitted::beside(&names, pitch, room, palette.ink));
        let numbers = self.ruler.ticks.iter().map(|(_, label)| text::width(label, number_font(palette)));
        self.settle(greatest(numbers), height, palette);
    }

    /// Fits an x axis to a width, with `room` below for names and `spare` to the left and right.
    pub fn fit_below(&mut self, width: f64, room: f64, spare: (f64, f64), palette: &Palette) {
        let half = |label: &str| text::width(label, number_font(palette)) / 2.0;
        self.ruler.ticks.clear();
        for most in (2..=((width / 55.0) as usize + 1).clamp(6, 10)).rev() {
            let finer = std::mem::take(&mut self.ruler.ticks);
            self.ruler.choose_ticks(most);
            // One number gives no scale. It is better to keep the finer ticks, and drop those that collide.
            if self.ruler.ticks.len() < 2 && finer.len() >= 2 {
                self.ruler.ticks = finer;
                break;
            }
            let gap = |pair: &[(f64, String)]| (self.ruler.share(pair[1].0) - self.ruler.share(pair[0].0)) * width;
            if self.ruler.ticks.windows(2).all(|pair| gap(pair) >= half(&pair[0].1) + half(&pair[1].1) + 16.0) {
                break;
            }
        }
        let mut ticks = std::mem::take(&mut self.ruler.ticks);
        let mut free = -spare.0;
        ticks.retain(|(position, label)| {
            let x = self.ruler.share(*position) * width;
            let fits = x - half(label) >= free && x + half(label) <= width + spare.1;
            free = if fits { x + half(label) + 3.0 } else { free };
            fits
        });
        self.ruler.ticks = ticks;
        let pitch = self.ruler.pitch(width);
        self.names = self.category_names().map(|names| Fitted::below(&names, pitch, room, spare.0, palette.ink));
        self.settle(10.0, width, palette);
    }

    fn settle(&mut self, numbers: f64, length: f64, palette: &Palette) {
        self.depth = match &self.names {
            Some(names) => LABEL_GAP + names.depth,
            None if self.labelled && self.ruler.is_numbered() => LABEL_GAP + numbers,
            None => 0.0,
        };
        self.title_lines = text::wrap(self.title, title_font(palette), length + 8.0, 3).len();
    }

    /// Draws the title, `outset` from the panel, and any names. Numbers are the mesh's business.
    pub fn draw(&self, scene: &mut Scene, dimension: Dimension, frame: Rect, outset: f64, part: Part, style: &Style) {
        let (font, middle) = (title_font(scene.palette), outset - (self.title_depth() - TITLE_GAP) / 2.0);
        let (title, length) = match dimension {
            Dimension::X => (Text::new((frame.centre().0, frame.bottom() + middle), font), frame.width),
            Dimension::Y => (Text::new((frame.left - middle, frame.centre().1), font).turned(90.0), frame.height),
        };
        scene.lines(&text::wrap(self.title, font, length + 8.0, self.title_lines), title.align(Align::Middle));

        let (Some(fitted), Some(names)) = (&self.names, self.ruler.categories()) else { return };
        let at = |position: f64, out: f64| match dimension {
            Dimension::X => (frame.at((self.ruler.share(position), 1.0)).0, frame.bottom() + out),
            Dimension::Y => (frame.left - out, frame.at((0.0, 1.0 - self.ruler.share(position))).1),
        };
        let align = if dimension == Dimension::X { Align::Middle } else { Align::End };
        fitted.draw(scene, align, style.chosen(names), &|index| at(index as f64, LABEL_GAP - 2.0));
        for index in fitted.indices() {
            let area = Rect::between(at(index as f64 - 0.5, 0.0), at(index as f64 + 0.5, self.depth));
            scene.region(
                Area::Rect(area),
                Target::Chart(Part { kind: PartKind::Category { dimension, index }, ..part }),
            );
        }
    }
}

pub(super) fn number_font(palette: &Palette) -> Font {
    Font::new(11.0, palette.soft_ink)
}

fn title_font(palette: &Palette) -> Font {
    Font::new(12.0, palette.ink)
}

/// A panel's title and note.
pub(super) struct Heading(Vec<(String, Font)>);

impl Heading {
    pub fn new(chart: &Chart, width: f64, palette: &Palette) -> Self {
        let parts = [(&chart.title, Font::new(11.5, palette.ink).bold()), (&chart.note, number_font(palette))];
        let mut lines = Vec::new();
        for (content, font) in parts {
            lines.extend(text::wrap(content, font, width, 2).into_iter().map(|line| (line, font)));
        }
        Self(lines)
    }

    pub fn height(&self) -> f64 {
        if self.0.is_empty() { 0.0 } else { 14.0 * self.0.len() as f64 + 5.0 }
    }

    pub fn draw(&self, scene: &mut Scene, frame: Rect, align: Align) {
        for (index, (line, font)) in self.0.iter().enumerate() {
            let at = (frame.at((align.share(), 0.0)).0, frame.top - self.height() + 14.0 * (index as f64 + 0.5));
            scene.text(line, Text::new(at, *font).align(align));
        }
    }
}
