//! Heatmaps. The cost is one pass over the cells in view; where they outnumber the pixels, their mean is shown.

mod cells;
mod side;

use setwise_report::{
    figure::{Colours, Heatmap, Side, Symbol},
    words::rounded,
};

use self::side::{Dimension, Window};
use crate::{
    Hit, Point, Rect, Room, Scene, Style, View, Viewport,
    colouring::{self, Colouring, Mapping},
    hit::{Area, Target},
    legend::{self, Glyph, Guide, Key, Legend},
    names::{Fitted, LEAST_PITCH},
    palette::Palette,
    scene::{Finish, Font},
    text,
};

/// A part of a heatmap that can be pointed at: the cells, or the bars or names of one side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// The rows that it spans from top to bottom, if it has any.
    rows: Vec<usize>,
    /// The columns that it spans from left to right, if it has any.
    columns: Vec<usize>,
}

/// Draws the heatmap and its legend, and returns the lowest y used.
pub(crate) fn draw(scene: &mut Scene, map: &Heatmap, style: &Style, room: Room) -> f64 {
    let shape = (map.rows.names.names.len(), map.columns.names.names.len());
    if map.values.is_empty() || shape.0.checked_mul(shape.1) != Some(map.values.len()) {
        return crate::explain(scene, "There is nothing to draw.", room);
    }
    let (palette, view) = (scene.palette, style.view.bounded());
    let mapping = Mapping::new(&map.scale, map.values.iter().map(|&value| value.into()), palette);
    let legend = Legend::new(&guides(map, &mapping, palette), room.width, palette);
    let fitted = |view: View, height: Option<f64>| {
        let mut rows = Window::new(&map.rows, Dimension::Rows, view.y, map.compact, style.y_label.as_deref());
        let mut columns = Window::new(&map.columns, Dimension::Columns, view.x, map.compact, style.x_label.as_deref());
        (fit(map, &mut rows, &mut columns, Room { height, ..room }, palette), rows, columns)
    };
    let (mut frame, mut rows, mut columns) =
        fitted(View::default(), room.height.map(|height| height - legend.height()));
    // Names come and go with the zoom, but the figure keeps the height that it has when whole.
    let bottom = frame.bottom() + columns.after();
    if view != View::default() {
        (frame, rows, columns) = fitted(view, Some(bottom - room.top));
    }

    cells::draw(scene, map, &mapping, [&rows.shown, &columns.shown], frame);
    for window in [&rows, &columns] {
        window.draw(scene, frame, style);
    }
    let part = Part { rows: rows.shown.clone(), columns: columns.shown.clone() };
    scene.region(Area::Rect(frame), Target::Heatmap(Box::new(part)));
    let least_span = ((6.0 / shape.1 as f64).min(1.0), (6.0 / shape.0 as f64).min(1.0));
    scene.viewport = Some(Viewport { frame, least_span });

    legend.draw(scene, (room.left, room.width), frame.centre().0, bottom);
    bottom + legend.height()
}

