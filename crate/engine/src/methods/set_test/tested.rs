//! The sets with their statistics and p-values, and what is said of them.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Result, Table,
    words::{count, rounded},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    distribution::{normal_quantile, normal_upper},
    rank::average_ranks,
};

use super::{
    Aggregate, Baseline, GeneStatistic, Tails, TestOptions,
    aggregate::Aggregator,
    genes::GeneFits,
    null::{Null, Scheme},
};
use crate::{
    models::differential::{USUAL_FDR, signed_finding},
    run::{
        citations::{Citation, FDR, JIANG, LIMMA, ORON},
        exec::Runner,
        job::Job,
        outcome::Outcome,
    },
    study::signs::Signs,
    study::{cohort::Cohort, prepare::Takes, sets::Sets},
};

const FREEDMAN_LANE: Citation = Citation {
    short: "Freedman and Lane 1983",
    reference: "Freedman D, Lane D (1983). A nonstochastic interpretation of reported significance levels. Journal of \
                Business and Economic Statistics 1, 292-298.",
};

/// The result of `set_test`. Each list has an entry for each of `sets`.
pub(crate) struct TestedSets {
    pub(super) options: TestOptions,
    pub genes: GeneFits,
    pub sets: Sets,
    pub statistics: Vec<f64>,
    pub tails: Vec<Tails>,
    pub p_adjusted: Vec<f64>,
    pub z: Vec<f64>,
    /// Some of the null statistics: relabellings by sets.
    pub null: Array2<f32>,
    scheme: Option<Scheme>,
}

impl TestedSets {
    /// Tests the recipe's sets, unless the last run has.
    pub(in crate::methods) async fn new(job: &mut Job<'_>, options: TestOptions, signs: Signs) -> Result<Rc<Self>> {
        let cohort = job.cohort(Takes::Log).await?;
        job.computed("set test", (cohort, options, signs), async |job, (cohort, options, signs)| {
            Self::compute(job, &cohort, options, signs).await
        })
        .await
    }

    async fn compute(job: &mut Job<'_>, cohort: &Cohort, options: TestOptions, signs: Signs) -> Result<Self> {
        let genes = GeneFits::new(job, cohort, options)?;
        let sets = job.signed_sets(&genes.names, options.sizes.limits(), signs).await?;

        let aggregator = Aggregator::new(&sets, options.aggregate);
        let statistics = aggregator.of(&genes.centred);
        job.notes
            .info("p_normal treats genes as independent, so it is far too small for most sets: use it only to screen.");
        let (scheme, Null { tails, values }) = if options.permutations == 0 {
            (None, Null { tails: vec![Tails::MISSING; sets.len()], values: Array2::zeros((0, sets.len())) })
        } else {
            let scheme =
                Scheme::new(&genes, &cohort.sheet.samples, options.permutations, job.recipe.seed, &mut job.notes)?;
            let null = scheme.test(job.runner(), &genes, aggregator, &statistics).await?;
            (Some(scheme), null)
        };
        let p_adjusted = benjamini_hochberg(&tails.iter().map(|tails| tails.p()).collect::<Vec<_>>());
        let z = Aggregator::new(&sets, Aggregate::ScaledSum).of(&genes.centred);
        Ok(Self { options, genes, sets, statistics, tails, p_adjusted, z, null: values, scheme })
    }

    /// The statistics and tails of other sets of the same genes, under the same permutations. None may be empty.
    pub async fn test_others(&self, runner: Runner<'_>, sets: &Sets) -> Result<Vec<(f64, Tails)>> {
        let Some(scheme) = self.scheme.as_ref().filter(|_| sets.len() > 0) else { return Ok(Vec::new()) };
        let aggregator = Aggregator::new(sets, self.options.aggregate);
        let statistics = aggregator.of(&self.genes.centred);
        let null = scheme.test(runner, &self.genes, aggregator, &statistics).await?;
        Ok(statistics.into_iter().zip(null.tails).collect())
    }

    /// The sets by increasing p, and by decreasing |z| among equals.
    pub fn strongest(&self) -> Vec<usize> {
        self.sets.by_significance(&self.tails.iter().map(|tails| tails.p()).collect::<Vec<_>>(), &self.z)
    }

    /// The normal quantile at each z's rank.
    pub fn z_expected(&self) -> Vec<f64> {
        average_ranks(&self.z).iter().map(|rank| normal_quantile((rank - 0.5) / self.z.len() as f64)).collect()
    }

