//! Gene set variation analysis (Hänzelmann, Castelo and Guinney 2013).
//!
//! Two stages with a transposition between: [`cdf`] finds the cumulative distribution (CDF) of its gene at each value, by blocks of genes;
//! [`walks`] ranks each sample's genes by that and walks every set down the ranking, by blocks of samples.
//! With p genes and n samples the first costs O(p·n²) with a kernel and O(p·n) without, and the second O(n) times p plus
//! the sets' total size.

mod cdf;
mod walks;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::{Expression, Scale};
use setwise_report::{Error, Notes, Result, words::count};
use setwise_stats::{describe::Moments, kernel::Kernel, rank::Sorter};
use walks::{Statistic, Walks};

use super::{Columns, Common, Computed, Input, Scorer};
use crate::{
    models::options::Auto,
    recipe::steps::Step,
    run::{
        about::{About, Need},
        citations::{Citation, GSVA},
        exec::Runner,
    },
    study::{prepare::Takes, signs::WeightUse},
};

/// From this many values a gene on, `auto` needs no kernel.
const MANY_VALUES: usize = 200;

/// Scores a set by whether its genes are, together, high or low in a sample relative to the other samples.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gsva {
    /// How each gene's cumulative distribution is smoothed. Auto is none for 200 samples or more, else poisson for
    /// counts, else gaussian.
    kernel: Auto<KernelName>,
    /// The exponent of the rank weights: higher values give more weight to the most extreme genes.
    #[schemars(range(min = 0, max = 30))]
    tau: f64,
    /// Score by the difference between the largest positive and negative deviations of the running sum, which is
    /// approximately normal. Otherwise the larger deviation is the score.
    max_diff: bool,
    /// With max_diff, add the two deviations, so that genes count in both directions.
    abs_ranking: bool,
    /// Rank only the non-zero values, as single cells need. Auto is true for sparse files such as Matrix Market,
    /// unless a step has changed their zeros.
    sparse: Auto<bool>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum KernelName {
    /// For values on a log scale.
    Gaussian,
    /// For read counts.
    Poisson,
    /// The plain empirical distribution, for many samples.
    None,
}

impl Default for Gsva {
    fn default() -> Self {
        Self {
            kernel: Auto::Auto,
            tau: 1.0,
            max_diff: true,
            abs_ranking: false,
            sparse: Auto::Auto,
            common: Common::default(),
        }
    }
}

impl Gsva {
    pub fn min_size(&self) -> usize {
        self.common.sizes.min_size
    }

    fn is_sparse(&self) -> bool {
        self.sparse == Auto::Given(true)
    }

    fn kernel(&self) -> Kernel {
        match self.kernel {
            Auto::Given(KernelName::Poisson) => Kernel::Poisson,
            Auto::Given(KernelName::None) => Kernel::Step,
            Auto::Given(KernelName::Gaussian) | Auto::Auto => Kernel::Gaussian,
        }
    }

    fn statistic(&self) -> Statistic {
        match (self.max_diff, self.abs_ranking) {
            (true, false) => Statistic::Difference,
            (true, true) => Statistic::Kuiper,
            (false, _) => Statistic::Larger,
        }
    }
}

impl Scorer for Gsva {
    const ABOUT: About = About {
        name: "gsva",
        title: "GSVA",
        question: "Which pathways are active in each sample, relative to the others?",
        needs: &[&[Need::Expression, Need::Sets]],
        uses: &[Need::Variable],
    };
    const CITATION: Citation = GSVA;
    const WEIGHTS: WeightUse = WeightUse::Halves;

    fn common(&self) -> Common {
        self.common
    }

    fn takes(&self) -> Takes {
        match self.kernel.given() {
            _ if self.is_sparse() => Takes::Any,
            Some(KernelName::Poisson) => Takes::Counts,
            Some(_) => Takes::Log,
            None => Takes::WholeCountsOrLog { samples_below: MANY_VALUES },
        }
    }

