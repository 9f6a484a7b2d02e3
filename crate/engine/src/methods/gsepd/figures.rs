//! The figures of `gsepd`, each of the comparison on show.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Scope,
    figure::{ColourScale, Colours, Figure, Heatmap, Names, Paint, Side},
    words::count,
};
use setwise_stats::{describe::Moments, rank};

use super::comparison::Comparison;
use crate::{
    models::{
        differential::figures::volcano,
        projection::view::{View, add_figures},
    },
    plots::{components, heatmap::by_distance, samples::colours},
    run::{outcome::Outcome, picker::Picker},
};

const MAX_GENES: usize = 500;

type Draw = fn(&Comparison, &mut Picker) -> Figure;

pub(super) fn add(outcome: &mut Outcome, comparisons: &Rc<Vec<Comparison>>, all_pairs: bool) {
    if all_pairs {
        outcome.figure(("pairs", "All pairs", Scope::Overview), comparisons, |comparisons, picker| {
            grid(comparisons, picker)
        });
    }
    add_figures(outcome, comparisons, |comparisons, picker| view(pick(comparisons, picker), picker));
    let figures: [(_, Draw); 4] = [
        (("volcano", "Volcano", Scope::Overview), |comparison, picker| volcano(&comparison.tested, picker)),
        (("sample_pca", "Sample PCA", Scope::Overview), sample_pca),
        (("heatmap", "Changed genes", Scope::Overview), changed_genes),
        (("lengths", "Selection by length", Scope::Overview), |comparison, _| comparison.goseq.length_curves()),
    ];
    for (entry, draw) in figures {
        outcome.figure(entry, comparisons, move |comparisons, picker| draw(pick(comparisons, picker), picker));
    }
}

/// The comparison that the controls `test` and `reference` name.
fn pick<'c>(comparisons: &'c [Comparison], picker: &mut Picker) -> &'c Comparison {
    let [_, tests] = levels(comparisons);
    let test = tests[picker.choice("test", "Test", &tests, 0)];
    let with_test: Vec<&Comparison> = comparisons.iter().filter(|own| own.projected.levels()[1] == test).collect();
    let references: Vec<&str> = with_test.iter().map(|comparison| comparison.projected.levels()[0]).collect();
    with_test[picker.choice("reference", "Reference", &references, 0)]
}

/// The levels that are a reference, and those that are tested.
fn levels(comparisons: &[Comparison]) -> [Vec<&str>; 2] {
    [0, 1].map(|role| {
        let mut levels: Vec<&str> = comparisons.iter().map(|comparison| comparison.projected.levels()[role]).collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    })
}

fn view<'c>(comparison: &'c Comparison, picker: &mut Picker) -> View<'c> {
    let [reference, test] = comparison.projected.pick_paints(picker);
    let levels = [("up", test), ("down", reference), ("all", Paint::MUTED)];
    let bar = Colours::levels("List", levels, comparison.projected_hits.iter().map(|hit| hit.side as usize));
    View { projected: &comparison.projected, set_bar: Some(bar) }
}

fn grid(comparisons: &[Comparison], picker: &mut Picker) -> Figure {
    let (shown, [references, tests]) = (pick(comparisons, picker), levels(comparisons));
    let changed = Array2::from_shape_fn((tests.len(), references.len()), |(test, reference)| {
        let found =
            comparisons.iter().find(|comparison| comparison.projected.levels() == [references[reference], tests[test]]);
        found.map_or(f64::NAN, |comparison| comparison.changed() as f64)
    });
    let rows = Side::new(Names::choosing("test", tests)).label("Test");
    let columns = Side::new(Names::choosing("reference", references)).label("Reference");
    let heatmap = Heatmap::new(changed.view(), rows, columns, ColourScale::sequential("Changed genes"))
        .printed(changed.iter().copied());
    let caption = format!(
        "Choose a cell to show its comparison in the other figures, which now show {}.",
        shown.tested.contrast.label()
    );
    Figure::new("Changed genes in each pair", caption, heatmap)
}

