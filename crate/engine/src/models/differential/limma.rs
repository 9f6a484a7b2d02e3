//! limma's moderated t-test (Smyth 2004): a linear model for each row, with variances shrunk towards a common prior.
//!
//! It takes time in proportion to the matrix, less than sending that to a worker would, so it is not a stage.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, rounded},
};
use setwise_stats::{
    describe::mean,
    distribution::{f_upper, t_two_sided},
    ebayes::EBayes,
    linear::{Fit, Fitter},
};

use super::Effects;
use crate::{run::citations::LIMMA, study::design::Design};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct LimmaOptions {
    /// Let the prior variance depend on mean expression. Use this for log-CPM or log-TPM.
    pub trend: bool,
}

/// Fits and tests every row of `values`. With `trend`, the prior variance follows the rows' means.
pub(crate) fn test(values: &Expression, design: &Design, trend: bool, notes: &mut Notes) -> Result<Effects> {
    let responses = || (0..values.genes.len()).map(|row| design.gather(&values.row(row)));
    let mut fitter = Fitter::new(&design.model);
    let (fits, means): (Vec<Fit>, Vec<f64>) =
        responses().map(|response| (fitter.fit(&response), mean(response))).unzip();
    if !design.is_joint() {
        return moderate(&fits, means, trend, notes);
    }
    let reduced = design.reduced();
    let mut fitter = Fitter::new(&reduced);
    moderate_jointly(&fits, &responses().map(|response| fitter.fit(&response)).collect::<Vec<_>>(), means, trend, notes)
}

/// The moderated F-test of rows that have been fitted with the tested columns and, as `reduced`, without them.
pub(crate) fn moderate_jointly(
    fits: &[Fit],
    reduced: &[Fit],
    means: Vec<f64>,
    trend: bool,
    notes: &mut Notes,
) -> Result<Effects> {
    let (variances, df): (Vec<f64>, Vec<f64>) = posteriors(fits, trend.then_some(&means), notes)?.unzip();
    let tested: Vec<f64> = fits.iter().zip(reduced).map(|(full, reduced)| reduced.df - full.df).collect();
    let squares = |fit: &Fit| if fit.df > 0.0 { fit.variance * fit.df } else { 0.0 };
    let f = |row: usize| match tested[row] * variances[row] {
        expected if expected > 0.0 => (squares(&reduced[row]) - squares(&fits[row])).max(0.0) / expected,
        _ => f64::NAN,
    };
    let statistic: Vec<f64> = (0..fits.len()).map(f).collect();
    let p = (0..fits.len()).map(|row| f_upper(statistic[row], tested[row], df[row])).collect();
    let none = vec![f64::NAN; fits.len()];
    Ok(Effects { effect: none.clone(), se: none, mean: means, statistic, df: Some(df), p, df_tested: Some(tested) })
}

/// Tests rows that have been fitted already, with weights or without.
pub(crate) fn moderate(fits: &[Fit], means: Vec<f64>, trend: bool, notes: &mut Notes) -> Result<Effects> {
    let effects = statistics(fits, means, trend, notes)?;
    let p = effects.statistic.iter().zip(effects.df.iter().flatten()).map(|(&t, &df)| t_two_sided(t, df)).collect();
    Ok(Effects { p, ..effects })
}

/// Each row's moderated variance, and its degrees of freedom. The prior follows `means`, if they are given.
fn posteriors(
    fits: &[Fit],
    means: Option<&[f64]>,
    notes: &mut Notes,
) -> Result<impl Iterator<Item = (f64, f64)> + use<>> {
    let (df, variances): (Vec<f64>, Vec<f64>) = fits.iter().map(|fit| (fit.df, fit.variance)).unzip();
    let shrinkage = EBayes::new(&df, means).ok_or_else(|| {
        Error::new(
            "No row has enough observed values to estimate its variance.",
            "Add replicate samples, fill in missing values, or adjust for fewer covariates.",
        )
    })?;
    let prior = shrinkage.prior(&variances);
    let weight = if prior.df.is_finite() { rounded(prior.df) } else { "infinitely many".into() };
    notes.info(format!("Variances were shrunk towards a prior with {weight} degrees of freedom."));
    let constant = variances.iter().filter(|&&variance| variance == 0.0).count();
    if constant > 0 {
        notes.warn(format!(
            "The residual variance is 0 in {}, as for constant genes. Such rows weaken the shrinkage of all the others; \
             remove them with the step drop_genes (constant) or filter_counts.",
            count(constant, "row")
        ));
    }

    Ok((0..fits.len())
        .map(move |row| (shrinkage.posterior(&prior, row, variances[row]), shrinkage.posterior_df(&prior, row))))
}

/// As [`moderate`] without the p-values, which cost more than all the rest.
pub(crate) fn statistics(fits: &[Fit], means: Vec<f64>, trend: bool, notes: &mut Notes) -> Result<Effects> {
    let posteriors = posteriors(fits, trend.then_some(&means), notes)?;
    let mut effects = Effects { mean: means, ..Effects::default() };
    let mut dfs = Vec::with_capacity(fits.len());
    for (fit, (variance, df)) in fits.iter().zip(posteriors) {
        let se = fit.unscaled_error * variance.sqrt();
        effects.effect.push(fit.effect);
        effects.se.push(se);
        effects.statistic.push(if se > 0.0 { fit.effect / se } else { f64::NAN });
        dfs.push(if fit.effect.is_nan() { f64::NAN } else { df });
    }
    Ok(Effects { df: Some(dfs), ..effects })
}

/// A sentence for a methods paragraph, which cites [`LIMMA`]. `rows` says what was tested: `gene`, `set's score`.
pub(crate) fn methods(rows: &str, design: &Design, trend: bool) -> String {
    format!(
        "Each {rows} was tested in {} ({}) with a linear model and moderated {}-statistics{} ({LIMMA}).",
        count(design.samples.len(), "sample"),
        design.describe(),
        if design.is_joint() { "F" } else { "t" },
        if trend { ", the prior variance following the mean" } else { "" },
    )
}
