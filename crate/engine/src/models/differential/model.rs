//! A model of each gene, chosen by name: the one way in which other methods use limma, voom or DESeq2.

use std::rc::Rc;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use setwise_data::{Expression, Scale};
use setwise_report::{Error, Notes, Result, packed};
use setwise_stats::{
    describe::mean,
    linear::{Basis, Fit, Fitter},
    voom::VoomWeighting,
};

use super::{
    Effects,
    deseq2::{DESEQ2, Deseq2, Deseq2Options},
    limma::{self, LimmaOptions},
    voom::{Voom, VoomOptions},
};
use crate::{
    models::options::Auto,
    recipe::schema,
    run::{citations::LIMMA, exec::Runner, job::Job, outcome::Outcome},
    study::prepare::dispersion::Counts,
    study::{cohort::Cohort, design::Design, prepare::Takes},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ModelName {
    /// A linear model with moderated variances, for values on a log scale.
    Limma,
    /// The same on log counts with precision weights, for read counts.
    Voom,
    /// A negative binomial model, for read counts.
    Deseq2,
}

impl ModelName {
    /// The values that it needs.
    pub fn takes(self) -> Takes {
        if self == Self::Limma { Takes::Log } else { Takes::Counts }
    }

    /// voom for counts, whole or estimated, and limma for anything else.
    pub fn default_for(values: &Expression) -> Self {
        if values.scale == Scale::Counts { Self::Voom } else { Self::Limma }
    }
}

/// `ranking` and `ranking_options`, for a method that takes any of the three models.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ModelOptions {
    /// The model that tests each gene. Auto is voom for counts and otherwise limma.
    ranking: Auto<ModelName>,
    /// That model's own options, such as {"trend": true} for limma.
    ranking_options: Map<String, Value>,
}

impl ModelOptions {
    /// The values that the model needs.
    pub fn takes(&self) -> Takes {
        self.ranking.given().map_or(Takes::CountsOrLog, ModelName::takes)
    }

    /// The model for these values. Its name and all its options are recorded.
    pub fn settle(&mut self, values: &Expression) -> Result<GeneModel> {
        GeneModel::named(self.ranking.settle(|| ModelName::default_for(values)), &mut self.ranking_options)
    }
}

/// A model with its options.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum GeneModel {
    Limma(LimmaOptions),
    Voom(VoomOptions),
    Deseq2(Deseq2Options),
}

impl GeneModel {
    /// Checks `options` against the named model's own, and fills in their defaults.
    pub fn named(name: ModelName, options: &mut Map<String, Value>) -> Result<Self> {
        fn complete<T: JsonSchema + Serialize + DeserializeOwned>(options: &mut Map<String, Value>) -> Result<T> {
            let read: T = schema::read(Value::Object(options.clone()), "analysis.ranking_options")?;
            *options = serde_json::from_value(serde_json::json!(read)).map_err(Error::internal)?;
            Ok(read)
        }
        Ok(match name {
            ModelName::Limma => Self::Limma(complete(options)?),
            ModelName::Voom => Self::Voom(complete(options)?),
            ModelName::Deseq2 => Self::Deseq2(complete(options)?),
        })
    }

    /// Whether the prior variance follows the mean.
    pub fn trend(self) -> bool {
        matches!(self, Self::Limma(LimmaOptions { trend: true }))
    }

    /// Fits and tests every gene. The result is kept for the next run.
    pub async fn fit(self, job: &mut Job<'_>, cohort: &Cohort, design: &Design) -> Result<Rc<Fitted>> {
        let make = async |job: &mut Job<'_>, (model, cohort, design): (Self, &Cohort, &Design)| {
            let values = &cohort.expression;
            let (effects, detail) = match model {
                Self::Limma(options) => {
                    (limma::test(values, design, options.trend, &mut job.notes)?, Detail::Limma(options))
                }
                Self::Voom(options) => {
                    options.fit(job, cohort, design).await.map(|fit| (fit.0, Detail::Voom(fit.1)))?
                }
                Self::Deseq2(options) => {
                    options.fit(job, values, design).await.map(|fit| (fit.0, Detail::Deseq2(fit.1)))?
                }
            };
            Ok(Fitted { effects, detail })
        };
        job.computed("gene model", (self, cohort, design), make).await
    }

    /// Adds the model to the methods paragraph.
    pub fn describe(self, outcome: &mut Outcome, design: &Design) {
        match self {
            Self::Deseq2(options) => return outcome.methods(options.methods(design), &[DESEQ2]),
            Self::Voom(options) => options.describe(outcome),
            Self::Limma(_) => {}
        }
        outcome.methods(limma::methods("gene", design, self.trend()), &[LIMMA]);
    }
}

