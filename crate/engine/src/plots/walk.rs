//! The running sum of one set down one ranking.

use setwise_report::figure::{Axis, Chart, Layer, Names, Paint};
use setwise_stats::walk::{Ranking, path};

/// The places, from 0 and increasing, at which `members` stand in `order`.
pub(crate) fn member_places(order: &[u32], members: &[u32]) -> Vec<u32> {
    let members: rustc_hash::FxHashSet<u32> = members.iter().copied().collect();
    (0..).zip(order).filter(|(_, gene)| members.contains(gene)).map(|(place, _)| place).collect()
}

/// Two panels for a stack: the running sum with its extremes marked, and a tick for each member.
pub(crate) fn walk_panels(ranking: Ranking, members: &[u32], genes: &[impl AsRef<str>]) -> [Chart; 2] {
    let places = member_places(ranking.order, members);
    let corners = path(&places, ranking.weights);
    let farthest = |sign: f64| corners.iter().copied().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
    let extremes = [farthest(1.0), farthest(-1.0)].into_iter().flatten().filter(|corner| corner.1.abs() > 1e-12);
    let drops = extremes.map(|(x, y)| Layer::segments([((x, 0.0), (x, y))]).colours(Paint::sign(y)).dashed());
    let across = || Axis::counts("Rank of gene").range(0.0, ranking.order.len() as f64);
    let line = Layer::line(corners.iter().map(|corner| corner.0), corners.iter().map(|corner| corner.1));
    let names = Names::genes(places.iter().map(|&place| &genes[ranking.order[place as usize] as usize]));
    let ticks = Layer::ticks(places.iter().map(|&place| f64::from(place + 1))).names(names);
    [
        Chart::new(across(), "Running sum").layer(Layer::horizontal(0.0)).layers(drops).layer(line).weight(6.0),
        Chart::new(across(), Axis::hidden()).layer(ticks),
    ]
}
