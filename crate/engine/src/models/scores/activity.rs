//! The activity of a pathway or a regulator, inferred from its targets (Badia-i-Mompel 2022): the t of the set's
//! weights in a linear model of all the genes' values in one sample.

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};
use setwise_stats::{
    membership::Membership,
    panels::LANES,
    set_regression::{Joint, separate_t},
};

use super::{Columns, Common, Computed, Input, Scorer};
use crate::{
    models::options::ANY_SIZE,
    run::{
        about::{About, Need},
        citations::Citation,
        exec::{Matrix, Runner, Task},
        job::Job,
    },
    study::{cohort::Cohort, signs::WeightUse},
};

/// The most sets that are fitted together. The time grows with the cube of their number.
const MAX_JOINT_SETS: usize = 2000;

/// Infers the activity of a pathway or a regulator from its targets and their weights.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Activity {
    /// Whether each set is fitted alone.
    model: Model,
    /// Subtract each gene's mean first. The scores then depend on the other samples.
    center: bool,
    #[serde(flatten)]
    common: Common<5, ANY_SIZE>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Model {
    /// Each set alone, in a univariate linear model.
    #[default]
    Ulm,
    /// All sets together, in a multivariate linear model, which shares out their common targets.
    Mlm,
}

impl Scorer for Activity {
    const ABOUT: About = About {
        name: "activity",
        title: "Activity",
        question: "Which signalling pathways or transcription factors are active, judged from their targets?",
        needs: &[&[Need::LogExpression, Need::Sets], &[Need::Ranks, Need::Sets]],
        uses: &[Need::Variable],
    };
    const CITATION: Citation = Citation {
        short: "Badia-i-Mompel et al. 2022",
        reference: "Badia-i-Mompel P, Vélez Santiago J, Braunger J, et al. (2022). decoupleR: ensemble of computational \
                    methods to infer biological activities from omics data. Bioinformatics Advances 2, vbac016.",
    };
    const COMPARES_SAMPLES: bool = false;
    const WEIGHTS: WeightUse = WeightUse::Weights;

    fn common(&self) -> Common {
        self.common.chosen()
    }

    async fn admit(&self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        if !self.center && cohort.steps.iter().any(|step| step.ignores_gene_length()) {
            job.notes.warn(
                "The values come from read counts, in which long genes are high, so compare a set's activity between \
                 samples and not with another set's. The option center, or the step tpm, removes the effect of length.",
            );
        }
        Ok(cohort.clone())
    }

    fn settle(&mut self, expression: &Expression, _: &mut Vec<usize>, _: &mut Notes) -> Result<()> {
        if self.center && expression.samples.len() < 2 {
            return Err(Error::new("A single sample cannot be centred.", "Set the option center to false."));
        }
        Ok(())
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, _: &mut Notes) -> Result<Computed> {
        let mut task = self.regression(input.members, input.names, input.genes.len())?;
        if self.center {
            task.centres = input.genes.iter().map(|&row| input.moments[row].mean).collect();
        }
        let mut scores = Columns::new(input);
        let blocks = input.blocks(input.block_width(3.0, 0.3).next_multiple_of(LANES));
        runner.each("Scoring the sets", &task, blocks, |block| scores.push(block.0.view())).await?;
        input.blank_unobserved(&mut scores.values);
        Ok(Computed { values: scores.values, ..Computed::default() })
    }

    fn describe(&self) -> String {
        format!(
            ", as the t of each set's weights in a {} linear model of all the genes' {}values",
            if self.model == Model::Ulm { "univariate" } else { "multivariate" },
            if self.center { "centred " } else { "" }
        )
    }
}

impl Activity {
    /// The model of these sets over so many `genes`. It refuses one that cannot be fitted.
    pub fn regression(&self, members: &Membership, names: &[String], genes: usize) -> Result<Regression> {
        const ALONE: &str = "or set the option model to ulm, which fits each set alone.";
        let fitted = if self.model == Model::Mlm { members.len() } else { 1 };
        let sets = count(fitted, "set");
        if genes < fitted + 2 {
            let cause = format!(
                "A model of {sets} needs at least {} genes, and there are {}.",
                grouped(fitted + 2),
                grouped(genes)
            );
            return Err(Error::new(cause, format!("Give all the genes that were measured, {ALONE}")));
        } else if fitted > MAX_JOINT_SETS {
            let cause = format!("There are {sets}, and mlm fits at most {} together.", grouped(MAX_JOINT_SETS));
            return Err(Error::new(cause, format!("Give fewer sets, {ALONE}")));
        }
        let collinear = |dependent: Vec<usize>| {
            let names = listed(dependent.iter().map(|&set| &names[set]));
            let cause = format!("These sets are collinear in the data, so mlm cannot tell them apart: {names}.");
            Error::new(cause, format!("Take some of them out, {ALONE}"))
        };
        let joint = (self.model == Model::Mlm).then(|| Joint::new(members, genes)).transpose().map_err(collinear)?;
        Ok(Regression { members: members.clone(), joint, centres: Vec::new(), df: (genes - fitted - 1) as f64 })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Regression {
    members: Membership,
    joint: Option<Joint>,
    /// What is subtracted from each gene, if anything.
    centres: Vec<f64>,
    /// The degrees of freedom of t, if no value is missing.
    pub df: f64,
}

impl Regression {
    /// Sets by samples, for `values` of genes by samples.
    pub fn t(&self, mut values: Array2<f64>) -> Array2<f64> {
        values.rows_mut().into_iter().zip(&self.centres).for_each(|(mut row, &centre)| row -= centre);
        match &self.joint {
            Some(joint) => joint.t(&self.members, values),
            None => separate_t(&self.members, values),
        }
    }
}

impl Task for Regression {
    type Block = Matrix;
    type Output = Matrix;

    fn run(&self, Matrix(block): Matrix) -> Matrix {
        Matrix(self.t(block))
    }
}
