//! Tables as an Excel workbook. Names are stored as text, so none becomes a formula or a date.

use std::ops::Range;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use setwise_report::{Cell, Column, Error, Notes, Result, Table, Values, words::grouped};

/// What a worksheet can hold, besides its header row and key column.
#[derive(Clone, Copy)]
struct Capacity {
    rows: usize,
    columns: usize,
}

const EXCEL: Capacity = Capacity { rows: 1_048_575, columns: 16_383 };
/// In UTF-16 units, as Excel counts.
const LONGEST_TEXT: usize = 32_767;
/// A workbook is built in memory, at about 100 bytes a cell.
const MOST_CELLS: usize = 5_000_000;

/// A workbook with a sheet for each table, or several for one that exceeds a sheet. Notes say what was left out or cut.
pub fn xlsx(tables: &[Table], notes: &mut Notes) -> Result<Vec<u8>> {
    let (mut room, mut kept) = (MOST_CELLS, Vec::new());
    for table in tables {
        let cells = table.rows().saturating_mul(table.columns.len());
        let cause = format!(
            "The table {} has {} cells, and a workbook is limited to {} in all.",
            table.name,
            grouped(cells),
            grouped(MOST_CELLS)
        );
        match room.checked_sub(cells) {
            Some(left) => {
                room = left;
                kept.push(table);
            }
            None if tables.len() == 1 => return Err(Error::new(cause, "Save it as TSV, which has no limit.")),
            None => notes.warn(format!("{cause} It is left out: save it as TSV.")),
        }
    }
    workbook(&kept, EXCEL, notes).map_err(Error::internal)
}

fn workbook(tables: &[&Table], capacity: Capacity, notes: &mut Notes) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // A fixed date, so that the same tables give the same bytes.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let mut names = Vec::new();
    for table in tables {
        let Some((key, others)) = table.columns.split_first() else { continue };
        let first = names.len();
        for rows in pieces(table.rows(), capacity.rows) {
            for columns in pieces(others.len(), capacity.columns) {
                let name = sheet_name(&table.name, &names);
                let sheet = book.add_worksheet().set_name(&name)?.set_freeze_panes(1, 1)?;
                for (index, column) in (0..).zip([key].into_iter().chain(&others[columns.clone()])) {
                    write_column(sheet, index, column, rows.clone(), notes)?;
                }
                sheet.autofilter(0, 0, rows.len() as u32, columns.len() as u16)?;
                names.push(name);
            }
        }
        if names.len() > first + 1 {
            notes.info(format!(
                "The table {} exceeds one worksheet, and is spread over {}.",
                table.name,
                names.len() - first
            ));
        }
    }
    book.save_to_buffer()
}

/// At least one range, which together cover `0..count`.
fn pieces(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count.max(1)).step_by(size).map(move |start| start..count.min(start + size))
}

/// A name that Excel allows, and that differs from those taken in more than its case.
fn sheet_name(table: &str, taken: &[String]) -> String {
    let allowed = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let stem: String = table.chars().map(allowed).take(25).collect();
    let name = |number: usize| if number == 1 && !stem.is_empty() { stem.clone() } else { format!("{stem} {number}") };
    let free = |name: &String| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
    (1..).map(name).find(free).expect("the numbers do not run out")
}

fn write_column(
    sheet: &mut Worksheet,
    index: u16,
    column: &Column,
    rows: Range<usize>,
    notes: &mut Notes,
) -> Result<(), XlsxError> {
    // The format "@" keeps a name such as SEPT2 text even after its cell is edited.
    let as_text = Format::new().set_num_format("@");
    let mut fitted = |text: &str| {
        let Some(cut) = cut_at(text) else { return text.to_owned() };
        notes.warn("Some cells exceed Excel's 32,767 characters and are cut, ending in \"…\". The TSV has them whole.");
        format!("{}…", &text[..cut])
    };
    sheet.write_string_with_format(0, index, fitted(&column.name), &as_text.clone().set_bold())?;
    let mut width = column.name.len() + 3;
    for (line, row) in (1..).zip(rows) {
        match column.values.cell(row) {
            Cell::Missing => continue,
            Cell::Number(number) if number.is_finite() => sheet.write_number(line, index, number)?,
            Cell::Number(number) => sheet.write_string(line, index, if number > 0.0 { "Inf" } else { "-Inf" })?,
            Cell::Text(text) => {
                width = width.max(text.len() * 6 / 5);
                sheet.write_string_with_format(line, index, fitted(text), &as_text)?
            }
        };
    }
    let least = if matches!(column.values, Values::Numbers(_)) { 12 } else { 8 };
    sheet.set_column_width(index, width.clamp(least, 60) as f64).map(drop)
}

/// Where a text that is too long for a cell must end, leaving room for an ellipsis.
fn cut_at(text: &str) -> Option<usize> {
    if text.len() <= LONGEST_TEXT || text.encode_utf16().count() <= LONGEST_TEXT {
        return None;
    }
    let mut units = 0;
    let (end, _) = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units >= LONGEST_TEXT
    })?;
    Some(end)
}

#[cfg(all(test, feature = "project"))]
mod tests {
    use std::io::{Cursor, read_to_string};

    use super::*;

    fn part(book: &[u8], name: &str) -> String {
        read_to_string(zip::ZipArchive::new(Cursor::new(book)).unwrap().by_name(name).unwrap()).unwrap()
    }

    #[test]
    fn names_stay_text_and_long_ones_are_cut_with_a_note() {
        let long = "é".repeat(40_000);
        let table =
            Table::new("genes", "").text("gene", ["=1+1", "SEPT2", &long]).numbers("p", [0.5, f64::NAN, f64::INFINITY]);
        let mut notes = Notes::default();
        let book = xlsx(&[table], &mut notes).unwrap();
        let (sheet, texts) = (part(&book, "xl/worksheets/sheet1.xml"), part(&book, "xl/sharedStrings.xml"));
        assert!(!sheet.contains("<f>") && sheet.contains("<v>0.5</v>"));
        assert!(["<t>=1+1</t>", "<t>SEPT2</t>", "<t>Inf</t>", "é…</t>"].iter().all(|text| texts.contains(text)));
        assert!(notes[0].text.contains("32,767"));
    }

    #[test]
    fn a_table_that_exceeds_a_sheet_continues_with_its_key() {
        let table = Table::new("a/b", "").text("set", ["x", "y", "z"]).counts("s1", 1..4).counts("s2", 4..7);
        let mut notes = Notes::default();
        let book = workbook(&[&table], Capacity { rows: 2, columns: 1 }, &mut notes).unwrap();
        assert!(part(&book, "xl/workbook.xml").contains("name=\"a_b 4\""));
        let last = part(&book, "xl/worksheets/sheet4.xml");
        assert!(last.contains("<c r=\"A2\" s=") && last.contains("<c r=\"B2\"><v>6</v>"), "{last}");
        assert!(notes[0].text.ends_with("spread over 4."));
    }
}
