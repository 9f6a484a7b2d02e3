//! Which worksheet of a workbook is read.

use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use crate::{Corrections, Decoded, Setting, Source, Worksheet};

/// The worksheets as the workbook has them, without the copies that lack the hidden rows.
pub(crate) fn originals(sheets: &[Worksheet]) -> impl Iterator<Item = &Worksheet> + Clone {
    let is_copy = |name: &str| {
        name.strip_suffix(Worksheet::VISIBLE_ROWS).is_some_and(|name| sheets.iter().any(|sheet| sheet.name == name))
    };
    sheets.iter().filter(move |sheet| !is_copy(&sheet.name))
}

/// The worksheet asked for, or else the first that is not much smaller than the largest: notes often come first.
pub(super) fn choose<'a>(
    sheets: &'a [Worksheet],
    corrections: &Corrections,
    notes: &mut Notes,
) -> Result<&'a Worksheet> {
    let names = || listed(sheets.iter().map(|sheet| format!("\"{}\"", sheet.name)));
    if let Some(name) = &corrections.worksheet {
        return sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("No worksheet with data is named \"{name}\"."), format!("Choose from {}.", names()))
        });
    }
    let cells = |sheet: &Worksheet| sheet.text.split(['\t', '\n']).filter(|cell| !cell.is_empty()).take(400).count();
    let most = originals(sheets).map(cells).max().unwrap_or(0);
    let sheet = originals(sheets).find(|sheet| 2 * cells(sheet) >= most).ok_or_else(super::empty)?;
    if originals(sheets).count() > 1 {
        notes.info(format!(
            "Of the worksheets {}, \"{}\" was read. Choose another under {}.",
            names(),
            sheet.name,
            Setting::Worksheet
        ));
    }
    if let Some(Error { cause, remedy, .. }) = hidden_rows(sheets, &sheet.name) {
        notes.warn(format!("{cause} All rows were read. {remedy}"));
    }
    Ok(sheet)
}

/// Refuses a worksheet with hidden rows, for a use in which they could as well be meant as not.
pub(crate) fn refuse_hidden_rows(source: &Source, name: Option<&str>) -> Result<()> {
    let (Some(Decoded::Workbook(sheets)), Some(name)) = (source.decoded(), name) else { return Ok(()) };
    hidden_rows(sheets, name).map_or(Ok(()), Err)
}

/// The question that a worksheet raises if it has hidden rows.
fn hidden_rows(sheets: &[Worksheet], name: &str) -> Option<Error> {
    let copy = format!("{name}{}", Worksheet::VISIBLE_ROWS);
    let rows = |name: &str| {
        Some(sheets.iter().find(|sheet| sheet.name == name)?.text.lines().filter(|line| !line.is_empty()).count())
    };
    let visible = rows(&copy)?;
    Some(Error::new(
        format!(
            "The worksheet has {}, perhaps because of a filter.",
            count(rows(name)?.saturating_sub(visible), "hidden row")
        ),
        format!("Under {}, choose \"{copy}\" to leave them out, or \"{name}\" to keep them.", Setting::Worksheet),
    ))
}
