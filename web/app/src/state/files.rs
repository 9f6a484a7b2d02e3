//! Taking files in and out, and the user's choices for them.

use leptos::prelude::*;
use setwise_data::Corrections;
use setwise_model::{as_given, numbered, questions::GENE_LIST};
use setwise_report::{Error, Result};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::{App, Step};
use crate::{browser, engine::NamedBlobs, examples::Example};

/// A larger JSON file is taken for gene sets without being read here.
const LARGEST_RECIPE: f64 = 5e6;

impl App {
    /// Adds the user's files, of any kind: data, a recipe or a project.
    pub fn add_files(self, files: NamedBlobs) {
        self.take_in(files, true);
    }

    /// The same for a host page's files, which count as chosen and replace any of their names.
    pub fn add_given_files(self, files: NamedBlobs) {
        self.take_in(files, false);
    }

    fn take_in(self, files: NamedBlobs, is_users: bool) {
        self.notice.set(None);
        self.load_catalog();
        let work = async move {
            let mut data = Vec::new();
            let mut recipes = Vec::new();
            for (name, blob) in files {
                if name.to_ascii_lowercase().ends_with(".setwise") {
                    self.open_project(name, blob).await?;
                } else if let Some(recipe) = recipe_in(&name, &blob).await? {
                    recipes.push(recipe);
                } else {
                    data.push((name, browser::snapshot(&blob)));
                }
            }
            let mut blobs = Vec::new();
            for (name, copying) in data {
                blobs.push((name, browser::settle(copying).await?.unchecked_into()));
            }
            let arrival = is_users.then(|| self.workspace.read_untracked().files.next_turn());
            for (name, blob) in blobs {
                self.add_data(&name, blob, arrival);
                self.workspace.write().files.get_mut(&name).into_iter().for_each(|file| file.is_hosts = !is_users);
                self.go(Step::Data);
            }
            if let Some(recipe) = recipes.last() {
                self.remark("The recipe has filled in the forms. Add any files that it names.");
                self.fill_in(&|workspace| workspace.adopt(recipe));
            }
            Ok(())
        };
        self.attempt_as(Some("Adding your files"), Box::pin(work));
    }

    /// Adds a pasted list as the input `genes` or `universe`, and opens the question that it asks.
    pub fn add_gene_list(self, text: String, input: &'static str) {
        if text.trim().is_empty() {
            return self.refuse(Error::new("The gene list is empty.", "Paste some genes, one a line or with commas."));
        }
        self.notice.set(None);
        self.attempt(async move {
            let name = self.free_name(if input == "genes" { "pasted-genes.txt" } else { "pasted-background.txt" });
            if let Some(earlier) = self.planner.read_untracked().offered.get(input) {
                self.remark(format!(
                    "The new list is used in place of {}, which is still among your data.",
                    earlier[0]
                ));
            }
            self.add_data(&name, browser::text_file(&name, &text).into(), None);
            self.choose_input(&name, input);
            self.workspace.write().study.source = Some("genes".into());
            self.workspace.write().ask(GENE_LIST, true);
            self.go(Step::Question);
            Ok(())
        });
    }

    pub fn open_example(self, example: &'static Example) {
        self.notice.set(None);
        self.load_catalog();
        let work = async move {
            let fetched: Vec<_> = example.files.iter().map(|name| browser::example(name)).collect();
            let mut blobs = Vec::new();
            for file in fetched {
                blobs.push(browser::settle(file).await);
            }
            for (name, blob) in example.files.iter().zip(blobs.into_iter().collect::<Result<Vec<_>>>()?) {
                self.add_data(name, blob.into(), Some(0));
            }
            self.fill_in(&|workspace| workspace.adopt(example.preset));
            Ok(())
        };
        self.attempt_as(Some("Fetching the example"), Box::pin(work));
    }

    /// Adds a file. Where one of its name is here and can be read, both are kept and the user is asked about them.
    fn add_data(self, given: &str, blob: Blob, arrival: Option<u32>) {
        let files = self.workspace.read_untracked();
        let earlier = files.files.list.iter().find(|file| as_given(&file.name) == given).cloned();
        drop(files);
        let mut name = self.version_name(given);
        let mut namesake = None;
        if let Some(earlier) = earlier {
            let is_faulty = earlier.preview.is_some() && earlier.readable().is_none();
            if arrival.is_none() || is_faulty {
                return self.renew(&earlier.name, blob);
            }
            // Files that come together are meant to be together.
            if earlier.arrival != arrival {
                if self.blob(&earlier.name).is_some_and(|known| is_same_file(&known, &blob)) {
                    return self.remark(format!("{given} is already here."));
                }
                self.remark(format!("There is already a file named {given}. Choose on its card what to do."));
                namesake = Some(earlier.name);
            }
            name = self.free_name(given);
        }
        self.keep_blob(&name, blob);
        self.workspace.write().files.add(&name, arrival).namesake = namesake;
        self.inspect_all();
    }

