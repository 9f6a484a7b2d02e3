//! Shares a figure's room among its panels, so that their edges line up.

use setwise_report::figure::{Arrangement, AxisKind, Chart, Charts, Mark};

use super::{
    Dimension, Part, PartKind,
    frame::{Edge, Heading, number_font},
    panel,
    ruler::Ruler,
};
use crate::{
    Rect, Room, Scene, Style,
    geometry::greatest,
    legend::{self, Guide, Legend},
    names::Fitted,
    palette::Palette,
    scene::Align,
    text,
};

/// The least length of a panel's side.
const LEAST_SIDE: f64 = 16.0;
/// Left free after the last column, for half a number.
const OVERHANG: f64 = 8.0;

struct Cell<'a> {
    chart: &'a Chart,
    part: Part,
    x: Edge<'a>,
    y: Edge<'a>,
    /// Its legend, unless one serves the whole figure.
    guides: Vec<Guide>,
}

struct Grid<'a> {
    panels: &'a [Chart],
    cells: Vec<Cell<'a>>,
    arrangement: Arrangement,
    columns: usize,
    room: Room,
    palette: &'static Palette,
}

/// A row or a column: the panels' own length, and the space before and after them.
#[derive(Clone, Copy, Default)]
struct Track {
    before: f64,
    length: f64,
    after: f64,
    /// The length below which its content would be cut, if that is more than [`LEAST_SIDE`].
    least: f64,
}

impl Track {
    fn whole(&self) -> f64 {
        self.before + self.length + self.after
    }
}

/// Draws the panels and their legend, and returns the lowest y used.
pub(crate) fn draw(scene: &mut Scene, charts: &Charts, style: &Style, room: Room) -> f64 {
    if charts.panels.is_empty() {
        return crate::explain(scene, "There is nothing to draw.", room);
    }
    let mut grid = Grid::new(charts, style, room, scene.palette);
    let legend = Legend::new(&grid.take_common_guides(), room.width, scene.palette);
    grid.room.height = room.height.map(|height| height - legend.height());

    // Margins and lengths depend on each other, so the first round works from a guess.
    let mut columns = vec![Track { length: room.width / grid.columns as f64 - 50.0, ..Track::default() }; grid.columns];
    let mut rows = grid.rows(&columns);
    for _ in 0..2 {
        columns = grid.columns(&rows);
        rows = grid.rows(&columns);
    }

    let start = room.left + (room.width - columns.iter().map(Track::whole).sum::<f64>()).max(0.0) / 2.0;
    let (mut top, mut right) = (room.top, start);
    for (cells, row) in grid.cells.chunks(grid.columns).zip(&rows) {
        let mut left = start;
        for (cell, column) in cells.iter().zip(&columns) {
            let frame = Rect::new(left + column.before, top + row.before, column.length, row.length);
            grid.draw_cell(scene, cell, frame, column, style);
            left += column.whole();
            right = right.max(frame.right());
        }
        top += row.whole();
    }
    legend.draw(scene, (room.left, room.width), (start + columns[0].before + right) / 2.0, top);
    top + legend.height()
}

