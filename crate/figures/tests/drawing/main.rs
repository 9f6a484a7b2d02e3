//! Figures as a reader meets them.

mod checks;
mod degenerate;
mod gallery;
