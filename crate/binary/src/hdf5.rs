//! What AnnData's and Cell Ranger's files share. Only the parts that are needed are read from the file.

mod stored;
pub(crate) mod values;

use std::{
    cell::RefCell,
    fmt::Display,
    io::{Read, Seek, SeekFrom},
};

use hdf5_pure::{File, FormatError};
use send_wrapper::SendWrapper;
use setwise_data::{Decoded, NO_ROW, Selection, Source, Stream, read};
use setwise_report::{Error, Notes, Result};

use crate::{anndata, cell_ranger};

pub(crate) const SIGNATURE: &[u8] = b"\x89HDF";

pub(crate) fn unreadable(error: impl Display) -> Error {
    Error::new(
        format!("The HDF5 file cannot be read: {error}."),
        "Download it again, save it again with write_h5ad() of anndata 0.8 or later, or export a Matrix Market folder.",
    )
}

/// `file_size` is absent if `source` was unpacked from the user's file, so that no matrix can be left in it.
pub(crate) fn decode(source: &Source, file_size: Option<u64>, selection: &Selection) -> Result<Decoded> {
    let stream = SendWrapper::new(RefCell::new(source.open()?));
    let file = File::from_source(OpenFile { stream, size: source.size() }).map_err(unreadable)?;
    let matrix = if file.group("obs").is_ok() && file.group("var").is_ok() {
        anndata::decode(&file, file_size, selection)
    } else {
        cell_ranger::decode(&file, file_size).unwrap_or_else(|| {
            Err(Error::new(
                "This HDF5 file is not an AnnData file of a known version, nor a matrix from Cell Ranger.",
                "Give an .h5ad file written by anndata 0.8 or later, or Cell Ranger's filtered_feature_bc_matrix.h5.",
            ))
        })
    };
    matrix.map(|matrix| Decoded::Matrix(Box::new(matrix)))
}

/// The rows that features have in a matrix of genes.
pub(crate) struct Rows {
    /// Each feature's row, or [`NO_ROW`].
    pub of_feature: Vec<u32>,
}

impl Rows {
    /// For features of these `kinds`. Antibodies, guides and peaks are left out, with a note.
    pub fn new(kinds: &[String], notes: &mut Notes) -> Self {
        let are_genes = read::are_genes(&kinds.iter().map(String::as_str).collect::<Vec<_>>(), notes);
        let mut rows = 0..;
        Self {
            of_feature: are_genes
                .iter()
                .map(|&is_gene| is_gene.then(|| rows.next()).flatten().unwrap_or(NO_ROW))
                .collect(),
        }
    }

    /// Of a name for each feature, those of the genes.
    pub fn keep(&self, names: impl IntoIterator<Item = String>) -> Vec<String> {
        names.into_iter().zip(&self.of_feature).filter_map(|(name, &row)| (row != NO_ROW).then_some(name)).collect()
    }
}

/// The library asks for a source that threads can share, though it starts none.
struct OpenFile {
    stream: SendWrapper<RefCell<Box<dyn Stream>>>,
    size: u64,
}

impl hdf5_pure::Source for OpenFile {
    fn len(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), FormatError> {
        let mut stream = self.stream.borrow_mut();
        let read = stream.seek(SeekFrom::Start(offset)).and_then(|_| stream.read_exact(buffer));
        read.map_err(|error| FormatError::Source(error.to_string()))
    }
}
