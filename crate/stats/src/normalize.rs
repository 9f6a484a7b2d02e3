//! Making the columns of a matrix comparable: by a trimmed mean of log ratios, or by giving them one distribution.

use libm::{exp, exp2, log2};
use ndarray::Array2;

use crate::{
    describe::quantile,
    lanes::take_logs,
    linalg::dot,
    rank::{Sorter, average_ranks, ties},
};

/// The weighted trimmed mean of M-values (Robinson and Oshlack 2010) of one column of counts against another, as a
/// factor. Each comes with its total. It takes linear time.
#[inline(never)]
pub fn trimmed_mean_of_ratios((counts, total): (&[f64], f64), (reference, reference_total): (&[f64], f64)) -> f64 {
    let (own, other) = both_positive(counts, reference);
    let shares = || own.iter().zip(&other).map(|(x, r)| (x / total, r / reference_total));
    let mut ratios: Vec<f64> = shares().map(|(x, r)| x / r).collect();
    let products: Vec<f64> = shares().map(|(x, r)| x * r).collect();
    let alike = exp2(-1e-6)..exp2(1e-6);
    if ratios.iter().all(|ratio| alike.contains(ratio)) {
        return 1.0;
    }
    // Rounding decides which logarithms tie, so they are computed just as edgeR's authors state them.
    let abundance = |row: usize| (log2(own[row] / total) + log2(other[row] / reference_total)) / 2.0;
    let (usual_ratio, usual_abundance) =
        (untrimmed(&ratios, 0.3, &|row| log2(ratios[row])), untrimmed(&products, 0.05, &abundance));
    take_logs(&mut ratios, 1.0);
    let weight = |((x, r), (usual, common)): ((&f64, &f64), (&bool, &bool))| {
        f64::from(usual & common) / ((total - x) / (total * x) + (reference_total - r) / (reference_total * r))
    };
    let weights: Vec<f64> = own.iter().zip(&other).zip(usual_ratio.iter().zip(&usual_abundance)).map(weight).collect();
    Some(exp(dot(&weights, &ratios) / weights.iter().sum::<f64>())).filter(|factor| factor.is_finite()).unwrap_or(1.0)
}

#[inline(never)]
fn both_positive(first: &[f64], second: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let mut kept = (Vec::with_capacity(first.len()), Vec::with_capacity(first.len()));
    kept.extend(first.iter().copied().zip(second.iter().copied()).filter(|&(x, r)| (x > 0.0) & (r > 0.0)));
    kept
}

/// Whether each row's average rank by `exact` is not within `share` of either end.
///
/// The `rough` values are not negative, and lie in the same order but for rounding. They settle all rows except those
/// beside a cut.
#[inline(never)]
fn untrimmed(rough: &[f64], share: f64, exact: &dyn Fn(usize) -> f64) -> Vec<bool> {
    let (first, bits): (usize, &[u64]) = ((share * rough.len() as f64) as usize, bytemuck::cast_slice(rough));
    let (last, mut scratch) = (rough.len() - 1 - first, bits.to_vec());
    let high = *scratch.select_nth_unstable(last).1;
    let low = *scratch[..=last].select_nth_unstable(first).1;
    let mut kept: Vec<bool> = bits.iter().map(|bits| (low..=high).contains(bits)).collect();
    for cut in [low, high] {
        let (below, beside) = around(bits, cut);
        let ranks = average_ranks(&beside.iter().map(|&row| exact(row)).collect::<Vec<_>>());
        for (&row, rank) in beside.iter().zip(ranks) {
            kept[row] = (first as f64..=last as f64).contains(&(below as f64 + rank - 1.0));
        }
    }
    kept
}

/// How many of these numbers, given as their bits, are clearly below `cut`, and which are within rounding of it.
#[inline(never)]
fn around(bits: &[u64], cut: u64) -> (usize, Vec<usize>) {
    const ULPS: u64 = 1 << 20;
    let near = cut.saturating_sub(ULPS)..=cut + ULPS;
    (
        bits.iter().filter(|&bits| bits < near.start()).count(),
        (0..bits.len()).filter(|&row| near.contains(&bits[row])).collect(),
    )
}

/// Gives every column the mean of the columns' distributions (Bolstad 2003). Tied values get the value at their middle
/// rank, and missing ones stay missing. Each column must have two observed values. It sorts each column twice.
pub fn equalize_quantiles(matrix: &mut Array2<f64>) {
    let (rows, mut sorter) = (matrix.nrows(), Sorter::default());
    let at = |sorted: &[f64], position: f64, last: usize| match position as usize {
        whole if last + 1 == sorted.len() && position.fract() == 0.0 => sorted[whole],
        _ => quantile(sorted, position / last as f64),
    };
    let mut target = vec![0.0; rows];
    for column in matrix.columns() {
        let values = column.to_vec();
        let sorted: Vec<f64> = sorter.ascending(&values).iter().map(|&row| values[row as usize]).collect();
        target.iter_mut().enumerate().for_each(|(position, sum)| *sum += at(&sorted, position as f64, rows - 1));
    }
    target.iter_mut().for_each(|sum| *sum /= matrix.ncols() as f64);
    for mut column in matrix.columns_mut() {
        let values = column.to_vec();
        let order = sorter.ascending(&values);
        for (before, run) in ties(&values, order) {
            let value = at(&target, before as f64 + 0.5 * (run.len() - 1) as f64, order.len() - 1);
            run.iter().for_each(|&row| column[row as usize] = value);
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn selection_agrees_with_ranking(rows in prop::collection::vec((0..7, 0..3, 0..99_u64), 1..40)) {
            let values: Vec<f64> = rows.iter().map(|row| f64::from(row.0) + 1e-14 * f64::from(row.1)).collect();
            let rough: Vec<f64> = rows.iter().map(|row| f64::from_bits(f64::from(row.0).to_bits() + row.2)).collect();
            let (count, trimmed) = (values.len() as f64, (0.3 * values.len() as f64).floor());
            for (kept, rank) in untrimmed(&rough, 0.3, &|row| values[row]).into_iter().zip(average_ranks(&values)) {
                assert_eq!(kept, (trimmed + 1.0..=count - trimmed).contains(&rank));
            }
        }
    }

    #[test]
    fn a_few_dominant_rows_do_not_move_the_factor() {
        let reference: Vec<f64> = (1..=100).map(f64::from).collect();
        let mut counts = reference.clone();
        counts[99] += 5050.0;
        assert_close(trimmed_mean_of_ratios((&counts, 10_100.0), (&reference, 5050.0)), 0.5, 1e-12);
    }

    #[test]
    fn ties_take_the_middle_and_gaps_stay() {
        let mut matrix = array![[1.0, f64::NAN], [1.0, 3.0], [7.0, 1.0]];
        equalize_quantiles(&mut matrix);
        assert_eq!(format!("{:?}", matrix.as_slice().unwrap()), "[1.25, NaN, 1.25, 5.0, 5.0, 1.0]");
    }
}
