//! Numerics that know nothing of genes: distributions, ranks, linear models, resampling and clustering.
//!
//! A missing value is NaN throughout. Nothing here reads a clock or the system's randomness, and elementary functions
//! come from `libm`, so a result depends only on its arguments.
//!
//! Kernels are `#[inline(never)]` on purpose: a browser optimises a function only between calls to it, so a hot loop that
//! is inlined into one long call stays slow.

pub mod adjust;
pub mod association;
pub mod axis;
pub mod cluster;
pub mod contingency;
pub mod deletion;
pub mod describe;
pub mod distribution;
pub mod ebayes;
pub mod effects;
pub mod enrichment;
pub mod graphical;
pub mod householder;
pub mod hypergeometric;
pub mod influence;
pub mod kernel;
pub mod lanes;
pub mod linalg;
pub mod linear;
pub mod lowess;
pub mod mean_ranks;
pub mod membership;
pub mod metric;
pub mod mixture;
pub mod monotone;
pub mod negbin;
pub mod normalize;
pub mod overlap;
pub mod panels;
pub mod random;
pub mod rank;
pub mod refit;
pub mod rejection;
pub mod relabel;
pub mod robust;
pub mod roc;
pub mod rotation;
pub mod screen;
pub mod set_regression;
pub mod smooth;
pub mod special;
pub mod spectrum;
pub mod spline;
pub mod survival;
pub mod tabulate;
pub mod tails;
pub mod top_ranks;
pub mod voom;
pub mod walk;

#[cfg(test)]
mod testing;
