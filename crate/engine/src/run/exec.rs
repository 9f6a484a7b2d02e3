//! Parallel work without shared memory.
//!
//! A method is written once, as stages. A stage is a [`Task`] applied to independent blocks (of genes, samples, sets or
//! permutations) and a merge that takes the outputs in block order. Blocks and random streams never depend on the number
//! of workers, so neither do the results.

mod remote;
#[cfg(not(target_arch = "wasm32"))]
mod threads;

use std::ops::Range;

pub use remote::{Loader, Pool, Work};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setwise_report::{Error, Result};
#[cfg(not(target_arch = "wasm32"))]
pub use threads::Threads;

use crate::run::host::{Host, Progress};

/// The work of one stage. The value itself holds what all blocks share, and is sent to each worker once.
///
/// Tasks, blocks and outputs travel by `postcard`, so they cannot use serde's `flatten`, `tag` or `untagged`. Mark large
/// arrays with [`setwise_report::packed`].
pub(crate) trait Task: Serialize + DeserializeOwned + Sync + 'static {
    /// What one worker is sent for one piece of the work.
    type Block: Serialize + DeserializeOwned + Send;
    /// What it sends back.
    type Output: Serialize + DeserializeOwned + Send;

    /// Does one piece, in about a tenth of a second at most.
    fn run(&self, block: Self::Block) -> Self::Output;
}

/// A matrix as a block or an output.
#[derive(Serialize, Deserialize)]
pub(crate) struct Matrix(#[serde(with = "setwise_report::packed::matrix")] pub ndarray::Array2<f64>);

/// Where tasks run.
#[derive(Clone, Copy)]
pub enum Executor<'a> {
    /// On the calling thread.
    Serial,
    /// On native threads.
    #[cfg(not(target_arch = "wasm32"))]
    Threads(&'a Threads),
    /// On workers that share no memory with the caller.
    Remote(&'a dyn Pool),
}

/// Runs stages, reporting progress and heeding a cancel.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub executor: Executor<'a>,
    pub host: Option<&'a dyn Host>,
}

impl Runner<'_> {
    /// Runs staged code to its end on this thread, as a task must when it holds a whole small analysis.
    pub fn inline<T>(work: impl AsyncFnOnce(Runner) -> T) -> T {
        let future = std::pin::pin!(work(Runner { executor: Executor::Serial, host: None }));
        match future.poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
            std::task::Poll::Ready(value) => value,
            std::task::Poll::Pending => unreachable!("the serial executor never waits"),
        }
    }

    /// The output for each block.
    pub async fn map<T: Task>(
        self,
        stage: &str,
        task: &T,
        blocks: impl ExactSizeIterator<Item = T::Block>,
    ) -> Result<Vec<T::Output>> {
        let mut outputs = Vec::new();
        self.each(stage, task, blocks, |output| outputs.push(output)).await?;
        Ok(outputs)
    }

    /// Gives each block's output to `merge`, in order. Only a few blocks exist at a time, so make them lazily.
    pub async fn each<T: Task>(
        self,
        stage: &str,
        task: &T,
        blocks: impl ExactSizeIterator<Item = T::Block>,
        mut merge: impl FnMut(T::Output),
    ) -> Result<()> {
        let total = blocks.len();
        let mut merge = |output| {
            merge(output);
            Ok(())
        };
        self.stream(stage, task, total, &mut blocks.map(Ok), &mut merge).await
    }

    /// As [`Runner::each`], where making or merging a block can fail and the number of blocks is only `expected`.
    pub async fn stream<T: Task>(
        self,
        stage: &str,
        task: &T,
        expected: usize,
        blocks: &mut dyn Iterator<Item = Result<T::Block>>,
        merge: &mut dyn FnMut(T::Output) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        self.report(stage, done, expected)?;
        let mut merge = |output| {
            merge(output)?;
            done += 1;
            self.report(stage, done, expected.max(done))
        };
        match self.executor {
            #[cfg(not(target_arch = "wasm32"))]
            Executor::Threads(pool) => threads::run(pool, task, blocks, &mut merge),
            // A lone block is done sooner than it is sent.
            Executor::Remote(pool) if blocks.size_hint().1.is_none_or(|most| most > 1) => {
                remote::run(pool, task, blocks, &mut merge).await
            }
            _ => {
                for block in blocks {
                    merge(task.run(block?))?;
                }
                Ok(())
            }
        }
    }

    /// Reports the progress of work that cannot be divided into tasks, and fails if the run has been cancelled.
    pub fn report(self, stage: &str, done: usize, total: usize) -> Result<()> {
        let Some(host) = self.host else { return Ok(()) };
        if host.is_cancelled() {
            return Err(Error::new("The analysis was cancelled.", "Run it again when you are ready."));
        }
        host.progress(Progress { stage, done, total });
        Ok(())
    }
}

/// How many of `count` items, costing about `nanoseconds` each, belong in one block: enough that sending it is worth
/// while, and few enough that the stage can be shared evenly, watched and cancelled.
pub(crate) fn block_size(count: usize, nanoseconds: f64) -> usize {
    let duration = (count as f64 * nanoseconds / 24.0).clamp(1e6, 4e7);
    ((duration / nanoseconds) as usize).clamp(1, count.max(1))
}

/// `0..count` in ranges of `size`.
pub(crate) fn ranges(count: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
