//! The list of methods. Each is one module here and one line in [`METHODS`].

// Scores for each sample
mod concordance;
mod power;
mod scoring;

// Genes, and lists of them
mod deseq2;
mod limma;
mod prepare;
mod voom;

// Tests on a ranking

// Linear models and checks of samples

// Relations between sets
mod overlap;

use crate::{method::Entry, scores};

pub(crate) const METHODS: &[Entry] = &[
    // Scores for each sample
    Entry::of::<scoring::Scoring<scores::Gsva>>(),
    Entry::of::<scoring::Scoring<scores::Ssgsea>>(),
    Entry::of::<scoring::Scoring<scores::Plage>>(),
    Entry::of::<scoring::Scoring<scores::Zscore>>(),
    Entry::of::<concordance::Concordance>(),
    Entry::of::<power::Power>(),
    // Genes, and lists of them
    Entry::of::<prepare::Prepare>(),
    Entry::of::<limma::Limma>(),
    Entry::of::<voom::Voom>(),
    Entry::of::<deseq2::Deseq2>(),
    // Tests on a ranking

    // Linear models and checks of samples

    // Relations between sets
    Entry::of::<overlap::SetOverlap>(),
];
