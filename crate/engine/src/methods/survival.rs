//! The method `survival`: Cox regression of the time to an event on each set's score.
//!
//! In many cohorts a random set of genes predicts the outcome too (Venet 2011). So a set is supported only if it also
//! does better than random sets of its size.

mod figures;
mod fits;
mod random;
mod tables;
mod words;

use std::rc::Rc;

use fits::SetFit;
use random::Chance;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::{Columns, OutcomeSpec};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    survival::{CurvePoint, FollowUp, kaplan_meier},
};

use crate::{
    methods::method::Method,
    models::{
        differential::USUAL_FDR,
        scores::{AnyScorer, Gsva, Scores, split::Split},
        verdict::Verdict,
    },
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::{
        cohort::Cohort,
        design::{Design, follow_up},
        prepare::Takes,
    },
};

const FEWEST_EVENTS: usize = 5;
/// With fewer events than this for each coefficient, estimates are unstable (Peduzzi 1995).
const EVENTS_PER_COEFFICIENT: usize = 10;

/// Finds the sets whose score goes with the time to an event, and does so more than random sets of genes do.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Survival {
    /// How the sets are scored in each sample, with that method's options.
    score: AnyScorer,
    /// How the samples are grouped by their scores, for the curves and the log-rank test.
    split: Split,
    /// The false discovery rate of the Cox models, and the level of the test against random sets.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// The number of random sets that each set is compared with.
    #[schemars(range(min = 1, max = 1_000_000))]
    permutations: usize,
    /// How many of the best sets have their curves in the table curves. Any set's curves can be drawn.
    curves: usize,
}

impl Default for Survival {
    fn default() -> Self {
        let score = AnyScorer::Gsva(Gsva::default());
        Self { score, split: Split::Median, alpha: USUAL_FDR, permutations: 1000, curves: 10 }
    }
}

/// The fitted samples and their outcomes.
struct Patients {
    design: Design,
    outcome: OutcomeSpec,
    follow_up: FollowUp,
}

/// All that was found. Each list has an entry for each set.
struct Prognosis {
    patients: Patients,
    scores: Rc<Scores>,
    /// The scores with this run's sheet.
    scored: Cohort,
    fits: Vec<SetFit>,
    p_adjusted: Vec<f64>,
    chance: Chance,
    /// The sets by p.
    order: Vec<usize>,
    split: Split,
    alpha: f64,
}

