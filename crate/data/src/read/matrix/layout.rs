//! Decides, from a file's head, what each column of a delimited matrix is.

use std::sync::Arc;

use setwise_report::{Error, Notes, Result, words::listed};

use super::{
    checks,
    chunks::{Parser, Part},
    formats::{self, Format},
    measures,
    rows::{RowParser, Use},
    uses::{correct, uses},
};
use crate::{
    Corrections, Orientation, Setting, SheetColumn, Source,
    read::sheet,
    table::{
        Frame, Kind, Row, Table, first_repeat, line_ends, mostly,
        names::{self, Names},
        number::{is_blank, is_number},
    },
    text::{Extent, Text},
};

pub(super) struct Layout {
    pub source: Source,
    pub format: &'static str,
    pub parser: RowParser,
    pub first_line: u64,
    /// The headers of the columns of values. The one column of a file that is one sample may have none.
    pub names: Vec<String>,
    /// The headers of the columns kept as text: properties of samples in rows, or else a second identifier.
    pub text_names: Vec<String>,
    pub samples_in_rows: bool,
    /// Properties of samples in columns.
    pub sheet: Vec<SheetColumn>,
    pub declared: Option<(usize, usize)>,
    /// The measures that the table has for each sample, if it has several, with the one in use first.
    pub measures: Vec<String>,
    /// Whether [`Corrections::sample_columns`] applies.
    pub has_sample_columns: bool,
}

impl Layout {
    /// The layout, and the table as it was found in the head.
    pub fn recognise(head: &Text, corrections: &Corrections, notes: &mut Notes) -> Result<(Self, Frame)> {
        let table = Table::parse(head, corrections, Extent::Head)?;
        let delimiter = table.delimiter;
        let (mut format, mut frame) = formats::recognise(table, notes)?;
        if frame.body.is_empty() {
            return Err(Error::new("The table has no rows of data.", "Export or download it again."));
        }
        take_sample_rows(&mut frame, &mut format);
        frame.check_whole_cells()?;
        let id = id_column(&frame, &format, corrections)?;
        let samples_in_rows = corrections.orientation.map_or_else(
            || genes_run_across(&frame, id) || entrez_ids_run_across(&frame, id, head),
            |way| way == Orientation::SamplesInRows,
        );
        let choice = corrections.value_column.as_ref();
        let measure = (!samples_in_rows).then(|| measures::choose(&frame, id, choice, notes)).flatten();
        let only = frame.chosen(choice.filter(|_| measure.is_none()))?.or(format.value_column);
        let taken =
            measure.as_ref().map(|measure| measure.columns.as_slice()).or(only.is_some().then_some(only.as_slice()));
        let mut uses = uses(&frame, &format, id, taken, samples_in_rows);
        let has_sample_columns = taken.is_none() && !samples_in_rows;
        correct(&mut uses, &frame, corrections, has_sample_columns)?;
        let columns = |wanted: Use| (0..frame.width).filter(|&column| uses[column] == wanted).collect::<Vec<_>>();
        let values = columns(Use::Value);
        checks::check(&frame, id, &values)?;
        let titles = |columns: &[usize]| columns.iter().map(|&column| frame.title(column)).collect::<Vec<_>>();
        let mut names: Vec<String> = values.iter().map(|&column| frame.header[column].clone()).collect();
        let mut measures = Vec::new();
        if let Some(measure) = measure {
            names = measure.samples;
            measures = measure.choices;
        } else if let Some(column) = only {
            notes.info(format!(
                "Values were taken from the column {}. Choose another under {}.",
                frame.title(column),
                Setting::ValueColumn
            ));
            names = vec![String::new()];
        } else if samples_in_rows {
            notes.info("The matrix has its samples in rows, and was transposed.");
            // R puts an X before a header that is a number.
            for name in
                names.iter_mut().filter(|name| name.strip_prefix('X').is_some_and(|id| id.parse::<u32>().is_ok()))
            {
                name.remove(0);
            }
        } else {
            let others = (0..frame.width).filter(|&at| matches!(uses[at], Use::Text | Use::Skipped));
            let others = listed(others.map(|at| &frame.header[at]).filter(|header| !header.is_empty()));
            if !others.is_empty() {
                notes.info(format!(
                    "The genes were taken from {}. These columns were read as annotation, not as samples: {others}.{}",
                    frame.title(id),
                    match frame.numeric_columns().find(|&column| uses[column] == Use::Skipped) {
                        Some(_) => format!(" If one is a sample, choose it under {}.", Setting::SampleColumns),
                        None => String::new(),
                    }
                ));
            }
        }
        let property =
            |(name, row): (String, Row)| sheet::column(name, values.iter().map(|&at| row.cell(at)), corrections, notes);
        let layout = Self {
            sheet: format.sample_rows.into_iter().map(property).collect(),
            source: head.source.clone(),
            format: format.name,
            first_line: frame.body[0].line,
            text_names: titles(&columns(Use::Text)),
            parser: RowParser { delimiter, notation: frame.notation(&values, notes)?, uses },
            names,
            samples_in_rows,
            declared: format.declared,
            measures,
            has_sample_columns,
        };
        Ok((layout, frame))
    }

