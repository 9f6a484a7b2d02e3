//! The samples on the principal components of their most variable genes, as they are or with a batch removed.

use std::borrow::Cow;

use ndarray::{Array2, Axis, s};
use setwise_data::{Expression, SheetColumn};
use setwise_report::{
    figure::{Figure, Paint},
    words::count,
};
use setwise_stats::{
    describe::mean,
    linalg::{Components, gram, inverse_positive_definite, product},
    linear::{Basis, LinearModel},
};

use super::{
    components,
    heatmap::most_variable,
    samples::{Groups, as_scale, colours, is_grouping, pick_column, pick_optional, pick_shapes},
};
use crate::{run::picker::Picker, study::cohort::Cohort};

/// How many genes, those of greatest variance, position the samples unless an option says otherwise.
pub(crate) const USUAL_GENES: usize = 500;
/// How many components are found.
const COMPONENTS: usize = 10;
/// Genes are chosen again once a batch is removed, from so many times as many.
const SPARE: usize = 4;
/// With more samples than this, spare genes would take too much memory.
const MAX_WITH_SPARE: usize = 2000;
const MAX_BATCHES: usize = 100;
const TITLE: &str = "Sample PCA";

pub(crate) struct SamplePca {
    /// The samples, with the genes of greatest variance first.
    pub cohort: Cohort,
    /// How many of those were used.
    pub genes: usize,
    pub found: Components,
}

impl SamplePca {
    /// The components of up to so many `genes` of a cohort on a log scale. Genes with a missing value are not used.
    pub fn new(cohort: &Cohort, genes: usize) -> Self {
        let matrix = &cohort.expression;
        let spare = if matrix.samples.len() > MAX_WITH_SPARE { 1 } else { SPARE };
        let rows = most_variable(matrix, genes.saturating_mul(spare));
        let genes = genes.min(rows.len());
        let values = matrix.span(&rows, 0..matrix.samples.len());
        let found = Components::of(values.slice(s![..genes, ..]), COMPONENTS);
        let names = rows.iter().map(|&row| matrix.genes[row].clone()).collect();
        let cohort = cohort.with_values(Expression::new(names, matrix.samples.clone(), values), "variable genes");
        Self { cohort, genes, found }
    }

    /// The figure, in which the `marked` samples are always named.
    pub fn figure(&self, marked: &[usize], picker: &mut Picker) -> Figure {
        if self.genes == 0 {
            return Figure::empty(TITLE, "No gene varies and has a value in every sample.");
        }
        let cohort = &self.cohort;
        let samples: Vec<usize> = (0..cohort.sheet.samples.len()).collect();
        let names: Vec<String> = (1..=self.found.scores.nrows().max(2)).map(|number| format!("PC{number}")).collect();
        let axes = [picker.choice("x", "Across", &names, 0), picker.choice("y", "Up", &names, 1)];
        let paints = pick_column(cohort, picker, "Colour by").map(|column| colours(cohort, column, &samples, picker));
        let paints = paints.unwrap_or(Paint::ACCENT.into());
        let shapes = pick_shapes(cohort, picker);
        let (found, removal) = self.pick_removal(picker);
        let is_named = picker.toggle("names", "Show names", samples.len() <= components::MAX_NAMED);

        let paints = if shapes.is_some() { paints } else { paints.with_symbols() };
        let others = samples.into_iter().filter(|sample| is_named && !marked.contains(sample));
        let points = components::points_on(axes, &found, &cohort.sheet.samples, paints);
        let points = points.shapes(shapes).named(marked.iter().copied().chain(others));
        let caption = format!(
            "Each point is a {}, placed by the log values of the {} of greatest variance, centred but not scaled.{removal}",
            cohort.columns.noun(),
            count(self.genes, "gene")
        );
        Figure::new(TITLE, caption, components::chart_on(axes, &found, &[""; 0], points))
    }

    /// The components, without the effect of any column that the reader picks, and sentences that say so.
    fn pick_removal(&self, picker: &mut Picker) -> (Cow<'_, Components>, String) {
        let cohort = &self.cohort;
        let is_usable = |column: &&SheetColumn| {
            as_scale(column).is_some() || (is_grouping(column) && column.levels().len() <= MAX_BATCHES)
        };
        let columns = || cohort.sheet.columns.iter().filter(is_usable);
        let Some(batch) = pick_optional(columns().collect(), ["remove", "Remove the effect of"], None, picker) else {
            return (Cow::Borrowed(&self.found), String::new());
        };
        let variable = cohort.spec.as_ref().and_then(|spec| spec.variable.as_deref());
        let others = columns().filter(|column| column.name != batch.name).collect();
        let kept = pick_optional(others, ["keep", "Keep the effect of"], variable, picker);
        let name = &batch.name;
        let Some(values) = without_batch(cohort, batch, kept) else {
            let other = kept.map_or("the overall mean", |kept| &kept.name);
            let why = format!(" Nothing was removed: the effect of {name} cannot be told apart from that of {other}.");
            return (Cow::Borrowed(&self.found), why);
        };
        let keeping = kept.map_or_else(String::new, |kept| format!(", keeping that of {}", kept.name));
        let how = format!(
            " The effect of {name} was first removed from each gene by least squares{keeping}. This is only a view: to \
             test, adjust for {name} in the design."
        );
        let matrix = Expression::new(cohort.expression.genes.clone(), cohort.sheet.samples.clone(), values);
        let genes = most_variable(&matrix, self.genes);
        (Cow::Owned(Components::of(matrix.span(&genes, 0..matrix.samples.len()).view(), COMPONENTS)), how)
    }
}

/// A column as the columns of a linear model: its numbers, or an indicator for each group but the first. Samples with no
/// value are a group of their own, or take the mean.
pub(crate) fn model_columns(cohort: &Cohort, column: &SheetColumn) -> Vec<Vec<f64>> {
    if let Some(numbers) = as_scale(column) {
        let mean = mean(numbers.iter().copied());
        return vec![numbers.into_iter().map(|number| if number.is_nan() { 0.0 } else { number - mean }).collect()];
    }
    let groups = Groups::new(cohort, column).with_missing();
    let indicator = |level: usize| groups.of_sample.iter().map(|&own| f64::from(own == Some(level))).collect();
    (1..groups.levels.len()).map(indicator).collect()
}

/// The values less the batch's part of a linear model of both columns, which is what limma's `removeBatchEffect` gives,
/// up to each gene's mean. `None` if the two are confounded.
fn without_batch(cohort: &Cohort, batch: &SheetColumn, kept: Option<&SheetColumn>) -> Option<Array2<f64>> {
    let samples = cohort.sheet.samples.len();
    let batches = model_columns(cohort, batch);
    let kept = kept.map_or_else(Vec::new, |kept| model_columns(cohort, kept));
    let basis = |covariates| Basis::new(&LinearModel { blocks: vec![0; samples], covariates, variable: None });
    let both = basis([&kept[..], &batches].concat());
    let kept = basis(kept);
    if both.rank() < kept.rank() + batches.len() {
        return None;
    }
    let batches = Array2::from_shape_vec((batches.len(), samples), batches.concat()).ok()?;
    let mut apart = batches.clone();
    for row in apart.axis_iter_mut(Axis(0)) {
        kept.remove_nuisance(row.into_slice()?);
    }
    let weights = product(inverse_positive_definite(gram(apart.view()).view())?.view(), apart.view());
    let values = cohort.expression.dense();
    let effects = product(values.view(), weights.t());
    Some(&values - &product(effects.view(), batches.view()))
}
