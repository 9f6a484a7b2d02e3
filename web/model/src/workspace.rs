//! Everything that the user has chosen. It is saved in a project file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setwise_data::{Corrections, DesignSpec, SampleSheet, sheet_key};
use setwise_report::{Action, Error, Result};

use crate::{Files, design, form::items, groups::Grouping, samples::labelled};

/// Values that add to or replace the sheet's: column, then sample, then value.
pub type Labels = BTreeMap<String, BTreeMap<String, Option<String>>>;

const DEFAULT_LIBRARY: &str = "hallmark";
/// The fields of a recipe that the page passes on as they are.
pub(crate) const SETTINGS: [&str; 2] = ["match", "seed"];

/// The state of the forms. Wherever a choice is `None`, the page makes it from the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    /// The user's files.
    pub files: Files,
    /// The built-in libraries to use.
    pub libraries: Option<Vec<String>>,
    /// Groups made on the page.
    pub labels: Labels,
    /// What to compare.
    pub design: Option<DesignSpec>,
    /// The method.
    pub method: Option<String>,
    /// The input to work from, where the method could take any of several.
    pub source: Option<String>,
    /// Whether a method that can do without gene sets is given them.
    pub optional_sets: bool,
    /// The options that the user changed, by method.
    pub options: Map<String, Value>,
    /// The steps that prepare the matrix, by method.
    pub prepare: Map<String, Value>,
    /// The answers to findings that the user accepted.
    pub remedies: Vec<Action>,
    /// The recipe's `match` and `seed`, if changed.
    pub settings: Map<String, Value>,
    /// In a project file: for each run, the index of the run that opens the group it was made with.
    pub batches: Vec<Option<usize>>,
}

