//! The figures of `set_pca`, each for a chosen set.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Colours, Figure, Layer, Names, Paint, Summary},
    words::rounded,
};
use setwise_stats::rank;

use super::{Found, stages::LEADING};
use crate::{
    plots::{samples::pick_colours, summary},
    run::{outcome::Outcome, picker::Picker},
    study::cohort::Cohort,
};

/// The cohort holds just the samples that were used.
pub(super) fn add(outcome: &mut Outcome, data: &(Rc<Found>, Cohort)) {
    let pick = |found: &Found, picker: &mut Picker| picker.set(&found.sets.names, found.leading());
    outcome.figure(("biplot", "Biplot", Scope::Set), data, move |(found, cohort), picker| {
        biplot(found, pick(found, picker), cohort, picker)
    });
    outcome
        .figure(("scree", "Scree plot", Scope::Set), &data.0, move |found, picker| scree(found, pick(found, picker)));
    outcome.figure(("loadings", "Loadings", Scope::Set), &data.0, move |found, picker| {
        loadings(found, pick(found, picker))
    });
}

fn component_label(found: &Found, set: usize, component: usize) -> String {
    format!("Component {} ({}%)", component + 1, rounded(100.0 * found.analysed[set].share(component)))
}

fn member_name(found: &Found, set: usize, member: usize) -> &str {
    &found.genes[found.sets.members.get(set)[member] as usize]
}

fn scree(found: &Found, set: usize) -> Figure {
    let (analysed, needed) = (&found.analysed[set], found.components[set]);
    let shown = 0..analysed.variances.len().min((2 * needed).max(30));
    let levels = [(format!("reach {}", found.share()), Paint::ACCENT), ("the rest".into(), Paint::MUTED)];
    let bars = Layer::bars(shown.clone().map(|component| 100.0 * analysed.share(component)))
        .at(shown.clone().map(|component| (component + 1) as f64))
        .colours(Colours::levels("", levels, shown.map(|component| usize::from(component >= needed))));
    let chart = Chart::new(Axis::counts("Component"), "Share of the variance (%)").layer(bars);
    Figure::new(&found.sets.names[set], "A few tall bars show that the set's genes move together.", chart)
}

fn loadings(found: &Found, set: usize) -> Figure {
    let analysed = &found.analysed[set];
    let components = 0..analysed.variances.len().min(LEADING);
    let (mut boxes, mut outlying) = (Vec::new(), Vec::new());
    for component in components.clone() {
        let values = analysed.loadings.row(component);
        let Summary { five, outliers } = summary(values.iter().copied());
        boxes.push(Summary { five, outliers: Vec::new() });
        let members = values.into_iter().enumerate().filter(|(_, value)| outliers.contains(value));
        outlying.extend(members.map(|(member, &value)| (component as f64, value, member_name(found, set, member))));
    }
    outlying.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let points = Layer::points(outlying.iter().map(|gene| gene.0), outlying.iter().map(|gene| gene.1))
        .names(Names::genes(outlying.iter().map(|gene| gene.2)))
        .named(0..12);
    let chart = Chart::new(Names::plain(components.map(|component| component_label(found, set, component))), "Loading");
    let caption = "The members' loadings, with outlying genes named. A loading near 1 shows a component that is really one \
                   gene; if that is a Y gene, drop it or adjust for sex.";
    Figure::new(
        &found.sets.names[set],
        caption,
        chart.layer(Layer::horizontal(0.0)).layer(Layer::boxes(boxes)).layer(points),
    )
}

fn biplot(found: &Found, set: usize, cohort: &Cohort, picker: &mut Picker) -> Figure {
    let (name, analysed) = (&found.sets.names[set], &found.analysed[set]);
    if analysed.variances.len() < 2 {
        return Figure::empty(name, "The set has only one component.");
    }
    let (loadings, scores) = (&analysed.loadings, &analysed.scores);
    let lengths: Vec<f64> = loadings.columns().into_iter().map(|gene| -libm::hypot(gene[0], gene[1])).collect();
    let longest = &rank::order(&lengths)[..picker.count("arrows", "Genes shown", lengths.len(), 6)];
    let reach = scores.columns().into_iter().map(|sample| libm::hypot(sample[0], sample[1])).fold(0.0, f64::max);
    let scale = -0.8 * reach / lengths[longest[0]];
    let arrows = Layer::arrows(
        longest.iter().map(|&gene| ((0.0, 0.0), (scale * loadings[[0, gene]], scale * loadings[[1, gene]]))),
    )
    .names(Names::genes(longest.iter().map(|&member| member_name(found, set, member))))
    .named(0..longest.len());
    let samples = Layer::points(scores.row(0).to_vec(), scores.row(1).to_vec())
        .colours(pick_colours(cohort, picker))
        .names(Names::samples(&cohort.sheet.samples));
    let chart =
        Chart::new(component_label(found, set, 0), component_label(found, set, 1)).equal().layers([arrows, samples]);
    Figure::new(
        name,
        "Points are samples. Arrows are the genes of greatest loading, all stretched by one factor.",
        chart,
    )
}
