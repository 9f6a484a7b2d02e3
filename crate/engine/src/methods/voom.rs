//! The method `voom`: which genes differ, for read counts, by a weighted linear model.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Scope, Table,
    figure::{Axis, Chart, Figure, Layer, Names, Paint},
};

use crate::{
    methods::method::Method,
    models::differential::{
        Calling, Tested,
        figures::add_gene_results,
        model::{Fitted, GeneModel},
        voom::VoomOptions,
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

/// Tests each gene with a linear model on log counts, weighting each value by the precision of its count.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Voom {
    #[serde(flatten)]
    options: VoomOptions,
    #[serde(flatten)]
    calling: Calling,
}

impl Method for Voom {
    const ABOUT: About = About {
        name: "voom",
        title: "limma-voom",
        question: "Which genes differ between groups?",
        needs: &[&[Need::Counts, Need::Variable]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Counts).await?;
        let (design, model) = (cohort.design_for(Tests::Joint, &mut job.notes)?, GeneModel::Voom(self.options));
        let fitted = model.fit(job, &cohort, &design).await?;
        let genes = cohort.expression.genes.clone();
        let tested = Rc::new(Tested::new(Unit::Gene, genes, &design, fitted.effects.clone(), self.calling));

        let mut outcome = Outcome::new(tested.summary());
        outcome.table(tested.table(|table| table));
        let voom = fitted.voom().expect("the model is voom");
        let samples = Table::new("samples", "Each sample's normalisation").text("sample", &voom.log_cpm.samples);
        outcome.table(
            samples.numbers("library_size", voom.library_sizes.clone()).numbers("norm_factor", voom.factors.clone()),
        );
        add_gene_results(&mut outcome, &tested, &fitted.log_values(&cohort, &design), &design);
        outcome.figure(("mean_variance", "Mean-variance trend", Scope::Overview), &fitted, |fitted, _| trend(fitted));
        model.describe(&mut outcome, &design);
        outcome.methods(self.calling.methods(), &[FDR]);
        Ok(outcome)
    }
}

fn trend(fitted: &Fitted) -> Figure {
    let voom = fitted.voom().expect("the model is voom");
    let (x, y): (Vec<f64>, Vec<f64>) = voom.trend.curve.points().iter().copied().unzip();
    let genes = Layer::points(voom.levels.clone(), voom.trend.spreads.clone()).names(Names::genes(&voom.log_cpm.genes));
    let chart = Chart::new("Mean log2 count", Axis::linear("√ residual standard deviation").including(0.0))
        .layer(genes.colours(Paint::MUTED))
        .layer(Layer::line(x, y).weight(1.5));
    let caption = "Each point is a gene, and the curve gives the weights. It should fall from left to right; a hook at the \
                   left end means that genes with almost no reads remain, which the step filter_counts removes.";
    Figure::new("Mean-variance trend", caption, chart)
}