impl<'a> Grid<'a> {
    fn new(charts: &'a Charts, style: &'a Style, room: Room, palette: &'static Palette) -> Self {
        let (count, arrangement) = (charts.panels.len(), charts.arrangement);
        let columns = match arrangement {
            Arrangement::Grid(wanted) | Arrangement::Facets(wanted) => wanted.min((room.width / 150.0) as usize),
            Arrangement::Stack => 1,
            Arrangement::Row => count,
        };
        let columns = columns.clamp(1, count);
        let cell = |(index, chart): (usize, &'a Chart)| {
            let axes = axis_owners(charts, index);
            let edge = |dimension: Dimension, title: &'a Option<String>| {
                let axis = dimension.axis(&charts.panels[axes[dimension as usize]]);
                let outer = if dimension == Dimension::X { index + columns >= count } else { index % columns == 0 };
                let labelled = axes[dimension as usize] == index;
                let repeated = matches!(arrangement, Arrangement::Facets(_)) && !outer;
                // In a stack, each panel's y axis measures something else, and the first is the one to rename.
                let renamed = title
                    .as_ref()
                    .filter(|_| arrangement != Arrangement::Stack || dimension == Dimension::X || index == 0);
                let title = if labelled && !repeated { renamed.unwrap_or(&axis.label) } else { "" };
                Edge::new(Ruler::new(axis, dimension, &sources(charts, index, dimension)), labelled, title)
            };
            let part = Part { axes, panel: index, kind: PartKind::Item { layer: 0, item: 0 } };
            let (x, y) = (edge(Dimension::X, &style.x_label), edge(Dimension::Y, &style.y_label));
            let guides = panel::guides(chart, [&x.ruler, &y.ruler], &charts.panels, palette);
            Cell { chart, part, x, y, guides }
        };
        let cells = charts.panels.iter().enumerate().map(cell).collect();
        Self { panels: &charts.panels, cells, arrangement, columns, room, palette }
    }

    /// The legend of the whole figure. Panels of a grid that differ in theirs keep them.
    fn take_common_guides(&mut self) -> Vec<Guide> {
        let mut common = Vec::new();
        self.cells.iter().flat_map(|cell| &cell.guides).for_each(|guide| legend::merge(&mut common, guide.clone()));
        let one_has_all = self.cells.iter().any(|cell| cell.guides.len() == common.len());
        if !one_has_all && matches!(self.arrangement, Arrangement::Grid(_) | Arrangement::Facets(_)) {
            return Vec::new();
        }
        self.cells.iter_mut().for_each(|cell| cell.guides.clear());
        common
    }

    fn gap(&self) -> f64 {
        match self.arrangement {
            Arrangement::Stack => 8.0,
            Arrangement::Row => 14.0,
            Arrangement::Grid(_) | Arrangement::Facets(_) => 18.0,
        }
    }

    fn room_for_names(&self) -> f64 {
        let share = if self.arrangement == Arrangement::Row { 0.4 } else { 0.46 / self.columns as f64 };
        (share * self.room.width).min(400.0)
    }

    fn columns(&mut self, rows: &[Track]) -> Vec<Track> {
        let mut tracks = vec![Track { after: self.gap(), ..Track::default() }; self.columns];
        tracks[self.columns - 1].after = OVERHANG;
        let (room, mut widest) = (self.room_for_names(), 0.0_f64);
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let (track, height) = (&mut tracks[index % self.columns], rows[index / self.columns].length);
            cell.y.fit_beside(height, room, self.palette);
            track.before = track.before.max(cell.y.margin());
            track.least =
                track.least.max(text_width(cell.chart, self.palette).min(self.room.width / self.columns as f64));
            let has_widths = matches!(self.arrangement, Arrangement::Row | Arrangement::Grid(_));
            track.length = if has_widths { weight(cell.chart) } else { 1.0 };
            widest = widest.max(match cell.x.ruler.categories() {
                _ if cell.chart.equal => self.room.height.map_or(420.0, |_| height),
                Some(names) => 120.0 + 90.0 * names.names.len() as f64,
                None => f64::INFINITY,
            });
        }
        stretch(&mut tracks, self.room.width);
        tracks.iter_mut().for_each(|track| track.length = track.length.min(widest));
        tracks
    }

    fn rows(&mut self, columns: &[Track]) -> Vec<Track> {
        let count = self.cells.len().div_ceil(self.columns);
        let mut tracks = vec![Track::default(); count];
        let room = self.room.height.map_or(150.0, |height| (0.3 * height / count as f64).min(200.0));
        for index in 0..self.cells.len() {
            let (track, column) = (&mut tracks[index / self.columns], columns[index % self.columns]);
            track.length = track.length.max(self.natural_height(&self.cells[index], column.length));
            let gap = if index / self.columns + 1 < count { self.gap() } else { 0.0 };
            let spare = (column.before + 5.0, if column.after == OVERHANG { 18.0 } else { column.after - 8.0 });
            let cell = &mut self.cells[index];
            cell.x.fit_below(column.length, room, spare, self.palette);
            let legend = Legend::new(&cell.guides, column.before + column.length, self.palette);
            track.before = track.before.max(Heading::new(cell.chart, column.length, self.palette).height()).max(4.0);
            track.after = track.after.max(cell.x.margin() + legend.height() + gap);
        }
        if let Some(height) = self.room.height {
            stretch(&mut tracks, height);
        }
        tracks
    }

    fn natural_height(&self, cell: &Cell, width: f64) -> f64 {
        if let Some(names) = cell.y.ruler.categories() {
            let count = names.names.len() as f64;
            let wraps =
                |names: Vec<&str>| Fitted::beside(&names, 26.0, self.room_for_names(), self.palette.ink).wraps();
            let pitch = match cell.x.ruler.categories() {
                Some(_) if cell.chart.layers.iter().any(|layer| layer.sizes.is_some()) => {
                    cell.x.ruler.pitch(width).clamp(16.0, 64.0).min(16.0 + 380.0 / count)
                }
                _ => (11.0 + 150.0 / count).min(40.0),
            };
            let least = if count <= 40.0 && cell.y.category_names().is_some_and(wraps) { 26.0 } else { 0.0 };
            return (count * pitch.max(least)).clamp(40.0, 1200.0);
        }
        match self.arrangement {
            _ if cell.chart.equal => width.max(LEAST_SIDE),
            Arrangement::Stack => {
                let all: f64 = self.cells.iter().map(|cell| weight(cell.chart)).sum();
                let least = if cell.y.ruler.is_numbered() { 56.0 } else { LEAST_SIDE };
                ((0.52 * self.room.width).clamp(280.0, 400.0) * weight(cell.chart) / all).max(least)
            }
            _ if cell.y.ruler.axis.kind == AxisKind::Hidden => 130.0,
            _ if self.cells.len() == 1 => (0.52 * self.room.width).clamp(240.0, 400.0),
            _ if self.cells.len() <= self.columns => (0.56 * width).clamp(240.0, 400.0),
            _ => (0.66 * width).clamp(110.0, 230.0),
        }
    }

    fn draw_cell(&self, scene: &mut Scene, cell: &Cell, frame: Rect, column: &Track, style: &Style) {
        let align = if self.arrangement == Arrangement::Row { Align::Middle } else { Align::Start };
        Heading::new(cell.chart, frame.width, self.palette).draw(scene, frame, align);
        panel::draw(scene, self.panels, [&cell.x, &cell.y], frame, cell.part, style);
        cell.x.draw(scene, Dimension::X, frame, cell.x.margin(), cell.part, style);
        // Titles line up, unless that would take one far from its axis.
        let outset = if column.before - cell.y.margin() < 40.0 { column.before } else { cell.y.margin() };
        cell.y.draw(scene, Dimension::Y, frame, outset, cell.part, style);
        let span = (frame.left - column.before, column.before + frame.width);
        let top = frame.bottom() + cell.x.margin() - 4.0;
        Legend::new(&cell.guides, span.1, self.palette).draw(scene, span, frame.centre().0, top);
    }
}

