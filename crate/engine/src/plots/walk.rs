//! The running sum of one set down one ranking.

use setwise_report::figure::{Axis, Chart, Layer, Names, Paint};
use setwise_stats::{
    membership::{Half, Membership},
    walk::{Ranking, path},
};

/// The ranks, from 0 and increasing, at which `members` stand in `order`.
pub(crate) fn member_ranks(order: &[u32], members: &[u32]) -> Vec<u32> {
    let members: rustc_hash::FxHashSet<u32> = members.iter().copied().collect();
    (0..).zip(order).filter(|(_, gene)| members.contains(gene)).map(|(rank, _)| rank).collect()
}

/// Two panels for a stack: the running sum with its extremes marked, and a tick for each member.
pub(crate) fn walk_panels(ranking: Ranking, members: &[u32], genes: &[impl AsRef<str>]) -> [Chart; 2] {
    let ranks = member_ranks(ranking.order, members);
    let corners = path(&ranks, ranking.weights);
    let farthest = |sign: f64| corners.iter().copied().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
    let extremes = [farthest(1.0), farthest(-1.0)].into_iter().flatten().filter(|corner| corner.1.abs() > 1e-12);
    let drops = extremes.map(|(x, y)| Layer::segments([((x, 0.0), (x, y))]).colours(Paint::sign(y)).dashed());
    [sum_panel(&corners).layers(drops), tick_panel(ranking.order, &ranks, genes)]
}

/// Where one half of a set stands in a ranking.
pub(crate) struct RankedHalf {
    /// `None` for the whole of a set without signs.
    half: Option<Half>,
    pub ranks: Vec<u32>,
}

impl RankedHalf {
    /// The halves of `set` that have a member in `order`.
    pub fn all(order: &[u32], members: &Membership, set: usize) -> Vec<Self> {
        let ranked = |half: Half| Self {
            half: members.is_signed(set).then_some(half),
            ranks: member_ranks(order, &members.half(set, half).collect::<Vec<_>>()),
        };
        Half::BOTH.into_iter().map(ranked).filter(|half| !half.ranks.is_empty()).collect()
    }

    /// Gives a layer this half's colour and its entry in the legend.
    pub fn style(&self, layer: Layer) -> Layer {
        let Some(half) = self.half else { return layer };
        layer.colours(Paint::sign(half.sign())).legend(format!("{} genes", half.name()))
    }
}

/// As [`tick_panel`], with a row for each half of a signed set.
pub(crate) fn ticks_of_halves(order: &[u32], halves: &[RankedHalf], genes: &[impl AsRef<str>]) -> Chart {
    let signed: Vec<Half> = halves.iter().filter_map(|own| own.half).collect();
    if signed.is_empty() {
        return tick_panel(order, halves.first().map_or(&[], |whole| &whole.ranks), genes);
    }
    let ticks = |(row, (own, half)): (usize, (&RankedHalf, &Half))| {
        let names = Names::genes(own.ranks.iter().map(|&rank| &genes[order[rank as usize] as usize]));
        let ticks = Layer::ticks_in_row(row, own.ranks.iter().map(|&rank| f64::from(rank + 1)));
        ticks.names(names).colours(Paint::sign(half.sign()))
    };
    Chart::new(rank_axis(order.len()), Names::plain(signed.iter().map(|half| half.name())))
        .layers(halves.iter().zip(&signed).enumerate().map(ticks))
        .weight(signed.len() as f64)
}

/// As [`walk_panels`], with a running sum for each half if `set` is signed.
pub(crate) fn signed_walk_panels(ranking: Ranking, members: &Membership, set: usize, genes: &[String]) -> [Chart; 2] {
    if !members.is_signed(set) {
        return walk_panels(ranking, members.get(set), genes);
    }
    let halves = RankedHalf::all(ranking.order, members, set);
    let lines = halves.iter().map(|half| half.style(sum_line(&path(&half.ranks, ranking.weights))));
    let sums = Chart::new(rank_axis(ranking.order.len()), "Running sum").layer(Layer::horizontal(0.0));
    [sums.layers(lines).weight(6.0), ticks_of_halves(ranking.order, &halves, genes)]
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

/// The panel of a tick for each of `ranks` in `order`.
pub(crate) fn tick_panel(order: &[u32], ranks: &[u32], genes: &[impl AsRef<str>]) -> Chart {
    let names = Names::genes(ranks.iter().map(|&rank| &genes[order[rank as usize] as usize]));
    let ticks = Layer::ticks(ranks.iter().map(|&rank| f64::from(rank + 1))).names(names);
    Chart::new(rank_axis(order.len()), Axis::hidden()).layer(ticks)
}

/// A panel for the foot of a stack: the scores, in decreasing order, by which the genes are ranked.
pub(crate) fn score_panel(scores: &[f64], label: &str) -> Chart {
    let stride = scores.len().div_ceil(1000).max(1);
    let ranks = || (0..scores.len()).filter(move |&rank| rank % stride == 0 || rank.min(scores.len() - rank) < 50);
    let area = Layer::area(ranks().map(|rank| rank as f64 + 1.0), ranks().map(|rank| scores[rank]));
    let label = if label.len() > 20 { "Score" } else { label };
    let chart = Chart::new(rank_axis(scores.len()), label);
    chart.layer(area.colours(Paint::MUTED)).weight(3.0)
}
