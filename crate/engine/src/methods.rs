//! The list of methods. Each is one module here and one line in [`METHODS`].

// Scores for each sample
mod activity;
mod cell_scores;
mod concordance;
mod power;
mod scoring;

// Genes, and lists of them
mod deseq2;
mod gsepd;
mod limma;
mod ora;
mod prepare;
mod projection;
mod voom;

// Tests on a ranking
mod benchmark;
mod camera;
mod compare_cohorts;
mod compare_groups;
mod ees;
mod fry;
mod gsea;

// Linear models and checks of samples
mod aneuploidy;
mod diagnostics;
mod explore;
mod posterior;
mod set_pca;
mod set_test;
mod sex_check;
mod split_overlap;

// Patient cohorts
mod survival;

// Relations between sets
mod network;
mod overlap;

pub(crate) mod method;
pub(crate) mod questions;

use crate::{methods::method::Entry, models::scores};

pub(crate) static METHODS: &[Entry] = &[
    // Scores for each sample
    Entry::of::<scoring::Scoring<scores::Gsva>>(),
    Entry::of::<scoring::Scoring<scores::Ssgsea>>(),
    Entry::of::<scoring::Scoring<scores::Plage>>(),
    Entry::of::<scoring::Scoring<scores::Zscore>>(),
    Entry::of::<scoring::Scoring<scores::Singscore>>(),
    Entry::of::<activity::InferActivity>(),
    Entry::of::<cell_scores::CellScores<cell_scores::Ucell>>(),
    Entry::of::<cell_scores::CellScores<cell_scores::Aucell>>(),
    Entry::of::<concordance::Concordance>(),
    Entry::of::<power::Power>(),
    // Genes, and lists of them
    Entry::of::<prepare::Prepare>(),
    Entry::of::<limma::Limma>(),
    Entry::of::<voom::Voom>(),
    Entry::of::<deseq2::Deseq2>(),
    Entry::of::<ora::Ora>(),
    Entry::of::<ora::Goseq>(),
    Entry::of::<projection::Projection>(),
    Entry::of::<gsepd::Gsepd>(),
    // Tests on a ranking
    Entry::of::<compare_groups::CompareGroups>(),
    Entry::of::<gsea::Gsea>(),
    Entry::of::<camera::Camera>(),
    Entry::of::<fry::Fry>(),
    Entry::of::<ees::Ees>(),
    Entry::of::<compare_cohorts::CompareCohorts>(),
    Entry::of::<benchmark::Benchmark>(),
    // Linear models and checks of samples
    Entry::of::<set_test::SetTest>(),
    Entry::of::<split_overlap::SplitOverlap>(),
    Entry::of::<posterior::Posterior>(),
    Entry::of::<set_pca::SetPca>(),
    Entry::of::<explore::Explore>(),
    Entry::of::<diagnostics::Diagnostics>(),
    Entry::of::<sex_check::SexCheck>(),
    Entry::of::<aneuploidy::Aneuploidy>(),
    // Patient cohorts
    Entry::of::<survival::Survival>(),
    // Relations between sets
    Entry::of::<overlap::SetOverlap>(),
    Entry::of::<network::Network>(),
];
