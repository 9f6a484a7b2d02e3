//! Networks: edges, nodes, and as many labels as there is room for.

mod packing;
mod springs;

use std::cell::RefCell;

use setwise_report::{
    figure::{Network, Node, Symbol},
    words::rounded,
};

use crate::{
    Hit, Point, Rect, Room, Scene, Style, Viewport,
    colouring::{Colouring, describe_item},
    geometry::{ascending, extent, greatest},
    hit::{Area, Target},
    legend::{self, Glyph, Guide, Legend},
    palette::Palette,
    placer::{Label, Placer},
    scene::{Finish, Font, Stroke},
    text,
};

/// The sizes of a network's nodes and edges.
struct Gauge {
    greatest_size: f64,
    greatest_radius: f64,
    /// `None` if all weights are alike.
    greatest_weight: Option<f64>,
}

impl Gauge {
    fn new(network: &Network, width: f64) -> Self {
        let weights = extent(network.edges.iter().map(|edge| edge.weight.abs()));
        Self {
            greatest_size: greatest(network.nodes.iter().map(|node| node.size)),
            greatest_radius: (3.0 + 55.0 / (network.nodes.len() as f64).sqrt()).min(13.0)
                * (width / 640.0).clamp(0.6, 1.0),
            greatest_weight: weights.filter(|(low, high)| low < high).map(|(_, high)| high),
        }
    }

    fn radius(&self, size: f64) -> f64 {
        let share = if size > 0.0 { (size / self.greatest_size).min(1.0).sqrt() } else { 0.0 };
        (share * self.greatest_radius)
            .max(if self.greatest_size > 0.0 { 0.3 } else { 0.5 } * self.greatest_radius)
            .max(2.2)
    }

    fn width(&self, weight: f64) -> f64 {
        self.greatest_weight.map_or(1.0, |greatest| (3.2 * (weight.abs() / greatest).min(1.0)).max(0.7))
    }
}

/// Draws the network and its legend, and returns the lowest y used.
pub(crate) fn draw(scene: &mut Scene, network: &Network, style: &Style, room: Room) -> f64 {
    if network.nodes.is_empty() {
        return crate::explain(scene, "There is nothing to draw.", room);
    }
    let (gauge, palette) = (Gauge::new(network, room.width), scene.palette);
    let legend = Legend::new(&guides(network, &gauge, palette), room.width, palette);
    let natural = (130.0 + 75.0 * (network.nodes.len() as f64).sqrt()).min(room.width.max(420.0));
    let frame = Rect::new(
        room.left,
        room.top,
        room.width,
        room.height.map_or(natural, |all| (all - legend.height()).max(80.0)),
    );
    scene.viewport = Some(Viewport { frame, least_span: (0.04, 0.04) });

    let centres = centres(network, style, frame);
    let mut placer = Placer::new(frame);
    draw_edges(scene, network, &centres, &gauge, &mut placer);
    for label in draw_nodes(scene, network, &centres, &gauge, &mut placer, style) {
        placer.write(scene, &label, if label.font.bold || network.nodes.len() <= 60 { 44.0 } else { 8.0 });
    }
    legend.draw(scene, (room.left, room.width), frame.centre().0, frame.bottom());
    frame.bottom() + legend.height()
}

fn centres(network: &Network, style: &Style, frame: Rect) -> Vec<Point> {
    // The margin leaves room for the labels of the outermost nodes.
    let inset = |(x, y): Point| (0.09 + 0.82 * x, 0.06 + 0.88 * y);
    let mut shares: Vec<Point> = arrangement(network).into_iter().map(inset).collect();
    for (node, position) in style.moved.iter().filter(|(node, _)| *node < network.nodes.len()) {
        shares[*node] = *position;
    }
    let view = style.view.bounded();
    shares.into_iter().map(|(x, y)| frame.at(((x - view.x.0) / view.x.1, (y - view.y.0) / view.y.1))).collect()
}

/// The nodes' positions in the unit square. The last answer is kept, as every step of a drag or a zoom asks again.
fn arrangement(network: &Network) -> Vec<Point> {
    type Question = (usize, Vec<[usize; 2]>, u64);
    thread_local!(static LAST: RefCell<(Question, Vec<Point>)> = RefCell::default());
    let nodes = network.nodes.len();
    let edges = network.edges.iter().map(|edge| edge.ends).filter(|[a, b]| a != b && *a.max(b) < nodes).collect();
    let question = (nodes, edges, network.seed);
    LAST.with_borrow_mut(|(asked, answer)| {
        if *asked != question {
            *answer = packing::arrange(nodes, &question.1, network.seed);
            *asked = question;
        }
        answer.clone()
    })
}

