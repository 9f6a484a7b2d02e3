//! The first singular vector of a matrix, without the rest of its decomposition.
//!
//! Lanczos iteration with full reorthogonalisation runs until the residual is negligible, so close singular values cost
//! more steps and no accuracy. A step costs two passes over the matrix, or one over its cross-products where those are
//! cheap to form.

use ndarray::Array2;

use super::{add_scaled, dot, gram, normalize, project_out};

/// The iteration stops when the residual is this small beside the eigenvalue.
const TOLERANCE: f64 = 1e-12;
/// With a side no longer than this, forming the cross-products costs less than the passes that it saves.
const SHORT_SIDE: usize = 160;

/// The first right singular vector of the matrix with these rows, of unit length and either sign.
#[inline(never)]
pub fn leading_right_vector(rows: &[&[f64]]) -> Vec<f64> {
    let (height, width) = (rows.len(), rows[0].len());
    if height.min(width) > SHORT_SIDE {
        return leading_eigenvector(width, &|x, image| through_rows(rows, x, image));
    }
    let matrix = Array2::from_shape_vec((height, width), rows.concat()).expect("rows of one length");
    let products = gram(if height < width { matrix.view() } else { matrix.t() });
    let (side, products) = (products.nrows(), products.as_slice().expect("row-major"));
    let vector = leading_eigenvector(side, &|x, image| multiply(products, x, image));
    if height >= width {
        return vector;
    }
    let mut right = vec![0.0; width];
    rows.iter().zip(vector).for_each(|(row, weight)| add_scaled(&mut right, weight, row));
    normalize(&mut right);
    right
}

/// AᵀA x, for the A with these rows.
#[inline(never)]
fn through_rows(rows: &[&[f64]], x: &[f64], image: &mut [f64]) {
    image.fill(0.0);
    rows.iter().for_each(|row| add_scaled(image, dot(row, x), row));
}

/// A x, for a square A in row-major order.
#[inline(never)]
fn multiply(matrix: &[f64], x: &[f64], image: &mut [f64]) {
    image.iter_mut().zip(matrix.chunks_exact(x.len())).for_each(|(image, row)| *image = dot(row, x));
}

/// The leading unit eigenvector of the positive semi-definite map `apply(x, image)`.
#[inline(never)]
fn leading_eigenvector(size: usize, apply: &dyn Fn(&[f64], &mut [f64])) -> Vec<f64> {
    // The start is irregular, so that no symmetry of the data makes it orthogonal to the answer.
    let mut basis: Vec<f64> = (1..=size).map(|i| (i as f64 * i as f64 * 0.618_033_988_749_895).fract() - 0.4).collect();
    normalize(&mut basis);
    let (mut diagonal, mut beside, mut image) = (Vec::new(), Vec::new(), vec![0.0; size]);
    let weights = loop {
        let newest = &basis[basis.len() - size..];
        apply(newest, &mut image);
        diagonal.push(dot(newest, &image));
        // The last two vectors hold all of the projection on paper; the whole basis then takes out rounding.
        project_out(&mut image, &basis[basis.len().saturating_sub(2 * size)..]);
        project_out(&mut image, &basis);
        let length = normalize(&mut image);
        let spent = diagonal.len() == size || length.is_nan() || length <= TOLERANCE * diagonal[0];
        if spent || diagonal.len() % 3 == 0 {
            let (value, weights) = top_of_tridiagonal(&diagonal, &beside);
            if spent || length * weights[weights.len() - 1].abs() <= TOLERANCE * value {
                break weights;
            }
        }
        beside.push(length);
        basis.extend_from_slice(&image);
    };
    image.fill(0.0);
    basis.chunks_exact(size).zip(weights).for_each(|(unit, weight)| add_scaled(&mut image, weight, unit));
    normalize(&mut image);
    image
}

/// The greatest eigenvalue of a symmetric tridiagonal matrix with a positive off-diagonal, and its unit eigenvector.
fn top_of_tridiagonal(diagonal: &[f64], beside: &[f64]) -> (f64, Vec<f64>) {
    let size = diagonal.len();
    let greatest = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
    // Laguerre's method descends from above to the greatest root of the characteristic polynomial, in a few steps.
    let mut value = greatest(diagonal) + 2.0 * greatest(beside);
    for _ in 0..100 {
        // The polynomial is the product of the pivots of (value - matrix); sum the derivatives of their logarithms.
        let (mut first, mut second) = (0.0, 0.0);
        let (mut inverse, mut slope, mut bend) = (0.0, 0.0, 0.0);
        for (row, entry) in diagonal.iter().enumerate() {
            let carried = row.checked_sub(1).map_or(0.0, |above| beside[above] * beside[above] * inverse);
            inverse = 1.0 / (value - entry - carried);
            (slope, bend) = ((1.0 + carried * slope) * inverse, carried * (bend - 2.0 * slope * slope) * inverse);
            (first, second) = (first + slope, second + slope * slope - bend);
        }
        let n = size as f64;
        let step = n / (first + ((n - 1.0) * (n * second - first * first)).max(0.0).sqrt());
        if !(first > 0.0 && step > f64::EPSILON * value) {
            break;
        }
        value -= step;
    }
    // From the last entry backwards the recurrence grows, and so is stable.
    let mut vector = vec![1.0; size];
    for row in (1..size).rev() {
        let below = beside.get(row).map_or(0.0, |entry| entry * vector[row + 1]);
        vector[row - 1] = ((value - diagonal[row]) * vector[row] - below) / beside[row - 1];
    }
    normalize(&mut vector);
    (value, vector)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::symmetric_eigen,
        random::stream,
        testing::{assert_close, seeded},
    };

    fn check(matrix: &Array2<f64>) {
        let rows: Vec<&[f64]> = matrix.as_slice().unwrap().chunks(matrix.ncols()).collect();
        let got = leading_right_vector(&rows);
        let expected = symmetric_eigen(gram(matrix.t()).view()).unwrap().1.row(0).to_vec();
        let sign = dot(&got, &expected).signum();
        got.iter().zip(expected).for_each(|(got, expected)| assert_close(sign * got, expected, 1e-9));
    }

    fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
        let mut random = stream(seed, "test", &[]);
        Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_a_full_decomposition(rows in 1..50_usize, columns in 1..50_usize, seed: u64) {
            check(&noise(rows, columns, seed));
            check(&noise(rows, 2, seed).dot(&noise(2, columns, seed ^ 1)));
        }
    }

    #[test]
    fn long_sides_and_close_singular_values() {
        check(&noise(170, 200, 1));
        check(&Array2::from_diag(&ndarray::Array1::from_shape_fn(
            30,
            |i| if i == 7 { 1.0001 } else { i as f64 / 29.0 },
        )));
    }
}
