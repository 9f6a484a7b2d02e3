//! The steps of preparation and their options, as a recipe holds them. `study::prepare` applies them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One step, with its options.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum Step {
    /// Keeps, or leaves out, samples by their names or by a column of the sample sheet.
    KeepSamples(KeepSamples),
    /// Drops rows by their names, their missing values, or for being constant.
    DropGenes(DropGenes),
    /// Renames rows to gene symbols, and merges those that then share one.
    MapIds(MapIds),
    /// Keeps the rows that vary most, by their interquartile range.
    FilterIqr(FilterIqr),
    /// Keeps the rows that are above a level in enough samples.
    FilterAbundance(FilterAbundance),
    /// Keeps the genes with enough reads to test.
    FilterCounts(FilterCounts),
    /// Takes logarithms to base 2.
    Log2(Log2),
    /// Turns log2(count + 1) back into counts.
    UnlogCounts,
    /// Turns counts into counts per million.
    Cpm(PerMillion),
    /// Turns counts into reads per kilobase and million.
    Rpkm(PerMillion),
    /// Turns counts into transcripts per million.
    Tpm,
    /// Puts counts on a log scale on which their variance does not depend on their mean.
    Vst,
    /// Gives every sample the same distribution.
    QuantileNormalize,
    /// Subtracts each sample's median.
    CenterSamples(CenterSamples),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct KeepSamples {
    /// The column of the sample sheet to choose by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Choose the samples that have any of these values in that column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Choose these samples, in place of a column and values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Leave the chosen samples out, and keep the others.
    pub exclude: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct DropGenes {
    /// Drop rows whose identifier starts with any of these, such as "AFFX" for control probes.
    pub prefix: Vec<String>,
    /// Drop these rows.
    pub names: Vec<String>,
    /// Drop rows in which more than this fraction of the values is missing.
    #[schemars(range(min = 0, max = 1))]
    pub max_missing: f64,
    /// Drop rows with fewer than two distinct values.
    pub constant: bool,
}

impl Default for DropGenes {
    fn default() -> Self {
        Self { prefix: Vec::new(), names: Vec::new(), max_missing: 1.0, constant: false }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct FilterIqr {
    /// Keep rows whose interquartile range is at least this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub min: Option<f64>,
    /// Or keep those whose range is above this quantile of all the ranges. With neither option, it is 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub quantile: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct FilterAbundance {
    /// The level that a value must exceed.
    pub above: f64,
    /// The minimum fraction of the samples in which the value must exceed that level.
    #[schemars(range(min = 0, max = 1))]
    pub fraction: f64,
}

impl Default for FilterAbundance {
    fn default() -> Self {
        Self { above: 1.0, fraction: 0.4 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct FilterCounts {
    /// The reads that a gene needs, in a library of the median size, in as many samples as the smallest group has.
    #[schemars(range(min = 0))]
    pub min_count: f64,
    /// The total number of reads that a gene needs over all samples.
    #[schemars(range(min = 0))]
    pub min_total: f64,
    /// In a group of more than ten samples, only this fraction of the further samples needs those reads.
    #[schemars(range(min = 0, max = 1))]
    pub min_fraction: f64,
    /// Take the groups from the design. Otherwise all the samples are one group.
    pub use_design: bool,
}

impl Default for FilterCounts {
    fn default() -> Self {
        Self { min_count: 10.0, min_total: 15.0, min_fraction: 0.7, use_design: true }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct MapIds {
    /// Where the symbols come from.
    pub using: Using,
    /// How the rows of one gene become one.
    pub collapse: Collapse,
    /// Keep a row that has no gene, or several, under its own identifier.
    pub keep_unmapped: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Using {
    /// The CHIP file if there is one, else the built-in annotation.
    #[default]
    Auto,
    /// The input "chip".
    Chip,
    /// The built-in annotation: Entrez, Ensembl, RefSeq and UniProt identifiers, and old symbols.
    Builtin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Collapse {
    /// The sum for counts and for unlogged values of transcripts, else the row with the largest mean.
    #[default]
    Auto,
    /// The row with the largest interquartile range.
    MaxIqr,
    /// The row with the largest mean.
    MaxMean,
    /// The row that differs most between the two groups, which makes later p-values too small.
    MaxT,
    /// The mean in each sample.
    Mean,
    /// The median in each sample.
    Median,
    /// The sum in each sample.
    Sum,
    /// The largest value in each sample, as GSEA's "max probe".
    Max,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Log2 {
    /// What is added to each value first, so that 0 has a logarithm.
    #[schemars(range(min = -1e9, max = 1e9))]
    pub offset: f64,
    /// Values below this are raised to it first, as negative intensities must be after background subtraction.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1e9))]
    pub floor: Option<f64>,
}

impl Default for Log2 {
    fn default() -> Self {
        Self { offset: 1.0, floor: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct PerMillion {
    /// How library sizes are corrected.
    pub normalize: Scaling,
    /// Take logarithms to base 2.
    pub log: bool,
    /// With `log`: the reads added to each count of an average library, which reduces the noise of small counts.
    #[schemars(range(min = 0, max = 1e6))]
    pub prior_count: f64,
}

impl Default for PerMillion {
    fn default() -> Self {
        Self { normalize: Scaling::Tmm, log: false, prior_count: 2.0 }
    }
}

/// How library sizes are corrected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scaling {
    /// By the trimmed mean of M-values, so that a few abundant genes do not shift all the others.
    #[default]
    Tmm,
    /// Not at all.
    None,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CenterSamples {
    /// Take each sample's median difference from the rows' means. Unlike its plain median, that is not raised when faint
    /// proteins are missing.
    pub ratios: bool,
}
