//! Samples coloured and grouped by the columns of their sheet.

use setwise_data::SheetColumn;
use setwise_report::figure::{Axis, Chart, ColourScale, Colours, Layer, Names, Paint, Summary};

use super::summary;
use crate::{
    run::picker::Picker,
    study::cohort::{Cohort, find_name, sheet_column},
};

/// A column of numbers with more distinct values than this is shown on a scale, not as groups.
const MAX_NUMERIC_LEVELS: usize = 8;
/// With more samples than this, a plot by group shows only its boxes.
const MAX_POINTS: usize = 2000;

/// The index in the sheet of the design's variable.
fn variable_index(cohort: &Cohort) -> Option<usize> {
    let variable = sheet_column(&cohort.sheet, cohort.spec.as_ref()?.variable.as_ref()?).ok()?;
    cohort.sheet.columns.iter().position(|column| column.name == variable.name)
}

fn column_names(cohort: &Cohort) -> Vec<&str> {
    cohort.sheet.columns.iter().map(|column| column.name.as_str()).collect()
}

/// Offers the sheet's columns, starting at the design's variable or else the first that has few levels.
pub(crate) fn pick_column<'c>(cohort: &'c Cohort, picker: &mut Picker, label: &str) -> Option<&'c SheetColumn> {
    pick_column_from(cohort, None, picker, label)
}

/// As [`pick_column`], starting at the column `first` if that is given.
pub(crate) fn pick_column_from<'c>(
    cohort: &'c Cohort,
    first: Option<&str>,
    picker: &mut Picker,
    label: &str,
) -> Option<&'c SheetColumn> {
    let (columns, names) = (&cohort.sheet.columns, column_names(cohort));
    let first = first.and_then(|name| find_name(&names, name)).or_else(|| usual_grouping(cohort));
    columns.get(picker.choice("column", label, &names, first.unwrap_or(0)))
}

/// The index in the sheet of the design's variable, or else of the first column that has few levels.
pub(crate) fn usual_grouping(cohort: &Cohort) -> Option<usize> {
    let groups = |column: &SheetColumn| (2..=cohort.sheet.samples.len() / 2).contains(&column.levels().len());
    variable_index(cohort).or_else(|| cohort.sheet.columns.iter().position(groups))
}

/// Offers any of the sheet's columns as annotation bars over `samples`, starting with the design's variable.
pub(crate) fn pick_bars(cohort: &Cohort, samples: &[usize], picker: &mut Picker) -> Vec<Colours> {
    let chosen = picker.choices("bars", "Annotation bars", &column_names(cohort), variable_index(cohort).as_slice());
    chosen.into_iter().map(|column| colours(cohort, &cohort.sheet.columns[column], samples)).collect()
}

/// The column as numbers, if it is better shown on a scale than as groups.
pub(crate) fn as_scale(column: &SheetColumn) -> Option<Vec<f64>> {
    column.numbers().filter(|_| column.levels().len() > MAX_NUMERIC_LEVELS)
}

/// The column's levels in the order of their colours: the reference, the test, then the rest.
pub(crate) fn ordered_levels<'c>(cohort: &Cohort, column: &'c SheetColumn) -> Vec<&'c str> {
    let mut levels = column.ordered_levels();
    if let Some(spec) = &cohort.spec
        && variable_index(cohort).is_some_and(|index| cohort.sheet.columns[index].name == column.name)
    {
        let is =
            |level: &str, name: &Option<String>| name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(level));
        levels.sort_by_key(|level| (!is(level, &spec.reference), !is(level, &spec.test)));
    }
    levels
}

/// The samples divided by a column.
pub(crate) struct Groups<'c> {
    /// As [`ordered_levels`] gives them.
    pub levels: Vec<&'c str>,
    /// Each sample's index in `levels`, unless its value is missing.
    pub of_sample: Vec<Option<usize>>,
}

impl<'c> Groups<'c> {
    pub fn new(cohort: &Cohort, column: &'c SheetColumn) -> Self {
        let levels = ordered_levels(cohort, column);
        let indices: rustc_hash::FxHashMap<&str, usize> = levels.iter().copied().zip(0..).collect();
        let of_code: Vec<_> = column.values.distinct().iter().map(|value| Some(indices[value.as_deref()?])).collect();
        Self { of_sample: (0..column.values.len()).map(|sample| of_code[column.values.code(sample)]).collect(), levels }
    }

