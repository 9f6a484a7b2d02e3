//! Whether a set stands out from the other genes: its mean normal score against that of random sets of its size.
//!
//! Normal scores depend on the ranks alone, so a few huge statistics cannot carry a set. Their mean over a random set is
//! so nearly normal that no draws are needed.

use ndarray::{Array2, ArrayView2};
use setwise_stats::{
    describe::standardize,
    distribution::{chi_square_upper, normal_quantile, normal_upper},
    linalg::{normalize, project_out},
    membership::Membership,
    rank::average_ranks,
};

use super::evidence::Test;

/// Tests sets of genes, from genes by their `statistics`. With several, the squares of their independent parts are summed.
pub(super) fn test(statistics: ArrayView2<f64>, sets: &Membership) -> Vec<Test> {
    let genes = statistics.nrows();
    let mut orthonormal = Vec::new();
    for column in statistics.columns() {
        let ranks = average_ranks(&column.to_vec());
        let mut scores: Vec<f64> = ranks.iter().map(|rank| normal_quantile((rank - 0.5) / genes as f64)).collect();
        standardize(&mut scores);
        project_out(&mut scores, &orthonormal);
        if normalize(&mut scores) > 1e-6 {
            orthonormal.extend(scores);
        }
    }
    let scores = Array2::from_shape_vec((orthonormal.len() / genes, genes), orthonormal).expect("whole rows");
    let test = |(set, sums): (usize, ndarray::ArrayView1<f64>)| {
        let (total, size) = sets.weight_sums(set);
        let variance = (size - total * total / genes as f64) / (genes - 1) as f64;
        match sums.as_slice().expect("row-major") {
            [] => (0.0, 1.0),
            [sum] => (sum / variance.sqrt(), 2.0 * normal_upper(sum.abs() / variance.sqrt())),
            _ => ((sums.dot(&sums) / variance).sqrt(), chi_square_upper(sums.dot(&sums) / variance, sums.len() as f64)),
        }
    };
    let (z, p): (Vec<f64>, Vec<f64>) = sets.sums(scores.t()).rows().into_iter().enumerate().map(test).unzip();
    Test::adjusted(&z, &p)
}
