//! What runs a recipe: the job and its cache, the host, parallel work, and the outcome.

pub(crate) mod about;
pub(crate) mod cache;
pub(crate) mod calls;
pub(crate) mod citations;
pub mod exec;
pub(crate) mod host;
pub(crate) mod job;
pub(crate) mod labels;
pub(crate) mod outcome;
pub(crate) mod picker;
