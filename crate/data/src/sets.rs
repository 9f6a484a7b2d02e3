//! Collections of gene sets.

mod signed;

use rustc_hash::FxHashMap;
use setwise_report::{
    Notes,
    words::{count, listed},
};

use crate::{interner::Interner, table::first_repeat};

/// Gene sets that share one list of identifiers, so that each identifier is matched to the data only once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneSets {
    /// Every identifier that some set holds, each once.
    pub genes: Vec<String>,
    /// The sets, in input order, with distinct names.
    pub sets: Vec<GeneSet>,
    /// Identifiers with their symbols, where a file gave both.
    pub symbols: Vec<(String, String)>,
}

/// One gene set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneSet {
    /// Its name.
    pub name: String,
    /// Its description, which may be empty.
    pub description: String,
    /// Its distinct members, as indices in [`GeneSets::genes`].
    pub members: Vec<u32>,
    /// A weight for each member, if the file gave any.
    pub weights: Option<Vec<f64>>,
    /// Whether it is known to be the user's own, and not from a built-in library.
    pub is_own: bool,
}

impl GeneSets {
    /// Adds the sets of `other`. A name that is taken gets a number, with a note.
    pub fn append(&mut self, other: Self, notes: &mut Notes) {
        if self.sets.is_empty() {
            *self = other;
            return;
        }
        let mut genes = Interner::default();
        for gene in &self.genes {
            genes.index(gene);
        }
        let indices: Vec<u32> = other.genes.iter().map(|gene| genes.index(gene)).collect();
        for mut set in other.sets {
            set.members.iter_mut().for_each(|member| *member = indices[*member as usize]);
            self.sets.push(set);
        }
        self.genes = genes.into_names();
        self.symbols.extend(other.symbols);
        self.make_names_distinct(notes);
    }

    /// Gives the sets other `genes`. `replacements` has the indices among those for each of the present genes.
    pub(crate) fn replace_members(&mut self, genes: Vec<String>, replacements: &[Vec<u32>]) {
        let mut last_set = vec![usize::MAX; genes.len()];
        for (number, set) in self.sets.iter_mut().enumerate() {
            let pairs = set
                .members
                .iter()
                .enumerate()
                .flat_map(|(index, &member)| replacements[member as usize].iter().map(move |&gene| (index, gene)));
            let is_new = |&(_, gene): &(usize, u32)| std::mem::replace(&mut last_set[gene as usize], number) != number;
            let (sources, members): (Vec<usize>, Vec<u32>) = pairs.filter(is_new).unzip();
            set.members = members;
            set.weights = set.weights.take().map(|weights| sources.iter().map(|&index| weights[index]).collect());
        }
        self.genes = genes;
        self.symbols.clear();
    }

    /// Drops a set that repeats an earlier one, and numbers one that only shares its name.
    pub(crate) fn make_names_distinct(&mut self, notes: &mut Notes) {
        if first_repeat(self.sets.iter().map(|set| set.name.as_str())).is_none() {
            return;
        }
        let mut seen: FxHashMap<String, (usize, usize)> = FxHashMap::default();
        let (mut dropped, mut renamed) = (Vec::new(), Vec::new());
        for mut set in std::mem::take(&mut self.sets) {
            if let Some(&(first, mut copies)) = seen.get(&set.name) {
                if self.sets[first].members == set.members && self.sets[first].weights == set.weights {
                    dropped.push(set.name);
                    continue;
                }
                let original = set.name.clone();
                while seen.contains_key(&set.name) {
                    copies += 1;
                    set.name = format!("{original} ({copies})");
                }
                seen.insert(original, (first, copies));
                renamed.push(set.name.clone());
            }
            seen.insert(set.name.clone(), (self.sets.len(), 1));
            self.sets.push(set);
        }
        if !dropped.is_empty() {
            notes.info(format!("{} given more than once and kept once: {}.", were(dropped.len()), listed(&dropped)));
        }
        if !renamed.is_empty() {
            let (sets, names) = (were(renamed.len()), listed(&renamed));
            notes.warn(format!("{sets} renamed because another set has the same name: {names}."));
        }
    }
}

fn were(sets: usize) -> String {
    format!("{} {}", count(sets, "set"), if sets == 1 { "was" } else { "were" })
}
