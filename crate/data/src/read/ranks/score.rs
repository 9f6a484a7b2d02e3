//! The column that ranks the genes as it stands, and the checks that larger values in it do mean more.

use setwise_report::{Error, Notes, Result, words::listed};

use super::{Columns, agreement::same_signs, columns::comparison_of};
use crate::{
    RankColumn, Ranks, Setting,
    table::{
        Frame, Kind,
        names::{self, Names},
    },
};

const SCORE: Names = Names("score metric rankmetric rankingmetric signedp");
const RANK: Names = Names("rank ranks ranking order position ranknumber rankorder");
/// Fewer values than this may have any pattern by chance.
const ENOUGH: usize = 10;

/// The column of scores: the `chosen` one, the only one, or one named so. `None` if the `named` columns rank the genes.
pub(super) fn column(frame: &Frame, id: usize, named: &Columns, chosen: Option<usize>) -> Result<Option<usize>> {
    let is_value = |&column: &usize| {
        column != id
            && frame.kinds[column] == Kind::Numbers
            && !names::names_genes(&frame.header[column])
            && !(column == 0 && names::are_row_numbers(frame.column(0)) && !RANK.has(&frame.header[0]))
    };
    let mut numeric: Vec<usize> = (0..frame.width).filter(is_value).collect();
    if numeric.len() > 1 {
        numeric.retain(|&column| !RANK.has(&frame.header[column]) || !names::are_row_numbers(frame.column(column)));
    }
    let is_empty_result = |&at: &usize| frame.kinds[at] == Kind::Empty && comparison_of(&frame.header[at]).is_some();
    match (chosen, numeric.as_slice(), (0..frame.width).find(is_empty_result)) {
        (None, [] | [_], Some(empty)) if !named.can_rank() && frame.find(SCORE).is_none() => Err(Error::new(
            format!("The column {} has no values, so no gene has a result.", frame.title(empty)),
            "Export the results again.",
        )),
        (Some(column), ..) | (None, &[column], _) => {
            Ok(Some(column).filter(|_| ![named.p, named.log_p].contains(&Some(column))))
        }
        (None, [], _) => Err(Error::new(
            "The genes have no scores: a ranking needs a second column of numbers.",
            "Add the scores, or use the file as a gene list and test it for over-representation (ora).",
        )),
        _ if named.statistic.is_none() && frame.find(SCORE).is_some() => Ok(frame.find(SCORE)),
        _ if named.can_rank() => Ok(None),
        _ => {
            let results = numeric.iter().filter(|&&column| comparison_of(&frame.header[column]).is_some());
            let likely = if results.clone().count() > 1 { results.copied().collect() } else { numeric };
            Err(Error::new(
                format!("Several columns could be the score: {}.", listed(likely.iter().map(|&at| frame.title(at)))),
                format!("Choose the one that ranks the genes as the {}.", Setting::ValueColumn),
            ))
        }
    }
}

/// Drops, turns or refuses a score whose largest values are not the genes that rise most.
pub(super) fn settle(ranks: &mut Ranks, is_chosen: bool, has_header: bool, notes: &mut Notes) -> Result<()> {
    let Some(score) = &mut ranks.score else { return Ok(()) };
    let observed: Vec<f64> = score.values.iter().copied().filter(|value| !value.is_nan()).collect();
    let are_fractions = observed.iter().all(|value| (0.0..=1.0).contains(value));
    if are_fractions && ranks.p_adjusted.as_ref().is_some_and(|adjusted| adjusted.name == score.name) {
        rank_by_adjusted_p(score, ranks.effect.as_ref(), notes);
    } else if is_chosen || observed.len() < ENOUGH {
        // The user has spoken, or there is nothing to judge by.
    } else if let Some(effect) = ranks.effect.as_ref().filter(|effect| disagrees(score, effect)) {
        notes.info(format!(
            "The column {} does not agree with the sign of {}, so it was not used as the comparison's score. To rank \
             by it, choose it as the {}.",
            score.name,
            effect.name,
            Setting::ValueColumn
        ));
        ranks.score = None;
    } else if are_ranks(&observed, RANK.has(&score.name)) {
        turn_ranks(score, &observed, notes)?;
    } else if are_fractions && comparison_of(&score.name).is_none() && ranks.effect.is_none() {
        doubt_fractions(score, &observed, has_header, notes)?;
    }
    Ok(())
}

