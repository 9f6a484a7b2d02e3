//! The tables and figures of the scores that come from each sample's ranking of its genes.

use std::rc::Rc;

use setwise_report::{
    Scope, Table,
    figure::{Axis, Chart, Charts, Figure, Layer, Names},
    words::rounded,
};
use setwise_stats::{rank, walk::Ranking};

use crate::{
    models::scores::Scores,
    plots::{
        samples::pick_colours,
        walk::{RankedHalf, score_panel, signed_walk_panels, ticks_of_halves},
    },
    run::{outcome::Outcome, picker::Picker},
    study::cohort::Cohort,
};

/// Adds what suits these `scores`. `cohort` holds them with this run's sheet and design.
pub(super) fn add(outcome: &mut Outcome, scores: &Rc<Scores>, cohort: Cohort, leading: usize) {
    if let Some(dispersion) = &scores.dispersion {
        let table =
            Table::new("dispersion", "The spread of each set's ranks in each sample").text("set", &scores.sets.names);
        outcome.table(table.matrix(&cohort.expression.samples, dispersion.view()));
        outcome.table(
            Table::new("genes", "The genes that were ranked, for use as a universe").text("gene", &scores.genes),
        );
        outcome.figure(("dispersion", "Score and dispersion", Scope::Set), scores, move |scores, picker| {
            against_dispersion(scores, &cohort, leading, picker)
        });
        outcome.figure(("ranks", "A sample's ranks", Scope::Set), scores, move |scores, picker| {
            barcode(scores, leading, picker)
        });
    } else if scores.ranking.is_some() {
        outcome.figure(("walk", "A sample's walk", Scope::Set), scores, move |scores, picker| {
            walk(scores, leading, picker)
        });
    }
}

/// The set and the sample that the reader picks.
struct Picked {
    set: usize,
    order: Vec<u32>,
    /// A number for each rank.
    along: Vec<f64>,
    small_print: String,
}

impl Picked {
    fn new(scores: &Scores, leading: usize, picker: &mut Picker) -> Self {
        let matrix = &scores.cohort.expression;
        let set = picker.set(&matrix.genes, leading);
        let row = matrix.row(set);
        let highest = rank::order(&row.iter().map(|score| -score).collect::<Vec<_>>())[0];
        let sample = picker.sample(&matrix.samples, highest);
        let (order, along) = scores.ranking.as_ref().map(|ranking| ranking(sample)).unwrap_or_default();
        let small_print = format!("Sample {}, score {}", matrix.samples[sample], rounded(row[sample]));
        Self { set, order, along, small_print }
    }
}

fn walk(scores: &Scores, leading: usize, picker: &mut Picker) -> Figure {
    let Picked { set, order, along, small_print } = Picked::new(scores, leading, picker);
    let ranking = Ranking { order: &order, weights: &along };
    let [line, ticks] = signed_walk_panels(ranking, &scores.sets.members, set, &scores.genes);
    let caption = "Going down the sample's genes from highest to lowest, the sum rises at each of the set's genes (ticks) \
                   and falls at the others.";
    Figure::new(&scores.sets.names[set], caption, Charts::stack([line.note(small_print), ticks]))
}

fn barcode(scores: &Scores, leading: usize, picker: &mut Picker) -> Figure {
    let Picked { set, order, along, small_print } = Picked::new(scores, leading, picker);
    let ticks = ticks_of_halves(&order, &RankedHalf::all(&order, &scores.sets.members, set), &scores.genes);
    let caption = "The sample's genes from highest to lowest, with a tick for each gene of the set. The score is high if \
                   the up genes are on the left, and any down genes on the right.";
    let panels = [score_panel(&along, "Expression").note(small_print), ticks];
    Figure::new(&scores.sets.names[set], caption, Charts::stack(panels))
}

fn against_dispersion(scores: &Scores, cohort: &Cohort, leading: usize, picker: &mut Picker) -> Figure {
    let matrix = &cohort.expression;
    let set = picker.set(&matrix.genes, leading);
    let spreads = scores.dispersion.iter().flat_map(|dispersion| dispersion.row(set)).copied();
    let points = Layer::points(matrix.row(set).into_owned(), spreads)
        .names(Names::samples(&matrix.samples))
        .colours(pick_colours(cohort, picker));
    let chart = Chart::new(&*scores.label, Axis::linear("Dispersion of the ranks")).layer(points);
    let caption = "Each point is a sample. A low dispersion means that the set's genes have similar ranks in it.";
    Figure::new(&matrix.genes[set], caption, chart)
}
