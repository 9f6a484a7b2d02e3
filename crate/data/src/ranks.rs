//! A ranking of genes, or a table of differential expression.

/// The rows of a ranking as the file has them: repeats, missing values (NaN) and infinities included.
///
/// At least one of the columns is there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranks {
    /// Each row's identifier, which is empty if the row has none.
    pub genes: Vec<String>,
    /// A second identifier for each row, such as a symbol beside an Ensembl ID; or nothing.
    pub other_ids: Vec<String>,
    /// The score to use as it stands: that of a two-column file, or the column that the user chose. Never a p-value.
    pub score: Option<RankColumn>,
    /// A test statistic of a kind that has a sign, such as `stat` or `t`; never `F` or `LR`.
    pub statistic: Option<RankColumn>,
    /// The log fold change.
    pub effect: Option<RankColumn>,
    /// The unadjusted p-value.
    pub p: Option<RankColumn>,
    /// The table's own adjusted p-value.
    pub p_adjusted: Option<RankColumn>,
}

impl Ranks {
    /// Whether every row is significant, as in a table that was cut down to its findings.
    pub fn is_filtered(&self) -> bool {
        let all_within = |column: &Option<RankColumn>, level: f64| {
            let values = || column.iter().flat_map(|column| &column.values);
            values().any(|&p| p <= level) && !values().any(|&p| p > level)
        };
        all_within(&self.p_adjusted, 0.1) || all_within(&self.p, 0.05)
    }
}

/// One column of a ranking.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RankColumn {
    /// Its header in the file.
    pub name: String,
    /// A value for each row.
    pub values: Vec<f64>,
}
