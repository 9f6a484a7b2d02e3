//! The method `limma`: which genes differ, for values on a log scale.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::Result;

use crate::{
    methods::method::Method,
    models::differential::{Calling, Tested, figures::add_gene_results, limma::LimmaOptions, model::GeneModel},
    run::{
        about::{About, Need},
        citations::FDR,
        job::Job,
        outcome::Outcome,
    },
    study::{design::Tests, prepare::Takes},
};

/// Tests each gene with a linear model, shrinking the variances towards a common prior.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Limma {
    #[serde(flatten)]
    options: LimmaOptions,
    #[serde(flatten)]
    calling: Calling,
}

impl Method for Limma {
    const ABOUT: About = About {
        name: "limma",
        title: "limma",
        question: "Which genes differ between groups?",
        needs: &[&[Need::LogExpression, Need::Variable]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Log).await?;
        let design = cohort.design_for(Tests::Joint, &mut job.notes)?;
        let model = GeneModel::Limma(self.options);
        let effects = model.fit(job, &cohort, &design).await?.effects.clone();
        let tested = Rc::new(Tested::of_genes(&cohort, &design, effects, self.calling));

        let mut outcome = Outcome::new(tested.summary());
        outcome.table(tested.table(|table| table));
        add_gene_results(&mut outcome, &tested, &cohort, &design);
        model.describe(&mut outcome, &design);
        outcome.methods(self.calling.methods(), &[FDR]);
        Ok(outcome)
    }
}
