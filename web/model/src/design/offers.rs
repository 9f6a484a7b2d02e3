//! What a sample sheet shows of a study, and the further questions that it can answer, in the sheet's own words.

use setwise_data::{DesignSpec, DiffersBy, Levels, SampleSheet, SheetColumn};
use setwise_report::words::{count, grouped};

use super::{INDIVIDUALS, MOST_GROUPS, NUISANCES, levels, mentions, within};

const TIMES: &str =
    "time hour hours hr h day days week weeks month months minute minutes min timepoint dose concentration";
/// A curve has this many degrees of freedom, if the variable has more distinct values.
const CURVE_DF: usize = 3;
/// The most interactions that are offered.
const MOST_OFFERS: usize = 3;

/// The study as `design` sees it: `12 samples from 6 subjects: 6 × before, 6 × after.`. `noun` is `sample` or `cell`.
pub fn account(sheet: &SampleSheet, design: &DesignSpec, noun: &str) -> String {
    let repeated = design.for_each.as_ref().map(|column| format!(" The comparison is made in each {column}."));
    sizes(sheet, design, noun) + &repeated.unwrap_or_default()
}

fn sizes(sheet: &SampleSheet, design: &DesignSpec, noun: &str) -> String {
    let mut text = count(sheet.samples.len(), noun);
    let is_subject = |column: &&SheetColumn| match design.subject.as_deref() {
        None | Some("auto") => column.names_subjects(),
        Some(name) => column.name == name,
    };
    let sizes = sheet.columns.iter().filter(is_subject).map(|column| levels(column).len());
    if let Some(subjects) = sizes.filter(|subjects| (2..sheet.samples.len()).contains(subjects)).min() {
        text += &format!(" from {}", count(subjects, "subject"));
    }
    let Some(variable) = design.variable.as_deref().and_then(|name| sheet.column(name)) else { return text + "." };
    let cells = |variable: &SheetColumn| match &levels(variable)[..] {
        levels if levels.len() > MOST_GROUPS => {
            format!(
                "{} at {} values of {}",
                grouped(levels.iter().map(|level| level.1).sum()),
                grouped(levels.len()),
                variable.name
            )
        }
        levels => levels.iter().map(|(level, samples)| format!("{samples} × {level}")).collect::<Vec<_>>().join(", "),
    };
    let Some((other, column)) =
        design.differs_by.as_ref().and_then(|other| Some((other, sheet.column(&other.column)?)))
    else {
        return format!("{text}: {}.", cells(variable));
    };
    let [reference, test] = [&other.reference, &other.test]
        .map(|level| format!("With {} {level}: {}.", other.column, cells(&part(variable, column, level))));
    format!("{text}. {reference} {test}")
}

/// `variable`, in just the samples that have this level of `other`.
fn part(variable: &SheetColumn, other: &SheetColumn, level: &str) -> SheetColumn {
    let kept =
        |(value, own): (&Option<String>, &Option<String>)| value.clone().filter(|_| own.as_deref() == Some(level));
    SheetColumn { name: variable.name.clone(), values: variable.values.iter().zip(&other.values).map(kept).collect() }
}

