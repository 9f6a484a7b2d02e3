//! The scores of genes from expression: by a model, or by a metric of GSEA desktop.

use std::{f64::consts::LN_10, rc::Rc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};
use setwise_stats::{
    distribution::ln_t_two_sided,
    metric::{Centre, Metric},
    tabulate::Tabulated,
};

use crate::{
    models::{
        differential::{
            Effects,
            model::{Fitted, GeneModel, ModelName},
        },
        enrichment::{
            Options,
            options::{RankingName, Score},
        },
    },
    recipe::schema,
    run::{job::Job, outcome::Outcome},
    study::{
        cohort::Cohort,
        design::{Contrast, Design, Tests},
        prepare::Takes,
    },
};

/// Expression, its design, and the rule that scores each gene.
pub(crate) struct Experiment {
    pub cohort: Cohort,
    pub design: Design,
    pub rule: Rule,
}

pub(crate) enum Rule {
    Model(GeneModel, Rc<Fitted>, Score),
    Metric(Metric, Centre),
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct MetricOptions {
    /// Compare two groups' medians, not their means.
    median: bool,
}

impl Experiment {
    pub(super) async fn new(job: &mut Job<'_>, cohort: Cohort, options: &mut Options) -> Result<Self> {
        let is_counts = ModelName::default_for(&cohort.expression) == ModelName::Voom;
        let usual = || if is_counts { RankingName::Voom } else { RankingName::Limma };
        let (design, rule) = match kind(options.ranking.settle(usual)) {
            Kind::Model(name) => {
                let model = GeneModel::named(name, &mut options.ranking_options)?;
                let design = cohort.design_for(Tests::Signed, &mut job.notes)?;
                let fitted = model.fit(job, &cohort, &design).await?;
                (design, Rule::Model(model, fitted, options.score))
            }
            Kind::Metric(metric) => {
                let given = Value::Object(options.ranking_options.clone());
                let MetricOptions { median } = schema::read(given, "analysis.ranking_options")?;
                options.ranking_options.insert("median".into(), json!(median));
                let design = cohort.any_design(&mut job.notes)?;
                check_metric(metric, &cohort.expression, &design)?;
                explain_metric(metric, &design, &mut job.notes);
                (design, Rule::Metric(metric, if median { Centre::Median } else { Centre::Mean }))
            }
        };
        Ok(Self { cohort, design, rule })
    }

    /// The score of each row of the matrix, and what it is.
    pub(super) fn scores(&self) -> (Vec<f64>, String) {
        match &self.rule {
            Rule::Model(model, fitted, score) => {
                let label = match (score, model) {
                    (Score::Statistic, GeneModel::Deseq2(_)) => "Wald statistic",
                    (Score::Statistic, _) if self.design.is_joint() => "moderated F",
                    (Score::Statistic, _) => "moderated t",
                    (Score::SignedP, _) => "signed -log10 p",
                    (Score::Effect, _) => "log2 fold change",
                };
                (score.of(&fitted.effects), label.into())
            }
            &Rule::Metric(metric, centre) => {
                let (expression, design) = (&self.cohort.expression, &self.design);
                let score = |gene: usize| metric.of(&design.gather(&expression.row(gene)), design.variable(), centre);
                ((0..expression.genes.len()).map(score).collect(), label(metric, centre))
            }
        }
    }

    /// The contrast, if a greater score means higher expression along it.
    pub(super) fn signed_contrast(&self) -> Option<&Contrast> {
        self.design.contrast.as_ref().filter(|_| !matches!(self.rule, Rule::Metric(metric, _) if is_distance(metric)))
    }

    /// The values for a heatmap, with the matrix's rows.
    pub fn log_values(&self) -> Cohort {
        match &self.rule {
            Rule::Model(_, fitted, _) => fitted.log_values(&self.cohort, &self.design),
            Rule::Metric(..) => self.cohort.clone(),
        }
    }

    pub(super) fn describe(&self, outcome: &mut Outcome) {
        if let Rule::Model(model, ..) = &self.rule {
            return model.describe(outcome, &self.design);
        }
        let contrast = self.design.contrast.clone().unwrap_or_default();
        let what = if contrast.levels.is_some() { contrast.label() } else { contrast.variable };
        outcome
            .methods(format!("Genes were compared in {} ({what}).", count(self.design.samples.len(), "sample")), &[]);
    }
}

impl Score {
    /// The score of each row; NaN for one with no statistic.
    pub fn of(self, effects: &Effects) -> Vec<f64> {
        let statistics = effects.statistic.iter().copied();
        let df = |row: usize| effects.df.as_ref().map_or(f64::INFINITY, |df| df[row]);
        match self {
            Self::Statistic => statistics.collect(),
            Self::SignedP => statistics.zip(0..).map(|(t, row)| signed_p(t, ln_t_two_sided(t, df(row)))).collect(),
            Self::Effect => {
                statistics.zip(&effects.effect).map(|(t, &effect)| if t.is_nan() { t } else { effect }).collect()
            }
        }
    }