/// Fits the names of both sides, and returns where the cells go.
fn fit(map: &Heatmap, rows: &mut Window, columns: &mut Window, room: Room, palette: &Palette) -> Rect {
    let (row_count, column_count) = (map.rows.names.names.len() as f64, map.columns.names.names.len() as f64);
    let titles = |window: &Window| text::widest(&window.bar_titles(), Font::new(10.0, palette.ink)) + 6.0;
    (rows.least_after, columns.least_after) = (titles(columns).min(0.25 * room.width), titles(rows).min(96.0));
    let widest_cell = if row_count > 12.0 { 44.0 } else { 64.0 };
    let name_room = (if column_count > 30.0 { 0.37 } else { 0.42 } * room.width)
        .max(room.width - rows.before() - 24.0 - widest_cell * column_count)
        .min(380.0);
    // A large matrix of sets against themselves keeps its cells about square.
    let square =
        if row_count == column_count && row_count > 12.0 { (0.62 * room.width / row_count).max(8.0) } else { 34.0 };
    let pitch = if map.compact || row_count > 130.0 { 0.0 } else { (8.0 + 230.0 / row_count).min(square) };
    let natural = if pitch == 0.0 { (14.0 * row_count).min(460.0) } else { pitch * row_count };

    // The space for the columns' names is not known until the rows' are fitted. It only ever grows, so this settles.
    let mut after = 0.0;
    loop {
        let height = room.height.map_or(natural, |whole| (whole - columns.before() - after).max(24.0));
        let pitch = height / rows.shown.len() as f64;
        let names = rows.names().filter(|_| pitch >= LEAST_PITCH);
        rows.fitted = names.map(|names| Fitted::beside(&names, pitch, name_room, palette.ink));
        let width = (room.width - rows.before() - rows.after()).min(widest_cell * column_count).max(24.0);
        let left = room.left + rows.before() + (room.width - rows.before() - width - rows.after()).max(0.0) / 2.0;

        let (pitch, depth) = (width / columns.shown.len() as f64, room.height.map_or(170.0, |height| 0.25 * height));
        let names = columns.names().filter(|_| pitch >= LEAST_PITCH);
        let spare = if map.rows.bars.is_empty() { left - room.left } else { 0.0 };
        columns.fitted = names.map(|names| Fitted::below(&names, pitch, depth, spare, palette.ink));
        if columns.after() <= after || room.height.is_none() {
            return Rect::new(left, room.top + columns.before(), width, height);
        }
        after = columns.after().ceil();
    }
}

fn guides(map: &Heatmap, mapping: &Mapping, palette: &'static Palette) -> Vec<Guide> {
    let swatch = |colour, _| Glyph::Swatch(colour);
    let mut keys = Vec::new();
    if map.values.iter().any(|value| value.is_nan()) {
        keys.push(Key::new("missing", Glyph::Swatch(cells::missing(mapping, palette))));
    }
    for (label, radius) in map.dot_labels.iter().zip([1.8, 3.4]).filter(|(label, _)| !label.is_empty()) {
        keys.push(Key::new(label, Glyph::Symbol(Symbol::Circle, radius, dot_finish(palette))));
    }
    let bars =
        map.columns.bars.iter().chain(&map.rows.bars).filter_map(|bar| Colouring::new(bar, palette).guide(&swatch));
    let mut guides = Vec::new();
    for guide in [mapping.guide(&swatch), Guide::keys("", keys)].into_iter().chain(bars) {
        legend::merge(&mut guides, guide);
    }
    guides
}

fn dot_finish(palette: &Palette) -> Finish {
    Finish::outlined(palette.soft_ink.faded(0.8), 0.5).fill(crate::Colour::WHITE)
}

/// Fills in the row, column and value under the pointer, and narrows the hit's bounds to them.
pub(crate) fn describe(hit: &mut Hit, map: &Heatmap, part: &Part, pointer: Point) -> Option<()> {
    let (across, down) = hit.bounds.shares(pointer);
    let index_at = |shown: &[usize], share: f64| ((share * shown.len() as f64) as usize).min(shown.len().max(1) - 1);
    let (x, y) = (index_at(&part.columns, across), index_at(&part.rows, down));
    let (width, height) = (part.columns.len().max(1) as f64, part.rows.len().max(1) as f64);
    let corner = |step: f64| hit.bounds.at(((x as f64 + step) / width, (y as f64 + step) / height));
    hit.bounds = Rect::between(corner(0.0), corner(1.0));

    let (row, column) = (part.rows.get(y).copied(), part.columns.get(x).copied());
    let sides: Vec<(&Side, usize)> =
        [(&map.rows, row), (&map.columns, column)].into_iter().filter_map(|(side, item)| Some((side, item?))).collect();
    sides.iter().for_each(|(side, item)| hit.name(&side.names, *item));
    if let (Some(row), Some(column)) = (row, column) {
        let cell = row * map.columns.names.names.len() + column;
        hit.say(Some(colouring::describe(&map.scale, (*map.values.get(cell)?).into())));
        hit.say(map.printed.get(cell).map(|&value| format!("Value: {}", rounded(value))));
        hit.say(map.dots.get(cell).and_then(|&dot| map.dot_labels.get(usize::from(dot).checked_sub(1)?).cloned()));
    }
    for (side, item) in sides {
        side.bars.iter().for_each(|bar: &Colours| hit.say(colouring::describe_item(bar, item)));
    }
    Some(())
}
