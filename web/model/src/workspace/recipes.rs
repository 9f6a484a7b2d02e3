//! Filling in the forms from a recipe, or from a run.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use setwise_data::{Corrections, sheet_key};
use setwise_report::{Error, Result};

use super::{SETTINGS, Workspace, matrix_of};
use crate::{
    Labels, Run, Study,
    form::{items, show},
};

impl Workspace {
    /// Fills in the forms from a recipe, which may be partial. Its files need not have arrived.
    pub fn adopt(&mut self, recipe: &str) -> Result<()> {
        let recipe: Value = serde_json::from_str(recipe.trim_start_matches('\u{feff}')).map_err(refusal)?;
        let mut next = self.clone();
        let matrix: Vec<String> = matrix_of(&recipe).iter().map(|path| self.files.name_for(path).into()).collect();
        if !matrix.is_empty() {
            next.turn_to(matrix);
            // A recipe that names its samples says all that is to be done with them.
            next.study.remedies.clear();
            next.study.species.clone_from(&next.preset.species);
        }
        next.fill_in(&recipe)?;
        *self = next;
        Ok(())
    }

    /// The same for a host page's recipe, which then holds for any study that the user brings.
    pub fn adopt_preset(&mut self, recipe: &str) -> Result<()> {
        self.adopt(recipe)?;
        let mut blank = Self::default();
        blank.adopt(recipe)?;
        self.preset = Study { matrix: Vec::new(), labels: Labels::new(), ..blank.study };
        Ok(())
    }

    /// Makes the forms those of a run, with its study, its remedies and any of its files that have been removed.
    pub fn put_back(&mut self, run: &Run) -> Result<()> {
        let mut next = self.clone();
        for name in &run.files {
            next.files.corrections.remove(name);
            if next.files.get(name).is_none() {
                next.files.add(name, None);
            }
        }
        let matrix = matrix_of(&run.order.base);
        if !matrix.is_empty() {
            next.take_up(run.order.study);
            next.study.matrix = matrix;
            next.study.remedies.clone_from(&run.order.remedies);
        }
        next.settings.clear();
        next.study.species.clear();
        next.fill_in(&run.order.base)?;
        *self = next;
        Ok(())
    }

    fn fill_in(&mut self, recipe: &Value) -> Result<()> {
        for (field, value) in recipe.as_object().into_iter().flatten() {
            match field.as_str() {
                "inputs" => self.adopt_inputs(value),
                "files" => {
                    for (path, chosen) in BTreeMap::<String, Corrections>::deserialize(value).map_err(refusal)? {
                        self.files.corrections.insert(self.files.name_for(&path).into(), chosen);
                    }
                }
                "labels" => self.study.labels.extend(Labels::deserialize(value).map_err(refusal)?),
                "design" => self.study.keep_design(Deserialize::deserialize(value).map_err(refusal)?),
                "derived" => self.study.derived.extend(value.as_object().cloned().unwrap_or_default()),
                "analysis" => self.adopt_analysis(value, recipe),
                "species" => self.study.species = Some(show(value)).filter(|name| name != "auto").unwrap_or_default(),
                "prepare" => {}
                "format" if value == 1 => {}
                setting if SETTINGS.contains(&setting) => drop(self.settings.insert(field.clone(), value.clone())),
                _ => {
                    let cause = format!("The recipe has \"{field}\": {value}, which this release does not know.");
                    return Err(Error::new(cause, "Correct it, or use a newer release of Setwise."));
                }
            }
        }
        // Its labels were written for its own sheet, whichever was here before.
        self.study.sheet = None;
        Ok(())
    }

    fn adopt_inputs(&mut self, inputs: &Value) {
        for (input, names) in inputs.as_object().into_iter().flatten() {
            let names = items(names).iter().filter_map(Value::as_str);
            if input == "sets" {
                self.libraries =
                    Some(names.clone().filter_map(|name| Some(name.strip_prefix("builtin:")?.into())).collect());
                self.optional_sets = true;
            }
            for path in names.filter(|name| !name.starts_with("builtin:")) {
                let name = self.files.name_for(path);
                let holds_matrix = ["expression", "second_expression"].iter().any(|matrix| inputs[matrix] == path);
                if input.ends_with("samples") && holds_matrix {
                    self.files.add_sheet_of(name, None);
                    self.files.choose(&sheet_key(name), input);
                } else {
                    self.files.choose(name, input);
                }
            }
        }
    }

    fn adopt_analysis(&mut self, analysis: &Value, recipe: &Value) {
        let (Some(method), Some(options)) = (analysis["method"].as_str(), analysis.as_object()) else { return };
        let mut options = options.clone();
        options.remove("method");
        self.ask(method, true);
        let study = &mut self.study;
        study.options.insert(method.into(), options.into());
        study.prepare.remove(method);
        study.prepare.extend(recipe.get("prepare").map(|steps| (method.into(), steps.clone())));
        let mut sources = ["genes", "ranks", "scores", "expression"].into_iter();
        study.source = sources.find(|input| !recipe["inputs"][input].is_null()).map(String::from);
    }
}

fn refusal(error: serde_json::Error) -> Error {
    Error::new(format!("The recipe cannot be read: {error}."), "Correct it and try again.")
}