fn draw_edges(scene: &mut Scene, network: &Network, centres: &[Point], gauge: &Gauge, placer: &mut Placer) {
    let (colours, frame) =
        (Colouring::new(&network.edge_colours, scene.palette), scene.viewport.unwrap_or_default().frame);
    let usual = if network.edges.iter().any(|edge| edge.stressed) { 0.4 } else { 0.8 };
    let usual = usual * (600.0 / network.edges.len() as f64).sqrt().clamp(0.3, 1.0);
    for stressed in [false, true] {
        for (index, edge) in network.edges.iter().enumerate().filter(|(_, edge)| edge.stressed == stressed) {
            let [from, to] = edge.ends.map(|node| centres.get(node).copied());
            let Some(ends) = from.zip(to).and_then(|(from, to)| frame.clip(from, to)) else { continue };
            let (opacity, extra) = if stressed { (1.0, 0.8) } else { (usual, 0.0) };
            scene.segment(ends, Stroke::new(colours.of(index).faded(opacity), gauge.width(edge.weight) + extra));
            scene.region(Area::Segment(ends), Target::Edge(index));
            if network.edges.len() < 3000 {
                placer.mark_line(ends);
            }
        }
    }
}

/// Draws the nodes, and returns their labels, the most important first.
fn draw_nodes(
    scene: &mut Scene,
    network: &Network,
    centres: &[Point],
    gauge: &Gauge,
    placer: &mut Placer,
    style: &Style,
) -> Vec<Label> {
    let (palette, frame) = (scene.palette, scene.viewport.unwrap_or_default().frame);
    let colours = Colouring::new(&network.colours, palette);
    let chosen = |node: &Node| node.setting.as_ref().and_then(|key| style.selected.get(key)) == Some(&node.name);
    let rank = |node: &Node| {
        -gauge.radius(node.size) - 100.0 * f64::from(u8::from(node.stressed) + 2 * u8::from(chosen(node)))
    };
    let mut labels = Vec::new();
    let mut names = Vec::new();
    for index in ascending(&network.nodes.iter().map(rank).collect::<Vec<f64>>()) {
        let (node, centre) = (&network.nodes[index], centres[index]);
        let radius = gauge.radius(node.size);
        if !frame.contains(centre) {
            continue;
        }
        let finish = if node.stressed {
            Finish::outlined(palette.ink, 1.6)
        } else {
            Finish::outlined(palette.ink.faded(0.45), 0.6)
        };
        scene.symbol(colours.symbol(index).unwrap_or(node.symbol), centre, radius, finish.fill(colours.of(index)));
        if chosen(node) {
            scene.symbol(Symbol::Circle, centre, radius + 4.0, Finish::outlined(palette.accent, 2.0));
        }
        scene.region(Area::Disc(centre, radius), Target::Node(index));
        placer.mark(Rect::around(centre, 1.3 * radius, 1.3 * radius), Placer::SOLID);
        if labels.len() < 600 {
            let font = Font { bold: node.stressed || chosen(node), ..Font::new(9.0, palette.ink) };
            names.push(node.label.as_str());
            labels.push(Label { lines: Vec::new(), font, anchor: centre, radius, side: 270 });
        }
    }
    let wrapped = text::wrap_all(&names, Font::new(9.0, palette.ink), (0.15 * frame.width).clamp(84.0, 120.0), 3);
    labels.into_iter().zip(wrapped).map(|(label, lines)| Label { lines, ..label }).collect()
}

fn guides(network: &Network, gauge: &Gauge, palette: &'static Palette) -> Vec<Guide> {
    let sizes: Vec<f64> = network.nodes.iter().map(|node| node.size).collect();
    let weights: Vec<f64> = network.edges.iter().map(|edge| edge.weight.abs()).collect();
    let node = |colour, symbol: Option<Symbol>| Glyph::Symbol(symbol.unwrap_or_default(), 4.5, Finish::filled(colour));
    let size = |size| Glyph::Symbol(Symbol::Circle, gauge.radius(size), Finish::outlined(palette.soft_ink, 0.9));
    let all = [
        Colouring::new(&network.colours, palette).guide(&node),
        Guide::samples(&network.size_label, &sizes, &size),
        Colouring::new(&network.edge_colours, palette).guide(&|colour, _| Glyph::Line(Stroke::new(colour, 2.0))),
        Guide::samples(&network.weight_label, &weights, &|weight| {
            Glyph::Line(Stroke::new(palette.muted, gauge.width(weight)))
        }),
    ];
    let mut guides = Vec::new();
    all.into_iter().flatten().for_each(|guide| legend::merge(&mut guides, guide));
    guides
}

fn measure(label: &str, value: f64) -> Option<String> {
    (!label.is_empty() && !value.is_nan()).then(|| format!("{label}: {}", rounded(value)))
}

pub(crate) fn describe_node(hit: &mut Hit, network: &Network, index: usize) -> Option<()> {
    let node = network.nodes.get(index)?;
    hit.node = Some(index);
    hit.choices.extend(node.setting.clone().map(|setting| (setting, node.name.clone())));
    hit.say(Some(node.label.clone()));
    hit.say(describe_item(&network.colours, index));
    hit.say(measure(&network.size_label, node.size));
    hit.say(Some(node.detail.clone()));
    Some(())
}

pub(crate) fn describe_edge(hit: &mut Hit, network: &Network, index: usize) -> Option<()> {
    let edge = network.edges.get(index)?;
    for (end, &node) in edge.ends.iter().enumerate() {
        let Node { name, label, .. } = network.nodes.get(node)?;
        hit.say(Some(label.clone()));
        hit.choices.extend(network.edge_settings.as_ref().map(|settings| (settings[end].clone(), name.clone())));
    }
    hit.say(measure(&network.weight_label, edge.weight));
    Some(())
}
