//! Which supported sets would lose their significance without one sample, or one pair.

use setwise_report::Notes;
use setwise_stats::{deletion::Deletions, distribution::t_two_sided};

use super::evidence::{Evidence, Verdict};
use crate::{
    cohort::{Cohort, sheet_column},
    design::Design,
    differential::limma,
};

/// With fewer samples than this in a group, every finding hinges on every sample.
const ENOUGH_IN_GROUP: usize = 4;

/// What is left out in turn: `pair` or `sample`.
pub(super) fn unit(design: &Design) -> &'static str {
    if design.pair.is_some() { "pair" } else { "sample" }
}

/// The name of each sample or pair, with its samples. Every sample of `cohort` is fitted.
pub(super) fn units(cohort: &Cohort, design: &Design) -> Vec<(String, Vec<usize>)> {
    let Some(pairs) = design.pair.as_ref().and_then(|pair| sheet_column(&cohort.sheet, pair).ok()) else {
        return cohort.sheet.samples.iter().cloned().zip((0..).map(|sample| vec![sample])).collect();
    };
    let mut units = vec![(String::new(), Vec::new()); design.model.blocks.iter().max().map_or(0, |last| last + 1)];
    for (sample, &block) in design.model.blocks.iter().enumerate() {
        units[block].0 = pairs.values[sample].clone().unwrap_or_default();
        units[block].1.push(sample);
    }
    units
}

/// Whether the groups are large enough to leave one out.
pub(super) fn can_try(design: &Design) -> bool {
    let (variable, has_groups) = (design.variable(), design.contrast.as_ref().is_some_and(|own| own.levels.is_some()));
    let in_test = if has_groups { variable.iter().filter(|&&value| value == 1.0).count() } else { variable.len() / 2 };
    in_test.min(variable.len() - in_test) >= ENOUGH_IN_GROUP
}

/// Tests the same scores again without each sample or pair, and records those that a supported set needs.
pub(super) fn find(evidence: &mut [Evidence], scores: &Cohort, design: &Design, alpha: f64, notes: &mut Notes) {
    let supported: Vec<usize> =
        (0..evidence.len()).filter(|&set| evidence[set].verdict == Verdict::Supported).collect();
    if supported.is_empty() {
        return;
    } else if !can_try(design) {
        return notes.info(format!(
            "With fewer than {ENOUGH_IN_GROUP} samples in a group, none can be spared to see whether a finding hinges on \
             it, so hinges_on is NA."
        ));
    }
    supported.iter().for_each(|&set| evidence[set].hinges = Some(Vec::new()));
    let values = scores.expression.dense();
    let deletions = Deletions::new(&design.model, values.view());
    for (name, samples) in units(scores, design) {
        let effects = limma::statistics(&deletions.without(&samples), Vec::new(), false, &mut Notes::default()).ok();
        let p = |set: usize| {
            let effects = effects.as_ref()?;
            Some(t_two_sided(effects.statistic[set], effects.df.as_ref()?[set]))
        };
        for &set in supported.iter().filter(|&&set| !p(set).is_some_and(|p| p <= alpha)) {
            evidence[set].hinges.get_or_insert_default().push(name.clone());
        }
    }
}
