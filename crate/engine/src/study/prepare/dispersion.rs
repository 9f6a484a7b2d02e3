//! Size factors and each gene's dispersion in a negative binomial model, which DESeq2 and the step vst both need.

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{Error, Notes, Result};
use setwise_stats::{
    describe::median_in_place,
    lanes::take_logs,
    negbin::{Layout, Solver, Trend},
};

use super::counts::library_sizes;
use crate::run::exec::{Matrix, Runner, Task, block_size, ranges};

/// About how many trials a gene takes in either pass.
const TRIALS: f64 = 20.0;

/// Counts, wherever they are kept, with their size factors.
pub(crate) struct Counts<'a> {
    pub genes: usize,
    /// The given genes by the fitted samples.
    pub rows: &'a dyn Fn(&[usize]) -> Array2<f64>,
    pub sizes: &'a [f64],
}

impl Counts<'_> {
    pub fn blocks(&self, layout: &Layout) -> impl ExactSizeIterator<Item = Vec<usize>> + use<> {
        ranges(self.genes, block_size(self.genes, TRIALS * layout.nanoseconds())).map(Vec::from_iter)
    }

    /// Each gene's mean normalised count, and the dispersion that it alone suggests.
    pub async fn own_dispersions(&self, runner: Runner<'_>, layout: &Layout) -> Result<(Vec<f64>, Vec<f64>)> {
        let task = Dispersions { layout: layout.clone(), sizes: self.sizes.to_vec() };
        let blocks = self.blocks(layout).map(|genes| Matrix((self.rows)(&genes)));
        Ok(runner.map("Estimating dispersions", &task, blocks).await?.into_iter().flatten().unzip())
    }
}

#[derive(Serialize, Deserialize)]
struct Dispersions {
    layout: Layout,
    sizes: Vec<f64>,
}

impl Task for Dispersions {
    type Block = Matrix;
    type Output = Vec<(f64, f64)>;

    fn run(&self, Matrix(counts): Matrix) -> Self::Output {
        let mut solver = Solver::new(&self.layout, &self.sizes);
        let estimate = |row: ndarray::ArrayView1<f64>| {
            solver.load(row.as_slice().expect("rows are contiguous"));
            (solver.mean(), if solver.mean() > 0.0 { solver.own_dispersion() } else { f64::NAN })
        };
        counts.rows().into_iter().map(estimate).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TrendShape {
    /// A constant plus a multiple of one over the mean.
    Parametric,
    /// One constant.
    Mean,
}

impl TrendShape {
    pub fn fit(self, means: &[f64], dispersions: &[f64], notes: &mut Notes) -> Trend {
        if self == Self::Parametric {
            if let Some(trend) = Trend::fit(means, dispersions) {
                return trend;
            }
            notes.info(
                "The dispersions do not fall with the mean count as they usually do, so their trend is a constant.",
            );
        }
        Trend::constant(dispersions)
    }
}

/// Checks the counts, and gives each sample's median ratio to the geometric mean (Anders and Huber 2010). `user` names
/// what needs them, and `alternative` says what to do if there are none.
pub(crate) fn size_factors(
    counts: &Expression,
    (user, alternative): (&str, &str),
    notes: &mut Notes,
) -> Result<Vec<f64>> {
    library_sizes(counts, user, notes)?;
    if counts.has_fractions() {
        notes.info(format!("{user} rounded the counts to whole numbers."));
    }
    let (mut genes, mut centres, mut logs) = (Vec::new(), Vec::new(), Vec::new());
    let take = |logs: &mut Vec<f64>| {
        logs.iter_mut().for_each(|count| *count = count.round_ties_even());
        take_logs(logs, 1.0);
    };
    for gene in (0..counts.genes.len()).filter(|&gene| counts.row(gene).iter().all(|&count| count > 0.5)) {
        counts.row(gene).as_ref().clone_into(&mut logs);
        take(&mut logs);
        genes.push(gene);
        centres.push(logs.iter().sum::<f64>() / logs.len() as f64);
    }
    if genes.is_empty() {
        let cause = format!("{user} compares samples on the genes that have reads in all of them, and no gene does.");
        return Err(Error::new(cause, alternative));
    }
    let mut factors = Vec::new();
    for samples in ranges(counts.samples.len(), 16) {
        for column in counts.span(&genes, samples).columns() {
            let mut ratios = column.to_vec();
            take(&mut ratios);
            ratios.iter_mut().zip(&centres).for_each(|(log, centre)| *log -= centre);
            factors.push(libm::exp(median_in_place(&mut ratios)));
        }
    }
    Ok(factors)
}
