//! The t statistics of many responses under each of many relabellings, without fitting anything again.
//!
//! With ỹ and x̃ the residuals of a response and of the variable on the other columns, b = ỹ·x̃/|x̃| and the residual
//! sum of squares is |ỹ|² - b². So a block of relabellings is one matrix product; for two groups it is only a sum
//! over one group's samples, since ỹ·x̃ = ỹ·x. Shuffling residuals instead (Freedman and Lane 1983) takes one more
//! product for each covariate that varies within a stratum.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::{
    ebayes::EBayes,
    linalg::dot,
    linear::{Basis, LinearModel},
    panels::Panels,
};

/// The residual sum of squares is taken to be at least this share of |ỹ|², so that a perfect fit has a finite t.
const LEAST_UNEXPLAINED: f64 = 1e-12;

/// What a relabelling moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shuffled {
    /// The variable's values: exact when the covariates are constant within each stratum.
    Variable,
    /// Each response's residuals on the other columns.
    Residuals,
}

/// A model with a variable, ready to be relabelled within strata that lie within its blocks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refit {
    /// The covariates that are constant within strata come first.
    model: LinearModel,
    /// How many independent directions those covariates have. No shuffle within strata moves anything along them.
    steady_directions: usize,
    shuffled: Shuffled,
}

impl Refit {
    /// Shuffles the variable if it can, and the residuals if some covariate varies within a stratum.
    pub fn new(model: &LinearModel, strata: &[usize]) -> Self {
        let mut firsts = vec![0; strata.iter().max().map_or(0, |last| last + 1)];
        strata.iter().enumerate().rev().for_each(|(sample, &stratum)| firsts[stratum] = sample);
        let is_steady =
            |column: &Vec<f64>| column.iter().zip(strata).all(|(&value, &own)| value == column[firsts[own]]);
        let (steady, varying): (Vec<_>, Vec<_>) = model.covariates.iter().cloned().partition(is_steady);
        let shuffled = if varying.is_empty() { Shuffled::Variable } else { Shuffled::Residuals };
        let count = steady.len();
        let model = LinearModel { covariates: [steady, varying].concat(), ..model.clone() };
        let redundant = Basis::new(&model).redundant().iter().filter(|&&column| column < count).count();
        Self { model, steady_directions: count - redundant, shuffled }
    }

    /// What its relabellings move.
    pub fn shuffled(&self) -> Shuffled {
        self.shuffled
    }

    /// The t of each response under each relabelling: relabellings by responses.
    ///
    /// `residuals` is ỹ, a row for each response, and `squares` is |ỹ|². With `ebayes`, the variances are
    /// moderated by a prior fitted afresh each time. A relabelling that leaves nothing of the variable gives zeros.
    pub fn statistics(
        &self,
        residuals: Panels,
        squares: &[f64],
        relabellings: &[Vec<usize>],
        ebayes: Option<&EBayes>,
    ) -> Array2<f64> {
        let basis = Basis::new(&self.model);
        let df = basis.df() as f64;
        let (mut along, left) = match self.shuffled {
            Shuffled::Variable => (along_variables(basis, residuals, &shuffled(self.variable(), relabellings)), None),
            // Shuffling a direction one way is shuffling every response the other way.
            Shuffled::Residuals => {
                let unit = basis.variable().expect("the variable can be estimated").0;
                let left = self.squares_left(&basis, residuals, squares, relabellings);
                (residuals.products(&shuffled(unit, relabellings)), Some(left))
            }
        };
        for (number, mut row) in along.rows_mut().into_iter().enumerate() {
            let squares = left.as_ref().map_or(squares, |left| left.row(number).to_slice().expect("row-major"));
            let row = row.as_slice_mut().expect("row-major");
            match ebayes {
                Some(ebayes) => moderate(row, squares, df, ebayes),
                None => studentize(row, squares, df),
            }
        }
        along
    }

    /// Whether what is shuffled is a variable of two groups.
    pub fn shuffles_groups(&self) -> bool {
        self.shuffled == Shuffled::Variable && is_indicator(self.variable())
    }

    /// For each shuffle of the variable a vector whose product with ỹ is b, and the degrees of freedom.
    pub(crate) fn directions(&self, relabellings: &[Vec<usize>]) -> (Vec<Vec<f64>>, f64) {
        let basis = Basis::new(&self.model);
        let df = basis.df() as f64;
        (directions(basis, &shuffled(self.variable(), relabellings)), df)
    }

    fn variable(&self) -> &[f64] {
        self.model.variable.as_deref().unwrap_or_default()
    }

