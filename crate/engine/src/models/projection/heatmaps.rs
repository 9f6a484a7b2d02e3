//! Sets by samples: how far along the axis each sample is, and which centroid it is near.

use ndarray::Array2;
use setwise_report::figure::{ColourScale, Colours, Figure, Heatmap, Names, Paint, Side};
use setwise_stats::axis::Coordinates;

use super::view::View;
use crate::{plots::heatmap::by_distance, run::picker::Picker};

const MAX_SETS: usize = 500;

/// The sets on show, and the two sides in the order that both heatmaps have.
struct Frame<'a> {
    placements: Vec<&'a Coordinates>,
    rows: Side,
    columns: Side,
}

impl<'a> Frame<'a> {
    fn new(View { projected, set_bar }: &'a View, picker: &mut Picker) -> Self {
        let sets = &projected.order[..picker.count("sets", "Sets shown", projected.order.len().min(MAX_SETS), 40)];
        let bar = set_bar.clone().map(|bar| match bar {
            Colours::Scaled(values, scale) => Colours::scaled(sets.iter().map(|&set| values[set]), scale),
            plain => plain,
        });
        let samples: Vec<usize> = (0..projected.cohort.sheet.samples.len()).collect();
        let mut frame = Self {
            placements: sets.iter().map(|&set| &projected.results[set].placement).collect(),
            rows: Side::new(Names::sets(sets.iter().map(|&set| &projected.sets.names[set]))).bars(bar),
            columns: Side::new(projected.pick_names(&samples, picker)).bar(projected.all_roles(picker)),
        };
        let shown = frame.alphas().mapv(|alpha| if alpha.is_nan() { 0.5 } else { alpha });
        frame.rows = by_distance(frame.rows, shown.view());
        frame.columns = by_distance(frame.columns, shown.t());
        frame
    }

    fn cells(&self, value: impl Fn(&Coordinates, usize) -> f64) -> Array2<f64> {
        let shape = (self.placements.len(), self.columns.names.names.len());
        Array2::from_shape_fn(shape, |(set, sample)| value(self.placements[set], sample))
    }

    fn alphas(&self) -> Array2<f64> {
        self.cells(|placement, sample| placement.alpha[sample].clamp(0.0, 1.0))
    }
}

pub(super) fn alpha(view: &View, picker: &mut Picker) -> Figure {
    let (frame, [reference, test]) = (Frame::new(view, picker), view.projected.levels());
    let (alphas, off_axis) = (frame.alphas(), frame.cells(|placement, sample| placement.beta_z[sample]));
    let dots = off_axis.iter().map(|&z| u8::from(z > 2.0) + u8::from(z > 3.0));
    let heatmap = Heatmap::new(
        alphas.view(),
        frame.rows,
        frame.columns,
        ColourScale::between("Alpha", view.projected.pick_paints(picker)),
    );
    let caption = format!(
        "Each sample's position on the axis from {reference} (0) to {test} (1), for the first sets of the table. A \
         dot marks a sample far from the axis, whose colour is therefore not reliable. Both sides are ordered by \
         complete linkage."
    );
    Figure::new(format!("Between {reference} and {test}"), caption, heatmap.dots(dots, "beta z > 2", "beta z > 3"))
}

pub(super) fn gamma(view: &View, picker: &mut Picker) -> Figure {
    const CLOSE: f64 = 0.3;
    const NEAR: f64 = 0.45;
    let (frame, [reference, test]) = (Frame::new(view, picker), view.projected.levels());
    let level = |placement: &Coordinates, sample: usize| {
        let [from_reference, from_test] = placement.gammas.each_ref().map(|gammas| gammas[sample]);
        let steps = match from_reference.min(from_test) {
            ..CLOSE => 2.0,
            CLOSE..NEAR => 1.0,
            NEAR.. => 0.0,
            _ => f64::NAN,
        };
        2.0 + if from_reference <= from_test { -steps } else { steps }
    };
    let paints = view.projected.pick_paints(picker);
    let levels = [
        (format!("like {reference}"), paints[0]),
        (format!("near {reference}"), paints[0].pale(0.4)),
        ("like neither".into(), Paint::MUTED),
        (format!("near {test}"), paints[1].pale(0.4)),
        (format!("like {test}"), paints[1]),
    ];
    let caption = format!(
        "Each sample's distance from the nearer centroid, in axis lengths: full colour under {CLOSE}, pale under {NEAR}, \
         and otherwise grey. Rows and columns are those of the alpha heatmap."
    );
    let cells = frame.cells(level);
    Figure::new(
        "Likeness to either group",
        caption,
        Heatmap::new(cells.view(), frame.rows, frame.columns, ColourScale::levels("Gamma", levels)),
    )
}
