//! Which columns of the sample sheet, among those that the design does not use, follow the residual clusters.

use setwise_data::{SampleSheet, SheetColumn};
use setwise_report::{Notes, Table};
use setwise_stats::{
    adjust::benjamini_hochberg,
    association::{ChiSquared, independence, kruskal_wallis},
    describe::Moments,
    rank::renumbered,
};

use super::Clustering;
use crate::study::design::Design;

/// One column's test.
pub(super) struct Association {
    pub column: String,
    test: &'static str,
    samples: usize,
    pub result: ChiSquared,
    pub p_adjusted: f64,
}

/// The columns that can be tested, by increasing p. `sheet` has a row for each fitted sample.
pub(super) fn test(
    sheet: &SampleSheet,
    design: &Design,
    clustering: &Clustering,
    notes: &mut Notes,
) -> Vec<Association> {
    let used: Vec<&str> =
        design.terms().into_iter().chain(design.contrast.iter().map(|contrast| &*contrast.variable)).collect();
    let unused = sheet.columns.iter().filter(|column| !used.contains(&&*column.name));
    let mut tests: Vec<Association> = unused.filter_map(|column| test_column(column, clustering, notes)).collect();
    tests.sort_by(|a, b| a.result.p().total_cmp(&b.result.p()));
    let adjusted = benjamini_hochberg(&tests.iter().map(|test| test.result.p()).collect::<Vec<_>>());
    tests.iter_mut().zip(adjusted).for_each(|(test, adjusted)| test.p_adjusted = adjusted);
    tests
}

fn test_column(column: &SheetColumn, clustering: &Clustering, notes: &mut Notes) -> Option<Association> {
    let clustered = clustering.samples.iter().zip(&clustering.clusters);
    let (samples, clusters): (Vec<usize>, Vec<usize>) =
        clustered.filter(|(sample, _)| column.values[**sample].is_some()).unzip();
    let clusters = Some(renumbered(&clusters)).filter(|clusters| clusters.contains(&1))?;
    let (test, result) = if let Some(numbers) = column.numbers() {
        let values: Vec<f64> = samples.iter().map(|&sample| numbers[sample]).collect();
        ("kruskal_wallis", Moments::of(&values).varies().then(|| kruskal_wallis(&values, &clusters))?)
    } else {
        let values: Vec<_> = samples.iter().map(|&sample| &column.values[sample]).collect();
        let levels = renumbered(&values);
        if !(2..=samples.len() / 2).contains(&(levels.iter().max()? + 1)) {
            return None;
        }
        let (result, least_expected) = independence(&levels, &clusters);
        if least_expected < 5.0 {
            notes.info(format!(
                "The test of {} has an expected count under 5, so its p is only approximate.",
                column.name
            ));
        }
        ("chi_square", result)
    };
    Some(Association { column: column.name.clone(), test, samples: samples.len(), result, p_adjusted: f64::NAN })
}

pub(super) fn table(tests: &[Association]) -> Table {
    Table::new("associations", "Each unused column against the residual clusters")
        .text("column", tests.iter().map(|test| &test.column))
        .text("test", tests.iter().map(|test| test.test))
        .counts("n", tests.iter().map(|test| test.samples))
        .numbers("statistic", tests.iter().map(|test| test.result.statistic))
        .counts("df", tests.iter().map(|test| test.result.df))
        .numbers("p", tests.iter().map(|test| test.result.p()))
        .numbers("p_adjusted", tests.iter().map(|test| test.p_adjusted))
}
