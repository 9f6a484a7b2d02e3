//! Whether a set stands out from the other genes: its mean normal score against that of random sets of its size.
//!
//! Normal scores depend on the ranks alone, so a few huge statistics cannot carry a set. Their mean over a random set is
//! so nearly normal that no draws are needed.

use setwise_stats::{
    describe::Moments,
    distribution::{normal_quantile, normal_upper},
    membership::Membership,
    rank::average_ranks,
};

use super::evidence::Test;

/// Tests sets of the genes that have these `statistics`.
pub(super) fn test(statistics: &[f64], sets: &Membership) -> Vec<Test> {
    let genes = statistics.len() as f64;
    let scores: Vec<f64> = average_ranks(statistics).iter().map(|rank| normal_quantile((rank - 0.5) / genes)).collect();
    let all = Moments::of(&scores);
    let standardize = |members: &[u32]| {
        let size = members.len() as f64;
        let mean = members.iter().map(|&gene| scores[gene as usize]).sum::<f64>() / size;
        (mean - all.mean) / (all.variance * (1.0 / size - 1.0 / genes)).sqrt()
    };
    let z: Vec<f64> = sets.iter().map(standardize).collect();
    Test::adjusted(&z, &z.iter().map(|z| 2.0 * normal_upper(z.abs())).collect::<Vec<_>>())
}