/// A map of these entries. Collecting them would add a sort to the page for each kind of iterator.
pub(crate) fn map_of<K: Ord, V>(entries: impl Iterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

impl Workspace {
    /// The text that a project file holds.
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// The workspace of a project that holds `files`. One saved without a page gets the forms of its last recipe.
    pub fn reopen(text: &str, files: &[&str], last_recipe: Option<&str>) -> Result<Self> {
        if text.is_empty() {
            let mut workspace = Self::default();
            files.iter().for_each(|name| _ = workspace.files.add(name, None));
            return last_recipe.map_or(Ok(()), |recipe| workspace.adopt(recipe)).map(|()| workspace);
        }
        let refusal = |error| Error::new(format!("The project's forms cannot be read: {error}."), "Use another copy.");
        let mut saved: Value = serde_json::from_str(text).map_err(refusal)?;
        // Some projects of format 1 hold a choice of several comparisons beside the design, which they may leave unsaid.
        let levels = [("against_reference", "each"), ("all_pairs", "pairs")]
            .into_iter()
            .find(|old| saved["comparisons"] == old.0);
        if let Some((_, levels)) = levels {
            if saved["design"].is_null() {
                saved["design"] =
                    last_recipe.and_then(|text| serde_json::from_str::<Value>(text).ok()).unwrap_or_default()["design"]
                        .take();
            }
            saved["design"]["levels"] = levels.into();
            saved["design"]["test"] = Value::Null;
        }
        Self::deserialize(&saved).map_err(refusal)
    }

    /// The built-in libraries in use: Hallmark, unless the user brought sets or chose otherwise.
    pub fn libraries(&self) -> Vec<String> {
        let default = || if self.files.inputs().contains_key("sets") { vec![] } else { vec![DEFAULT_LIBRARY.into()] };
        self.libraries.clone().unwrap_or_else(default)
    }

    /// Turns a library on or off.
    pub fn use_library(&mut self, name: &str, used: bool) {
        let mut libraries = self.libraries();
        libraries.retain(|known| known != name);
        libraries.extend(used.then(|| name.into()));
        self.libraries = Some(libraries);
    }

    /// The files and libraries of each input.
    pub fn inputs(&self) -> BTreeMap<&'static str, Vec<String>> {
        let mut inputs = self.files.inputs();
        for library in self.libraries() {
            inputs.entry("sets").or_default().push(format!("builtin:{library}"));
        }
        inputs
    }

    /// Adds a column made on the page, and compares by it.
    pub fn add_groups(&mut self, column: &str, sheet: &SampleSheet, groups: Grouping) {
        self.labels.insert(column.into(), map_of(sheet.samples.iter().cloned().zip(groups)));
        self.design = Some(design::within(&labelled(sheet, &self.all_labels()), column));
    }

    /// The groups made on the page, and the corrected labels.
    pub fn all_labels(&self) -> Labels {
        let mut labels = self.labels.clone();
        for remedy in &self.remedies {
            if let Action::Relabel { column, sample, value } = remedy {
                labels.entry(column.clone()).or_default().insert(sample.clone(), Some(value.clone()));
            }
        }
        labels
    }

    /// Accepts a remedy, or takes it back.
    pub fn toggle(&mut self, remedy: &Action) {
        match self.remedies.iter().position(|known| known == remedy) {
            Some(index) => drop(self.remedies.remove(index)),
            None => self.remedies.push(remedy.clone()),
        }
    }

    /// Fills in the forms from a recipe, which may be partial. Its files need not have arrived.
    pub fn adopt(&mut self, recipe: &str) -> Result<()> {
        let refusal = |error| Error::new(format!("The recipe cannot be read: {error}."), "Correct it and try again.");
        let recipe: Value = serde_json::from_str(recipe.trim_start_matches('\u{feff}')).map_err(refusal)?;
        let mut next = self.clone();
        for (field, value) in recipe.as_object().into_iter().flatten() {
            match field.as_str() {
                "inputs" => next.adopt_inputs(value),
                "files" => {
                    let by_path: BTreeMap<String, Corrections> = Deserialize::deserialize(value).map_err(refusal)?;
                    let by_name = by_path.into_iter().map(|(path, chosen)| (self.files.name_for(&path).into(), chosen));
                    next.files.corrections.extend(by_name);
                }
                "labels" => next.labels = Deserialize::deserialize(value).map_err(refusal)?,
                "design" => next.design = Deserialize::deserialize(value).map_err(refusal)?,
                "analysis" => next.adopt_analysis(value, recipe.get("prepare")),
                "prepare" => {}
                "format" if value == 1 => {}
                setting if SETTINGS.contains(&setting) => drop(next.settings.insert(field.clone(), value.clone())),
                _ => {
                    let cause = format!("The recipe has \"{field}\": {value}, which this release does not know.");
                    return Err(Error::new(cause, "Correct it, or use a newer release of Setwise."));
                }
            }
        }
        *self = Self { remedies: Vec::new(), source: None, ..next };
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

    fn adopt_analysis(&mut self, analysis: &Value, prepare: Option<&Value>) {
        let (Some(method), Some(options)) = (analysis["method"].as_str(), analysis.as_object()) else { return };
        let mut options = options.clone();
        options.remove("method");
        self.options.insert(method.into(), options.into());
        self.prepare.remove(method);
        self.prepare.extend(prepare.map(|steps| (method.into(), steps.clone())));
        self.method = Some(method.into());
    }
}

#[cfg(test)]
mod tests {
    use setwise_data::Role;

    use super::*;
    use crate::testing::{files, sheet};

    #[test]
    fn hallmark_stands_in_until_the_user_brings_sets() {
        assert_eq!(Workspace::default().inputs()["sets"], ["builtin:hallmark"]);
        let mut workspace = Workspace { files: files(&[("lab.gmt", Role::Sets)]), ..Workspace::default() };
        assert_eq!(workspace.inputs()["sets"], ["lab.gmt"]);
        workspace.use_library("reactome", true);
        assert_eq!(workspace.inputs()["sets"], ["lab.gmt", "builtin:reactome"]);
    }

    #[test]
    fn labels_of_other_samples_are_left_behind() {
        let (mut workspace, first) = (Workspace::default(), sheet(&[("sex", "M F")]));
        workspace.add_groups("group", &first, vec![Some("a".into()), None]);
        workspace.toggle(&Action::Relabel { column: "sex".into(), sample: "s1".into(), value: "F".into() });
        assert_eq!(labelled(&first, &workspace.all_labels()), sheet(&[("sex", "F F"), ("group", "a NA")]));
        assert!(crate::samples::labels_for(&["other".into()], &workspace.all_labels()).is_empty());
    }

    #[test]
    fn a_recipe_from_the_command_line_finds_its_files_without_their_folders() {
        let mut workspace = Workspace { files: files(&[("x.tsv", Role::Expression)]), ..Workspace::default() };
        workspace
            .adopt(r#"{"inputs": {"scores": "data/x.tsv"}, "files": {"data/x.tsv": {"id_column": "2"}}}"#)
            .unwrap();
        assert_eq!(workspace.inputs()["scores"], ["x.tsv"]);
        assert_eq!(workspace.files.corrections["x.tsv"].id_column.as_deref(), Some("2"));
    }

    #[test]
    fn a_recipe_with_one_workbook_for_matrix_and_sheet_comes_back_as_it_was() {
        let inputs = serde_json::json!({ "expression": "b.xlsx", "samples": "b.xlsx", "sets": ["builtin:hallmark"] });
        let files = serde_json::json!({ "b.xlsx": { "worksheet": "1" }, "b.xlsx#samples": { "worksheet": "2" } });
        let mut workspace = Workspace::default();
        workspace.adopt(&serde_json::json!({ "inputs": inputs, "files": files }).to_string()).unwrap();
        workspace.files.add("b.xlsx", Some(0));
        let previews = workspace.files.offers().into_iter();
        let previews = previews.map(|it| setwise_data::Preview { name: it.name, role: it.role, ..<_>::default() });
        workspace.files.set_previews(previews.collect());
        let recipe = workspace.bare_recipe();
        assert_eq!([&recipe["inputs"], &recipe["files"]], [&inputs, &files]);
    }

    #[test]
    fn a_saved_choice_of_all_pairs_becomes_part_of_the_design() {
        let saved = r#"{"comparisons": "all_pairs", "design": {"variable": "tissue", "test": "b", "reference": "a"}}"#;
        let design = Workspace::reopen(saved, &[], None).unwrap().design.unwrap();
        assert_eq!(
            (design.levels, design.test, design.reference),
            (Some(setwise_data::Levels::Pairs), None, Some("a".into()))
        );
    }

    #[test]
    fn a_recipe_that_cannot_be_read_changes_nothing() {
        let mut workspace = Workspace::default();
        assert!(
            workspace.adopt(r#"{"analysis": {"method": "gsva"}, "desing": {}}"#).unwrap_err().cause.contains("desing")
        );
        assert_eq!(workspace, Workspace::default());
    }
}
