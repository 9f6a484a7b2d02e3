//! The figures of `ees`.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Scope,
    figure::{Chart, ColourScale, Colours, Figure, Heatmap, Layer, Names, Paint, Side, Venn},
    words::rounded,
};
use setwise_stats::{enrichment::weights, walk::path};

use super::Consensus;
use crate::{
    plots::{
        minus_log10,
        walk::{rank_axis, sum_line},
    },
    run::{outcome::Outcome, picker::Picker},
};

pub(super) fn add(outcome: &mut Outcome, consensus: Rc<Consensus>, order: Vec<usize>) {
    let (best, data) = (order[0], &(Rc::clone(&consensus), Rc::new(order)));
    outcome.figure(("heatmap", "Sets by weights", Scope::Overview), data, |(consensus, order), picker| {
        heatmap(consensus, order, picker)
    });
    outcome.figure(("venn", "Agreement of the runs", Scope::Overview), &consensus, |consensus, picker| {
        venn(consensus, picker)
    });
    outcome.figure(("running_sums", "Running sum at each weight", Scope::Set), &consensus, move |consensus, picker| {
        running_sums(consensus, picker.set(&consensus.enriched.sets.names, best))
    });
}

fn venn(consensus: &Consensus, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Significant sets, by weight";
    let alpha = picker.number("alpha", "Significance level", 0.0..=1.0, 0.01, consensus.options.alpha);
    let lists = consensus.options.weights.names().into_iter().zip(&consensus.adjusted).map(|(weight, adjusted)| {
        (format!("weight {weight}"), (0..adjusted.len()).filter(move |&set| adjusted[set] <= alpha))
    });
    let venn = Venn::new(lists);
    if venn.regions.is_empty() {
        return Figure::empty(TITLE, format!("No set is significant at {alpha} with any weight."));
    }
    Figure::new(
        TITLE,
        format!("How many sets are significant at {alpha}, in either direction, in just these runs."),
        venn,
    )
}

fn heatmap(consensus: &Consensus, order: &[usize], picker: &mut Picker) -> Figure {
    let runs = &consensus.enriched.runs;
    let mut sets = order[..picker.count("sets", "Sets shown", order.len().min(2000), 30)].to_vec();
    sets.sort_by_key(|&set| -consensus.ees[set]);
    let values = Array2::from_shape_fn((sets.len(), runs.len()), |(row, run)| {
        f64::from(consensus.sign(run, sets[row])) * minus_log10(runs[run].rows[sets[row]].p)
    });
    let dots =
        sets.iter().flat_map(|&set| consensus.adjusted.iter().map(move |run| run[set] <= consensus.options.alpha));
    let most = runs.len() as f64;
    let scores = sets.iter().map(|&set| f64::from(consensus.ees[set]));
    let rows = Side::new(Names::sets(sets.iter().map(|&set| &consensus.enriched.sets.names[set])))
        .bar(Colours::scaled(scores, ColourScale::diverging("EES").range(-most, most)))
        .breaks((1..sets.len()).filter(|&row| consensus.ees[sets[row]] != consensus.ees[sets[row - 1]]));
    let columns = Side::new(Names::plain(consensus.options.weights.names())).label("Weight");
    let heatmap = Heatmap::new(values.view(), rows, columns, ColourScale::diverging("Signed −log10 p"));
    let caption =
        format!("The sets with most evidence, ordered by EES. Red is {}.", consensus.enriched.ranked.direction(1.0));
    Figure::new("Evidence under each weight", caption, heatmap.dots(dots.map(u8::from), "significant", ""))
}

fn running_sums(consensus: &Consensus, set: usize) -> Figure {
    let enriched = &consensus.enriched;
    let line = |(number, name): (usize, String)| {
        let run = &enriched.runs[number];
        let corners = path(enriched.sets.members.get(set), &weights(&enriched.ranked.scores, run.weight));
        let legend = format!("weight {name}: NES {}, p {}", rounded(run.rows[set].nes), run.rows[set].p_text());
        sum_line(&corners).colours(Paint::group(number)).legend(legend)
    };
    let chart = Chart::new(rank_axis(enriched.ranked.genes.len()), "Running sum")
        .layer(Layer::horizontal(0.0))
        .layers(consensus.options.weights.names().into_iter().enumerate().map(line))
        .note(format!("EES {}", consensus.ees[set]));
    let caption =
        "The set's running sum at each weight. A finding that needs a high weight depends on a few extreme genes.";
    Figure::new(&enriched.sets.names[set], caption, chart)
}
