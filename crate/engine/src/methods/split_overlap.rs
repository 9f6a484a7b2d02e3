//! The method `split_overlap`: which of two significant, overlapping sets is responsible, found by testing their shared
//! and private genes apart (Jiang and Gentleman 2007). It costs about two runs of `set_test`.

mod figure;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Notes, Result, Scope, Table,
    words::{count, grouped},
};
use setwise_stats::overlap::{Overlap, Overlaps};

use super::set_test::{self, Tails, TestOptions, TestedSets};
use crate::{
    methods::method::Method,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::sets::Sets,
};

const PARTS: [&str; 3] = ["only_a", "shared", "only_b"];

/// Tests the genes that two sets share, and those that each has alone.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SplitOverlap {
    /// A set, or a part of a pair, is significant if its one-sided p is at most this.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// Pair only sets that share at least this many genes.
    #[schemars(range(min = 1))]
    min_shared: usize,
    /// Split at most this many pairs, the most alike first.
    #[schemars(range(min = 1, max = 10_000))]
    max_pairs: usize,
    /// Split exactly these pairs of sets, significant or not: [["A", "B"], ...].
    pairs: Option<Vec<[String; 2]>>,
    #[serde(flatten)]
    test: TestOptions,
}

impl Default for SplitOverlap {
    fn default() -> Self {
        Self { alpha: 0.01, min_shared: 10, max_pairs: 200, pairs: None, test: TestOptions::default() }
    }
}

/// Two sets, with their parts in the order of [`PARTS`].
struct Split {
    sets: [usize; 2],
    parts: [Part; 3],
    verdict: &'static str,
}

struct Part {
    genes: Vec<u32>,
    statistic: f64,
    tails: Tails,
}

impl Method for SplitOverlap {
    const ABOUT: About = About {
        name: "split_overlap",
        title: "Splitting overlapping sets",
        question: "Which of two overlapping sets carries the signal?",
        needs: &[&[Need::LogExpression, Need::Variable, Need::Sets]],
        uses: &[Need::Cytobands],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        if self.test.permutations == 0 {
            return Err(Error::new("The parts of a pair are judged by permutation.", "Set permutations above 0."));
        }
        let tested = TestedSets::new(job, self.test, crate::study::signs::Signs::SPLIT).await?;
        let aliases = aliases(&tested.sets);
        let pairs = match &self.pairs {
            Some(named) => named_pairs(&tested.sets, named)?,
            None => self.find_pairs(&tested, &aliases, &mut job.notes),
        };
        let mut splits: Vec<Split> = pairs.into_iter().map(|pair| Split::new(&tested.sets, pair)).collect();
        test_parts(job, &tested, &mut splits).await?;
        splits.iter_mut().for_each(|split| split.verdict = split.judge(&tested, self.alpha));

        let mut outcome = Outcome::new(self.summary(&tested.sets, &splits));
        if splits.is_empty() {
            job.notes.info(&outcome.report.summary);
        } else {
            job.notes.info(
                "The parts were chosen after seeing the data. Use their p-values to explain a finding, not as \
                 evidence for a new one.",
            );
        }
        outcome.table(pairs_table(&tested.sets, &splits));
        outcome.table(parts_table(&tested, &splits));
        let others = |set: usize| {
            let others = aliases[set].iter().filter(|&&other| other != set).map(|&other| &*tested.sets.names[other]);
            (aliases[set].len() > 1).then(|| others.collect::<Vec<_>>().join(","))
        };
        outcome.table(tested.table(|table| table.optional_text("same_as", (0..aliases.len()).map(others))));
        outcome.table(tested.genes.table());
        let data = (Rc::clone(&tested), Rc::new(splits));
        outcome.figure(("split", "Shared and private genes", Scope::Set), &data, |(tested, splits), picker| {
            figure::split(tested, splits, picker)
        });
        set_test::figures::add(&mut outcome, &tested);
        tested.describe(&mut outcome);
        let (pairs, alpha) = (count(data.1.len(), "pair"), self.alpha);
        outcome.methods(
            format!(
                "In {pairs} of overlapping sets, the shared and the unique genes were tested separately with the same \
                 permutations; a part was called significant at a one-sided p of {alpha}, in the direction of its \
                 set."
            ),
            &[],
        );
        Ok(outcome)
    }
}

