//! Samples coloured and grouped by the columns of their sheet.

use setwise_data::SheetColumn;
use setwise_report::figure::{Axis, Chart, ColourScale, Colours, Layer, Names, Paint, Shapes, Summary, Symbol};

use super::summary;
use crate::{
    run::picker::Picker,
    study::{
        cohort::{Cohort, find_name, sheet_column},
        group_colours::MAX_NUMERIC_LEVELS,
    },
};

/// The colours and the order of more groups than this are not offered for editing.
const MAX_EDITED: usize = 24;
const MISSING: &str = "missing";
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
    pick_bars_from(cohort, variable_index(cohort), samples, picker)
}

/// As [`pick_bars`], starting with the column at the index `first`.
pub(crate) fn pick_bars_from(
    cohort: &Cohort,
    first: Option<usize>,
    samples: &[usize],
    picker: &mut Picker,
) -> Vec<Colours> {
    let chosen = picker.choices("bars", "Annotation bars", &column_names(cohort), first.as_slice());
    chosen.into_iter().map(|column| colours(cohort, &cohort.sheet.columns[column], samples, picker)).collect()
}

/// The column as numbers, if it is better shown on a scale than as groups.
pub(crate) fn as_scale(column: &SheetColumn) -> Option<Vec<f64>> {
    column.numbers().filter(|_| column.levels().len() > MAX_NUMERIC_LEVELS)
}

/// The column's levels in their usual order: the reference, the test, then the rest.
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
    /// In the order in which they are shown.
    pub levels: Vec<&'c str>,
    /// Each sample's index in `levels`, unless its value is missing.
    pub of_sample: Vec<Option<usize>>,
}

impl<'c> Groups<'c> {
    /// The groups in their usual order.
    pub fn new(cohort: &Cohort, column: &'c SheetColumn) -> Self {
        Self::of_levels(column, ordered_levels(cohort, column))
    }

    /// The groups in the reader's order.
    pub fn pick(cohort: &Cohort, column: &'c SheetColumn, picker: &mut Picker) -> Self {
        let mut levels = ordered_levels(cohort, column);
        let is_editable = levels.len() <= MAX_EDITED;
        picker.order(&column.name, &mut levels, is_editable);
        Self::of_levels(column, levels)
    }

    /// The same groups, and a last one of the samples that are in none, if there are any.
    pub fn with_missing(mut self) -> Self {
        let last = self.levels.len();
        self.levels.extend(self.of_sample.contains(&None).then_some(MISSING));
        self.of_sample.iter_mut().for_each(|group| *group = group.or(Some(last)));
        self
    }

