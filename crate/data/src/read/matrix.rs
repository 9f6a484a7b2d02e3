//! Expression matrices, read in three parts so that the costly one can run anywhere.
//!
//! [`open_expression`] recognises the layout from the files' heads. Its [`Chunks`] are pieces of text, each of which
//! parses on its own into a [`Block`], and its [`Builder`] takes the blocks in order.

mod builder;
mod checks;
mod chunks;
mod decoded;
mod dense;
mod entries;
mod formats;
mod layout;
mod market;
mod measures;
mod plain;
mod rows;
mod samples;
mod uses;

pub use builder::Builder;
pub use chunks::{Block, Chunk, Chunks};
use setwise_report::{Error, Notes, Result};

pub use market::are_genes;
pub(crate) use market::is_market;
pub(crate) use samples::is_file_sheet;

use super::{Outline, naming, proteins::ProteinTable};
use crate::{
    Corrections, Decoded, Embedding, Expression, Orientation, SampleSheet, Source, StoredCells,
    text::{Extent, Text},
};

/// A matrix with whatever else its files say.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpressionFile {
    /// The matrix. A gene may have several rows.
    pub expression: Expression,
    /// What the files say about the samples, with a row for each.
    pub sheet: Option<SampleSheet>,
    /// A second identifier for each row, such as a symbol beside an Ensembl ID; or nothing.
    pub other_ids: Vec<String>,
    /// Whether the columns are single cells.
    pub has_cells: bool,
    /// Whether the rows are the proteins of a known program. The matrix then has its scale.
    pub has_proteins: bool,
    /// The file's own embedding of the columns.
    pub embedding: Option<Embedding>,
    /// Where the values are, if [`Builder::leave_cells_in_file`] left them. `expression` then holds only zeros.
    pub stored: Option<StoredCells>,
}

impl ExpressionFile {
    pub(super) fn new(expression: Expression, sheet: Option<SampleSheet>, other_ids: Vec<String>) -> Self {
        Self { expression, sheet, other_ids, has_cells: false, has_proteins: false, embedding: None, stored: None }
    }
}

/// Opens one matrix, a file for each sample, or a Matrix Market file with its genes and barcodes.
pub fn open_expression(sources: &[Source], corrections: &Corrections) -> Result<(Chunks, Builder)> {
    let mut notes = Notes::default();
    if let [source] = sources
        && let Some(Decoded::Matrix(_)) = source.decoded()
    {
        return Ok((Chunks::new(Vec::new()), Builder::decoded(source, corrections)));
    }
    let mut tables = Vec::new();
    let mut file_sheet = None;
    for (index, source) in sources.iter().enumerate() {
        let head = naming(source, || Text::read(source, corrections, Extent::Head, &mut notes))?;
        if market::is_market(&head.text) {
            let (part, market) = naming(source, || market::open(&head, index, sources, corrections, &mut notes))?;
            return Ok((Chunks::new(vec![part]), Builder::sparse(market, corrections, notes)));
        }
        if let Some(table) = naming(source, || ProteinTable::recognise(&head, corrections))? {
            if sources.len() > 1 {
                let cause = format!("This protein table from {} cannot be joined with other files.", table.program);
                return Err(Error::new(cause, "Give one table that has all the samples.").in_file(source.name()));
            }
            return Ok((Chunks::new(Vec::new()), Builder::proteins(source, table, notes)));
        }
        if sources.len() > 1 && samples::is_file_sheet(&head.text) {
            file_sheet = Some(naming(source, || samples::FileSheet::read(source, &mut notes))?);
        } else if !sources.iter().any(|source| crate::source::extension(source.name()) == "mtx") {
            tables.push(naming(source, || layout::Layout::recognise(&head, corrections, &mut notes))?.0);
        }
    }
    if tables.is_empty() {
        let remedy = "Give a table of genes by samples, or a Matrix Market file that starts with %%MatrixMarket.";
        return Err(Error::new("No file holds expression values.", remedy));
    }
    let sheet = samples::name(&mut tables, file_sheet, &mut notes)?;
    let parts = tables.iter().map(layout::Layout::part).collect();
    Ok((Chunks::new(parts), Builder::dense(tables, sheet, corrections, notes)))
}

/// Reads a matrix on this thread.
pub fn expression(sources: &[Source], corrections: &Corrections, notes: &mut Notes) -> Result<ExpressionFile> {
    let (chunks, mut builder) = open_expression(sources, corrections)?;
    for chunk in chunks {
        builder.push(chunk?.parse()?)?;
    }
    builder.finish(notes)
}

pub(super) fn outline(head: &Text, corrections: &Corrections) -> Result<Outline> {
    let (layout, frame) = layout::Layout::recognise(head, corrections, &mut Notes::default())?;
    let orientation = if layout.samples_in_rows { Orientation::SamplesInRows } else { Orientation::SamplesInColumns };
    Ok(Outline {
        layout: layout.format,
        sample_columns: if layout.has_sample_columns { uses::choices(&layout.parser.uses, &frame) } else { Vec::new() },
        frame: Some((frame, layout.parser.id_column())),
        orientation: Some(orientation),
        one_sample: layout.names.len() == 1 && !layout.samples_in_rows,
        samples: layout.names.clone(),
        measures: layout.measures,
        ..Outline::default()
    })
}
