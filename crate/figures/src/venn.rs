//! Venn diagrams of up to four lists, and UpSet plots (Lex et al. 2014) of more.

use setwise_report::{
    figure::{Axis, Chart, Charts, Colours, Layer, Names, Paint, Venn},
    words::grouped,
};

use crate::{
    Point, Rect, Room, Scene, Style, chart,
    geometry::{ascending, direction},
    hit::{Area, Target},
    scene::{Align, Finish, Font, Text},
    text,
};

/// An ellipse, and where its list's name goes. Lengths are in heights of the diagram, from the middle of its top.
struct Outline {
    centre: Point,
    radii: Point,
    degrees: f64,
    name: (Point, Align),
}

const fn circle(centre: Point, radius: f64, name: Point, align: Align) -> Outline {
    Outline { centre, radii: (radius, radius), degrees: 0.0, name: (name, align) }
}

const fn oval(centre: Point, degrees: f64, name: Point, align: Align) -> Outline {
    Outline { centre, radii: (0.43, 0.265), degrees, name: (name, align) }
}

/// For one to four lists: the outlines, and the middle of each region, in order of its bit mask from 1.
const DIAGRAMS: [(&[Outline], &[Point]); 4] = [
    (&[circle((0.0, 0.56), 0.4, (0.0, 0.07), Align::Middle)], &[(0.0, 0.56)]),
    (
        &[
            circle((-0.22, 0.56), 0.38, (-0.08, 0.09), Align::End),
            circle((0.22, 0.56), 0.38, (0.08, 0.09), Align::Start),
        ],
        &[(-0.37, 0.56), (0.37, 0.56), (0.0, 0.56)],
    ),
    (
        &[
            circle((-0.15, 0.37), 0.265, (-0.1, 0.05), Align::End),
            circle((0.15, 0.37), 0.265, (0.1, 0.05), Align::Start),
            circle((0.0, 0.63), 0.265, (0.0, 0.95), Align::Middle),
        ],
        &[(-0.26, 0.31), (0.26, 0.31), (0.0, 0.28), (0.0, 0.75), (-0.155, 0.55), (0.155, 0.55), (0.0, 0.46)],
    ),
    (
        &[
            oval((-0.18, 0.6), -40.0, (-0.33, 0.93), Align::End),
            oval((-0.06, 0.48), -40.0, (-0.08, 0.07), Align::End),
            oval((0.06, 0.48), 40.0, (0.08, 0.07), Align::Start),
            oval((0.18, 0.6), 40.0, (0.33, 0.93), Align::Start),
        ],
        &FOUR_REGIONS,
    ),
];

const FOUR_REGIONS: [Point; 15] = [
    (-0.42, 0.6),
    (-0.17, 0.22),
    (-0.32, 0.36),
    (0.17, 0.22),
    (-0.23, 0.73),
    (0.0, 0.3),
    (-0.17, 0.47),
    (0.42, 0.6),
    (0.0, 0.88),
    (0.23, 0.73),
    (0.15, 0.79),
    (0.32, 0.36),
    (-0.14, 0.79),
    (0.17, 0.47),
    (0.0, 0.64),
];

