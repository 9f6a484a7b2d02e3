//! One side of a heatmap: a tree and bars before the cells, names and a title after them.

use setwise_report::{
    figure::{Colours, Side},
    words::count,
};

use super::Part;
use crate::{
    Point, Rect, Scene, Style,
    colouring::Colouring,
    geometry::greatest,
    hit::{Area, Target},
    names::Fitted,
    scene::{Align, Finish, Font, Raster, Shape, Stroke, Text},
    text,
};

const TREE_DEPTH: f64 = 42.0;
const BAR_PITCH: f64 = 13.0;
const GAP: f64 = 3.0;
const TITLE_DEPTH: f64 = 19.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dimension {
    Rows,
    Columns,
}

/// The rows or columns that are in view.
pub(super) struct Window<'a> {
    side: &'a Side,
    dimension: Dimension,
    compact: bool,
    label: &'a str,
    /// Every item, in the order of drawing.
    order: Vec<usize>,
    /// The position in that order of the first one in view.
    first: usize,
    pub shown: Vec<usize>,
    pub fitted: Option<Fitted>,
    /// The space after the cells that the titles of the other side's bars need.
    pub least_after: f64,
}

impl<'a> Window<'a> {
    pub fn new(side: &'a Side, dimension: Dimension, view: (f64, f64), compact: bool, label: Option<&'a str>) -> Self {
        let items = side.names.names.len();
        let ordered = side.order.len() == items && side.order.iter().all(|&item| item < items);
        let order = if ordered { side.order.clone() } else { (0..items).collect() };
        let count = ((view.1 * items as f64).round() as usize).clamp(1, items);
        let first = ((view.0 * items as f64).round() as usize).min(items - count);
        let (shown, label) = (order[first..first + count].to_vec(), label.unwrap_or(&side.label));
        Self { side, dimension, compact, label, order, first, shown, fitted: None, least_after: 0.0 }
    }

