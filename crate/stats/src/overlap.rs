//! How much each pair of subsets has in common.
//!
//! Pairs are counted through an index from each item to its subsets, so the cost is the sum of what the pairs share,
//! plus a pass over a counter for each pair.

use serde::{Deserialize, Serialize};

use crate::membership::Membership;

/// Two subsets that meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlap {
    /// The earlier subset and the later one.
    pub pair: [usize; 2],
    /// Their sizes.
    pub sizes: [u32; 2],
    /// How many items are in both.
    pub shared: u32,
}

impl Overlap {
    /// The shared items over those in either.
    pub fn jaccard(&self) -> f64 {
        f64::from(self.shared) / f64::from(self.sizes[0] + self.sizes[1] - self.shared)
    }

    /// The share of each subset that lies in the other.
    pub fn fractions(&self) -> [f64; 2] {
        self.sizes.map(|size| f64::from(self.shared) / f64::from(size))
    }

    /// The overlap coefficient: the shared items over the smaller size.
    pub fn coefficient(&self) -> f64 {
        f64::from(self.shared) / f64::from(self.sizes[0].min(self.sizes[1]))
    }

    /// The mean of the Jaccard index and the overlap coefficient (Merico 2010).
    pub fn combined(&self) -> f64 {
        0.5 * (self.jaccard() + self.coefficient())
    }
}

/// Subsets, indexed so that those which meet any one of them are found quickly.
#[derive(Serialize, Deserialize)]
pub struct Overlaps {
    subsets: Membership,
    /// For each item, the subsets that hold it, in increasing order.
    holders: Membership,
}

impl Overlaps {
    /// Indexes `subsets`.
    pub fn new(subsets: &Membership) -> Self {
        let items = subsets.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        Self { subsets: subsets.clone(), holders: subsets.transposed(items) }
    }

    /// The overlaps of `first` with each later subset that meets it, in order.
    pub fn after(&self, first: usize) -> Vec<Overlap> {
        let items = self.subsets.get(first);
        let mut counts = vec![0; self.subsets.len() - first - 1];
        for &item in items {
            let later = self.holders.get(item as usize).iter().rev().take_while(|&&holder| holder as usize > first);
            later.for_each(|&holder| counts[holder as usize - first - 1] += 1);
        }
        let overlap = |(second, shared)| Overlap {
            pair: [first, second],
            sizes: [items.len() as u32, self.subsets.get(second).len() as u32],
            shared,
        };
        (first + 1..).zip(counts).filter(|&(_, shared)| shared > 0).map(overlap).collect()
    }

    /// Every pair that meets, in order.
    pub fn iter(&self) -> impl Iterator<Item = Overlap> {
        (0..self.subsets.len()).flat_map(|first| self.after(first))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::{btree_set, vec},
        prelude::*,
    };

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn counts_match_plain_intersections(subsets in vec(btree_set(0..30_u32, 0..10), 0..12)) {
            let pairs = (0..subsets.len()).flat_map(|a| (a + 1..subsets.len()).map(move |b| [a, b]));
            let counted = pairs.map(|[a, b]| ([a, b], subsets[a].intersection(&subsets[b]).count() as u32));
            let overlaps = Overlaps::new(&subsets.iter().cloned().collect());
            prop_assert!(overlaps.iter().map(|found| (found.pair, found.shared)).eq(counted.filter(|pair| pair.1 > 0)));
        }
    }

    #[test]
    fn measures_of_a_small_pair() {
        let overlap = Overlap { pair: [0, 1], sizes: [8, 4], shared: 2 };
        assert_eq!((overlap.jaccard(), overlap.fractions(), overlap.coefficient()), (0.2, [0.25, 0.5], 0.5));
    }
}
