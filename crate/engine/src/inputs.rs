//! A job's inputs: read when first asked for, matched to each other, and kept between runs.

mod genes;
mod matrix;
mod sets;

use std::rc::Rc;

pub(crate) use matrix::Study;
pub(crate) use sets::describe;
use setwise_data::{Annotation, Corrections, Source};
use setwise_report::{Error, Notes, Result};

use crate::{job::Job, recipe::Files};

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
        reader(&self.source(name).await?, &self.corrections(name), &mut self.notes)
    }

    /// The user's file of this name, decoded if it is binary.
    pub async fn source(&self, name: &str) -> Result<Source> {
        let source = self.host.file(name)?;
        if let Some(decoded) = self.session.take_inspected(name, self.host.version(name)) {
            return Ok(decoded);
        }
        if !source.needs_decoding()? {
            return Ok(source);
        }
        let decoded = self.host.decode(&source).await.map_err(|error| error.in_file(name))?;
        Ok(source.with_decoded(decoded))
    }

    /// The built-in table of genes.
    pub async fn annotation(&mut self) -> Result<Rc<Annotation>> {
        self.cached(ANNOTATION, String::new(), async |job| Annotation::new(&job.host.asset(Annotation::ASSET).await?))
            .await
    }

    /// Lets the host fetch the table of genes during other work, unless it is at hand.
    fn foresee_annotation(&self) {
        if !self.session.cache.holds(ANNOTATION) {
            self.host.foresee(Annotation::ASSET);
        }
    }

    fn corrections(&self, name: &str) -> Corrections {
        self.recipe.files.get(name).cloned().unwrap_or_default()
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
