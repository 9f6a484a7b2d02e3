//! The two sets of a pair side by side, with their shared and private genes told apart.

use setwise_report::{
    figure::{Charts, Colours, Figure, Paint, Symbol},
    words::{count, rounded},
};

use super::{Part, Split};
use crate::{
    methods::set_test::{TestedSets, figures::mean_against_mean},
    run::picker::Picker,
};

const TITLE: &str = "Shared and private genes";

pub(super) fn split(tested: &TestedSets, splits: &[Split], picker: &mut Picker) -> Figure {
    if splits.is_empty() {
        return Figure::empty(TITLE, "No pair of sets was split.");
    } else if tested.genes.means.is_none() {
        return Figure::empty(
            TITLE,
            "This figure compares two groups, and the variable is a number. See the table of parts.",
        );
    }
    let names = &tested.sets.names;
    let labels: Vec<String> = splits.iter().map(|split| split.sets.map(|set| &*names[set]).join(" and ")).collect();
    let holds_chosen = |split: &Split| split.sets.iter().any(|&set| picker.is_chosen("set", &names[set]));
    let first = splits.iter().position(holds_chosen).unwrap_or(0);
    let split = &splits[picker.choice("pair", "Pair", &labels, first)];

    let describe = |part: &Part| match part.genes.len() {
        0 => "no gene".into(),
        size => format!("{}, p {}", count(size, "gene"), rounded(part.tails.p())),
    };
    let shared = &split.parts[1];
    let panel = |side: usize| {
        let levels = [("shared", Paint::ACCENT.pale(0.45), Symbol::Circle), ("private", Paint::INK, Symbol::Triangle)];
        let set = split.sets[side];
        let private = tested.sets.members.get(set).iter().map(|gene| usize::from(!shared.genes.contains(gene)));
        let chart = mean_against_mean(tested, set, Colours::levels("", levels, private));
        chart.title(&names[set]).note(format!("Private: {}", describe(&split.parts[2 * side])))
    };
    let caption = format!(
        "{} Shared: {}. Genes below the line are {}; p-values are two-sided.",
        split.explain(&tested.sets),
        describe(shared),
        tested.genes.contrast.direction(1.0)
    );
    Figure::new(TITLE, caption, Charts::facets(2, [0, 1].map(panel)))
}
