//! The ranking of all genes: from a file or from expression, cleaned so that the order of rows never matters.

mod experiment;
mod table;

use std::rc::Rc;

pub(crate) use experiment::{Experiment, Rule};
use rustc_hash::FxHashMap;
use setwise_data::Ranks;
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, listed, percent, rounded},
};
use setwise_stats::rank::Sorter;

use super::{Options, Score};
use crate::{
    recipe::Files,
    run::cache::Hashed,
    run::{job::Job, outcome::Outcome},
    study::{cohort::Cohort, sets::Sets},
};

/// What genes are ranked from, with the name of its input.
#[expect(clippy::large_enum_variant, reason = "a run holds one or two")]
pub(crate) enum RankingSource {
    Ranks(&'static str, Files),
    Expression(&'static str, Cohort),
}

impl RankingSource {
    /// The recipe's `ranks` if it has any, else its prepared expression.
    pub async fn of(job: &mut Job<'_>, options: &Options) -> Result<Self> {
        let inputs = &job.recipe.inputs;
        match (inputs.ranks.is_empty(), inputs.expression.is_empty()) {
            (true, true) => Err(Error::new(
                "This analysis needs genes to rank.",
                "Give the input \"ranks\", or \"expression\" with \"samples\" and a design.",
            )),
            (true, false) => Ok(Self::Expression("expression", job.cohort(options.takes()).await?)),
            (false, alone) => {
                if !alone {
                    job.notes.info("The given ranks were used, and the expression was not.");
                }
                Ok(Self::Ranks("ranks", job.recipe.inputs.ranks.clone()))
            }
        }
    }
}

/// Distinct genes by decreasing score.
pub(crate) struct Ranked {
    pub genes: Vec<String>,
    /// Finite, and not all equal.
    pub scores: Vec<f64>,
    /// Each gene's row in the file or the matrix.
    pub rows: Vec<usize>,
    /// What a score is, for an axis.
    pub label: String,
    origin: Origin,
    pub(super) input: &'static str,
    /// What the ranking of any relabelling depends on, for the cache.
    key: String,
}

enum Origin {
    Table(Rc<Ranks>),
    Experiment(Box<Experiment>),
}

/// As the input of a cached step.
impl serde::Serialize for Ranked {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let scores: Vec<u64> = self.scores.iter().map(|score| score.to_bits()).collect();
        (&self.key, Hashed(&scores)).serialize(serializer)
    }
}

impl Ranked {
    /// Ranks the genes of `source`, recording automatic choices in `options`.
    pub async fn new(job: &mut Job<'_>, source: RankingSource, options: &mut Options) -> Result<Rc<Self>> {
        match source {
            RankingSource::Ranks(input, files) => {
                let ranks = job.ranks(input, &files).await?;
                let scored = table::scores(&ranks, options.score, &mut job.notes)?;
                Self::of(job, input, Origin::Table(ranks), scored, String::new())
            }
            RankingSource::Expression(input, cohort) => {
                let experiment = Experiment::new(job, cohort, options).await?;
                Self::of_experiment(job, input, experiment)
            }
        }
    }

    /// Ranks the genes of an experiment by its rule.
    pub fn of_experiment(job: &mut Job<'_>, input: &'static str, experiment: Experiment) -> Result<Rc<Self>> {
        let Cohort { key, spec, .. } = &experiment.cohort;
        let key = match &experiment.rule {
            Rule::Model(model, _, score) => job.key(&(key, spec, model, score)),
            Rule::Metric(metric, centre) => job.key(&(key, spec, metric, centre)),
        };
        let scored = experiment.scores();
        Self::of(job, input, Origin::Experiment(Box::new(experiment)), scored, key)
    }

    fn of(
        job: &mut Job<'_>,
        input: &'static str,
        origin: Origin,
        (scores, label): (Vec<f64>, String),
        key: String,
    ) -> Result<Rc<Self>> {
        let names = match &origin {
            Origin::Table(ranks) => &ranks.genes,
            Origin::Experiment(experiment) => &experiment.cohort.expression.genes,
        };
        let (rows, scores) = clean(names, &scores, &mut job.notes)?;
        let genes = rows.iter().map(|&row| names[row].clone()).collect();
        Ok(Rc::new(Self { genes, scores, rows, label, origin, input, key }))
    }

