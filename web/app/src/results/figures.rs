//! A run's figures: choosing one, and keeping it in step with its controls and the chosen set, gene and sample.

use std::sync::Arc;

use leptos::prelude::*;
use setwise_figures::Style;
use setwise_model::{SHARED, form::Syntax};
use setwise_protocol::Drawing;
use setwise_report::{Error, Fingerprint, Scope, Settings};

use super::{Shown, canvas, controls, save_figure};
use crate::widgets::{
    Bound, Cached, Latest, Options, button, div, dynamic, effect, fold, group, keyed, live, nothing, paragraph,
    refusal, span, switch, tabs, when,
};
use crate::{engine::Picture, state::Activity};

/// One figure on show.
#[derive(Clone, Copy)]
pub struct Plate {
    pub shown: Shown,
    pub name: StoredValue<String>,
    /// The latest drawing, which stays while the next is on its way.
    pub picture: RwSignal<Option<Arc<Picture>>>,
    /// The reader's wording, zoom and moved nodes.
    pub style: RwSignal<Style>,
    /// The settings of its own controls.
    own: RwSignal<Settings>,
    /// The size and resolution at which it is saved.
    output: RwSignal<Settings>,
    /// Why it could not be drawn or painted.
    pub failure: RwSignal<Option<Error>>,
    /// The making again of a run that the engine no longer holds, such as one from a project file.
    repeating: RwSignal<Option<Activity>>,
    requests: Latest,
}

pub fn view(shown: Shown) -> AnyView {
    let figures = shown.run().report.figures.clone();
    let Some(first) = figures.first().map(|figure| figure.name.clone()) else { return nothing() };
    let names: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    let current = move || Some(shown.figure.get()).filter(|name| names.contains(name)).unwrap_or_else(|| first.clone());
    let chosen = Bound::new(current, move |name| shown.figure.set(name));
    let scopes = [(Scope::Overview, "Overview"), (Scope::Set, "Chosen set"), (Scope::Gene, "Chosen gene")];
    let menus = scopes.into_iter().filter_map(|(scope, heading)| {
        let options: Options =
            figures.iter().filter(|it| it.scope == scope).map(|it| (it.name.clone(), it.label.clone())).collect();
        (!options.is_empty()).then(|| vec![span("scope", heading), tabs(heading, options, chosen)].into_any())
    });
    let wide = RwSignal::new(false);
    let widen = switch("quiet widen", "Wide".into_any(), wide.into(), move || wide.set(!wide.get()));
    let head = div("head", vec![div("menus", menus.collect()), widen]);
    group(
        "card stack figures",
        "Figures",
        vec![head, keyed(move || chosen.get(), move |name| Plate::new(shown, name).view())],
    )
}

impl Plate {
    fn new(shown: Shown, name: &str) -> Self {
        let kept = shown.run().view().settings(name);
        Self {
            shown,
            name: StoredValue::new(name.into()),
            picture: RwSignal::new(None),
            style: RwSignal::default(),
            own: RwSignal::new(kept.controls),
            output: RwSignal::new(kept.output),
            failure: RwSignal::new(None),
            repeating: RwSignal::new(Some(Activity::default())),
            requests: Latest::new(),
        }
    }

    fn view(self) -> AnyView {
        let settings = Cached::new(move |earlier| self.settings(earlier));
        effect(move || self.fetch(settings.get()));
        let retry = move || {
            self.failure.set(None);
            self.fetch(settings.get());
        };
        effect(move || self.keep());
        // A new run stops the drawing, which is taken up again when that run has ended.
        let is_running = Cached::new(move |_| self.shown.app.running.read().is_some());
        effect(move || {
            if !is_running.get() && self.failure.read_untracked().is_some() {
                untrack(retry);
            }
        });
        let failure = dynamic(move || match self.failure.get() {
            Some(error) if error == Fingerprint::mismatch() => {
                let rerun = move || self.shown.app.start(vec![self.shown.run().order.clone()]);
                div("stack", vec![refusal(&error), div("row", vec![button("", "Run it with this release", rerun)])])
            }
            Some(error) => div("stack", vec![refusal(&error), div("row", vec![button("", "Try again", retry)])]),
            None if self.picture.read().is_none() => self.waiting(),
            None => nothing(),
        });
        let caption = live(move || self.picture.get().map(|it| it.drawing.caption.clone()).unwrap_or_default());
        let drawn = move || {
            let save = fold("Edit and save this figure", move || save_figure::view(self));
            div(
                "stack",
                vec![
                    controls::view(self),
                    canvas::view(self),
                    paragraph("caption", caption),
                    dynamic(move || self.new_column()),
                    save,
                ],
            )
        };
        vec![failure, when(move || self.picture.read().is_some(), drawn)].into_any()
    }

