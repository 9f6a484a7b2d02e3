//! What a method is, and how a recipe finds one.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use setwise_data::{Columns, Scale};
use setwise_report::{Error, Level, Notes, Result};

use crate::{
    Later, Outcome, Recipe,
    cohort::Cohort,
    comparisons,
    job::Job,
    methods::{
        METHODS,
        questions::{OPENING, QUESTIONS},
    },
    prepare::Step,
    recipe::schema::{self, schema_of},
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
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Need {
    /// Expression on any scale.
    Expression,
    /// Expression as read counts.
    Counts,
    /// Expression on any scale, which is brought to a log scale.
    LogExpression,
    /// Expression of single cells. A recipe may give samples instead.
    Cells,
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
    adjusts: bool,
    takes_every_group: bool,
    advised_for_counts: fn() -> Vec<Step>,
    schema: fn() -> Value,
    presets: fn() -> Vec<(&'static str, Value)>,
    run: for<'j> fn(&'j mut Job<'_>, Value) -> Later<'j, Outcome>,
    finish: for<'j> fn(&'j mut Job<'_>, &'j mut Outcome) -> Later<'j, ()>,
}

impl Entry {
    pub const fn of<M: Method>() -> Self {
        fn run<'j, M: Method>(job: &'j mut Job<'_>, options: Value) -> Later<'j, Outcome> {
            Box::pin(async move {
                let mut method: M = schema::read(options, "analysis")?;
                job.tests_variable = M::TESTS_VARIABLE;
                let outcome = method.run(job).await?;
                job.recipe.analysis.options = serde_json::from_value(json!(method)).map_err(Error::internal)?;
                Ok(outcome)
            })
        }
        fn finish<'j, M: Method>(job: &'j mut Job<'_>, outcome: &'j mut Outcome) -> Later<'j, ()> {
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

/// Runs the method that the job's recipe names, and completes its report.
pub(crate) async fn run(job: &mut Job<'_>) -> Result<Outcome> {
    let name = &job.recipe.analysis.method;
    let names = || METHODS.iter().map(|entry| entry.about.name);
    let entry = METHODS.iter().find(|entry| entry.about.name == name);
    let entry = entry.ok_or_else(|| schema::unknown("method", name, names()))?;
    let run_one = async |job: &mut Job<'_>| {
        let options = Value::Object(job.recipe.analysis.options.clone());
        (entry.run)(job, options).await.map_err(|error| with_warnings(error, &job.notes))
    };
    let mut outcome = if comparisons::are_several(&job.recipe) {
        comparisons::run(job, run_one).await?
    } else {
        run_one(job).await?
    };
    (entry.finish)(job, &mut outcome).await?;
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
        method["adjusts"] = entry.adjusts.into();
        method["takes_every_group"] = entry.takes_every_group.into();
        method["options"] = (entry.schema)();
        method["presets"] = (entry.presets)().into_iter().collect();
        method
    };
    let methods: Value = METHODS.iter().map(describe).collect();
    json!({ "methods": methods, "questions": QUESTIONS, "opening": OPENING, "recipe": schema_of::<Recipe>() })
}

/// The steps to propose for this matrix, by method: those that are advisable, though a run does not need them.
pub(crate) fn proposed_steps(cohort: &Cohort) -> Value {
    let matrix = &cohort.expression;
    let has_ensembl_ids = 2 * matrix.genes.iter().filter(|gene| gene.starts_with("ENSG0")).count() > matrix.genes.len();
    let propose = |entry: &Entry| {
        let works_from = |need: Need| entry.about.needs.iter().any(|needs| needs.contains(&need));
        // With no sets to be matched to, the rows would keep their IDs in the results.
        let needs_symbols = has_ensembl_ids && works_from(Need::Variable) && !works_from(Need::Sets);
        let naming = needs_symbols.then(|| json!({ "step": "map_ids", "keep_unmapped": true }));
        // A method that needs a variable sees cells only as pools.
        let is_bulk = if cohort.columns == Columns::Cells { works_from(Need::Variable) } else { !matrix.is_sparse() };
        let advised = if matrix.scale == Scale::Counts && is_bulk { (entry.advised_for_counts)() } else { Vec::new() };
        (entry.about.name, naming.into_iter().chain(advised.iter().map(|step| json!(step))).collect::<Value>())
    };
    METHODS.iter().map(propose).collect()
}
