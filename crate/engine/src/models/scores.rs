//! The scores that turn genes by samples into sets by samples, and what they share: the choice of genes and sets.

mod activity;
mod gsva;
mod halves;
mod plage;
mod singscore;
pub(crate) mod split;
mod ssgsea;
mod zscore;

use std::rc::Rc;

pub(crate) use activity::Activity;
pub(crate) use gsva::Gsva;
use ndarray::{Array2, ArrayView2, s};
pub(crate) use plage::Plage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::{describe::Moments, membership::Membership};
pub(crate) use singscore::Singscore;
pub(crate) use ssgsea::Ssgsea;
pub(crate) use zscore::Zscore;

use self::halves::Halves;
use crate::{
    models::options::SizeOptions,
    recipe::steps::Step,
    run::{
        about::About,
        citations::Citation,
        exec::{Matrix, Runner, block_size, ranges},
        job::Job,
    },
    study::{
        cohort::Cohort,
        prepare::{self, Takes},
        sets::{Limits, Sets},
        signs::{Joining, WeightUse},
    },
};

/// One way to score. The type is its options.
pub(crate) trait Scorer: Clone + Default + Serialize + DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    const CITATION: Citation;
    /// Whether a gene is judged against its values in the other samples, so that it must vary among them.
    const COMPARES_SAMPLES: bool = true;
    /// What it does about a missing value, as a clause.
    const WITH_GAPS: &str = "each sample is scored on the genes that it has";
    /// What it uses of a member's weight. For [`WeightUse::Halves`], `compute` is given the halves as sets.
    const WEIGHTS: WeightUse;

    fn common(&self) -> Common;

    /// The part of `cohort` that is scored, with any advice on how it was prepared.
    async fn admit(&self, _job: &mut Job<'_>, cohort: &Cohort) -> Result<Cohort> {
        Ok(cohort.clone())
    }

    /// The values that it needs.
    fn takes(&self) -> Takes {
        Takes::Log
    }

    /// Settles automatic options and refuses data that they do not suit. It may drop more of `genes`.
    fn settle(&mut self, _expression: &Expression, _genes: &mut Vec<usize>, _notes: &mut Notes) -> Result<()> {
        Ok(())
    }

    /// How many numbers it holds for each stored value of the matrix, beyond that value.
    fn working_copies(&self) -> f64 {
        0.0
    }

    async fn compute(&self, runner: Runner<'_>, input: &Input<'_>, notes: &mut Notes) -> Result<Computed>;

    /// The last step, once the halves of signed sets have been combined.
    fn finish(&self, _scores: &mut Array2<f64>, _notes: &mut Notes) {}

    /// The steps that are advisable for counts, though not needed.
    fn advised_for_counts() -> Vec<Step> {
        Vec::new()
    }

    /// The options that matter, for a methods paragraph: ` with ...`, or nothing.
    fn describe(&self) -> String {
        String::new()
    }
}

/// The options of every score.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default = "Common::<MIN, MAX>::default")]
pub(crate) struct Common<const MIN: usize = 10, const MAX: usize = 500> {
    #[serde(flatten)]
    sizes: SizeOptions<MIN, MAX>,
    /// What to do about missing values.
    missing: Missing,
    #[serde(flatten)]
    pub joining: Joining,
}

impl<const MIN: usize, const MAX: usize> Common<MIN, MAX> {
    pub fn limits(self) -> Limits {
        self.sizes.limits()
    }

    /// The same choices, whatever the defaults were.
    fn chosen(self) -> Common {
        let SizeOptions { min_size, max_size } = self.sizes;
        Common { sizes: SizeOptions { min_size, max_size }, missing: self.missing, joining: self.joining }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Missing {
    /// Score each sample on the genes that it has.
    #[default]
    Skip,
    /// Drop every gene with a missing value.
    DropGenes,
    /// Refuse data with a missing value.
    Refuse,
}

/// What a scorer works on.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub expression: &'a Rc<Expression>,
    /// The rows that take part, in a set or not.
    pub genes: &'a [usize],
    /// The moments of every row of the matrix.
    pub moments: &'a [Moments],
    /// The sets, as indices in `genes`.
    pub members: &'a Membership,
    /// The sets' names, for messages.
    pub names: &'a [String],
    /// A set with fewer members than this observed in a sample has no score there.
    pub min_size: usize,
}

impl Input<'_> {
    fn samples(&self) -> usize {
        self.expression.samples.len()
    }

