//! Gene set files: GMT, GMX, GRP, MSigDB's JSON, and tables with a row for each member.

mod collector;
mod layout;
mod pairs;
mod weights;

use collector::Collector;
pub(crate) use layout::{Layout, mark};
use serde_json::Value;
use setwise_report::{Error, Notes, Result, words::count};
pub(crate) use weights::{DIRECTION, WEIGHT, mode};

use super::{genes, naming};
use crate::{
    Corrections, GeneSets, Source,
    source::{base_name, stem, without_extensions},
    table::{Frame, Records, Row, Table, is_comment, line_ends, names, number::is_blank, quoted, tidy},
    text::{self, Extent, Text},
};

/// Reads a file of gene sets.
pub fn sets(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<GeneSets> {
    naming(source, || {
        let text = Text::read(source, corrections, Extent::Whole, notes)?;
        let whole = || Table::parse(&text, corrections, Extent::Whole);
        let mut sets = Collector::default();
        match Layout::recognise(&text, corrections)? {
            Layout::Json => from_json(&text.text, &mut sets)?,
            Layout::Rows { delimiter, described } => {
                let undescribed = from_rows(&text.text, delimiter, described, &mut sets)?;
                if undescribed > 0 {
                    let (file, sets) = (base_name(source.name()), count(undescribed, "set"));
                    notes
                        .info(format!("In {sets} of {file}, the second column was read as a gene, not a description."));
                }
            }
            Layout::Columns => from_columns(whole()?, &mut sets),
            Layout::Pairs => pairs::read(layout::pairs_frame(whole()?), corrections, &mut sets, notes)?,
            Layout::Signature => {
                pairs::read_signature(
                    Frame::new(whole()?, |_, _| true),
                    without_extensions(source.name()),
                    corrections,
                    &mut sets,
                    notes,
                )?;
            }
            Layout::Trrust => pairs::read_trrust(Frame::new(whole()?, |_, _| false), &mut sets, notes)?,
            Layout::Membership => from_marks(Frame::new(whole()?, |_, _| true), &mut sets)?,
            Layout::List => {
                let table = whole()?;
                let remark = table.rows.first().filter(|row| row.is_comment()).map(|row| row.cells.join(" "));
                let name = stem(source.name());
                sets.start(name, remark.unwrap_or_default().trim_start_matches(['#', ' ']));
                // MSigDB's GRP files repeat the set's name on their first line.
                genes::list(table, corrections, genes::Rows::Marked, notes)?
                    .iter()
                    .filter(|gene| *gene != name)
                    .for_each(|gene| sets.add(gene));
            }
        }
        sets.finish(notes)
    })
}

/// Returns the number of sets whose second cell was a member.
#[inline(never)]
fn from_rows(text: &str, delimiter: u8, described: bool, sets: &mut Collector) -> Result<usize> {
    let mut undescribed = 0;
    // Without quotation marks there is nothing for the csv crate to do, and a collection has a million cells.
    if delimiter == b'\t' && memchr::memchr(b'"', text.as_bytes()).is_none() {
        let mut start = 0;
        for line in text::lines(text) {
            let at_line = |error: Error| error.at_line(line_ends(&text.as_bytes()[..start]) + 1);
            undescribed += usize::from(from_row(split_at_tabs(line), described, sets).map_err(at_line)?);
            start += line.len() + 1;
        }
        return Ok(undescribed);
    }
    let mut records = Records::new(text, delimiter, 1);
    while records.advance()? {
        let at_line = |error: Error| error.at_line(records.line());
        undescribed += usize::from(from_row(records.raw_cells(), described, sets).map_err(at_line)?);
    }
    Ok(undescribed)
}

/// As `str::split`, whose search is made for longer pieces than these.
fn split_at_tabs(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.as_bytes().split(|&byte| byte == b'\t').scan(0, move |start, cell| {
        let from = std::mem::replace(start, *start + cell.len() + 1);
        line.get(from..from + cell.len())
    })
}

/// Returns whether the second cell was a member.
#[inline(never)]
fn from_row<'a>(
    mut cells: impl Iterator<Item = &'a str> + Clone,
    described: bool,
    sets: &mut Collector,
) -> Result<bool> {
    let [name, second] = [(); 2].map(|()| tidy(cells.next().unwrap_or_default()));
    if name.is_empty() && !(second.is_empty() && cells.all(|cell| tidy(cell).is_empty())) {
        return Err(Error::new("This set has no name.", "Put one in the first column."));
    }
    if name.is_empty() || is_comment(&name) || (sets.is_empty() && layout::is_header(&name, &second)) {
        return Ok(false);
    }
    let elsewhere = || name.contains(&*second) || cells.clone().any(|member| member == second);
    let is_prose = second.contains(|letter: char| letter == ' ' || letter.is_lowercase());
    let is_member = !described || (!is_prose && names::is_evident_gene(&second) && !elsewhere());
    sets.start(&name, if is_member { "" } else { &second });
    if is_member {
        sets.add(&second);
    }
    sets.add_cells(cells);
    Ok(is_member)
}

