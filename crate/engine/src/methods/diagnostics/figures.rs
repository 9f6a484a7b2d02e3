//! The figures of `diagnostics`.

use std::rc::Rc;

use ndarray::Axis;
use setwise_report::{
    Scope,
    figure::{Chart, Charts, ColourScale, Colours, Figure, Heatmap, Layer, Names, Paint, Side, Summary},
    words::count,
};
use setwise_stats::{
    cluster::{Linkage, Tree, pearson_distances},
    describe::{Moments, standardized},
    rank,
};

use super::Diagnosis;
use crate::{
    plots::{
        heatmap::with_tree,
        samples::{Groups, as_scale, by_group, colours, pick_bars_from, pick_column, pick_paints},
        summary,
    },
    run::{outcome::Outcome, picker::Picker},
};

/// The most rows that the heatmap clusters.
const MAX_ROWS: usize = 1000;
/// A column with more levels than this colours the boxes, instead of dividing them into panels.
const MAX_PANELS: usize = 4;
/// With more samples than this, the axis cannot name them all.
const MAX_ON_AXIS: usize = 80;

pub(super) fn add(outcome: &mut Outcome, diagnosis: &Rc<Diagnosis>) {
    outcome.figure(("residuals", "Residuals by sample", Scope::Overview), diagnosis, |found, picker| {
        residuals(found, picker)
    });
    outcome.figure(("heatmap", "Residual heatmap", Scope::Overview), diagnosis, |found, picker| heatmap(found, picker));
    outcome.figure(("influence", "Influence", Scope::Overview), diagnosis, |found, picker| influence(found, picker));
    outcome.figure(("set_by_group", "A set's residuals", Scope::Set), diagnosis, |found, picker| {
        let (measures, set) = (&found.measures, pick_set(found, picker));
        let (chart, key) = by_group(&found.cohort, &measures.set_residuals.row(set).to_vec(), "Residual", picker);
        let caption = format!(
            "The {}'s residuals. {key} A pattern suggests a covariate that is missing from the model.",
            measures.unit.noun()
        );
        Figure::new(&measures.sets.names[set], caption, chart.layer(Layer::horizontal(0.0)))
    });
}

/// The sets by decreasing variance of their residuals.
fn most_variable(diagnosis: &Diagnosis) -> Vec<usize> {
    let rows = diagnosis.measures.set_residuals.rows().into_iter();
    rank::order(&rows.map(|row| -Moments::of(&row.to_vec()).variance).collect::<Vec<_>>())
}

fn pick_set(diagnosis: &Diagnosis, picker: &mut Picker) -> usize {
    picker.set(&diagnosis.measures.sets.names, most_variable(diagnosis)[0])
}

/// The samples that have residuals, by increasing `key`.
fn samples_by(key: &[f64]) -> Vec<usize> {
    rank::order(key).into_iter().filter(|&sample| !key[sample].is_nan()).collect()
}

/// A box for each of `samples`.
fn boxes(diagnosis: &Diagnosis, samples: &[usize], label: &str, fives: &[[f64; 5]], colours: Colours) -> Chart {
    let names = Names::samples(samples.iter().map(|&sample| &diagnosis.samples()[sample]));
    let boxes = samples.iter().map(|&sample| Summary { five: fives[sample], outliers: Vec::new() });
    Chart::new(names, label).layer(Layer::boxes(boxes).colours(colours))
}

fn residuals(diagnosis: &Diagnosis, picker: &mut Picker) -> Figure {
    let (measures, cohort) = (&diagnosis.measures, &diagnosis.cohort);
    let column = pick_column(cohort, picker, "Group by");
    let set = picker.toggle("one_set", "Only one set's genes", false).then(|| pick_set(diagnosis, picker));
    let fives = set.map_or(measures.boxes.clone(), |set| {
        (0..measures.boxes.len()).map(|sample| summary(measures.member_residuals(set, sample)).five).collect()
    });
    let samples = samples_by(&fives.iter().map(|five| five[2]).collect::<Vec<_>>());
    let label = format!("Residual ({})", measures.kind().words());
    let panel =
        |samples: &[usize], colours| boxes(diagnosis, samples, &label, &fives, colours).layer(Layer::horizontal(0.0));
    let panels = match column {
        Some(column) if as_scale(column).is_none() && column.levels().len() <= MAX_PANELS => {
            let levels = Groups::pick(cohort, column, picker).levels;
            let paints = pick_paints(cohort, &column.name, &levels, picker);
            let levels = levels.into_iter().map(Some).zip(paints).chain([(None, Paint::MISSING)]);
            let of_level = |(level, paint): (Option<&str>, Paint)| {
                let own: Vec<usize> =
                    samples.iter().copied().filter(|&sample| column.values[sample].as_deref() == level).collect();
                let share = own.len().max(samples.len() / 12) as f64;
                (!own.is_empty()).then(|| panel(&own, paint.into()).title(level.unwrap_or("missing")).weight(share))
            };
            levels.filter_map(of_level).collect()
        }
        _ => vec![panel(
            &samples,
            column.map_or(Paint::ACCENT.into(), |column| colours(cohort, column, &samples, picker)),
        )],
    };
    let genes = set.map_or("all genes", |set| &measures.sets.names[set]);
    let caption = "Each box is one sample's residuals, sorted by median; genes beyond the whiskers are not drawn. A box off \
                   the line is a shifted sample, and a tall box a noisy one.";
    Figure::new(format!("Residuals of {genes}"), caption, Charts::row(panels))
}

