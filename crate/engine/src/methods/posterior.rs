//! The method `posterior`: whether a set holds more changed genes than its size predicts, in whichever direction
//! (Jiang and Gentleman 2007). After one pass over the matrix, its cost is linear in the genes.

mod counts;
mod figures;
mod relabelling;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Result, Scope, Table,
    words::{count, grouped},
};
use setwise_stats::{
    describe::mean,
    distribution::normal_upper,
    mixture::{Family, Fit, MAX_ROUNDS, Mixture},
    special::ln_incomplete_beta,
};

use crate::{
    methods::method::Method,
    models::verdict::Verdict,
    models::{
        differential::USUAL_FDR,
        options::{ANY_SIZE, SizeOptions},
    },
    run::calls::{Calls, texts},
    run::{
        about::{About, Need},
        citations::{Citation, FDR, JIANG},
        job::Job,
        outcome::Outcome,
    },
    study::{cohort::Cohort, design::Design, prepare::Takes, responses::Responses, sets::Sets},
};

/// Intensities are 2 to the power of the values, so those must stay well within the range of a number.
const MAX_VALUE: f64 = 200.0;

const NEWTON: Citation = Citation {
    short: "Newton et al. 2001",
    reference: "Newton MA, Kendziorski CM, Richmond CS, Blattner FR, Tsui KW (2001). On differential variability of \
                expression ratios. Journal of Computational Biology 8, 37-52.",
};
const KENDZIORSKI: Citation = Citation {
    short: "Kendziorski et al. 2003",
    reference: "Kendziorski CM, Newton MA, Lan H, Gould MN (2003). On parametric empirical Bayes methods for comparing \
                multiple groups using replicated gene expression profiles. Statistics in Medicine 22, 3899-3914.",
};

/// Sums the members' probabilities of having changed, and compares the sum with what the set's size predicts.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Posterior {
    /// The model of the intensities.
    model: ModelName,
    /// The genes whose rate of change gives the expected count.
    background: Background,
    /// How a count is turned into a p-value.
    tail: Tail,
    /// Count a gene as up or down if its probability of having changed is at least this.
    #[schemars(range(min = 0, max = 1))]
    min_posterior: f64,
    /// The false discovery rate at which a set counts as supported.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// The number of permutations of the samples.
    #[schemars(range(min = 1, max = 1_000_000))]
    permutations: usize,
    #[serde(flatten)]
    sizes: SizeOptions<10, ANY_SIZE>,
}

