//! Lines, bars, boxes, ticks and text.

use setwise_report::figure::{Ends, Layer, Mark, Summary, Symbol};

use super::{
    Dimension,
    panel::{Panel, weight},
    points,
    ruler::bar_width,
};
use crate::{
    Colour, Point, Rect,
    colouring::Colouring,
    geometry::{along, distance},
    hit::Area,
    scene::{Align, Finish, Font, Stroke, Text},
    text,
};

pub(super) fn draw(panel: &mut Panel, layer: &Layer) {
    let colours = &Colouring::new(&layer.colours, panel.scene.palette);
    match &layer.mark {
        Mark::Points | Mark::Swarm => points::draw(panel, layer, colours),
        Mark::Line | Mark::Area => line(panel, layer, colours.of(0)),
        Mark::Bars { bases } => bars(panel, layer, bases, colours),
        Mark::Histogram => histogram(panel, layer, colours),
        Mark::Boxes(summaries) => boxes(panel, layer, summaries, colours),
        Mark::Intervals { low, high } => intervals(panel, layer, [low, high], colours),
        Mark::Segments { to, ends } => segments(panel, layer, to, *ends, colours),
        Mark::Horizontal | Mark::Vertical | Mark::Diagonal => drop(rule(panel, layer, colours.of(0))),
        Mark::Ticks => ticks(panel, layer, colours),
        Mark::Text => texts(panel, layer, colours),
    }
}

pub(super) fn stroke(layer: &Layer, colour: Colour) -> Stroke {
    let usual = match layer.mark {
        Mark::Line => 1.8,
        Mark::Area | Mark::Intervals { .. } => 1.3,
        _ => 1.1,
    };
    Stroke { colour, width: usual * weight(layer), dash: layer.dash }
}

pub(super) fn positions(layer: &Layer) -> Vec<Point> {
    layer.x.iter().copied().zip(layer.y.iter().copied()).collect()
}

fn line(panel: &mut Panel, layer: &Layer, colour: Colour) {
    let points = positions(layer);
    if layer.mark == Mark::Area {
        for run in points.split(|(x, y)| x.is_nan() || y.is_nan()).filter(|run| run.len() > 1) {
            panel.polygon(&[run, &[(run[run.len() - 1].0, 0.0), (run[0].0, 0.0)]].concat(), colour.faded(0.3));
        }
    }
    panel.line(&points, stroke(layer, colour));
    let mut last = None;
    for (item, &point) in points.iter().enumerate() {
        let Some(at) = panel.pixel(point).filter(|&at| last.is_none_or(|last| distance(last, at) > 3.0)) else {
            continue;
        };
        panel.region(Area::Segment([at, at]), item);
        last = Some(at);
    }
    points::label(panel, layer, &|panel, item| Some((panel.pixel(*points.get(item)?)?, 2.0)));
}

fn bars(panel: &mut Panel, layer: &Layer, bases: &[f64], colours: &Colouring) {
    let (standing, half) = (panel.standing, half_width(panel, layer, 64.0));
    let chosen = panel.style.chosen(&layer.names);
    for (item, ((position, value), base)) in positions(layer).into_iter().zip(bases).enumerate() {
        let corners = [standing.point(position - half, *base), standing.point(position + half, value)];
        let Some(rect) = panel.rectangle(corners, colours.of(item)) else { continue };
        panel.region(Area::Rect(rect), item);
        if chosen == Some(item) {
            panel.scene.polygon(rect.corners(), Finish::outlined(panel.scene.palette.ink, 1.5));
        }
    }
    let font = Font::new(10.0, panel.scene.palette.ink);
    for (item, label) in &layer.labels {
        let (Some(&position), Some(&value)) = (layer.x.get(*item), layer.y.get(*item)) else { continue };
        let Some(tip) = panel.pixel(standing.point(position, value)) else { continue };
        let outward = if bases.get(*item).is_some_and(|base| value < *base) { -1.0 } else { 1.0 };
        let centre = match standing {
            Dimension::X => (tip.0, tip.1 - 8.0 * outward),
            Dimension::Y => (tip.0 + (text::width(label, font) / 2.0 + 4.0) * outward, tip.1),
        };
        write(panel, label, centre, font);
    }
}

/// Half the width of a layer's bars, in the axis's units, at most `widest` pixels for the usual weight.
fn half_width(panel: &Panel, layer: &Layer, widest: f64) -> f64 {
    let pitch = panel.pitch(panel.standing);
    let touching = pitch < 2.5 && panel.ruler(panel.standing).categories().is_some();
    (if touching { 1.0 } else { bar_width(layer) }).min(widest * weight(layer) / pitch) / 2.0
}

