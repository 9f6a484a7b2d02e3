//! The one list of a recipe's inputs.

use crate::{Role, Setting};

/// Gives the macro `$then` every input: its help, its name in a recipe, that name as a type's variant, the [`Role`] by
/// which its files are read, and its name for people.
#[macro_export]
macro_rules! with_inputs {
    ($then:ident) => {
        $then! {
            /// Genes by samples. A list means one file a sample, or a Matrix Market triple.
            expression, Expression, Expression, "Expression table";
            /// A sample sheet or a CLS file.
            samples, Samples, Samples, "Sample sheet";
            /// Gene set files and `builtin:NAME` libraries.
            sets, Sets, Sets, "Gene sets";
            /// One score a gene, or a differential expression table.
            ranks, Ranks, Ranks, Setting::Ranking.label();
            /// A gene list, for over-representation.
            genes, Genes, Genes, "Gene list";
            /// The genes that could have been in the list.
            universe, Universe, Universe, "Background gene list";
            /// A map from probes to genes.
            chip, Chip, Chip, Setting::ProbeMap.label();
            /// Gene lengths in bases, in place of the built-in ones.
            lengths, Lengths, Lengths, "Gene lengths";
            /// Chromosome bands, in place of the built-in ones.
            cytobands, Cytobands, Cytobands, "Chromosome bands";
            /// The Gene Ontology as an OBO file, in place of the built-in graph.
            ontology, Ontology, Ontology, "GO graph (OBO)";
            /// A second measurement (`concordance`) or a second cohort (`compare_cohorts`).
            second_expression, SecondExpression, Expression, "Second expression table";
            /// The second cohort's sample sheet.
            second_samples, SecondSamples, Samples, "Second sample sheet";
            /// The second cohort's ranking.
            second_ranks, SecondRanks, Ranks, "Second ranking";
            /// Sets that should not be enriched (`benchmark`).
            negative_sets, NegativeSets, Sets, "Negative control sets";
            /// Sets by samples, in place of scoring (`network`).
            scores, Scores, Expression, "Table of set scores";
            /// Pairs of sets that fix the graph (`network`).
            edges, Edges, Sets, "Table of network edges";
        }
    };
}

/// One of a recipe's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// Its name in a recipe.
    pub name: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// How its files are read.
    pub role: Role,
}

macro_rules! list {
    ($($(#[$help:meta])* $name:ident, $variant:ident, $role:ident, $label:expr;)*) => {
        /// Every input. The first of each role is the one that a file of that role becomes by itself.
        pub const INPUTS: &[Input] = &[$(Input { name: stringify!($name), label: $label, role: Role::$role }),*];
    };
}

with_inputs!(list);

impl Input {
    /// The input of this name.
    pub fn named(name: &str) -> Option<Self> {
        INPUTS.iter().copied().find(|input| input.name == name)
    }
}
