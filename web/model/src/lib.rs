//! What the page knows and decides, apart from how it looks: which file serves as what, which questions can be asked,
//! the recipe that a form amounts to, and the order of a table's rows. Nothing here calls a browser.
//!
//! Each piece of state has one owner. [`Files`] owns roles and corrections, a [`Study`] the choices about its samples,
//! a [`Run`] its recipe, files, number and figure settings, and the [`Queue`] the runs that are not finished.

mod catalog;
pub mod changes;
pub mod corrections;
pub mod design;
mod files;
pub mod form;
pub mod groups;
mod order;
mod plan;
pub mod questions;
pub mod rows;
mod runs;
mod samples;
pub mod saving;
mod study;
#[cfg(test)]
mod testing;
mod workspace;

pub use catalog::{Catalog, Method, Need};
pub use design::levels;
pub use files::{DataFile, Files, as_given, numbered};
pub use order::Order;
pub use plan::{Planner, SECOND_DESIGN};
pub use runs::{Ending, FigureSettings, Queue, Run, Runs, SHARED, View};
pub use samples::Samples;
pub use setwise_data::{INPUTS, Input, Labels};
pub use study::Study;
pub use workspace::Workspace;
