//! What several lists share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Drawn as a Venn diagram for up to four lists, and as an UpSet plot for more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Venn {
    /// The lists' names.
    pub lists: Vec<String>,
    /// For each combination of lists (their indices, ascending), how many items are in just those. None is empty.
    pub regions: Vec<(Vec<usize>, usize)>,
}

impl Venn {
    /// Counts the overlaps of lists, each `(name, items)`. Items are indices, names or anything else with an order.
    pub fn new<T: Ord>(lists: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = T>)>) -> Self {
        let mut names = Vec::new();
        let mut holders: BTreeMap<T, Vec<usize>> = BTreeMap::new();
        for (list, (name, items)) in lists.into_iter().enumerate() {
            names.push(name.into());
            items.into_iter().for_each(|item| holders.entry(item).or_default().push(list));
        }
        let mut regions = BTreeMap::new();
        for mut lists in holders.into_values() {
            lists.dedup();
            *regions.entry(lists).or_default() += 1;
        }
        Self { lists: names, regions: regions.into_iter().collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_each_item_once_in_its_region() {
        let venn = Venn::new([("a", vec![1, 2, 2, 3]), ("b", vec![2, 3, 4])]);
        assert_eq!(venn.regions, [(vec![0], 1), (vec![0, 1], 2), (vec![1], 1)]);
    }
}
