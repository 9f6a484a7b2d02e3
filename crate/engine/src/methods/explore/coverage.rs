//! How much each sample holds: its reads, its detected genes and its gaps.

use setwise_data::{Expression, Scale};
use setwise_report::Table;
use setwise_stats::describe::median;

use crate::study::prepare::scale::by_sample;

pub(super) struct Coverage {
    pub has_counts: bool,
    /// For counts, the sum; for other values, the median of those that were detected.
    pub levels: Vec<f64>,
    /// The genes whose value is neither zero nor missing.
    pub detected: Vec<f64>,
    pub missing: Vec<f64>,
}

impl Coverage {
    pub fn new(matrix: &Expression) -> Self {
        let has_counts = matrix.scale == Scale::Counts;
        let measure = |mut values: Vec<f64>| {
            let missing = values.iter().filter(|value| value.is_nan()).count() as f64;
            values.retain(|value| value.abs() > 0.0);
            let detected = values.len() as f64;
            (if has_counts { values.iter().sum::<f64>() + 0.0 } else { median(values) }, detected, missing)
        };
        let (levels, detected, missing) = by_sample(matrix, measure).into_iter().collect();
        Self { has_counts, levels, detected, missing }
    }

    pub fn samples_with_values(&self) -> Vec<usize> {
        (0..self.detected.len()).filter(|&sample| self.detected[sample] > 0.0).collect()
    }

    pub fn select(&self, samples: &[usize]) -> Self {
        let pick = |values: &[f64]| samples.iter().map(|&sample| values[sample]).collect();
        Self { levels: pick(&self.levels), detected: pick(&self.detected), missing: pick(&self.missing), ..*self }
    }

    /// Each measure with its label.
    pub fn measures(&self) -> [(&'static str, &[f64]); 3] {
        [
            (if self.has_counts { "Reads" } else { "Median value" }, &self.levels),
            ("Detected genes", &self.detected),
            ("Missing values", &self.missing),
        ]
    }

    pub fn add_columns(&self, table: Table) -> Table {
        table
            .numbers(if self.has_counts { "reads" } else { "median" }, self.levels.clone())
            .numbers("detected", self.detected.clone())
            .numbers("missing", self.missing.clone())
    }
}
