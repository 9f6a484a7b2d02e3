//! Gene sets: read from files and libraries, and matched to the data.

use std::{mem::replace, rc::Rc};

use setwise_data::{GeneSet, GeneSets, Library, Ontology, Source, Species, read};
use setwise_report::{Notes, Result, words::listed};

use super::required;
use crate::{
    recipe::{Files, Recipe, schema::unknown},
    run::job::Job,
    study::{
        bands::BandLibrary,
        sets::{Limits, Sets},
        signs::Signs,
    },
};

fn library_name(name: &str) -> Option<&str> {
    name.strip_prefix("builtin:")
}

impl Job<'_> {
    /// The recipe's sets as indices in `genes`, those within `limits`. It refuses if none is left. Signed sets are split.
    pub async fn sets(&mut self, genes: &[String], limits: Limits) -> Result<Sets> {
        self.signed_sets(genes, limits, Signs::SPLIT).await
    }

    /// As [`Job::sets`], for a method that uses `signs`.
    pub async fn signed_sets(&mut self, genes: &[String], limits: Limits, signs: Signs) -> Result<Sets> {
        let sets = self.gene_sets_down_to(limits.min, "sets", &self.recipe.inputs.sets.clone(), genes).await?;
        self.match_signed(&sets, genes, signs).await?.within(limits, &mut self.notes)
    }

    /// As [`Job::match_sets`], with the weights that a method uses.
    pub async fn match_signed(&mut self, sets: &GeneSets, genes: &[String], signs: Signs) -> Result<Sets> {
        let written = signs.before_matching(sets, &mut self.notes)?;
        let matched = self.match_sets(&written, genes).await?;
        Ok(signs.after_matching(&written, matched, &mut self.notes))
    }

    /// The sets of some files and libraries, not yet matched. Chromosome bands are built for `genes`.
    pub async fn gene_sets(&mut self, input: &str, files: &Files, genes: &[String]) -> Result<Rc<GeneSets>> {
        self.gene_sets_down_to(0, input, files, genes).await
    }

    /// As [`Job::gene_sets`], with the tree of bands ending at nodes of `min_size` genes, which decides its leaves.
    pub async fn gene_sets_down_to(
        &mut self,
        min_size: usize,
        input: &str,
        files: &Files,
        genes: &[String],
    ) -> Result<Rc<GeneSets>> {
        self.has_read_sets = true;
        let mut sets = self.listed_sets(input, files).await?;
        for library in files.names().iter().filter_map(|name| BandLibrary::named(library_name(name)?)) {
            let bands = self.band_sets(library, genes, min_size).await?;
            Rc::make_mut(&mut sets).append(bands, &mut self.notes);
        }
        Ok(sets)
    }

    /// All the sets but chromosome bands. Human sets are translated into the species of the data.
    pub async fn listed_sets(&mut self, input: &str, files: &Files) -> Result<Rc<GeneSets>> {
        let orthologs = self.orthologs().await?;
        let has_files = files.names().iter().any(|name| library_name(name).is_none());
        let versions = self.versions(files.names().iter().chain(self.recipe.inputs.ontology.names()));
        let key = self.key(&(
            versions,
            orthologs.as_ref().map(|table| table.species.name),
            has_files.then(|| self.organism_key()),
        ));
        let make = async |job: &mut Job<'_>| {
            let mut all = GeneSets::default();
            for name in required(input, files)? {
                let mut sets = match library_name(name) {
                    Some(library) if BandLibrary::named(library).is_some() => continue,
                    Some(library) => job.library(library).await?,
                    None => job.own_sets(name).await?,
                };
                if let Some(orthologs) = &orthologs {
                    let annotation = job.annotation().await?;
                    // Whoever hosts the site may have added a library of another species.
                    let is_human = match library_name(name) {
                        Some(_) if orthologs.species.is_vertebrate() => {
                            annotation.species_of(&sets.genes) == Some(Species::HUMAN)
                        }
                        _ => orthologs.are_human(&sets.genes, &annotation),
                    };
                    if is_human {
                        sets = orthologs.translate(sets, &annotation, &mut job.notes);
                    }
                }
                all.append(sets, &mut job.notes);
            }
            Ok(all)
        };
        Box::pin(self.cached(input, key, make)).await
    }

    /// The sets of a user's file. GO annotations become sets through the ontology.
    async fn own_sets(&mut self, name: &str) -> Result<GeneSets> {
        let source = self.source(name).await?;
        let corrections = self.corrections(name);
        let written = self.written_ids().await;
        let ids = written.iter().flat_map(|input| input.ids.iter().chain(&input.other_ids));
        let ids: Vec<&str> = ids.flat_map(|group| group.split(';')).collect();
        let measured = read::Measured { ids: &ids, species: self.species().await? };
        let Some(annotation) = read::go_annotation(&source, &corrections, &measured, &mut self.notes)? else {
            let mut sets = read::sets(&source, &corrections, &mut self.notes)?;
            sets.sets.iter_mut().for_each(|set| set.is_own = true);
            return Ok(sets);
        };
        let ontology = self.ontology().await?;
        ontology
            .sets(annotation, corrections.aspect.unwrap_or_default(), &mut self.notes)
            .map_err(|error| error.in_file(name))
    }

    /// The recipe's graph, or the built-in one.
    async fn ontology(&mut self) -> Result<Rc<Ontology>> {
        let files = self.recipe.inputs.ontology.clone();
        let make = async |job: &mut Job<'_>| {
            if !files.is_empty() {
                return job.read("ontology", &files, read::ontology).await;
            }
            let source = Source::from_bytes(Ontology::ASSET, job.host.asset(Ontology::ASSET).await?);
            job.notes.info("The Gene Ontology is used under CC BY 4.0. Credit: the Gene Ontology Consortium (2021).");
            read::ontology(&source, &Default::default(), &mut Notes::default())
        };
        self.cached("ontology", self.key(&self.versions(files.names())), make).await
    }

    async fn library(&mut self, name: &str) -> Result<GeneSets> {
        let names = || {
            Library::all()
                .map(|library| library.name)
                .chain(BandLibrary::ALL.map(BandLibrary::name))
                .collect::<Vec<_>>()
        };
        let library = Library::named(name).ok_or_else(|| unknown("built-in library", name, names()))?;
        library.read(&self.host.asset(&library.asset()).await?, &mut self.notes)
    }

    /// Every set, whatever its size, with its members as indices in `genes`. It refuses if no member is among them.
    pub async fn match_sets(&mut self, sets: &GeneSets, genes: &[String]) -> Result<Sets> {
        let located = self.locate(&sets.genes, genes).await?;
        let table = located.report(&mut self.notes)?;
        self.input_table(table);
        let indices: Vec<Option<u32>> = located.indices().collect();
        let (mut matched, mut last_set) = (Sets::default(), vec![usize::MAX; genes.len()]);
        sets.sets.iter().for_each(|set| push_matched(set, &indices, &mut last_set, &mut matched));
        Ok(matched)
    }
}

