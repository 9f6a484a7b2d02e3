//! What a reader has chosen in one run: its row, its figure, and how each figure looks.

use serde::{Deserialize, Serialize};
use setwise_figures::Style;
use setwise_report::{Control, Report, Settings, Table};

use crate::rows;

/// The controls that follow the selection that a run's tables and figures share. `other` is the second set of a pair.
pub const SHARED: [&str; 8] = ["set", "gene", "sample", "other", "comparison", "test", "reference", "list"];

/// The choices in one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The chosen set, gene and sample.
    pub selected: Settings,
    /// The name of the figure on show, or nothing for the first.
    pub figure: String,
    /// The figures that were edited.
    pub(crate) edited: Vec<FigureSettings>,
}

/// The choices in one figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FigureSettings {
    name: String,
    /// The values of its own controls.
    pub controls: Settings,
    /// The size and resolution at which it is saved.
    pub output: Settings,
    /// Without a title.
    style: Style,
    /// The reader's titles, each under what the figure showed when it was written.
    titles: Settings,
}

impl View {
    /// The leading set and gene, or else `set` if the report has it.
    pub(super) fn opening(report: &Report, set: Option<&str>) -> Self {
        let mut selected = Settings::new();
        for subject in ["gene", "set"] {
            let has_subject = |table: &&Table| table.rows() > 0 && rows::text(table, subject, 0).is_some();
            let Some(table) = report.tables.iter().find(has_subject) else { continue };
            let row = set.and_then(|_| (0..table.rows()).find(|&row| rows::text(table, "set", row) == set));
            for name in [subject, "comparison", "test", "reference", "list"] {
                selected.extend(rows::text(table, name, row.unwrap_or(0)).map(|value| (name.into(), value.into())));
            }
        }
        Self { selected, ..Self::default() }
    }

    /// The choices in the figure of this name.
    pub fn settings(&self, figure: &str) -> FigureSettings {
        let edited = self.edited.iter().find(|edited| edited.name == figure);
        edited.cloned().unwrap_or_else(|| FigureSettings { name: figure.into(), ..FigureSettings::default() })
    }

    /// Keeps choices that came from [`View::settings`].
    pub fn keep(&mut self, settings: FigureSettings) {
        match self.edited.iter().position(|edited| edited.name == settings.name) {
            Some(index) => self.edited[index] = settings,
            None if settings != self.settings(&settings.name) => self.edited.push(settings),
            None => {}
        }
    }
}

impl FigureSettings {
    /// The style of a drawing that has these controls.
    pub fn style(&self, drawn: &[Control]) -> Style {
        Style { title: self.titles.get(&subject(drawn)).cloned(), ..self.style.clone() }
    }

    /// Changes it. The title stays with the set, gene or sample that is drawn.
    pub fn set_style(&mut self, drawn: &[Control], mut style: Style) {
        match style.title.take() {
            Some(title) => self.titles.insert(subject(drawn), title),
            None => self.titles.remove(&subject(drawn)),
        };
        self.style = style;
    }
}

fn subject(drawn: &[Control]) -> String {
    let shared = drawn.iter().filter(|control| SHARED.contains(&control.name.as_str()));
    shared.map(|control| control.value.as_str()).collect::<Vec<_>>().join("\n")
}
