//! What the first look means, in plain words and with remedies.

use std::collections::BTreeMap;

use setwise_data::{Columns, SheetColumn};
use setwise_report::{
    Action, Finding, Notes,
    words::{count, listed},
};
use setwise_stats::linear::{Basis, LinearModel};

use super::{Exploration, associations::Gain};
use crate::{
    models::peers::{FEWEST_SAMPLES, Peers, design_columns},
    plots::sample_pca::model_columns,
    run::outcome::Outcome,
    study::design::Design,
};

/// How many times the usual distance to the nearest sample makes an outlier.
const DISTANCE_RATIO: f64 = 2.0;
/// How many times fewer reads, and fewer detected genes, make a poor sample.
const READS_RATIO: f64 = 5.0;
const DETECTED_RATIO: f64 = 1.5;
/// A component with a smaller share of the variance is not remarked on.
const LEAST_SHARE: f64 = 0.05;
/// The most findings of one kind. Any further ones are only counted.
const MOST_FINDINGS: usize = 12;
const MOST_BATCHES: usize = 50;
/// Words in the name of a column that records how the samples were processed.
const TECHNICAL: [&str; 9] = ["batch", "lane", "plate", "run", "flowcell", "chip", "date", "centre", "center"];

/// The outcome with its summary and findings, and the placed samples that those name. `subject` is what was looked at.
pub(super) fn outcome(found: &Exploration, subject: &str) -> (Outcome, Vec<usize>) {
    let mut outcome = Outcome::new(structure(found, subject));
    let mut marked = Vec::new();
    if found.cohort.columns == Columns::Cells {
        return (outcome, marked);
    }
    let unusual: Vec<Finding> = empty_samples(found).chain(outliers(found, &mut marked)).collect();
    let copies = copies(found, &mut marked);
    let verdict = match (unusual.len(), copies.len()) {
        (0, 0) if found.placed.len() < FEWEST_SAMPLES || found.likeness.is_none() => {
            "The data are too few to judge outliers".into()
        }
        (0, 0) => "No sample is an outlier or a copy".into(),
        (some, 0) => format!("{} {} out", count(some, "sample"), if some == 1 { "stands" } else { "stand" }),
        (0, _) => "Some samples look like copies".into(),
        (some, _) => {
            format!("Some samples look like copies, and {some} {} out", if some == 1 { "stands" } else { "stand" })
        }
    };
    outcome.report.summary += &format!(" {verdict}.");
    for mut findings in [unusual, copies, batches(found)] {
        if let Some(more) = findings.len().checked_sub(MOST_FINDINGS).filter(|&more| more > 0) {
            let text = format!("{} of this kind not listed: see the table of samples.", count(more, "further finding"));
            findings.truncate(MOST_FINDINGS);
            findings.push(Finding { text, figure: None, actions: Vec::new() });
        }
        findings.into_iter().for_each(|finding| outcome.finding(finding));
    }
    (outcome, marked)
}

/// `PC1 and PC2 (45% of the variance)`.
fn components_name(found: &Exploration, components: &[usize]) -> String {
    let share: f64 = components.iter().map(|&component| found.pca.found.share(component)).sum();
    format!(
        "{} ({:.0}% of the variance)",
        listed(components.iter().map(|component| format!("PC{}", component + 1))),
        100.0 * share
    )
}

/// What the leading components go with.
fn structure(found: &Exploration, subject: &str) -> String {
    let associations = &found.associations;
    let best = |component: usize| {
        let strong = associations.of_component(component);
        Some(strong.iter().find(|test| test.row < associations.columns).or(strong.first())?.row)
    };
    let mut by_row: Vec<(usize, Vec<usize>)> = Vec::new();
    for (row, component) in
        (0..associations.components.min(3)).filter_map(|component| Some((best(component)?, component)))
    {
        match by_row.iter_mut().find(|known| known.0 == row) {
            Some(known) => known.1.push(component),
            None => by_row.push((row, vec![component])),
        }
    }
    let describe = |(row, components): &(usize, Vec<usize>)| {
        let name = &associations.names[*row];
        let name =
            if *row < associations.columns { name.into() } else { format!("the {}", name.trim_matches(['(', ')'])) };
        format!(
            "{} {} with {name}",
            components_name(found, components),
            if components.len() > 1 { "go" } else { "goes" }
        )
    };
    let clauses: Vec<String> = by_row.iter().map(describe).collect();
    match (associations.components, associations.columns) {
        (0, _) => format!("No gene varies among the {subject}."),
        _ if !clauses.is_empty() => format!("Among {subject}, {}.", clauses.join("; ")),
        (_, 0) => format!("Among {subject}, PC1 holds {:.0}% of the variance.", 100.0 * found.pca.found.share(0)),
        _ => {
            let of_first =
                associations.tests.iter().filter(|test| test.component == 0 && test.row < associations.columns);
            match of_first
                .filter(|test| test.is_large())
                .max_by(|a, b| a.adjusted_r_squared.total_cmp(&b.adjusted_r_squared))
            {
                Some(test) => format!(
                    "Among {subject}, {} goes best with {}, though that could be chance.",
                    components_name(found, &[0]),
                    associations.names[test.row]
                ),
                None => format!(
                    "Among {subject}, no column of the sample sheet goes clearly with the first three principal components."
                ),
            }
        }
    }
}

fn empty_samples(found: &Exploration) -> impl Iterator<Item = Finding> {
    let samples = found.cohort.sheet.samples.iter().zip(&found.coverage.detected);
    samples.filter(|pair| *pair.1 == 0.0).map(|(name, _)| Finding {
        text: format!("Every value of sample {name} is zero or missing."),
        figure: Some("coverage".into()),
        actions: vec![Action::LeaveOut(name.clone())],
    })
}

