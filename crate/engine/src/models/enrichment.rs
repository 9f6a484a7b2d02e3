//! Gene set enrichment analysis (Subramanian 2005), as the core that several methods share.
//!
//! Genes are ranked once ([`ranking`]), a [`Plan`] settles the null, and [`test`] serves any number of weights from the
//! same null draws or relabellings. The memory is that of the sets, whatever the number of draws.

pub(crate) mod collapse;
mod estimate;
pub(crate) mod figures;
mod multilevel;
mod null;
mod options;
mod plan;
pub(crate) mod ranking;
mod second_pass;
mod weights;

use std::rc::Rc;

pub(crate) use estimate::{Detail, Row, Run};
pub(crate) use options::{Options, PMethod, Permute, RankingName, Score, SideName};
pub(crate) use plan::{Plan, rank_for};
pub(crate) use ranking::{Ranked, RankingSource};
use setwise_report::Result;
pub(crate) use weights::Weights;

use crate::{
    models::differential::signed_finding,
    run::cache::Hashed,
    run::{citations::Citation, job::Job},
    study::sets::Sets,
};

pub(crate) const GSEA: Citation = Citation {
    short: "Subramanian et al. 2005",
    reference: "Subramanian A, Tamayo P, Mootha VK, et al. (2005). Gene set enrichment analysis: a knowledge-based \
                approach for interpreting genome-wide expression profiles. PNAS 102, 15545-15550.",
};

pub(crate) const FGSEA: Citation = Citation {
    short: "Korotkevich et al. 2021",
    reference: "Korotkevich G, Sukhov V, Budin N, Shpak B, Artyomov MN, Sergushichev A (2021). Fast gene set enrichment \
                analysis. bioRxiv 060012.",
};

/// Sets tested on one ranking against one null.
#[derive(Clone)]
pub(crate) struct Enriched {
    pub ranked: Rc<Ranked>,
    /// Their members are ranks, in increasing order.
    pub sets: Rc<Sets>,
    pub plan: Plan,
    /// One for each weight.
    pub runs: Rc<Vec<Run>>,
}

/// Tests `sets`, whose members are ranks, once for each of `weights`.
pub(crate) async fn test(
    job: &mut Job<'_>,
    ranked: &Rc<Ranked>,
    sets: &Sets,
    plan: Plan,
    weights: &[f64],
    detail: Detail,
) -> Result<Enriched> {
    let in_order = |members: &[u32]| {
        let mut ranks = members.to_vec();
        ranks.sort_unstable();
        ranks
    };
    let members = sets.members.iter().map(in_order).collect();
    let sets = Sets { members, ..sets.clone() };

    let slot = format!("enrichment of {} by {:?}", ranked.input, plan.permute);
    let inputs = (&**ranked, Hashed(&sets.members), plan, weights, detail);
    let runs = job.computed(&slot, inputs, async |job, (ranked, Hashed(members), plan, weights, detail)| {
        estimate::runs(job, ranked, members, plan, weights, detail).await
    });
    let runs = runs.await?;
    Ok(Enriched { ranked: Rc::clone(ranked), sets: Rc::new(sets), plan, runs })
}

impl Enriched {
    /// The ranks of a set's leading edge in one run, the most extreme first.
    pub fn leading_edge(&self, run: usize, set: usize) -> Vec<u32> {
        self.runs[run].rows[set].peak.leading_edge(self.sets.members.get(set))
    }

    /// A set's leading edge in the first run, as a cell of a table.
    pub fn leading_genes(&self, set: usize) -> String {
        self.leading_edge(0, set).iter().map(|&rank| self.ranked.gene(rank)).collect::<Vec<_>>().join(",")
    }

    /// The sets that were `found`, from the clearest and each with its sign, in words; `None` if there are none.
    pub fn finding(&self, found: impl Iterator<Item = (usize, f64)>, criterion: &str) -> Option<String> {
        let found: Vec<(&str, f64)> = found.map(|(set, sign)| (&*self.sets.names[set], sign)).collect();
        let words = |sign: f64| (self.ranked.direction(sign), self.ranked.way(sign));
        signed_finding(&setwise_report::words::count(self.sets.len(), "set"), &found, words, criterion)
    }

    /// The sets from the clearest in the first run: by p, then by decreasing |nes|, then by name.
    pub fn by_strength(&self) -> Vec<usize> {
        let run = &self.runs[0];
        self.sets.by_significance(&run.p_values(), &run.rows.iter().map(|row| row.nes).collect::<Vec<_>>())
    }
}
