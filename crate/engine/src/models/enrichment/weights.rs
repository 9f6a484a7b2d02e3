//! The option `weights` of the methods that run GSEA several times.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result};

/// Exponents of a gene's score in its weight.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Weights(#[schemars(length(min = 1, max = 10), inner(range(min = 0, max = 100)))] Vec<f64>);

impl Default for Weights {
    fn default() -> Self {
        Self(vec![0.0, 1.0, 1.5, 2.0])
    }
}

impl Weights {
    /// The exponents, unless one is there twice.
    pub fn distinct(&self) -> Result<&[f64]> {
        match (0..self.0.len()).find(|&index| self.0[..index].contains(&self.0[index])) {
            Some(index) => Err(Error::new(format!("The weight {} is listed twice.", self.0[index]), "List each once.")),
            None => Ok(&self.0),
        }
    }

    /// Each as its shortest decimal.
    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|weight| weight.abs().to_string()).collect()
    }

    /// For a methods paragraph: `each of the weights 0, 1, 2`.
    pub fn describe(&self) -> String {
        format!("{} {}", if self.0.len() == 1 { "weight" } else { "each of the weights" }, self.names().join(", "))
    }
}
