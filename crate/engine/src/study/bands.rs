//! Chromosome bands as gene sets (Oron, Jiang and Gentleman 2008): a tree from whole chromosomes down to sub-bands,
//! built for the genes of the data.

mod notation;

use std::collections::BTreeMap;

use notation::Node;
use rustc_hash::FxHashSet;
use setwise_data::{GeneSet, GeneSets, Species};
use setwise_report::{
    Error, Result,
    words::{count, grouped, listed},
};

use crate::run::job::Job;

/// No node is kept with fewer genes of the data.
const LEAST_GENES: usize = 5;

/// A choice of the tree's nodes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BandLibrary {
    Every,
    Chromosomes,
    /// The nodes with no child, which never overlap.
    Leaves,
}

impl BandLibrary {
    pub const ALL: [Self; 3] = [Self::Every, Self::Chromosomes, Self::Leaves];

    /// Its name after `builtin:`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Every => "cytobands",
            Self::Chromosomes => "chromosomes",
            Self::Leaves => "cytoband-leaves",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|library| library.name() == name)
    }

    /// Its sets in genome order, given each gene's path. Members are indices in `paths`.
    fn sets(self, paths: &[Vec<Node>], least_genes: usize) -> Vec<GeneSet> {
        let mut nodes: BTreeMap<&[Node], Vec<u32>> = BTreeMap::new();
        for (gene, path) in (0..).zip(paths) {
            (1..=path.len()).for_each(|depth| nodes.entry(&path[..depth]).or_default().push(gene));
        }
        let mut kept = nodes.into_iter().filter(|(_, genes)| genes.len() >= least_genes).peekable();
        let mut sets = Vec::new();
        while let Some((path, members)) = kept.next() {
            let wanted = match self {
                Self::Every => true,
                Self::Chromosomes => path.len() == 1,
                Self::Leaves => kept.peek().is_none_or(|(next, _)| !next.starts_with(path)),
            };
            sets.extend(wanted.then(|| GeneSet {
                name: path[path.len() - 1].name.clone(),
                members,
                ..GeneSet::default()
            }));
        }
        sets
    }
}

impl Job<'_> {
    /// The library's nodes that hold at least `min_size` of `genes`. Its genes are all the distinct `genes`, in order.
    pub async fn band_sets(&mut self, library: BandLibrary, genes: &[String], min_size: usize) -> Result<GeneSets> {
        let mut seen = FxHashSet::default();
        let genes: Vec<String> = genes.iter().filter(|gene| seen.insert(*gene)).cloned().collect();
        let (paths, least_genes) = (self.band_paths(&genes).await?, min_size.max(LEAST_GENES));
        let unplaced: Vec<&String> =
            genes.iter().zip(&paths).filter(|pair| pair.1.is_empty()).map(|pair| pair.0).collect();
        if !unplaced.is_empty() {
            let (some, all) = (grouped(unplaced.len()), count(genes.len(), "gene"));
            self.notes.info(format!("No single chromosome is known for {some} of {all}: {}.", listed(unplaced)));
        }
        let sets = library.sets(&paths, least_genes);
        if sets.is_empty() {
            return Err(Error::new(
                format!("No chromosome holds {} of the data.", count(least_genes, "gene")),
                "Use data with more genes, or lower min_size.",
            ));
        }
        Ok(GeneSets { genes, sets, ..GeneSets::default() })
    }

    /// Each gene's path from its chromosome downward. It refuses if no gene has one.
    pub async fn band_paths(&mut self, genes: &[String]) -> Result<Vec<Vec<Node>>> {
        let own_file = "give a table of chromosome bands (cytobands) with the columns gene and band";
        let species =
            if self.recipe.inputs.cytobands.is_empty() { self.species_of_data().await? } else { Species::HUMAN };
        if genes.is_empty() {
            let cause = "Chromosome bands are built for the genes of the data, and there are no data.";
            return Err(Error::new(cause, "Give an expression matrix, a ranking or a universe of genes."));
        } else if species != Species::HUMAN {
            let kind = if species.is_rodent() { "mouse or rat" } else { species.name };
            return Err(Error::new(
                format!(
                    "These are {kind} genes, and the built-in chromosome bands are human. The orthologs are at other positions."
                ),
                format!("Use gene sets instead of bands, or {own_file}."),
            ));
        }
        let paths: Vec<Vec<Node>> = self.bands(genes).await?.iter().map(|bands| notation::path(bands)).collect();
        if paths.iter().all(Vec::is_empty) {
            return Err(Error::new(
                format!("No chromosome band is known for any of the identifiers, which are {}.", listed(genes)),
                format!("If they are probes, give a CHIP file; otherwise {own_file}."),
            ));
        }
        Ok(paths)
    }

    /// Whether [`Job::band_paths`] has bands for a good share of `genes`.
    pub async fn knows_bands(&mut self, genes: &[String]) -> Result<bool> {
        if !self.recipe.inputs.cytobands.is_empty() {
            return Ok(true);
        }
        // A few genes of any species have the name of a human one.
        let placed = self.fork().bands(genes).await?.iter().filter(|bands| !bands.is_empty()).count();
        Ok(4 * placed > genes.len() && self.species_of_data().await? == Species::HUMAN)
    }

    /// Whether the data are of mouse or rat, however they are matched.
    pub async fn are_genes_rodent(&mut self) -> Result<bool> {
        Ok(self.species_of_data().await?.is_rodent())
    }

    async fn species_of_data(&mut self) -> Result<Species> {
        let Some(named) = self.recipe.named_species() else {
            return Ok(self.recognised_species().await?.first().copied().flatten().unwrap_or(Species::HUMAN));
        };
        Ok(named)
    }
}
