//! A first guess at the design from the sample sheet, and the comparisons that a design stands for.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use setwise_data::{DesignSpec, SampleSheet, SheetColumn};

const OF_INTEREST: &str = "group condition treatment phenotype class genotype disease diagnosis status subtype type";
const NUISANCES: &str = "sex gender batch lane run plate site replicate rep date age";
const INDIVIDUALS: &str = "subject patient donor pair individual participant mouse animal line";
const CONTROLS: &str = "control ctrl ctl untreated vehicle dmso mock placebo normal healthy wt wildtype wild \
    baseline before pre sham neg negative reference unstimulated uninfected scramble low other none no false 0 0h d0 t0";
/// A column with more levels than this names samples or holds measurements.
const MOST_GROUPS: usize = 12;
/// So many of a column's levels are searched for a control.
const MOST_SEARCHED: usize = 200;

/// Which pairs of levels to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparisons {
    /// The test level with the reference.
    #[default]
    One,
    /// Every other level with the reference.
    AgainstReference,
    /// Every level with every other.
    AllPairs,
}

/// A column's values in order of first appearance, each with its number of samples.
pub fn levels(column: &SheetColumn) -> Vec<(&str, usize)> {
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    let mut levels: Vec<(&str, usize)> = Vec::new();
    for value in column.values.iter().flatten() {
        let place = *places.entry(value).or_insert(levels.len());
        if place == levels.len() {
            levels.push((value, 0));
        }
        levels[place].1 += 1;
    }
    levels
}

fn column<'s>(sheet: &'s SampleSheet, name: &str) -> Option<&'s SheetColumn> {
    sheet.columns.iter().find(|column| column.name == name)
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
    let merit = |column: &SheetColumn| {
        let is_numeric = column.numbers().is_some();
        let mut seen = FxHashSet::default();
        if is_numeric
            && column.values.iter().flatten().any(|value| seen.insert(value.as_str()) && seen.len() > MOST_GROUPS)
        {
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
    let best = sheet.columns.iter().filter_map(|column| Some((merit(column)?, column))).min_by_key(|best| best.0);
    best.map_or_else(DesignSpec::default, |(_, column)| within(sheet, &column.name))
}

/// The likeliest comparison within one column.
pub fn within(sheet: &SampleSheet, variable: &str) -> DesignSpec {
    let Some(column) = column(sheet, variable) else { return DesignSpec::default() };
    let mut design = DesignSpec { variable: Some(variable.into()), ..DesignSpec::default() };
    let mut levels = levels(column);
    if levels.len() < 2 || (levels.len() > 4 && column.numbers().is_some()) {
        return design;
    }
    let doubt = |&(level, samples): &(&str, usize)| (samples < 2, mentions(level, CONTROLS).unwrap_or(usize::MAX));
    let mut take_likeliest = || {
        let place = (0..levels.len()).min_by_key(|&place| doubt(&levels[place]))?;
        Some(levels.remove(place).0.into())
    };
    (design.reference, design.test) = (take_likeliest(), take_likeliest());
    let pairing = sheet.columns.iter().filter(|other| is_paired_by(&design, column, other));
    let pair = pairing.min_by_key(|other| mentions(&other.name, INDIVIDUALS).is_none());
    DesignSpec { pair: pair.map(|pair| pair.name.clone()), ..design }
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

/// Whether the sheet has every column and level that the design names.
pub fn fits(design: &DesignSpec, sheet: &SampleSheet) -> bool {
    let find = |name: &str| sheet.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    let adjusted = design.covariates.iter().filter(|term| find(term).is_none()).flat_map(|term| term.split(':'));
    let mut names = adjusted.chain(design.variable.as_deref()).chain(design.pair.as_deref());
    let values = design.variable.as_deref().and_then(find).map_or(&[][..], |column| &column.values);
    names.all(|name| find(name).is_some())
        && [&design.test, &design.reference].iter().all(|level| level.is_none() || values.contains(level))
}

/// A design for each comparison.
pub(crate) fn expand(design: &DesignSpec, comparisons: Comparisons, sheet: &SampleSheet) -> Vec<DesignSpec> {
    let variable = design.variable.as_deref().and_then(|name| column(sheet, name));
    let (Some(variable), Some(reference)) = (variable, design.reference.as_deref()) else {
        return vec![design.clone()];
    };
    let others = levels(variable).into_iter().map(|level| level.0).filter(|&level| level != reference);
    let levels: Vec<&str> = [reference].into_iter().chain(others).collect();
    let references = match comparisons {
        Comparisons::One => return vec![design.clone()],
        Comparisons::AgainstReference => 1,
        Comparisons::AllPairs => levels.len(),
    };
    let pair = |reference: &str, test: &str| DesignSpec {
        test: Some(test.into()),
        reference: Some(reference.into()),
        ..design.clone()
    };
    let pairs = (0..references).flat_map(|first| levels[first + 1..].iter().map(move |&test| (first, test)));
    pairs.map(|(first, test)| pair(levels[first], test)).collect()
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
    fn several_comparisons_start_from_the_reference() {
        let sheet = sheet(&[("group", "a a control control b b")]);
        let labels = |comparisons| {
            expand(&propose(&sheet), comparisons, &sheet).iter().filter_map(DesignSpec::label).collect::<Vec<_>>()
        };
        assert_eq!(labels(Comparisons::AgainstReference), ["a vs control", "b vs control"]);
        assert_eq!(labels(Comparisons::AllPairs), ["a vs control", "b vs control", "b vs a"]);
    }

    #[test]
    fn choosing_the_other_level_swaps_them() {
        let mut design = propose(&sheet(&[("group", "a a control control")]));
        design.set_test(Some("control".into()));
        assert_eq!(design.label().unwrap(), "control vs a");
    }
}
