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
    [sum_panel(&corners).layers(drops), tick_panel(ranking.order, &places, genes)]
}

/// The axis along a ranking of so many genes.
pub(crate) fn rank_axis(genes: usize) -> Axis {
    Axis::counts("Rank of gene").range(0.0, genes as f64)
}

/// The line through the corners of a [`path`].
pub(crate) fn sum_line(corners: &[(f64, f64)]) -> Layer {
    Layer::line(corners.iter().map(|corner| corner.0), corners.iter().map(|corner| corner.1))
}

/// The panel of one running sum.
pub(crate) fn sum_panel(corners: &[(f64, f64)]) -> Chart {
    let across = rank_axis(corners.last().map_or(0, |end| end.0 as usize));
    Chart::new(across, "Running sum").layer(Layer::horizontal(0.0)).layer(sum_line(corners)).weight(6.0)
}

/// The panel of a tick for each of `places` in `order`.
pub(crate) fn tick_panel(order: &[u32], places: &[u32], genes: &[impl AsRef<str>]) -> Chart {
    let names = Names::genes(places.iter().map(|&place| &genes[order[place as usize] as usize]));
    let ticks = Layer::ticks(places.iter().map(|&place| f64::from(place + 1))).names(names);
    Chart::new(rank_axis(order.len()), Axis::hidden()).layer(ticks)
}

/// A panel for the foot of a stack: the scores, in decreasing order, by which the genes are ranked.
pub(crate) fn score_panel(scores: &[f64], label: &str) -> Chart {
    let stride = scores.len().div_ceil(1000).max(1);
    let places = || (0..scores.len()).filter(move |&place| place % stride == 0 || place.min(scores.len() - place) < 50);
    let area = Layer::area(places().map(|place| place as f64 + 1.0), places().map(|place| scores[place]));
    let label = if label.len() > 20 { "Score" } else { label };
    let chart = Chart::new(rank_axis(scores.len()), label);
    chart.layer(area.colours(Paint::MUTED)).weight(3.0)
}
