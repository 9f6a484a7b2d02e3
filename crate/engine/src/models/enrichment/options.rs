//! The options that every method built on GSEA has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::models::options::{Auto, SizeOptions};

/// How genes are ranked and how the null is drawn. `permute` and `p_method` are each method's own.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Options {
    /// How genes are ranked from expression: a model, or a metric of GSEA desktop. Auto is limma, but voom for
    /// counts that are not rotated.
    pub ranking: Auto<RankingName>,
    /// The ranking's own options, such as {"trend": true} for limma or {"median": true} for a metric.
    pub ranking_options: Map<String, Value>,
    /// What a model or a differential table gives each gene.
    pub score: Score,
    /// Which end of the ranking is tested. Auto is both, unless a given ranking has scores of only one sign.
    pub side: Auto<SideName>,
    /// The number of null draws.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub permutations: usize,
    /// When permuting genes, let one sample of random sets serve all sets. Without, each has its own, which is slower
    /// and gives a family-wise error rate.
    pub share_null: bool,
    /// The smallest p that the multilevel method estimates; 0 for no limit.
    #[schemars(range(min = 0, max = 1))]
    pub min_p: f64,
    #[serde(flatten)]
    pub sizes: SizeOptions<15, 500>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            ranking: Auto::Auto,
            ranking_options: Map::new(),
            score: Score::Statistic,
            side: Auto::Auto,
            permutations: 1000,
            share_null: true,
            min_p: 1e-50,
            sizes: SizeOptions::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RankingName {
    /// A linear model, for values on a log scale.
    Limma,
    /// A weighted linear model, for counts.
    Voom,
    /// A negative binomial model, for counts.
    Deseq2,
    /// The difference of two groups' means over the sum of their standard deviations.
    SignalToNoise,
    /// The difference of two groups' means over its standard error.
    TTest,
    /// The difference of two groups' means.
    Difference,
    /// The ratio of two groups' means, for unlogged values.
    Ratio,
    /// The logarithm of that ratio.
    Log2Ratio,
    /// Pearson's correlation with the variable.
    Pearson,
    /// Spearman's correlation with the variable.
    Spearman,
    /// The cosine distance from the variable.
    Cosine,
    /// The Euclidean distance from the variable.
    Euclidean,
    /// The Manhattan distance from the variable.
    Manhattan,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Score {
    /// The moderated t or the Wald statistic.
    Statistic,
    /// -log10 p, with the sign of the effect.
    SignedP,
    /// The log fold change.
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SideName {
    /// Either end.
    Both,
    /// Only the top.
    Up,
    /// Only the bottom.
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Permute {
    /// Random sets of genes. It works with few samples, but gives many false positives, because the genes of a set are
    /// correlated.
    Genes,
    /// Permuted sample labels. It keeps the correlation between genes, and needs expression.
    Samples,
    /// Rotated samples. It keeps that correlation too, and works with small groups. It needs expression, ranked by
    /// limma.
    Rotations,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PMethod {
    /// As same_sign, but it can estimate p-values far below 1 divided by the number of draws. Only for permuting genes.
    Multilevel,
    /// The share of the null scores of the same sign that are as large.
    SameSign,
    /// The share of all null scores that are as large in magnitude.
    Absolute,
    /// As same_sign, among the normalised null scores of all the sets together.
    Pooled,
}
