//! Tables with several columns for each sample, such as `N1_count` and `N1_fpkm`. Only one measure makes a matrix.

use setwise_report::{Notes, words::listed};

use crate::{
    Setting,
    table::{
        Frame,
        names::{self, Names},
    },
};

/// The most useful first.
const MEASURES: Names = Names(
    "count counts readcount readcounts rawcount rawcounts expectedcount estcounts numreads tpm abundance fpkm rpkm cpm \
     normalizedcount normalizedcounts normcount normcounts avgsignal signal lfqintensity intensity ibaq \
     length conflo confhi scaledestimate detectionpval detectionpvalue beadstderr avgnbeads",
);

/// The columns of one measure.
pub(super) struct Measure {
    pub columns: Vec<usize>,
    /// Their headers without the measure's name.
    pub samples: Vec<String>,
    /// The names of all the measures, with this one first.
    pub choices: Vec<String>,
}

/// The measure to take, if the table's numbers are of several: the `choice` if that names one, or else the most useful.
pub(super) fn choose(frame: &Frame, id: usize, choice: Option<&String>, notes: &mut Notes) -> Option<Measure> {
    let measured = |column: usize| {
        MEASURES.at_an_end(&frame.header[column]).filter(|(_, sample)| !["", "peptides"].contains(sample))
    };
    let columns = frame.numeric_columns().filter(|&column| column != id);
    let mut found: Vec<(usize, (&str, &str))> =
        columns.filter_map(|column| Some((column, measured(column)?))).collect();
    found.retain(|&(column, _)| !names::GENE_ANNOTATION.has(&frame.header[column]));
    let columns = |measure: &'static str| found.iter().filter(move |(_, (name, _))| *name == measure);
    // Beside MaxQuant's measures stand many other numbers, so one of them is enough to tell the samples.
    let is_proteomic =
        |measure: &'static str| ["lfqintensity", "ibaq"].contains(&measure) && columns(measure).count() > 1;
    let is_measure = |&measure: &&'static str| {
        let has_others = |sample: &str| found.iter().any(|(_, other)| other.0 != measure && other.1 == sample);
        is_proteomic(measure) || columns(measure).nth(1).is_some_and(|(_, (_, sample))| has_others(sample))
    };
    let measures: Vec<&str> = MEASURES.0.split(' ').filter(is_measure).collect();
    let chosen = choice.and_then(|choice| measures.iter().find(|&&measure| measure == names::key(choice)));
    let taken = *chosen
        .or(measures.first().filter(|_| choice.is_none()))
        .filter(|taken| measures.len() > 1 || is_proteomic(taken))?;
    let (columns, samples): (Vec<usize>, Vec<String>) =
        columns(taken).map(|&(column, (_, sample))| (column, sample.to_owned())).unzip();
    notes.info(format!(
        "Only the columns such as {} were taken as samples. Choose among the table's measures ({}) \
         under {}.",
        frame.title(columns[0]),
        listed(&measures),
        Setting::ValueColumn
    ));
    let others = measures.iter().filter(|&&measure| measure != taken);
    let choices = [&taken].into_iter().chain(others).map(|&measure| measure.to_owned()).collect();
    Some(Measure { columns, samples, choices })
}
