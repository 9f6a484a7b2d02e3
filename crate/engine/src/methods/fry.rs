//! The method `fry`: whether a set's genes changed at all, by the rotation test in the limit of many rotations (Wu et
//! al. 2010; Giner and Smyth 2016). Its cost is that of the eigenvalues of each set's effects.

use ndarray::{Array2, Axis, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use setwise_stats::{
    adjust::benjamini_hochberg,
    distribution::t_two_sided,
    membership::Membership,
    rotation::{expected_greatest_square, mixed_p},
};

use crate::{
    methods::method::Method,
    models::{
        gene_effects::{GeneEffects, Options, Residuals, SetTests},
        rotation::ROAST,
    },
    run::{
        about::{About, Need},
        exec::{Matrix, Task, block_size, ranges},
        job::Job,
        outcome::Outcome,
    },
    study::signs::{Joining, WeightUse},
};

/// The share of its degrees of freedom that a variance keeps when its greatest square is left out.
const EFFICIENCY: f64 = 0.92;

/// Tests whether each set's genes changed at all, whatever the other genes did.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Fry {
    #[serde(flatten)]
    options: Options,
    #[serde(flatten)]
    joining: Joining,
}

impl Method for Fry {
    const ABOUT: About = About {
        name: "fry",
        title: "fry",
        question: "Which pathways changed at all?",
        needs: &[&[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let (fit, sets) = self.options.load(job, Residuals::OfQr, self.joining.with(WeightUse::Weights)).await?;
        let effects = standardized(&fit);
        let (size, width) = (sets.members.total_size() as f64 / sets.len() as f64, effects.ncols() as f64);
        let cost = 5000.0 + size * width * (4.0 + size.min(width));
        let block = |block: std::ops::Range<usize>| {
            let (genes, members) = sets.members.select(block).compact();
            (Matrix(effects.select(Axis(0), &genes)), members)
        };
        let blocks = ranges(sets.len(), block_size(sets.len(), cost)).map(block);
        let found = job.runner().map("Testing the sets", &Rotate, blocks).await?;
        let (statistic, p, mixed): (Vec<f64>, Vec<f64>, Vec<f64>) = found.into_iter().flatten().collect();

        job.notes.info("fry asks whether a set changed at all, so after a strong treatment most sets are significant.");
        let test = format!("for any change by fry, the limit of the rotation test ({ROAST})");
        Ok(fit.outcome(sets, SetTests { statistic, p }, (&test, ROAST), |table, add_p| {
            add_p(table).numbers("p_mixed", mixed.clone()).numbers("p_mixed_adjusted", benjamini_hochberg(&mixed))
        }))
    }
}

/// Each gene's effects over a standard deviation that does not depend on which of them is the variable's.
fn standardized(fit: &GeneEffects) -> Array2<f64> {
    let (mut effects, prior) = (fit.effects.clone(), &fit.prior);
    let count = effects.ncols() as f64;
    let (kept, df) = (count - expected_greatest_square(count), EFFICIENCY * (count - 1.0));
    for (mut row, &usual) in effects.rows_mut().into_iter().zip(&prior.variances) {
        let robust = (row.dot(&row) - row.fold(0.0_f64, |greatest, effect| greatest.max(effect * effect))) / kept;
        row /= if prior.df.is_finite() { (prior.df * usual + df * robust) / (prior.df + df) } else { usual }.sqrt();
    }
    effects
}

#[derive(Serialize, Deserialize)]
struct Rotate;

impl Task for Rotate {
    /// Some genes' standardised effects, and sets of them.
    type Block = (Matrix, Membership);
    /// Each set's statistic, p and mixed p.
    type Output = Vec<(f64, f64, f64)>;

    fn run(&self, (Matrix(effects), sets): Self::Block) -> Self::Output {
        let df = (effects.ncols() - 1) as f64;
        let test = |set: usize| {
            let members = sets.get(set);
            let mut own = effects.select(Axis(0), &members.iter().map(|&gene| gene as usize).collect::<Vec<_>>());
            own.rows_mut().into_iter().zip(sets.weights(set)).for_each(|(mut row, &weight)| row *= weight);
            let sums = own.sum_axis(Axis(0));
            let statistic = sums[0] / (sums.slice(s![1..]).pow2().sum() / df).sqrt();
            let p = t_two_sided(statistic, df);
            (statistic, p, if members.len() == 1 { p } else { mixed_p(own.view()) })
        };
        (0..sets.len()).map(test).collect()
    }
}
