//! Finding out what the files are, and what they hold.

use leptos::prelude::*;
use setwise_data::{Preview, Survey};
use setwise_model::{DataFile, INPUTS};
use setwise_protocol::{Reply, Request};
use web_sys::AbortController;

use super::{Activity, App, new_stop};
use crate::{
    engine,
    widgets::{Cached, effect, spawn},
};

/// Only one look at the files is under way at a time: a look at a binary file decodes it whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Looking {
    #[default]
    No,
    /// The files have changed since the last question was put.
    Due,
    UnderWay,
}

impl App {
    /// Reads everything again, as after a failed download.
    pub fn retry(self) {
        self.notice.set(None);
        self.load_catalog();
        self.workspace.write().files.list.iter_mut().for_each(DataFile::try_again);
        self.inspect_all();
        *self.retries.write() += 1;
    }

    /// Has the files looked at together, once for all the changes made in one go. The worker remembers what it has seen.
    pub(super) fn inspect_all(self) {
        if std::mem::replace(&mut *self.looking.write_value(), Looking::Due) != Looking::No {
            return;
        }
        spawn(async move {
            while self.looking.get_value() == Looking::Due {
                self.looking.set_value(Looking::UnderWay);
                self.look().await;
            }
            self.looking.set_value(Looking::No);
        });
    }

    async fn look(self) {
        let offers = self.workspace.read_untracked().files.offers();
        if offers.is_empty() {
            return;
        }
        let reply = self.ask(Request::Inspect { offers: serde_json::json!(offers).to_string() }).await;
        if self.looking.get_value() == Looking::Due {
            return;
        }
        let files = &mut self.workspace.write().files;
        match reply {
            Ok(Reply::Previews(previews)) => files.set_previews(previews),
            // The files that were known before are not to blame.
            failed => {
                let error = failed.err().unwrap_or_else(engine::unexpected);
                for file in &mut files.list {
                    file.preview.get_or_insert_with(|| Preview { error: Some(error.clone()), ..Preview::default() });
                }
            }
        }
        if files.is_pending() {
            self.looking.set_value(Looking::Due);
        }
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
        let remarks = self.workspace.write().follow(&survey);
        if !remarks.is_empty() {
            self.remark(remarks.join("\n"));
        }
        self.reading.set(None);
        self.survey.set(survey);
    }
}
