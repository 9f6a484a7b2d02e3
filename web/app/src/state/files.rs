//! Taking files in, and finding out what they hold.

use leptos::prelude::*;
use setwise_data::{Corrections, Preview, Survey};
use setwise_model::{INPUTS, Input, Workspace};
use setwise_protocol::{Reply, Request};
use setwise_report::{Error, Result};
use web_sys::{AbortController, Blob};

use super::{Activity, App, Step, new_stop};
use crate::{
    browser,
    engine::{self, NamedBlobs},
    examples::Example,
    widgets::{Cached, effect, spawn},
};

const PASTED: &str = "pasted-genes.txt";
/// A larger JSON file is taken for gene sets without being read here.
const LARGEST_RECIPE: f64 = 5e6;

/// The looks at files that are under way, and the answers that are not yet shown.
///
/// Showing any answer updates every file's card, so hundreds of files are shown in a few lots.
#[derive(Default)]
pub(super) struct Looks {
    open: usize,
    answered: Vec<(String, Preview)>,
}

impl Looks {
    /// Ends one look, and gives the answers that are due.
    fn close(&mut self, answer: Option<(String, Preview)>) -> Vec<(String, Preview)> {
        self.open -= 1;
        self.answered.extend(answer);
        if 3 * self.answered.len() >= self.open { std::mem::take(&mut self.answered) } else { Vec::new() }
    }
}

impl App {
    /// Adds files of any kind: data, a recipe or a project.
    pub fn add_files(self, files: NamedBlobs) {
        self.notice.set(None);
        self.load_catalog();
        self.attempt(async move {
            let (mut data, mut recipes) = (Vec::new(), Vec::new());
            for (name, blob) in files {
                if name.to_ascii_lowercase().ends_with(".setwise") {
                    self.open_project(name, blob).await?;
                } else if let Some(recipe) = recipe_in(&name, &blob).await? {
                    recipes.push(recipe);
                } else {
                    data.push((name, blob));
                }
            }
            for (name, blob) in data {
                self.add_data(&name, blob, None);
                self.go(Step::Data);
            }
            if let Some(recipe) = recipes.last() {
                self.remark("The recipe has filled in the forms. Add any files that it names.");
                self.apply_recipe(recipe);
            }
            Ok(())
        });
    }

    /// Adds a pasted list of genes, and opens the question that it asks.
    pub fn add_gene_list(self, text: &str) {
        if text.trim().is_empty() {
            return self.refuse(Error::new("The gene list is empty.", "Paste some genes, one a line or with commas."));
        }
        self.notice.set(None);
        self.add_data(PASTED, browser::text_file(PASTED, text).into(), Some("genes"));
        self.workspace.write().source = Some("genes".into());
        self.choose_method("ora");
        self.go(Step::Question);
    }

    pub fn open_example(self, example: &'static Example) {
        self.notice.set(None);
        self.load_catalog();
        self.reading.set(Some(Activity { title: "Fetching the example".into(), ..Activity::default() }));
        self.attempt(async move {
            let names = [".tsv.gz", "-samples.tsv"].map(|ending| format!("{}{ending}", example.name));
            let [matrix, sheet] = names.each_ref().map(|name| browser::example(name));
            let blobs = [browser::settle(matrix).await, browser::settle(sheet).await];
            self.reading.set(None);
            for (name, blob) in names.iter().zip(blobs.into_iter().collect::<Result<Vec<_>>>()?) {
                self.add_data(name, blob.into(), None);
            }
            self.apply_recipe(example.preset);
            Ok(())
        });
    }

    /// Adds a file in place of any of its name. If a run rests on that one, the new one gets a name of its own.
    fn add_data(self, given: &str, blob: Blob, input: Option<&str>) {
        let versions = (2..).map(|version| format!("version-{version}/{given}"));
        let mut earlier = Vec::new();
        for name in [given.to_owned()].into_iter().chain(versions) {
            if self.is_used_by_a_run(&name) {
                earlier.push(name);
                continue;
            }
            self.blobs.write_value().retain(|(other, _)| *other != name);
            self.blobs.write_value().push((name.clone(), blob));
            self.workspace.update(|workspace| {
                workspace.files.add(&name);
                earlier.iter().for_each(|old| workspace.files.replace(old, &name));
                input.inspect(|input| workspace.files.choose(&name, input));
            });
            return self.inspect(name);
        }
    }

    fn is_used_by_a_run(self, name: &String) -> bool {
        let is_claimed = self.running.read_untracked().is_some() && self.claimed.read_value().contains(name);
        is_claimed || self.runs.read_untracked().iter().any(|run| run.files.contains(name))
    }

