//! What the page knows and decides, apart from how it looks: which file serves as what, which questions can be asked,
//! the recipe that a form amounts to, and the order of a table's rows. Nothing here calls a browser.

mod catalog;
pub mod changes;
pub mod corrections;
pub mod design;
mod files;
pub mod form;
pub mod groups;
mod plan;
pub mod questions;
pub mod rows;
mod samples;
#[cfg(test)]
mod testing;
mod workspace;

pub use catalog::{Catalog, Method, Need};
pub use design::levels;
pub use files::{DataFile, Files, INPUTS, Input, numbered};
pub use plan::{Planned, Planner, SECOND_DESIGN};
pub use samples::Samples;
pub use workspace::{Labels, Workspace};