    /// Samples in a block, when each costs `per_gene` and `per_member` nanoseconds: whole vectors of them.
    fn block_width(&self, per_gene: f64, per_member: f64) -> usize {
        let cost = per_gene * self.genes.len() as f64 + per_member * self.members.total_size() as f64;
        let within_cache = (1 << 18) / self.genes.len();
        block_size(self.samples(), cost).min(within_cache).max(1).next_multiple_of(setwise_stats::walk::LANES)
    }

    /// Blocks of so many samples, each with all of [`Input::genes`].
    fn blocks(&self, width: usize) -> impl ExactSizeIterator<Item = Matrix> {
        ranges(self.samples(), width).map(|samples| Matrix(self.expression.span(self.genes, samples)))
    }

    /// Takes away a set's score wherever fewer than `min_size` of its members are observed.
    fn blank_unobserved(&self, scores: &mut Array2<f64>) {
        let has_gaps = |&row: &usize| self.moments[row].count < self.samples();
        if !self.genes.iter().any(has_gaps) {
            return;
        }
        for (members, mut scores) in self.members.iter().zip(scores.rows_mut()) {
            let mut observed = vec![members.len(); self.samples()];
            for row in members.iter().map(|&gene| self.genes[gene as usize]).filter(has_gaps) {
                let values = self.expression.row(row);
                observed.iter_mut().zip(&*values).for_each(|(count, value)| *count -= usize::from(value.is_nan()));
            }
            scores.iter_mut().zip(observed).filter(|pair| pair.1 < self.min_size).for_each(|pair| *pair.0 = f64::NAN);
        }
    }
}

/// One sample's ranking of [`Input::genes`], and at each rank the weight of a walk, or else the value.
type SampleRanking = Box<dyn Fn(usize) -> (Vec<u32>, Vec<f64>)>;

/// What a scorer makes.
#[derive(Default)]
pub(crate) struct Computed {
    /// Sets by samples.
    pub values: Array2<f64>,
    /// The rankings behind the scores, if they come from ranks.
    pub ranking: Option<SampleRanking>,
    /// The spread of the members' ranks, shaped as `values`.
    pub dispersion: Option<Array2<f64>>,
}

/// Collects blocks of samples into sets by samples.
struct Columns {
    values: Array2<f64>,
    filled: usize,
}

impl Columns {
    fn new(input: &Input) -> Self {
        Self { values: Array2::zeros((input.members.len(), input.samples())), filled: 0 }
    }

    #[inline(never)]
    fn push(&mut self, block: ArrayView2<f64>) {
        self.values.slice_mut(s![.., self.filled..self.filled + block.ncols()]).assign(&block);
        self.filled += block.ncols();
    }
}

/// Every set's score in every sample.
pub(crate) struct Scores {
    /// The scores as the cohort's values, with a row for each set.
    pub cohort: Cohort,
    /// The genes that took part.
    pub genes: Vec<String>,
    /// The scored sets, as indices in `genes`.
    pub sets: Sets,
    pub ranking: Option<SampleRanking>,
    pub dispersion: Option<Array2<f64>>,
    /// What a score is, for an axis.
    pub label: String,
    /// A sentence for a methods paragraph, and the work that it cites.
    pub methods: (String, Citation),
}

impl Scores {
    /// The table `scores`, or one like it under another name.
    pub fn table(&self, name: &str) -> setwise_report::Table {
        table(name, &self.cohort.expression)
    }
}

/// Sets by samples, as a table.
pub(crate) fn table(name: &str, scores: &Expression) -> setwise_report::Table {
    let table = setwise_report::Table::new(name, "Each set's score in each sample").text("set", &scores.genes);
    table.matrix(&scores.samples, scores.dense().view())
}

