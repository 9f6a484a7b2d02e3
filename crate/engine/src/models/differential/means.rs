//! What a joint test has in place of an effect: each row's mean at each level, or its fitted curve, and the shape of that.

use std::rc::Rc;

use ndarray::{Array2, Axis};
use setwise_data::Expression;
use setwise_report::{
    Scope, Table,
    figure::{ColourScale, Colours, Figure, Heatmap, Names, Side},
    words::count,
};
use setwise_stats::{describe::standardize, rank};

use super::Tested;
use crate::{
    run::{outcome::Outcome, picker::Picker},
    study::design::{Cell, Design, Joint},
};

/// The most rows of the figure.
const MAX_ROWS: usize = 500;

struct Means {
    tested: Rc<Tested>,
    /// The rows that are findings, from the clearest.
    found: Vec<usize>,
    cells: Vec<String>,
    values: Array2<f64>,
    shapes: Vec<Option<String>>,
}

/// Adds the table `means` and its figure, if the test is joint. `found` are the rows that are findings, the clearest first.
pub(crate) fn add(outcome: &mut Outcome, tested: &Rc<Tested>, found: Vec<usize>, design: &Design, values: &Expression) {
    if !design.is_joint() {
        return;
    }
    let values = design.cell_means(values);
    let mut shapes = vec![None; values.nrows()];
    found.iter().for_each(|&row| shapes[row] = shape(design, &values.row(row).to_vec()));
    let noun = tested.unit.noun();
    let cells = design.cell_names();
    let table =
        Table::new("means", &format!("Each {noun}'s mean: {}", tested.contrast.label())).text(noun, &tested.names);
    outcome.table(
        table
            .optional_text("shape", shapes.iter().map(Option::as_ref))
            .matrix(&cells, values.view())
            .select(&tested.order),
    );
    let means = Rc::new(Means { tested: Rc::clone(tested), found, cells, values, shapes });
    outcome.figure(("means", "Findings by shape", Scope::Overview), &means, |means, picker| means.figure(picker));
}

/// The shape of a row's means, or with two groups that of their difference, in a few words.
fn shape(design: &Design, means: &[f64]) -> Option<String> {
    let contrast = design.contrast.as_ref()?;
    let cells = || design.cells.iter().zip(means.iter().copied()).filter(|cell| !cell.1.is_nan());
    let nearest_reference = |own: &Cell| {
        let distance = |cell: &Cell| match (cell.level.parse::<f64>(), own.level.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs(),
            _ => f64::from(cell.level != own.level),
        };
        cells().filter(|cell| cell.0.group == 0).min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))
    };
    let profile: Vec<(&Cell, f64)> = match design.groups {
        Some(_) => cells()
            .filter(|cell| cell.0.group == 1)
            .filter_map(|(cell, mean)| Some((cell, mean - nearest_reference(cell)?.1)))
            .collect(),
        None => cells().collect(),
    };
    let start = profile.first()?.1;
    let &(cell, extreme) = profile.iter().max_by(|a, b| (a.1 - start).abs().total_cmp(&(b.1 - start).abs()))?;
    let is_up = extreme > start;
    let returns = (profile.last()?.1 - start) / (extreme - start) < 0.5;
    let shape = match contrast.joint? {
        Joint::Curve(_) => [["falls", "dips and returns"], ["rises", "peaks and returns"]][usize::from(is_up)]
            [usize::from(returns)]
        .into(),
        Joint::AnyLevel => format!("{} at {}", if is_up { "highest" } else { "lowest" }, cell.level),
    };
    Some(contrast.groups().map_or(shape.clone(), |[test, _]| format!("{shape} in {test}")))
}

impl Means {
    fn figure(&self, picker: &mut Picker) -> Figure {
        let noun = self.tested.unit.noun();
        let candidates = if self.found.is_empty() { &self.tested.order } else { &self.found };
        let mut rows = candidates[..picker.count("rows", "Rows", candidates.len().min(MAX_ROWS), 30)].to_vec();
        rows = rank::reorder(
            &rows,
            &rank::renumbered(&self.shapes).into_iter().map(|shape| shape as f64).collect::<Vec<_>>(),
        );
        let mut values = self.values.select(Axis(0), &rows).as_standard_layout().into_owned();
        values.rows_mut().into_iter().for_each(|row| standardize(row.into_slice().expect("row-major")));
        let mut side = Side::new(Names::choosing(noun, rows.iter().map(|&row| &self.tested.names[row])));
        if !self.found.is_empty() {
            side = side.bar(Colours::groups("Shape", rows.iter().map(|&row| self.shapes[row].as_ref())));
        }
        let columns = Side::new(Names::plain(&self.cells)).label(&self.tested.contrast.variable);
        let which = if self.found.is_empty() {
            "with the smallest p, none of them significant"
        } else {
            "that are the clearest findings, by the shape of their change"
        };
        let caption =
            format!("The mean at each level, or the fitted curve, of the {} {which}.", count(rows.len(), noun));
        let heatmap = Heatmap::new(values.view(), side, columns, ColourScale::diverging("Row z-score"));
        Figure::new(format!("Means, {}", self.tested.contrast.label()), caption, heatmap)
    }
}
