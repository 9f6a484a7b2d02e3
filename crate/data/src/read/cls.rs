//! GSEA's CLS files, which give a label or a number for each column of a matrix, by position.

use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use crate::{SampleSheet, SheetColumn, interner::Interner, table::number::is_missing};

const REMEDY: &str = "Correct the CLS file, or use a sample sheet that names each sample.";

/// The words of each line that has any.
fn lines(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = text.split(['\n', '\r']).map(|line| {
        let words = line.split_whitespace().map(|word| word.trim_matches(['"', ',', ';']));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
    });
    lines.filter(|words| !words.is_empty())
}

fn is_numeric(first_line: &[&str]) -> bool {
    first_line.concat().eq_ignore_ascii_case("#numeric")
}

pub(crate) fn is_cls(text: &str) -> bool {
    let mut lines = lines(text);
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    let sizes = first.len() == 3 && first.iter().all(|word| word.parse::<u32>().is_ok());
    (sizes || is_numeric(&first)) && second[0].starts_with('#')
}

/// Reads a file for which [`is_cls`] holds. Without `samples`, the rows are numbered.
pub(super) fn read(text: &str, samples: &[String], notes: &mut Notes) -> Result<SampleSheet> {
    let lines: Vec<Vec<&str>> = lines(text).collect();
    let columns = if is_numeric(&lines[0]) { numeric(&lines[1..])? } else { vec![categorical(&lines, notes)?] };
    let expected = if samples.is_empty() { columns[0].values.len() } else { samples.len() };
    if let Some(column) = columns.iter().find(|column| column.values.len() != expected) {
        let (labels, samples) = (count(column.values.len(), "label"), count(expected, "sample"));
        return Err(Error::new(format!("The CLS file has {labels} for {samples}."), REMEDY));
    }
    notes.info("A CLS file names no samples, so its labels were given to the matrix's columns in order.");
    let numbered = || (1..=expected).map(|number| number.to_string()).collect();
    Ok(SampleSheet { samples: if samples.is_empty() { numbered() } else { samples.to_vec() }, columns })
}

fn numeric(lines: &[Vec<&str>]) -> Result<Vec<SheetColumn>> {
    let mut lists: Vec<(String, Vec<Option<String>>)> = Vec::new();
    for words in lines {
        if let Some(name) = words.join(" ").strip_prefix('#') {
            lists.push((name.trim().to_owned(), Vec::new()));
        } else if let Some((_, values)) = lists.last_mut() {
            values.extend(words.iter().map(|word| (!is_missing(word)).then(|| word.replace(',', "."))));
        }
    }
    let columns: Vec<_> = lists.into_iter().map(|(name, values)| SheetColumn { name, values: values.into() }).collect();
    match columns.iter().find(|column| column.numbers().is_none()) {
        Some(column) => Err(Error::new(format!("The values of {} are not all numbers.", column.name), REMEDY)),
        None => Ok(columns),
    }
}

fn categorical(lines: &[Vec<&str>], notes: &mut Notes) -> Result<SheetColumn> {
    let names: Vec<&str> =
        lines[1].iter().map(|name| name.trim_start_matches('#')).filter(|name| !name.is_empty()).collect();
    let labels = lines[2..].concat();
    if lines[0][0].parse() != Ok(labels.len()) {
        let cause =
            format!("The first line declares {} samples, but there are {}.", lines[0][0], count(labels.len(), "label"));
        return Err(Error::new(cause, REMEDY));
    }
    let column = |values: Vec<&str>| SheetColumn {
        name: "group".into(),
        values: values.into_iter().map(|value| Some(value.to_owned())).collect(),
    };
    let named = |label: &&str| {
        let loosely = || names.iter().find(|name| name.eq_ignore_ascii_case(label));
        names.iter().find(|name| *name == label).or_else(loosely).copied()
    };
    if let Some(values) = labels.iter().map(named).collect() {
        return Ok(column(values));
    }
    let mut distinct = Interner::default();
    let classes: Vec<u32> = labels.iter().map(|label| distinct.index(label)).collect();
    let distinct = distinct.into_names();
    if distinct.len() != names.len() {
        let cause = format!("The classes are {}, but the labels are {}.", listed(&names), listed(&distinct));
        return Err(Error::new(cause, REMEDY));
    }
    let pairs = listed(distinct.iter().zip(&names).map(|(label, name)| format!("{label} is {name}")));
    if distinct.iter().enumerate().all(|(class, label)| *label == class.to_string()) {
        notes.info(format!("In the CLS file, {pairs}."));
    } else {
        notes.warn(format!("As in GSEA, the first label seen in the CLS file takes the first class name: {pairs}."));
    }
    Ok(column(classes.into_iter().map(|class| names[class as usize]).collect()))
}
