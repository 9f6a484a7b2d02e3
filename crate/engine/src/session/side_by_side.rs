//! Figures of several runs together, from a table that has a key and then the columns `RUN: effect` and `RUN: p`, or
//! for benchmarks `RUN: auc`.

mod areas;

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Scope, Table, Values,
    figure::{Chart, ColourScale, Figure, Heatmap, Layer, Names},
    words::{count, rounded},
};
use setwise_stats::{describe, rank};

use crate::{
    plots::minus_log10,
    run::{outcome::Outcome, picker::Picker},
};

const SIGNED: &str = "signed −log10 p";
const LABELLED: usize = 6;

/// Each run's -log10 p, signed by its effect where it has one.
struct Evidence {
    key: String,
    names: Vec<String>,
    runs: Vec<String>,
    signed: Vec<Vec<f64>>,
}

/// The figures of a joined table whose rows come best first. With fewer than two runs there are none.
pub fn side_by_side(table: &Table) -> Outcome {
    let mut outcome = Outcome::new("");
    if let Some(evidence) = Evidence::of(table).map(Rc::new) {
        outcome.figure(("evidence", "Side by side", Scope::Overview), &evidence, |runs, picker| runs.grid(picker));
        outcome.figure(("agreement", "One against another", Scope::Overview), &evidence, |runs, picker| {
            runs.scatter(picker)
        });
    }
    areas::add(&mut outcome, table);
    outcome
}

/// The names in the first column.
fn keys(table: &Table) -> Option<Vec<String>> {
    let Values::Text(names) = &table.columns.first()?.values else { return None };
    Some(names.iter().map(|name| name.clone().unwrap_or_default()).collect())
}

fn numbers<'a>(table: &'a Table, column: &str) -> Option<&'a Vec<f64>> {
    if let Values::Numbers(numbers) = table.values(column)? { Some(numbers) } else { None }
}

impl Evidence {
    fn of(table: &Table) -> Option<Self> {
        let (key, names) = (table.columns.first()?, keys(table)?);
        let signed = |column: &setwise_report::Column| {
            let run = column.name.strip_suffix(": p")?;
            let effects = numbers(table, &format!("{run}: effect"));
            let sign = |row: usize| if effects.is_some_and(|effects| effects[row] < 0.0) { -1.0 } else { 1.0 };
            // A p of 0 is drawn at the smallest number there is; NaN stays NaN.
            let height = |p: f64| minus_log10(if p == 0.0 { f64::MIN_POSITIVE } else { p });
            let values = numbers(table, &column.name)?.iter().enumerate().map(|(row, &p)| sign(row) * height(p));
            Some((run.to_owned(), values.collect::<Vec<f64>>()))
        };
        let (runs, signed): (Vec<String>, _) = table.columns.iter().filter_map(signed).unzip();
        (runs.len() > 1).then(|| Self { key: key.name.clone(), names, runs, signed })
    }

    fn names(&self, rows: usize) -> Names {
        let names = &self.names[..rows];
        if self.key == "set" { Names::sets(names) } else { Names::choosing(&self.key, names) }
    }

    fn grid(&self, picker: &mut Picker) -> Figure {
        let title = "Evidence in each run";
        if self.names.is_empty() {
            return Figure::empty(title, "The runs tested nothing.");
        }
        let rows = picker.count("rows", "Rows", self.names.len(), 25);
        let values = Array2::from_shape_fn((rows, self.runs.len()), |(row, run)| self.signed[run][row]);
        let caption = format!(
            "The {} with the smallest p in any run. Colour is −log10 p, signed by the direction of the effect.",
            count(rows, &self.key)
        );
        let map =
            Heatmap::new(values.view(), self.names(rows), Names::plain(&self.runs), ColourScale::diverging(SIGNED));
        Figure::new(title, caption, map)
    }

    fn scatter(&self, picker: &mut Picker) -> Figure {
        let title = "One run against another";
        let [across, up] = [picker.choice("x", "Across", &self.runs, 0), picker.choice("y", "Up", &self.runs, 1)];
        let (x, y) = (&self.signed[across], &self.signed[up]);
        let (shared_x, shared_y) = describe::paired(x, y);
        if shared_x.is_empty() {
            return Figure::empty(title, format!("No {} was tested in both runs.", self.key));
        }
        let nearness: Vec<f64> = x.iter().zip(y).map(|(x, y)| -(x.abs() + y.abs()).max(0.0)).collect();
        let points = Layer::points(x.iter().copied(), y.iter().copied())
            .names(self.names(self.names.len()))
            .named(rank::order(&nearness).into_iter().take(LABELLED));
        let [x_label, y_label] = [across, up].map(|run| format!("{}: {SIGNED}", self.runs[run]));
        let chart = Chart::new(x_label.as_str(), y_label.as_str())
            .layers([Layer::horizontal(0.0), Layer::vertical(0.0), Layer::diagonal().dashed(), points])
            .note(format!("Spearman's correlation {}", rounded(describe::spearman(&shared_x, &shared_y))));
        let caption = format!(
            "Each point is one of the {} tested in both runs. Those on the dashed line have the same evidence in both.",
            count(shared_x.len(), &self.key)
        );
        Figure::new(title, caption, chart)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_takes_the_sign_of_the_effect_and_stays_finite() {
        let table = Table::new("sets", "").text("set", ["A", "B"]).numbers("1: effect", [-2.0, 1.0]);
        let table = table.numbers("1: p", [0.01, 0.1]).numbers("2: p", [0.0, f64::NAN]);
        let evidence = Evidence::of(&table).unwrap();
        assert_eq!(evidence.signed[0], [-2.0, 1.0]);
        assert!(evidence.signed[1][0].is_finite() && evidence.signed[1][1].is_nan());
    }

    #[test]
    fn benchmarks_get_a_figure_of_their_areas() {
        let with_run = |table: Table, (run, auc): (&str, f64)| {
            let ends = [("auc", 0.0), ("lower", -0.1), ("upper", 0.1)];
            ends.iter().fold(table, |table, (end, gap)| table.numbers(&format!("{run}: {end}"), [auc + gap, 0.5 + gap]))
        };
        let table = [("x", 0.7), ("y", 0.8)].into_iter().fold(Table::new("", "").text("variant", ["a", "b"]), with_run);
        let outcome = side_by_side(&table);
        assert_eq!(outcome.report.figures.len(), 1);
        assert!(outcome.draw("auc", &Default::default()).unwrap().figure.title.contains("each run"));
    }
}
