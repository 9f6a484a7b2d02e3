//! The method `projection`: where every sample lies between two groups, set by set.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed, rounded},
};
use setwise_stats::describe::mean;

use crate::{
    methods::method::Method,
    models::{
        options::SizeOptions,
        projection::{
            Clustering, Projected, is_usable, two_groups,
            view::{View, add_figures},
        },
    },
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::{cohort::Cohort, prepare::Takes},
};

/// Places every sample on the axis between two groups, for each set, and tests whether the set's genes separate the
/// groups.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Projection {
    #[serde(flatten)]
    sizes: SizeOptions<2, 500>,
    #[serde(flatten)]
    clustering: Clustering,
}

impl Method for Projection {
    const ABOUT: About = About {
        name: "projection",
        title: "Projection",
        question: "Where do my other samples fall between the two groups?",
        needs: &[&[Need::LogExpression, Need::TwoGroups, Need::Sets]],
        uses: &[],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Log).await?;
        let design = cohort.any_design(&mut job.notes)?;
        two_groups(&design)?;
        if cohort.spec.as_ref().is_some_and(|spec| !spec.covariates.is_empty()) {
            job.notes.info("A projection does not adjust for covariates.");
        }
        let cohort = usable_genes(cohort, &mut job.notes)?;
        let sets = job.sets(&cohort.expression.genes, self.sizes.limits()).await?;
        let projected = Rc::new(self.clustering.project(job, cohort, &design, sets).await?);

        let mut outcome = Outcome::new(summary(&projected));
        outcome.table_of_tests(projected.table(|table| table), None);
        projected.matrices().into_iter().for_each(|table| outcome.table(table));
        add_figures(&mut outcome, &projected, |projected, _| View { projected, set_bar: None });
        outcome.methods(format!("The groups were {}.", projected.contrast.label()), &[]);
        self.clustering.describe(&mut outcome);
        Ok(outcome)
    }
}

fn usable_genes(cohort: Cohort, notes: &mut Notes) -> Result<Cohort> {
    let values = &cohort.expression;
    let (kept, dropped): (Vec<usize>, Vec<usize>) = (0..values.genes.len()).partition(|&gene| is_usable(values, gene));
    if kept.is_empty() {
        return Err(Error::new(
            "Every gene is constant or has a missing value.",
            "Leave out the samples with missing values, with the step keep_samples.",
        ));
    }
    if dropped.is_empty() {
        return Ok(cohort);
    }
    let names = listed(dropped.iter().map(|&gene| &values.genes[gene]));
    notes.info(format!(
        "Dropped {} for being constant or having a missing value: {names}.",
        count(dropped.len(), "gene")
    ));
    Ok(cohort.select(&kept, &(0..values.samples.len()).collect::<Vec<_>>()))
}

fn summary(projected: &Projected) -> String {
    let (best, [reference, test]) = (projected.order[0], projected.levels());
    let (result, samples) = (&projected.results[best], projected.cohort.sheet.samples.len());
    let others = (0..samples).filter(|sample| projected.groups.members.binary_search(sample).is_err());
    let alpha = mean(others.map(|sample| result.placement.alpha[sample]));
    let placed = if alpha.is_nan() {
        String::new()
    } else {
        format!(" There, the other samples average {} on the way from {reference} (0) to {test} (1).", rounded(alpha))
    };
    format!(
        "Of {}, {} can separate {test} from {reference} at a false discovery rate of 5%. The best is {} (V-measure \
         {}, p {}).{placed}",
        count(projected.sets.len(), "set"),
        grouped(projected.p_adjusted.iter().filter(|&&p| p <= 0.05).count()),
        projected.sets.names[best],
        rounded(result.separation.v_measure),
        rounded(result.separation.p)
    )
}