    pub fn gene(&self, position: u32) -> &str {
        &self.genes[position as usize]
    }

    /// The data behind the ranking, unless it was given ready made.
    pub fn experiment(&self) -> Option<&Experiment> {
        match &self.origin {
            Origin::Table(_) => None,
            Origin::Experiment(experiment) => Some(experiment),
        }
    }

    /// The number of distinct relabellings of the samples; 0 without samples.
    pub fn arrangements(&self) -> f64 {
        self.experiment().map_or(0.0, |experiment| experiment.design.relabellings(0, 0).arrangements())
    }

    /// The recipe's sets within the size limits, as positions in the ranking.
    pub async fn sets(&self, job: &mut Job<'_>, options: &Options) -> Result<Sets> {
        job.sets(&self.genes, options.sizes.limits().short_of(self.genes.len())).await
    }

    /// What an enrichment score of this sign means: `higher in tumour than in normal`.
    pub fn direction(&self, sign: f64) -> String {
        match self.experiment().and_then(Experiment::signed_contrast) {
            Some(contrast) => contrast.direction(sign),
            None => format!("enriched at the {} of the ranking", if sign < 0.0 { "bottom" } else { "top" }),
        }
    }

    /// The same in a word, for a legend or the second half of a sentence.
    pub fn way(&self, sign: f64) -> &'static str {
        let signed = self.experiment().and_then(Experiment::signed_contrast).is_some();
        (if signed { ["higher", "lower"] } else { ["at the top", "at the bottom"] })[usize::from(sign < 0.0)]
    }

    /// What a reader must know of a given ranking, as a clause; or nothing.
    pub(super) fn limitation(&self) -> &'static str {
        match &self.origin {
            Origin::Table(ranks) => table::limitation(ranks),
            Origin::Experiment(_) => "",
        }
    }

    /// Each ranked gene's effect and p-value, if the genes have any.
    pub fn effects_and_p(&self, score: Score) -> Option<(Vec<f64>, Vec<f64>)> {
        match &self.origin {
            Origin::Table(ranks) => table::effects_and_p(ranks, self, score),
            Origin::Experiment(experiment) => {
                let Rule::Model(_, fitted, _) = &experiment.rule else { return None };
                Some(self.rows.iter().map(|&row| (fitted.effects.effect[row], fitted.effects.p[row])).unzip())
            }
        }
    }

    /// The table `ranks`.
    pub fn table(&self) -> Table {
        let table = Table::new("ranks", &format!("Genes ranked by {}", self.label)).text("gene", &self.genes);
        table.counts("rank", 1..=self.genes.len()).numbers("score", self.scores.iter().copied())
    }

    /// Adds the ranking to the methods paragraph.
    pub fn describe(&self, outcome: &mut Outcome) {
        if let Some(experiment) = self.experiment() {
            experiment.describe(outcome);
        }
        outcome.methods(format!("The {} were ranked by {}.", count(self.genes.len(), "gene"), self.label), &[]);
    }
}

/// What orders genes of equal score. Alphabetical order would put gene families side by side and invent enrichment.
pub(super) fn tie_key(gene: &str) -> (u32, &str) {
    (crc32fast::hash(gene.as_bytes()), gene)
}

/// Brings infinite scores to just beyond the largest finite one, and returns that limit.
pub(super) fn cap_infinite(scores: &mut [f64]) -> f64 {
    let largest =
        scores.iter().filter(|score| score.is_finite()).fold(0.0_f64, |largest, score| largest.max(score.abs()));
    let limit = if largest > 0.0 { (1.01 * largest).min(f64::MAX) } else { 1.0 };
    scores.iter_mut().for_each(|score| *score = score.clamp(-limit, limit));
    limit
}

