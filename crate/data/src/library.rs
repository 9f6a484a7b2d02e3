//! The catalogue of built-in gene set libraries. Their files are in `assets/`, and on the site under the same names.

use setwise_report::{Notes, Result, words::count};

use crate::{Corrections, GeneSets, Source, read};

/// A library that a recipe names as `builtin:NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Library {
    /// What follows `builtin:`.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The heading under which it is offered.
    pub group: &'static str,
    /// How many sets it has.
    pub sets: usize,
    /// The release that it came from.
    pub version: &'static str,
    /// When that was made, as a year and perhaps a month: `2022-01`.
    pub date: &'static str,
    /// Its licence.
    pub licence: &'static str,
    /// Whom to cite.
    pub credit: &'static str,
}

impl Library {
    /// Every library, in the order to offer them.
    pub fn all() -> impl Iterator<Item = Self> {
        include_str!(env!("SETWISE_CATALOGUE")).lines().skip(1).filter_map(|line| {
            let [name, title, group, sets, version, date, licence, credit, ..] =
                line.split('\t').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Self { name, title, group, sets: sets.parse().ok()?, version, date, licence, credit })
        })
    }

    /// The library with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|library| library.name.eq_ignore_ascii_case(name))
    }

    /// The name of its file.
    pub fn asset(&self) -> String {
        format!("{}.gmt.gz", self.name)
    }

    /// Reads its file, and gives its credit in a note.
    pub fn read(&self, bytes: &[u8], notes: &mut Notes) -> Result<GeneSets> {
        let Self { title, version, date, licence, credit, .. } = self;
        notes.info(format!(
            "{title}: {} from {version} ({date}), under {licence}. Credit: {credit}.",
            count(self.sets, "set")
        ));
        read::sets(&Source::from_bytes(&self.asset(), bytes), &Corrections::default(), &mut Notes::default())
    }
}

/// The content of a file in `assets/`: a library, the ontology or a table of genes.
#[cfg(any(feature = "bundled", test))]
pub fn bundled(asset: &str) -> Option<&'static [u8]> {
    static ASSETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));
    ASSETS.iter().find(|(name, _)| *name == asset).map(|&(_, bytes)| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_library_has_the_sets_that_the_catalogue_promises() {
        assert_eq!(Library::all().count() + 1, include_str!(env!("SETWISE_CATALOGUE")).lines().count());
        for library in Library::all() {
            let sets = library.read(bundled(&library.asset()).unwrap(), &mut Notes::default()).unwrap().sets;
            assert_eq!(sets.len(), library.sets, "{}", library.name);
            assert!(sets.iter().all(|set| !set.members.is_empty()), "{}", library.name);
        }
    }
}
