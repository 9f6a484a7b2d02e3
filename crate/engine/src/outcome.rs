//! What a method returns: a report, and the means to draw its figures.

use std::fmt::Write;

use setwise_report::{Drawn, FigureEntry, Finding, Report, Result, Scope, Settings, Table, figure::Figure};

use crate::{citations::Citation, job::Job, picker::Picker, recipe::schema::unknown};

type Maker = Box<dyn Fn(&mut Picker) -> Figure>;

/// A finished analysis. Figures cost nothing until they are drawn.
pub struct Outcome {
    /// The finding, the tables and the notes.
    pub report: Report,
    makers: Vec<Maker>,
}

impl Outcome {
    /// Draws one of the report's figures.
    pub fn draw(&self, name: &str, settings: &Settings) -> Result<Drawn> {
        let names = || self.report.figures.iter().map(|figure| figure.name.as_str());
        let number = names().position(|known| known == name).ok_or_else(|| unknown("figure", name, names()))?;
        let mut picker = Picker::new(settings);
        let figure = self.makers[number](&mut picker);
        Ok(Drawn { figure, controls: picker.into_controls() })
    }

    /// An outcome whose finding, with its direction, is `summary`.
    pub(crate) fn new(summary: impl Into<String>) -> Self {
        Self { report: Report { summary: summary.into(), ..Report::default() }, makers: Vec::new() }
    }

    /// Adds a table. The first is the one that the page opens with.
    pub(crate) fn table(&mut self, table: Table) {
        self.report.tables.push(table);
    }

    /// Adds something that the user should look at.
    pub(crate) fn finding(&mut self, finding: Finding) {
        self.report.findings.push(finding);
    }

    /// Adds a figure of `data` (usually an `Rc`), which `make` draws when it is asked for.
    pub(crate) fn figure<D: Clone + 'static>(
        &mut self,
        (name, label, scope): (&str, &str, Scope),
        data: &D,
        make: impl Fn(&D, &mut Picker) -> Figure + 'static,
    ) {
        let data = data.clone();
        self.report.figures.push(FigureEntry { name: name.into(), label: label.into(), scope });
        self.makers.push(Box::new(move |picker| make(&data, picker)));
    }

    /// Adds sentences, in the past tense and with this run's settings, to the methods paragraph.
    pub(crate) fn methods(&mut self, sentences: impl AsRef<str>, cited: &[Citation]) {
        let _ = write!(self.report.methods, " {}", sentences.as_ref());
        self.cite(cited);
    }

    fn cite(&mut self, cited: &[Citation]) {
        for citation in cited.iter().map(|citation| citation.reference.to_owned()) {
            if !self.report.citations.contains(&citation) {
                self.report.citations.push(citation);
            }
        }
    }

    /// Adds what every report carries.
    pub(crate) fn complete(mut self, title: &str, job: &mut Job) -> Self {
        job.complete_recipe();
        let (prepared, cited) = crate::prepare::describe(&job.recipe.prepare);
        self.cite(&cited);
        let report = &mut self.report;
        report.title = title.into();
        report.notes = std::mem::take(&mut job.notes);
        report.tables.append(&mut job.input_tables);
        report.recipe = serde_json::to_string_pretty(&job.recipe).expect("a recipe is plain data");
        let version = env!("CARGO_PKG_VERSION");
        report.methods = format!(
            "The analysis was run in Setwise {version} (seed {}).{prepared}{}{}",
            job.recipe.seed,
            crate::inputs::describe(&job.recipe),
            report.methods
        );
        self
    }
}
