//! Tells the samples of a matrix from the columns that describe its genes or sum up its samples.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Result};

use super::{formats::Format, rows::Use};
use crate::{
    Corrections, Setting,
    read::ranks,
    table::{
        Frame, Kind, first_repeat,
        names::{self, Names},
        number::{is_blank, is_number},
        quoted,
    },
};

/// Columns that sum up the samples beside them.
const DERIVED: Names =
    Names("total sum mean average median variance stdev basemean lfcse stat aveexpr logcpm foldchange");
/// The same for a group of samples, or for a comparison: `mean_tumour`, `TvsN_pvalue`.
const DERIVED_OF: Names =
    Names("mean avg stdev basemean lfcse foldchange log2foldchange logfc log2fc pval pvalue padj fdr qvalue");
/// Statistics whose names could be those of samples, and the column that shows limma or edgeR to have written them.
const STATISTICS: [(Names, Names); 2] = [(Names("t b f"), Names("aveexpr")), (Names("f lr"), Names("logcpm"))];
/// The same for a spread, which follows a mean.
const SPREAD: Names = Names("sd std se sem cv var");
const MEAN: Names = Names("mean average avg");

/// What becomes of each column. `taken` are the only columns of values, if those are known.
pub(super) fn uses(
    frame: &Frame,
    format: &Format,
    id: usize,
    taken: Option<&[usize]>,
    samples_in_rows: bool,
) -> Vec<Use> {
    let describes_genes = |header: &str| {
        let key = names::key(names::without_remark(header));
        let known = [names::GENE_ANNOTATION, DERIVED, ranks::EFFECT, ranks::P, ranks::P_ADJUSTED];
        // Samples may well be called P or GC.
        key.len() > 2 && (names::names_genes(header) || known.iter().any(|names| names.has_key(&key)))
    };
    let candidates: Vec<usize> =
        frame.numeric_columns().filter(|&column| column != id && !describes_genes(&frame.header[column])).collect();
    let mut derived = FxHashSet::default();
    if !samples_in_rows {
        derived = derived_columns(frame, &candidates);
        derived.extend(among_annotation(frame, id, &candidates));
    }
    let second_id = frame.second_id(id);
    let of = |column: usize| match frame.kinds[column] {
        _ if column == id => Use::Id,
        _ if taken.is_some_and(|taken| taken.binary_search(&column).is_ok()) => Use::Value,
        Kind::Text if samples_in_rows => Use::Text,
        _ if Some(column) == second_id && !samples_in_rows => Use::Text,
        Kind::Empty if frame.header[column].is_empty() && frame.column(column).all(str::is_empty) => Use::Margin,
        Kind::Text if taken.is_some() || !is_spoilt_sample(frame, column) => Use::Skipped,
        _ if taken.is_some() || column < format.leading_columns || (column < id && holds_row_names(frame, column)) => {
            Use::Skipped
        }
        _ if !samples_in_rows && (describes_genes(&frame.header[column]) || derived.contains(&column)) => Use::Skipped,
        _ => Use::Value,
    };
    (0..frame.width).map(of).collect()
}

/// Applies the user's choice of which columns are samples.
pub(super) fn correct(uses: &mut [Use], frame: &Frame, corrections: &Corrections, applies: bool) -> Result<()> {
    for (header, &is_sample) in &corrections.sample_columns {
        let column = frame.chosen(Some(header))?.filter(|&column| applies && uses[column] != Use::Id);
        let Some(column) = column else {
            return Err(Error::new(
                format!(
                    "The column {} cannot be chosen as a sample: it holds the identifiers, the samples are in rows, or \
                     only one measure is read.",
                    quoted(header)
                ),
                format!("Undo that choice under {}.", Setting::SampleColumns),
            ));
        };
        if is_sample != (uses[column] == Use::Value) {
            uses[column] = if is_sample { Use::Value } else { Use::Skipped };
        }
    }
    Ok(())
}

/// The columns of numbers for the user to choose among, each with whether it is a sample. Of very many samples, only
/// those at the ends are listed, where annotation and totals stand.
pub(super) fn choices(uses: &[Use], frame: &Frame) -> Vec<(String, bool)> {
    const AT_EACH_END: usize = 40;
    let middle = AT_EACH_END..frame.width.saturating_sub(AT_EACH_END);
    let is_listed =
        |&column: &usize| uses[column] != Use::Id && !(uses[column] == Use::Value && middle.contains(&column));
    let listed = frame.numeric_columns().filter(is_listed).take(5 * AT_EACH_END);
    listed.map(|column| (frame.title(column), uses[column] == Use::Value)).collect()
}

/// Columns such as `mean_tumour` and limma's `t`, unless too few `numeric` ones would be left: a matrix of group means is a
/// matrix.
fn derived_columns(frame: &Frame, numeric: &[usize]) -> FxHashSet<usize> {
    // `AVG_1` is the first sample of a group called AVG.
    let is_group = |(_, rest): (&str, &str)| rest.parse::<u32>().is_err();
    let is_of_group = |column: &usize| DERIVED_OF.at_an_end(&frame.header[*column]).is_some_and(is_group);
    let mut derived: FxHashSet<usize> = numeric.iter().copied().filter(is_of_group).collect();
    if derived.len() + 2 > numeric.len() {
        derived.clear();
    }
    let is_mean = |column: &usize| MEAN.has(&frame.header[*column]) || derived.contains(column);
    if let Some(mean) = (0..frame.width).find(is_mean) {
        derived.extend((mean..frame.width).filter(|&column| SPREAD.has(&frame.header[column])));
    }
    for (statistics, sign) in STATISTICS {
        let Some(index) = frame.header.iter().position(|header| sign.has(header)) else { continue };
        derived.extend((index..frame.width).take(5).filter(|&column| statistics.has(&frame.header[column])));
    }
    derived
}

/// The few `numeric` columns that stand among the genes' descriptions, apart from the samples that follow those.
fn among_annotation<'a>(frame: &Frame, id: usize, numeric: &'a [usize]) -> &'a [usize] {
    // Tables that were pasted side by side are apart too, but by another column of their genes.
    let describes = |&column: &usize| {
        let is_annotation = frame.kinds[column] == Kind::Text || names::GENE_ANNOTATION.has(&frame.header[column]);
        is_annotation && !is_spoilt_sample(frame, column) && frame.namesakes(id).all(|other| other != column)
    };
    let few = numeric.len() / 4;
    let is_apart = |&count: &usize| (numeric[count - 1] + 1..numeric[count]).any(|column| describes(&column));
    let is_last_gap = |&count: &usize| !(count + 1..numeric.len()).any(|later| is_apart(&later));
    &numeric[..(1..=few).rfind(is_apart).filter(is_last_gap).unwrap_or(0)]
}

/// Whether a column of text is a sample in which one word, such as `Undetermined`, outnumbers the values. It is read
/// as one, so that the word is refused and the sample is not lost.
fn is_spoilt_sample(frame: &Frame, column: usize) -> bool {
    let words: FxHashSet<&str> = frame.column(column).filter(|cell| !is_blank(cell) && !is_number(cell)).collect();
    words.len() == 1 && frame.column(column).any(is_number)
}

/// Whether a column of numbers holds the row names of R or pandas rather than a sample.
fn holds_row_names(frame: &Frame, column: usize) -> bool {
    let header = &frame.header[column];
    let whole = frame.column(column).all(|cell| cell.parse::<u32>().is_ok());
    let unnamed = header.is_empty() || names::ROW_NAMES.has(header);
    names::are_row_numbers(frame.column(column)) || (unnamed && whole && first_repeat(frame.column(column)).is_none())
}
