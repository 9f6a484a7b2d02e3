//! The steps that a recipe applies to its matrix before the analysis.

mod automatic;
pub(crate) mod counts;
mod depth;
pub(crate) mod dispersion;
pub(crate) mod filter;
mod map_ids;
mod samples;
pub(crate) mod scale;
pub(crate) mod vst;

use std::rc::Rc;

pub(crate) use automatic::Takes;
use setwise_data::{Columns, Expression, Scale};
use setwise_report::{Error, Result, words::count};

use crate::{
    recipe::steps::{CenterSamples, DropGenes, FilterCounts, KeepSamples, Log2, PerMillion, Scaling, Step},
    run::{citations::Citation, job::Job},
    study::{cohort::Cohort, design::pool_subjects},
};

/// What a step did, for a methods paragraph, and the work that it cites.
type Sentence = (String, Option<Citation>);

impl Step {
    /// `filter_counts` with its defaults.
    pub fn filter_counts() -> Self {
        Self::FilterCounts(FilterCounts::default())
    }

    /// `cpm` with `log`, and otherwise its defaults.
    pub fn log_cpm() -> Self {
        Self::Cpm(PerMillion { log: true, ..Default::default() })
    }

    /// `keep_samples` of those with this value in a column.
    pub fn keep_level(column: &str, value: &str) -> Self {
        Self::KeepSamples(KeepSamples::of_level(column, value))
    }

    fn cpm() -> Self {
        Self::Cpm(PerMillion::default())
    }

    fn cpm_of_totals() -> Self {
        Self::Cpm(PerMillion { normalize: Scaling::None, ..Default::default() })
    }

    fn log2(floor: Option<f64>) -> Self {
        Self::Log2(Log2 { floor, ..Default::default() })
    }

    fn log_intensities() -> Self {
        Self::Log2(Log2 { offset: 0.0, floor: None })
    }

    fn drop_gaps() -> Self {
        Self::DropGenes(DropGenes::with_gaps())
    }

    /// Its options, if it is `keep_samples`.
    pub fn as_selection(&self) -> Option<&KeepSamples> {
        if let Self::KeepSamples(options) = self { Some(options) } else { None }
    }

    /// Whether it drops the genes that are barely expressed.
    pub fn filters_genes(&self) -> bool {
        matches!(self, Self::FilterCounts(_) | Self::FilterAbundance(_) | Self::FilterIqr(_))
    }

    /// Whether it puts the values on a log scale.
    pub fn takes_logs(&self) -> bool {
        self.scale_after(Scale::Counts) == Scale::Log
    }

    /// Whether it takes counts to values in which long genes are still high.
    pub fn ignores_gene_length(&self) -> bool {
        matches!(self, Self::Cpm(_) | Self::Vst)
    }

    /// Whether other samples can change, through it, the order of one sample's genes or which of them are kept.
    pub fn looks_across_samples(&self) -> bool {
        self.filters_genes() || matches!(self, Self::QuantileNormalize | Self::Vst)
    }

    fn needs_counts(&self) -> bool {
        matches!(self, Self::FilterCounts(_) | Self::Cpm(_) | Self::Rpkm(_) | Self::Tpm | Self::Vst)
    }

    /// Whether it makes the samples comparable.
    fn normalizes(&self) -> bool {
        matches!(
            self,
            Self::Cpm(_) | Self::Rpkm(_) | Self::Tpm | Self::Vst | Self::QuantileNormalize | Self::CenterSamples(_)
        )
    }

    fn scale_after(&self, before: Scale) -> Scale {
        match self {
            Self::Log2(_) | Self::Vst => Scale::Log,
            Self::Cpm(options) | Self::Rpkm(options) if options.log => Scale::Log,
            Self::Cpm(_) | Self::Rpkm(_) | Self::Tpm => Scale::Linear,
            Self::CenterSamples(_) if before != Scale::Log => Scale::Linear,
            Self::UnlogCounts => Scale::Counts,
            _ => before,
        }
    }

