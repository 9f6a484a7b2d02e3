//! The method `set_test`: whether a set's genes, taken together, move with the variable after adjusting for covariates
//! (Jiang and Gentleman 2007; Oron, Jiang and Gentleman 2008).
//!
//! A permutation costs the number of genes times the number of samples, plus the sets' total size.

mod aggregate;
pub(super) mod figures;
mod genes;
mod null;
mod tested;

use std::rc::Rc;

use aggregate::Aggregate;
pub(super) use null::Tails;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
pub(super) use tested::TestedSets;

use crate::{
    methods::method::Method,
    models::options::{ANY_SIZE, SizeOptions},
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::signs::{Joining, Signs, WeightUse},
};

/// Sums each set's t statistics from a linear model, and compares the sum with those from permuted samples.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SetTest {
    #[serde(flatten)]
    test: TestOptions,
    #[serde(flatten)]
    weighting: Weighting,
}

/// The options that `split_overlap` shares.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct TestOptions {
    /// What is computed for each gene.
    gene_statistic: GeneStatistic,
    /// How the members' statistics are combined.
    aggregate: Aggregate,
    /// What is subtracted from every gene's statistic, to remove a shift that all genes share.
    baseline: Baseline,
    /// How many times to permute the samples. With 0 there is only the normal approximation.
    #[schemars(range(max = 10_000_000))]
    pub permutations: usize,
    #[serde(flatten)]
    sizes: SizeOptions<10, ANY_SIZE>,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self {
            gene_statistic: GeneStatistic::T,
            aggregate: Aggregate::ScaledSum,
            baseline: Baseline::Zero,
            permutations: 5000,
            sizes: SizeOptions::default(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum GeneStatistic {
    /// The ordinary t statistic.
    T,
    /// limma's t, which is more stable with few samples.
    ModeratedT,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Baseline {
    /// Nothing: does the set change at all?
    Zero,
    /// The mean over all genes.
    Mean,
    /// The median over all genes.
    Median,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Weighting {
    /// Use the weights that the file of sets gives its members, as in "TP53,-1".
    use_weights: bool,
    #[serde(flatten)]
    joining: Joining,
}

impl Weighting {
    fn signs(self) -> Signs {
        self.joining.with(if self.use_weights { WeightUse::Weights } else { WeightUse::Ignored })
    }
}

impl Default for Weighting {
    fn default() -> Self {
        Self { use_weights: true, joining: Joining::default() }
    }
}

impl Method for SetTest {
    const ABOUT: About = About {
        name: "set_test",
        title: "Set test by linear model",
        question: "Which pathways still differ after adjusting for covariates?",
        needs: &[&[Need::LogExpression, Need::Variable, Need::Sets]],
        uses: &[Need::Cytobands],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let tested: Rc<TestedSets> = TestedSets::new(job, self.test, self.weighting.signs()).await?;
        let mut outcome = Outcome::new(tested.summary());
        outcome.table_of_tests(tested.table(|table| table), Some(("Statistic", "statistic")));
        outcome.table(tested.genes.table());
        figures::add(&mut outcome, &tested);
        tested.describe(&mut outcome);
        Ok(outcome)
    }
}
