//! Decodes the binary files that users bring: workbooks and AnnData.
//!
//! Their libraries outweigh the rest of Setwise, so a browser loads this crate only when such a file turns up.

mod anndata;
mod workbook;

use setwise_data::Decoded;
use setwise_report::Result;

/// The content of a file for which [`setwise_data::Source::needs_decoding`] holds.
pub fn decode(bytes: Vec<u8>) -> Result<Decoded> {
    if bytes.starts_with(b"\x89HDF") {
        anndata::decode(bytes).map(|matrix| Decoded::Matrix(Box::new(matrix)))
    } else {
        workbook::decode(&bytes).map(Decoded::Workbook)
    }
}
