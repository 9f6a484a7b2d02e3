//! Runs a stage on workers that share no memory with the caller, and so get everything as bytes.

use std::collections::VecDeque;

use serde::{Serialize, de::DeserializeOwned};
use setwise_report::{Error, Result};

use super::Task;
use crate::run::host::LocalFuture;

/// A task as a worker holds it: the bytes of a block in, the bytes of its output out.
pub type Work = Box<dyn Fn(&[u8]) -> Result<Vec<u8>>>;

/// Rebuilds a task from its bytes. Every worker runs the same program, so this pointer names the task in all of them,
/// and there is no list of tasks to keep.
pub type Loader = fn(&[u8]) -> Result<Work>;

/// Workers that take one stage at a time.
pub trait Pool {
    /// How many workers there are.
    fn workers(&self) -> usize;
    /// Begins a stage, abandoning any blocks of the last.
    fn begin(&self, loader: Loader, task: Vec<u8>);
    /// Starts work on a block at once, whether or not the result is awaited.
    fn submit(&self, block: Vec<u8>) -> LocalFuture<'static, Vec<u8>>;
    /// A pause before the next block is made, in which a file that the blocks are cut from can be read ahead.
    fn pause(&self) -> LocalFuture<'_, ()> {
        Box::pin(async { Ok(()) })
    }
}

pub(super) async fn run<T: Task>(
    pool: &dyn Pool,
    task: &T,
    blocks: &mut dyn Iterator<Item = Result<T::Block>>,
    merge: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<()> {
    pool.begin(load::<T>, encode(task)?);
    let mut started = blocks.fuse().map(|block| Ok(pool.submit(encode(&block?)?)));
    let mut pending: VecDeque<Result<_>> = started.by_ref().take(3 * pool.workers()).collect();
    while let Some(output) = pending.pop_front() {
        let output = output?.await?;
        pool.pause().await?;
        pending.extend(started.next());
        merge(decode(&output)?)?;
    }
    Ok(())
}

fn load<T: Task>(task: &[u8]) -> Result<Work> {
    let task: T = decode(task)?;
    Ok(Box::new(move |block| encode(&task.run(decode(block)?))))
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(Error::internal)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::internal)
}
