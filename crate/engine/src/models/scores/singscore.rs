//! singscore (Foroutan 2018): the mean rank of a set's genes within one sample, which no other sample can change.

use std::rc::Rc;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Scale;
use setwise_report::{
    Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    mean_ranks::{SubsetRanks, centred_mean, dispersion},
    membership::Membership,
    rank::Sorter,
};

use super::{Columns, Common, Computed, Halves, Input, Missing, Scorer};
use crate::{
    run::{
        about::{About, Need},
        citations::Citation,
        exec::{Matrix, Runner, Task},
        job::Job,
    },
    study::{cohort::Cohort, prepare::Takes, signs::WeightUse},
};

/// Scores a set by the mean rank of its genes within the one sample, so that a new sample can be compared with earlier
/// ones. Values must be comparable between genes, as TPM are.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Singscore {
    #[serde(flatten)]
    common: Common,
}

impl Scorer for Singscore {
    const ABOUT: About = About {
        name: "singscore",
        title: "singscore",
        question: "How does one sample score, on a scale that other samples cannot change?",
        needs: &[&[Need::Expression, Need::Sets]],
        uses: &[Need::Variable, Need::Universe],
    };
    const CITATION: Citation = Citation {
        short: "Foroutan et al. 2018",
        reference: "Foroutan M, Bhuva DD, Lyu R, Horan K, Cursons J, Davis MJ (2018). Single sample scoring of molecular \
                    phenotypes. BMC Bioinformatics 19, 404.",
    };
    const COMPARES_SAMPLES: bool = false;
    const WEIGHTS: WeightUse = WeightUse::Signs;

    fn common(&self) -> Common {
        self.common
    }

    fn takes(&self) -> Takes {
        Takes::Ranks
    }

    async fn admit(&self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        let matrix = &cohort.expression;
        if matrix.scale == Scale::Counts || cohort.steps.iter().any(|step| step.ignores_gene_length()) {
            job.notes.warn(
                "The values come from read counts, in which long genes rank high. Give TPM, or add the step tpm.",
            );
        }
        let mut across: Vec<String> =
            cohort.steps.iter().filter(|step| step.looks_across_samples()).map(|step| step.name()).collect();
        if self.common.missing == Missing::DropGenes && matrix.has_gaps() {
            across.push("the option missing".into());
        }
        if !across.is_empty() {
            job.notes.warn(format!(
                "Through {}, these scores depend on the other samples, and cannot be compared with those of another run.",
                listed(across)
            ));
        }
        let files = job.recipe.inputs.universe.clone();
        if files.is_empty() {
            return Ok(cohort.clone());
        }
        let universe = job.gene_list("universe", &files).await?;
        let indices: Vec<Option<u32>> = job.locate(&universe, &matrix.genes).await?.indices().collect();
        let absent: Vec<&String> =
            universe.iter().zip(&indices).filter(|pair| pair.1.is_none()).map(|pair| pair.0).collect();
        if !absent.is_empty() {
            job.notes.warn(format!(
                "The data lack {} of the universe ({}), so the scores are not exactly comparable with earlier ones.",
                count(absent.len(), "gene"),
                listed(absent)
            ));
        }
        let mut rows: Vec<usize> = indices.into_iter().flatten().map(|row| row as usize).collect();
        rows.sort_unstable();
        rows.dedup();
        job.notes.info(format!("Only the universe was ranked: {} in the data.", count(rows.len(), "gene")));
        Ok(cohort.select(&rows, &(0..matrix.samples.len()).collect::<Vec<_>>()))
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, _: &mut Notes) -> Result<Computed> {
        let halves = Halves::new(input.members);
        let sizes = halves.parts.iter().map(|part| part.len() as u32).collect();
        let task = MeanRanks { holders: halves.parts.transposed(input.genes.len()), sizes };
        let [mut scores, mut spreads] = [(); 2].map(|()| Columns::new(input));
        let merge = |[means, dispersions]: [Matrix; 2]| {
            scores.push(halves.difference(means.0.view()).view());
            spreads.push(halves.mean(dispersions.0.view()).view());
        };
        runner.each("Scoring the sets", &task, input.blocks(input.block_width(15.0, 4.0)), merge).await?;
        input.blank_unobserved(&mut scores.values);
        input.blank_unobserved(&mut spreads.values);

        let expression = Rc::clone(input.expression);
        let genes = input.genes.to_vec();
        let ranking = move |sample: usize| {
            let values = expression.span(&genes, sample..sample + 1).into_raw_vec_and_offset().0;
            let order = Sorter::default().descending(&values).to_vec();
            let sorted = order.iter().map(|&gene| values[gene as usize]).collect();
            (order, sorted)
        };
        Ok(Computed { values: scores.values, ranking: Some(Box::new(ranking)), dispersion: Some(spreads.values) })
    }
}

#[derive(Serialize, Deserialize)]
struct MeanRanks {
    /// For each gene, the halves that hold it.
    holders: Membership,
    sizes: Vec<u32>,
}

impl Task for MeanRanks {
    type Block = Matrix;
    /// The scores and the dispersions, as halves by samples.
    type Output = [Matrix; 2];

    fn run(&self, Matrix(block): Matrix) -> [Matrix; 2] {
        let mut ranks = SubsetRanks::new(&self.holders, &self.sizes);
        let [mut scores, mut spreads] = [(); 2].map(|()| Array2::zeros((self.sizes.len(), block.ncols())));
        for (sample, values) in block.columns().into_iter().enumerate() {
            let genes = ranks.rank(&values.to_vec());
            for half in 0..self.sizes.len() {
                scores[[half, sample]] = centred_mean(ranks.of(half), genes);
                spreads[[half, sample]] = dispersion(ranks.of(half));
            }
        }
        [Matrix(scores), Matrix(spreads)]
    }
}
