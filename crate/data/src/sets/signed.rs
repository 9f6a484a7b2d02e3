//! Signed sets: joining the up and down halves of a signature, and splitting one into them.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{Error, Notes, Result};

use super::{GeneSet, GeneSets};

impl GeneSet {
    /// Whether it has a negative weight.
    pub fn is_signed(&self) -> bool {
        self.weights.iter().flatten().any(|&weight| weight < 0.0)
    }

    /// Whether its weights differ in more than their signs.
    pub fn has_unequal_weights(&self) -> bool {
        self.weights.iter().flat_map(|weights| weights.windows(2)).any(|pair| pair[0].abs() != pair[1].abs())
    }

    /// The sets `NAME (up)` and `NAME (down)`, without weights. One with no member is left out.
    pub fn halves(&self) -> impl Iterator<Item = Self> {
        let half = |(way, sign): (&str, f64)| {
            let entries = self.members.iter().zip(self.weights.iter().flatten());
            Self {
                name: format!("{} ({way})", self.name),
                description: self.description.clone(),
                members: entries.filter(|entry| entry.1 * sign > 0.0).map(|entry| *entry.0).collect(),
                weights: None,
                is_own: self.is_own,
            }
        };
        [("up", 1.0), ("down", -1.0)].into_iter().map(half).filter(|half| !half.members.is_empty())
    }
}

impl GeneSets {
    /// Refuses a weight that cannot be computed with.
    pub fn check_weights(&self) -> Result<()> {
        for set in &self.sets {
            let mut entries = set.members.iter().zip(set.weights.iter().flatten());
            if let Some((&member, weight)) = entries.find(|entry| !(1e-100..1e100).contains(&entry.1.abs())) {
                let gene = &self.genes[member as usize];
                let cause = format!("In the set {}, {gene} has the weight {weight:e}.", set.name);
                return Err(Error::new(cause, "Give it a finite weight of ordinary size."));
            }
        }
        Ok(())
    }

    /// Drops every weight.
    pub fn drop_weights(&mut self) {
        self.sets.iter_mut().for_each(|set| set.weights = None);
    }

    /// Replaces each signed set by its [`GeneSet::halves`], and drops the weights of the others.
    pub fn split_signed(&mut self, notes: &mut Notes) {
        for set in std::mem::take(&mut self.sets) {
            if set.is_signed() { self.sets.extend(set.halves()) } else { self.sets.push(set) }
        }
        self.drop_weights();
        self.make_names_distinct(notes);
    }

    /// The indices of each `NAME_UP` and its `NAME_DN` or `NAME_DOWN`, unless a set is called `NAME`.
    pub fn up_down_pairs(&self) -> Vec<[usize; 2]> {
        let indices: FxHashMap<&str, usize> = self.sets.iter().map(|set| set.name.as_str()).zip(0..).collect();
        let pair = |(up, set): (usize, &GeneSet)| {
            let name = set.name.strip_suffix("_UP").filter(|name| !name.is_empty() && !indices.contains_key(name))?;
            Some([up, *["_DN", "_DOWN"].iter().find_map(|suffix| indices.get(&*format!("{name}{suffix}")))?])
        };
        self.sets.iter().enumerate().filter_map(pair).collect()
    }

    /// Replaces each of [`GeneSets::up_down_pairs`] by the signed set `NAME`, without the genes that are in both.
    pub fn join_up_down(&mut self) {
        let mut is_kept = vec![true; self.sets.len()];
        for [up, down] in self.up_down_pairs() {
            let name = self.sets[up].name.strip_suffix("_UP").unwrap_or_default();
            self.sets[up] = join(name, &self.sets[up], &self.sets[down]);
            is_kept[down] = false;
        }
        let mut is_kept = is_kept.into_iter();
        self.sets.retain(|_| is_kept.next() == Some(true));
    }
}

fn join(name: &str, up: &GeneSet, down: &GeneSet) -> GeneSet {
    let (mut members, mut weights) = (Vec::new(), Vec::new());
    for (half, other, sign) in [(up, down, 1.0), (down, up, -1.0)] {
        let other: FxHashSet<&u32> = other.members.iter().collect();
        for (index, &member) in half.members.iter().enumerate().filter(|(_, member)| !other.contains(member)) {
            members.push(member);
            weights.push(sign * half.weights.as_ref().map_or(1.0, |weights| weights[index]));
        }
    }
    GeneSet {
        name: name.into(),
        description: up.description.clone(),
        members,
        weights: Some(weights),
        is_own: up.is_own,
    }
}
