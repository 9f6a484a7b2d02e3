//! Puts labels beside their points, greedily: never on another label, and over as little else as possible.

use crate::{
    Point, Rect, Scene,
    geometry::{along, direction, distance},
    scene::{Align, Font, Stroke, Text},
    text,
};

/// The side of the squares in which ink is counted.
const SQUARE: f64 = 3.0;
/// Once this many labels have found no room, the rest are not tried.
const MOST_FAILURES: usize = 120;

/// A label that wants a position.
pub(crate) struct Label {
    pub lines: Vec<String>,
    pub font: Font,
    /// The centre of what it names.
    pub anchor: Point,
    /// The radius of what it names.
    pub radius: f64,
    /// The side that it prefers, in degrees anticlockwise from the right.
    pub side: i32,
}

/// Knows where there is ink already.
pub(crate) struct Placer {
    frame: Rect,
    columns: usize,
    ink: Vec<u8>,
    taken: Vec<Rect>,
    /// The first few things that were marked as solid.
    rivals: Vec<Rect>,
    leaders: Vec<[Point; 2]>,
    failures: usize,
}

impl Placer {
    /// The cost of covering a square of a line.
    pub const LINE: u8 = 1;
    /// The cost of covering a square of a point.
    pub const POINT: u8 = 4;
    /// A square that no label may cover.
    pub const SOLID: u8 = u8::MAX;

    pub fn new(frame: Rect) -> Self {
        let (columns, rows) = ((frame.width / SQUARE) as usize + 1, (frame.height / SQUARE) as usize + 1);
        Self {
            frame,
            columns,
            ink: vec![0; columns * rows],
            taken: Vec::new(),
            rivals: Vec::new(),
            leaders: Vec::new(),
            failures: 0,
        }
    }

    fn squares(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let square = |point| {
            let (x, y) = self.frame.nearest(point);
            (((x - self.frame.left) / SQUARE) as usize, ((y - self.frame.top) / SQUARE) as usize)
        };
        let (first, last) = (square((rect.left, rect.top)), square((rect.right(), rect.bottom())));
        let (columns, all) = (self.columns, self.ink.len());
        (first.1..=last.1).flat_map(move |row| row * columns + first.0..(row * columns + last.0 + 1).min(all))
    }

    pub fn mark(&mut self, rect: Rect, cost: u8) {
        self.rivals.extend((cost == Self::SOLID && self.rivals.len() < 200).then_some(rect));
        self.squares(rect).for_each(|square| self.ink[square] = self.ink[square].max(cost));
    }

    pub fn mark_line(&mut self, [from, to]: [Point; 2]) {
        let steps = (distance(from, to) / SQUARE).ceil().max(1.0);
        for step in 0..=steps as usize {
            self.mark(Rect::around(along(from, to, step as f64 / steps), 0.0, 0.0), Self::LINE);
        }
    }

    /// Takes this very position for a label, if it is free.
    pub fn claim(&mut self, rect: Rect) -> bool {
        let free = !self.taken.iter().any(|other| other.overlaps(&rect));
        self.taken.extend(free.then_some(rect));
        free
    }

    /// Writes the label at the best position within `reach` of its point, with a leader if that is far.
    pub fn write(&mut self, scene: &mut Scene, label: &Label, reach: f64) {
        if self.failures > MOST_FAILURES || label.lines.is_empty() {
            return;
        }
        let Some((rect, gap)) = self.best_position(label, reach) else { return self.failures += 1 };
        self.taken.push(rect.grown(1.0));
        if gap > 4.0 {
            let end = rect.nearest(label.anchor);
            let leader = [along(label.anchor, end, label.radius / distance(label.anchor, end)), end];
            scene.segment(leader, Stroke::new(scene.palette.soft_ink.faded(0.7), 0.6));
            self.leaders.push(leader);
        }
        if self.squares(rect).any(|square| self.ink[square] > 0) {
            scene.fill(rect, scene.palette.background.faded(0.72));
        }
        scene.lines(&label.lines, Text::new(rect.centre(), label.font).align(Align::Middle));
    }

    fn best_position(&self, label: &Label, reach: f64) -> Option<(Rect, f64)> {
        let width = text::widest(&label.lines, label.font) + 2.0;
        let height = label.lines.len() as f64 * label.font.line_height();
        let mut best = (f64::INFINITY, None);
        for gap in [1.5, 8.0, 16.0, 28.0, 44.0, 64.0].into_iter().filter(|gap| *gap <= reach) {
            for (rank, degrees) in [0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240].into_iter().enumerate() {
                let least_cost = 1.5 * gap + 0.3 * rank as f64;
                if least_cost >= best.0 {
                    break;
                }
                let (x, y) = direction((label.side + degrees).into());
                let shift =
                    |unit: f64, size: f64| unit * (label.radius + gap) + (2.0 * unit).clamp(-1.0, 1.0) * size / 2.0;
                let rect =
                    Rect::around((label.anchor.0 + shift(x, width), label.anchor.1 + shift(y, height)), width, height);
                let cost = least_cost + self.cost(rect, label);
                if cost < best.0 {
                    best = (cost, Some((rect, gap)));
                }
            }
        }
        best.1
    }

    fn cost(&self, rect: Rect, label: &Label) -> f64 {
        let (anchor, end) = (label.anchor, rect.nearest(label.anchor));
        let blocked = !self.frame.encloses(&rect)
            || self.taken.iter().any(|other| other.overlaps(&rect) || other.clip(anchor, end).is_some())
            || self.leaders.iter().any(|[from, to]| rect.clip(*from, *to).is_some());
        if blocked {
            return f64::INFINITY;
        }
        let ink = self.squares(rect).map(|square| self.ink[square]);
        let covered: f64 = ink.map(|cost| if cost == Self::SOLID { f64::INFINITY } else { cost.into() }).sum();
        // Beside another point that has or wants a label, it could be taken for that one's.
        let own = Rect::around(label.anchor, 2.0 * label.radius, 2.0 * label.radius);
        let mistakable = |other: &Rect| !other.overlaps(&own) && other.overlaps(&rect.grown(6.0));
        covered + if covered.is_finite() && self.rivals.iter().any(mistakable) { 14.0 } else { 0.0 }
    }
}
