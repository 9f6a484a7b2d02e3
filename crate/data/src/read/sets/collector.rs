//! Gathers sets member by member.

use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use crate::{
    GeneSet, GeneSets,
    interner::Interner,
    table::{number::is_blank, tidy},
};

#[derive(Default)]
pub(super) struct Collector {
    genes: Interner,
    sets: Vec<GeneSet>,
    /// For each gene, the number of sets there were when it was last added.
    last_added: Vec<usize>,
    with_repeats: Vec<String>,
}

impl Collector {
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub fn start(&mut self, name: &str, description: &str) {
        let description = if is_blank(description) { "" } else { description };
        self.sets.push(GeneSet { name: name.into(), description: description.into(), ..GeneSet::default() });
    }

    /// Adds `GENE`, `GENE,weight`, or several genes in one cell, to the last set.
    pub fn add(&mut self, member: &str) {
        if !member.bytes().any(|byte| matches!(byte, b',' | b';' | b'/')) {
            return self.add_weighted(member, None);
        }
        let weighted =
            member.split_once([',', ';']).and_then(|(gene, weight)| Some((gene, weight.trim().parse().ok()?)));
        // One slash may be part of a name.
        let separators: &[char] = if member.matches('/').count() > 1 { &[',', ';', '/'] } else { &[',', ';'] };
        match weighted {
            Some((gene, weight)) => self.add_weighted(gene.trim(), Some(weight)),
            None => member.split(separators).for_each(|gene| self.add_weighted(gene.trim(), None)),
        }
    }

    /// Adds cells as they are written. One that is a known gene's name needs no tidying.
    #[inline(never)]
    pub fn add_cells<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        for cell in cells {
            match self.genes.get(cell) {
                Some(index) => self.push(index, None),
                None => self.add(&tidy(cell)),
            }
        }
    }

    pub fn add_weighted(&mut self, gene: &str, weight: Option<f64>) {
        if !is_blank(gene) {
            let index = self.genes.index(gene);
            self.last_added.resize(self.last_added.len().max(index as usize + 1), 0);
            self.push(index, weight);
        }
    }

    #[inline]
    fn push(&mut self, index: u32, weight: Option<f64>) {
        let number = self.sets.len();
        let Some(set) = self.sets.last_mut() else { return };
        if std::mem::replace(&mut self.last_added[index as usize], number) == number {
            if self.with_repeats.last() != Some(&set.name) {
                self.with_repeats.push(set.name.clone());
            }
            return;
        }
        if weight == Some(0.0) {
            return;
        }
        if weight.is_some() || set.weights.is_some() {
            set.weights.get_or_insert_with(|| vec![1.0; set.members.len()]).push(weight.unwrap_or(1.0));
        }
        set.members.push(index);
    }

    pub fn finish(self, notes: &mut Notes) -> Result<GeneSets> {
        if self.last_added.is_empty() {
            return Err(Error::new(
                "The file holds no set with any genes.",
                "In a GMT file, give each set a line: its name, a description, then its genes, separated by tabs.",
            ));
        }
        if !self.with_repeats.is_empty() {
            let (sets, names) = (count(self.with_repeats.len(), "set"), listed(&self.with_repeats));
            notes.info(format!(
                "A gene that is listed more than once in a set counts once. This affects {sets}: {names}."
            ));
        }
        let mut sets = GeneSets { genes: self.genes.into_names(), sets: self.sets, ..GeneSets::default() };
        sets.make_names_distinct(notes);
        Ok(sets)
    }
}
