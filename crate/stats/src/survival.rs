//! Times to an event with right censoring: Kaplan-Meier curves, the log-rank test and Cox's model.

mod cholesky;
mod concordance;
mod cox;
mod curves;
mod risk_sets;
mod twins;

pub use cox::{Cox, Estimate, Fit, ScoreTest};
pub use curves::{CurvePoint, kaplan_meier, log_rank, quantile_groups};
use serde::{Deserialize, Serialize};
pub use twins::{PANEL_WIDTH, Twins, squared_lengths};

/// The normal quantile that bounds a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// What is known of each sample's outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FollowUp {
    /// The time to the event, or to the end of observation.
    pub times: Vec<f64>,
    /// Whether that time ended with the event.
    pub events: Vec<bool>,
    /// Samples are compared only within a stratum.
    pub strata: Vec<usize>,
}

impl FollowUp {
    /// The given samples.
    #[must_use]
    pub fn select(&self, samples: &[usize]) -> Self {
        Self {
            times: gather(&self.times, samples),
            events: gather(&self.events, samples),
            strata: gather(&self.strata, samples),
        }
    }

    /// The number of events.
    pub fn event_count(&self) -> usize {
        self.events.iter().filter(|&&event| event).count()
    }
}

fn gather<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| values[index]).collect()
}

#[cfg(test)]
mod tests;