fn weight(chart: &Chart) -> f64 {
    if chart.weight > 0.0 { chart.weight.clamp(1e-3, 1e6) } else { 1.0 }
}

/// The width of a panel's longest text. A number that lost its end would mislead.
fn text_width(chart: &Chart, palette: &Palette) -> f64 {
    let texts = chart.layers.iter().filter(|layer| layer.mark == Mark::Text).flat_map(|layer| &layer.labels);
    greatest(texts.map(|(_, content)| text::width(content, number_font(palette)) + 1.0))
}

/// Scales the tracks' lengths so that, with their margins, they fill `whole`.
fn stretch(tracks: &mut [Track], whole: f64) {
    let least = |track: &Track| track.least.max(LEAST_SIDE);
    let lengths: f64 = tracks.iter().map(|track| track.length).sum();
    let free = whole - tracks.iter().map(|track| track.before + track.after).sum::<f64>();
    // What the short tracks lack is taken from the others, in proportion to what they can spare.
    let surplus = |track: &Track| (track.length / lengths * free - least(track)).max(0.0);
    let spare = (free - tracks.iter().map(least).sum::<f64>()).max(0.0);
    let kept = spare / tracks.iter().map(surplus).sum::<f64>().max(1e-9);
    tracks.iter_mut().for_each(|track| track.length = least(track) + kept * surplus(track));
}

/// The panels whose x and y axes a panel uses.
fn axis_owners(charts: &Charts, panel: usize) -> [usize; 2] {
    match charts.arrangement {
        Arrangement::Stack => [charts.panels.len() - 1, panel],
        Arrangement::Row => [panel, 0],
        Arrangement::Grid(_) | Arrangement::Facets(_) => [panel, panel],
    }
}

/// What one axis of a panel must cover.
fn sources(charts: &Charts, panel: usize, dimension: Dimension) -> Vec<(&Chart, Dimension, Dimension)> {
    let shared = matches!(
        (charts.arrangement, dimension),
        (Arrangement::Facets(_), _) | (Arrangement::Stack, Dimension::X) | (Arrangement::Row, Dimension::Y)
    );
    let mut sources = Vec::new();
    for (index, chart) in charts.panels.iter().enumerate().filter(|(index, _)| shared || *index == panel) {
        let [x, y] = axis_owners(charts, index);
        let standing = Dimension::standing(&charts.panels[x].x, &charts.panels[y].y);
        sources.push((chart, dimension, standing));
        sources.extend(chart.equal.then_some((chart, dimension.other(), standing)));
    }
    sources
}
