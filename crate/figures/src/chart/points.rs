//! Points: their sizes, their spread in a swarm, their thinning in a crowd, and their labels.

use setwise_report::figure::{AxisKind, Chart, Layer, Mark, Symbol};

use super::{
    Dimension,
    marks::positions,
    panel::{Panel, weight},
    ruler::Ruler,
};
use crate::{
    Colour, Point, Rect,
    colouring::Colouring,
    geometry::{ascending, greatest},
    hit::Area,
    legend::{Glyph, Guide, Key},
    palette::Palette,
    placer::{Label, Placer},
    scene::{Align, Finish, Font, Text},
    text,
};

const MOST_LABELS: usize = 500;

/// Remembers the colour last drawn in each small square, so that a point which would add nothing can be left out.
pub(super) struct Crowd {
    frame: Rect,
    side: f64,
    columns: usize,
    last: Vec<Option<[u8; 3]>>,
}

impl Crowd {
    pub fn new(frame: Rect, side: f64) -> Self {
        let (columns, rows) = ((frame.width / side) as usize + 2, (frame.height / side) as usize + 2);
        Self { frame, side, columns, last: vec![None; columns * rows] }
    }

    pub fn admits(&mut self, (x, y): Point, colour: Colour) -> bool {
        let (column, row) = (((x - self.frame.left) / self.side) as usize, ((y - self.frame.top) / self.side) as usize);
        self.last.get_mut(row * self.columns + column).is_none_or(|last| last.replace(colour.rgb) != Some(colour.rgb))
    }
}

/// The radii of a layer's points.
struct Radii<'a> {
    values: Option<&'a [f64]>,
    greatest_value: f64,
    /// Of every point, or of the one with the greatest value.
    radius: f64,
}

impl<'a> Radii<'a> {
    fn new(layer: &'a Layer, rulers: [&Ruler; 2], panels: &[Chart]) -> Self {
        let values = layer.sizes.as_ref().map(|sizes| &sizes.values[..]);
        let radius = match (values, rulers.map(|ruler| ruler.categories().map(|names| names.names.len() as f64))) {
            // A table of balloons, which may be as large as its cells.
            (Some(_), [Some(columns), Some(rows)]) => (7.0 + 150.0 / rows.max(columns).max(1.0)).min(30.0) * 0.85,
            (Some(_), _) => 8.0,
            (None, _) => (5.6 - 0.88 * libm::log10(layer.x.len().max(1) as f64)).clamp(1.5, 4.0),
        };
        let greatest_value = greatest(pooled_sizes(layer, panels).into_iter().map(f64::abs));
        Self { values, greatest_value, radius: radius * weight(layer) }
    }

    fn of_value(&self, value: f64) -> f64 {
        let share = (value.abs() / self.greatest_value).min(1.0);
        if value == 0.0 || value.is_nan() { 0.0 } else { (self.radius * share.sqrt()).max(1.5) }
    }

    fn of(&self, item: usize) -> f64 {
        self.values.map_or(self.radius, |values| values.get(item).map_or(0.0, |&value| self.of_value(value)))
    }
}

/// The sizes of every layer that measures what this one does, so that they share one scale and one legend.
fn pooled_sizes(layer: &Layer, panels: &[Chart]) -> Vec<f64> {
    let Some(own) = &layer.sizes else { return Vec::new() };
    let all = panels.iter().flat_map(|chart| &chart.layers).filter_map(|layer| layer.sizes.as_ref());
    all.filter(|sizes| sizes.label == own.label).flat_map(|sizes| &sizes.values).copied().collect()
}

pub(super) fn size_guide(layer: &Layer, rulers: [&Ruler; 2], panels: &[Chart], palette: &Palette) -> Option<Guide> {
    let (sizes, radii) = (layer.sizes.as_ref()?, Radii::new(layer, rulers, panels));
    let glyph = |value| Glyph::Symbol(layer.symbol, radii.of_value(value), Finish::outlined(palette.soft_ink, 0.9));
    Guide::samples(&sizes.label, &pooled_sizes(layer, panels), &glyph)
}

