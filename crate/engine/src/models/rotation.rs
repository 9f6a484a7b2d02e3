//! The null of rotated samples (Langsrud 2005; Wu et al. 2010).
//!
//! It keeps the correlation between genes, as relabelling does. But it serves any linear model, and has as many distinct
//! draws at three samples a group as at a hundred.

use std::ops::Range;

use ndarray::Array2;
use setwise_report::{Error, Result, words::count};
use setwise_stats::{
    describe::mean,
    effects::Decomposition,
    linear::{Basis, Fitter, LinearModel},
    rotation::Rotations,
};

use crate::{
    run::{
        citations::Citation,
        exec::{Matrix, ranges},
        job::Job,
    },
    study::{cohort::Cohort, design::Design},
};

pub(crate) const ROAST: Citation = Citation {
    short: "Wu et al. 2010",
    reference: "Wu D, Lim E, Vaillant F, Asselin-Labat ML, Visvader JE, Smyth GK (2010). ROAST: rotation gene set tests \
                for complex microarray experiments. Bioinformatics 26, 2176-2182.",
};

/// Some draws, with the effects that they rotate.
pub(crate) type Block = (Range<usize>, Matrix);

/// Genes that are ready to be rotated.
pub(crate) struct Rotatable {
    /// Genes by effects, the tested ones first.
    pub effects: Array2<f64>,
    pub rotations: Rotations,
}

impl Rotatable {
    /// The cohort's `rows`, which are on a log scale. With `trend`, the prior variance follows their means.
    pub fn new(job: &mut Job, cohort: &Cohort, design: &Design, rows: &[usize], trend: bool) -> Result<Self> {
        let matrix = &cohort.expression;
        job.reserve(matrix.stored().len() as f64 + 2.0 * rows.len() as f64 * design.samples.len() as f64)?;
        let responses = || rows.iter().map(|&row| design.gather(&matrix.row(row)));
        let gapped = if matrix.has_gaps() {
            responses().filter(|row| row.iter().any(|value| value.is_nan())).count()
        } else {
            0
        };
        if gapped > 0 {
            job.notes.info(format!(
                "{} of the {} lack some values. Their rotations use the values that they have.",
                setwise_report::words::grouped(gapped),
                count(rows.len(), "gene")
            ));
        }
        let means: Option<Vec<f64>> = trend.then(|| responses().map(mean).collect());
        Self::of(&design.model, design.tested, responses(), means.as_deref(), job.recipe.seed)
    }

    fn of(
        model: &LinearModel,
        tested: usize,
        responses: impl ExactSizeIterator<Item = Vec<f64>>,
        means: Option<&[f64]>,
        seed: u64,
    ) -> Result<Self> {
        let effects = Decomposition::new(model, tested).effects(responses);
        let rotations = Rotations::moderated(effects.view(), tested, means, seed)
            .ok_or_else(|| Error::internal("a design with no residual was rotated"))?;
        Ok(Self { effects, rotations })
    }

    /// As [`Rotatable::new`], unless the effect is compared between subjects who each have many samples.
    ///
    /// Subjects then differ in their own curves, so only whole subjects can be rotated. Each is reduced to its score along
    /// each of the variable's columns, and there is one part for each column. All parts have the same random rotations.
    pub fn parts(job: &mut Job, cohort: &Cohort, design: &Design, rows: &[usize], trend: bool) -> Result<Vec<Self>> {
        let Some(groups) = groups_of_subjects(design) else {
            return Ok(vec![Self::new(job, cohort, design, rows, trend)?]);
        };
        if groups.len() < 3 {
            return Err(Error::new("There is no replication: each group has one subject.", "Add subjects."));
        }
        job.notes.info("The groups are compared between subjects, so whole subjects were rotated, not single samples.");
        let blocks = &design.model.blocks;
        let directions =
            Basis::new(&LinearModel { blocks: blocks.clone(), covariates: design.own_columns.clone(), variable: None });
        let directions: Vec<&[f64]> = directions.covariates().collect();
        let reduced = design.reduced();
        let mut fitter = Fitter::new(&reduced);
        let mut scores = vec![Vec::with_capacity(rows.len()); directions.len()];
        let mut means = Vec::with_capacity(rows.len());
        for &row in rows {
            let response = design.gather(&cohort.expression.row(row));
            fitter.fit(&response);
            means.push(mean(response));
            for (scores, direction) in scores.iter_mut().zip(&directions) {
                scores.push(sums_by_block(blocks, groups.len(), direction, fitter.residuals()));
            }
        }
        let between = LinearModel { blocks: vec![0; groups.len()], covariates: Vec::new(), variable: Some(groups) };
        let part =
            |scores: Vec<Vec<f64>>| Self::of(&between, 1, scores.into_iter(), trend.then_some(&means), job.recipe.seed);
        scores.into_iter().map(part).collect()
    }

    /// `draws` in blocks of `size`, of which their start is a multiple.
    pub fn blocks(&self, draws: Range<usize>, size: usize) -> impl ExactSizeIterator<Item = Block> {
        ranges(draws.len(), size).map(move |block| {
            let block = draws.start + block.start..draws.start + block.end;
            let share = self.rotations.share_of(self.effects.view(), block.start / size);
            (block, Matrix(share))
        })
    }
}

/// Each block's level of `differs_by`, if no block has two, and if blocks have more samples than one change takes.
pub(crate) fn groups_of_subjects(design: &Design) -> Option<Vec<f64>> {
    let blocks = &design.model.blocks;
    let mut groups = vec![f64::NAN; blocks.iter().max()? + 1];
    for (&block, &group) in blocks.iter().zip(design.groups.as_ref()?) {
        if std::mem::replace(&mut groups[block], group) == 1.0 - group {
            return None;
        }
    }
    (blocks.len() > 2 * groups.len() || design.is_joint()).then_some(groups)
}

fn sums_by_block(blocks: &[usize], count: usize, direction: &[f64], residuals: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; count];
    blocks.iter().zip(direction).zip(residuals).for_each(|((&block, along), residual)| sums[block] += along * residual);
    sums
}
