//! A first guess at the design from the sample sheet.

mod offers;

pub use offers::{account, offers};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use setwise_data::{DesignSpec, SampleSheet, SheetColumn};

const OF_INTEREST: &str = "group condition treatment phenotype class genotype disease diagnosis status subtype type";
const NUISANCES: &str = "sex gender batch lane run plate site replicate rep date age";
const INDIVIDUALS: &str = "subject patient donor pair individual participant mouse animal line";
const CONTROLS: &str = "control ctrl ctl untreated vehicle dmso mock placebo normal healthy wt wildtype wild \
    baseline before pre sham neg negative reference unstimulated uninfected noninfected naive untransfected uninduced scramble low other none no false 0 0h d0 t0";
/// A column with more levels than this names samples or holds measurements.
const MOST_GROUPS: usize = 12;
/// So many of a column's levels are searched for a control.
const MOST_SEARCHED: usize = 200;

/// A column's values in order of first appearance, each with its number of samples.
pub fn levels(column: &SheetColumn) -> Vec<(&str, usize)> {
    let counted = column.values.distinct().iter().zip(column.values.counts());
    counted.filter_map(|(value, samples)| Some((value.as_deref()?, samples))).collect()
}

/// Where the first of `words` that is a word of `text` stands among them.
fn mentions(text: &str, words: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    words.split(' ').position(|word| {
        text.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric()).any(|own| own == word)
    })
}

/// The design that an option holds.
pub fn from_json(value: &serde_json::Value) -> Option<DesignSpec> {
    DesignSpec::deserialize(value).ok()
}

/// The likeliest comparison in a sheet, or none if no column makes groups.
pub fn propose(sheet: &SampleSheet) -> DesignSpec {
    propose_among(sheet, &|_| true)
}

/// The same for single cells, whose types are not compared: the comparison is made in each.
pub(crate) fn propose_for_cells(sheet: &SampleSheet) -> DesignSpec {
    let design = propose_among(sheet, &|column| column.names_cell_types().is_none() && !column.names_subjects());
    let for_each = sheet.cell_types().filter(|_| design.variable.is_some()).map(|column| column.name.clone());
    DesignSpec { for_each, ..design }
}

fn propose_among(sheet: &SampleSheet, is_candidate: &dyn Fn(&SheetColumn) -> bool) -> DesignSpec {
    let merit = |column: &SheetColumn| {
        let mut distinct = column.values.distinct().iter().flatten();
        let is_numeric = distinct.clone().all(|value| value.parse().is_ok_and(f64::is_finite));
        if is_numeric && distinct.nth(MOST_GROUPS).is_some() {
            return None;
        }
        let levels = levels(column);
        let replicated = levels.iter().filter(|level| level.1 > 1).count();
        (replicated > 0 && levels.len() > 1).then(|| {
            let is_aside = mentions(&column.name, NUISANCES).or(mentions(&column.name, INDIVIDUALS)).is_some();
            let (is_measure, many) = (is_numeric && levels.len() > 2, levels.len() > MOST_GROUPS);
            let is_named = mentions(&column.name, OF_INTEREST).is_some();
            let controls = levels.iter().take(MOST_SEARCHED).filter_map(|level| mentions(level.0, CONTROLS));
            (replicated < 2, is_aside, is_measure, many, !is_named, controls.min().unwrap_or(usize::MAX))
        })
    };
    let best = sheet
        .columns
        .iter()
        .filter(|column| is_candidate(column))
        .filter_map(|column| Some((merit(column)?, column)))
        .min_by_key(|best| best.0);
    best.map_or_else(DesignSpec::default, |(_, column)| within(sheet, &column.name))
}

/// The likeliest comparison within one column.
pub fn within(sheet: &SampleSheet, variable: &str) -> DesignSpec {
    let Some(column) = sheet.column(variable) else { return DesignSpec::default() };
    let mut design = DesignSpec { variable: Some(variable.into()), ..DesignSpec::default() };
    let mut levels = levels(column);
    if levels.len() < 2 || (levels.len() > 4 && column.numbers().is_some()) {
        return design;
    }
    // Numbered levels, such as days, start with the earliest.
    if levels.iter().all(|level| level.0.contains(|letter: char| letter.is_ascii_digit())) {
        let numbers: Vec<f64> = levels.iter().map(|level| first_number(level.0)).collect();
        levels = crate::rows::order_by(levels.len(), &|a, b| numbers[a].total_cmp(&numbers[b]))
            .into_iter()
            .map(|index| levels[index])
            .collect();
    }
    let doubt = |&(level, samples): &(&str, usize)| (samples < 2, mentions(level, CONTROLS).unwrap_or(usize::MAX));
    let mut take_likeliest = || {
        let position = (0..levels.len()).min_by_key(|&position| doubt(&levels[position]))?;
        Some(levels.remove(position).0.into())
    };
    (design.reference, design.test) = (take_likeliest(), take_likeliest());
    let pairing = sheet.columns.iter().filter(|other| is_paired_by(&design, column, other));
    let pair = pairing.min_by_key(|other| mentions(&other.name, INDIVIDUALS).is_none());
    DesignSpec { pair: pair.map(|pair| pair.name.clone()), ..design }
}

