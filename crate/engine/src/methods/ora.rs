//! The methods `ora` and `goseq`: which sets hold more of a list's genes than chance would give.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, Scope};

use crate::{
    methods::method::Method,
    models::{
        lists::{
            figures::add_figures,
            fisher::Fisher,
            length::{Bias, Goseq as Tests},
            source::ListOptions,
        },
        options::Auto,
    },
    run::{
        about::{About, Need},
        citations::FDR,
        job::Job,
        outcome::Outcome,
    },
};

/// Tests whether a list contains more of a set's genes than a random list would, by Fisher's exact test.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Ora {
    /// Test the genes that go up and those that go down separately. Auto does so whenever the genes have directions.
    signed: Auto<bool>,
    #[serde(flatten)]
    list: ListOptions,
}

impl Method for Ora {
    const ABOUT: About = About {
        name: "ora",
        title: "Over-representation",
        question: "What is in my gene list?",
        needs: &[
            &[Need::Genes, Need::Sets],
            &[Need::Ranks, Need::Sets],
            &[Need::Expression, Need::Variable, Need::Sets],
        ],
        uses: &[Need::Universe],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let listed = self.list.list(job).await?;
        let (universe, has_directions) = (&listed.universe, !listed.universe.calls.is_empty());
        if self.signed == Auto::Given(true) && !has_directions {
            job.notes.info("These genes have no directions, so the test is unsigned.");
            self.signed = Auto::Given(false);
        }
        let signed = self.signed.settle(|| has_directions);
        let tests = Rc::new(if signed { Fisher::signed(universe) } else { Fisher::unsigned(universe) });

        let mut outcome = Outcome::new(tests.enriched.summary());
        outcome.table_of_tests(tests.table(), None);
        outcome.table(listed.table());
        listed.describe(&mut outcome);
        let how =
            if signed { " in the upregulated and downregulated genes separately, doubling the smaller p" } else { "" };
        let sentence =
            format!("Each set was tested by Fisher's one-sided exact test{how}, and p-values were adjusted ({FDR}).");
        outcome.methods(sentence, &[FDR]);
        add_figures(&mut outcome, listed, &tests, |tests| &tests.enriched);
        Ok(outcome)
    }
}

/// Tests over-representation in RNA-seq, where long genes have more reads and so are more likely to be selected.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Goseq {
    /// What to correct for.
    bias: Bias,
    #[serde(flatten)]
    list: ListOptions,
}

impl Method for Goseq {
    const ABOUT: About = About {
        name: "goseq",
        title: "GOseq",
        question: "What is in my gene list, allowing for gene length?",
        needs: Ora::ABOUT.needs,
        uses: &[Need::Universe, Need::Lengths],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let listed = self.list.list(job).await?;
        if listed.universe.noun == "protein" {
            let cause = "GOseq corrects for the read counts of long genes, but these are protein intensities.";
            return Err(Error::new(cause, "Use ora, which selects proteins by limma, or limma itself."));
        }
        let tests = Rc::new(Tests::new(job, &listed.universe, self.bias).await?);

        let mut outcome = Outcome::new(tests.enriched.summary());
        outcome.table_of_tests(tests.table("sets"), None);
        outcome.table(tests.weights_table());
        outcome.table(listed.table());
        listed.describe(&mut outcome);
        self.bias.describe(&mut outcome);
        add_figures(&mut outcome, listed, &tests, |tests| &tests.enriched);
        outcome.figure(("lengths", "Selection by length", Scope::Overview), &tests, |tests, _| tests.length_curves());
        Ok(outcome)
    }
}
