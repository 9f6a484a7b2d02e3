//! DESeq2 (Love 2014): a negative binomial model of each gene, with shrunken dispersions and a Wald test.
//!
//! It is two stages over blocks of genes, with the trend and the prior of the dispersions fitted between them.

pub(crate) mod filtering;
mod stages;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    describe::mean,
    distribution::normal_upper,
    linear::LinearModel,
    negbin::{Layout, Outliers, Prior, Trend},
};
use stages::GeneFit;

use super::{Effects, voom::log_cpm};
use crate::{
    run::{citations::Citation, exec::Runner, job::Job},
    study::{
        design::Design,
        prepare::dispersion::{Counts, TrendShape, size_factors},
    },
};

pub(crate) const DESEQ2: Citation = Citation {
    short: "Love et al. 2014",
    reference: "Love MI, Huber W, Anders S (2014). Moderated estimation of fold change and dispersion for RNA-seq data \
                with DESeq2. Genome Biology 15, 550.",
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Deseq2Options {
    /// How the expected dispersion depends on the mean count.
    dispersion_trend: TrendShape,
    /// Give no p-value to a gene whose fit is dominated by one sample, by Cook's distance. It needs groups of three.
    cooks_cutoff: bool,
    /// In groups of seven or more, replace such a count by a typical one and fit the gene again.
    replace_outliers: bool,
    /// Leave the genes with the fewest reads out of the adjustment, if that makes more of the other genes significant.
    /// Methods that go on to test sets never do this.
    pub independent_filtering: bool,
}

impl Default for Deseq2Options {
    fn default() -> Self {
        Self {
            dispersion_trend: TrendShape::Parametric,
            cooks_cutoff: true,
            replace_outliers: true,
            independent_filtering: true,
        }
    }
}

/// What the model found beside the effects. A gene with no reads has NaN for its dispersions.
pub(crate) struct Deseq2 {
    pub options: Deseq2Options,
    pub size_factors: Vec<f64>,
    /// Each gene's own estimate, and the one that its test used.
    pub own_dispersions: Vec<f64>,
    pub dispersions: Vec<f64>,
    /// `None` if no gene varies more than a Poisson count.
    pub trend: Option<Trend>,
}

impl Deseq2 {
    /// The fitted samples' log-CPM, with library sizes in proportion to the size factors.
    pub(super) fn log_cpm(&self, counts: &Expression) -> Expression {
        let depth = mean(counts.column_sums().iter().zip(&self.size_factors).map(|(size, factor)| size / factor));
        let sizes: Vec<f64> = self.size_factors.iter().map(|factor| factor * depth).collect();
        Expression::new(counts.genes.clone(), counts.samples.clone(), log_cpm(counts, &sizes))
    }
}

impl Deseq2Options {
    pub(super) async fn fit(
        self,
        job: &mut Job<'_>,
        values: &Rc<Expression>,
        design: &Design,
    ) -> Result<(Effects, Deseq2)> {
        job.reserve(2.0 * values.stored().len() as f64 + values.genes.len() as f64 * design.samples.len() as f64)?;
        let fitted = design.fitted(values);
        let sizes = size_factors(&fitted, ("DESeq2", "Use voom, which does not need this."), &mut job.notes)?;
        let counts =
            Counts { genes: fitted.genes.len(), rows: &|genes| fitted.span(genes, 0..sizes.len()), sizes: &sizes };
        let reduced = design.is_joint().then(|| design.reduced());
        self.test(job.runner(), &counts, &design.model, reduced.as_ref(), &mut job.notes).await
    }

    /// All that follows the size factors. With a `reduced` model, the test is the likelihood ratio against it.
    pub(super) async fn test(
        self,
        runner: Runner<'_>,
        counts: &Counts<'_>,
        model: &LinearModel,
        reduced: Option<&LinearModel>,
        notes: &mut Notes,
    ) -> Result<(Effects, Deseq2)> {
        let layout = Layout::new(model);
        let (means, own) = counts.own_dispersions(runner, &layout).await?;
        let prior = Prior::can_fit(&own)
            .then(|| Prior::new(self.dispersion_trend.fit(&means, &own, notes), &means, &own, layout.df()));
        if prior.is_none() {
            notes.warn(
                "No gene varies between replicates by more than counting noise, so dispersions were not shrunk. These \
                 look like technical replicates, whose p-values say nothing about differences between individuals.",
            );
        }
        let outliers = Outliers::new(&layout, self.replace_outliers);
        let reduced = reduced.map(Layout::new);
        let df_tested = reduced.as_ref().map(|reduced| (layout.columns() - reduced.columns()) as f64);
        let genes = counts.test(runner, (layout, reduced), (prior, outliers), &own).await?;
        self.note_outliers(&genes, notes);
        note_bounds(&genes, notes);

        let column = |value: &dyn Fn(&GeneFit) -> f64| genes.iter().map(value).collect::<Vec<f64>>();
        let withheld = |gene: &GeneFit| self.cooks_cutoff && gene.outlier.remains;
        let statistic = |gene: &GeneFit| if df_tested.is_some() { gene.ratio } else { gene.statistic() };
        let p = |gene: &GeneFit| match df_tested {
            _ if withheld(gene) || statistic(gene).is_nan() => f64::NAN,
            Some(df) => setwise_stats::distribution::chi_square_upper(gene.ratio.max(0.0), df),
            None => 2.0 * normal_upper(gene.statistic().abs()),
        };
        let if_signed = |value: f64| if df_tested.is_some() { f64::NAN } else { value };
        let effects = Effects {
            effect: column(&|gene| if_signed(gene.estimate.effect)),
            se: column(&|gene| if_signed(gene.estimate.error)),
            mean: column(&|gene| gene.mean),
            statistic: column(&statistic),
            df: None,
            p: column(&p),
            df_tested: df_tested.map(|df| vec![df; genes.len()]),
        };
        let detail = Deseq2 {
            options: self,
            size_factors: counts.sizes.to_vec(),
            own_dispersions: column(&|gene| gene.own_dispersion),
            dispersions: column(&|gene| gene.dispersion),
            trend: prior.map(|prior| prior.trend),
        };
        Ok((effects, detail))
    }

    fn note_outliers(self, genes: &[GeneFit], notes: &mut Notes) {
        let replaced = genes.iter().filter(|gene| gene.outlier.replaced).count();
        let remaining = genes.iter().filter(|gene| self.cooks_cutoff && gene.outlier.remains).count();
        if replaced + remaining > 0 {
            notes.info(format!(
                "Outlying counts, by Cook's distance: replaced in {}, and the cause of a missing p-value in {}.",
                count(replaced, "gene"),
                count(remaining, "gene")
            ));
        }
    }

    pub(super) fn methods(self, design: &Design) -> String {
        let trend = if self.dispersion_trend == TrendShape::Mean { "their mean" } else { "a trend" };
        let treatments = [
            self.replace_outliers.then_some("were replaced in groups of seven or more"),
            self.cooks_cutoff.then_some("otherwise left their gene without a p-value in groups of three or more"),
        ];
        let treatments = listed(treatments.into_iter().flatten());
        let outliers = match (self.replace_outliers, self.cooks_cutoff) {
            (false, false) => String::new(),
            _ => format!(" Outlying counts (Cook's distance) {}.", treatments.trim_start_matches("otherwise ")),
        };
        format!(
            "Each gene was tested in {} ({}) by a {} test in DESeq2's negative binomial model, with median-of-ratios \
             size factors and dispersions shrunk towards {trend} ({DESEQ2}).{outliers}",
            count(design.samples.len(), "sample"),
            design.describe(),
            if design.is_joint() { "likelihood ratio" } else { "Wald" },
        )
    }
}

fn note_bounds(genes: &[GeneFit], notes: &mut Notes) {
    let confined = genes.iter().filter(|gene| gene.estimate.is_confined).count();
    if confined > 0 {
        notes.info(format!(
            "In {}, a coefficient reached DESeq2's bound of 30 in log2, which can happen if one group of samples has \
             no reads.",
            count(confined, "gene")
        ));
    }
}
