//! Decides, from a file's head, what each column of a delimited matrix is.

use std::sync::Arc;

use setwise_report::{Error, Notes, Result, words::listed};

use super::{
    chunks::{Parser, Part},
    formats::{self, Format},
    rows::{RowParser, Use},
};
use crate::{
    Corrections, Orientation, SheetColumn, Source,
    read::{ranks, sheet},
    table::{
        Frame, Kind, Row, Table, first_repeat, mostly,
        names::{self, Names},
        number::{is_blank, is_number},
    },
    text::{Extent, Text},
};

/// Columns that sum up the samples beside them.
const DERIVED: Names = Names("total sum mean average basemean lfcse stat aveexpr logcpm foldchange");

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
}

impl Layout {
    /// The layout, and the table as it was found in the head.
    pub fn recognise(head: &Text, corrections: &Corrections, notes: &mut Notes) -> Result<(Self, Frame)> {
        let table = Table::parse(head, corrections, Extent::Head)?;
        let delimiter = table.delimiter;
        let (mut format, mut frame) = formats::recognise(table)?;
        if frame.body.is_empty() {
            return Err(Error::new("The table has no rows of data.", "Export or download it again."));
        }
        take_sample_rows(&mut frame, &mut format);
        let id = match format.id_column.filter(|&id| corrections.id_column.is_none() && id < frame.width) {
            Some(id) => id,
            None => frame.id_column(corrections)?,
        };
        let samples_in_rows = corrections
            .orientation
            .map_or_else(|| genes_run_across(&frame, id), |way| way == Orientation::SamplesInRows);
        let only = frame.chosen(corrections.value_column.as_ref())?.or(format.value_column);
        let uses = uses(&frame, &format, id, only, samples_in_rows);
        let columns = |wanted: Use| (0..frame.width).filter(|&column| uses[column] == wanted).collect::<Vec<_>>();
        let values = columns(Use::Value);
        check_values(&frame, &values)?;
        check_not_long(&frame, &values)?;
        let titles = |columns: &[usize]| columns.iter().map(|&column| frame.title(column)).collect::<Vec<_>>();
        let mut names: Vec<String> = values.iter().map(|&column| frame.header[column].clone()).collect();
        if let Some(column) = only {
            notes.info(format!(
                "Values were taken from the column {}. Set `value_column` for another.",
                frame.title(column)
            ));
            names = vec![String::new()];
        } else if samples_in_rows {
            notes.info("The matrix has its samples in rows, and was transposed.");
        } else {
            let others = (0..frame.width).filter(|&at| matches!(uses[at], Use::Text | Use::Skipped));
            let others = listed(others.map(|at| &frame.header[at]).filter(|header| !header.is_empty()));
            if !others.is_empty() {
                notes.info(format!("These columns were read as annotation, not as samples: {others}."));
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
        let name = if row.cell(0).is_empty() {
            format!("header {}", format.sample_rows.len() + 2)
        } else {
            row.cell(0).into()
        };
        format.sample_rows.push((name, row));
    }
}

/// Whether the header holds genes and the rows' names do not.
fn genes_run_across(frame: &Frame, id: usize) -> bool {
    let across = frame.header.iter().filter(|name| names::is_evident_gene(name)).count();
    let down = frame.column(id).filter(|name| names::is_evident_gene(name)).count();
    across >= 3 && 50 * across >= frame.width && 100 * down < frame.body.len()
}

fn uses(frame: &Frame, format: &Format, id: usize, only: Option<usize>, samples_in_rows: bool) -> Vec<Use> {
    let ids = frame.id_columns();
    let describes_genes = |header: &str| {
        let key = names::key(names::without_remark(header));
        let known = [names::GENE_ANNOTATION, DERIVED, ranks::EFFECT, ranks::P, ranks::P_ADJUSTED];
        // Samples may well be called P or GC.
        key.len() > 2 && (names::names_genes(header) || known.iter().any(|names| names.has_key(&key)))
    };
    let is_second_id = |&column: &usize| {
        let holds_genes = || frame.column(column).any(|cell| !cell.contains(' ') && names::is_evident_gene(cell));
        column != id
            && (names::names_genes(&frame.header[column]) || holds_genes())
            && !names::are_row_numbers(frame.column(column))
    };
    let second_id = ids.iter().copied().find(is_second_id);
    let of = |column: usize| match frame.kinds[column] {
        _ if column == id => Use::Id,
        _ if Some(column) == only => Use::Value,
        Kind::Text if samples_in_rows => Use::Text,
        _ if Some(column) == second_id && !samples_in_rows => Use::Text,
        Kind::Empty if frame.header[column].is_empty() && frame.column(column).all(str::is_empty) => Use::Margin,
        Kind::Text => Use::Skipped,
        _ if only.is_some() || column < format.leading_columns || (column < id && holds_row_names(frame, column)) => {
            Use::Skipped
        }
        _ if !samples_in_rows && describes_genes(&frame.header[column]) => Use::Skipped,
        _ => Use::Value,
    };
    (0..frame.width).map(of).collect()
}

/// Whether a column of numbers holds the row names of R or pandas rather than a sample.
fn holds_row_names(frame: &Frame, column: usize) -> bool {
    let header = &frame.header[column];
    let whole = frame.column(column).all(|cell| cell.parse::<u32>().is_ok());
    let unnamed = header.is_empty() || names::ROW_NAMES.has(header);
    names::are_row_numbers(frame.column(column)) || (unnamed && whole && first_repeat(frame.column(column)).is_none())
}

fn check_values(frame: &Frame, values: &[usize]) -> Result<()> {
    let unnamed = values.iter().find(|&&column| frame.header[column].is_empty()).filter(|_| values.len() > 1);
    match (unnamed, frame.header_line) {
        _ if values.iter().all(|&column| frame.kinds[column] == Kind::Empty) && frame.find(ranks::P).is_some() => {
            Err(Error::new(
                "This is a table of differential expression, with no column for any sample.",
                "Give it as a ranking (`ranks`).",
            ))
        }
        _ if values.is_empty() => Err(Error::new(
            format!("No column holds expression values. The first row is {}.", listed(frame.body[0].filled())),
            "Give a table with a row for each gene and a column of numbers for each sample.",
        )),
        (Some(_), None) => Err(Error::new(
            "The first row holds numbers where the samples' names should be.",
            "Add a header row. If those numbers are the names, write \"gene\" above the identifiers.",
        )
        .at_line(frame.body[0].line)),
        (Some(&column), Some(line)) => {
            let error =
                Error::new("This column of numbers has no name.", "Give every sample a name in the header row.");
            Err(error.at_line(line).at_column(column as u32 + 1))
        }
        (None, _) => Ok(()),
    }
}

/// Refuses a table with a row for each gene in each sample, whose rows would otherwise be merged into one sample.
fn check_not_long(frame: &Frame, values: &[usize]) -> Result<()> {
    let genes = frame.header.iter().position(|header| names::names_genes(header));
    let samples = frame.find(names::SAMPLE).filter(|column| !values.contains(column));
    let repeats = |column: usize| first_repeat(frame.column(column)).is_some();
    if genes.zip(samples).is_some_and(|(genes, samples)| repeats(genes) || repeats(samples)) {
        let cause = "The table is in long form, with a row for each gene in each sample.";
        return Err(Error::new(cause, "Pivot it so that each sample has a column of its own."));
    }
    Ok(())
}
