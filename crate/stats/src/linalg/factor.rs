//! Factorisations that callers use as they are: a full QR, and a large Cholesky factor made a panel at a time.

use faer::{
    Accum, Mat, Par, Side,
    linalg::{
        matmul::triangular::{self, BlockStructure},
        triangular_inverse::invert_upper_triangular,
        triangular_solve::solve_lower_triangular_in_place,
    },
    reborrow::{Reborrow, ReborrowMut},
};
use ndarray::{Array2, ArrayView2};

use super::{as_faer, contiguous, enable_simd, from_faer};

/// Columns dealt with in one step of [`inverse_diagonal`].
const PANEL: usize = 128;

/// For a matrix with no more columns than rows: the square orthogonal factor Q, and the inverse of the triangular
/// factor R, which is not finite if the columns are dependent.
pub fn orthogonalize(matrix: ArrayView2<f64>) -> (Array2<f64>, Array2<f64>) {
    let factors = as_faer(&contiguous(matrix)).qr();
    let mut inverse = Mat::zeros(matrix.ncols(), matrix.ncols());
    invert_upper_triangular(inverse.as_mut(), factors.thin_R(), Par::Seq);
    (from_faer(factors.compute_Q().as_ref()), from_faer(inverse.as_ref()))
}

/// The diagonal, from index `first` on, of the inverse of the symmetric matrix of this `side` whose lower triangle
/// `entry` gives; `None` unless it is positive definite.
///
/// It takes about (side³ + (side - first)³)/6 multiplications. Between steps, `watch` is told how many are done and
/// how many there are, and may stop the work with an error.
pub fn inverse_diagonal<E>(
    side: usize,
    first: usize,
    entry: &dyn Fn(usize, usize) -> f64,
    watch: &dyn Fn(usize, usize) -> Result<(), E>,
) -> Result<Option<Vec<f64>>, E> {
    let mut factor = lower_triangle(side, entry);
    let (eliminations, steps) = (side.div_ceil(PANEL), side.div_ceil(PANEL) + (side - first).div_ceil(PANEL));
    for step in 0..eliminations {
        watch(step, steps)?;
        if eliminate(&mut factor, step * PANEL).is_none() {
            return Ok(None);
        }
    }
    let mut diagonal = Vec::with_capacity(side - first);
    for step in eliminations..steps {
        watch(step, steps)?;
        diagonal.extend(inverse_column_squares(&factor, first + diagonal.len()));
    }
    Ok(Some(diagonal))
}

fn lower_triangle(side: usize, entry: &dyn Fn(usize, usize) -> f64) -> Mat<f64> {
    enable_simd();
    Mat::from_fn(side, side, |row, column| if row >= column { entry(row, column) } else { 0.0 })
}

/// Turns the panel at `start` into columns of the Cholesky factor, and takes its part out of the columns after it.
fn eliminate(matrix: &mut Mat<f64>, start: usize) -> Option<()> {
    let width = PANEL.min(matrix.nrows() - start);
    let (mut corner, _, mut below, rest) = matrix.get_mut(start.., start..).split_at_mut(width, width);
    let factor = corner.rb().llt(Side::Lower).ok()?;
    corner.copy_from(factor.L());
    solve_lower_triangular_in_place(corner.rb(), below.rb_mut().transpose_mut(), Par::Seq);
    let (below, whole) = (below.rb(), BlockStructure::Rectangular);
    triangular::matmul(
        rest,
        BlockStructure::TriangularLower,
        Accum::Add,
        below,
        whole,
        below.transpose(),
        whole,
        -1.0,
        Par::Seq,
    );
    Some(())
}

/// The squared lengths of a panel of columns of the factor's inverse, which are 0 above the diagonal.
fn inverse_column_squares(factor: &Mat<f64>, start: usize) -> Vec<f64> {
    let height = factor.nrows() - start;
    let mut columns = Mat::identity(height, PANEL.min(height));
    solve_lower_triangular_in_place(factor.get(start.., start..), columns.as_mut(), Par::Seq);
    columns.col_iter().map(|column| column.squared_norm_l2()).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        linalg::{gram, inverse_positive_definite},
        random::stream,
        testing::assert_close,
    };

    #[test]
    fn the_diagonal_by_panels_is_that_of_the_whole_inverse() {
        let mut random = stream(1, "test", &[]);
        let matrix = gram(Array2::from_shape_simple_fn((300, 330), || random.random_range(-1.0..1.0)).view());
        let diagonal =
            |sign: f64| inverse_diagonal::<()>(300, 70, &|row, column| sign * matrix[[row, column]], &|_, _| Ok(()));
        let (got, whole) = (diagonal(1.0).unwrap().unwrap(), inverse_positive_definite(matrix.view()).unwrap());
        assert_eq!(got.len(), 230);
        (70..).zip(got).for_each(|(index, got)| assert_close(got, whole[[index, index]], 1e-10));
        assert_eq!(diagonal(-1.0), Ok(None));
    }
}
