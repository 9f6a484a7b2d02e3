//! The figures of a differential test: volcano, effect against mean, and the histogram of p.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, Colours, Figure, Layer, Names, Paint, Symbol},
    words::grouped,
};
use setwise_stats::adjust::bonferroni;

use crate::{
    models::differential::{Call, Tested, means},
    plots::{Unit, heatmap::Clustered, histogram, minus_log10, profiles::by_design},
    run::{outcome::Outcome, picker::Picker},
    study::{cohort::Cohort, design::Design},
};

/// Adds what every test of genes has beside its table. `cohort` holds the genes on a log scale.
pub(crate) fn add_gene_results(outcome: &mut Outcome, tested: &Rc<Tested>, cohort: &Cohort, design: &Design) {
    outcome.calls = Some(tested.calls());
    means::add(outcome, tested, tested.called(), design, &cohort.expression);
    if !tested.is_joint() {
        outcome.figure(("volcano", "Volcano", Scope::Overview), tested, |tested, picker| volcano(tested, picker));
    }
    let data = (Rc::clone(tested), cohort.clone());
    outcome.figure(("heatmap", "Heatmap", Scope::Overview), &data, |(tested, cohort), picker| {
        let title = if cohort.has_proteins { "Protein intensities" } else { "Gene expression" };
        Clustered::leading(&cohort.expression, Unit::Gene, &tested.called())
            .of(tested.noun())
            .figure(cohort, title, picker)
    });
    if !tested.is_joint() {
        outcome.figure(("effect_by_mean", "Effect against mean", Scope::Overview), tested, |tested, picker| {
            by_mean(tested, picker)
        });
    }
    outcome
        .figure(("p_histogram", "Histogram of p", Scope::Overview), tested, |tested, _| p_histogram(&tested.effects.p));
    outcome.figure(("gene_by_group", "Expression by group", Scope::Gene), &data, |(tested, cohort), picker| {
        gene_by_group(tested, cohort, picker)
    });
}

/// One gene in each sample. `cohort` holds the genes on a log scale.
pub(crate) fn gene_by_group(tested: &Tested, cohort: &Cohort, picker: &mut Picker) -> Figure {
    let gene = picker.gene(&tested.names, tested.order[0]);
    let (chart, key) = by_design(cohort, &cohort.expression.row(gene), "Expression (log scale)", picker);
    Figure::new(&tested.names[gene], format!("The {}'s expression in each sample. {key}", tested.noun()), chart)
}

/// Effect against -log10 p, with the called rows marked.
pub(crate) fn volcano(tested: &Tested, picker: &mut Picker) -> Figure {
    let calling = tested.calling;
    let strict = picker.choice("adjust", "Mark by", &["Benjamini-Hochberg", "Bonferroni"], 0) == 1;
    let adjusted = if strict { bonferroni(&tested.effects.p) } else { tested.p_adjusted.clone() };
    let rule = if strict { format!("by Bonferroni's rule at {}", calling.alpha) } else { calling.describe() };
    marked_volcano(tested, (&adjusted, &rule), effect_axis(tested), picker)
}

/// A volcano plot whose calls follow these adjusted p-values, by a rule that is given in words.
pub(crate) fn marked_volcano(
    tested: &Tested,
    (adjusted, rule): (&[f64], &str),
    across: Axis,
    picker: &mut Picker,
) -> Figure {
    let (effects, calling) = (&tested.effects, tested.calling);
    let calls: Vec<Call> = effects.effect.iter().zip(adjusted).map(|(&effect, &p)| calling.call(effect, p)).collect();
    let passing = effects.p.iter().zip(adjusted).filter(|(_, adjusted)| **adjusted <= calling.alpha);
    let threshold = passing.map(|(&p, _)| p).reduce(f64::max);
    let bounds = [-calling.min_effect, calling.min_effect].into_iter().filter(|_| calling.min_effect > 0.0);

    let points = Layer::points(effects.effect.clone(), effects.p.iter().map(|&p| minus_log10(p)));
    let chart = Chart::new(across, Axis::linear("−log10 p").including(0.0))
        .layers(threshold.map(|p| Layer::horizontal(minus_log10(p)).dashed()))
        .layers(bounds.map(|effect| Layer::vertical(effect).dashed()))
        .layer(mark_calls(points, tested, &calls, picker));
    let line = if threshold.is_some() { " The dashed line is at the largest p that passes." } else { "" };
    let caption = format!("Each point is a {}, coloured if it is called {rule}.{line}", tested.noun());
    let [lower, higher] = [Call::Down, Call::Up].map(|side| strip(tested, side, picker));
    if lower.is_none() && higher.is_none() {
        return Figure::new("Volcano plot", caption, chart);
    }
    let panels: Vec<Chart> = lower.into_iter().chain([chart.weight(2.6)]).chain(higher).collect();
    let caption =
        format!("{caption} At the sides are the proteins that were seen in one group only, and so have no p-value.");
    Figure::new("Volcano plot", caption, Charts::grid(panels.len(), panels))
}

