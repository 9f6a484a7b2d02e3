//! Gathers parsed rows into a dense matrix, and joins several files by gene.

use ndarray::Array2;
use rustc_hash::FxHashMap;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};
use smol_str::SmolStr;

use super::{ExpressionFile, layout::Layout, rows::Rows};
use crate::{
    Corrections, Expression, SampleSheet, Setting, SheetColumn, limits,
    read::sheet,
    table::{first_repeat, number::is_blank},
};

pub(super) struct Dense {
    layouts: Vec<Layout>,
    sheet: Vec<SheetColumn>,
    /// The file being read, and its rows so far.
    current: usize,
    rows: Rows,
    /// The files before it, with their values sample by sample.
    joined: Option<File>,
    missing: usize,
    infinite: usize,
}

/// The content of a file.
struct File {
    genes: Vec<SmolStr>,
    other_ids: Vec<SmolStr>,
    samples: Vec<String>,
    values: Vec<f64>,
    /// Whether `values` go sample by sample rather than gene by gene.
    by_sample: bool,
}

impl File {
    fn matrix(&mut self) -> Array2<f64> {
        let (genes, samples) = (self.genes.len(), self.samples.len());
        let shape = if self.by_sample { (samples, genes) } else { (genes, samples) };
        let matrix = Array2::from_shape_vec(shape, std::mem::take(&mut self.values)).expect("every row is complete");
        if self.by_sample { matrix.reversed_axes() } else { matrix }
    }
}

impl Dense {
    pub fn new(layouts: Vec<Layout>, sheet: Vec<SheetColumn>) -> Self {
        Self { layouts, sheet, current: 0, rows: Rows::default(), joined: None, missing: 0, infinite: 0 }
    }

    pub fn file_name(&self, part: usize) -> &str {
        self.layouts[part].source.name()
    }

    /// Adds rows that end `share` of the way through their file. That foretells the size, so room is made just once.
    pub fn push(&mut self, part: usize, share: f64, rows: Rows, notes: &mut Notes) -> Result<()> {
        if part != self.current {
            self.join(notes)?;
            self.current = part;
        }
        let values = &mut self.rows.values;
        let needed = values.len() + rows.values.len();
        let foretold = needed as f64 / share.max(1e-6);
        limits::DENSE_VALUES.check((needed as u64).max((0.75 * foretold) as u64))?;
        limits::ROWS.check((self.rows.ids.len() + rows.ids.len()) as u64)?;
        if needed > values.capacity() {
            let room = if share < 1.0 { (1.1 * foretold).min(limits::DENSE_VALUES.most() as f64) as usize } else { 0 };
            limits::reserve(values, room.max(needed) - values.len())?;
        }
        values.extend_from_slice(&rows.values);
        self.rows.ids.extend(rows.ids);
        self.rows.texts.extend(rows.texts);
        self.rows.summaries.extend(rows.summaries);
        self.missing += rows.missing;
        self.infinite += rows.infinite;
        Ok(())
    }

    /// Takes the rows of the current file, which is complete.
    fn take_file(&mut self, notes: &mut Notes) -> Result<File> {
        let (layout, mut rows) = (&self.layouts[self.current], std::mem::take(&mut self.rows));
        rows.summaries.retain(|name| !name.contains("EWEIGHT") && !name.contains("EORDER"));
        if !rows.summaries.is_empty() {
            notes.info(format!(
                "These summary rows and remarks are not genes and were left out: {}.",
                listed(&rows.summaries)
            ));
        }
        note_declared_size(layout, rows.ids.len(), notes);
        drop_unnamed(&mut rows, layout, notes);
        if rows.ids.is_empty() {
            let remedy = format!("Check the file, or choose another {}.", Setting::IdColumn);
            return Err(Error::new("No row has both an identifier and values.", remedy).in_file(layout.source.name()));
        }
        let (names, values) = (layout.names.clone(), rows.values);
        if !layout.samples_in_rows {
            return Ok(File { genes: rows.ids, other_ids: rows.texts, samples: names, values, by_sample: false });
        }
        if self.layouts.len() == 1 {
            let column = |(index, name): (usize, &String)| {
                let cells = rows.texts.iter().skip(index).step_by(layout.text_names.len()).map(SmolStr::as_str);
                sheet::column(name.clone(), cells, &Corrections::default(), notes)
            };
            self.sheet = layout.text_names.iter().enumerate().map(column).collect();
        }
        let genes = names.into_iter().map(SmolStr::from).collect();
        Ok(File { genes, other_ids: Vec::new(), samples: strings(rows.ids), values, by_sample: true })
    }

