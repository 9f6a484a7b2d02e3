//! What two cohorts' scores have in common, for sets and for the genes of the core sets.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Table,
    words::{count, grouped, rounded},
};
use setwise_stats::contingency::ExactTest;

use crate::{
    methods::ees::{Consensus, Group},
    run::exec::{Runner, Task, ranges},
};

/// An EES in each cohort.
pub(super) type Pair = [i32; 2];

/// A set with the same group, up or down, in both cohorts.
pub(super) struct Core {
    pub name: String,
    pub ees: Pair,
    /// The members that are ranked in both.
    pub genes: Vec<(String, Pair)>,
    pub gene_p: f64,
}

pub(super) struct Agreement {
    pub cohorts: [Consensus; 2],
    /// The sets tested in either cohort: the core ones first, and then by decreasing evidence.
    sets: Vec<(String, [Option<i32>; 2])>,
    pub core: Vec<Core>,
    /// Fisher's p for the groups of the sets tested in both.
    pub p: f64,
    pub min_links: usize,
}

impl Agreement {
    pub async fn new(runner: Runner<'_>, cohorts: [Consensus; 2], min_links: usize) -> Result<Self> {
        let mut indices: FxHashMap<&String, [Option<usize>; 2]> = FxHashMap::default();
        for (number, cohort) in cohorts.iter().enumerate() {
            for (set, name) in cohort.enriched.sets.names.iter().enumerate() {
                indices.entry(name).or_default()[number] = Some(set);
            }
        }
        let scores =
            |indices: [Option<usize>; 2]| [0, 1].map(|cohort| indices[cohort].map(|set| cohorts[cohort].ees[set]));
        let is_core = |indices| match scores(indices).map(|ees| ees.map(|ees| cohorts[0].group(ees))) {
            [Some(first), Some(second)] => first == second && first != Group::Undetermined,
            _ => false,
        };
        let mut indices: Vec<_> = indices.into_iter().collect();
        indices.sort_by_cached_key(|&(name, indices)| {
            (!is_core(indices), -scores(indices).iter().flatten().map(|ees| ees.abs()).sum::<i32>(), name)
        });
        let core = indices
            .iter()
            .take_while(|entry| is_core(entry.1))
            .filter_map(|&(name, [first, second])| Some(Core::new(&cohorts, name, [first?, second?])));
        let (core, sets) =
            (core.collect(), indices.iter().map(|&(name, indices)| (name.clone(), scores(indices))).collect());

        let mut agreement = Self { cohorts, sets, core, p: f64::NAN, min_links };
        let test = Exact(ExactTest::new(group_counts(&agreement.cohorts[0], agreement.shared())));
        let parts = test.0.parts();
        let blocks = ranges(parts.len(), 4).map(|block| parts.start + block.start..parts.start + block.end);
        agreement.p = test.0.p_from(runner.map("Testing the agreement", &test, blocks).await?.iter().sum());
        Ok(agreement)
    }

    /// The scores of the sets tested in both cohorts.
    pub fn shared(&self) -> impl Iterator<Item = Pair> + Clone {
        self.sets.iter().filter_map(|&(_, [first, second])| Some([first?, second?]))
    }

    /// How many of `pairs` have each two scores, row by row, from the most negative.
    pub fn score_counts(&self, pairs: impl Iterator<Item = Pair>) -> Vec<(Pair, usize)> {
        let most = self.cohorts[0].runs() as i32;
        let mut cells: Vec<_> =
            (-most..=most).flat_map(|first| (-most..=most).map(move |second| ([first, second], 0))).collect();
        pairs.for_each(|[first, second]| cells[((first + most) * (2 * most + 1) + second + most) as usize].1 += 1);
        cells
    }

    /// Whether each cohort's score is a consensus.
    pub fn supports(&self, pair: Pair) -> [bool; 2] {
        pair.map(|ees| self.cohorts[0].group(ees) != Group::Undetermined)
    }

    /// The genes that lead the first `sets` core sets in either cohort and have enough such links: (set, gene, scores).
    pub fn links(&self, sets: usize, least: usize) -> Vec<(usize, &str, Pair)> {
        let mut links: Vec<_> =
            self.members().filter(|link| link.0 < sets && self.supports(link.2).contains(&true)).collect();
        let mut degrees: FxHashMap<&str, usize> = FxHashMap::default();
        links.iter().for_each(|link| *degrees.entry(link.1).or_default() += 1);
        links.retain(|link| degrees[link.1] >= least);
        links
    }

    fn members(&self) -> impl Iterator<Item = (usize, &str, Pair)> {
        self.core
            .iter()
            .enumerate()
            .flat_map(|(set, core)| core.genes.iter().map(move |(gene, ees)| (set, &**gene, *ees)))
    }

