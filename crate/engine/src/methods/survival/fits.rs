//! A Cox model and a log-rank test for each set, by blocks of sets.

use std::sync::OnceLock;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::Result;
use setwise_stats::survival::{Cox, Estimate, Fit, FollowUp};

use super::Patients;
use crate::{
    models::scores::split::Split,
    run::exec::{Matrix, Runner, Task, block_size, ranges},
};

#[derive(Serialize, Deserialize)]
pub(super) struct SetFit {
    /// The fitted samples that have a score, and their events.
    pub samples: usize,
    pub events: usize,
    /// `None` if the score is constant, is accounted for by the covariates, or has too few events.
    pub fit: Option<Fit>,
    pub p_logrank: f64,
}

impl SetFit {
    pub fn p(&self) -> f64 {
        self.fit.map_or(f64::NAN, |fit| fit.p)
    }

    pub fn estimate(&self) -> Option<Estimate> {
        self.fit?.estimate
    }
}

pub(super) async fn of_sets(
    runner: Runner<'_>,
    scores: &Expression,
    patients: &Patients,
    split: Split,
) -> Result<Vec<SetFit>> {
    let design = &patients.design;
    let covariates = design.model.covariates.clone();
    let cost =
        design.samples.len() as f64 * (150.0 + 25.0 * covariates.len() as f64 + (covariates.len() as f64).powi(2));
    let task = FitSets { follow_up: patients.follow_up.clone(), covariates, split, of_all: OnceLock::new() };
    let block = |sets: std::ops::Range<usize>| {
        let values = sets.clone().flat_map(|set| design.gather(&scores.row(set))).collect();
        Matrix(Array2::from_shape_vec((sets.len(), design.samples.len()), values).expect("a score for each sample"))
    };
    let blocks = ranges(scores.genes.len(), block_size(scores.genes.len(), cost)).map(block);
    Ok(runner.map("Fitting the Cox models", &task, blocks).await?.into_iter().flatten().collect())
}

#[derive(Serialize, Deserialize)]
struct FitSets {
    follow_up: FollowUp,
    covariates: Vec<Vec<f64>>,
    split: Split,
    /// The covariates' model for a set that has every score.
    #[serde(skip)]
    of_all: OnceLock<Cox>,
}

impl FitSets {
    fn fit(&self, follow_up: &FollowUp, cox: &Cox, scores: &[f64]) -> SetFit {
        let events = follow_up.event_count();
        let fit = (events >= super::FEWEST_EVENTS).then(|| cox.fit(scores)).flatten();
        SetFit { samples: scores.len(), events, fit, p_logrank: cox.log_rank(&self.split.groups(scores)) }
    }
}

impl Task for FitSets {
    type Block = Matrix;
    type Output = Vec<SetFit>;

    fn run(&self, Matrix(block): Matrix) -> Vec<SetFit> {
        let fit = |scores: &[f64]| {
            if !scores.iter().any(|score| score.is_nan()) {
                let cox = self.of_all.get_or_init(|| Cox::new(&self.follow_up, &self.covariates));
                return self.fit(&self.follow_up, cox, scores);
            }
            let scored: Vec<usize> = (0..scores.len()).filter(|&sample| !scores[sample].is_nan()).collect();
            let gather = |values: &[f64]| scored.iter().map(|&sample| values[sample]).collect::<Vec<_>>();
            let follow_up = self.follow_up.select(&scored);
            let covariates: Vec<Vec<f64>> = self.covariates.iter().map(|column| gather(column)).collect();
            self.fit(&follow_up, &Cox::new(&follow_up, &covariates), &gather(scores))
        };
        block.as_slice().expect("row-major").chunks_exact(block.ncols()).map(fit).collect()
    }
}
