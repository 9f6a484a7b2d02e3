//! How many edges chance alone keeps: the analysis again, on scores shuffled within their groups.

use ndarray::Array2;
use rand::seq::SliceRandom;
use setwise_report::Result;
use setwise_stats::random::stream;

use super::{
    Activity, Network,
    cutoff::edges_at,
    partials::{self, Bounds},
    rates::Tests,
};
use crate::run::job::Job;

/// All that is held fixed when the analysis is repeated.
#[derive(serde::Serialize)]
pub(super) struct Repeat<'a> {
    pub options: &'a Network,
    pub activity: &'a Activity,
    pub tests: &'a Tests,
    pub masked: &'a [[usize; 2]],
    pub cutoff: f64,
    pub bounds: Bounds,
}

impl Repeat<'_> {
    /// NaN if there are no shuffles.
    pub async fn mean_kept(&self, job: &mut Job<'_>) -> Result<f64> {
        let mut kept = 0;
        for round in 1..=self.options.shuffles {
            kept += self.kept(job, round).await?;
        }
        Ok(kept as f64 / self.options.shuffles as f64)
    }

    async fn kept(&self, job: &mut Job<'_>, round: usize) -> Result<usize> {
        let values = self.shuffled(job.recipe.seed, round);
        let edges = edges_at(&self.tests.rates(job, &values, self.masked, round).await?, self.cutoff);
        let centred = self.activity.centred(&values, self.options.center_groups);
        let is_strong =
            |&&edge: &&[usize; 2]| partials::correlation(&centred, edge).abs() > self.options.min_correlation;
        let strong = edges.iter().filter(is_strong).count();
        if strong == 0 {
            return Ok(0);
        }
        if self.bounds.check(&edges, "").is_ok()
            && let Some(links) = partials::fit(job, &centred, &edges)?
        {
            return Ok(links.iter().filter(|link| self.options.keeps(link)).count());
        }
        job.notes.info(
            "A shuffled graph was too dense to fit, so all its edges that pass min_correlation were counted: \
             kept_by_chance may be too high.",
        );
        Ok(strong)
    }

    fn shuffled(&self, seed: u64, round: usize) -> Array2<f64> {
        let (mut values, mut random) = (self.activity.values.clone(), stream(seed, "shuffled scores", &[round as u64]));
        for mut row in values.rows_mut() {
            for group in &self.activity.groups {
                let mut scores: Vec<f64> = group.samples.iter().map(|&sample| row[sample]).collect();
                scores.shuffle(&mut random);
                group.samples.iter().zip(scores).for_each(|(&sample, score)| row[sample] = score);
            }
        }
        values
    }
}