    fn advised_for_counts() -> Vec<Step> {
        vec![Step::filter_counts(), Step::log_cpm()]
    }

    fn settle(&mut self, expression: &Expression, genes: &mut Vec<usize>, notes: &mut Notes) -> Result<()> {
        let sparse = self.sparse.settle(|| expression.is_sparse());
        let values_each = if sparse { keep_sparse_genes(expression, genes, notes)? } else { expression.samples.len() };
        let is_whole_counts = expression.scale == Scale::Counts && !expression.has_fractions();
        let kernel = self.kernel.settle(|| match values_each {
            MANY_VALUES.. => KernelName::None,
            _ if is_whole_counts => KernelName::Poisson,
            _ => KernelName::Gaussian,
        });
        if kernel == KernelName::Poisson && !is_whole_counts {
            return Err(Error::new(
                "The poisson kernel needs whole counts, and these values are not.",
                "Set the option kernel to gaussian or auto.",
            ));
        }
        Ok(())
    }

    fn working_copies(&self) -> f64 {
        // Sparse entries carry an index, in the input and in the copy.
        if self.is_sparse() { 2.0 } else { 1.0 }
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, notes: &mut Notes) -> Result<Computed> {
        let samples = cdf::by_sample(runner, input, self.kernel(), self.is_sparse()).await?;
        let walks = Walks::new(input, self.tau, self.statistic());
        let (mut scores, mut tied) = (Columns::new(input), 0);
        let blocks = samples.chunks(input.block_width(12.0, 2.0)).map(<[_]>::to_vec);
        let merge = |walked: walks::Walked| {
            scores.push(walked.scores.view());
            tied += walked.tied_samples;
        };
        runner.each("Scoring the sets", &walks, blocks, merge).await?;
        if tied > 0 {
            notes.info(format!(
                "In {}, over a tenth of the genes tie in rank. Ties are ranked in row order, so the order of the rows \
                 affects the scores.",
                count(tied, "sample")
            ));
        }
        let ranking = move |sample: usize| {
            let (order, weights) = walks.rank(&samples[sample], &mut Sorter::default());
            (order, weights.into_owned())
        };
        Ok(Computed { values: scores.values, ranking: Some(Box::new(ranking)), dispersion: None })
    }

    fn describe(&self) -> String {
        let kernel = match self.kernel() {
            Kernel::Gaussian => "a Gaussian kernel",
            Kernel::Poisson => "a Poisson kernel",
            Kernel::Step => "the empirical distribution function",
        };
        let statistic = match self.statistic() {
            Statistic::Difference => "the difference between the largest deviations",
            Statistic::Kuiper => "Kuiper's statistic",
            Statistic::Larger => "the largest deviation",
        };
        let values = if self.is_sparse() { " on the non-zero values" } else { "" };
        format!(", with {kernel}{values}, tau {} and {statistic} as the score", self.tau)
    }
}

/// Keeps the genes whose non-zero values vary, and returns how many of those they have on average.
fn keep_sparse_genes(expression: &Expression, genes: &mut Vec<usize>, notes: &mut Notes) -> Result<usize> {
    let (before, mut entries) = (genes.len(), 0_u64);
    let mut kept = Vec::new();
    for &gene in &*genes {
        let (_, values) = expression.non_zero(gene);
        if values.iter().any(|value| value.is_nan() || *value < 0.0) {
            return Err(Error::new(
                format!(
                    "The sparse regime takes 0 to mean \"not detected\", but {} has a missing or negative value.",
                    expression.genes[gene]
                ),
                "Give counts or log(1 + x) values, or set the option sparse to false.",
            ));
        }
        if Moments::of(&values).varies() {
            entries += values.len() as u64;
            kept.push(gene);
        }
    }
    *genes = kept;
    if genes.len() < before {
        notes.info(format!("Dropped {} whose non-zero values are all equal.", count(before - genes.len(), "gene")));
    }
    Ok((entries / genes.len().max(1) as u64) as usize)
}
