//! Tells from their headers which columns of a differential table hold the statistic, the effect and the p-values.

use rustc_hash::FxHashSet;
use setwise_report::{Notes, words::listed};

use crate::{
    Reading, Setting,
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

/// What a header means once the name of a comparison is set aside, as in `TvsN_pvalue` or `logFC (T vs N)`, and that name.
fn meaning(header: &str) -> Option<(Meaning, String)> {
    let found = MEANINGS.iter().filter_map(|&(meaning, names)| Some((meaning, names.at_an_end(header)?)));
    let (meaning, (name, rest)) = found.max_by_key(|(_, (name, _))| name.len())?;
    let says = |words: Names| names::words(rest).any(|word| words.has(word));
    let comparison = || names::words(rest).filter(|word| !ADJUSTED.has(word)).collect::<String>().to_lowercase();
    match meaning {
        // Beside other words, T is more often the tumour.
        _ if says(ALTERED) || (name.len() == 1 && !rest.is_empty()) => None,
        Meaning::P if says(ADJUSTED) => Some((Meaning::Adjusted, comparison())),
        meaning => Some((meaning, comparison())),
    }
}

/// A column of numbers whose header has a meaning.
struct Known {
    place: usize,
    meaning: Meaning,
    comparison: String,
    /// Whether its header is an earlier one's, or only a counter away from that as `t.1` is.
    is_repeat: bool,
}

fn known_columns(frame: &Frame) -> Vec<Known> {
    let (mut known, mut seen) = (Vec::new(), FxHashSet::default());
    for place in frame.numeric_columns() {
        let header = frame.header[place].as_str();
        let stem = header.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix('.');
        let header = stem.filter(|stem| seen.contains(stem)).unwrap_or(header);
        let is_repeat = !seen.insert(header);
        known.extend(meaning(header).map(|(meaning, comparison)| Known { place, meaning, comparison, is_repeat }));
    }
    known
}

/// The column of the `wanted` meaning in the same comparison as `chosen`: the one that names it alike, or where the
/// headers are only numbered, the one as far along among its kind.
fn counterpart(known: &[Known], chosen: &Known, wanted: Meaning) -> Option<usize> {
    let is_unnamed = |column: &Known| column.comparison.bytes().all(|byte| byte.is_ascii_digit());
    let among = |is_like: &dyn Fn(&Known) -> bool| {
        let places = |meaning| known.iter().filter(move |column| column.meaning == meaning && is_like(column));
        let rank = places(chosen.meaning).position(|column| column.place == chosen.place)?;
        let are_as_many = places(wanted).count() == places(chosen.meaning).count();
        places(wanted).nth(rank).filter(|_| are_as_many).map(|column| column.place)
    };
    among(&|column| column.comparison == chosen.comparison).or_else(|| among(&is_unnamed))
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
    /// Of several comparisons side by side, those of the one that holds the `chosen` column, or else the first.
    pub fn of(frame: &Frame, chosen: Option<usize>, notes: &mut Notes) -> Self {
        let known = known_columns(frame);
        let all = |wanted| known.iter().filter(move |column| column.meaning == wanted).map(|column| column.place);
        let chosen = known.iter().find(|column| Some(column.place) == chosen);
        let [statistic, effect, fold_change, p, p_adjusted] = MEANINGS.map(|(meaning, names)| {
            let usual = frame.find(names).or_else(|| Reading::of(all(meaning)).one());
            let Some(chosen) = chosen else { return usual };
            let is_unnamed = |place| known.iter().any(|column| column.place == place && column.comparison.is_empty());
            let may_belong = |&place: &usize| !chosen.is_repeat && (is_unnamed(place) || is_unnamed(chosen.place));
            counterpart(&known, chosen, meaning).or(usual.filter(may_belong))
        });
        // sleuth calls its effect b, which in limma is something else.
        let effect = effect.or_else(|| frame.find(Names("seb")).and(frame.find(Names("b"))));
        let found = Self { statistic, effect, fold_change: fold_change.filter(|_| effect.is_none()), p, p_adjusted };
        if chosen.is_none() {
            found.note_repeats(frame, notes);
        }
        found
    }

    /// Whether headers such as these, for any number of comparisons, give both effects and p-values.
    pub fn are_differential(headers: &[String]) -> bool {
        let meanings: Vec<Meaning> = headers.iter().take(500).filter_map(|header| Some(meaning(header)?.0)).collect();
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
