//! Worksheets as tab-separated text, so that the one table reader serves them too.

mod archive;
mod formatting;
mod grid;

use std::{collections::HashMap, fmt::Display, io::Cursor};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use formatting::Formatting;
use grid::Grid;
use setwise_data::{Worksheet, limits};
use setwise_report::{Error, Result};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn damaged(error: impl Display) -> Error {
    Error::new(
        format!("The file is not a workbook that can be read: it is damaged, locked, or an archive ({error})."),
        "Save the table again as .xlsx without a password, or as CSV. Unpack an archive first.",
    )
}

/// The worksheets that are not empty. One with hidden rows is followed by a copy without them.
pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Worksheet>> {
    let parts = if bytes.starts_with(b"PK") { archive::check_size(bytes)? } else { Vec::new() };
    let mut formatted = if parts.is_empty() { HashMap::new() } else { formatting::read(bytes, &parts)? };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    // A hidden worksheet is seldom the one that is meant.
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut worksheets = Vec::new();
    let mut cells_before = 0;
    let mut length = 0_u64;
    // A long text is stored once, however many cells show it.
    let mut spend = |more: usize| {
        length = length.saturating_add(more as u64);
        limits::WORKBOOK.check(length).and(limits::check_expansion(bytes.len() as u64, length))
    };
    for sheet in sheets {
        let mut grid = Grid::default();
        visit_cells(&mut workbook, &sheet.name, |index, value| spend(grid.add(index, value, cells_before)?))?;
        if grid.cells() == 0 {
            continue;
        }
        cells_before += grid.cells();
        let formatting = formatted.remove(&sheet.name);
        grid.fill(&merged_cells(&mut workbook, &sheet.name, formatting.as_ref())?, &mut spend)?;
        let text = grid.text(&[]);
        let hidden = formatting.map(|formatting| formatting.hidden).filter(|hidden| !hidden.is_empty());
        let visible = hidden.map(|hidden| grid.text(&hidden)).filter(|visible| visible.len() < text.len());
        let copy = visible.map(|text| Worksheet { name: format!("{}{}", sheet.name, Worksheet::VISIBLE_ROWS), text });
        worksheets.push(Worksheet { name: sheet.name, text });
        worksheets.extend(copy);
    }
    Ok(worksheets)
}

/// An .xlsx worksheet lists its merged cells last, so it is read again only if it has some `formatting`.
fn merged_cells(workbook: &mut Workbook, name: &str, formatting: Option<&Formatting>) -> Result<Vec<Dimensions>> {
    match workbook {
        Sheets::Xlsx(workbook) if formatting.is_some() => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
        Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
        Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
        _ => Ok(formatting.map(|formatting| formatting.merged.clone()).unwrap_or_default()),
    }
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
