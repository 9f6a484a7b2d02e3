//! The Gene Ontology graph, and the gene sets that it makes of an organism's annotations.
//!
//! A gene joins its terms and all their ancestors through `is_a` and `part_of`. The time is in proportion to the
//! memberships that result.

use rustc_hash::FxHashMap;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed, percent},
};

use crate::{Aspect, GeneSet, GeneSets, Setting, limits};

/// The number in a GO identifier.
pub(crate) type TermId = u32;

/// Biological process, molecular function and cellular component, which hold every gene.
const ROOTS: [TermId; 3] = [8150, 3674, 5575];

/// The graph.
#[derive(Default)]
pub struct Ontology {
    /// The date of its release, or nothing.
    pub(crate) date: String,
    pub(crate) terms: Vec<Term>,
    /// The index of each identifier's term, alternative identifiers included.
    pub(crate) indices: FxHashMap<TermId, u32>,
}

#[derive(Default)]
pub(crate) struct Term {
    pub id: TermId,
    pub name: String,
    pub aspect: Option<Aspect>,
    pub is_obsolete: bool,
    pub parents: Vec<TermId>,
}

/// The links between genes and terms that a file states.
#[derive(Debug, Default)]
pub struct GoAnnotation {
    pub(crate) genes: Vec<String>,
    /// The symbol of each gene that is named by another identifier.
    pub(crate) symbols: Vec<(String, String)>,
    pub(crate) links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub gene: u32,
    pub term: TermId,
    /// The term's aspect, if the file gives it.
    pub aspect: Option<Aspect>,
}

/// The aspect that a namespace, or a cell of an annotation file, names.
pub(crate) fn aspect_named(name: &str) -> Option<Aspect> {
    Some(match name {
        "P" | "BP" | "Process" | "biological_process" => Aspect::Bp,
        "F" | "MF" | "Function" | "molecular_function" => Aspect::Mf,
        "C" | "CC" | "Component" | "cellular_component" => Aspect::Cc,
        _ => return None,
    })
}

/// The GO identifiers anywhere in a text.
pub(crate) fn term_ids(text: &str) -> impl Iterator<Item = TermId> {
    text.split("GO:").skip(1).filter_map(|rest| {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        rest[..digits].parse().ok().filter(|_| digits == 7)
    })
}

fn identifier(term: TermId) -> String {
    format!("GO:{term:07}")
}

impl Ontology {
    /// The name of the built-in graph among the assets.
    pub const ASSET: &str = "go.obo.gz";

    /// `the Gene Ontology of 2022-07-01`.
    pub fn describe(&self) -> String {
        format!("the Gene Ontology{}{}", if self.date.is_empty() { "" } else { " of " }, self.date)
    }

    fn index(&self, term: TermId) -> Option<usize> {
        self.indices.get(&term).map(|&index| index as usize)
    }

