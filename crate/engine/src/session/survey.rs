//! Questions about a recipe's inputs that need no analysis: what the page must know to offer a form, and to look a
//! gene or a set up. They share the session's cache, so a run that follows reads nothing again.

mod organism;
mod sets;

use std::rc::Rc;

use setwise_data::{
    Columns, Expression, Found, GeneSets, Library, Offer, Preview, Reading, SampleSheet, Scale, SetCard, Survey,
    kind_of_identifiers, read,
};
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed, percent},
};

use crate::{
    recipe::{Files, Recipe},
    run::{host::Host, job::Job},
    session::Session,
    study::{
        cohort::{Cohort, find_name},
        inputs::Study,
        prepare::Takes,
    },
};

impl Session {
    /// Tells what each file is. It does not wait for a run.
    pub async fn inspect(&self, host: &dyn Host, offers: &[Offer]) -> Vec<Preview> {
        let mut job = Job::new(&self.cache, host, Recipe::empty());
        job.recipe.files = offers.iter().map(|offer| (offer.name.clone(), offer.corrections.clone())).collect();
        let open = async |name: &str| {
            let source = job.source(name).await?;
            let selection = job.recipe.files.get(name).map(Into::into).unwrap_or_default();
            self.cache.keep_inspected(source.clone(), (host.version(name), selection));
            Ok(source)
        };
        self.inspector.inspect(offers, |name| host.version(name), open).await
    }

    /// Reads the recipe's inputs and describes them. One that cannot be read does not hide the others.
    pub async fn survey(&self, host: &dyn Host, recipe: Recipe) -> Survey {
        let (mut job, _turn) = self.begin(host, recipe).await;
        let (inputs, mut survey) = (job.recipe.inputs.clone(), Survey::default());
        let mut measured = None;
        // These are read on the way to the genes of any other input. Their notes are taken first, to keep them apart.
        if !inputs.sets.is_empty() {
            drop(job.gene_sets("sets", &inputs.sets, &[]).await);
        }
        drop(job.chip().await);
        take_notes(&mut survey, "sets", &job);
        if !inputs.expression.is_empty() {
            measured = survey_cohort(&mut job, &mut survey).await;
        }
        if !inputs.ranks.is_empty() {
            let genes = job.ranks("ranks", &inputs.ranks).await.map(|ranks| ranks.genes.clone());
            record(&mut survey, "ranks", &genes, |genes| count(genes.len(), "ranked gene"));
            take_notes(&mut survey, "ranks", &job);
            measured = measured.or(genes.ok());
        }
        for (input, files) in [("genes", &inputs.genes), ("universe", &inputs.universe)] {
            if !files.is_empty() {
                let genes = job.gene_list(input, files).await;
                record(&mut survey, input, &genes, |genes| {
                    format!("{}: {}", count(genes.len(), "gene"), listed(genes))
                });
                take_notes(&mut survey, input, &job);
                measured = measured.or(genes.ok());
            }
        }
        for name in inputs.sets.names() {
            survey.set_files.push(sets::describe(&mut job, name, measured.as_deref()).await);
        }
        survey.organism = organism::describe(&job).await;
        survey
    }

    /// One gene's value in each sample, as counts per million if the matrix holds counts.
    pub async fn gene_values(&self, host: &dyn Host, recipe: Recipe, gene: &str) -> Result<Vec<f64>> {
        let (mut job, _turn) = self.begin(host, recipe).await;
        let row_of =
            |matrix: &Expression| find_name(&matrix.genes.iter().map(String::as_str).collect::<Vec<_>>(), gene);
        let mut matrix = job.raw_cohort(&job.study()).await?.expression;
        if row_of(&matrix).is_none() {
            let step = serde_json::json!({ "step": "map_ids", "keep_unmapped": true });
            job.recipe.prepare = vec![serde_json::from_value(step).map_err(Error::internal)?];
            matrix = job.cohort(Takes::Any).await.map_or(matrix, |cohort| cohort.expression);
        }
        let row = row_of(&matrix).ok_or_else(|| {
            Error::new(format!("The data have no gene {gene:?}."), format!("They have {}.", listed(&matrix.genes)))
        })?;
        let values = matrix.row(row);
        if matrix.scale != Scale::Counts {
            return Ok(values.into_owned());
        }
        Ok(values.iter().zip(matrix.column_sums()).map(|(count, total)| 1e6 * count / total).collect())
    }

