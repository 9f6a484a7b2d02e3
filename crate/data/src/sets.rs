//! Collections of gene sets.

/// Gene sets that share one list of identifiers, so that each identifier is matched to the data only once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneSets {
    /// Every identifier that some set holds, each once.
    pub genes: Vec<String>,
    /// The sets, in input order, with distinct names.
    pub sets: Vec<GeneSet>,
}

/// One gene set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeneSet {
    /// Its name.
    pub name: String,
    /// Its description, which may be empty.
    pub description: String,
    /// Its distinct members, as places in [`GeneSets::genes`].
    pub members: Vec<u32>,
    /// A weight for each member, if the file gave any.
    pub weights: Option<Vec<f64>>,
}
