//! UCell's and AUCell's score of each set in each cell.

use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};
use setwise_data::{CellBlock, Expression};
use setwise_report::{
    Error, Result, packed,
    words::{grouped, listed, percent},
};
use setwise_stats::{
    membership::{Half, Membership},
    top_ranks::{Statistic, TopRanks},
};

use super::{Cells, blocks::CellTask};
use crate::{run::job::Job, study::sets::Sets};

/// How cells are scored.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Rule {
    pub statistic: Statistic,
    pub max_rank: usize,
}

impl Rule {
    /// With `max_rank` as given or as is usual, and within what so many genes allow.
    pub fn new(statistic: Statistic, max_rank: Option<usize>, genes: usize) -> Result<Self> {
        if genes < 2 {
            return Err(Error::new("Scoring needs at least two genes.", "Check that the file holds genes in rows."));
        }
        let usual = if statistic == Statistic::U { 1500 } else { genes.div_ceil(20) };
        Ok(Self { statistic, max_rank: max_rank.unwrap_or(usual).clamp(2, genes) })
    }

    /// The most genes that a set may have.
    pub fn largest_set(self) -> usize {
        if self.statistic == Statistic::U { self.max_rank - 1 } else { usize::MAX }
    }
}

#[derive(Serialize, Deserialize)]
struct Scoring {
    /// The members that count for each set, and then those that count against each of `signed`.
    ranks: TopRanks,
    sets: usize,
    signed: Vec<usize>,
    max_rank: usize,
}

#[derive(Serialize, Deserialize)]
struct Scored {
    /// Cell by cell.
    #[serde(with = "packed")]
    scores: Vec<f64>,
    /// How many cells detect fewer than `max_rank` genes.
    shallow: usize,
}

impl Scoring {
    fn new(rule: Rule, sets: &Sets, genes: usize) -> Self {
        let signed: Vec<usize> = (0..sets.len()).filter(|&set| sets.members.is_signed(set)).collect();
        let downs = signed.iter().map(|&set| sets.members.half(set, Half::Down));
        let parts: Membership = (0..sets.len()).map(|set| sets.members.half(set, Half::Up)).chain(downs).collect();
        let ranks = TopRanks::new(rule.statistic, rule.max_rank, &parts, genes);
        Self { ranks, sets: sets.len(), signed, max_rank: rule.max_rank }
    }
}

impl CellTask for Scoring {
    type Output = Scored;

    fn run(&self, cells: CellBlock) -> Result<Scored> {
        if !cells.is_positive() {
            return Err(Error::new(
                "The matrix has negative or missing values, so the genes of a cell cannot be ranked from zero up.",
                "Give counts or log-normalised values that have not been scaled, or use ssgsea.",
            ));
        }
        let mut scored = Scored { scores: Vec::with_capacity(cells.ends.len() * self.sets), shallow: 0 };
        let mut parts = vec![0.0; self.sets + self.signed.len()];
        for (genes, values) in cells.cells() {
            self.ranks.score(genes, values, &mut parts);
            let (scores, against) = parts.split_at_mut(self.sets);
            self.signed.iter().zip(against).for_each(|(&set, against)| scores[set] = (scores[set] - *against).max(0.0));
            scored.scores.extend_from_slice(scores);
            scored.shallow += usize::from(genes.len() < self.max_rank);
        }
        Ok(scored)
    }
}

/// Sets by cells.
pub(crate) async fn score(job: &mut Job<'_>, cells: &Cells, rule: Rule, sets: &Sets) -> Result<Expression> {
    let names = &cells.names.sheet.samples;
    if sets.len() == 0 {
        return Err(Error::new("No set is small enough to be scored.", "Raise max_rank."));
    }
    let is_all_down = |&set: &usize| sets.members.half_sizes(set)[0] == 0;
    let all_down: Vec<&String> = (0..sets.len()).filter(is_all_down).map(|set| &sets.names[set]).collect();
    if !all_down.is_empty() {
        job.notes.warn(format!(
            "These sets have only genes of negative weight, so they score 0 in every cell and cannot be tested: {}. \
             Give their genes without weights, and read a low score as high activity.",
            listed(all_down)
        ));
    }
    job.reserve(3.0 * sets.len() as f64 * names.len() as f64)?;
    let mut scores = Array2::zeros((sets.len(), names.len()));
    let mut filled = 0;
    let mut shallow = 0;
    let merge = |block: Scored| {
        let shape = (block.scores.len() / sets.len(), sets.len());
        let values = ArrayView2::from_shape(shape, &block.scores).expect("a score for each cell and set");
        scores.slice_mut(s![.., filled..filled + shape.0]).assign(&values.t());
        filled += shape.0;
        shallow += block.shallow;
    };
    let stage = format!("Scoring the {}s", cells.names.columns.noun());
    cells.values.each(job, &stage, Scoring::new(rule, sets, cells.names.expression.genes.len()), merge).await?;
    if rule.statistic == Statistic::Area && 10 * shallow > names.len() {
        job.notes.warn(format!(
            "{} of the {}s detect fewer genes than max_rank, {}, so their scores depend on how many they detect. Lower \
             max_rank.",
            percent(shallow, names.len()),
            cells.names.columns.noun(),
            grouped(rule.max_rank),
        ));
    }
    Ok(Expression::new(sets.names.clone(), names.clone(), scores))
}
