//! Worksheets as tab-separated text, so that the one table reader serves them too.

mod archive;

use std::{
    fmt::{Display, Write},
    io::Cursor,
};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use setwise_data::{Worksheet, limits};
use setwise_report::{Error, Result};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn damaged(error: impl Display) -> Error {
    Error::new(
        format!("The file is not a workbook that can be read: it is damaged, locked, or an archive ({error})."),
        "Save the table again as .xlsx without a password, or as CSV. Unpack an archive first.",
    )
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Worksheet>> {
    if bytes.starts_with(b"PK") {
        archive::check_size(bytes)?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    // A hidden worksheet is seldom the one that is meant.
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let (mut worksheets, mut cells_before, mut text) = (Vec::new(), 0, 0);
    for sheet in sheets {
        let mut grid = Grid::default();
        visit_cells(&mut workbook, &sheet.name, |place, value| {
            // A long text is stored once, however many cells show it.
            text += grid.add(place, value, cells_before)? as u64;
            limits::WORKBOOK.check(text).and(limits::check_expansion(bytes.len() as u64, text))
        })?;
        cells_before += grid.cells();
        if grid.width > 0 {
            worksheets.push(Worksheet { name: sheet.name, text: grid.into_text() });
        }
    }
    Ok(worksheets)
}

/// Visits the cells row by row. Where they can be streamed they are, since one stray cell can make a range enormous.
fn visit_cells(
    workbook: &mut Workbook,
    name: &str,
    mut visit: impl FnMut((u32, u32), &Data) -> Result<()>,
) -> Result<()> {
    macro_rules! stream {
        ($workbook:ident) => {{
            let mut cells = $workbook.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                visit(cell.get_position(), &cell.get_value().clone().into())?;
            }
            Ok(())
        }};
    }
    match workbook {
        Sheets::Xlsx(workbook) => stream!(workbook),
        Sheets::Xlsb(workbook) => stream!(workbook),
        _ => {
            let range = workbook.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            range
                .used_cells()
                .try_for_each(|(row, column, value)| visit((top + row as u32, left + column as u32), value))
        }
    }
}

/// Rows of text in the making.
#[derive(Default)]
struct Grid {
    /// Each row's text, and the column that it has reached.
    rows: Vec<(String, u32)>,
    width: u32,
    /// The first column with a value.
    left: Option<u32>,
}

impl Grid {
    fn cells(&self) -> u64 {
        self.rows.len() as u64 * u64::from(self.width)
    }

    /// Adds a cell, and returns the length of its text.
    fn add(&mut self, (row, column): (u32, u32), value: &Data, cells_before: u64) -> Result<usize> {
        if *value == Data::Empty {
            return Ok(0);
        }
        let rows = (u64::from(row) + 1).max(self.rows.len() as u64);
        self.width = self.width.max(column.saturating_add(1));
        self.left = Some(self.left.map_or(column, |left| left.min(column)));
        limits::ROWS.check(rows).and(limits::CELLS.check(cells_before + rows * u64::from(self.width)))?;
        self.rows.resize_with(rows as usize, Default::default);
        let (text, reached) = &mut self.rows[row as usize];
        if column < *reached || (column == *reached && !text.is_empty()) {
            return Err(damaged("its cells are out of order"));
        }
        text.extend((*reached..column).map(|_| '\t'));
        *reached = column;
        let before = text.len();
        write_value(value, text).map_err(Error::internal)?;
        Ok(text.len() - before)
    }

    /// Every row is padded to the full width, and empty columns on the left are left out.
    fn into_text(self) -> String {
        let mut text = String::new();
        for (mut row, reached) in self.rows {
            if !row.is_empty() {
                row.extend((reached + 1..self.width).map(|_| '\t'));
                text += &row[self.left.unwrap_or(0) as usize..];
            }
            text.push('\n');
        }
        text
    }
}

fn write_value(value: &Data, text: &mut String) -> std::fmt::Result {
    match value {
        Data::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => write!(text, "{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        Data::String(words) if words.contains(['\t', '\n', '\r', '"']) => {
            write!(text, "\"{}\"", words.replace(['\t', '\n', '\r'], " ").replace('"', "\"\""))
        }
        Data::Float(number) if *number != 0.0 && !(1e-5..1e16).contains(&number.abs()) => write!(text, "{number:e}"),
        Data::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        other => write!(text, "{other}"),
    }
}
