//! What `camera` and `fry` share: every gene as independent effects, one for the variable and the rest for its noise.
//!
//! Genes' residual effects are correlated as the genes are, which is how both tests allow for co-expression.

mod outcome;

use ndarray::{Array2, ArrayView2, Axis, s};
pub(crate) use outcome::SetTests;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setwise_report::{
    Error, Result,
    words::{count, listed},
};
use setwise_stats::{
    describe::mean,
    ebayes::{EBayes, Prior},
    effects::Decomposition,
    householder::HouseholderQr,
};

use crate::{
    models::{
        differential::model::{GeneModel, ModelName},
        options::{Auto, SizeOptions},
    },
    run::{
        exec::{Matrix, Task, block_size, ranges},
        job::Job,
    },
    study::{
        cohort::Cohort,
        design::{Design, Tests},
        prepare::Takes,
        sets::Sets,
        signs::Signs,
    },
};

/// limma's basis costs a gene the square of the number of pairs, or its cube with weights. With more pairs than these,
/// another basis is used, whose cost is linear.
const MAX_QR_BLOCKS: usize = 250;
const MAX_WEIGHTED_QR_BLOCKS: usize = 64;

/// The options of both tests.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Options {
    /// The model of each gene. Auto is voom for counts, else limma.
    ranking: Auto<LinearModel>,
    /// That model's own options, such as {"trend": true} for limma.
    ranking_options: Map<String, Value>,
    #[serde(flatten)]
    sizes: SizeOptions<15, 500>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum LinearModel {
    /// For values on a log scale.
    Limma,
    /// For counts.
    Voom,
}

impl LinearModel {
    fn name(self) -> ModelName {
        match self {
            Self::Limma => ModelName::Limma,
            Self::Voom => ModelName::Voom,
        }
    }
}

impl Options {
    /// The effects of the recipe's genes, and its sets as indices among them.
    pub async fn load(&mut self, job: &mut Job<'_>, residuals: Residuals, signs: Signs) -> Result<(GeneEffects, Sets)> {
        let takes = self.ranking.given().map_or(Takes::CountsOrLog, |given| given.name().takes());
        let cohort = job.cohort(takes).await?;
        let design = cohort.design_for(Tests::Signed, &mut job.notes)?;
        let is_counts = ModelName::default_for(&cohort.expression) == ModelName::Voom;
        let name = self.ranking.settle(|| if is_counts { LinearModel::Voom } else { LinearModel::Limma }).name();
        let model = GeneModel::named(name, &mut self.ranking_options)?;
        let fit = GeneEffects::new(job, &cohort, design, model, residuals).await?;
        let sets = job.signed_sets(&fit.genes, self.sizes.limits().short_of(fit.genes.len()), signs).await?;
        Ok((fit, sets))
    }
}

/// Which basis the residual effects must have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Residuals {
    /// Any that all genes share, which costs no more for many pairs than for few.
    AnyBasis,
    /// That of the model matrix's QR decomposition, as in limma.
    OfQr,
}

/// The genes that have every value.
pub(crate) struct GeneEffects {
    pub genes: Vec<String>,
    /// Genes by effects: the variable's, then one for each residual degree of freedom.
    pub effects: Array2<f64>,
    /// The mean square of each gene's residual effects.
    pub variances: Vec<f64>,
    pub prior: Prior,
    /// Each gene's moderated t.
    pub statistics: Vec<f64>,
    /// The degrees of freedom of those.
    pub statistic_df: f64,
    design: Design,
    model: GeneModel,
}

