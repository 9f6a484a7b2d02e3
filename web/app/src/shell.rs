//! What surrounds the three parts: the header, progress, notices, and the window's own events.

use leptos::{ev, prelude::*};
use setwise_figures::Theme;
use wasm_bindgen::JsCast;

use crate::{
    browser, data, question, results,
    state::{Activity, App, Notice, Step},
    widgets::{
        button, div, dynamic, effect, keyed, live, maybe, nothing, paragraph, refusal, sign_button, span, step_button,
        when,
    },
};

pub fn view(app: App) -> AnyView {
    let dragging = listen(app);
    let is_loaded = move || app.step.get() == Step::Data || app.is_whole.get();
    let part = keyed(
        move || format!("{} {}", app.step.get() as u32, is_loaded()),
        move |_| match app.step.get() {
            _ if !is_loaded() => loading(app),
            Step::Data => data::view(app),
            Step::Question => question::view(app),
            Step::Results => results::view(app),
        },
    );
    let activities = [(app.running, true), (app.adding, false), (app.reading, false)].map(|(activity, can_cancel)| {
        when(move || activity.read().is_some(), move || progress(activity, can_cancel.then_some(app)))
    });
    view! {
        {header(app)}
        <main class=live(move || if dragging.get() { "dragging" } else { "" }.into())>
            {part}
            <div class="status">
                <div role="alert">{dynamic(move || notice(app))}</div>
                {div("", activities.into())}
            </div>
        </main>
    }
    .into_any()
}

/// What stands in place of a part whose code or methods have yet to come.
pub fn loading(app: App) -> AnyView {
    div("empty", vec![paragraph("", "Loading the methods…"), button("link", "Try again", move || app.load_catalog())])
}

fn header(app: App) -> AnyView {
    let step = |(number, label, step): (&'static str, &'static str, Step)| {
        let content = view! { <span aria-hidden="true">{number}</span>{label} }.into_any();
        step_button(content, Signal::derive(move || app.step.get() == step), move || app.go(step))
    };
    let steps = [("1", "Data", Step::Data), ("2", "Question", Step::Question), ("3", "Results", Step::Results)];
    let has_work = move || !app.runs.read().is_empty() || !app.workspace.read().files.list.is_empty();
    let other_theme = move || if app.theme() == Theme::Dark { Theme::Light } else { Theme::Dark };
    view! {
        <header>
            {span("brand", "Setwise")}
            <nav aria-label="Steps">{Vec::from(steps.map(step))}</nav>
            {span("promise", "Your data never leave this browser")}
            {when(has_work, move || button("quiet", "Save project", move || app.save_project()))}
            {sign_button("◐", "Switch between light and dark", move || app.set_theme(Some(other_theme())))}
        </header>
    }
    .into_any()
}

fn notice(app: App) -> AnyView {
    let (class, content) = match app.notice.get() {
        None => return nothing(),
        Some(Notice::Refusal(error)) => ("notice refused", refusal(&error)),
        Some(Notice::Remark(text)) => ("notice", paragraph("", text)),
    };
    div(class, vec![content, sign_button("×", "Dismiss", move || app.notice.set(None))])
}

fn progress(activity: RwSignal<Option<Activity>>, cancel: Option<App>) -> AnyView {
    let now = move || activity.get().unwrap_or_default();
    let share = maybe(move || now().share.map(|share| share.to_string()));
    view! {
        <div class="working">
            <div>
                <strong role="status">{live(move || now().title)}</strong>
                <span>{live(move || now().stage)}</span>
                <progress aria-label="Progress" max="1" value=share />
            </div>
            {cancel.map_or_else(nothing, |app| button("", "Cancel", move || app.cancel()))}
        </div>
    }
    .into_any()
}

/// Follows the window for the life of the page, and says whether files are being dragged over it.
fn listen(app: App) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let files_of = |event: &ev::DragEvent| event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragover, move |event| {
        if files_of(&event).is_some() {
            event.prevent_default();
            dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| dragging.set(event.related_target().is_some() && dragging.get()));
    window_event_listener(ev::drop, move |event| {
        dragging.set(false);
        let Some(files) = files_of(&event).map(|transfer| browser::dropped(&transfer)) else { return };
        event.prevent_default();
        app.attempt(
            async move { browser::settle(files).await.map(|files| app.add_files(browser::named_files(&files))) },
        );
    });
    window_event_listener_untyped("popstate", move |event| {
        let index = browser::property(&event, "state").as_f64().unwrap_or(0.0);
        app.show([Step::Data, Step::Question, Step::Results][(index as usize).min(2)]);
    });
    window_event_listener(ev::beforeunload, move |event| {
        if app.has_unsaved_work() {
            event.prevent_default();
        }
    });
    effect(move || {
        let theme = if app.theme() == Theme::Dark { "dark" } else { "light" };
        document().document_element().inspect(|root| drop(root.set_attribute("data-theme", theme)));
    });
    // When the control that had the focus has gone, a keyboard carries on from the heading of what replaced it.
    let mut is_first = true;
    effect(move || {
        app.step.track();
        app.runs.track();
        if !std::mem::take(&mut is_first) {
            request_animation_frame(rescue_focus);
        }
    });
    dragging
}

fn rescue_focus() {
    let is_lost = document().active_element().is_none_or(|element| element.tag_name() == "BODY");
    if let (true, Ok(Some(heading))) = (is_lost && document().has_focus() == Ok(true), document().query_selector("h1"))
    {
        let _ = heading.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
