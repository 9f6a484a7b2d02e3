//! Everything that the user has chosen before a run: the files, and a study for each matrix among them.

mod recipes;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setwise_data::Survey;
use setwise_report::Settings;

use crate::{
    Files, Study, as_given,
    form::{items, show},
};

const DEFAULT_LIBRARY: &str = "hallmark";
/// The fields of a recipe that the page passes on as they are.
const SETTINGS: [&str; 2] = ["match", "seed"];
/// The inputs that hold a study's samples, the preferred first.
const MATRICES: [&str; 2] = ["expression", "scores"];

/// The state of the forms. Wherever a choice is `None`, the page makes it from the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    /// The user's files, each with its role and corrections.
    pub files: Files,
    /// The built-in libraries to use.
    pub libraries: Option<Vec<String>>,
    /// The library that suits the question in the form, if Hallmark does not.
    pub usual_library: Option<String>,
    /// Whether a method that can do without gene sets is given them.
    pub optional_sets: bool,
    /// The recipe's `match` and `seed`, if changed.
    pub settings: Map<String, Value>,
    /// The study of the matrix in use.
    pub study: Study,
    /// The studies of other matrices, and of those that have been removed.
    pub(crate) others: Vec<Study>,
    /// What a new study starts as.
    #[serde(skip)]
    preset: Study,
    /// The matrix, ranking and list for which the question was chosen.
    #[serde(skip)]
    data: Vec<String>,
    /// Whether the question is meant for data that are yet to be read.
    #[serde(skip)]
    pub(crate) keeps_question: bool,
}

