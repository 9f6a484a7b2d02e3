//! From the forms and what is known of the data to the recipes that will run.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Map, Value, json};
use setwise_data::{DesignSpec, OutcomeSpec, SampleSheet, Scale, Survey};
use setwise_report::Action;

use crate::{
    Catalog, Input, Method, Need, Order, Samples, Workspace, design,
    questions::Question,
    samples::{is_outcome, labels_for},
    workspace::map_of,
};

/// The option that holds the design of a second cohort.
pub const SECOND_DESIGN: &str = "second_design";

/// The forms together with the data: all that decides what can be run.
#[derive(Debug, Default, PartialEq)]
pub struct Planner {
    /// The user's choices.
    pub workspace: Workspace,
    /// The sheet, with the labels made on the page.
    pub sheet: Arc<SampleSheet>,
    /// The user's design if it fits the sheet, or else the one proposed.
    pub design: DesignSpec,
    /// The same without the covariates that are remedies.
    base_design: DesignSpec,
    /// The design of a survival analysis: the user's, or else that of the likeliest outcome. Its columns may be unnamed.
    pub survival: DesignSpec,
    /// The sheet's follow-up times, with their events.
    follow_up: Vec<(String, Option<String>)>,
    /// The study's remedies, as far as they apply to these samples.
    remedies: Vec<Action>,
    /// The files and libraries of each input.
    pub offered: BTreeMap<&'static str, Vec<String>>,
    /// Those that can be read.
    inputs: BTreeMap<&'static str, Vec<String>>,
    scale: Option<Scale>,
    has_cells: bool,
    /// By method.
    proposed_steps: Value,
}

impl Workspace {
    /// A recipe with no analysis, that names every input: for asking about the data.
    pub fn bare_recipe(&self) -> Value {
        self.bare_recipe_with(self.inputs())
    }

    /// The same for the matrix and the sheet of a second cohort, if it has either to itself.
    pub fn second_recipe(&self) -> Option<Value> {
        let inputs = self.inputs();
        let pairs = [("expression", "second_expression"), ("samples", "second_samples")];
        let chosen =
            pairs.iter().filter_map(|&(input, own)| Some((input, inputs.get(own).or(inputs.get(input))?.clone())));
        pairs.iter().any(|(_, own)| inputs.contains_key(own)).then(|| self.bare_recipe_with(map_of(chosen)))
    }

    fn bare_recipe_with(&self, inputs: BTreeMap<&str, Vec<String>>) -> Value {
        let mut recipe = self.recipe_with(inputs, json!({ "method": "" }));
        // Reading draws nothing, so a mistyped seed must not stop it.
        recipe["seed"] = 1.into();
        recipe
    }

    fn recipe_with(&self, inputs: BTreeMap<&str, Vec<String>>, analysis: Value) -> Value {
        let corrected = |name: &String| Some((name.clone(), json!(self.files.corrections.get(name)?)));
        let files: Map<String, Value> = inputs.values().flatten().filter_map(corrected).collect();
        let named = |(input, names): (&str, Vec<String>)| match &names[..] {
            [name] if !input.ends_with("sets") => (input.to_owned(), json!(setwise_data::file_of(name))),
            _ => (input.to_owned(), json!(names)),
        };
        let inputs: Map<String, Value> = inputs.into_iter().map(named).collect();
        let mut recipe = json!({ "inputs": inputs, "files": files, "analysis": analysis });
        self.settings.iter().for_each(|(name, value)| recipe[name] = value.clone());
        if !self.study.species.is_empty() {
            recipe["species"] = self.study.species.as_str().into();
        }
        recipe
    }
}

