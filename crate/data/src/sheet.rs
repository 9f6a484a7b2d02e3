//! What is known about each sample.

use serde::{Deserialize, Serialize};

/// A table with a row for each sample.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleSheet {
    /// The samples' names, all distinct.
    pub samples: Vec<String>,
    /// The other columns.
    pub columns: Vec<SheetColumn>,
}

/// One property of the samples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetColumn {
    /// The header.
    pub name: String,
    /// Each sample's value as text, or `None` where it is missing. Numbers are written with a decimal point.
    pub values: Vec<Option<String>>,
}

impl SheetColumn {
    /// The values as numbers, with NaN where one is missing; `None` if any value is not a finite number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let number = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.values.iter().map(|value| value.as_ref().map_or(Some(f64::NAN), number)).collect()
    }

    /// The distinct values, in byte order.
    pub fn levels(&self) -> Vec<&str> {
        let mut levels: Vec<&str> = self.values.iter().flatten().map(String::as_str).collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    }
}
