//! The automatic choices of a design: which column holds the subjects, and which columns of numbers are categories.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::{ColumnType, SampleSheet, SheetColumn};
use setwise_report::{Notes, Result, words::count};

use super::{
    DesignSpec,
    hypothesis::Hypothesis,
    terms::{Terms, levels_of, number_groups},
};
use crate::study::cohort::sheet_column;

/// How many distinct whole numbers a covariate has if they are labels, as of batches, plates or stages.
const LABELS: std::ops::RangeInclusive<usize> = 3..=12;

/// `spec` with its automatic choices made. Subjects are looked for only if the method `tests` the variable.
pub(crate) fn settle(sheet: &SampleSheet, spec: &DesignSpec, tests: bool, notes: &mut Notes) -> Result<DesignSpec> {
    let terms = Terms::new(sheet, spec)?;
    let samples = terms.fitted_samples(sheet, &mut Notes::default())?;
    let mut settled = spec.clone();
    let mut subject = None;
    if tests && (terms.hypothesis.is_some() || spec.outcome.is_some()) {
        super::follow_up::check_variable(sheet, spec, notes)?;
        let nested = terms.pair.filter(|pair| terms.hypothesis.iter().any(|own| is_nested(pair, own, &samples)));
        subject = match (spec.subject.as_deref(), nested) {
            (Some("none"), _) => None,
            (None | Some("auto"), Some(pair)) => Some(pair),
            (None | Some("auto"), None) => find_subjects(sheet, &terms, spec, &samples, notes),
            (Some(name), _) => Some(sheet_column(sheet, name)?),
        };
        if let Some(pair) = nested.filter(|&pair| Some(pair) == subject) {
            notes.info(format!(
                "No {} has samples in two groups, so that column was taken as the subjects, not as pairs.",
                pair.name
            ));
            settled.pair = None;
        }
        settled.subject = subject.map(|column| column.name.clone()).or(settled.subject);
    }
    for &column in terms.covariates.iter().filter(|column| column.numbers().is_some()) {
        let given = terms.types.iter().find(|typed| typed.0 == column).map(|typed| typed.1);
        let kind = given.unwrap_or_else(|| usual_type(column, subject, &samples));
        if given.is_none() {
            settled.types.insert(column.name.clone(), kind);
        }
        notes.info(match kind {
            ColumnType::Category => format!(
                "The numbers of {} were read as labels of {}.",
                column.name,
                count(levels_of(column, &samples).len(), "group")
            ),
            ColumnType::Number => {
                format!("The numbers of {} were read as amounts, and fitted as a slope.", column.name)
            }
        });
    }
    Ok(settled)
}

/// Whether each level of `pair` lies within one group of the hypothesis.
fn is_nested(pair: &SheetColumn, hypothesis: &Hypothesis, samples: &[usize]) -> bool {
    let columns: Vec<&SheetColumn> = hypothesis.factors().map(|factor| factor.column).chain([pair]).collect();
    number_groups(&columns, samples).iter().max() == number_groups(&[pair], samples).iter().max()
}

/// Of the columns that are named like subjects and in which a value recurs, the one with the fewest values.
fn find_subjects<'s>(
    sheet: &'s SampleSheet,
    terms: &Terms,
    spec: &DesignSpec,
    samples: &[usize],
    notes: &mut Notes,
) -> Option<&'s SheetColumn> {
    let factors = || terms.hypothesis.iter().flat_map(Hypothesis::factors).map(|factor| factor.column);
    let is_used = |column: &SheetColumn| {
        factors().chain(terms.covariates.iter().copied()).any(|used| used == column)
            || spec.for_each.as_ref() == Some(&column.name)
            || (spec.outcome.is_some() && terms.pair == Some(column))
    };
    let sized = |column: &'s SheetColumn| {
        let known = samples.iter().filter(|&&sample| column.values[sample].is_some()).count();
        Some((levels_of(column, samples).len(), column)).filter(|own| (2..known).contains(&own.0))
    };
    let candidates: Vec<_> =
        sheet.columns.iter().filter(|column| column.names_subjects() && !is_used(column)).filter_map(sized).collect();
    let &(subjects, column) = candidates.iter().min_by_key(|candidate| candidate.0)?;
    let choice = if candidates.len() > 1 { ", which has the fewest values among such columns" } else { "" };
    notes.info(format!(
        "The {} come from {}, according to the column {}{choice}.",
        count(samples.len(), "sample"),
        count(subjects, "subject"),
        column.name
    ));
    Some(column)
}

/// A category fits whatever a slope would, so that is the safe reading wherever the samples can afford it.
fn usual_type(column: &SheetColumn, subject: Option<&SheetColumn>, samples: &[usize]) -> ColumnType {
    if column.names_subjects() && levels_of(column, samples).len() < samples.len() {
        return ColumnType::Category;
    }
    let numbers = column.numbers().unwrap_or_default();
    let mut holders: FxHashMap<u64, FxHashSet<std::result::Result<&String, usize>>> = FxHashMap::default();
    for &sample in samples {
        let holder = subject.and_then(|subject| subject.values[sample].as_ref()).ok_or(sample);
        holders.entry((numbers[sample] + 0.0).to_bits()).or_default().insert(holder);
    }
    let is_label =
        |(&number, holders): (&u64, &FxHashSet<_>)| f64::from_bits(number).fract() == 0.0 && holders.len() > 1;
    if LABELS.contains(&holders.len()) && holders.iter().all(is_label) {
        ColumnType::Category
    } else {
        ColumnType::Number
    }
}