pub(super) fn shape_guide(layer: &Layer, palette: &Palette) -> Option<Guide> {
    let shapes = layer.shapes.as_ref()?;
    let key = |(level, symbol): (&String, Symbol)| {
        Key::new(level, Glyph::Symbol(symbol, 3.8, Finish::filled(palette.soft_ink)))
    };
    Some(Guide::keys(&shapes.label, shapes.levels.iter().zip(Symbol::ALL).map(key).collect()))
}

fn symbol(layer: &Layer, colours: &Colouring, item: usize) -> Symbol {
    let of_group = layer.shapes.as_ref().and_then(|shapes| Symbol::ALL.get(*shapes.groups.get(item)?).copied());
    of_group.or_else(|| colours.symbol(item)).unwrap_or(layer.symbol)
}

pub(super) fn draw(panel: &mut Panel, layer: &Layer, colours: &Colouring) {
    let (mut radii, palette) = (Radii::new(layer, panel.rulers, panel.panels), panel.scene.palette);
    // With no legend to match, balloons can shrink to fit their cells.
    if layer.sizes.as_ref().is_some_and(|sizes| sizes.label.is_empty())
        && panel.rulers.iter().all(|ruler| ruler.categories().is_some())
    {
        radii.radius = radii.radius.min(0.48 * panel.pitch(Dimension::X).min(panel.pitch(Dimension::Y)));
    }
    let mut centres: Vec<Option<Point>> = positions(layer).into_iter().map(|point| panel.pixel(point)).collect();
    if layer.mark == Mark::Swarm {
        spread(panel, &mut centres, radii.radius);
    }
    let many = centres.len() > 1500;
    let mut crowd = many.then(|| Crowd::new(panel.frame, if centres.len() > 30_000 { 1.5 } else { 1.0 }));
    let graded = colours.mapping.as_ref().is_some_and(|mapping| mapping.is_continuous());
    let (behind, before): (Vec<usize>, Vec<usize>) = (0..centres.len()).partition(|&item| colours.is_muted(item));
    for item in behind.into_iter().chain(before) {
        let (Some(centre), radius, colour) = (centres[item], radii.of(item), colours.of(item)) else { continue };
        if radius == 0.0 || crowd.as_mut().is_some_and(|crowd| !crowd.admits(centre, colour)) {
            continue;
        }
        let finish = match (many, graded) {
            (true, _) => Finish::filled(colour.faded(0.6)),
            (false, true) => Finish::outlined(palette.ink.faded(0.5), 0.6).fill(colour),
            (false, false) => Finish::outlined(palette.background.faded(0.7), 0.6).fill(colour.faded(0.9)),
        };
        panel.scene.symbol(symbol(layer, colours, item), centre, radius, finish);
        panel
            .placer
            .mark(Rect::around(centre, 1.6 * radius, 1.6 * radius), if many { Placer::LINE } else { Placer::POINT });
        panel.region(Area::Disc(centre, radius), item);
        panel.discs.extend((radius > 6.0 && !many).then_some((centre, radius, colour)));
    }

    let locate = |item: usize| Some(((*centres.get(item)?)?, radii.of(item)));
    if let Some((item, (centre, radius))) =
        panel.style.chosen(&layer.names).and_then(|item| Some((item, locate(item)?)))
    {
        panel.scene.symbol(Symbol::Circle, centre, radius + 3.0, Finish::outlined(palette.ink, 1.5));
        let font = Font::new(10.0, palette.ink).bold();
        let lines = label_lines(&[&layer.names.names[item]], font, panel.frame).concat();
        panel.labels.insert(0, Label { lines, font, anchor: centre, radius: radius + 4.0, side: 0 });
    }
    // In a crowd, it must be plain which point a label names.
    for (item, (centre, radius)) in
        layer.labels.iter().filter(|_| centres.len() > 200).filter_map(|&(item, _)| Some((item, locate(item)?)))
    {
        let finish = Finish::outlined(palette.ink, 0.8).fill(colours.of(item));
        panel.scene.symbol(symbol(layer, colours, item), centre, radius.max(2.5), finish);
    }
    label(panel, layer, &|_, item| locate(item));
}

