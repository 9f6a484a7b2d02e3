//! The method `overlap`: how redundant a collection of sets is. Its cost is the sum of what all the pairs share.

use std::{ops::Range, rc::Rc};

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Result, Scope, Table,
    figure::{ColourScale, Figure, Heatmap, Names, Paint, Side},
    words::{count, grouped, rounded},
};
use setwise_stats::{
    cluster::{Linkage, Tree},
    overlap::{Overlap, Overlaps},
    rank,
};

use crate::{
    methods::method::Method,
    models::options::{ANY_SIZE, SizeOptions},
    plots::{enrichment_map::enrichment_map, heatmap::with_tree},
    run::{
        about::{About, Need},
        exec::{Task, block_size, ranges},
        job::Job,
        outcome::Outcome,
        picker::Picker,
    },
    study::{prepare::Takes, sets::Sets},
};

const MAX_SETS: usize = 20_000;
const MAX_PAIRS: usize = 10_000_000;
/// The square tables are written for no more sets than this.
const MAX_SQUARE: usize = 1000;
/// About the memory that a row of `pairs` takes with its two names, counted in numbers.
const NUMBERS_PER_PAIR: f64 = 50.0;

/// A measure's name, its description, and its value seen from each of the two sets.
type Measure = (&'static str, &'static str, fn(&Overlap) -> [f64; 2]);

const MEASURES: [Measure; 3] = [
    ("jaccard", "Shared genes divided by the genes in either set", |overlap| [overlap.jaccard(); 2]),
    ("fraction", "Shared genes divided by the size of the row's set", Overlap::fractions),
    ("overlap", "Shared genes divided by the smaller set's size", |overlap| [overlap.coefficient(); 2]),
];

/// Counts the genes that each pair of sets shares.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SetOverlap {
    #[serde(flatten)]
    sizes: SizeOptions<1, ANY_SIZE>,
    /// List only the pairs that share at least this fraction of the smaller set.
    #[schemars(range(min = 0, max = 1))]
    min_overlap: f64,
}

impl Method for SetOverlap {
    const ABOUT: About = About {
        name: "overlap",
        title: "Set overlap",
        question: "How redundant are these sets?",
        needs: &[&[Need::Sets]],
        uses: &[Need::Universe, Need::Expression, Need::Ranks],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let (genes, cut) = universe(job).await?;
        let sets = job.sets(&genes, self.sizes.limits()).await?;
        if sets.len() > MAX_SETS {
            return Err(Error::new(
                format!("There are {}, and at most {} can be compared.", count(sets.len(), "set"), grouped(MAX_SETS)),
                "Give one collection at a time, or narrow min_size and max_size.",
            ));
        }
        let by_name = sets.select(&sets.by_name());
        let pairs = self.pairs(job, &by_name).await?;

        let mut outcome = Outcome::new(summary(&by_name, &pairs, self.min_overlap));
        outcome.table(pairs_table(&by_name, &pairs));
        if sets.len() <= MAX_SQUARE {
            for ((name, title, _), square) in MEASURES.iter().zip(squares(&sets)) {
                outcome.table(Table::new(name, title).text("set", &sets.names).matrix(&sets.names, square.view()));
            }
        } else {
            let most = grouped(MAX_SQUARE);
            job.notes.info(format!("The square tables are written for at most {most} sets, so there is only pairs."));
        }
        let data = Rc::new((most_redundant(sets.len(), &pairs), by_name));
        outcome
            .figure(("heatmap", "Heatmap", Scope::Overview), &data, |data, picker| heatmap(&data.1, &data.0, picker));
        outcome.figure(("enrichment_map", "Enrichment map", Scope::Overview), &data, |data, picker| {
            enrichment_map(&data.1, &data.0, "the sets most similar to another", |_| Paint::ACCENT.into(), picker)
        });
        let compared = count(sets.len(), "gene set");
        outcome.methods(
            format!("Each pair of {compared}{cut} was compared by its Jaccard index and overlap coefficient."),
            &[],
        );
        Ok(outcome)
    }
}

impl SetOverlap {
    async fn pairs(&self, job: &mut Job<'_>, sets: &Sets) -> Result<Vec<Overlap>> {
        let task = Pairs { overlaps: Overlaps::new(&sets.members), min_overlap: self.min_overlap };
        let blocks = ranges(sets.len(), block_size(sets.len(), 30.0 * sets.len() as f64));
        let (runner, mut pairs) = (job.runner(), Vec::new());
        let mut merge = |found: Vec<Overlap>| {
            pairs.extend(found);
            let remedy =
                "Raise min_overlap (0.5 keeps the pairs that share half of the smaller set), or use fewer sets.";
            if pairs.len() > MAX_PAIRS {
                return Err(Error::new(format!("Over {} pairs would be listed.", grouped(MAX_PAIRS)), remedy));
            }
            let reserved = job.reserve(NUMBERS_PER_PAIR * pairs.len() as f64);
            reserved.map_err(|error| Error { remedy: format!("{remedy} {}", error.remedy), ..error })
        };
        runner.stream("Comparing sets", &task, blocks.len(), &mut blocks.map(Ok), &mut merge).await?;
        Ok(pairs)
    }
}