impl Planner {
    /// Puts them together.
    pub fn new(workspace: Workspace, survey: &Survey, samples: &Samples) -> Self {
        let sheet = Arc::clone(&samples.sheet);
        let own = workspace.study.design.as_ref().and_then(|own| design::fitted(own, &sheet));
        let base_design = own.unwrap_or_else(|| samples.proposed.clone());
        let mut design = base_design.clone();
        let mut remedies = workspace.study.remedies.clone();
        remedies.retain(|remedy| match remedy {
            Action::LeaveOut(sample) | Action::Relabel { sample, .. } => sheet.samples.contains(sample),
            Action::AddCovariate(name) => {
                let is_free = design.variable.iter().chain(&design.pair).all(|used| used != name);
                let applies = is_free && sheet.columns.iter().any(|column| &column.name == name);
                if applies && !design.covariates.contains(name) {
                    design.covariates.push(name.clone());
                }
                applies
            }
            Action::CenterSamples => true,
        });
        let likeliest = survey.follow_up.first().cloned().unwrap_or_default();
        let outcome =
            OutcomeSpec { time: likeliest.0, event: likeliest.1.unwrap_or_default(), ..OutcomeSpec::default() };
        let survival = workspace.study.survival.as_ref().and_then(|own| design::fitted(own, &sheet));
        let survival = survival.unwrap_or(DesignSpec { outcome: Some(outcome), ..DesignSpec::default() });
        let offered = workspace.inputs();
        // Sets that match one input poorly may suit another, so a run is left to say what is wrong with them.
        let is_usable = |input: &str| input == "sets" || survey.account(input).is_none_or(Result::is_ok);
        let inputs = map_of(offered.clone().into_iter().filter(|(input, _)| is_usable(input)));
        Self {
            workspace,
            sheet,
            design,
            base_design,
            survival,
            follow_up: survey.follow_up.clone(),
            remedies,
            offered,
            inputs,
            scale: survey.scale,
            has_cells: survey.has_cells,
            proposed_steps: serde_json::from_str(&survey.proposed_steps).unwrap_or_default(),
        }
    }

