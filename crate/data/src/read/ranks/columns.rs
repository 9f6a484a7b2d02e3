//! Tells from their headers which columns of a differential table hold the statistic, the effect and the p-values.

use setwise_report::{Notes, words::listed};

use crate::{
    Reading,
    table::{
        Frame,
        names::{self, Names},
    },
};

const STATISTIC: Names =
    Names("stat t statistic waldstat waldstats waldstatistic wald tstat tstatistic tvalue teststat z zscore scores");
pub(crate) const EFFECT: Names = Names(
    "log2foldchange logfc avglog2fc avglogfc log2fc logfoldchanges logfoldchange log₂foldchange log₂fc lfc log2ratio \
     logratio summarylogfc effect avgdiff estimate",
);
const FOLD_CHANGE: Names = Names("foldchange fc");
pub(crate) const P: Names = Names("pvalue pval p pvals pvalues rawp");
pub(crate) const P_ADJUSTED: Names =
    Names("padj adjpval fdr pvaladj pvalsadj padjusted padjust adjp adjpvalue adjustedpvalue qvalue qval fdrpvalue");
/// Words that make a p-value an adjusted one.
const ADJUSTED: Names = Names("adj adjust adjusted corr corrected bh fdr bonferroni holm");
/// Words that make a column something other than what the rest of its header says.
const ALTERED: Names = Names("log log2 log10 neglog10 minuslog10 abs absolute se stderr sd error rank detection");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Statistic,
    Effect,
    FoldChange,
    P,
    Adjusted,
}

const MEANINGS: [(Meaning, Names); 5] = [
    (Meaning::Statistic, STATISTIC),
    (Meaning::Effect, EFFECT),
    (Meaning::FoldChange, FOLD_CHANGE),
    (Meaning::P, P),
    (Meaning::Adjusted, P_ADJUSTED),
];

/// What a header means once the name of a comparison is set aside, as in `TvsN_pvalue` or `logFC (T vs N)`.
fn meaning(header: &str) -> Option<Meaning> {
    let found = MEANINGS.iter().filter_map(|&(meaning, names)| Some((meaning, names.at_an_end(header)?)));
    let (meaning, (name, rest)) = found.max_by_key(|(_, (name, _))| name.len())?;
    let says = |words: Names| names::words(rest).any(|word| words.has(word));
    match meaning {
        // Beside other words, T is more often the tumour.
        _ if says(ALTERED) || (name.len() == 1 && !rest.is_empty()) => None,
        Meaning::P if says(ADJUSTED) => Some(Meaning::Adjusted),
        meaning => Some(meaning),
    }
}

/// The places of the columns that a table has.
pub(crate) struct Columns {
    pub statistic: Option<usize>,
    pub effect: Option<usize>,
    /// A fold change that is not a logarithm, where there is no other effect.
    pub fold_change: Option<usize>,
    pub p: Option<usize>,
    pub p_adjusted: Option<usize>,
}

impl Columns {
    pub fn of(frame: &Frame) -> Self {
        let meanings: Vec<_> = frame.numeric_columns().map(|at| (at, meaning(&frame.header[at]))).collect();
        let only = |wanted| Reading::of(meanings.iter().filter(|(_, is)| *is == Some(wanted)).map(|&(at, _)| at)).one();
        let [statistic, effect, fold_change, p, p_adjusted] =
            MEANINGS.map(|(meaning, names)| frame.find(names).or_else(|| only(meaning)));
        // sleuth calls its effect b, which in limma is something else.
        let effect = effect.or_else(|| frame.find(Names("seb")).and(frame.find(Names("b"))));
        Self { statistic, effect, fold_change: fold_change.filter(|_| effect.is_none()), p, p_adjusted }
    }

    /// Whether headers such as these, for any number of comparisons, give both effects and p-values.
    pub fn are_differential(headers: &[String]) -> bool {
        let meanings: Vec<Meaning> = headers.iter().take(500).filter_map(|header| meaning(header)).collect();
        let has = |wanted: [Meaning; 2]| wanted.iter().any(|meaning| meanings.contains(meaning));
        has([Meaning::Effect, Meaning::FoldChange]) && has([Meaning::P, Meaning::Adjusted])
    }

    pub fn all(&self) -> impl Iterator<Item = usize> + use<> {
        [self.statistic, self.effect, self.fold_change, self.p, self.p_adjusted].into_iter().flatten()
    }

    /// Whether one of them can order the genes.
    pub fn can_rank(&self) -> bool {
        self.all().any(|column| Some(column) != self.p_adjusted)
    }

    /// Warns if the headers come again, for another comparison: `logFC`, or as R makes that distinct, `logFC.1`.
    pub fn note_repeats(&self, frame: &Frame, notes: &mut Notes) {
        let is_repeated = |&column: &usize| frame.namesakes(column).next().is_some();
        let repeated = listed(self.all().filter(is_repeated).map(|column| frame.title(column)));
        if !repeated.is_empty() {
            notes.warn(format!(
                "The table has further columns named {repeated}, as for several comparisons; the first was used. For \
                 another, set `value_column` to the number of its column."
            ));
        }
    }
}