/// Adds the members of `set` that have `indices`. Two names may be one gene, so each gene's `last_set` is remembered.
#[inline(never)]
fn push_matched(set: &GeneSet, indices: &[Option<u32>], last_set: &mut [usize], matched: &mut Sets) {
    let number = matched.len();
    let mut find = |&member: &u32| {
        indices[member as usize].filter(|&gene| replace(&mut last_set[gene as usize], number) != number)
    };
    match &set.weights {
        None => matched.members.push(set.members.iter().filter_map(find)),
        Some(weights) => {
            let entries = set.members.iter().zip(weights);
            matched.members.push_weighted(entries.filter_map(|(member, &weight)| Some((find(member)?, weight))));
        }
    }
    matched.names.push(set.name.clone());
    matched.own.extend(set.is_own.then(|| set.name.clone()));
}

/// The libraries of a recipe as a sentence for a methods paragraph, after a space.
pub(crate) fn describe(recipe: &Recipe, species: Species) -> String {
    let orthologs = match species {
        Species::HUMAN => String::new(),
        Species { latin, .. } => {
            format!(", and translated into {latin} through the orthologs of HGNC's HCOP (babelgene 22.9)")
        }
    };
    let libraries = recipe.inputs.sets.names().iter().filter_map(|name| Library::named(library_name(name)?));
    let libraries =
        listed(libraries.map(|library| format!("{} ({}, {})", library.title, library.version, library.licence)));
    if libraries.is_empty() { libraries } else { format!(" Gene sets were taken from {libraries}{orthologs}.") }
}
