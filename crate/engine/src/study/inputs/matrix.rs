//! Expression matrices with their sample sheets: read, matched to the sets, and prepared.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use setwise_data::{
    Columns, Embedding, Expression, SampleSheet, Scale, SheetColumn, Source, StoredCells, Values,
    read::{self, Block, Chunk, SheetFile},
};
use setwise_report::{Notes, Result, words::listed};

use super::{required, scale::Judgement};
use crate::{
    recipe::{Files, Labels, steps::Step},
    run::{exec::Task, job::Job},
    study::{
        cohort::Cohort,
        derived::Provenance,
        design::DesignSpec,
        group_colours::GroupColours,
        prepare::{self, Takes},
    },
};

/// A matrix of more values than this is renamed where it lies, and so is read again if it needs other names later.
const TOO_LARGE_TO_COPY: usize = 2_000_000;

/// The inputs that make one cohort.
#[derive(Clone)]
pub(crate) struct Study {
    /// The name of the input that holds the matrix, for messages and as a slot of the cache.
    pub input: &'static str,
    pub expression: Files,
    pub samples: Files,
    pub labels: Labels,
    pub spec: Option<DesignSpec>,
    /// Whether only the names and the sheet are wanted. Cells are then not pooled, and may have zeros for their values.
    pub is_outline: bool,
}

/// Which of a cohort's runs of steps this is. The design is settled, and subjects are pooled, in the main one.
#[derive(Clone, Copy, Serialize)]
enum Stage {
    Main,
    Other,
}

/// A matrix as its files hold it.
struct Loaded {
    expression: Rc<Expression>,
    metadata: Rc<Metadata>,
}

/// What the files say beside the values, which is kept even when the matrix has been renamed.
pub(crate) struct Metadata {
    pub ids: Vec<String>,
    pub other_ids: Vec<String>,
    pub columns: Columns,
    /// Whether the file is the protein table of a known program.
    has_proteins: bool,
    pub embedding: Option<Rc<Embedding>>,
    /// Where the values are, if they were left in the file.
    pub stored: Option<Rc<StoredCells>>,
    sheet: Option<SampleSheet>,
    judgement: Judgement,
}

