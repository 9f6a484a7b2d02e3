//! Format 1, field by field. These types are a promise to users: they may gain optional fields, and nothing else.
//!
//! They mirror the report's types on purpose, so that a change to those cannot change what is saved.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use setwise_report::{self as report, Level, Report, Scope, Values};

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u64,
    /// The release that wrote the file.
    pub setwise: String,
    pub inputs: Vec<Input>,
    pub runs: Vec<Run>,
    #[serde(default)]
    pub workspace: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Input {
    pub name: String,
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub label: String,
    /// The path of the recipe.
    pub recipe: String,
    pub tables: Vec<Table>,
    title: String,
    summary: String,
    findings: Vec<Finding>,
    figures: Vec<Figure>,
    notes: Vec<Note>,
    methods: String,
    citations: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Table {
    pub name: String,
    pub title: String,
    pub path: String,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    text: String,
    figure: Option<String>,
    actions: Vec<Action>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Action {
    LeaveOut {
        sample: String,
    },
    Relabel {
        column: String,
        sample: String,
        value: String,
    },
    AddCovariate {
        column: String,
    },
    CenterSamples,
    /// One that a later release added, and that this one cannot offer.
    #[serde(other)]
    Unknown,
}

#[derive(Serialize, Deserialize)]
struct Figure {
    name: String,
    label: String,
    scope: String,
}

#[derive(Serialize, Deserialize)]
struct Note {
    level: String,
    text: String,
}

const SCOPES: [(Scope, &str); 3] = [(Scope::Overview, "overview"), (Scope::Set, "set"), (Scope::Gene, "gene")];

impl Run {
    pub fn new(label: &str, report: &Report, recipe: String, tables: Vec<Table>) -> Self {
        let finding = |report::Finding { text, figure, actions }| Finding {
            text,
            figure,
            actions: actions.into_iter().map(Action::from).collect(),
        };
        let figure = |report::FigureEntry { name, label, scope }| {
            let scope = SCOPES.iter().find(|(known, _)| *known == scope).unwrap_or(&SCOPES[0]).1.into();
            Figure { name, label, scope }
        };
        let note = |report::Note { level, text }| Note {
            level: if level == Level::Info { "info" } else { "warning" }.into(),
            text,
        };
        Self {
            label: label.into(),
            recipe,
            tables,
            title: report.title.clone(),
            summary: report.summary.clone(),
            findings: report.findings.iter().cloned().map(finding).collect(),
            figures: report.figures.iter().cloned().map(figure).collect(),
            notes: report.notes.iter().cloned().map(note).collect(),
            methods: report.methods.clone(),
            citations: report.citations.clone(),
        }
    }

    pub fn into_report(self, recipe: String, tables: Vec<report::Table>) -> Report {
        let finding = |Finding { text, figure, actions }| report::Finding {
            text,
            figure,
            actions: actions.into_iter().filter_map(Action::known).collect(),
        };
        let figure = |Figure { name, label, scope }| {
            let scope = SCOPES.iter().find(|(_, word)| *word == scope).unwrap_or(&SCOPES[0]).0;
            report::FigureEntry { name, label, scope }
        };
        let mut notes = report::Notes::default();
        for Note { level, text } in self.notes {
            notes.push(report::Note { level: if level == "info" { Level::Info } else { Level::Warning }, text });
        }
        let (findings, figures) =
            (self.findings.into_iter().map(finding).collect(), self.figures.into_iter().map(figure).collect());
        let Self { title, summary, methods, citations, .. } = self;
        Report { title, summary, findings, tables, figures, notes, methods, citations, recipe }
    }
}

impl From<report::Action> for Action {
    fn from(action: report::Action) -> Self {
        match action {
            report::Action::LeaveOut(sample) => Self::LeaveOut { sample },
            report::Action::Relabel { column, sample, value } => Self::Relabel { column, sample, value },
            report::Action::AddCovariate(column) => Self::AddCovariate { column },
            report::Action::CenterSamples => Self::CenterSamples,
        }
    }
}

impl Action {
    fn known(self) -> Option<report::Action> {
        match self {
            Self::LeaveOut { sample } => Some(report::Action::LeaveOut(sample)),
            Self::Relabel { column, sample, value } => Some(report::Action::Relabel { column, sample, value }),
            Self::AddCovariate { column } => Some(report::Action::AddCovariate(column)),
            Self::CenterSamples => Some(report::Action::CenterSamples),
            Self::Unknown => None,
        }
    }
}

/// One line of a table's file. It has either numbers or text.
#[derive(Serialize, Deserialize)]
pub(super) struct Column<'a> {
    name: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, [Option<String>]>>,
}

impl<'a> Column<'a> {
    pub fn new(column: &'a report::Column) -> Self {
        let (numbers, text) = match &column.values {
            Values::Numbers(numbers) => (Some(numbers.iter().copied().map(Number).collect()), None),
            Values::Text(text) => (None, Some(text.into())),
        };
        Self { name: column.name.as_str().into(), numbers, text }
    }

    /// The column and its length.
    pub fn into_column(self) -> Option<(report::Column, usize)> {
        let (length, values) = match (self.numbers, self.text) {
            (Some(numbers), None) => {
                (numbers.len(), Values::Numbers(numbers.into_iter().map(|number| number.0).collect()))
            }
            (None, Some(text)) => (text.len(), Values::Text(text.into_owned())),
            _ => return None,
        };
        Some((report::Column { name: self.name.into_owned(), values }, length))
    }
}

/// A JSON number, `null` for a missing one, `"Inf"` or `"-Inf"`.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("Inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-Inf"),
            number if number.is_nan() => serializer.serialize_none(),
            number => serializer.serialize_f64(number),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor).map(Self)
    }
}

struct NumberVisitor;

impl de::Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_unit<E>(self) -> Result<f64, E> {
        Ok(f64::NAN)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "Inf" => Ok(f64::INFINITY),
            "-Inf" => Ok(f64::NEG_INFINITY),
            _ => Err(E::invalid_type(de::Unexpected::Other("text"), &self)),
        }
    }
}