impl Method for Survival {
    const ABOUT: About = About {
        name: "survival",
        title: "Survival analysis",
        question: "Which pathways go with survival?",
        needs: &[&[Need::LogExpression, Need::Outcome, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        if job.recipe.design.as_ref().is_none_or(|design| design.outcome.is_none() || design.variable.is_some()) {
            return Err(Error::new(
                "A survival analysis needs a design with an \"outcome\", and without a \"variable\".",
                "Name the sheet's columns as \"outcome\": {\"time\": ..., \"event\": ...}. List any other column under \
                 \"covariates\".",
            ));
        }
        if job.metadata(&job.study()).await?.0.columns == Columns::Cells {
            return Err(Error::new(
                "A survival analysis needs a column for each patient, and these columns are single cells.",
                "Sum each patient's cells, and give that table.",
            ));
        }
        let cohort = job.cohort(Takes::Log).await?;
        let patients = Patients::new(&cohort, &mut job.notes)?;
        let scores = self.score.score(job, &cohort).await?;
        let fits = fits::of_sets(job.runner(), &scores.cohort.expression, &patients, self.split).await?;
        let chance = random::test(job, &cohort.expression, &scores, &patients, self.permutations, self.alpha).await?;

        let p: Vec<f64> = fits.iter().map(SetFit::p).collect();
        let prognosis = Rc::new(Prognosis {
            scored: cohort.with_values(Rc::clone(&scores.cohort.expression), "scores"),
            p_adjusted: benjamini_hochberg(&p),
            order: scores.sets.by_p(&p),
            patients,
            scores,
            fits,
            chance,
            split: self.split,
            alpha: self.alpha,
        });
        let mut outcome = words::outcome(&prognosis, self.permutations, &mut job.notes);
        outcome.table_of_tests(tables::sets(&prognosis), Some(("Log hazard ratio", "effect")));
        if let Some(calls) = &mut outcome.calls {
            calls.is_called = prognosis.order.iter().map(|&set| prognosis.verdict(set) == Verdict::Supported).collect();
        }
        outcome.table(tables::curves(&prognosis, self.curves));
        outcome.table(prognosis.scores.table("scores"));
        figures::add(&mut outcome, &prognosis);
        Ok(outcome)
    }
}

impl Patients {
    fn new(cohort: &Cohort, notes: &mut Notes) -> Result<Self> {
        let design = cohort.any_design(notes)?;
        let outcome = cohort.spec.as_ref().and_then(|spec| spec.outcome.clone()).unwrap_or_default();
        let follow_up = follow_up::read(&cohort.sheet, &outcome, &design)?;
        let events = follow_up.event_count();
        let coefficients = design.model.covariates.len() + 1;
        if events < FEWEST_EVENTS.max(coefficients) {
            return Err(Error::new(
                format!(
                    "Among the {}, {} has {}, and a model of {} needs at least {}.",
                    count(design.samples.len(), "fitted sample"),
                    outcome.event,
                    count(events, "event"),
                    count(coefficients, "coefficient"),
                    FEWEST_EVENTS.max(coefficients)
                ),
                "Check which values mean an event (event_value), add patients, or adjust for fewer covariates.",
            ));
        } else if events < EVENTS_PER_COEFFICIENT * coefficients {
            notes.warn(format!(
                "There are {} for {}. With under {EVENTS_PER_COEFFICIENT} events for each coefficient, hazard ratios are \
                 unstable.",
                count(events, "event"),
                count(coefficients, "coefficient")
            ));
        }
        if let Some(column) = design.blocking().filter(|_| design.pair.is_none()) {
            notes.info(format!("The covariate {column} has many levels, so they were taken as strata."));
        }
        Ok(Self { design, outcome, follow_up })
    }

    /// `, adjusted for age, stratified by site`, or nothing.
    fn adjustment(&self) -> String {
        let strata = self.design.blocking();
        let covariates = listed(self.design.terms().into_iter().filter(|&term| Some(term) != strata));
        let adjusted = if covariates.is_empty() { covariates } else { format!(", adjusted for {covariates}") };
        adjusted + &strata.map_or_else(String::new, |column| format!(", stratified by {column}"))
    }
}

impl Prognosis {
    fn names(&self) -> &[String] {
        &self.scores.sets.names
    }

    /// 1 if the test against random sets points the other way than the model does.
    fn p_random(&self, set: usize) -> f64 {
        match self.fits[set].fit {
            Some(fit) if fit.raises_hazard == (self.chance.statistics[set] > 0.0) => self.chance.p[set],
            Some(_) => 1.0,
            None => f64::NAN,
        }
    }

    fn verdict(&self, set: usize) -> Verdict {
        match [self.p_adjusted[set], self.p_random(set)].map(|p| p <= self.alpha) {
            [true, true] => Verdict::Supported,
            [true, false] => Verdict::Generic,
            [false, _] => Verdict::None,
        }
    }

    /// The sets with this verdict, by p.
    fn with_verdict(&self, verdict: Verdict) -> Vec<usize> {
        self.order.iter().copied().filter(|&set| self.verdict(set) == verdict).collect()
    }

    /// Each fitted sample's group by a set's score. One without a score is in none.
    fn groups(&self, set: usize, split: Split) -> Vec<usize> {
        split.groups(&self.patients.design.gather(&self.scored.expression.row(set)))
    }

    /// The curve of each of the first `count` groups that has a sample, with the group's index.
    fn curves(&self, groups: &[usize], count: usize) -> Vec<(usize, Vec<CurvePoint>)> {
        let curve = |group: usize| {
            let samples: Vec<usize> = (0..groups.len()).filter(|&sample| groups[sample] == group).collect();
            (group, kaplan_meier(&self.patients.follow_up.select(&samples)))
        };
        (0..count).map(curve).filter(|curve| !curve.1.is_empty()).collect()
    }
}
