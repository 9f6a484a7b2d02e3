//! How each reader would take a file, found from its head. Only a ranking is read whole.

use setwise_report::{Notes, Result};

use super::{SetLayout, cls, matrix, ranks, sheet};
use crate::{
    Corrections, Orientation, Role,
    table::{Frame, Table},
    text::{Extent, Text},
};

/// The one layout of gene sets that has columns to choose.
pub(crate) const PAIRS: &str = "a row for each member";

#[derive(Default)]
pub(crate) struct Outline {
    pub layout: &'static str,
    /// The table, with its column of identifiers.
    pub frame: Option<(Frame, usize)>,
    pub orientation: Option<Orientation>,
    /// Whether it is a matrix of just one sample.
    pub one_sample: bool,
    /// The samples of a matrix that has them in columns.
    pub samples: Vec<String>,
    /// The choices for [`Corrections::sample_columns`].
    pub sample_columns: Vec<(String, bool)>,
    /// The choices for [`Corrections::value_column`] in a matrix with several measures for each sample, such as counts
    /// and FPKM, with the one in use first.
    pub measures: Vec<String>,
    /// The choices for [`Corrections::cluster`] in a table that stacks several rankings, in the order of the file.
    /// The first is used by default.
    pub comparisons: Vec<String>,
}

pub(crate) fn outline(role: Role, head: &Text, table: Table, corrections: &Corrections) -> Result<Outline> {
    let named = |layout| Outline { layout, ..Outline::default() };
    let notes = &mut Notes::default();
    Ok(match role {
        Role::Expression => matrix::outline(head, corrections)?,
        Role::Samples if cls::is_cls(&head.text) => named("CLS"),
        Role::Samples => Outline {
            frame: Some(sheet::frame(table, corrections, &[], notes)?),
            orientation: corrections.orientation.or(Some(Orientation::SamplesInRows)),
            ..named("sample sheet")
        },
        Role::Sets => named(match SetLayout::recognise(head, corrections)? {
            SetLayout::Json => "JSON",
            SetLayout::Rows { .. } => "GMT",
            SetLayout::Columns => "a set in each column",
            SetLayout::Pairs => PAIRS,
            SetLayout::Signature => "a signature",
            SetLayout::Trrust => "TRRUST",
            SetLayout::Membership => "a table of 1 and 0",
            SetLayout::List => "one set",
        }),
        Role::Ranks => {
            // Later rows may hold other comparisons, and the first values of a column.
            let text = Text::read(&head.source, corrections, Extent::Whole, notes)?;
            let text = Text { worksheet: head.worksheet.clone(), ..text };
            let frame = ranks::frame(Table::parse(&text, corrections, Extent::Whole)?);
            let layout = if frame.width > 2 { "differential table" } else { "ranking" };
            let id = ranks::id_column(&frame, corrections)?;
            Outline { comparisons: ranks::comparisons(&frame, id), frame: Some((frame, id)), ..named(layout) }
        }
        Role::Genes | Role::Universe => named("gene list"),
        Role::Ontology => named("OBO"),
        Role::Chip => named("CHIP"),
        Role::Lengths | Role::Cytobands => named("table"),
    })
}
