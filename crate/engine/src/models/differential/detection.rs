//! In which samples each protein was seen.
//!
//! A protein that is in every treated sample and in no control has no fold change and no p-value, yet may be the
//! strongest finding. It is found by a rule and not by a test: with three samples a group, no pattern of gaps has a
//! two-sided Fisher's p under 0.1.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use setwise_report::{
    Table,
    words::{count, grouped},
};
use setwise_stats::describe::mean;

use super::Call;
use crate::study::{cohort::Cohort, design::Design};

/// The proteins of one comparison.
#[derive(Debug, Default)]
pub(crate) struct Detection {
    /// The test and the reference level, if the design has just these two.
    pub levels: Option<(String, String)>,
    /// Empty without two levels.
    proteins: FxHashMap<String, Seen>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seen {
    /// How many fitted samples have a value: in the test group, and in the reference.
    samples: [usize; 2],
    /// `Up` if it was seen only in the test group, and `Down` if only in the reference.
    pub only: Option<Call>,
    pub mean: f64,
}

impl Detection {
    /// `None` unless the rows are proteins.
    pub fn of(cohort: &Cohort, design: &Design) -> Option<Rc<Self>> {
        if !cohort.has_proteins {
            return None;
        }
        let contrast = design.contrast.as_ref().filter(|contrast| contrast.differs_by.is_none() && !design.is_joint());
        let Some(levels) = contrast.and_then(|contrast| contrast.levels.clone()) else { return Some(Rc::default()) };
        let seen = |row: usize| {
            let groups = design.split(&design.gather(&cohort.expression.row(row)));
            let samples = groups.each_ref().map(|group| group.iter().filter(|value| !value.is_nan()).count());
            let is_only =
                |own: usize| samples[1 - own] == 0 && samples[own] >= 2 && 2 * samples[own] >= groups[own].len();
            let only = (0..2).find(|&group| is_only(group)).map(|group| [Call::Up, Call::Down][group]);
            Seen { samples, only, mean: mean(groups.into_iter().flatten()) }
        };
        let proteins =
            cohort.expression.genes.iter().enumerate().map(|(row, name)| (name.clone(), seen(row))).collect();
        Some(Rc::new(Self { levels: Some(levels), proteins }))
    }

    pub fn seen(&self, protein: &str) -> Option<Seen> {
        self.proteins.get(protein).copied()
    }

    /// The side on which a protein was seen, if only on one.
    pub fn only(&self, protein: &str) -> Option<Call> {
        self.seen(protein)?.only
    }

    /// The call of a protein that has no p-value.
    pub fn call_without_p(&self, protein: &str) -> &'static str {
        match self.only(protein) {
            Some(Call::Up) => "only_test",
            Some(_) => "only_reference",
            None => "untested",
        }
    }

    /// Adds `seen_test` and `seen_reference` to a table of these proteins.
    pub fn add_counts(&self, table: Table, proteins: &[String]) -> Table {
        if self.levels.is_none() {
            return table;
        }
        let counts =
            |group: usize| proteins.iter().map(move |name| self.seen(name).map_or(0, |seen| seen.samples[group]));
        table.counts("seen_test", counts(0)).counts("seen_reference", counts(1))
    }

    /// A sentence on the proteins that were seen in one group only, if there are any.
    pub fn describe(&self) -> Option<String> {
        let (test, reference) = self.levels.as_ref()?;
        let [up, down] =
            [Call::Up, Call::Down].map(|call| self.proteins.values().filter(|seen| seen.only == Some(call)).count());
        let were =
            |proteins: usize| format!("{} {}", count(proteins, "protein"), if proteins == 1 { "was" } else { "were" });
        let found = match (up, down) {
            (0, 0) => return None,
            (_, 0) => format!("{} seen only in {test}", were(up)),
            (0, _) => format!("{} seen only in {reference}", were(down)),
            _ => format!("{} seen only in {test} and {} only in {reference}", were(up), grouped(down)),
        };
        Some(format!("With no p-value, {found}; missing often means too faint to measure."))
    }
}
