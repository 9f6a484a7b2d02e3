//! Takes parsed blocks in order, and checks the matrix that they make.

use ndarray::{Array2, Axis};
use rustc_hash::FxHashMap;
use setwise_report::{Error, Notes, Result, words::listed};

use super::{
    ExpressionFile,
    chunks::{Block, Content},
    decoded,
    dense::Dense,
    layout::Layout,
    market::Market,
};
use crate::{
    Columns, Corrections, Expression, SheetColumn, Source, Values, cells,
    read::proteins::ProteinTable,
    table::{first_repeat, mostly, quoted},
    text,
};

/// A matrix in the making.
pub struct Builder {
    target: Target,
    corrections: Corrections,
    notes: Notes,
}

enum Target {
    Dense(Box<Dense>),
    Sparse(Market),
    Proteins { file: String, table: Box<ProteinTable> },
    Decoded { source: Source, leaves_cells: bool },
}

impl Builder {
    pub(super) fn dense(
        layouts: Vec<Layout>,
        sheet: Vec<SheetColumn>,
        corrections: &Corrections,
        notes: Notes,
    ) -> Self {
        Self { target: Target::Dense(Box::new(Dense::new(layouts, sheet))), corrections: corrections.clone(), notes }
    }

    pub(super) fn sparse(market: Market, corrections: &Corrections, notes: Notes) -> Self {
        Self { target: Target::Sparse(market), corrections: corrections.clone(), notes }
    }

    pub(super) fn proteins(source: &Source, table: ProteinTable, notes: Notes) -> Self {
        let target = Target::Proteins { file: source.name().into(), table: table.into() };
        Self { target, corrections: Corrections::default(), notes }
    }

    pub(super) fn decoded(source: &Source, corrections: &Corrections) -> Self {
        Self {
            target: Target::Decoded { source: source.clone(), leaves_cells: false },
            corrections: corrections.clone(),
            notes: Notes::default(),
        }
    }

    /// Asks that single cells are not loaded, if they can be read from their file in blocks.
    pub fn leave_cells_in_file(&mut self) {
        if let Target::Decoded { leaves_cells, .. } = &mut self.target {
            *leaves_cells = true;
        }
    }

    fn file_name(&self, part: usize) -> String {
        match &self.target {
            Target::Dense(dense) => dense.file_name(part),
            Target::Sparse(market) => &market.file,
            Target::Proteins { file, .. } => file,
            Target::Decoded { source, .. } => source.name(),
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
        let recognise = |file| with_kind_of_columns(file, &self.corrections);
        let file = match self.target {
            Target::Dense(dense) => dense.finish(notes).map(recognise),
            Target::Sparse(market) => market.finish(notes).map(recognise),
            Target::Proteins { table, .. } => table.read(notes),
            Target::Decoded { source, leaves_cells } => decoded::finish(source, leaves_cells, &self.corrections, notes),
        };
        file.and_then(|file| check(&file.expression, notes).map(|()| file)).map_err(|error| error.in_file(&name))
    }
}

fn with_kind_of_columns(file: ExpressionFile, corrections: &Corrections) -> ExpressionFile {
    let Expression { genes, samples, .. } = &file.expression;
    let recognised =
        || cells::look_like_cells(samples, genes.len(), || cells::count_non_zero(file.expression.stored()));
    ExpressionFile {
        has_cells: corrections.columns.map_or_else(recognised, |columns| columns == Columns::Cells),
        ..file
    }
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
    note_copies(matrix, &expression.samples, notes);
    Ok(())
}

/// Warns of samples with the same value for every gene. A few hundred genes find the candidates.
fn note_copies(matrix: &Array2<f64>, samples: &[String], notes: &mut Notes) {
    const FEWEST_GENES: usize = 10;
    let mut hashes = vec![0_u64; samples.len()];
    for row in matrix.axis_iter(Axis(0)).step_by(1 + matrix.nrows() / 300) {
        for (hash, value) in hashes.iter_mut().zip(row) {
            *hash = (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let bits = |sample: usize| matrix.column(sample).into_iter().map(|value| value.to_bits());
    let is_varied = |sample: usize| bits(sample).zip(bits(sample).skip(1)).filter(|(a, b)| a != b).nth(FEWEST_GENES);
    let mut firsts = FxHashMap::default();
    let mut copies = Vec::new();
    for (sample, hash) in hashes.into_iter().enumerate() {
        let first = *firsts.entry(hash).or_insert(sample);
        if first != sample && bits(first).eq(bits(sample)) && is_varied(sample).is_some() {
            copies.push(format!("{} of {}", samples[sample], samples[first]));
        }
    }
    if !copies.is_empty() {
        notes.warn(format!(
            "Some samples are identical copies of others: {}. Copies make p-values too small. Correct the table, or \
             leave them out.",
            listed(copies)
        ));
    }
}
