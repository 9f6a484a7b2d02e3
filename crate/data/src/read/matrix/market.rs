//! Matrix Market files with their lists of genes and barcodes, as 10x Genomics' Cell Ranger writes them.

use std::sync::Arc;

use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};

use super::{
    ExpressionFile,
    chunks::{Parser, Part},
    entries::{Entries, EntryParser},
};
use crate::{
    Corrections, Expression, Source, Sparse, SparseBuilder, Values, limits,
    read::naming,
    source::base_name,
    table::{Row, Table, line_ends, names},
    text::{Extent, Text},
};

const TRIPLE: &str = "Give matrix.mtx together with its features.tsv (or genes.tsv) and barcodes.tsv.";

pub(crate) fn is_market(text: &str) -> bool {
    text.get(..14).is_some_and(|start| start.eq_ignore_ascii_case("%%MatrixMarket"))
}

/// A sparse matrix as its entries arrive.
pub(super) struct Market {
    pub file: String,
    features: Vec<Row>,
    id_column: usize,
    samples: Vec<String>,
    declared: u64,
    seen: u64,
    blocks: Vec<Entries>,
}

/// Opens the Matrix Market file at `index` among `sources`, whose head is given.
pub(super) fn open(
    head: &Text,
    index: usize,
    sources: &[Source],
    corrections: &Corrections,
    notes: &mut Notes,
) -> Result<(Part, Market)> {
    let ([rows, columns, declared], first_line) = read_header(&head.text)?;
    limits::SPARSE_VALUES.check(declared)?;
    let mut others: Vec<&Source> =
        sources.iter().enumerate().filter(|&(at, _)| at != index).map(|(_, source)| source).collect();
    if others.len() != 2 {
        return Err(Error::new("A Matrix Market file does not name its genes and cells.", TRIPLE));
    }
    let read = |source: &Source, notes: &mut Notes| {
        naming(source, || Table::read(source, &Corrections::default(), Extent::Whole, notes).map(|table| table.rows))
    };
    others.sort_by_key(|source| {
        ["barcode", "cell", "sample", "col"].iter().any(|word| base_name(source.name()).to_lowercase().contains(word))
    });
    let (mut features, mut barcodes) = (read(others[0], notes)?, read(others[1], notes)?);
    let evident = |rows: &[Row]| rows.iter().take(500).filter(|row| row.filled().any(names::is_evident_gene)).count();
    if evident(&barcodes) > evident(&features) {
        std::mem::swap(&mut features, &mut barcodes);
    }
    // Either list may start with a header.
    let fits = |list: &[Row], size: u64| [size, size.saturating_add(1)].contains(&(list.len() as u64));
    let genes_in_columns = !(fits(&features, rows) && fits(&barcodes, columns));
    let (genes, samples) = if genes_in_columns { (columns, rows) } else { (rows, columns) };
    if !fits(&features, genes) || !fits(&barcodes, samples) || genes == 0 || samples == 0 {
        let lists = format!("{} and {}", count(features.len(), "gene"), count(barcodes.len(), "barcode"));
        return Err(Error::new(format!("The matrix is {rows} by {columns}, but its lists have {lists}."), TRIPLE));
    }
    features.drain(..features.len() - genes as usize);
    barcodes.drain(..barcodes.len() - samples as usize);
    let chosen =
        corrections.id_column.as_ref().and_then(|column| column.trim_start_matches("column ").parse::<usize>().ok());
    let market = Market {
        file: head.source.name().into(),
        id_column: chosen.map_or(usize::from(!features[0].cell(1).is_empty()), |column| usize::from(column > 1)),
        features,
        samples: barcodes.iter().map(|row| row.cell(0).to_owned()).collect(),
        declared,
        seen: 0,
        blocks: Vec::new(),
    };
    let parser = Arc::new(Parser::Entries(EntryParser { shape: (rows, columns), genes_in_columns }));
    Ok((Part { source: head.source.clone(), parser, first_line }, market))
}

