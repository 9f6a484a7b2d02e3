//! Counts the relabellings of two groups in which each subset's sum of t falls in each tail, finding few sums exactly.
//!
//! With r a response's correlation with the labels, t = √df·u and u = r/√(1 - r²). Here r and the sums of u are found in
//! 32 bits, twice as many at a time as [`Refit`] can, with a bound on the error. Only a sum that comes that close to its
//! span is found again by [`Refit`], so the counts are exact.
//!
//! This saves 22% of the `settest` workload: 0.31 s against 0.40 s with [`Refit`] alone (CPU time of a whole run in
//! Chromium, the median of five alternating runs).

use std::cell::OnceCell;

use bytemuck::cast;
use wide::{f32x8, i32x8};

use crate::{
    membership::Membership,
    panels::{Panels, SparseVector},
    refit::Refit,
};

/// Relabellings in a batch, and responses in a panel.
pub const WIDTH: usize = 32;
/// No sum of rounded values is larger.
const RANGE: f64 = 2e9;
/// Nearer to a perfect fit, errors grow too fast to be worth bounding.
const GREATEST_R: f64 = 0.9;
/// A little more than the u of that.
const GREATEST_U: f64 = 2.1;

type Line = [i32; WIDTH];

/// Responses, rounded.
pub struct Screen {
    /// Panel after panel, a line for each sample. Each response has the length `length`.
    panels: Vec<Line>,
    samples: usize,
    length: f64,
}

/// The rounded u of each response under a batch of relabellings.
pub struct Rough {
    lines: Vec<Line>,
    relabellings: usize,
    /// What a t of 1 comes to, and the most by which a value is wrong.
    unit: f64,
    error: f64,
}

impl Screen {
    /// For the same `residuals` and `squares` as [`Refit::statistics`] takes.
    pub fn new(residuals: Panels, squares: &[f64]) -> Self {
        let samples = residuals.columns();
        let length = RANGE / (samples as f64).sqrt();
        let mut panels = vec![[0; WIDTH]; squares.len().div_ceil(WIDTH) * samples];
        for (row, squares) in squares.iter().enumerate() {
            round_row(residuals, row, length / squares.sqrt(), &mut panels[row / WIDTH * samples..]);
        }
        Self { panels, samples, length }
    }

    /// For up to [`WIDTH`] relabellings, and subsets of up to `largest` responses. It needs
    /// [`Refit::shuffles_groups`]. `None` if a relabelling leaves nothing of the variable, or some fit is close to perfect.
    pub fn rough(&self, refit: &Refit, relabellings: &[Vec<usize>], largest: usize) -> Option<Rough> {
        let (directions, df) = refit.directions(relabellings);
        let group =
            |direction: &Vec<f64>| SparseVector::new(direction).uniform().map(|(ones, by)| (ones, by / self.length));
        let groups: Vec<(Vec<u32>, f64)> = directions.iter().map(group).collect::<Option<_>>()?;
        let scale = RANGE / (GREATEST_U * largest as f64);
        let mut lines = vec![[0; WIDTH]; self.panels.len() / self.samples * WIDTH];
        let panels = self.panels.chunks(self.samples).zip(lines.as_chunks_mut().0);
        let greatest = panels.map(|(panel, lines)| studentize(panel, &groups, scale as f32, lines)).fold(0.0, f32::max);

        // Each residual is wrong by half a unit at most, and the steps from their sum to u by ten roundings of an f32.
        let summed = groups.iter().map(|(ones, factor)| 0.5 * ones.len() as f64 * factor.abs()).fold(0.0, f64::max);
        let r = f64::from(greatest).sqrt() + summed;
        let slope = 1.0 / ((1.0 - r * r) * (1.0 - r * r).sqrt());
        let error = 0.5 + scale * slope * (summed + 5.0 * f64::from(f32::EPSILON) * r);
        (r < GREATEST_R).then(|| Rough { lines, relabellings: groups.len(), unit: scale / df.sqrt(), error })
    }
}

#[inline(never)]
fn round_row(residuals: Panels, row: usize, scale: f64, panel: &mut [Line]) {
    let rounded = residuals.row(row).map(|value| (value * scale).round_ties_even() as i32);
    panel.iter_mut().zip(rounded).for_each(|(line, value)| line[row % WIDTH] = value);
}

#[inline(always)]
fn sum_lines(lines: &[Line], chosen: &[u32]) -> [i32x8; WIDTH / 8] {
    let mut sums = [i32x8::ZERO; WIDTH / 8];
    for &line in chosen {
        sums.iter_mut().zip(lines[line as usize].as_chunks::<8>().0).for_each(|(sum, &more)| *sum += i32x8::from(more));
    }
    sums
}

