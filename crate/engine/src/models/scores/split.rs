//! Groups of samples by a score. The cut is fixed beforehand: one chosen for its p would overstate the evidence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::set_name::readable;
use setwise_stats::survival::quantile_groups;

use crate::{run::picker::Picker, study::cohort::Cohort};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Split {
    /// Into a low and a high half.
    Median,
    /// Into a low, a middle and a high third.
    Tertiles,
}

impl Split {
    pub const BOTH: [Self; 2] = [Self::Median, Self::Tertiles];

    /// As a recipe writes it.
    pub fn name(self) -> &'static str {
        if self == Self::Median { "median" } else { "tertiles" }
    }

    /// The groups' names, from the lowest scores.
    pub fn names(self) -> &'static [&'static str] {
        if self == Self::Median { &["low", "high"] } else { &["low", "middle", "high"] }
    }

    /// Each score's index in [`Split::names`]. That of a missing score lies past their end.
    pub fn groups(self, scores: &[f64]) -> Vec<usize> {
        quantile_groups(scores, self.names().len())
    }
}

/// Offers the `values` of a set's score, which is a `label`, as a column of the sheet: as they are, or in groups.
pub(crate) fn offer(
    cohort: &Cohort,
    set: &str,
    label: &str,
    values: &[f64],
    split: Option<Split>,
    picker: &mut Picker,
) {
    let score = format!("the {label} of {set}");
    picker.column = match split {
        None => {
            let values = values.iter().map(|value| value.is_finite().then(|| value.to_string()));
            cohort.new_column(format!("{} (score)", readable(set)), score, values)
        }
        Some(split) => {
            let groups =
                split.groups(values).into_iter().map(|group| split.names().get(group).map(|&name| name.into()));
            let origin = format!("a split at the {} of {score}", split.name());
            cohort.new_column(format!("{} ({})", readable(set), split.name()), origin, groups)
        }
    };
}

/// As [`offer`] for row `set` of the cohort, in the form that the reader picks.
pub(crate) fn pick_offer(scores: &Cohort, set: usize, label: &str, picker: &mut Picker) {
    let matrix = &scores.expression;
    if scores.can_add_columns() && matrix.samples.len() > 2 {
        let chosen = picker.choice("as_column", "For the sheet", &["median split", "tertiles", "score"], 0);
        offer(scores, &matrix.genes[set], label, &matrix.row(set), Split::BOTH.get(chosen).copied(), picker);
    }
}
