//! Figures, and parts of figures, that several methods draw.

pub(crate) mod components;
pub(crate) mod enrichment_map;
pub(crate) mod grid;
pub(crate) mod heatmap;
pub(crate) mod kaplan_meier;
pub(crate) mod profiles;
pub(crate) mod proteins;
pub(crate) mod sample_pca;
pub(crate) mod samples;
pub(crate) mod walk;

use setwise_report::figure::{Layer, Summary};
use setwise_stats::smooth;

/// A histogram of `values` in `bins` equal bins from `low` to `high`.
pub(crate) fn histogram(values: impl IntoIterator<Item = f64>, low: f64, high: f64, bins: usize) -> Layer {
    let edges = (0..=bins).map(|edge| low + (high - low) * edge as f64 / bins as f64);
    Layer::histogram(edges, smooth::histogram(values, low, high, bins))
}

/// One box of a box plot.
pub(crate) fn summary(values: impl IntoIterator<Item = f64>) -> Summary {
    let (five, outliers) = smooth::box_numbers(values);
    Summary { five, outliers }
}

/// -log10 p, for an axis.
pub(crate) fn minus_log10(p: f64) -> f64 {
    -libm::log10(p)
}

/// What the rows of a test are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Gene,
    Set,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        ["gene", "set"][self as usize]
    }
}
