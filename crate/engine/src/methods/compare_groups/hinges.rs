//! Which supported sets would lose their significance without one sample, or one pair.

use setwise_report::Notes;
use setwise_stats::{deletion::Deletions, distribution::t_two_sided, linear::Fit};

use super::{evidence::Evidence, scores::Centred};
use crate::{
    models::verdict::Verdict,
    study::{
        cohort::{Cohort, sheet_column},
        design::Design,
        sets::Sets,
    },
};

/// With fewer samples than this in a group, every finding hinges on every sample.
const ENOUGH_IN_GROUP: usize = 4;

/// What is left out in turn: `subject`, `pair` or `sample`.
pub(super) fn unit(design: &Design) -> &'static str {
    match (&design.subject, &design.pair) {
        (Some(subject), pair) if pair.as_ref().is_none_or(|pair| pair == subject) => "subject",
        (_, Some(_)) => "pair",
        _ => "sample",
    }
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
    in_test.min(variable.len() - in_test) >= ENOUGH_IN_GROUP && !design.is_joint()
}

/// Tests the scores of the supported sets again without each sample or pair, and records those that a set needs.
pub(super) fn find(
    evidence: &mut [Evidence],
    genes: Centred,
    sets: &Sets,
    (cohort, design): (&Cohort, &Design),
    alpha: f64,
    notes: &mut Notes,
) {
    let supported: Vec<usize> =
        (0..evidence.len()).filter(|&set| evidence[set].verdict == Verdict::Supported).collect();
    if supported.is_empty() || design.is_joint() {
        return;
    } else if !can_try(design) {
        return notes.info(format!(
            "With fewer than {ENOUGH_IN_GROUP} samples in a group, no sample can be left out to test whether a \
             finding depends on it, so hinges_on is NA."
        ));
    }
    supported.iter().for_each(|&set| evidence[set].hinges = Some(Vec::new()));
    let scores = genes.scores(&sets.select(&supported).members);
    let deletions = Deletions::new(&design.model, scores.view());
    for (name, samples) in units(cohort, design) {
        let holds = |fit: &Fit| t_two_sided(fit.effect / (fit.unscaled_error * fit.variance.sqrt()), fit.df) <= alpha;
        for (&set, _) in supported.iter().zip(deletions.without(&samples)).filter(|(_, fit)| !holds(fit)) {
            evidence[set].hinges.get_or_insert_default().push(name.clone());
        }
    }
}
