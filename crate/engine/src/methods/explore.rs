//! The method `explore`: a first look at the samples, for any species and without gene sets.
//!
//! It reads at most `max_samples` columns. Its time is linear in those, but for their correlations and their tree, which
//! are quadratic.

mod associations;
mod coverage;
mod figures;
mod findings;
mod likeness;
mod values;

use std::rc::Rc;

use associations::Associations;
use coverage::Coverage;
use likeness::Likeness;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Columns;
use setwise_report::{
    Error, Result, Table,
    words::{count, grouped},
};

use crate::{
    methods::method::Method,
    plots::sample_pca::{SamplePca, USUAL_GENES},
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::cohort::Cohort,
};

/// Shows how the samples relate to each other and to the sample sheet, and finds outliers and copies.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Explore {
    /// How many genes, those of greatest variance, give the principal components.
    #[schemars(range(min = 2, max = 20_000))]
    genes: usize,
    /// With more samples or cells than this, so many are drawn at random.
    #[schemars(range(min = 10, max = 5000))]
    max_samples: usize,
}

impl Default for Explore {
    fn default() -> Self {
        Self { genes: USUAL_GENES, max_samples: 1000 }
    }
}

/// All that was found.
struct Exploration {
    /// The sheet of all the samples that were read.
    cohort: Cohort,
    coverage: Coverage,
    /// Those of them that have any value. The rest of the fields know only these.
    placed: Vec<usize>,
    pca: SamplePca,
    /// Single cells are too noisy to be compared one with another.
    likeness: Option<Likeness>,
    associations: Associations,
}

impl Method for Explore {
    const ABOUT: About = About {
        name: "explore",
        title: "First look",
        question: "How do my samples relate to each other, and is any an outlier or a copy?",
        needs: &[&[Need::Expression]],
        uses: &[Need::Samples, Need::Variable],
    };

    const TAKES_EVERY_GROUP: bool = true;
    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let all = job.cells().await?;
        let samples = all.selected.len().min(self.max_samples) as f64;
        job.reserve(samples * (3.0 * all.names.expression.genes.len() as f64 + 3.0 * samples))?;
        let cohort = all.at_most(job, self.max_samples)?;
        let coverage = Coverage::new(&cohort.expression);
        let placed = coverage.samples_with_values();
        if placed.is_empty() {
            return Err(Error::new(
                "Every value of the matrix is zero or missing.",
                "Check that this is the right file.",
            ));
        }
        let (logged, how) = values::on_log_scale(job, &cohort, &placed).await?;
        let pca = SamplePca::new(&logged, self.genes);
        let likeness = (cohort.columns == Columns::Samples).then(|| Likeness::new(&logged.expression)).flatten();
        let associations = Associations::new(&pca, &coverage.select(&placed));
        let cohort = cohort.select(&[], &(0..cohort.sheet.samples.len()).collect::<Vec<_>>());
        let found = Rc::new(Exploration { cohort, coverage, placed, pca, likeness, associations });

        let noun = found.cohort.columns.noun();
        let mut subject = count(found.cohort.sheet.samples.len(), noun);
        if all.selected.len() > found.cohort.sheet.samples.len() {
            subject = format!("{subject} drawn at random from {}", grouped(all.selected.len()));
            job.notes.info(format!("Only {subject} were looked at. The option max_samples sets their number."));
        }
        let (mut outcome, marked) = findings::outcome(&found, &subject);
        found.add_tables(&mut outcome);
        figures::add(&mut outcome, &found, marked);
        let sentences = format!(
            "{how} Principal components of the {subject} were found on the {} of greatest variance, centred but not scaled.",
            count(found.pca.genes, "gene")
        );
        outcome.methods(sentences.trim_start(), &[]);
        if let Some(likeness) = &found.likeness {
            outcome.methods(likeness.describe(), &[]);
        }
        Ok(outcome)
    }
}

impl Exploration {
    /// The values of the placed samples, with NaN for the others.
    fn of_all(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut all = vec![f64::NAN; self.cohort.sheet.samples.len()];
        self.placed.iter().zip(values).for_each(|(&sample, value)| all[sample] = value);
        all
    }

    fn add_tables(&self, outcome: &mut Outcome) {
        let names = &self.pca.cohort.sheet.samples;
        let table =
            Table::new("samples", "Each sample's coverage and position").text("sample", &self.cohort.sheet.samples);
        let mut table = self.coverage.add_columns(table);
        if let Some(likeness) = &self.likeness {
            let mut nearest = vec![None; self.cohort.sheet.samples.len()];
            self.placed
                .iter()
                .zip(&likeness.nearest)
                .for_each(|(&sample, other)| nearest[sample] = other.map(|it| &names[it]));
            table = table.optional_text("nearest", nearest).numbers("nearest_distance", self.of_all(likeness.gaps()));
        }
        let found = &self.pca.found;
        for (number, scores) in (1..).zip(found.scores.rows()) {
            table = table.numbers(&format!("pc{number}"), self.of_all(scores.iter().copied()));
        }
        outcome.table(table);
        let components = 0..found.scores.nrows();
        outcome.table(
            Table::new("components", "Each principal component's share of the variance")
                .text("component", components.clone().map(|component| format!("PC{}", component + 1)))
                .numbers("variance_share", components.map(|component| found.share(component))),
        );
        outcome.table(self.associations.table());
        if let Some(likeness) = &self.likeness {
            let table = Table::new("correlations", "Pearson's correlation between the samples").text("sample", names);
            outcome.table(table.matrix(names, likeness.correlations.view()));
        }
    }
}
