//! The page's state, driven as the page drives it, against the real engine and its catalogue.

mod page;
mod projects;
mod queue;
mod runs;
mod studies;
