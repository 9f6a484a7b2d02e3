//! What the page knows of the samples. With 50,000 cells this is slow to work out, so it is kept apart from the forms.

use std::sync::Arc;

use setwise_data::{DesignSpec, SampleSheet, SheetColumn, Survey};

use crate::{Labels, design, workspace::map_of};

/// The sheet as an analysis will see it, and the comparison that it suggests.
#[derive(Debug, PartialEq)]
pub struct Samples {
    pub(crate) sheet: Arc<SampleSheet>,
    pub(crate) proposed: DesignSpec,
}

impl Samples {
    /// From the sheet in the user's files, and the labels made on the page.
    pub fn new(survey: &Survey, labels: &Labels) -> Self {
        let sheet = labelled(&survey.sheet, labels);
        let proposed = if survey.has_cells { design::propose_for_cells(&sheet) } else { design::propose(&sheet) };
        Self { proposed, sheet: Arc::new(sheet) }
    }
}

/// Those of the labels that name one of `samples`.
pub(crate) fn labels_for(samples: &[String], labels: &Labels) -> Labels {
    let columns = labels.iter().map(|(column, values)| {
        (
            column.clone(),
            map_of(samples.iter().filter_map(|sample| Some((sample.clone(), values.get(sample)?.clone())))),
        )
    });
    map_of(columns.filter(|(_, values)| !values.is_empty()))
}

/// The sheet with these labels in it.
pub(crate) fn labelled(sheet: &SampleSheet, labels: &Labels) -> SampleSheet {
    let mut sheet = sheet.clone();
    for (name, labels) in labels_for(&sheet.samples, labels) {
        let index = sheet.columns.iter().position(|column| column.name == name).unwrap_or_else(|| {
            sheet.columns.push(SheetColumn { name, values: vec![None; sheet.samples.len()].into() });
            sheet.columns.len() - 1
        });
        let values = sheet.columns[index].values.iter().zip(&sheet.samples);
        sheet.columns[index].values =
            values.map(|(value, sample)| labels.get(sample).unwrap_or(value).clone()).collect();
    }
    sheet
}