impl GeneEffects {
    pub async fn new(
        job: &mut Job<'_>,
        cohort: &Cohort,
        design: Design,
        model: GeneModel,
        residuals: Residuals,
    ) -> Result<Self> {
        let fitted = model.fit(job, cohort, &design).await?;
        let (names, voom) = (&cohort.expression.genes, fitted.voom());
        job.reserve(cohort.expression.stored().len() as f64 + 3.0 * names.len() as f64 * design.samples.len() as f64)?;
        let values = |gene: usize| match voom {
            Some(voom) => voom.log_cpm.row(gene).to_vec(),
            None => design.gather(&cohort.expression.row(gene)),
        };
        let (gapped, rows): (Vec<usize>, Vec<usize>) =
            (0..names.len()).partition(|&gene| values(gene).iter().any(|value| value.is_nan()));
        if !gapped.is_empty() {
            let (genes, names) = (count(gapped.len(), "gene"), listed(gapped.iter().map(|&gene| &names[gene])));
            job.notes
                .info(format!("Dropped {genes} with missing values from camera and fry, which need all ({names})."));
        }
        if rows.len() < 3 {
            return Err(too_few_genes());
        }

        let weights = voom.map(|voom| voom.weights(&design));
        let blocks = design.model.blocks.iter().max().map_or(0, |last| last + 1);
        let responses = rows.iter().map(|&gene| values(gene));
        let effects = match weights {
            None if residuals == Residuals::AnyBasis || blocks > MAX_QR_BLOCKS => {
                Decomposition::new(&design.model, 1).effects(responses)
            }
            Some(weights) if blocks > MAX_WEIGHTED_QR_BLOCKS => {
                Decomposition::new(&design.model, 1).weighted_effects(responses, weights.select(Axis(0), &rows).view())
            }
            weights => qr_effects(job, &design, &rows, &values, weights).await?,
        };
        let df = (effects.ncols() - 1) as f64;
        let variances: Vec<f64> = effects.slice(s![.., 1..]).rows().into_iter().map(|row| row.dot(&row) / df).collect();
        let means: Option<Vec<f64>> = model.trend().then(|| rows.iter().map(|&gene| mean(values(gene))).collect());
        let shrinkage = EBayes::new(&vec![df; rows.len()], means.as_deref()).ok_or_else(too_few_genes)?;
        let prior = shrinkage.prior(&variances);
        let moderated = |gene: usize| effects[[gene, 0]] / shrinkage.posterior(&prior, gene, variances[gene]).sqrt();
        let (statistics, statistic_df) = ((0..rows.len()).map(moderated).collect(), shrinkage.posterior_df(&prior, 0));
        let genes = rows.iter().map(|&gene| names[gene].clone()).collect();
        Ok(Self { genes, effects, variances, prior, statistics, statistic_df, design, model })
    }

    /// The residual effects: genes by degrees of freedom.
    pub fn residuals(&self) -> ArrayView2<'_, f64> {
        self.effects.slice(s![.., 1..])
    }
}

/// The effects of `rows`, by the QR decomposition of the model matrix under each row's `weights`, if there are any.
async fn qr_effects(
    job: &Job<'_>,
    design: &Design,
    rows: &[usize],
    values: &impl Fn(usize) -> Vec<f64>,
    weights: Option<Array2<f64>>,
) -> Result<Array2<f64>> {
    let task = Decompose { columns: Matrix(design.matrix().reversed_axes()) };
    let (columns, samples) = task.columns.0.dim();
    let cost = (samples * columns) as f64 * if weights.is_some() { columns as f64 } else { 1.0 } + 200.0;
    let block = |block: std::ops::Range<usize>| {
        let flat = rows[block.clone()].iter().flat_map(|&gene| values(gene)).collect();
        let weights = weights.as_ref().map(|weights| Matrix(weights.select(Axis(0), &rows[block.clone()])));
        (Matrix(Array2::from_shape_vec((block.len(), samples), flat).expect("a value a cell")), weights)
    };
    let mut effects = Array2::zeros((0, samples - columns + 1));
    effects.reserve_rows(rows.len()).map_err(Error::internal)?;
    let gather = |Matrix(part)| effects.append(Axis(0), part.view()).expect("blocks are alike");
    let blocks = ranges(rows.len(), block_size(rows.len(), cost)).map(block);
    job.runner().each("Fitting the genes", &task, blocks, gather).await?;
    Ok(effects)
}

fn too_few_genes() -> Error {
    Error::new(
        "Fewer than three genes have a value in every fitted sample, and this test can use no others.",
        "Leave out the samples that lack most values, or use gsea, which skips missing values.",
    )
}

#[derive(Serialize, Deserialize)]
struct Decompose {
    /// The model matrix, transposed.
    columns: Matrix,
}

impl Task for Decompose {
    /// Some genes' values, and their weights if they have any.
    type Block = (Matrix, Option<Matrix>);
    type Output = Matrix;

    fn run(&self, (Matrix(values), weights): Self::Block) -> Matrix {
        let (mut reflections, columns, mut effects) = (HouseholderQr::default(), self.columns.0.view(), Vec::new());
        reflections.factorize(columns, vec![1.0; values.ncols()]);
        for (gene, row) in values.rows().into_iter().enumerate() {
            if let Some(Matrix(weights)) = &weights {
                reflections.factorize(columns, weights.row(gene).iter().copied());
            }
            effects.extend(reflections.effects(row.iter().copied()));
        }
        Matrix(Array2::from_shape_vec((values.nrows(), effects.len() / values.nrows()), effects).expect("equal rows"))
    }
}
