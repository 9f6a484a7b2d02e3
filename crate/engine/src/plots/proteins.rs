//! The figures that check a protein table: what is missing, and how the samples were centred.

use setwise_report::figure::{Axis, Chart, Charts, Figure, Layer, Names, Summary};
use setwise_stats::describe::{Moments, mean};

use super::{
    samples::{pick_colours, sample_bars},
    summary,
};
use crate::{
    run::picker::Picker,
    study::{cohort::Cohort, prepare::scale::by_sample},
};

pub(crate) fn seen_by_sample(cohort: &Cohort, picker: &mut Picker) -> Figure {
    let seen = by_sample(&cohort.expression, |values| values.iter().filter(|value| !value.is_nan()).count() as f64);
    let caption =
        "The proteins that have a value in each sample. A sample with far fewer than its replicates may have failed.";
    Figure::new("Proteins seen", caption, sample_bars(cohort, &seen, "Proteins", picker))
}

/// `read` holds the intensities as they were read, and `prepared` their centred logarithms.
pub(crate) fn centring(read: &Cohort, prepared: &Cohort, picker: &mut Picker) -> Figure {
    let mut panel = |title: &str, cohort: &Cohort, to_log: fn(f64) -> f64| {
        let summarise = |values: Vec<f64>| Summary { outliers: Vec::new(), ..summary(values.into_iter().map(to_log)) };
        let boxes = Layer::boxes(by_sample(&cohort.expression, summarise)).colours(pick_colours(cohort, picker));
        Chart::new(Names::samples(&cohort.expression.samples), "log2 intensity").title(title).layer(boxes)
    };
    let panels = [panel("As read", read, libm::log2), panel("As analysed", prepared, |value| value)];
    let caption = "Boxes span the quartiles of each sample's values. Samples are centred on the proteins that they share, so \
                   one that lacks faint proteins keeps a higher box.";
    Figure::new("Values before and after centring", caption, Charts::row(panels))
}

/// `cohort` holds log values.
pub(crate) fn missing_by_intensity(cohort: &Cohort) -> Figure {
    const BINS: usize = 20;
    let matrix = &cohort.expression;
    let rows = (0..matrix.genes.len()).map(|row| Moments::of(&matrix.row(row))).filter(|moments| moments.count > 0);
    let mut rows: Vec<(f64, f64)> =
        rows.map(|own| (own.mean, 100.0 * (1.0 - own.count as f64 / matrix.samples.len() as f64))).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let bins = || rows.chunks(rows.len().div_ceil(BINS).max(1));
    let intensities: Vec<f64> = bins().map(|bin| mean(bin.iter().map(|row| row.0))).collect();
    let missing: Vec<f64> = bins().map(|bin| mean(bin.iter().map(|row| row.1))).collect();
    let chart = Chart::new("Mean log2 intensity", Axis::linear("Values missing (%)").including(0.0))
        .layer(Layer::line(intensities.clone(), missing.clone()))
        .layer(Layer::points(intensities, missing));
    let caption = "Each point stands for a twentieth of the proteins, by their mean intensity. A falling curve shows that a \
                   missing value often means too faint to measure.";
    Figure::new("Missing values by intensity", caption, chart)
}
