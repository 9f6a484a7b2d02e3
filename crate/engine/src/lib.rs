//! A recipe in, a report out: the one path that the page, `setwise.js` and the command line all take.
//!
//! A [`Session`] reads a [`Recipe`], loads and prepares its inputs, and runs its method. It reaches the outside world
//! only through a [`Host`], whose [`Executor`] does its parallel work. `docs/architecture.md` shows how to add a
//! method.

mod bands;
mod cache;
mod cells;
mod citations;
mod cohort;
mod comparisons;
mod design;
mod differential;
mod enrichment;
pub mod exec;
mod host;
mod inputs;
mod job;
mod lists;
mod method;
mod methods;
mod options;
mod outcome;
mod picker;
mod plots;
mod prepare;
mod projection;
mod recipe;
mod reflected;
mod responses;
mod rotation;
mod scores;
mod session;
mod sets;
mod side_by_side;
mod survey;
mod verdict;

pub use exec::Executor;
pub use host::{Host, Later, Progress};
pub use method::catalog;
pub use outcome::Outcome;
pub use recipe::Recipe;
pub use session::Session;
pub use side_by_side::side_by_side;
