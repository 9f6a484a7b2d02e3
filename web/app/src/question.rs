//! The second part of the page: the questions, and the form of the one chosen.

mod design;
mod list;
mod options;
mod steps;

use leptos::prelude::*;
use serde_json::{Value, json};
use setwise_data::Library;
use setwise_model::{Input, SECOND_DESIGN, changes, form};
use setwise_report::words::listed;

use self::options::Slot;
use crate::{
    browser,
    data::library_picker,
    state::{App, Step},
    widgets::{
        Bound, Cached, Field, Options, button, check, div, dynamic, fold, keyed, live, main_button, manual_link,
        nothing, section, sign_button, span, title, when,
    },
};

pub fn view(app: App) -> AnyView {
    let loaded = move || app.catalog.read().is_some();
    let body = move |_: &str| match loaded() {
        true => div("columns question", vec![list::view(app), form_of_question(app)]),
        false => crate::shell::loading(app),
    };
    div(
        "part",
        vec![
            div(
                "heading",
                vec![
                    title("What would you like to know?"),
                    button("link others", "Other questions", || browser::reveal(".questions")),
                ],
            ),
            keyed(move || loaded().to_string(), body),
        ],
    )
}

fn form_of_question(app: App) -> AnyView {
    let catalog = StoredValue::new(app.catalog.get().unwrap_or_default());
    let text = live(move || {
        catalog.read_value().question_of(&app.method.read().name).map(|it| it.text.clone()).unwrap_or_default()
    });
    let methods = Signal::derive(move || {
        let catalog = catalog.read_value();
        let question = catalog.question_of(&app.method.read().name);
        question
            .into_iter()
            .flat_map(|question| catalog.methods_of(question))
            .map(|method| (method.name.clone(), method.title.clone()))
            .collect::<Options>()
    });
    let method = Bound::new(move || app.method.read().name.clone(), move |name| app.choose_method(&name));
    let help = live(move || form::help(&app.method.read().options));
    let choice = Field::new("Method").help(help).select(methods, method);
    section("card stack form", text, vec![choice, keyed(move || method.get(), move |_| form_of_method(app))])
}

fn form_of_method(app: App) -> AnyView {
    let method = StoredValue::new(app.method.get());
    let missing = Cached::new(move |_| app.planner.read().missing(&method.read_value()));
    let takes_design = move || {
        let planner = app.planner.read();
        planner.takes_design(&method.read_value()) && !planner.sheet.columns.is_empty()
    };
    let unmet = move || match missing.get().filter(|_| app.is_ready()) {
        Some(text) => div(
            "lack",
            vec![span("", format!("{text}.")), button("link", "Go to the data", move || app.go(Step::Data))],
        ),
        None => nothing(),
    };
    let is_held_up = move || !app.is_ready() && app.running.read().is_some();
    let label = live(move || if app.is_ready() || is_held_up() { "Run" } else { "Reading your files…" }.into());
    let can_run = Signal::derive(move || (app.is_ready() && missing.read().is_none()) || is_held_up());
    let run = main_button(label, can_run, move || app.run_method(&method.get_value().name));
    let reads_matrix = move || app.planner.read().reads_matrix(&method.read_value());
    let folds = vec![
        when(move || method.read_value().takes("sets"), move || sets(app)),
        when(reads_matrix, move || steps::view(app)),
        fold("Advanced options", move || advanced(app)),
    ];
    let parts = vec![
        source(app),
        when(takes_design, move || design::view(app)),
        when(
            move || takes_design() && method.read_value().has_option(SECOND_DESIGN),
            move || design::second(app, options_slot(app).field(SECOND_DESIGN)),
        ),
        presets(app),
        dynamic(move || remedies(app)),
    ];
    div(
        "stack",
        vec![
            div("stack", parts),
            dynamic(unmet),
            div("run", vec![run, manual_link(&method.read_value().name)]),
            div("folds", folds),
        ],
    )
}

