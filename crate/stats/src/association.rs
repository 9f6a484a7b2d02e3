//! Tests of whether a factor or a number differs between groups. Groups and levels are numbered from 0, none empty.

use ndarray::{Array2, Axis};

use crate::{describe::Moments, distribution::chi_square_upper, rank::average_ranks};

/// A statistic that follows chi-squared when nothing differs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChiSquared {
    /// Its value.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub df: usize,
}

impl ChiSquared {
    /// The upper tail.
    pub fn p(self) -> f64 {
        chi_square_upper(self.statistic, self.df as f64)
    }
}

fn how_many(numbered: &[usize]) -> usize {
    numbered.iter().max().map_or(1, |last| last + 1)
}

/// Pearson's test of independence, with no continuity correction, and the least expected count.
pub fn independence(levels: &[usize], groups: &[usize]) -> (ChiSquared, f64) {
    let mut counts = Array2::<f64>::zeros((how_many(levels), how_many(groups)));
    levels.iter().zip(groups).for_each(|(&level, &group)| counts[[level, group]] += 1.0);
    let expected = counts.sum_axis(Axis(1)).insert_axis(Axis(1)) * counts.sum_axis(Axis(0)) / levels.len() as f64;
    let statistic = ((&counts - &expected).pow2() / &expected).sum();
    let df = (counts.nrows() - 1) * (counts.ncols() - 1);
    (ChiSquared { statistic, df }, expected.fold(f64::INFINITY, |least, &count| least.min(count)))
}

/// The Kruskal-Wallis test, corrected for ties: the ranks' sum of squares between groups over their variance.
pub fn kruskal_wallis(values: &[f64], groups: &[usize]) -> ChiSquared {
    let ranks = average_ranks(values);
    let (moments, mut sums) = (Moments::of(&ranks), vec![(0.0, 0.0); how_many(groups)]);
    for (rank, &group) in ranks.iter().zip(groups) {
        sums[group] = (sums[group].0 + rank - moments.mean, sums[group].1 + 1.0);
    }
    let between: f64 = sums.iter().map(|(sum, size)| sum * sum / size).sum();
    ChiSquared { statistic: between / moments.variance, df: sums.len() - 1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn small_cases_worked_by_hand() {
        let groups = [0, 0, 0, 1, 1, 1];
        assert_eq!(independence(&[0, 0, 0, 1, 1, 1], &groups), (ChiSquared { statistic: 6.0, df: 1 }, 1.5));
        // Ranks 1, 2.5, 2.5 against 4, 5, 6: H = 27/7 before dividing by 1 - 6/210 for the tie.
        assert_close(
            kruskal_wallis(&[1.0, 2.0, 2.0, 3.0, 4.0, 9.0], &groups).statistic,
            27.0 / 7.0 * 210.0 / 204.0,
            1e-12,
        );
    }
}
