//! GOseq (Young 2010): over-representation that allows for long genes being likelier to be selected.
//!
//! Each gene is weighted by the chance of selection at its length, and a set's overlap is referred to Wallenius'
//! distribution with the odds of its mean weight. That costs a few microseconds for each set and list.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Notes, Result, Table,
    figure::{Axis, Chart, Charts, Figure, Layer, Paint},
    words::{count, grouped},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    describe::{mean, median},
    hypergeometric::Urn,
    monotone::rising_chance,
    rank::{Sorter, ties},
};

use super::{Enriched, Hit, Side, Universe, adjust};
use crate::run::{
    citations::{Citation, FDR},
    exec::{Task, block_size},
    job::Job,
    outcome::Outcome,
};

const GOSEQ: Citation = Citation {
    short: "Young et al. 2010",
    reference: "Young MD, Wakefield MJ, Smyth GK, Oshlack A (2010). Gene ontology analysis for RNA-seq: accounting for \
                selection bias. Genome Biology 11, R14.",
};

/// The fewest genes in and out of a list from which a curve is fitted.
const FEWEST_GENES: usize = 10;
const LEAST_WEIGHT: f64 = 0.001;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bias {
    /// Weight each gene by the chance of selection at its length.
    #[default]
    Length,
    /// Weight all genes alike, which gives Fisher's test.
    None,
}

impl Bias {
    /// Adds the test to the methods paragraph.
    pub fn describe(self, outcome: &mut Outcome) {
        let (test, cited) = match self {
            Self::Length => {
                (format!("Wallenius' distribution, allowing for gene length as in GOseq ({GOSEQ})"), &[GOSEQ, FDR][..])
            }
            Self::None => ("the hypergeometric distribution".into(), &[FDR][..]),
        };
        outcome.methods(
            format!("Sets were tested by {test}, and p-values were adjusted within each list ({FDR})."),
            cited,
        );
    }
}

/// Each set's test in each list. The hits, and the vectors that go with them, hold one list after another.
pub(crate) struct Goseq {
    pub enriched: Enriched,
    odds: Vec<f64>,
    p_under: Vec<f64>,
    lengths: Vec<f64>,
    /// The genes that have a length, from the shortest.
    by_length: Vec<usize>,
    weights: Vec<(Side, Vec<f64>)>,
}

