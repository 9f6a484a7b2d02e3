//! The species of the data, and the identifiers that their files have before any matching.

use std::rc::Rc;

use setwise_data::{Orthologs, Species, read};
use setwise_report::Result;

use super::Study;
use crate::{
    recipe::{Files, Matching},
    run::job::Job,
};

/// The names of one input's rows as its file has them, with probes replaced by their genes.
pub(crate) struct Written {
    pub ids: Vec<String>,
    /// A second identifier for each, or nothing.
    pub other_ids: Vec<String>,
}

impl Job<'_> {
    /// The identifiers of each input that says which genes were measured.
    ///
    /// There are none if an input cannot be read. That is reported where the input is used, and is no fault of the sets.
    pub async fn written_ids(&self) -> Rc<Vec<Written>> {
        let make = async |job: &mut Job<'_>| {
            let inputs = job.recipe.inputs.clone();
            let chip = job.chip().await?;
            let mut all = Vec::new();
            for (input, files) in inputs.measured() {
                let mut written = job.written(input, files).await?;
                for id in &mut written.ids {
                    if let Some(gene) = chip.as_ref().and_then(|chip| chip.gene(id).one()) {
                        *id = gene.to_owned();
                    }
                }
                all.push(written);
            }
            Ok(all)
        };
        Box::pin(self.fork().cached("written identifiers", self.organism_key(), make)).await.unwrap_or_default()
    }

    async fn written(&mut self, input: &'static str, files: &Files) -> Result<Written> {
        let (ids, other_ids) = match input {
            "expression" | "second_expression" => {
                let metadata = self.file_metadata(&Study { input, expression: files.clone(), ..self.study() }).await?;
                (metadata.ids.clone(), metadata.other_ids.clone())
            }
            "ranks" | "second_ranks" => {
                let ranks = self.ranks_as_written(input, files).await?;
                (ranks.genes.clone(), ranks.other_ids.clone())
            }
            "universe" => (self.read(input, files, read::universe).await?, Vec::new()),
            _ => (self.read(input, files, read::genes).await?, Vec::new()),
        };
        Ok(Written { ids, other_ids })
    }

    /// For each input, whether its identifiers are human, mouse or rat ones.
    pub async fn recognised_species(&self) -> Result<Rc<Vec<Option<Species>>>> {
        let written = self.written_ids().await;
        if written.is_empty() {
            return Ok(Rc::default());
        }
        let make = async |job: &mut Job<'_>| {
            let annotation = job.annotation().await?;
            let by_form = |ids| Species::of_identifiers(ids).filter(|species| !species.must_be_named());
            let species_of = |ids| by_form(ids).or_else(|| annotation.species_of(ids));
            Ok(written.iter().map(|input| species_of(&input.ids).or_else(|| species_of(&input.other_ids))).collect())
        };
        self.fork().cached("species", self.organism_key(), make).await
    }

    /// The species that sets are translated into: the recipe's, or the one that all the inputs have.
    ///
    /// Inputs of different species meet as human genes.
    pub async fn species(&self) -> Result<Species> {
        if let Some(species) = self.recipe.named_species() {
            return Ok(species);
        } else if self.recipe.matching == Matching::Exact {
            return Ok(Species::HUMAN);
        }
        let mut known: Vec<Species> = self.recognised_species().await?.iter().flatten().copied().collect();
        known.dedup();
        Ok(if let [only] = known[..] { only } else { Species::HUMAN })
    }

    /// The genes of [`Job::species`], unless that is human.
    pub async fn orthologs(&mut self) -> Result<Option<Rc<Orthologs>>> {
        let species = self.species().await?;
        if species == Species::HUMAN {
            return Ok(None);
        } else if species.is_rodent() {
            return Ok(self.annotation().await?.rodent(species));
        }
        let make = async |job: &mut Job<'_>| Orthologs::new(&job.host.asset(Orthologs::ASSET).await?, species);
        self.cached("orthologs", species.name.into(), make).await.map(Some)
    }
}
