//! The steps that choose rows.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_stats::describe::Moments;

use crate::cohort::Cohort;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct DropGenes {
    /// Drop rows whose identifier starts with any of these, such as "AFFX" for control probes.
    prefix: Vec<String>,
    /// Drop these rows.
    names: Vec<String>,
    /// Drop rows in which a greater share of the values is missing.
    #[schemars(range(min = 0, max = 1))]
    max_missing: f64,
    /// Drop rows with fewer than two distinct values.
    constant: bool,
}

impl Default for DropGenes {
    fn default() -> Self {
        Self { prefix: Vec::new(), names: Vec::new(), max_missing: 1.0, constant: false }
    }
}

impl DropGenes {
    pub fn apply(&self, cohort: &Cohort) -> Cohort {
        let (expression, named) = (&cohort.expression, self.names.iter().collect::<FxHashSet<_>>());
        let samples: Vec<usize> = (0..expression.samples.len()).collect();
        let dropped = |gene: usize| {
            let (name, moments) = (&expression.genes[gene], Moments::of(&expression.row(gene)));
            named.contains(name)
                || self.prefix.iter().any(|prefix| name.starts_with(prefix))
                || (samples.len() - moments.count) as f64 / samples.len() as f64 > self.max_missing
                || (self.constant && !moments.varies())
        };
        cohort.select(&(0..expression.genes.len()).filter(|&gene| !dropped(gene)).collect::<Vec<_>>(), &samples)
    }
}