impl SplitOverlap {
    fn find_pairs(&self, tested: &TestedSets, aliases: &[Rc<[usize]>], notes: &mut Notes) -> Vec<[usize; 2]> {
        let is_significant = |set: usize| tested.tails[set].lower.min(tested.tails[set].upper) <= self.alpha;
        let mut chosen = tested.sets.by_name();
        chosen.retain(|&set| aliases[set][0] == set && is_significant(set));
        let overlaps = Overlaps::new(&tested.sets.select(&chosen).members);
        let mut pairs: Vec<Overlap> = overlaps.iter().filter(|pair| pair.shared as usize >= self.min_shared).collect();
        pairs.sort_by(|a, b| b.jaccard().total_cmp(&a.jaccard()));
        if pairs.len() > self.max_pairs {
            notes.info(format!(
                "Split the {} most alike of {}, leaving {}. Raise max_pairs for more.",
                grouped(self.max_pairs),
                count(pairs.len(), "pair"),
                grouped(pairs.len() - self.max_pairs)
            ));
        }
        pairs.iter().take(self.max_pairs).map(|overlap| overlap.pair.map(|index| chosen[index])).collect()
    }

    fn summary(&self, sets: &Sets, splits: &[Split]) -> String {
        match splits {
            [] if self.pairs.is_some() => "The list of pairs is empty, so there is nothing to split.".into(),
            [] => format!(
                "No two sets that are significant at {} share {} or more, so there is nothing to split.",
                self.alpha,
                count(self.min_shared, "gene")
            ),
            [only] => only.explain(sets),
            [first, ..] => {
                let with = |verdicts: &[&str]| {
                    grouped(splits.iter().filter(|split| verdicts.contains(&split.verdict)).count())
                };
                format!(
                    "Of {}, one set carries the signal in {}, both in {} and the shared genes in {}; {} cannot be \
                     resolved. {}",
                    count(splits.len(), "overlapping pair"),
                    with(&["a", "b"]),
                    with(&["both"]),
                    with(&["shared"]),
                    with(&["aliased", "unresolved"]),
                    first.explain(sets)
                )
            }
        }
    }
}

impl Split {
    fn new(all: &Sets, sets: [usize; 2]) -> Self {
        let [a, b] = sets.map(|set| all.members.get(set));
        let [in_a, in_b] = [a, b].map(|genes| genes.iter().collect::<FxHashSet<_>>());
        let (shared, only_a) = a.iter().partition(|gene| in_b.contains(gene));
        let only_b = b.iter().copied().filter(|gene| !in_a.contains(gene)).collect();
        let parts = [only_a, shared, only_b].map(|genes| Part { genes, statistic: f64::NAN, tails: Tails::MISSING });
        Self { sets, parts, verdict: "" }
    }

    fn judge(&self, tested: &TestedSets, alpha: f64) -> &'static str {
        let holds = |part: usize| {
            let Tails { lower, upper } = self.parts[part].tails;
            alpha >= if tested.statistics[self.sets[part / 2]] >= 0.0 { upper } else { lower }
        };
        match [0, 1, 2].map(holds) {
            _ if self.parts[0].genes.is_empty() && self.parts[2].genes.is_empty() => "aliased",
            [true, _, true] => "both",
            [true, _, false] => "a",
            [false, _, true] => "b",
            [false, true, false] => "shared",
            [false, false, false] => "unresolved",
        }
    }

    /// The verdict as a sentence.
    fn explain(&self, all: &Sets) -> String {
        let [a, b] = self.sets.map(|set| &all.names[set]);
        match self.verdict {
            "aliased" => format!("{a} and {b} have the same genes in these data, so nothing can tell them apart."),
            "both" => format!("{a} and {b} each carry a signal in genes of their own."),
            "a" => format!("{a} carries a signal in genes of its own, and {b} does not."),
            "b" => format!("{b} carries a signal in genes of its own, and {a} does not."),
            "shared" => format!("The signal of {a} and {b} lies in the genes that they share."),
            _ => format!("No part of {a} and {b} is significant by itself."),
        }
    }
}

