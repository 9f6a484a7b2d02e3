//! One value of each sample against the design's variable, in the groups between which its effect is compared.

use setwise_data::SheetColumn;
use setwise_report::figure::{Axis, Chart, Colours, Layer, Names, Paint};
use setwise_stats::{describe::Moments, distribution::t_critical};

use super::samples::{by_group, ordered_levels, pick_paints};
use crate::{
    run::picker::Picker,
    study::cohort::{Cohort, find_name, sheet_column},
};

/// How far apart the groups stand within one level of the variable.
const DODGE: f64 = 0.24;

/// The chart that suits the design, and the sentences that explain its marks.
pub(crate) fn by_design(cohort: &Cohort, values: &[f64], label: &str, picker: &mut Picker) -> (Chart, String) {
    profiles(cohort, values, label, picker).unwrap_or_else(|| by_group(cohort, values, label, picker))
}

/// `None` unless the design has an interaction or a curve.
fn profiles(cohort: &Cohort, values: &[f64], label: &str, picker: &mut Picker) -> Option<(Chart, String)> {
    let spec = cohort.spec.as_ref().filter(|spec| spec.differs_by.is_some() || spec.curve.is_some())?;
    let column = |name: &String| sheet_column(&cohort.sheet, name).ok();
    let variable = column(spec.variable.as_ref()?)?;
    let numbers = variable.numbers().filter(|_| spec.test.is_none() && spec.levels.is_none());
    let mut levels = ordered_levels(cohort, variable);
    // The reference and the test level come first.
    levels.truncate(if spec.test.is_some() { 2 } else { usize::MAX });
    picker.order(&variable.name, &mut levels, numbers.is_none());
    let level_of = |value: &Option<String>| {
        levels.iter().position(|&level| value.as_deref() == Some(level)).map_or(f64::NAN, |level| level as f64)
    };
    let x = numbers.clone().unwrap_or_else(|| variable.values.iter().map(level_of).collect());
    let axis = match numbers {
        Some(_) => Axis::linear(&variable.name),
        None => Axis::categories(Names::plain(&levels)).label(&variable.name),
    };

    let shown: Vec<usize> = (0..values.len()).filter(|&sample| !(x[sample] + values[sample]).is_nan()).collect();
    let groups: Vec<(Option<String>, Paint, Vec<usize>)> = match &spec.differs_by {
        Some(other) => {
            let column = column(&other.column)?;
            let known = column.levels();
            let mut members = |name: &String| {
                let level = known[find_name(&known, name)?];
                let samples = shown.iter().copied().filter(|&sample| column.values[sample].as_deref() == Some(level));
                let paint = pick_paints(cohort, &column.name, &[level], picker)[0];
                Some((Some(format!("{} {level}", column.name)), paint, samples.collect()))
            };
            vec![members(&other.reference)?, members(&other.test)?]
        }
        None => vec![(None, Paint::ACCENT, shown)],
    };
    let subjects = spec.pair.as_ref().and_then(column);
    let mut behind = Vec::new();
    let mut in_front = Vec::new();
    for (number, &(ref name, paint, ref samples)) in groups.iter().enumerate() {
        let offset = if numbers.is_none() && groups.len() > 1 { DODGE * (number as f64 - 0.5) } else { 0.0 };
        let points: Vec<(usize, f64, f64)> =
            samples.iter().map(|&sample| (sample, x[sample] + offset, values[sample])).collect();
        behind.extend(subjects.map(|subjects| subject_lines(subjects, &points).colours(paint.pale(0.35)).weight(0.6)));
        let names = Names::samples(samples.iter().map(|&sample| &cohort.sheet.samples[sample]));
        let dots = Layer::points(points.iter().map(|point| point.1), points.iter().map(|point| point.2)).names(names);
        behind.push(dots.colours(Colours::from(paint.pale(0.6))).weight(if points.len() > 40 { 0.6 } else { 1.0 }));
        let [intervals, line] = mean_profile(points);
        in_front.push(intervals.colours(paint).weight(1.2));
        in_front.push(name.iter().fold(line.colours(paint).weight(2.0), |line, name| line.legend(name)));
    }
    let key = format!(
        "Each point is a sample. {} the means, which have 95% intervals.{}",
        if groups.len() > 1 { "For each group, a thick line joins" } else { "The thick line joins" },
        subjects.map_or_else(String::new, |subjects| format!(" Thin lines join the samples of one {}.", subjects.name))
    );
    Some((Chart::new(axis, label).layers(behind).layers(in_front), key))
}

/// `points` are each a sample with its two coordinates.
fn subject_lines(subjects: &SheetColumn, points: &[(usize, f64, f64)]) -> Layer {
    let subject = |point: &(usize, f64, f64)| &subjects.values[point.0];
    let mut points = points.to_vec();
    points.sort_by(|a, b| subject(a).cmp(subject(b)).then(a.1.total_cmp(&b.1)));
    let joined = points.windows(2).filter(|two| subject(&two[0]) == subject(&two[1]));
    Layer::segments(joined.map(|two| ((two[0].1, two[0].2), (two[1].1, two[1].2))).collect::<Vec<_>>())
}

/// The 95% interval of the mean at each value of the variable, and the line through the means. Where values seldom
/// recur, neighbouring samples are taken together.
fn mean_profile(mut points: Vec<(usize, f64, f64)>) -> [Layer; 2] {
    points.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut bins: Vec<&[(usize, f64, f64)]> = points.chunk_by(|a, b| a.1 == b.1).collect();
    if bins.len() > 8 && 2 * bins.len() > points.len() {
        bins = points.chunks(points.len().div_ceil(8)).collect();
    }
    let moments: Vec<Moments> =
        bins.iter().map(|bin| Moments::of(&bin.iter().map(|point| point.2).collect::<Vec<_>>())).collect();
    let replicated = || moments.iter().filter(|own| own.count > 1);
    let pooled_df = replicated().map(|own| own.count as f64 - 1.0).sum::<f64>();
    let pooled = replicated().map(|own| own.variance * (own.count as f64 - 1.0)).sum::<f64>() / pooled_df;
    let summarise = |(bin, own): (&&[(usize, f64, f64)], &Moments)| {
        // Two or three samples say little of their own variance.
        let (variance, df) = if own.count > 3 { (own.variance, own.count as f64 - 1.0) } else { (pooled, pooled_df) };
        let reach = if df > 0.0 { t_critical(0.05, df) * (variance / own.count as f64).sqrt() } else { 0.0 };
        (bin.iter().map(|point| point.1).sum::<f64>() / bin.len() as f64, own.mean, reach)
    };
    let means: Vec<(f64, f64, f64)> = bins.iter().zip(&moments).map(summarise).collect();
    let intervals = means.iter().map(|&(x, mean, reach)| ((x, mean - reach), (x, mean + reach)));
    [
        Layer::segments(intervals.collect::<Vec<_>>()),
        Layer::line(means.iter().map(|mean| mean.0), means.iter().map(|mean| mean.1)),
    ]
}
