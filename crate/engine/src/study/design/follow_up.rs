//! A design's outcome: reading its two columns, and keeping follow-up times out of tests that ignore censoring.

mod events;
mod recognise;

use serde_json::json;
use setwise_data::{ColumnType, OutcomeSpec, SampleSheet, SheetColumn};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::survival::FollowUp;

pub(crate) use self::recognise::{offered, unit_of};
use super::{Design, DesignSpec};
use crate::study::cohort::sheet_column;

/// Whether a cell of a clinical table says that its value is not known.
fn is_unknown(value: &str) -> bool {
    let spellings = ["not reported", "unknown", "not available", "not applicable", "'--", "--"];
    (value.starts_with('[') && value.ends_with(']')) || spellings.iter().any(|own| own.eq_ignore_ascii_case(value))
}

/// The column, in which such cells are missing.
fn known(column: &SheetColumn) -> SheetColumn {
    let values = column.values.iter().map(|value| value.clone().filter(|value| !is_unknown(value)));
    SheetColumn { name: column.name.clone(), values: values.collect() }
}

/// The sheet as a survival analysis reads it, and the outcome with its events named.
pub(crate) fn settle(
    sheet: &SampleSheet,
    spec: &DesignSpec,
    outcome: &OutcomeSpec,
    notes: &mut Notes,
) -> Result<(SampleSheet, OutcomeSpec)> {
    let mut time = known(sheet_column(sheet, &outcome.time)?);
    let event = known(sheet_column(sheet, &outcome.event)?);
    let mut adjusted = spec.covariates.iter().chain(&spec.pair).filter_map(|name| sheet_column(sheet, name).ok());
    if time.name == event.name || adjusted.any(|column| [&time.name, &event.name].contains(&&column.name)) {
        let cause = format!("The design uses {} or {} twice.", time.name, event.name);
        return Err(Error::new(cause, "Give the time and the event a column each, and adjust for neither."));
    }
    let levels = events::levels(&event, &outcome.event_value, notes)?;
    let has_event = |sample: usize| event.values[sample].as_ref().is_some_and(|value| levels.contains(value));
    if let Some([death, contact]) = recognise::split_times(sheet, &time.name, &event) {
        notes.info(format!("The time is {} for those who died, and {} for the others.", death.name, contact.name));
        let source = |sample: usize| if has_event(sample) { &death } else { &contact };
        time.values = (0..sheet.samples.len()).map(|sample| source(sample).values[sample].clone()).collect();
    }
    check_times(&time, &sheet.samples)?;

    let settled = OutcomeSpec { time: time.name.clone(), event: event.name.clone(), event_value: json!(levels) };
    // A few unknown ages must not make a category of every age.
    let amounts = spec.covariates.iter().filter_map(|name| sheet_column(sheet, name).ok()).map(known);
    let mut read = sheet.clone();
    for column in amounts.filter(|column| column.numbers().is_some()).chain([time, event]) {
        read.columns.iter_mut().filter(|own| own.name == column.name).for_each(|own| own.clone_from(&column));
    }
    Ok((read, settled))
}

fn check_times(time: &SheetColumn, samples: &[String]) -> Result<()> {
    for (value, sample) in time.values.iter().zip(samples).filter_map(|(value, sample)| Some((value.as_ref()?, sample)))
    {
        let fault = match value.parse::<f64>() {
            Ok(number) if number < 0.0 => "negative",
            Ok(number) if number.is_finite() => continue,
            _ => "not a number",
        };
        return Err(Error::new(
            format!("The time of {sample} in {} is {fault}: {value:?}.", time.name),
            "Give the time from the start of follow-up to the event or the last contact, or leave the cell empty.",
        ));
    }
    Ok(())
}

/// The outcomes of the design's samples, from a settled sheet and outcome.
pub(crate) fn read(sheet: &SampleSheet, outcome: &OutcomeSpec, design: &Design) -> Result<FollowUp> {
    let times = sheet_column(sheet, &outcome.time)?.numbers().unwrap_or_default();
    let event = sheet_column(sheet, &outcome.event)?;
    let levels = outcome.event_value.as_array().map_or(&[][..], Vec::as_slice);
    let has_event = |&sample: &usize| levels.iter().any(|level| level.as_str() == event.values[sample].as_deref());
    Ok(FollowUp {
        times: design.gather(&times).into_iter().map(f64::abs).collect(),
        events: design.samples.iter().map(has_event).collect(),
        strata: design.model.blocks.clone(),
    })
}

/// Refuses if the `samples` of one subject differ in a column of the outcome.
pub(super) fn check_subject(columns: &[&SheetColumn], subject: &str, samples: &[usize]) -> Result<()> {
    for column in columns {
        let own = SheetColumn {
            name: String::new(),
            values: samples.iter().map(|&sample| column.values[sample].clone()).collect(),
        };
        let levels = own.levels();
        if levels.len() > 1 {
            return Err(Error::new(
                format!(
                    "The subject {subject} has two outcomes: {} of {} ({}).",
                    count(levels.len(), "value"),
                    column.name,
                    listed(levels)
                ),
                "Correct the sheet, or keep one sample of each subject. If the samples have outcomes of their own, set the \
                 design's subject to \"none\".",
            ));
        }
    }
    Ok(())
}

/// Refuses to test a follow-up time as an ordinary number, unless the design's `types` insist. An event gets a warning.
pub(super) fn check_variable(sheet: &SampleSheet, spec: &DesignSpec, notes: &mut Notes) -> Result<()> {
    let Some(variable) = &spec.variable else { return Ok(()) };
    let name = &sheet_column(sheet, variable)?.name;
    let is_insisted =
        spec.types.iter().any(|(own, &kind)| own.eq_ignore_ascii_case(name) && kind == ColumnType::Number);
    let found = offered(sheet);
    if let Some((time, _)) = found.iter().find(|pair| pair.1.as_ref() == Some(name)) {
        notes.warn(format!(
            "Comparing by {name} ignores how long each subject was followed. The method survival uses {time} too."
        ));
    }
    let Some((_, event)) = found.iter().find(|pair| pair.0 == *name && spec.test.is_none()) else { return Ok(()) };
    if is_insisted {
        notes.warn(format!("{name} looks like a follow-up time, and was tested as if no value were censored."));
        return Ok(());
    }
    let event = event.as_deref().unwrap_or("its column of events");
    Err(Error::new(
        format!(
            "{name} is a follow-up time. Testing it as a number would ignore censoring, and count each last contact as an event."
        ),
        format!(
            "Ask \"Which pathways go with survival?\": the method survival, with {name} and {event} as the design's \
             \"outcome\". If it is an ordinary measurement, give it as \"number\" in the design's \"types\"."
        ),
    ))
}