/// The questions beyond a comparison of two groups, each with its design, which is adjusted as `current` is.
pub fn offers(sheet: &SampleSheet, current: &DesignSpec) -> Vec<(String, DesignSpec)> {
    let mut offers = Vec::new();
    let mut offer = |text: String, design: DesignSpec| {
        let is_free = |name: &&String| {
            design.variable.as_ref() != Some(name)
                && design.differs_by.as_ref().is_none_or(|other| other.column != **name)
        };
        let covariates = current.covariates.iter().filter(is_free).cloned().collect();
        offers.push((
            text,
            DesignSpec { covariates, subject: current.subject.clone(), types: current.types.clone(), ..design },
        ));
    };
    let is_of_interest =
        |column: &&SheetColumn| mentions(&column.name, NUISANCES).or(mentions(&column.name, INDIVIDUALS)).is_none();
    let candidates = || sheet.columns.iter().filter(is_of_interest);
    let interactions = |variable: &SheetColumn, design: &DesignSpec| {
        let crossed = candidates()
            .filter(|other| other.name != variable.name)
            .filter_map(|other| crossing(sheet, variable, design, other));
        crossed.take(MOST_OFFERS).collect::<Vec<_>>()
    };

    let is_time = |column: &&SheetColumn| {
        mentions(&column.name, TIMES).is_some() && column.numbers().is_some() && levels(column).len() > CURVE_DF
    };
    if let Some(time) = candidates().find(is_time) {
        let curve = DesignSpec { variable: Some(time.name.clone()), curve: Some(CURVE_DF), ..DesignSpec::default() };
        for other in interactions(time, &curve) {
            let text = format!("Does the change over {} depend on {}?", time.name, other.column);
            offer(text, DesignSpec { differs_by: Some(other), ..curve.clone() });
        }
        offer(format!("What changes over {}, in any shape?", time.name), curve);
    }
    let variable = current.variable.as_deref().and_then(|name| sheet.column(name));
    if let Some(variable) =
        variable.filter(|variable| !is_time(variable) && (2..=MOST_GROUPS).contains(&levels(variable).len()))
    {
        let two = within(sheet, &variable.name);
        if two.test.is_some() && levels(variable).len() > 2 {
            let any = DesignSpec { test: None, pair: None, levels: Some(Levels::Any), ..two.clone() };
            offer(format!("What differs among all {} groups of {}?", levels(variable).len(), variable.name), any);
        }
        for other in interactions(variable, &two).into_iter().filter(|_| two.test.is_some()) {
            // A treatment acts in a genotype, not the other way round. The test is the same.
            let swapped = within(sheet, &other.column);
            let is_swapped =
                mentions(&other.column, "treatment drug stimulus time").is_some() && levels(variable).len() == 2;
            let (design, other) = match (two.test.clone(), two.reference.clone()) {
                (Some(test), Some(reference)) if is_swapped => {
                    (swapped, DiffersBy { column: variable.name.clone(), test, reference })
                }
                _ => (two.clone(), other),
            };
            let name = design.variable.as_deref().unwrap_or_default();
            let text = format!(
                "Does {name} act differently with {} {} than with {}?",
                other.column, other.test, other.reference
            );
            offer(text, DesignSpec { differs_by: Some(other), ..design });
        }
    }
    offers
}

/// The two levels of `other`, if it has just two, and the levels of `variable` that `design` compares occur with both.
fn crossing(
    sheet: &SampleSheet,
    variable: &SheetColumn,
    design: &DesignSpec,
    other: &SheetColumn,
) -> Option<DiffersBy> {
    let DesignSpec { test, reference, .. } = (levels(other).len() == 2).then(|| within(sheet, &other.name))?;
    let groups = DiffersBy { column: other.name.clone(), test: test?, reference: reference? };
    let is_complete = |level: &String| {
        let own = part(variable, other, level);
        levels(&own).len() > design.curve.unwrap_or(1)
            && [&design.test, &design.reference].iter().all(|level| level.is_none() || own.values.contains(level))
    };
    (is_complete(&groups.test) && is_complete(&groups.reference)).then_some(groups)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{design::propose, testing::sheet};

    fn texts(sheet: &SampleSheet) -> Vec<String> {
        offers(sheet, &propose(sheet)).into_iter().map(|offer| offer.0).collect()
    }

    #[test]
    fn two_crossed_columns_offer_their_interaction() {
        let crossed =
            sheet(&[("genotype", "WT WT WT WT KO KO KO KO"), ("treatment", "mock mock IR IR mock mock IR IR")]);
        assert_eq!(texts(&crossed), ["Does treatment act differently with genotype KO than with WT?"]);
        let design = offers(&crossed, &propose(&crossed)).remove(0).1;
        assert_eq!(
            account(&crossed, &design, "sample"),
            "8 samples. With genotype WT: 2 × mock, 2 × IR. With genotype KO: 2 × mock, 2 × IR."
        );
        assert!(texts(&sheet(&[("genotype", "WT WT KO KO"), ("treatment", "mock mock IR IR")])).is_empty());
    }

    #[test]
    fn a_time_course_offers_its_curves() {
        let course = sheet(&[
            ("patient", "a a a a b b b b"),
            ("Hours", "0 1 2 8 0 1 2 8"),
            ("group", "ill ill ill ill healthy healthy healthy healthy"),
        ]);
        assert_eq!(
            texts(&course)[..2],
            ["Does the change over Hours depend on group?", "What changes over Hours, in any shape?"]
        );
        let design = DesignSpec { for_each: Some("Hours".into()), ..propose(&course) };
        assert_eq!(
            account(&course, &design, "cell"),
            "8 cells from 2 subjects: 4 × ill, 4 × healthy. The comparison is made in each Hours."
        );
    }
}