/// Writes the u of a panel's responses into their `lines`, and returns the greatest r².
#[inline(never)]
fn studentize(panel: &[Line], groups: &[(Vec<u32>, f64)], scale: f32, lines: &mut [Line; WIDTH]) -> f32 {
    let mut greatest = f32x8::ZERO;
    for (lane, (ones, factor)) in (0..WIDTH).zip(groups) {
        let mut values = [i32x8::ZERO; WIDTH / 8];
        for (value, sum) in values.iter_mut().zip(sum_lines(panel, ones)) {
            let r = sum.round_float() * *factor as f32;
            greatest = greatest.fast_max(r * r);
            *value = (r * scale / (f32x8::ONE - r * r).sqrt()).fast_round_int();
        }
        lines.iter_mut().zip(cast::<_, Line>(values)).for_each(|(line, value)| line[lane] = value);
    }
    greatest.to_array().into_iter().fold(0.0, f32::max)
}

impl Rough {
    /// As [`count_tails`](crate::tails::count_tails) of each subset's sums of t. `exact` gives every response's t under
    /// one relabelling of the batch.
    pub fn count_tails(
        &self,
        subsets: &Membership,
        spans: &[[f64; 2]],
        tails: &mut [[u32; 2]],
        exact: &dyn Fn(usize) -> Vec<f64>,
    ) {
        let found = vec![OnceCell::new(); self.relabellings];
        let exact = |relabelling: usize| &found[relabelling].get_or_init(|| exact(relabelling))[..];
        subsets.iter().zip(spans).zip(tails).for_each(|((items, &span), tails)| self.count(items, span, tails, &exact));
    }

    #[inline(never)]
    fn count<'e>(
        &self,
        items: &[u32],
        [low, high]: [f64; 2],
        tails: &mut [u32; 2],
        exact: &dyn Fn(usize) -> &'e [f64],
    ) {
        let error = self.error * items.len() as f64 + 2.0;
        let [least, most] = [low * self.unit - error, high * self.unit + error].map(|bound| i32x8::splat(bound as i32));
        let (mut below, mut above) = (0, 0);
        for (shift, sum) in (0..).step_by(8).zip(sum_lines(&self.lines, items)) {
            below |= sum.simd_lt(least).to_bitmask() << shift;
            above |= sum.simd_gt(most).to_bitmask() << shift;
        }
        let present = u32::MAX >> (WIDTH - self.relabellings);
        *tails = [tails[0] + (below & present).count_ones(), tails[1] + (above & present).count_ones()];
        let mut unsure = present & !(below | above);
        while unsure != 0 {
            let statistics = exact(unsure.trailing_zeros() as usize);
            let sum: f64 = items.iter().map(|&item| statistics[item as usize]).sum();
            *tails = [tails[0] + u32::from(sum <= high), tails[1] + u32::from(sum >= low)];
            unsure &= unsure - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::dot,
        linear::{Basis, LinearModel},
        random::stream,
        relabel::Relabellings,
        tails::count_tails,
        testing::seeded,
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn errors_keep_to_their_bound_and_counts_are_exact(samples in 8..90_usize, batch in 1..=WIDTH, seed: u64) {
            let strata: Vec<usize> = (0..samples).map(|sample| sample % 2).collect();
            let groups: Vec<f64> = (0..samples).map(|sample| f64::from(sample < samples / 2 + seed as usize % 3)).collect();
            let model = LinearModel { blocks: strata.clone(), covariates: Vec::new(), variable: Some(groups.clone()) };
            let (basis, refit, mut random) = (Basis::new(&model), Refit::new(&model, &strata), stream(seed, "test", &[]));
            let mut rows = vec![vec![0.0; samples]; 70];
            for row in &mut rows {
                row.fill_with(|| random.random_range(-1.0..1.0_f64).powi(3));
                basis.remove_nuisance(row);
            }
            let squares: Vec<f64> = rows.iter().map(|row| dot(row, row)).collect();
            let residuals = Panels { packed: &Panels::pack(rows.iter(), samples), rows: 70 };
            let relabellings: Vec<_> = (0..batch).map(|at| Relabellings::new(&strata, &groups, 32, seed).get(at)).collect();
            let exact = refit.statistics(residuals, &squares, &relabellings, None);
            let Some(rough) = Screen::new(residuals, &squares).rough(&refit, &relabellings, 70) else {
                prop_assert!(samples < 30, "only few samples fit closely");
                return Ok(());
            };
            for ((relabelling, response), t) in exact.indexed_iter() {
                prop_assert!((f64::from(rough.lines[response][relabelling]) - t * rough.unit).abs() <= rough.error);
            }
            // The spans lie on the first relabelling's sums, or just beside them.
            let subsets: Membership = [0..1, 5..8, 30..70, 0..70].into_iter().collect();
            let sums = subsets.sums(exact.t());
            let span = |(sum, shift): (&f64, f64)| [sum + shift - 1e-9, sum + shift + 1e-9];
            let spans: Vec<_> = sums.column(0).iter().zip([0.0, 1e-8, -1e-8, 0.0]).map(span).collect();
            let (mut got, mut expected) = ([[0; 2]; 4], [[0; 2]; 4]);
            rough.count_tails(&subsets, &spans, &mut got, &|relabelling| exact.row(relabelling).to_vec());
            count_tails(sums.view(), &spans, &mut expected);
            prop_assert_eq!(got, expected);
        }
    }
}
