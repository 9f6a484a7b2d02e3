//! The methods `ucell` and `aucell`: a score for each set in each cell, and a test on the subjects' mean scores.

mod describe;

use std::{marker::PhantomData, rc::Rc};

use describe::described;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::{Columns, Expression, SheetColumn};
use setwise_report::{
    Result, Scope, Table, Values,
    figure::Figure,
    words::{count, grouped},
};
use setwise_stats::top_ranks::Statistic;

use super::scoring::groups;
use crate::{
    methods::method::Method,
    models::{
        cells::{
            Cells,
            figures::{ScoredCells, most_distinctive},
            pools::{self, Replicates},
            scores::{Rule, score},
        },
        differential::{Calling, Tested, figures::volcano, limma, means},
        options::{Auto, SizeOptions},
    },
    plots::{Unit, profiles::by_design},
    run::{
        about::{About, Need},
        citations::{Citation, FDR, LIMMA},
        job::Job,
        outcome::Outcome,
    },
    study::{
        cohort::{Cohort, sheet_column},
        design::Tests,
        inputs::Study,
        sets::{Limits, Sets, indices_among},
        signs::{Joining, Signs, WeightUse},
    },
};

/// For the figures of another method's result, at least so many of its sets are scored in each cell,
const FEWEST_ILLUSTRATED: usize = 50;
/// and as many more as give so many scores.
const ILLUSTRATING_SCORES: usize = 10_000_000;
/// A table reaches the page through four copies, so a browser makes none with more scores than this.
const MOST_TABULATED: usize = 20_000_000;

/// One of the two scores.
pub(crate) trait Kind: 'static {
    const ABOUT: About;
    const STATISTIC: Statistic;
    const CITATION: Citation;
}

pub(crate) struct Ucell;

impl Kind for Ucell {
    const ABOUT: About = About {
        name: "ucell",
        title: "UCell",
        question: "Which pathways are active in each cell?",
        needs: &[&[Need::Cells, Need::Sets]],
        uses: &[Need::Variable],
    };
    const STATISTIC: Statistic = Statistic::U;
    const CITATION: Citation = Citation {
        short: "Andreatta and Carmona 2021",
        reference: "Andreatta M, Carmona SJ (2021). UCell: robust and scalable single-cell gene signature scoring. \
                    Computational and Structural Biotechnology Journal 19, 3796-3798.",
    };
}

pub(crate) struct Aucell;

impl Kind for Aucell {
    const ABOUT: About = About {
        name: "aucell",
        title: "AUCell",
        question: "Which pathways are among each cell's top genes?",
        ..Ucell::ABOUT
    };
    const STATISTIC: Statistic = Statistic::Area;
    const CITATION: Citation = Citation {
        short: "Aibar et al. 2017",
        reference: "Aibar S, González-Blas CB, Moerman T, et al. (2017). SCENIC: single-cell regulatory network \
                    inference and clustering. Nature Methods 14, 1083-1086.",
    };
}

/// Scores each cell from the ranks of its own genes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, bound = "")]
#[schemars(bound = "K: Kind", rename = "CellScores")]
pub(crate) struct CellScores<K: Kind> {
    /// Only genes with a better rank than this contribute to the score. By default it is 1,500 for ucell, and a
    /// twentieth of the genes for aucell.
    #[schemars(range(min = 2))]
    max_rank: Auto<usize>,
    #[serde(flatten)]
    sizes: SizeOptions<5, 500>,
    #[serde(flatten)]
    calling: Calling,
    /// A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means.
    summarize_by: Option<String>,
    #[serde(flatten)]
    joining: Joining,
    #[serde(skip)]
    kind: PhantomData<K>,
}

impl<K: Kind> Default for CellScores<K> {
    fn default() -> Self {
        Self {
            max_rank: Auto::Auto,
            sizes: SizeOptions::default(),
            calling: Calling::default(),
            summarize_by: None,
            joining: Joining::default(),
            kind: PhantomData,
        }
    }
}

/// Every set's score in every cell, selected or not.
struct Scored {
    cells: Cells,
    sets: Rc<Sets>,
    scores: Rc<Expression>,
}

