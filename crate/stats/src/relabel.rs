//! The one source of sample relabellings for permutation tests.
//!
//! Labels move only within strata. When there are no more distinct arrangements than were asked for, each is given
//! exactly once, the observed one among them. Any relabelling can be made from its number alone, so tasks need no state.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::random::stream;

/// The relabellings of one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relabellings {
    /// For each stratum, its samples grouped by label.
    strata: Vec<Vec<Vec<usize>>>,
    samples: usize,
    wanted: usize,
    seed: u64,
}

impl Relabellings {
    /// Up to `wanted` relabellings of samples with these `labels`, each sample staying in its stratum.
    ///
    /// Exchanging equal labels gives no new arrangement. To shuffle residuals, give every sample a label of its own.
    pub fn new(strata: &[usize], labels: &[f64], wanted: usize, seed: u64) -> Self {
        let mut samples: Vec<usize> = (0..labels.len()).collect();
        samples.sort_by(|&a, &b| strata[a].cmp(&strata[b]).then((labels[a] + 0.0).total_cmp(&(labels[b] + 0.0))));
        let by_label = |stratum: &[usize]| stratum.chunk_by(|&a, &b| labels[a] == labels[b]).map(Vec::from).collect();
        let strata = samples.chunk_by(|&a, &b| strata[a] == strata[b]).map(by_label).collect();
        Self { strata, samples: labels.len(), wanted, seed }
    }

    /// The number of distinct arrangements: exact while it is modest, and at worst infinite.
    pub fn arrangements(&self) -> f64 {
        self.strata.iter().map(|groups| arrangements(groups)).product()
    }

    /// Whether every arrangement is given once, so that nothing is random.
    pub fn is_exhaustive(&self) -> bool {
        self.arrangements() <= self.wanted as f64
    }

    /// How many relabellings there are.
    pub fn count(&self) -> usize {
        self.arrangements().min(self.wanted as f64) as usize
    }

    /// Relabelling `number`, below [`Relabellings::count`]: sample `j` takes the label of sample `result[j]`.
    pub fn get(&self, number: usize) -> Vec<usize> {
        let mut donors = vec![0; self.samples];
        let mut random = (!self.is_exhaustive()).then(|| stream(self.seed, "relabelling", &[number as u64]));
        let mut rest = number as u64;
        for groups in &self.strata {
            let mut arranged = groups.concat();
            if let Some(random) = &mut random {
                arranged.shuffle(random);
            } else {
                let total = arrangements(groups) as u64;
                arranged = nth_arrangement(groups, total, rest % total);
                rest /= total;
            }
            groups.iter().flatten().zip(arranged).for_each(|(&sample, donor)| donors[sample] = donor);
        }
        donors
    }
}

/// The multinomial coefficient of the groups' sizes.
fn arrangements(groups: &[Vec<usize>]) -> f64 {
    let ordinals = groups.iter().flat_map(|group| 1..=group.len());
    ordinals.zip(1_u32..).fold(1.0, |total, (in_group, in_all)| total * f64::from(in_all) / in_group as f64)
}

/// Arrangement `number` of the `total`, in lexicographic order of the groups.
fn nth_arrangement(groups: &[Vec<usize>], mut total: u64, mut number: u64) -> Vec<usize> {
    let mut left: Vec<&[usize]> = groups.iter().map(Vec::as_slice).collect();
    let size: usize = left.iter().map(|group| group.len()).sum();
    let mut arranged = Vec::with_capacity(size);
    for remaining in (1..=size as u64).rev() {
        for group in &mut left {
            let starting_here = total * group.len() as u64 / remaining;
            if number < starting_here {
                arranged.extend(group.split_off_first());
                total = starting_here;
                break;
            }
            number -= starting_here;
        }
    }
    arranged
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const STRATA: [usize; 8] = [0, 1, 0, 1, 0, 1, 0, 2];
    const LABELS: [f64; 8] = [1.0, 0.0, 0.0, 1.0, 1.0, 2.0, 0.0, 1.0];

    fn tally(relabellings: impl Iterator<Item = Vec<usize>>) -> HashMap<Vec<u8>, usize> {
        let mut seen = HashMap::new();
        for donors in relabellings {
            assert!(donors.iter().enumerate().all(|(sample, &donor)| STRATA[sample] == STRATA[donor]));
            *seen.entry(donors.iter().map(|&donor| LABELS[donor] as u8).collect()).or_default() += 1;
        }
        seen
    }

    #[test]
    fn few_arrangements_are_each_given_once_starting_with_the_observed() {
        let relabellings = Relabellings::new(&STRATA, &LABELS, 36, 1);
        assert!(relabellings.is_exhaustive());
        assert_eq!(relabellings.get(0), (0..8).collect::<Vec<_>>());
        assert_eq!(tally((0..relabellings.count()).map(|number| relabellings.get(number))).len(), 36);
    }

    #[test]
    fn draws_are_uniform_within_strata() {
        let seen =
            tally((0..7200).map(|seed| Relabellings::new(&STRATA, &LABELS, 35, seed / 30).get(seed as usize % 30)));
        assert_eq!(seen.len(), 36);
        assert!(seen.values().all(|count| (140..260).contains(count)), "{seen:?}");
    }
}
