//! The genes that could have been in a list.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::Scale;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};

use super::Row;
use crate::{
    recipe::steps::{FilterCounts, Step},
    run::job::Job,
    study::{cohort::Cohort, prepare::Takes},
};

/// The genes from which a given list was drawn, and what they are.
pub(super) async fn of_list(job: &mut Job<'_>, list: &[String]) -> Result<(Vec<String>, &'static str)> {
    let inputs = job.recipe.inputs.clone();
    if !inputs.universe.is_empty() {
        return Ok((job.gene_list("universe", &inputs.universe).await?, "that were given as such"));
    }
    if !inputs.expression.is_empty() {
        return expressed_genes(&job.cohort(Takes::Any).await?, list);
    }
    if !inputs.ranks.is_empty() {
        let ranks = job.ranks("ranks", &inputs.ranks).await?;
        if !ranks.is_filtered() {
            let mut seen = FxHashSet::default();
            let genes = ranks.genes.iter().filter(|&gene| !gene.is_empty() && seen.insert(gene));
            return Ok((genes.cloned().collect(), "that are in the ranking"));
        }
    }
    job.notes.warn(
        "No universe was given, so all the genes of the sets were used as the universe. Genes that your experiment \
         could not have found then inflate significance: give all the measured genes as \"universe\".",
    );
    Ok((job.gene_sets("sets", &inputs.sets, &[]).await?.genes.clone(), "that the sets hold"))
}

/// The genes of a matrix that could have been in `list`, and what they are.
fn expressed_genes(cohort: &Cohort, list: &[String]) -> Result<(Vec<String>, &'static str)> {
    let matrix = &cohort.expression;
    let is_detected = |gene: usize| matrix.row(gene).iter().any(|value| value.abs() > 0.0);
    let (expressed, origin) = if cohort.steps.iter().any(Step::filters_genes) {
        (vec![true; matrix.genes.len()], "that are in the expression matrix")
    } else if matrix.scale == Scale::Counts && !matrix.is_sparse() && !matrix.has_gaps() {
        let passing = FilterCounts::default().passing(cohort, &mut Notes::default())?;
        (passing, "that have enough reads to test in the expression matrix, or are in the list")
    } else {
        (
            (0..matrix.genes.len()).map(is_detected).collect(),
            "that are detected in the expression matrix, or are in the list",
        )
    };
    let list: FxHashSet<&String> = list.iter().collect();
    let kept = matrix.genes.iter().zip(expressed).filter(|&(gene, expressed)| expressed || list.contains(gene));
    Ok((kept.map(|(gene, _)| gene.clone()).collect(), origin))
}

/// Whether each gene of the universe is in `list`, with a note on the listed genes that are not in it.
pub(super) fn mark_given(list: &[String], universe: &[String], notes: &mut Notes) -> Result<Vec<bool>> {
    let mut missing: FxHashSet<&String> = list.iter().collect();
    let selected: Vec<bool> = universe.iter().map(|gene| missing.remove(gene)).collect();
    if !list.is_empty() && !selected.contains(&true) {
        return Err(Error::new(
            format!(
                "No gene of the list is in the universe: the list has {}; the universe has {}.",
                listed(list),
                listed(universe)
            ),
            "Use the same kind of identifier, and the same species, in both.",
        ));
    }
    if !missing.is_empty() {
        let (dropped, names) = (grouped(missing.len()), listed(list.iter().filter(|gene| missing.contains(gene))));
        let note = format!(
            "Dropped {dropped} of the list's {} for not being in the universe: {names}.",
            count(list.len(), "gene")
        );
        if 2 * missing.len() > list.len() { notes.warn(note) } else { notes.info(note) }
    }
    Ok(selected)
}

/// Keeps the rows that are in the recipe's `universe`, if it has one, and says what the rows then are.
pub(super) async fn restrict(job: &mut Job<'_>, rows: &mut Vec<Row>) -> Result<&'static str> {
    let (files, mut origin) = (job.recipe.inputs.universe.clone(), "that have a p-value");
    if !files.is_empty() {
        let allowed: FxHashSet<String> = job.gene_list("universe", &files).await?.into_iter().collect();
        rows.retain(|row| allowed.contains(&row.gene));
        origin = "that were given as such and have a p-value";
    }
    if rows.is_empty() {
        let cause = format!("The universe is empty: there are no genes {origin}.");
        return Err(Error::new(cause, "Check that the inputs hold p-values, and use the same kind of identifier."));
    }
    Ok(origin)
}

/// Adds to the significant `rows` of a filtered table the rest of the universe that a list of them would have, and says
/// what that universe is.
pub(super) async fn complete(job: &mut Job<'_>, rows: &mut Vec<Row>) -> Result<&'static str> {
    job.notes.info("Every gene of this table is significant, so it looks filtered, and was taken as a list of genes.");
    let list: Vec<String> = rows.iter().map(|row| row.gene.clone()).collect();
    let (genes, origin) = of_list(job, &list).await?;
    mark_given(&list, &genes, &mut job.notes)?;
    let mut given: FxHashMap<String, Row> = list.into_iter().zip(rows.drain(..)).collect();
    let untested = |gene| Row { gene, effect: f64::NAN, statistic: f64::NAN, p: f64::NAN };
    rows.extend(genes.into_iter().map(|gene| given.remove(&gene).unwrap_or_else(|| untested(gene))));
    Ok(origin)
}
