//! The residuals and influence of every sample, gene by gene and set by set.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, listed},
};
use setwise_stats::{
    describe::mean,
    influence::{Influence, estimator},
    linalg::normalize,
    linear::Basis,
    membership::Membership,
    rank,
    smooth::box_numbers,
};

use crate::{
    plots::Unit,
    run::{
        exec::{Matrix, Task, block_size, ranges},
        job::Job,
    },
    study::{
        cohort::Cohort,
        design::Design,
        responses::{RESTS_ON_ONE_SAMPLE, Responses},
        sets::{Limits, Sets},
    },
};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Residual {
    /// Divided by its standard error from the other samples, so that an outlier cannot hide itself.
    External,
    /// Divided by its standard error from all samples.
    Internal,
    /// Divided by the gene's residual standard deviation.
    Normalized,
    /// In the units of the data.
    Raw,
}

impl Residual {
    pub fn words(self) -> &'static str {
        match self {
            Self::External => "externally studentized",
            Self::Internal => "internally studentized",
            Self::Normalized => "normalized",
            Self::Raw => "raw",
        }
    }
}

/// Turns internally studentized residuals into the other measures.
#[derive(Serialize, Deserialize)]
struct Gauge {
    kind: Residual,
    influence: Influence,
    /// Each gene's residual standard deviation.
    scales: Vec<f64>,
    members: Membership,
}

impl Gauge {
    #[inline]
    fn residual(&self, gene: usize, sample: usize, internal: f64) -> f64 {
        match self.kind {
            Residual::External => self.influence.external(internal),
            Residual::Internal => internal,
            Residual::Normalized => self.influence.normalized(sample, internal),
            Residual::Raw => self.influence.normalized(sample, internal) * self.scales[gene],
        }
    }
}

/// `measure(gene, sample, internal)` for each of `internal`, whose columns are the samples from `first` on.
fn each_cell(internal: ArrayView2<f64>, first: usize, measure: impl Fn(usize, usize, f64) -> f64) -> Array2<f64> {
    Array2::from_shape_fn(internal.dim(), |(gene, column)| measure(gene, first + column, internal[[gene, column]]))
}

#[derive(Serialize, Deserialize)]
struct Measured {
    means: Vec<f64>,
    boxes: Vec<[f64; 5]>,
    /// Sets by samples: the sums of the members' residuals, and of their Cook's distances.
    sums: [Matrix; 2],
}

impl Task for Gauge {
    /// The first of some samples, and their internal residuals.
    type Block = (usize, Matrix);
    type Output = Measured;

    fn run(&self, (first, Matrix(internal)): Self::Block) -> Measured {
        let residuals = each_cell(internal.view(), first, |gene, sample, r| self.residual(gene, sample, r));
        let cooks = each_cell(internal.view(), first, |_, sample, r| self.influence.cook(sample, r));
        let samples = || residuals.columns().into_iter().map(|column| column.into_iter().copied());
        Measured {
            means: samples().map(mean).collect(),
            boxes: samples().map(|residuals| box_numbers(residuals).0).collect(),
            sums: [&residuals, &cooks].map(|values| Matrix(self.members.sums(values.view()))),
        }
    }
}

/// Every measure. All of a sample's are NaN if the model fits it exactly.
pub(super) struct Measures {
    gauge: Gauge,
    /// The internally studentized residuals.
    internal: Responses,
    pub sets: Sets,
    /// What the sets are: where there are none, single genes stand for them.
    pub unit: Unit,
    /// Each sample's residuals over all genes: their mean, and the five numbers of their box.
    pub means: Vec<f64>,
    pub boxes: Vec<[f64; 5]>,
    /// Sets by samples.
    pub set_residuals: Array2<f64>,
    pub set_cooks: Array2<f64>,
}

impl Measures {
    pub async fn new(
        job: &mut Job<'_>,
        cohort: &Cohort,
        design: &Design,
        kind: Residual,
        limits: Limits,
    ) -> Result<Self> {
        let (basis, influence) = model(job, cohort, design)?;
        let (mut internal, mut scales) = (Responses::new(job, cohort, &design.samples, 2.0)?, Vec::new());
        internal.retain(RESTS_ON_ONE_SAMPLE, &mut job.notes, |row| {
            let Some((residuals, scale)) = influence.studentize(&basis, row) else { return false };
            row.copy_from_slice(&residuals);
            scales.push(scale);
            true
        })?;
        let (unit, sets) = if job.recipe.inputs.sets.is_empty() {
            (Unit::Gene, single_genes(&internal.genes, &scales, &mut job.notes))
        } else {
            (Unit::Set, job.sets(&internal.genes, limits).await?)
        };
        let (genes, samples) = internal.values.dim();
        job.reserve((2.0 * genes as f64 + 8.0 * sets.len() as f64 + samples as f64) * samples as f64)?;

        let gauge = Gauge { kind, influence, scales, members: sets.members.clone() };
        let width = block_size(samples, 40.0 * genes as f64 + sets.members.total_size() as f64).next_multiple_of(8);
        let block = |samples: Range<usize>| (samples.start, Matrix(internal.values.slice(s![.., samples]).to_owned()));
        let parts = job.runner().map("Finding residuals", &gauge, ranges(samples, width).map(block)).await?;
        let [residuals, cooks] = [0, 1].map(|which| {
            let sums: Vec<_> = parts.iter().map(|part| part.sums[which].0.view()).collect();
            ndarray::concatenate(Axis(1), &sums).expect("every part has every set")
        });
        let sizes = ndarray::Array1::from_iter(sets.sizes().map(|size| size as f64)).insert_axis(Axis(1));
        Ok(Self {
            means: parts.iter().flat_map(|part| part.means.clone()).collect(),
            boxes: parts.iter().flat_map(|part| part.boxes.clone()).collect(),
            set_residuals: residuals / sizes.sqrt(),
            set_cooks: (cooks / sizes).sqrt(),
            gauge,
            internal,
            sets,
            unit,
        })
    }