    /// Whether some member has a negative weight.
    pub fn is_signed(&self, set: usize) -> bool {
        self.sets.members.is_signed(set)
    }

    /// The table `sets`, to which `more` may add columns before it is sorted.
    pub fn table(&self, more: impl FnOnce(Table) -> Table) -> Table {
        let p: Vec<f64> = self.tails.iter().map(|tails| tails.p()).collect();
        let table = Table::new("sets", "Each set's test")
            .text("set", &self.sets.names)
            .counts("size", self.sets.sizes())
            .numbers("effect", Aggregator::new(&self.sets, Aggregate::Mean).of(&self.genes.effects))
            .numbers("statistic", self.statistics.iter().copied())
            .text("direction", self.statistics.iter().map(|&statistic| if statistic >= 0.0 { "up" } else { "down" }))
            .numbers("p_lower", self.tails.iter().map(|tails| tails.lower))
            .numbers("p_upper", self.tails.iter().map(|tails| tails.upper))
            .numbers("p", p.iter().copied())
            .numbers("p_adjusted", self.p_adjusted.iter().copied())
            .numbers("z", self.z.iter().copied())
            .numbers("p_normal", self.z.iter().map(|z| 2.0 * normal_upper(z.abs())))
            .numbers("z_expected", self.z_expected());
        more(table).select(&self.strongest())
    }

    pub fn summary(&self) -> String {
        let (first, contrast) = (self.strongest()[0], &self.genes.contrast);
        let direction = contrast.direction(self.statistics[first]);
        let signed = if self.is_signed(first) { "as a signed set " } else { "" };
        let (name, all) = (&self.sets.names[first], count(self.sets.len(), "set"));
        if self.scheme.is_none() {
            let z = rounded(self.z[first]);
            return format!(
                "Of {all}, {name} changes most, {signed}{direction} (z {z}). Nothing was permuted, so this is only a \
                 screen."
            );
        }
        let notable = self.strongest().into_iter().filter(|&set| self.p_adjusted[set] <= USUAL_FDR);
        let found: Vec<(&str, f64)> = notable.map(|set| (&*self.sets.names[set], self.statistics[set])).collect();
        let criterion = format!("at a false discovery rate of {}%", 100.0 * USUAL_FDR);
        let Some(finding) = signed_finding(&all, &found, |sign| contrast.words(sign), &criterion) else {
            let (variable, p) = (&contrast.variable, rounded(self.tails[first].p()));
            return format!(
                "Of {all}, none changes with {variable} {criterion}. The nearest is {name}, {signed}{direction} (p \
                 {p})."
            );
        };
        let any_signed = (0..self.sets.len()).any(|set| self.is_signed(set));
        finding + if any_signed { " A signed set is higher if the data agree with its signature." } else { "" }
    }

    /// Adds the methods paragraph.
    pub fn describe(&self, outcome: &mut Outcome) {
        let moderated = self.options.gene_statistic == GeneStatistic::ModeratedT;
        let statistics = if moderated { format!("moderated t statistics ({LIMMA})") } else { "t statistics".into() };
        let baseline = match self.options.baseline {
            Baseline::Zero => "",
            Baseline::Mean => ", minus their mean over all genes,",
            Baseline::Median => ", minus their median over all genes,",
        };
        let sentences = format!(
            "A linear model ({}) was fitted to each of {} in {}. The {statistics}{baseline} were combined in each of {} by \
             their {}{} ({JIANG}; {ORON}).",
            self.genes.design.describe(),
            count(self.genes.names.len(), "gene"),
            count(self.genes.design.samples.len(), "sample"),
            count(self.sets.len(), "gene set"),
            self.options.aggregate.words(),
            if self.sets.members.has_weights() { ", with the members' weights" } else { "" },
        );
        outcome.methods(sentences, &[JIANG, ORON, LIMMA][..2 + usize::from(moderated)]);
        if let Some(scheme) = &self.scheme {
            let residuals = self.genes.statistics.refit.shuffled() == setwise_stats::refit::Shuffled::Residuals;
            outcome.methods(
                format!(
                    "Two-sided p-values came from {} and were adjusted for the false discovery rate ({FDR}).",
                    scheme.words
                ),
                &[FDR, FREEDMAN_LANE][..1 + usize::from(residuals)],
            );
        }
    }
}
