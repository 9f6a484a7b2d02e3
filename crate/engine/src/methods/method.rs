//! What a method is.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use setwise_report::{Error, Result};

use crate::{
    models::described,
    recipe::{
        schema::{self, schema_of},
        steps::Step,
    },
    run::{
        about::{About, Need},
        host::LocalFuture,
        job::Job,
        outcome::Outcome,
    },
    study::derived,
};

/// An analysis. The type is its options: give it `#[serde(default)]`, a doc comment on each field (the user's help
/// text) and `#[schemars(range(..))]` on each number. Validation, the page's form and the reference all follow from that.
pub(crate) trait Method: Serialize + DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    /// Whether its design may have covariates and pairs.
    const ADJUSTS: bool = true;
    /// Whether it tests the design's variable, if there is one. A method that looks at samples one by one does not.
    const TESTS_VARIABLE: bool = true;
    /// Whether it takes every level of a variable at once, where a design names none.
    const TAKES_EVERY_GROUP: bool = false;
    /// Whether it knows not to test groups that were made from the same data. Otherwise they are described for it.
    const DESCRIBES_DERIVED_GROUPS: bool = false;

    /// Runs the analysis, replacing any `auto` among the options by the choice made.
    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome>;

    /// Adds what concerns all the data, once every comparison has been run.
    async fn finish(&mut self, _job: &mut Job<'_>, _outcome: &mut Outcome) -> Result<()> {
        Ok(())
    }

    /// The steps that are advisable for counts, though not needed: a filter, if it fits a model to each gene's counts.
    fn advised_for_counts() -> Vec<Step> {
        let models_counts = |needs: &&[Need]| {
            needs.contains(&Need::Counts) || (needs.contains(&Need::Expression) && needs.contains(&Need::Variable))
        };
        Self::ABOUT.needs.iter().any(models_counts).then(Step::filter_counts).into_iter().collect()
    }

    /// Named choices of options that the form offers.
    fn presets() -> Vec<(&'static str, Value)> {
        Vec::new()
    }
}

/// A method with its type erased, for the list.
pub(crate) struct Entry {
    pub about: About,
    pub adjusts: bool,
    pub takes_every_group: bool,
    pub advised_for_counts: fn() -> Vec<Step>,
    pub schema: fn() -> Value,
    pub presets: fn() -> Vec<(&'static str, Value)>,
    pub run: for<'j> fn(&'j mut Job<'_>, Value) -> LocalFuture<'j, Outcome>,
    pub finish: for<'j> fn(&'j mut Job<'_>, &'j mut Outcome) -> LocalFuture<'j, ()>,
}

impl Entry {
    pub const fn of<M: Method>() -> Self {
        fn run<'j, M: Method>(job: &'j mut Job<'_>, options: Value) -> LocalFuture<'j, Outcome> {
            Box::pin(async move {
                let mut method: M = schema::read(options, "analysis")?;
                job.tests_variable = M::TESTS_VARIABLE;
                check_outcome(job, &M::ABOUT)?;
                let is_tested = M::TESTS_VARIABLE && !M::DESCRIBES_DERIVED_GROUPS && M::ABOUT.takes_variable();
                let outcome = match derived::circular(&job.recipe).filter(|_| is_tested) {
                    Some(circular) => described::run(job, circular).await?,
                    None => method.run(job).await?,
                };
                job.recipe.analysis.options = serde_json::from_value(json!(method)).map_err(Error::internal)?;
                Ok(outcome)
            })
        }
        fn finish<'j, M: Method>(job: &'j mut Job<'_>, outcome: &'j mut Outcome) -> LocalFuture<'j, ()> {
            Box::pin(async move {
                let options = Value::Object(job.recipe.analysis.options.clone());
                schema::read::<M>(options, "analysis")?.finish(job, outcome).await
            })
        }
        Self {
            about: M::ABOUT,
            adjusts: M::ADJUSTS,
            takes_every_group: M::TAKES_EVERY_GROUP,
            advised_for_counts: M::advised_for_counts,
            schema: schema_of::<M>,
            presets: M::presets,
            run: run::<M>,
            finish: finish::<M>,
        }
    }
}

/// A method that tests a variable refuses a design's outcome, and any other that has no use for one leaves it out.
fn check_outcome(job: &mut Job, about: &About) -> Result<()> {
    let takes_outcome = about.needs.iter().any(|needs| needs.contains(&Need::Outcome));
    if takes_outcome || job.recipe.design.as_mut().and_then(|design| design.outcome.take()).is_none() {
        Ok(())
    } else if job.tests_variable {
        Err(Error::new(
            format!("The method {} cannot test the design's outcome.", about.name),
            "Use the method survival, whose option score chooses how the sets are scored. Or take \"outcome\" out.",
        ))
    } else {
        job.notes.info("This method has no use for the design's outcome.");
        Ok(())
    }
}
