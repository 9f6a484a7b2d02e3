//! The V-measure of two clusters against two groups, and its exact permutation test.
//!
//! With the clusters fixed, V depends only on how many test labels fall in the second. In each block that number is
//! hypergeometric, so its distribution is a convolution and nothing needs to be drawn.

use super::Groups;
use crate::{hypergeometric::Urn, linalg::add_scaled};

/// V and its p-value.
pub(super) fn test(groups: &Groups, in_second: &[bool]) -> (f64, f64) {
    let empty = Urn { total: 0, marked: 0, drawn: 0 };
    let mut urns = vec![empty; groups.blocks.iter().max().map_or(0, |last| last + 1)];
    let (mut all, mut found) = (empty, 0);
    for ((&block, &is_test), &is_second) in groups.blocks.iter().zip(&groups.is_test).zip(in_second) {
        for urn in [&mut urns[block], &mut all] {
            *urn = Urn {
                total: urn.total + 1,
                marked: urn.marked + usize::from(is_second),
                drawn: urn.drawn + usize::from(is_test),
            };
        }
        found += usize::from(is_test && is_second);
    }
    let (mut least, mut masses) = (0, vec![1.0]);
    for urn in urns {
        let (low, high) = urn.bounds();
        least += low;
        if low < high {
            let mut wider = vec![0.0; masses.len() + high - low];
            urn.masses().iter().enumerate().for_each(|(shift, &mass)| add_scaled(&mut wider[shift..], mass, &masses));
            masses = wider;
        }
    }
    let observed = v_measure(all, found);
    let as_good = (least..).zip(masses).filter(|&(count, _)| v_measure(all, count) >= observed - 1e-10);
    (observed, as_good.map(|(_, mass)| mass).sum::<f64>().clamp(f64::MIN_POSITIVE, 1.0))
}

/// Twice the mutual information over the sum of the entropies, for the table with these margins and one cell `both`.
fn v_measure(Urn { total, marked, drawn }: Urn, both: usize) -> f64 {
    let entropy = |counts: &[usize]| {
        let shares = counts.iter().filter(|&&count| count > 0).map(|&count| count as f64 / total as f64);
        -shares.map(|share| share * libm::log(share)).sum::<f64>()
    };
    let margins = entropy(&[marked, total - marked]) + entropy(&[drawn, total - drawn]);
    let cells = entropy(&[both, marked - both, drawn - both, total + both - marked - drawn]);
    (2.0 * (margins - cells) / margins).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        relabel::Relabellings,
        testing::{assert_close, seeded},
    };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn p_is_the_share_of_all_relabellings(rest in prop::collection::vec((0..3_usize, any::<bool>(), any::<bool>()), 1..9)) {
            let members = [(0, true, true), (0, false, false)].into_iter().chain(rest);
            let (blocks, is_test, in_second): (Vec<usize>, Vec<bool>, Vec<bool>) = members.collect();
            let labels: Vec<f64> = is_test.iter().map(|&label| f64::from(label)).collect();
            let (all, groups) = (Relabellings::new(&blocks, &labels, 1000, 1), Groups { members: Vec::new(), is_test, blocks });
            let (observed, p) = test(&groups, &in_second);
            let shuffled = |number| Groups { is_test: all.get(number).iter().map(|&donor| groups.is_test[donor]).collect(), ..groups.clone() };
            let as_good = (0..all.count()).filter(|&number| test(&shuffled(number), &in_second).0 >= observed - 1e-10);
            assert_close(p, as_good.count() as f64 / all.count() as f64, 1e-12);
        }
    }
}
