//! The user's files, and which of them serves as which input.

mod serving;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setwise_data::{Corrections, INPUTS, Input, Offer, Preview, Role, file_of, sheet_key};

/// One file on the page, or the sample sheet in a workbook that is there for its matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DataFile {
    /// Its name in recipes, or the workbook's [`sheet_key`].
    pub name: String,
    /// When it was last added or given a role.
    pub turn: u32,
    /// When the user added it; files that came together have the same number. A file with none counts as chosen.
    pub arrival: Option<u32>,
    /// Whether a host page gave it, so that it is no work of the user's.
    #[serde(skip)]
    pub is_hosts: bool,
    /// Its role, once a correction or another file has confirmed the guess.
    pub settled: Option<Role>,
    /// The file that had its name when it came, until the user says whether it replaces that one.
    pub namesake: Option<String>,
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
    /// Adds a file whose name is not yet here.
    pub fn add(&mut self, name: &str, arrival: Option<u32>) -> &mut DataFile {
        let index = self.list.len();
        let turn = self.next_turn();
        self.list.push(DataFile { name: name.into(), turn, arrival, ..DataFile::default() });
        if self.chosen.contains_key(&sheet_key(name)) {
            self.add_sheet_of(name, None);
        }
        &mut self.list[index]
    }

    /// Makes a workbook serve as a sample sheet too. Without a `worksheet`, the reader finds one.
    pub fn add_sheet_of(&mut self, workbook: &str, worksheet: Option<String>) {
        let key = sheet_key(workbook);
        let Some(index) = self.list.iter().position(|file| file.name == workbook) else { return };
        if self.get(&key).is_none() {
            let turn = self.next_turn();
            let arrival = self.list[index].arrival;
            let sheet = DataFile { name: key.clone(), turn, arrival, settled: Some(Role::Samples), ..<_>::default() };
            self.list.insert(index + 1, sheet);
        }
        if worksheet.is_some() {
            self.correct(workbook).worksheet = self.list[index].preview.as_ref().and_then(|it| it.worksheet.clone());
            self.correct(&key).worksheet = worksheet;
        }
    }

    /// Takes a file away, with the choices made for it.
    pub(crate) fn remove(&mut self, name: &str) {
        for name in [name, &sheet_key(name)] {
            self.list.retain(|file| file.name != name);
            self.chosen.remove(name);
            self.corrections.remove(name);
        }
    }

    /// Puts a new version of a file in its place, with the choices made for it. The two may have the same name.
    pub(crate) fn renew(&mut self, old: &str, new: &str) {
        for (old, new) in [(old.to_owned(), new.to_owned()), (sheet_key(old), sheet_key(new))] {
            let (chosen, corrections) = (self.chosen.remove(&old), self.corrections.remove(&old));
            self.chosen.extend(chosen.map(|chosen| (new.clone(), chosen)));
            self.corrections.extend(corrections.map(|corrections| (new.clone(), corrections)));
            if let Some(file) = self.get_mut(&old) {
                (file.name, file.preview) = (new, None);
            }
        }
    }

    /// The files to look at. One that could not be opened is tried again only once its preview is gone.
    pub fn offers(&self) -> Vec<Offer> {
        let offer = |file: &DataFile| {
            let chosen = self.chosen.get(&file.name).and_then(|input| Input::named(input));
            let corrections = self.corrections.get(&file.name).cloned().unwrap_or_default();
            Offer { name: file.name.clone(), role: chosen.map(|input| input.role).or(file.settled), corrections }
        };
        self.list.iter().filter(|file| !file.is_unopened()).map(offer).collect()
    }

    /// Records how files are understood. This may add a workbook's sample sheet, which is then pending.
    pub fn set_previews(&mut self, previews: Vec<Preview>) {
        for preview in previews {
            let name = preview.name.clone();
            let worksheet = preview.sheet_worksheet.clone();
            let Some(file) = self.get_mut(&name) else { continue };
            if !preview.describes.is_empty() {
                file.settled = preview.role;
            }
            file.preview = Some(preview);
            if worksheet.is_some() {
                self.add_sheet_of(&name, worksheet);
            }
        }
    }

    /// The corrections of a file, to change. They are made for its present role, which is therefore settled.
    pub fn correct(&mut self, name: &str) -> &mut Corrections {
        if let Some(file) = self.get_mut(name) {
            file.settled = file.preview.as_ref().and_then(|preview| preview.role).or(file.settled);
            file.try_again();
        }
        self.corrections.entry(name.into()).or_default()
    }

    /// Makes a file serve as `input`. Its columns were chosen for another reading, so only the choice of its table is kept.
    pub fn choose(&mut self, name: &str, input: &str) {
        let turn = self.next_turn();
        let before = self.input_of(name).map(|input| input.role);
        if let Some(file) = self.get_mut(name) {
            (file.turn, file.namesake) = (turn, None);
            file.try_again();
        }
        self.chosen.insert(name.into(), input.into());
        let rereads = Input::named(input).is_some_and(|input| before.is_some_and(|role| role != input.role));
        if let Some(corrections) = self.corrections.get_mut(name).filter(|_| rereads) {
            let Corrections { worksheet, object, .. } = std::mem::take(corrections);
            *corrections = Corrections { worksheet, object, ..Corrections::default() };
        }
    }

    /// A number later than every turn and arrival so far.
    pub fn next_turn(&self) -> u32 {
        self.list.iter().map(|file| file.turn + 1).max().unwrap_or(0)
    }

    /// The file of this name.
    pub fn get(&self, name: &str) -> Option<&DataFile> {
        self.list.iter().find(|file| file.name == name)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut DataFile> {
        self.list.iter_mut().find(|file| file.name == name)
    }

    /// The file that `file` may be a new version of. Until the user has said, `file` is not used.
    pub fn namesake(&self, file: &DataFile) -> Option<&DataFile> {
        self.get(file.namesake.as_ref()?)
    }

    /// The name here of a file that a recipe gives by its path. A file that is dropped by itself has no folder.
    pub fn name_for<'p>(&self, path: &'p str) -> &'p str {
        if self.get(file_of(path)).is_some() { path } else { path.rsplit(['/', '\\']).next().unwrap_or(path) }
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
}

impl DataFile {
    fn is_unopened(&self) -> bool {
        self.preview.as_ref().is_some_and(|it| it.error.is_some() && it.rows.is_empty() && it.worksheets.is_empty())
    }

    /// Forgets that it could not be opened, as the cause may have passed.
    pub fn try_again(&mut self) {
        if self.is_unopened() {
            self.preview = None;
        }
    }
}

/// A name for another file that is called `name`, with the same endings: `counts (2).tsv.gz`.
pub fn numbered(name: &str, number: usize) -> String {
    let start = name.rfind('/').unwrap_or(0);
    let (stem, endings) = name.split_at(name[start..].find('.').map_or(name.len(), |dot| start + dot));
    format!("{stem} ({number}){endings}")
}

/// The name that a file came with, before it was made a later version.
pub fn as_given(name: &str) -> &str {
    name.split_once('/').filter(|(folder, _)| folder.starts_with("version-")).map_or(name, |(_, given)| given)
}

fn first_of(role: Role) -> Option<Input> {
    INPUTS.iter().copied().find(|input| input.role == role)
}

#[cfg(test)]
mod tests;
