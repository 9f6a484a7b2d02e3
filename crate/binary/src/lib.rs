//! Decodes the binary files that users bring: workbooks, AnnData, and a file in a zip archive.
//!
//! Their libraries outweigh the rest of Setwise, so a browser loads this crate only when such a file turns up.

mod anndata;
mod workbook;
mod zipped;

use setwise_data::{Decoded, Source, gunzipped};
use setwise_report::Result;

/// The content of a file for which [`setwise_data::Source::needs_decoding`] holds.
pub fn decode(bytes: Vec<u8>) -> Result<Decoded> {
    let mut bytes = gunzipped(bytes)?;
    if let Some(file) = zipped::only_file(&bytes)? {
        bytes = file;
        if !Source::starts_binary(&bytes) {
            return Ok(Decoded::Unzipped(bytes));
        }
    }
    if bytes.starts_with(b"\x89HDF") {
        anndata::decode(bytes).map(|matrix| Decoded::Matrix(Box::new(matrix)))
    } else {
        workbook::decode(&bytes).map(Decoded::Workbook)
    }
}
