//! Taking results away, and opening a project again.

use std::{borrow::Cow, sync::Arc};

use leptos::prelude::*;
use setwise_figures::{Style, layout};
use setwise_model::Workspace;
use setwise_protocol::extras::{FigureFormat, Request};
use setwise_report::{Drawn, Error, Project, Result, Table};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::{App, Run, Step};
use crate::{
    browser,
    engine::{self, NamedBlobs},
};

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
        self.remark("Making the file…");
        let (reply, files) = engine::make(&request, &inputs).await?;
        files.iter().for_each(|(name, blob)| browser::save_blob(name, blob));
        self.notice.set(None);
        if !reply.notes.is_empty() {
            self.remark(reply.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n"));
        }
        Ok(())
    }

    pub fn save_figure(self, name: String, drawn: Arc<Drawn>, style: Style, file: FigureFile) {
        self.attempt(async move {
            match file {
                FigureFile::Vector(format) => {
                    let figure = Cow::Borrowed(&drawn.figure);
                    self.make(Request::Figure { name, figure, style: style.into(), format }, Vec::new()).await
                }
                FigureFile::Png(resolution) => save_png(&name, &drawn, &style, resolution).await,
            }
        });
    }

    /// Saves some of a run's tables as one workbook.
    pub fn save_workbook(self, name: String, run: Arc<Run>, tables: std::ops::Range<usize>) {
        self.attempt(async move {
            let tables: &[Table] = &run.report.tables[tables];
            self.make(Request::Workbook { name, tables: tables.into() }, Vec::new()).await
        });
    }

    /// Saves the HTML report, whose figures are of the chosen set and gene.
    pub fn save_report(self, run: Arc<Run>) {
        self.remark("Drawing the figures…");
        self.attempt(async move {
            let mut figures = Vec::new();
            for entry in &run.report.figures {
                figures.push((
                    entry.name.clone(),
                    self.draw(&run, &entry.name, self.selected.get_untracked()).await?.figure,
                ));
            }
            let request = Request::Report { name: run.file_stem(), report: Cow::Borrowed(&run.report), figures };
            self.make(request, self.blobs_where(|name| run.files.contains(name))).await
        });
    }

    pub fn save_project(self) {
        let runs = self.runs.read_untracked().iter().map(|run| (run.label.clone(), run.report.clone())).collect();
        let project = Project { runs, workspace: self.workspace.read_untracked().to_json() };
        let saved_up_to = self.last_number.get_value();
        self.attempt(async move {
            let request = Request::Save { name: "project".into(), project: Cow::Owned(project) };
            self.make(request, self.blobs_where(|_| true)).await?;
            self.unsaved.set(self.last_number.get_value() != saved_up_to);
            Ok(())
        });
    }

    /// Puts a project in place of all that is on the page, once it has been read whole.
    pub(super) async fn open_project(self, name: String, blob: Blob) -> Result<()> {
        let (reply, files) = engine::make(&Request::Open, &vec![(name.clone(), blob)]).await?;
        let project = reply.project.ok_or_else(engine::unexpected)?;
        let names: Vec<&str> = files.iter().map(|file| file.0.as_str()).collect();
        let last_recipe = project.runs.last().map(|run| run.1.recipe.as_str());
        let workspace =
            Workspace::reopen(&project.workspace, &names, last_recipe).map_err(|error| error.in_file(&name))?;
        let question = "Open this project in place of the results on the page, which have not been saved?";
        if self.has_unsaved_runs() && !window().confirm_with_message(question).unwrap_or(false) {
            return Err(Error::new(
                "The project was not opened, to keep your unsaved runs.",
                "Save or remove them first.",
            ));
        }
        self.stop();
        self.runs.write().clear();
        // The views of the old runs must be gone before their numbers are given out again.
        leptos::task::tick().await;
        self.blobs.set_value(files.into_iter().collect());
        self.workspace.set(workspace);
        self.inspect_all();
        self.last_number.set_value(0);
        self.go(if project.runs.is_empty() { Step::Data } else { Step::Results });
        for (label, report) in project.runs {
            self.shown.set(self.add_run(label, report.recipe.clone(), report, None).number);
        }
        self.unsaved.set(false);
        Ok(())
    }

    pub fn has_unsaved_runs(self) -> bool {
        self.unsaved.get() && !self.runs.read().is_empty()
    }

    pub fn copy(self, what: &str, text: &str) {
        let (copying, done) = (browser::copy(text), format!("Copied {what}."));
        let refusal = |_| Error::new("The browser did not allow copying.", "Select the text and copy it by hand.");
        self.attempt(async move { browser::settle(copying).await.map(|_| self.remark_briefly(done)).map_err(refusal) });
    }
}

async fn save_png(name: &str, drawn: &Drawn, style: &Style, resolution: f64) -> Result<()> {
    const MOST_PIXELS: f64 = 2e8;
    let too_large =
        || Error::new("The picture is too large to make.", "Lower its size or resolution, or save it as PDF.");
    let (scene, ratio) = (layout(&drawn.figure, style), resolution / 96.0);
    if scene.width * scene.height * ratio * ratio > MOST_PIXELS {
        return Err(too_large());
    }
    let canvas = document().create_element("canvas").map_err(|_| too_large())?.unchecked_into();
    scene.paint(&canvas, ratio).map_err(|_| too_large())?;
    let png: Blob = browser::settle(browser::png(&canvas)).await?.dyn_into().map_err(|_| too_large())?;
    browser::save_blob(&format!("{name}.png"), &png);
    Ok(())
}
