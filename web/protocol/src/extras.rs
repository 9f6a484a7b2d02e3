//! The messages between the page and the worker that makes exports.
//!
//! `setwiseEngine.extras(request, files)` resolves to `{ reply, files }`: an encoded `Result<Reply>`, and the `File`s
//! that were made, which count only if that is no error. A request's `name` is the new file's, without its extension.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use setwise_figures::Style;
use setwise_report::{Notes, Project, Report, Table};

use crate::Sealed;

/// What the page asks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Request<'a> {
    /// One figure as a file.
    Figure { name: String, figure: Cow<'a, Sealed>, style: Box<Style>, format: FigureFormat },
    /// Tables as an xlsx workbook.
    Workbook { name: String, tables: Cow<'a, [Table]> },
    /// The one of a table's [`Table::exports`] that is at this index. `name` goes before the export's own.
    Export { name: String, table: Cow<'a, Table>, index: usize },
    /// The HTML report of a run, or of several made together. Send the recipes' files, for their checksums.
    Report { name: String, parts: Vec<Part<'a>> },
    /// A zip of a recipe and the files that are sent.
    Recipe { name: String, recipe: String },
    /// A [`Project`] as a file. Send every file that it should hold.
    Save { name: String, runs: Vec<(String, Cow<'a, Report>)>, workspace: String },
    /// Opens the one file that is sent. The project's inputs come back as files.
    Open,
}

/// One run in an HTML report.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part<'a> {
    /// Its results.
    pub report: Cow<'a, Report>,
    /// Its figures under their names in the report, each as its reader left it.
    pub figures: Vec<(String, Sealed, Style)>,
}

/// The formats of a figure that need no canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FigureFormat {
    /// A vector drawing.
    Svg,
    /// The same, with its font embedded.
    Pdf,
    /// A network's nodes and edges.
    GraphMl,
}

/// What the worker answers, inside a `Result`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// What the user must be told, such as that a cell was cut.
    pub notes: Notes,
    /// The project, after [`Request::Open`].
    pub project: Option<Project>,
}
