//! Each gene's sum over groups of cells.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_data::{CellBlock, Expression, Values};
use setwise_report::Result;

use super::{
    Cells,
    blocks::{CellTask, CellValues},
};
use crate::run::job::Job;

/// The sums are too large to send for each block, so a worker only unpacks it.
#[derive(Serialize, Deserialize)]
struct Unpack;

impl CellTask for Unpack {
    type Output = CellBlock;

    fn run(&self, cells: CellBlock) -> Result<CellBlock> {
        Ok(cells)
    }
}

/// Groups by genes. `group_of` has a group below `groups` for each cell that counts.
pub(super) async fn of_cells(
    job: &mut Job<'_>,
    cells: &Cells,
    group_of: &[Option<usize>],
    groups: usize,
) -> Result<Array2<f64>> {
    job.reserve(2.0 * groups as f64 * cells.names.expression.genes.len() as f64)?;
    if let CellValues::InMemory(matrix) = &cells.values {
        return Ok(of_rows(matrix, group_of, groups));
    }
    let mut sums = Array2::zeros((groups, cells.names.expression.genes.len()));
    let mut first = 0;
    let merge = |block: CellBlock| {
        block.add_to(&mut sums, &group_of[first..]);
        first += block.ends.len();
    };
    cells.values.each(job, "Pooling the cells", Unpack, merge).await?;
    Ok(sums)
}

/// Groups by the rows of a matrix.
pub(super) fn of_rows(matrix: &Expression, group_of: &[Option<usize>], groups: usize) -> Array2<f64> {
    #[inline(never)]
    fn of_sparse((cells, values): (&[u32], &[f64]), group_of: &[Option<usize>], sums: &mut [f64]) {
        for (&cell, value) in cells.iter().zip(values) {
            group_of[cell as usize].inspect(|&group| sums[group] += value);
        }
    }
    #[inline(never)]
    fn of_dense(values: &[f64], members: &[(usize, usize)], sums: &mut [f64]) {
        members.iter().for_each(|&(cell, group)| sums[group] += values[cell]);
    }
    let members: Vec<(usize, usize)> = (0..group_of.len()).filter_map(|cell| Some((cell, group_of[cell]?))).collect();
    let mut sums = vec![0.0; matrix.genes.len() * groups];
    for (row, sums) in sums.chunks_mut(groups).enumerate() {
        match &matrix.values {
            Values::Sparse(sparse) => of_sparse(sparse.row(row), group_of, sums),
            Values::Dense(_) => of_dense(&matrix.row(row), &members, sums),
        }
    }
    Array2::from_shape_vec((matrix.genes.len(), groups), sums).expect("a sum for each row and group").reversed_axes()
}
