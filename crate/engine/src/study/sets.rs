//! Gene sets as a method sees them: matched to the rows of its data.

use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};
use setwise_stats::membership::Membership;

use crate::recipe::schema::unknown;

/// The sizes that a set may have after matching, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Limits {
    pub min: usize,
    pub max: usize,
    /// Whether `max` is one short of all the genes, so that no option could raise it.
    is_short_of_all: bool,
}

/// Sets in input order, whose members are indices in some list of genes, with the weights that the method uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    pub names: Vec<String>,
    pub members: Membership,
    /// The names of those that came from the user's own files.
    pub own: rustc_hash::FxHashSet<String>,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Adds a set whose members all have weight 1.
    pub fn push(&mut self, name: String, members: impl IntoIterator<Item = u32>) {
        self.names.push(name);
        self.members.push(members);
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(<[u32]>::len)
    }

    /// Every set's index, in the byte order of the names.
    pub fn by_name(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_key(|&set| &self.names[set]);
        order
    }

    /// Every set's index, by increasing `p` and then by name.
    pub fn by_p(&self, p: &[f64]) -> Vec<usize> {
        let by_name = self.by_name();
        let order = setwise_stats::rank::order(&by_name.iter().map(|&set| p[set]).collect::<Vec<_>>());
        order.into_iter().map(|index| by_name[index]).collect()
    }

    /// Every set's index, by increasing `p`, then by decreasing magnitude of `statistics`, and then by name.
    pub fn by_significance(&self, p: &[f64], statistics: &[f64]) -> Vec<usize> {
        setwise_stats::rank::by_significance(&self.by_name(), p, statistics)
    }

    /// The indices of the sets with these names. One that is absent is refused as an unknown `kind`.
    pub fn find(&self, kind: &str, names: &[String]) -> Result<Vec<usize>> {
        let refuse = |name: &str| unknown(kind, name, self.names.iter().map(String::as_str));
        indices_among(&self.names, names).zip(names).map(|(index, name)| index.ok_or_else(|| refuse(name))).collect()
    }

    /// The given sets, in the given order.
    pub fn select(&self, sets: &[usize]) -> Self {
        Self {
            names: sets.iter().map(|&set| self.names[set].clone()).collect(),
            members: self.members.select(sets.iter().copied()),
            own: self.own.clone(),
        }
    }

    /// The sets within `limits`, with a note that counts the rest. It refuses if none is left.
    #[inline(never)]
    pub fn within(&self, limits: Limits, notes: &mut Notes) -> Result<Self> {
        let sizes: Vec<usize> = self.sizes().collect();
        let kept: Vec<usize> = (0..self.len()).filter(|&set| (limits.min..=limits.max).contains(&sizes[set])).collect();
        let small = sizes.iter().filter(|&&size| size < limits.min).count();
        let large = self.len() - kept.len() - small;
        let left_out: Vec<String> = [(small, "fewer", limits.min), (large, "more", limits.max)]
            .iter()
            .filter(|(sets, ..)| *sets > 0)
            .map(|&(sets, side, limit)| format!("{} with {side} than {}", count(sets, "set"), count(limit, "gene")))
            .collect();
        let left_out = left_out.join(" and ");
        if kept.is_empty() && large > 0 && limits.is_short_of_all {
            return Err(Error::new(
                "Each set that is large enough contains every gene that can be used, so there are no others to \
                 compare its genes with.",
                "Give all the genes that were measured, not only those of the sets.",
            ));
        } else if kept.is_empty() {
            let [least, most] =
                [sizes.iter().min(), sizes.iter().max()].map(|size| grouped(size.copied().unwrap_or(0)));
            return Err(Error::new(
                format!("No set is within the size limits: the data leave {left_out}."),
                format!(
                    "Change min_size or max_size (the sets have from {least} to {most} genes in the data), or use other sets."
                ),
            ));
        }
        if kept.len() < self.len() {
            notes.info(format!(
                "Kept {} of {}, leaving out {left_out} in the data.",
                grouped(kept.len()),
                count(self.len(), "set")
            ));
        }
        let dropped = (0..self.len()).filter(|set| kept.binary_search(set).is_err()).map(|set| &self.names[set]);
        let own = listed(dropped.filter(|&name| self.own.contains(name)));
        if !own.is_empty() {
            notes.info(format!("Of your own sets, these were left out for their size in the data: {own}."));
        }
        Ok(self.select(&kept))
    }
}

/// The index of each of `wanted` among `names`.
pub(crate) fn indices_among(names: &[String], wanted: &[String]) -> impl Iterator<Item = Option<usize>> {
    let indices: rustc_hash::FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    wanted.iter().map(move |name| indices.get(name).copied())
}

impl Limits {
    pub fn new(min: usize, max: usize) -> Self {
        Self { min, max, is_short_of_all: false }
    }

    /// These limits, also leaving out a set that holds all of `genes` genes and so has nothing to be compared with.
    pub fn short_of(self, genes: usize) -> Self {
        let most = genes.saturating_sub(1);
        Self { max: self.max.min(most), is_short_of_all: self.max >= most, ..self }
    }
}
