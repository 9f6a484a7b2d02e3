//! Measures a zipped workbook before it is parsed. Unpacking it once costs far less than that, and no memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use setwise_data::limits;
use setwise_report::Result;
use zip::ZipArchive;

use super::damaged;

/// Refuses an archive whose parts are too large, hold too many cells, or are larger than it says.
pub(super) fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let parts = 0..archive.len();
    let declared = |part: usize| archive.by_index_raw(part).map_or(0, |part| part.size());
    limits::WORKBOOK.check(parts.clone().map(declared).fold(0, u64::saturating_add))?;
    let mut cells = 0;
    for part in parts {
        let part = archive.by_index(part).map_err(damaged)?;
        let size = part.size();
        limits::check_expansion(part.compressed_size(), size)?;
        let is_ods = part.name().is_ok_and(|name| name == "content.xml");
        let mut content = BufReader::with_capacity(1 << 18, part.take(size + 1));
        let found = if is_ods { span_of_ods(&mut content)? } else { count_values(&mut content).map_err(damaged)? };
        cells = found.saturating_add(cells);
        if content.get_ref().limit() == 0 {
            return Err(damaged("a part is larger than it declares"));
        }
        limits::CELLS.check(cells)?;
    }
    Ok(())
}

/// How many values the XML of an .xlsx file holds at least: one that straddles two pieces is missed.
fn count_values(mut content: impl BufRead) -> io::Result<u64> {
    let mut values = 0;
    loop {
        let piece = content.fill_buf()?;
        values += memchr::memmem::find_iter(piece, "</v>").count() as u64;
        match piece.len() {
            0 => return Ok(values),
            length => content.consume(length),
        }
    }
}

/// The cells of an .ods file up to each worksheet's last value. A few bytes can repeat a cell a million times.
fn span_of_ods(content: impl BufRead) -> Result<u64> {
    let attribute =
        |tag: &BytesStart, name: &str| tag.try_get_attribute(name).ok().flatten().map(|found| found.value.into_owned());
    let repeats = |tag: &BytesStart, name: &str| attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1);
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
