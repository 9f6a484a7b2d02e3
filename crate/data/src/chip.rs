//! A user's map from probes to genes.

use rustc_hash::FxHashMap;

use crate::table::names::are_transcripts;

/// What an identifier stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading<T> {
    /// Just one gene.
    One(T),
    /// Any of several genes.
    Several,
    /// No gene that is known.
    Unknown,
}

impl<T> Reading<T> {
    /// The reading that has these candidates, of which some may be the same.
    pub(crate) fn of(mut candidates: impl Iterator<Item = T>) -> Self
    where
        T: PartialEq,
    {
        let Some(first) = candidates.next() else { return Self::Unknown };
        if candidates.all(|other| other == first) { Self::One(first) } else { Self::Several }
    }

    /// This reading, or another if this one knows nothing.
    pub(crate) fn or(self, other: impl FnOnce() -> Self) -> Self {
        if let Self::Unknown = self { other() } else { self }
    }

    /// The gene, if there is just one.
    pub fn one(self) -> Option<T> {
        if let Self::One(gene) = self { Some(gene) } else { None }
    }

    /// The same reading, with the gene converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reading<U> {
        match self {
            Self::One(gene) => Reading::One(convert(gene)),
            Self::Several => Reading::Several,
            Self::Unknown => Reading::Unknown,
        }
    }
}

/// A map from probes to gene symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chip {
    /// `None` for a probe of several genes.
    genes: FxHashMap<String, Option<String>>,
    examples: Vec<String>,
    /// Whether the file's header calls the probes transcripts.
    pub(crate) names_transcripts: bool,
}

impl Chip {
    /// Records a probe's gene, or several joined by `///`.
    pub fn insert(&mut self, probe: &str, genes: &str) {
        if self.examples.len() < 5 {
            self.examples.push(probe.to_owned());
        }
        for gene in genes.split("///").map(str::trim) {
            let known = self.genes.entry(accession(probe).to_owned()).or_insert_with(|| Some(gene.to_owned()));
            known.take_if(|known| known != gene);
        }
    }

    /// The gene that a probe measures.
    pub fn gene(&self, probe: &str) -> Reading<&str> {
        self.genes
            .get(accession(probe))
            .map_or(Reading::Unknown, |gene| gene.as_deref().map_or(Reading::Several, Reading::One))
    }

    /// Whether it maps transcripts, whose values add up to their gene's.
    pub fn is_of_transcripts(&self) -> bool {
        self.names_transcripts || are_transcripts(&self.examples)
    }

    /// The first few probes, to show in a message.
    pub fn examples(&self) -> &[String] {
        &self.examples
    }
}

/// An Ensembl or RefSeq identifier without its version and the other fields of GENCODE's long names, since a matrix and
/// its map often differ in those. Any other name as it is.
fn accession(name: &str) -> &str {
    if !["ENS", "NM_", "NR_", "XM_", "XR_"].iter().any(|start| name.starts_with(start)) {
        return name;
    }
    let first = name.split('|').next().unwrap_or(name);
    first.split_once('.').filter(|(_, version)| version.parse::<u32>().is_ok()).map_or(first, |(bare, _)| bare)
}