/// The genes to which the sets are cut, and a clause that says so.
async fn universe(job: &mut Job<'_>) -> Result<(Vec<String>, String)> {
    let inputs = job.recipe.inputs.clone();
    let (genes, source) = if !inputs.universe.is_empty() {
        (job.gene_list("universe", &inputs.universe).await?, "universe")
    } else if !inputs.expression.is_empty() {
        (job.cohort(Takes::Any).await?.expression.genes.clone(), "expression matrix")
    } else if !inputs.ranks.is_empty() {
        (job.ranks("ranks", &inputs.ranks).await?.genes.clone(), "ranking")
    } else {
        return Ok((job.gene_sets("sets", &inputs.sets, &[]).await?.genes.clone(), String::new()));
    };
    job.notes.info(format!("The sets were restricted to the genes of the {source} before they were compared."));
    Ok((genes, format!(", restricted to the genes of the {source},")))
}

#[derive(Serialize, Deserialize)]
struct Pairs {
    overlaps: Overlaps,
    min_overlap: f64,
}

impl Task for Pairs {
    type Block = Range<usize>;
    type Output = Vec<Overlap>;

    fn run(&self, sets: Range<usize>) -> Vec<Overlap> {
        sets.flat_map(|set| self.overlaps.after(set)).filter(|pair| pair.coefficient() >= self.min_overlap).collect()
    }
}

fn summary(sets: &Sets, pairs: &[Overlap], min_overlap: f64) -> String {
    let (among, enough) = (count(sets.len(), "set"), format!("at least {min_overlap} of the smaller set"));
    let enough = if min_overlap > 0.0 { &enough } else { "any gene" };
    let Some(closest) = pairs.iter().rev().max_by(|a, b| a.jaccard().total_cmp(&b.jaccard())) else {
        return format!("Among {among}, no pair shares {enough}.");
    };
    format!(
        "Among {among}, {} {} {enough}. The most alike are {} and {}, with {} in common (Jaccard index {}).",
        count(pairs.len(), "pair"),
        if pairs.len() == 1 { "shares" } else { "share" },
        sets.names[closest.pair[0]],
        sets.names[closest.pair[1]],
        count(closest.shared as usize, "gene"),
        rounded(closest.jaccard())
    )
}

fn pairs_table(sets: &Sets, pairs: &[Overlap]) -> Table {
    Table::new("pairs", "Each pair of sets with genes in common")
        .text("set", pairs.iter().map(|overlap| &sets.names[overlap.pair[0]]))
        .text("other", pairs.iter().map(|overlap| &sets.names[overlap.pair[1]]))
        .counts("shared", pairs.iter().map(|overlap| overlap.shared as usize))
        .numbers("jaccard", pairs.iter().map(Overlap::jaccard))
        .numbers("fraction", pairs.iter().map(|overlap| overlap.fractions()[0]))
        .numbers("other_fraction", pairs.iter().map(|overlap| overlap.fractions()[1]))
        .numbers("overlap", pairs.iter().map(Overlap::coefficient))
}

/// Each of [`MEASURES`], sets by sets.
fn squares(sets: &Sets) -> [Array2<f64>; 3] {
    let mut squares = MEASURES.map(|_| Array2::eye(sets.len()));
    for overlap in Overlaps::new(&sets.members).iter() {
        let [a, b] = overlap.pair;
        for (square, (.., measure)) in squares.iter_mut().zip(MEASURES) {
            [square[[a, b]], square[[b, a]]] = measure(&overlap);
        }
    }
    squares
}

/// The sets, by how like their closest other set they are.
fn most_redundant(sets: usize, pairs: &[Overlap]) -> Vec<usize> {
    let mut distances = vec![1.0_f64; sets];
    for overlap in pairs {
        overlap.pair.iter().for_each(|&set| distances[set] = distances[set].min(1.0 - overlap.combined()));
    }
    rank::order(&distances)
}

fn heatmap(sets: &Sets, leading: &[usize], picker: &mut Picker) -> Figure {
    let measure = picker.choice("measure", "Measure", &MEASURES.map(|measure| measure.0), 0);
    let shown = sets.select(&leading[..picker.count("sets", "Sets shown", sets.len().min(MAX_SQUARE), 60)]);
    let squares = squares(&shown);
    let side = with_tree(Side::new(Names::sets(&shown.names)), &Tree::new(1.0 - &squares[0], Linkage::Average));
    let (name, description, _) = MEASURES[measure];
    let which = if shown.len() < sets.len() { ", among those most similar to another" } else { "" };
    let caption = format!(
        "{description}, for {}{which}. Sets are clustered by average linkage on 1 − the Jaccard index.",
        count(shown.len(), "set")
    );
    let heatmap =
        Heatmap::new(squares[measure].view(), side.clone(), side, ColourScale::sequential(name).range(0.0, 1.0));
    Figure::new("Overlap between sets", caption, heatmap)
}
