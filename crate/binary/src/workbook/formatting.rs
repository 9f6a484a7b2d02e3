//! The formatting that changes what a worksheet says: merged cells and hidden rows.

use std::{
    collections::HashMap,
    io::{BufReader, Cursor},
    ops::Range,
};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use setwise_report::Result;
use zip::ZipArchive;

use super::{
    archive::{attribute, repeats},
    damaged,
};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// That of one worksheet. Rows and columns are counted from 0.
#[derive(Default)]
pub(super) struct Formatting {
    pub merged: Vec<Dimensions>,
    pub hidden: Vec<Range<u64>>,
}

/// The formatting of the worksheets in these `parts` of an .xlsx or .ods file, by their names. It has no merged cells
/// for .xlsx, which calamine reads.
pub(super) fn read(bytes: &[u8], parts: &[String]) -> Result<HashMap<String, Formatting>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if parts.iter().any(|part| part == "content.xml") {
        return of_ods(&mut archive);
    }
    let mut targets = HashMap::new();
    visit_tags(&mut archive, "xl/_rels/workbook.xml.rels", |_, tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")))
    })?;
    let mut sheets = Vec::new();
    visit_tags(&mut archive, "xl/workbook.xml", |_, tag| sheets.extend(text(tag, "name").zip(attribute(tag, "r:id"))))?;
    let mut found = HashMap::new();
    for (name, id) in sheets {
        let is_target =
            |part: &&String| targets.get(&id).is_some_and(|target| part.ends_with(target.trim_start_matches('/')));
        let Some(part) = parts.iter().find(is_target) else { continue };
        let mut formatting = Formatting::default();
        let mut row = 0_u64;
        visit_tags(&mut archive, part, |name, tag| {
            if name == "row" {
                row = attribute(tag, "r").and_then(|number| number.parse().ok()).unwrap_or(row.saturating_add(1));
                if attribute(tag, "hidden").is_some_and(|hidden| hidden == "1" || hidden == "true") {
                    formatting.hidden.push(row.saturating_sub(1)..row);
                }
            }
        })?;
        found.insert(name, formatting);
    }
    Ok(found)
}

fn of_ods(archive: &mut Archive) -> Result<HashMap<String, Formatting>> {
    let mut sheets: Vec<(String, Formatting)> = Vec::new();
    let mut rows = 0..0_u64;
    let mut column = 0_u64;
    visit_tags(archive, "content.xml", |name, tag| match (name, sheets.last_mut()) {
        ("table", _) => {
            sheets.push((text(tag, "table:name").unwrap_or_default(), Formatting::default()));
            rows = 0..0;
        }
        ("table-row", Some((_, formatting))) => {
            rows = rows.end..rows.end.saturating_add(repeats(tag, "table:number-rows-repeated"));
            column = 0;
            if attribute(tag, "table:visibility").is_some_and(|visibility| visibility != "visible") {
                formatting.hidden.push(rows.clone());
            }
        }
        ("table-cell" | "covered-table-cell", Some((_, formatting))) => {
            let cell = |row: u64, column: u64| {
                (u32::try_from(row).unwrap_or(u32::MAX), u32::try_from(column).unwrap_or(u32::MAX))
            };
            let last = |first: u64, span: &str| first.saturating_add(repeats(tag, span).saturating_sub(1));
            let start = cell(rows.start, column);
            let end = cell(last(rows.start, "table:number-rows-spanned"), last(column, "table:number-columns-spanned"));
            formatting.merged.extend((start != end).then_some(Dimensions { start, end }));
            column = column.saturating_add(repeats(tag, "table:number-columns-repeated"));
        }
        _ => {}
    })?;
    Ok(sheets.into_iter().collect())
}

fn text(tag: &BytesStart, name: &str) -> Option<String> {
    Some(quick_xml::escape::unescape(&attribute(tag, name)?).ok()?.into_owned())
}

/// Visits each tag that opens in a part, with its name without a prefix. A part that is absent has none.
fn visit_tags(archive: &mut Archive, part: &str, mut visit: impl FnMut(&str, &BytesStart)) -> Result<()> {
    let Ok(part) = archive.by_name(part) else { return Ok(()) };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => visit(tag.local_name().as_ref(), &tag),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
