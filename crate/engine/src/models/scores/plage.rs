//! Pathway level analysis of gene expression (Tomfohr 2005): the first singular vector of a set's standardised genes.
//!
//! A set needs all the samples of its own genes, so blocks are of sets, each sent with the genes that they use.

use ndarray::{Array2, ArrayView1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Notes, Result};
use setwise_stats::{
    describe::standardize,
    linalg::{dot, leading_right_vector},
    membership::Membership,
};

use super::{Common, Computed, Input, Scorer};
use crate::{
    run::{
        about::{About, Need},
        citations::Citation,
        exec::{Matrix, Runner, Task, block_size},
    },
    study::signs::WeightUse,
};

/// Scores a set by the main pattern of variation among its genes.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Plage {
    #[serde(flatten)]
    common: Common,
}

impl Scorer for Plage {
    const ABOUT: About = About {
        name: "plage",
        title: "PLAGE",
        question: "What is the main pattern among a pathway's genes across the samples?",
        needs: &[&[Need::LogExpression, Need::Sets]],
        uses: &[Need::Variable],
    };
    const CITATION: Citation = Citation {
        short: "Tomfohr et al. 2005",
        reference: "Tomfohr J, Lu J, Kepler TB (2005). Pathway level analysis of gene expression using singular value \
                    decomposition. BMC Bioinformatics 6, 225.",
    };
    const WITH_GAPS: &str = "each missing value is replaced by its gene's mean";
    const WEIGHTS: WeightUse = WeightUse::Signs;

    fn common(&self) -> Common {
        self.common
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, _: &mut Notes) -> Result<Computed> {
        let (members, samples) = (input.members, input.samples());
        // Sets whose least hashed member is the same tend to overlap, and so need fewer genes sent when they go together.
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_cached_key(|&set| members.get(set).iter().map(|gene| gene.wrapping_mul(0x9E37_79B1)).min());
        let per_set = 15.0 * samples as f64 * members.total_size() as f64 / members.len() as f64;
        let blocks = order.chunks(block_size(members.len(), per_set)).map(|sets| {
            let (used, members) = members.select(sets.iter().copied()).compact();
            let rows: Vec<usize> = used.iter().map(|&gene| input.genes[gene]).collect();
            (Matrix(input.expression.span(&rows, 0..samples)), members)
        });
        let (mut values, mut sets) = (Array2::zeros((members.len(), samples)), order.iter());
        let merge = |Matrix(block): Matrix| {
            block.rows().into_iter().zip(&mut sets).for_each(|(row, &set)| values.row_mut(set).assign(&row))
        };
        runner.each("Scoring the sets", &Patterns, blocks, merge).await?;
        Ok(Computed { values, ..Computed::default() })
    }
}

#[derive(Serialize, Deserialize)]
struct Patterns;

impl Task for Patterns {
    type Block = (Matrix, Membership);
    type Output = Matrix;

    fn run(&self, (Matrix(mut genes), members): Self::Block) -> Matrix {
        let samples = genes.ncols();
        let genes = genes.as_slice_mut().expect("row-major");
        genes.chunks_exact_mut(samples).for_each(standardize_and_fill);
        let mut scores = Array2::zeros((members.len(), samples));
        let negated: Vec<f64> = if members.has_weights() { genes.iter().map(|z| -z).collect() } else { Vec::new() };
        let row = |(gene, sign): (u32, f64)| {
            let values: &[f64] = if sign < 0.0 { &negated } else { genes };
            &values[gene as usize * samples..][..samples]
        };
        for (set, mut scores) in scores.rows_mut().into_iter().enumerate() {
            let rows: Vec<&[f64]> = members.entries(set).map(row).collect();
            let pattern = leading_right_vector(&rows);
            scores.scaled_add(orientation(&pattern, &rows), &ArrayView1::from(&pattern));
        }
        Matrix(scores)
    }
}

/// A missing value becomes the mean, which is 0.
#[inline(never)]
fn standardize_and_fill(row: &mut [f64]) {
    standardize(row);
    row.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { *value });
}

/// The sign that makes the pattern rise with the genes' mean, or failing that makes its first entry positive.
#[inline(never)]
fn orientation(pattern: &[f64], rows: &[&[f64]]) -> f64 {
    let agreement = rows.iter().map(|row| dot(row, pattern)).sum::<f64>() / rows.len() as f64;
    [agreement].iter().chain(pattern).find(|value| value.abs() > 1e-10).map_or(1.0, |value| value.signum())
}
