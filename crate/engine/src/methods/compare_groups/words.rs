//! The comparison in words: the finding, what asks for a closer look, and the methods paragraph.

use setwise_report::{
    Finding,
    words::{count, grouped, listed},
};

use super::{Comparison, evidence::Verdict, hinges};
use crate::{
    Outcome,
    citations::{FDR, LIMMA},
    differential::{limma, signed_finding},
    enrichment::GSEA,
    methods::camera::CAMERA,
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
    let (tested, contrast) = (&comparison.tested, &comparison.tested.contrast);
    let found: Vec<_> = supported.iter().map(|&set| (&*tested.names[set], tested.effects.effect[set])).collect();
    let (sets, rate) = (count(tested.names.len(), "set"), tested.calling.describe());
    let finding = signed_finding(&sets, &found, |sign| contrast.words(sign), &rate);
    if let Some(finding) = finding {
        return format!("{finding} {}", robustness(comparison, supported));
    }
    let between = match &contrast.levels {
        Some((test, reference)) => format!("between {test} and {reference}"),
        None => format!("with {}", contrast.variable),
    };
    let none = format!("None of the {sets} differs {between} {rate}.");
    match comparison.with_verdict(Verdict::Suggestive).len() {
        0 => none,
        sets => format!(
            "{none} The evidence on {} is only suggestive, as it often is between groups that do not differ.",
            count(sets, "set")
        ),
    }
}

/// How well the supported sets hold.
fn robustness(comparison: &Comparison, supported: &[usize]) -> String {
    let evidence = || supported.iter().map(|&set| &comparison.evidence[set]);
    let unanimous = evidence().filter(|own| own.is_unanimous(comparison.alpha)).count();
    let fragile = evidence().filter(|own| own.is_fragile()).count();
    let (unit, tried) = (hinges::unit(&comparison.design), hinges::can_try(&comparison.design));
    let (start, holding, hinging) = if supported.len() == 1 {
        let holding = if unanimous == 1 { "holds" } else { "does not hold" };
        ("It".into(), holding.into(), if fragile == 1 { "hinges" } else { "does not hinge" }.into())
    } else {
        let that = |number: usize, verb: &str| match number {
            0 => format!("none {verb}s"),
            1 => format!("1 {verb}s"),
            _ if number == supported.len() => format!("all {verb}"),
            _ => format!("{} {verb}", grouped(number)),
        };
        (format!("Of these {},", grouped(supported.len())), that(unanimous, "hold"), that(fragile, "hinge"))
    };
    let hinging: String = if tried { format!(", and {hinging} on a single {unit}") } else { String::new() };
    format!("{start} {holding} under every test{hinging}.")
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
            comparison.alpha,
            listed(sets.iter().map(|&set| &comparison.tested.names[set])),
        ),
        figure: Some("evidence".into()),
        actions: Vec::new(),
    };
    units.into_iter().take(MAX_FINDINGS).map(finding).collect()
}

fn methods(comparison: &Comparison, outcome: &mut Outcome) {
    let Comparison { design, scores, enriched, alpha, .. } = comparison;
    outcome.methods(&scores.methods.0, &[scores.methods.1]);
    outcome.methods(limma::methods("set's score", design, false), &[LIMMA]);
    enriched.ranked.describe(outcome);
    enriched.plan.describe(outcome, enriched.sets.len(), "weight 1");
    outcome.methods(
        format!(
            "A set was called supported if the adjusted p ({FDR}) of its score was at most {alpha} and its enrichment had \
             the same sign, and otherwise suggestive if either adjusted p was."
        ),
        &[FDR],
    );
    let relabelled = comparison.sample_plan.map(|plan| format!("by GSEA against {} and ", plan.describe_draws()));
    let further = format!("{}by camera ({CAMERA}) with estimated correlations", relabelled.unwrap_or_default());
    outcome.methods(format!("As further evidence, the sets were tested {further}."), &[GSEA, CAMERA]);
    if hinges::can_try(design) {
        outcome.methods(
            format!("The test of the scores was repeated without each {} in turn.", hinges::unit(design)),
            &[],
        );
    }
}
