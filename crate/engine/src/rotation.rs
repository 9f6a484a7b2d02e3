//! The null of rotated samples (Langsrud 2005; Wu et al. 2010).
//!
//! It keeps the correlation between genes, as relabelling does. But it serves any linear model, and has as many distinct
//! draws at three samples a group as at a hundred.

use std::ops::Range;

use ndarray::Array2;
use setwise_report::{Error, Result, words::count};
use setwise_stats::{describe::mean, effects::Decomposition, rotation::Rotations};

use crate::{
    citations::Citation,
    cohort::Cohort,
    design::Design,
    exec::{Matrix, ranges},
    job::Job,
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
    /// Genes by effects, the variable's first.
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
                "{} of the {} lack some values. Their rotations rest on the values that they have.",
                setwise_report::words::grouped(gapped),
                count(rows.len(), "gene")
            ));
        }
        let effects = Decomposition::new(&design.model).effects(responses());
        let means: Option<Vec<f64>> = trend.then(|| responses().map(mean).collect());
        let rotations = Rotations::moderated(effects.view(), means.as_deref(), job.recipe.seed)
            .ok_or_else(|| Error::internal("a design with no residual was rotated"))?;
        Ok(Self { effects, rotations })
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
