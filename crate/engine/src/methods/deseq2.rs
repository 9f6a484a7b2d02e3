//! The method `deseq2`: which genes differ, for read counts, by a negative binomial model.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Notes, Result, Scope, Table,
    figure::{Axis, Chart, Figure, Layer, Names, Paint},
    words::{count, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, describe::sorted};

use crate::{
    methods::method::Method,
    models::differential::{
        Calling, Effects, Tested,
        deseq2::{
            Deseq2Options,
            filtering::{FILTERING, least_mean},
        },
        figures::add_gene_results,
        model::{Fitted, GeneModel},
    },
    plots::Unit,
    run::{
        about::{About, Need},
        citations::FDR,
        job::Job,
        outcome::Outcome,
    },
    study::{design::Tests, prepare::Takes},
};

/// Tests each gene with a negative binomial model, shrinking the dispersions towards a trend.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Deseq2 {
    #[serde(flatten)]
    options: Deseq2Options,
    #[serde(flatten)]
    calling: Calling,
}

impl Method for Deseq2 {
    const ABOUT: About = About {
        name: "deseq2",
        title: "DESeq2",
        question: "Which genes differ between groups?",
        needs: &[&[Need::Counts, Need::Variable]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Counts).await?;
        let (design, model) = (cohort.design_for(Tests::Joint, &mut job.notes)?, GeneModel::Deseq2(self.options));
        let fitted = model.fit(job, &cohort, &design).await?;
        let genes = cohort.expression.genes.clone();
        let mut tested = Tested::new(Unit::Gene, genes, &design, fitted.effects.clone(), self.calling);
        if self.options.independent_filtering {
            tested.p_adjusted = adjust_filtered(&tested.effects, self.calling.alpha, &mut job.notes);
        }
        let (tested, log_values) = (Rc::new(tested), fitted.log_values(&cohort, &design));

        let mut outcome = Outcome::new(tested.summary());
        let detail = fitted.deseq2().expect("the model is DESeq2");
        let dispersions = tested.order.iter().map(|&gene| detail.dispersions[gene]);
        outcome.table(tested.table(|table| table).numbers("dispersion", dispersions));
        let samples = Table::new("samples", "Each sample's normalisation").text("sample", &log_values.sheet.samples);
        outcome.table(samples.numbers("size_factor", detail.size_factors.clone()));
        add_gene_results(&mut outcome, &tested, &log_values, &design);
        outcome.figure(("dispersions", "Dispersions", Scope::Overview), &(fitted, tested), |(fitted, tested), _| {
            dispersion_plot(fitted, &tested.names)
        });
        model.describe(&mut outcome, &design);
        if self.options.independent_filtering {
            outcome.methods(format!("Genes with few reads were filtered independently ({FILTERING})."), &[FILTERING]);
        }
        outcome.methods(self.calling.methods(), &[FDR]);
        Ok(outcome)
    }
}

/// Adjusted p-values over just the genes that independent filtering keeps.
fn adjust_filtered(effects: &Effects, alpha: f64, notes: &mut Notes) -> Vec<f64> {
    let cut = least_mean(&effects.mean, &effects.p, alpha);
    let genes = || effects.p.iter().zip(&effects.mean);
    notes.info(match genes().filter(|(p, mean)| !p.is_nan() && **mean < cut).count() {
        0 => "Independent filtering kept every gene that has reads.".into(),
        low => format!(
            "Independent filtering left {} with a mean normalised count below {} without an adjusted p.",
            count(low, "gene"),
            rounded(cut)
        ),
    });
    benjamini_hochberg(&genes().map(|(&p, &mean)| if mean < cut { f64::NAN } else { p }).collect::<Vec<_>>())
}

fn dispersion_plot(fitted: &Fitted, genes: &[String]) -> Figure {
    let (detail, means) = (fitted.deseq2().expect("the model is DESeq2"), &fitted.effects.mean);
    let points = |values: &[f64]| Layer::points(means.clone(), values.to_vec()).names(Names::genes(genes)).weight(0.7);
    let along = sorted(means.iter().copied().filter(|&mean| mean > 0.0));
    let trend = detail.trend.map(|trend| Layer::line(along.clone(), along.iter().map(|&mean| trend.at(mean))));
    let chart = Chart::new(Axis::log("Mean normalised count"), Axis::log("Dispersion"))
        .layer(points(&detail.own_dispersions).colours(Paint::MUTED).legend("gene alone"))
        .layer(points(&detail.dispersions).legend("final"))
        .layers(trend.map(|line| line.colours(Paint::UP).weight(1.5).legend("trend")));
    let caption = "Each gene's own estimate is shrunk towards the trend, unless it lies far above. Genes along the \
         bottom vary no more than Poisson noise.";
    Figure::new("Dispersions", caption, chart)
}
