//! Sample sheets, either way round, paired by name with a matrix's columns.

mod column;
pub(super) mod runs;

use std::cmp::Reverse;

pub(super) use column::column;
use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::{
    cls, geo, naming,
    pairing::{pair, pair_by_spelling},
};
use crate::{
    Corrections, Decoded, Orientation, SampleSheet, SheetColumn, Source, Worksheet,
    interner::Interner,
    table::{Frame, Kind, Row, Table, names, quoted},
    text::{Extent, Text, worksheets},
};

/// A sample sheet, and what it shows about the matrix's columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SheetFile {
    /// A row for each sample of the matrix that the file lists, in the matrix's order and under its name there.
    pub sheet: SampleSheet,
    /// Each column's sample, if some columns are runs of one sample. The sheet's rows then have these names.
    pub runs: Option<Vec<String>>,
}

/// Reads a sample sheet or a CLS file. `samples` are the columns of the matrix that it describes, if there is one.
pub(super) fn sheet_file(
    source: &Source,
    corrections: &Corrections,
    samples: &[String],
    notes: &mut Notes,
) -> Result<SheetFile> {
    naming(source, || {
        let worksheet = corrections.worksheet.clone().or_else(|| worksheet_of(source, samples, notes));
        let text = Text::read(source, &Corrections { worksheet, ..corrections.clone() }, Extent::Whole, notes)?;
        if cls::is_cls(&text.text) {
            return Ok(SheetFile { sheet: cls::read(&text.text, samples, notes)?, runs: None });
        }
        let (mut frame, id) = frame(Table::parse(&text, corrections, Extent::Whole)?, corrections, samples, notes)?;
        let found = runs::find(&frame, id, corrections, samples, notes);
        let id = found.as_ref().map_or(id, |found| found.0);
        let runs = found.map(|found| found.1);
        let mut merged = Interner::default();
        runs.iter().flatten().for_each(|sample| _ = merged.index(sample));
        let merged = merged.into_names();
        let samples = if runs.is_some() { &merged } else { samples };
        runs::merge_rows(&mut frame, id, runs.is_some(), notes);
        let rows = distinct_rows(&frame, id, samples, notes)?;
        let rows = if samples.is_empty() {
            rows.into_iter().map(|row| (row.cell(id), row)).collect()
        } else {
            paired_rows(&rows, id, samples, notes)?
        };
        let described = (0..frame.width)
            .filter(|&column| column != id && !(frame.header[column].is_empty() && frame.kinds[column] == Kind::Empty));
        let column = |at: usize| column(frame.title(at), rows.iter().map(|(_, row)| row.cell(at)), corrections, notes);
        let columns = distinct_columns(described.map(column).collect(), notes);
        let samples = rows.iter().map(|&(name, _)| name.to_owned()).collect();
        Ok(SheetFile { sheet: SampleSheet { samples, columns }, runs })
    })
}

/// Drops a column that repeats an earlier one. Columns that share only their name are all numbered, so that a design
/// must say which it means.
fn distinct_columns(mut columns: Vec<SheetColumn>, notes: &mut Notes) -> Vec<SheetColumn> {
    let mut seen = FxHashSet::default();
    let is_new: Vec<bool> = columns.iter().map(|column| seen.insert((&column.name, &column.values))).collect();
    let mut is_new = is_new.into_iter();
    columns.retain(|_| is_new.next() == Some(true));
    let mut namesakes: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    columns
        .iter()
        .enumerate()
        .for_each(|(index, column)| namesakes.entry(column.name.clone()).or_default().push(index));
    let mut numbered = Vec::new();
    for (index, column) in columns.iter_mut().enumerate() {
        let namesakes = &namesakes[&column.name];
        if namesakes.len() > 1 {
            column.name = format!("{} ({})", column.name, namesakes.partition_point(|&other| other <= index));
            numbered.push(column.name.clone());
        }
    }
    if !numbered.is_empty() {
        notes.info(format!("Columns of the sheet that share a name were numbered: {}.", listed(numbered)));
    }
    columns
}

