//! The account of what an analysis did with its inputs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much a note matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// What was done.
    Info,
    /// A reason to doubt the result.
    Warning,
}

/// One remark, in whole sentences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// How much it matters.
    pub level: Level,
    /// What it says.
    pub text: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level {
            Level::Info => f.write_str(&self.text),
            Level::Warning => write!(f, "Warning: {}", self.text),
        }
    }
}

/// Notes in the order in which they were made, each only once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes(Vec<Note>);

impl Notes {
    /// Records what was done.
    pub fn info(&mut self, text: impl Into<String>) {
        self.push(Note { level: Level::Info, text: text.into() });
    }

    /// Records a reason to doubt the result.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.push(Note { level: Level::Warning, text: text.into() });
    }

    /// Adds a note, unless the same one is there.
    pub fn push(&mut self, note: Note) {
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    /// Adds all of `other`.
    pub fn append(&mut self, other: &Self) {
        other.iter().cloned().for_each(|note| self.push(note));
    }
}

impl std::ops::Deref for Notes {
    type Target = [Note];

    fn deref(&self) -> &[Note] {
        &self.0
    }
}
