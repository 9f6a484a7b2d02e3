//! Tells from their headers which columns of a differential table hold the statistic, the effect and the p-values.

use rustc_hash::FxHashSet;
use setwise_report::{Notes, words::listed};

use crate::{
    Reading, Setting,
    table::{
        Frame, Kind,
        names::{self, Names},
    },
};

const STATISTIC: Names = Names(
    "stat t statistic waldstat waldstats waldstatistic wald tstat tstatistic tvalue teststat teststatistic z zscore scores",
);
pub(crate) const EFFECT: Names = Names(
    "log2foldchange logfc avglog2fc avglogfc log2fc logfoldchanges logfoldchange log₂foldchange log₂fc lfc log2ratio \
     logratio lnfoldchange summarylogfc effect avgdiff estimate",
);
/// Effects whose names could be those of samples.
const OTHER_EFFECT: Names = Names("difference diff beta coef coefficient");
const FOLD_CHANGE: Names = Names("foldchange fc");
pub(crate) const P: Names = Names("pvalue pval p pvals pvalues rawp");
pub(crate) const P_ADJUSTED: Names =
    Names("padj adjpval fdr pvaladj pvalsadj padjusted padjust adjp adjpvalue adjustedpvalue qvalue qval fdrpvalue");
const LOG_P: Names =
    Names("logp log10p neglogp neglog10p logpvalue log10pvalue neglog10pvalue log10pval neglog10pval minuslog10pvalue");
/// Words that make a p-value its logarithm.
const LOGGED: Names = Names("log log10 neglog10 minuslog10 neglog");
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
    LogP,
}

const MEANINGS: [(Meaning, Names); 6] = [
    (Meaning::Statistic, STATISTIC),
    (Meaning::Effect, EFFECT),
    (Meaning::FoldChange, FOLD_CHANGE),
    (Meaning::P, P),
    (Meaning::Adjusted, P_ADJUSTED),
    (Meaning::LogP, LOG_P),
];

/// What a header means once the name of a comparison is set aside, as in `TvsN_pvalue` or `logFC (T vs N)`, and that name.
fn meaning(header: &str) -> Option<(Meaning, String)> {
    let header = without_test(header);
    let logged = names::words(&header).filter(|word| !LOGGED.has(word)).collect::<Vec<_>>().join(" ");
    if logged.len() < header.len()
        && let Some((Meaning::P, comparison)) = plain_meaning(&logged)
        && !comparison.contains("sign")
    {
        return Some((Meaning::LogP, comparison));
    }
    plain_meaning(&header)
}

fn plain_meaning(header: &str) -> Option<(Meaning, String)> {
    let meanings = MEANINGS.into_iter().chain([(Meaning::Effect, OTHER_EFFECT)]);
    let found = meanings.filter_map(|(meaning, names)| Some((meaning, names.at_an_end(header)?)));
    let (meaning, (name, rest)) = found.max_by_key(|(_, (name, _))| name.len())?;
    let says = |words: Names| names::words(rest).any(|word| words.has(word));
    let comparison = || names::words(rest).filter(|word| !ADJUSTED.has(word)).collect::<String>().to_lowercase();
    match meaning {
        // Beside other words, T is more often the tumour.
        _ if says(ALTERED) || (name.len() == 1 && !rest.is_empty() && (name != "z" || rest.len() == 1)) => None,
        Meaning::P if says(ADJUSTED) => Some((Meaning::Adjusted, comparison())),
        Meaning::LogP if says(ADJUSTED) || says(Names("signed sign")) => None,
        meaning => Some((meaning, comparison())),
    }
}

/// The words of a header, less the name of the test that Perseus puts in each: `Student's T-test Difference T_N`.
fn without_test(header: &str) -> String {
    let mut words: Vec<&str> = names::words(header.trim_start_matches("N: ")).collect();
    if let Some(start) = words.windows(4).position(|run| Names("studentsttest welchsttest").has(&run.concat())) {
        words.drain(start..start + 4);
    }
    words.join(" ")
}

/// The comparison that a column of results names, which is empty if it names none; `None` for any other column.
pub(super) fn comparison_of(header: &str) -> Option<String> {
    meaning(header).map(|(_, comparison)| comparison)
}

/// A column of numbers whose header has a meaning.
struct Known {
    index: usize,
    meaning: Meaning,
    comparison: String,
    /// Whether its header is an earlier one's, or only a counter away from that as `t.1` is.
    is_repeat: bool,
}

fn known_columns(frame: &Frame) -> Vec<Known> {
    let (mut known, mut seen) = (Vec::new(), FxHashSet::default());
    for index in frame.numeric_columns() {
        let header = frame.header[index].as_str();
        let stem = header.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix('.');
        let header = stem.filter(|stem| seen.contains(stem)).unwrap_or(header);
        let is_repeat = !seen.insert(header);
        known.extend(meaning(header).map(|(meaning, comparison)| Known { index, meaning, comparison, is_repeat }));
    }
    // An effect with a usual name is surer than one that may be something else.
    let is_doubtful = |column: &Known| OTHER_EFFECT.at_an_end(&without_test(&frame.header[column.index])).is_some();
    if known
        .iter()
        .any(|column| matches!(column.meaning, Meaning::Effect | Meaning::FoldChange) && !is_doubtful(column))
    {
        known.retain(|column| {
            column.meaning != Meaning::Effect || EFFECT.at_an_end(&frame.header[column.index]).is_some()
        });
    }
    known
}

