//! The methods `gsva`, `ssgsea` and their kind: a score for each set in each sample, and a test on the scores.

pub(super) mod groups;
mod ranks;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Scope,
    figure::{Axis, Chart, Figure, Layer},
    words::count,
};
use setwise_stats::smooth::density;

use crate::{
    methods::method::Method,
    models::{
        described,
        differential::{Calling, Tested, figures::volcano, limma, means},
        scores::{Scorer, Scores, score, split},
    },
    plots::{
        Unit,
        heatmap::{Clustered, most_variable},
        profiles::by_design,
    },
    recipe::steps::Step,
    run::{
        about::About,
        citations::{FDR, LIMMA},
        job::Job,
        outcome::Outcome,
    },
    study::{
        cohort::{Cohort, sheet_column},
        derived,
        design::Tests,
    },
};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, bound = "")]
#[schemars(bound = "S: Scorer")]
pub(crate) struct Scoring<S: Scorer> {
    #[serde(flatten)]
    pub scorer: S,
    #[serde(flatten)]
    pub calling: Calling,
    /// In the test on the scores, let the prior variance depend on the mean score.
    trend: bool,
    /// A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means.
    summarize_by: Option<String>,
}

impl<S: Scorer> Method for Scoring<S> {
    const ABOUT: About = S::ABOUT;
    const DESCRIBES_DERIVED_GROUPS: bool = true;

    fn advised_for_counts() -> Vec<Step> {
        S::advised_for_counts()
    }

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(self.scorer.takes()).await?;
        let design = cohort.has_variable().then(|| cohort.design_for(Tests::Joint, &mut job.notes)).transpose()?;
        let grouping = self.summarize_by.as_ref().map(|name| sheet_column(&cohort.sheet, name)).transpose()?;
        let scores = score(&mut self.scorer, job, &cohort).await?;
        if let Some(circular) = derived::circular(&job.recipe) {
            return described::of_scores(job, &cohort, &scores, circular);
        }
        let matrix = &scores.cohort.expression;
        let test = |design| {
            let effects = limma::test(matrix, design, self.trend, &mut job.notes)?;
            Result::Ok(Rc::new(Tested::new(Unit::Set, matrix.genes.clone(), design, effects, self.calling)))
        };
        let tested = design.as_ref().map(test).transpose()?;
        let leading =
            tested.as_ref().map_or_else(|| most_variable(matrix, 1).pop().unwrap_or(0), |tested| tested.order[0]);

        let mut outcome =
            Outcome::new(tested.as_ref().map_or_else(|| summary(&scores, leading), |tested| tested.summary()));
        outcome.methods(&scores.methods.0, &[scores.methods.1]);
        if let Some((tested, design)) = tested.as_ref().zip(design.as_ref()) {
            outcome.table(tested.table(|table| table.counts("size", scores.sets.sizes())));
            outcome.calls = Some(tested.calls());
            means::add(&mut outcome, tested, tested.called(), design, matrix);
            outcome.methods(limma::methods("set's score", design, self.trend), &[LIMMA]);
            outcome.methods(self.calling.methods(), &[FDR]);
        }
        // The scores may have been kept from a run with another design, so figures take this run's.
        let cohort = cohort.with_values(Rc::clone(matrix), "scores");
        if let Some(column) = grouping {
            outcome.table(groups::table(&cohort, column)?);
        }
        outcome.table(scores.table("scores"));
        let called = tested.as_ref().map_or_else(Vec::new, |tested| tested.called());
        outcome.table(Clustered::leading(matrix, Unit::Set, &called).table());

        let title = format!("{}s", scores.label);
        outcome.figure(("heatmap", "Heatmap", Scope::Overview), &cohort, move |cohort, picker| {
            Clustered::pick_sets(&cohort.expression, &called, picker).figure(cohort, &title, picker)
        });
        if let Some(tested) = tested.as_ref().filter(|tested| !tested.is_joint()) {
            outcome.figure(("volcano", "Volcano", Scope::Overview), tested, |tested, picker| volcano(tested, picker));
        }
        if !cohort.sheet.columns.is_empty() {
            let name = self.summarize_by.clone();
            outcome.figure(("group_means", "Means by group", Scope::Overview), &cohort, move |cohort, picker| {
                groups::figure(cohort, name.as_deref(), picker)
            });
        }
        let data = (cohort.clone(), scores.label.clone());
        outcome.figure(("density", "Score density", Scope::Overview), &data, |(cohort, label), _| {
            score_density(cohort, label)
        });
        outcome.figure(("set_by_group", "Scores by group", Scope::Set), &data, move |(cohort, label), picker| {
            let set = picker.set(&cohort.expression.genes, leading);
            let (chart, key) = by_design(cohort, &cohort.expression.row(set), label, picker);
            split::pick_offer(cohort, set, label, picker);
            Figure::new(&cohort.expression.genes[set], format!("The set's score in each sample. {key}"), chart)
        });
        ranks::add(&mut outcome, &scores, cohort, leading);
        Ok(outcome)
    }
}

fn summary(scores: &Scores, leading: usize) -> String {
    let matrix = &scores.cohort.expression;
    let scored = format!(
        "Scored {} in {}.",
        count(matrix.genes.len(), "set"),
        count(matrix.samples.len(), scores.cohort.columns.noun())
    );
    if matrix.samples.len() < 2 {
        scored
    } else {
        format!("{scored} {} varies most between them.", matrix.genes[leading])
    }
}

fn score_density(scores: &Cohort, label: &str) -> Figure {
    let (x, y): (Vec<f64>, Vec<f64>) = density(scores.expression.stored()).into_iter().unzip();
    if x.is_empty() {
        return Figure::empty("Score density", "The scores do not vary.");
    }
    let chart = Chart::new(label, Axis::linear("Density").including(0.0)).layer(Layer::area(x, y));
    Figure::new(
        "Score density",
        "All sets in all samples. A test on the scores works best if this distribution has one peak.",
        chart,
    )
}
