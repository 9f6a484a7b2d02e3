//! Harrell's C: of the pairs of samples whose order of events is known, the share that the predictor orders rightly.

use super::risk_sets::RiskSets;
use crate::rank::{Sorter, ties};

/// Which ranks are at risk: a bit for each, under a Fenwick tree over the words.
struct Present {
    words: Vec<u64>,
    tree: Vec<u32>,
}

impl Present {
    fn toggle(&mut self, rank: u32, change: i32) {
        let mut node = rank as usize / 64;
        self.words[node] ^= 1 << (rank % 64);
        while let Some(count) = self.tree.get_mut(node) {
            *count = count.wrapping_add_signed(change);
            node |= node + 1;
        }
    }

    fn below(&self, rank: u32) -> u32 {
        let mut node = rank as usize / 64;
        let mut count = (self.words[node] & ((1 << (rank % 64)) - 1)).count_ones();
        while node > 0 {
            count += self.tree[node - 1];
            node &= node - 1;
        }
        count
    }
}

/// Within strata, in O(n log n). An event precedes a censoring at the same time, and tied predictors count half.
#[inline(never)]
pub(super) fn concordance(risks: &RiskSets, predictors: &[f64]) -> f64 {
    // Each sample's own rank, and the ranks at which its ties start and end.
    let mut ranks = vec![[0_u32; 3]; predictors.len()];
    for (below, run) in ties(predictors, Sorter::default().ascending(predictors)) {
        let below = below as u32;
        (below..).zip(run).for_each(|(rank, &sample)| ranks[sample as usize] = [rank, below, below + run.len() as u32]);
    }
    let words = predictors.len() / 64 + 1;
    let mut present = Present { words: vec![0; words], tree: vec![0; words] };
    let mut first = 0;
    let mut halves = 0_u64;
    let mut pairs = 0_u64;
    for entry in &risks.entries {
        if entry.opens_stratum {
            ranks[first..entry.start].iter().for_each(|own| present.toggle(own[0], -1));
            first = entry.start;
        }
        let joining = &ranks[entry.start..entry.end];
        for &[_, start, end] in joining.iter().filter(|_| entry.is_event) {
            let lower = present.below(start);
            halves += u64::from(lower + if end - start > 1 { present.below(end) } else { lower });
            pairs += (entry.start - first) as u64;
        }
        joining.iter().for_each(|own| present.toggle(own[0], 1));
    }
    0.5 * halves as f64 / pairs as f64
}