    /// As a recipe writes it.
    pub fn name(&self) -> String {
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
            Self::UnlogCounts => scale::unlog_counts(job, &cohort.expression)?,
            Self::Cpm(options) => options.cpm(job, &cohort.expression).await?,
            Self::Rpkm(options) => options.rpkm(job, &cohort.expression).await?,
            Self::Tpm => depth::tpm(job, &cohort.expression).await?,
            Self::Vst => vst::stabilize(job, &cohort.expression).await?,
            Self::QuantileNormalize => scale::quantile_normalize(job, &cohort.expression)?,
            Self::CenterSamples(options) => options.apply(job, &cohort.expression)?,
        };
        let values = Expression { scale: self.scale_after(cohort.expression.scale), ..values };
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
            Self::UnlogCounts => ("Values of log2(count + 1) were turned back into counts.".into(), None),
            Self::Cpm(options) => options.describe("counts per million"),
            Self::Rpkm(options) => options.describe("reads per kilobase and million"),
            Self::Tpm => ("Counts were converted to transcripts per million.".into(), None),
            Self::Vst => {
                (format!("Counts were variance-stabilised, blind to the design ({}).", vst::VST), Some(vst::VST))
            }
            Self::QuantileNormalize => {
                (format!("Samples were quantile normalised ({}).", scale::QUANTILES), Some(scale::QUANTILES))
            }
            Self::CenterSamples(options) => options.describe(),
        }
    }
}

/// How many of `steps` work on the file's own identifiers: all up to `map_ids`, and `drop_genes` at the start.
pub(crate) fn before_matching(steps: &[Step]) -> usize {
    let opening =
        steps.iter().take_while(|step| ["keep_samples", "drop_genes"].contains(&step.name().as_str())).count();
    let is_early = |(index, step): (usize, &Step)| match step {
        Step::DropGenes(_) => index < opening,
        other => matches!(other, Step::MapIds(_)),
    };
    steps.iter().enumerate().rposition(is_early).map_or(0, |last| last + 1)
}

/// Applies the user's `steps` in order, and then those that lead to the values that the method `takes`.
///
/// Once the samples have been chosen, the design is settled. Counts of one subject are then summed at once, while other
/// values are averaged last.
pub(crate) async fn apply_to_study(job: &mut Job<'_>, cohort: Cohort, steps: &[Step], takes: Takes) -> Result<Cohort> {
    let chosen = steps.iter().rposition(|step| matches!(step, Step::KeepSamples(_))).map_or(0, |last| last + 1);
    let cohort = apply_own(job, cohort, &steps[..chosen], takes).await?.settle(job.tests_variable, &mut job.notes)?;
    if cohort.expression.scale == Scale::Counts {
        let pooled = pool_subjects(cohort, &mut job.notes)?;
        return apply(job, pooled, &steps[chosen..], takes).await;
    }
    pool_subjects(apply(job, cohort, &steps[chosen..], takes).await?, &mut job.notes)
}

/// The cohort's samples that `steps` keep, without any gene.
pub(crate) fn samples_kept(cohort: &Cohort, steps: &[Step]) -> Result<Cohort> {
    let bare = cohort.select(&[], &(0..cohort.sheet.samples.len()).collect::<Vec<_>>());
    steps.iter().try_fold(
        bare,
        |cohort, step| if let Step::KeepSamples(keep) = step { keep.apply(&cohort) } else { Ok(cohort) },
    )
}

/// As [`apply_to_study`], leaving the design and the subjects as they are.
pub(crate) async fn apply(job: &mut Job<'_>, cohort: Cohort, steps: &[Step], takes: Takes) -> Result<Cohort> {
    let cohort = apply_own(job, cohort, steps, takes).await?;
    lead_to(job, cohort, takes).await
}

