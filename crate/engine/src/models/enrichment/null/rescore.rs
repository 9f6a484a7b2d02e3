//! Every gene's score under many relabellings, without a fit for each.
//!
//! A metric, and limma on complete data, depend on the labels only through each row's product with them. That step
//! ([`Shortcut::reduce`]) takes any block of genes; what needs all the genes at once ([`Moderation`]) comes after it.

use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};
use setwise_stats::{
    describe::mean,
    ebayes::EBayes,
    linalg::dot,
    linear::{Basis, LinearModel, ROUNDING},
    metric::{Centre, Metric, Sums},
    panels::Panels,
    refit::along_variables,
};

use crate::models::{differential::Effects, enrichment::options::Score};

/// A rule whose work on each gene needs no other gene.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Shortcut {
    Metric(Metric, Centre),
    /// Reduces a row to the length of its part along the variable, after the model's other columns.
    Linear(LinearModel),
}

/// Some genes, made ready for [`Shortcut::reduce`].
#[derive(Serialize, Deserialize)]
pub(super) struct Rows {
    #[serde(with = "setwise_report::packed")]
    panels: Vec<f64>,
    sums: Vec<Sums>,
    /// The rows that products cannot serve, by their index.
    awkward: Vec<(usize, Vec<f64>)>,
}

impl Shortcut {
    /// Prepares `rows`, each of which holds the `samples` fitted samples.
    pub fn prepare(&self, rows: impl ExactSizeIterator<Item = Vec<f64>>, samples: usize) -> Rows {
        let (mut sums, mut awkward) = (Vec::new(), Vec::new());
        let panels = match self {
            Self::Linear(model) => {
                let basis = Basis::new(model);
                sums.resize(rows.len(), Sums::default());
                Panels::pack(rows.map(|row| residuals(&basis, row)), samples)
            }
            &Self::Metric(metric, centre) if !metric.follows_from_products(centre) => {
                sums.resize(rows.len(), Sums::default());
                awkward.extend(rows.enumerate());
                Vec::new()
            }
            Self::Metric(metric, _) => {
                let transform = |(rank, row): (usize, Vec<f64>)| {
                    let transformed = metric.transform(&row);
                    sums.push(Sums::of(&transformed));
                    if row.iter().any(|value| value.is_nan()) {
                        awkward.push((rank, row));
                    }
                    transformed
                };
                Panels::pack(rows.enumerate().map(transform), samples)
            }
        };
        Rows { panels, sums, awkward }
    }

    /// A number for each of `variables` and each row.
    pub fn reduce(&self, rows: &Rows, variables: &[Vec<f64>]) -> Array2<f64> {
        let panels = Panels { packed: &rows.panels, rows: rows.sums.len() };
        match self {
            Self::Linear(model) => along_variables(Basis::new(model), panels, variables),
            &Self::Metric(metric, centre) => {
                let mut scores = measure(metric, panels, &rows.sums, variables);
                for (rank, row) in &rows.awkward {
                    let column = scores.column_mut(*rank).into_iter().zip(variables);
                    column.for_each(|(score, variable)| *score = metric.of(row, variable, centre));
                }
                scores
            }
        }
    }

    /// About how long one relabelling of one value takes.
    pub fn nanoseconds(&self) -> f64 {
        match *self {
            Self::Metric(metric, centre) if !metric.follows_from_products(centre) => 10.0,
            _ => 0.15,
        }
    }
}

/// The row less all that the model's other columns account for.
fn residuals(basis: &Basis, mut row: Vec<f64>) -> Vec<f64> {
    let whole = dot(&row, &row);
    basis.remove_nuisance(&mut row);
    if dot(&row, &row) <= ROUNDING * whole {
        row.fill(0.0);
    }
    row
}

fn measure(metric: Metric, panels: Panels, sums: &[Sums], variables: &[Vec<f64>]) -> Array2<f64> {
    let variables: Vec<Vec<f64>> = variables.iter().map(|variable| metric.transform(variable)).collect();
    let mut scores = panels.products(&variables);
    let squares = metric.uses_spread().then(|| panels.products_of_squares(&variables));
    for (draw, mut scores) in scores.outer_iter_mut().enumerate() {
        let squares = squares.as_ref().and_then(|squares| squares.row(draw).to_slice());
        let scores = scores.as_slice_mut().expect("rows are contiguous");
        metric.of_many(sums, Sums::of(&variables[draw]), scores, squares);
    }
    scores
}

/// limma's test of every gene, from the lengths that [`Shortcut::Linear`] gives.
#[derive(Serialize, Deserialize)]
pub(super) struct Moderation {
    basis_of: LinearModel,
    /// Each gene's sum of squares before the variable takes its part.
    squares: Vec<f64>,
    df: f64,
    shrinkage: EBayes,
    score: Score,
}

impl Moderation {
    /// For complete `rows`. `None` if the model leaves no degree of freedom.
    pub fn new(model: &LinearModel, rows: impl Iterator<Item = Vec<f64>>, trend: bool, score: Score) -> Option<Self> {
        let basis = Basis::new(model);
        let summarise = |row: Vec<f64>| {
            let centre = if trend { mean(row.iter().copied()) } else { 0.0 };
            let left = residuals(&basis, row);
            (centre, dot(&left, &left))
        };
        let ((means, squares), df): ((Vec<f64>, Vec<f64>), _) = (rows.map(summarise).unzip(), basis.df() as f64);
        let shrinkage = EBayes::new(&vec![df; means.len()], trend.then_some(&means))?;
        Some(Self { basis_of: model.clone(), squares, df, shrinkage, score })
    }

    /// Each gene's score; `None` if the model's other columns leave nothing of `variable`.
    #[inline(never)]
    pub fn scores(&self, along: ArrayView1<f64>, variable: &[f64]) -> Option<Vec<f64>> {
        let mut basis = Basis::new(&self.basis_of);
        basis.replace_variable(Some(variable));
        let length = basis.variable()?.1;
        let beyond_rounding =
            |(&along, squares): (&f64, &f64)| if along * along > ROUNDING * squares { along } else { 0.0 };
        let mut scores: Vec<f64> = along.as_slice()?.iter().zip(&self.squares).map(beyond_rounding).collect();
        if self.score == Score::Effect {
            scores.iter_mut().for_each(|along| *along /= length);
            return Some(scores);
        }
        let variance = |(along, squares): (&f64, &f64)| (squares - along * along).max(0.0) / self.df;
        let variances: Vec<f64> = scores.iter().zip(&self.squares).map(variance).collect();
        let prior = self.shrinkage.moderate(&mut scores, &variances);
        if self.score == Score::Statistic {
            return Some(scores);
        }
        let df = Some(vec![self.shrinkage.posterior_df(&prior, 0); scores.len()]);
        Some(self.score.of_relabelled(&Effects { statistic: scores, df, ..Effects::default() }))
    }
}
