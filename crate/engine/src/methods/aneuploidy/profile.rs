//! Each chromosome's mean at each level of the design's factors, adjusted for the rest of the design.

use ndarray::{Axis, aview1, s};
use setwise_data::{SampleSheet, SheetColumn};
use setwise_report::{Notes, Result, Table};
use setwise_stats::influence::estimator;

use super::Chromosomes;
use crate::{
    plots::samples::ordered_levels,
    study::{
        cohort::{Cohort, sheet_column},
        design::Design,
    },
};

/// One level's mean on every chromosome.
pub(super) struct Curve {
    pub column: String,
    pub level: String,
    pub means: Vec<f64>,
}

pub(super) struct Profile {
    pub chromosomes: Vec<String>,
    pub curves: Vec<Curve>,
    pub median_gene: f64,
}

impl Profile {
    pub fn new(cohort: &Cohort, design: &Design, chromosomes: &Chromosomes) -> Result<Self> {
        let fitted = chromosomes.means.select(Axis(1), &design.samples);
        let mut curves = Vec::new();
        for column in factors(cohort, design) {
            let is_fitted =
                |level: &&str| design.samples.iter().any(|&sample| column.values[sample].as_deref() == Some(level));
            for level in ordered_levels(cohort, column).into_iter().filter(is_fitted) {
                let means = fitted.dot(&aview1(&level_weights(cohort, design, column, level)?)).to_vec();
                curves.push(Curve { column: column.name.clone(), level: level.into(), means });
            }
        }
        if curves.is_empty() {
            let means = fitted.mean_axis(Axis(1)).unwrap_or_default().to_vec();
            curves.push(Curve { column: "all".into(), level: "all".into(), means });
        }
        Ok(Self { chromosomes: chromosomes.sets.names.clone(), curves, median_gene: chromosomes.median_gene })
    }

    pub fn table(&self) -> Table {
        let each = self.chromosomes.len();
        let curves = || self.curves.iter().flat_map(|curve| std::iter::repeat_n(curve, each));
        Table::new("profile", "Each chromosome's adjusted mean in each group")
            .text("set", self.curves.iter().flat_map(|_| &self.chromosomes))
            .text("column", curves().map(|curve| &curve.column))
            .text("level", curves().map(|curve| &curve.level))
            .numbers("mean", self.curves.iter().flat_map(|curve| curve.means.clone()))
    }
}

/// The variable if it has levels, and the covariates that are not numbers.
fn factors<'c>(cohort: &'c Cohort, design: &Design) -> Vec<&'c SheetColumn> {
    let variable =
        design.contrast.iter().filter(|contrast| contrast.levels.is_some()).map(|contrast| &*contrast.variable);
    let find = |name| sheet_column(&cohort.sheet, name).ok();
    let covariates = design.terms().into_iter().filter(|&term| design.pair.as_deref() != Some(term)).filter_map(find);
    variable.filter_map(find).chain(covariates.filter(|column| column.numbers().is_none())).collect()
}

/// The weights on the fitted samples that give their mean prediction if all had this level.
///
/// The model's rows for that case come from a sheet in which each fitted sample has a twin with the level.
fn level_weights(cohort: &Cohort, design: &Design, factor: &SheetColumn, level: &str) -> Result<Vec<f64>> {
    let with_twins = |column: &SheetColumn| {
        let twin = |&sample: &usize| {
            if column.name == factor.name { Some(level.into()) } else { column.values[sample].clone() }
        };
        SheetColumn {
            name: column.name.clone(),
            values: column.values.iter().cloned().chain(design.samples.iter().map(twin)).collect(),
        }
    };
    let samples = vec![String::new(); cohort.sheet.samples.len() + design.samples.len()];
    let sheet = SampleSheet { samples, columns: cohort.sheet.columns.iter().map(with_twins).collect() };
    let matrix = Design::new(&sheet, &cohort.spec.clone().unwrap_or_default(), &mut Notes::default())?.matrix();
    let fitted = design.samples.len();
    let mean_twin = matrix.slice(s![fitted.., ..]).mean_axis(Axis(0)).unwrap_or_default().to_vec();
    Ok(estimator(matrix.slice(s![..fitted, ..]), &mean_twin))
}
