//! What each test says of each set, the verdict that follows, and the themes into which the sets fall.

use setwise_stats::{membership::Membership, overlap::Overlaps};

use super::places_in;
use crate::{differential::Tested, enrichment::Enriched};

/// Leading edges this similar belong to one theme: the enrichment map's usual cut-off.
const SAME_THEME: f64 = 0.375;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Supported,
    Suggestive,
    None,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["supported", "suggestive", "none"][self as usize]
    }
}

/// One test of one set; NaN if it was not made.
#[derive(Clone, Copy)]
pub(super) struct Test {
    /// The test's own measure of the effect, of which only the sign is compared.
    pub sign: f64,
    pub p: f64,
}

pub(super) struct Evidence {
    /// limma on the scores, with its adjusted p.
    pub scores: Test,
    /// GSEA permuting genes, with its adjusted p.
    pub genes: Test,
    pub samples: Test,
    pub camera: Test,
    pub verdict: Verdict,
    /// The set's place among those of GSEA.
    pub in_gsea: Option<usize>,
    /// The samples or pairs without any one of which the finding goes, if that was tried.
    pub hinges: Option<Vec<String>>,
    /// The best set of its theme.
    pub theme: Option<usize>,
}

impl Evidence {
    pub fn tests(&self) -> [Test; 4] {
        [self.scores, self.genes, self.samples, self.camera]
    }

    /// Whether every test that was made finds it, in one direction.
    pub fn is_unanimous(&self, alpha: f64) -> bool {
        self.tests().iter().all(|test| test.p.is_nan() || (test.p <= alpha && test.sign * self.scores.sign > 0.0))
    }

    pub fn is_fragile(&self) -> bool {
        self.hinges.as_ref().is_some_and(|hinges| !hinges.is_empty())
    }
}

/// The evidence on each set of `tested`. `camera` has a statistic and a p for each.
pub(super) fn gather(
    tested: &Tested,
    by_genes: &Enriched,
    by_samples: Option<&Enriched>,
    camera: &[(f64, f64)],
) -> Vec<Evidence> {
    let (alpha, unknown) = (tested.calling.alpha, Test { sign: f64::NAN, p: f64::NAN });
    let gather = |(set, in_gsea): (usize, Option<usize>)| {
        let row = |enriched: Option<&Enriched>| Some(enriched?.runs[0].rows[in_gsea?]);
        let scores = Test { sign: tested.effects.effect[set], p: tested.p_adjusted[set] };
        let genes = row(Some(by_genes)).map_or(unknown, |row| Test { sign: row.nes, p: row.p_adjusted });
        let samples = row(by_samples).map_or(unknown, |row| Test { sign: row.peak.score, p: row.p });
        let verdict = if scores.p <= alpha && scores.sign * genes.sign > 0.0 {
            Verdict::Supported
        } else if scores.p <= alpha || genes.p <= alpha {
            Verdict::Suggestive
        } else {
            Verdict::None
        };
        let camera = Test { sign: camera[set].0, p: camera[set].1 };
        Evidence { scores, genes, samples, camera, verdict, in_gsea, hinges: None, theme: None }
    };
    places_in(&tested.names, &by_genes.sets).into_iter().enumerate().map(gather).collect()
}

/// Takes the supported sets and then the suggestive ones in `order`. Each that has no theme yet starts one, and brings
/// into it the later sets whose leading edges are like its own.
pub(super) fn group_into_themes(evidence: &mut [Evidence], order: &[usize], enriched: &Enriched) {
    let with =
        |verdict: Verdict| order.iter().copied().filter(|&set| evidence[set].verdict == verdict).collect::<Vec<_>>();
    let sets = [with(Verdict::Supported), with(Verdict::Suggestive)].concat();
    let edge = |&set: &usize| evidence[set].in_gsea.map_or_else(Vec::new, |set| enriched.leading_edge(0, set));
    let edges: Membership = sets.iter().map(edge).collect();
    let overlaps = Overlaps::new(&edges);
    for (place, &best) in sets.iter().enumerate() {
        if evidence[best].theme.is_none() {
            evidence[best].theme = Some(best);
            for overlap in overlaps.after(place).iter().filter(|overlap| overlap.combined() >= SAME_THEME) {
                evidence[sets[overlap.pair[1]]].theme.get_or_insert(best);
            }
        }
    }
}
