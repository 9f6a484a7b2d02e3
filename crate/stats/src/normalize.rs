//! Making the columns of a matrix comparable: by a trimmed mean of log ratios, or by giving them one distribution.

use libm::{exp2, log2};
use ndarray::Array2;

use crate::{
    describe::quantile,
    rank::{Sorter, ties},
};

/// The weighted trimmed mean of M-values (Robinson and Oshlack 2010) of one column of counts against another, as a
/// factor. Each comes with its total. It takes linear time.
#[inline(never)]
pub fn trimmed_mean_of_ratios((counts, total): (&[f64], f64), (reference, reference_total): (&[f64], f64)) -> f64 {
    let shared = || counts.iter().zip(reference).filter(|(x, r)| **x > 0.0 && **r > 0.0);
    // Rounding decides which of these tie, so they are computed just as edgeR's authors state them.
    let (mut own, mut other) = (log2_shares(total), log2_shares(reference_total));
    let logs = |(&x, &r): (&f64, &f64)| (log2((x / total) / (r / reference_total)), (own(x) + other(r)) / 2.0);
    let (ratios, abundances): (Vec<f64>, Vec<f64>) = shared().map(logs).unzip();
    if ratios.iter().all(|ratio| ratio.abs() < 1e-6) {
        return 1.0;
    }
    let (usual_ratio, usual_abundance) = (untrimmed(&ratios, 0.3), untrimmed(&abundances, 0.05));
    let (mut sum, mut weights) = (0.0, 0.0);
    for (((x, r), ratio), abundance) in shared().zip(&ratios).zip(&abundances) {
        let kept = usual_ratio.contains(ratio) & usual_abundance.contains(abundance);
        let weight = f64::from(kept) / ((total - x) / total / x + (reference_total - r) / reference_total / r);
        (sum, weights) = (sum + weight * ratio, weights + weight);
    }
    Some(exp2(sum / weights)).filter(|factor| factor.is_finite()).unwrap_or(1.0)
}

/// log2(count / `total`), remembered, as most counts of a column occur many times.
fn log2_shares(total: f64) -> impl FnMut(f64) -> f64 {
    let mut known = vec![(0.0, 0.0); 4096];
    move |count: f64| {
        let slot = &mut known[count as u32 as usize % 4096];
        if slot.0 != count {
            *slot = (count, log2(count / total));
        }
        slot.1
    }
}

/// The range of the values whose average rank is not within `share` of either end.
fn untrimmed(values: &[f64], share: f64) -> std::ops::RangeInclusive<f64> {
    let (mut scratch, trimmed) = (values.to_vec(), (share * values.len() as f64) as usize);
    let (_, &mut high, _) = scratch.select_nth_unstable_by(values.len() - 1 - trimmed, f64::total_cmp);
    let (_, &mut low, _) = scratch[..values.len() - trimmed].select_nth_unstable_by(trimmed, f64::total_cmp);
    let stays = |bound: f64| {
        let [below, up_to] = [bound, bound.next_up()].map(|end| values.iter().filter(|&&value| value < end).count());
        (2 * (trimmed + 1)..=2 * (values.len() - trimmed)).contains(&(below + 1 + up_to))
    };
    (if stays(low) { low } else { low.next_up() })..=(if stays(high) { high } else { high.next_down() })
}

/// Gives every column the mean of the columns' distributions (Bolstad 2003). Tied values get the value at their middle
/// rank, and missing ones stay missing. Each column must have two observed values. It sorts each column twice.
pub fn equalize_quantiles(matrix: &mut Array2<f64>) {
    let (rows, mut sorter) = (matrix.nrows(), Sorter::default());
    let at = |sorted: &[f64], place: f64, last: usize| match place as usize {
        whole if last + 1 == sorted.len() && place.fract() == 0.0 => sorted[whole],
        _ => quantile(sorted, place / last as f64),
    };
    let mut target = vec![0.0; rows];
    for column in matrix.columns() {
        let values = column.to_vec();
        let sorted: Vec<f64> = sorter.ascending(&values).iter().map(|&row| values[row as usize]).collect();
        target.iter_mut().enumerate().for_each(|(place, sum)| *sum += at(&sorted, place as f64, rows - 1));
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
    use crate::{
        rank::average_ranks,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn selection_agrees_with_ranking(values in prop::collection::vec((-3..4).prop_map(f64::from), 1..40)) {
            let (count, trimmed) = (values.len() as f64, (0.3 * values.len() as f64).floor());
            let kept = untrimmed(&values, 0.3);
            for (value, rank) in values.iter().zip(average_ranks(&values)) {
                assert_eq!(kept.contains(value), (trimmed + 1.0..=count - trimmed).contains(&rank));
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