impl Goseq {
    /// Tests the whole list and, if the genes have directions, each of those.
    pub async fn new(job: &mut Job<'_>, universe: &Rc<Universe>, bias: Bias) -> Result<Self> {
        let lengths = job.lengths(&universe.genes).await?;
        let by_length = by_length(&lengths, &universe.genes);
        if bias == Bias::Length && 2 * by_length.len() < lengths.len() {
            job.notes.warn(format!(
                "Only {} of the {} have a length, so little of the bias can be corrected. Give a table of gene lengths with \
                 the same kind of identifier as the data.",
                grouped(by_length.len()),
                count(lengths.len(), "gene")
            ));
        }
        let sides = if universe.calls.is_empty() { &[Side::All][..] } else { &[Side::All, Side::Up, Side::Down] };
        let (mut hits, mut odds, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for &side in sides {
            let points = by_length.iter().map(|&gene| (lengths[gene], universe.lists(side, gene)));
            let curve = if bias == Bias::Length { chances(points.collect(), side, &mut job.notes) } else { None };
            let mut each = vec![curve.as_ref().map_or(1.0, |curve| curve[curve.len().div_ceil(2) - 1]); lengths.len()];
            by_length.iter().zip(curve.into_iter().flatten()).for_each(|(&gene, chance)| each[gene] = chance);
            odds.extend(set_odds(universe, &each));
            hits.extend(universe.hits(side));
            weights.push((side, each));
        }

        let draws: Vec<_> = hits.iter().zip(&odds).map(|(hit, &odds)| (hit.urn, hit.overlap, odds)).collect();
        let blocks = draws.chunks(block_size(draws.len(), 4000.0)).map(Vec::from);
        let tails = job.runner().map("Testing each set", &Tails, blocks).await?.concat();
        hits.iter_mut().zip(&tails).for_each(|(hit, tails)| hit.ln_p = tails.0);
        hits.chunks_mut(universe.sets.len()).for_each(adjust);
        let p_under = tails.iter().map(|tails| libm::exp(tails.1)).collect();
        Ok(Self { enriched: Enriched::new(universe, hits), odds, p_under, lengths, by_length, weights })
    }

    /// A row for each set in each list.
    pub fn table(&self, name: &str) -> Table {
        let enriched = &self.enriched;
        let under_adjusted: Vec<f64> =
            self.p_under.chunks(enriched.universe.sets.len()).flat_map(benjamini_hochberg).collect();
        let ranked = |values: &[f64]| enriched.order.iter().map(|&hit| values[hit]).collect::<Vec<f64>>();
        let table = Table::new(name, "Over-representation of each set in each list");
        let table = enriched
            .counts(table.text("list", enriched.ranked().map(|hit| hit.side.name())))
            .numbers("odds", ranked(&self.odds))
            .numbers("p", enriched.ranked().map(Hit::p))
            .numbers("p_adjusted", enriched.ranked().map(|hit| hit.p_adjusted))
            .numbers("p_under", ranked(&self.p_under))
            .numbers("p_under_adjusted", ranked(&under_adjusted));
        enriched.shared_genes(table)
    }

    /// The table `weights`.
    pub fn weights_table(&self) -> Table {
        let universe = &self.enriched.universe;
        let rows = || self.weights.iter().flat_map(|(side, weights)| (0..weights.len()).map(|gene| (*side, gene)));
        Table::new("weights", "Each gene's weight in each list")
            .text("list", rows().map(|(side, _)| side.name()))
            .text("gene", rows().map(|(_, gene)| &universe.genes[gene]))
            .numbers("length", rows().map(|(_, gene)| self.lengths[gene]))
            .counts("selected", rows().map(|(side, gene)| usize::from(universe.lists(side, gene))))
            .numbers("weight", self.weights.iter().flat_map(|(_, weights)| weights).copied())
    }

    /// For each list, the share of genes selected against their length, and the fitted curve.
    pub fn length_curves(&self) -> Figure {
        const TITLE: &str = "Selection by gene length";
        const BIN: usize = 200;
        let (genes, universe) = (&self.by_length, &self.enriched.universe);
        if genes.is_empty() {
            return Figure::empty(TITLE, "No gene has a known length.");
        }
        let bins = || genes.chunks(genes.len().div_ceil((genes.len() / BIN).max(5)));
        let lengths = |genes: &[usize]| genes.iter().map(|&gene| self.lengths[gene]).collect::<Vec<f64>>();
        // The few extreme lengths are left out of the curve, or they would take up most of the panel.
        let usual = &genes[genes.len() / 200..genes.len() - genes.len() / 200];
        let panel = |(side, weights): &(Side, Vec<f64>)| {
            let shares = bins().map(|bin| mean(bin.iter().map(|&gene| f64::from(universe.lists(*side, gene)))));
            let curve = Layer::line(lengths(usual), usual.iter().map(|&gene| weights[gene])).weight(1.5);
            Chart::new(Axis::log("Gene length (bases)"), Axis::linear("Share selected").including(0.0))
                .title(format!("List: {}", side.name()))
                .layer(Layer::points(bins().map(|bin| median(lengths(bin))), shares).colours(Paint::MUTED))
                .layers(weights.iter().any(|&weight| weight != 1.0).then_some(curve))
        };
        let caption = "Each point is a bin of genes of similar length, and the curve gives their weights. The flatter it \
                       is, the less the correction matters.";
        Figure::new(TITLE, caption, Charts::facets(self.weights.len(), self.weights.iter().map(panel)))
    }
}

/// The genes that have a length, by that and then by name.
fn by_length(lengths: &[f64], genes: &[String]) -> Vec<usize> {
    let (mut sorter, mut order) = (Sorter::default(), Vec::new());
    for (before, run) in ties(lengths, sorter.ascending(lengths)) {
        order.extend(run.iter().map(|&gene| gene as usize));
        order[before..].sort_unstable_by_key(|&gene| &genes[gene]);
    }
    order
}

/// The chance of selection at each of the points (length, selected), which come by length; `None` if there is no curve.
fn chances(mut points: Vec<(f64, bool)>, side: Side, notes: &mut Notes) -> Option<Vec<f64>> {
    const FEWEST_LENGTHS: usize = 6;
    let listed = |points: &[(f64, bool)]| points.iter().filter(|point| point.1).count();
    let (genes, list) = (points.len(), side.name());
    let enough = listed(&points).min(genes - listed(&points)) >= FEWEST_GENES
        && points.chunk_by(|a, b| a.0 == b.0).count() >= FEWEST_LENGTHS;
    let tenth = genes.div_ceil(10);
    let curve = if !enough {
        None
    } else if listed(&points[genes - tenth - 1..]) > listed(&points[..tenth]) {
        // A gene of no length would have no reads, and could not be selected.
        points.insert(0, (0.0, false));
        rising_chance(&points).map(|mut curve| curve.split_off(1))
    } else {
        notes.info(format!(
            "In the list \"{list}\", long genes are not more likely to be selected, so a decreasing curve was fitted."
        ));
        let mirrored: Vec<_> = points.iter().rev().map(|&(length, listed)| (-length, listed)).collect();
        rising_chance(&mirrored).map(|curve| curve.into_iter().rev().collect())
    };
    let Some(curve) = curve else {
        notes.info(format!(
            "The list \"{list}\" is tested with equal weights: a curve needs {FEWEST_LENGTHS} distinct lengths, and \
             {FEWEST_GENES} genes with a length both in the list and out of it."
        ));
        return None;
    };
    let lift = LEAST_WEIGHT - curve.iter().copied().fold(LEAST_WEIGHT, f64::min);
    Some(curve.iter().map(|chance| chance + lift).collect())
}

/// Each set's mean weight over that of the other genes that count.
fn set_odds(universe: &Universe, weights: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = weights.iter().zip(&universe.counted).filter(|pair| *pair.1).map(|pair| pair.0).sum();
    let genes = universe.size();
    universe.sets.members.iter().map(move |members| {
        let (inside, others) = (members.iter().map(|&gene| weights[gene as usize]).sum::<f64>(), genes - members.len());
        if others == 0 { 1.0 } else { (inside / members.len() as f64) / ((total - inside) / others as f64) }
    })
}

#[derive(Serialize, Deserialize)]
struct Tails;

impl Task for Tails {
    /// Urns, each with its overlap and its odds.
    type Block = Vec<(Urn, usize, f64)>;
    type Output = Vec<(f64, f64)>;

    fn run(&self, draws: Self::Block) -> Self::Output {
        draws.into_iter().map(|(urn, overlap, odds)| urn.ln_biased_tails(overlap, odds)).collect()
    }
}
