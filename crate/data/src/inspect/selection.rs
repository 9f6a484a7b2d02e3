//! Tells a list of selected genes with their scores from a ranking of all the genes that were measured.
//!
//! The first has no unremarkable genes, so it cannot be tested as a ranking: it asks for over-representation.

use setwise_report::{
    Notes,
    words::{count, rounded},
};

use crate::{Corrections, RankColumn, Setting, Source, read, table::Frame};

/// The loosest usual threshold of significance.
const LARGEST_P: f64 = 0.1;
/// Scores alone mark no longer table as a selection.
const MOST_SELECTED: usize = 5_000;
/// The same for scores of one sign, which could be the expression levels of all genes.
const MOST_OF_ONE_SIGN: usize = 2_000;
/// Fewer genes than this show nothing by what they lack.
const FEWEST: usize = 10;

/// Why the table is a selection, if it is one. `head` is its first rows.
pub(super) fn recognise(source: &Source, head: &Frame, corrections: &Corrections) -> Option<String> {
    if has_unremarkable_gene(head) {
        return None;
    }
    let mut notes = Notes::default();
    let ranks = read::ranks(source, corrections, &mut notes).ok()?;
    // As one list, a table of several comparisons would mix them.
    if notes.iter().any(|note| note.text.contains(Setting::Comparison.label())) {
        return None;
    }
    let genes = count(ranks.genes.len(), "gene");
    let finding = if let Some(p) = ranks.p.as_ref().or(ranks.p_adjusted.as_ref()) {
        let values = known(p)?;
        let largest = values[values.len() - 1];
        (largest <= LARGEST_P).then(|| format!("All {genes} have {} of {} or less", p.name, rounded(largest)))
    } else {
        let score = ranks.score.as_ref().or(ranks.statistic.as_ref()).or(ranks.effect.as_ref())?;
        lacks_small_scores(score).then(|| format!("Of these {genes}, almost none has {} near zero", score.name))
    }?;
    Some(format!(
        "{finding}, so this is taken as a list of selected genes, and only their names are used. If it holds every \
         gene that was measured, use it as {}.",
        Setting::Ranking
    ))
}

/// Whether the first rows already have a large p-value, which saves reading the rest.
fn has_unremarkable_gene(head: &Frame) -> bool {
    head.find(read::P).is_some_and(|p| head.column(p).any(|cell| cell.parse().is_ok_and(|p: f64| p > LARGEST_P)))
}

/// The sizes of the values that are not missing, in order, if there are enough to judge.
fn known(column: &RankColumn) -> Option<Vec<f64>> {
    let mut sizes: Vec<f64> = column.values.iter().filter(|value| !value.is_nan()).map(|value| value.abs()).collect();
    sizes.sort_by(f64::total_cmp);
    (sizes.len() >= FEWEST).then_some(sizes)
}

/// In a whole ranking, about one gene in eight has a score below a quarter of the median size. A threshold leaves none.
fn lacks_small_scores(score: &RankColumn) -> bool {
    let Some(sizes) = known(score) else { return false };
    let has = |test: fn(&f64) -> bool| score.values.iter().any(test);
    let most = if has(|&value| value < 0.0) && has(|&value| value > 0.0) { MOST_SELECTED } else { MOST_OF_ONE_SIGN };
    let small = sizes.partition_point(|&size| size <= sizes[sizes.len() / 2] / 4.0);
    sizes.len() <= most && 100 * small < sizes.len()
}
