//! A Gaussian graphical model on a given graph: the partial correlation of each edge, and its Wald statistic.
//!
//! The covariance is fitted by sweeps of regressions (Hastie, Tibshirani and Friedman 2009, section 17.3.1), each
//! costing O(p·(p + edges)). The errors come from the inverse of the Isserlis matrix (Roverato and Whittaker 1996),
//! which costs O((p + edges)³). Both split over a graph's connected parts, so callers should fit those one by one.

use ndarray::{Array2, ArrayView2};

use crate::linalg::{add_scaled, inverse_diagonal, inverse_positive_definite};

/// The sweeps after which a fit is taken not to exist.
pub const MAX_SWEEPS: usize = 5000;
const TOLERANCE: f64 = 1e-9;
/// A variance that others explain to within this share is explained altogether.
const SINGULAR: f64 = 1e-12;

/// What is found for one edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EdgeFit {
    /// The correlation of its ends, given all the other variables.
    pub partial: f64,
    /// Its Wald statistic for one observation: times their number, it is chi-squared on one degree of freedom.
    pub statistic: f64,
}

/// The long steps of a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Fitting the covariance.
    Sweeping,
    /// Finding the standard errors.
    Inverting,
}

/// Fits each of `edges` to a matrix of `correlations`; `None` if the estimate does not exist.
///
/// Now and then `watch` is told how much of a step is done, out of how much, and may stop the work with an error.
pub fn fit<E>(
    correlations: ArrayView2<f64>,
    edges: &[[usize; 2]],
    watch: &dyn Fn(Step, usize, usize) -> Result<(), E>,
) -> Result<Option<Vec<EdgeFit>>, E> {
    let variables = correlations.nrows();
    let mut sweeper = Sweeper::new(correlations, edges);
    let digits = |change: f64| (-10.0 * libm::log10(change.max(TOLERANCE))) as usize;
    loop {
        let change = sweeper.sweep();
        watch(Step::Sweeping, digits(change), digits(TOLERANCE))?;
        if change < TOLERANCE {
            break;
        } else if sweeper.sweeps == MAX_SWEEPS || !change.is_finite() {
            return Ok(None);
        }
    }
    let w = Array2::from_shape_vec((variables, variables), sweeper.fitted).expect("a square");
    let precision = inverse_positive_definite(w.view()).filter(|k| k.diag().iter().all(|&own| own * SINGULAR < 1.0));
    let Some(k) = precision else { return Ok(None) };

    let pairs: Vec<[usize; 2]> = (0..variables).map(|own| [own, own]).chain(edges.iter().copied()).collect();
    let isserlis = |row: usize, column: usize| {
        let ([i, j], [k, l]) = (pairs[column], pairs[row]);
        w[[i, k]] * w[[j, l]] + w[[i, l]] * w[[j, k]]
    };
    let variances =
        inverse_diagonal(pairs.len(), variables, &isserlis, &|done, all| watch(Step::Inverting, done, all))?;
    let edge = |(&[i, j], variance): (&[usize; 2], f64)| EdgeFit {
        partial: -k[[i, j]] / (k[[i, i]] * k[[j, j]]).sqrt(),
        statistic: k[[i, j]] * k[[i, j]] / variance,
    };
    Ok(variances.map(|variances| edges.iter().zip(variances).map(edge).collect()))
}

struct Sweeper {
    neighbours: Vec<Vec<usize>>,
    /// The covariance so far, row by row. On the diagonal and the edges it is always the observed one.
    fitted: Vec<f64>,
    sweeps: usize,
}

impl Sweeper {
    fn new(correlations: ArrayView2<f64>, edges: &[[usize; 2]]) -> Self {
        let mut neighbours = vec![Vec::new(); correlations.nrows()];
        for &[a, b] in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Self { neighbours, fitted: correlations.iter().copied().collect(), sweeps: 0 }
    }

    /// Regresses each variable on its neighbours in turn, and returns the greatest change.
    #[inline(never)]
    fn sweep(&mut self) -> f64 {
        self.sweeps += 1;
        let (mut row, mut system) = (vec![0.0; self.neighbours.len()], Vec::new());
        (0..self.neighbours.len()).map(|own| self.update(own, &mut row, &mut system)).fold(0.0, f64::max)
    }

