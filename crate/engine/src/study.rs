//! What describes the study: its files, samples, design, prepared matrix and gene sets.

pub(crate) mod bands;
pub(crate) mod cohort;
pub(crate) mod comparisons;
pub(crate) mod derived;
pub(crate) mod design;
pub(crate) mod group_colours;
pub(crate) mod inputs;
pub(crate) mod prepare;
pub(crate) mod responses;
pub(crate) mod sets;
pub(crate) mod signs;
