//! What the items of a figure stand for.

use serde::{Deserialize, Serialize};

use super::strings;

/// A name for each item (point, bar, category, row), and the setting to which a click on the item gives that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// The names.
    pub names: Vec<String>,
    /// The key in [`Settings`](crate::Settings) that a click sets, if any.
    pub setting: Option<String>,
}

impl Names {
    /// Names that a click does not choose.
    pub fn plain(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { names: strings(names), setting: None }
    }

    /// Gene sets, under their full names: the renderer shortens them as needed.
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
        Self { names: strings(names), setting: Some(setting.into()) }
    }
}