/// MaxQuant's `Score` says how surely a protein was identified, and nothing of a comparison.
fn disagrees(score: &RankColumn, effect: &RankColumn) -> bool {
    let (same, signed) = same_signs(score, effect);
    SCORE.has(&score.name) && 10 * same < 9 * signed
}

fn rank_by_adjusted_p(score: &mut RankColumn, effect: Option<&RankColumn>, notes: &mut Notes) {
    for (row, value) in score.values.iter_mut().enumerate() {
        *value = -libm::log10(*value) * effect.map_or(1.0, |effect| effect.values[row].signum());
    }
    let direction =
        effect.map_or("which has no direction".into(), |effect| format!("with the sign of {}", effect.name));
    notes.warn(format!(
        "The values in {} are p-values, so the score is their -log10, {direction}. Adjusted p-values have many ties: a \
         signed statistic ranks better.",
        score.name
    ));
    score.name = format!("-log10 {}", score.name);
}

/// Whether the values are positions in an order. Under a header that says so, they may have ties and gaps.
fn are_ranks(values: &[f64], is_named: bool) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let counts_up = sorted[0] <= 1.0 && sorted.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    sorted[0] >= 0.0 && sorted.iter().all(|value| (2.0 * value).fract() == 0.0) && (is_named || counts_up)
}

/// Rank 1 may be the best or, as R's `rank()` has it, the lowest. The order of the rows tells: the best comes first.
fn turn_ranks(score: &mut RankColumn, observed: &[f64], notes: &mut Notes) -> Result<()> {
    let as_it_stands = format!("choose it as the {} if the largest number is the best", Setting::ValueColumn);
    if observed.is_sorted_by(|a, b| a >= b) {
        notes.info(format!(
            "{} holds ranks. The largest comes first in the file, and was taken as the best.",
            score.name
        ));
    } else if observed.is_sorted() {
        notes.warn(format!(
            "{} holds ranks. The smallest comes first in the file, and was taken as the best; {as_it_stands}. A \
             statistic would weight the genes better.",
            score.name
        ));
        let middle = observed[0].midpoint(observed[observed.len() - 1]);
        score.values.iter_mut().for_each(|rank| *rank = middle - *rank);
        score.name = format!("{} (reversed and centred)", score.name);
    } else {
        return Err(Error::new(
            format!("{} holds ranks, and nothing shows whether the smallest or the largest is the best.", score.name),
            format!("Sort the rows so that the best gene comes first, or {as_it_stands}."),
        ));
    }
    Ok(())
}

/// Values between 0 and 1 may be p-values, of which the smallest are the best. Many very small ones make that likely.
fn doubt_fractions(score: &RankColumn, observed: &[f64], has_header: bool, notes: &mut Notes) -> Result<()> {
    let cause = format!("All values in {} are between 0 and 1, so they may be p-values.", score.name);
    let if_p = "If they are p-values, give the column the header pvalue";
    let tiny = observed.iter().filter(|&&value| value > 0.0 && value < 1e-3).count();
    // R and pandas make up such headers.
    let is_named = has_header && !Names("x v2 value values 0 1").has(&score.name);
    if !is_named && 50 * tiny > observed.len() {
        let remedy = format!("{if_p}. If the largest value is the best, choose it as the {}.", Setting::ValueColumn);
        return Err(Error::new(cause, remedy));
    }
    notes.warn(format!("{cause} The largest was taken as the best. {if_p}."));
    Ok(())
}
