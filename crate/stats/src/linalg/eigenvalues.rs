//! The eigenvalues of a symmetric matrix, without its vectors.
//!
//! `faer` makes the matrix tridiagonal. Its own iteration from there takes a square root in every step, which for a side
//! of a hundred is most of the time. The root-free form of QL (Pal, Walker and Kahan; see Parlett, The Symmetric
//! Eigenvalue Problem, 8.15) works on the squares beside the diagonal instead.

use faer::{
    Mat, Par,
    dyn_stack::{MemBuffer, MemStack},
    linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch},
};
use ndarray::ArrayView2;

use super::enable_simd;

/// Two or three sweeps find an eigenvalue.
const MOST_SWEEPS: usize = 60;

/// The eigenvalues in decreasing order, each within rounding of the largest; `None` if an entry is not finite.
pub fn symmetric_eigenvalues(matrix: ArrayView2<f64>) -> Option<Vec<f64>> {
    enable_simd();
    let largest =
        matrix.iter().try_fold(0.0, |largest: f64, entry| entry.is_finite().then(|| largest.max(entry.abs())))?;
    let side = matrix.nrows();
    if !largest.is_normal() {
        return Some(vec![0.0; side]);
    }
    let mut reduced = Mat::from_fn(side, side, |row, column| matrix[[column, row]] / largest);
    let mut scratch = MemBuffer::new(tridiag_in_place_scratch::<f64>(side, Par::Seq, Default::default()));
    let mut reflections = Mat::zeros(1, side - 1);
    tridiag_in_place(reduced.as_mut(), reflections.as_mut(), Par::Seq, MemStack::new(&mut scratch), Default::default());

    let mut diagonal: Vec<f64> = (0..side).map(|at| reduced[(at, at)]).collect();
    let mut squares: Vec<f64> = (1..side).map(|at| reduced[(at, at - 1)].powi(2)).chain([0.0]).collect();
    for first in 0..side {
        settle_first(&mut diagonal[first..], &mut squares[first..])?;
    }
    diagonal.sort_unstable_by(f64::total_cmp);
    Some(diagonal.into_iter().rev().map(|value| value * largest).collect())
}

/// Sweeps until the first entry of `diagonal` is an eigenvalue. `squares` ends with a 0.
#[inline(never)]
fn settle_first(diagonal: &mut [f64], squares: &mut [f64]) -> Option<()> {
    for _ in 0..MOST_SWEEPS {
        match squares.iter().position(|&square| square <= f64::EPSILON * f64::EPSILON)? {
            0 => return Some(()),
            last => sweep(&mut diagonal[..=last], &mut squares[..=last]),
        }
    }
    None
}

/// One QL step on a block that does not split, shifted by the eigenvalue of its first corner that is nearer the top.
#[inline(never)]
fn sweep(diagonal: &mut [f64], squares: &mut [f64]) {
    let (last, half_gap) = (diagonal.len() - 1, 0.5 * (diagonal[1] - diagonal[0]));
    let shift = diagonal[0] - squares[0] / (half_gap + (half_gap * half_gap + squares[0]).sqrt().copysign(half_gap));
    // The squared cosine and sine of the last rotation.
    let (mut cosine, mut sine, mut gamma) = (1.0, 0.0, diagonal[last] - shift);
    let mut pivot = gamma * gamma;
    for at in (0..last).rev() {
        let (length, earlier) = (pivot + squares[at], (cosine, gamma));
        squares[at + 1] = sine * length;
        (cosine, sine) = (pivot / length, squares[at] / length);
        gamma = cosine * (diagonal[at] - shift) - sine * earlier.1;
        diagonal[at + 1] = earlier.1 + (diagonal[at] - gamma);
        pivot = if pivot > 1e-200 { gamma * gamma * (length / pivot) } else { earlier.0 * squares[at] };
    }
    (diagonal[0], squares[0]) = (shift + gamma, sine * pivot);
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::{gram, symmetric_eigen},
        random::stream,
        testing::seeded,
    };

    proptest! {
        #![proptest_config(seeded())]

        /// Few distinct entries give repeated rows, zeros on the diagonal and equal eigenvalues.
        #[test]
        fn agrees_with_the_full_decomposition(
            side in 1..40_usize, rank in 1..50_usize, levels in 1..5_i32, grading in prop::sample::select(vec![1.0_f64, 0.3]),
            scale in prop::sample::select(vec![1e-200, 1.0, 1e200]), is_definite: bool, seed: u64,
        ) {
            let mut random = stream(seed, "test", &[]);
            let entry = |(row, _)| f64::from(random.random_range(-levels..=levels) / 2) * grading.powi(row as i32);
            let factor = Array2::from_shape_fn((side, if is_definite { rank } else { side }), entry);
            let matrix = if is_definite { gram(factor.view()) } else { &factor + &factor.t() };
            let expected = symmetric_eigen(matrix.view()).unwrap().0;
            let norm = expected[0].max(-expected[side - 1]);
            for (found, expected) in symmetric_eigenvalues((matrix * scale).view()).unwrap().into_iter().zip(expected) {
                prop_assert!((found / scale - expected).abs() <= 1e-13 * norm, "{found} is not {expected}");
            }
        }
    }

    #[test]
    fn a_missing_entry_gives_none() {
        assert_eq!(symmetric_eigenvalues(array![[1.0, f64::NAN], [f64::NAN, 1.0]].view()), None);
    }
}
