//! The statistical models that several methods share.

pub(crate) mod cells;
pub(crate) mod described;
pub(crate) mod differential;
pub(crate) mod enrichment;
pub(crate) mod gene_effects;
pub(crate) mod lists;
pub(crate) mod options;
pub(crate) mod peers;
pub(crate) mod projection;
pub(crate) mod rotation;
pub(crate) mod scores;
pub(crate) mod verdict;