fn outliers(found: &Exploration, marked: &mut Vec<usize>) -> Vec<Finding> {
    let cohort = &found.pca.cohort;
    let peers = Peers::new(cohort);
    let coverage = found.coverage.select(&found.placed);
    let inverse = |values: &[f64]| values.iter().map(|value| 1.0 / value).collect::<Vec<_>>();
    let mut faults: BTreeMap<usize, (&str, Vec<String>)> = BTreeMap::new();
    let mut note = |figure, sample, fault| faults.entry(sample).or_insert((figure, Vec::new())).1.push(fault);
    for (sample, times) in
        peers.far_above(&inverse(&coverage.levels), READS_RATIO).into_iter().filter(|_| coverage.has_counts)
    {
        note("coverage", sample, format!("has {times:.0} times fewer reads than the usual sample"));
    }
    for (sample, times) in peers.far_above(&inverse(&coverage.detected), DETECTED_RATIO) {
        note("coverage", sample, format!("detects only {:.0}% of the usual number of genes", 100.0 / times));
    }
    for (sample, times) in found.likeness.iter().flat_map(|likeness| peers.far_above(&likeness.gaps(), DISTANCE_RATIO))
    {
        note("outliers", sample, format!("is {times:.1} times as far from its nearest sample as is usual"));
    }
    marked.extend(faults.keys());
    let finding = |(sample, (figure, faults)): (usize, (&str, Vec<String>))| {
        let name = &cohort.sheet.samples[sample];
        let text = format!("Sample {name} {}.", listed(faults));
        let figure = Some(figure.into());
        match peers.sets_apart(sample) {
            Some(why) => {
                Finding { text: format!("{text} That may be real, since {why}."), figure, actions: Vec::new() }
            }
            None => Finding {
                text: format!("{text} Check its quality."),
                figure,
                actions: vec![Action::LeaveOut(name.clone())],
            },
        }
    };
    faults.into_iter().map(finding).collect()
}

fn copies(found: &Exploration, marked: &mut Vec<usize>) -> Vec<Finding> {
    let Some(likeness) = &found.likeness else { return Vec::new() };
    let mut finding = |samples: &[usize], remark: &str, offered: usize| {
        marked.extend(samples);
        let names = || samples.iter().map(|&sample| &found.pca.cohort.sheet.samples[sample]);
        let actions = names().take(offered).map(|name| Action::LeaveOut(name.clone())).collect();
        Finding { text: format!("Samples {} {remark}", listed(names())), figure: Some("correlations".into()), actions }
    };
    let copied = "have the same values, up to a factor or rounding. Keep only one: a copy is not a replicate.";
    let mut findings: Vec<Finding> = likeness.copies.iter().map(|same| finding(same, copied, 5)).collect();
    let alike = "are far more alike than any others. Check that they are not one sample measured twice.";
    findings.extend(likeness.near_copies().iter().map(|pair| finding(pair, alike, 0)));
    findings
}

/// The columns outside the design that explain a leading component beyond it, or that it cannot be told from.
fn batches(found: &Exploration) -> Vec<Finding> {
    let cohort = &found.pca.cohort;
    let Some(variable) = cohort.spec.as_ref().and_then(|spec| spec.variable.as_ref()) else { return Vec::new() };
    let Ok(design) = Design::new(&cohort.sheet, &cohort.spec_of_every_group(), &mut Notes::default()) else {
        return Vec::new();
    };
    let associations = &found.associations;
    let used = design_columns(cohort);
    let is_candidate = |column: &&SheetColumn| {
        associations.names[..associations.columns].contains(&column.name)
            && used.iter().all(|own| own.name != column.name)
    };
    let candidates: Vec<&SheetColumn> = cohort.sheet.columns.iter().filter(is_candidate).collect();
    let components =
        || (0..associations.components).filter(|&component| found.pca.found.share(component) >= LEAST_SHARE);
    let rank = |model: &LinearModel| Basis::new(model).rank();
    let finding = |column: &SheetColumn| {
        let name = &column.name;
        let added = Some(model_columns(cohort, column)).filter(|added| added.len() <= MOST_BATCHES)?;
        let mut full = design.model.clone();
        full.covariates.extend(added.iter().map(|values| design.gather(values)));
        let alone = LinearModel {
            blocks: vec![0; design.samples.len()],
            covariates: full.covariates[design.model.covariates.len()..].to_vec(),
            variable: None,
        };
        let figure = Some("associations".into());
        if rank(&full) + 1 < rank(&design.model) + rank(&alone) {
            let own = design.gather(&model_columns(cohort, used.first()?).pop()?);
            let hides_variable = rank(&LinearModel { variable: Some(own), ..alone.clone() }) == rank(&alone);
            let text =
                format!("The column {name} is confounded with {variable}: no analysis can tell their effects apart.");
            return (hides_variable && is_technical(name)).then_some(Finding { text, figure, actions: Vec::new() });
        }
        let component = components().find(|&component| {
            let scores = design.gather(&found.pca.found.scores.row(component).to_vec());
            Gain::new(&design.model, &full, &scores)
                .is_some_and(|gain| gain.is_strong(candidates.len() * components().count()))
        })?;
        let text = format!(
            "The column {name} is not in the design, and explains part of {}.",
            components_name(found, &[component])
        );
        Some(Finding { text, figure, actions: vec![Action::AddCovariate(name.clone())] })
    };
    candidates.iter().copied().filter_map(finding).collect()
}

fn is_technical(name: &str) -> bool {
    name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| TECHNICAL.contains(&word))
}
