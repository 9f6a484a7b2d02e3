//! Groups made without a sample sheet. Each way gives a label, or none, to every sample.

use rustc_hash::FxHashSet;

use crate::rows::order_by;

/// A label for each sample, in the matrix's order.
pub type Grouping = Vec<Option<String>>;

/// One part of each name, counted from 0, between any of the `separators`. With no separator, the name without the
/// number at its end.
pub fn by_name(samples: &[String], separators: &str, part: usize) -> Grouping {
    let label = |name: &String| {
        let label = if separators.is_empty() {
            name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(['_', '-', '.', ' '])
        } else {
            name.split(|letter| separators.contains(letter)).nth(part)?
        };
        (!label.is_empty()).then(|| label.to_owned())
    };
    samples.iter().map(label).collect()
}

/// The separator and part that first split these names into a few replicated groups, if any does.
pub fn likely_split(samples: &[String]) -> Option<(&'static str, usize)> {
    let ways = ["_", "-", ".", " "].into_iter().flat_map(|separator| (0..4).map(move |part| (separator, part)));
    ways.chain([("", 0)]).find(|&(separator, part)| {
        let labels = by_name(samples, separator, part);
        let levels: FxHashSet<&Option<String>> = labels.iter().collect();
        let is_word = |level: &&Option<String>| level.as_ref().is_some_and(|level| level.parse::<f64>().is_err());
        levels.len() > 1 && 2 * levels.len() <= samples.len() && levels.iter().all(is_word)
    })
}

/// `low` for the lowest of `parts` equal shares of the values, and `high` for the highest. Equal values are never
/// parted: those tied across the lower cut are low, and those tied across the upper cut are not high.
pub fn by_value(values: &[f64], parts: usize) -> Grouping {
    let order = order_by(values.len(), &|a, b| values[a].total_cmp(&values[b]));
    let sorted: Vec<f64> = order.into_iter().map(|sample| values[sample]).filter(|value| !value.is_nan()).collect();
    let share = sorted.len() / parts.max(2);
    if share == 0 {
        return vec![None; values.len()];
    }
    let (low, middle) = (sorted[share - 1], sorted[sorted.len() - share - 1]);
    let label = |&value: &f64| if value <= low { Some("low") } else { (value > middle).then_some("high") };
    values.iter().map(|value| label(value).map(String::from)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(labels: Grouping) -> String {
        labels.iter().map(|label| label.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn names_are_split_where_they_make_groups() {
        let samples = ["x_WT_1", "x_WT_2", "x_KO_1", "x_KO_2"].map(String::from);
        assert_eq!(likely_split(&samples), Some(("_", 1)));
        assert_eq!(shown(by_name(&samples, "_", 1)), "WT WT KO KO");
        assert_eq!(likely_split(&["ctl1", "ctl2", "dex1", "dex2"].map(String::from)), Some(("", 0)));
        assert_eq!(likely_split(&["lane1", "lane2", "lane3", "lane4"].map(String::from)), None);
    }

    #[test]
    fn values_are_split_without_parting_ties() {
        assert_eq!(shown(by_value(&[5.0, 1.0, f64::NAN, 3.0, 9.0], 2)), "high low - low high");
        assert_eq!(shown(by_value(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3)), "low low - - high high");
        assert_eq!(shown(by_value(&[0.0, 0.0, 0.0, 7.0], 2)), "low low low high");
    }
}
