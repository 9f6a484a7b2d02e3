//! The figures of `explore`.

use std::rc::Rc;

use ndarray::Array2;
use setwise_data::Columns;
use setwise_report::{
    Scope,
    figure::{ColourScale, Figure, Heatmap, Layer, Names, Side},
    words::count,
};
use setwise_stats::{
    cluster::{Linkage, Tree},
    describe::{Moments, median},
};

use super::{Exploration, associations::ALPHA};
use crate::{
    plots::{
        heatmap::with_tree,
        samples::{by_group, pick_bars_from, sample_bars, usual_grouping},
    },
    run::{outcome::Outcome, picker::Picker},
    study::cohort::Cohort,
};

/// With more samples than this, boxes by group take the place of a bar for each.
const MAX_BARS: usize = 100;

/// The `marked` samples are always named.
pub(super) fn add(outcome: &mut Outcome, found: &Rc<Exploration>, marked: Vec<usize>) {
    let with_marked = &(Rc::clone(found), Rc::<[usize]>::from(marked));
    outcome.figure(("pca", "Sample PCA", Scope::Overview), with_marked, |(found, marked), picker| {
        found.pca.figure(marked, picker)
    });
    if found.likeness.is_some() {
        outcome.figure(("correlations", "Correlations", Scope::Overview), found, |found, picker| {
            correlations(found, picker)
        });
    }
    outcome.figure(("coverage", "Depth and gaps", Scope::Overview), found, |found, picker| coverage(found, picker));
    if !found.associations.tests.is_empty() {
        outcome
            .figure(("associations", "Columns and components", Scope::Overview), found, |found, _| associations(found));
    }
    if found.likeness.is_some() {
        outcome.figure(("outliers", "Outliers", Scope::Overview), with_marked, |(found, marked), picker| {
            outliers(found, marked, picker)
        });
    }
}

fn correlations(found: &Exploration, picker: &mut Picker) -> Figure {
    let likeness = found.likeness.as_ref().expect("the figure is offered only with it");
    let cohort = &found.pca.cohort;
    let samples: Vec<usize> = (0..cohort.sheet.samples.len()).collect();
    let tree = Tree::new(likeness.distances.clone(), Linkage::Average);
    let side = || Side::new(Names::samples(&cohort.sheet.samples));
    let columns = with_tree(side(), &tree).bars(pick_bars_from(cohort, usual_grouping(cohort), &samples, picker));
    let between = likeness.correlations.indexed_iter().filter(|((row, column), _)| row < column);
    let Moments { min, max, .. } = Moments::of(&between.map(|(_, &correlation)| correlation).collect::<Vec<_>>());
    let scale = ColourScale::sequential("Correlation").range(min, if max > min { max } else { 1.0 });
    let caption = format!(
        "Pearson's correlation between every two samples, over the log values of {}. Samples are clustered by average \
         linkage on their distances. Replicates should form blocks, and an outlier forms a stripe.",
        count(likeness.genes, "well-expressed gene")
    );
    let heatmap = Heatmap::new(likeness.correlations.view(), side().order(tree.order()), columns, scale);
    Figure::new("Sample correlations", caption, heatmap)
}

/// One value for each sample, with a line at their median. `meaning` opens the caption.
fn each_sample(
    cohort: &Cohort,
    values: &[f64],
    marked: &[usize],
    [title, meaning]: [&str; 2],
    picker: &mut Picker,
) -> Figure {
    let (chart, key) = if values.len() <= MAX_BARS && cohort.columns == Columns::Samples {
        (sample_bars(cohort, values, title, picker), "Each bar is a sample.".into())
    } else {
        let (mut chart, key) = by_group(cohort, values, title, picker);
        let points = chart.layers.pop().map(|points| points.named(marked.iter().copied()));
        (chart.layers(points), key)
    };
    let chart = chart.layer(Layer::horizontal(median(values.iter().copied())).dashed());
    Figure::new(title, format!("{meaning} {key} The dashed line is the median."), chart)
}

fn coverage(found: &Exploration, picker: &mut Picker) -> Figure {
    let coverage = &found.coverage;
    let meanings = [
        if coverage.has_counts {
            "The sum of the counts."
        } else {
            "The median of the values that are neither zero nor missing."
        },
        "The number of genes whose value is neither zero nor missing.",
        "The number of genes that have no value.",
    ];
    let measures = coverage.measures();
    let has_gaps = coverage.missing.iter().any(|&missing| missing > 0.0);
    let labels: Vec<&str> = measures.iter().take(2 + usize::from(has_gaps)).map(|measure| measure.0).collect();
    let chosen = picker.choice("measure", "Measure", &labels, usize::from(has_gaps && !coverage.has_counts));
    each_sample(&found.cohort, measures[chosen].1, &[], [labels[chosen], meanings[chosen]], picker)
}

fn outliers(found: &Exploration, marked: &[usize], picker: &mut Picker) -> Figure {
    let gaps = found.likeness.as_ref().expect("the figure is offered only with it").gaps();
    let meaning = "The standard deviation of the log2 ratios between a sample and the one most like it, copies aside. An \
                   outlier lies far above the rest of its group.";
    each_sample(&found.pca.cohort, &gaps, marked, ["Distance to the nearest sample", meaning], picker)
}

fn associations(found: &Exploration) -> Figure {
    let associations = &found.associations;
    let shape = (associations.names.len(), associations.components);
    let test = |(row, component): (usize, usize)| &associations.tests[row * shape.1 + component];
    let values = Array2::from_shape_fn(shape, |cell| test(cell).adjusted_r_squared.max(0.0));
    let name = |component: usize| format!("PC{} ({:.0}%)", component + 1, 100.0 * found.pca.found.share(component));
    let columns = Side::new(Names::plain((0..shape.1).map(name))).label("Component (share of variance)");
    let scale = ColourScale::sequential("Adjusted R²").range(0.0, 1.0);
    let dots = associations.tests.iter().map(|test| 2 * u8::from(test.p_adjusted <= ALPHA));
    let heatmap = Heatmap::new(values.view(), Names::plain(&associations.names), columns, scale);
    let caption = "The share of each principal component that a column of the sample sheet explains, beyond chance. Rows in \
                   brackets are measured from the data. A batch shows itself as a strong cell in its row.";
    Figure::new("Columns and components", caption, heatmap.dots(dots, "", &format!("adjusted p ≤ {ALPHA}")))
}
