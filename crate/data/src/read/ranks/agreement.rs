//! What the columns of a differential table show about each other.

use setwise_report::{
    Notes,
    words::{count, percent},
};

use crate::{
    RankColumn, Ranks, Setting,
    table::{
        Frame, Kind, mostly,
        number::{Notation, is_blank},
    },
};

/// Names the columns of a table without a header if one is the quotient of the two before it, as a Wald statistic is
/// of an effect and its standard error. Galaxy writes DESeq2's results so.
pub(super) fn name_wald_columns(frame: &mut Frame, notes: &mut Notes) {
    if frame.header.iter().any(|header| !header.is_empty()) {
        return;
    }
    let numeric: Vec<usize> = frame.numeric_columns().collect();
    let notation = frame.notation(&numeric, &mut Notes::default()).unwrap_or(Notation(None));
    let values = |column: usize| frame.column(column).map(move |cell| notation.read(cell).unwrap_or(f64::NAN));
    let is_quotient = |effect: usize| {
        let rows = values(effect).zip(values(effect + 1)).zip(values(effect + 2));
        let tested = rows.filter(|(_, statistic)| statistic.abs() > 0.0);
        mostly(tested, |((effect, error), statistic)| error != 1.0 && (effect / error / statistic - 1.0).abs() < 0.02)
    };
    let found = numeric.windows(3).find(|run| run[2] == run[0] + 2 && is_quotient(run[0])).map(|run| run[0]);
    let Some(effect) = found else { return };
    let holds_p = |&column: &usize| {
        frame.kinds[column] == Kind::Numbers
            && frame.column(column).zip(values(column)).all(|(cell, p)| is_blank(cell) || (0.0..=1.0).contains(&p))
    };
    let end = effect + 3 + (effect + 3..frame.width).take(2).take_while(holds_p).count();
    for (header, name) in
        frame.header[effect..end].iter_mut().zip(["log2FoldChange", "lfcSE", "stat", "pvalue", "padj"])
    {
        *header = name.into();
    }
    notes.info(format!(
        "The table has no header. Column {} is column {} divided by column {}, so columns {} to {end} were read as \
         DESeq2's {}.",
        effect + 3,
        effect + 1,
        effect + 2,
        effect + 1,
        frame.header[effect..end].join(", ")
    ));
}

/// The number of rows in which two columns have the same sign, and the number in which both have a sign.
pub(super) fn same_signs(one: &RankColumn, other: &RankColumn) -> (usize, usize) {
    let products = || one.values.iter().zip(&other.values).map(|(one, other)| one * other);
    (products().filter(|&product| product > 0.0).count(), products().filter(|product| product.abs() > 0.0).count())
}

/// Makes the statistic agree with the effect, and gives one to the genes that have a p-value but no statistic.
pub(super) fn reconcile(ranks: &mut Ranks, notes: &mut Notes) {
    /// Fewer signs than this may agree or differ by chance.
    const ENOUGH: usize = 12;
    let (Some(statistic), Some(effect)) = (&mut ranks.statistic, &ranks.effect) else { return };
    if !statistic.values.iter().any(|&value| value < 0.0) {
        return;
    }
    let (same, signed) = same_signs(statistic, effect);
    if signed >= ENOUGH && 10 * same < signed {
        notes.warn(format!(
            "{} has the opposite sign to {} in {} of the genes, as in early versions of Cuffdiff. The fold change was \
             trusted, and the statistic was reversed. To rank by the unchanged statistic, choose it as the {}.",
            statistic.name,
            effect.name,
            percent(signed - same, signed),
            Setting::ValueColumn
        ));
        statistic.values.iter_mut().for_each(|value| *value = -*value);
        statistic.name = format!("-{}", statistic.name);
    } else if signed >= 2 * ENOUGH && 3 * same < 2 * signed {
        notes.warn(format!(
            "{} and {} have the same sign in only {} of the genes, so they may belong to different comparisons. Choose \
             the one that ranks the genes as the {}.",
            statistic.name,
            effect.name,
            percent(same, signed),
            Setting::ValueColumn
        ));
    }
    if let Some(p) = &ranks.p {
        fill_from_p(statistic, effect, p, notes);
    }
}

/// A gene with reads in only one group has an infinite fold change and a p-value, but no statistic. It takes that of
/// the gene with the next larger p-value, or goes to the end of the ranking if its own p-value is the smallest.
fn fill_from_p(statistic: &mut RankColumn, effect: &RankColumn, p: &RankColumn, notes: &mut Notes) {
    let rows = (0..p.values.len()).filter(|&row| !p.values[row].is_nan());
    let (tested, mut lacking): (Vec<usize>, Vec<usize>) = rows.partition(|&row| statistic.values[row].is_finite());
    lacking.retain(|&row| effect.values[row].is_infinite());
    if lacking.is_empty() {
        return;
    }
    // Sorting the two apart gives a statistic that falls as p rises, even where p-values come from permutations.
    let mut p_values: Vec<f64> = tested.iter().map(|&row| p.values[row]).collect();
    let mut sizes: Vec<f64> = tested.iter().map(|&row| statistic.values[row].abs()).collect();
    p_values.sort_unstable_by(f64::total_cmp);
    sizes.sort_unstable_by(|a, b| b.total_cmp(a));
    for &row in &lacking {
        let rank = p_values.partition_point(|&other| other < p.values[row]);
        let is_smallest = p_values.first().is_none_or(|&least| p.values[row] < least);
        let size = if is_smallest { f64::INFINITY } else { sizes.get(rank).copied().unwrap_or(0.0) };
        statistic.values[row] = size.copysign(effect.values[row]);
    }
    notes.info(format!(
        "For {} with reads in only one group, the fold change is infinite and there is no statistic. Each was given the \
         statistic that other genes have at its p-value.",
        count(lacking.len(), "gene")
    ));
}
