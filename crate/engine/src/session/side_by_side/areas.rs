//! The areas under the ROC curve of several benchmarks, from the columns `RUN: auc`, `RUN: lower` and `RUN: upper`.

use std::rc::Rc;

use setwise_report::{
    Scope, Table,
    figure::{Axis, Chart, Figure, Layer, Names, Paint},
};

use super::{keys, numbers};
use crate::run::outcome::Outcome;

/// The share of a variant's row over which its runs are spread.
const SPREAD: f64 = 0.7;

pub(super) fn add(outcome: &mut Outcome, table: &Table) {
    if runs(table).count() > 1 {
        let about = ("auc", "Area under the curve", Scope::Overview);
        outcome.figure(about, &Rc::new(table.clone()), |table, _| figure(table));
    }
}

/// Each run's label, with its areas and the two ends of their intervals.
fn runs(table: &Table) -> impl Iterator<Item = (&str, [&Vec<f64>; 3])> {
    table.columns.iter().filter_map(|column| {
        let run = column.name.strip_suffix(": auc")?;
        let of = |name: &str| numbers(table, &format!("{run}: {name}"));
        Some((run, [of("auc")?, of("lower")?, of("upper")?]))
    })
}

fn figure(table: &Table) -> Figure {
    let count = runs(table).count() as f64;
    let layers = runs(table).enumerate().flat_map(|(number, (run, [areas, lower, upper]))| {
        let shift = SPREAD * ((number as f64 + 0.5) / count - 0.5);
        let (rows, paint) = ((0..areas.len()).map(|row| row as f64 + shift), Paint::group(number));
        let intervals = Layer::intervals(lower.iter().copied().zip(upper.iter().copied())).at(rows.clone());
        [intervals.colours(paint), Layer::points(areas.iter().copied(), rows).colours(paint).legend(run)]
    });
    let areas = Axis::linear("Area under the ROC curve").including(0.5).including(1.0);
    let chart = Chart::new(areas, Names::plain(keys(table).unwrap_or_default()));
    Figure::new(
        "Area under the curve in each run",
        "Each variant's area with its 95% interval. Chance is at the dashed line.",
        chart.layer(Layer::vertical(0.5).dashed()).layers(layers),
    )
}
