//! All that the page holds, and every way to change it.

mod files;
mod reading;
mod runs;
mod saving;

use std::{ops::Deref, sync::Arc, time::Duration};

use leptos::prelude::*;
pub use runs::Run;
pub use saving::FigureFile;
use setwise_data::{DesignSpec, Survey};
use setwise_figures::Theme;
use setwise_model::{Catalog, Method, Planner, Samples, Workspace};
use setwise_protocol::{Reply, Request};
use setwise_report::{Action, Error, Result, Settings};
use web_sys::AbortController;

use crate::{
    browser,
    engine::{self, NamedBlobs, Watch},
    widgets::{Cached, spawn},
};

/// The three parts of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Data,
    Question,
    Results,
}

/// Something that the user must be told.
#[derive(Clone, PartialEq)]
pub enum Notice {
    Refusal(Error),
    Remark(String),
}

/// Work under way.
#[derive(Clone, Default, PartialEq)]
pub struct Activity {
    pub title: String,
    pub stage: String,
    /// How much of the stage is done, if that is known.
    pub share: Option<f64>,
}

/// The page's state, which lasts as long as the page. Nearly every closure captures it, so it is only a pointer.
#[derive(Clone, Copy)]
pub struct App(&'static State);

impl Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

pub struct State {
    pub step: RwSignal<Step>,
    pub notice: RwSignal<Option<Notice>>,
    /// `None` until the engine has been loaded, which waits for the first file or question.
    pub catalog: RwSignal<Option<Arc<Catalog>>>,
    pub workspace: RwSignal<Workspace>,
    pub survey: RwSignal<Survey>,
    pub planner: Cached<Planner>,
    /// The method in the form.
    pub method: Cached<Method>,
    /// The reading of files, while it lasts.
    pub reading: RwSignal<Option<Activity>>,
    /// The analysis, while it lasts.
    pub running: RwSignal<Option<Activity>>,
    pub runs: RwSignal<Vec<Arc<Run>>>,
    /// The number of the run on show.
    pub shown: RwSignal<usize>,
    /// The chosen set, gene and sample, which tables and figures share.
    pub selected: RwSignal<Settings>,
    /// The figure on show, if the run has one of this name.
    pub figure: RwSignal<String>,
    /// Whether a run has been made since the project was last saved.
    pub unsaved: RwSignal<bool>,
    /// Set by a host page that accepts results: it is called when the user presses "Send to this page".
    pub send: RwSignal<Option<Callback<Arc<Run>>>>,
    chosen_theme: RwSignal<Option<Theme>>,
    prefers_dark: Signal<bool>,
    /// The files of the workspace and of every run. A name that a run uses never changes its meaning.
    blobs: StoredValue<NamedBlobs, LocalStorage>,
    /// Stops the analysis under way, and any run that is being worked out again for a figure.
    stop_work: StoredValue<AbortController, LocalStorage>,
    /// The files of the analysis under way, or of the last one.
    claimed: StoredValue<Vec<String>>,
    /// The method to run as soon as the files have been read.
    queued: RwSignal<Option<String>>,
    /// Counts the times that the user has asked to read the files again.
    retries: RwSignal<usize>,
    looking: StoredValue<reading::Looking>,
    last_number: StoredValue<usize>,
}

impl App {
    pub fn new() -> Self {
        let (workspace, survey) = (RwSignal::new(Workspace::default()), RwSignal::new(Survey::default()));
        let catalog: RwSignal<Option<Arc<Catalog>>> = RwSignal::new(None);
        let labels = Cached::new(move |_| workspace.read().all_labels());
        let samples = Cached::new(move |_| Samples::new(&survey.read(), &labels.read()));
        let planner = Cached::new(move |_| Planner::new(workspace.get(), &survey.read(), &samples.read()));
        let method = move |_: Option<&Method>| {
            catalog.get().and_then(|catalog| planner.read().method(&catalog).cloned()).unwrap_or_default()
        };
        let state = State {
            step: RwSignal::new(Step::Data),
            notice: RwSignal::new(None),
            catalog,
            workspace,
            survey,
            planner,
            method: Cached::new(method),
            reading: RwSignal::new(None),
            running: RwSignal::new(None),
            runs: RwSignal::default(),
            shown: RwSignal::new(0),
            selected: RwSignal::default(),
            figure: RwSignal::default(),
            unsaved: RwSignal::new(false),
            send: RwSignal::new(None),
            chosen_theme: RwSignal::new(None),
            prefers_dark: browser::prefers_dark(),
            blobs: StoredValue::new_local(Vec::new()),
            stop_work: StoredValue::new_local(new_stop()),
            claimed: StoredValue::default(),
            queued: RwSignal::new(None),
            retries: RwSignal::new(0),
            looking: StoredValue::default(),
            last_number: StoredValue::new(0),
        };
        let app = Self(Box::leak(Box::new(state)));
        app.keep_surveying();
        app.run_when_ready();
        app
    }

    pub fn go(self, step: Step) {
        if step == Step::Question {
            self.load_catalog();
        }
        if self.step.get_untracked() != step {
            self.step.set(step);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }

    pub fn theme(self) -> Theme {
        self.chosen_theme.get().unwrap_or_else(|| if self.prefers_dark.get() { Theme::Dark } else { Theme::Light })
    }

    /// Sets the theme; `None` follows the system.
    pub fn set_theme(self, theme: Option<Theme>) {
        self.chosen_theme.set(theme);
    }

    /// Fills in the forms from a recipe, which may be partial.
    pub fn apply_recipe(self, recipe: &str) {
        let mut workspace = self.workspace.get_untracked();
        match workspace.adopt(recipe) {
            Ok(()) => self.workspace.set(workspace),
            Err(error) => return self.refuse(error),
        }
        self.inspect_all();
    }

    /// Replaces the design on show with one that is from then on the user's own.
    pub fn set_design(self, design: DesignSpec) {
        let mut workspace = self.workspace.write();
        workspace.remedies.retain(|remedy| !matches!(remedy, Action::AddCovariate(_)));
        workspace.design = Some(design);
    }

    pub fn choose_method(self, name: &str) {
        self.workspace.write().method = Some(name.into());
    }

    /// Chooses a set, gene or sample.
    pub fn select(self, setting: &str, name: &str) {
        self.selected.write().insert(setting.into(), name.into());
    }

    pub fn refuse(self, error: Error) {
        self.notice.set(Some(Notice::Refusal(error)));
    }

    pub fn remark(self, text: impl Into<String>) {
        self.notice.set(Some(Notice::Remark(text.into())));
    }

    /// A remark that goes away by itself.
    fn remark_briefly(self, text: String) {
        let remark = Some(Notice::Remark(text));
        self.notice.set(remark.clone());
        set_timeout(
            move || self.notice.update(|notice| _ = notice.take_if(|it| Some(&*it) == remark.as_ref())),
            Duration::from_secs(3),
        );
    }

    /// Starts some work, and shows its refusal if there is one.
    pub fn attempt(self, work: impl Future<Output = Result<()>> + 'static) {
        fn start(app: App, work: std::pin::Pin<Box<dyn Future<Output = Result<()>>>>) {
            spawn(async move { work.await.unwrap_or_else(|error| app.refuse(error)) });
        }
        start(self, Box::pin(work));
    }

    /// Puts a request to the engine, with every file.
    pub async fn ask(self, request: Request) -> Result<Reply<'static>> {
        engine::ask(&request, &self.blobs_where(&|_| true), None).await
    }

    /// The same, for a request that takes a while: `activity` follows it until `stop` is used.
    async fn ask_slowly(
        self,
        request: Request,
        stop: &AbortController,
        activity: RwSignal<Option<Activity>>,
    ) -> Result<Reply<'static>> {
        let on_progress = Box::new(move |stage, share| {
            if let Some(activity) = activity.try_write().as_deref_mut().and_then(Option::as_mut) {
                (activity.stage, activity.share) = (stage, Some(share));
            }
        });
        engine::ask(&request, &self.blobs_where(&|_| true), Some(Watch { signal: stop.signal(), on_progress })).await
    }

    fn blobs_where(self, wanted: &dyn Fn(&String) -> bool) -> NamedBlobs {
        self.blobs.read_value().iter().filter(|(name, _)| wanted(name)).cloned().collect()
    }

    pub fn load_catalog(self) {
        if self.catalog.read_untracked().is_some() {
            return;
        }
        self.attempt(async move {
            let Reply::Catalog(text) = self.ask(Request::Catalog).await? else { return Err(engine::unexpected()) };
            if self.catalog.read_untracked().is_none() {
                self.catalog.set(Some(Arc::new(Catalog::from_json(&text)?)));
            }
            Ok(())
        });
    }
}

fn new_stop() -> AbortController {
    AbortController::new().expect("every browser with WebAssembly has an AbortController")
}
