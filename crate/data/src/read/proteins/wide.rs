//! Tables with a row for each protein and a column for each sample.

use setwise_report::{Error, Notes, Result};

use super::{
    Naming, Sheet, cell,
    headers::{self, Program},
    put_chosen_first,
    rows::{Measure, Protein, Proteins},
    value,
};
use crate::{
    Corrections,
    table::{Frame, first_repeat, names::Names},
};

pub(super) struct Columns {
    pub naming: Naming,
    pub samples: Vec<String>,
    values: Vec<usize>,
}

/// The table's measures with the one in use first, and that one's columns.
pub(super) fn choose(frame: &Frame, program: &Program, corrections: &Corrections) -> Result<(Vec<String>, Columns)> {
    let mut measures: Vec<(&str, Vec<(usize, String)>)> = program
        .measures
        .iter()
        .map(|&measure| (measure, program.columns(frame, measure)))
        .filter(|measure| !measure.1.is_empty())
        .collect();
    let columns = if program.measures.is_empty() {
        headers::runs(frame)
    } else {
        put_chosen_first(&mut measures, |measure| measure.0, corrections)?;
        measures.first().map(|measure| measure.1.clone()).unwrap_or_default()
    };
    if columns.is_empty() {
        let cause =
            format!("This {} table has no intensities of single samples. Spectral counts are not used.", program.name);
        return Err(Error::new(cause, "Run the program with quantification, and give its table of proteins."));
    }
    let (values, mut samples): (Vec<usize>, Vec<String>) = columns.into_iter().unzip();
    if program.name == "Proteome Discoverer" {
        samples = headers::shorten_discoverer_samples(&samples);
    } else if first_repeat(samples.iter().map(String::as_str)).is_some() {
        // Runs of one name lie in different folders.
        samples = values.iter().map(|&column| frame.title(column)).collect();
    }
    let naming = Naming::new(frame, program.genes, program.accessions, corrections)?;
    Ok((measures.iter().map(|measure| measure.0.to_owned()).collect(), Columns { naming, samples, values }))
}

impl Columns {
    pub fn read(&self, sheet: &Sheet, notes: &mut Notes) -> Result<Proteins> {
        let frame = &sheet.frame;
        let notation = frame.notation(&self.values, notes)?;
        let [reverse, contaminant, by_site, full_name] = [
            "reverse creverse decoy",
            "potentialcontaminant contaminant cpotentialcontaminant",
            "onlyidentifiedbysite conlyidentifiedbysite",
            "protein",
        ]
        .map(|names| frame.find(Names(names)));
        let mut proteins = Proteins::new(Measure::Intensity);
        proteins.samples.clone_from(&self.samples);
        sheet.for_each_row(sheet.first_line(), self.values.last().copied().unwrap_or(0), &mut |cells| {
            let is_marked = |column| ["+", "TRUE", "True", "true"].contains(&cell(cells, column));
            let mut protein = Protein::new(cell(cells, self.naming.gene), cell(cells, self.naming.accession));
            protein.mark_by_prefix(cell(cells, full_name));
            protein.mark([reverse, contaminant, by_site].map(is_marked));
            protein.values = self.values.iter().map(|&column| value(notation, cells, column)).collect::<Result<_>>()?;
            proteins.push(protein)
        })?;
        Ok(proteins)
    }
}
