//! The method `ees`: the sets, and the genes in them, that are enriched whichever weight is used (the Enrichment
//! Evidence Score of Candia and Ferrucci 2024).

mod figures;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Table,
    words::{count, none_of},
};

use crate::{
    methods::method::Method,
    models::{
        enrichment::{self, Detail, Enriched, Options, PMethod, Permute, Plan, RankingSource, Weights},
        options::{Adjust, Auto},
    },
    run::{
        about::{About, Need},
        citations::{CANDIA, FDR},
        job::Job,
        outcome::Outcome,
    },
};

/// Runs GSEA with several weights, and counts for each set the runs in which it is significant.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Ees {
    /// The exponents of a gene's score in its weight: GSEA is run once with each.
    weights: Weights,
    /// How p-values are adjusted over the sets, within each run.
    adjust: Adjust,
    /// A set is significant in a run if its adjusted p is at most this.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// How many runs must agree, at least, for a consensus. With fewer weights than this, all must.
    #[schemars(range(min = 1, max = 10))]
    min_ees: usize,
    /// What is randomised for the null distribution. Auto permutes samples if that is possible in at least 1,000 ways,
    /// and otherwise rotates them. It permutes genes only if you give a ranking.
    permute: Auto<Permute>,
    /// How p is found. Auto is multilevel for genes, same_sign for samples, and pooled for rotations.
    p_method: Auto<PMethod>,
    #[serde(flatten)]
    pub(super) options: Options,
}

impl Default for Ees {
    fn default() -> Self {
        let (weights, p_method, options) = Default::default();
        Self { weights, adjust: Adjust::Bh, alpha: 0.05, min_ees: 3, permute: Auto::Auto, p_method, options }
    }
}

/// Where an EES stands against `min_ees`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Down,
    Undetermined,
    Up,
}

impl Group {
    pub const NAMES: [&str; 3] = ["down", "undetermined", "up"];
}

/// The runs of one cohort, and what they agree on.
pub(super) struct Consensus {
    pub enriched: Enriched,
    /// For each run, each set's adjusted p.
    adjusted: Vec<Vec<f64>>,
    /// Each set's score.
    pub ees: Vec<i32>,
    options: Ees,
}