/// For each set, all those with the same members, itself included, by name.
fn aliases(sets: &Sets) -> Vec<Rc<[usize]>> {
    let mut groups: FxHashMap<Vec<u32>, Vec<usize>> = FxHashMap::default();
    for set in sets.by_name() {
        let mut members = sets.members.get(set).to_vec();
        members.sort_unstable();
        groups.entry(members).or_default().push(set);
    }
    let mut aliases = vec![Rc::default(); sets.len()];
    for group in groups.into_values().map(Rc::<[usize]>::from) {
        group.iter().for_each(|&set| aliases[set] = Rc::clone(&group));
    }
    aliases
}

fn named_pairs(sets: &Sets, named: &[[String; 2]]) -> Result<Vec<[usize; 2]>> {
    let indices = sets.find("tested set", named.as_flattened()).map_err(|error| Error {
        remedy: format!("A set outside min_size and max_size is not tested. {}", error.remedy),
        ..error
    })?;
    Ok(indices.as_chunks().0.to_vec())
}

async fn test_parts(job: &Job<'_>, tested: &TestedSets, splits: &mut [Split]) -> Result<()> {
    let parts: Vec<&mut Part> =
        splits.iter_mut().flat_map(|split| &mut split.parts).filter(|part| !part.genes.is_empty()).collect();
    let mut sets = Sets::default();
    parts.iter().for_each(|part| sets.push(String::new(), part.genes.iter().copied()));
    for (part, result) in parts.into_iter().zip(tested.test_others(job.runner(), &sets).await?) {
        (part.statistic, part.tails) = result;
    }
    Ok(())
}

fn pairs_table(sets: &Sets, splits: &[Split]) -> Table {
    let union = |split: &Split| split.parts.iter().map(|part| part.genes.len()).sum::<usize>();
    Table::new("pairs", "Each pair of overlapping sets")
        .text("set_a", splits.iter().map(|split| &sets.names[split.sets[0]]))
        .text("set_b", splits.iter().map(|split| &sets.names[split.sets[1]]))
        .counts("shared", splits.iter().map(|split| split.parts[1].genes.len()))
        .numbers("jaccard", splits.iter().map(|split| split.parts[1].genes.len() as f64 / union(split) as f64))
        .text("verdict", splits.iter().map(|split| split.verdict))
}

fn parts_table(tested: &TestedSets, splits: &[Split]) -> Table {
    let name = |side: usize| splits.iter().flat_map(move |split| [&tested.sets.names[split.sets[side]]; 3]);
    let parts = || splits.iter().flat_map(|split| &split.parts);
    let list = |part: &Part| {
        let genes: Vec<&str> = part.genes.iter().map(|&gene| &*tested.genes.names[gene as usize]).collect();
        (!genes.is_empty()).then(|| genes.join(","))
    };
    Table::new("parts", "The shared and unique genes of each pair")
        .text("set_a", name(0))
        .text("set_b", name(1))
        .text("part", splits.iter().flat_map(|_| PARTS))
        .counts("size", parts().map(|part| part.genes.len()))
        .numbers("statistic", parts().map(|part| part.statistic))
        .numbers("p_lower", parts().map(|part| part.tails.lower))
        .numbers("p_upper", parts().map(|part| part.tails.upper))
        .numbers("p", parts().map(|part| part.tails.p()))
        .optional_text("genes", parts().map(list))
}
