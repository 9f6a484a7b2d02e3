//! Tables with a row for each protein in each sample, as Spectronaut and Olink write them.

use setwise_report::{Error, Notes, Result};

use super::{
    Naming, Sheet, cell, olink, put_chosen_first,
    rows::{Measure, Protein, Proteins},
    run_name, value,
};
use crate::{
    Corrections,
    interner::Interner,
    limits,
    table::{Frame, names::Names, quoted},
};

pub(super) struct Columns {
    pub naming: Naming,
    measure: Measure,
    /// What tells one protein from another.
    key: usize,
    sample: usize,
    value: usize,
}

/// The program, its measures with the one in use first, and the columns.
pub(super) fn recognise(
    frame: &Frame,
    corrections: &Corrections,
) -> Result<Option<(&'static str, Vec<String>, Columns)>> {
    let find = |names: &'static str| frame.find(Names(names));
    let (program, measure, [samples, keys, genes, accessions, values]) = if find("npx").is_some() {
        (
            "Olink",
            Measure::Npx,
            ["sampleid", "olinkid assay", "assay", "uniprot uniprotid", "npx pcnormalizednpx extnpx"],
        )
    } else {
        let groups = "pgproteingroups pgproteinaccessions pguniprotids";
        let keys = "pgproteingroups pgproteinaccessions pguniprotids pggenes";
        (
            "Spectronaut",
            Measure::Intensity,
            ["rfilename rlabel", keys, "pggenes", groups, "pgquantity pgms2quantity pgms1quantity"],
        )
    };
    let mut titles: Vec<String> = values.split(' ').filter_map(find).map(|column| frame.title(column)).collect();
    let (Some(sample), Some(key), false) = (find(samples), find(keys), titles.is_empty()) else { return Ok(None) };
    put_chosen_first(&mut titles, String::as_str, corrections)?;
    let value = frame.chosen(titles.first())?.unwrap_or_default();
    let naming = Naming::new(frame, Names(genes), Names(accessions), corrections)?;
    Ok(Some((program, titles, Columns { naming, measure, key, sample, value })))
}

impl Columns {
    pub fn read(&self, sheet: &Sheet, notes: &mut Notes) -> Result<Proteins> {
        let frame = &sheet.frame;
        let notation = frame.notation(&[self.value], notes)?;
        let [sample_type, assay_type] = ["sampletype", "assaytype"].map(|name| frame.find(Names(name)));
        let is_olink = self.measure == Measure::Npx;
        let mut proteins = Proteins::new(self.measure);
        let [mut keys, mut samples, mut controls] = [(); 3].map(|()| Interner::default());
        sheet.for_each_row(sheet.first_line(), self.key.max(self.sample).max(self.value), &mut |cells| {
            let (key, sample) = (cells[self.key], cells[self.sample]);
            if is_olink && olink::is_control_sample(sample, cell(cells, sample_type)) {
                controls.index(sample);
                return Ok(());
            }
            let row = keys.index(key) as usize;
            if row == proteins.rows.len() {
                let mut protein = Protein::new(cell(cells, self.naming.gene), cell(cells, self.naming.accession));
                if is_olink {
                    olink::describe_assay(&mut protein, key, cell(cells, assay_type));
                }
                proteins.rows.push(protein);
            }
            let column = samples.index(if is_olink { sample } else { run_name(sample) }) as usize;
            limits::ROWS.check(row as u64)?;
            limits::DENSE_VALUES.check(2 * (row as u64 + 1) * (column as u64 + 1))?;
            let values = &mut proteins.rows[row].values;
            values.resize(values.len().max(column + 1), f64::NAN);
            let found = value(notation, cells, self.value)?;
            // A report of precursors repeats the value of their protein.
            if values[column].is_nan() {
                values[column] = found;
            } else if !found.is_nan() && found != values[column] {
                let cause = format!("{} has a second, different value for {}.", quoted(sample), quoted(key));
                return Err(Error::new(cause, "Give each sample a name of its own, also where it was measured twice."));
            }
            Ok(())
        })?;
        olink::note_control_samples(&controls.into_names(), notes);
        proteins.samples = samples.into_names();
        limits::DENSE_VALUES.check(2 * proteins.rows.len() as u64 * proteins.samples.len() as u64)?;
        proteins.rows.iter_mut().for_each(|protein| protein.values.resize(proteins.samples.len(), f64::NAN));
        Ok(proteins)
    }
}
