//! The survival analysis in words: the finding, its caveats and the methods paragraph.

use setwise_report::{
    Notes,
    words::{count, grouped, listed, rounded},
};
use setwise_stats::describe::median;

use super::Prognosis;
use crate::{
    models::verdict::Verdict,
    run::{
        citations::{Citation, FDR},
        outcome::Outcome,
    },
};

const COX: Citation = Citation {
    short: "Cox 1972",
    reference: "Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B 34, 187-220.",
};
const GRAMBSCH: Citation = Citation {
    short: "Grambsch and Therneau 1994",
    reference: "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on weighted residuals. \
                Biometrika 81, 515-526.",
};
const VENET: Citation = Citation {
    short: "Venet et al. 2011",
    reference: "Venet D, Dumont JE, Detours V (2011). Most random gene expression signatures are significantly associated \
                with breast cancer outcome. PLoS Computational Biology 7, e1002240.",
};

/// An outcome that so far has only its words.
pub(super) fn outcome(prognosis: &Prognosis, draws: usize, notes: &mut Notes) -> Outcome {
    caveats(prognosis, notes);
    let mut outcome = Outcome::new(summary(prognosis));
    let (scoring, citation) = &prognosis.scores.methods;
    outcome.methods(scoring, &[*citation]);
    let patients = &prognosis.patients;
    let sentences = format!(
        "In {}, the time {} with the event {} was regressed on each standardised score by a proportional hazards model \
         ({COX}) with Efron's method for ties{}. Likelihood ratio p-values were adjusted ({FDR}), and proportional hazards \
         were checked by a score test ({GRAMBSCH}). The score test of the sum of each set's standardised genes was \
         compared with that of {} of its size ({VENET}). A set was called supported if its adjusted p and its p against \
         random sets were both at most {}. For Kaplan-Meier curves and log-rank tests, samples were split at the {} of the \
         score.",
        prognosis.cohort_size(),
        patients.outcome.time,
        patients.outcome.event,
        patients.adjustment(),
        count(draws, "random set"),
        prognosis.alpha,
        prognosis.split.name(),
    );
    outcome.methods(sentences, &[COX, FDR, GRAMBSCH, VENET]);
    outcome
}

impl Prognosis {
    /// `146 samples with 53 events`.
    pub(super) fn cohort_size(&self) -> String {
        let patients = &self.patients;
        let unit = if patients.design.subject.is_some() { "subject" } else { "sample" };
        format!(
            "{} with {}",
            count(patients.design.samples.len(), unit),
            count(patients.follow_up.event_count(), "event")
        )
    }

    /// `1.75 (95% CI 1.33 to 2.29)`.
    pub(super) fn hazard_ratio(&self, set: usize) -> Option<String> {
        let [ratio, lower, upper] = self.fits[set].estimate()?.hazard_ratio().map(ratio_text);
        Some(format!("{ratio} (95% CI {lower} to {upper})"))
    }
}

/// With two decimals, as hazard ratios are published.
fn ratio_text(ratio: f64) -> String {
    if (0.1..10.0).contains(&ratio) { format!("{ratio:.2}") } else { rounded(ratio) }
}

fn summary(prognosis: &Prognosis) -> String {
    let sets = count(prognosis.names().len(), "set");
    let basis = format!(
        "{}, in {}{}",
        prognosis.patients.outcome.time,
        prognosis.cohort_size(),
        prognosis.patients.adjustment()
    );
    let supported = prognosis.with_verdict(Verdict::Supported);
    let generic = match prognosis.with_verdict(Verdict::Generic).len() {
        0 => String::new(),
        sets => format!(
            " {} significant, but no better than random genes.",
            match (sets, supported.is_empty()) {
                (1, true) => "One set is".into(),
                (1, false) => "One more is".into(),
                (_, true) => format!("{} are", count(sets, "set")),
                (_, false) => format!("{} more are", grouped(sets)),
            }
        ),
    };
    let Some(&best) = supported.first() else {
        return format!("No link to the outcome is supported for any of the {sets} ({basis}).{generic}");
    };
    let way = if prognosis.fits[best].fit.is_some_and(|fit| fit.raises_hazard) { "worse" } else { "better" };
    let ratio = prognosis
        .hazard_ratio(best)
        .map_or_else(String::new, |ratio| format!(", at a hazard ratio of {ratio} per standard deviation"));
    format!(
        "Of {sets}, {} with the outcome more than random genes do ({basis}). {} {}: a high score goes with a {way} \
         outcome{ratio}.{generic}",
        if supported.len() == 1 { "1 goes".into() } else { format!("{} go", grouped(supported.len())) },
        if supported.len() == 1 { "It is" } else { "The clearest is" },
        &prognosis.names()[best],
    )
}

fn caveats(prognosis: &Prognosis, notes: &mut Notes) {
    let those = |is_wanted: &dyn Fn(usize) -> bool| {
        let names: Vec<&String> =
            prognosis.order.iter().filter(|&&set| is_wanted(set)).map(|&set| &prognosis.names()[set]).collect();
        (!names.is_empty()).then(|| format!("{} ({})", count(names.len(), "set"), listed(&names)))
    };
    let fit = |set: usize| prognosis.fits[set].fit;
    if let Some(sets) = those(&|set| fit(set).is_none()) {
        notes.warn(format!(
            "No model could be fitted for {sets}: the score is constant, follows from the covariates and strata, or is \
             missing for most events."
        ));
    }
    if let Some(sets) = those(&|set| fit(set).is_some_and(|fit| fit.estimate.is_none())) {
        notes.warn(format!(
            "For {sets}, the score's coefficient is infinite, since the model orders the events perfectly. The hazard \
             ratio is NA, and p still holds."
        ));
    }
    if let Some(sets) = those(&|set| fit(set).is_some_and(|fit| fit.has_infinite_covariate)) {
        notes.warn(format!(
            "For {sets}, a covariate's coefficient is infinite, as when one of its levels has no event."
        ));
    }
    let changes = |set: usize| prognosis.fits[set].estimate().is_some_and(|own| own.p_proportional <= prognosis.alpha);
    if let Some(sets) = those(&|set| changes(set) && prognosis.verdict(set) == Verdict::Supported) {
        notes.info(format!(
            "For {sets} among the supported, the hazard ratio seems to change with time (p_proportional), so read it as an \
             average over the follow-up."
        ));
    }
    notes.info(format!(
        "In this cohort, about {:.0}% of random sets go with the outcome at p ≤ {}.",
        100.0 * median(prognosis.chance.share.iter().copied()),
        prognosis.alpha
    ));
    let is_own = |&set: &usize| prognosis.scores.sets.own.contains(&prognosis.names()[set]);
    if prognosis.with_verdict(Verdict::Supported).iter().any(is_own) {
        notes.info("A signature that was derived from these patients will look better here than in any other cohort.");
    }
}
