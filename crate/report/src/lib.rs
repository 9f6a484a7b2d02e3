//! What an analysis returns, as plain data that every layer can share: tables, figure descriptions, notes and errors.
//!
//! There are no numerics here, so the page can link this crate and stay small.

mod control;
mod error;
pub mod exports;
pub mod figure;
mod fingerprint;
mod glossary;
mod note;
pub mod packed;
mod report;
pub mod set_name;
mod table;
mod tsv;
pub mod words;

pub use control::{Control, ControlKind, Drawn, NewColumn, Settings};
pub use error::{Error, Location, Result};
pub use fingerprint::Fingerprint;
pub use glossary::Glossary;
pub use note::{Level, Note, Notes};
pub use report::{Action, FigureEntry, Finding, Project, Report, Scope};
pub use table::{Cell, Column, Table, Values};
