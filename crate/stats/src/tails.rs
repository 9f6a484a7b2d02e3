//! Where permuted statistics lie against the observed one. A span is the run of values that count as equal to that.

use ndarray::ArrayView2;

use crate::describe::median_in_place;

/// Adds to each row's `tails` its values at or below its span, and those at or above it. Rows are contiguous.
#[inline(never)]
pub fn count_tails(rows: ArrayView2<f64>, spans: &[[f64; 2]], tails: &mut [[u32; 2]]) {
    for ((row, &[low, high]), [lower, upper]) in rows.outer_iter().zip(spans).zip(tails) {
        let values = row.to_slice().expect("row-major");
        *lower += values.iter().filter(|&&value| value <= high).count() as u32;
        *upper += values.iter().filter(|&&value| value >= low).count() as u32;
    }
}

/// The median of the chosen `values`, each times its weight if there are any. If most of them lie beyond one end of the
/// span, so does the median, and it is given as infinite without being sought.
#[inline(never)]
pub fn median_within(
    values: &[f64],
    chosen: &[u32],
    weights: &[f64],
    [low, high]: [f64; 2],
    room: &mut Vec<f64>,
) -> f64 {
    room.clear();
    room.extend(chosen.iter().map(|&item| values[item as usize]));
    room.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight);
    if 2 * room.iter().filter(|&&value| value < low).count() > room.len() {
        f64::NEG_INFINITY
    } else if 2 * room.iter().filter(|&&value| value > high).count() > room.len() {
        f64::INFINITY
    } else {
        median_in_place(room)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{describe::median, testing::seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_spared_median_falls_in_the_same_tails(values in vec(-3..4, 1..9), observed in -4..5) {
            let values: Vec<f64> = values.into_iter().map(f64::from).collect();
            let span = [-1e-9, 1e-9].map(|slack| f64::from(observed) / 2.0 + slack);
            let chosen: Vec<u32> = (0..values.len() as u32).collect();
            let medians = ndarray::array![[median_within(&values, &chosen, &[], span, &mut Vec::new())], [median(values)]];
            let mut tails = [[0; 2]; 2];
            count_tails(medians.view(), &[span; 2], &mut tails);
            prop_assert_eq!(tails[0], tails[1]);
        }
    }
}
