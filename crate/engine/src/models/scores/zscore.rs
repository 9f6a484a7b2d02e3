//! The combined z-score (Lee 2008): the sum of a set's standardised genes over the root of their number.
//! With weights w, it is Σ w·z/√Σ w².

use ndarray::{Array2, Zip};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Notes, Result};
use setwise_stats::{membership::Membership, panels::LANES};

use super::{Columns, Common, Computed, Input, Scorer};
use crate::{
    run::{
        about::{About, Need},
        citations::Citation,
        exec::{Matrix, Runner, Task, ranges},
    },
    study::signs::WeightUse,
};

/// Scores a set by the combined z-score of its genes.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Zscore {
    #[serde(flatten)]
    common: Common,
}

impl Scorer for Zscore {
    const ABOUT: About = About {
        name: "zscore",
        title: "Combined z-score",
        question: "How far above or below average are a pathway's genes in each sample?",
        needs: &[&[Need::LogExpression, Need::Sets]],
        uses: &[Need::Variable],
    };
    const CITATION: Citation = Citation {
        short: "Lee et al. 2008",
        reference: "Lee E, Chuang HY, Kim JW, Ideker T, Lee D (2008). Inferring pathway activity toward precise disease \
                    classification. PLoS Computational Biology 4, e1000217.",
    };
    const WEIGHTS: WeightUse = WeightUse::Weights;

    fn common(&self) -> Common {
        self.common
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, _: &mut Notes) -> Result<Computed> {
        let (used, members) = input.members.compact();
        let rows: Vec<usize> = used.iter().map(|&gene| input.genes[gene]).collect();
        let scales = rows.iter().map(|&row| (input.moments[row].mean, 1.0 / input.moments[row].sd())).collect();
        let task = Combine { members, scales };
        let mut scores = Columns::new(input);
        let blocks = ranges(input.samples(), input.block_width(3.0, 0.3).next_multiple_of(LANES))
            .map(|samples| Matrix(input.expression.span(&rows, samples)));
        runner.each("Scoring the sets", &task, blocks, |block| scores.push(block.0.view())).await?;
        input.blank_unobserved(&mut scores.values);
        Ok(Computed { values: scores.values, ..Computed::default() })
    }
}

#[derive(Serialize, Deserialize)]
struct Combine {
    members: Membership,
    /// Each gene's mean, and one over its standard deviation.
    scales: Vec<(f64, f64)>,
}

impl Task for Combine {
    type Block = Matrix;
    type Output = Matrix;

    fn run(&self, Matrix(mut block): Matrix) -> Matrix {
        let squares = if block.fold(false, |any, value| any | value.is_nan()) {
            self.members
                .map_weights(|weight| weight * weight)
                .sums(block.mapv(|value| f64::from(!value.is_nan())).view())
        } else {
            Array2::from_shape_fn((self.members.len(), 1), |(set, _)| self.members.weight_sums(set).1)
        };
        let width = block.ncols();
        for (row, (mean, scale)) in block.as_slice_mut().expect("row-major").chunks_exact_mut(width).zip(&self.scales) {
            row.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { (*value - mean) * scale });
        }
        let mut scores = self.members.sums(block.view());
        let scales = squares.mapv(|sum| 1.0 / sum.sqrt());
        Zip::from(&mut scores).and_broadcast(&scales).for_each(|score, scale| *score *= scale);
        Matrix(scores)
    }
}
