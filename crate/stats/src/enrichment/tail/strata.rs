//! A ranking cut into runs of ranks that are alike in position and weight.

/// So many ranks at the head, whose weights can differ greatly, are each a stratum.
const SINGLES: usize = 32;
/// The other strata have this many ranks at least, where their weights are alike.
const NARROWEST: usize = 16;
/// In the middle of a long ranking, a stratum is one part in this many.
const PARTS: usize = 64;
/// Weights that differ by this share of the mean weight are alike, however small both are.
const SLIGHT: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Stratum {
    pub start: u32,
    pub width: u32,
    /// The mean of its weights, where that of the whole ranking is 1.
    pub weight: f64,
}

pub(super) struct Strata {
    pub all: Vec<Stratum>,
    /// How many of the first are single ranks.
    pub singles: usize,
    /// The share of the ranks whose weight is more than slight.
    pub weighty_share: f64,
}

impl Strata {
    /// Strata that widen from both ends, and end early where the weight halves or doubles.
    #[inline(never)]
    pub fn new(weights: &[f64]) -> Self {
        let length = weights.len();
        let singles = SINGLES.min(length / 4);
        let mean = weights.iter().sum::<f64>() / length as f64;
        let (mut all, mut start) = (Vec::<Stratum>::new(), 0);
        while start < length {
            let left = length - start;
            let widest = if start < singles { 1 } else { (start.min(left) / 4).min(length / PARTS).max(NARROWEST) };
            let (first, slight) = (weights[start], SLIGHT * mean);
            let is_alike = |weight: &&f64| **weight <= 2.0 * first + slight && first <= 2.0 * **weight + slight;
            let alike = weights[start..].iter().take(widest).take_while(is_alike);
            let (width, sum) = alike.fold((0, 0.0), |(width, sum), weight| (width + 1, sum + weight));
            let weight = if mean > 0.0 { sum / f64::from(width) / mean } else { 1.0 };
            all.push(Stratum { start: start as u32, width, weight });
            start += width as usize;
        }
        let weighty: u32 = all.iter().filter(|stratum| stratum.weight > SLIGHT).map(|stratum| stratum.width).sum();
        Self { all, singles, weighty_share: f64::from(weighty) / length as f64 }
    }

    /// The members expected in each stratum, given the odds that a rank in it is one.
    #[inline]
    pub fn members(&self, odds: &[f64]) -> impl Iterator<Item = f64> {
        self.all.iter().zip(odds).map(|(stratum, odds)| f64::from(stratum.width) * odds / (1.0 + odds))
    }
}