    pub fn remove_file(self, name: &str) {
        self.workspace.write().files.remove(name);
        self.drop_unused_blobs();
    }

    /// Empties the forms. The runs stay.
    pub fn start_over(self) {
        self.workspace.set(Workspace::default());
        self.drop_unused_blobs();
    }

    pub(super) fn drop_unused_blobs(self) {
        let workspace = self.workspace.read_untracked();
        self.blobs.write_value().retain(|(name, _)| workspace.files.get(name).is_some() || self.is_used_by_a_run(name));
    }

    /// Reads everything again, as after a failed download.
    pub fn retry(self) {
        self.notice.set(None);
        self.load_catalog();
        self.inspect_all();
        *self.retries.write() += 1;
    }

    pub fn choose_input(self, name: &str, input: &str) {
        self.workspace.write().files.choose(name, input);
        self.inspect(name.into());
    }

    pub fn correct(self, name: &str, correct: impl FnOnce(&mut Corrections)) {
        correct(self.workspace.write().files.corrections.entry(name.into()).or_default());
        self.inspect(name.into());
    }

    pub(super) fn inspect_all(self) {
        self.workspace.get_untracked().files.list.into_iter().for_each(|file| self.inspect(file.name));
    }

    /// Has a file looked at, once for all the changes made in one go: a look at a binary file decodes it whole.
    fn inspect(self, name: String) {
        if self.awaiting.read_value().contains(&name) {
            return;
        }
        self.awaiting.write_value().push(name.clone());
        self.looks.write_value().open += 1;
        self.looks.write_value().answered.retain(|(other, _)| *other != name);
        spawn(async move {
            self.awaiting.write_value().retain(|other| *other != name);
            // What the answer depends on. If that has changed when it comes, a later answer is on its way.
            let asked = || {
                let files = &self.workspace.read_untracked().files;
                let role = files.chosen.get(&name).and_then(|input| Input::named(input)).map(|input| input.role);
                (role, files.corrections.get(&name).cloned(), self.blobs_where(&|known| *known == name))
            };
            let before = asked();
            let corrections = serde_json::json!(before.1.clone().unwrap_or_default()).to_string();
            let request = Request::Inspect { name: name.clone(), role: before.0, corrections };
            let preview = match engine::ask(&request, &before.2, None).await {
                Ok(Reply::Preview(preview)) => *preview,
                failed => {
                    Preview { error: Some(failed.err().unwrap_or_else(engine::unexpected)), ..Preview::default() }
                }
            };
            let answer = (asked() == before).then(|| (name.clone(), preview));
            let due = self.looks.write_value().close(answer);
            for (name, preview) in due {
                self.workspace.write().files.set_preview(&name, preview);
            }
        });
    }

    /// Surveys the inputs whenever they change.
    pub(super) fn keep_surveying(self) {
        let wanted = Cached::new(move |_| {
            let workspace = self.workspace.read();
            (!workspace.files.is_pending())
                .then(|| (!workspace.files.list.is_empty()).then(|| workspace.bare_recipe().to_string()))
        });
        let mut stop = new_stop();
        effect(move || {
            std::mem::replace(&mut stop, new_stop()).abort();
            self.retries.track();
            let wanted = wanted.get();
            let busy = Activity { title: "Reading your files".into(), ..Activity::default() };
            self.reading.set((wanted != Some(None)).then_some(busy));
            match wanted {
                Some(Some(recipe)) => spawn(self.take_survey(recipe, stop.clone())),
                Some(None) => self.survey.set(Survey::default()),
                None => {}
            }
        });
    }

    async fn take_survey(self, recipe: String, stop: AbortController) {
        let survey = match self.ask_slowly(Request::Survey { recipe }, &stop, self.reading).await {
            _ if stop.signal().aborted() => return,
            Ok(Reply::Survey(survey)) => *survey,
            failed => {
                let error = failed.err().unwrap_or_else(engine::unexpected);
                let accounts = INPUTS.iter().map(|input| (input.name.into(), Err(error.clone()))).collect();
                Survey { accounts, ..Survey::default() }
            }
        };
        self.reading.set(None);
        self.survey.set(survey);
    }
}

/// The file's text, if it is a recipe.
async fn recipe_in(name: &str, blob: &Blob) -> Result<Option<String>> {
    if !name.to_ascii_lowercase().ends_with(".json") || blob.size() > LARGEST_RECIPE {
        return Ok(None);
    }
    let text = browser::settle(blob.text()).await?.as_string().unwrap_or_default();
    Ok((text.contains("\"analysis\"") && text.contains("\"method\"")).then_some(text))
}