async fn apply_own(job: &mut Job<'_>, mut cohort: Cohort, steps: &[Step], takes: Takes) -> Result<Cohort> {
    for step in steps {
        // Medians are subtracted on a log scale. A method that stays with counts corrects for depth by itself.
        let centres = matches!(step, Step::CenterSamples(_)) && takes != Takes::Any;
        if centres && cohort.expression.scale == Scale::Intensity {
            cohort = apply_one(job, cohort, Step::log_intensities()).await?;
        } else if centres && cohort.expression.scale != Scale::Log {
            cohort = lead_to(job, cohort, takes).await?;
            if cohort.expression.scale != Scale::Log {
                job.notes.info("The step center_samples was left out, since this analysis does not use log values.");
                continue;
            }
        }
        cohort = apply_one(job, cohort, step.clone()).await?;
    }
    Ok(cohort)
}

async fn lead_to(job: &mut Job<'_>, mut cohort: Cohort, takes: Takes) -> Result<Cohort> {
    if matches!(takes, Takes::Counts | Takes::CountsOrLog) {
        cohort = without_gaps(job, cohort).await?;
    }
    if cohort.expression.scale == Scale::Intensity && !matches!(takes, Takes::Any | Takes::Counts) {
        job.notes.info("The logarithms of the intensities were taken. Nothing was imputed.");
        cohort = apply_one(job, cohort, Step::log_intensities()).await?;
        if !cohort.steps.iter().any(Step::normalizes) {
            cohort = apply_one(job, cohort, Step::CenterSamples(CenterSamples { ratios: true })).await?;
        }
    }
    while let Some((step, reason)) = takes.next_step(&cohort)? {
        job.notes.info(reason);
        cohort = apply_one(job, cohort, step).await?;
    }
    Ok(cohort)
}

async fn apply_one(job: &mut Job<'_>, cohort: Cohort, step: Step) -> Result<Cohort> {
    if step.filters_genes() && cohort.columns == Columns::Cells {
        return Err(Error::new(
            format!("The step {} is made for bulk samples, and would drop most genes of single cells.", step.name()),
            "Take it out. A test on genes pools the cells first, and can then be given this step.",
        ));
    }
    if step.needs_counts() && cohort.expression.scale == Scale::Intensity {
        return Err(automatic::not_counts(&format!("The step {}", step.name()), Scale::Intensity));
    }
    let cohort = if step.needs_counts() { without_gaps(job, cohort).await? } else { cohort };
    record(job, &cohort, step).await
}

/// Counts without the genes that lack one, and any other values as they are.
async fn without_gaps(job: &mut Job<'_>, cohort: Cohort) -> Result<Cohort> {
    let counts = &cohort.expression;
    if counts.scale != Scale::Counts || !counts.has_gaps() {
        return Ok(cohort);
    }
    automatic::check_gaps(counts, &mut job.notes)?;
    record(job, &cohort, Step::drop_gaps()).await
}

/// Applies a step, and adds it to the cohort's with its automatic choices made.
async fn record(job: &mut Job<'_>, cohort: &Cohort, mut step: Step) -> Result<Cohort> {
    let shape = |cohort: &Cohort| {
        format!(
            "{} by {}",
            count(cohort.expression.genes.len(), cohort.row_noun()),
            count(cohort.sheet.samples.len(), cohort.columns.noun())
        )
    };
    let before = shape(cohort);
    let mut after = step.apply(job, cohort).await?;
    if after.expression.genes.is_empty() || after.expression.samples.is_empty() {
        let cause = format!("The step {} leaves nothing of {before}.", step.name());
        return Err(Error::new(cause, "Make it less strict, or remove it."));
    }
    job.notes.info(format!("Step {}: from {before} to {}.", step.name(), shape(&after)));
    Rc::make_mut(&mut after.steps).push(step);
    Ok(after)
}

/// The steps as sentences for a methods paragraph, each after a space, and the works that they cite.
pub(crate) fn describe(steps: &[Step]) -> (String, Vec<Citation>) {
    let (sentences, cited): (Vec<String>, Vec<_>) = steps.iter().map(Step::describe).unzip();
    (sentences.iter().flat_map(|sentence| [" ", sentence]).collect(), cited.into_iter().flatten().collect())
}