    /// The samples at each level.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.levels.len()];
        for (sample, group) in self.of_sample.iter().enumerate() {
            group.iter().for_each(|&group| members[group].push(sample));
        }
        members
    }
}

/// The colours of `samples` by a column. A level has the same colour in every figure.
pub(crate) fn colours(cohort: &Cohort, column: &SheetColumn, samples: &[usize]) -> Colours {
    match as_scale(column) {
        Some(numbers) => {
            Colours::scaled(samples.iter().map(|&sample| numbers[sample]), ColourScale::sequential(&column.name))
        }
        None => {
            let values = samples.iter().map(|&sample| column.values[sample].as_ref());
            Colours::groups_from(&column.name, &ordered_levels(cohort, column), values)
        }
    }
}

/// One value for each of the cohort's samples, against a column that the reader picks: boxes with every sample drawn
/// and pairs joined, or a scatter plot for a column of numbers.
pub(crate) fn by_group(cohort: &Cohort, values: &[f64], label: &str, picker: &mut Picker) -> Chart {
    let names = Names::samples(&cohort.sheet.samples);
    let column = pick_column(cohort, picker, "Group by");
    if let Some((column, numbers)) = column.and_then(|column| Some((column, as_scale(column)?))) {
        return Chart::new(column.name.as_str(), label).layer(Layer::points(numbers, values.to_vec()).names(names));
    }
    let everyone = || Groups { levels: vec!["all samples"], of_sample: vec![Some(0); values.len()] };
    let groups = column.map_or_else(everyone, |column| Groups::new(cohort, column));
    let of_group = |members: Vec<usize>| summary(members.iter().map(|&sample| values[sample]));
    let boxes = groups.members().into_iter().map(|members| Summary { outliers: Vec::new(), ..of_group(members) });
    let Groups { levels, of_sample: groups } = groups;
    let boxes = Layer::boxes(boxes).colours(Colours::each((0..levels.len()).map(Paint::group)));
    let axis = Axis::categories(Names::plain(&levels)).label(column.map_or("", |column| &column.name));
    let chart = Chart::new(axis, label).layer(boxes);
    if values.len() > MAX_POINTS {
        return chart;
    }
    let indices: Vec<f64> = groups.iter().map(|group| group.map_or(f64::NAN, |group| group as f64)).collect();
    let joins = pair_lines(cohort, &indices, values);
    let points =
        if joins.is_some() { Layer::points(indices, values.to_vec()) } else { Layer::swarm(indices, values.to_vec()) };
    let paints = Colours::each(groups.iter().map(|group| Paint::group(group.unwrap_or(0))));
    chart.layers(joins).layer(points.colours(paints).names(names))
}

/// Lines between the samples of a pair that stand in different groups.
fn pair_lines(cohort: &Cohort, indices: &[f64], values: &[f64]) -> Option<Layer> {
    let pair = &sheet_column(&cohort.sheet, cohort.spec.as_ref()?.pair.as_ref()?).ok()?.values;
    let mut samples: Vec<usize> =
        (0..values.len()).filter(|&s| pair[s].is_some() && !(indices[s] + values[s]).is_nan()).collect();
    samples.sort_by(|&a, &b| pair[a].cmp(&pair[b]).then(indices[a].total_cmp(&indices[b])));
    let joined = samples.windows(2).filter(|two| pair[two[0]] == pair[two[1]] && indices[two[0]] != indices[two[1]]);
    let lines: Vec<_> =
        joined.map(|two| ((indices[two[0]], values[two[0]]), (indices[two[1]], values[two[1]]))).collect();
    (!lines.is_empty()).then(|| Layer::segments(lines).weight(0.6))
}

/// The colours and shapes of all the samples' points, by a column that the reader picks.
pub(crate) fn pick_colours(cohort: &Cohort, picker: &mut Picker) -> Colours {
    let samples: Vec<usize> = (0..cohort.sheet.samples.len()).collect();
    pick_column(cohort, picker, "Colour by")
        .map_or(Paint::ACCENT.into(), |column| colours(cohort, column, &samples).with_symbols())
}
