//! A random part of the cells, read without the rest.

use rand::seq::index;
use setwise_data::{CellBlock, Columns, Expression, SparseBuilder, Values};
use setwise_report::Result;
use setwise_stats::random::stream;

use super::{Cells, blocks::CellValues};
use crate::{run::job::Job, study::cohort::Cohort};

/// Cells are drawn in runs of so many neighbours, since each read from a file unpacks a whole chunk.
const RUN: usize = 10;

impl Cells {
    /// The selected cells or samples with their values: all of them, or `most` at random if there are more.
    pub fn at_most(&self, job: &Job<'_>, most: usize) -> Result<Cohort> {
        let chosen = self.draw(job.recipe.seed, most);
        let genes = &self.names.expression.genes;
        let values = match &self.values {
            CellValues::InMemory(matrix) if chosen.len() == matrix.samples.len() => return Ok(self.names.clone()),
            CellValues::InMemory(matrix) => matrix.select(&(0..genes.len()).collect::<Vec<_>>(), &chosen),
            CellValues::InFile { file, stored, rows } => {
                let runs = chosen.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
                let views = [job.host.file(file)?, job.host.file(file)?];
                let blocks = stored.blocks_of(runs, views.each_ref())?.map(|block| block?.unpack(rows));
                let blocks = blocks.collect::<Result<Vec<_>>>().map_err(|error| error.in_file(file))?;
                let samples = chosen.iter().map(|&cell| self.names.sheet.samples[cell].clone()).collect();
                let values = by_gene(&blocks, genes.len())?;
                Expression { genes: genes.clone(), samples, values, scale: self.names.expression.scale }
            }
        };
        Ok(self.names.select(&[], &chosen).with_values(values, "all genes"))
    }

    /// In increasing order.
    fn draw(&self, seed: u64, most: usize) -> Vec<usize> {
        if self.selected.len() <= most {
            return self.selected.clone();
        }
        let run = if self.names.columns == Columns::Cells { RUN.min(most) } else { 1 };
        let runs: Vec<&[usize]> = self.selected.chunks(run).collect();
        let drawn = index::sample(&mut stream(seed, "subset", &[]), runs.len(), most / run);
        let mut chosen: Vec<usize> = drawn.into_iter().flat_map(|index| runs[index]).copied().collect();
        chosen.sort_unstable();
        chosen
    }
}

fn by_gene(blocks: &[CellBlock], genes: usize) -> Result<Values> {
    let mut lengths = vec![0; genes];
    blocks.iter().flat_map(|block| &block.rows).for_each(|&row| lengths[row as usize] += 1);
    let mut matrix = SparseBuilder::new(lengths.into_iter())?;
    for (cell, (rows, values)) in (0..).zip(blocks.iter().flat_map(CellBlock::cells)) {
        rows.iter().zip(values).for_each(|(&row, &value)| matrix.push(row as usize, cell, value));
    }
    Ok(Values::Sparse(matrix.finish()))
}