/// Scores the recipe's sets in every sample of `cohort`, recording automatic choices in `scorer`.
pub(crate) async fn score<S: Scorer>(scorer: &mut S, job: &mut Job<'_>, cohort: &Cohort) -> Result<Rc<Scores>> {
    let cohort = &scorer.admit(job, cohort).await?;
    let make = async |job: &mut Job<'_>, (_, mut settled, cohort): (&str, S, Cohort)| {
        let expression = &cohort.expression;
        let moments = row_moments(expression);
        let mut genes = usable_genes::<S>(expression, &moments, settled.common().missing, &mut job.notes)?;
        settled.settle(expression, &mut genes, &mut job.notes)?;
        if genes.len() < 2 {
            let cause =
                format!("Scoring needs at least two genes, but {} can be used.", ["none", "only one"][genes.len()]);
            return Err(Error::new(
                cause,
                "Check that the file holds genes in rows, with values that vary between samples.",
            ));
        }
        let names: Vec<String> = genes.iter().map(|&gene| expression.genes[gene].clone()).collect();
        let limits = settled.common().sizes.limits();
        let signs = settled.common().joining.with(S::WEIGHTS);
        let sets = job.signed_sets(&names, limits.short_of(names.len()), signs).await?;
        let (stored, scores) = (expression.stored().len() as f64, sets.len() as f64 * expression.samples.len() as f64);
        job.reserve(stored * (1.0 + settled.working_copies()) + 3.0 * scores)?;

        let input = Input {
            expression,
            genes: &genes,
            moments: &moments,
            members: &sets.members,
            names: &sets.names,
            min_size: limits.min,
        };
        let Computed { values, ranking, dispersion } = compute(&settled, job.runner(), &input, &mut job.notes).await?;
        let sentence = format!(
            "{} were scored in each of {} from {} by {} ({}){}.{}",
            count(sets.len(), "gene set"),
            count(expression.samples.len(), cohort.columns.noun()),
            count(names.len(), "gene"),
            S::ABOUT.title,
            S::CITATION,
            settled.describe(),
            describe_signs(S::WEIGHTS, &sets.members),
        );
        let values = Expression::new(sets.names.clone(), expression.samples.clone(), values);
        let cohort = cohort.with_values(values, &job.cache.new_key());
        let label =
            if S::ABOUT.title.ends_with("score") { S::ABOUT.title.into() } else { format!("{} score", S::ABOUT.title) };
        let scores =
            Scores { cohort, genes: names, sets, ranking, dispersion, label, methods: (sentence, S::CITATION) };
        Ok((Rc::new(scores), settled))
    };
    let kept = job.computed("scores", (S::ABOUT.name, scorer.clone(), cohort.without_design()), make).await?;
    *scorer = kept.1.clone();
    Ok(Rc::clone(&kept.0))
}

async fn compute<S: Scorer>(scorer: &S, runner: Runner<'_>, input: &Input<'_>, notes: &mut Notes) -> Result<Computed> {
    let halves = (S::WEIGHTS == WeightUse::Halves && input.members.has_weights()).then(|| Halves::new(input.members));
    let parts = halves.as_ref().map_or(*input, |halves| Input { members: &halves.parts, min_size: 1, ..*input });
    let mut computed = scorer.compute(runner, &parts, notes).await?;
    if let Some(halves) = halves {
        computed.values = halves.difference(computed.values.view());
        input.blank_unobserved(&mut computed.values);
    }
    scorer.finish(&mut computed.values, notes);
    Ok(computed)
}

/// A sentence for a methods paragraph, after a space; or nothing if no set has weights.
fn describe_signs(weights: WeightUse, members: &Membership) -> &'static str {
    match weights {
        _ if !members.has_weights() => "",
        WeightUse::Halves => " In a signed set, the score of the down genes was subtracted from that of the up genes.",
        WeightUse::Weights => " Each gene counted by its weight in the set.",
        _ => " In a signed set, the down genes counted against the up genes.",
    }
}

pub(crate) fn row_moments(expression: &Expression) -> Vec<Moments> {
    (0..expression.genes.len()).map(|gene| Moments::of(&expression.row(gene))).collect()
}

