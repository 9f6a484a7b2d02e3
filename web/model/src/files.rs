//! The user's files, and which of them serves as which input.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setwise_data::{Corrections, Preview, Role, group};

/// One of a recipe's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// Its name in a recipe.
    pub name: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// How its files are read.
    pub role: Role,
}

const fn input(name: &'static str, label: &'static str, role: Role) -> Input {
    Input { name, label, role }
}

/// Every input. The first of each role is the one that a file of that role becomes by itself.
pub const INPUTS: [Input; 15] = [
    input("expression", "Expression table", Role::Expression),
    input("samples", "Sample sheet", Role::Samples),
    input("sets", "Gene sets", Role::Sets),
    input("ranks", "Ranked genes", Role::Ranks),
    input("genes", "Gene list", Role::Genes),
    input("universe", "Background gene list", Role::Universe),
    input("chip", "Probe map", Role::Chip),
    input("lengths", "Gene lengths", Role::Lengths),
    input("cytobands", "Chromosome bands", Role::Cytobands),
    input("second_expression", "Second expression table", Role::Expression),
    input("second_samples", "Second sample sheet", Role::Samples),
    input("second_ranks", "Second ranking", Role::Ranks),
    input("negative_sets", "Negative control sets", Role::Sets),
    input("scores", "Table of set scores", Role::Expression),
    input("edges", "Table of network edges", Role::Sets),
];

impl Input {
    /// The input of this name.
    pub fn named(name: &str) -> Option<Self> {
        INPUTS.into_iter().find(|input| input.name == name)
    }
}

/// One file on the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    /// Its name in recipes.
    pub name: String,
    /// When it was last added or given a role: of two files for one input, the later is used.
    pub turn: u32,
    /// How it is understood; `None` while it is being looked at.
    #[serde(skip)]
    pub preview: Option<Preview>,
}

/// The files in the order added. Choices are kept by name, so that a preset can make them before a file arrives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Files {
    /// The files.
    pub list: Vec<DataFile>,
    /// The input that the user chose for a file. Any other text leaves the file unused.
    pub chosen: BTreeMap<String, String>,
    /// How the user wants a file read.
    pub corrections: BTreeMap<String, Corrections>,
}

impl Files {
    /// Adds a file, in place of any of the same name.
    pub fn add(&mut self, name: &str) {
        let turn = self.next_turn();
        self.list.retain(|file| file.name != name);
        self.list.push(DataFile { name: name.into(), turn, preview: None });
    }

    /// Takes a file away, with the choices made for it.
    pub fn remove(&mut self, name: &str) {
        self.list.retain(|file| file.name != name);
        self.chosen.remove(name);
        self.corrections.remove(name);
    }

    /// Takes a file away, and passes the choices made for it on to its new version.
    pub fn replace(&mut self, old: &str, new: &str) {
        let (chosen, corrections) = (self.chosen.remove(old), self.corrections.remove(old));
        self.chosen.extend(chosen.map(|chosen| (new.into(), chosen)));
        self.corrections.extend(corrections.map(|corrections| (new.into(), corrections)));
        self.remove(old);
    }

    /// Records how a file is understood.
    pub fn set_preview(&mut self, name: &str, preview: Preview) {
        if let Some(file) = self.list.iter_mut().find(|file| file.name == name) {
            file.preview = Some(preview);
        }
    }

    /// Makes a file serve as `input`. Its columns were chosen for another reading, so only its worksheet is kept.
    pub fn choose(&mut self, name: &str, input: &str) {
        let (turn, before) = (self.next_turn(), self.input_of(name).map(|input| input.role));
        self.list.iter_mut().filter(|file| file.name == name).for_each(|file| file.turn = turn);
        self.chosen.insert(name.into(), input.into());
        let rereads = Input::named(input).is_some_and(|input| before.is_some_and(|role| role != input.role));
        if let Some(corrections) = self.corrections.get_mut(name).filter(|_| rereads) {
            *corrections = Corrections { worksheet: corrections.worksheet.take(), ..Corrections::default() };
        }
    }

    fn next_turn(&self) -> u32 {
        self.list.iter().map(|file| file.turn + 1).max().unwrap_or(0)
    }

    /// The file of this name.
    pub fn get(&self, name: &str) -> Option<&DataFile> {
        self.list.iter().find(|file| file.name == name)
    }

    /// The name here of a file that a recipe gives by its path. A file that is dropped by itself has no folder.
    pub fn name_for<'p>(&self, path: &'p str) -> &'p str {
        if self.get(path).is_some() { path } else { path.rsplit(['/', '\\']).next().unwrap_or(path) }
    }

    /// The input that a file is meant for, whether or not another file has taken its place.
    pub fn input_of(&self, name: &str) -> Option<Input> {
        match self.chosen.get(name) {
            Some(chosen) => Input::named(chosen),
            None => first_of(self.get(name)?.preview.as_ref()?.role?),
        }
    }

    /// Whether some file has yet to be looked at.
    pub fn is_pending(&self) -> bool {
        self.list.iter().any(|file| file.preview.is_none())
    }

    /// The files of each input. One that cannot be read never displaces one that can.
    pub fn inputs(&self) -> BTreeMap<&'static str, Vec<String>> {
        let chosen_for = |file: &DataFile| self.chosen.get(&file.name).map(String::as_str);
        let mut inputs = BTreeMap::new();
        for input in INPUTS {
            let by_itself = first_of(input.role) == Some(input);
            let offered = self.list.iter().filter(|file| chosen_for(file).map_or(by_itself, |name| name == input.name));
            let (files, previews): (Vec<&DataFile>, Vec<Preview>) = offered
                .filter_map(|file| Some((file, file.preview.clone().filter(|preview| preview.error.is_none())?)))
                .unzip();
            let groups = group(&previews).into_iter().filter(|(role, _)| *role == input.role).map(|(_, places)| places);
            if let Some(places) = groups.max_by_key(|places| places.iter().map(|&place| files[place].turn).max()) {
                inputs.insert(input.name, places.iter().map(|&place| files[place].name.clone()).collect());
            }
        }
        inputs
    }
}

fn first_of(role: Role) -> Option<Input> {
    INPUTS.into_iter().find(|input| input.role == role)
}

#[cfg(test)]
mod tests {
    use setwise_report::Error;

    use super::*;
    use crate::testing::files;

    #[test]
    fn the_later_matrix_is_used_unless_it_cannot_be_read() {
        let mut files = files(&[("old.tsv", Role::Expression), ("new.tsv", Role::Expression)]);
        assert_eq!(files.inputs()["expression"], ["new.tsv"]);
        files.list[1].preview.as_mut().unwrap().error = Some(Error::new("Ragged.", "Mend it."));
        assert_eq!(files.inputs()["expression"], ["old.tsv"]);
    }

    #[test]
    fn a_choice_frees_the_input_for_another_file() {
        let mut files = files(&[("a.tsv", Role::Expression), ("b.tsv", Role::Expression)]);
        files.choose("b.tsv", "second_expression");
        assert_eq!([&files.inputs()["expression"], &files.inputs()["second_expression"]], [&["a.tsv"], &["b.tsv"]]);
        files.choose("a.tsv", "unused");
        assert!(!files.inputs().contains_key("expression"));
    }

    #[test]
    fn set_files_go_together() {
        assert_eq!(files(&[("a.gmt", Role::Sets), ("b.gmt", Role::Sets)]).inputs()["sets"], ["a.gmt", "b.gmt"]);
    }
}
