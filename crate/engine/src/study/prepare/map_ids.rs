//! The step that renames rows to gene symbols, and merges those that then share one.

use rustc_hash::FxHashSet;
use setwise_data::{
    Expression, Reading, Setting, check_transcripts,
    merge::{self, Rows},
};
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};
use setwise_stats::describe::{self, Moments};

use super::Sentence;
use crate::{
    recipe::steps::{Collapse, MapIds, Using},
    run::job::Job,
    study::cohort::{Cohort, sheet_column},
};

impl MapIds {
    pub async fn apply(&mut self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        let ids = &cohort.expression.genes;
        let chip = if self.using == Using::Builtin { None } else { job.chip().await? };
        let (annotation, orthologs);
        let (readings, known): (Vec<Reading<&str>>, String) = match (&chip, self.using) {
            (Some(chip), _) => {
                (ids.iter().map(|id| chip.gene(id)).collect(), format!("the CHIP file has {}", listed(chip.examples())))
            }
            (None, Using::Chip) => {
                return Err(Error::new(
                    "The step map_ids is to use a CHIP file, but there is none.",
                    format!("Add one as a {}.", Setting::ProbeMap),
                ));
            }
            (None, _) => {
                annotation = job.annotation().await?;
                orthologs = job.orthologs().await?;
                (
                    annotation.own_symbols(ids, orthologs.as_deref()),
                    "the built-in annotation has TP53, 7157, ENSG00000141510 and NM_000546".into(),
                )
            }
        };
        let unknown: Vec<bool> = readings.iter().map(|reading| *reading == Reading::Unknown).collect();
        check_transcripts(ids, &unknown, chip.is_some(), &mut job.notes)?;
        if readings.iter().all(|reading| reading.one().is_none()) {
            let cause = format!("The step map_ids finds no gene: the matrix has {}; {known}.", listed(ids));
            return Err(Error::new(cause, "Give the CHIP file of the platform that measured these rows."));
        }
        self.using = if chip.is_some() { Using::Chip } else { Using::Builtin };
        if self.collapse == Collapse::Auto {
            let of_transcripts = chip.as_ref().is_some_and(|chip| chip.is_of_transcripts());
            self.collapse =
                if cohort.expression.rows_add_up(of_transcripts) { Collapse::Sum } else { Collapse::MaxMean };
        }
        self.note(&readings, &mut job.notes);
        let kept = |(reading, id): (&Reading<_>, _)| reading.one().or(self.keep_unmapped.then_some(String::as_str(id)));
        let names: Vec<Option<&str>> = readings.iter().zip(ids).map(kept).collect();
        let groups =
            if self.collapse == Collapse::MaxT { two_groups(cohort, &mut job.notes)? } else { Default::default() };
        let merged =
            Expression::clone(&cohort.expression).merge_rows(&names, |rows| self.collapse.combine(rows, &groups));
        Ok(cohort.with_values(merged, "mapped"))
    }

    pub fn describe(&self) -> Sentence {
        let source = if self.using == Using::Chip { "a CHIP file" } else { "NCBI Gene" };
        let rule = self.collapse.rule();
        (format!("Rows were mapped to gene symbols through {source}, and those of one gene replaced by {rule}."), None)
    }

    fn note(&self, readings: &[Reading<&str>], notes: &mut Notes) {
        let mapped: Vec<&str> = readings.iter().filter_map(|reading| reading.one()).collect();
        let genes = mapped.iter().collect::<FxHashSet<_>>().len();
        let ambiguous = readings.iter().filter(|&&reading| reading == Reading::Several).count();
        notes.info(format!(
            "Mapped {} to {}; {} were merged, keeping {}. Unmapped: {}; ambiguous: {}. These were {}.",
            count(mapped.len(), "row"),
            count(genes, "gene"),
            grouped(mapped.len() - genes),
            self.collapse.rule(),
            grouped(readings.len() - mapped.len() - ambiguous),
            grouped(ambiguous),
            if self.keep_unmapped { "kept under their own identifiers" } else { "dropped" },
        ));
    }
}

impl Collapse {
    fn rule(self) -> &'static str {
        match self {
            Self::Auto | Self::MaxMean => "the row with the largest mean",
            Self::MaxIqr => "the row with the largest IQR",
            Self::MaxT => "the row with the largest absolute t statistic",
            Self::Sum => "their sum",
            Self::Mean => "their mean",
            Self::Median => "their median",
            Self::Max => "their maximum",
        }
    }

    fn combine(self, rows: &Rows, groups: &[Vec<usize>; 2]) -> Vec<f64> {
        let each_sample = |summary: fn(Vec<f64>) -> f64| {
            (0..rows[0].len()).map(|sample| summary(describe::observed(rows.iter().map(|row| row[sample])))).collect()
        };
        match self {
            Self::Auto | Self::MaxMean => merge::largest_mean(rows),
            Self::MaxIqr => merge::best_by(rows, describe::iqr),
            Self::MaxT => merge::best_by(rows, |row| pooled_t(row, groups).abs()),
            Self::Sum => merge::sum(rows),
            Self::Mean => each_sample(describe::mean),
            Self::Median => each_sample(describe::median),
            Self::Max => each_sample(|values| values.into_iter().fold(f64::NAN, f64::max)),
        }
    }
}

/// The fitted samples at the reference level and at the test level.
fn two_groups(cohort: &Cohort, notes: &mut Notes) -> Result<[Vec<usize>; 2]> {
    let design = cohort.any_design(notes)?;
    let Some((variable, (test, _))) = design.contrast.and_then(|contrast| Some((contrast.variable, contrast.levels?)))
    else {
        let cause = "Collapsing by max_t needs two groups to compare.";
        return Err(Error::new(cause, "Give the design a variable with test and reference levels, or use max_iqr."));
    };
    notes.warn("Each gene's row was chosen for differing most between the groups, so later p-values are too small.");
    let levels = &sheet_column(&cohort.sheet, &variable)?.values;
    Ok(design.samples.into_iter().partition(|&sample| levels[sample].as_ref() != Some(&test)).into())
}

fn pooled_t(row: &[f64], groups: &[Vec<usize>; 2]) -> f64 {
    let [one, other] = groups.each_ref().map(|group| Moments::of(&group.iter().map(|&at| row[at]).collect::<Vec<_>>()));
    let squares = |group: &Moments| if group.count > 1 { group.sd().powi(2) * (group.count - 1) as f64 } else { 0.0 };
    let variance = (squares(&one) + squares(&other)) / (one.count as f64 + other.count as f64 - 2.0);
    (other.mean - one.mean) / (variance * (1.0 / one.count as f64 + 1.0 / other.count as f64)).sqrt()
}
