//! The method `prepare`: shows and exports the prepared matrix.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Scope, Table,
    figure::{Axis, Chart, Figure, Layer, Names, Summary},
    words::{count, rounded},
};
use setwise_stats::describe::sorted;

use crate::{
    methods::method::Method,
    plots::{
        sample_pca::{SamplePca, USUAL_GENES},
        samples::{pick_colours, sample_bars},
        summary,
    },
    recipe::steps::Step,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
        picker::Picker,
    },
    study::{
        cohort::Cohort,
        prepare::{self, Takes, filter::interquartile_ranges, scale::by_sample},
    },
};

/// Applies the recipe's steps, and gives the matrix with figures that check it.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Prepare {}

impl Method for Prepare {
    const ABOUT: About = About {
        name: "prepare",
        title: "Prepared matrix",
        question: "What do my data look like after filtering and normalising?",
        needs: &[&[Need::Expression]],
        uses: &[Need::Samples, Need::Lengths],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let filtered = spreads_at_filter(job).await?;
        let cohort = job.cohort(Takes::Any).await?;
        let values = &cohort.expression;
        job.reserve(values.stored().len() as f64 + 2.0 * values.genes.len() as f64 * values.samples.len() as f64)?;
        let spreads = match filtered {
            Some(spreads) => spreads,
            None => (interquartile_ranges(job.runner(), values).await?, None),
        };
        let input = job.raw_cohort(&job.study()).await?;

        let (genes, samples) = (count(values.genes.len(), cohort.row_noun()), count(values.samples.len(), "sample"));
        let mut outcome = Outcome::new(format!(
            "The prepared matrix has {genes} and {samples}, from {} and {} read.",
            count(input.expression.genes.len(), "row"),
            count(input.expression.samples.len(), "sample")
        ));
        let table = Table::new("expression", "The prepared matrix").text("gene", &values.genes);
        outcome.table(table.matrix(&values.samples, values.dense().view()));
        let logged = on_log_scale(job, &cohort).await;
        outcome.figure(("pca", "Sample PCA", Scope::Overview), &logged, sample_pca);
        if input.expression.scale == setwise_data::Scale::Counts {
            outcome.figure(("library_sizes", "Library sizes", Scope::Overview), &input, library_sizes);
        } else {
            outcome.figure(("library_sizes", "Values by sample", Scope::Overview), &cohort, distributions);
        }
        outcome.figure(("iqr", "IQR distribution", Scope::Overview), &Rc::new(spreads), |spreads, _| {
            spread_distribution(&spreads.0, spreads.1)
        });
        Ok(outcome)
    }
}

/// The interquartile ranges of the matrix that enters `filter_iqr`, and the cut, if the recipe has that step.
async fn spreads_at_filter(job: &Job<'_>) -> Result<Option<(Vec<f64>, Option<f64>)>> {
    for (index, step) in job.recipe.prepare.iter().enumerate() {
        if let Step::FilterIqr(filter) = step {
            let entering = job.fork().cohort_of(&job.study(), &job.recipe.prepare[..index], Takes::Any).await?;
            let spreads = interquartile_ranges(job.runner(), &entering.expression).await?;
            let cut = filter.cut(&spreads);
            return Ok(Some((spreads, Some(cut))));
        }
    }
    Ok(None)
}

/// The values on a log scale, or why they cannot be converted.
async fn on_log_scale(job: &Job<'_>, cohort: &Cohort) -> Result<Cohort> {
    if cohort.expression.scale == setwise_data::Scale::Log {
        return Ok(cohort.clone());
    }
    prepare::apply(&mut job.fork(), cohort.clone(), &[], Takes::UnfilteredLog).await
}

fn sample_pca(cohort: &Result<Cohort>, picker: &mut Picker) -> Figure {
    match cohort {
        Ok(cohort) => SamplePca::new(cohort, USUAL_GENES).figure(&[], picker),
        Err(error) => Figure::empty("Sample PCA", error.to_string()),
    }
}

fn library_sizes(input: &Cohort, picker: &mut Picker) -> Figure {
    let chart = sample_bars(input, &input.expression.column_sums(), "Reads", picker);
    Figure::new("Library sizes", "Each sample's reads before any step. A far smaller library may have failed.", chart)
}

fn distributions(cohort: &Cohort, picker: &mut Picker) -> Figure {
    let boxes =
        Layer::boxes(by_sample(&cohort.expression, |values| Summary { outliers: Vec::new(), ..summary(values) }));
    let chart = Chart::new(Names::samples(&cohort.expression.samples), "Prepared value");
    let caption = "Boxes span the quartiles of each sample's values; those beyond the whiskers are not drawn. After \
                   normalisation, the boxes should be level.";
    Figure::new("Values by sample", caption, chart.layer(boxes.colours(pick_colours(cohort, picker))))
}

fn spread_distribution(spreads: &[f64], cut: Option<f64>) -> Figure {
    let spreads = sorted(spreads.iter().copied());
    let shares = (1..=spreads.len()).map(|rows| rows as f64 / spreads.len() as f64);
    let chart = Chart::new("Interquartile range", Axis::linear("Cumulative share of rows").range(0.0, 1.0))
        .layer(Layer::line(spreads.clone(), shares))
        .layers(cut.map(|cut| Layer::vertical(cut).dashed().labels([(0, format!("cut at {}", rounded(cut)))])));
    let caption = match cut {
        Some(_) => {
            "The rows that enter the step filter_iqr. Those to the left of the dashed line vary little and are dropped."
        }
        None => "The rows of the prepared matrix. The step filter_iqr would drop those at the left, which vary little.",
    };
    Figure::new("IQR distribution", caption, chart)
}