/// A map of these entries. Collecting them would add a sort to the page for each kind of iterator.
pub(crate) fn map_of<K: Ord, V>(entries: impl Iterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// The files that hold a recipe's samples.
fn matrix_of(recipe: &Value) -> Vec<String> {
    let names = MATRICES.iter().map(|input| items(&recipe["inputs"][input])).find(|names| !names.is_empty());
    names.unwrap_or_default().iter().map(show).collect()
}

impl Workspace {
    /// The built-in libraries in use: the question's usual one, unless the user brought sets or chose otherwise.
    pub fn libraries(&self) -> Vec<String> {
        let usual = self.usual_library.as_deref().filter(|_| self.study.method.is_some()).unwrap_or(DEFAULT_LIBRARY);
        let default = || if self.files.inputs().contains_key("sets") { vec![] } else { vec![usual.into()] };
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

    /// Puts a method in the form. Other data open another question, unless this one `awaits_data`.
    pub fn ask(&mut self, method: &str, awaits_data: bool) {
        self.study.method = Some(method.into());
        self.keeps_question = awaits_data;
        self.usual_library = None;
    }

    /// Brings the choices in line with the files, once those have been read. Returns what the user must be told.
    pub fn follow(&mut self, survey: &Survey) -> Vec<String> {
        let inputs = self.files.inputs();
        let question = [self.study.method.clone(), self.study.source.clone()];
        let earlier = self.study.id;
        if let Some(matrix) = MATRICES.iter().find_map(|input| inputs.get(input)) {
            self.turn_to(matrix.clone());
        }
        let data = ["expression", "scores", "ranks", "genes"].iter().filter_map(|input| inputs.get(input)?.first());
        let data: Vec<String> = data.map(|name| as_given(name).into()).collect();
        if self.keeps_question {
            [self.study.method, self.study.source] = question;
        } else if data != self.data && self.study.id == earlier {
            self.study.method.clone_from(&self.preset.method);
            self.study.source = None;
        }
        self.data = data;
        // A recipe may name files that have yet to come.
        let mut awaited = self.files.chosen.iter().filter(|(name, _)| self.files.get(name).is_none());
        let is_incomplete = awaited.any(|(_, input)| !inputs.contains_key(input.as_str()));
        self.keeps_question &= is_incomplete;
        if survey.scale.is_none() || (is_incomplete && survey.sheet.columns.is_empty()) {
            return Vec::new();
        }
        self.study.meet_sheet(&survey.sheet)
    }

    /// Makes the study of `matrix` the one in use. A study that has no matrix yet takes this one.
    fn turn_to(&mut self, matrix: Vec<String>) {
        let is_its = |study: &Study| study.matrix.iter().any(|name| matrix.contains(name));
        let has_matrix = self.study.matrix.iter().any(|name| self.files.get(name).is_some());
        match self.others.iter().position(is_its) {
            _ if is_its(&self.study) => {}
            Some(index) => {
                let Study { id, matrix, .. } = self.others[index].clone();
                if has_matrix || self.others[index] != (Study { id, matrix, ..Study::default() }) {
                    self.take_up(id);
                } else {
                    // Only its runs were known, and the choices made so far are for it.
                    self.study.id = self.others.remove(index).id;
                }
            }
            None if has_matrix => self.begin(self.preset.clone()),
            None => {}
        }
        self.study.matrix = matrix;
    }

    fn take_up(&mut self, id: usize) {
        if let Some(other) = self.others.iter_mut().find(|other| other.id == id) {
            std::mem::swap(&mut self.study, other);
        }
    }

    /// Sets the study aside for a new one.
    fn begin(&mut self, study: Study) {
        let study = Study { id: self.next_id(), ..study };
        self.others.push(std::mem::replace(&mut self.study, study));
    }

    fn next_id(&self) -> usize {
        self.others.iter().fold(self.study.id, |last, study| last.max(study.id)).saturating_add(1)
    }

    /// The study with this id.
    pub fn study_with(&self, id: usize) -> Option<&Study> {
        self.others.iter().chain([&self.study]).find(|study| study.id == id)
    }

    /// The same, to change.
    pub fn study_with_mut(&mut self, id: usize) -> Option<&mut Study> {
        self.others.iter_mut().chain([&mut self.study]).find(|study| study.id == id)
    }

    /// The colours and the order of the groups of the study with this id, as settings for a figure.
    pub fn group_styles(&self, id: usize) -> Settings {
        self.study_with(id).map(|study| study.group_styles.clone()).unwrap_or_default()
    }

    /// The id of the study of a recipe's matrix, for a project that does not say.
    pub(crate) fn study_of(&mut self, recipe: &Value) -> usize {
        let matrix = matrix_of(recipe);
        let known = self.others.iter().chain([&self.study]).find(|study| study.matrix == matrix);
        known.map(|study| study.id).unwrap_or_else(|| {
            let id = self.next_id();
            self.others.push(Study { id, matrix, ..Study::default() });
            id
        })
    }

    /// Takes a file away. A study ends with the last file of its matrix, whatever name the next file has.
    pub fn remove_file(&mut self, name: &str) {
        self.files.remove(name);
        if self.study.matrix == [name] {
            self.begin(self.preset.clone());
        }
        self.disown(name);
    }

    fn disown(&mut self, name: &str) {
        for study in self.others.iter_mut().chain([&mut self.study]) {
            study.matrix.retain(|own| own != name);
        }
    }

    /// Puts a new version of a file in its place. A new matrix keeps the groups and the design, but not the remedies,
    /// which answered findings in the old one. Returns what the user must be told.
    pub fn renew_file(&mut self, old: &str, new: &str) -> Option<String> {
        self.files.renew(old, new);
        let mut matrix = self.study.matrix.clone();
        let Some(name) = matrix.iter_mut().find(|name| *name == old) else {
            self.disown(old);
            return None;
        };
        *name = new.into();
        let had_remedies = !self.study.remedies.is_empty();
        self.study.matrix.clear();
        self.begin(Study { matrix, remedies: Vec::new(), ..self.study.clone() });
        had_remedies.then(|| "The changes that you accepted were for the earlier matrix, and no longer apply.".into())
    }

    /// Removes every file and empties the forms. The studies stay only for their runs.
    pub fn start_over(&mut self) {
        self.begin(self.preset.clone());
        self.others.iter_mut().for_each(|study| study.matrix.clear());
        let Self { study, others, preset, .. } = std::mem::take(self);
        *self = Self { study, others, preset, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use setwise_data::Role;
    use setwise_report::Action;

    use super::*;
    use crate::{
        samples::labelled,
        testing::{files, sheet},
    };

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
        let mut study = Study::default();
        let first = sheet(&[("sex", "M F")]);
        study.add_groups("group", &first, vec![Some("a".into()), None]);
        study.toggle(&Action::Relabel { column: "sex".into(), sample: "s1".into(), value: "F".into() });
        assert_eq!(labelled(&first, &study.all_labels()), sheet(&[("sex", "F F"), ("group", "a NA")]));
        assert!(crate::samples::labels_for(&["other".into()], &study.all_labels()).is_empty());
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
        let project = setwise_report::Project { workspace: saved.into(), runs: Vec::new() };
        let design = crate::saving::reopen(project, &[]).unwrap().0.study.design.unwrap();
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