    /// What the matrix's columns are called.
    pub fn noun(&self) -> &'static str {
        if self.has_cells { "cell" } else { "sample" }
    }

    /// Whether a column holds follow-up times or their events.
    pub fn is_outcome(&self, column: &str) -> bool {
        is_outcome(&self.follow_up, column)
    }

    /// The design of a survival analysis of `column`, if that is a follow-up time.
    pub fn survival_of(&self, column: &str) -> Option<DesignSpec> {
        let (time, event) = self.follow_up.iter().find(|pair| pair.0 == column)?.clone();
        let event = event.or_else(|| Some(self.survival.outcome.as_ref()?.event.clone())).unwrap_or_default();
        Some(DesignSpec {
            outcome: Some(OutcomeSpec { time, event, ..OutcomeSpec::default() }),
            ..self.survival.clone()
        })
    }

    /// What is wanting for `need`, in words that follow "needs".
    fn unmet(&self, need: &Need) -> Option<String> {
        let words = match need.0.as_str() {
            "counts" if self.scale.is_some_and(|scale| scale != Scale::Counts) => "read counts",
            "cells" if !self.has_cells => "single cells",
            "variable" if self.design.variable.is_none() => "groups of samples",
            "two_groups" if self.design.reference.is_none() => "two groups of samples",
            "outcome" if self.survival.outcome.iter().any(|own| own.time.is_empty() || own.event.is_empty()) => {
                "a follow-up time with its column of events"
            }
            "samples" if !self.sheet.columns.is_empty() => return None,
            _ => {
                let input = need.input().filter(|input| !self.inputs.contains_key(input))?;
                let label = Input::named(input).map_or(input, |input| input.label).to_ascii_lowercase();
                let article = if input == "expression" { "an " } else { "a " };
                let is_plural = label.ends_with('s') && !label.starts_with("table");
                return Some(format!("{}{label}", if is_plural { "" } else { article }));
            }
        };
        Some(words.into())
    }

    /// What `method` still needs, by its nearest way; `None` if it can run.
    pub fn missing(&self, method: &Method) -> Option<String> {
        let lacking = |needs: &Vec<Need>| needs.iter().filter_map(|need| self.unmet(need)).collect::<Vec<_>>();
        let input_choices = method.needs.iter().map(lacking);
        let mut nearest = input_choices.min_by_key(Vec::len)?;
        let has_second = self.inputs.keys().any(|input| input.starts_with("second_"))
            || !self.options(method)[SECOND_DESIGN].is_null();
        if nearest.is_empty() && method.has_option(SECOND_DESIGN) && !has_second {
            nearest.push("a second cohort's files, or a second design".into());
        }
        (!nearest.is_empty()).then(|| format!("Needs {}", setwise_report::words::listed(nearest)))
    }

    /// The ways of running `method` that the data allow, each under the first input that it takes.
    pub fn input_choices<'m>(&self, method: &'m Method) -> Vec<(&'m str, &'m [Need])> {
        let met = method.needs.iter().filter(|needs| needs.iter().all(|need| self.unmet(need).is_none()));
        met.map(|needs| (needs.iter().find_map(Need::input).unwrap_or_default(), &needs[..])).collect()
    }

    /// The way in use, or the method's first if the data allow none.
    pub fn input_choice<'m>(&self, method: &'m Method) -> (&'m str, &'m [Need]) {
        let input_choices = self.input_choices(method);
        let chosen =
            input_choices.iter().find(|input_choice| Some(input_choice.0) == self.workspace.study.source.as_deref());
        chosen.or(input_choices.first()).copied().unwrap_or(("", method.needs.first().map_or(&[], Vec::as_slice)))
    }

    /// The method in the form: the user's, or else the first that the data can answer.
    pub fn method<'c>(&self, catalog: &'c Catalog) -> Option<&'c Method> {
        let chosen = self.workspace.study.method.as_deref().and_then(|name| catalog.method(name));
        chosen.or_else(|| catalog.first_answerable(|method| self.missing(method).is_none()))
    }

    /// Whether `method`, run this way, works from the matrix.
    pub fn reads_matrix(&self, method: &Method) -> bool {
        self.input_choice(method).1.iter().any(|need| need.input() == Some("expression"))
    }

    /// Whether `method`, run this way, can be given a design.
    pub fn takes_design(&self, method: &Method) -> bool {
        let reads_samples = self.reads_matrix(method) || self.input_choice(method).0 == "scores";
        reads_samples && (method.takes("variable") || method.takes("two_groups") || method.takes("outcome"))
    }

    fn options(&self, method: &Method) -> &Value {
        self.workspace.study.options.get(&method.name).unwrap_or(&Value::Null)
    }

    /// Whether `method` takes every group at once, so that no sample goes unchecked.
    pub fn takes_all_groups(&self, method: &Method) -> bool {
        let variable = self.sheet.columns.iter().find(|column| Some(&column.name) == self.design.variable.as_ref());
        let has_others = variable.is_some_and(|column| column.numbers().is_none() && design::levels(column).len() > 2);
        method.takes_every_group && has_others
    }

    /// The user's steps for `method`, or else those that the engine proposes. It adds any that the method needs.
    pub fn steps(&self, method: &Method) -> Vec<Value> {
        let steps = self.workspace.study.prepare.get(&method.name).unwrap_or(&self.proposed_steps[&method.name]);
        steps.as_array().cloned().unwrap_or_default()
    }

    /// The accepted remedies that a run of `method` would hold.
    pub fn remedies(&self, method: &Method) -> Vec<Action> {
        let applies = |remedy: &&Action| match remedy {
            Action::AddCovariate(_) => method.adjusts && self.takes_design(method),
            Action::Relabel { .. } => self.reads_matrix(method) || self.takes_design(method),
            Action::LeaveOut(_) | Action::CenterSamples => self.reads_matrix(method),
        };
        self.remedies.iter().filter(applies).cloned().collect()
    }

    fn inputs_for(&self, method: &Method) -> BTreeMap<&str, Vec<String>> {
        let optional = method.uses.iter().filter(|need| need.0 != "sets" || self.workspace.optional_sets);
        let mut wanted: Vec<&str> =
            self.input_choice(method).1.iter().chain(optional).filter_map(Need::input).collect();
        if wanted.contains(&"genes") && !self.inputs.contains_key("universe") {
            // What was measured is a fairer background for a list than every gene in the sets.
            wanted.extend(["expression", "ranks"].into_iter().find(|input| self.inputs.contains_key(input)));
        }
        if wanted.contains(&"expression") || wanted.contains(&"scores") {
            wanted.push("samples");
        }
        if !wanted.is_empty() {
            wanted.extend(["chip", "lengths", "cytobands"]);
        }
        if wanted.contains(&"sets") {
            wanted.push("ontology");
        }
        map_of(
            self.inputs
                .iter()
                .filter(|(input, _)| wanted.contains(input))
                .map(|(&input, names)| (input, names.clone())),
        )
    }

    /// The recipe that `method` amounts to.
    pub fn plan(&self, method: &Method) -> Order {
        let mut analysis = json!({ "method": method.name });
        let options = self.options(method).as_object();
        options.into_iter().flatten().for_each(|(name, value)| analysis[name] = value.clone());
        let inputs = self.inputs_for(method);
        let has_samples = inputs.contains_key("expression") || inputs.contains_key("scores");
        let mut recipe = self.workspace.recipe_with(inputs, analysis);
        if has_samples {
            recipe["labels"] = json!(labels_for(&self.sheet.samples, &self.workspace.study.labels));
            if !self.workspace.study.derived.is_empty() {
                recipe["derived"] = self.workspace.study.derived.clone().into();
            }
        }
        if self.reads_matrix(method) {
            recipe["prepare"] = self.steps(method).into();
        }
        if self.takes_design(method) {
            let mut design = if method.takes("outcome") { &self.survival } else { &self.base_design }.clone();
            restrict(&mut design, method, &recipe["analysis"]);
            if self.takes_all_groups(method) {
                (design.test, design.reference) = (None, None);
            }
            recipe["design"] = json!(design);
        }
        Order::new(method, self.workspace.study.id, recipe, self.remedies.clone())
    }

    /// The recipe that is run without being asked for, if there is a matrix.
    pub fn first_look(&self, catalog: &Catalog) -> Option<Order> {
        let method = catalog.method(&catalog.first_look).filter(|method| self.missing(method).is_none())?;
        Some(self.plan(method))
    }

    /// The recipes of `method`, and of any that run along with it.
    pub fn orders(&self, catalog: &Catalog, method: &Method) -> Vec<Order> {
        catalog.with_companions(method).into_iter().map(|method| self.plan(method)).collect()
    }

    /// Whether a question is among the few to show first: it is a usual one, and these are the data that it is meant
    /// for. Without any data, all the usual ones are.
    pub fn leads_with(&self, catalog: &Catalog, question: &Question) -> bool {
        let suits = |method: &Method| {
            method.needs.iter().take(1).flatten().all(|need| need.0 == "sets" || self.unmet(need).is_none())
        };
        let is_usual = catalog.questions.first().is_some_and(|first| first.section == question.section);
        is_usual && (self.inputs.keys().all(|&input| input == "sets") || catalog.methods_of(question).any(suits))
    }
}

/// Takes out the parts of a design that a method would refuse.
pub(crate) fn restrict(design: &mut DesignSpec, method: &Method, analysis: &Value) {
    if !method.takes("outcome") && design.outcome.take().is_some() {
        design.pair = None;
    }
    if !method.adjusts {
        (design.covariates, design.pair) = (Vec::new(), None);
    }
    if method.takes_every_group || analysis["all_pairs"] == true {
        *design = DesignSpec { levels: None, curve: None, differs_by: None, for_each: None, ..design.clone() };
    }
    if analysis["all_pairs"] == true {
        (design.test, design.reference) = (None, None);
    }
}

#[cfg(test)]
mod tests;
