//! Sample sheets, either way round, paired by name with a matrix's columns.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use unicode_normalization::UnicodeNormalization;

use super::{cls, naming, pairing::pair};
use crate::{
    Corrections, Decoded, Orientation, SampleSheet, Setting, SheetColumn, Source, Worksheet,
    source::extension,
    table::{
        Frame, Kind, Row, Table, first_repeat, names,
        number::{Notation, is_missing, is_number},
        quoted,
    },
    text::{Extent, Text},
};

/// How the GDC, cBioPortal and SAS write that a clinical value is missing.
const UNRECORDED: [&str; 6] = ["--", ".", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]"];

/// Reads a sample sheet or a CLS file.
///
/// `samples` are the columns of the matrix that it describes, or nothing if there is no matrix. The rows returned have
/// those names, in that order; a sample that the sheet does not list has no row.
pub fn sheet(source: &Source, corrections: &Corrections, samples: &[String], notes: &mut Notes) -> Result<SampleSheet> {
    naming(source, || {
        let worksheet = corrections.worksheet.clone().or_else(|| worksheet_of(source, samples, notes));
        let text = Text::read(source, &Corrections { worksheet, ..corrections.clone() }, Extent::Whole, notes)?;
        if cls::is_cls(&text.text) {
            return cls::read(&text.text, samples, notes);
        }
        let (frame, id) = frame(Table::parse(&text, corrections, Extent::Whole)?, corrections, samples, notes)?;
        let rows = distinct_rows(&frame, id, samples, notes)?;
        let rows = if samples.is_empty() {
            rows.into_iter().map(|row| (row.cell(id), row)).collect()
        } else {
            paired_rows(&rows, id, samples, notes)?
        };
        let described = (0..frame.width)
            .filter(|&column| column != id && !(frame.header[column].is_empty() && frame.kinds[column] == Kind::Empty));
        let column = |at: usize| column(frame.title(at), rows.iter().map(|(_, row)| row.cell(at)), corrections, notes);
        let columns: Vec<SheetColumn> = described.map(column).collect();
        if let Some(name) = first_repeat(columns.iter().map(|column| column.name.as_str())) {
            return Err(Error::new(format!("Two columns are named {}.", quoted(name)), "Rename one of them."));
        }
        Ok(SampleSheet { samples: rows.iter().map(|&(name, _)| name.to_owned()).collect(), columns })
    })
}

/// Of several worksheets, the smallest that names the most samples: the matrix may be in the same workbook.
pub(super) fn worksheet_of(source: &Source, samples: &[String], notes: &mut Notes) -> Option<String> {
    let Decoded::Workbook(sheets) = source.decoded()? else { return None };
    let named = |sheet: &Worksheet| matches(sheet.text.split(['\t', '\n']).take(100_000).map(str::trim), samples);
    let best = sheets.iter().min_by_key(|sheet| (Reverse(named(sheet)), sheet.text.len()));
    let name = best.filter(|best| sheets.len() > 1 && named(best) > 0)?.name.clone();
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
    let mut frame = Frame::new(table, |first, _| matches(first.filled(), samples) != 1);
    frame.check_rows()?;
    let best = |frame: &Frame| {
        let preferred = frame.find(names::SAMPLE).or(frame.id_columns().first().copied()).unwrap_or(0);
        let matched = matches(frame.column(preferred), samples);
        let others = (0..frame.width).filter(|_| matched < samples.len()).rev();
        let others = others.map(|column| (matches(frame.column(column), samples), column));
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
        } else if (0..frame.width).all(|column| first.cell(column) == row.cell(column) || is_reads(row.cell(column))) {
            repeated.push(row.cell(id));
        } else {
            conflicts.push((first, row));
        }
    }
    let names: Vec<&str> = rows.iter().map(|row| row.cell(id)).collect();
    let used: FxHashSet<&str> = pair(&names, samples).into_iter().flatten().map(|place| names[place]).collect();
    if let Some((first, row)) = conflicts.iter().find(|(row, _)| samples.is_empty() || used.contains(row.cell(id))) {
        let cause = format!("Sample {} is also on line {}, with other values.", quoted(row.cell(id)), first.line);
        return Err(Error::new(cause, "Keep one row for each sample.").at_line(row.line));
    }
    if !repeated.is_empty() {
        notes.info(format!("Repeated rows of the sample sheet count once: {}.", listed(repeated)));
    }
    Ok(rows)
}

