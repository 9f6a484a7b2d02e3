//! The model's state as signals, and the work with the browser and the engine that changes it.

mod files;
mod first_look;
mod reading;
mod runs;
mod saving;

use std::{ops::Deref, pin::Pin, sync::Arc, time::Duration};

use first_look::FirstLook;
use leptos::prelude::*;
pub use saving::FigureFile;
use setwise_data::Survey;
use setwise_figures::Theme;
pub use setwise_model::Run;
use setwise_model::{Catalog, Method, Planner, Queue, Runs, Samples, Workspace};
use setwise_protocol::{Reply, Request};
use setwise_report::{Error, Result};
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
    /// Whether the code for all but the first screen has been loaded. `tools/split.sh` says which that is.
    pub is_whole: RwSignal<bool>,
    /// The fetching or copying of new files, while it lasts.
    pub adding: RwSignal<Option<Activity>>,
    /// The reading of files, while it lasts.
    pub reading: RwSignal<Option<Activity>>,
    /// The analysis, while it lasts.
    pub running: RwSignal<Option<Activity>>,
    pub runs: RwSignal<Runs>,
    pub first_look: FirstLook,
    queue: RwSignal<Queue>,
    /// The [`setwise_model::saving::work`] that was last saved.
    saved: StoredValue<String>,
    /// Set by a host page that accepts results: it is called when the user presses "Send to this page".
    pub send: RwSignal<Option<Callback<Arc<Run>>>>,
    chosen_theme: RwSignal<Option<Theme>>,
    prefers_dark: Signal<bool>,
    /// The files of the workspace and of every run. A name that a run uses never changes its meaning.
    blobs: StoredValue<NamedBlobs, LocalStorage>,
    /// Stops the analysis under way.
    stop_run: Stop,
    /// Stops any run that is being worked out again for a figure.
    stop_drawing: Stop,
    /// Counts the times that the files were to be read again, though none had changed.
    retries: RwSignal<usize>,
    looking: StoredValue<reading::Looking>,
}

impl App {
    pub fn new() -> Self {
        let (workspace, survey) = (RwSignal::new(Workspace::default()), RwSignal::new(Survey::default()));
        let catalog: RwSignal<Option<Arc<Catalog>>> = RwSignal::new(None);
        let labels = Cached::new(move |_| workspace.read().study.all_labels());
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
            is_whole: RwSignal::new(false),
            adding: RwSignal::new(None),
            reading: RwSignal::new(None),
            running: RwSignal::new(None),
            runs: RwSignal::default(),
            first_look: FirstLook::new(),
            queue: RwSignal::default(),
            saved: StoredValue::default(),
            send: RwSignal::new(None),
            chosen_theme: RwSignal::new(None),
            prefers_dark: browser::prefers_dark(),
            blobs: StoredValue::new_local(Vec::new()),
            stop_run: Stop::new(),
            stop_drawing: Stop::new(),
            retries: RwSignal::new(0),
            looking: StoredValue::default(),
        };
        let app = Self(Box::leak(Box::new(state)));
        app.keep_surveying();
        app.run_when_ready();
        app.keep_looking();
        app
    }

    /// Goes to a part of the page, from which the browser's Back returns.
    pub fn go(self, step: Step) {
        if self.step.get_untracked() != step {
            browser::push_step(step as u32);
        }
        self.show(step);
    }

    /// Shows a part of the page, and leaves the browser's history as it is.
    pub fn show(self, step: Step) {
        if step != Step::Data {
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

    /// Fills in the forms by one of the model's ways, which may refuse.
    pub fn fill_in(self, way: &dyn Fn(&mut Workspace) -> Result<()>) {
        let outcome = way(&mut self.workspace.write());
        outcome.unwrap_or_else(|error| self.refuse(error));
        self.inspect_all();
        *self.retries.write() += 1;
    }

    /// Puts a method in the form. If the data cannot answer it yet, it waits for those that can.
    pub fn choose_method(self, name: &str) {
        let catalog = self.catalog.get_untracked().unwrap_or_default();
        let is_missing = catalog.method(name).is_some_and(|it| self.planner.read_untracked().missing(it).is_some());
        let awaits_data = is_missing || self.reading.read_untracked().is_some();
        let mut workspace = self.workspace.write();
        workspace.ask(name, awaits_data);
        workspace.usual_library = catalog.question_of(name).and_then(|question| question.library.clone());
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

    /// Starts some work once the whole page has been loaded, and shows its refusal if there is one.
    pub fn attempt(self, work: impl Future<Output = Result<()>> + 'static) {
        self.attempt_as(None, Box::pin(work));
    }

    /// The same for work that brings files, which is shown under `title` while it lasts.
    fn attempt_as(self, title: Option<&'static str>, work: Pin<Box<dyn Future<Output = Result<()>>>>) {
        if let Some(title) = title {
            self.adding.set(Some(Activity { title: title.into(), ..Activity::default() }));
        }
        spawn(async move {
            let outcome = async {
                if !self.is_whole.get_untracked() {
                    browser::settle(browser::load_rest()).await?;
                    self.is_whole.set(true);
                }
                work.await
            };
            outcome.await.unwrap_or_else(|error| self.refuse(error));
            if title.is_some() {
                self.adding.set(None);
            }
        });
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

/// The means to stop whatever has started since it was last used.
#[derive(Clone, Copy)]
struct Stop(StoredValue<AbortController, LocalStorage>);

impl Stop {
    fn new() -> Self {
        Self(StoredValue::new_local(new_stop()))
    }

    fn current(self) -> AbortController {
        self.0.get_value()
    }

    fn now(self) {
        self.current().abort();
        self.0.set_value(new_stop());
    }
}