    pub fn genes(&self) -> &[String] {
        &self.internal.genes
    }

    pub fn kind(&self) -> Residual {
        self.gauge.kind
    }

    pub fn leverages(&self) -> &[f64] {
        self.gauge.influence.leverages()
    }

    pub fn samples_with_residuals(&self) -> Vec<usize> {
        (0..self.means.len()).filter(|&sample| self.gauge.influence.has_residual(sample)).collect()
    }

    /// Each sample's mean Cook's distance over the sets.
    pub fn influence(&self) -> Vec<f64> {
        self.set_cooks.columns().into_iter().map(|column| mean(column.iter().copied())).collect()
    }

    /// The residuals of a set's genes in one sample.
    pub fn member_residuals(&self, set: usize, sample: usize) -> impl Iterator<Item = f64> {
        let genes = self.sets.members.get(set).iter().map(|&gene| gene as usize);
        genes.map(move |gene| self.gauge.residual(gene, sample, self.internal.values[[gene, sample]]))
    }

    /// The four tables of genes by samples.
    pub fn gene_tables(&self, design: &Design, samples: &[String]) -> [Table; 4] {
        let (influence, unit) = (&self.gauge.influence, coefficient_direction(design));
        let table = |name: &str, title: &str, measure: &dyn Fn(usize, usize, f64) -> f64| {
            let values = each_cell(self.internal.values.view(), 0, measure);
            Table::new(name, title).text("gene", self.genes()).matrix(samples, values.view())
        };
        [
            table("residuals", "Each gene's residuals", &|gene, sample, r| self.gauge.residual(gene, sample, r)),
            table("cooks", "Each gene's Cook's distances", &|_, sample, r| influence.cook(sample, r)),
            table("dffits", "How far each sample moves its fitted value", &|_, sample, r| influence.dffits(sample, r)),
            table("dfbetas", "How far each sample moves the effect", &|_, sample, r| {
                influence.dfbetas(sample, r, &unit)
            }),
        ]
    }
}

/// The genes of greatest residual standard deviation, each as a set of its own.
fn single_genes(genes: &[String], scales: &[f64], notes: &mut Notes) -> Sets {
    const MOST_GENES: usize = 1000;
    let mut sets = Sets::default();
    for gene in rank::order(scales).into_iter().rev().take(MOST_GENES) {
        sets.push(genes[gene].clone(), [gene as u32]);
    }
    notes.info(format!(
        "No chromosome bands are known for these genes, so each of the {} of greatest residual variance is used as \
         its own set.",
        count(sets.len(), "gene")
    ));
    sets
}

/// The design's model, unless it leaves too little to study, with notes on the residuals that it cannot give.
fn model(job: &mut Job<'_>, cohort: &Cohort, design: &Design) -> Result<(Basis, Influence)> {
    let basis = Basis::new(&design.model);
    if basis.df() < 2 {
        return Err(Error::new(
            format!(
                "The model has {} for {}, and studying residuals needs at least two more samples than coefficients.",
                count(basis.rank(), "coefficient"),
                count(design.samples.len(), "sample")
            ),
            "Add samples, or use a simpler design.",
        ));
    }
    let influence = Influence::new(&basis);
    let exact = design.samples.iter().enumerate().filter(|&(fitted, _)| !influence.has_residual(fitted));
    let exact = listed(exact.map(|(_, &sample)| &cohort.sheet.samples[sample]));
    if !exact.is_empty() {
        job.notes.warn(format!(
            "A sample that is alone at some level of the design has leverage 1: the model fits it exactly, so it \
             cannot be checked. This applies to {exact}."
        ));
    }
    if design.pair.is_some() {
        job.notes.warn(
            "The two residuals of a pair mirror each other, so they show that a pair is unusual, but not which of its \
             samples is.",
        );
    }
    Ok((basis, influence))
}

/// The unit vector along which the variable's coefficient is estimated, or the intercept's if there is no variable.
fn coefficient_direction(design: &Design) -> Vec<f64> {
    if let Some((unit, _)) = Basis::new(&design.model).variable() {
        return unit.to_vec();
    }
    let matrix = design.matrix();
    let intercept: Vec<f64> = (0..matrix.ncols()).map(|column| f64::from(column == 0)).collect();
    let mut unit = estimator(matrix.view(), &intercept);
    normalize(&mut unit);
    unit
}
