//! Measures a zipped workbook before it is parsed. Unpacking it once costs far less than that, and no memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use setwise_data::limits;
use setwise_report::Result;
use zip::ZipArchive;

use super::damaged;

/// Refuses an archive whose parts are too large, hold too many cells, or are larger than it says.
///
/// Returns the names of the parts that may have merged cells or hidden rows.
pub(super) fn check_size(bytes: &[u8]) -> Result<Vec<String>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let parts = 0..archive.len();
    let declared = |part: usize| archive.by_index_raw(part).map_or(0, |part| part.size());
    limits::WORKBOOK.check(parts.clone().map(declared).fold(0, u64::saturating_add))?;
    let mut cells = 0;
    let mut formatted = Vec::new();
    for part in parts {
        let part = archive.by_index(part).map_err(damaged)?;
        let size = part.size();
        limits::check_expansion(part.compressed_size(), size)?;
        let name = part.name().map(String::from).unwrap_or_default();
        let mut content = BufReader::with_capacity(1 << 18, part.take(size + 1));
        let (found, is_formatted) = if name == "content.xml" {
            (span_of_ods(&mut content)?, true)
        } else {
            scan(&mut content).map_err(damaged)?
        };
        formatted.extend(is_formatted.then_some(name));
        cells = found.saturating_add(cells);
        if content.get_ref().limit() == 0 {
            return Err(damaged("a part is larger than it declares"));
        }
        limits::CELLS.check(cells)?;
    }
    Ok(formatted)
}

/// About how many values the XML of an .xlsx file holds, and whether it speaks of merged or hidden cells.
fn scan(mut content: impl BufRead) -> io::Result<(u64, bool)> {
    const SIGNS: [&str; 3] = ["mergeCell ", "hidden=\"1", "hidden=\"t"];
    const LONGEST: usize = 10;
    let has_sign = |text: &[u8]| SIGNS.iter().any(|sign| memchr::memmem::find(text, sign.as_bytes()).is_some());
    let mut values = 0;
    let mut is_formatted = false;
    // A sign may straddle two pieces.
    let mut seam = Vec::new();
    loop {
        let piece = content.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok((values, is_formatted));
        }
        values += memchr::memmem::find_iter(piece, "</v>").count() as u64;
        seam.extend(&piece[..length.min(LONGEST)]);
        is_formatted = is_formatted || has_sign(&seam) || has_sign(piece);
        seam = piece[length.saturating_sub(LONGEST)..].to_vec();
        content.consume(length);
    }
}

/// The value of a tag's attribute, as it is written.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    tag.try_get_attribute(name).ok().flatten().map(|found| found.value.into_owned())
}

/// A count that an attribute gives, which is 1 if it is left out.
pub(super) fn repeats(tag: &BytesStart, name: &str) -> u64 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// The cells of an .ods file up to each worksheet's last value. A few bytes can repeat a cell a million times.
fn span_of_ods(content: impl BufRead) -> Result<u64> {
    let (mut xml, mut buffer, mut cells) = (quick_xml::Reader::from_reader(content), Vec::new(), 0_u64);
    let (mut row, mut column, mut height, mut width) = (0_u64, 0_u64, 0_u64, 0_u64);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table-row" => {
                    (row, column) = (row.saturating_add(repeats(&tag, "table:number-rows-repeated")), 0)
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    column = column.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                    if attribute(&tag, "office:value-type").is_some() {
                        (height, width) = (row, width.max(column));
                    }
                }
                _ => {}
            },
            Event::End(tag) if tag.name().0 == "table:table" => {
                cells = cells.saturating_add(height.saturating_mul(width));
                (row, height, width) = (0, 0, 0);
            }
            Event::Eof => return Ok(cells),
            _ => {}
        }
    }
}
