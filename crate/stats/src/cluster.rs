//! Agglomerative clustering with a fixed rule for ties, so that a tree is the same on every machine.
//!
//! Among equally close pairs, the one whose clusters' first members come earliest is joined. Rank correlations tie
//! often, and the nearest-neighbour chain algorithms in libraries break such ties otherwise. Time is about O(n²).

use ndarray::{Array2, ArrayView2};

use crate::{describe::Moments, linalg::gram, rank::average_ranks};

/// The distance between two clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// That of their farthest members.
    Complete,
    /// The mean over pairs of members.
    Average,
}

/// One joining. Items are the nodes `0..n`, and merge `m` makes the node `n + m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The node drawn first: an item before a cluster, else the earlier item or the older cluster.
    pub left: usize,
    /// The other node.
    pub right: usize,
    /// The distance between them.
    pub height: f64,
}

/// The whole hierarchy of some items.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The number of items.
    pub items: usize,
    /// The merges, lowest first.
    pub merges: Vec<Merge>,
}

impl Tree {
    /// Clusters items by a symmetric matrix of finite distances.
    pub fn new(mut distances: Array2<f64>, linkage: Linkage) -> Self {
        let items = distances.nrows();
        // A cluster lives at the row of its first member.
        let mut alive: Vec<usize> = (0..items).collect();
        let (mut nodes, mut sizes) = (alive.clone(), vec![1.0; items]);
        let nearest_after = |row: usize, alive: &[usize], distances: &Array2<f64>| {
            let later = alive[alive.partition_point(|&other| other <= row)..].iter();
            later.map(|&other| (distances[[row, other]], other)).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut nearest: Vec<_> = (0..items).map(|row| nearest_after(row, &alive, &distances)).collect();
        let mut merges = Vec::new();
        while let Some((first, (height, second))) =
            alive.iter().filter_map(|&row| Some((row, nearest[row]?))).min_by(|a, b| a.1.0.total_cmp(&b.1.0))
        {
            merges.push(Merge {
                left: nodes[first].min(nodes[second]),
                right: nodes[first].max(nodes[second]),
                height,
            });
            alive.retain(|&row| row != second);
            for &other in &alive {
                let (to_first, to_second) = (distances[[first, other]], distances[[second, other]]);
                let joined = match linkage {
                    Linkage::Complete => to_first.max(to_second),
                    Linkage::Average => {
                        (sizes[first] * to_first + sizes[second] * to_second) / (sizes[first] + sizes[second])
                    }
                };
                (distances[[first, other]], distances[[other, first]]) = (joined, joined);
            }
            (nodes[first], sizes[first]) = (items + merges.len() - 1, sizes[first] + sizes[second]);
            for &row in &alive {
                let moved =
                    |(distance, other)| other == second || (other == first && distances[[row, first]] != distance);
                if nearest[row].is_some_and(moved) {
                    nearest[row] = nearest_after(row, &alive, &distances);
                }
            }
        }
        Self { items, merges }
    }

    /// The items in the order in which they are drawn.
    pub fn order(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.items);
        let mut pending: Vec<usize> = (self.items + self.merges.len()).checked_sub(1).into_iter().collect();
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.items) {
                Some(merge) => pending.extend([self.merges[merge].right, self.merges[merge].left]),
                None => order.push(node),
            }
        }
        order
    }

    /// Each item's group when the tree is cut into `groups`, numbered from 0 in order of first appearance.
    pub fn cut(&self, groups: usize) -> Vec<usize> {
        let kept = self.items.saturating_sub(groups.max(1));
        let mut roots: Vec<usize> = (0..self.items + kept).collect();
        for (number, merge) in self.merges[..kept].iter().enumerate().rev() {
            let root = roots[self.items + number];
            (roots[merge.left], roots[merge.right]) = (root, root);
        }
        let (mut numbers, mut next) = (vec![None; roots.len()], 0..);
        roots[..self.items].iter().map(|&root| *numbers[root].get_or_insert_with(|| next.next().unwrap_or(0))).collect()
    }
}