    /// The button that adds what the figure shows to the sheet, while the run's samples are those in use.
    fn new_column(self) -> AnyView {
        let app = self.shown.app;
        let column = self.picture.get().and_then(|picture| picture.drawing.column.clone());
        let Some(column) = column.filter(|_| app.workspace.read().study.id == self.shown.run().order.study) else {
            return nothing();
        };
        let label = format!("Add “{}” to the sample sheet", column.name);
        let add = move || {
            app.workspace.write().study.add_column(&column);
            app.remark(format!("Any question can now use the column “{}”.", column.name));
        };
        div("row", vec![button("link", label, add)])
    }

    /// What stands in place of the first drawing.
    fn waiting(self) -> AnyView {
        let now = move || self.repeating.get().unwrap_or_default();
        let text = move || match now() {
            Activity { stage, share: Some(share), .. } => {
                format!("Working this run out again for its figures. {stage}: {}%", (100.0 * share) as u32)
            }
            _ => "Drawing…".into(),
        };
        let cancel = move || button("", "Cancel", move || self.shown.app.cancel_drawing());
        div("drawing", vec![paragraph("", live(text)), when(move || now().share.is_some(), cancel)])
    }

    /// Its own settings and the shared selection. A change in a selection that it has no control for is passed over,
    /// since that needs no new drawing.
    fn settings(self, earlier: Option<&Settings>) -> Settings {
        let (picture, selected, mut settings) =
            (self.picture.get_untracked(), self.shown.selected.read(), self.own.get());
        settings.extend(self.shown.app.workspace.read().group_styles(self.shown.run().order.study));
        for name in SHARED {
            let follows =
                picture.as_ref().is_none_or(|it| it.drawing.controls.iter().any(|control| control.name == name));
            let source = earlier.filter(|_| !follows).unwrap_or(&selected);
            settings.extend(source.get(name).map(|value| (name.into(), value.clone())));
        }
        settings
    }

    fn fetch(self, settings: Settings) {
        let (run, name) = (self.shown.run(), self.name.get_value());
        self.requests.run(async move {
            let drawing = self.shown.app.draw(&run, &name, settings, self.repeating).await;
            let show = |drawing: Drawing| {
                self.style.try_set(run.view().settings(&name).style(&drawing.controls));
                self.picture.try_set(Some(Arc::new(Picture::new(drawing))));
            };
            self.failure.try_set(drawing.map(show).err());
        });
    }

    /// Gives the run the reader's choices, which outlast this view.
    fn keep(self) {
        let run = self.shown.run();
        let mut settings = run.view().settings(&self.name.read_value());
        settings.controls = self.own.get();
        settings.output = self.output.get();
        let style = self.style.get();
        self.picture.get_untracked().inspect(|picture| settings.set_style(&picture.drawing.controls, style));
        run.view().keep(settings);
    }

    /// One of the settings for saving it.
    pub fn output(self, name: &'static str, default: &'static str) -> Bound {
        let get = move || self.output.read().get(name).map_or(default, String::as_str).into();
        Bound::new(get, move |value| drop(self.output.write().insert(name.into(), value)))
    }

    /// Gives a control, or the selection that it stands for, a new value.
    pub fn set(self, control: &str, value: &str) {
        if SHARED.contains(&control) {
            return self.shown.select(control, value);
        }
        if let Some(option) = control.strip_prefix("option:") {
            return self.shown.app.start(vec![self.shown.run().order.with_option(option, &Syntax::Value.read(value))]);
        }
        self.own.write().insert(control.into(), value.into());
        // Nodes are known by their indices, which another drawing may give to others.
        self.style.write().moved.clear();
    }
}
