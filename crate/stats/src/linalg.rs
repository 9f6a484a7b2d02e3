//! Dense linear algebra on `ndarray` types, computed by `faer`.
//!
//! The functions that call it are not generic, so `faer` is compiled once, here.

mod factor;
mod leading;

pub use factor::{inverse_diagonal, orthogonalize};
use faer::{Accum, MatMut, MatRef, Par, Side, linalg::solvers::DenseSolveCore};
pub use leading::leading_right_vector;
use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2};
use wide::f64x4;

/// Σ x·y.
#[inline]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (x.as_chunks::<8>(), y[..x.len()].as_chunks::<8>());
    let mut sums = [f64x4::ZERO; 2];
    for (&x, &y) in x_chunks.iter().zip(y_chunks) {
        let (x, y): ([f64x4; 2], [f64x4; 2]) = (bytemuck::cast(x), bytemuck::cast(y));
        sums = [sums[0] + x[0] * y[0], sums[1] + x[1] * y[1]];
    }
    let [a, b, c, d] = (sums[0] + sums[1]).to_array();
    x_rest.iter().zip(y_rest).fold((a + b) + (c + d), |sum, (x, y)| sum + x * y)
}

/// y += factor·x.
#[inline]
pub fn add_scaled(y: &mut [f64], factor: f64, x: &[f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += factor * x);
}

/// x *= factor.
pub fn scale(x: &mut [f64], factor: f64) {
    x.iter_mut().for_each(|x| *x *= factor);
}

/// Multiplies each row of a row-major matrix by its factor.
#[inline(never)]
pub fn scale_rows(matrix: &mut Array2<f64>, factors: &[f64]) {
    let rows = matrix.outer_iter_mut().map(|row| row.into_slice().expect("row-major"));
    rows.zip(factors).for_each(|(row, &factor)| scale(row, factor));
}

/// Appends the first column of a row-major matrix so `wide`, each value converted.
#[inline(never)]
pub fn push_column<T>(list: &mut Vec<T>, matrix: &[f64], wide: usize, convert: impl Fn(f64) -> T) {
    list.extend(matrix.chunks(wide).map(|row| convert(row[0])));
}

/// Each row less its mean, scaled to length 1: the products of such rows are correlations.
pub fn unit_rows(matrix: ArrayView2<f64>) -> Array2<f64> {
    let mut rows = matrix.as_standard_layout().into_owned();
    for mut row in rows.rows_mut() {
        row -= row.mean().unwrap_or(0.0);
        normalize(row.as_slice_mut().expect("row-major"));
    }
    rows
}

/// Scales `x` to length 1 and returns the length that it had.
#[inline]
pub fn normalize(x: &mut [f64]) -> f64 {
    let length = dot(x, x).sqrt();
    let inverse = 1.0 / length;
    x.iter_mut().for_each(|x| *x *= inverse);
    length
}

/// Removes from `x` its part along each of the orthonormal vectors laid end to end in `basis`.
#[inline]
pub fn project_out(x: &mut [f64], basis: &[f64]) {
    basis.chunks_exact(x.len().max(1)).for_each(|unit| add_scaled(x, -dot(unit, x), unit));
}

/// A view that is contiguous by rows or by columns, copied only if it was neither.
fn contiguous(matrix: ArrayView2<'_, f64>) -> CowArray<'_, f64, Ix2> {
    let either = matrix.is_standard_layout() || matrix.t().is_standard_layout();
    if either { matrix.into() } else { matrix.as_standard_layout().into_owned().into() }
}

/// Every use of faer starts here, since its kernels ignore the compiler's SIMD flag until told.
fn enable_simd() {
    #[cfg(target_arch = "wasm32")]
    gemm::set_wasm_simd128(true);
}

fn as_faer<'a>(matrix: &'a CowArray<'_, f64, Ix2>) -> MatRef<'a, f64> {
    enable_simd();
    let ((rows, columns), values) = (matrix.dim(), matrix.as_slice_memory_order().expect("contiguous"));
    if matrix.is_standard_layout() {
        MatRef::from_row_major_slice(values, rows, columns)
    } else {
        MatRef::from_column_major_slice(values, rows, columns)
    }
}

fn from_faer(matrix: MatRef<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |(row, column)| matrix[(row, column)])
}

/// The matrix product, in row-major order. Transposed views cost nothing.
pub fn product(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut result = Array2::zeros((rows, columns));
    let target = MatMut::from_row_major_slice_mut(result.as_slice_mut().expect("row-major"), rows, columns);
    let (left, right) = (contiguous(left), contiguous(right));
    faer::linalg::matmul::matmul(target, Accum::Replace, as_faer(&left), as_faer(&right), 1.0, Par::Seq);
    result
}

/// The products of each row with each row.
pub fn gram(matrix: ArrayView2<f64>) -> Array2<f64> {
    product(matrix, matrix.t())
}

