//! Why a design cannot be tested, or not by a given method.

use setwise_report::{
    Error, Result,
    words::{count, listed},
};
use setwise_stats::linear::{Basis, LinearModel};

use super::{Contrast, Design, terms::Column};

/// The hypotheses that a method can test. Each holds those before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tests {
    /// Two levels, or a slope.
    Plain,
    /// The difference of those between two groups, too.
    Signed,
    /// Several columns together, too.
    Joint,
}

impl Design {
    /// Refuses a hypothesis that is beyond what a method `tests`.
    pub fn check_hypothesis(&self, tests: Tests) -> Result<()> {
        let label = self.contrast.as_ref().map(Contrast::label).unwrap_or_default();
        if self.is_joint() && tests != Tests::Joint {
            Err(Error::new(
                format!("This method needs an effect with a direction, and the joint test of {label} has none."),
                "Use compare_groups for sets, or limma, voom or deseq2 for genes. Or compare each level with a reference.",
            ))
        } else if self.groups.is_some() && tests == Tests::Plain {
            Err(Error::new(
                format!("This method cannot test an interaction ({label})."),
                "Use compare_groups, camera, fry or gsea for sets, or limma, voom or deseq2 for genes.",
            ))
        } else {
            Ok(())
        }
    }

    pub(super) fn check_no_interaction(&self) -> Result<()> {
        let Some(column) = self.columns.iter().find(|column| column.times_variable) else { return Ok(()) };
        Err(Error::new(
            format!(
                "The covariate {} contains the tested variable, which this hypothesis does not allow.",
                column.term
            ),
            "Take it out. To test an interaction, use differs_by.",
        ))
    }

    /// Refuses unless the tested effect and its error can be estimated.
    pub fn check_effect(&self) -> Result<()> {
        let Some(Contrast { variable, .. }) = &self.contrast else {
            return Err(Error::new(
                "This method compares samples, but the design names no variable.",
                "Give a sample sheet, and a design with \"variable\", \"test\" and \"reference\".",
            ));
        };
        let basis = Basis::new(&self.model);
        let mut error = match basis.variable() {
            None => self.confounded(variable),
            Some(_) if basis.df() == 0 => self.unreplicated(basis.rank()),
            Some(_) => return self.check_subjects(),
        };
        if !self.numbered.is_empty() {
            let names = listed(&self.numbered);
            error.remedy +=
                &format!(" The numbers of {names} are read as labels; if they are amounts, say so in \"types\".");
        }
        Err(error)
    }

    /// One subject in a group says nothing of how such subjects vary.
    fn check_subjects(&self) -> Result<()> {
        let levels = self.contrast.as_ref().and_then(|contrast| contrast.levels.as_ref());
        let (Some(subject), Some((test, reference)), None, true) = (&self.subject, levels, &self.pair, self.is_plain())
        else {
            return Ok(());
        };
        match [test, reference].into_iter().zip(self.split(self.variable())).find(|group| group.1.len() < 2) {
            None => Ok(()),
            Some((level, _)) => Err(Error::new(
                format!("There is no replication: all the samples of {level} come from one {subject}."),
                "Add subjects. If the samples really are independent, set the design's subject to \"none\".",
            )),
        }
    }

    fn unreplicated(&self, rank: usize) -> Error {
        let (units, remedy) = match &self.subject {
            Some(subject) => (
                format!("{} of the samples by {subject}", count(self.samples.len(), "pool")),
                "Add subjects. If the samples really are independent, set the design's subject to \"none\".",
            ),
            None => (count(self.samples.len(), "sample"), "Add replicate samples, or adjust for fewer covariates."),
        };
        let coefficients = count(rank, "coefficient");
        let cause = format!(
            "There is no replication: the model has {coefficients} for {units}, so the variance cannot be estimated."
        );
        Error::new(cause, remedy)
    }

    fn confounded(&self, variable: &str) -> Error {
        let is_free = |(model, _): (LinearModel, usize)| Basis::new(&model).variable().is_some();
        let without = |term: &str| {
            let columns: Vec<Column> = self.columns.iter().filter(|column| column.term != term).cloned().collect();
            let blocks =
                self.model.blocks.iter().map(|&block| if self.blocking.as_deref() == Some(term) { 0 } else { block });
            self.model_with(blocks.collect(), &columns)
        };
        if !is_free(self.model_with(vec![0; self.samples.len()], &[])) {
            return match self.contrast.as_ref().and_then(|contrast| contrast.differs_by.as_ref()) {
                Some([column, ..]) => Error::new(
                    format!(
                        "{variable} does not vary within both levels of {column}, so its effects there cannot be compared."
                    ),
                    "An interaction needs samples in every combination of the two columns.",
                ),
                None => Error::new(
                    format!("{variable} has the same value in every fitted sample."),
                    "Choose a column that varies.",
                ),
            };
        }
        let terms = self.terms();
        let culprits: Vec<&str> = terms.iter().copied().filter(|term| is_free(without(term))).collect();
        let culprits = listed(if culprits.is_empty() { terms } else { culprits });
        Error::new(
            format!("{variable} is confounded with {culprits}: the data cannot tell their effects apart."),
            format!("Take {culprits} out of the design, or add samples in which they differ."),
        )
    }
}