    pub fn summary(&self) -> String {
        let (shared, counts) = (self.shared().count(), group_counts(&self.cohorts[0], self.shared()));
        if shared == 0 {
            return "No set could be tested in both cohorts: none has enough of its genes in each.".into();
        }
        let (tested, ranked) = (count(shared, "set"), &self.cohorts[0].enriched.ranked);
        let test = if self.p > 0.0 { format!("= {}", rounded(self.p)) } else { "< 1e-300".into() };
        let opposed = match counts[0][2] + counts[2][0] {
            0 => "They have opposite directions for none".into(),
            sets => format!("They have opposite directions for {}", count(sets, "set")),
        };
        let scope =
            self.cohorts.iter().map(|own| own.enriched.plan.scope(&own.enriched.ranked)).max().unwrap_or_default();
        let agreed = match self.core.len() {
            0 => format!("The cohorts agree on enrichment for none of the {tested} tested in both{scope}."),
            core => format!(
                "Of {tested} tested in both, the cohorts agree on {}: {} {} and {} {}{scope}.",
                grouped(core),
                grouped(counts[2][2]),
                ranked.direction(1.0),
                grouped(counts[0][0]),
                ranked.way(-1.0),
            ),
        };
        format!("{agreed} {opposed} (Fisher's exact test of association, p {test}).")
    }

    pub fn tables(&self) -> [Table; 6] {
        let ees = |cohort: usize| self.sets.iter().map(move |set| set.1[cohort].map_or(f64::NAN, f64::from));
        let sets = Table::new("sets", "Each set's EES in the two cohorts")
            .text("set", self.sets.iter().map(|set| &set.0))
            .numbers("ees_1", ees(0))
            .numbers("ees_2", ees(1))
            .text("core", (0..self.sets.len()).map(|set| (set < self.core.len()).to_string()))
            .numbers("gene_p", (0..self.sets.len()).map(|set| self.core.get(set).map_or(f64::NAN, |core| core.gene_p)));
        let (cells, counts): (Vec<Pair>, Vec<usize>) = self.score_counts(self.shared()).into_iter().unzip();
        let contingency =
            with_scores(Table::new("contingency", "Sets by their two scores"), &cells).counts("count", counts);
        let groups = Table::new("grouped", "Sets by their two groups")
            .text("group_1", (0..9).map(|cell| Group::NAMES[cell / 3]))
            .text("group_2", (0..9).map(|cell| Group::NAMES[cell % 3]))
            .counts("count", group_counts(&self.cohorts[0], self.shared()).concat());
        let test = Table::new("test", "Fisher's exact test")
            .text("table", ["grouped"])
            .counts("sets", [self.shared().count()]);
        let of_genes = |name: &str, title: &str, rows: Vec<(usize, &str, Pair)>| {
            let (sets, genes, pairs): (Vec<usize>, Vec<&str>, Vec<Pair>) = rows.into_iter().collect();
            with_scores(
                Table::new(name, title).text("set", sets.iter().map(|&set| &self.core[set].name)).text("gene", genes),
                &pairs,
            )
        };
        let genes = of_genes("genes", "The members of the core sets", self.members().collect());
        let network = of_genes(
            "network",
            "Links of core sets to their leading genes",
            self.links(self.core.len(), self.min_links),
        );
        [sets, contingency, groups, test.numbers("p", [self.p]), genes, network]
    }
}

impl Core {
    fn new(cohorts: &[Consensus; 2], name: &str, [first, second]: [usize; 2]) -> Self {
        let others: FxHashMap<&str, i32> = cohorts[1].genes(second).collect();
        let paired = |(gene, ees): (&str, i32)| Some((gene.to_owned(), [ees, *others.get(gene)?]));
        let genes: Vec<(String, Pair)> = cohorts[0].genes(first).filter_map(paired).collect();
        let gene_p = ExactTest::new(group_counts(&cohorts[0], genes.iter().map(|gene| gene.1))).p();
        Self { name: name.into(), ees: [cohorts[0].ees[first], cohorts[1].ees[second]], genes, gene_p }
    }
}

/// How many of `pairs` are in each two groups.
pub(super) fn group_counts(consensus: &Consensus, pairs: impl Iterator<Item = Pair>) -> [[usize; 3]; 3] {
    let mut counts = [[0; 3]; 3];
    pairs.for_each(|[first, second]| counts[consensus.group(first) as usize][consensus.group(second) as usize] += 1);
    counts
}

fn with_scores(table: Table, pairs: &[Pair]) -> Table {
    table
        .numbers("ees_1", pairs.iter().map(|pair| pair[0].into()))
        .numbers("ees_2", pairs.iter().map(|pair| pair[1].into()))
}

#[derive(Serialize, Deserialize)]
struct Exact(ExactTest);

impl Task for Exact {
    type Block = Range<usize>;
    type Output = f64;

    fn run(&self, parts: Range<usize>) -> f64 {
        parts.map(|part| self.0.part(part)).sum()
    }
}
