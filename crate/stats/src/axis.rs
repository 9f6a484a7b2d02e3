//! Observations projected onto the line between the centroids of two groups, and how well the groups come apart when the
//! observations are clustered without their labels (Stamm 2019).
//!
//! Projecting n observations on k variables costs O(n·k). Clustering m of them costs O(m²·k).

mod agreement;
mod split;

use ndarray::{ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::{
    describe::{Moments, mean},
    linalg::{add_scaled, dot},
};

/// Lengths and spreads below this are only rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// The observations that define the axis. Each vector has an entry for each of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Groups {
    /// Their indices among all the observations.
    pub members: Vec<usize>,
    /// Whether each is in the test group rather than the reference.
    pub is_test: Vec<bool>,
    /// The blocks within which labels could be exchanged, numbered from 0.
    pub blocks: Vec<usize>,
}

/// Where every observation lies. All but the distance is NaN if the centroids coincide.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coordinates {
    /// The length of the axis.
    pub distance: f64,
    /// The position along it: 0 at the reference centroid and 1 at the test centroid.
    pub alpha: Vec<f64>,
    /// The distance from it.
    pub beta: Vec<f64>,
    /// That distance, standardised.
    pub beta_z: Vec<f64>,
    /// The distances from the reference and the test centroid, in axis lengths.
    pub gammas: [Vec<f64>; 2],
}

/// The best two clusters of the groups' members, and how they agree with the groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Separation {
    /// The number of variables that were clustered on.
    pub variables: usize,
    /// Whether each member is in the cluster further along the axis; empty if there was too little to cluster.
    pub in_second: Vec<bool>,
    /// Rosenberg and Hirschberg's (2007) measure of agreement, from 0 to 1.
    pub v_measure: f64,
    /// The chance that shuffled labels would agree as well.
    pub p: f64,
}

impl Groups {
    /// The reference group's and the test group's mean of one variable.
    pub fn means(&self, row: &[f64]) -> [f64; 2] {
        let members = || self.members.iter().zip(&self.is_test);
        [false, true].map(|group| mean(members().filter(|member| *member.1 == group).map(|member| row[*member.0])))
    }

    /// Projects the columns of `z`, whose rows are standardised variables.
    #[inline(never)]
    pub fn project(&self, z: &[&[f64]], observations: usize) -> Coordinates {
        let (from, along): (Vec<f64>, Vec<f64>) =
            z.iter().map(|row| self.means(row)).map(|[from, to]| (from, to - from)).unzip();
        let square = dot(&along, &along);
        let distance = square.sqrt();
        let start = if distance < NEGLIGIBLE { f64::NAN } else { -dot(&from, &along) / square };
        let (mut alpha, mut beta) = (vec![start; observations], vec![start * 0.0; observations]);
        z.iter().zip(&along).for_each(|(row, along)| add_scaled(&mut alpha, along / square, row));
        for ((row, from), along) in z.iter().zip(&from).zip(&along) {
            beta.iter_mut()
                .zip(row.iter().zip(&alpha))
                .for_each(|(sum, (z, alpha))| *sum += (z - from - alpha * along).powi(2));
        }
        let gamma = |end: f64| {
            alpha.iter().zip(&beta).map(|(alpha, off)| ((alpha - end).powi(2) + off / square).sqrt()).collect()
        };
        let gammas = [gamma(0.0), gamma(1.0)];
        beta.iter_mut().for_each(|off| *off = off.sqrt() + 0.0);
        let spread = Moments::of(&beta);
        let beta_z =
            beta.iter().map(|&off| if spread.sd() < NEGLIGIBLE { 0.0 } else { spread.standardize(off) }).collect();
        Coordinates { distance, alpha, beta, beta_z, gammas }
    }

    /// Clusters the members on the rows of `y`: variables standardised over just them. `alpha` names the clusters.
    #[inline(never)]
    pub fn separate(&self, y: ArrayView2<f64>, alpha: &[f64]) -> Separation {
        let variables = y.len_of(Axis(0));
        if variables < 2 || self.members.len() < 3 {
            return Separation { variables, in_second: Vec::new(), v_measure: 0.0, p: 1.0 };
        }
        let inside = split::best_split(y.t());
        let members = || self.members.iter().zip(&inside);
        let centre = |side: bool| mean(members().filter(|member| *member.1 == side).map(|member| alpha[*member.0]));
        let second = if centre(inside[0]) > centre(!inside[0]) { inside[0] } else { !inside[0] };
        let in_second: Vec<bool> = inside.iter().map(|&side| side == second).collect();
        let (v_measure, p) = agreement::test(self, &in_second);
        Separation { variables, in_second, v_measure, p }
    }

    /// The p of clusters that are just the groups.
    pub fn least_p(&self) -> f64 {
        agreement::test(self, &self.is_test).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_third_point_is_projected_by_plane_geometry() {
        let groups = Groups { members: vec![0, 1], is_test: vec![false, true], blocks: vec![0, 0] };
        let projected = groups.project(&[&[1.0, 3.0, 4.0], &[0.0, 0.0, 4.0]], 3);
        assert_eq!(
            (projected.distance, projected.alpha, projected.beta),
            (2.0, vec![0.0, 1.0, 1.5], vec![0.0, 0.0, 4.0])
        );
        assert_close(projected.gammas[0][2], 2.5, 1e-15);
        assert!(groups.project(&[&[1.0, 1.0, 4.0]], 3).beta_z.iter().all(|score| score.is_nan()));
    }

    #[test]
    fn a_perfect_split_is_as_likely_as_its_two_labellings() {
        for (each, p) in [(2, 1.0 / 3.0), (3, 0.1), (4, 1.0 / 35.0)] {
            let is_test = (0..2 * each).map(|member| member < each).collect();
            assert_close(
                Groups { members: (0..2 * each).collect(), is_test, blocks: vec![0; 2 * each] }.least_p(),
                p,
                1e-14,
            );
        }
    }
}
