//! One run of one recipe: what a method is given. Its inputs come through the methods in `study/inputs.rs`.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use serde::Serialize;
use setwise_data::{Corrections, DesignSpec, Scale};
use setwise_report::{Error, Notes, Result, Table};

use crate::{
    recipe::{Recipe, steps::Step},
    run::{
        cache::{Cache, Entry},
        exec::Runner,
        host::Host,
    },
};

/// The state of a run.
pub(crate) struct Job<'a> {
    pub cache: &'a Cache,
    pub host: &'a dyn Host,
    /// The recipe, in which automatic choices are recorded as they are made.
    pub recipe: Recipe,
    pub notes: Notes,
    /// Tables about the inputs, which follow the method's own.
    pub input_tables: Vec<Table>,
    /// The greatest need that [`Job::reserve`] was told of.
    pub memory_needed: u64,
    /// The recipe's steps as they were taken, with those that the method needed.
    pub steps_taken: Option<Rc<Vec<Step>>>,
    /// The recipe's design with its automatic choices made.
    pub design_taken: Option<DesignSpec>,
    /// Whether the method tests the design's variable, so that samples of one subject must not count as replicates.
    pub tests_variable: bool,
    /// Whether the recipe's gene sets were read, so that what is cached depends on them.
    pub has_read_sets: bool,
    /// The scale of each matrix that any part of the run has read, by its first file.
    pub scales: Rc<RefCell<BTreeMap<String, Scale>>>,
}

impl<'a> Job<'a> {
    pub fn new(cache: &'a Cache, host: &'a dyn Host, recipe: Recipe) -> Self {
        Self {
            cache,
            host,
            recipe,
            notes: Notes::default(),
            input_tables: Vec::new(),
            memory_needed: 0,
            steps_taken: None,
            design_taken: None,
            tests_variable: false,
            has_read_sets: false,
            scales: Rc::default(),
        }
    }

    /// A job on the same recipe with notes of its own, for a part whose remarks would mislead in the whole.
    pub fn fork(&self) -> Self {
        Self {
            scales: Rc::clone(&self.scales),
            tests_variable: self.tests_variable,
            ..Self::new(self.cache, self.host, self.recipe.clone())
        }
    }

    /// Writes the steps that were taken, the design's choices and the scales that were found into the recipe.
    pub fn complete_recipe(&mut self) {
        if let Some(steps) = self.steps_taken.take() {
            self.recipe.prepare = Rc::unwrap_or_clone(steps);
        }
        self.recipe.design = self.design_taken.take().or(self.recipe.design.take());
        for (file, &scale) in &*self.scales.borrow() {
            self.recipe.files.entry(file.clone()).or_default().scale = Some(scale);
        }
    }