    pub fn names(&self) -> Option<Vec<&'a str>> {
        (!self.compact).then(|| self.shown.iter().map(|&item| self.side.names.names[item].as_str()).collect())
    }

    pub fn bar_titles(&self) -> Vec<String> {
        let title =
            |bar: &Colours| if let Colours::Scaled(_, scale) = bar { scale.label().into() } else { String::new() };
        self.side.bars.iter().map(title).collect()
    }

    fn has_tree(&self) -> bool {
        !self.compact && self.order.len() > 1 && self.side.tree.len() + 1 == self.order.len()
    }

    fn bars_depth(&self) -> f64 {
        if self.side.bars.is_empty() { 0.0 } else { GAP + BAR_PITCH * self.side.bars.len() as f64 }
    }

    /// The space needed before the cells.
    pub fn before(&self) -> f64 {
        self.bars_depth() + if self.has_tree() { GAP + TREE_DEPTH } else { 0.0 }
    }

    /// The space needed after the cells.
    pub fn after(&self) -> f64 {
        (self.names_depth() + if self.title().is_empty() { 0.0 } else { TITLE_DEPTH }).max(self.least_after)
    }

    fn names_depth(&self) -> f64 {
        self.fitted.as_ref().map_or(0.0, |fitted| fitted.depth + 5.0)
    }

    /// The label; or, where the names are not written, how many there are.
    fn title(&self) -> String {
        let noun = match (self.side.names.setting.as_deref(), self.dimension) {
            _ if self.fitted.is_some() || !self.label.is_empty() => return self.label.into(),
            (Some(noun @ ("set" | "gene" | "sample")), _) => noun,
            (_, Dimension::Rows) => "row",
            (_, Dimension::Columns) => "column",
        };
        count(self.shown.len(), noun)
    }

    /// The point `position` items along, and `out` pixels before the cells' near edge.
    fn before_at(&self, frame: Rect, position: f64, out: f64) -> Point {
        let share = position / self.shown.len() as f64;
        match self.dimension {
            Dimension::Rows => (frame.left - out, frame.top + share * frame.height),
            Dimension::Columns => (frame.left + share * frame.width, frame.top - out),
        }
    }

    /// The point `position` items along, and `out` pixels after the cells' far edge.
    fn after_at(&self, frame: Rect, position: f64, out: f64) -> Point {
        let breadth = if self.dimension == Dimension::Rows { frame.width } else { frame.height };
        self.before_at(frame, position, -breadth - out)
    }

    pub fn draw(&self, scene: &mut Scene, frame: Rect, style: &Style) {
        let (all, palette) = (self.shown.len() as f64, scene.palette);
        if self.has_tree() {
            self.draw_tree(scene, frame);
        }
        self.draw_bars(scene, frame);
        for position in self.side.breaks.iter().map(|&position| position as f64 - self.first as f64) {
            let ends = [self.before_at(frame, position, self.bars_depth()), self.after_at(frame, position, 0.0)];
            scene.shapes.extend(
                (position > 0.0 && position < all).then(|| Shape::Line(ends.into(), Stroke::new(palette.ink, 1.0))),
            );
        }

        let chosen = style.chosen(&self.side.names).and_then(|item| self.shown.iter().position(|&shown| shown == item));
        if let Some(position) = chosen.map(|position| position as f64) {
            let band = Rect::between(self.before_at(frame, position, 0.0), self.after_at(frame, position + 1.0, 0.0));
            scene.polygon(band.corners(), Finish::outlined(palette.ink, 1.2));
        }
        let rows = self.dimension == Dimension::Rows;
        if let Some(fitted) = &self.fitted {
            let align = if rows { Align::Start } else { Align::Middle };
            fitted.draw(scene, align, chosen, &|position| self.after_at(frame, position as f64 + 0.5, 5.0));
            self.region(scene, [self.after_at(frame, 0.0, 0.0), self.after_at(frame, all, self.names_depth())]);
        }
        let font = Font::new(12.0, palette.ink);
        let title = Text::new(self.after_at(frame, all / 2.0, self.names_depth() + 12.0), font).align(Align::Middle);
        let content = text::shorten(&self.title(), font, if rows { frame.height } else { frame.width });
        scene.text(&content, if rows { title.turned(90.0) } else { title });
    }

    fn region(&self, scene: &mut Scene, [from, to]: [Point; 2]) {
        let (shown, none) = (self.shown.clone(), Vec::new());
        let (rows, columns) = if self.dimension == Dimension::Rows { (shown, none) } else { (none, shown) };
        scene.region(Area::Rect(Rect::between(from, to)), Target::Heatmap(Box::new(Part { rows, columns })));
    }

    fn draw_bars(&self, scene: &mut Scene, frame: Rect) {
        let (all, palette) = (self.shown.len() as f64, scene.palette);
        let font = Font::new(10.0, palette.ink);
        for (index, (bar, title)) in self.side.bars.iter().zip(self.bar_titles()).enumerate() {
            let (near, colours) = (GAP + BAR_PITCH * index as f64, Colouring::new(bar, palette));
            let corners = [self.before_at(frame, 0.0, near), self.before_at(frame, all, near + BAR_PITCH - 2.0)];
            let cells = self.shown.iter().map(|&item| colours.of(item).rgb).collect();
            let columns = if self.dimension == Dimension::Rows { 1 } else { self.shown.len() };
            scene.shapes.push(Shape::Cells(Rect::between(corners[0], corners[1]), Raster { columns, cells }));
            self.region(scene, corners);

            let (x, y) = self.before_at(frame, all, near + BAR_PITCH / 2.0 - 1.0);
            let (text, room) = match self.dimension {
                Dimension::Rows => (Text::new((x, y + 5.0), font).align(Align::End).turned(90.0), 90.0),
                Dimension::Columns => (Text::new((x + 5.0, y), font), scene.width - x - 9.0),
            };
            scene.text(&text::shorten(&title, font, room), text);
        }
    }

    fn draw_tree(&self, scene: &mut Scene, frame: Rect) {
        let (tree, foot) = (&self.side.tree, self.bars_depth() + GAP);
        let tallest = greatest(tree.iter().map(|merge| merge.height)).max(f64::MIN_POSITIVE);
        // Each node's position along the side, and its distance from the cells.
        let mut nodes = vec![(0.0, foot); self.order.len()];
        self.order
            .iter()
            .enumerate()
            .for_each(|(position, &item)| nodes[item].0 = position as f64 + 0.5 - self.first as f64);
        let bounds = [self.before_at(frame, 0.0, 0.0), self.before_at(frame, self.shown.len() as f64, 1e3)];
        let (bounds, pen) = (Rect::between(bounds[0], bounds[1]), Stroke::new(scene.palette.soft_ink, 0.8));
        for merge in tree {
            let (Some(&first), Some(&second)) = (nodes.get(merge.first), nodes.get(merge.second)) else { return };
            let out = foot + (TREE_DEPTH - 1.0) * (merge.height.max(0.0) / tallest).min(1.0);
            nodes.push(((first.0 + second.0) / 2.0, out));
            let path = [first, (first.0, out), (second.0, out), second]
                .map(|(position, out)| self.before_at(frame, position, out));
            let Some(bridge) = bounds.clip(path[1], path[2]) else { continue };
            let [start, end] = [path[0], path[3]].map(|leg| Some(leg).filter(|&leg| bounds.contains(leg)));
            scene.shapes.push(Shape::Line(start.into_iter().chain(bridge).chain(end).collect(), pen));
        }
    }
}