    pub fn part(&self) -> Part {
        let parser = Arc::new(Parser::Rows(self.parser.clone()));
        Part { source: self.source.clone(), parser, first_line: self.first_line }
    }
}

/// Rows of words between the header and the numbers describe the samples. If the header repeats itself where such a
/// row does not, the header held groups and the row holds the names.
fn take_sample_rows(frame: &mut Frame, format: &mut Format) {
    let numeric: Vec<usize> = frame.numeric_columns().collect();
    let is_word = |cell: &str| !is_blank(cell) && !is_number(cell);
    let are_names = |row: &Row| {
        let cells = || numeric.iter().map(|&column| row.cell(column));
        cells().all(|cell| !cell.is_empty()) && first_repeat(cells()).is_none()
    };
    let describes =
        |row: &Row| mostly(&numeric, |&at| is_word(row.cell(at))) && !numeric.iter().any(|&at| is_number(row.cell(at)));
    while frame.header_line.is_some() && frame.body.len() > 1 && describes(&frame.body[0]) {
        let mut row = frame.body.remove(0);
        let header = Row { line: 0, cells: frame.header.clone() };
        if !are_names(&header) && are_names(&row) {
            frame.set_header(std::mem::replace(&mut row, header));
        }
        let name = if row.cell(0).is_empty() || row.cell(0) == frame.header[0] {
            format!("header {}", format.sample_rows.len() + 2)
        } else {
            row.cell(0).into()
        };
        format.sample_rows.push((name, row));
    }
}

/// The column that names the rows. Where those are patients or animals, it may hold numbers.
fn id_column(frame: &Frame, format: &Format, corrections: &Corrections) -> Result<usize> {
    const SUBJECT: Names = Names("patient patientid subject subjectid donor donorid case caseid mouse animal");
    if let Some(id) = format.id_column.filter(|&id| corrections.id_column.is_none() && id < frame.width) {
        return Ok(id);
    }
    let names_samples = || {
        corrections.id_column.is_none()
            && frame.header.first().is_some_and(|header| SUBJECT.has(header))
            && frame.kinds[0] == Kind::Numbers
            && first_repeat(frame.column(0)).is_none()
    };
    if names_samples() { Ok(0) } else { frame.id_column(corrections) }
}

/// Whether the header holds genes and the rows' names do not.
fn genes_run_across(frame: &Frame, id: usize) -> bool {
    let across = frame.header.iter().filter(|name| names::is_evident_gene(name)).count();
    across >= 3 && 50 * across >= frame.width && !holds_genes(frame, id)
}

fn holds_genes(frame: &Frame, id: usize) -> bool {
    100 * frame.column(id).filter(|name| names::is_evident_gene(name)).count() >= frame.body.len()
}

/// Whether the header holds Entrez IDs. Samples may be numbered too, but from one series, and they seldom outnumber genes.
fn entrez_ids_run_across(frame: &Frame, id: usize, head: &Text) -> bool {
    const MORE_THAN_ANY_COHORT: usize = 12_000;
    const MORE_THAN_A_PANEL: usize = 200;
    let numbers = || frame.numeric_columns().map(|column| frame.header[column].trim_start_matches('X'));
    let rows = if head.complete { line_ends(head.text.as_bytes()) as usize } else { MORE_THAN_ANY_COHORT };
    let ids = || numbers().filter_map(|name| name.parse::<u64>().ok());
    let are_scattered = ids().max() > ids().min().map(|least| 10 * least.max(frame.width as u64));
    frame.width > rows.max(MORE_THAN_A_PANEL)
        && are_scattered
        && frame.kinds[id] == Kind::Text
        && !names::names_genes(&frame.header[id])
        && mostly(numbers(), |name| name.parse::<u32>().is_ok())
        && !holds_genes(frame, id)
}