    /// Adds the current file's samples to those before. Every file must have the same genes, in any order.
    fn join(&mut self, notes: &mut Notes) -> Result<()> {
        let mut file = self.take_file(notes)?;
        let matrix = file.matrix();
        let joined = self.joined.get_or_insert_with(|| File {
            genes: file.genes.clone(),
            other_ids: std::mem::take(&mut file.other_ids),
            samples: Vec::new(),
            values: Vec::new(),
            by_sample: true,
        });
        let order = align(&joined.genes, &file.genes, self.layouts[0].source.name())
            .map_err(|error| error.in_file(self.layouts[self.current].source.name()))?;
        let foretold = (joined.values.len() + matrix.len() * (self.layouts.len() - self.current)) as u64;
        if joined.values.len() + matrix.len() > joined.values.capacity() {
            limits::DENSE_VALUES.check(foretold)?;
            let more = foretold as usize - joined.values.len();
            limits::reserve(&mut joined.values, more)?;
        }
        for column in matrix.columns() {
            joined.values.extend(order.iter().map(|&row| column[row]));
        }
        joined.samples.append(&mut file.samples);
        Ok(())
    }

    pub fn finish(mut self, notes: &mut Notes) -> Result<ExpressionFile> {
        let mut file = if self.layouts.len() == 1 {
            self.take_file(notes)?
        } else {
            self.join(notes)?;
            self.joined.take().expect("a file was just joined")
        };
        if self.missing > 0 {
            notes.info(format!("The matrix has {}.", count(self.missing, "missing value")));
        }
        if self.infinite > 0 {
            notes.warn(format!(
                "The matrix has {}, read as missing. The log of zero is -Inf: add 1 before taking logs.",
                count(self.infinite, "infinite value")
            ));
        }
        file.values.shrink_to_fit();
        let matrix = file.matrix();
        let sheet =
            (!self.sheet.is_empty()).then(|| SampleSheet { samples: file.samples.clone(), columns: self.sheet });
        let expression = Expression::new(strings(file.genes), file.samples, matrix);
        Ok(ExpressionFile::new(expression, sheet, strings(file.other_ids)))
    }
}

fn strings(names: Vec<SmolStr>) -> Vec<String> {
    names.into_iter().map(String::from).collect()
}

fn note_declared_size(layout: &Layout, rows: usize, notes: &mut Notes) {
    if let Some(declared) = layout.declared.filter(|&declared| declared != (rows, layout.names.len())) {
        notes.warn(format!(
            "The {} file declares {} rows and {} samples, but has {} and {}. Check that nothing was lost.",
            layout.format,
            grouped(declared.0),
            grouped(declared.1),
            grouped(rows),
            grouped(layout.names.len())
        ));
    }
}

/// Gives a row with no identifier its second one, or else leaves it out.
#[inline(never)]
fn drop_unnamed(rows: &mut Rows, layout: &Layout, notes: &mut Notes) {
    let (values, texts) = (layout.names.len(), layout.text_names.len());
    let (mut kept, mut renamed) = (0, 0);
    for row in 0..rows.ids.len() {
        if is_blank(&rows.ids[row]) {
            if layout.samples_in_rows || texts == 0 || is_blank(&rows.texts[row]) {
                continue;
            }
            rows.ids[row] = rows.texts[row].clone();
            renamed += 1;
        }
        if kept < row {
            rows.ids.swap(kept, row);
            rows.values.copy_within(row * values..(row + 1) * values, kept * values);
            (0..texts).for_each(|text| rows.texts.swap(kept * texts + text, row * texts + text));
        }
        kept += 1;
    }
    if renamed > 0 {
        notes.info(format!(
            "The column {} names {} with no other identifier.",
            layout.text_names[0],
            count(renamed, "row")
        ));
    }
    if kept < rows.ids.len() {
        notes.warn(format!("Left out {} with no identifier.", count(rows.ids.len() - kept, "row")));
    }
    rows.ids.truncate(kept);
    rows.values.truncate(kept * values);
    rows.texts.truncate(kept * texts);
}

/// The index of each `wanted` gene among `genes`.
fn align(wanted: &[SmolStr], genes: &[SmolStr], first_file: &str) -> Result<Vec<usize>> {
    if wanted == genes {
        return Ok((0..genes.len()).collect());
    }
    let indices: FxHashMap<&str, usize> = genes.iter().map(SmolStr::as_str).zip(0..).collect();
    let distinct = indices.len() == genes.len() && first_repeat(wanted.iter().map(SmolStr::as_str)).is_none();
    let order: Option<Vec<usize>> = wanted.iter().map(|gene| indices.get(gene.as_str()).copied()).collect();
    order.filter(|_| distinct && wanted.len() == genes.len()).ok_or_else(|| {
        let lacking = wanted.iter().find(|gene| !indices.contains_key(gene.as_str()));
        let lacking = lacking.map_or(String::new(), |gene| format!(", and it lacks {gene}"));
        Error::new(
            format!(
                "Its {} are not the {} of {first_file}{lacking}.",
                count(genes.len(), "gene"),
                grouped(wanted.len())
            ),
            "Give only complete files that were made with the same annotation.",
        )
    })
}