fn sample_pca(comparison: &Comparison, picker: &mut Picker) -> Figure {
    let (projected, cohort) = (&comparison.projected, &comparison.projected.cohort);
    let overs: Vec<&str> = comparison.components.iter().map(|pca| pca.over).collect();
    let pca = &comparison.components[picker.choice("over", "Genes", &overs, 0)];
    let columns: Vec<&str> =
        ["(group)"].into_iter().chain(cohort.sheet.columns.iter().map(|column| &*column.name)).collect();
    let paints = match picker.choice("colour", "Colour by", &columns, 0).checked_sub(1) {
        Some(column) => {
            colours(cohort, &cohort.sheet.columns[column], &(0..cohort.sheet.samples.len()).collect::<Vec<_>>(), picker)
        }
        None => projected.all_roles(picker),
    };
    let points = projected.label(components::points(&pca.found, &cohort.sheet.samples, paints), picker);
    let genes: Vec<&String> = pca.genes.iter().map(|&gene| &cohort.expression.genes[gene]).collect();
    let reading = match pca.over {
        "changed" => "that changed, which separate the two groups because they were chosen for that",
        _ => "of the universe. Colour them by batch to see whether that matters more than the groups",
    };
    let caption = format!("The samples on the standardised values of the {} {reading}.", count(genes.len(), "gene"));
    Figure::new(
        format!("Sample PCA, {}", projected.contrast.label()),
        caption,
        components::chart(&pca.found, &genes, points),
    )
}

fn changed_genes(comparison: &Comparison, picker: &mut Picker) -> Figure {
    let (projected, values) = (&comparison.projected, &comparison.projected.cohort.expression);
    let title = format!("Changed genes, {}", projected.contrast.label());
    let (genes, which) = pick_genes(comparison, picker);
    if genes.is_empty() {
        return Figure::empty(title, "No gene is changed, or none has the names given.");
    }
    let only_tested = picker.toggle("tested", "Only the tested samples", false);
    let samples: Vec<usize> =
        if only_tested { projected.groups.members.clone() } else { (0..values.samples.len()).collect() };
    let shown = values.block(&genes, &samples);
    let mut scaled = shown.clone();
    for (mut row, &gene) in scaled.rows_mut().into_iter().zip(&genes) {
        let moments = Moments::of(&comparison.design.gather(&values.row(gene)));
        row.mapv_inplace(|value| ((value - moments.mean) / (moments.sd() + 0.01)).clamp(-3.0, 3.0));
    }
    let rows = by_distance(Side::new(Names::genes(genes.iter().map(|&gene| &values.genes[gene]))), scaled.view());
    let columns =
        Side::new(projected.pick_names(&samples, picker)).bar(projected.roles(samples.iter().copied(), picker));
    let printed = picker.toggle("values", "Print the values", false);
    let heatmap = Heatmap::new(
        scaled.view(),
        rows,
        by_distance(columns, scaled.t()),
        ColourScale::diverging("Row z-score").range(-3.0, 3.0),
    )
    .printed(shown.iter().copied().filter(|_| printed))
    .compact(picker.toggle("compact", "Compact", false));
    let caption = format!(
        "Variance-stabilised counts of the {} {which}, each standardised over the tested samples. Both sides are ordered \
         by complete linkage.",
        count(genes.len(), "gene")
    );
    Figure::new(title, caption, heatmap)
}

/// The genes that the reader names, or else the changed ones of least p; and which those are.
fn pick_genes(comparison: &Comparison, picker: &mut Picker) -> (Vec<usize>, &'static str) {
    let (tested, text) = (&comparison.tested, picker.text("named_genes", "Genes to show"));
    let wanted: Vec<&str> =
        text.split([' ', ',', ';', '\t', '\n']).filter(|name| !name.is_empty()).take(MAX_GENES).collect();
    if !wanted.is_empty() {
        let is_wanted = |&gene: &usize| wanted.iter().any(|name| name.eq_ignore_ascii_case(&tested.names[gene]));
        return ((0..tested.names.len()).filter(is_wanted).collect(), "named");
    }
    // By the statistic, which orders them as p does and still tells apart those whose p is too small to write.
    let called = tested.called();
    let order = rank::order(&called.iter().map(|&gene| -tested.effects.statistic[gene].abs()).collect::<Vec<_>>());
    let mut changed: Vec<usize> = order.into_iter().map(|index| called[index]).collect();
    changed.truncate(picker.count("genes", "Genes shown", changed.len().min(MAX_GENES), 50));
    (changed, "with the smallest p among the changed")
}
