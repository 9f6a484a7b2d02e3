//! Takes parsed blocks in order, and checks the matrix that they make.

use ndarray::Array2;
use setwise_report::{Error, Notes, Result, words::listed};

use super::{
    ExpressionFile,
    chunks::{Block, Content},
    dense::Dense,
    layout::Layout,
    market::{self, Market},
};
use crate::{
    Decoded, DecodedMatrix, Expression, SheetColumn, Source, Sparse, Values,
    table::{first_repeat, mostly, quoted},
    text,
};

/// A matrix in the making.
pub struct Builder {
    target: Target,
    notes: Notes,
}

enum Target {
    Dense(Box<Dense>),
    Sparse(Market),
    Decoded(Source),
}

impl Builder {
    pub(super) fn dense(layouts: Vec<Layout>, sheet: Vec<SheetColumn>, notes: Notes) -> Self {
        Self { target: Target::Dense(Box::new(Dense::new(layouts, sheet))), notes }
    }

    pub(super) fn sparse(market: Market, notes: Notes) -> Self {
        Self { target: Target::Sparse(market), notes }
    }

    pub(super) fn decoded(source: &Source) -> Self {
        Self { target: Target::Decoded(source.clone()), notes: Notes::default() }
    }

    fn file_name(&self, part: usize) -> String {
        match &self.target {
            Target::Dense(dense) => dense.file_name(part),
            Target::Sparse(market) => &market.file,
            Target::Decoded(source) => source.name(),
        }
        .to_owned()
    }

    /// Adds the block of the next chunk.
    pub fn push(&mut self, block: Block) -> Result<()> {
        let file = self.file_name(block.part);
        if block.not_utf8 {
            text::note_encoding(&file, &mut self.notes);
        }
        match (&mut self.target, block.content) {
            (Target::Dense(dense), Content::Rows(rows)) => dense.push(block.part, block.share, rows, &mut self.notes),
            (Target::Sparse(market), Content::Entries(entries)) => market.push(entries),
            _ => Err(Error::internal("a block belongs to another matrix")),
        }
        .map_err(|error| error.in_file(&file))
    }

    /// The matrix, once every block is in.
    pub fn finish(self, notes: &mut Notes) -> Result<ExpressionFile> {
        let name = self.file_name(0);
        notes.append(&self.notes);
        let file = match self.target {
            Target::Dense(dense) => dense.finish(notes),
            Target::Sparse(market) => market.finish(notes),
            Target::Decoded(source) => from_decoded(source),
        };
        file.and_then(|file| check(&file.expression, notes).map(|()| file)).map_err(|error| error.in_file(&name))
    }
}

fn from_decoded(source: Source) -> Result<ExpressionFile> {
    let Some(Decoded::Matrix(matrix)) = source.into_decoded() else {
        return Err(Error::internal("nothing was decoded"));
    };
    let DecodedMatrix { genes, other_ids, sheet, starts, columns, values } = *matrix;
    let values = if starts.is_empty() {
        Values::Dense(Array2::from_shape_vec((genes.len(), sheet.samples.len()), values).map_err(Error::internal)?)
    } else {
        let starts = starts.into_iter().map(|start| start as usize).collect();
        Values::Sparse(market::sorted(Sparse { starts, columns, values })?)
    };
    let expression = Expression { genes, samples: sheet.samples.clone(), values };
    Ok(ExpressionFile { expression, sheet: (!sheet.columns.is_empty()).then_some(sheet), other_ids })
}

fn check(expression: &Expression, notes: &mut Notes) -> Result<()> {
    if let Some(name) = first_repeat(expression.samples.iter().map(String::as_str)) {
        let cause = format!("Two samples are named {}.", quoted(name));
        return Err(Error::new(cause, "Give each sample a name of its own."));
    }
    let altered = |name: &&String| name.starts_with('X') && name[1..].starts_with(|next: char| next.is_ascii_digit());
    if mostly(&expression.samples, |name| altered(&name)) {
        notes.info(format!(
            "Sample names such as {} look rewritten by R. They still pair with the original names in a sample sheet.",
            listed(expression.samples.iter().filter(altered).take(1))
        ));
    }
    let Values::Dense(matrix) = &expression.values else { return Ok(()) };
    let columns = matrix.columns().into_iter().zip(&expression.samples);
    let empty: Vec<&String> =
        columns.filter(|(column, _)| column.iter().all(|value| value.is_nan())).map(|(_, name)| name).collect();
    if empty.len() == expression.samples.len() {
        return Err(Error::new("Every value is missing.", "Export the table again."));
    }
    if !empty.is_empty() {
        notes.warn(format!("These samples have no values at all: {}.", listed(empty)));
    }
    if expression.scale() == crate::Scale::Linear {
        notes.info(
            "The values have fractions but are not on a log scale. They may be estimated counts, which count methods \
             accept, or a measure such as TPM, which those methods do not suit.",
        );
    }
    Ok(())
}
