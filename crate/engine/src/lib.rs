//! A recipe in, a report out.
