//! The comparison in words: the finding, what asks for a closer look, and the methods paragraph.

use setwise_report::{
    Finding,
    set_name::readable,
    words::{count, grouped, listed},
};

use super::{Comparison, hinges};
use crate::{
    methods::camera::CAMERA,
    models::{differential::signed_finding, enrichment::GSEA, rotation::ROAST, verdict::Verdict},
    run::{citations::FDR, outcome::Outcome},
};

/// The most samples or pairs that get a finding of their own.
const MAX_FINDINGS: usize = 3;

/// An outcome that so far has only its words.
pub(super) fn outcome(comparison: &Comparison) -> Outcome {
    let supported = comparison.with_verdict(Verdict::Supported);
    let mut outcome = Outcome::new(summary(comparison, &supported));
    findings(comparison, &supported).into_iter().for_each(|finding| outcome.finding(finding));
    methods(comparison, &mut outcome);
    outcome
}

fn summary(comparison: &Comparison, supported: &[usize]) -> String {
    let Comparison { tested, design, .. } = comparison;
    let sets = count(tested.names.len(), "set");
    let units = count(hinges::units(&comparison.scored, design).len(), hinges::unit(design));
    let basis = format!("in {units}, {}", tested.calling.describe());
    let names: Vec<String> = supported.iter().map(|&set| readable(&tested.names[set])).collect();
    let found: Vec<_> =
        names.iter().zip(supported).map(|(name, &set)| (name.as_str(), tested.effects.effect[set])).collect();
    match signed_finding(&sets, &found, |sign| tested.contrast.words(sign), &basis) {
        Some(finding) => finding + &weakness(comparison, supported),
        None => format!("No difference {} is supported for any of the {sets}, {basis}.", tested.contrast.between()),
    }
}

/// A sentence on the supported sets that hinge on one sample or pair, after a space; or nothing.
fn weakness(comparison: &Comparison, supported: &[usize]) -> String {
    let hinges = |&set: &usize| comparison.evidence[set].hinges.as_ref().filter(|hinges| !hinges.is_empty());
    let unit = hinges::unit(&comparison.design);
    match &supported.iter().filter_map(hinges).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [names] => {
            let which = if supported.len() == 1 { "It" } else { "One of these findings" };
            match &names[..] {
                [name] => format!(" {which} depends on the {unit} {name}."),
                _ => format!(" {which} depends on a single {unit}."),
            }
        }
        several => format!(" Of these findings, {} depend on a single {unit}.", grouped(several.len())),
    }
}

/// The samples or pairs on which most findings hinge.
fn findings(comparison: &Comparison, supported: &[usize]) -> Vec<Finding> {
    let needs = |set: usize, name: &String| comparison.evidence[set].hinges.iter().flatten().any(|own| own == name);
    let needing = |name: &String| supported.iter().copied().filter(|&set| needs(set, name)).collect::<Vec<_>>();
    let units = hinges::units(&comparison.scored, &comparison.design).into_iter();
    let mut units: Vec<_> = units.map(|(name, _)| (needing(&name), name)).filter(|unit| !unit.0.is_empty()).collect();
    units.sort_by_key(|unit| std::cmp::Reverse(unit.0.len()));
    let finding = |(sets, name): (Vec<usize>, String)| Finding {
        text: format!(
            "Without the {} {name}, {} would have p above {}: {}.",
            hinges::unit(&comparison.design),
            count(sets.len(), "supported set"),
            comparison.alpha(),
            listed(sets.iter().map(|&set| readable(&comparison.tested.names[set]))),
        ),
        figure: Some("evidence".into()),
        actions: Vec::new(),
    };
    units.into_iter().take(MAX_FINDINGS).map(finding).collect()
}

fn methods(comparison: &Comparison, outcome: &mut Outcome) {
    let Comparison { design, enriched, .. } = comparison;
    enriched.ranked.describe(outcome);
    let tests = format!(
        "Each of {} was tested twice{}. Its mean t, minus that of all genes, was compared with {} of the samples \
         ({ROAST}), scaled for each set and pooled over the sets. The mean normal score of its ranks was compared \
         with that of random sets of its size. A set was called supported if both adjusted p-values ({FDR}) were at \
         most {} and the directions agreed. Effects are those on each sample's mean of the set's centred log2 values, \
         minus the mean of all genes. Leading edges came from GSEA ({GSEA}), and camera ({CAMERA}) was run for \
         comparison.",
        count(comparison.sets().len(), "gene set"),
        if design.is_joint() { ", summing the squares of the statistics over the tested columns" } else { "" },
        count(enriched.plan.draws, "random rotation"),
        comparison.alpha(),
    );
    outcome.methods(tests, &[ROAST, FDR, GSEA, CAMERA]);
    if hinges::can_try(design) {
        outcome
            .methods(format!("Supported sets were tested again without each {} in turn.", hinges::unit(design)), &[]);
    }
}