/// Gives the centre and the radius of an item.
type Locate<'a> = &'a dyn Fn(&Panel, usize) -> Option<(Point, f64)>;

/// Queues a layer's labels.
pub(super) fn label(panel: &mut Panel, layer: &Layer, locate: Locate) {
    let font = Font::new(10.0, panel.scene.palette.ink);
    // Along a strip, the next point is where a label at the side would go.
    let side = if panel.rulers[1].axis.kind == AxisKind::Hidden { 90 } else { 0 };
    let chosen = panel.style.chosen(&layer.names).filter(|_| matches!(layer.mark, Mark::Points | Mark::Swarm));
    let labels: Vec<_> = layer.labels.iter().filter(|(item, _)| Some(*item) != chosen).take(MOST_LABELS).collect();
    let contents: Vec<&str> = labels.iter().map(|(_, content)| content.as_str()).collect();
    for ((item, content), lines) in labels.into_iter().zip(label_lines(&contents, font, panel.frame)) {
        let Some((anchor, radius)) = locate(panel, *item) else { continue };
        let (width, beneath) = (text::width(content, font), panel.discs.iter().rfind(|disc| disc.0 == anchor));
        // A label goes inside a large point, and replaces one that has no size.
        let inside = beneath.filter(|_| width + 4.0 < 2.0 * radius).map(|disc| disc.2.contrasting());
        match inside.or((radius == 0.0).then_some(font.colour)) {
            Some(colour) if panel.placer.claim(Rect::around(anchor, width, font.size)) => {
                panel.scene.text(content, Text::new(anchor, Font { colour, ..font }).align(Align::Middle));
            }
            _ => {
                panel.placer.mark(Rect::around(anchor, radius, radius), Placer::SOLID);
                panel.labels.push(Label { lines, font, anchor, radius, side });
            }
        }
    }
}

fn label_lines(contents: &[&str], font: Font, frame: Rect) -> Vec<Vec<String>> {
    text::wrap_all(contents, font, (0.45 * frame.width).min(190.0), 2)
}

/// Moves points sideways by a low-discrepancy sequence, as far as their neighbours in the same category require.
fn spread(panel: &Panel, centres: &mut [Option<Point>], radius: f64) {
    let hidden_y = panel.rulers[1].axis.kind == AxisKind::Hidden;
    let sideways = if hidden_y { Dimension::Y } else { panel.standing };
    let lane = match panel.ruler(sideways).categories() {
        Some(_) => panel.pitch(sideways),
        None => sideways.of((panel.frame.width, panel.frame.height)),
    };
    let key =
        |centre: &Option<Point>| centre.map_or(f64::NAN, |at| sideways.of(at).round() * 1e5 + sideways.other().of(at));
    let keys: Vec<f64> = centres.iter().map(key).collect();
    let order: Vec<usize> = ascending(&keys).into_iter().filter(|&item| centres[item].is_some()).collect();
    let neighbours = |&item: &usize| {
        let before = |bound: f64| order.partition_point(|&other| keys[other] < bound);
        (before(keys[item] + 3.0 * radius) - before(keys[item] - 3.0 * radius)).saturating_sub(1) as f64
    };
    let counts: Vec<f64> = order.iter().map(neighbours).collect();
    let step = (1.5 * radius).min((0.34 * lane).min(44.0) / libm::pow(greatest(counts.iter().copied()).max(1.0), 0.75));
    for (rank, (&item, count)) in order.iter().zip(counts).enumerate() {
        let swing = 2.0 * (0.5 + rank as f64 * 0.618_033_988_75).fract() - 1.0;
        let (dx, dy) = sideways.point(swing * step * libm::pow(count, 0.75), 0.0);
        centres[item] = centres[item].map(|(x, y)| panel.frame.nearest((x + dx, y + dy)));
    }
}
