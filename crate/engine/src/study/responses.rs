//! The genes that a linear model can take: on a log scale, complete and varying over the samples in question.

use ndarray::{Array2, Axis};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    describe::Moments,
    influence::{EXACT_FIT, Influence},
    linalg::dot,
    linear::{Basis, LinearModel},
};

use crate::{run::job::Job, study::cohort::Cohort};

/// Why a gene has no studentized residuals, for [`Responses::retain`].
pub(crate) const RESTS_ON_ONE_SAMPLE: &str = "that the model fits exactly, or would without one sample";

/// Some genes' values in some samples.
#[derive(Clone)]
pub(crate) struct Responses {
    pub genes: Vec<String>,
    /// Genes by samples, in row-major order.
    pub values: Array2<f64>,
}

impl Responses {
    /// The cohort's genes that are complete and vary over `samples`, of which the caller will hold `copies`.
    pub fn new(job: &mut Job<'_>, cohort: &Cohort, samples: &[usize], copies: f64) -> Result<Self> {
        let expression = &cohort.expression;
        let genes: Vec<usize> = (0..expression.genes.len()).collect();
        job.reserve(expression.stored().len() as f64 + copies * genes.len() as f64 * samples.len() as f64)?;
        let mut responses = Self { genes: expression.genes.clone(), values: expression.block(&genes, samples) };
        let notes = &mut job.notes;
        responses.retain("with a missing value", notes, |row| !row.iter().any(|value| value.is_nan()))?;
        responses.retain("with the same value in every sample used", notes, |row| Moments::of(row).varies())?;

        for (gene, moments) in responses.genes.iter().zip(responses.rows().map(Moments::of)) {
            if !(1e-100..1e100).contains(&moments.variance) {
                let cause = format!("The values of {gene} are too large or too close together to compute with.");
                return Err(Error::new(cause, "Check that row of the file, or put the data on a log scale."));
            }
        }
        Ok(responses)
    }

    pub fn row(&self, gene: usize) -> &[f64] {
        self.values.row(gene).to_slice().expect("row-major")
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.genes.len()).map(|gene| self.row(gene))
    }

    /// A number for each gene. The loop stands here so that a browser need not optimise the whole of its caller.
    #[inline(never)]
    pub fn of_rows(&self, measure: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
        self.rows().map(measure).collect()
    }

    /// Keeps the genes that `keep` accepts, which may also change their values. The others are named in a note, as
    /// genes `why`. It refuses if none is left.
    pub fn retain(&mut self, why: &str, notes: &mut Notes, mut keep: impl FnMut(&mut [f64]) -> bool) -> Result<()> {
        let (kept, dropped) = self.partition(&mut keep);
        if kept.is_empty() {
            return Err(Error::new(
                format!("No gene is left after dropping {} {why}.", count(dropped.len(), "gene")),
                "Check the matrix, leave out any sample that lacks most values, or use a simpler design.",
            ));
        }
        if !dropped.is_empty() {
            let names = listed(dropped.iter().map(|&gene| &self.genes[gene]));
            notes.info(format!("Dropped {} {why}: {names}.", count(dropped.len(), "gene")));
            *self = self.select(&kept);
        }
        Ok(())
    }

    #[inline(never)]
    fn partition(&mut self, keep: &mut dyn FnMut(&mut [f64]) -> bool) -> (Vec<usize>, Vec<usize>) {
        (0..self.genes.len()).partition(|&gene| keep(self.values.row_mut(gene).into_slice().expect("row-major")))
    }

    /// The given genes.
    pub fn select(&self, genes: &[usize]) -> Self {
        let values = genes.iter().map(|&gene| self.row(gene)).collect::<Vec<_>>().concat();
        let values = Array2::from_shape_vec((genes.len(), self.values.len_of(Axis(1))), values).expect("whole rows");
        Self { genes: genes.iter().map(|&gene| self.genes[gene].clone()).collect(), values }
    }

    /// Replaces the values by their residuals on all but the variable, dropping any gene of which nothing is left.
    pub fn adjust(&mut self, model: &LinearModel, notes: &mut Notes) -> Result<()> {
        let basis = Basis::new(model);
        self.retain("that the covariates and pairs fit exactly", notes, |row| {
            let whole = dot(row, row);
            basis.remove_nuisance(row);
            dot(row, row) > EXACT_FIT * whole
        })
    }

    /// Drops the genes that have no studentized residuals about their mean.
    pub fn retain_studentizable(&mut self, notes: &mut Notes) -> Result<()> {
        let (basis, influence) = self.mean_model();
        self.retain(RESTS_ON_ONE_SAMPLE, notes, |row| influence.studentize(&basis, row).is_some())
    }

    /// For each sample, the sum of the genes' externally studentized residuals about their means, over the square root
    /// of their number. Genes that have none are skipped.
    pub fn set_residuals(&self) -> Vec<f64> {
        let (basis, influence) = self.mean_model();
        let (mut sums, mut genes) = (vec![0.0; self.values.ncols()], 0.0_f64);
        for (residuals, _) in self.rows().filter_map(|row| influence.studentize(&basis, row)) {
            sums.iter_mut().zip(residuals).for_each(|(sum, residual)| *sum += influence.external(residual));
            genes += 1.0;
        }
        sums.iter().map(|sum| sum / genes.sqrt()).collect()
    }

    fn mean_model(&self) -> (Basis, Influence) {
        let basis =
            Basis::new(&LinearModel { blocks: vec![0; self.values.ncols()], covariates: Vec::new(), variable: None });
        let influence = Influence::new(&basis);
        (basis, influence)
    }
}
