//! What the diagnostics mean, in plain words and with remedies.

use setwise_report::{
    Action, Finding,
    words::{count, listed, rounded},
};
use setwise_stats::{
    describe::{mad, median},
    rank,
};

use super::Diagnosis;
use crate::{
    models::{differential::USUAL_FDR, peers::Peers},
    recipe::steps::Step,
    run::{job::Job, outcome::Outcome},
};

/// A median residual is an offset if it passes this share of the usual sample's interquartile range: about half a
/// standard deviation.
const OFFSET: f64 = 0.35;
/// A sample stands out if its influence is this many times the median, and this many robust deviations above it.
const INFLUENCE_RATIO: f64 = 1.5;
const INFLUENCE_DEVIATIONS: f64 = 4.0;
const MOST_NAMED: usize = 3;

/// The outcome with its summary and findings, and the notes that go with them.
pub(super) fn outcome(diagnosis: &Diagnosis, job: &mut Job<'_>) -> Outcome {
    let columns: Vec<_> = diagnosis.associations.iter().filter(|test| test.p_adjusted < USUAL_FDR).collect();
    let mut findings = Vec::new();
    for test in &columns {
        let (column, p) = (&test.column, rounded(test.result.p()));
        let text = format!("The residual clusters are associated with {column}, which is not in the model (p {p}).");
        job.notes.info(format!("{text} Consider adding it to covariates."));
        findings.push(Finding {
            text,
            figure: Some("heatmap".into()),
            actions: vec![Action::AddCovariate(column.clone())],
        });
    }
    let (offsets, influential) = (offsets(diagnosis, job), influential(diagnosis));
    let remarks: Vec<String> = [
        (!columns.is_empty())
            .then(|| format!("the residuals follow {}", listed(columns.iter().map(|test| &test.column)))),
        offsets.is_some().then(|| "some are shifted over all genes".into()),
        (!influential.is_empty()).then(|| "a few strongly influence the model".into()),
    ]
    .into_iter()
    .flatten()
    .collect();
    let samples = count(diagnosis.samples().len(), "sample");
    let mut outcome = Outcome::new(if remarks.is_empty() {
        format!(
            "Of {samples}, none is shifted or unduly influential, and no unused column of the sheet explains the residuals."
        )
    } else {
        format!("Among {samples}, {}.", listed(remarks))
    });
    findings.into_iter().chain(offsets).chain(influential).for_each(|finding| outcome.finding(finding));
    outcome
}

fn offsets(diagnosis: &Diagnosis, job: &mut Job<'_>) -> Option<Finding> {
    let boxes = &diagnosis.measures.boxes;
    let by_size = rank::order(&boxes.iter().map(|five| -five[2].abs()).collect::<Vec<_>>());
    let describe = |&sample: &usize| format!("{} ({})", diagnosis.samples()[sample], rounded(boxes[sample][2]));
    let largest = listed(by_size.iter().take(MOST_NAMED).map(describe));
    if job.recipe.prepare.iter().any(|step| matches!(step, Step::CenterSamples(_))) {
        job.notes.info(format!("After center_samples, the largest median residuals are those of {largest}."));
        return None;
    }
    job.notes.info(format!(
        "The largest median residuals are those of {largest}. An offset over all genes is usually a matter of \
         normalisation, which the step center_samples removes."
    ));
    let usual_range = median(boxes.iter().map(|five| five[3] - five[1]));
    let shifted: Vec<usize> =
        by_size.into_iter().filter(|&sample| boxes[sample][2].abs() > OFFSET * usual_range).collect();
    let text = format!(
        "In {}, most genes are shifted one way, which is usually a matter of normalisation. By median residual: {}.",
        count(shifted.len(), "sample"),
        listed(shifted.iter().map(describe))
    );
    (!shifted.is_empty()).then(|| Finding {
        text,
        figure: Some("residuals".into()),
        actions: vec![Action::CenterSamples],
    })
}

fn influential(diagnosis: &Diagnosis) -> Vec<Finding> {
    let influence = diagnosis.measures.influence();
    let usual = median(influence.iter().copied());
    let bound = (INFLUENCE_RATIO * usual).max(usual + INFLUENCE_DEVIATIONS * mad(&influence));
    // Cook's distance is the size of the residuals times this factor, which is large in a small group.
    let sway = |leverage: &f64| (leverage / (1.0 - leverage)).sqrt();
    let misfits: Vec<f64> =
        influence.iter().zip(diagnosis.measures.leverages()).map(|(own, leverage)| own / sway(leverage)).collect();
    let peers = Peers::new(&diagnosis.cohort);
    let misfitted = peers.far_above(&misfits, INFLUENCE_RATIO);
    let finding = |sample: usize| {
        let (name, times) = (&diagnosis.samples()[sample], influence[sample] / usual);
        let text = format!("Sample {name} influences the fit {times:.1} times as much as a typical sample does.");
        let figure = Some("influence".into());
        if misfitted.iter().any(|own| own.0 == sample) && peers.sets_apart(sample).is_none() {
            return Finding { text, figure, actions: vec![Action::LeaveOut(name.clone())] };
        }
        Finding {
            text: format!("{text} It is no outlier among the samples like it, so that is no reason to leave it out."),
            figure,
            actions: Vec::new(),
        }
    };
    let order = rank::order(&influence.iter().map(|influence| -influence).collect::<Vec<_>>());
    order.into_iter().take(MOST_NAMED).filter(|&sample| influence[sample] > bound).map(finding).collect()
}
