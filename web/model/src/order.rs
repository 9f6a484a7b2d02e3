//! A recipe that is ready to run, kept apart from its remedies so that it can be made again with others.

use serde_json::{Value, json};
use setwise_report::Action;

use crate::{Catalog, Method, design, form::items, plan::restrict};

/// A recipe, with what it was made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    /// Its method and comparison, in words.
    pub label: String,
    /// The recipe. It is null for runs side by side.
    pub recipe: Value,
    /// The [`Study::id`](crate::Study::id) of its samples.
    pub study: usize,
    /// The recipe without the remedies. It has `labels`, `prepare` and `design` if the method would use them.
    pub(crate) base: Value,
    /// The study's remedies at the time.
    pub(crate) remedies: Vec<Action>,
    /// The set to open on, if it follows from one.
    pub(crate) set: Option<String>,
}

impl Order {
    pub(crate) fn new(method: &Method, study: usize, base: Value, remedies: Vec<Action>) -> Self {
        let mut recipe = base.clone();
        for remedy in &remedies {
            apply(&mut recipe, remedy, method);
        }
        let comparison = design::from_json(&recipe["design"]).and_then(|design| design.label());
        let label = comparison.map_or(method.title.clone(), |comparison| format!("{}: {comparison}", method.title));
        if let Some(fields) = recipe.as_object_mut()
            && fields.get("design") == Some(&json!({ "covariates": [] }))
        {
            fields.shift_remove("design");
        }
        Self { label, recipe, study, base, remedies, set: None }
    }

    /// That of a run which only joins the tables of others.
    pub fn without_recipe(label: String) -> Self {
        Self { label, ..Self::default() }
    }

    /// The name of its method.
    pub fn method(&self) -> &str {
        self.recipe["analysis"]["method"].as_str().unwrap_or_default()
    }

    /// The remedies that it was made with.
    pub fn remedies(&self) -> &[Action] {
        &self.remedies
    }

    /// The same with another value for one option.
    #[must_use]
    pub fn with_option(&self, option: &str, value: &Value) -> Self {
        let mut order = self.clone();
        order.base["analysis"][option] = value.clone();
        order.recipe["analysis"][option] = value.clone();
        order
    }

    /// The same with other remedies.
    pub(crate) fn with_remedies(&self, catalog: &Catalog, remedies: &[Action]) -> Option<Self> {
        Some(Self::new(catalog.method(self.method())?, self.study, self.base.clone(), remedies.into()))
    }

    /// Another method on the same files, samples and comparison, to open on `set`; `None` if they do not suit it.
    pub fn follow_up(&self, method: &Method, set: Option<String>) -> Option<Self> {
        let is_met = |need: &crate::Need| match need.input() {
            Some("expression") => self.base["prepare"].is_array() && !self.base["inputs"]["expression"].is_null(),
            Some(input) => !self.base["inputs"][input].is_null(),
            None => !self.base["design"]["variable"].is_null(),
        };
        if method.name == self.method() || !method.needs.iter().any(|needs| needs.iter().all(is_met)) {
            return None;
        }
        let mut base = self.base.clone();
        base["analysis"] = json!({ "method": method.name });
        if let Some(mut design) = design::from_json(&base["design"]) {
            restrict(&mut design, method, &base["analysis"]);
            base["design"] = json!(design);
        }
        Some(Self { set, ..Self::new(method, self.study, base, self.remedies.clone()) })
    }
}

/// Writes a remedy into a recipe, unless it is there already or the recipe has no use for it.
fn apply(recipe: &mut Value, remedy: &Action, method: &Method) {
    let has_samples = ["expression", "scores"].iter().any(|input| !recipe["inputs"][input].is_null());
    let is_exclusion = |step: &Value| step["step"] == "keep_samples" && step["exclude"] == true;
    let holds = |list: &Value, name: &str| items(list).iter().any(|item| item == name);
    let has_design = recipe["design"].is_object();
    match (remedy, recipe.get_mut("prepare").and_then(Value::as_array_mut)) {
        _ if !has_samples => {}
        (Action::LeaveOut(sample), Some(steps)) => {
            if steps.iter().any(|step| is_exclusion(step) && holds(&step["names"], sample)) {
                return;
            }
            if !steps.first().is_some_and(|step| is_exclusion(step) && !items(&step["names"]).is_empty()) {
                steps.insert(0, json!({ "step": "keep_samples", "names": [], "exclude": true }));
            }
            push(&mut steps[0]["names"], sample);
        }
        (Action::CenterSamples, Some(steps)) if steps.iter().all(|step| step["step"] != "center_samples") => {
            steps.push(json!({ "step": "center_samples" }));
        }
        (Action::Relabel { column, sample, value }, _) => recipe["labels"][column][sample] = json!(value),
        (Action::AddCovariate(name), _) if method.adjusts && has_design => {
            let design = &mut recipe["design"];
            if !["variable", "pair", "covariates"].iter().any(|part| holds(&design[part], name)) {
                push(&mut design["covariates"], name);
            }
        }
        _ => {}
    }
}

fn push(list: &mut Value, name: &str) {
    *list = [items(list), &[name.into()]].concat().into();
}
