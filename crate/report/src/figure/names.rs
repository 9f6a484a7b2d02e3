//! What the items of a figure stand for.

use serde::{Deserialize, Serialize};

use super::strings;

/// A name for each item (point, bar, category, row), and the setting to which a click on the item gives that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// The names.
    pub names: Vec<String>,
    /// The identifiers for which the names stand. Empty if they are the names themselves.
    pub ids: Vec<String>,
    /// The key in [`Settings`](crate::Settings) that a click sets, if any.
    pub setting: Option<String>,
}

impl Names {
    /// What a click on each item gives to the setting.
    pub fn ids(&self) -> &[String] {
        if self.ids.is_empty() { &self.names } else { &self.ids }
    }

    /// Names that a click does not choose.
    pub fn plain(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { names: strings(names), ..Self::default() }
    }

    /// Gene sets, by their identifiers.
    pub fn sets(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::choosing("set", names)
    }

    /// Genes.
    pub fn genes(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::choosing("gene", names)
    }

    /// Samples.
    pub fn samples(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::choosing("sample", names)
    }

    /// Values of any other control.
    pub fn choosing(setting: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { names: strings(names), ids: Vec::new(), setting: Some(setting.into()) }
    }
}