    fn of_levels(column: &'c SheetColumn, levels: Vec<&'c str>) -> Self {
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

/// The colours of some levels of a column. A level has the same colour in every figure, unless the reader changes it.
pub(crate) fn pick_paints(cohort: &Cohort, column: &str, levels: &[&str], picker: &mut Picker) -> Vec<Paint> {
    let paint = |&level: &&str| {
        picker.colour([column, level], cohort.colours.of_level(column, level), levels.len() <= MAX_EDITED)
    };
    levels.iter().map(paint).collect()
}

/// The colours of `samples` by a column.
pub(crate) fn colours(cohort: &Cohort, column: &SheetColumn, samples: &[usize], picker: &mut Picker) -> Colours {
    if let Some(numbers) = as_scale(column) {
        let scale = ColourScale::shades(&column.name, cohort.colours.of_scale(&column.name));
        return Colours::scaled(samples.iter().map(|&sample| numbers[sample]), scale);
    }
    let Groups { levels, of_sample } = Groups::pick(cohort, column, picker);
    let paints = pick_paints(cohort, &column.name, &levels, picker);
    let indices = samples.iter().map(|&sample| of_sample[sample].unwrap_or(levels.len()));
    Colours::levels(&column.name, levels.iter().zip(paints), indices)
}

/// One value for each of the cohort's samples, against a column that the reader picks: boxes with every sample drawn
/// and pairs joined, or a scatter plot for a column of numbers. With it come the sentences that explain its marks.
pub(crate) fn by_group(cohort: &Cohort, values: &[f64], label: &str, picker: &mut Picker) -> (Chart, String) {
    let names = Names::samples(&cohort.sheet.samples);
    let noun = cohort.columns.noun();
    let column = pick_column(cohort, picker, "Group by");
    if let Some((column, numbers)) = column.and_then(|column| Some((column, as_scale(column)?))) {
        let key = format!("Each point is a {noun} whose {} is known.", column.name);
        return (
            Chart::new(column.name.as_str(), label).layer(Layer::points(numbers, values.to_vec()).names(names)),
            key,
        );
    }
    let (groups, paints) = match column {
        Some(column) => {
            let groups = Groups::pick(cohort, column, picker);
            let mut paints = pick_paints(cohort, &column.name, &groups.levels, picker);
            let groups = groups.with_missing();
            paints.resize(groups.levels.len(), Paint::MISSING);
            (groups, paints)
        }
        None => (Groups { levels: vec!["all samples"], of_sample: vec![Some(0); values.len()] }, vec![Paint::ACCENT]),
    };
    let of_group = |members: Vec<usize>| summary(members.iter().map(|&sample| values[sample]));
    let boxes = groups.members().into_iter().map(|members| Summary { outliers: Vec::new(), ..of_group(members) });
    let boxes = Layer::boxes(boxes).colours(Colours::each(paints.clone()));
    let axis = Axis::categories(Names::plain(&groups.levels)).label(column.map_or("", |column| &column.name));
    let chart = Chart::new(axis, label).layer(boxes);
    if values.len() > MAX_POINTS {
        return (chart, format!("Boxes span the quartiles; {noun}s beyond the whiskers are not drawn."));
    }
    let groups = || groups.of_sample.iter().flatten();
    let indices: Vec<f64> = groups().map(|&group| group as f64).collect();
    let joins = pair_lines(cohort, &indices, values);
    let key = format!(
        "Boxes span the quartiles, and each point is a {noun}.{}",
        if joins.is_some() { " Lines join the samples of a pair." } else { "" }
    );
    let points =
        if joins.is_some() { Layer::points(indices, values.to_vec()) } else { Layer::swarm(indices, values.to_vec()) };
    let points = points.colours(Colours::each(groups().map(|&group| paints[group]))).names(names);
    (chart.layers(joins).layer(points), key)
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
        .map_or(Paint::ACCENT.into(), |column| colours(cohort, column, &samples, picker).with_symbols())
}

/// The shapes of all the samples' points, if the reader picks a column for them.
pub(crate) fn pick_shapes(cohort: &Cohort, picker: &mut Picker) -> Option<Shapes> {
    let fits = |column: &&SheetColumn| (2..=Symbol::ALL.len()).contains(&column.values.distinct().len());
    let column =
        pick_optional(cohort.sheet.columns.iter().filter(fits).collect(), ["shape", "Shape by"], None, picker)?;
    let groups = Groups::pick(cohort, column, picker).with_missing();
    let levels = groups.levels.into_iter().map(String::from).collect();
    Some(Shapes { label: column.name.clone(), levels, groups: groups.of_sample.into_iter().flatten().collect() })
}

/// Offers one of `columns`, or none, starting at the one that is called `first`.
pub(crate) fn pick_optional<'c>(
    columns: Vec<&'c SheetColumn>,
    [name, label]: [&str; 2],
    first: Option<&str>,
    picker: &mut Picker,
) -> Option<&'c SheetColumn> {
    let options: Vec<&str> = ["(none)"].into_iter().chain(columns.iter().map(|column| &*column.name)).collect();
    let usual = first.and_then(|first| find_name(&options, first)).unwrap_or(0);
    Some(columns[picker.choice(name, label, &options, usual).checked_sub(1)?])
}

/// Whether a column puts the samples in groups: at least half of those with a value share it with another.
pub(crate) fn is_grouping(column: &SheetColumn) -> bool {
    let counted = column.values.distinct().iter().zip(column.values.counts());
    let sizes: Vec<usize> = counted.filter_map(|(level, size)| level.is_some().then_some(size)).collect();
    let shared: usize = sizes.iter().filter(|&&size| size > 1).sum();
    sizes.len() > 1 && 2 * shared >= sizes.iter().sum() && as_scale(column).is_none()
}

/// A bar for each sample, in the colours of a column that the reader picks, and in the order of its groups.
pub(crate) fn sample_bars(cohort: &Cohort, values: &[f64], label: &str, picker: &mut Picker) -> Chart {
    let mut samples: Vec<usize> = (0..values.len()).collect();
    let column = pick_column(cohort, picker, "Colour by");
    if let Some(column) = column.filter(|column| is_grouping(column)) {
        let groups = Groups::pick(cohort, column, picker).with_missing();
        samples.sort_by_key(|&sample| groups.of_sample[sample]);
    }
    let paints = column.map_or(Paint::ACCENT.into(), |column| colours(cohort, column, &samples, picker));
    let names = Names::samples(samples.iter().map(|&sample| &cohort.sheet.samples[sample]));
    Chart::new(names, label).layer(Layer::bars(samples.iter().map(|&sample| values[sample])).colours(paints))
}