impl Default for Posterior {
    fn default() -> Self {
        Self {
            model: ModelName::GammaGamma,
            background: Background::All,
            tail: Tail::Normal,
            min_posterior: 0.5,
            alpha: USUAL_FDR,
            permutations: 1000,
            sizes: SizeOptions::default(),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ModelName {
    /// Gamma intensities whose rates are gamma.
    GammaGamma,
    /// Normal log intensities whose means are normal.
    LognormalNormal,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Background {
    /// Every gene.
    All,
    /// The genes in at least one tested set.
    Sets,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Tail {
    /// The normal approximation.
    Normal,
    /// The binomial tail, which is more cautious for small sets.
    Binomial,
}

/// The fitted model, with each gene's difference of means.
struct Genes {
    responses: Responses,
    effects: Vec<f64>,
    fit: Fit,
}

impl Method for Posterior {
    const ABOUT: About = About {
        name: "posterior",
        title: "Changed genes by posterior probability",
        question: "Which pathways contain many changed genes, whichever way they change?",
        needs: &[&[Need::LogExpression, Need::TwoGroups, Need::Sets]],
        uses: &[Need::Cytobands],
    };

    const ADJUSTS: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let mut cohort = job.cohort(Takes::Log).await?;
        let is_asked_to_pair = job.recipe.design.as_ref().is_some_and(|asked| asked.pair.is_some());
        if !is_asked_to_pair && cohort.spec.as_mut().and_then(|spec| spec.pair.take()).is_some() {
            job.notes.info("This method cannot use the pairs, so it may miss sets that compare_groups would find.");
        }
        let design = two_groups(&cohort, job)?;
        let (family, parameters, (model, source)) = match self.model {
            ModelName::GammaGamma => {
                (Family::GammaGamma, ["shape", "prior_shape", "prior_rate"], ("gamma-gamma", NEWTON))
            }
            ModelName::LognormalNormal => {
                (Family::LognormalNormal, ["mean", "variance", "prior_variance"], ("lognormal-normal", KENDZIORSKI))
            }
        };
        let inputs = (&cohort, &design, family);
        let genes = job
            .computed("mixture", inputs, async |job, (cohort, design, family)| Genes::new(job, cohort, design, family))
            .await?;
        let sets = job.sets(&genes.responses.genes, self.sizes.limits()).await?;
        job.notes.info(
            "The column p treats genes as independent, and the model gives all genes one coefficient of variation. \
             Neither assumption is realistic, so a set is supported only if it is also significant when the samples \
             are permuted.",
        );
        let observed = genes.sums(&sets);
        let p_samples =
            relabelling::p_values(job, (&genes, family), &design, &sets.members, &observed, self.permutations).await?;
        let relabellings = design.relabellings(self.permutations, 0).count();
        if self.alpha * (relabellings as f64) < sets.len() as f64 {
            job.notes.info(format!(
                "With {} and {}, one set alone cannot be supported. The method compare_groups has no such limit.",
                count(relabellings, "permutation"),
                count(sets.len(), "set")
            ));
        }
        if sets.len() < 10 {
            job.notes.warn(format!("The _by_set columns are based on only {}.", count(sets.len(), "set")));
        }
        let counts = Rc::new(self.count(sets, &genes, design.contrast.clone().unwrap_or_default(), p_samples));

        let mut outcome = Outcome::new(counts.summary(self.alpha));
        let table = counts.table();
        let is_called = texts(&table, "verdict").iter().map(|verdict| verdict == Verdict::Supported.name()).collect();
        outcome.calls = Some(Calls { is_called, ..Calls::of_sets(&table, None) });
        outcome.table(table);
        outcome.table(genes.table());
        let values = [genes.fit.share].into_iter().chain(genes.fit.parameters);
        let names = ["changed_share"].into_iter().chain(parameters);
        outcome.table(Table::new("model", "The fitted model").text("parameter", names).numbers("value", values));
        outcome.figure(("observed", "Observed against expected", Scope::Overview), &counts, |counts, _| {
            figures::observed(counts)
        });
        outcome.figure(("directions", "Genes up and down", Scope::Overview), &counts, |counts, picker| {
            figures::directions(counts, picker)
        });
        let sentences = format!(
            "The probability that each of {} differed ({}) came from the {model} mixture model ({source}). In each of {}, \
             their sum was compared with its expectation among {} by a one-sided {} tail ({JIANG}), adjusted for the \
             false discovery rate ({FDR}). A set was called supported if both that p and the one from {} of the samples, \
             adjusted likewise, were at most {}.",
            count(genes.responses.genes.len(), "gene"),
            design.describe(),
            count(counts.sets.len(), "gene set"),
            if matches!(self.background, Background::All) { "all genes" } else { "the genes of those sets" },
            if matches!(self.tail, Tail::Normal) { "normal" } else { "binomial" },
            count(relabellings, "permutation"),
            self.alpha,
        );
        outcome.methods(sentences, &[source, JIANG, FDR]);
        Ok(outcome)
    }
}

fn two_groups(cohort: &Cohort, job: &mut Job<'_>) -> Result<Design> {
    let design = cohort.any_design(&mut job.notes)?;
    let adjusts = cohort.spec.as_ref().is_some_and(|spec| !spec.covariates.is_empty() || spec.pair.is_some());
    if adjusts || design.contrast.as_ref().is_some_and(|contrast| contrast.levels.is_none()) {
        return Err(Error::new(
            "posterior compares two plain groups: it cannot take a numeric variable, covariates or pairs.",
            "Use set_test, which can.",
        ));
    }
    design.check_effect()?;
    if design.split(design.variable()).iter().any(|group| group.len() < 2) {
        return Err(Error::new("One of the two groups has a single sample.", "Add replicates, or use set_test."));
    }
    Ok(design)
}

impl Genes {
    fn new(job: &mut Job<'_>, cohort: &Cohort, design: &Design, family: Family) -> Result<Self> {
        let responses = Responses::new(job, cohort, &design.samples, 2.0)?;
        if responses.values.iter().any(|value| value.abs() > MAX_VALUE) {
            let cause =
                format!("Some values lie beyond ±{MAX_VALUE}, so they are not on the log2 scale that the model needs.");
            return Err(Error::new(cause, "Add the step log2 to prepare."));
        }
        let groups = || responses.rows().map(|row| design.split(row));
        let effects = groups().map(|[test, reference]| mean(test) - mean(reference)).collect();
        let fit = Mixture::new(family, groups()).fit();
        if !fit.converged {
            let cause = format!(
                "The mixture model does not fit these data: it had not converged after {} iterations.",
                grouped(MAX_ROUNDS)
            );
            return Err(Error::new(cause, "Try the other model, or use compare_groups."));
        }
        Ok(Self { responses, effects, fit })
    }

    /// The sum of the posterior probabilities in each set.
    fn sums(&self, sets: &Sets) -> Vec<f64> {
        sets.members
            .iter()
            .map(|members| members.iter().map(|&gene| self.fit.posteriors[gene as usize]).sum())
            .collect()
    }

    fn table(&self) -> Table {
        Table::new("genes", "Each gene's probability of having changed")
            .text("gene", &self.responses.genes)
            .numbers("effect", self.effects.iter().copied())
            .numbers("posterior", self.fit.posteriors.iter().copied())
    }
}

impl Tail {
    fn p(self, observed: f64, size: f64, rate: f64) -> f64 {
        match self {
            // With no gene changed, or every one, no set can hold more than its share.
            _ if rate <= 0.0 || rate >= 1.0 => 1.0,
            Self::Normal => normal_upper((observed - size * rate) / (size * rate * (1.0 - rate)).sqrt()),
            Self::Binomial if observed == 0.0 => 1.0,
            Self::Binomial => libm::exp(ln_incomplete_beta(observed, size - observed + 1.0, rate, 1.0 - rate)),
        }
    }
}
