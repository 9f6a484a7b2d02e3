//! Samples that were sequenced more than once, and so have several rows in a sheet or several columns in a matrix.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{Notes, words::listed};

use super::column_matches;
use crate::{
    Corrections, Setting,
    read::pairing::pair,
    source::extension,
    table::{Frame, first_repeat, mostly, names::Names},
};

const RUN: Names = Names("run runid runaccession srarun commentenarun");
const LANE: Names = Names("lane");
const SAMPLE: Names = Names("sample sampleid samplename");

/// Whether a column holds accessions of the sequence archives that start in one of these ways.
fn holds_accessions(frame: &Frame, column: usize, starts: &[&str]) -> bool {
    let is_accession = |cell: &str| {
        cell.split_at_checked(3).is_some_and(|(start, number)| starts.contains(&start) && number.parse::<u64>().is_ok())
    };
    mostly(frame.spread(column), is_accession)
}

fn holds_runs(frame: &Frame, column: usize) -> bool {
    RUN.has(&frame.header[column]) || holds_accessions(frame, column, &["SRR", "ERR", "DRR"])
}

/// If some of the matrix's `columns` are runs of one sample: the sheet's column of samples, and each column's sample.
///
/// `id` is the sheet's column that names most of them, or the user's choice.
pub fn find(
    frame: &Frame,
    id: usize,
    corrections: &Corrections,
    columns: &[String],
    notes: &mut Notes,
) -> Option<(usize, Vec<String>)> {
    let is_chosen = corrections.id_column.is_some();
    let matched = column_matches(frame, id, columns);
    let best = |columns: &[String]| {
        (0..frame.width).rev().map(|at| (column_matches(frame, at, columns), at)).max_by_key(|found| found.0)
    };
    if matched < columns.len() {
        let samples: Vec<String> = columns.iter().map(|column| without_lane(column).to_owned()).collect();
        let distinct: Vec<String> = samples.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
        if distinct.len() < samples.len() {
            let (found, id) = if is_chosen { (column_matches(frame, id, &distinct), id) } else { best(&distinct)? };
            // Shares are compared, since the runs outnumber the samples.
            if found * columns.len() > matched * distinct.len()
                && found * 2 > distinct.len()
                && matched * 2 <= columns.len()
            {
                return Some((id, samples));
            }
        }
    }
    let (runs, samples) = if is_chosen && matched == 0 {
        (best(columns).filter(|found| found.0 > 0)?.1, id)
    } else if !is_chosen && holds_runs(frame, id) {
        let libraries = (0..frame.width).find(|&column| holds_accessions(frame, column, &["SRX", "ERX", "DRX", "GSM"]));
        (id, libraries.or(frame.find(SAMPLE).filter(|&column| frame.distinct(column) > 2))?)
    } else {
        return None;
    };
    let sample_of: FxHashMap<&str, &str> =
        frame.column(runs).zip(frame.column(samples)).filter(|(_, sample)| !sample.is_empty()).collect();
    let names: Vec<&str> = sample_of.keys().copied().collect();
    let paired = pair(&names, columns).into_iter().zip(columns);
    let found: Vec<String> =
        paired.map(|(name, column)| name.map_or(column.as_str(), |name| sample_of[names[name]]).to_owned()).collect();
    first_repeat(found.iter().map(String::as_str))?;
    notes.info(format!(
        "Rows of the sheet with the same {} are runs of one sample. To keep them apart, choose {} as the sheet's {}.",
        frame.title(samples),
        frame.title(runs),
        Setting::IdColumn
    ));
    Some((samples, found))
}

/// A name without the lane or run at its end, and the sample number that Illumina puts before that: `A_S1_L002` is `A`.
fn without_lane(name: &str) -> &str {
    fn strip<'a>(name: &'a str, words: &[&str]) -> Option<&'a str> {
        const SEPARATORS: [char; 4] = ['_', '.', '-', ' '];
        let start = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (rest, word) = start.trim_end_matches(SEPARATORS).rsplit_once(SEPARATORS)?;
        (start.len() < name.len() && words.iter().any(|known| word.eq_ignore_ascii_case(known))).then_some(rest)
    }
    strip(name, &["L", "lane", "run"]).map_or(name, |rest| strip(rest, &["S"]).unwrap_or(rest))
}

/// Makes the rows of one sample equal, where they are those of its runs, lanes or files of reads. What differs between
/// them is not a property of the sample, and becomes missing.
///
/// `are_runs` says that all such rows are known to be runs. Otherwise some column must show it.
pub(super) fn merge_rows(frame: &mut Frame, id: usize, are_runs: bool, notes: &mut Notes) {
    let is_reads = |cell: &str| matches!(extension(cell).as_str(), "fastq" | "fq");
    let tells_runs = |&column: &usize| {
        holds_runs(frame, column) || LANE.has(&frame.header[column]) || frame.spread(column).any(is_reads)
    };
    let run_columns: Vec<usize> = (0..frame.width).filter(tells_runs).collect();
    if run_columns.is_empty() && !are_runs {
        return;
    }
    let mut rows_of: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (row, name) in frame.column(id).enumerate().filter(|(_, name)| !name.is_empty()) {
        rows_of.entry(name.to_owned()).or_default().push(row);
    }
    let mut dropped = BTreeSet::new();
    for rows in rows_of.values().filter(|rows| rows.len() > 1) {
        let differs =
            |&column: &usize| rows.iter().map(|&row| frame.body[row].cell(column)).collect::<FxHashSet<_>>().len() > 1;
        let differing: Vec<usize> = (0..frame.width).filter(differs).collect();
        if are_runs || differing.iter().any(|column| run_columns.contains(column)) {
            for &row in rows {
                let cells = frame.body[row].cells.iter_mut().enumerate();
                cells.filter(|(column, _)| differing.binary_search(column).is_ok()).for_each(|(_, cell)| cell.clear());
            }
            dropped.extend(differing.into_iter().filter(|column| !run_columns.contains(column)));
        }
    }
    if !dropped.is_empty() {
        notes.warn(format!(
            "The runs of some samples differ in {}, so those samples have no value there.",
            listed(dropped.into_iter().map(|column| frame.title(column)))
        ));
    }
}
