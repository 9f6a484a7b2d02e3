//! Fitting a run of names along an axis or the side of a heatmap.

use crate::{
    Colour, Point, Scene,
    geometry::greatest,
    scene::{Align, Font, Text},
    text,
};

/// The least distance between names that can still be read.
pub(crate) const LEAST_PITCH: f64 = 7.0;

/// Names, made to fit.
pub(crate) struct Fitted {
    /// The index and the lines of each name that is shown.
    shown: Vec<(usize, Vec<String>)>,
    font: Font,
    /// 0 for level text, or the turn of names that hang below an axis.
    angle: f64,
    /// How far they reach from the axis.
    pub depth: f64,
}

impl Fitted {
    /// Names one above another, `pitch` apart and at most `room` long. If they are too close, only some are shown.
    pub fn beside(names: &[&str], pitch: f64, room: f64, colour: Colour) -> Self {
        let every = if pitch < LEAST_PITCH { (12.0 / pitch).ceil() as usize } else { 1 };
        let mut font = Font::new((0.92 * pitch * every as f64).min(11.0), colour);
        let (indices, names): (Vec<usize>, Vec<&str>) = names.iter().copied().enumerate().step_by(every).unzip();
        if names.iter().any(|name| text::width(name, font) > room) {
            font.size = font.size.min(9.5);
        }
        let most = ((pitch - 1.0) / font.line_height()).clamp(1.0, 3.0) as usize;
        let shown: Vec<_> = indices.into_iter().zip(text::wrap_all(&names, font, room, most)).collect();
        let depth = greatest(shown.iter().map(|(_, lines)| text::widest(lines, font)));
        Self { shown, font, angle: 0.0, depth }
    }

    /// Names side by side, `pitch` apart: level if they fit, else slanted or upright and at most `room` deep.
    /// `margin` is the space to the left of the first one's position.
    pub fn below(names: &[&str], pitch: f64, room: f64, margin: f64, colour: Colour) -> Self {
        for size in [11.0, 9.5] {
            let font = Font::new(size, colour);
            let fits = |word: &str| text::width(word, font) <= pitch - 4.0;
            let lines = |name: &str| text::wrap(name, font, pitch - 4.0, 4);
            if names.iter().all(|name| name.split(' ').all(fits) && lines(name).len() < 4) {
                let shown: Vec<_> = names.iter().map(|name| lines(name)).enumerate().collect();
                let depth = greatest(shown.iter().map(|(_, lines)| lines.len() as f64)) * font.line_height();
                return Self { shown, font, angle: 0.0, depth };
            }
        }
        let slope = std::f64::consts::FRAC_1_SQRT_2;
        let slanted = Self::beside(names, (pitch * slope).min(14.0), room / slope, colour);
        let stays_inside = |(index, lines): &(usize, Vec<String>)| {
            slope * text::widest(lines, slanted.font) + 4.0 <= margin + (*index as f64 + 0.5) * pitch
        };
        if pitch >= 17.0 && slanted.shown.iter().all(stays_inside) {
            Self { angle: 45.0, depth: slope * slanted.depth + 6.0, ..slanted }
        } else {
            Self { angle: 90.0, ..Self::beside(names, pitch, room, colour) }
        }
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.shown.iter().map(|(index, _)| *index)
    }

    /// Whether any name needs more than one line.
    pub fn wraps(&self) -> bool {
        self.shown.iter().any(|(_, lines)| lines.len() > 1)
    }

    /// Writes each name from the point that `at` gives for its index. [`Align::Middle`] hangs them below that point.
    pub fn draw(&self, scene: &mut Scene, align: Align, chosen: Option<usize>, at: &dyn Fn(usize) -> Point) {
        for (index, lines) in &self.shown {
            let font =
                if chosen == Some(*index) { Font { colour: scene.palette.accent, ..self.font } } else { self.font };
            let (x, y) = at(*index);
            let text = match align {
                Align::Middle if self.angle > 0.0 => {
                    Text::new((x, y + (90.0 - self.angle) / 15.0), font).align(Align::End).turned(self.angle)
                }
                Align::Middle => Text::new((x, y + lines.len() as f64 * font.line_height() / 2.0), font).align(align),
                _ => Text::new((x, y), font).align(align),
            };
            scene.lines(lines, text);
        }
    }
}