impl<K: Kind> Method for CellScores<K> {
    const ABOUT: About = K::ABOUT;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let Scored { cells, sets, scores } = self.scored(job, None).await?;
        let noun = cells.names.columns.noun();
        let scored = format!("{} in each of {}", count(sets.len(), "set"), count(cells.selected.len(), noun));
        let mut outcome = match pools::replicates(job, &cells)? {
            None => Outcome::new(format!("Scored {scored}.")),
            Some(Replicates::Pools(pools)) => {
                let means = pools.means(&scores, &cells.names, &mut job.notes)?;
                job.design_taken.clone_from(&means.settled);
                self.tested(job, &means, &sets, "pool's mean score")?
            }
            Some(Replicates::Columns) => {
                self.tested(job, &cells.of_selected(&scores), &sets, &format!("{noun}'s score"))?
            }
            Some(Replicates::Lacking(reason)) => described(job, &cells.of_selected(&scores), &sets, &reason)?,
        };
        let genes = count(cells.names.expression.genes.len(), "gene");
        let max_rank = grouped(self.max_rank.given().unwrap_or_default());
        let sentence =
            format!("{} ({}) scored {scored}, from the top {max_rank} of {genes}.", K::ABOUT.title, K::CITATION);
        outcome.methods_first(&sentence, K::CITATION);
        Ok(outcome)
    }

    async fn finish(&mut self, job: &mut Job<'_>, outcome: &mut Outcome) -> Result<()> {
        let Scored { cells, scores, .. } = self.scored(job, None).await?;
        let scores = cells.of_selected(&scores);
        let size = scores.expression.stored().len();
        let is_tabulated = size <= MOST_TABULATED || job.host.memory_limit().is_none();
        if let Some(name) = &self.summarize_by {
            outcome.table(groups::table(&scores, sheet_column(&scores.sheet, name)?)?);
        } else if !is_tabulated {
            let all = || std::iter::repeat_n(Some("all".into()), scores.sheet.samples.len()).collect();
            let column = scores.sheet.cell_types().cloned();
            let column = column.unwrap_or_else(|| SheetColumn { name: "group".into(), values: all() });
            outcome.table(groups::table(&scores, &column)?);
        }
        self.add_figures(&cells, scores.clone(), outcome);
        let noun = scores.columns.noun();
        if is_tabulated {
            let title = format!("Each set's score in each {noun}");
            outcome.table(Table { title, ..crate::models::scores::table("scores", &scores.expression) });
        } else {
            job.notes.warn(format!(
                "The table of each {noun}'s scores was left out: it would have {} values, and a browser has room for {}. \
                 The other tables and the figures use them all. To get it, use fewer sets, or save the recipe and run \
                 `setwise run recipe.json --out results`.",
                grouped(size),
                grouped(MOST_TABULATED),
            ));
        }
        Ok(())
    }
}

impl<K: Kind> CellScores<K> {
    /// With these limits of size and this false discovery rate, in place of another method.
    pub fn like(limits: Limits, alpha: f64, joining: Joining) -> Self {
        let sizes = SizeOptions { min_size: limits.min, max_size: Some(limits.max) };
        Self { sizes, calling: Calling::at(alpha), joining, ..Self::default() }
    }

    /// Adds the figures of single cells to another method's `outcome`, for its leading sets.
    pub async fn illustrate(&mut self, job: &mut Job<'_>, outcome: &mut Outcome) -> Result<()> {
        let mut leading = leading_sets(outcome);
        let mut fork = job.fork();
        fork.recipe.prepare.retain(|step| step.as_selection().is_some());
        let cells = fork.raw_cohort(&Study { is_outline: true, ..job.study() }).await?.sheet.samples.len();
        leading.truncate(FEWEST_ILLUSTRATED.max(ILLUSTRATING_SCORES / cells));
        leading.sort();
        match self.scored(&mut fork, Some(&leading)).await {
            Ok(Scored { cells, scores, .. }) => {
                self.add_figures(&cells, cells.of_selected(&scores), outcome);
                let sentence =
                    format!("For figures only, each cell was scored by {} ({}).", K::ABOUT.title, K::CITATION);
                outcome.methods(sentence, &[K::CITATION]);
            }
            Err(error) if job.host.is_cancelled() => return Err(error),
            Err(error) => job.notes.info(format!("There are no figures of single cells. {}", error.cause)),
        }
        Ok(())
    }

