//! The grid of sets or genes by comparisons.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    figure::{Chart, ColourScale, Colours, Figure, Layer, Names, Paint, Symbol},
    words::{count, rounded},
};
use setwise_stats::rank;

use crate::run::{calls::Calls, picker::Picker};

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

/// `parts` are labelled comparisons of one kind of thing.
pub(crate) fn figure(title: &str, parts: &[(&str, &Calls)], picker: &mut Picker) -> Figure {
    let all: Vec<&Calls> = parts.iter().map(|part| part.1).collect();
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
    let labels: Vec<&str> = all.iter().filter_map(|calls| Some(&*calls.effects.as_ref()?.0)).collect();
    let is_one_unit = labels.iter().all(|&label| label == labels[0]);
    let reach = |column: usize| {
        let alike = dots.iter().filter(|dot| is_one_unit || dot.column == column);
        alike.map(|dot| dot.effect.abs()).fold(f64::MIN_POSITIVE, f64::max)
    };
    let reaches: Vec<f64> = (0..all.len()).map(reach).collect();
    let scale = match labels.first() {
        Some(&label) if is_one_unit => ColourScale::diverging(label).range(-reaches[0], reaches[0]),
        _ => ColourScale::diverging("Relative effect").range(-1.0, 1.0),
    };
    let layer = |(is_called, is_signed): (bool, bool)| {
        let shown: Vec<&Dot> =
            dots.iter().filter(|dot| dot.is_called == is_called && dot.effect.is_nan() != is_signed).collect();
        let colour = |dot: &&Dot| if is_one_unit { dot.effect } else { dot.effect / reaches[dot.column] };
        let colours = match (is_signed, is_called) {
            (true, _) => Colours::scaled(shown.iter().map(colour), scale.clone()),
            (false, true) => Paint::INK.into(),
            (false, false) => Paint::MUTED.into(),
        };
        let detail = |dot: &&Dot| match &all[dot.column].effects {
            Some((label, _)) => format!("{label} {}, p {}", rounded(dot.effect), rounded(dot.p)),
            None => format!("p {}", rounded(dot.p)),
        };
        let layer = Layer::points(shown.iter().map(|dot| dot.column as f64), shown.iter().map(|dot| dot.row as f64))
            .colours(colours)
            .symbol(if is_called { Symbol::Square } else { Symbol::Circle })
            .weight(if is_called { 2.2 } else { 1.0 })
            .details(shown.iter().map(detail));
        (!shown.is_empty()).then_some(layer)
    };
    let noun = all[0].noun;
    let chart =
        Chart::new(Names::choosing("comparison", parts.iter().map(|part| part.0)), Names::choosing(noun, &names));
    let colour = match labels.len() {
        0 => "",
        _ if is_one_unit => " Colour is the effect.",
        _ => " Colour is the effect, relative to the largest in its column.",
    };
    let caption = format!(
        "The {} with the smallest p in each column. A large square is a finding, and a small dot is a test that found \
         nothing.{colour}{}",
        count(names.len(), noun),
        if labels.len() < all.len() { " Black and grey mark a test that has no direction." } else { "" }
    );
    let kinds = [(false, false), (false, true), (true, false), (true, true)];
    Figure::new(title, caption, chart.layers(kinds.into_iter().filter_map(layer)))
}
