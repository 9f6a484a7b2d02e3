//! A job's inputs: read when first asked for, matched to each other, and kept between runs.

mod genes;
mod matrix;
mod scale;
mod sets;
mod species;

use std::{collections::BTreeMap, rc::Rc};

pub(crate) use matrix::Study;
pub(crate) use scale::some_values;
pub(crate) use sets::describe;
use setwise_data::{Annotation, Corrections, Selection, Source, sheet_key};
use setwise_report::{Error, Notes, Result, words::listed};

use crate::{
    recipe::{Files, Recipe},
    run::job::Job,
};

/// The slot of the cache that holds the table of genes.
const ANNOTATION: &str = "annotation";

impl Job<'_> {
    /// Reads an input that must be one file.
    pub async fn read<T>(
        &mut self,
        input: &str,
        files: &Files,
        reader: impl FnOnce(&Source, &Corrections, &mut Notes) -> Result<T>,
    ) -> Result<T> {
        let [name] = required(input, files)? else {
            return Err(Error::new(format!("The input \"{input}\" names several files."), "Give just one."));
        };
        let source = self.source(name).await?;
        let corrections = if input == "samples" { self.sheet_corrections(&source) } else { self.corrections(name) };
        reader(&source, &corrections, &mut self.notes)
    }

    /// The user's file of this name, decoded if it is binary.
    pub async fn source(&self, name: &str) -> Result<Source> {
        let source = self.host.file(name)?;
        let selection = Selection::from(&self.corrections(name));
        if let Some(decoded) = self.cache.take_inspected(name, &(self.host.version(name), selection.clone())) {
            return Ok(decoded);
        }
        if !source.needs_decoding()? {
            return Ok(source);
        }
        let decoded = self.host.decode(&source, &selection).await.map_err(|error| error.in_file(name))?;
        Ok(source.with_decoded(decoded))
    }

    /// The built-in table of genes.
    pub async fn annotation(&mut self) -> Result<Rc<Annotation>> {
        self.cached(ANNOTATION, String::new(), async |job| Annotation::new(&job.host.asset(Annotation::ASSET).await?))
            .await
    }

    /// Lets the host fetch the table of genes during other work, unless it is at hand.
    fn prefetch_annotation(&self) {
        if !self.cache.holds(ANNOTATION) {
            self.host.prefetch(Annotation::ASSET);
        }
    }

    /// What the recipe says about how to read a file.
    pub fn corrections(&self, name: &str) -> Corrections {
        self.recipe.files.get(name).cloned().unwrap_or_default()
    }

    /// The corrections of a workbook that holds a matrix too are the matrix's, so its sheet has corrections of its own.
    fn sheet_corrections(&self, source: &Source) -> Corrections {
        let Recipe { inputs, files, .. } = &self.recipe;
        let mut matrices = inputs.expression.names().iter().chain(inputs.second_expression.names());
        let own = self.corrections(source.name());
        match files.get(&sheet_key(source.name())) {
            Some(corrections) => corrections.clone(),
            None if source.is_decoded() && matrices.any(|name| name == source.name()) => {
                Corrections { decimal: own.decimal, sample_names: own.sample_names, ..Corrections::default() }
            }
            None => own,
        }
    }
}

fn required<'f>(input: &str, files: &'f Files) -> Result<&'f [String]> {
    if files.is_empty() {
        return Err(Error::new(
            format!("This analysis needs the input \"{input}\"."),
            "Add it to the recipe's inputs.",
        ));
    }
    Ok(files.names())
}

/// The values that a recipe sets by hand, as sentences for a methods paragraph, each after a space.
pub(crate) fn describe_labels(recipe: &Recipe) -> String {
    let mut sentences = String::new();
    for (column, values) in recipe.labels.iter().filter(|(_, values)| !values.is_empty()) {
        if let Some(derivation) = recipe.derived.get(column) {
            sentences += &format!(" The annotation {column} is {}.", derivation.origin);
            continue;
        }
        let mut by_value: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for (sample, value) in values {
            let value = value.as_deref().filter(|value| !value.trim().is_empty());
            by_value.entry(value.unwrap_or("missing")).or_default().push(sample);
        }
        let parts: Vec<String> =
            by_value.iter().map(|(value, samples)| format!("{value} for {}", listed(samples))).collect();
        sentences += &format!(" The annotation {column} was set by hand to {}.", parts.join(", and to "));
    }
    sentences
}
