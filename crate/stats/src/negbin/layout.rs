//! A model matrix, reduced to its distinct rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Normal;
use crate::{
    describe::Moments,
    linalg::dot,
    linear::{Basis, LinearModel},
};

/// The matrix has a column of ones, the covariates, a 0/1 column for each block but the first, and the variable. The
/// blocks' columns are never formed. Coefficients are those of the other, *dense*, columns and then one for each block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    /// The observations, cell by cell.
    pub(super) order: Vec<usize>,
    /// Each cell's indices in that order.
    pub(super) cells: Vec<Range<usize>>,
    /// Each cell's block. Block 0 has no column, so its coefficient stays 0.
    pub(super) blocks: Vec<usize>,
    pub(super) block_count: usize,
    /// The number of dense columns, and each cell's values in them.
    pub(super) width: usize,
    pub(super) rows: Vec<f64>,
    /// What the last dense column was divided by.
    pub(super) last_unit: f64,
    /// ln det XᵀX over the cells, if there are just as many of them as columns.
    pub(super) saturated: Option<f64>,
}

impl Layout {
    /// For a model whose variable, if it has one, can be estimated. Columns that earlier ones account for are dropped.
    pub fn new(model: &LinearModel) -> Self {
        let LinearModel { blocks, covariates, variable } = without_redundancy(model);
        let mut columns: Vec<Vec<f64>> =
            [vec![1.0; blocks.len()]].into_iter().chain(covariates).chain(variable).collect();
        let last_unit = columns[1..].iter_mut().fold(1.0, |_, column| standardize_if_extreme(column));
        let row = |observation: usize| columns.iter().map(move |column| column[observation] + 0.0);
        let key = |&observation: &usize| (blocks[observation], row(observation).map(f64::to_bits).collect::<Vec<_>>());
        let mut order: Vec<usize> = (0..blocks.len()).collect();
        order.sort_by_cached_key(key);
        let mut cells: Vec<Range<usize>> = Vec::new();
        for members in order.chunk_by(|a, b| key(a) == key(b)) {
            let start = cells.last().map_or(0, |cell| cell.end);
            cells.push(start..start + members.len());
        }
        let mut layout = Self {
            blocks: cells.iter().map(|cell| blocks[order[cell.start]]).collect(),
            block_count: blocks.iter().max().map_or(1, |last| last + 1),
            width: columns.len(),
            rows: cells.iter().flat_map(|cell| row(order[cell.start])).collect(),
            order,
            cells,
            last_unit,
            saturated: None,
        };
        if layout.cells.len() == layout.columns() {
            let mut normal = Normal::new(&layout);
            normal.factorize(&vec![1.0; layout.cells.len()], 0.0);
            layout.saturated = Some(normal.ln_determinant());
        }
        layout
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.width + self.block_count - 1
    }

    /// The residual degrees of freedom.
    pub fn df(&self) -> usize {
        self.order.len() - self.columns()
    }

    /// About how long one trial of a search takes, in nanoseconds.
    pub fn nanoseconds(&self) -> f64 {
        let algebra = if self.saturated.is_some() { 0 } else { self.cells.len() * self.width * (self.width + 6) };
        100.0 + 8.0 * self.order.len() as f64 + algebra as f64
    }

    /// Each cell's Xβ.
    pub(super) fn predict(&self, coefficients: &[f64], predictors: &mut [f64]) {
        for ((predictor, row), block) in predictors.iter_mut().zip(self.rows.chunks_exact(self.width)).zip(&self.blocks)
        {
            *predictor = dot(row, coefficients) + coefficients[self.width + block];
        }
    }
}

/// Coefficients are bounded, and would reach the bound for a column that lies far from 0, as years do, or is in tiny
/// units. Such a column is brought to a mean of 0 and a range of 1. Returns what it was divided by.
fn standardize_if_extreme(column: &mut [f64]) -> f64 {
    let Moments { mean, min, max, .. } = Moments::of(column);
    let range = max - min;
    if range == 0.0 || (range >= 0.5 && mean.abs() <= 3.0 * range) {
        return 1.0;
    }
    column.iter_mut().for_each(|value| *value = (*value - mean) / range);
    range
}

/// The model without the columns that those to their left account for, the blocks' standing after the covariates'.
/// A block that loses its column joins the first. Which columns go matters only because a ridge weighs the rest.
fn without_redundancy(model: &LinearModel) -> LinearModel {
    if Basis::new(model).redundant().is_empty() {
        return model.clone();
    }
    let mut kept =
        LinearModel { blocks: vec![0; model.blocks.len()], covariates: model.covariates.clone(), variable: None };
    for &column in Basis::new(&kept).redundant().iter().rev() {
        kept.covariates.remove(column);
    }
    let mut number = 1;
    for block in 1..=model.blocks.iter().copied().max().unwrap_or(0) {
        let before = kept.blocks.clone();
        kept.blocks.iter_mut().zip(&model.blocks).filter(|pair| *pair.1 == block).for_each(|pair| *pair.0 = number);
        if Basis::new(&kept).redundant().is_empty() { number += 1 } else { kept.blocks = before }
    }
    LinearModel { variable: model.variable.clone(), ..kept }
}