    /// Answers whether a file replaces the one that had its name.
    pub fn settle_namesake(self, name: &str, replaces: bool) {
        self.notice.set(None);
        let earlier = self.workspace.write().files.get_mut(name).and_then(|file| file.namesake.take());
        if let Some((earlier, blob)) = earlier.zip(self.blob(name)).filter(|_| replaces) {
            self.remove_file(name);
            self.renew(&earlier, blob);
        }
    }

    fn renew(self, old: &str, blob: Blob) {
        let name = self.version_name(as_given(old));
        self.keep_blob(&name, blob);
        let remark = self.workspace.write().renew_file(old, &name);
        remark.into_iter().for_each(|remark| self.remark(remark));
        self.drop_unused_blobs();
    }

    /// A name like `given` that no file has, on the page or in a run.
    fn free_name(self, given: &str) -> String {
        self.first_name(given, numbered, &|name| self.blob(name).is_none())
    }

    /// A name for new content of the file `given`. A name that a run rests on never changes its meaning.
    fn version_name(self, given: &str) -> String {
        self.first_name(given, |given, version| format!("version-{version}/{given}"), &|name| {
            !self.is_used_by_a_run(name)
        })
    }

    fn first_name(self, given: &str, vary: fn(&str, usize) -> String, is_free: &dyn Fn(&String) -> bool) -> String {
        let mut name = given.to_owned();
        let mut number = 1;
        while !is_free(&name) {
            number += 1;
            name = vary(given, number);
        }
        name
    }

    fn blob(self, name: &str) -> Option<Blob> {
        self.blobs_where(&|known| known == name).pop().map(|(_, blob)| blob)
    }

    fn keep_blob(self, name: &str, blob: Blob) {
        self.blobs.write_value().retain(|(other, _)| other != name);
        self.blobs.write_value().push((name.into(), blob));
    }

    fn is_used_by_a_run(self, name: &String) -> bool {
        self.queue.read_untracked().uses(name) || self.runs.read_untracked().uses(name)
    }

    pub fn remove_file(self, name: &str) {
        self.workspace.write().remove_file(name);
        self.queue.write().waiting = None;
        self.drop_unused_blobs();
    }

    /// Empties the forms. The runs stay.
    pub fn start_over(self) {
        self.workspace.write().start_over();
        self.queue.write().waiting = None;
        self.drop_unused_blobs();
    }

    /// Lets go of the files that nothing uses. They were evidence for the others, so those are looked at again.
    pub(super) fn drop_unused_blobs(self) {
        let workspace = self.workspace.read_untracked();
        self.blobs.write_value().retain(|(name, _)| workspace.files.get(name).is_some() || self.is_used_by_a_run(name));
        self.inspect_all();
    }

    pub fn choose_input(self, name: &str, input: &str) {
        self.workspace.write().files.choose(name, input);
        self.inspect_all();
    }

    pub fn correct(self, name: &str, correct: impl FnOnce(&mut Corrections)) {
        correct(self.workspace.write().files.correct(name));
        self.inspect_all();
    }

    /// Makes a worksheet of a workbook the sample sheet, beside the one in use.
    pub fn use_as_sheet(self, workbook: &str, worksheet: Option<String>) {
        self.workspace.write().files.add_sheet_of(workbook, worksheet);
        self.inspect_all();
    }
}

/// Whether two files of one name are the same file on disk, unchanged.
fn is_same_file(one: &Blob, other: &Blob) -> bool {
    let changed = |blob: &Blob| browser::property(blob, "lastModified").as_f64();
    one.size() == other.size() && changed(one).is_some() && changed(one) == changed(other)
}

/// The file's text, if it is a recipe.
async fn recipe_in(name: &str, blob: &Blob) -> Result<Option<String>> {
    if !name.to_ascii_lowercase().ends_with(".json") || blob.size() > LARGEST_RECIPE {
        return Ok(None);
    }
    let text = browser::settle(blob.text()).await?.as_string().unwrap_or_default();
    Ok((text.contains("\"analysis\"") && text.contains("\"method\"")).then_some(text))
}
