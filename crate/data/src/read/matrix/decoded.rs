//! A matrix from a binary file.

use ndarray::Array2;
use rustc_hash::FxHashMap;
use setwise_report::{Error, Notes, Result, words::count};

use super::{ExpressionFile, market};
use crate::{
    Columns, Corrections, Decoded, DecodedMatrix, DecodedValues, Expression, Setting, Source, Sparse, Values, cells,
};

impl DecodedMatrix {
    /// Whether the columns are cells. It refuses cells whose values cannot be used.
    pub fn has_cells(&self, corrections: &Corrections) -> Result<bool> {
        let non_zero = || match &self.values {
            DecodedValues::Dense(values) => cells::count_non_zero(values),
            DecodedValues::Sparse(sparse) => sparse.values.len() as u64,
            DecodedValues::Stored(stored) => stored.entries(),
        };
        let recognised = || self.holds_cells || cells::look_like_cells(&self.sheet.samples, self.genes.len(), non_zero);
        let has_cells = corrections.columns.map_or_else(recognised, |columns| columns == Columns::Cells);
        if has_cells && self.only_scaled {
            return Err(Error::new(
                "This file has only scaled values, some of them negative. Cells are pooled and scored from their counts.",
                format!(
                    "Save it with the counts or the log-normalised values, or choose a matrix under {}.",
                    Setting::Layer
                ),
            ));
        }
        Ok(has_cells)
    }
}

pub(super) fn finish(
    mut source: Source,
    leaves_cells: bool,
    corrections: &Corrections,
    notes: &mut Notes,
) -> Result<ExpressionFile> {
    let Some(Decoded::Matrix(matrix)) = source.take_decoded() else {
        return Err(Error::internal("nothing was decoded"));
    };
    let has_cells = matrix.has_cells(corrections)?;
    let DecodedMatrix { genes, other_ids, mut sheet, values, embedding, contents, .. } = *matrix;
    notes.append(&contents.notes);
    // Only a file's own sheet, which goes by position, can describe cells that share a name.
    if has_cells && !sheet.columns.is_empty() {
        number_repeats(&mut sheet.samples, notes);
    }
    let mut left = None;
    let values = match values {
        DecodedValues::Dense(values) => {
            Values::Dense(Array2::from_shape_vec((genes.len(), sheet.samples.len()), values).map_err(Error::internal)?)
        }
        DecodedValues::Sparse(sparse) => Values::Sparse(market::sorted(sparse)?),
        DecodedValues::Stored(stored) if has_cells && leaves_cells => {
            left = Some(stored);
            Values::Sparse(Sparse { starts: vec![0; genes.len() + 1], columns: Vec::new(), values: Vec::new() })
        }
        DecodedValues::Stored(stored) => Values::Sparse(stored.load(&source, genes.len())?),
    };
    let expression = Expression { genes, samples: sheet.samples.clone(), values, scale: Default::default() };
    let sheet = (!sheet.columns.is_empty()).then_some(sheet);
    Ok(ExpressionFile { expression, sheet, other_ids, has_cells, has_proteins: false, embedding, stored: left })
}

/// Cells of different samples often share a barcode.
fn number_repeats(names: &mut [String], notes: &mut Notes) {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let repeat = |(index, name)| {
        let times = *seen.entry(name).and_modify(|times| *times += 1).or_insert(1);
        (times > 1).then_some((index, times))
    };
    let repeats: Vec<(usize, usize)> = names.iter().map(String::as_str).enumerate().filter_map(repeat).collect();
    repeats.iter().for_each(|&(index, times)| names[index] += &format!(" ({times})"));
    if let Some(&(first, _)) = repeats.first() {
        let cells = count(repeats.len(), "cell");
        notes.info(format!("Numbered {cells} with the name of an earlier one, such as {}.", names[first]));
    }
}