    /// A set for each term of `aspect` that has a gene, in the order of their identifiers.
    pub fn sets(&self, mut annotation: GoAnnotation, aspect: Aspect, notes: &mut Notes) -> Result<GeneSets> {
        self.note_identifiers(&annotation.links, notes);
        let is_wanted = |own: Option<Aspect>| aspect == Aspect::All || own.is_none_or(|own| own == aspect);
        let links = &mut annotation.links;
        links.retain(|link| match self.index(link.term).map(|index| &self.terms[index]) {
            Some(term) => !term.is_obsolete && is_wanted(term.aspect) && !ROOTS.contains(&term.id),
            None => is_wanted(link.aspect) && !ROOTS.contains(&link.term),
        });
        links.sort_unstable_by_key(|link| (link.gene, link.term));
        links.dedup_by_key(|link| (link.gene, link.term));
        if links.is_empty() {
            let cause = format!("No annotation is left for {}.", aspect.describe());
            return Err(Error::new(
                cause,
                format!("Choose another {}, or check {}.", Setting::Aspect, Setting::Evidence),
            ));
        }

        let mut genes = Vec::new();
        let mut members: Vec<Vec<u32>> = vec![Vec::new(); self.terms.len()];
        let mut unknown: FxHashMap<TermId, Vec<u32>> = FxHashMap::default();
        let mut memberships = 0;
        for own in links.chunk_by(|a, b| a.gene == b.gene) {
            let gene = genes.len() as u32;
            genes.push(std::mem::take(&mut annotation.genes[own[0].gene as usize]));
            for link in own {
                match self.index(link.term) {
                    Some(term) => memberships += self.join_ancestors(gene, term, &mut members),
                    None => unknown.entry(link.term).or_default().push(gene),
                }
            }
            limits::SPARSE_VALUES.check(memberships)?;
        }

        let known =
            self.terms.iter().zip(members).filter(|(term, members)| !members.is_empty() && !ROOTS.contains(&term.id));
        let mut sets: Vec<(TermId, String, Vec<u32>)> = known
            .map(|(term, members)| (term.id, format!("{} ({})", term.name, identifier(term.id)), members))
            .collect();
        sets.extend(unknown.into_iter().map(|(term, members)| (term, identifier(term), members)));
        sets.sort_unstable_by_key(|set| set.0);
        notes.info(format!(
            "Made {} of {} from {}. Each gene also joined the ancestors of its terms, through is_a and part_of in {}.",
            count(sets.len(), "set"),
            aspect.describe(),
            count(genes.len(), "annotated gene"),
            self.describe()
        ));
        let sets = sets.into_iter().map(|(_, name, members)| GeneSet { name, members, ..GeneSet::default() }).collect();
        Ok(GeneSets { genes, sets, symbols: annotation.symbols })
    }

    /// Adds `gene`, which is the latest, to a term and its ancestors. Returns how many it had not yet joined.
    #[inline(never)]
    fn join_ancestors(&self, gene: u32, term: usize, members: &mut [Vec<u32>]) -> u64 {
        let mut pending = vec![term];
        let mut joined = 0;
        while let Some(index) = pending.pop() {
            // This also ends a cycle in a damaged graph.
            if members[index].last() != Some(&gene) {
                members[index].push(gene);
                joined += 1;
                let Term { parents, aspect, .. } = &self.terms[index];
                let parents = parents.iter().filter_map(|&parent| self.index(parent));
                pending.extend(parents.filter(|&parent| self.terms[parent].aspect == *aspect));
            }
        }
        joined
    }

    /// Counts the identifiers that are alternative, obsolete or unknown.
    fn note_identifiers(&self, links: &[Link], notes: &mut Notes) {
        let mut ids: Vec<TermId> = links.iter().map(|link| link.term).collect();
        ids.sort_unstable();
        ids.dedup();
        let terms = || ids.iter().map(|&id| (id, self.index(id).map(|index| &self.terms[index])));
        let alternative = terms().filter(|(id, term)| term.is_some_and(|term| term.id != *id)).count();
        let obsolete = terms().filter(|(_, term)| term.is_some_and(|term| term.is_obsolete)).count();
        let unknown: Vec<String> = terms().filter(|(_, term)| term.is_none()).map(|(id, _)| identifier(id)).collect();
        if alternative > 0 {
            notes.info(format!(
                "Replaced {} by the main one of the term.",
                count(alternative, "alternative GO identifier")
            ));
        }
        if obsolete > 0 {
            notes.info(format!("Dropped {}.", count(obsolete, "obsolete GO term")));
        }
        if unknown.is_empty() {
            return;
        }
        let text = format!(
            "Of the file's {}, {} ({}) are not in {}: {}. Each stays a set by itself, with no name and no ancestors.",
            count(ids.len(), "GO term"),
            grouped(unknown.len()),
            percent(unknown.len(), ids.len()),
            self.describe(),
            listed(&unknown)
        );
        if 20 * unknown.len() > ids.len() {
            notes.warn(format!("{text} Add a newer go-basic.obo from geneontology.org, as the input \"ontology\"."));
        } else {
            notes.info(text);
        }
    }
}
