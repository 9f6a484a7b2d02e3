//! One file: what it is taken for, what it holds, and the means to correct that.

use leptos::prelude::*;
use setwise_data::{Corrections, Preview};
use setwise_model::{
    INPUTS,
    corrections::{MENUS, Menu},
};

use crate::{
    state::App,
    widgets::{Bound, Cached, Field, Options, div, dynamic, fold, group, nothing, paragraph, sign_button, span, when},
};

const UNUSED: &str = "unused";

#[derive(Clone, Copy)]
struct Card {
    app: App,
    name: StoredValue<String>,
    preview: Cached<Option<Preview>>,
}

pub fn view(app: App, name: &str) -> AnyView {
    let own = StoredValue::new(name.to_owned());
    let preview = Cached::new(move |_| app.workspace.read().files.get(&own.read_value())?.preview.clone());
    let card = Card { app, name: own, preview };
    let layout = dynamic(move || span("tag", card.of_preview(|preview| preview.layout.clone())));
    let remove = sign_button("×", format!("Remove {name}"), move || app.remove_file(&own.get_value()));
    let head = div("head", vec![div("about", vec![span("name", name), layout]), card.role(), remove]);
    let details =
        fold("Preview and corrections", move || div("stack", vec![card.corrections(), dynamic(move || card.rows())]));
    group("card file", name, vec![head, dynamic(move || card.account()), details])
}

impl Card {
    fn of_preview<T: Default>(self, read: impl FnOnce(&Preview) -> T) -> T {
        Option::as_ref(&self.preview.read()).map(read).unwrap_or_default()
    }

    /// The input that the file does serve as.
    fn serving(self) -> Option<&'static str> {
        let (situation, name) = (self.app.situation.read(), self.name.read_value());
        situation.offered.iter().find(|(_, names)| names.contains(&name)).map(|(input, _)| *input)
    }

    fn role(self) -> AnyView {
        let inputs = INPUTS.iter().map(|input| (input.name, input.label)).chain([(UNUSED, "Not used")]);
        let options: Options = inputs.map(|(name, label)| (name.into(), label.into())).collect();
        let meant = move || self.app.workspace.read().files.input_of(&self.name.read_value()).map(|input| input.name);
        let get = move || self.serving().or_else(meant).unwrap_or(UNUSED).into();
        Field::new("Used as")
            .select(options, Bound::new(get, move |input| self.app.choose_input(&self.name.get_value(), &input)))
    }

    fn account(self) -> AnyView {
        if self.preview.read().is_none() {
            return paragraph("soft", "Looking at the file…");
        }
        if let Some(error) = self.of_preview(|preview| preview.error.clone()) {
            return super::fault(self.app, &error);
        }
        let situation = self.app.situation.read();
        let Some(input) = self.serving() else {
            let meant = situation.workspace.files.input_of(&self.name.read_value());
            let rival = meant.and_then(|input| situation.offered.get(input.name)?.first());
            return rival.map_or_else(nothing, |rival| {
                paragraph("soft", format!("Set aside for {rival}. Remove that file, or give either another role."))
            });
        };
        let files = &situation.offered[input];
        match self.app.survey.read().account(input) {
            _ if files[0] != *self.name.read_value() => paragraph("soft", format!("Read together with {}.", files[0])),
            _ if self.app.reading.read().is_some() => paragraph("soft", "Reading…"),
            Some(Ok(sentence)) => paragraph("account", format!("{sentence}.")),
            Some(Err(error)) => super::fault(self.app, error),
            None => nothing(),
        }
    }

    fn corrections(self) -> AnyView {
        let menus = MENUS.iter().map(|menu| self.menu(menu));
        let cluster = self.bound(|it| it.cluster.clone(), |it, name| it.cluster = name);
        let is_ranking = move || self.of_preview(|preview| preview.role == Some(setwise_data::Role::Ranks));
        let cluster = when(is_ranking, move || {
            Field::new("Cluster or contrast").placeholder("if it holds several").text(cluster)
        });
        div("row", menus.chain([cluster]).collect())
    }

    fn bound(self, get: fn(&Corrections) -> Option<String>, set: fn(&mut Corrections, Option<String>)) -> Bound {
        let value = move || self.app.workspace.read().files.corrections.get(&*self.name.read_value()).and_then(get);
        let change = move |text: String| {
            self.app.correct(&self.name.get_value(), |it| set(it, Some(text).filter(|it| !it.is_empty())))
        };
        Bound::new(move || value().unwrap_or_default(), change)
    }

    /// A menu for one correction, shown where there is something to choose or to take back.
    fn menu(self, &Menu { label, options, in_use, get, set }: &Menu) -> AnyView {
        let bound = self.bound(get, set);
        let options = Signal::derive(move || {
            let mut options = self.of_preview(options);
            if !bound.get().is_empty() && options.iter().all(|option| option.0 != bound.get()) {
                options.push((bound.get(), bound.get()));
            }
            let found = options
                .iter()
                .find(|option| bound.get().is_empty() && Some(&option.0) == self.of_preview(in_use).as_ref());
            let automatic = found.map_or("Automatic".into(), |option| format!("Automatic: {}", option.1));
            options.insert(0, (String::new(), automatic));
            options
        });
        when(move || options.read().len() > 1, move || Field::new(label).select(options, bound))
    }

    fn rows(self) -> AnyView {
        let (rows, has_header) = self.of_preview(|preview| (preview.rows.clone(), preview.has_header));
        let row = |(place, cells): (usize, Vec<String>)| {
            let class = if has_header && place == 0 { "header" } else { "" };
            view! { <tr class=class>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }.into_any()).collect::<Vec<_>>()}</tr> }.into_any()
        };
        view! {
            <div class="preview" tabindex="0" role="group" aria-label="The first rows and columns">
                <table><tbody>{rows.into_iter().enumerate().map(row).collect::<Vec<_>>()}</tbody></table>
            </div>
        }
        .into_any()
    }
}
