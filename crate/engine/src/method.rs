//! What a method is, and how a recipe finds one.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use setwise_report::{Error, Level, Notes, Result};

use crate::{
    Later, Outcome, Recipe,
    job::Job,
    methods::METHODS,
    recipe::schema::{self, schema_of},
};

/// An analysis. The type is its options: give it `#[serde(default)]`, a doc comment on each field (the user's help
/// text) and `#[schemars(range(..))]` on each number. Validation, the page's form and the reference all follow from that.
pub(crate) trait Method: Serialize + DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;

    /// Runs the analysis, replacing any `auto` among the options by the choice made.
    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome>;

    /// Named choices of options that the form offers.
    fn presets() -> Vec<(&'static str, Value)> {
        Vec::new()
    }
}

/// How a method is offered to a user.
#[derive(Serialize)]
pub(crate) struct About {
    /// The value of `method` in a recipe.
    pub name: &'static str,
    /// Its name in the literature.
    pub title: &'static str,
    /// The question that it answers, in a biologist's words.
    pub question: &'static str,
    /// Any one of these lists is enough to run it.
    pub needs: &'static [&'static [Need]],
    /// What else it uses, if given.
    pub uses: &'static [Need],
}

/// Something that a method works from: an input of the recipe, or a part of its design.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Need {
    /// Expression on any scale.
    Expression,
    /// Expression as read counts.
    Counts,
    /// Expression on a log scale.
    LogExpression,
    Samples,
    /// A sample sheet and a design whose variable is two groups or numbers.
    Variable,
    /// A sample sheet and a design with `test` and `reference`.
    TwoGroups,
    Sets,
    Ranks,
    Genes,
    Universe,
    Lengths,
    Cytobands,
    SecondExpression,
    SecondSamples,
    SecondRanks,
    NegativeSets,
    Scores,
    Edges,
}

/// A method with its type erased, for the list.
pub(crate) struct Entry {
    about: About,
    schema: fn() -> Value,
    presets: fn() -> Vec<(&'static str, Value)>,
    run: for<'j> fn(&'j mut Job<'_>, Value) -> Later<'j, Outcome>,
}

impl Entry {
    pub const fn of<M: Method>() -> Self {
        fn run<'j, M: Method>(job: &'j mut Job<'_>, options: Value) -> Later<'j, Outcome> {
            Box::pin(async move {
                let mut method: M = schema::read(options, "analysis")?;
                let outcome = method.run(job).await?;
                job.recipe.analysis.options = serde_json::from_value(json!(method)).map_err(Error::internal)?;
                Ok(outcome)
            })
        }
        Self { about: M::ABOUT, schema: schema_of::<M>, presets: M::presets, run: run::<M> }
    }
}

/// Runs the method that the job's recipe names, and completes its report.
pub(crate) async fn run(job: &mut Job<'_>) -> Result<Outcome> {
    let name = &job.recipe.analysis.method;
    let names = || METHODS.iter().map(|entry| entry.about.name);
    let entry = METHODS.iter().find(|entry| entry.about.name == name);
    let entry = entry.ok_or_else(|| schema::unknown("method", name, names()))?;
    let options = Value::Object(job.recipe.analysis.options.clone());
    let outcome = (entry.run)(job, options).await.map_err(|error| with_warnings(error, &job.notes))?;
    Ok(outcome.complete(entry.about.title, job))
}

/// A refusal has no notes, yet an earlier warning about the inputs often holds its true cause.
fn with_warnings(mut error: Error, notes: &Notes) -> Error {
    for warning in notes.iter().filter(|note| note.level == Level::Warning).take(2) {
        error.remedy = format!("{} This may be related: {}", error.remedy, warning.text);
    }
    error
}

/// Every method with the JSON Schema of its options, and the schema of the rest of a recipe.
pub fn catalog() -> Value {
    let describe = |entry: &Entry| {
        let mut method = json!(entry.about);
        method["options"] = (entry.schema)();
        method["presets"] = (entry.presets)().into_iter().collect();
        method
    };
    json!({ "methods": METHODS.iter().map(describe).collect::<Value>(), "recipe": schema_of::<Recipe>() })
}
