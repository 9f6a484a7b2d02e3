//! The verdict on a set that must pass two tests.

/// How many of the two it passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Supported,
    Suggestive,
    None,
    /// There were no replicates to test.
    Descriptive,
    /// It goes with the outcome, but no more than random sets do.
    Generic,
}

impl Verdict {
    /// As it is written in a table.
    pub fn name(self) -> &'static str {
        ["supported", "suggestive", "none", "descriptive", "generic"][self as usize]
    }
}
