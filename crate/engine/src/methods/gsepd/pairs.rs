//! `all_pairs`: each pair of levels analysed just as it would be alone.

use setwise_data::Levels;
use setwise_report::{
    Error, Result,
    words::{count, grouped},
};

use super::{
    Gsepd,
    comparison::{Comparison, fit},
};
use crate::prepare::Takes;
use crate::{
    cohort::sheet_column,
    comparisons::{contrasts, merge_notes},
    design::DesignSpec,
    differential::model::Model,
    inputs::Study,
    job::Job,
    prepare::Step,
};

const MAX_LEVELS: usize = 24;
/// About how many numbers' worth of memory each gene takes in the tables of one pair.
const NUMBERS_A_GENE: f64 = 100.0;

impl Gsepd {
    pub(super) async fn compare_all(&self, job: &mut Job<'_>, model: Model) -> Result<Vec<Comparison>> {
        let (mut comparisons, mut accounts, mut refusal) = (Vec::new(), Vec::new(), None);
        for (label, spec) in designs(job).await? {
            let mut part = job.aside();
            part.recipe.design = Some(spec);
            let compare = async {
                let fit = fit(&mut part, model).await?;
                self.compare(&mut part, fit).await
            };
            match compare.await {
                Ok(comparison) => comparisons.push(comparison),
                Err(error) if job.host.is_cancelled() => return Err(error),
                Err(error) => {
                    job.notes.warn(format!("{label} was skipped. {}", error.cause));
                    refusal.get_or_insert(error);
                    continue;
                }
            }
            job.steps_taken = part.steps_taken;
            part.input_tables.into_iter().for_each(|table| job.input_table(table));
            accounts.push((label, part.notes));
        }
        merge_notes(&accounts, &mut job.notes);
        refusal.filter(|_| comparisons.is_empty()).map_or(Ok(comparisons), Err)
    }
}

/// A label and a design for each pair of the levels that the steps keep, the earlier as the reference.
async fn designs(job: &mut Job<'_>) -> Result<Vec<(String, DesignSpec)>> {
    let spec = job.recipe.design.clone().unwrap_or_default();
    let (Some(variable), None, None) = (&spec.variable, &spec.test, &spec.reference) else {
        return Err(Error::new(
            "all_pairs compares every pair of a variable's levels.",
            "Give a design with a \"variable\", and with neither \"test\" nor \"reference\".",
        ));
    };
    let mut steps = job.recipe.prepare.clone();
    steps.retain(|step| matches!(step, Step::KeepSamples(_)));
    let cohort = job.aside().cohort_of(&Study { spec: None, ..job.study() }, &steps, Takes::Any).await?;
    let levels = sheet_column(&cohort.sheet, variable)?.levels();
    if !(2..=MAX_LEVELS).contains(&levels.len()) {
        return Err(Error::new(
            format!("{variable} has {}, and all_pairs needs from 2 to {MAX_LEVELS}.", count(levels.len(), "level")),
            "Choose another column, or keep some of its levels with the step keep_samples.",
        ));
    }
    let pairs = contrasts(sheet_column(&cohort.sheet, variable)?, Levels::Pairs, &spec)?;
    let designs: Vec<_> = pairs.into_iter().map(|(label, spec)| (label.unwrap_or_default(), spec)).collect();
    job.reserve(designs.len() as f64 * NUMBERS_A_GENE * cohort.expression.genes.len() as f64)?;
    Ok(designs)
}

pub(super) fn summary(comparisons: &[Comparison]) -> String {
    let most = comparisons.iter().rev().max_by_key(|comparison| comparison.changed()).unwrap_or(&comparisons[0]);
    let enriched = comparisons.iter().filter(|comparison| comparison.significant > 0).count();
    format!(
        "Enriched sets were found in {} of {}. The most genes changed in {}. {}",
        grouped(enriched),
        count(comparisons.len(), "comparison"),
        most.tested.contrast.label(),
        most.summary()
    )
}
