//! The steps that a recipe applies to its matrix before the analysis.

pub(crate) mod counts;
mod depth;
pub(crate) mod filter;
mod map_ids;
mod samples;
pub(crate) mod scale;
pub(crate) mod vst;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, words::count};

use crate::{citations::Citation, cohort::Cohort, job::Job};

/// One step, with its options.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum Step {
    /// Keeps, or leaves out, samples by their names or by a column of the sample sheet.
    KeepSamples(samples::KeepSamples),
    /// Drops rows by their names, their missing values, or for being constant.
    DropGenes(filter::DropGenes),
    /// Renames rows to gene symbols, and merges those that then share one.
    MapIds(map_ids::MapIds),
    /// Keeps the rows that vary most, by their interquartile range.
    FilterIqr(filter::FilterIqr),
    /// Keeps the rows that are above a level in enough samples.
    FilterAbundance(filter::FilterAbundance),
    /// Keeps the genes with enough reads to test.
    FilterCounts(filter::FilterCounts),
    /// Takes logarithms to base 2.
    Log2(scale::Log2),
    /// Turns counts into counts per million.
    Cpm(depth::PerMillion),
    /// Turns counts into reads per kilobase and million.
    Rpkm(depth::PerMillion),
    /// Turns counts into transcripts per million.
    Tpm,
    /// Puts counts on a log scale on which their variance does not depend on their mean.
    Vst,
    /// Gives every sample the same distribution.
    QuantileNormalize,
    /// Subtracts each sample's median.
    CenterSamples,
}

/// What a step did, for a methods paragraph, and the work that it cites.
type Sentence = (String, Option<Citation>);

impl Step {
    /// `filter_counts` with its defaults.
    pub fn filter_counts() -> Self {
        Self::FilterCounts(filter::FilterCounts::default())
    }

    /// `cpm` with `log`, and otherwise its defaults.
    pub fn log_cpm() -> Self {
        Self::Cpm(depth::PerMillion::logged())
    }

    /// `log2` with its defaults.
    pub fn log2() -> Self {
        Self::Log2(scale::Log2::default())
    }

    /// Whether it drops the genes that are barely expressed.
    pub fn filters_genes(&self) -> bool {
        matches!(self, Self::FilterCounts(_) | Self::FilterAbundance(_) | Self::FilterIqr(_))
    }

    fn name(&self) -> String {
        serde_json::json!(self)["step"].as_str().unwrap_or_default().into()
    }

    async fn apply(&mut self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        let values = match self {
            Self::KeepSamples(options) => return options.apply(cohort),
            Self::DropGenes(options) => return Ok(options.apply(cohort)),
            Self::MapIds(options) => return options.apply(job, cohort).await,
            Self::FilterIqr(options) => return options.apply(job, cohort).await,
            Self::FilterAbundance(options) => return Ok(options.apply(cohort)),
            Self::FilterCounts(options) => return options.apply(cohort, &mut job.notes),
            Self::Log2(options) => options.apply(job, &cohort.expression)?,
            Self::Cpm(options) => options.cpm(job, &cohort.expression).await?,
            Self::Rpkm(options) => options.rpkm(job, &cohort.expression).await?,
            Self::Tpm => depth::tpm(job, &cohort.expression).await?,
            Self::Vst => vst::stabilize(job, &cohort.expression).await?,
            Self::QuantileNormalize => scale::quantile_normalize(job, &cohort.expression)?,
            Self::CenterSamples => scale::center_samples(job, &cohort.expression)?,
        };
        Ok(cohort.with_values(values, &job.key(self)))
    }

    fn describe(&self) -> Sentence {
        match self {
            Self::KeepSamples(options) => options.describe(),
            Self::DropGenes(options) => options.describe(),
            Self::MapIds(options) => options.describe(),
            Self::FilterIqr(options) => options.describe(),
            Self::FilterAbundance(options) => options.describe(),
            Self::FilterCounts(options) => options.describe(),
            Self::Log2(options) => options.describe(),
            Self::Cpm(options) => options.describe("counts per million"),
            Self::Rpkm(options) => options.describe("reads per kilobase and million"),
            Self::Tpm => ("Counts were converted to transcripts per million.".into(), None),
            Self::Vst => {
                (format!("Counts were variance-stabilised, blind to the design ({}).", vst::VST), Some(vst::VST))
            }
            Self::QuantileNormalize => {
                (format!("Samples were quantile normalised ({}).", scale::QUANTILES), Some(scale::QUANTILES))
            }
            Self::CenterSamples => ("Each sample's median was subtracted from it.".into(), None),
        }
    }
}

/// How many of `steps` work on the file's own identifiers: all up to `map_ids`, and `drop_genes` at the start.
pub(crate) fn before_matching(steps: &[Step]) -> usize {
    let opening =
        steps.iter().take_while(|step| ["keep_samples", "drop_genes"].contains(&step.name().as_str())).count();
    let is_early = |(place, step): (usize, &Step)| match step {
        Step::DropGenes(_) => place < opening,
        other => matches!(other, Step::MapIds(_)),
    };
    steps.iter().enumerate().rposition(is_early).map_or(0, |last| last + 1)
}

/// Applies `steps` in order, recording their automatic choices in them.
pub(crate) async fn apply(job: &mut Job<'_>, mut cohort: Cohort, steps: &mut [Step]) -> Result<Cohort> {
    let shape = |cohort: &Cohort| {
        format!("{} by {}", count(cohort.expression.genes.len(), "gene"), count(cohort.sheet.samples.len(), "sample"))
    };
    for step in steps {
        let before = shape(&cohort);
        cohort = step.apply(job, &cohort).await?;
        if cohort.expression.genes.is_empty() || cohort.expression.samples.is_empty() {
            return Err(Error::new(
                format!("The step {} leaves nothing of {before}.", step.name()),
                "Loosen it or take it out.",
            ));
        }
        job.notes.info(format!("Step {}: from {before} to {}.", step.name(), shape(&cohort)));
    }
    Ok(cohort)
}

/// The steps as sentences for a methods paragraph, each after a space, and the works that they cite.
pub(crate) fn describe(steps: &[Step]) -> (String, Vec<Citation>) {
    let (sentences, cited): (Vec<String>, Vec<_>) = steps.iter().map(Step::describe).unzip();
    (sentences.iter().flat_map(|sentence| [" ", sentence]).collect(), cited.into_iter().flatten().collect())
}
