//! Single cells: scored one at a time, and pooled by subject for a test. Neither needs the matrix in memory.

mod blocks;
pub(crate) mod figures;
pub(crate) mod pools;
pub(crate) mod scores;
mod subset;
mod sums;

use std::rc::Rc;

use blocks::CellValues;
use rustc_hash::FxHashMap;
use setwise_data::{Columns, Embedding, Expression, NO_ROW, SampleSheet, Scale};
use setwise_report::{Error, Result};

use crate::{
    recipe::steps::Step,
    run::job::Job,
    study::{cohort::Cohort, inputs::Study, prepare::Takes},
};

/// The columns of the recipe's matrix, to be read a block at a time.
pub(crate) struct Cells {
    /// The genes, the sheet and the design. Its values must not be read, since they may be only an outline.
    pub names: Cohort,
    values: CellValues,
    pub embedding: Option<Rc<Embedding>>,
    /// The cells that `keep_samples` selects, in increasing order.
    pub selected: Vec<usize>,
}

/// As the input of a cached step, which works on all the cells whatever is selected.
impl serde::Serialize for Cells {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.names.key.serialize(serializer)
    }
}

impl Cells {
    /// The selected cells' columns of `values`, with their sheet.
    pub fn of_selected(&self, values: &Rc<Expression>) -> Cohort {
        let all = self.names.with_values(Rc::clone(values), "scores");
        let rows: Vec<usize> = (0..values.genes.len()).collect();
        if self.selected.len() == values.samples.len() { all } else { all.select(&rows, &self.selected) }
    }
}

/// The cells that the steps `keep_samples` leave.
fn selected(sheet: &SampleSheet, steps: &[Step]) -> Result<Vec<usize>> {
    let mut cells: Vec<usize> = (0..sheet.samples.len()).collect();
    for step in steps.iter().filter_map(Step::as_selection) {
        let kept = step.keeps(sheet)?;
        cells.retain(|&cell| kept[cell]);
    }
    if cells.is_empty() {
        return Err(Error::new("The step keep_samples leaves no cell.", "Make it less strict, or remove it."));
    }
    Ok(cells)
}

impl Job<'_> {
    /// The recipe's cells under the sets' names of the genes. Samples are served too, as [`Job::cohort`] gives them.
    pub async fn cells(&mut self) -> Result<Cells> {
        let study = self.study();
        let (metadata, scale) = self.metadata(&study).await?;
        let embedding = metadata.embedding.clone();
        if metadata.columns == Columns::Samples {
            let names = self.cohort(Takes::Any).await?;
            let selected = (0..names.sheet.samples.len()).collect();
            return Ok(Cells {
                values: CellValues::InMemory(Rc::clone(&names.expression)),
                names,
                embedding,
                selected,
            });
        }

        let steps = self.recipe.prepare.clone();
        let changes: Vec<Step> = steps.iter().filter(|step| step.as_selection().is_none()).cloned().collect();
        let unpooled = |is_outline| Study { spec: None, is_outline, ..self.study() };
        let [outline, whole] = [true, false].map(unpooled);
        let mut names = self.cohort_of(&outline, &[], Takes::Any).await?;
        // Rows of one gene can be summed as they come, but not compared by their means.
        let can_stream =
            changes.is_empty() && (scale == Scale::Counts || names.expression.genes.len() == metadata.ids.len());
        let values = match metadata.stored.clone().filter(|_| can_stream) {
            Some(stored) => {
                let renamed = self.fork().renaming(study.input, &metadata.ids, &metadata.other_ids).await?.names;
                let rows: FxHashMap<&String, u32> = names.expression.genes.iter().zip(0..).collect();
                let row_of = |&row: &u32| if row == NO_ROW { NO_ROW } else { rows[&renamed[row as usize]] };
                let rows = Rc::new(stored.rows.iter().map(row_of).collect());
                CellValues::InFile { file: study.expression.names()[0].clone(), stored, rows }
            }
            None => {
                names = self.cohort_of(&whole, &changes, Takes::Any).await?;
                CellValues::InMemory(Rc::clone(&names.expression))
            }
        };
        let selected = selected(&names.sheet, &steps)?;
        Ok(Cells { names: Cohort { spec: study.spec, ..names }, values, embedding, selected })
    }
}
