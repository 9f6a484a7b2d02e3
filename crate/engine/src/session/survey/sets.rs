//! How each file and library of gene sets meets the data.

use rustc_hash::FxHashSet;
use setwise_data::SetFile;
use setwise_report::{
    Notes, Result,
    words::{count, grouped, listed, percent},
};

use crate::{
    recipe::Files,
    run::{cache::digest, job::Job},
};

/// The `min_size` that the tests of sets have by default.
const USUAL_MIN_SIZE: usize = 15;

/// One file by itself, so that a library's figures never stand for it. `measured` are the genes of the data.
pub(super) async fn describe(job: &mut Job<'_>, name: &str, measured: Option<&[String]>) -> SetFile {
    let files = Files::One(name.into());
    let key = job.key(&(job.versions(files.names()), digest(&measured), job.recipe.matching));
    let make = async |job: &mut Job<'_>| account(job, &files, measured).await;
    let (account, notes) = match job.fork().cached(&format!("account of the sets in {name}"), key, make).await {
        Ok(found) => (Ok(found.0.clone()), found.1.clone()),
        Err(error) => (Err(error), Notes::default()),
    };
    SetFile { name: name.into(), account, notes }
}

async fn account(job: &mut Job<'_>, files: &Files, measured: Option<&[String]>) -> Result<(String, Notes)> {
    // The only file is kept where a run will look for it.
    let slot = if job.recipe.inputs.sets.names().len() == 1 { "sets" } else { "one file of sets" };
    let sets = job.gene_sets(slot, files, measured.unwrap_or_default()).await?;
    let size = count(sets.sets.len(), "set");
    let is_library = files.names()[0].starts_with("builtin:");
    let mut notes = if is_library { Notes::default() } else { job.notes.clone() };
    let Some(measured) = measured else { return Ok((size, notes)) };
    let matched = job.match_sets(&sets, measured).await?;
    let own_of_size = |sizes: std::ops::Range<usize>| {
        let names = matched.names.iter().zip(matched.sizes()).filter(|(_, size)| sizes.contains(size));
        listed(names.map(|(name, _)| name).filter(|&name| matched.own.contains(name)))
    };
    let [empty, small] = [0..1, 1..USUAL_MIN_SIZE].map(own_of_size);
    if !empty.is_empty() {
        notes.warn(format!("These sets have no gene in your data, and are left out: {empty}."));
    }
    if !small.is_empty() {
        notes.info(format!(
            "These sets have fewer than {USUAL_MIN_SIZE} genes in your data, so some methods leave them out unless \
             you lower \"Min size\" among the advanced options: {small}."
        ));
    }
    let found = matched.members.iter().flatten().collect::<FxHashSet<_>>().len();
    let genes = count(sets.genes.len(), "gene");
    let share = percent(found, sets.genes.len());
    // The list of libraries gives their sizes.
    let size = if is_library { String::new() } else { size + ". " };
    Ok((format!("{size}Your data have {} of their {genes} ({share})", grouped(found)), notes))
}