    #[inline(never)]
    fn update(&mut self, own: usize, row: &mut [f64], system: &mut Vec<f64>) -> f64 {
        let (side, neighbours) = (row.len(), &self.neighbours[own]);
        let row_of = |variable: usize| &self.fitted[variable * side..][..side];
        system.clear();
        neighbours.iter().for_each(|&a| system.extend(neighbours.iter().chain([&own]).map(|&b| row_of(a)[b])));
        row.fill(0.0);
        for (&neighbour, coefficient) in neighbours.iter().zip(solve(system, neighbours.len())) {
            add_scaled(row, coefficient, row_of(neighbour));
        }
        neighbours.iter().chain([&own]).for_each(|&fixed| row[fixed] = row_of(own)[fixed]);
        // Numbers that are not negative sort as their bits do, and a maximum of integers is vectorised.
        let change = row.iter().zip(row_of(own)).map(|(new, old)| ((new - old) as f32).abs().to_bits()).max();
        self.fitted[own * side..][..side].copy_from_slice(row);
        self.fitted.chunks_exact_mut(side).zip(&*row).for_each(|(other, &value)| other[own] = value);
        f64::from(f32::from_bits(change.unwrap_or(0).min(f32::INFINITY.to_bits())))
    }
}

/// Solves a small positive semi-definite system, given as rows that each end with their right-hand side. An unknown
/// that those before it make redundant is 0, which predicts the same as the pseudo-inverse would.
fn solve(system: &mut [f64], size: usize) -> Vec<f64> {
    let width = size + 1;
    for pivot in 0..size {
        let (row, below) = system[pivot * width..].split_at_mut(width);
        let scale = if row[pivot] > SINGULAR { 1.0 / row[pivot] } else { 0.0 };
        row.iter_mut().for_each(|entry| *entry *= scale);
        below.chunks_exact_mut(width).for_each(|other| {
            let factor = -other[pivot];
            add_scaled(&mut other[pivot..], factor, &row[pivot..]);
        });
    }
    let mut solution = vec![0.0; size];
    for (pivot, row) in system.chunks_exact(width).enumerate().rev() {
        solution[pivot] = row[size] - (pivot + 1..size).map(|later| row[later] * solution[later]).sum::<f64>();
    }
    solution
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_close;

    fn fitted(correlations: ArrayView2<f64>, edges: &[[usize; 2]]) -> Option<Vec<EdgeFit>> {
        fit::<()>(correlations, edges, &|_, _, _| Ok(())).unwrap()
    }

    #[test]
    fn a_cycle_is_recovered_whatever_lies_off_its_edges() {
        let precision =
            array![[1.0, -0.3, 0.0, 0.2], [-0.3, 1.0, -0.4, 0.0], [0.0, -0.4, 1.0, -0.1], [0.2, 0.0, -0.1, 1.0]];
        let mut covariance = inverse_positive_definite(precision.view()).unwrap();
        for (a, b) in [(0, 2), (1, 3)] {
            (covariance[[a, b]], covariance[[b, a]]) = (0.25, 0.25);
        }
        let fits = fitted(covariance.view(), &[[0, 1], [1, 2], [2, 3], [0, 3]]).unwrap();
        fits.iter().zip([0.3, 0.4, 0.1, -0.2]).for_each(|(fit, partial)| assert_close(fit.partial, partial, 1e-8));
    }

    #[test]
    fn a_complete_graph_has_the_wishart_variance() {
        let correlations = array![[1.0, 0.5, 0.2], [0.5, 1.0, -0.3], [0.2, -0.3, 1.0]];
        for EdgeFit { partial, statistic } in fitted(correlations.view(), &[[0, 1], [0, 2], [1, 2]]).unwrap() {
            assert_close(statistic, partial * partial / (1.0 + partial * partial), 1e-10);
        }
        assert_eq!(fitted(Array2::ones((2, 2)).view(), &[[0, 1]]), None);
    }
}
