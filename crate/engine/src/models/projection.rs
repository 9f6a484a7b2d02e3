//! Every sample placed, set by set, between the reference and the test group (Stamm 2019).

mod heatmaps;
mod scatters;
pub(crate) mod view;

use ndarray::Axis;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, grouped, rounded},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    axis::{Coordinates, Groups, Separation},
    describe::Moments,
    describe::standardized,
    membership::Membership,
    random::stream,
    rank::reorder,
};

use crate::{
    run::{
        citations::Citation,
        exec::{Matrix, Task, block_size, ranges},
        job::Job,
        outcome::Outcome,
    },
    study::{
        cohort::Cohort,
        design::{Contrast, Design},
        sets::Sets,
    },
};

pub(crate) const GSEPD: Citation = Citation {
    short: "Stamm et al. 2019",
    reference: "Stamm K, Tomita-Mitchell A, Bozdag S (2019). GSEPD: a Bioconductor package for RNA-seq gene set enrichment \
                and projection display. BMC Bioinformatics 20, 115.",
};

/// The clustering of one set takes time and memory in proportion to the square of the tested samples.
const MAX_TESTED: usize = 3000;

/// How the separation of the groups is judged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Clustering {
    /// A gene joins the clustering if its variance over the tested samples is above this. It suits log2 values.
    #[schemars(range(min = 0))]
    min_variance: f64,
    /// The maximum number of permutations for one set, if `exact` is off.
    #[schemars(range(min = 1, max = 1_000_000))]
    permutations: usize,
    /// Compute the p-value exactly, over all permutations. Otherwise draw permutations until the result is clear, as
    /// the paper does.
    exact: bool,
}

impl Default for Clustering {
    fn default() -> Self {
        Self { min_variance: 0.05, permutations: 400, exact: true }
    }
}

/// The projections of some sets.
pub(crate) struct Projected {
    /// Values on a log scale, whose rows are the sets' members.
    pub cohort: Cohort,
    pub sets: Sets,
    pub groups: Groups,
    pub contrast: Contrast,
    pub results: Vec<SetResult>,
    pub p_adjusted: Vec<f64>,
    /// The sets as the tables list them.
    pub order: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SetResult {
    pub placement: Coordinates,
    pub separation: Separation,
    shuffles: usize,
}

/// The design's two groups. It refuses a design that has none.
pub(crate) fn two_groups(design: &Design) -> Result<(Groups, Contrast)> {
    let Some(contrast) = design.contrast.clone().filter(|contrast| contrast.levels.is_some()) else {
        return Err(Error::new(
            "Samples are placed between two groups, but the design does not name two.",
            "Give a sample sheet, and a design with \"variable\", \"test\" and \"reference\".",
        ));
    };
    if design.samples.len() > MAX_TESTED {
        return Err(Error::new(
            format!(
                "The two groups have {}, and at most {} can be clustered.",
                count(design.samples.len(), "sample"),
                grouped(MAX_TESTED)
            ),
            "Label only some samples of each group. All the others are still placed.",
        ));
    }
    let is_test = design.variable().iter().map(|&value| value == 1.0).collect();
    Ok((Groups { members: design.samples.clone(), is_test, blocks: design.model.blocks.clone() }, contrast))
}

/// Whether a gene can be standardised: it varies, and has a value in every sample.
pub(crate) fn is_usable(values: &Expression, gene: usize) -> bool {
    let moments = Moments::of(&values.row(gene));
    moments.varies() && moments.variance.is_normal() && moments.count == values.samples.len()
}

impl Clustering {
    /// Projects `sets`, whose members are usable rows of `cohort`.
    pub async fn project(self, job: &mut Job<'_>, cohort: Cohort, design: &Design, sets: Sets) -> Result<Projected> {
        let ((groups, contrast), values) = (two_groups(design)?, &cohort.expression);
        let (samples, tested) = (values.samples.len(), groups.members.len() as f64);
        job.reserve(2.0 * values.stored().len() as f64 + 12.0 * sets.len() as f64 * samples as f64)?;
        let size = sets.members.total_size() as f64 / sets.len().max(1) as f64;
        let nanoseconds = 20_000.0 + 20.0 * size * samples as f64 + tested * tested * (0.3 * size + 60.0);
        let blocks = ranges(sets.len(), block_size(sets.len(), nanoseconds)).map(|range| {
            let members: Membership = range.clone().map(|set| sets.members.get(set).iter().copied()).collect();
            let (genes, members) = members.compact();
            (range.start, Matrix(values.span(&genes, 0..samples)), members)
        });
        let task = Project { groups, options: self, seed: job.recipe.seed };
        let results: Vec<SetResult> =
            job.runner().map("Placing the samples", &task, blocks).await?.into_iter().flatten().collect();
        let (p, disagreement): (Vec<f64>, Vec<f64>) =
            results.iter().map(|result| (result.separation.p, -result.separation.v_measure)).unzip();
        let (p_adjusted, order) = (benjamini_hochberg(&p), reorder(&sets.by_p(&disagreement), &p));
        if !results.is_empty() {
            self.note_reach(&task.groups, &mut job.notes);
        }
        Ok(Projected { cohort, sets, groups: task.groups, contrast, results, p_adjusted, order })
    }

    fn note_reach(self, groups: &Groups, notes: &mut Notes) {
        let least = groups.least_p().max(if self.exact { 0.0 } else { 1.0 / (self.permutations + 1) as f64 });
        if least > 0.05 {
            notes.info(format!(
                "With so few samples or shuffles, even a perfect split has p = {}, so no set can reach 0.05. Read the \
                 V-measure instead.",
                rounded(least)
            ));
        }
        notes.info(
            "The axis is fitted to the two groups, so their alpha values differ even in random data. Only the \
             alpha values of the other samples are predictions.",
        );
    }