/// Which input to work from, where the data offer several.
fn source(app: App) -> AnyView {
    let input_choices = Signal::derive(move || {
        let (planner, method) = (app.planner.read(), app.method.read());
        let mut input_choices: Vec<Input> =
            planner.input_choices(&method).iter().filter_map(|input_choice| Input::named(input_choice.0)).collect();
        input_choices.dedup();
        input_choices.iter().map(|input| (input.name.into(), input.label.into())).collect::<Options>()
    });
    let current = move || app.planner.read().input_choice(&app.method.read()).0.into();
    let bound = Bound::new(current, move |input| app.workspace.write().study.source = Some(input));
    when(move || input_choices.read().len() > 1, move || Field::new("Work from").select(input_choices, bound))
}

fn sets(app: App) -> AnyView {
    let is_optional = move || app.planner.read().input_choice(&app.method.read()).1.iter().all(|need| need.0 != "sets");
    let is_used = move || !is_optional() || app.workspace.read().optional_sets;
    let summary = live(move || {
        let title = |name: &String| {
            name.strip_prefix("builtin:")
                .map_or(name.clone(), |name| Library::named(name).map_or(name, |it| it.title).into())
        };
        let names = app.planner.read().offered.get("sets").map(|names| listed(names.iter().map(title)));
        format!("Gene sets: {}", if is_used() { names.unwrap_or("none".into()) } else { "the method's own".into() })
    });
    fold(summary, move || {
        let choice = move || {
            check(Field::new("Use my choice of sets"), is_used, move |used| app.workspace.write().optional_sets = used)
        };
        div("stack", vec![when(is_optional, choice), when(is_used, move || library_picker(app))])
    })
}

fn options_slot(app: App) -> Slot {
    let name = StoredValue::new(app.method.read_untracked().name.clone());
    Slot::new(
        move || app.workspace.read().study.options.get(&*name.read_value()).cloned(),
        move |options| {
            drop(app.workspace.write().study.options.insert(name.get_value(), options.unwrap_or_else(|| json!({}))))
        },
    )
}

fn presets(app: App) -> AnyView {
    let (presets, slot) = (app.method.read().presets.clone(), options_slot(app));
    if presets.is_empty() {
        return nothing();
    }
    let named = presets.keys().map(|name| (name.clone(), form::label(name)));
    let all: Options = [("default".into(), "Setwise's defaults".into())].into_iter().chain(named).collect();
    let presets = StoredValue::new(presets);
    let current = move || match slot.get().filter(|options| *options != json!({})) {
        None => "default".into(),
        Some(options) => {
            presets.read_value().iter().find(|it| *it.1 == options).map_or("own".into(), |it| it.0.clone())
        }
    };
    let offered = Signal::derive(move || {
        all.iter()
            .cloned()
            .chain((current() == "own").then(|| ("own".into(), "Your own options".into())))
            .collect::<Options>()
    });
    let bound = Bound::new(current, move |name| slot.set(presets.read_value().get(&name).cloned()));
    Field::new("Preset").help("A preset fills in the advanced options.").select(offered, bound)
}

fn advanced(app: App) -> AnyView {
    let (catalog, slot) = (app.catalog.get().unwrap_or_default(), options_slot(app));
    let settings = Slot::new(
        move || Some(Value::Object(app.workspace.read().settings.clone())),
        move |settings| {
            app.workspace.write().settings = settings.and_then(|it| it.as_object().cloned()).unwrap_or_default()
        },
    );
    let general = ["match", "seed"].map(|name| form::Field::new(name, catalog.field(name)));
    let reset = button("link", "Back to the defaults", move || [slot, settings].iter().for_each(|slot| slot.set(None)));
    let mut own = form::fields(&app.method.read().options);
    own.retain(|field| field.name != SECOND_DESIGN);
    div("stack", vec![options::fields(&own, slot), options::fields(&general, settings), div("row", vec![reset])])
}

/// The remedies that the user accepted after a check of the samples.
fn remedies(app: App) -> AnyView {
    let chip = |remedy: setwise_report::Action| {
        let text = changes::describe(&remedy);
        let undo = sign_button("×", format!("Undo: {text}"), move || app.workspace.write().study.toggle(&remedy));
        div("chip", vec![span("", text), undo])
    };
    let chips: Vec<AnyView> = app.planner.read().remedies(&app.method.read()).into_iter().map(chip).collect();
    if chips.is_empty() { nothing() } else { Field::new("Changes that you accepted").several("chips", chips) }
}
