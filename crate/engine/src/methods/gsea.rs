//! The method `gsea`: which sets gather at the top or the bottom of a ranking of all genes.

mod figures;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use setwise_report::{
    Result, Table,
    words::{count, none_of, rounded},
};

use crate::{
    methods::method::Method,
    models::{
        enrichment::{
            self, Detail, Enriched, FGSEA, Options, PMethod, Permute, Plan, RankingSource, Row, collapse, rank_for,
        },
        options::Auto,
    },
    run::{
        about::{About, Need},
        calls::Calls,
        citations::FDR,
        job::Job,
        outcome::Outcome,
    },
};

/// The cut-off that users of GSEA desktop apply to its q.
const CUSTOMARY_Q: f64 = 0.25;

/// Tests whether each set's genes are enriched at the top or the bottom of a ranking of all genes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gsea {
    /// What is randomised for the null distribution. Auto permutes samples if that is possible in at least 1,000 ways,
    /// and otherwise rotates them. It permutes genes only if you give a ranking.
    permute: Auto<Permute>,
    /// The exponent of a gene's score in its weight: 0 counts all genes alike, and higher values give more weight to
    /// the extremes.
    #[schemars(range(min = 0, max = 100))]
    weight: f64,
    /// How p is found. Auto is multilevel for genes, same_sign for samples, and pooled for rotations.
    p_method: Auto<PMethod>,
    #[serde(flatten)]
    options: Options,
    /// Mark the significant sets whose enrichment another set explains.
    collapse: bool,
    /// The false discovery rate at which a set counts as significant.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
}

impl Default for Gsea {
    fn default() -> Self {
        let (permute, p_method, options) = Default::default();
        Self { permute, weight: 1.0, p_method, options, collapse: false, alpha: 0.05 }
    }
}