    /// Adds the projection to the methods paragraph.
    pub fn describe(self, outcome: &mut Outcome) {
        let shuffles = if self.exact { "all".into() } else { format!("up to {}", grouped(self.permutations)) };
        let sentence = format!(
            "For each set, genes were standardised and every sample was projected on the axis between the two groups' \
             centroids ({GSEPD}). The groups' samples were split by k-means on the genes with a variance above {}, and \
             the V-measure of clusters against groups was compared with {shuffles} shuffles of the labels.",
            self.min_variance
        );
        outcome.methods(sentence, &[GSEPD]);
    }
}

#[derive(Serialize, Deserialize)]
struct Project {
    groups: Groups,
    options: Clustering,
    seed: u64,
}

impl Project {
    /// The p-value of adaptive shuffling, and the number of shuffles. A shuffle agrees as well as the labels do with
    /// the chance `exact`, and nothing else about it matters, so that is all that is drawn.
    #[inline(never)]
    fn shuffle(&self, exact: f64, set: usize) -> (f64, usize) {
        const BATCH: usize = 100;
        const ENOUGH: usize = 20;
        let (mut random, mut drawn, mut as_good) = (stream(self.seed, "projection", &[set as u64]), 0, 0);
        while as_good < ENOUGH && drawn < self.options.permutations {
            let batch = BATCH.min(self.options.permutations - drawn);
            as_good += (0..batch).filter(|_| random.random::<f64>() < exact).count();
            drawn += batch;
        }
        ((as_good + 1) as f64 / (drawn + 1) as f64, drawn)
    }
}

impl Task for Project {
    /// The number of the first set, the values of some sets' genes, and those sets.
    type Block = (usize, Matrix, Membership);
    type Output = Vec<SetResult>;

    fn run(&self, (first, Matrix(values), sets): Self::Block) -> Vec<SetResult> {
        let tested = values.select(Axis(1), &self.groups.members);
        let varies = |row: ndarray::ArrayView1<f64>| {
            let moments = Moments::of(&row.to_vec());
            moments.varies() && moments.variance > self.options.min_variance
        };
        let clustered: Vec<bool> = tested.rows().into_iter().map(varies).collect();
        let (z, y) = (standardized(values.view()), standardized(tested.view()));
        let project = |(set, members): (usize, &[u32])| {
            let genes = || members.iter().map(|&gene| gene as usize);
            let rows: Vec<&[f64]> = genes().filter_map(|gene| z.row(gene).to_slice()).collect();
            let placement = self.groups.project(&rows, z.ncols());
            let y = y.select(Axis(0), &genes().filter(|&gene| clustered[gene]).collect::<Vec<_>>());
            let (mut separation, mut shuffles) = (self.groups.separate(y.view(), &placement.alpha), 0);
            if !self.options.exact && !separation.in_second.is_empty() {
                (separation.p, shuffles) = self.shuffle(separation.p, set);
            }
            SetResult { placement, separation, shuffles }
        };
        (first..).zip(sets.iter()).map(project).collect()
    }
}

impl Projected {
    /// The table `sets`. `extra` adds columns, in the sets' own order.
    pub fn table(&self, extra: impl FnOnce(Table) -> Table) -> Table {
        let column = |value: fn(&SetResult) -> f64| self.results.iter().map(value);
        let table = Table::new("sets", "How well each set's genes tell the two groups apart")
            .text("set", &self.sets.names)
            .counts("size", self.sets.sizes())
            .numbers("clustered", column(|result| result.separation.variables as f64))
            .numbers("distance", column(|result| result.placement.distance))
            .numbers("v_measure", column(|result| result.separation.v_measure))
            .numbers("p", column(|result| result.separation.p))
            .numbers("p_adjusted", self.p_adjusted.clone())
            .numbers("permutations", column(|result| result.shuffles as f64));
        extra(table).select(&self.order)
    }

    /// The six tables of sets by samples.
    pub fn matrices(&self) -> [Table; 6] {
        let cluster = |result: &SetResult, sample: usize| {
            let member = self.groups.members.binary_search(&sample).ok();
            member
                .and_then(|member| result.separation.in_second.get(member))
                .map_or(f64::NAN, |&second| 1.0 + f64::from(second))
        };
        let matrix = |name: &str, title: &str, value: &dyn Fn(&SetResult, usize) -> f64| {
            let table = Table::new(name, title).text("set", self.order.iter().map(|&set| &self.sets.names[set]));
            self.cohort.sheet.samples.iter().enumerate().fold(table, |table, (sample, name)| {
                table.numbers(name, self.order.iter().map(|&set| value(&self.results[set], sample)))
            })
        };
        [
            matrix("alpha", "Position from reference (0) to test (1)", &|set, sample| set.placement.alpha[sample]),
            matrix("beta", "Distance from the axis", &|set, sample| set.placement.beta[sample]),
            matrix("beta_z", "Distance from the axis, standardised", &|set, sample| set.placement.beta_z[sample]),
            matrix("gamma_reference", "Distance from the reference centroid", &|set, sample| {
                set.placement.gammas[0][sample]
            }),
            matrix("gamma_test", "Distance from the test centroid", &|set, sample| set.placement.gammas[1][sample]),
            matrix("clusters", "Each tested sample's cluster", &cluster),
        ]
    }

    /// The names of the reference and the test group.
    pub fn levels(&self) -> [&str; 2] {
        self.contrast.levels.as_ref().map_or(["reference", "test"], |(test, reference)| [reference, test])
    }
}