    /// |ỹ|² once the shuffled residuals have been residualised again.
    fn squares_left(
        &self,
        basis: &Basis,
        residuals: Panels,
        squares: &[f64],
        relabellings: &[Vec<usize>],
    ) -> Array2<f64> {
        let whole = ndarray::aview1(squares).insert_axis(Axis(0));
        let mut left = whole.broadcast((relabellings.len(), squares.len())).expect("one row").to_owned();
        for unit in basis.covariates().skip(self.steady_directions) {
            left.zip_mut_with(&residuals.products(&shuffled(unit, relabellings)), |left, along| *left -= along * along);
        }
        left.zip_mut_with(&whole, |left, whole| *left = left.max(LEAST_UNEXPLAINED * whole));
        left
    }
}

/// b for each of `variables` instead of the model's own, and each row of `residuals`: variables by rows. It is 0 if
/// the model's other columns leave nothing of the variable.
pub fn along_variables(basis: Basis, residuals: Panels, variables: &[Vec<f64>]) -> Array2<f64> {
    residuals.products(&directions(basis, variables))
}

fn directions(mut basis: Basis, variables: &[Vec<f64>]) -> Vec<Vec<f64>> {
    variables.iter().map(|variable| direction(&mut basis, variable)).collect()
}

fn is_indicator(variable: &[f64]) -> bool {
    variable.iter().all(|&value| value == 0.0 || value == 1.0)
}

/// A vector whose product with ỹ is b.
#[inline(never)]
fn direction(basis: &mut Basis, variable: &[f64]) -> Vec<f64> {
    basis.replace_variable(Some(variable));
    match basis.variable() {
        Some((_, length)) if is_indicator(variable) => {
            // Residuals sum to 0, so the smaller group's sum will do.
            let larger = f64::from(2.0 * dot(variable, variable) > variable.len() as f64);
            variable.iter().map(|value| (value - larger) / length).collect()
        }
        Some((unit, _)) => unit.to_vec(),
        None => vec![0.0; variable.len()],
    }
}

#[inline(never)]
fn shuffled(values: &[f64], relabellings: &[Vec<usize>]) -> Vec<Vec<f64>> {
    relabellings.iter().map(|donors| donors.iter().map(|&donor| values[donor]).collect()).collect()
}

#[inline(always)]
fn unexplained(along: f64, squares: f64) -> f64 {
    let (rest, least) = (squares - along * along, LEAST_UNEXPLAINED * squares);
    if rest < least { least } else { rest }
}

#[inline(never)]
fn studentize(along: &mut [f64], squares: &[f64], df: f64) {
    let root = df.sqrt();
    along.iter_mut().zip(squares).for_each(|(along, &squares)| *along *= root / unexplained(*along, squares).sqrt());
}

#[inline(never)]
fn moderate(along: &mut [f64], squares: &[f64], df: f64, ebayes: &EBayes) {
    let variances: Vec<f64> =
        along.iter().zip(squares).map(|(&along, &squares)| unexplained(along, squares) / df).collect();
    ebayes.moderate(along, &variances);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        random::stream,
        relabel::Relabellings,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_a_fresh_fit(numeric_variable: bool, numeric_covariate: bool, share in 0.3..0.7, seed: u64) {
            let (n, mut random) = (24, stream(seed, "test", &[]));
            let mut column = || (0..n).map(|_| random.random_range(0.0..1.0)).collect::<Vec<f64>>();
            let strata: Vec<usize> = (0..n).map(|sample| sample % 4).collect();
            let factor = strata.iter().map(|stratum| (stratum / 2) as f64).collect();
            let groups = (0..n).map(|sample| f64::from((sample as f64) < share * n as f64)).collect();
            let model = LinearModel {
                blocks: strata.iter().map(|stratum| stratum % 2).collect(),
                covariates: numeric_covariate.then(&mut column).into_iter().chain([factor]).collect(),
                variable: Some(if numeric_variable { column() } else { groups }),
            };
            let mut response = column();
            Basis::new(&model).remove_nuisance(&mut response);
            let donors = Relabellings::new(&strata, &column(), 10, seed).get(0);

            let (mut shuffled, mut relabelled) = (response.clone(), model.clone());
            if numeric_covariate {
                donors.iter().zip(&response).for_each(|(&donor, &value)| shuffled[donor] = value);
            } else {
                relabelled.variable = Some(donors.iter().map(|&donor| model.variable.as_ref().unwrap()[donor]).collect());
            }
            let fit = Basis::new(&relabelled).fit(&shuffled, &mut Vec::new());
            let residuals = Panels { packed: &Panels::pack([&response].into_iter(), n), rows: 1 };
            let got = Refit::new(&model, &strata).statistics(residuals, &[dot(&response, &response)], &[donors], None);
            assert_close(got[[0, 0]], fit.effect / fit.unscaled_error / fit.variance.sqrt(), 1e-10);
        }
    }
}
