//! What the page knows of the samples. With 50,000 cells this is slow to work out, so it is kept apart from the forms.

use std::sync::Arc;

use setwise_data::{DesignSpec, SampleSheet, Survey};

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
        let propose = if survey.has_cells { design::propose_for_cells } else { design::propose };
        // An outcome is for survival analysis, and is never the proposed comparison.
        let propose = |sheet: &SampleSheet| {
            let columns = sheet.columns.iter().filter(|column| !is_outcome(&survey.follow_up, &column.name));
            propose(&SampleSheet { samples: Vec::new(), columns: columns.cloned().collect() })
        };
        let mut proposed = propose(&sheet);
        // The sheet's own columns come before those made on the page.
        if sheet.columns[survey.sheet.columns.len()..].iter().any(|made| proposed.variable.as_ref() == Some(&made.name))
        {
            proposed = Some(propose(&survey.sheet)).filter(|own| own.variable.is_some()).unwrap_or(proposed);
        }
        Self { proposed, sheet: Arc::new(sheet) }
    }
}

/// Whether a column is one of the times or events of a [`Survey::follow_up`].
pub(crate) fn is_outcome(follow_up: &[(String, Option<String>)], column: &str) -> bool {
    follow_up.iter().any(|(time, event)| time == column || event.as_deref() == Some(column))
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

/// The sheet with those labels in it. A column that names none of its samples is not added.
pub(crate) fn labelled(sheet: &SampleSheet, labels: &Labels) -> SampleSheet {
    sheet.clone().labelled(&labels_for(&sheet.samples, labels))
}
