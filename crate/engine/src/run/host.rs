//! What the engine needs from the program around it.

use std::pin::Pin;

use setwise_data::{Decoded, Selection, Source};
use setwise_report::{Error, Result};

use crate::run::exec::Executor;

/// A result that arrives later, on the same thread.
pub type LocalFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// The files, the bundled data, the workers and the user, as a browser or a terminal provides them.
pub trait Host {
    /// The user's file of this name.
    fn file(&self, name: &str) -> Result<Source>;

    /// A number that changes whenever the file of this name does, so that what was read from it can be kept until then.
    fn version(&self, name: &str) -> u64;

    /// One of Setwise's own data files, such as a gene set library.
    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>>;

    /// Says that an asset will soon be asked for, so that fetching it can start.
    fn prefetch(&self, _asset: &str) {}

    /// What `setwise-binary` makes of a workbook, an HDF5 file or one of R's files.
    fn decode<'a>(&'a self, _source: &'a Source, _selection: &'a Selection) -> LocalFuture<'a, Decoded> {
        Box::pin(async { Err(Error::new("Binary files cannot be read here.", "Export the table as text.")) })
    }

    /// Where tasks run.
    fn executor(&self) -> Executor<'_>;

    /// Tells the user how far the work has come.
    fn progress(&self, _progress: Progress) {}

    /// Whether the user has asked to stop. It is asked between tasks.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// The most bytes that an analysis may hold, if there is a limit.
    fn memory_limit(&self) -> Option<u64> {
        None
    }
}

/// How far one stage of an analysis has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress<'a> {
    /// What is being done, in the user's words.
    pub stage: &'a str,
    /// The tasks finished.
    pub done: usize,
    /// The tasks in the stage, which may be an estimate.
    pub total: usize,
}