fn heatmap(diagnosis: &Diagnosis, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Residual heatmap";
    let (measures, cohort) = (&diagnosis.measures, &diagnosis.cohort);
    let Some(clustering) = &diagnosis.clustering else {
        return Figure::empty(TITLE, "With fewer than three sets, the samples cannot be clustered.");
    };
    let mut sets = most_variable(diagnosis);
    sets.truncate(picker.count("sets", "Sets shown", sets.len().min(MAX_ROWS), MAX_ROWS));
    sets.sort_unstable();
    let values =
        standardized(measures.set_residuals.select(Axis(0), &sets).select(Axis(1), &clustering.samples).view());
    let names = Names::sets(sets.iter().map(|&set| &measures.sets.names[set]));
    let rows = with_tree(Side::new(names), &Tree::new(pearson_distances(values.view()), Linkage::Complete));

    let columns: Vec<&str> = cohort.sheet.columns.iter().map(|column| &*column.name).collect();
    let closest = diagnosis.associations.first().and_then(|test| columns.iter().position(|&name| name == test.column));
    let samples = Side::new(Names::samples(clustering.samples.iter().map(|&sample| &diagnosis.samples()[sample])))
        .bars(pick_bars_from(cohort, closest, &clustering.samples, picker));
    let samples = with_tree(samples, &clustering.tree);
    let cluster_at = |index: usize| clustering.clusters[samples.order[index]];
    let breaks: Vec<usize> =
        (1..samples.order.len()).filter(|&index| cluster_at(index - 1) != cluster_at(index)).collect();
    let which = if sets.len() < measures.sets.len() { " that vary most" } else { "" };
    let caption = format!(
        "The residuals of the {}{which}, each standardised over the samples. Lines divide the clusters. Blocks of \
         colour are structure that the model does not explain. By default, the bar shows the unused column that is \
         most associated with the clusters.",
        count(sets.len(), measures.unit.noun())
    );
    let scale = ColourScale::diverging("Row z-score").range(-2.4, 2.4).stepped(0.8);
    Figure::new(TITLE, caption, Heatmap::new(values.view(), rows, samples.breaks(breaks), scale))
}

fn influence(diagnosis: &Diagnosis, picker: &mut Picker) -> Figure {
    let (measures, influence) = (&diagnosis.measures, diagnosis.measures.influence());
    let fives: Vec<[f64; 5]> =
        measures.set_cooks.columns().into_iter().map(|cooks| summary(cooks.to_vec()).five).collect();
    let samples = samples_by(&influence);
    let column = pick_column(&diagnosis.cohort, picker, "Colour by");
    let paints = column.map_or(Paint::ACCENT.into(), |column| colours(&diagnosis.cohort, column, &samples, picker));
    let chart = boxes(diagnosis, &samples, "Cook's distance", &fives, paints);
    let means =
        Layer::points((0..samples.len()).map(|index| index as f64), samples.iter().map(|&sample| influence[sample]))
            .names(Names::samples(samples.iter().map(|&sample| &diagnosis.samples()[sample])))
            .named((0..samples.len()).rev().take(if samples.len() > MAX_ON_AXIS { 3 } else { 0 }));
    let caption = format!(
        "Each box is one sample's Cook's distance over the {}s, and the dot is its mean. The results depend most on the \
         samples at the right.",
        measures.unit.noun()
    );
    Figure::new("Influence of each sample", caption, chart.layer(means.colours(Paint::INK).weight(0.6)))
}
