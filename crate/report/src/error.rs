//! Refusals: what was found, where, and what to do about it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything that a user's input can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused. It prints as one line: location, cause, remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{location}{cause} {remedy}")]
pub struct Error {
    /// Where the fault lies, as far as that is known.
    pub location: Location,
    /// What was found, as whole sentences.
    pub cause: String,
    /// What the user can do, as whole sentences.
    pub remedy: String,
}

/// A position in a user's file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The file's name, as the recipe gives it.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// The column, counted from 1.
    pub column: Option<u32>,
}

impl Error {
    /// A refusal with its cause and its remedy. There is no way to leave the remedy out.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { location: Location::default(), cause: cause.into(), remedy: remedy.into() }
    }

    /// A failure that no input should be able to cause.
    pub fn internal(what: impl fmt::Display) -> Self {
        Self::new(format!("Setwise met an internal fault: {what}."), "Please report it, with the recipe.")
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.location.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.location.line = Some(line);
        self
    }

    /// Names the column, counted from 1.
    #[must_use]
    pub fn at_column(mut self, column: u32) -> Self {
        self.location.column = Some(column);
        self
    }
}

impl fmt::Display for Location {
    /// Writes the location as the prefix of a message (`a.tsv, line 3: `), or nothing if it is unknown.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let column = self.column.map(|column| format!("column {column}"));
        let parts: Vec<String> = [self.file.clone(), line, column].into_iter().flatten().collect();
        if parts.is_empty() { Ok(()) } else { write!(f, "{}: ", parts.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_location_cause_and_remedy_on_one_line() {
        let error = Error::new("\"x\" is not a number.", "Correct it.");
        assert_eq!(error.to_string(), "\"x\" is not a number. Correct it.");
        let located = error.at_line(3).at_column(2).in_file("a.tsv").in_file("outer.tsv");
        assert_eq!(located.to_string(), "a.tsv, line 3, column 2: \"x\" is not a number. Correct it.");
    }
}
