//! A job's inputs: read when first asked for, matched to each other, and kept between runs.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use setwise_data::{
    Chip, Corrections, GeneSets, Ranks, SampleSheet, SheetColumn, Source,
    read::{self, Block, Chunk},
};
use setwise_report::{Error, Notes, Result, words::listed};

use crate::{
    cohort::Cohort,
    design::DesignSpec,
    exec::Task,
    job::Job,
    prepare::{self, Step},
    recipe::{Files, Labels},
    sets::{Limits, Sets},
};

/// The inputs that make one cohort.
pub(crate) struct Study {
    /// The name of the input that holds the matrix, for messages and as a slot of the cache.
    pub input: &'static str,
    pub expression: Files,
    pub samples: Files,
    pub labels: Labels,
    pub spec: Option<DesignSpec>,
}

#[allow(dead_code)]
impl Job<'_> {
    /// The recipe's own matrix, sheet and design.
    pub fn study(&self) -> Study {
        let (inputs, labels, spec) = (&self.recipe.inputs, self.recipe.labels.clone(), self.recipe.design.clone());
        Study {
            input: "expression",
            expression: inputs.expression.clone(),
            samples: inputs.samples.clone(),
            labels,
            spec,
        }
    }

    /// The recipe's matrix after its `prepare` steps, with distinct row names that are the sets' where they can be.
    pub async fn cohort(&mut self) -> Result<Cohort> {
        let mut steps = self.recipe.prepare.clone();
        let cohort = self.cohort_of(&self.study(), &mut steps).await?;
        self.recipe.prepare = steps;
        Ok(cohort)
    }

    /// As [`Job::cohort`], for any study and steps. Automatic choices are recorded in `steps`.
    pub async fn cohort_of(&mut self, study: &Study, steps: &mut [Step]) -> Result<Cohort> {
        let raw = self.raw_cohort(study).await?;
        if steps.is_empty() {
            return Ok(raw);
        }
        let inputs = &self.recipe.inputs;
        let annotation = self.versions(inputs.chip.names().iter().chain(inputs.lengths.names()));
        let key = self.key(&(&raw.key, &*steps, &study.spec, annotation));
        let make = async |job: &mut Job<'_>| {
            let mut steps = steps.to_vec();
            Ok((prepare::apply(job, raw, &mut steps).await?, steps))
        };
        let prepared = self.cached(&format!("prepared {}", study.input), key.clone(), make).await?;
        steps.clone_from_slice(&prepared.1);
        Ok(Cohort { key, ..prepared.0.clone() })
    }

    /// The matrix as its files hold it, with its sheet.
    pub async fn raw_cohort(&mut self, study: &Study) -> Result<Cohort> {
        let key = self.key(&self.versions(study.expression.names()));
        let make = async |job: &mut Job<'_>| {
            let mut sources = Vec::new();
            for name in required(study.input, &study.expression)? {
                sources.push(job.source(name).await?);
            }
            let (mut chunks, mut builder) = read::open_expression(&sources, &job.corrections(sources[0].name()))?;
            let expected = (sources.iter().map(Source::size).sum::<u64>() >> 20) as usize + 1;
            job.runner()
                .stream("Reading the matrix", &Parse, expected, &mut chunks, &mut |block| builder.push(block?))
                .await?;
            let file = builder.finish(&mut job.notes)?;
            Ok((Rc::new(file.expression), file.sheet))
        };
        let (expression, embedded) = &*self.cached(study.input, key.clone(), make).await?;
        self.reserve(expression.stored().len() as f64)?;
        let sheet = if study.samples.is_empty() {
            embedded.clone().unwrap_or_default()
        } else {
            let read = |source: &_, corrections: &_, notes: &mut _| {
                read::sheet(source, corrections, &expression.samples, notes)
            };
            self.read("samples", &study.samples, read).await?
        };
        let key = self.key(&(key, self.versions(study.samples.names()), &study.labels));
        let sheet = Rc::new(aligned(&sheet, &expression.samples));
        Ok(Cohort { expression: Rc::clone(expression), sheet, spec: study.spec.clone(), key })
    }

    /// The recipe's sets as places in `genes`, those within `limits`. It refuses if none is left.
    pub async fn sets(&mut self, genes: &[String], limits: Limits) -> Result<Sets> {
        let sets = self.gene_sets("sets", &self.recipe.inputs.sets.clone(), genes).await?;
        self.match_sets(&sets, genes).await?.within(limits, &mut self.notes)
    }

    /// What identifies the result of [`Job::sets`] beside its arguments, for a key.
    pub fn sets_key(&self) -> String {
        let inputs = &self.recipe.inputs;
        self.key(&(self.versions(inputs.sets.names().iter().chain(inputs.cytobands.names())), self.recipe.matching))
    }

    /// The sets of some files and libraries, not yet matched. Chromosome bands are built for `genes`.
    pub async fn gene_sets(&mut self, input: &str, files: &Files, _genes: &[String]) -> Result<Rc<GeneSets>> {
        let make = async |job: &mut Job<'_>| {
            let mut all = GeneSets::default();
            for name in required(input, files)? {
                let sets = job.read(input, &Files::One(name.clone()), read::sets).await?;
                all.append(sets, &mut job.notes);
            }
            Ok(all)
        };
        self.cached(input, self.key(&self.versions(files.names())), make).await
    }

    /// Every set, whatever its size, with its members as places in `genes`. It refuses if no member is among them.
    pub async fn match_sets(&mut self, sets: &GeneSets, genes: &[String]) -> Result<Sets> {
        let rows: FxHashMap<&str, u32> = genes.iter().map(String::as_str).zip(0..).collect();
        let places: Vec<Option<u32>> = sets.genes.iter().map(|gene| rows.get(gene.as_str()).copied()).collect();
        if places.iter().all(Option::is_none) {
            return Err(Error::new(
                format!(
                    "The data and the sets have no gene in common: the data have {}; the sets have {}.",
                    listed(genes),
                    listed(&sets.genes)
                ),
                "Use the same kind of identifier in both, or give a CHIP file that maps one to the other.",
            ));
        }
        let mut matched = Sets::default();
        for set in &sets.sets {
            matched.names.push(set.name.clone());
            matched.members.push(set.members.iter().filter_map(|&member| places[member as usize]));
            let kept = |weights: &Vec<f64>| {
                set.members
                    .iter()
                    .zip(weights)
                    .filter(|pair| places[*pair.0 as usize].is_some())
                    .map(|pair| *pair.1)
                    .collect()
            };
            matched.weights.push(set.weights.as_ref().map(kept));
        }
        Ok(matched)
    }

    /// A ranking or a differential table, its genes renamed to the sets' where they can be. Repeats are kept.
    pub async fn ranks(&mut self, input: &str, files: &Files) -> Result<Rc<Ranks>> {
        self.cached(input, self.key(&self.versions(files.names())), async |job| {
            job.read(input, files, read::ranks).await
        })
        .await
    }

    /// A list of genes, renamed to the sets' where they can be.
    pub async fn gene_list(&mut self, input: &str, files: &Files) -> Result<Vec<String>> {
        self.read(input, files, read::genes).await
    }

    /// The recipe's map of probes, if it has one.
    pub async fn chip(&mut self) -> Result<Option<Chip>> {
        let files = self.recipe.inputs.chip.clone();
        Ok(if files.is_empty() { None } else { Some(self.read("chip", &files, read::chip).await?) })
    }

    /// Each gene's length in bases, from the recipe's file or built in; NaN where it has none above 0.
    pub async fn lengths(&mut self, genes: &[String]) -> Result<Vec<f64>> {
        let known = self.read("lengths", &self.recipe.inputs.lengths.clone(), read::lengths).await?;
        let known: FxHashMap<&String, f64> =
            known.iter().filter(|entry| entry.1 > 0.0).map(|(gene, length)| (gene, *length)).collect();
        Ok(genes.iter().map(|gene| known.get(gene).copied().unwrap_or(f64::NAN)).collect())
    }

    /// Each gene's chromosome bands as written, from the recipe's file or built in.
    pub async fn bands(&mut self, genes: &[String]) -> Result<Vec<Vec<String>>> {
        let mut known: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (gene, band) in self.read("cytobands", &self.recipe.inputs.cytobands.clone(), read::cytobands).await? {
            known.entry(gene).or_default().push(band);
        }
        Ok(genes.iter().map(|gene| known.get(gene).cloned().unwrap_or_default()).collect())
    }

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

    async fn source(&self, name: &str) -> Result<Source> {
        self.host.file(name)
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

/// The sheet with a row for each of `samples`.
fn aligned(sheet: &SampleSheet, samples: &[String]) -> SampleSheet {
    let rows: FxHashMap<&String, usize> = sheet.samples.iter().zip(0..).collect();
    let align = |column: &SheetColumn| SheetColumn {
        name: column.name.clone(),
        values: samples.iter().map(|sample| column.values[*rows.get(sample)?].clone()).collect(),
    };
    SampleSheet { samples: samples.to_vec(), columns: sheet.columns.iter().map(align).collect() }
}

#[derive(Serialize, Deserialize)]
struct Parse;

impl Task for Parse {
    type Block = Chunk;
    type Output = Result<Block>;

    fn run(&self, chunk: Chunk) -> Result<Block> {
        chunk.parse()
    }
}