/// Of several worksheets, the smallest that names the most samples: the matrix may be in the same workbook.
pub(super) fn worksheet_of(source: &Source, samples: &[String], notes: &mut Notes) -> Option<String> {
    let Decoded::Workbook(sheets) = source.decoded()? else { return None };
    let named = |sheet: &Worksheet| matches(sheet.text.split(['\t', '\n']).take(100_000).map(str::trim), samples);
    let best = worksheets::originals(sheets).min_by_key(|sheet| (Reverse(named(sheet)), sheet.text.len()));
    let name = best.filter(|best| worksheets::originals(sheets).count() > 1 && named(best) > 0)?.name.clone();
    notes.info(format!("The sample sheet was taken from the worksheet \"{name}\"."));
    Some(name)
}

/// The table with a row for each sample, and its column of names: the one that names most of `samples`.
pub(super) fn frame(
    mut table: Table,
    corrections: &Corrections,
    samples: &[String],
    notes: &mut Notes,
) -> Result<(Frame, usize)> {
    // Illumina's sheets have other sections first.
    let section = |row: &Row| row.cell(0).starts_with('[') && row.cell(0).to_lowercase().ends_with("data]");
    if let Some(heading) = table.rows.iter().position(section).filter(|heading| heading + 1 < table.rows.len()) {
        table.rows.drain(..=heading);
        let next = table.rows.iter().skip(1).position(|row| row.cell(0).starts_with('[') && row.filled().count() == 1);
        table.rows.truncate(next.map_or(usize::MAX, |next| next + 1));
    }
    let series = table.rows.iter().find(|row| row.cell(0) == "!Sample_geo_accession").map(|row| row.cells.len());
    if let Some(width) = series {
        let properties = geo::properties(&table.rows, width, notes);
        let cells = |at: usize| {
            properties.iter().map(|(name, row)| if at == 0 { name } else { row.cell(at) }.to_owned()).collect()
        };
        table.rows = (0..width).map(|at| Row { line: at as u64 + 1, cells: cells(at) }).collect();
    }
    let mut frame = Frame::new(table, |first, _| matches(first.filled(), samples) != 1);
    frame.check_rows()?;
    // Among very many cells, some thousand show which column names them.
    let samples = &samples.iter().step_by(1 + samples.len() / 2000).cloned().collect::<Vec<_>>();
    let best = |frame: &Frame| {
        let named = frame.find(names::SAMPLE).or(series.map(|_| frame.width - 1));
        let preferred = named.or(frame.id_columns().first().copied()).unwrap_or(0);
        let matched = matches(frame.column(preferred), samples);
        let others = (0..frame.width).filter(|&at| matched < samples.len() && matched < frame.distinct(at)).rev();
        let others = others.map(|column| (column_matches(frame, column, samples), column));
        others.chain([(matched, preferred)]).max_by_key(|&(matched, _)| matched).unwrap_or_default()
    };
    let across = matches(frame.header.iter().map(String::as_str), samples) > best(&frame).0;
    if corrections.orientation.map_or(across, |orientation| orientation == Orientation::SamplesInColumns) {
        notes.info("The sample sheet has its samples in columns, and was transposed.");
        frame = frame.transposed();
    }
    let id = frame.chosen(corrections.id_column.as_ref())?.unwrap_or_else(|| best(&frame).1);
    if frame.header_line.is_none() && frame.width == 2 {
        notes.info("The sample sheet has no header, so its one column of values is called group.");
        frame.header[1 - id] = "group".into();
    }
    Ok((frame, id))
}

/// How many of `samples` a column names. A number that is only a part of a name, as 3 is of `S_3`, may be a replicate or a
/// row, and pairing by it would be pairing by order.
fn column_matches(frame: &Frame, column: usize, samples: &[String]) -> usize {
    if frame.kinds[column] != Kind::Numbers {
        return matches(frame.column(column), samples);
    }
    let names: Vec<&str> = frame.column(column).collect::<FxHashSet<_>>().into_iter().collect();
    pair_by_spelling(&names, samples).iter().flatten().count()
}