fn histogram(panel: &mut Panel, layer: &Layer, colours: &Colouring) {
    for (item, (edges, &height)) in layer.x.windows(2).zip(&layer.y).enumerate().filter(|(_, bar)| *bar.1 != 0.0) {
        let corners = [(edges[0], 0.0), (edges[1], height)];
        let Some(rect) = panel.rectangle(corners, colours.of(item).faded(0.8)) else { continue };
        panel.region(Area::Rect(rect), item);
        if rect.width > 4.0 && item > 0 {
            let seam = [(rect.left, rect.top), (rect.left, rect.bottom() - 0.5)];
            panel.scene.segment(seam, Stroke::new(panel.scene.palette.background, 0.7));
        }
    }
}

fn boxes(panel: &mut Panel, layer: &Layer, summaries: &[Summary], colours: &Colouring) {
    let (standing, half, palette) = (panel.standing, half_width(panel, layer, 64.0), panel.scene.palette);
    let width = 2.0 * half * panel.pitch(standing);
    let mut crowd = points::Crowd::new(panel.frame, 1.5);
    for (item, (&position, summary)) in layer.x.iter().zip(summaries).enumerate() {
        let (colour, [low, lower, median, upper, high]) = (colours.of(item), summary.five);
        let at = |offset: f64, value: f64| standing.point(position + offset, value);
        let narrow = width < 4.0;
        let pen = if narrow { Stroke::new(colour.faded(0.45), width.min(1.0)) } else { Stroke::new(colour, 1.1) };
        panel.line(&[at(0.0, low), at(0.0, high)], pen);
        let fill = if narrow { colour } else { palette.background.towards(colour, 0.22) };
        let Some(rect) = panel.rectangle([at(-half, lower), at(half, upper)], fill) else { continue };
        if !narrow {
            panel.scene.polygon(rect.corners(), Finish { fill: None, stroke: Some(pen) });
        }
        panel.line(&[at(-half, median), at(half, median)], Stroke::new(if narrow { palette.ink } else { colour }, 2.0));
        let span = panel.nearest_pixel(at(-half, low)).zip(panel.nearest_pixel(at(half, high)));
        panel.region(Area::Rect(span.map_or(rect, |(from, to)| Rect::between(from, to))), item);
        for &outlier in &summary.outliers {
            let Some(centre) = panel.pixel(at(0.0, outlier)).filter(|&centre| crowd.admits(centre, colour)) else {
                continue;
            };
            panel.scene.symbol(
                Symbol::Circle,
                centre,
                (width / 3.0).clamp(0.7, 1.8),
                Finish::filled(colour.faded(0.55)),
            );
        }
    }
}

fn intervals(panel: &mut Panel, layer: &Layer, [low, high]: [&[f64]; 2], colours: &Colouring) {
    let standing = panel.standing;
    let cap = (0.2 * panel.pitch(standing)).clamp(0.0, 3.0);
    for (item, ((&position, &low), &high)) in layer.x.iter().zip(low).zip(high).enumerate() {
        let ends = [low, high].map(|value| standing.point(position, value));
        let pen = stroke(layer, colours.of(item));
        let (Some(from), Some(to)) = (panel.nearest_pixel(ends[0]), panel.nearest_pixel(ends[1])) else { continue };
        panel.line(&ends, pen);
        let (dx, dy) = standing.point(cap, 0.0);
        for (x, y) in [from, to] {
            panel.scene.segment([(x - dx, y - dy), (x + dx, y + dy)], pen);
        }
        panel.region(Area::Segment([from, to]), item);
    }
}

fn segments(panel: &mut Panel, layer: &Layer, to: &[Point], ends: Ends, colours: &Colouring) {
    for (item, (start, &end)) in positions(layer).into_iter().zip(to).enumerate() {
        let (Some(tail), Some(head)) = (panel.nearest_pixel(start), panel.nearest_pixel(end)) else { continue };
        let pen = stroke(layer, colours.of(item));
        panel.line(&[start, end], pen);
        panel.region(Area::Segment([tail, head]), item);
        let length = distance(tail, head);
        if ends == Ends::Arrow && length > 6.0 {
            let neck = along(head, tail, 6.0 / length);
            let (dx, dy) = (0.4 * (head.1 - neck.1), 0.4 * (neck.0 - head.0));
            let corners = vec![head, (neck.0 + dx, neck.1 + dy), (neck.0 - dx, neck.1 - dy)];
            panel.scene.polygon(corners, Finish::outlined(pen.colour, 0.6).fill(pen.colour));
        }
    }
    points::label(panel, layer, &|panel, item| Some((panel.pixel(*to.get(item)?)?, 2.0)));
}

