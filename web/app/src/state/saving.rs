//! Taking results away, and opening a project again.

use std::{borrow::Cow, sync::Arc};

use leptos::prelude::*;
use setwise_figures::Style;
use setwise_model::{Runs, saving};
use setwise_protocol::{
    extras::{FigureFormat, Part, Request},
    painter::Task,
};
use setwise_report::{Error, Fingerprint, Result, Table, words::listed};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::{App, Run, Step};
use crate::{
    browser::{self, Pace},
    engine::{self, NamedBlobs, Picture},
};

const MAKING: &str = "Making the file…";

/// What a figure is saved as.
#[derive(Clone, Copy)]
pub enum FigureFile {
    /// Pixels, at so many to an inch.
    Png(f64),
    Vector(FigureFormat),
}

impl App {
    /// Has a file made, offers it for saving, and passes on what the user must know about it.
    async fn make(self, request: Request<'_>, inputs: NamedBlobs) -> Result<()> {
        self.remark(MAKING);
        let (reply, files) = engine::make(&request, &inputs).await?;
        files.iter().for_each(|(name, blob)| browser::save(name, std::slice::from_ref(blob)));
        self.notice.set(None);
        if !reply.notes.is_empty() {
            self.remark(reply.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n"));
        }
        Ok(())
    }

    pub fn save_figure(self, name: String, picture: Arc<Picture>, style: Style, file: FigureFile) {
        self.attempt(async move {
            match file {
                FigureFile::Vector(format) => {
                    let figure = Cow::Borrowed(&picture.drawing.figure);
                    self.make(Request::Figure { name, figure, style: style.into(), format }, Vec::new()).await
                }
                FigureFile::Png(resolution) => {
                    let (_, image) = picture.paint(&style, Task::Print(resolution)).await?;
                    browser::save(
                        &format!("{name}.png"),
                        &[browser::settle(browser::png(&image, resolution)).await?.unchecked_into()],
                    );
                    Ok(())
                }
            }
        });
    }

    /// Saves one of a run's tables as text, a few lines at a time, since all of it may not fit in the page.
    pub fn save_tsv(self, run: Arc<Run>, table: usize) {
        const CELLS_A_PART: usize = 50_000;
        self.remark(MAKING);
        self.attempt(async move {
            let (table, mut parts, mut pace) = (&run.report.tables[table], Vec::new(), Pace::new());
            let (lines, step) = (table.rows() + 1, CELLS_A_PART.div_ceil(table.columns.len().max(1)));
            for first in (0..lines).step_by(step) {
                parts.push(browser::text_file("", &table.tsv_lines(first..lines.min(first + step))).into());
                pace.keep().await;
            }
            browser::save(&format!("{}-{}.tsv", run.file_stem(), table.name), &parts);
            self.notice.set(None);
            Ok(())
        });
    }

    /// Saves the export at this index among those of one of a run's tables.
    pub fn save_export(self, run: Arc<Run>, table: usize, index: usize) {
        self.attempt(async move {
            let table = Cow::Borrowed(&run.report.tables[table]);
            self.make(Request::Export { name: run.file_stem(), table, index }, Vec::new()).await
        });
    }

    /// Saves some of a run's tables as one workbook.
    pub fn save_workbook(self, name: String, run: Arc<Run>, tables: std::ops::Range<usize>) {
        self.attempt(async move {
            let tables: &[Table] = &run.report.tables[tables];
            self.make(Request::Workbook { name, tables: tables.into() }, Vec::new()).await
        });
    }

    /// Saves the HTML report of a run and of those made with it, with each figure as its reader left it.
    pub fn save_report(self, run: Arc<Run>) {
        self.remark("Drawing the figures…");
        let unwatched = RwSignal::new(None);
        let together = self.runs.read_untracked().together(run.number);
        self.attempt(async move {
            let mut parts = Vec::new();
            for run in &together {
                let mut figures = Vec::new();
                for entry in &run.report.figures {
                    let settings = run.view().settings(&entry.name);
                    let mut controls = run.view().selected.clone();
                    controls.extend(settings.controls.clone());
                    controls.extend(self.workspace.read_untracked().group_styles(run.order.study));
                    let drawing = match self.draw(run, &entry.name, controls, unwatched).await {
                        Err(error) if error == Fingerprint::mismatch() => break,
                        drawing => drawing?,
                    };
                    figures.push((entry.name.clone(), drawing.figure, settings.style(&drawing.controls)));
                }
                parts.push(Part { report: Cow::Borrowed(&run.report), figures });
            }
            let files = self.readable_blobs(&|name| together.iter().any(|run| run.files.contains(name))).await.0;
            self.make(Request::Report { name: run.file_stem(), parts }, files).await
        });
    }

    /// Saves a run's recipe and the files that it names, as they were when it ran.
    pub fn save_recipe_with_files(self, run: Arc<Run>) {
        self.attempt(async move {
            let request = Request::Recipe { name: run.file_stem(), recipe: run.report.recipe.clone() };
            self.make(request, self.blobs_where(&|name| run.files.contains(name))).await
        });
    }

    /// The files that can still be read, and the names of those that cannot. A large file is not copied when it is
    /// added, so it is lost if it changes on disk.
    async fn readable_blobs(self, wanted: &dyn Fn(&String) -> bool) -> (NamedBlobs, Vec<String>) {
        let mut readable = Vec::new();
        let mut lost = Vec::new();
        for (name, blob) in self.blobs_where(wanted) {
            match browser::settle(browser::probe(&blob)).await {
                Ok(_) => readable.push((name, blob)),
                Err(_) => lost.push(name),
            }
        }
        (readable, lost)
    }

    pub fn save_project(self) {
        let workspace = saving::save(&self.workspace.read_untracked(), &self.runs.read_untracked());
        let runs: Vec<_> = self.runs.read_untracked().iter().cloned().collect();
        let work = self.work();
        self.attempt(async move {
            let runs = runs.iter().map(|run| (run.order.label.clone(), Cow::Borrowed(&run.report))).collect();
            let (files, lost) = self.readable_blobs(&|_| true).await;
            self.make(Request::Save { name: "project".into(), runs, workspace }, files).await?;
            if !lost.is_empty() {
                self.remark(format!(
                    "The project holds every result, but not {}, which changed on disk after you added it.",
                    listed(lost)
                ));
            } else if browser::is_framed() {
                self.remark("Check your downloads. The page around Setwise may block them, and Setwise is not told.");
            }
            // A download that a frame's sandbox blocks looks the same from here as one that went through.
            if !browser::is_framed() {
                self.saved.set_value(work);
            }
            Ok(())
        });
    }

    /// Puts a project in place of all that is on the page, once it has been read whole.
    pub(super) async fn open_project(self, name: String, blob: Blob) -> Result<()> {
        let (reply, files) = engine::make(&Request::Open, &vec![(name.clone(), blob)]).await?;
        let project = reply.project.ok_or_else(engine::unexpected)?;
        let names: Vec<&str> = files.iter().map(|file| file.0.as_str()).collect();
        let (workspace, runs) = saving::reopen(project, &names).map_err(|error| error.in_file(&name))?;
        let question = "Open this project in place of the results on the page, which have not been saved?";
        let has_unsaved_runs = self.has_unsaved_work() && !self.runs.read_untracked().is_empty();
        if has_unsaved_runs && !window().confirm_with_message(question).unwrap_or(false) {
            return Err(Error::new(
                "The project was not opened, to keep your unsaved runs.",
                "Save or remove them first.",
            ));
        }
        self.stop();
        self.runs.set(Runs::default());
        // The views of the old runs must be gone before their numbers are given out again.
        leptos::task::tick().await;
        self.blobs.set_value(files);
        self.workspace.set(workspace);
        self.inspect_all();
        self.go(if runs.is_empty() { Step::Data } else { Step::Results });
        self.runs.set(runs);
        self.saved.set_value(self.work());
        Ok(())
    }

    fn work(self) -> String {
        saving::work(&self.workspace.read_untracked(), &self.runs.read_untracked())
    }

    /// Whether leaving the page would lose files, groups, runs or edited figures.
    pub fn has_unsaved_work(self) -> bool {
        let work = self.work();
        !work.is_empty() && work != *self.saved.read_value()
    }

    pub fn copy(self, what: &str, text: &str) {
        let (copying, done) = (browser::copy(text), format!("Copied {what}."));
        let refusal = |_| Error::new("The browser did not allow copying.", "Select the text and copy it by hand.");
        self.attempt(async move { browser::settle(copying).await.map(|_| self.remark_briefly(done)).map_err(refusal) });
    }
}