/// The rows that take part.
fn usable_genes<S: Scorer>(
    expression: &Expression,
    moments: &[Moments],
    missing: Missing,
    notes: &mut Notes,
) -> Result<Vec<usize>> {
    let samples = expression.samples.len();
    if S::COMPARES_SAMPLES && samples < 3 {
        return Err(Error::new(
            format!(
                "{} compares each sample with the others and needs at least 3, but the data have {}.",
                S::ABOUT.title,
                count(samples, "sample")
            ),
            "Add samples, or use ssgsea or singscore, which score each sample by itself.",
        ));
    } else if S::COMPARES_SAMPLES && samples < 10 {
        notes.warn(format!("Scores are relative to the other samples, and with only {samples} they are unstable."));
    }
    let describe = |rows: &[usize]| {
        format!("{} ({})", count(rows.len(), "gene"), listed(rows.iter().map(|&row| &expression.genes[row])))
    };
    let mut genes: Vec<usize> = (0..moments.len()).collect();
    let gapped: Vec<usize> = genes.iter().copied().filter(|&gene| moments[gene].count < samples).collect();
    match missing {
        _ if gapped.is_empty() => {}
        Missing::Skip => notes.info(format!("Values are missing for {}; {}.", describe(&gapped), S::WITH_GAPS)),
        Missing::DropGenes => {
            notes.info(format!("Dropped {} with missing values.", describe(&gapped)));
            genes.retain(|&gene| moments[gene].count == samples);
        }
        Missing::Refuse => {
            let remedy = "Fill them in, or set the option missing to skip or drop_genes.";
            return Err(Error::new(format!("Values are missing for {}.", describe(&gapped)), remedy));
        }
    }
    let constant: Vec<usize> =
        genes.extract_if(.., |&mut gene| S::COMPARES_SAMPLES && !moments[gene].varies()).collect();
    if !constant.is_empty() {
        notes.info(format!(
            "Dropped {} whose values are constant, since such genes cannot tell samples apart.",
            describe(&constant)
        ));
    }
    match genes.iter().find(|&&gene| S::COMPARES_SAMPLES && !moments[gene].variance.is_normal()) {
        Some(&gene) => Err(Error::new(
            format!("The values of {} are too large or too close together to compute with.", expression.genes[gene]),
            "Check that row of the file, or put the data on a log scale.",
        )),
        None => Ok(genes),
    }
}

/// Any of the scores, named by `method`, with its options.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case")]
pub(crate) enum AnyScorer {
    Gsva(Gsva),
    Ssgsea(Ssgsea),
    Plage(Plage),
    Zscore(Zscore),
    Singscore(Singscore),
    Activity(Activity),
}

impl AnyScorer {
    /// Brings `cohort` to the values that the scorer needs, and scores it, recording automatic choices.
    pub async fn score(&mut self, job: &mut Job<'_>, cohort: &Cohort) -> Result<Rc<Scores>> {
        async fn scaled(scorer: &mut impl Scorer, job: &mut Job<'_>, cohort: &Cohort) -> Result<Rc<Scores>> {
            let cohort = prepare::apply(job, cohort.clone(), &[], scorer.takes()).await?;
            score(scorer, job, &cohort).await
        }
        match self {
            Self::Gsva(scorer) => scaled(scorer, job, cohort).await,
            Self::Ssgsea(scorer) => scaled(scorer, job, cohort).await,
            Self::Plage(scorer) => scaled(scorer, job, cohort).await,
            Self::Zscore(scorer) => scaled(scorer, job, cohort).await,
            Self::Singscore(scorer) => scaled(scorer, job, cohort).await,
            Self::Activity(scorer) => scaled(scorer, job, cohort).await,
        }
    }
}

/// The scores of a small matrix whose every row varies, by default options and on this thread: for simulations.
pub(crate) fn score_inline<S: Scorer>(
    expression: &Rc<Expression>,
    moments: &[Moments],
    members: &Membership,
) -> Result<Array2<f64>> {
    let (mut scorer, mut notes) = (S::default(), Notes::default());
    let mut genes: Vec<usize> = (0..expression.genes.len()).collect();
    scorer.settle(expression, &mut genes, &mut notes)?;
    let input = Input { expression, genes: &genes, moments, members, names: &[], min_size: 1 };
    Runner::inline(async |runner| Ok(compute(&scorer, runner, &input, &mut notes).await?.values))
}
