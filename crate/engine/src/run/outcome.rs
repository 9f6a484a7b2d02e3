//! What a method returns: a report, and the means to draw its figures.

use std::{fmt::Write, rc::Rc};

use setwise_report::{Drawn, FigureEntry, Finding, Report, Result, Scope, Settings, Table, figure::Figure};

use crate::{
    recipe::schema::unknown,
    run::{calls::Calls, labels::Labels},
    run::{citations::Citation, picker::Picker},
};

type Maker = Box<dyn Fn(&mut Picker) -> Figure>;

/// A finished analysis. Figures cost nothing until they are drawn.
pub struct Outcome {
    /// The finding, the tables and the notes.
    pub report: Report,
    makers: Vec<Maker>,
    /// What it found of each set or gene, for a grid of several comparisons.
    pub(crate) calls: Option<Calls>,
    /// Whether it only describes cells that have no replicates.
    pub(crate) is_descriptive: bool,
    pub(crate) labels: Labels,
}

impl Outcome {
    /// Draws one of the report's figures.
    pub fn draw(&self, name: &str, settings: &Settings) -> Result<Drawn> {
        let names = || self.report.figures.iter().map(|figure| figure.name.as_str());
        let number = names().position(|known| known == name).ok_or_else(|| unknown("figure", name, names()))?;
        let mut picker = Picker::new(settings);
        let mut figure = self.makers[number](&mut picker);
        self.labels.apply_to(&mut figure);
        Ok(Drawn { figure, column: picker.column.take(), controls: picker.into_controls() })
    }

    /// An outcome whose finding, with its direction, is `summary`.
    pub(crate) fn new(summary: impl Into<String>) -> Self {
        Self {
            report: Report { summary: summary.into(), ..Report::default() },
            makers: Vec::new(),
            calls: None,
            is_descriptive: false,
            labels: Labels::default(),
        }
    }

    /// Adds a table. The first is the one that the page opens with.
    pub(crate) fn table(&mut self, table: Table) {
        self.report.tables.push(table);
    }

    /// Adds the table of a test of sets, whose columns `p` and `p_adjusted` give its findings at the usual 5%. `effect`
    /// is the label and the column of a signed effect, if the test has a direction.
    pub(crate) fn table_of_tests(&mut self, table: Table, effect: Option<(&str, &str)>) {
        self.calls = Some(Calls::of_sets(&table, effect));
        self.table(table);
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

    /// Adds the figures of `parts`, each with a choice among the parts that have it. A part is a label and an outcome.
    pub(crate) fn figures_of(&mut self, parts: &Rc<Vec<(String, Self)>>) {
        for entry in parts.iter().flat_map(|part| &part.1.report.figures) {
            if self.report.figures.iter().any(|known| known.name == entry.name) {
                continue;
            }
            let name = entry.name.clone();
            self.figure((&entry.name, &entry.label, entry.scope), parts, move |parts, picker| {
                let maker = |part: &Self| part.report.figures.iter().position(|figure| figure.name == name);
                let having: Vec<_> =
                    parts.iter().filter_map(|(label, part)| Some((label, &part.makers[maker(part)?]))).collect();
                let labels: Vec<&String> = having.iter().map(|part| part.0).collect();
                let (label, make) = having[picker.choice("comparison", "Comparison", &labels, 0)];
                let mut figure = make(picker);
                figure.caption = format!("{label}. {}", figure.caption);
                figure
            });
        }
    }

    /// Adds sentences, in the past tense and with this run's settings, to the methods paragraph.
    pub(crate) fn methods(&mut self, sentences: impl AsRef<str>, cited: &[Citation]) {
        let _ = write!(self.report.methods, " {}", sentences.as_ref());
        self.cite(cited);
    }

    /// As [`Outcome::methods`], before the sentences that are there.
    pub(crate) fn methods_first(&mut self, sentences: &str, cited: Citation) {
        self.report.methods.insert_str(0, &format!(" {sentences}"));
        self.cite(&[cited]);
    }

    pub(crate) fn cite(&mut self, cited: &[Citation]) {
        for citation in cited.iter().map(|citation| citation.reference.to_owned()) {
            if !self.report.citations.contains(&citation) {
                self.report.citations.push(citation);
            }
        }
    }
}
