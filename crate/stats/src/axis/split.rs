//! k-means for k = 2, without random numbers: exhaustive for a few points, and from fixed starts for more.
//!
//! For centred points, the best split is the subset A of a of the n with the greatest |Σ_A y|²/(a·(n - a)). With the
//! points' inner products, choosing and making one move costs O(n).

use ndarray::ArrayView2;
use wide::f64x4;

use crate::{
    lanes::{last_few, quads},
    linalg::{add_scaled, dot, gram},
    rank::Sorter,
};

const EXHAUSTIVE: usize = 12;
const STARTS: usize = 64;

/// Whether each point, a row of `points`, is on one side of the best split found.
pub(super) fn best_split(points: ArrayView2<f64>) -> Vec<bool> {
    let points = points.as_standard_layout();
    let products = gram(points.view());
    let rows = rows_of(products.view());
    if rows.len() <= EXHAUSTIVE { try_all(&rows) } else { search(&rows_of(points.view()), &rows) }
}

fn rows_of(matrix: ArrayView2<'_, f64>) -> Vec<&[f64]> {
    matrix.to_slice().expect("row-major").chunks_exact(matrix.ncols()).collect()
}

fn between(square: f64, size: usize, points: usize) -> f64 {
    square / (size as f64 * (points - size) as f64)
}

/// So that rounding does not choose among equals, the first found stays unless it is clearly beaten.
fn to_beat(best: f64) -> f64 {
    best + 1e-9 * best.abs()
}

#[inline(never)]
fn try_all(rows: &[&[f64]]) -> Vec<bool> {
    let (mut squares, mut best) = (vec![0.0; 1 << (rows.len() - 1)], (-1.0, 1));
    for subset in 1..squares.len() {
        let (point, rest) = (subset.trailing_zeros() as usize, subset & (subset - 1));
        let others =
            std::iter::successors(Some(rest), |bits| Some(bits & bits.wrapping_sub(1))).take_while(|&bits| bits != 0);
        let shared: f64 = others.map(|bits| rows[point][bits.trailing_zeros() as usize]).sum();
        squares[subset] = squares[rest] + rows[point][point] + 2.0 * shared;
        let score = between(squares[subset], subset.count_ones() as usize, rows.len());
        if score > to_beat(best.0) {
            best = (score, subset);
        }
    }
    (0..rows.len()).map(|point| best.1 >> point & 1 == 1).collect()
}

fn search(points: &[&[f64]], rows: &[&[f64]]) -> Vec<bool> {
    let (starts, mut sorter, mut best) = (rows.len().min(STARTS), Sorter::default(), (-1.0, Vec::new()));
    let squares: Vec<f64> = rows.iter().enumerate().map(|(point, row)| row[point]).collect();
    for start in (0..starts).map(|number| number * rows.len() / starts) {
        let mut subset = Subset::new(points, rows, &squares, best_run(points, sorter.descending(rows[start])));
        while let Some(point) = subset.best_move() {
            subset.flip(point);
        }
        if subset.score() > to_beat(best.0) {
            best = (subset.score(), subset.moves.iter().map(|&by| by < 0.0).collect());
        }
    }
    best.1
}

/// The best of the leading runs of `order`.
#[inline(never)]
fn best_run<'a>(points: &[&[f64]], order: &'a [u32]) -> &'a [u32] {
    let mut sum = vec![0.0; points[0].len()];
    let mut best = 1;
    let mut bar = f64::NEG_INFINITY;
    for (size, &point) in (1..order.len()).zip(order) {
        add_scaled(&mut sum, 1.0, points[point as usize]);
        let score = between(dot(&sum, &sum), size, points.len());
        if score > bar {
            best = size;
            bar = to_beat(score);
        }
    }
    &order[..best]
}

struct Subset<'a> {
    rows: &'a [&'a [f64]],
    /// Each point's product with itself.
    squares: &'a [f64],
    /// What moving each point adds to the size: 1, or -1 if it is inside.
    moves: Vec<f64>,
    size: usize,
    /// |Σ_A y|², and each point's product with that sum.
    square: f64,
    products: Vec<f64>,
}

impl<'a> Subset<'a> {
    #[inline(never)]
    fn new(points: &[&[f64]], rows: &'a [&'a [f64]], squares: &'a [f64], members: &[u32]) -> Self {
        let mut sum = vec![0.0; points[0].len()];
        let mut moves = vec![1.0; points.len()];
        for &member in members {
            add_scaled(&mut sum, 1.0, points[member as usize]);
            moves[member as usize] = -1.0;
        }
        let products = points.iter().map(|point| dot(point, &sum)).collect();
        Self { rows, squares, moves, size: members.len(), square: dot(&sum, &sum), products }
    }

    fn score(&self) -> f64 {
        between(self.square, self.size, self.rows.len())
    }

    /// The square if `point` changed sides.
    fn square_after(&self, point: usize) -> f64 {
        self.square + 2.0 * self.moves[point] * self.products[point] + self.squares[point]
    }

    fn flip(&mut self, point: usize) {
        let by = self.moves[point];
        self.square = self.square_after(point);
        self.size = self.size.wrapping_add_signed(by as isize);
        self.moves[point] = -by;
        add_scaled(&mut self.products, by, self.rows[point]);
    }

    /// The point whose move helps most, if any helps and leaves a point on each side.
    #[inline(never)]
    fn best_move(&self) -> Option<usize> {
        let points = self.rows.len();
        let scale = |size: usize| if (1..points).contains(&size) { between(1.0, size, points) } else { 0.0 };
        let [joined, left] = [self.size + 1, self.size - 1].map(|size| f64x4::splat(scale(size)));
        let (mut best, mut bar) = (None, to_beat(self.score()).max(0.0));
        let mut try_four = |first: usize, [by, product, square]: [f64x4; 3]| {
            let scores = (self.square + (by + by) * product + square) * by.simd_gt(f64x4::ZERO).select(joined, left);
            if scores.simd_gt(f64x4::splat(bar)).any() {
                for (point, score) in (first..points).zip(scores.to_array()) {
                    if score > bar {
                        (best, bar) = (Some(point), to_beat(score));
                    }
                }
            }
        };
        for (quad, ((by, product), square)) in
            quads(&self.moves).zip(quads(&self.products)).zip(quads(self.squares)).enumerate()
        {
            try_four(4 * quad, [by, product, square]);
        }
        try_four(points - points % 4, [&self.moves, &self.products, self.squares].map(last_few));
        best
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::RngExt;

    use super::*;
    use crate::{describe::standardized, random::stream};

    #[test]
    fn the_search_nearly_always_finds_the_best_of_all_splits() {
        let mut random = stream(1, "test", &[]);
        let agrees = |_: &i32| {
            let y = standardized(Array2::from_shape_simple_fn((4, 12), || random.random::<f64>()).view());
            let products = gram(y.t());
            let rows = rows_of(products.view());
            let found = search(&rows_of(y.t().as_standard_layout().view()), &rows);
            let best = try_all(&rows);
            found.iter().zip(&best).all(|(a, b)| (a == b) == (found[0] == best[0]))
        };
        assert!((0..200).filter(agrees).count() >= 195);
    }
}