/// The first number in a level's name.
fn first_number(level: &str) -> f64 {
    let is_part = |letter: char| letter.is_ascii_digit() || letter == '.';
    level
        .parse()
        .ok()
        .or_else(|| level.split(|letter| !is_part(letter)).find_map(|part| part.parse().ok()))
        .unwrap_or(0.0)
}

/// The likeliest comparison within another column, adjusted as `before` is.
pub fn with_variable(before: &DesignSpec, sheet: &SampleSheet, variable: &str) -> DesignSpec {
    let design = within(sheet, variable);
    let is_free = |name: &String| name != variable && design.pair.as_ref() != Some(name);
    let covariates = before.covariates.iter().filter(|name| is_free(name)).cloned().collect();
    let subject = before.subject.clone().filter(|name| name != variable);
    let for_each = before.for_each.clone().filter(|name| name != variable);
    DesignSpec { covariates, subject, for_each, types: before.types.clone(), ..design }
}

/// Whether most values of `other` are shared by one test and one reference sample, and none by more.
fn is_paired_by(design: &DesignSpec, variable: &SheetColumn, other: &SheetColumn) -> bool {
    let mut blocks: FxHashMap<Option<&String>, [usize; 2]> = FxHashMap::default();
    for (level, block) in variable.values.iter().zip(&other.values) {
        if let Some(side) = [&design.test, &design.reference].iter().position(|&known| known == level) {
            let samples = &mut blocks.entry(block.as_ref()).or_default()[side];
            if std::mem::replace(samples, 1) == 1 {
                return false;
            }
        }
    }
    let pairs = blocks.values().filter(|&&block| block == [1, 1]).count();
    let is_individual = mentions(&other.name, INDIVIDUALS).is_some();
    // Replicates are numbered alike in each group without having anything in common.
    let is_plausible =
        is_individual || (pairs == blocks.len() && pairs > 2 && mentions(&other.name, NUISANCES).is_none());
    is_plausible && 2 * pairs > blocks.len() && !blocks.contains_key(&None)
}

/// The design with its columns and levels as the sheet writes them; `None` if the sheet lacks any.
pub fn fitted(design: &DesignSpec, sheet: &SampleSheet) -> Option<DesignSpec> {
    let mut design = design.clone();
    let respell = |column: &mut String, levels: [Option<&mut String>; 2]| {
        let found = sheet.column(column)?;
        column.clone_from(&found.name);
        for level in levels.into_iter().flatten() {
            *level = found.level(level)?.into();
        }
        Some(())
    };
    match &mut design.variable {
        Some(variable) => respell(variable, [design.test.as_mut(), design.reference.as_mut()])?,
        None if design.test.is_some() || design.reference.is_some() => return None,
        None => {}
    }
    if let Some(other) = &mut design.differs_by {
        respell(&mut other.column, [Some(&mut other.test), Some(&mut other.reference)])?;
    }
    for column in design.outcome.iter_mut().flat_map(|outcome| [&mut outcome.time, &mut outcome.event]) {
        respell(column, [None, None]).or(column.is_empty().then_some(()))?;
    }
    let subject = design.subject.as_mut().filter(|name| !["auto", "none"].contains(&name.as_str()));
    for column in [design.pair.as_mut(), design.for_each.as_mut(), subject].into_iter().flatten() {
        respell(column, [None, None])?;
    }
    let is_column = |name: &str| sheet.column(name).is_some();
    for term in &mut design.covariates {
        respell(term, [None, None]).or_else(|| term.split(':').all(is_column).then_some(()))?;
    }
    design.types.keys().all(|name| is_column(name)).then_some(design)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::sheet;

    fn proposed(columns: &[(&str, &str)]) -> (String, Option<String>) {
        let design = propose(&sheet(columns));
        (design.label().unwrap_or_default(), design.pair)
    }

    #[test]
    fn the_control_is_the_reference_and_sex_is_passed_over() {
        assert_eq!(proposed(&[("sex", "M F F M"), ("drug", "dex dex DMSO DMSO")]), ("dex vs DMSO".into(), None));
    }

    #[test]
    fn subjects_pair_samples_but_replicate_numbers_do_not() {
        let time = ("time", "after before after before after before");
        let symptoms = ("symptoms", "yes yes no no no no");
        assert_eq!(
            proposed(&[("subject", "a a b b c c"), symptoms, time]),
            ("after vs before".into(), Some("subject".into()))
        );
        assert_eq!(proposed(&[("replicate", "1 1 2 2 3 3"), time]).1, None);
    }

    #[test]
    fn names_and_measurements_make_no_groups() {
        assert_eq!(propose(&sheet(&[("id", "a b c d"), ("age", "31 45 52 60")])), DesignSpec::default());
    }

    #[test]
    fn the_reference_is_the_control_or_the_earliest() {
        assert_eq!(
            proposed(&[("state", "InfluenzaA InfluenzaA NonInfected NonInfected")]).0,
            "InfluenzaA vs NonInfected"
        );
        assert_eq!(proposed(&[("day", "d10 d10 d2 d2")]).0, "d10 vs d2");
    }

    #[test]
    fn choosing_the_other_level_swaps_them() {
        let mut design = propose(&sheet(&[("group", "a a control control")]));
        design.set_test(Some("control".into()));
        assert_eq!(design.label().unwrap(), "control vs a");
    }
}
