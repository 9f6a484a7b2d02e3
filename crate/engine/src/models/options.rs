//! Options that mean the same in many methods. Take one in with `#[serde(flatten)]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::study::sets::Limits;

/// As the `MAX` of [`SizeOptions`]: no limit by default.
pub(crate) const ANY_SIZE: usize = usize::MAX;

/// `min_size` and `max_size`, with a method's own defaults.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default = "SizeOptions::<MIN, MAX>::default")]
pub(crate) struct SizeOptions<const MIN: usize, const MAX: usize> {
    /// Leave out sets with fewer genes than this in the data.
    pub min_size: usize,
    /// Leave out sets with more genes than this in the data; null for no limit.
    #[schemars(range(min = 1))]
    pub max_size: Option<usize>,
}

impl<const MIN: usize, const MAX: usize> Default for SizeOptions<MIN, MAX> {
    fn default() -> Self {
        Self { min_size: MIN, max_size: (MAX != ANY_SIZE).then_some(MAX) }
    }
}

impl<const MIN: usize, const MAX: usize> SizeOptions<MIN, MAX> {
    pub fn limits(self) -> Limits {
        Limits::new(self.min_size.max(1), self.max_size.unwrap_or(ANY_SIZE))
    }
}

/// A value, or `"auto"` until the method has chosen one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Auto<T> {
    /// Chosen from the data.
    #[default]
    Auto,
    #[serde(untagged)]
    Given(T),
}

impl<T: Clone> Auto<T> {
    /// The value, unless it is still to be chosen.
    pub fn given(&self) -> Option<T> {
        if let Self::Given(value) = self { Some(value.clone()) } else { None }
    }

    /// The value given, or else the one that `choose` makes, which is then recorded for the completed recipe.
    pub fn settle(&mut self, choose: impl FnOnce() -> T) -> T {
        let value = match self {
            Self::Auto => choose(),
            Self::Given(value) => value.clone(),
        };
        *self = Self::Given(value.clone());
        value
    }
}

/// How p-values are adjusted for their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Adjust {
    /// Benjamini and Hochberg's false discovery rate.
    Bh,
    /// Bonferroni's bound on the chance of any false positive.
    Bonferroni,
    /// Not at all.
    None,
}

impl Adjust {
    pub fn apply(self, p: &[f64]) -> Vec<f64> {
        match self {
            Self::Bh => setwise_stats::adjust::benjamini_hochberg(p),
            Self::Bonferroni => setwise_stats::adjust::bonferroni(p),
            Self::None => p.to_vec(),
        }
    }
}
