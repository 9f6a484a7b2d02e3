//! The areas under the ROC curve of several benchmarks.

use std::rc::Rc;

use setwise_report::{
    Scope, Table,
    figure::{Axis, Chart, Figure, Layer, Names, Paint},
    words::count,
};

use crate::run::{
    calls::{numbers, texts},
    outcome::Outcome,
};

/// The share of a variant's row over which its runs are spread.
const SPREAD: f64 = 0.7;

pub(super) fn outcome(runs: Vec<(String, Table)>) -> Outcome {
    let mut outcome = Outcome::new(format!("The variants' areas under the curve, in {}.", count(runs.len(), "run")));
    outcome.figure(("auc", "Area under the curve", Scope::Overview), &Rc::new(runs), |runs, _| figure(runs));
    outcome
}

fn figure(runs: &[(String, Table)]) -> Figure {
    let mut variants: Vec<String> = Vec::new();
    let mut row_of = |variant: String| {
        variants.iter().position(|known| *known == variant).unwrap_or_else(|| {
            variants.push(variant);
            variants.len() - 1
        })
    };
    let mut layers = Vec::new();
    for (number, (run, table)) in runs.iter().enumerate() {
        let shift = SPREAD * ((number as f64 + 0.5) / runs.len() as f64 - 0.5);
        let rows: Vec<f64> = texts(table, "variant").into_iter().map(|name| row_of(name) as f64 + shift).collect();
        let intervals = numbers(table, "lower").into_iter().zip(numbers(table, "upper"));
        layers.push(Layer::intervals(intervals).at(rows.clone()).colours(Paint::group(number)));
        layers.push(Layer::points(numbers(table, "auc"), rows).colours(Paint::group(number)).legend(run));
    }
    let areas = Axis::linear("Area under the ROC curve").including(0.5).including(1.0);
    let chart = Chart::new(areas, Names::plain(variants));
    Figure::new(
        "Area under the curve in each run",
        "Each variant's area with its 95% interval. Chance is at the dashed line.",
        chart.layer(Layer::vertical(0.5).dashed()).layers(layers),
    )
}
