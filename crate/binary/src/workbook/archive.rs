//! Measures a zipped workbook before it is parsed. Unpacking it once costs a tenth of that, and no memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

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
        let mut content = part.take(size + 1);
        cells += count_values(&mut content).map_err(damaged)?;
        if content.limit() == 0 {
            return Err(damaged("a part is larger than it declares"));
        }
        limits::CELLS.check(cells)?;
    }
    Ok(())
}

/// How many values the XML of an .xlsx file holds at least: one that straddles two pieces is missed.
fn count_values(content: impl Read) -> io::Result<u64> {
    let (mut content, mut values) = (BufReader::with_capacity(1 << 18, content), 0);
    loop {
        let piece = content.fill_buf()?;
        values += memchr::memmem::find_iter(piece, "</v>").count() as u64;
        match piece.len() {
            0 => return Ok(values),
            length => content.consume(length),
        }
    }
}