fn from_columns(table: Table, sets: &mut Collector) {
    let rows: Vec<&Row> = table.rows.iter().filter(|row| !row.is_comment()).collect();
    // A title above the names has one cell.
    let start = rows.iter().position(|row| row.filled().count() > 1).unwrap_or(0);
    let Some((titles, rest)) = rows[start..].split_first() else { return };
    let described = rest.first().filter(|row| layout::are_descriptions(row, titles, rest.get(1).copied()));
    for column in 0..rest.iter().map(|row| row.cells.len()).max().unwrap_or(0) {
        let unnamed = format!("column {}", column + 1);
        let name = if titles.cell(column).is_empty() { &unnamed } else { titles.cell(column) };
        let members = || rest.iter().skip(usize::from(described.is_some())).map(|row| row.cell(column));
        if !members().all(is_blank) && !names::are_row_numbers(members()) {
            sets.start(name, described.map_or("", |row| row.cell(column)));
            members().for_each(|member| sets.add(member));
        }
    }
}

/// The sets are the columns, unless the header has the genes.
fn from_marks(mut frame: Frame, sets: &mut Collector) -> Result<()> {
    frame.check_rows()?;
    let across = frame.header.iter().filter(|name| names::is_evident_gene(name)).count();
    if across > frame.column(0).filter(|name| names::is_evident_gene(name)).count() {
        frame = frame.transposed();
    }
    for column in (1..frame.width).filter(|&column| !frame.column(column).all(str::is_empty)) {
        sets.start(&frame.title(column), "");
        for row in &frame.body {
            let Some(is_member) = layout::mark(row.cell(column)) else {
                let cause =
                    format!("The mark of {} in {} is {}.", row.cell(0), frame.title(column), quoted(row.cell(column)));
                return Err(Error::new(cause, "Write 1 for a member, and 0 for any other gene."));
            };
            if is_member {
                sets.add(row.cell(0));
            }
        }
    }
    Ok(())
}

fn from_json(text: &str, sets: &mut Collector) -> Result<()> {
    const REMEDY: &str = "Use MSigDB's JSON, an object that maps each set's name to a list of genes, or a GMT file.";
    let named: serde_json::Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| Error::new(format!("The JSON is damaged or incomplete: {error}."), REMEDY))?;
    for (name, set) in &named {
        let members =
            set.as_array().or_else(|| ["geneSymbols", "genes"].iter().find_map(|field| set[field].as_array()));
        let members = members.ok_or_else(|| Error::new(format!("The set \"{name}\" has no list of genes."), REMEDY))?;
        sets.start(name, ["description", "msigdbURL"].iter().find_map(|field| set[field].as_str()).unwrap_or(""));
        for member in members {
            sets.add(&member.as_str().map_or_else(|| member.to_string(), |gene| gene.trim().to_owned()));
        }
    }
    Ok(())
}
