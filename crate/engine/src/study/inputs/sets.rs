//! Gene sets: read from files and libraries, and matched to the data.

use std::{mem::replace, rc::Rc};

use setwise_data::{GeneSet, GeneSets, Library, read};
use setwise_report::{Result, words::listed};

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

    /// The sets that do not depend on the data: all but chromosome bands.
    pub(super) async fn listed_sets(&mut self, input: &str, files: &Files) -> Result<Rc<GeneSets>> {
        let make = async |job: &mut Job<'_>| {
            let mut all = GeneSets::default();
            for name in required(input, files)? {
                let mut sets = match library_name(name) {
                    Some(library) if BandLibrary::named(library).is_some() => continue,
                    Some(library) => job.library(library).await?,
                    None => read::sets(&job.source(name).await?, &job.corrections(name), &mut job.notes)?,
                };
                sets.sets.iter_mut().for_each(|set| set.is_own = library_name(name).is_none());
                all.append(sets, &mut job.notes);
            }
            Ok(all)
        };
        self.cached(input, self.key(&self.versions(files.names())), make).await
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
pub(crate) fn describe(recipe: &Recipe) -> String {
    let libraries = recipe.inputs.sets.names().iter().filter_map(|name| Library::named(library_name(name)?));
    let libraries =
        listed(libraries.map(|library| format!("{} ({}, {})", library.title, library.version, library.licence)));
    if libraries.is_empty() { libraries } else { format!(" Gene sets were taken from {libraries}.") }
}