/// The rows that are ranked, from the top, and their scores.
fn clean(names: &[String], scores: &[f64], notes: &mut Notes) -> Result<(Vec<usize>, Vec<f64>)> {
    let mut rows: Vec<usize> = (0..names.len()).collect();
    let unnamed = rows.extract_if(.., |&mut row| names[row].is_empty()).count();
    if unnamed > 0 {
        notes.info(format!("Dropped {} with no name.", count(unnamed, "row")));
    }
    let describe =
        |rows: &[usize]| format!("{} ({})", count(rows.len(), "gene"), listed(rows.iter().map(|&row| &names[row])));
    let unscored: Vec<usize> = rows.extract_if(.., |&mut row| scores[row].is_nan()).collect();
    if !unscored.is_empty() {
        notes.info(format!("Dropped {} with a missing or undefined score.", describe(&unscored)));
    }

    let mut rows = keep_strongest(rows, names, scores, |repeated| {
        let rule = "the score of largest absolute value was kept";
        notes.info(format!("For {} listed more than once, {rule}.", describe(repeated)));
    });
    rows.sort_by_cached_key(|&row| tie_key(&names[row]));
    let infinite: Vec<usize> = rows.iter().copied().filter(|&row| scores[row].is_infinite()).collect();
    let mut scores: Vec<f64> = rows.iter().map(|&row| scores[row] + 0.0).collect();
    let limit = rounded(cap_infinite(&mut scores));
    if !infinite.is_empty() {
        let genes = describe(&infinite);
        notes.info(format!(
            "Infinite scores, as from a p of 0, were set to ±{limit}, just beyond the rest, for {genes}."
        ));
    }

    let mut sorter = Sorter::default();
    let (rows, scores): (Vec<usize>, Vec<f64>) =
        sorter.descending(&scores).iter().map(|&at| (rows[at as usize], scores[at as usize])).unzip();
    check_ties(&scores, notes)?;
    Ok((rows, scores))
}

/// One row for each name. `on_repeats` is given one for each name that had several, if any had.
fn keep_strongest(rows: Vec<usize>, names: &[String], scores: &[f64], on_repeats: impl FnOnce(&[usize])) -> Vec<usize> {
    let mut slots: FxHashMap<&str, usize> = FxHashMap::default();
    let mut kept: Vec<(usize, bool)> = Vec::new();
    for row in rows {
        let slot = *slots.entry(&names[row]).or_insert(kept.len());
        let strength = |row: usize| (scores[row].abs(), scores[row]);
        match kept.get_mut(slot) {
            Some(entry) => *entry = (if strength(row) > strength(entry.0) { row } else { entry.0 }, true),
            None => kept.push((row, false)),
        }
    }
    let repeated: Vec<usize> = kept.iter().filter(|entry| entry.1).map(|entry| entry.0).collect();
    if !repeated.is_empty() {
        on_repeats(&repeated);
    }
    kept.into_iter().map(|entry| entry.0).collect()
}

fn check_ties(scores: &[f64], notes: &mut Notes) -> Result<()> {
    if scores.len() < 2 {
        return Err(Error::new(
            format!("There is nothing to rank: the number of genes with both a name and a score is {}.", scores.len()),
            "Give a score for every gene that was tested. With expression, check that each group has enough values.",
        ));
    } else if scores[0] == scores[scores.len() - 1] {
        return Err(Error::new(
            format!("All {} are tied at the score {}, so there is no ranking.", count(scores.len(), "gene"), scores[0]),
            "Give scores that tell genes apart, or test a plain list of genes for over-representation (ora).",
        ));
    }
    let tied: usize = scores.chunk_by(|a, b| a == b).map(<[f64]>::len).filter(|&run| run > 1).sum();
    let text = format!(
        "{} ({}) are tied with others; ties are ordered by a checksum of the name, whatever the order of the rows.",
        count(tied, "gene"),
        percent(tied, scores.len())
    );
    if 20 * tied > scores.len() {
        notes.warn(format!(
            "{text} So many ties make the result unreliable: use a finer score, or filter out unexpressed genes."
        ));
    } else if tied > 0 {
        notes.info(text);
    }
    Ok(())
}