/// One minus Pearson's correlation between rows with no missing value. An undefined correlation is 0.
pub fn pearson_distances(rows: ArrayView2<f64>) -> Array2<f64> {
    let mut centred = rows.as_standard_layout().into_owned();
    for mut row in centred.rows_mut() {
        let moments = Moments::of(row.as_slice().expect("row-major"));
        row.mapv_inplace(|value| if moments.varies() { value - moments.mean } else { 0.0 });
    }
    // Dividing after the products keeps equal rank correlations exactly equal.
    let mut distances = gram(centred.view());
    let squares = distances.diag().to_vec();
    for ((a, b), entry) in distances.indexed_iter_mut() {
        let correlation = *entry / (squares[a] * squares[b]).sqrt();
        *entry = if correlation.is_nan() { 1.0 } else { 1.0 - correlation.clamp(-1.0, 1.0) };
    }
    distances
}

/// One minus Spearman's correlation between rows with no missing value.
pub fn spearman_distances(rows: ArrayView2<f64>) -> Array2<f64> {
    let ranks = rows.rows().into_iter().flat_map(|row| average_ranks(&row.to_vec())).collect();
    pearson_distances(Array2::from_shape_vec(rows.dim(), ranks).expect("a rank for each value").view())
}

/// Euclidean distances between rows, over the columns that both have.
pub fn euclidean_distances(rows: ArrayView2<f64>) -> Array2<f64> {
    let rows = rows.as_standard_layout();
    Array2::from_shape_fn((rows.nrows(), rows.nrows()), |(a, b)| {
        let squares = rows.row(a).into_iter().zip(rows.row(b)).map(|(a, b)| (a - b).powi(2));
        squares.filter(|square| !square.is_nan()).sum::<f64>().sqrt()
    })
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Compares every pair of clusters at every step.
    fn plain_complete_linkage(distances: &Array2<f64>) -> Vec<Merge> {
        let mut clusters: Vec<(usize, Vec<usize>)> = (0..distances.nrows()).map(|item| (item, vec![item])).collect();
        let mut merges = Vec::new();
        while clusters.len() > 1 {
            let apart = |a: &[usize], b: &[usize]| {
                a.iter().flat_map(|&a| b.iter().map(move |&b| distances[[a, b]])).fold(0.0, f64::max)
            };
            let pairs = (0..clusters.len()).flat_map(|a| (a + 1..clusters.len()).map(move |b| (a, b)));
            let (height, a, b) = pairs
                .map(|(a, b)| (apart(&clusters[a].1, &clusters[b].1), a, b))
                .min_by(|x, y| x.partial_cmp(y).unwrap())
                .unwrap();
            let (node, members) = clusters.remove(b);
            merges.push(Merge { left: node.min(clusters[a].0), right: node.max(clusters[a].0), height });
            clusters[a].0 = distances.nrows() + merges.len() - 1;
            clusters[a].1.extend(members);
        }
        merges
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn ties_are_broken_as_the_rule_says(points in prop::collection::vec([0..4_u8, 0..4], 0..25)) {
            let rows = Array2::from_shape_fn((points.len(), 2), |(row, column)| f64::from(points[row][column]));
            let distances = euclidean_distances(rows.view());
            assert_eq!(Tree::new(distances.clone(), Linkage::Complete).merges, plain_complete_linkage(&distances));
        }
    }

    #[test]
    fn orders_and_cuts() {
        let tree =
            Tree::new(euclidean_distances(array![[0.0], [10.0], [1.0], [13.0], [30.0]].view()), Linkage::Average);
        assert_eq!(tree.order(), [4, 0, 2, 1, 3]);
        assert_eq!(tree.cut(3), [0, 1, 0, 1, 2]);
        assert_eq!(tree.merges[2].height, 11.0);
    }
}
