//! Decodes the binary files that users bring: workbooks, AnnData, Cell Ranger's HDF5 files, R's own, and zipped files.
//!
//! Their libraries outweigh the rest of Setwise, so a browser loads this crate only when such a file turns up.

mod anndata;
mod cell_ranger;
mod choice;
mod hdf5;
mod r;
mod workbook;
mod zipped;

use setwise_data::{Decoded, Selection, Source, gunzipped};
use setwise_report::Result;

/// The content of a file for which [`Source::needs_decoding`] holds.
pub fn decode(source: &Source, selection: &Selection) -> Result<Decoded> {
    if Source::starts_as_r(&source.signature()?) {
        return r::decode(source, selection);
    } else if source.first_bytes(4)? == hdf5::SIGNATURE {
        return hdf5::decode(source, Some(source.size()), selection);
    }
    let mut bytes = gunzipped(source.bytes()?)?;
    if let Some(file) = zipped::only_file(&bytes)? {
        bytes = file;
        if !Source::starts_binary(&bytes) {
            return Ok(Decoded::Unzipped(bytes));
        }
    }
    if bytes.starts_with(hdf5::SIGNATURE) {
        hdf5::decode(&Source::from_bytes(source.name(), bytes), None, selection)
    } else if Source::starts_as_r(&bytes) {
        r::decode(&Source::from_bytes(source.name(), bytes), selection)
    } else {
        workbook::decode(&bytes).map(Decoded::Workbook)
    }
}
