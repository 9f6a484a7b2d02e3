//! Taking results away, and opening a project again.

use std::{borrow::Cow, sync::Arc};

use leptos::prelude::*;
use setwise_figures::Style;
use setwise_model::Workspace;
use setwise_protocol::{
    extras::{FigureFormat, Request},
    painter::Task,
};
use setwise_report::{Error, Fingerprint, Result, Table};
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

    /// Saves the HTML report, whose figures are of the chosen set and gene.
    pub fn save_report(self, run: Arc<Run>) {
        self.remark("Drawing the figures…");
        let unwatched = RwSignal::new(None);
        self.attempt(async move {
            let mut figures = Vec::new();
            for entry in &run.report.figures {
                match self.draw(&run, &entry.name, self.selected.get_untracked(), unwatched).await {
                    Err(error) if error == Fingerprint::mismatch() => break,
                    drawn => figures.push((entry.name.clone(), drawn?.figure)),
                }
            }
            let request = Request::Report { name: run.file_stem(), report: Cow::Borrowed(&run.report), figures };
            self.make(request, self.blobs_where(&|name| run.files.contains(name))).await
        });
    }

    pub fn save_project(self) {
        let (runs, saved_up_to) = (self.runs.get_untracked(), self.last_number.get_value());
        let lead = |run: &Arc<Run>| runs.iter().position(|other| other.number == run.batch);
        let workspace =
            Workspace { batches: runs.iter().map(lead).collect(), ..self.workspace.get_untracked() }.to_json();
        self.attempt(async move {
            let runs = runs.iter().map(|run| (run.label.clone(), Cow::Borrowed(&run.report))).collect();
            let request = Request::Save { name: "project".into(), runs, workspace };
            self.make(request, self.blobs_where(&|_| true)).await?;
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
        let mut workspace =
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
        self.blobs.set_value(files);
        let mut batches = std::mem::take(&mut workspace.batches).into_iter();
        self.workspace.set(workspace);
        self.inspect_all();
        self.last_number.set_value(0);
        self.go(if project.runs.is_empty() { Step::Data } else { Step::Results });
        for (label, report) in project.runs {
            let lead = batches.next().flatten().and_then(|index| Some(self.runs.read_untracked().get(index)?.number));
            let saved = Some(Fingerprint::of(&report));
            self.shown.set(self.add_run(label, report.recipe.clone(), report, lead, saved).batch);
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