/// A pipeline's sheet has a row for each file of reads, and so several for a sample that was sequenced again.
fn is_reads(cell: &str) -> bool {
    matches!(extension(cell).as_str(), "fastq" | "fq")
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
        samples.iter().zip(&pairs).filter_map(|(sample, &place)| Some((sample.as_str(), rows[place?]))).collect();
    if found.is_empty() {
        return Err(Error::new(
            format!(
                "The sheet names none of the matrix's samples. It has {}; the matrix has {}.",
                listed(names),
                listed(samples)
            ),
            "Use the same names in both files. Samples are never paired by their order.",
        ));
    }
    let altered = found.iter().filter(|(sample, row)| *sample != row.cell(id));
    let altered = listed(altered.map(|(sample, row)| format!("{sample} with {}", row.cell(id))));
    if !altered.is_empty() {
        notes.info(format!("Names that are spelt differently in the matrix and the sheet were paired: {altered}."));
    }
    let used: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
    if used.len() < names.len() {
        let spare = listed(names.iter().enumerate().filter(|(place, _)| !used.contains(place)).map(|(_, name)| name));
        let rows = count(names.len() - used.len(), "row");
        notes.info(format!("Ignored {rows} of the sample sheet with no column in the matrix: {spare}."));
    }
    if found.len() < samples.len() {
        let absent = listed(samples.iter().zip(&pairs).filter(|(_, place)| place.is_none()).map(|(sample, _)| sample));
        notes.warn(format!("The sample sheet has no row for {absent}. Such samples stay out of comparisons."));
    }
    Ok(found)
}

/// A column with its missing values marked and its numbers given a decimal point. Likely slips get a warning.
pub(super) fn column<'a>(
    name: String,
    cells: impl Iterator<Item = &'a str>,
    corrections: &Corrections,
    notes: &mut Notes,
) -> SheetColumn {
    let values =
        cells.map(|cell| (!is_missing(cell) && !UNRECORDED.contains(&cell)).then(|| cell.to_owned())).collect();
    let mut column = SheetColumn { name, values };
    let levels = column.levels();
    let (numbers, words): (Vec<&str>, Vec<&str>) = levels.iter().partition(|level| is_number(level));
    if words.is_empty() {
        if column.numbers().is_none() {
            let recognised = || Notation::recognise(numbers.iter().copied(), b'\t', &mut Notes::default());
            let notation = corrections.decimal.map_or_else(recognised, |mark| Ok(Notation(Some(mark))));
            rewrite_numbers(&mut column, notation.unwrap_or_default(), notes);
        }
    } else if numbers.len() >= 3 * words.len() {
        notes.warn(format!(
            "The sheet's column {} is read as groups, not numbers, because of {}.",
            column.name,
            listed(words)
        ));
    } else {
        let mut spellings = FxHashMap::default();
        let plain = |level: &str| level.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').to_owned();
        if let Some((one, other)) = words.iter().find_map(|&word| Some((spellings.insert(plain(word), word)?, word))) {
            notes.warn(format!(
                "In the sheet's column {}, {} and {} differ only in capitals or spelling, and count as two groups. \
                 Correct the sheet if they are one.",
                column.name,
                quoted(one),
                quoted(other)
            ));
        }
    }
    column
}

fn rewrite_numbers(column: &mut SheetColumn, notation: Notation, notes: &mut Notes) {
    let read = |text: &String| notation.read(text).filter(|number| number.is_finite());
    match column.values.iter().flatten().find(|text| read(text).is_none()) {
        Some(text) => notes.warn(format!(
            "The sheet's column {} is read as groups, not numbers, because of {text}. If a comma in it is a decimal \
             mark, say so under {}.",
            column.name,
            Setting::Decimal
        )),
        None => column.values.iter_mut().flatten().for_each(|text| *text = read(text).unwrap_or_default().to_string()),
    }
}