/// Draws the diagram, and returns the lowest y used.
pub(crate) fn draw(scene: &mut Scene, venn: &Venn, style: &Style, room: Room) -> f64 {
    let Some((outlines, middles)) = DIAGRAMS.get(venn.lists.len().wrapping_sub(1)) else {
        return chart::draw(scene, &upset(venn), style, room);
    };
    let usual = if outlines.len() > 2 { 400.0 } else { 280.0 };
    let height = room.height.unwrap_or(usual).min(room.width / 1.25).max(150.0);
    let top = room.top + room.height.map_or(0.0, |whole| (whole - height).max(0.0) / 2.0);
    let at = |(x, y): Point| (room.left + room.width / 2.0 + x * height, top + y * height);
    let (palette, count) = (scene.palette, |holds: &dyn Fn(&[usize]) -> bool| -> usize {
        venn.regions.iter().filter(|(lists, _)| holds(lists)).map(|(_, count)| count).sum()
    });

    for (list, (outline, name)) in outlines.iter().zip(&venn.lists).enumerate() {
        let colour = palette.paint(Paint::group(list));
        let points = (0..120).map(|step| at(outline.point(3.0 * f64::from(step)))).collect();
        scene.polygon(points, Finish::outlined(colour, 1.5).fill(colour.faded(0.16)));
        let font = Font::new(12.0, colour.towards(palette.ink, 0.3)).bold();
        let name = format!("{name} ({})", grouped(count(&|lists| lists.contains(&list))));
        let lines = text::wrap(&name, font, room.width / 2.0 - outline.name.0.0.abs() * height, 2);
        scene.lines(&lines, Text::new(at(outline.name.0), font).align(outline.name.1));
    }
    for (mask, &middle) in (1..).zip(*middles) {
        let lists: Vec<usize> = (0..outlines.len()).filter(|list| mask >> list & 1 == 1).collect();
        let items = count(&|other| other == lists);
        let font = Font::new(
            (13.0 * height / usual).clamp(8.0, 13.0),
            if items == 0 { palette.soft_ink.faded(0.75) } else { palette.ink },
        );
        scene.text(&grouped(items), Text::new(at(middle), font).align(Align::Middle));
        let names = lists.iter().map(|&list| venn.lists[list].clone());
        let words = [format!("{} in just these:", grouped(items))].into_iter().chain(names).collect();
        scene.region(Area::Rect(Rect::around(at(middle), 36.0, 24.0)), Target::Words(words));
    }
    top + height
}

impl Outline {
    fn point(&self, degrees: f64) -> Point {
        let (unit, major, minor) = (direction(degrees), direction(self.degrees), direction(self.degrees + 90.0));
        let (long, short) = (self.radii.0 * unit.0, self.radii.1 * unit.1);
        (self.centre.0 + long * major.0 + short * minor.0, self.centre.1 + long * major.1 + short * minor.1)
    }
}

/// Bars for the largest regions, over a grid of dots that says which lists each belongs to.
fn upset(venn: &Venn) -> Charts {
    const MOST_REGIONS: usize = 24;
    let order = ascending(&venn.regions.iter().map(|(_, count)| -(*count as f64)).collect::<Vec<f64>>());
    let regions: Vec<&(Vec<usize>, usize)> =
        order.iter().take(MOST_REGIONS).map(|&region| &venn.regions[region]).collect();
    let labels = regions.iter().map(|(_, count)| grouped(*count)).enumerate();
    let bars = Layer::bars(regions.iter().map(|(_, count)| *count as f64)).labels(labels);
    let mut sizes = Chart::new(Axis::hidden(), Axis::counts("In just these lists")).layer(bars);
    if order.len() > MOST_REGIONS {
        sizes = sizes.note(format!("The {MOST_REGIONS} largest of {} combinations", grouped(order.len())));
    }

    let (mut across, mut down, mut paints, mut links) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (column, (lists, _)) in regions.iter().enumerate() {
        for list in 0..venn.lists.len() {
            across.push(column as f64);
            down.push(list as f64);
            paints.push(if lists.contains(&list) { Paint::INK } else { Paint::MUTED.pale(0.3) });
        }
        let end = |list: Option<&usize>| (column as f64, list.map_or(f64::NAN, |&list| list as f64));
        links.push((end(lists.first()), end(lists.last())));
    }
    let axis = Axis::hidden().range(-0.6, regions.len() as f64 - 0.4);
    let dots = Chart::new(axis, Names::plain(&venn.lists))
        .layer(Layer::points(across, down).colours(Colours::Each(paints)).weight(1.2))
        .layer(Layer::segments(links).colours(Paint::INK).weight(1.5));
    Charts::stack([sizes, dots])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_count_is_written_inside_just_its_own_outlines() {
        for (outlines, middles) in DIAGRAMS {
            let holds = |outline: &Outline, (x, y): Point| {
                let along = |degrees| {
                    (x - outline.centre.0) * direction(degrees).0 + (y - outline.centre.1) * direction(degrees).1
                };
                (along(outline.degrees) / outline.radii.0).hypot(along(outline.degrees + 90.0) / outline.radii.1) < 1.0
            };
            let mask = |&middle: &Point| {
                outlines.iter().rev().fold(0, |mask, outline| 2 * mask + usize::from(holds(outline, middle)))
            };
            assert_eq!(middles.iter().map(mask).collect::<Vec<_>>(), (1..1 << outlines.len()).collect::<Vec<_>>());
        }
    }
}
