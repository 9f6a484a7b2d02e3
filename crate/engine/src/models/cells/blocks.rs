//! Work on a matrix a block of cells at a time, whether it is in memory or still in its file.

use std::rc::Rc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setwise_data::{CellBlock, Expression, PackedCells, StoredCells};
use setwise_report::{Result, packed};

use crate::run::{
    exec::{Task, ranges},
    job::Job,
};

/// A block that is cut from memory has about this many values. Cutting one visits every gene, so it is not small.
const BLOCK_VALUES: usize = 1 << 20;

/// Where the values of cells are.
#[derive(Clone)]
pub(crate) enum CellValues {
    InMemory(Rc<Expression>),
    InFile {
        file: String,
        stored: Rc<StoredCells>,
        /// Each feature's row, once the genes have been matched.
        rows: Rc<Vec<u32>>,
    },
}

/// What a worker does with a block of cells.
pub(super) trait CellTask: Serialize + DeserializeOwned + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send;

    fn run(&self, cells: CellBlock) -> Result<Self::Output>;
}

#[derive(Serialize, Deserialize)]
enum Block {
    Plain(CellBlock),
    Packed(Box<PackedCells>),
}

#[derive(Serialize, Deserialize)]
struct Unpacking<T> {
    #[serde(with = "packed")]
    rows: Vec<u32>,
    task: T,
}

impl<T: CellTask> Task for Unpacking<T> {
    type Block = Block;
    type Output = Result<T::Output>;

    fn run(&self, block: Block) -> Self::Output {
        self.task.run(match block {
            Block::Plain(cells) => cells,
            Block::Packed(cells) => cells.unpack(&self.rows)?,
        })
    }
}

impl CellValues {
    /// Gives `merge` the output of `task` for each block, in the order of the cells.
    pub(super) async fn each<T: CellTask>(
        &self,
        job: &Job<'_>,
        stage: &str,
        task: T,
        mut merge: impl FnMut(T::Output),
    ) -> Result<()> {
        let mut merge = |output: Result<T::Output>| output.map(&mut merge);
        match self {
            Self::InMemory(matrix) => {
                let per_cell = matrix.stored().len().div_ceil(matrix.samples.len()).max(1);
                let cells = ranges(matrix.samples.len(), BLOCK_VALUES.div_ceil(per_cell));
                let total = cells.len();
                let mut blocks = cells.map(|cells| Ok(Block::Plain(CellBlock::of(matrix, cells))));
                job.runner().stream(stage, &Unpacking { rows: Vec::new(), task }, total, &mut blocks, &mut merge).await
            }
            Self::InFile { file, stored, rows } => {
                let views = [job.host.file(file)?, job.host.file(file)?];
                let mut blocks = stored.blocks(views.each_ref())?.map(|cells| Ok(Block::Packed(Box::new(cells?))));
                let task = Unpacking { rows: rows.to_vec(), task };
                job.runner().stream(stage, &task, stored.ranges().len(), &mut blocks, &mut merge).await
            }
        }
    }
}
