//! The figures of `aneuploidy`.

use ndarray::Array2;
use setwise_report::figure::{Axis, Chart, ColourScale, Figure, Heatmap, Layer, Names, Paint, Side};

use super::{Calls, Profile, calls::LEVELS};
use crate::{
    plots::samples::{pick_bars, pick_paints},
    run::picker::Picker,
    study::cohort::Cohort,
};

pub(super) fn map(calls: &Calls, cohort: &Cohort, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Suspected gains and losses";
    let mut samples = calls.samples_called();
    if samples.is_empty() {
        return Figure::empty(TITLE, "No chromosome is called in any sample.");
    }
    samples.sort_by_key(|&sample| std::cmp::Reverse(calls.of_sample(sample).count()));
    let rows: Vec<usize> =
        (0..calls.chromosomes.len()).filter(|&row| calls.times(row, "gain") + calls.times(row, "loss") > 0).collect();
    let shades = |(change, paint): (&'static str, Paint)| {
        LEVELS
            .iter()
            .zip([1.0, 0.65, 0.35])
            .map(move |(level, strength)| (format!("{change}, FDR {level}"), paint.pale(strength)))
    };
    let levels = [("gain", Paint::UP), ("loss", Paint::DOWN)].into_iter().flat_map(shades);
    let levels = levels.chain([("no call".into(), Paint::MUTED.pale(0.15))]);
    let values = Array2::from_shape_fn((rows.len(), samples.len()), |(row, column)| {
        let call = calls.cell(rows[row], samples[column]).call;
        call.map_or(2 * LEVELS.len(), |(change, grade)| grade + if change == "loss" { LEVELS.len() } else { 0 }) as f64
    });
    let columns = Side::new(Names::samples(samples.iter().map(|&sample| &calls.samples[sample])))
        .bars(pick_bars(cohort, &samples, picker));
    let rows = Names::sets(rows.iter().map(|&row| &calls.chromosomes[row]));
    let caption = "Whole chromosomes whose expression differs from that in the other samples. Darker means more \
         significant. Chromosomes and samples with no call are left out.";
    Figure::new(TITLE, caption, Heatmap::new(values.view(), rows, columns, ColourScale::levels("Call", levels)))
}

pub(super) fn profile(profile: &Profile, cohort: &Cohort, picker: &mut Picker) -> Figure {
    let mut columns: Vec<&str> = profile.curves.iter().map(|curve| &*curve.column).collect();
    columns.dedup();
    let column = columns[picker.choice("factor", "Compare by", &columns, 0)];
    let names = Names::plain(profile.chromosomes.iter().map(|name| name.trim_start_matches("chr")));
    let mut chart =
        Chart::new(Axis::categories(names).label("Chromosome"), "Mean log2 expression minus the median gene's");
    let curves: Vec<_> = profile.curves.iter().filter(|curve| curve.column == column).collect();
    let levels: Vec<&str> = curves.iter().map(|curve| &*curve.level).collect();
    let paints = if curves.len() > 1 { pick_paints(cohort, column, &levels, picker) } else { vec![Paint::ACCENT] };
    for (curve, paint) in curves.iter().zip(paints) {
        let indices = || (0..curve.means.len()).map(|index| index as f64);
        let means = || curve.means.iter().map(|mean| mean - profile.median_gene);
        chart = chart
            .layer(Layer::line(indices(), means()).colours(paint).legend(&curve.level))
            .layer(Layer::points(indices(), means()).colours(paint));
    }
    let caption = if curves.len() > 1 {
        "Each line is a group, adjusted for the rest of the design. A gap between lines is a shift of the whole \
         group, which tests of single samples cannot detect. To test it, run set_test on builtin:chromosomes."
    } else {
        "Each chromosome's mean over all the samples. With groups in the design, each would have a line of its own."
    };
    Figure::new("Chromosome profile", caption, chart)
}
