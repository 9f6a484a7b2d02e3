//! The grid of sets or genes by comparisons.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    figure::{Chart, ColourScale, Colours, Figure, Layer, Names, Paint, Symbol},
    words::{count, rounded},
};
use setwise_stats::rank;

use crate::run::{
    outcome::{Calls, Outcome},
    picker::Picker,
};

const MAX_ROWS: usize = 200;
const USUAL_ROWS: usize = 25;

/// One set or gene in one comparison.
struct Dot {
    row: usize,
    column: usize,
    effect: f64,
    p: f64,
    is_called: bool,
}

/// The names to show: each comparison's clearest in turn, so that one strong comparison does not fill the grid.
fn leading<'c>(all: &[&'c Calls], most: usize) -> Vec<&'c String> {
    let by_p = |calls: &&'c Calls| {
        let rows: Vec<usize> = (0..calls.p.len()).collect();
        let order =
            rank::by_significance(&rows, &calls.p, calls.effects.as_ref().map_or(&calls.p, |effects| &effects.1));
        let ranked = order.into_iter().take(most).enumerate();
        ranked.map(|(rank, row)| (!calls.is_called[row], rank, &calls.names[row])).collect::<Vec<_>>()
    };
    let mut ranked: Vec<_> = all.iter().flat_map(by_p).collect();
    ranked.sort_by_key(|entry| (entry.0, entry.1));
    let mut seen = FxHashSet::default();
    ranked.into_iter().map(|entry| entry.2).filter(|name| seen.insert(*name)).take(most).collect()
}

pub(super) fn figure(parts: &[(String, Outcome)], picker: &mut Picker) -> Figure {
    let all: Vec<&Calls> = parts.iter().filter_map(|part| part.1.calls.as_ref()).collect();
    let mut names = leading(&all, MAX_ROWS);
    names.truncate(picker.count("rows", "Rows", names.len(), USUAL_ROWS));
    let rows: FxHashMap<&String, usize> = names.iter().copied().zip(0..).collect();
    let mut dots = Vec::new();
    for (column, calls) in all.iter().enumerate() {
        for (own, name) in calls.names.iter().enumerate().filter(|entry| !calls.p[entry.0].is_nan()) {
            let effect = calls.effects.as_ref().map_or(f64::NAN, |effects| effects.1[own]);
            dots.extend(rows.get(name).map(|&row| Dot {
                row,
                column,
                effect,
                p: calls.p[own],
                is_called: calls.is_called[own],
            }));
        }
    }
    let label = all.iter().find_map(|calls| Some(calls.effects.as_ref()?.0));
    let reach = dots.iter().map(|dot| dot.effect.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let layer = |is_called: bool| {
        let shown = || dots.iter().filter(move |dot| dot.is_called == is_called);
        let colours = match label {
            Some(label) => {
                Colours::scaled(shown().map(|dot| dot.effect), ColourScale::diverging(label).range(-reach, reach))
            }
            None => if is_called { Paint::ACCENT } else { Paint::MUTED }.into(),
        };
        let detail = |dot: &Dot| {
            format!(
                "{}{}p {}",
                label.map(|label| format!("{label} {}", rounded(dot.effect))).unwrap_or_default(),
                if label.is_some() { ", " } else { "" },
                rounded(dot.p)
            )
        };
        Layer::points(shown().map(|dot| dot.column as f64), shown().map(|dot| dot.row as f64))
            .colours(colours)
            .symbol(if is_called { Symbol::Square } else { Symbol::Circle })
            .weight(if is_called { 2.2 } else { 1.0 })
            .details(shown().map(detail))
    };
    let noun = all[0].noun;
    let chart =
        Chart::new(Names::choosing("comparison", parts.iter().map(|part| &part.0)), Names::choosing(noun, &names));
    let caption = format!(
        "The {} that lead in some comparison. A large square is a finding, and a small dot is a test that found nothing.{}",
        count(names.len(), noun),
        if label.is_some() { " Colour is the effect." } else { "" }
    );
    Figure::new("All comparisons", caption, chart.layers([layer(false), layer(true)]))
}
