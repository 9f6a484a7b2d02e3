//! Points and rectangles, in CSS pixels from the top left.

use serde::{Deserialize, Serialize};

/// A position: across, then down.
pub type Point = (f64, f64);

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are what they say")]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub(crate) fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height }
    }

    pub(crate) fn between(a: Point, b: Point) -> Self {
        Self::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs())
    }

    pub(crate) fn around(centre: Point, width: f64, height: f64) -> Self {
        Self::new(centre.0 - width / 2.0, centre.1 - height / 2.0, width, height)
    }

    pub(crate) fn right(&self) -> f64 {
        self.left + self.width
    }

    pub(crate) fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        self.at((0.5, 0.5))
    }

    /// The point at these shares of the width and the height.
    pub(crate) fn at(&self, shares: Point) -> Point {
        (self.left + shares.0 * self.width, self.top + shares.1 * self.height)
    }

    /// The inverse of [`Rect::at`].
    pub(crate) fn shares(&self, point: Point) -> Point {
        ((point.0 - self.left) / self.width, (point.1 - self.top) / self.height)
    }

    pub(crate) fn corners(&self) -> Vec<Point> {
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|corner| self.at(corner)).to_vec()
    }

    pub(crate) fn grown(&self, by: f64) -> Self {
        Self::around(self.centre(), self.width + 2.0 * by, self.height + 2.0 * by)
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(&self, (x, y): Point) -> bool {
        (self.left..=self.right()).contains(&x) && (self.top..=self.bottom()).contains(&y)
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.contains((other.left, other.top)) && self.contains((other.right(), other.bottom()))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right() && other.left < self.right() && self.top < other.bottom() && other.top < self.bottom()
    }

    /// The point of the rectangle that is nearest to `point`.
    pub(crate) fn nearest(&self, point: Point) -> Point {
        (point.0.min(self.right()).max(self.left), point.1.min(self.bottom()).max(self.top))
    }

    /// The part of a segment that is inside (Liang and Barsky 1984).
    pub(crate) fn clip(&self, from: Point, to: Point) -> Option<[Point; 2]> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, end, low, high) in
            [(from.0, to.0, self.left, self.right()), (from.1, to.1, self.top, self.bottom())]
        {
            if start != end {
                let (at_low, at_high) = ((low - start) / (end - start), (high - start) / (end - start));
                enter = enter.max(at_low.min(at_high));
                leave = leave.min(at_low.max(at_high));
            } else if !(low..=high).contains(&start) {
                return None;
            }
        }
        let ends = [along(from, to, enter), along(from, to, leave)];
        (enter <= leave && ends.iter().all(|end| (end.0 + end.1).is_finite())).then_some(ends)
    }
}

/// The point that is `share` of the way from one point to another.
pub(crate) fn along(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

/// The unit vector at an angle, in degrees anticlockwise from rightward.
pub(crate) fn direction(degrees: f64) -> Point {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    (cosine, -sine)
}

/// The least and the greatest of the finite values, if there are any.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values.into_iter().filter(|value| value.is_finite()) {
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
    (low <= high).then_some((low, high))
}

/// The greatest of the finite values, and at least 0.
pub(crate) fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    extent(values).map_or(0.0, |(_, high)| high.max(0.0))
}

/// The indices of `keys` from the least key to the greatest. Every sort goes through here, to keep the page small.
pub(crate) fn ascending(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_unstable_by(|&a, &b| keys[a].total_cmp(&keys[b]).then(a.cmp(&b)));
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_segments_to_a_rectangle() {
        let rect = Rect::new(0.0, 0.0, 10.0, 10.0);
        assert_eq!(rect.clip((-10.0, 5.0), (30.0, 5.0)), Some([(0.0, 5.0), (10.0, 5.0)]));
        assert_eq!(rect.clip((-1.0, 0.0), (-1.0, 9.0)), None);
        assert_eq!(rect.clip((f64::NAN, 0.0), (1.0, 9.0)), None);
    }
}