impl Method for Gsea {
    const ABOUT: About = About {
        name: "gsea",
        title: "GSEA",
        question: "Which pathways are enriched at the top or the bottom of my ranking of genes?",
        needs: &[&[Need::Ranks, Need::Sets], &[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let source = RankingSource::of(job, &self.options).await?;
        let (ranked, permute) = rank_for(job, source, &mut self.options, &mut self.permute).await?;
        let plan = Plan::new(job, &ranked, &mut self.options, permute, &mut self.p_method)?;
        let sets = ranked.sets(job, &self.options).await?;
        let enriched = enrichment::test(job, &ranked, &sets, plan, &[self.weight], Detail::Full).await?;
        plan.warn_of_correlation(&mut job.notes);

        let order = enriched.by_strength();
        let (mut summary, mut table) = (summary(&enriched, &order, self.alpha), table(&enriched));
        if self.collapse {
            let rows = &enriched.runs[0].rows;
            let significant: Vec<usize> =
                order.iter().copied().filter(|&set| rows[set].p_adjusted <= self.alpha).collect();
            let parents = collapse::parents(job.runner(), &enriched, &significant).await?;
            table = with_parents(table, &sets.names, &significant, &parents);
            if !parents.is_empty() {
                let main = count(parents.iter().filter(|parent| parent.is_none()).count(), "main set");
                summary += &format!(" The {} by adjusted p reduce to {main}.", count(parents.len(), "significant set"));
            }
        }
        let mut outcome = Outcome::new(summary);
        outcome.table(table.select(&order));
        outcome.table(ranked.table());
        outcome.calls = Some(Calls {
            noun: "set",
            names: sets.names.clone(),
            effects: Some(("NES".into(), enriched.runs[0].rows.iter().map(|row| row.nes).collect())),
            p: enriched.runs[0].p_values(),
            p_adjusted: (0..sets.len()).map(|set| enriched.fdr(set)).collect(),
            is_called: (0..sets.len()).map(|set| enriched.fdr(set) <= self.alpha).collect(),
        });
        self.describe(&mut outcome, &enriched);
        figures::add(&mut outcome, enriched, order, self.alpha);
        Ok(outcome)
    }

    fn presets() -> Vec<(&'static str, Value)> {
        let paper = |permute: &str, p_method: &str| {
            json!({
                "ranking": "limma",
                "ranking_options": { "trend": true },
                "score": "signed_p",
                "permute": permute,
                "p_method": p_method,
            })
        };
        vec![
            ("GSEA desktop", json!({ "ranking": "signal_to_noise", "permute": "samples", "p_method": "same_sign" })),
            ("GSEA desktop, preranked", json!({ "permute": "genes", "p_method": "same_sign", "share_null": false })),
            ("Candia and Ferrucci, permuting genes", paper("genes", "same_sign")),
            ("Candia and Ferrucci, permuting samples", paper("samples", "absolute")),
        ]
    }
}

impl Gsea {
    fn describe(&self, outcome: &mut Outcome, enriched: &Enriched) {
        enriched.ranked.describe(outcome);
        enriched.plan.describe(outcome, enriched.sets.len(), &format!("weight {}", self.weight));
        match enriched.plan.permute {
            Permute::Genes | Permute::Rotations => {
                outcome.methods(format!("They were adjusted for multiple testing ({FDR})."), &[FDR])
            }
            Permute::Samples => {
                outcome.methods("The false discovery rate was estimated from the normalised null scores.", &[]);
            }
        }
        if self.collapse {
            let sentence = format!("Redundant sets with adjusted p <= {} were collapsed ({FGSEA}).", self.alpha);
            outcome.methods(sentence, &[FGSEA]);
        }
    }
}

/// The table `sets` in the sets' own order, with the false discovery rate that leads before the other.
fn table(enriched: &Enriched) -> Table {
    let (sets, rows) = (&enriched.sets, &enriched.runs[0].rows);
    type Reading = fn(&Row) -> f64;
    let mut columns: [(&str, Reading); 7] = [
        ("es", |row| row.peak.score),
        ("nes", |row| row.nes),
        ("p", |row| row.p),
        ("p_adjusted", |row| row.p_adjusted),
        ("fdr_q", |row| row.fdr_q),
        ("fwer", |row| row.fwer),
        ("log2_error", |row| row.log2_error),
    ];
    if enriched.plan.permute == Permute::Samples {
        columns.swap(3, 4);
    }
    let table = Table::new("sets", "Enrichment of each set").text("set", &sets.names).counts("size", sets.sizes());
    let table = columns.into_iter().fold(table, |table, (name, value)| table.numbers(name, rows.iter().map(value)));
    let rank = |(row, positions): (&Row, &[u32])| row.peak.rank(positions).map_or(f64::NAN, f64::from);
    table
        .numbers("rank_at_max", rows.iter().zip(sets.members.iter()).map(rank))
        .text("leading_edge", (0..sets.len()).map(|set| enriched.leading_genes(set)))
}

fn with_parents(table: Table, names: &[String], significant: &[usize], parents: &[Option<usize>]) -> Table {
    let (mut main, mut parent_names) = (vec![None; names.len()], vec![None; names.len()]);
    for (&set, parent) in significant.iter().zip(parents) {
        main[set] = Some(parent.is_none().to_string());
        parent_names[set] = parent.map(|parent| &names[significant[parent]]);
    }
    table.optional_text("main", main).optional_text("parent", parent_names)
}

fn summary(enriched: &Enriched, order: &[usize], alpha: f64) -> String {
    let rows = &enriched.runs[0].rows;
    let within = |level: f64| order.iter().copied().filter(|&set| enriched.fdr(set) <= level).collect::<Vec<_>>();
    let (called, tested) = (within(alpha), count(rows.len(), "set"));
    let null = enriched.plan.permute.describe();
    let rate = format!(
        "at a false discovery rate of {}% ({null}){}",
        rounded(100.0 * alpha),
        enriched.plan.scope(&enriched.ranked)
    );
    let customary = match within(CUSTOMARY_Q).len() {
        more if more > called.len() && enriched.plan.permute == Permute::Samples => {
            format!(" GSEA's usual cut-off of 25% gives {}.", count(more, "set"))
        }
        _ => String::new(),
    };
    let finding = enriched.finding(called.iter().map(|&set| (set, rows[set].peak.score)), &rate);
    finding.unwrap_or_else(|| format!("{} is enriched {rate}.", none_of(&tested))) + &customary
}
