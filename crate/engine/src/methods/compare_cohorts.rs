//! The method `compare_cohorts`: how far two cohorts agree on enriched sets and their leading genes (Candia and
//! Ferrucci 2024). It runs `ees` on each.

mod agreement;
mod figures;

use agreement::Agreement;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use setwise_report::{Error, Note, Result};

use super::ees::{Consensus, Ees};
use crate::{
    methods::method::Method,
    models::enrichment::RankingSource,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::{design::DesignSpec, inputs::Study, prepare::Takes},
};

/// Scores the evidence on each set in two cohorts, and shows where they agree.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CompareCohorts {
    #[serde(flatten)]
    ees: Ees,
    /// The second cohort's design, if it is not the first's.
    second_design: Option<DesignSpec>,
    /// The network keeps the genes that are in the leading edge of at least this many core sets.
    #[schemars(range(min = 1))]
    min_links: usize,
}

impl Default for CompareCohorts {
    fn default() -> Self {
        Self { ees: Ees::default(), second_design: None, min_links: 2 }
    }
}

impl Method for CompareCohorts {
    const ABOUT: About = About {
        name: "compare_cohorts",
        title: "Comparison of cohorts",
        question: "Do two cohorts agree?",
        needs: &[&[Need::Ranks, Need::SecondRanks, Need::Sets], &[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[Need::SecondRanks, Need::SecondExpression, Need::SecondSamples],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        self.ees.settle(&mut job.notes)?;
        let second_study = self.second_study(job)?;
        let mut options = [self.ees.clone(), self.ees.clone()];
        let first = score(job, 1, async |job| {
            let source = RankingSource::of(job, &options[0].options).await?;
            options[0].score(job, source).await
        })
        .await?;
        let second = score(job, 2, async |job| {
            let source = second_source(job, second_study, options[1].options.takes()).await?;
            options[1].score(job, source).await
        })
        .await?;
        let steps = [&first, &second].map(|own| own.enriched.ranked.experiment().map(|own| &own.cohort.steps));
        // An automatic choice is recorded only if it suits both cohorts.
        if json!(options[0]) == json!(options[1]) {
            self.ees = options[0].clone();
            job.steps_taken = steps[0].filter(|_| json!(steps[0]) == json!(steps[1])).cloned();
        }
        [&first, &second].iter().for_each(|own| own.enriched.plan.warn_of_correlation(&mut job.notes));
        job.notes.info(
            "Fisher's test detects any association, including opposite results. It treats overlapping sets as \
             independent, so its p is too small for a redundant collection. Read it together with the table.",
        );

        let agreement = Agreement::new(job.runner(), [first, second], self.min_links).await?;
        let mut outcome = Outcome::new(agreement.summary());
        agreement.tables().into_iter().for_each(|table| outcome.table(table));
        for (cohort, name) in agreement.cohorts.iter().zip(["first", "second"]) {
            outcome.methods(format!("The {name} cohort was analysed as follows."), &[]);
            cohort.describe(&mut outcome);
        }
        self.ees.describe(&mut outcome);
        outcome.methods("The cohorts' groups of scores were compared by Fisher's exact test.", &[]);
        figures::add(&mut outcome, agreement);
        Ok(outcome)
    }
}

impl CompareCohorts {
    /// The second cohort's matrix, sheet and design; `None` if it comes ranked.
    fn second_study(&self, job: &Job) -> Result<Option<Study>> {
        let (inputs, mut study) = (&job.recipe.inputs, job.study());
        if !inputs.second_ranks.is_empty() {
            return Ok(None);
        } else if inputs.second_expression.is_empty()
            && inputs.second_samples.is_empty()
            && self.second_design.is_none()
        {
            return Err(Error::new(
                "There is no second cohort to compare with.",
                "Give the input \"second_ranks\". Or give what differs from the first cohort: \"second_expression\", \
                 \"second_samples\" or the option second_design.",
            ));
        }
        if !inputs.second_expression.is_empty() {
            (study.input, study.expression) = ("second_expression", inputs.second_expression.clone());
        }
        if !inputs.second_samples.is_empty() {
            (study.samples, study.labels) = (inputs.second_samples.clone(), Default::default());
        }
        Ok(Some(Study { spec: self.second_design.clone().or(study.spec.take()), ..study }))
    }
}

async fn second_source(job: &mut Job<'_>, study: Option<Study>, takes: Takes) -> Result<RankingSource> {
    Ok(match study {
        Some(study) => RankingSource::Expression(
            "second_expression",
            job.cohort_of(&study, &job.recipe.prepare.clone(), takes).await?,
        ),
        None => RankingSource::Ranks("second_ranks", job.recipe.inputs.second_ranks.clone()),
    })
}

/// Scores one cohort, naming it in every note and refusal.
async fn score(
    job: &mut Job<'_>,
    number: usize,
    make: impl AsyncFnOnce(&mut Job<'_>) -> Result<Consensus>,
) -> Result<Consensus> {
    let mut part = job.fork();
    let named = |text: &str| format!("Cohort {number}: {text}");
    let consensus = make(&mut part).await.map_err(|error| Error { cause: named(&error.cause), ..error })?;
    part.notes.iter().for_each(|note| job.notes.push(Note { level: note.level, text: named(&note.text) }));
    for mut table in part.input_tables {
        table.name.insert_str(0, if number == 2 { "second_" } else { "" });
        job.input_table(table);
    }
    job.memory_needed = job.memory_needed.max(part.memory_needed);
    Ok(consensus)
}
