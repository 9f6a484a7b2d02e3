//! The figures of `posterior`.

use setwise_report::figure::{Axis, Chart, Charts, Colours, Figure, Layer, Names, Paint};

use super::counts::Counts;
use crate::{models::verdict::Verdict, run::picker::Picker};

pub(super) fn observed(counts: &Counts) -> Figure {
    let levels = [("other sets", Paint::MUTED), ("supported", Paint::ACCENT)];
    let marked = counts.verdicts.iter().map(|&verdict| usize::from(verdict == Verdict::Supported));
    let points = Layer::points(counts.by_gene.expected.clone(), counts.observed.clone())
        .colours(Colours::levels("", levels, marked))
        .names(Names::sets(&counts.sets.names))
        .named(counts.order.iter().copied().take(5));
    let [across, up] =
        ["Changed genes expected", "Changed genes observed"].map(|label| Axis::linear(label).including(0.0));
    let caption = "Each point is a set. Those far above the line contain more changed genes than their size predicts.";
    Figure::new("Changed genes in each set", caption, Chart::new(across, up).layer(Layer::diagonal()).layer(points))
}

pub(super) fn directions(counts: &Counts, picker: &mut Picker) -> Figure {
    let shown = &counts.order[..picker.count("sets", "Sets shown", counts.order.len().min(60), 15)];
    let sides = [(&counts.down, -1.0), (&counts.up, 1.0)];
    let most = sides.iter().flat_map(|side| shown.iter().map(|&set| side.0[set])).max().unwrap_or(0).max(1);
    let panel = |(genes, sign): (&Vec<usize>, f64)| {
        let names = Names::sets(shown.iter().map(|&set| &counts.sets.names[set]));
        let bars = Layer::bars(shown.iter().map(|&set| genes[set] as f64)).colours(Paint::sign(sign));
        Chart::new(Axis::counts("Genes").including(most as f64), names)
            .layer(bars.legend(counts.contrast.direction(sign)))
    };
    let caption = "The members that have probably changed, by their direction, in the sets with the smallest p.";
    Figure::new("Changed genes by direction", caption, Charts::row(sides.map(panel)))
}
