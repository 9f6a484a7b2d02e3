//! The figures of `set_test`.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, ColourScale, Colours, Figure, Layer, Level, Names, Paint, Symbol},
    words::{count, rounded},
};
use setwise_stats::{
    describe::{Moments, mean, median},
    rank,
};

use super::{TestedSets, aggregate::weights_of};
use crate::{
    models::differential::USUAL_FDR,
    plots::{enrichment_map::enrichment_map, histogram},
    run::{outcome::Outcome, picker::Picker},
};

pub(in crate::methods) fn add(outcome: &mut Outcome, tested: &Rc<TestedSets>) {
    outcome.figure(("qq", "QQ plot", Scope::Overview), tested, |tested, picker| qq(tested, picker));
    let first = tested.strongest()[0];
    let mut for_a_set = |name, label, draw: fn(&TestedSets, usize) -> Figure| {
        outcome.figure((name, label, Scope::Set), tested, move |tested, picker| {
            draw(tested, picker.set(&tested.sets.names, first))
        });
    };
    for_a_set("members", "Members' statistics", members);
    for_a_set("null", "Permutation histogram", null);
    if tested.genes.means.is_some() {
        for_a_set("means", "Mean against mean", means);
    }
    outcome.figure(("enrichment_map", "Enrichment map", Scope::Overview), tested, |tested, picker| {
        let colours =
            |shown: &[usize]| Colours::scaled(shown.iter().map(|&set| tested.z[set]), ColourScale::diverging("z"));
        let leading: Vec<usize> =
            tested.strongest().into_iter().filter(|&set| tested.tails[set].p() <= USUAL_FDR).collect();
        enrichment_map(&tested.sets, &leading, &format!("the sets with p ≤ {USUAL_FDR}"), colours, picker)
    });
}

/// The indices of the `most` values of greatest size, the greatest first.
fn farthest(values: impl Iterator<Item = f64>, most: usize) -> Vec<usize> {
    rank::order(&values.map(|value| -value.abs()).collect::<Vec<_>>()).into_iter().take(most).collect()
}

fn qq(tested: &TestedSets, picker: &mut Picker) -> Figure {
    let expected = tested.z_expected();
    let named = picker.number("labels", "Sets named", 0.0..=30.0, 1.0, 5.0) as usize;
    let named = farthest(tested.z.iter().zip(&expected).map(|(z, expected)| z - expected), named);
    let mut points = Layer::points(expected, tested.z.clone()).names(Names::sets(&tested.sets.names)).named(named);
    if tested.options.permutations > 0 {
        let levels = [("p > 0.01", Paint::MUTED), ("higher, p ≤ 0.01", Paint::UP), ("lower, p ≤ 0.01", Paint::DOWN)];
        let level =
            |set: usize| if tested.tails[set].p() > 0.01 { 0 } else { 1 + usize::from(tested.statistics[set] < 0.0) };
        points = points.colours(Colours::levels("By permutation", levels, (0..tested.sets.len()).map(level)));
    }
    let chart = Chart::new("Expected z", format!("z, {}", tested.genes.contrast.label()));
    let caption = "Each point is a set. With no effect and independent genes, all would lie near the line. Correlated \
         genes make the slope steeper, so look for sets that stand apart from the rest.";
    Figure::new("QQ plot of the sets", caption, chart.layer(Layer::diagonal()).layer(points))
}

fn member_names(tested: &TestedSets, genes: &[u32]) -> Names {
    Names::genes(genes.iter().map(|&gene| &tested.genes.names[gene as usize]))
}

fn members(tested: &TestedSets, set: usize) -> Figure {
    let genes = tested.sets.members.get(set);
    let weighted = genes.iter().zip(weights_of(&tested.sets, set));
    let values: Vec<f64> = weighted.map(|(&gene, weight)| weight * tested.genes.centred[gene as usize]).collect();
    let times = if weights_of(&tested.sets, set).any(|weight| weight != 1.0) { " × weight" } else { "" };
    let points = Layer::swarm(values.clone(), vec![0.0; values.len()]).names(member_names(tested, genes));
    let chart =
        Chart::new(Axis::linear(format!("t{times}, {}", tested.genes.contrast.label())).including(0.0), Axis::hidden())
            .layer(Layer::vertical(0.0))
            .layer(Layer::vertical(mean(values.clone())).colours(Paint::INK).legend("mean"))
            .layer(Layer::vertical(median(values.clone())).colours(Paint::INK).dashed().legend("median"))
            .layer(points.named(farthest(values.into_iter(), 5)));
    let caption = "Each point is a member, after any baseline is subtracted. A mean far from the median shows that a \
         few genes dominate the set.";
    Figure::new(&tested.sets.names[set], caption, chart)
}

fn null(tested: &TestedSets, set: usize) -> Figure {
    let (name, observed) = (&tested.sets.names[set], tested.statistics[set]);
    let values: Vec<f64> = tested.null.column(set).iter().map(|&value| f64::from(value)).collect();
    if values.is_empty() {
        return Figure::empty(name, "The samples were not permuted. Set permutations above 0.");
    }
    let Moments { min, max, .. } = Moments::of(&values);
    let caption =
        format!("The set's statistic under {} of the samples, and as observed.", count(values.len(), "permutation"));
    let (bins, margin) = ((values.len() as f64).sqrt().clamp(5.0, 40.0) as usize, if min < max { 0.0 } else { 0.5 });
    let across = Axis::linear(format!("Set statistic ({})", tested.options.aggregate.words())).including(observed);
    let chart = Chart::new(across, Axis::counts("Permutations"))
        .note(format!("Observed {}, p {}", rounded(observed), rounded(tested.tails[set].p())))
        .layer(histogram(values, min - margin, max + margin, bins).colours(Paint::MUTED))
        .layer(Layer::vertical(observed).colours(Paint::sign(observed)).weight(1.5).legend("observed"));
    Figure::new(name, caption, chart)
}

fn means(tested: &TestedSets, set: usize) -> Figure {
    let levels =
        [("positive", Paint::ACCENT, Symbol::Circle), ("negative", Paint::INK, Symbol::Triangle)].map(Level::from);
    let signs = weights_of(&tested.sets, set).map(|weight| usize::from(weight < 0.0));
    let colours = if tested.is_signed(set) { Colours::levels("Weight", levels, signs) } else { Paint::ACCENT.into() };
    let caption = format!("Each point is a member. Those below the line are {}.", tested.genes.contrast.direction(1.0));
    Figure::new(&tested.sets.names[set], caption, mean_against_mean(tested, set, colours))
}

/// The members' means in the test group against those in the reference. The design must have two groups.
pub(in crate::methods) fn mean_against_mean(tested: &TestedSets, set: usize, colours: Colours) -> Chart {
    let (test, reference) = tested.genes.contrast.levels.clone().unwrap_or_default();
    let (genes, means) = (tested.sets.members.get(set), tested.genes.means.as_deref().unwrap_or_default());
    let (across, up): (Vec<f64>, Vec<f64>) = genes.iter().map(|&gene| <(f64, f64)>::from(means[gene as usize])).unzip();
    let named = farthest(across.iter().zip(&up).map(|(test, reference)| test - reference), 4);
    let points = Layer::points(across, up).colours(colours).names(member_names(tested, genes)).named(named);
    Chart::new(format!("Mean in {test}"), format!("Mean in {reference}")).equal().layer(Layer::diagonal()).layer(points)
}