    /// As [`Score::of`] to ten digits, and many times faster where rows share their degrees of freedom.
    pub fn of_relabelled(self, effects: &Effects) -> Vec<f64> {
        let (Self::SignedP, Some(dfs)) = (self, &effects.df) else { return self.of(effects) };
        let usual = dfs.iter().copied().fold(1.0, f64::max);
        let table = Tabulated::new(|t| ln_t_two_sided(t, usual), 8.0);
        let ln_p = |t: f64, df: f64| if df == usual { table.at(t.abs()) } else { ln_t_two_sided(t, df) };
        effects.statistic.iter().zip(dfs).map(|(&t, &df)| signed_p(t, ln_p(t, df))).collect()
    }
}

fn signed_p(statistic: f64, ln_p: f64) -> f64 {
    if statistic == 0.0 { 0.0 } else { (ln_p / LN_10).copysign(statistic) }
}

impl Options {
    /// The values that the ranking needs.
    pub fn takes(&self) -> Takes {
        match self.ranking.given().map(kind) {
            None => Takes::CountsOrLog,
            Some(Kind::Model(model)) => model.takes(),
            Some(Kind::Metric(_)) => Takes::Comparable,
        }
    }
}

enum Kind {
    Model(ModelName),
    Metric(Metric),
}

fn kind(name: RankingName) -> Kind {
    match name {
        RankingName::Limma => Kind::Model(ModelName::Limma),
        RankingName::Voom => Kind::Model(ModelName::Voom),
        RankingName::Deseq2 => Kind::Model(ModelName::Deseq2),
        RankingName::SignalToNoise => Kind::Metric(Metric::SignalToNoise),
        RankingName::TTest => Kind::Metric(Metric::TTest),
        RankingName::Difference => Kind::Metric(Metric::Difference),
        RankingName::Ratio => Kind::Metric(Metric::Ratio),
        RankingName::Log2Ratio => Kind::Metric(Metric::Log2Ratio),
        RankingName::Pearson => Kind::Metric(Metric::Pearson),
        RankingName::Spearman => Kind::Metric(Metric::Spearman),
        RankingName::Cosine => Kind::Metric(Metric::Cosine),
        RankingName::Euclidean => Kind::Metric(Metric::Euclidean),
        RankingName::Manhattan => Kind::Metric(Metric::Manhattan),
    }
}

fn label(metric: Metric, centre: Centre) -> String {
    let centres = if centre == Centre::Median { "medians" } else { "means" };
    match metric {
        Metric::SignalToNoise if centre == Centre::Mean => "signal-to-noise ratio".into(),
        Metric::SignalToNoise => "signal-to-noise ratio of medians".into(),
        Metric::TTest => format!("t statistic of {centres}"),
        Metric::Difference => format!("difference of {centres}"),
        Metric::Ratio => format!("ratio of {centres}"),
        Metric::Log2Ratio => format!("log2 ratio of {centres}"),
        Metric::Pearson => "Pearson's correlation".into(),
        Metric::Spearman => "Spearman's correlation".into(),
        Metric::Cosine => "cosine distance".into(),
        Metric::Euclidean => "Euclidean distance".into(),
        Metric::Manhattan => "Manhattan distance".into(),
    }
}

fn is_distance(metric: Metric) -> bool {
    matches!(metric, Metric::Cosine | Metric::Euclidean | Metric::Manhattan)
}

fn check_metric(metric: Metric, expression: &Expression, design: &Design) -> Result<()> {
    let (name, variable) = (label(metric, Centre::Mean), design.variable());
    let Some(contrast) = design.contrast.as_ref().filter(|_| variable.iter().any(|&value| value != variable[0])) else {
        return design.check_effect();
    };
    let in_test = variable.iter().filter(|&&value| value == 1.0).count();
    let smaller = in_test.min(variable.len() - in_test);
    let is_negative = |gene: usize| design.gather(&expression.row(gene)).iter().any(|&value| value < 0.0);
    if metric.is_two_group() && contrast.levels.is_none() {
        Err(Error::new(
            format!("The {name} compares two groups, but {} is taken as numbers.", contrast.variable),
            "Give the design a \"test\" and a \"reference\" level, or rank by pearson, spearman or limma.",
        ))
    } else if metric.uses_spread() && smaller < 3 {
        Err(Error::new(
            format!("The {name} needs three samples in each group, and one group has {smaller}."),
            "Rank by limma or voom, which share information between genes, or by difference.",
        ))
    } else if !metric.is_two_group() && variable.len() < 3 {
        Err(Error::new(format!("Ranking by {name} needs three samples, and there are two."), "Add samples."))
    } else if matches!(metric, Metric::Ratio | Metric::Log2Ratio)
        && let Some(gene) = (0..expression.genes.len()).find(|&gene| is_negative(gene))
    {
        Err(Error::new(
            format!("The {name} needs unlogged values, but {} has a negative one.", expression.genes[gene]),
            "For values on a log scale, rank by difference, which is the log of the ratio.",
        ))
    } else {
        Ok(())
    }
}

fn explain_metric(metric: Metric, design: &Design, notes: &mut Notes) {
    if !design.terms().is_empty() {
        notes.info(format!(
            "A metric does not adjust for {}: pairs and factors only restrict how samples are permuted.",
            listed(design.terms())
        ));
    }
    if metric.uses_spread() {
        notes.info(
            "Each group's standard deviation was raised to at least a fifth of its mean, as GSEA desktop does. On a \
             log scale that minimum nearly always applies, and the score is then a scaled difference.",
        );
    } else if is_distance(metric) {
        notes.info("This metric is a distance, so the genes least similar to the variable come first.");
    }
}