    /// The symbol of a gene that is given by any identifier, and the recipe's sets that hold it.
    pub async fn look_up(&self, host: &dyn Host, recipe: Recipe, gene: &str) -> Result<Found> {
        let ids = [gene.trim().to_owned()];
        let symbol = {
            let (mut job, _turn) = self.begin(host, recipe.clone()).await;
            let annotation = job.annotation().await?;
            let orthologs = job.orthologs().await?;
            let symbols = annotation.own_symbols(&ids, orthologs.as_deref());
            symbols[0].one().unwrap_or_default().to_owned()
        };
        let sets = if recipe.inputs.sets.is_empty() { Rc::default() } else { self.sets_of(host, recipe).await? };
        let is_wanted = |known: &String| [&ids[0], &symbol].iter().any(|name| known.eq_ignore_ascii_case(name));
        let wanted: Vec<bool> = sets.genes.iter().map(is_wanted).collect();
        let holding = sets.sets.iter().filter(|set| set.members.iter().any(|&member| wanted[member as usize]));
        Ok(Found { sets: holding.map(|set| set.name.clone()).collect(), symbol })
    }

    /// One of the recipe's sets, or an empty card if it has none of that name.
    pub async fn set_card(&self, host: &dyn Host, recipe: Recipe, name: &str) -> Result<SetCard> {
        let sets = self.sets_of(host, recipe).await?;
        let whole = sets.sets.iter().find(|set| set.name == name).cloned();
        let mut halves = sets.sets.iter().filter(|set| name.starts_with(&set.name)).flat_map(|set| set.halves());
        let Some(set) = whole.or_else(|| halves.find(|half| half.name == name)) else { return Ok(SetCard::default()) };
        let genes = set.members.iter().map(|&member| sets.genes[member as usize].clone()).collect();
        Ok(SetCard { description: set.description.clone(), genes })
    }

    async fn sets_of(&self, host: &dyn Host, recipe: Recipe) -> Result<Rc<GeneSets>> {
        let (mut job, _turn) = self.begin(host, recipe).await;
        let inputs = job.recipe.inputs.clone();
        // Chromosome bands are built for the genes of the data.
        let is_band = |name: &String| name.strip_prefix("builtin:").is_some_and(|name| Library::named(name).is_none());
        let cohort = if inputs.expression.is_empty() || !inputs.sets.names().iter().any(is_band) {
            None
        } else {
            Some(job.cohort(Takes::Any).await?)
        };
        job.gene_sets("sets", &inputs.sets, cohort.as_ref().map_or(&[], |cohort| &cohort.expression.genes)).await
    }
}

fn record<T>(survey: &mut Survey, input: &str, read: &Result<T>, describe: impl Fn(&T) -> String) {
    survey.accounts.push((input.into(), read.as_ref().map(describe).map_err(Error::clone)));
}

/// Gives `input` the notes that the job has made since the last were taken.
fn take_notes(survey: &mut Survey, input: &str, job: &Job) {
    let taken = survey.notes.iter().map(|(_, notes)| notes.len()).sum();
    let mut notes = Notes::default();
    job.notes[taken..].iter().for_each(|note| notes.push(note.clone()));
    survey.notes.push((input.into(), notes));
}

