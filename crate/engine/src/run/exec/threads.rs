//! Runs a stage on native threads.

use std::{
    collections::VecDeque,
    io::{self, Write},
    sync::mpsc,
};

use rayon::prelude::*;
use setwise_report::{Error, Result, Table};

use super::Task;

/// A pool of native threads.
pub struct Threads(rayon::ThreadPool);

impl Threads {
    /// So many threads, or one for each core if `count` is 0.
    pub fn new(count: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        pool.map(Self).map_err(|error| Error::new(format!("No threads could be started: {error}."), "Ask for fewer."))
    }

    /// Writes a table as TSV. Turning numbers into digits takes as long as some analyses, so it is shared out too.
    pub fn write_tsv(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        let pieces: Vec<_> = super::ranges(table.rows() + 1, 50_000 / table.columns.len().max(1) + 1).collect();
        for pieces in pieces.chunks(8 * self.0.current_num_threads()) {
            let texts: Vec<String> =
                self.0.install(|| pieces.par_iter().map(|lines| table.tsv_lines(lines.clone())).collect());
            texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }
}

/// The calling thread makes blocks and merges outputs, keeping a few blocks for each thread under way.
pub(super) fn run<T: Task>(
    Threads(pool): &Threads,
    task: &T,
    blocks: &mut dyn Iterator<Item = Result<T::Block>>,
    merge: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<()> {
    pool.in_place_scope_fifo(|scope| {
        let start = |block| {
            let (sender, receiver) = mpsc::sync_channel(1);
            // If an earlier block failed, nobody waits for this one.
            scope.spawn_fifo(move |_| drop(sender.send(task.run(block))));
            receiver
        };
        let mut started = blocks.fuse().map(|block| block.map(start));
        let mut pending: VecDeque<_> = started.by_ref().take(3 * pool.current_num_threads()).collect();
        while let Some(receiver) = pending.pop_front() {
            let output = receiver?.recv().map_err(Error::internal)?;
            pending.extend(started.next());
            merge(output)?;
        }
        Ok(())
    })
}