/// The eigenvalues of a symmetric matrix in decreasing order, and the unit eigenvectors as rows; `None` if any entry is
/// not finite.
pub fn symmetric_eigen(matrix: ArrayView2<f64>) -> Option<(Vec<f64>, Array2<f64>)> {
    let matrix = matrix.iter().all(|value| value.is_finite()).then(|| contiguous(matrix))?;
    let eigen = as_faer(&matrix).self_adjoint_eigen(Side::Lower).ok()?;
    let values = eigen.S().column_vector().iter().rev().copied().collect();
    Some((values, from_faer(eigen.U().reverse_cols().transpose())))
}

/// As [`symmetric_eigen`], without the vectors.
pub fn symmetric_eigenvalues(matrix: ArrayView2<f64>) -> Option<Vec<f64>> {
    let largest =
        matrix.iter().try_fold(0.0, |largest: f64, entry| entry.is_finite().then(|| largest.max(entry.abs())))?;
    // Scaled, no entry's square can overflow or vanish.
    let scale = if largest.is_normal() { largest } else { 1.0 };
    let scaled = matrix.mapv(|entry| entry / scale);
    let values = as_faer(&contiguous(scaled.view())).self_adjoint_eigenvalues(Side::Lower).ok()?;
    Some(values.into_iter().rev().map(|value| value * scale).collect())
}

/// The inverse of a symmetric matrix; `None` unless it is positive definite.
pub fn inverse_positive_definite(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    Some(from_faer(as_faer(&contiguous(matrix)).llt(Side::Lower).ok()?.inverse().as_ref()))
}

/// The leading principal components of some observations.
#[derive(Clone, Debug, Default)]
pub struct Components {
    /// The variance along every component that has any (above 1e-10 of the first), in decreasing order.
    pub variances: Vec<f64>,
    /// Unit loadings: leading components by variables.
    pub loadings: Array2<f64>,
    /// Scores: leading components by observations.
    pub scores: Array2<f64>,
}

impl Components {
    /// Up to `count` components of `data`, variables by observations, after centring each variable. Each is signed so
    /// that its score of greatest size is positive. The work is done on the smaller side's cross-products.
    pub fn of(data: ArrayView2<f64>, count: usize) -> Self {
        let Some(means) = data.mean_axis(Axis(1)).filter(|means| !means.is_empty()) else { return Self::default() };
        let centred = &data - &means.insert_axis(Axis(1));
        let by_variable = data.nrows() <= data.ncols();
        let products = gram(if by_variable { centred.view() } else { centred.t() });
        let Some((squares, vectors)) = symmetric_eigen(products.view()) else { return Self::default() };
        let kept = squares.iter().take_while(|&&square| square > 1e-10 * squares[0]).count();
        let vectors = vectors.slice_axis(Axis(0), (..count.min(kept)).into());
        let mut loadings = if by_variable { vectors.to_owned() } else { product(vectors, centred.t()) };
        for mut loading in loadings.rows_mut() {
            loading /= loading.dot(&loading).sqrt();
        }
        let scores = product(loadings.view(), centred.view());
        let variances = squares[..kept].iter().map(|square| square / (data.ncols() - 1) as f64).collect();
        let mut components = Self { variances, loadings, scores };
        components.orient_by(|components| &components.scores);
        components
    }

    /// Signs each component so that its entry of greatest size in the chosen matrix is positive.
    pub fn orient_by(&mut self, matrix: fn(&Self) -> &Array2<f64>) {
        for component in 0..self.scores.nrows() {
            let greatest =
                matrix(self).row(component).fold(0.0_f64, |best, &x| if x.abs() > best.abs() { x } else { best });
            for matrix in [&mut self.loadings, &mut self.scores] {
                matrix.row_mut(component).mapv_inplace(|x| x * greatest.signum());
            }
        }
    }

    /// The share of all the variance that lies along a component.
    pub fn share(&self, component: usize) -> f64 {
        self.variances.get(component).map_or(f64::NAN, |variance| variance / self.variances.iter().sum::<f64>())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;
    use crate::testing::assert_close;

    fn wavy(rows: usize, columns: usize) -> Array2<f64> {
        Array2::from_shape_fn((rows, columns), |(row, column)| {
            libm::sin(((row + 1) * (column + 2) * (column + row)) as f64)
        })
    }

    fn assert_all_close(got: &Array2<f64>, expected: &Array2<f64>) {
        assert_eq!(got.dim(), expected.dim());
        got.iter().zip(expected).for_each(|(&got, &expected)| assert_close(got, expected, 1e-10));
    }

    #[test]
    fn products_accept_any_layout_and_inverses_invert() {
        let (left, right) = (wavy(5, 18), wavy(7, 9));
        let left = left.slice(s![.., ..;2]);
        assert_all_close(&product(left, right.t()), &left.dot(&right.t()));
        let square = gram(left);
        assert_all_close(&inverse_positive_definite(square.view()).unwrap().dot(&square), &Array2::eye(5));
        assert!(inverse_positive_definite((-square).view()).is_none());
    }

    #[test]
    fn all_components_rebuild_the_centred_data_from_either_side() {
        for data in [wavy(4, 9), wavy(9, 4)] {
            let components = Components::of(data.view(), 9);
            let centred = &data - &data.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
            assert_all_close(&components.loadings.t().dot(&components.scores), &centred);
            assert_close(components.variances[0], components.scores.row(0).var(1.0), 1e-12);
        }
    }
}
