//! The scores of a ranking that the user gives: a two-column file, or a table of differential expression.

use libm::{exp10, log10};
use rustc_hash::FxHashMap;
use setwise_data::{RankColumn, Ranks, Setting};
use setwise_report::{Error, Notes, Result};
use setwise_stats::rank::order;

use crate::models::enrichment::{Ranked, Score};

/// Each row's score, and what it is.
pub(super) fn scores(ranks: &Ranks, score: Score, notes: &mut Notes) -> Result<(Vec<f64>, String)> {
    if let Some(column) = &ranks.score {
        notes.info(format!("The genes were ranked by {}.", column.name));
        return Ok((column.values.clone(), "the given score".into()));
    }
    let as_it_is = |column: &RankColumn| (column.values.clone(), column.name.clone());
    let statistic = ranks.statistic.as_ref().filter(|statistic| !is_unsigned(statistic, ranks.effect.as_ref()));
    let signed_p = || ranks.p.as_ref().map(|p| signed_p(p, ranks.effect.as_ref().or(statistic)));
    let effect = || ranks.effect.as_ref().map(as_it_is);
    let (scored, needed) = match score {
        Score::Statistic => (statistic.map(as_it_is).or_else(signed_p).or_else(effect), "statistics"),
        Score::SignedP => (signed_p(), "unadjusted p-values"),
        Score::Effect => (effect(), "log fold changes"),
    };
    let (scores, label) = scored.ok_or_else(|| {
        Error::new(
            format!("The genes are to be ranked by {needed}, and the table has no column of them."),
            format!("Choose the column that ranks the genes as the file's {}.", Setting::ValueColumn),
        )
    })?;
    let why = if score == Score::Statistic && statistic.is_none() { ", as it has no signed statistic" } else { "" };
    notes.info(format!("The table's genes were ranked by {label}{why}."));
    if let Some(p) = ranks.p.as_ref().filter(|_| has_only_p(ranks)) {
        notes.info(format!(
            "The values in {} are p-values, which have no direction, so genes that rise and genes that fall are both \
             at the top. Add a column of log fold changes to tell them apart.",
            p.name
        ));
    }
    if ranks.is_filtered() {
        notes.warn(
            "Every row of the table is significant, so it seems to have been filtered, and its genes can only be compared \
             with each other. To learn which sets changed, GSEA needs all genes that were tested: give the whole table, \
             or test this one for over-representation (ora).",
        );
    }
    Ok((scores, label))
}

/// Each ranked gene's effect and p-value, from its row of least p; `None` if the file has no p-values.
pub(super) fn effects_and_p(ranks: &Ranks, ranked: &Ranked, score: Score) -> Option<(Vec<f64>, Vec<f64>)> {
    let Some(p) = &ranks.p else {
        let given = ranks.score.as_ref().filter(|_| score == Score::SignedP)?;
        return Some(ranked.rows.iter().map(|&row| (given.values[row], exp10(-given.values[row].abs()))).unzip());
    };
    let mut best: FxHashMap<&String, usize> = FxHashMap::default();
    for row in order(&p.values) {
        best.entry(&ranks.genes[row]).or_insert(row);
    }
    let effects = ranks.effect.as_ref().or(ranks.statistic.as_ref());
    let of_gene = |(gene, &score): (&String, &f64)| {
        (effects.map_or(score, |effects| effects.values[best[gene]]), p.values[best[gene]])
    };
    Some(ranked.genes.iter().zip(&ranked.scores).map(of_gene).unzip())
}

fn is_unsigned(statistic: &RankColumn, effect: Option<&RankColumn>) -> bool {
    let has_negative = |column: &RankColumn| column.values.iter().any(|&value| value < 0.0);
    !has_negative(statistic) && effect.is_some_and(has_negative)
}

fn signed_p(p: &RankColumn, signs: Option<&RankColumn>) -> (Vec<f64>, String) {
    let sizes = p.values.iter().map(|&p| -log10(p));
    let Some(signs) = signs else { return (sizes.collect(), format!("-log10 {}", p.name)) };
    let signed = |(size, &sign): (f64, &f64)| if sign == 0.0 && !size.is_nan() { 0.0 } else { size * sign.signum() };
    (sizes.zip(&signs.values).map(signed).collect(), format!("-log10 {} with the sign of {}", p.name, signs.name))
}

fn has_only_p(ranks: &Ranks) -> bool {
    ranks.score.is_none() && ranks.statistic.is_none() && ranks.effect.is_none()
}

/// What a reader must know of this ranking, as a clause that follows `the ranking`; or nothing.
pub(super) fn limitation(ranks: &Ranks) -> &'static str {
    if ranks.is_filtered() {
        ", which has only significant genes and so cannot show which sets changed"
    } else if has_only_p(ranks) {
        ", whose top has rising and falling genes alike"
    } else {
        ""
    }
}
