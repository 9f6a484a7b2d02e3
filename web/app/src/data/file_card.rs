//! One file: what it is taken for, what was taken from it, and whether it is in use.

use leptos::prelude::*;
use setwise_data::{Preview, Role, file_of};
use setwise_model::INPUTS;
use setwise_report::{Level, Notes};

use super::corrections;
use crate::{
    state::App,
    widgets::{
        Bound, Cached, Field, Options, button, div, dynamic, group, keyed, notes, nothing, paragraph, sign_button, span,
    },
};

const UNUSED: &str = "unused";

#[derive(Clone, Copy)]
pub(super) struct Card {
    pub app: App,
    pub name: StoredValue<String>,
    preview: Cached<Option<Preview>>,
}

pub fn view(app: App, name: &str) -> AnyView {
    let own = StoredValue::new(name.to_owned());
    let preview = Cached::new(move |_| app.workspace.read().files.get(&own.read_value())?.preview.clone());
    let card = Card { app, name: own, preview };
    let file = file_of(name);
    let label = if file == name { name.to_owned() } else { format!("the sample sheet in {file}") };
    let tags = dynamic(move || {
        let tags = card.of_preview(|preview| [preview.worksheet.clone().unwrap_or_default(), preview.layout.clone()]);
        Vec::from(tags.map(|tag| span("tag", tag))).into_any()
    });
    let remove = sign_button("×", format!("Remove {label}"), move || app.remove_file(&own.get_value()));
    let head = div("head", vec![div("about", vec![span("name", file), tags]), card.role(file != name), remove]);
    let account = dynamic(move || card.account());
    let notes = dynamic(move || card.notes());
    group("card file", &label, vec![head, card.waiting(), account, notes, corrections::view(card)])
}

impl Card {
    pub fn of_preview<T: Default>(self, read: impl FnOnce(&Preview) -> T) -> T {
        Option::as_ref(&self.preview.read()).map(read).unwrap_or_default()
    }

    /// The input that the file does serve as.
    pub fn serving(self) -> Option<&'static str> {
        let planner = self.app.planner.read();
        let name = self.name.read_value();
        planner.offered.iter().find(|(_, names)| names.contains(&name)).map(|(input, _)| *input)
    }

    /// The first file of the matrix that this is a further file of. That one has the account and the corrections.
    pub fn leader(self) -> Option<String> {
        let input = self.serving().filter(|input| !input.ends_with("sets"))?;
        self.app.planner.read().offered[input].first().filter(|&first| *first != *self.name.read_value()).cloned()
    }

    fn meant(self) -> &'static str {
        self.app.workspace.read().files.input_of(&self.name.read_value()).map_or(UNUSED, |input| input.name)
    }

    fn role(self, is_only_sheet: bool) -> AnyView {
        let inputs = INPUTS.iter().filter(|input| !is_only_sheet || input.role == Role::Samples);
        let inputs = inputs.map(|input| (input.name, input.label)).chain([(UNUSED, "Not used")]);
        let options: Options = inputs.map(|(name, label)| (name.into(), label.into())).collect();
        let get = move || self.serving().unwrap_or_else(|| self.meant()).into();
        Field::new("Used as")
            .select(options, Bound::new(get, move |input| self.app.choose_input(&self.name.get_value(), &input)))
    }

    /// Where another file has its name or its role: why it is not used, and the ways to change that.
    fn waiting(self) -> AnyView {
        let Self { app, name, .. } = self;
        let has_namesake = move || {
            let files = &app.workspace.read().files;
            files.get(&name.read_value()).and_then(|file| files.namesake(file)).is_some()
        };
        let reason = move || {
            if has_namesake() {
                return "Not used yet: another file has the same name.".into();
            }
            let is_spare = self.serving().is_none() && self.of_preview(|preview| preview.error.is_none());
            let planner = app.planner.read();
            let rival = planner.offered.get(self.meant()).filter(|_| is_spare);
            rival.map_or(String::new(), |rival| format!("Not used: {} has this role.", file_of(&rival[0])))
        };
        keyed(reason, move |reason| {
            let settle = |label, replaces| button("", label, move || app.settle_namesake(&name.get_value(), replaces));
            let ways = match reason {
                "" => return nothing(),
                _ if has_namesake() => vec![settle("Replace that file", true), settle("Keep both", false)],
                _ => {
                    vec![button("", "Use this file instead", move || app.choose_input(&name.get_value(), self.meant()))]
                }
            };
            div("lack", vec![span("", reason), div("actions", ways)])
        })
    }

    fn account(self) -> AnyView {
        let Some(preview) = &*self.preview.read() else { return paragraph("soft", "Looking at the file…") };
        if let Some(error) = &preview.error {
            return super::fault(self.app, error);
        }
        let survey = self.app.survey.read();
        let input = self.serving();
        let account = survey.set_file(&preview.name).map(|file| &file.account).or_else(|| survey.account(input?));
        match (account, self.leader()) {
            (_, Some(leader)) => paragraph("soft", format!("Read together with {leader}.")),
            _ if input.is_some() && self.app.reading.read().is_some() => paragraph("soft", "Reading…"),
            (Some(account), _) => super::account(self.app, account),
            _ if preview.account.is_empty() => nothing(),
            _ => paragraph("account", format!("{}.", preview.account)),
        }
    }

    /// What was taken from the file and what was left out, by its reader and then in meeting the other inputs.
    fn notes(self) -> AnyView {
        let mut all: Notes = self.of_preview(|preview| preview.notes.clone());
        let survey = self.app.survey.read();
        let input = self.serving();
        if let Some(file) = survey.set_file(&self.name.read_value()) {
            all.append(&file.notes);
        } else if let Some((_, notes)) = survey.notes.iter().find(|(name, _)| Some(name.as_str()) == input)
            && self.leader().is_none()
        {
            all.append(notes);
        }
        vec![notes(&all, Level::Warning), notes(&all, Level::Info)].into_any()
    }
}
