//! Samples that the user paired with rows of the sheet. They take the sheet's names before any other pairing.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{Error, Notes, Result, words::listed};

use super::{SheetFile, cls, naming, pairing::pair, sheet as sheets};
use crate::{
    Corrections, SampleSheet, Setting, Source, Unpaired,
    table::{Table, first_repeat, quoted},
    text::{Extent, Text},
};

/// As [`sheet_file`], for the sheet alone.
pub fn sheet(source: &Source, corrections: &Corrections, samples: &[String], notes: &mut Notes) -> Result<SampleSheet> {
    sheet_file(source, corrections, samples, notes).map(|file| file.sheet)
}

/// Reads a sample sheet or a CLS file. `samples` are the columns of the matrix that it describes, if there is one.
pub fn sheet_file(
    source: &Source,
    corrections: &Corrections,
    samples: &[String],
    notes: &mut Notes,
) -> Result<SheetFile> {
    let renamed = renamed(samples, corrections);
    if renamed == samples {
        return sheets::sheet_file(source, corrections, samples, notes);
    }
    if let Some(name) = first_repeat(renamed.iter().map(String::as_str)) {
        let cause = format!("Two samples of the matrix are paired with the row {}.", quoted(name));
        let remedy = format!("Give each its own row under {}.", Setting::SampleNames);
        return Err(Error::new(cause, remedy).in_file(source.name()));
    }
    let mut file = sheets::sheet_file(source, corrections, &renamed, notes)?;
    let originals: FxHashMap<&String, &String> = renamed.iter().zip(samples).collect();
    let mut pairs = Vec::new();
    for name in &mut file.sheet.samples {
        if let Some(&sample) = originals.get(name).filter(|&&sample| sample != name) {
            pairs.push(format!("{sample} with {name}"));
            name.clone_from(sample);
        }
    }
    for name in file.runs.iter_mut().flatten() {
        originals.get(name).inspect(|&&sample| name.clone_from(sample));
    }
    if !pairs.is_empty() {
        notes.info(format!("These samples were paired with rows of the sheet by hand: {}.", listed(pairs)));
    }
    Ok(file)
}

/// The samples and the rows that [`sheet`] leaves without a partner.
pub fn unpaired(source: &Source, corrections: &Corrections, samples: &[String]) -> Result<Unpaired> {
    naming(source, || {
        let notes = &mut Notes::default();
        let renamed = renamed(samples, corrections);
        let worksheet = corrections.worksheet.clone().or_else(|| sheets::worksheet_of(source, &renamed, notes));
        let text = Text::read(source, &Corrections { worksheet, ..corrections.clone() }, Extent::Whole, notes)?;
        if cls::is_cls(&text.text) {
            return Ok(Unpaired::default());
        }
        let (frame, id) =
            sheets::frame(Table::parse(&text, corrections, Extent::Whole)?, corrections, &renamed, notes)?;
        if sheets::runs::find(&frame, id, corrections, &renamed, notes).is_some() {
            return Ok(Unpaired::default());
        }
        let mut seen = FxHashSet::default();
        let names: Vec<&str> = frame.column(id).filter(|name| !name.is_empty() && seen.insert(*name)).collect();
        let pairs = pair(&names, &renamed);
        let used: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
        Ok(Unpaired {
            samples: samples
                .iter()
                .zip(&pairs)
                .filter(|(_, row)| row.is_none())
                .map(|(name, _)| name.clone())
                .collect(),
            rows: (0..names.len()).filter(|row| !used.contains(row)).map(|row| names[row].to_owned()).collect(),
        })
    })
}

/// How many of `samples` have a partner among `names`, which are distinct.
pub(crate) fn count_paired(names: &[String], samples: &[String], corrections: &Corrections) -> usize {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    pair(&names, &renamed(samples, corrections)).iter().flatten().count()
}

fn renamed(samples: &[String], corrections: &Corrections) -> Vec<String> {
    samples.iter().map(|sample| corrections.sample_names.get(sample).unwrap_or(sample).clone()).collect()
}
