//! Numerics that know nothing of genes.
