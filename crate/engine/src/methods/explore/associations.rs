//! Which columns of the sample sheet go with which principal components.

use setwise_data::SheetColumn;
use setwise_report::Table;
use setwise_stats::{
    adjust::benjamini_hochberg,
    distribution::f_upper,
    linear::{Fitter, LinearModel},
};

use super::coverage::Coverage;
use crate::plots::{
    sample_pca::SamplePca,
    samples::{Groups, is_grouping},
};

/// How many components are tested.
const COMPONENTS: usize = 5;
/// A column goes with a component if its adjusted p is at most this,
pub(super) const ALPHA: f64 = 0.05;
/// and it explains this share of the component beyond what chance would.
const STRONG: f64 = 0.25;

/// A covariate is proposed only on firmer evidence: this chance of any false proposal.
const PROPOSAL_ALPHA: f64 = 0.01;

/// What a column or a measure explains of one component.
#[derive(Clone, Copy)]
pub(super) struct Association {
    /// Its index in [`Associations::names`].
    pub row: usize,
    pub component: usize,
    samples: usize,
    pub r_squared: f64,
    /// Less what so many groups explain by chance.
    pub adjusted_r_squared: f64,
    p: f64,
    pub p_adjusted: f64,
}

impl Association {
    pub fn is_large(&self) -> bool {
        self.adjusted_r_squared >= STRONG
    }

    pub fn is_strong(&self) -> bool {
        self.p_adjusted <= ALPHA && self.is_large()
    }
}

#[derive(Default)]
pub(super) struct Associations {
    /// The sheet's columns that can be tested, and then the measures of coverage.
    pub names: Vec<String>,
    /// How many of those are the sheet's.
    pub columns: usize,
    pub components: usize,
    /// Row by row.
    pub tests: Vec<Association>,
}

impl Associations {
    pub fn new(pca: &SamplePca, coverage: &Coverage) -> Self {
        let mut found = Self { components: pca.found.scores.nrows().min(COMPONENTS), ..Self::default() };
        for column in &pca.cohort.sheet.columns {
            found.add_column(pca, column);
        }
        found.columns = found.names.len();
        for (label, values) in coverage.measures() {
            found.add_numbers(pca, &format!("({})", label.to_lowercase()), values);
        }
        let adjusted = benjamini_hochberg(&found.tests.iter().map(|test| test.p).collect::<Vec<_>>());
        found.tests.iter_mut().zip(adjusted).for_each(|(test, adjusted)| test.p_adjusted = adjusted);
        found
    }

    fn add_column(&mut self, pca: &SamplePca, column: &SheetColumn) {
        if is_grouping(column) {
            let groups = Groups::new(&pca.cohort, column).of_sample.into_iter().enumerate();
            let (samples, blocks): (Vec<usize>, _) =
                groups.filter_map(|(sample, group)| Some((sample, group?))).unzip();
            self.add(pca, &column.name, &samples, &LinearModel { blocks, covariates: Vec::new(), variable: None });
        } else if let Some(numbers) = column.numbers() {
            self.add_numbers(pca, &column.name, &numbers);
        }
    }

    fn add_numbers(&mut self, pca: &SamplePca, name: &str, numbers: &[f64]) {
        let (samples, known): (Vec<usize>, Vec<f64>) =
            numbers.iter().enumerate().filter(|pair| !pair.1.is_nan()).unzip();
        if known.iter().any(|&number| number != known[0]) {
            self.add(
                pca,
                name,
                &samples,
                &LinearModel { blocks: vec![0; known.len()], covariates: vec![known], variable: None },
            );
        }
    }

    fn add(&mut self, pca: &SamplePca, name: &str, samples: &[usize], model: &LinearModel) {
        let intercept = LinearModel { blocks: vec![0; samples.len()], covariates: Vec::new(), variable: None };
        let row = self.names.len();
        let test = |component: usize| {
            let scores: Vec<f64> = samples.iter().map(|&sample| pca.found.scores[[component, sample]]).collect();
            let Gain { r_squared, adjusted_r_squared, p } = Gain::new(&intercept, model, &scores)?;
            Some(Association {
                row,
                component,
                samples: samples.len(),
                r_squared,
                adjusted_r_squared,
                p,
                p_adjusted: p,
            })
        };
        if let Some(tests) = (0..self.components).map(test).collect::<Option<Vec<_>>>() {
            self.tests.extend(tests);
            self.names.push(name.into());
        }
    }

    /// The strong associations of a component, the strongest first.
    pub fn of_component(&self, component: usize) -> Vec<&Association> {
        let mut strong: Vec<_> =
            self.tests.iter().filter(|test| test.component == component && test.is_strong()).collect();
        strong.sort_by(|a, b| b.adjusted_r_squared.total_cmp(&a.adjusted_r_squared));
        strong
    }

    pub fn table(&self) -> Table {
        let tests = || self.tests.iter();
        Table::new("associations", "Each column against each principal component")
            .text("column", tests().map(|test| &self.names[test.row]))
            .text("component", tests().map(|test| format!("PC{}", test.component + 1)))
            .counts("n", tests().map(|test| test.samples))
            .numbers("r_squared", tests().map(|test| test.r_squared))
            .numbers("p", tests().map(|test| test.p))
            .numbers("p_adjusted", tests().map(|test| test.p_adjusted))
    }
}

/// What a model explains of the variance that a smaller one leaves, with its F test.
pub(super) struct Gain {
    r_squared: f64,
    adjusted_r_squared: f64,
    p: f64,
}

impl Gain {
    /// `None` if the `full` model adds nothing, or leaves no degree of freedom.
    pub fn new(reduced: &LinearModel, full: &LinearModel, values: &[f64]) -> Option<Self> {
        let [reduced, full] = [reduced, full].map(|model| Fitter::new(model).fit(values));
        let added = reduced.df - full.df;
        let r_squared = (1.0 - full.variance * full.df / (reduced.variance * reduced.df)).clamp(0.0, 1.0);
        let f = (r_squared / added) / ((1.0 - r_squared).max(f64::EPSILON) / full.df);
        let adjusted_r_squared = 1.0 - full.variance / reduced.variance;
        (added > 0.0 && full.df > 0.0 && !f.is_nan()).then(|| Self {
            r_squared,
            adjusted_r_squared,
            p: f_upper(f, added, full.df),
        })
    }

    /// Whether it is strong, as one of so many `tests`.
    pub fn is_strong(&self, tests: usize) -> bool {
        self.p * tests as f64 <= PROPOSAL_ALPHA && self.adjusted_r_squared >= STRONG
    }
}
