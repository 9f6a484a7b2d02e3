//! The groups of samples that a joint test compares, and each row's mean or fitted curve in them.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_stats::{
    describe::mean,
    linear::{Fitter, LinearModel},
    rank::renumbered,
};

use super::{Design, Joint, hypothesis::Hypothesis};

/// A curve is given at no more values of the variable than this.
const MAX_POINTS: usize = 24;

/// The fitted samples at one value of the variable, and in one group of `differs_by`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// The variable's value, as the sheet has it.
    pub level: String,
    /// 1 for the test level of `differs_by`, and otherwise 0.
    pub group: usize,
    samples: Vec<usize>,
}

/// By group, and within one by the variable.
pub(super) fn cells(hypothesis: &Hypothesis, fitted: &[usize]) -> Vec<Cell> {
    let values = hypothesis.variable.of(fitted);
    let groups = hypothesis.differs_by.as_ref().map_or_else(|| vec![0.0; fitted.len()], |other| other.of(fitted));
    let mut order: Vec<usize> = (0..fitted.len()).collect();
    order.sort_by(|&a, &b| groups[a].total_cmp(&groups[b]).then(values[a].total_cmp(&values[b])));
    let cell = |samples: &[usize]| Cell {
        level: hypothesis.variable.column.values[fitted[samples[0]]].clone().unwrap_or_default(),
        group: groups[samples[0]] as usize,
        samples: samples.to_vec(),
    };
    let of_group = |samples: &[usize]| {
        let all: Vec<&[usize]> = samples.chunk_by(|&a, &b| values[a] == values[b]).collect();
        let shown = if hypothesis.variable.levels.is_empty() { all.len().min(MAX_POINTS) } else { all.len() };
        (0..shown).map(|point| cell(all[point * (all.len() - 1) / (shown - 1).max(1)])).collect::<Vec<_>>()
    };
    order.chunk_by(|&a, &b| groups[a] == groups[b]).flat_map(of_group).collect()
}

impl Design {
    /// A heading for each cell: `Day4`, `KO: Day4`.
    pub fn cell_names(&self) -> Vec<String> {
        let groups = self.contrast.as_ref().and_then(|contrast| contrast.groups());
        let name = |cell: &Cell| match &groups {
            Some(groups) => format!("{}: {}", groups[1 - cell.group], cell.level),
            None => cell.level.clone(),
        };
        self.cells.iter().map(name).collect()
    }

    /// Rows by cells: each row's mean there, or its fitted curve. `values` has either all the samples, or the fitted ones.
    pub fn cell_means(&self, values: &Expression) -> Array2<f64> {
        let is_curve = matches!(self.contrast.as_ref().and_then(|contrast| contrast.joint), Some(Joint::Curve(_)));
        let groups = self.groups.clone().unwrap_or_else(|| vec![0.0; self.samples.len()]);
        let in_group = |column: &Vec<f64>| column.iter().zip(&groups).map(|(value, group)| value * group).collect();
        let curves = LinearModel {
            blocks: renumbered(&groups.iter().map(|&group| group as usize).collect::<Vec<_>>()),
            covariates: self.own_columns.iter().cloned().chain(self.own_columns.iter().map(in_group)).collect(),
            variable: None,
        };
        let mut fitter = Fitter::new(&curves);
        let mut means = Array2::zeros((values.genes.len(), self.cells.len()));
        for (gene, means) in means.rows_mut().into_iter().enumerate() {
            let row = values.row(gene);
            let mut row = if row.len() == self.samples.len() { row.into_owned() } else { self.gather(&row) };
            if is_curve {
                fitter.fit(&row);
                row.iter_mut().zip(fitter.residuals()).for_each(|(value, residual)| *value -= residual);
            }
            for (slot, cell) in means.into_iter().zip(&self.cells) {
                *slot = mean(cell.samples.iter().map(|&sample| row[sample]));
            }
        }
        means
    }
}