fn matches<'a>(names: impl Iterator<Item = &'a str>, samples: &[String]) -> usize {
    let names: Vec<&str> = names.collect::<FxHashSet<_>>().into_iter().collect();
    pair(&names, samples).iter().flatten().count()
}

/// The rows that name a sample, each sample once. Rows that disagree about a sample in use are refused.
fn distinct_rows<'a>(frame: &'a Frame, id: usize, samples: &[String], notes: &mut Notes) -> Result<Vec<&'a Row>> {
    let (mut first_rows, mut rows) = (FxHashMap::<&str, &Row>::default(), Vec::new());
    let (mut repeated, mut conflicts) = (Vec::new(), Vec::new());
    for row in frame.body.iter().filter(|row| !row.cell(id).is_empty() && !names::is_summary(row.cell(id))) {
        let first = *first_rows.entry(row.cell(id)).or_insert(row);
        if std::ptr::eq(first, row) {
            rows.push(row);
        } else if (0..frame.width).all(|column| first.cell(column) == row.cell(column)) {
            repeated.push(row.cell(id));
        } else {
            conflicts.push((first, row));
        }
    }
    let names: Vec<&str> = rows.iter().map(|row| row.cell(id)).collect();
    let used: FxHashSet<&str> = pair(&names, samples).into_iter().flatten().map(|index| names[index]).collect();
    if let Some((first, row)) = conflicts.iter().find(|(row, _)| samples.is_empty() || used.contains(row.cell(id))) {
        let cause = format!("Sample {} is also on line {}, with other values.", quoted(row.cell(id)), first.line);
        return Err(Error::new(cause, "Keep one row for each sample.").at_line(row.line));
    }
    repeated.dedup();
    if !repeated.is_empty() {
        notes.info(format!("Repeated rows of the sample sheet count once: {}.", listed(repeated)));
    }
    Ok(rows)
}

fn paired_rows<'a>(
    rows: &[&'a Row],
    id: usize,
    samples: &'a [String],
    notes: &mut Notes,
) -> Result<Vec<(&'a str, &'a Row)>> {
    let names: Vec<&str> = rows.iter().map(|row| row.cell(id)).collect();
    let pairs = pair(&names, samples);
    let found: Vec<(&str, &Row)> =
        samples.iter().zip(&pairs).filter_map(|(sample, &index)| Some((sample.as_str(), rows[index?]))).collect();
    if found.is_empty() {
        return Err(Error::new(
            format!(
                "The sheet names none of the matrix's samples. It has {}; the matrix has {}.",
                listed(names),
                listed(samples)
            ),
            format!(
                "Use the same names in both files, or match them under {}. Samples are never paired by their order.",
                crate::Setting::SampleNames
            ),
        ));
    }
    let altered = found.iter().filter(|(sample, row)| *sample != row.cell(id));
    let altered = listed(altered.map(|(sample, row)| format!("{sample} with {}", row.cell(id))));
    if !altered.is_empty() {
        notes.info(format!("Names that are spelt differently in the matrix and the sheet were paired: {altered}."));
    }
    let used: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
    if used.len() < names.len() {
        let spare = listed(names.iter().enumerate().filter(|(index, _)| !used.contains(index)).map(|(_, name)| name));
        let rows = count(names.len() - used.len(), "row");
        notes.info(format!("Ignored {rows} of the sample sheet with no column in the matrix: {spare}."));
    }
    if found.len() < samples.len() {
        let absent = listed(samples.iter().zip(&pairs).filter(|(_, index)| index.is_none()).map(|(sample, _)| sample));
        notes.warn(format!("The sample sheet has no row for {absent}. Such samples stay out of comparisons."));
    }
    Ok(found)
}
