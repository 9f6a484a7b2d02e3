//! `all_pairs`: each pair of levels analysed just as it would be alone.

use std::cell::Cell;

use setwise_data::Levels;
use setwise_report::{
    Error, Result,
    words::{count, grouped},
};

use super::{
    Gsepd,
    comparison::{Comparison, fit},
};
use crate::{
    models::differential::model::GeneModel,
    run::job::Job,
    study::{
        comparisons::{keep_successes, run_each},
        design::DesignSpec,
    },
};

/// About how many numbers' worth of memory each gene takes in the tables of one pair.
const NUMBERS_A_GENE: f64 = 100.0;

impl Gsepd {
    pub(super) async fn compare_all(&self, job: &mut Job<'_>, model: GeneModel) -> Result<Vec<Comparison>> {
        let spec = job.recipe.design.clone().unwrap_or_default();
        if spec.variable.is_none() || spec.test.is_some() || spec.reference.is_some() {
            return Err(Error::new(
                "all_pairs compares every pair of a variable's levels.",
                "Give a design with a \"variable\", and with neither \"test\" nor \"reference\".",
            ));
        }
        let asked = DesignSpec { levels: Some(Levels::Pairs), ..spec };
        let held = Cell::new(0.0);
        let compare = async |job: &mut Job<'_>| {
            let fit = fit(job, model).await?;
            held.set(held.get() + NUMBERS_A_GENE * fit.cohort.expression.genes.len() as f64);
            job.reserve(held.get())?;
            self.compare(job, fit).await
        };
        let runs = run_each(job, &asked, compare).await?;
        job.reserve(held.get())?;
        Ok(keep_successes(job, &asked, runs)?.into_iter().map(|(_, comparison)| comparison).collect())
    }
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
