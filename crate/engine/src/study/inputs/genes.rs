//! Rankings, gene lists and what is known of each gene, and how their identifiers meet.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::{Chip, Located, Ranks, Renaming, Species, check_transcripts, read};
use setwise_report::{Error, Result};

use crate::{
    recipe::{Files, Matching, Recipe},
    run::job::Job,
    study::prepare::Takes,
};

impl Job<'_> {
    /// A ranking or a differential table, its genes renamed to the sets' where they can be. Repeats are kept.
    pub async fn ranks(&mut self, input: &str, files: &Files) -> Result<Rc<Ranks>> {
        let make = async |job: &mut Job<'_>| {
            let ranks = Rc::unwrap_or_clone(job.ranks_as_written(input, files).await?);
            Ok(Ranks { genes: job.renaming(input, &ranks.genes, &ranks.other_ids).await?.names, ..ranks })
        };
        self.cached(input, self.key(&(self.versions(files.names()), self.matching_key())), make).await
    }

    pub(super) async fn ranks_as_written(&mut self, input: &str, files: &Files) -> Result<Rc<Ranks>> {
        let make = async |job: &mut Job<'_>| job.read(input, files, read::ranks).await;
        self.cached(&format!("file of {input}"), self.key(&self.versions(files.names())), make).await
    }

    /// A list of distinct genes, named as in the universe, matrix or ranking that they come from, if there is one.
    pub async fn gene_list(&mut self, input: &str, files: &Files) -> Result<Vec<String>> {
        let mut genes = self.renamed_list(input, files).await?;
        if self.recipe.matching == Matching::Auto {
            let measured = self.measured_genes(input).await?;
            let indices: Vec<Option<u32>> = self.locate(&genes, &measured).await?.indices().collect();
            for (gene, index) in genes.iter_mut().zip(indices) {
                index.inspect(|&index| gene.clone_from(&measured[index as usize]));
            }
        }
        let mut seen = FxHashSet::default();
        genes.retain(|gene| seen.insert(gene.clone()));
        Ok(genes)
    }

    async fn renamed_list(&mut self, input: &str, files: &Files) -> Result<Vec<String>> {
        let reader = if input == "universe" { read::universe } else { read::genes };
        let genes = self.read(input, files, reader).await?;
        Ok(self.renaming(input, &genes, &[]).await?.names)
    }

    /// The genes that the list `input` is a part of.
    async fn measured_genes(&mut self, input: &str) -> Result<Vec<String>> {
        let inputs = self.recipe.inputs.clone();
        let has_universe = !inputs.universe.is_empty();
        Ok(if has_universe && input != "universe" {
            self.renamed_list("universe", &inputs.universe).await?
        } else if has_universe && !inputs.genes.is_empty() {
            Vec::new()
        } else if !inputs.expression.is_empty() && (input != "universe" || inputs.ranks.is_empty()) {
            self.cohort(Takes::Any).await?.expression.genes.clone()
        } else if !inputs.ranks.is_empty() {
            self.ranks("ranks", &inputs.ranks).await?.genes.clone()
        } else if !inputs.sets.is_empty() {
            self.listed_sets("sets", &inputs.sets).await?.genes.clone()
        } else {
            Vec::new()
        })
    }

    /// The recipe's map of probes, if it has one.
    pub async fn chip(&mut self) -> Result<Option<Rc<Chip>>> {
        let files = self.recipe.inputs.chip.clone();
        if files.is_empty() {
            return Ok(None);
        }
        let key = self.key(&self.versions(files.names()));
        self.cached("chip", key, async |job| job.read("chip", &files, read::chip).await).await.map(Some)
    }

    /// Each gene's length in bases, from the recipe's file or built in; NaN where it has none above 0.
    pub async fn lengths(&mut self, genes: &[String]) -> Result<Vec<f64>> {
        let files = self.recipe.inputs.lengths.clone();
        if files.is_empty() {
            self.notes.info("Gene lengths are the built-in ones: the median of each human gene's transcripts in hg19.");
            let annotation = self.annotation().await?;
            let Some(orthologs) = self.orthologs().await? else { return Ok(annotation.lengths(genes)) };
            // Orthologs are alike enough in length for a test of sets, but not for values that are exported.
            if !orthologs.species.is_rodent() || self.recipe.inputs.sets.is_empty() {
                let cause =
                    format!("The built-in gene lengths are human, and these are {} genes.", orthologs.species.name);
                return Err(Error::new(cause, "Give a table of genes and their lengths, as the input \"lengths\"."));
            }
            self.notes.info("Each gene was given the length of its human ortholog.");
            let human = orthologs.human_symbols(genes, &annotation);
            return Ok(
                annotation.lengths(&human.into_iter().map(|symbol| symbol.unwrap_or("").into()).collect::<Vec<_>>())
            );
        }
        let known = self.read("lengths", &files, read::lengths).await?;
        let (ids, lengths): (Vec<String>, Vec<f64>) = known.into_iter().filter(|&(_, length)| length > 0.0).unzip();
        Ok(self
            .locate(genes, &ids)
            .await?
            .indices()
            .map(|index| index.map_or(f64::NAN, |at| lengths[at as usize]))
            .collect())
    }

    /// Each gene's chromosome bands as written, from the recipe's file or built in.
    pub async fn bands(&mut self, genes: &[String]) -> Result<Vec<Vec<String>>> {
        let files = self.recipe.inputs.cytobands.clone();
        if files.is_empty() {
            self.notes.info("Chromosome bands are the built-in ones, those of human genes in NCBI Gene.");
            return Ok(self.annotation().await?.bands(genes));
        }
        let (ids, bands): (Vec<String>, Vec<String>) =
            self.read("cytobands", &files, read::cytobands).await?.into_iter().unzip();
        let mut known: FxHashMap<&String, Vec<String>> = FxHashMap::default();
        ids.iter().zip(bands).for_each(|(id, band)| known.entry(id).or_default().push(band));
        let bands = |index: Option<u32>| index.map_or(Vec::new(), |index| known[&ids[index as usize]].clone());
        Ok(self.locate(genes, &ids).await?.indices().map(bands).collect())
    }

    /// Where each of `ids` is among `genes`, by the recipe's `match`.
    pub async fn locate<'g>(&mut self, ids: &'g [String], genes: &'g [String]) -> Result<Located<'g>> {
        let mut located = Located::as_written(ids, genes);
        // Translated sets have a species' symbols, which the data could not be expected to have as written.
        let translates = self.recipe.matching == Matching::Auto
            || self.recipe.named_species().is_some_and(|species| species != Species::HUMAN);
        if translates && !located.is_complete() && !genes.is_empty() {
            let orthologs = self.orthologs().await?;
            located.translate(&*self.annotation().await?, orthologs.as_deref());
        }
        Ok(located)
    }

    /// What identifies a [`Job::renaming`] beside its arguments, for a key.
    pub(super) fn matching_key(&self) -> String {
        let inputs = &self.recipe.inputs;
        let files = self.versions(inputs.sets.names().iter().chain(inputs.ontology.names()));
        self.key(&(self.recipe.matching == Matching::Auto).then(|| (files, self.organism_key())))
    }

    /// Whether the rows of `input` may get other names. With no sets and no map of probes there is nothing to meet.
    pub(super) fn renames(&self, input: &str) -> bool {
        let Recipe { inputs, matching, .. } = &self.recipe;
        *matching == Matching::Auto && input != "scores" && !(inputs.sets.is_empty() && inputs.chip.is_empty())
    }

    /// Names for the rows of `input`.
    pub async fn renaming(&mut self, input: &str, ids: &[String], other_ids: &[String]) -> Result<Renaming> {
        self.renaming_of(input, ids, other_ids, false).await
    }

    /// As [`Job::renaming`]. No two rows get one name if they `are_proteins`, since those are never merged.
    pub(super) async fn renaming_of(
        &mut self,
        input: &str,
        ids: &[String],
        other_ids: &[String],
        are_proteins: bool,
    ) -> Result<Renaming> {
        if !self.renames(input) {
            return Ok(Renaming::none(ids));
        }
        let inputs = self.recipe.inputs.clone();
        let sets = if inputs.sets.is_empty() { Rc::default() } else { self.listed_sets("sets", &inputs.sets).await? };
        let chip = self.chip().await?;
        let annotation = self.annotation().await?;
        let mut renaming = match self.orthologs().await? {
            Some(orthologs) => {
                Renaming::within_species(ids, other_ids, &sets.genes, chip.as_deref(), (&orthologs, &annotation))
            }
            None => Renaming::new(ids, other_ids, &sets.genes, chip.as_deref(), &annotation),
        };
        if are_proteins {
            renaming.keep_rows_apart(ids);
        }
        check_transcripts(ids, &renaming.unknown(), chip.is_some(), &mut self.notes)?;
        if let Some(table) = renaming.report(input, ids, &mut self.notes) {
            self.input_table(table);
        }
        Ok(renaming)
    }
}
