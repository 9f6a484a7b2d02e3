//! The second pass over the genes: shrunken dispersions, coefficients and outliers.

use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::negbin::{Estimate, Layout, Outlier, Outliers, Prior, Solver};

use crate::{
    run::exec::{Matrix, Runner, Task},
    study::prepare::dispersion::Counts,
};

impl Counts<'_> {
    pub(super) async fn test(
        &self,
        runner: Runner<'_>,
        (layout, reduced): (Layout, Option<Layout>),
        (prior, outliers): (Option<Prior>, Option<Outliers>),
        own: &[f64],
    ) -> Result<Vec<GeneFit>> {
        let block = |genes: Vec<usize>| (Matrix((self.rows)(&genes)), genes.iter().map(|&gene| own[gene]).collect());
        let blocks = self.blocks(&layout).map(block);
        let task = Tests { layout, reduced, sizes: self.sizes.to_vec(), prior, outliers };
        Ok(runner.map("Testing each gene", &task, blocks).await?.concat())
    }
}

/// All that is found for one gene.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct GeneFit {
    pub mean: f64,
    pub own_dispersion: f64,
    pub dispersion: f64,
    pub estimate: Estimate,
    pub outlier: Outlier,
    /// Twice the gain in log-likelihood over the reduced model, if there is one.
    pub ratio: f64,
}

impl GeneFit {
    fn without_reads(effect_and_error: f64) -> Self {
        let estimate = Estimate { effect: effect_and_error, error: effect_and_error, is_confined: false };
        Self {
            mean: 0.0,
            own_dispersion: f64::NAN,
            dispersion: f64::NAN,
            estimate,
            outlier: Outlier::default(),
            ratio: effect_and_error,
        }
    }

    pub fn statistic(&self) -> f64 {
        if self.estimate.effect == 0.0 { 0.0 } else { self.estimate.effect / self.estimate.error }
    }
}

#[derive(Serialize, Deserialize)]
struct Tests {
    layout: Layout,
    reduced: Option<Layout>,
    sizes: Vec<f64>,
    prior: Option<Prior>,
    outliers: Option<Outliers>,
}

impl Tests {
    fn fit(&self, solver: &mut Solver, own_dispersion: f64) -> GeneFit {
        let dispersion = self.prior.map_or(own_dispersion, |prior| solver.shrunk_dispersion(own_dispersion, &prior));
        let estimate = solver.estimate(dispersion);
        GeneFit {
            mean: solver.mean(),
            own_dispersion,
            dispersion,
            estimate,
            outlier: Outlier::default(),
            ratio: f64::NAN,
        }
    }

    fn gene(&self, solver: &mut Solver, own_dispersion: f64) -> GeneFit {
        if solver.mean() == 0.0 {
            return GeneFit::without_reads(f64::NAN);
        }
        let first = self.fit(solver, own_dispersion);
        let outlier = self.outliers.map(|rule| solver.outlier(rule)).unwrap_or_default();
        let last = if !outlier.replaced {
            first
        } else if solver.mean() == 0.0 {
            GeneFit::without_reads(0.0)
        } else {
            let own_dispersion = solver.own_dispersion();
            self.fit(solver, own_dispersion)
        };
        GeneFit { outlier, ..last }
    }
}

impl Task for Tests {
    /// Some genes' counts, and their own dispersions.
    type Block = (Matrix, Vec<f64>);
    type Output = Vec<GeneFit>;

    fn run(&self, (Matrix(counts), own): Self::Block) -> Vec<GeneFit> {
        let mut solver = Solver::new(&self.layout, &self.sizes);
        let mut reduced = self.reduced.as_ref().map(|layout| Solver::new(layout, &self.sizes));
        let test = |(row, own): (ndarray::ArrayView1<f64>, f64)| {
            solver.load(row.as_slice().expect("rows are contiguous"));
            let mut fit = self.gene(&mut solver, own);
            if let Some(reduced) = reduced.as_mut().filter(|_| fit.mean > 0.0) {
                reduced.load(&solver.row());
                fit.ratio = 2.0
                    * (solver.fitted_log_likelihood(fit.dispersion) - reduced.fitted_log_likelihood(fit.dispersion));
            }
            fit
        };
        counts.rows().into_iter().zip(own).map(test).collect()
    }
}