/// The column of the `wanted` meaning in the same comparison as `chosen`: the one that names it alike, or where the
/// headers are only numbered, the one as far along among its kind.
fn counterpart(known: &[Known], chosen: &Known, wanted: Meaning) -> Option<usize> {
    let is_unnamed = |column: &Known| column.comparison.bytes().all(|byte| byte.is_ascii_digit());
    let among = |is_like: &dyn Fn(&Known) -> bool| {
        let candidates = |meaning| known.iter().filter(move |column| column.meaning == meaning && is_like(column));
        let rank = candidates(chosen.meaning).position(|column| column.index == chosen.index)?;
        let are_as_many = candidates(wanted).count() == candidates(chosen.meaning).count();
        candidates(wanted).nth(rank).filter(|_| are_as_many).map(|column| column.index)
    };
    among(&|column| column.comparison == chosen.comparison).or_else(|| among(&is_unnamed))
}

/// The candidates of the columns that a table has.
pub(crate) struct Columns {
    pub statistic: Option<usize>,
    pub effect: Option<usize>,
    /// A fold change that is not a logarithm, where there is no other effect.
    pub fold_change: Option<usize>,
    pub p: Option<usize>,
    pub p_adjusted: Option<usize>,
    /// The logarithm of the p-value, where there is no other p-value and something else gives the direction.
    pub log_p: Option<usize>,
}

impl Columns {
    /// Of several comparisons side by side, those of the one that holds the `chosen` column, or else the first.
    pub fn of(frame: &Frame, chosen: Option<usize>, notes: &mut Notes) -> Self {
        let known = known_columns(frame);
        let all = |wanted| known.iter().filter(move |column| column.meaning == wanted).map(|column| column.index);
        let chosen = known.iter().find(|column| Some(column.index) == chosen);
        let [statistic, effect, fold_change, p, p_adjusted, log_p] = MEANINGS.map(|(meaning, names)| {
            let named = frame.find(names).filter(|&column| frame.kinds[column] == Kind::Numbers);
            let usual = named.or_else(|| Reading::of(all(meaning)).one());
            let Some(chosen) = chosen else { return usual };
            let is_unnamed = |index| known.iter().any(|column| column.index == index && column.comparison.is_empty());
            let may_belong = |&index: &usize| !chosen.is_repeat && (is_unnamed(index) || is_unnamed(chosen.index));
            counterpart(&known, chosen, meaning).or(usual.filter(may_belong))
        });
        // sleuth calls its effect b, which in limma is something else.
        let effect = effect.or_else(|| frame.find(Names("seb")).and(frame.find(Names("b"))));
        let fold_change = fold_change.filter(|_| effect.is_none());
        let log_p = log_p.filter(|_| p.is_none() && effect.or(fold_change).is_some());
        let found = Self { statistic, effect, fold_change, p, p_adjusted, log_p };
        if chosen.is_none() {
            found.note_repeats(frame, notes);
        }
        found
    }

    /// Whether headers such as these, for any number of comparisons, give both effects and p-values.
    pub fn are_differential(headers: &[String]) -> bool {
        let meanings: Vec<Meaning> = headers.iter().take(500).filter_map(|header| Some(meaning(header)?.0)).collect();
        let has = |wanted: [Meaning; 2]| wanted.iter().any(|meaning| meanings.contains(meaning));
        has([Meaning::Effect, Meaning::FoldChange])
            && (has([Meaning::P, Meaning::Adjusted]) || meanings.contains(&Meaning::LogP))
    }

    pub fn all(&self) -> impl Iterator<Item = usize> + use<> {
        [self.statistic, self.effect, self.fold_change, self.p, self.p_adjusted, self.log_p].into_iter().flatten()
    }

    /// Whether one of them can order the genes.
    pub fn can_rank(&self) -> bool {
        self.all().any(|column| Some(column) != self.p_adjusted)
    }

    /// Warns if the headers come again, for another comparison: `logFC`, or as R makes that distinct, `logFC.1`.
    fn note_repeats(&self, frame: &Frame, notes: &mut Notes) {
        let is_repeated = |&column: &usize| frame.namesakes(column).next().is_some();
        let repeated = listed(self.all().filter(is_repeated).map(|column| frame.title(column)));
        if !repeated.is_empty() {
            notes.warn(format!(
                "The table has further columns named {repeated}, as for several comparisons; the first was used. For \
                 another, choose its column as the {}.",
                Setting::ValueColumn
            ));
        }
    }
}