/// Describes the matrix and its sheet, and returns its genes under the names by which they meet the sets'.
async fn survey_cohort(job: &mut Job<'_>, survey: &mut Survey) -> Option<Vec<String>> {
    let whole = Study { is_outline: true, ..job.study() };
    let files = whole.expression.names();
    let key = job.key(&(job.versions(files), job.corrections(&files[0]).scale, &job.recipe.species));
    let bare = Study { samples: Files::default(), ..whole.clone() };
    // A very large matrix is kept only as it was matched, so what is said of its own rows is kept apart.
    let describe = async |job: &mut Job<'_>| {
        let cohort = job.raw_cohort(&bare).await?;
        Ok(describe_matrix(job, &cohort).await)
    };
    let sentence = job.cached("account of the matrix", key, describe).await;
    record(survey, "expression", &sentence, |sentence| String::clone(sentence));
    sentence.ok()?;

    let mut cohort = matched_or_raw(job, &bare).await.ok()?;
    let samples = &cohort.expression.samples;
    job.notes.info(match &cohort.sheet.columns[..] {
        columns @ [_, ..] if cohort.columns == Columns::Cells => {
            format!("The file describes the cells by {}.", listed(columns.iter().map(|column| &column.name)))
        }
        _ => format!("The {}s are {}.", cohort.columns.noun(), listed(samples)),
    });
    take_notes(survey, "expression", job);
    if !whole.samples.is_empty() {
        let described = matched_or_raw(job, &whole).await;
        record(survey, "samples", &described, describe_sheet);
        take_notes(survey, "samples", job);
        let is_described = |sheet: &SampleSheet| described_samples(sheet) == samples.len();
        if !described.as_ref().is_ok_and(|cohort| is_described(&cohort.sheet)) {
            let unpaired = |source: &_, corrections: &_, _: &mut _| read::unpaired(source, corrections, samples);
            survey.unpaired = job.fork().read("samples", &whole.samples, unpaired).await.unwrap_or_default();
        }
        cohort = described.unwrap_or(cohort);
    }
    survey.sheet = (*cohort.sheet).clone();
    survey.follow_up = crate::study::design::follow_up::offered(&cohort.sheet);
    survey.has_cells = cohort.columns == Columns::Cells;
    survey.scale = Some(cohort.expression.scale);
    survey.proposed_steps = crate::session::dispatch::proposed_steps(&cohort).to_string();
    Some(cohort.expression.genes.clone())
}

/// A fault in the sets is no fault of the matrix or the sheet.
async fn matched_or_raw(job: &mut Job<'_>, study: &Study) -> Result<Cohort> {
    match job.cohort_of(study, &[], Takes::Any).await {
        Ok(cohort) => Ok(cohort),
        Err(_) => job.raw_cohort(study).await,
    }
}

fn described_samples(sheet: &SampleSheet) -> usize {
    (0..sheet.samples.len()).filter(|&row| sheet.columns.iter().any(|column| column.values[row].is_some())).count()
}

fn describe_sheet(Cohort { sheet, columns, .. }: &Cohort) -> String {
    let names = listed(sheet.columns.iter().map(|column| &column.name));
    format!(
        "Describes {} of {} by {names}",
        grouped(described_samples(sheet)),
        count(sheet.samples.len(), columns.noun())
    )
}

async fn describe_matrix(job: &mut Job<'_>, cohort: &Cohort) -> String {
    let matrix = &cohort.expression;
    let scale = matrix.scale.describe();
    let (genes, samples) =
        (count(matrix.genes.len(), cohort.row_noun()), count(matrix.samples.len(), cohort.columns.noun()));
    let sentence = format!("{genes}, {samples}, {scale}, {}", kind_of_identifiers(&matrix.genes));
    let Ok(annotation) = job.annotation().await else { return sentence };
    let orthologs = job.orthologs().await.ok().flatten();
    let symbols = annotation.own_symbols(&matrix.genes, orthologs.as_deref());
    match symbols.iter().filter(|reading| matches!(reading, Reading::One(_))).count() {
        // Probes and other species' genes may still match the user's own sets.
        0 => sentence,
        known => format!("{sentence}; {} matched to known genes", percent(known, matrix.genes.len())),
    }
}
