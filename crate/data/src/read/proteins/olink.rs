//! Olink's controls, and its wide export: rows that describe the assays, a row for each sample, and then a footer.

use setwise_report::{
    Notes, Result,
    words::{count, listed},
};

use super::{
    Sheet,
    rows::{Excluded, Measure, Protein, Proteins},
    value,
};
use crate::{
    limits,
    table::{
        Row,
        names::{self, Names},
    },
};

/// The rows under the samples.
const FOOTER: Names = Names(
    "lod maxlod platelod missingdatafreq missingfreq normalization normalisation assaywarning lloq uloq lowestquantifiablelevel",
);

/// The assays of a wide export.
pub(super) struct Assays {
    columns: Vec<usize>,
    /// For each, its name, its accession and its OlinkID.
    names: Vec<[String; 3]>,
    first_line: u64,
}

impl Assays {
    pub fn find(rows: &[Row]) -> Option<Self> {
        const HEADERS: Names = Names("panel assay uniprotid uniprot olinkid unit");
        let headers: Vec<&Row> = rows.iter().take(10).filter(|row| HEADERS.has(row.cell(0))).collect();
        let named = |names: &'static str| headers.iter().find(|row| Names(names).has(row.cell(0)));
        let (assays, ids) = (named("assay")?, named("olinkid")?);
        // Plates and quality flags have columns too, but no OlinkID.
        let columns: Vec<usize> = (1..ids.cells.len()).filter(|&column| ids.cell(column).starts_with("OID")).collect();
        let names = |&column: &usize| {
            let accession = named("uniprotid uniprot").map_or("", |row| row.cell(column));
            [assays.cell(column), accession, ids.cell(column)].map(String::from)
        };
        let names = columns.iter().map(names).collect();
        (!columns.is_empty()).then_some(Self { columns, names, first_line: headers.last()?.line + 1 })
    }

    pub(super) fn read(&self, sheet: &Sheet, notes: &mut Notes) -> Result<Proteins> {
        let notation = sheet.frame.notation(&self.columns, notes)?;
        let mut proteins = Proteins::new(Measure::Npx);
        for [assay, accession, id] in &self.names {
            let mut protein = Protein::new(assay, accession);
            describe_assay(&mut protein, id, "");
            proteins.push(protein)?;
        }
        let [mut controls, mut footer] = [Vec::new(), Vec::new()];
        let last = self.columns.last().copied().unwrap_or(0);
        sheet.for_each_row(self.first_line, last, &mut |cells| {
            let sample = cells[0].to_owned();
            if FOOTER.has(&sample) || sample.is_empty() {
                footer.push(sample);
            } else if is_control_sample(&sample, "") {
                controls.push(sample);
            } else {
                proteins.samples.push(sample);
                limits::DENSE_VALUES.check(2 * proteins.samples.len() as u64 * self.columns.len() as u64)?;
                for (protein, &column) in proteins.rows.iter_mut().zip(&self.columns) {
                    protein.values.push(value(notation, cells, column)?);
                }
            }
            Ok(())
        })?;
        if !footer.is_empty() {
            let names = footer.iter().map(|name| if name.is_empty() { "one with no name" } else { name });
            notes.info(format!("These rows are not samples, and were left out: {}.", listed(names)));
        }
        note_control_samples(&controls, notes);
        Ok(proteins)
    }
}

/// Whether a sample is one of Olink's own: by its type, or by the names that Olink's software gives.
pub(super) fn is_control_sample(name: &str, kind: &str) -> bool {
    const NAMES: [&str; 7] = [
        "CONTROL_SAMPLE",
        "SAMPLE_CONTROL",
        "NEG_CTRL",
        "NEGATIVE_CONTROL",
        "PLATE_CTRL",
        "PLATE_CONTROL",
        "CONTROL SAMPLE",
    ];
    if kind.is_empty() || kind.eq_ignore_ascii_case("sample") {
        return kind.is_empty() && NAMES.iter().any(|start| name.starts_with(start));
    }
    // A column of this name may also be the user's own, with values such as "plasma" and "Control".
    kind == "CONTROL" || ["samplecontrol", "negativecontrol", "platecontrol"].contains(&names::key(kind).as_str())
}

/// Marks a control assay. The OlinkID names an assay whose protein is on another panel too.
pub(super) fn describe_assay(protein: &mut Protein, olink_id: &str, kind: &str) {
    let is_control = |text: &str| {
        names::words(text).any(|word| word.eq_ignore_ascii_case("control") || word == "Ctrl" || word == "ctrl")
    };
    if is_control(&protein.gene) || is_control(kind) {
        protein.excluded = Some(Excluded::ControlAssay);
    }
    protein.own_name = olink_id.into();
}

pub(super) fn note_control_samples(controls: &[String], notes: &mut Notes) {
    if !controls.is_empty() {
        notes.info(format!("Left out {} of Olink's: {}.", count(controls.len(), "control sample"), listed(controls)));
    }
}