    /// The scores of all sets, or of the `wanted` ones.
    async fn scored(&mut self, job: &mut Job<'_>, wanted: Option<&[String]>) -> Result<Scored> {
        let cells = job.cells().await?;
        let genes = &cells.names.expression.genes;
        let rule = Rule::new(K::STATISTIC, self.max_rank.given(), genes.len())?;
        self.max_rank = Auto::Given(rule.max_rank);
        let limits = self.sizes.limits();
        let limits = Limits::new(limits.min, limits.max.min(rule.largest_set()));
        let signs = self.joining.with(WeightUse::Signs);
        let make =
            async |job: &mut Job<'_>,
                   (cells, rule, limits, signs, wanted): (&Cells, Rule, Limits, Signs, Option<&[String]>)| {
                let mut sets = job.signed_sets(&cells.names.expression.genes, limits, signs).await?;
                if let Some(wanted) = wanted {
                    sets = sets.select(&indices_among(&sets.names, wanted).flatten().collect::<Vec<_>>());
                }
                let scores = score(job, cells, rule, &sets).await?;
                Ok((Rc::new(sets), Rc::new(scores)))
            };
        let scored = job.computed("scores of cells", (&cells, rule, limits, signs, wanted), make).await?;
        let (sets, scores) = Rc::unwrap_or_clone(scored);
        Ok(Scored { cells, sets, scores })
    }

    /// limma on `scores`, each of which is one `unit`.
    fn tested(&self, job: &mut Job<'_>, scores: &Cohort, sets: &Sets, unit: &str) -> Result<Outcome> {
        let design = scores.design_for(Tests::Joint, &mut job.notes)?;
        let effects = limma::test(&scores.expression, &design, false, &mut job.notes)?;
        let tested = Rc::new(Tested::new(Unit::Set, sets.names.clone(), &design, effects, self.calling));
        let mut outcome = Outcome::new(tested.summary());
        outcome.table(tested.table(|table| table.counts("size", sets.sizes())));
        outcome.calls = Some(tested.calls());
        means::add(&mut outcome, &tested, tested.called(), &design, &scores.expression);
        outcome.methods(limma::methods("set's score", &design, false), &[LIMMA]);
        outcome.methods(self.calling.methods(), &[FDR]);
        if !tested.is_joint() {
            outcome.figure(("volcano", "Volcano", Scope::Overview), &tested, |tested, picker| volcano(tested, picker));
        }
        let caption = format!("Each sample here is one {unit}.");
        let leading = tested.order[0];
        outcome.figure(("set_by_group", "Scores by group", Scope::Set), scores, move |scores, picker| {
            let set = picker.set(&scores.expression.genes, leading);
            let (chart, key) = by_design(scores, &scores.expression.row(set), &label::<K>(), picker);
            Figure::new(&scores.expression.genes[set], format!("{caption} {key}"), chart)
        });
        Ok(outcome)
    }

    fn add_figures(&self, cells: &Cells, scores: Cohort, outcome: &mut Outcome) {
        if scores.columns == Columns::Samples || scores.expression.genes.is_empty() {
            return;
        }
        let for_each = scores.spec.as_ref().and_then(|spec| spec.for_each.as_ref());
        let named = self.summarize_by.as_ref().or(for_each).and_then(|name| sheet_column(&scores.sheet, name).ok());
        let cell_type = named.or_else(|| scores.sheet.cell_types());
        let mut order: Vec<usize> = indices_among(&scores.expression.genes, &leading_sets(outcome)).flatten().collect();
        if order.is_empty() {
            order = most_distinctive(&scores, cell_type);
        }
        let cell_type = cell_type.map(|column| column.name.clone());
        let embedding = cells.embedding.as_ref().map(|embedding| embedding.select(&cells.selected));
        ScoredCells { scores, embedding, label: label::<K>(), order, cell_type }.add_figures(outcome);
    }
}

fn label<K: Kind>() -> String {
    format!("{} score", K::ABOUT.title)
}

/// The sets of the table `sets`, by their least p in any comparison, or else as they stand.
fn leading_sets(outcome: &Outcome) -> Vec<String> {
    let table = outcome.report.tables.iter().find(|table| table.name == "sets");
    let Some((Values::Text(names), Values::Numbers(p))) =
        table.and_then(|table| table.values("set").zip(table.values("p")))
    else {
        return Vec::new();
    };
    let mut rows: Vec<usize> = (0..p.len()).collect();
    rows.sort_by(|&a, &b| p[a].min(1.0).total_cmp(&p[b].min(1.0)));
    let mut seen = rustc_hash::FxHashSet::default();
    rows.into_iter().filter_map(|row| names[row].as_ref()).filter(|&name| seen.insert(name)).cloned().collect()
}
