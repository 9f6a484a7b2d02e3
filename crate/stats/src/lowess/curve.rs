//! A curve of straight pieces that is quick to read at any x.

use wide::f64x8;

/// The cells of the grid through which a [`Curve`] finds its pieces.
const CELLS: usize = 4096;

/// Straight lines between some points, flat beyond both ends.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<(f64, f64)>,
    pieces: Box<[Piece; 256]>,
    /// For each cell of an even grid, the first piece that reaches into it.
    first_piece: Box<[u8; CELLS]>,
    cells_per_unit: f64,
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    end: f64,
    value_at_end: f64,
    slope: f64,
}

impl Curve {
    /// Through from 1 to 255 points of increasing x.
    pub(super) fn through(points: Vec<(f64, f64)>) -> Self {
        let (first, last) = (points[0], points[points.len() - 1]);
        let mut pieces = Box::new([Piece { end: last.0, value_at_end: last.1, slope: 0.0 }; 256]);
        for (piece, &[from, to]) in pieces.iter_mut().zip(points.array_windows()) {
            *piece = Piece { end: to.0, value_at_end: to.1, slope: (to.1 - from.1) / (to.0 - from.0) };
        }
        let step = (last.0 - first.0) / (CELLS - 1) as f64;
        let (mut first_piece, mut piece) = (Box::new([0; CELLS]), 0);
        for (cell, entry) in first_piece.iter_mut().enumerate() {
            while pieces[usize::from(piece)].end < first.0 + (cell as f64 - 0.51) * step {
                piece += 1;
            }
            *entry = piece;
        }
        Self { points, pieces, first_piece, cells_per_unit: if step > 0.0 { 1.0 / step } else { 0.0 } }
    }

    /// The corners, from left to right.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// Replaces each x by the curve's height there.
    pub fn read(&self, values: &mut [f64]) {
        let (eights, rest) = values.as_chunks_mut();
        self.read_eights(eights);
        let mut last = [std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0))];
        self.read_eights(&mut last);
        rest.copy_from_slice(&last[0][..rest.len()]);
    }

    #[inline(never)]
    fn read_eights(&self, values: &mut [[f64; 8]]) {
        // Adding this leaves the nearest whole number in the low bits, which is faster than a checked conversion.
        const ROUNDER: f64 = 4_503_599_627_370_496.0;
        let [low, high] = [0, self.points.len() - 1].map(|point| f64x8::splat(self.points[point].0));
        for values in values {
            let x = f64x8::from(*values).fast_max(low).fast_min(high);
            let cells: [u64; 8] = bytemuck::cast((x - low) * self.cells_per_unit + ROUNDER);
            for ((value, x), cell) in values.iter_mut().zip(x.to_array()).zip(cells) {
                let first = usize::from(self.first_piece[cell as usize % CELLS]);
                let piece = if x > self.pieces[first].end { self.piece_after(first, x) } else { &self.pieces[first] };
                *value = piece.value_at_end + piece.slope * (x - piece.end);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn piece_after(&self, first: usize, x: f64) -> &Piece {
        self.pieces[first + 1..].iter().find(|piece| x <= piece.end).expect("x is within the curve")
    }
}