/// The proteins that were seen only on one side, by their mean intensity, with the most intense named.
fn strip(tested: &Tested, side: Call, picker: &mut Picker) -> Option<Chart> {
    let detection = tested.detection.as_ref()?;
    let (test, reference) = detection.levels.as_ref()?;
    let seen = tested
        .names
        .iter()
        .filter_map(|name| Some((name, detection.seen(name).filter(|seen| seen.only == Some(side))?.mean)));
    let mut proteins: Vec<(&String, f64)> = seen.collect();
    proteins.sort_by(|a, b| b.1.total_cmp(&a.1));
    let named = picker.number("labels", "Names on each side", 0.0..=50.0, 1.0, 10.0) as usize;
    let (level, paint) = if side == Call::Up { (test, Paint::UP) } else { (reference, Paint::DOWN) };
    // Steps of the golden ratio spread the points evenly across the strip.
    let across = (0..proteins.len()).map(|rank| (0.618_034 * rank as f64).fract());
    let points = Layer::points(across, proteins.iter().map(|protein| protein.1))
        .colours(paint)
        .symbol(Symbol::Ring)
        .names(Names::genes(proteins.iter().map(|protein| protein.0)))
        .named(0..named.min(proteins.len()));
    let across = Axis::hidden().range(-0.8, 1.8).label(format!("Only in {level} ({})", grouped(proteins.len())));
    (!proteins.is_empty()).then(|| Chart::new(across, "Mean log2 intensity").layer(points))
}

fn by_mean(tested: &Tested, picker: &mut Picker) -> Figure {
    let effects = &tested.effects;
    let calls: Vec<Call> = (0..tested.names.len()).map(|row| tested.call(row)).collect();
    // Only the count model has no degrees of freedom, and its means are not logged.
    let across =
        if effects.df.is_some() { Axis::linear("Mean expression") } else { Axis::log("Mean normalised count") };
    let points = mark_calls(Layer::points(effects.mean.clone(), effects.effect.clone()), tested, &calls, picker);
    let chart = Chart::new(across, effect_axis(tested)).layer(Layer::horizontal(0.0)).layer(points);
    Figure::new(
        "Effect against mean",
        format!("Each point is a {}. With good normalisation, the cloud is centred on 0 at every mean.", tested.noun()),
        chart,
    )
}

/// The histogram of any p-values.
pub(crate) fn p_histogram(p: &[f64]) -> Figure {
    const BINS: usize = 20;
    let tests = p.iter().filter(|p| !p.is_nan()).count();
    let chart = Chart::new(Axis::linear("p").range(0.0, 1.0), Axis::counts("Tests"))
        .layer(histogram(p.iter().copied(), 0.0, 1.0, BINS))
        .layer(Layer::horizontal(tests as f64 / BINS as f64).dashed());
    let caption = "With no effect, p-values are level with the dashed line; real effects add a peak near 0. Any other \
                   shape suggests that the model lacks something.";
    Figure::new("Histogram of p-values", caption, chart)
}

fn effect_axis(tested: &Tested) -> Axis {
    let effect = if tested.unit == Unit::Set { "Difference in score" } else { "log2 fold change" };
    Axis::linear(format!("{effect}, {}", tested.contrast.label())).symmetric()
}

/// Colours the points by their calls, and names the strongest on each side.
fn mark_calls(points: Layer, tested: &Tested, calls: &[Call], picker: &mut Picker) -> Layer {
    let drawn = || calls.iter().zip(&tested.effects.effect).filter(|(_, effect)| !effect.is_nan()).map(|row| *row.0);
    let entry = |call: Call, text: &str| format!("{text} ({})", grouped(drawn().filter(|&own| own == call).count()));
    let levels = [
        (entry(Call::No, "not called"), Paint::MUTED),
        (entry(Call::Up, "higher"), Paint::UP),
        (entry(Call::Down, "lower"), Paint::DOWN),
    ];
    let (names, usual) = match tested.unit {
        Unit::Set => (Names::sets(&tested.names), 3.0),
        Unit::Gene => (Names::genes(&tested.names), 10.0),
    };
    let each = picker.number("labels", "Names on each side", 0.0..=50.0, 1.0, usual) as usize;
    let mut named = [0; 3];
    let strongest = tested.order.iter().copied().filter(|&row| {
        named[calls[row] as usize] += 1;
        calls[row] != Call::No && named[calls[row] as usize] <= each
    });
    points.colours(Colours::levels("", levels, calls.iter().map(|&call| call as usize))).names(names).named(strongest)
}
