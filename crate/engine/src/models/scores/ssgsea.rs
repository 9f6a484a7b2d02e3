//! Single-sample GSEA (Barbie 2009): the area under a set's walk down one sample's own ranking.
//!
//! The area is a ratio of sums over the members, so a set costs its size and needs no walk.

use std::{rc::Rc, sync::OnceLock};

use ndarray::{Array2, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::{Expression, Scale};
use setwise_report::{Notes, Result};
use setwise_stats::{
    describe::Moments,
    membership::Membership,
    rank::{Sorter, ties},
};

use super::{Columns, Common, Computed, Input, Scorer};
use crate::{
    recipe::steps::Step,
    run::{
        about::{About, Need},
        citations::Citation,
        exec::{Matrix, Runner, Task},
    },
    study::{prepare::Takes, signs::WeightUse},
};

/// Scores a set by how high its genes rank within the one sample. Values must be comparable between genes, as TPM are.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Ssgsea {
    /// The exponent of the rank weights, which R calls alpha.
    #[schemars(range(min = 0, max = 30))]
    tau: f64,
    /// Divide the scores by the range of them all. Adding a set or a sample can then change every score.
    normalize: bool,
    /// How genes with equal values are ranked.
    ties: Ties,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ties {
    /// They share their mean rank, so the order of the rows does not matter.
    Shared,
    /// The earlier row comes first, as in the R package GSVA.
    FileOrder,
}

impl Default for Ssgsea {
    fn default() -> Self {
        Self { tau: 0.25, normalize: true, ties: Ties::Shared, common: Common::default() }
    }
}

impl Scorer for Ssgsea {
    const ABOUT: About = About {
        name: "ssgsea",
        title: "ssGSEA",
        question: "Which pathways rank high within each sample by itself?",
        needs: &[&[Need::Expression, Need::Sets]],
        uses: &[Need::Variable],
    };
    const CITATION: Citation = Citation {
        short: "Barbie et al. 2009",
        reference: "Barbie DA, Tamayo P, Boehm JS, et al. (2009). Systematic RNA interference reveals that oncogenic \
                    KRAS-driven cancers require TBK1. Nature 462, 108-112.",
    };
    const COMPARES_SAMPLES: bool = false;
    const WEIGHTS: WeightUse = WeightUse::Halves;

    fn common(&self) -> Common {
        self.common
    }

    fn takes(&self) -> Takes {
        Takes::Ranks
    }

    fn advised_for_counts() -> Vec<Step> {
        vec![Step::filter_counts()]
    }

    fn settle(&mut self, expression: &Expression, _: &mut Vec<usize>, notes: &mut Notes) -> Result<()> {
        if expression.scale == Scale::Counts {
            notes.info("The values look like read counts, in which long genes rank high. The step tpm corrects that.");
        }
        Ok(())
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, _: &mut Notes) -> Result<Computed> {
        let (genes, members) = (input.genes.to_vec(), input.members.clone());
        let task = Areas {
            genes: genes.len(),
            members,
            min_size: input.min_size,
            tau: self.tau,
            ties: self.ties,
            powers: OnceLock::new(),
        };
        let mut scores = Columns::new(input);
        let blocks = input.blocks(input.block_width(15.0, 1.0));
        runner.each("Scoring the sets", &task, blocks, |block| scores.push(block.0.view())).await?;

        let expression = Rc::clone(input.expression);
        let ranking = move |sample: usize| {
            let values = expression.span(&genes, sample..sample + 1).into_raw_vec_and_offset().0;
            let order = Sorter::default().descending(&values).to_vec();
            let weights = task.ranked(&values, &order).map(|gene| gene.weight).collect();
            (order, weights)
        };
        Ok(Computed { values: scores.values, ranking: Some(Box::new(ranking)), dispersion: None })
    }

    fn finish(&self, scores: &mut Array2<f64>, notes: &mut Notes) {
        if self.normalize {
            match Moments::of(scores.as_slice().expect("row-major")) {
                moments if moments.varies() => *scores /= moments.max - moments.min,
                _ => notes.info("The scores are all equal, so they were not divided by their range."),
            }
        }
    }

    fn describe(&self) -> String {
        format!(
            ", with the exponent {}, tied genes {}{}",
            self.tau,
            if self.ties == Ties::Shared { "at their mean rank" } else { "in the order of the rows" },
            if self.normalize { " and scores divided by their range" } else { "" }
        )
    }
}

#[derive(Serialize, Deserialize)]
struct Areas {
    genes: usize,
    members: Membership,
    min_size: usize,
    tau: f64,
    ties: Ties,
    /// rank^tau for every rank.
    #[serde(skip)]
    powers: OnceLock<Vec<f64>>,
}

/// What a gene adds to the sums of the sets that hold it.
struct Ranked {
    /// Its average rank, rounded down, to the power tau.
    weight: f64,
    /// Its rank from the bottom.
    height: f64,
}

impl Areas {
    /// Each gene of a descending `order` in turn.
    fn ranked<'a>(&'a self, values: &'a [f64], order: &'a [u32]) -> impl Iterator<Item = Ranked> {
        let powers =
            self.powers.get_or_init(|| (0..=self.genes).map(|rank| libm::pow(rank as f64, self.tau)).collect());
        ties(values, order).flat_map(move |(above, run)| {
            let highest = order.len() - above;
            let weight = powers[highest - run.len() / 2];
            let mean_offset = (self.ties == Ties::Shared).then_some(0.5 * (run.len() - 1) as f64);
            (0..run.len())
                .map(move |offset| Ranked { weight, height: highest as f64 - mean_offset.unwrap_or(offset as f64) })
        })
    }
}

impl Task for Areas {
    type Block = Matrix;
    type Output = Matrix;

    fn run(&self, Matrix(block): Matrix) -> Matrix {
        let (mut sorter, mut scores) = (Sorter::default(), Array2::zeros((self.members.len(), block.ncols())));
        // For each gene in each of two samples: w·c, w, c and 1, where w is its weight and c its height.
        let mut terms = vec![[[0.0; 4]; 2]; self.genes];
        for first in (0..block.ncols()).step_by(2) {
            let samples = first..block.ncols().min(first + 2);
            let mut ranked = [0.0; 2];
            for (slot, sample) in samples.clone().enumerate() {
                let values = block.column(sample).to_vec();
                let order = sorter.descending(&values);
                if order.len() < self.genes {
                    terms.iter_mut().for_each(|terms| terms[slot] = [0.0; 4]);
                }
                ranked[slot] = order.len() as f64;
                self.ranked(&values, order).enumerate().for_each(|(rank, Ranked { weight, height })| {
                    terms[order[rank] as usize][slot] = [weight * height, weight, height, 1.0];
                });
            }
            let sums = self.members.sums_of_eight(bytemuck::cast_slice(&terms));
            for (sums, mut scores) in sums.zip(scores.slice_mut(s![.., samples]).rows_mut()) {
                for ((score, &[weighted, weight, heights, size]), genes) in
                    scores.iter_mut().zip(sums.as_chunks().0).zip(ranked)
                {
                    let area = weighted / weight - (0.5 * genes * (genes + 1.0) - heights) / (genes - size);
                    *score = if size < self.min_size as f64 || size == genes { f64::NAN } else { area };
                }
            }
        }
        Matrix(scores)
    }
}