impl Job<'_> {
    /// The recipe's own matrix, sheet and design.
    pub fn study(&self) -> Study {
        let (inputs, labels, spec) = (&self.recipe.inputs, self.recipe.labels.clone(), self.recipe.design.clone());
        let (expression, samples) = (inputs.expression.clone(), inputs.samples.clone());
        Study { input: "expression", expression, samples, labels, spec, is_outline: false }
    }

    /// The recipe's matrix after its `prepare` steps and those that lead to the values that the method `takes`. Its rows
    /// have distinct names, which are the sets' where they can be.
    pub async fn cohort(&mut self, takes: Takes) -> Result<Cohort> {
        let cohort = self.cohort_of(&self.study(), &self.recipe.prepare.clone(), takes).await?;
        // A look at the genes alone does not replace the record of the method's own steps.
        if takes != Takes::Any || self.steps_taken.is_none() {
            self.steps_taken = Some(Rc::clone(&cohort.steps));
            self.design_taken.clone_from(&cohort.settled);
        }
        Ok(cohort)
    }

    /// As [`Job::cohort`], for any study and steps.
    ///
    /// Rows are matched and merged before any step changes their values, so that counts are summed as counts. Only
    /// steps that speak of the file's own identifiers come before.
    pub async fn cohort_of(&mut self, study: &Study, steps: &[Step], takes: Takes) -> Result<Cohort> {
        if self.renames(study.input) {
            self.prefetch_annotation();
        }
        let (metadata, scale) = self.metadata(study).await?;
        let rows = (study.input, self.has_proteins(study, &metadata));
        let may_pool = metadata.columns == Columns::Cells && !study.is_outline;
        let pools = if may_pool { self.pooled_cells(study, steps).await? } else { None };
        let steps: Vec<Step> =
            steps.iter().filter(|step| pools.is_none() || step.as_selection().is_none()).cloned().collect();
        let (early, late) = steps.split_at(prepare::before_matching(&steps));
        let matched = if early.is_empty() && pools.is_none() {
            let take = async |job: &mut Job<'_>, changed: bool| {
                let expression = job.values(study).await?;
                if changed && expression.stored().len() > TOO_LARGE_TO_COPY {
                    job.forget(&if metadata.stored.is_some() { values_slot(study) } else { study.input.into() });
                }
                Ok(metadata.judgement.apply(expression, scale, &mut job.notes))
            };
            let files = self.key(&(
                self.versions(study.expression.names()),
                scale,
                study.is_outline && metadata.stored.is_some(),
            ));
            let (expression, key) = self.match_rows(rows, &files, &metadata.ids, &metadata.other_ids, take).await?;
            let cohort = self.with_sheet(study, expression, &metadata).await?;
            Cohort { key: self.key(&(&cohort.key, key)), ..cohort }
        } else {
            let raw = if let Some(pools) = pools { pools } else { self.raw_cohort(study).await? };
            let other_ids = if early.is_empty() { &metadata.other_ids[..] } else { &[] };
            let mapped =
                self.prepared(&format!("mapped {}", study.input), raw, early, Takes::Any, Stage::Other).await?;
            let take = async |_: &mut Job<'_>, _| Ok(Rc::clone(&mapped.expression));
            let (expression, key) =
                self.match_rows(rows, &mapped.key, &mapped.expression.genes, other_ids, take).await?;
            Cohort { expression, key, ..mapped }
        };
        if takes != Takes::Any && scale == metadata.judgement.scale {
            metadata.judgement.check_samples(|| prepare::samples_kept(&matched, late))?;
        }
        let slot = format!("{} {}", if takes == Takes::Any { "prepared" } else { "scaled" }, study.input);
        self.prepared(&slot, matched, late, takes, Stage::Main).await
    }

    /// The cohort that was read for `input`, taken on to other values.
    pub async fn rescaled(&mut self, input: &str, cohort: Cohort, takes: Takes) -> Result<Cohort> {
        let cohort = self.prepared(&format!("rescaled {input}"), cohort, &[], takes, Stage::Other).await?;
        self.steps_taken = Some(Rc::clone(&cohort.steps));
        Ok(cohort)
    }

    /// The matrix as its files hold it, with its sheet.
    pub async fn raw_cohort(&mut self, study: &Study) -> Result<Cohort> {
        let (metadata, scale) = self.metadata(study).await?;
        let read = self.values(study).await?;
        let expression = metadata.judgement.apply(read, scale, &mut self.notes);
        self.with_sheet(study, expression, &metadata).await
    }

    /// What the files say beside the values, and the scale that is in force, which is recorded.
    pub async fn metadata(&mut self, study: &Study) -> Result<(Rc<Metadata>, Scale)> {
        let metadata = self.file_metadata(study).await?;
        let file = &study.expression.names()[0];
        // Scores of sets are differences, whatever their size.
        let usual = if study.input == "scores" { Scale::Log } else { metadata.judgement.scale };
        let scale = self.corrections(file).scale.unwrap_or(usual);
        self.scales.borrow_mut().insert(file.clone(), scale);
        Ok((metadata, scale))
    }

    pub(super) async fn file_metadata(&mut self, study: &Study) -> Result<Rc<Metadata>> {
        let files = self.key(&self.versions(study.expression.names()));
        let read = async |job: &mut Job<'_>| Ok(Rc::clone(&job.matrix(study).await?.metadata));
        Ok(Rc::clone(&*self.cached(&format!("metadata of {}", study.input), files, read).await?))
    }

    /// Whether the rows are proteins: by their file, unless a correction of the scale says otherwise.
    pub fn has_proteins(&self, study: &Study, metadata: &Metadata) -> bool {
        match self.corrections(&study.expression.names()[0]).scale {
            Some(Scale::Intensity) => true,
            Some(Scale::Counts | Scale::Linear) => false,
            Some(Scale::Log) | None => metadata.has_proteins,
        }
    }

    async fn prepared(
        &mut self,
        slot: &str,
        cohort: Cohort,
        steps: &[Step],
        takes: Takes,
        stage: Stage,
    ) -> Result<Cohort> {
        if steps.is_empty() && takes == Takes::Any && cohort.spec.is_none() {
            return Ok(cohort);
        }
        let make =
            async |job: &mut Job<'_>, (cohort, steps, takes, stage): (&Cohort, &[Step], Takes, Stage)| match stage {
                Stage::Main => prepare::apply_to_study(job, cohort.clone(), steps, takes).await,
                Stage::Other => prepare::apply(job, cohort.clone(), steps, takes).await,
            };
        let inputs = (&cohort, steps, takes, stage);
        let prepared = self.computed(slot, inputs, make).await?;
        // If the matrix is as it was, what was computed from it stays valid under another design.
        let is_same = prepared.steps.len() == cohort.steps.len() && prepared.sheet.samples == cohort.sheet.samples;
        let key = if is_same { cohort.key.clone() } else { self.key_of(&inputs) };
        Ok(Cohort { key, ..Cohort::clone(&prepared) })
    }

    /// The matrix, with any cells that were left in their file loaded, unless an outline will do.
    async fn values(&mut self, study: &Study) -> Result<Rc<Expression>> {
        let loaded = self.matrix(study).await?;
        let Some(stored) = loaded.metadata.stored.as_ref().filter(|_| !study.is_outline) else {
            return Ok(Rc::clone(&loaded.expression));
        };
        let load = async |job: &mut Job<'_>| {
            job.reserve(1.5 * stored.entries() as f64)?;
            job.runner().report("Reading the matrix", 0, 1)?;
            job.load_cells(study, stored, &loaded.expression)
        };
        self.cached(&values_slot(study), self.key(&self.versions(study.expression.names())), load).await
    }

    /// The `stored` cells, which are the first ones of `outline`.
    fn load_cells(&self, study: &Study, stored: &StoredCells, outline: &Expression) -> Result<Expression> {
        let file = &study.expression.names()[0];
        let values = stored.load(&self.host.file(file)?, outline.genes.len()).map_err(|error| error.in_file(file))?;
        let samples = outline.samples[..stored.cells()].to_vec();
        Ok(Expression { genes: outline.genes.clone(), samples, values: Values::Sparse(values), scale: outline.scale })
    }

    async fn matrix(&mut self, study: &Study) -> Result<Rc<Loaded>> {
        let make = async |job: &mut Job<'_>| {
            let mut sources = Vec::new();
            for name in required(study.input, &study.expression)? {
                sources.push(job.source(name).await?);
            }
            let (mut chunks, mut builder) = read::open_expression(&sources, &job.corrections(sources[0].name()))?;
            builder.leave_cells_in_file();
            let expected = expected_chunks(sources);
            let mut merge = |block: Result<Block>| builder.push(block?);
            job.runner().stream("Reading the matrix", &Parse, expected, &mut chunks, &mut merge).await?;
            let mut file = builder.finish(&mut job.notes)?;
            let head = file
                .stored
                .as_ref()
                .map(|stored| job.load_cells(study, &stored.head(), &file.expression))
                .transpose()?;
            let judgement = if file.has_proteins {
                Judgement::of_proteins(&file.expression)
            } else {
                Judgement::of(head.as_ref().unwrap_or(&file.expression))
            };
            file.expression.scale = judgement.scale;
            job.reserve(file.expression.stored().len() as f64)?;
            let metadata = Metadata {
                ids: file.expression.genes.clone(),
                other_ids: file.other_ids,
                columns: if file.has_cells { Columns::Cells } else { Columns::Samples },
                has_proteins: file.has_proteins,
                embedding: file.embedding.map(Rc::new),
                stored: file.stored.map(Rc::new),
                sheet: file.sheet,
                judgement,
            };
            Ok(Loaded { expression: Rc::new(file.expression), metadata: Rc::new(metadata) })
        };
        self.cached(study.input, self.key(&self.versions(study.expression.names())), make).await
    }

    /// The matrix that `key` identifies, with its rows renamed and merged, and a key for the result.
    ///
    /// `take` gives the matrix, and is told whether it will be changed. Other sets mostly lead to the same names, and
    /// then nothing is done again.
    async fn match_rows(
        &mut self,
        (input, are_proteins): (&str, bool),
        key: &str,
        ids: &[String],
        other_ids: &[String],
        take: impl AsyncFnOnce(&mut Job<'_>, bool) -> Result<Rc<Expression>>,
    ) -> Result<(Rc<Expression>, String)> {
        let rename = async |job: &mut Job<'_>| {
            let renaming = job.renaming_of(input, ids, other_ids, are_proteins).await?;
            let hash = || crate::run::cache::digest(&renaming.names);
            Ok((renaming.changes(ids).then(hash), renaming))
        };
        let names = self.key(&(key, self.matching_key()));
        let (hash, renaming) = &*self.cached(&format!("names of {input}"), names, rename).await?;
        let key = self.key(&(key, hash));
        let apply = async |job: &mut Job<'_>| {
            let matrix = take(job, hash.is_some()).await?;
            Ok(if hash.is_some() {
                Rc::new(renaming.apply(Rc::unwrap_or_clone(matrix), &mut job.notes))
            } else {
                matrix
            })
        };
        let matrix = self.cached(&format!("matched {input}"), key.clone(), apply).await?;
        Ok((Rc::clone(&matrix), key))
    }

    async fn with_sheet(&mut self, study: &Study, expression: Rc<Expression>, metadata: &Metadata) -> Result<Cohort> {
        let samples = &expression.samples;
        let files = self.versions(study.expression.names().iter().chain(study.samples.names()));
        let as_sheet = study.samples.names().first().map(|name| self.recipe.files.get(&setwise_data::sheet_key(name)));
        let key = self.key(&(files, as_sheet, &study.labels));
        let make = async |job: &mut Job<'_>| {
            let SheetFile { sheet, runs } = if study.samples.is_empty() {
                SheetFile { sheet: metadata.sheet.clone().unwrap_or_default(), runs: None }
            } else {
                let read =
                    |source: &_, corrections: &_, notes: &mut _| read::sheet_file(source, corrections, samples, notes);
                job.read("samples", &study.samples, read).await?
            };
            let runs = runs.filter(|_| metadata.columns == Columns::Samples);
            let sheet = match &runs {
                Some(runs) => {
                    let mut seen = FxHashSet::default();
                    aligned(sheet, &runs.iter().filter(|name| seen.insert(*name)).cloned().collect::<Vec<_>>())
                }
                None => aligned(sheet, samples),
            };
            let from_file = sheet.columns.len();
            warn_of_unknown_samples(&study.labels, &sheet.samples, &mut job.notes);
            let sheet = Rc::new(sheet.labelled(&study.labels));
            Ok((Rc::clone(&sheet), Rc::new(GroupColours::new(sheet, from_file)), runs))
        };
        let (sheet, colours, runs) = &*self.cached(&format!("sheet of {}", study.input), key.clone(), make).await?;
        let merged = runs.as_ref().map(|runs| Rc::new(expression.merge_runs(runs, &mut self.notes)));
        let has_proteins = self.has_proteins(study, metadata);
        let key = self.key(&(key, expression.scale, has_proteins, study.is_outline && metadata.stored.is_some()));
        Ok(Cohort {
            expression: merged.unwrap_or(expression),
            sheet: Rc::clone(sheet),
            colours: Rc::clone(colours),
            spec: study.spec.clone(),
            settled: None,
            steps: Rc::default(),
            columns: metadata.columns,
            has_proteins,
            provenance: Rc::new(Provenance { files: study.expression.clone(), pools: None }),
            key,
        })
    }
}