impl Method for Ees {
    const ABOUT: About = About {
        name: "ees",
        title: "Enrichment Evidence Score",
        question: "Which findings are significant with every GSEA weight?",
        needs: &[&[Need::Ranks, Need::Sets], &[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        self.settle(&mut job.notes)?;
        let source = RankingSource::of(job, &self.options).await?;
        let consensus = Rc::new(self.score(job, source).await?);
        consensus.enriched.plan.warn_of_correlation(&mut job.notes);
        job.notes
            .info("The runs share one ranking, so the EES measures robustness to the weight: it is not a p-value.");
        job.reserve(20.0 * consensus.enriched.sets.members.total_size() as f64)?;

        let order = consensus.order();
        let mut outcome = Outcome::new(consensus.summary(&order));
        outcome.table(consensus.sets_table().select(&order));
        outcome.table(consensus.genes_table(&order));
        outcome.table(consensus.venn_table());
        consensus.describe(&mut outcome);
        self.describe(&mut outcome);
        figures::add(&mut outcome, consensus, order);
        Ok(outcome)
    }
}

impl Ees {
    /// Brings `min_ees` within reach of the weights.
    pub(super) fn settle(&mut self, notes: &mut setwise_report::Notes) -> Result<()> {
        let runs = self.weights.distinct()?.len();
        if self.min_ees > runs {
            notes.info(format!("With only {}, min_ees is {runs}: every run must agree.", count(runs, "weight")));
            self.min_ees = runs;
        }
        Ok(())
    }

    /// Runs GSEA on `source` with every weight, recording automatic choices.
    pub(super) async fn score(&mut self, job: &mut Job<'_>, source: RankingSource) -> Result<Consensus> {
        let (ranked, permute) = enrichment::rank_for(job, source, &mut self.options, &mut self.permute).await?;
        let plan = Plan::new(job, &ranked, &mut self.options, permute, &mut self.p_method)?;
        let sets = ranked.sets(job, &self.options).await?;
        let enriched = enrichment::test(job, &ranked, &sets, plan, self.weights.distinct()?, Detail::PValues).await?;
        let adjusted = enriched.runs.iter().map(|run| self.adjust.apply(&run.p_values())).collect();
        let mut consensus = Consensus { enriched, adjusted, ees: Vec::new(), options: self.clone() };
        let ees = |set: usize| consensus.significant_runs(set, self.alpha).map(|run| consensus.sign(run, set)).sum();
        consensus.ees = (0..sets.len()).map(ees).collect();
        Ok(consensus)
    }

    /// Adds the score to the methods paragraph.
    pub(super) fn describe(&self, outcome: &mut Outcome) {
        let (p, cited): (_, &[_]) = match self.adjust {
            Adjust::Bh => (format!("an adjusted p ({FDR})"), &[FDR, CANDIA]),
            Adjust::Bonferroni => ("a Bonferroni-adjusted p".into(), &[CANDIA]),
            Adjust::None => ("an unadjusted p".into(), &[CANDIA]),
        };
        let sentence = format!(
            "A set's Enrichment Evidence Score ({CANDIA}) summed the signs of its enrichment over the runs with {p} \
             of at most {}, and a gene's over the runs whose leading edge contained it; an absolute score of {} or \
             more counted as consensus.",
            self.alpha, self.min_ees
        );
        outcome.methods(sentence, cited);
    }
}

impl Consensus {
    /// The number of runs, which is the greatest possible EES.
    pub fn runs(&self) -> usize {
        self.adjusted.len()
    }

    pub fn group(&self, ees: i32) -> Group {
        match ees {
            _ if (ees.unsigned_abs() as usize) < self.options.min_ees => Group::Undetermined,
            ..0 => Group::Down,
            _ => Group::Up,
        }
    }

    fn sign(&self, run: usize, set: usize) -> i32 {
        let score = self.enriched.runs[run].rows[set].peak.score;
        i32::from(score > 0.0) - i32::from(score < 0.0)
    }

    fn significant_runs(&self, set: usize, alpha: f64) -> impl Iterator<Item = usize> {
        (0..self.runs()).filter(move |&run| self.adjusted[run][set] <= alpha)
    }

    /// Each member of a set with its EES there, down the ranking.
    pub fn genes(&self, set: usize) -> impl Iterator<Item = (&str, i32)> {
        let indices = self.enriched.sets.members.get(set);
        let mut scores = vec![0; indices.len()];
        for (number, run) in self.enriched.runs.iter().enumerate() {
            let leading = run.rows[set].peak.leading_members(indices.len());
            scores[leading].iter_mut().for_each(|score| *score += self.sign(number, set));
        }
        indices.iter().map(|&index| self.enriched.ranked.gene(index)).zip(scores)
    }

    /// Adds the ranking and the runs to the methods paragraph.
    pub fn describe(&self, outcome: &mut Outcome) {
        self.enriched.ranked.describe(outcome);
        self.enriched.plan.describe(outcome, self.ees.len(), &self.options.weights.describe());
    }

    /// The sets by decreasing |EES|, then by the product of their p-values, then as in the first run.
    fn order(&self) -> Vec<usize> {
        let ln_product = |set: usize| self.enriched.runs.iter().map(|run| libm::log(run.rows[set].p)).sum();
        let mut order = setwise_stats::rank::reorder(
            &self.enriched.by_strength(),
            &(0..self.ees.len()).map(ln_product).collect::<Vec<f64>>(),
        );
        order.sort_by_key(|&set| -self.ees[set].abs());
        order
    }

    fn summary(&self, order: &[usize]) -> String {
        let agreed: Vec<usize> =
            order.iter().copied().filter(|&set| self.group(self.ees[set]) != Group::Undetermined).collect();
        let under = format!(
            "under at least {} of {}{}",
            self.options.min_ees,
            count(self.runs(), "weight"),
            self.enriched.plan.scope(&self.enriched.ranked)
        );
        let found = agreed.iter().map(|&set| (set, f64::from(self.ees[set])));
        let all = agreed.iter().filter(|&&set| self.ees[set].unsigned_abs() as usize == self.runs()).count();
        match self.enriched.finding(found, &under) {
            Some(finding) if self.options.min_ees == self.runs() => finding,
            Some(finding) => format!("{finding} Every weight finds {}.", count(all, "set")),
            None => format!("{} is enriched in one direction {under}.", none_of(&count(self.ees.len(), "set"))),
        }
    }

    fn sets_table(&self) -> Table {
        let sets = &self.enriched.sets;
        let table = Table::new("sets", "The evidence on each set")
            .text("set", &sets.names)
            .counts("size", sets.sizes())
            .numbers("ees", self.ees.iter().map(|&ees| ees.into()))
            .text("group", self.ees.iter().map(|&ees| Group::NAMES[self.group(ees) as usize]));
        self.enriched.runs.iter().zip(self.options.weights.names()).fold(table, |table, (run, weight)| {
            table
                .numbers(&format!("es_{weight}"), run.rows.iter().map(|row| row.peak.score))
                .numbers(&format!("nes_{weight}"), run.rows.iter().map(|row| row.nes))
                .numbers(&format!("p_{weight}"), run.p_values())
        })
    }

    fn genes_table(&self, order: &[usize]) -> Table {
        let names = &self.enriched.sets.names;
        let rows =
            order.iter().flat_map(|&set| self.genes(set).map(move |(gene, ees)| (&names[set], gene, f64::from(ees))));
        let (sets, genes, scores): (Vec<_>, Vec<_>, Vec<_>) = rows.collect();
        Table::new("genes", "Each member's EES within its set")
            .text("set", sets)
            .text("gene", genes)
            .numbers("ees", scores)
    }

    fn venn_table(&self) -> Table {
        let (weights, mut counts) = (self.options.weights.names(), vec![0; 1 << self.runs()]);
        for set in 0..self.ees.len() {
            counts[self.significant_runs(set, self.options.alpha).map(|run| 1 << run).sum::<usize>()] += 1;
        }
        let name = |runs: usize| {
            let held: Vec<&str> =
                (0..weights.len()).filter(|run| runs >> run & 1 == 1).map(|run| &*weights[run]).collect();
            held.join(",")
        };
        Table::new("venn", "The sets significant in exactly these runs")
            .text("weights", (1..counts.len()).map(name))
            .counts("count", counts[1..].iter().copied())
    }
}