fn rule(panel: &mut Panel, layer: &Layer, colour: Colour) -> Option<()> {
    let (before, after) = (f64::NEG_INFINITY, f64::INFINITY);
    // On a logarithmic axis, 0 is what lies at the low end.
    let [left, bottom] = panel.rulers.map(|ruler| if ruler.position(before).is_nan() { 0.0 } else { before });
    let ends = match layer.mark {
        Mark::Horizontal => [(left, *layer.y.first()?), (after, layer.y[0])],
        Mark::Vertical => [(*layer.x.first()?, bottom), (layer.x[0], after)],
        _ => {
            let [x, y] = panel.rulers.map(|ruler| ruler.ends);
            let value = |position: f64| if left == 0.0 { libm::pow(10.0, position) } else { position };
            [x.0.max(y.0), x.1.min(y.1)].map(|position| (value(position), value(position)))
        }
    };
    let (from, to) = (panel.pixel(ends[0])?, panel.pixel(ends[1])?);
    panel.line(&ends, stroke(layer, colour));
    let high_end =
        if layer.mark == Mark::Vertical && from.1 < to.1 { along(to, from, 0.93) } else { along(from, to, 0.93) };
    points::label(panel, layer, &|_, _| Some((high_end, 1.0)));
    Some(())
}

fn ticks(panel: &mut Panel, layer: &Layer, colours: &Colouring) {
    let frame = panel.frame;
    let level = |position: f64| frame.at((0.0, 1.0 - panel.ruler(Dimension::Y).share(position).clamp(0.0, 1.0))).1;
    let (top, bottom) = match layer.y.first() {
        Some(row) if row.is_finite() => (level(row - 0.34), level(row + 0.34)),
        _ => (frame.top, frame.bottom()),
    };
    let (chosen, ruler) = (panel.style.chosen(&layer.names), panel.rulers[0]);
    let (mut crowd, dense) =
        (points::Crowd::new(Rect { height: 0.0, ..frame }, 0.5), layer.x.len() as f64 > frame.width / 4.0);
    for (item, &value) in layer.x.iter().enumerate().filter(|(_, value)| ruler.shows(**value)) {
        let x = frame.at((ruler.share(ruler.position(value)).clamp(0.0, 1.0), 0.0)).0;
        let pen = match chosen == Some(item) {
            true => Stroke::new(panel.scene.palette.accent, 3.0),
            false => Stroke::new(colours.of(item).faded(if dense { 0.6 } else { 0.85 }), 0.9 * weight(layer)),
        };
        if crowd.admits((x, frame.top), pen.colour) {
            panel.scene.segment([(x, top), (x, bottom)], pen);
            panel.region(Area::Segment([(x, top), (x, bottom)]), item);
        }
    }
}

fn texts(panel: &mut Panel, layer: &Layer, colours: &Colouring) {
    let rows = panel.ruler(Dimension::Y).categories().map(|_| panel.pitch(Dimension::Y));
    let size = rows.map_or(11.0, |pitch| (0.9 * pitch).clamp(7.0, 11.0));
    for (item, content) in &layer.labels {
        let Some(centre) = layer.x.get(*item).zip(layer.y.get(*item)).and_then(|(x, y)| panel.pixel((*x, *y))) else {
            continue;
        };
        let beneath = panel.discs.iter().find(|(at, radius, _)| distance(*at, centre) < 1.0 && *radius > 6.0);
        write(panel, content, centre, Font::new(size, beneath.map_or(colours.of(*item), |disc| disc.2.contrasting())));
    }
}

/// Centres text as near a point as the panel allows, unless other text is there.
fn write(panel: &mut Panel, content: &str, centre: Point, font: Font) {
    let content = text::shorten(content, font, panel.frame.width);
    let (width, height) = (text::width(&content, font), font.size * 0.9);
    let centre =
        Rect::around(panel.frame.centre(), panel.frame.width - width, panel.frame.height - height).nearest(centre);
    if panel.placer.claim(Rect::around(centre, width, height)) {
        panel.scene.text(&content, Text::new(centre, font).align(Align::Middle));
    }
}
