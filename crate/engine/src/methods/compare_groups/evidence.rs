//! What each test says of each set, the verdict that follows, and the themes into which the sets fall.

use setwise_stats::{adjust::benjamini_hochberg, membership::Membership, overlap::Overlaps};

use crate::{
    models::{
        differential::{Calling, Effects, Tested},
        enrichment::Enriched,
        verdict::Verdict,
    },
    plots::Unit,
    study::{design::Design, sets::Sets},
};

/// Leading edges this similar belong to one theme: the enrichment map's usual cut-off.
const SAME_THEME: f64 = 0.375;

/// One test of one set.
#[derive(Clone, Copy)]
pub(super) struct Test {
    /// Positive if the set is higher.
    pub statistic: f64,
    pub p: f64,
    pub p_adjusted: f64,
}

impl Test {
    /// A test that could not be made.
    pub const UNKNOWN: Self = Self { statistic: f64::NAN, p: f64::NAN, p_adjusted: f64::NAN };

    /// The tests of all the sets, adjusted together.
    pub fn adjusted(statistics: &[f64], p: &[f64]) -> Vec<Self> {
        let test = |(set, p_adjusted): (usize, f64)| Self { statistic: statistics[set], p: p[set], p_adjusted };
        benjamini_hochberg(p).into_iter().enumerate().map(test).collect()
    }
}

pub(super) struct Evidence {
    pub samples: Test,
    pub genes: Test,
    /// It is shown, and decides nothing.
    pub camera: Test,
    pub verdict: Verdict,
    /// What a suggestive set lacks.
    pub why: Option<&'static str>,
    /// The samples or pairs without any one of which the finding goes, if that was tried.
    pub hinges: Option<Vec<String>>,
    /// The best set of its theme.
    pub theme: Option<usize>,
}

/// The evidence on each set, whose score has one of `effects`. A joint test has none, and needs no direction.
pub(super) fn gather(samples: &[Test], genes: &[Test], camera: &[Test], effects: &[f64], alpha: f64) -> Vec<Evidence> {
    let gather = |(set, effect): (usize, &f64)| {
        let [samples, genes, camera] = [samples, genes, camera].map(|tests| tests[set]);
        let point_one_way =
            effect.is_nan() || (samples.statistic * genes.statistic > 0.0 && samples.statistic * effect > 0.0);
        let (verdict, why) = match (samples.p_adjusted <= alpha, genes.p_adjusted <= alpha) {
            (true, true) if point_one_way => (Verdict::Supported, None),
            (true, true) => (Verdict::Suggestive, Some("has no clear direction")),
            (true, false) => (Verdict::Suggestive, Some("does not stand out from other genes")),
            (false, true) => (Verdict::Suggestive, Some("may not replicate in other samples")),
            (false, false) => (Verdict::None, None),
        };
        Evidence { samples, genes, camera, verdict, why, hinges: None, theme: None }
    };
    effects.iter().enumerate().map(gather).collect()
}

impl Evidence {
    /// Cells that were tested as replicates cannot show that a finding holds in other subjects.
    pub fn for_cells(&mut self) {
        if self.verdict == Verdict::Supported {
            self.verdict = Verdict::Suggestive;
            self.why = Some("may not replicate in other subjects");
        }
    }
}

/// The `effects` on the scores, with the larger p of the two tests, and the larger of their adjusted p.
pub(super) fn tested(evidence: &[Evidence], sets: &Sets, design: &Design, effects: Effects, alpha: f64) -> Tested {
    let larger = |p: fn(&Test) -> f64| evidence.iter().map(|own| p(&own.samples).max(p(&own.genes))).collect();
    let statistic = evidence.iter().map(|own| own.samples.statistic).collect();
    let effects = Effects { statistic, p: larger(|test| test.p), ..effects };
    Tested {
        detection: None,
        unit: Unit::Set,
        names: sets.names.clone(),
        contrast: design.contrast.clone().unwrap_or_default(),
        p_adjusted: larger(|test| test.p_adjusted),
        calling: Calling::at(alpha),
        order: sets.by_significance(&effects.p, &effects.statistic),
        effects,
    }
}

/// Takes the supported sets and then the suggestive ones in `order`. Each that has no theme yet starts one, and brings
/// into it the later sets whose leading edges are like its own.
pub(super) fn group_into_themes(evidence: &mut [Evidence], order: &[usize], enriched: &Enriched) {
    let with =
        |verdict: Verdict| order.iter().copied().filter(|&set| evidence[set].verdict == verdict).collect::<Vec<_>>();
    let sets = [with(Verdict::Supported), with(Verdict::Suggestive)].concat();
    let edge = |&set: &usize| enriched.leading_edge(0, set);
    let edges: Membership = sets.iter().map(edge).collect();
    let overlaps = Overlaps::new(&edges);
    for (index, &best) in sets.iter().enumerate() {
        if evidence[best].theme.is_none() {
            evidence[best].theme = Some(best);
            for overlap in overlaps.after(index).iter().filter(|overlap| overlap.combined() >= SAME_THEME) {
                evidence[sets[overlap.pair[1]]].theme.get_or_insert(best);
            }
        }
    }
}
