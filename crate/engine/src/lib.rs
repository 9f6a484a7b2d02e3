//! A recipe in, a report out: the one path that the page, `setwise.js` and the command line all take.
//!
//! A [`Session`] reads a [`Recipe`], loads and prepares its inputs, and runs its method. It reaches the outside world
//! only through a [`Host`], whose [`Executor`] does its parallel work. `docs/architecture.md` shows how to add a
//! method.
//!
//! Each module imports only from those before it: `recipe`, `run`, `study`, `plots`, `models`, `methods`, `session`.

mod methods;
mod models;
mod plots;
mod recipe;
mod run;
mod session;
mod study;

pub use recipe::Recipe;
pub use run::{
    exec::{self, Executor},
    host::{Host, LocalFuture, Progress},
    outcome::Outcome,
};
pub use session::{
    Session,
    dispatch::catalog,
    side_by_side::{side_by_side, side_by_side_again},
};