/// The numbers of rows, columns and entries, and the line of the first entry.
fn read_header(text: &str) -> Result<([u64; 3], u64)> {
    let banner = text.split(['\n', '\r']).next().unwrap_or("").to_lowercase();
    if !banner.contains("coordinate")
        || !banner.contains("general")
        || banner.contains("pattern")
        || banner.contains("complex")
    {
        let remedy = "Export it as a general coordinate matrix of numbers, as Cell Ranger and writeMM() do.";
        return Err(Error::new("This kind of Matrix Market file cannot be read.", remedy).at_line(1));
    }
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        if !line.starts_with('%') && !line.trim().is_empty() {
            let sizes: Vec<u64> = line.split_whitespace().map_while(|size| size.parse().ok()).collect();
            let Ok(sizes) = sizes.try_into() else { break };
            return Ok((sizes, line_ends(&text.as_bytes()[..start]) + 2));
        }
        start += line.len();
    }
    Err(Error::new("The line with the numbers of rows, columns and entries is missing.", "Export the matrix again."))
}

impl Market {
    pub fn push(&mut self, entries: Entries) -> Result<()> {
        self.seen += entries.genes.len() as u64;
        self.blocks.push(entries);
        if self.seen > self.declared { Err(self.miscounted("more")) } else { Ok(()) }
    }

    fn miscounted(&self, found: &str) -> Error {
        let cause =
            format!("The file declares {} entries but has {found}: it is damaged or incomplete.", self.declared);
        Error::new(cause, "Download or export it again.")
    }

    pub fn finish(self, notes: &mut Notes) -> Result<ExpressionFile> {
        if self.seen < self.declared {
            return Err(self.miscounted(&grouped(self.seen as usize)));
        }
        let kept = are_genes(&self.features.iter().map(|row| row.cell(2)).collect::<Vec<_>>(), notes);
        let genes: Vec<_> = self.features.iter().zip(&kept).filter(|&(_, &kept)| kept).collect();
        let column = |column: usize| genes.iter().map(|(row, _)| row.cell(column).to_owned()).collect();
        let values = Values::Sparse(compress(self.blocks, &kept)?);
        let expression =
            Expression { genes: column(self.id_column), samples: self.samples, values, scale: Default::default() };
        Ok(ExpressionFile::new(expression, None, column(1 - self.id_column)))
    }
}

/// Which features are genes, going by their `kinds`. An antibody is often named like its gene.
pub fn are_genes(kinds: &[&str], notes: &mut Notes) -> Vec<bool> {
    let is_gene = |kind: &&str| ["Gene Expression", "GEX"].contains(kind);
    let is_typed = kinds.iter().any(is_gene);
    let others: Vec<&str> = kinds.iter().copied().filter(|kind| is_typed && !is_gene(kind)).collect();
    if !others.is_empty() {
        let names = listed(others.iter().collect::<std::collections::BTreeSet<_>>());
        notes.info(format!("Left out {} of another kind than genes: {names}.", count(others.len(), "feature")));
    }
    kinds.iter().map(|kind| !is_typed || is_gene(kind)).collect()
}

/// Sorts the entries of the genes that are `kept` into rows.
fn compress(blocks: Vec<Entries>, kept: &[bool]) -> Result<Sparse> {
    let mut lengths = vec![0; kept.len()];
    blocks.iter().for_each(|block| block.count_genes(&mut lengths));
    let mut builder =
        SparseBuilder::new(lengths.into_iter().zip(kept).filter_map(|(length, &kept)| kept.then_some(length)))?;
    let mut numbers = 0..;
    let rows: Vec<Option<usize>> = kept.iter().map(|&kept| kept.then(|| numbers.next()).flatten()).collect();
    blocks.into_iter().for_each(|block| block.add_to(&mut builder, &rows));
    sorted(builder.finish())
}

/// The matrix with each row's entries in the order of their columns.
pub(super) fn sorted(mut sparse: Sparse) -> Result<Sparse> {
    for row in sparse.starts.windows(2) {
        sort_row(&mut sparse.columns[row[0]..row[1]], &mut sparse.values[row[0]..row[1]])?;
    }
    Ok(sparse)
}

#[inline(never)]
fn sort_row(columns: &mut [u32], values: &mut [f64]) -> Result<()> {
    if !columns.is_sorted() {
        let mut entries: Vec<(u32, f64)> = columns.iter().copied().zip(values.iter().copied()).collect();
        entries.sort_unstable_by_key(|&(column, _)| column);
        entries.into_iter().enumerate().for_each(|(index, entry)| (columns[index], values[index]) = entry);
    }
    if columns.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Error::new("The file gives two values for one gene in one cell.", "Export the matrix again."));
    }
    Ok(())
}