fn values_slot(study: &Study) -> String {
    format!("values of {}", study.input)
}

/// About how many chunks the files make, for the progress bar. Numbers shrink to a third or so in gzip.
fn expected_chunks(sources: Vec<Source>) -> usize {
    let text = |source: Source| source.size() * if source.name().ends_with(".gz") { 3 } else { 1 };
    sources.into_iter().map(|source| (text(source) >> 20) as usize + 1).sum()
}

/// The sheet with a row for each of `samples`.
fn aligned(sheet: SampleSheet, samples: &[String]) -> SampleSheet {
    if sheet.samples == samples {
        return sheet;
    }
    let rows: FxHashMap<&String, usize> = sheet.samples.iter().zip(0..).collect();
    let rows: Vec<Option<usize>> = samples.iter().map(|sample| rows.get(sample).copied()).collect();
    let align = |column: &SheetColumn| SheetColumn {
        name: column.name.clone(),
        values: column.values.select(rows.iter().copied()),
    };
    SampleSheet { samples: samples.to_vec(), columns: sheet.columns.iter().map(align).collect() }
}

fn warn_of_unknown_samples(labels: &Labels, samples: &[String], notes: &mut Notes) {
    for (name, values) in labels {
        let known: FxHashSet<&String> = samples.iter().collect();
        let unknown = listed(values.keys().filter(|sample| !known.contains(sample)));
        if !unknown.is_empty() {
            notes.warn(format!("The labels for {name} name samples that are not in the matrix: {unknown}."));
        }
    }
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