    /// What runs parallel stages.
    pub fn runner(&self) -> Runner<'a> {
        Runner { executor: self.host.executor(), host: Some(self.host) }
    }

    /// Refuses at once if holding this many numbers, inputs included, would pass the host's limit.
    pub fn reserve(&mut self, numbers: f64) -> Result<()> {
        let bytes = (8.0 * numbers) as u64;
        self.memory_needed = self.memory_needed.max(bytes);
        let Some(limit) = self.host.memory_limit().filter(|&limit| bytes > limit) else { return Ok(()) };
        let [needed, limit] = [bytes, limit].map(|bytes| bytes as f64 / 1e9);
        Err(Error::new(
            format!("This analysis needs about {needed:.1} GB of memory, and only {limit:.1} GB can be used here."),
            "Use fewer sets or samples, or save the recipe and run `setwise run recipe.json --out results` on a \
             computer with enough memory.",
        ))
    }

    /// The result of a step of an analysis, kept with its notes until `slot` is asked for with other inputs.
    ///
    /// Nothing that the result depends on can be forgotten. `make` may capture nothing and cannot see the method's
    /// options, so its `inputs` are the key. The seed and the files of annotation are added to it, and the gene sets if
    /// `make` reads them. It is given a fork of the job, so any choice that it records must be part of its result.
    pub async fn computed<I: Serialize, T: 'static, F: AsyncFnOnce(&mut Self, I) -> Result<T>>(
        &mut self,
        slot: &str,
        inputs: I,
        make: F,
    ) -> Result<Rc<T>> {
        const { assert!(size_of::<F>() == 0, "pass what the step uses as its inputs") };
        let key = self.key_of(&inputs);
        let make = async |job: &mut Self| {
            job.recipe.analysis.options.clear();
            make(job, inputs).await
        };
        self.cached(slot, key, make).await
    }

    /// What identifies the result of a step that takes these inputs and reads no gene sets.
    pub fn key_of(&self, inputs: &impl Serialize) -> String {
        let Recipe { inputs: files, matching, species, seed, .. } = &self.recipe;
        let annotation = self.versions(files.chip.names().iter().chain(files.lengths.names()));
        self.key(&(inputs, annotation, matching, species, seed, self.tests_variable))
    }

    /// As [`Job::computed`], for reading files. The `key` holds their [`Job::versions`].
    pub async fn cached<T: 'static>(
        &mut self,
        slot: &str,
        key: String,
        make: impl AsyncFnOnce(&mut Self) -> Result<T>,
    ) -> Result<Rc<T>> {
        let is_valid = |entry: &Entry| {
            entry.key == key && entry.value.is::<T>() && entry.sets.as_ref().is_none_or(|sets| *sets == self.sets_key())
        };
        let entry = match self.cache.get(slot, &is_valid) {
            Some(entry) => entry,
            None => {
                let mut part = self.fork();
                let value = Rc::new(make(&mut part).await?);
                let sets = part.has_read_sets.then(|| self.sets_key());
                let Self { notes, input_tables, memory_needed, .. } = part;
                self.cache.put(slot, Rc::new(Entry { key, sets, value, notes, input_tables, memory_needed }))
            }
        };
        self.replay(&entry);
        Ok(Rc::clone(&entry.value).downcast().expect("the type was checked"))
    }

    /// Adds to this job all that making `entry` added to its own.
    fn replay(&mut self, entry: &Entry) {
        self.notes.append(&entry.notes);
        entry.input_tables.iter().cloned().for_each(|table| self.input_table(table));
        self.memory_needed = self.memory_needed.max(entry.memory_needed);
        self.has_read_sets |= entry.sets.is_some();
    }

    /// What identifies the recipe's gene sets.
    fn sets_key(&self) -> String {
        let inputs = &self.recipe.inputs;
        let files = [&inputs.sets, &inputs.cytobands, &inputs.ontology].into_iter().flat_map(|files| files.names());
        self.key(&(self.versions(files), self.organism_key()))
    }

    /// What decides the species of the data, and the identifiers that sets are made for.
    pub fn organism_key(&self) -> String {
        let Recipe { inputs, matching, species, .. } = &self.recipe;
        let files = inputs.measured().into_iter().flat_map(|(_, files)| files.names()).chain(inputs.chip.names());
        self.key(&(self.versions(files), matching, species))
    }

    /// Lets go of what [`Job::cached`] keeps in `slot`.
    pub fn forget(&self, slot: &str) {
        self.cache.remove(slot);
    }

    /// Adds a table about the inputs, unless there is one of that name.
    pub fn input_table(&mut self, table: Table) {
        if self.input_tables.iter().all(|known| known.name != table.name) {
            self.input_tables.push(table);
        }
    }

    /// A key for [`Job::cached`].
    pub fn key(&self, parts: &impl Serialize) -> String {
        serde_json::to_string(parts).expect("keys are plain data")
    }

    /// What identifies the contents of these files as they are read: for a key. A scale applies after the reading.
    pub fn versions<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Vec<(String, u64, Corrections)> {
        let version = |name: &String| {
            (name.clone(), self.host.version(name), Corrections { scale: None, ..self.corrections(name) })
        };
        names.into_iter().map(version).collect()
    }
}
