//! The method `aneuploidy`: samples in which a whole chromosome is expressed as if it had been gained or lost (Oron,
//! Jiang and Gentleman 2008). It is linear in the matrix, and in the simulations times the samples.

mod calls;
mod figures;
mod profile;

use std::rc::Rc;

use calls::Calls;
use ndarray::{Array2, Axis};
use profile::Profile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Action, Error, Finding, Result, Scope,
    words::{count, grouped, listed},
};
use setwise_stats::describe::median;

use crate::{
    methods::method::Method,
    models::options::{ANY_SIZE, SizeOptions},
    run::{
        about::{About, Need},
        citations::{Citation, FDR, ORON},
        job::Job,
        outcome::Outcome,
    },
    study::{bands::BandLibrary, cohort::Cohort, prepare::Takes, responses::Responses, sets::Sets},
};

const LEAST_SAMPLES: usize = 10;

const HUBER: Citation = Citation { short: "Huber 1981", reference: "Huber PJ (1981). Robust Statistics. Wiley." };

/// Flags the samples that are outliers in the expression of a whole chromosome.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Aneuploidy {
    /// First subtract each sample's median. Without that, offsets between samples hide nearly every call.
    center: bool,
    /// The minimum relative difference from the median sample for a gain or a loss.
    #[schemars(range(min = 0, max = 1))]
    min_change: f64,
    /// How many data sets without outliers make the reference distribution.
    #[schemars(range(min = 1, max = 1_000_000))]
    simulations: usize,
    #[serde(flatten)]
    sizes: SizeOptions<5, ANY_SIZE>,
}

impl Default for Aneuploidy {
    fn default() -> Self {
        Self { center: true, min_change: 1.0 / 6.0, simulations: 10_000, sizes: SizeOptions::default() }
    }
}

/// Each chromosome's expression in each sample.
struct Chromosomes {
    /// In genome order, so that Y is last if it is there.
    sets: Sets,
    /// Chromosomes by samples: the genes' mean value, and their set residual.
    means: Array2<f64>,
    residuals: Array2<f64>,
    /// The median over the genes of their means.
    median_gene: f64,
}

impl Method for Aneuploidy {
    const ABOUT: About = About {
        name: "aneuploidy",
        title: "Suspected aneuploidy",
        question: "Has a sample gained or lost a whole chromosome?",
        needs: &[&[Need::LogExpression]],
        uses: &[Need::Samples, Need::Variable, Need::Cytobands],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Log).await?;
        if cohort.sheet.samples.len() < LEAST_SAMPLES {
            let cause =
                format!("Outliers cannot be detected among only {}.", count(cohort.sheet.samples.len(), "sample"));
            return Err(Error::new(cause, format!("Use at least {LEAST_SAMPLES}.")));
        }
        let design = cohort.optional_design(&mut job.notes)?;
        let chromosomes = self.chromosomes(job, &cohort).await?;
        let calls = Rc::new(Calls::new(job, &chromosomes, &cohort.sheet.samples, self).await?);
        let profile = Rc::new(Profile::new(&cohort, &design, &chromosomes)?);
        job.notes.info(
            "These changes are only suspected, because they come from expression and not from DNA. A \
             change that most samples share cannot be seen.",
        );

        let mut outcome = summary(&calls);
        outcome.table(calls.table());
        outcome.table(calls.by_chromosome(&chromosomes.sets));
        outcome.table(profile.table());
        outcome.figure(
            ("map", "Gains and losses", Scope::Overview),
            &(calls, cohort.clone()),
            |(calls, cohort), picker| figures::map(calls, cohort, picker),
        );
        outcome.figure(
            ("profile", "Chromosome profile", Scope::Overview),
            &(profile, cohort),
            |(profile, cohort), picker| figures::profile(profile, cohort, picker),
        );
        let sentences = format!(
            "{}Each chromosome's set residual ({ORON}) was standardised over the samples by Huber's proposal 2 ({HUBER}) \
             and compared with {} without outliers. A gain or loss was suspected at a false discovery rate of 0.2 \
             ({FDR}) if the chromosome's mean expression also differed from the median sample's by {:.1}%.",
            if self.center { "Samples were centred on their medians. " } else { "" },
            count(self.simulations, "simulated data set"),
            100.0 * self.min_change
        );
        outcome.methods(sentences, &[ORON, HUBER, FDR]);
        Ok(outcome)
    }
}

impl Aneuploidy {
    async fn chromosomes(&self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Chromosomes> {
        let samples: Vec<usize> = (0..cohort.sheet.samples.len()).collect();
        let mut responses = Responses::new(job, cohort, &samples, 2.0)?;
        if self.center {
            responses.values -= &responses.values.map_axis(Axis(0), |sample| median(sample.iter().copied()));
        }
        responses.retain_studentizable(&mut job.notes)?;
        let limits = self.sizes.limits();
        let mut sets = Sets::default();
        for set in job.band_sets(BandLibrary::Chromosomes, &responses.genes, limits.min).await?.sets {
            sets.push(set.name, set.members);
        }
        let sets = sets.within(limits, &mut job.notes)?;
        let [mut means, mut residuals] = [(); 2].map(|()| Array2::zeros((sets.len(), samples.len())));
        for (set, members) in sets.members.iter().enumerate() {
            let genes = responses.select(&members.iter().map(|&gene| gene as usize).collect::<Vec<_>>());
            means.row_mut(set).assign(&genes.values.mean_axis(Axis(0)).unwrap_or_default());
            residuals.row_mut(set).assign(&ndarray::aview1(&genes.set_residuals()));
        }
        let median_gene = median(responses.values.mean_axis(Axis(1)).unwrap_or_default());
        Ok(Chromosomes { sets, means, residuals, median_gene })
    }
}

/// The outcome with its summary, and a finding for each of the samples with most calls.
fn summary(calls: &Calls) -> Outcome {
    let all = count(calls.samples.len(), "sample");
    let mut samples = calls.samples_called();
    let Some((chromosome, change, times)) = calls.commonest() else {
        return Outcome::new(format!("None of {all} appears to have gained or lost a whole chromosome."));
    };
    let mut outcome = Outcome::new(format!(
        "A whole chromosome is suspected to be gained or lost in {} of {all}. The most common is the {change} of \
         {chromosome}, in {}.",
        grouped(samples.len()),
        grouped(times)
    ));
    samples.sort_by_key(|&sample| std::cmp::Reverse(calls.of_sample(sample).count()));
    for &sample in samples.iter().take(3) {
        let changes = ["gain", "loss"].into_iter().zip(["gained", "lost"]).filter_map(|(change, verb)| {
            let names = listed(calls.of_sample(sample).filter(|call| call.1 == change).map(|call| call.0));
            (!names.is_empty()).then(|| format!("{verb} {names}"))
        });
        let name = &calls.samples[sample];
        let text = format!("Sample {name} may have {}.", changes.collect::<Vec<_>>().join(", and "));
        outcome.finding(Finding { text, figure: Some("map".into()), actions: vec![Action::LeaveOut(name.clone())] });
    }
    outcome
}
