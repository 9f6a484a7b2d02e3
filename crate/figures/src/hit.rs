//! What lies under the pointer. A scene keeps only indices; the words are found when they are asked for.

use serde::{Deserialize, Serialize};
use setwise_report::figure::{Body, Figure, Names};

use crate::{
    Point, Rect, Scene, chart,
    geometry::{along, distance},
    heatmap, network,
};

/// How far the pointer may be from something small.
const REACH: f64 = 7.0;

/// An item of a figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// What to say of it, the name first.
    pub lines: Vec<String>,
    /// The settings that a click on it makes, each a key and a value.
    pub choices: Vec<(String, String)>,
    /// Where it is.
    pub bounds: Rect,
    /// Its index, if it is a node and so can be dragged.
    pub node: Option<usize>,
}

impl Hit {
    /// Adds an item's name, and the choice that it stands for.
    pub(crate) fn name(&mut self, names: &Names, item: usize) {
        if let Some(name) = names.names.get(item) {
            self.say(Some(name.clone()));
            self.choices.extend(names.setting.clone().map(|setting| (setting, names.ids()[item].clone())));
        }
    }

    pub(crate) fn say(&mut self, line: Option<String>) {
        self.lines.extend(line.filter(|line| !line.is_empty() && !self.lines.contains(line)));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    area: Area,
    target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Area {
    Rect(Rect),
    Disc(Point, f64),
    Segment([Point; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Chart(chart::Part),
    Heatmap(Box<heatmap::Part>),
    Node(usize),
    Edge(usize),
    Words(Vec<String>),
}

impl Area {
    /// How poor a match this is for the pointer: points beat lines, which beat areas. `None` if it is out of reach.
    fn remoteness(&self, pointer: Point) -> Option<f64> {
        let (gap, reach, handicap) = match *self {
            Self::Disc(centre, radius) => (distance(centre, pointer), REACH.max(radius + 2.0), -100.0),
            Self::Rect(rect) => (distance(rect.nearest(pointer), pointer), 1.0, REACH),
            Self::Segment([from, to]) => {
                let projection = (pointer.0 - from.0) * (to.0 - from.0) + (pointer.1 - from.1) * (to.1 - from.1);
                let share = (projection / distance(from, to).powi(2).max(1e-9)).clamp(0.0, 1.0);
                (distance(along(from, to, share), pointer), 4.0, 0.0)
            }
        };
        (gap <= reach).then_some(gap + handicap)
    }

    fn bounds(&self) -> Rect {
        match *self {
            Self::Rect(rect) => rect,
            Self::Disc(centre, radius) => Rect::around(centre, 2.0 * radius, 2.0 * radius),
            Self::Segment([from, to]) => Rect::between(from, to),
        }
    }
}

impl Scene {
    pub(crate) fn region(&mut self, area: Area, target: Target) {
        self.regions.push(Region { area, target });
    }

    /// The item at or near a point, given the figure that the scene was laid out from.
    pub fn hit(&self, figure: &Figure, pointer: Point) -> Option<Hit> {
        let near = self.regions.iter().rev().filter_map(|region| Some((region.area.remoteness(pointer)?, region)));
        let (_, Region { area, target }) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut hit = Hit { bounds: area.bounds(), ..Hit::default() };
        match (target, &figure.body) {
            (Target::Chart(part), Body::Charts(charts)) => chart::describe(&mut hit, charts, *part)?,
            (Target::Heatmap(part), Body::Heatmap(map)) => heatmap::describe(&mut hit, map, part, pointer)?,
            (Target::Node(node), Body::Network(network)) => network::describe_node(&mut hit, network, *node)?,
            (Target::Edge(edge), Body::Network(network)) => network::describe_edge(&mut hit, network, *edge)?,
            (Target::Words(lines), _) => hit.lines.clone_from(lines),
            _ => {}
        }
        Some(hit).filter(|hit| !hit.lines.is_empty())
    }
}