/// What a model found.
pub(crate) struct Fitted {
    /// For every gene, in the matrix's order. A gene that DESeq2 takes for an outlier has a statistic but no p.
    pub effects: Effects,
    detail: Detail,
}

enum Detail {
    Limma(LimmaOptions),
    Voom(Voom),
    Deseq2(Deseq2),
}

impl Fitted {
    pub fn voom(&self) -> Option<&Voom> {
        if let Detail::Voom(voom) = &self.detail { Some(voom) } else { None }
    }

    pub fn deseq2(&self) -> Option<&Deseq2> {
        if let Detail::Deseq2(deseq2) = &self.detail { Some(deseq2) } else { None }
    }

    /// The genes on a log scale, for figures: for counts, the fitted samples' log-CPM.
    pub fn log_values(&self, cohort: &Cohort, design: &Design) -> Cohort {
        let values = match &self.detail {
            Detail::Limma(_) => return cohort.clone(),
            Detail::Voom(voom) => Rc::clone(&voom.log_cpm),
            Detail::Deseq2(deseq2) => Rc::new(deseq2.log_cpm(&design.fitted(&cohort.expression))),
        };
        cohort.select(&[], &design.samples).with_values(values, "log-CPM")
    }

    /// What fits the same genes again under other labels.
    pub fn refitter(&self, cohort: &Cohort, design: &Design) -> Refitter {
        let own = || design.fitted(&cohort.expression).dense().into_owned();
        let (values, fixed) = match &self.detail {
            Detail::Limma(options) => (own(), Fixed::Limma(*options)),
            Detail::Voom(voom) => (voom.log_cpm.dense().into_owned(), Fixed::Voom(voom.precision.clone())),
            Detail::Deseq2(deseq2) => (own(), Fixed::Deseq2(deseq2.options, deseq2.size_factors.clone())),
        };
        Refitter { values, fixed }
    }
}

/// Fits a model again for a relabelling, redoing all but the normalisation. It can be part of a task.
#[derive(Serialize, Deserialize)]
pub(crate) struct Refitter {
    /// Genes by fitted samples.
    #[serde(with = "packed::matrix")]
    values: Array2<f64>,
    fixed: Fixed,
}

#[derive(Serialize, Deserialize)]
enum Fixed {
    Limma(LimmaOptions),
    Voom(VoomWeighting),
    Deseq2(Deseq2Options, Vec<f64>),
}

impl Refitter {
    /// The effects and statistics, perhaps without p-values; `None` if the design's model cannot be fitted.
    pub fn refit(&self, design: &Design) -> Option<Effects> {
        let (values, model, notes) = (self.values.view(), &design.model, &mut Notes::default());
        let basis = Basis::new(model);
        if basis.variable().is_none() || basis.df() == 0 {
            return None;
        }
        match &self.fixed {
            Fixed::Limma(options) => {
                let mut fitter = Fitter::new(model);
                let rows = self.values.as_slice()?.chunks_exact(values.ncols());
                let (fits, means): (Vec<Fit>, _) = rows.map(|row| (fitter.fit(row), mean(row.iter().copied()))).unzip();
                limma::statistics(&fits, means, options.trend, notes).ok()
            }
            Fixed::Voom(precision) => {
                let fits = precision.fit(values, model, &precision.trend(values, model));
                limma::statistics(&fits, Vec::new(), false, notes).ok()
            }
            Fixed::Deseq2(options, sizes) => {
                let counts =
                    Counts { genes: values.nrows(), rows: &|genes| values.select(ndarray::Axis(0), genes), sizes };
                Runner::inline(async |runner| options.test(runner, &counts, model, None, notes).await)
                    .ok()
                    .map(|fit| fit.0)
            }
        }
    }

    /// About how long one refit takes.
    pub fn nanoseconds(&self) -> f64 {
        let (each_gene, each_value) = match self.fixed {
            Fixed::Limma(_) => (100.0, 3.0),
            Fixed::Voom(_) => (400.0, 8.0),
            Fixed::Deseq2(..) => (6000.0, 250.0),
        };
        each_gene * self.values.nrows() as f64 + each_value * self.values.len() as f64
    }
}
