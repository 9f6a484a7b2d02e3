//! The protein tables of MaxQuant, FragPipe, DIA-NN, Spectronaut, Proteome Discoverer and Olink.
//!
//! They are read line by line, keeping only the values and the names: a table may have thousands of other columns, or
//! a row for each precursor in each run.

mod headers;
mod long;
mod olink;
mod rows;
mod wide;

use rows::Proteins;
use setwise_report::{Error, Notes, Result, words::listed};

use super::ExpressionFile;
use crate::{
    Corrections, Setting, Source,
    table::{
        Frame, Row, Table,
        names::{self, Names},
        number::Notation,
        stream,
    },
    text::{Extent, Text},
};

/// A protein table, as its head shows it.
pub(crate) struct ProteinTable {
    /// The program that wrote it.
    pub program: &'static str,
    /// The choices for [`Corrections::value_column`], with the one in use first.
    pub measures: Vec<String>,
    shape: Shape,
    sheet: Sheet,
}

enum Shape {
    /// A row for each protein.
    Wide(wide::Columns),
    /// A row for each protein in each sample.
    Long(long::Columns),
    /// A row for each sample, under several rows of headers.
    OlinkWide(olink::Assays),
}

/// A file's head, with the means to read the rest.
struct Sheet {
    source: Source,
    delimiter: u8,
    frame: Frame,
}

/// The columns that name the proteins.
#[derive(Clone, Copy)]
struct Naming {
    gene: Option<usize>,
    accession: Option<usize>,
}

impl ProteinTable {
    /// `None` if the headers are not those of a known program. A table of peptides or sites is refused.
    pub fn recognise(head: &Text, corrections: &Corrections) -> Result<Option<Self>> {
        let Ok(table) = Table::parse(head, corrections, Extent::Head) else { return Ok(None) };
        let assays = olink::Assays::find(&table.rows);
        let sheet =
            Sheet { source: head.source.clone(), delimiter: table.delimiter, frame: Frame::new(table, |_, _| true) };
        if let Some(assays) = assays {
            return Ok(Some(Self { program: "Olink", measures: Vec::new(), shape: Shape::OlinkWide(assays), sheet }));
        }
        let frame = &sheet.frame;
        if let Some((program, measures, columns)) = long::recognise(frame, corrections)? {
            return Ok(Some(Self { program, measures, shape: Shape::Long(columns), sheet }));
        }
        let Some(program) = headers::Program::of(frame)? else { return Ok(None) };
        let (measures, columns) = wide::choose(frame, program, corrections)?;
        Ok(Some(Self { program: program.name, measures, shape: Shape::Wide(columns), sheet }))
    }

    /// The choices for [`Corrections::id_column`], with the one in use first.
    pub fn id_columns(&self) -> Vec<String> {
        let Naming { gene, accession } = match &self.shape {
            Shape::Wide(columns) => columns.naming,
            Shape::Long(columns) => columns.naming,
            Shape::OlinkWide(_) => return Vec::new(),
        };
        let mut titles: Vec<String> =
            [gene, accession].into_iter().flatten().map(|column| self.sheet.frame.title(column)).collect();
        titles.dedup();
        titles
    }

    /// The samples, for which a table that has them in rows is read to its end, unless it is very large.
    pub fn samples(&self) -> Result<Vec<String>> {
        const LARGEST: u64 = 200 << 20;
        Ok(match &self.shape {
            Shape::Wide(columns) => columns.samples.clone(),
            _ if self.sheet.source.size() > LARGEST => Vec::new(),
            _ => self.read(&mut Notes::default())?.expression.samples,
        })
    }

    pub fn read(&self, notes: &mut Notes) -> Result<ExpressionFile> {
        let mut text = format!("This is a protein table from {}.", self.program);
        if let [taken, others @ ..] = &self.measures[..] {
            text += &format!(" Its values were taken from {taken}.");
            if !others.is_empty() {
                text += &format!(" It also has {}: see {}.", listed(others), Setting::ValueColumn);
            }
        }
        notes.info(text);
        let proteins: Proteins = match &self.shape {
            Shape::Wide(columns) => columns.read(&self.sheet, notes)?,
            Shape::Long(columns) => columns.read(&self.sheet, notes)?,
            Shape::OlinkWide(assays) => assays.read(&self.sheet, notes)?,
        };
        proteins.finish(notes)
    }
}

impl Naming {
    fn new(frame: &Frame, genes: Names, accessions: Names, corrections: &Corrections) -> Result<Self> {
        let gene = frame.chosen(corrections.id_column.as_ref())?.or(frame.find(genes));
        Ok(Self { gene, accession: frame.find(accessions) })
    }
}

impl Sheet {
    /// Gives `visit` the cells of each row from `first_line` on. Every row must reach the column `last`.
    fn for_each_row(&self, first_line: u64, last: usize, visit: &mut dyn FnMut(&[&str]) -> Result<()>) -> Result<()> {
        let width = self.frame.width;
        stream::for_each_row(&self.source, self.delimiter, first_line, &mut |line, cells| {
            if cells.len() <= last || cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let cells = cells.iter().map(|&cell| cell.to_owned()).collect();
                return Err(Frame::ragged(&Row { line, cells }, width));
            }
            visit(cells)
        })
    }

    fn first_line(&self) -> u64 {
        self.frame.header_line.unwrap_or(0) + 1
    }
}

/// The cell of a column that the table, or the row, may lack.
fn cell<'a>(cells: &[&'a str], column: Option<usize>) -> &'a str {
    column.and_then(|column| cells.get(column)).copied().unwrap_or("")
}

/// A measurement, or NaN.
fn value(notation: Notation, cells: &[&str], column: usize) -> Result<f64> {
    let cell = cell(cells, Some(column));
    if ["Filtered", "No Data", "Not Found"].iter().any(|word| cell.eq_ignore_ascii_case(word)) {
        return Ok(f64::NAN);
    }
    // The stream adds the line.
    notation.require(cell, 0, column).map(|value| if value.is_infinite() { f64::NAN } else { value })
}

/// Puts the measure that the user chose first among those that a table has.
fn put_chosen_first<T>(measures: &mut [T], name: impl Fn(&T) -> &str, corrections: &Corrections) -> Result<()> {
    let Some(choice) = &corrections.value_column else { return Ok(()) };
    let index =
        measures.iter().position(|measure| names::key(name(measure)) == names::key(choice)).ok_or_else(|| {
            let remedy = format!("Choose from {}.", listed(measures.iter().map(&name)));
            Error::new(format!("The table has no measure {}.", crate::table::quoted(choice)), remedy)
        })?;
    measures[..=index].rotate_right(1);
    Ok(())
}

/// A run's name without its folder and the ending of its file.
fn run_name(path: &str) -> &str {
    const ENDINGS: [&str; 7] = [".raw", ".d", ".mzml", ".mzxml", ".wiff", ".dia", ".htrms"];
    let mut name = path;
    while let Some(ending) =
        ENDINGS.iter().find(|ending| name.len() > ending.len() && name.to_ascii_lowercase().ends_with(*ending))
    {
        name = &name[..name.len() - ending.len()];
    }
    // A slash in a name such as `WT+/+` marks no folder.
    if name.len() < path.len() || path.starts_with('/') || path.contains('\\') {
        crate::source::base_name(name)
    } else {
        name
    }
}
