//! Which of a file's matrices, annotations and embeddings to take.

use setwise_data::{Contents, Setting};
use setwise_report::{Error, Result, words::listed};

/// What a matrix is like.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    genes: usize,
    has_negatives: bool,
    has_fractions: bool,
}

impl Profile {
    /// How many values tell what a matrix holds.
    pub const SAMPLE: usize = 1 << 18;

    /// Of a matrix with so many genes, from some of its values.
    pub fn new(genes: usize, values: impl Iterator<Item = f64>) -> Self {
        let mut profile = Self { genes, has_negatives: false, has_fractions: false };
        for value in values.take(Self::SAMPLE) {
            profile.has_negatives |= value < 0.0;
            profile.has_fractions |= value > value.floor();
        }
        profile
    }
}

/// The matrix to read.
pub(crate) struct Choice {
    /// Its index among the names.
    pub index: usize,
    /// Whether it was taken only because every candidate has negative values.
    pub only_scaled: bool,
}

/// Takes the matrix that is `wanted`, or else the one that holds counts of most genes, and records it in `contents`.
///
/// `main` is the index of the file's main matrix. Names with a slash, which are in other assays, must be asked for.
pub(crate) fn matrix(
    names: &[String],
    main: usize,
    wanted: Option<&str>,
    profile: impl Fn(usize) -> Result<Profile>,
    contents: &mut Contents,
) -> Result<Choice> {
    let choice = match wanted {
        Some(wanted) => Choice { index: find(names, wanted, "matrix")?, only_scaled: false },
        None => automatic(names, main, profile)?,
    };
    contents.layers = offer(names, choice.index, ("matrices", Setting::Layer), contents);
    Ok(choice)
}

fn automatic(names: &[String], main: usize, profile: impl Fn(usize) -> Result<Profile>) -> Result<Choice> {
    let priority = |index: usize| match names[index].to_lowercase() {
        name if name == "counts" => Some(0),
        _ if index == main => Some(1),
        name if name == "raw" => Some(2),
        name => (name.contains("count") && !name.contains('/')).then_some(3),
    };
    let mut order: Vec<usize> = (0..names.len()).filter(|&index| priority(index).is_some()).collect();
    order.sort_by_key(|&index| priority(index));
    // A matrix that cannot be read stops the choice only if it is the one that would be preferred.
    let mut candidates = vec![(order[0], profile(order[0])?)];
    candidates.extend(order[1..].iter().filter_map(|&index| Some((index, profile(index).ok()?))));
    candidates.retain(|(_, profile)| !profile.has_negatives);
    let most = candidates.iter().map(|(_, profile)| profile.genes).max().unwrap_or(0);
    candidates.retain(|(_, profile)| 2 * profile.genes >= most);
    let best = candidates.iter().find(|(_, profile)| !profile.has_fractions).or(candidates.first());
    Ok(Choice { index: best.map_or(main, |&(index, _)| index), only_scaled: best.is_none() })
}

/// The index of the name that the user asked for: as written, or else in any letter case.
pub(crate) fn find(names: &[String], wanted: &str, kind: &str) -> Result<usize> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))).ok_or_else(|| {
        Error::new(format!("The file has no {kind} named \"{wanted}\"."), format!("Choose from {}.", quoted(names)))
    })
}

/// The names with the chosen one first, or none if there is no choice. A note says what was taken.
pub(crate) fn offer(
    names: &[String],
    chosen: usize,
    (kind, setting): (&str, Setting),
    contents: &mut Contents,
) -> Vec<String> {
    if names.len() < 2 {
        return Vec::new();
    }
    let note =
        format!("Of the {kind} {}, \"{}\" was read. Choose another under {setting}.", quoted(names), names[chosen]);
    contents.notes.info(note);
    let mut names = names.to_vec();
    names[..=chosen].rotate_right(1);
    names
}

fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("\"{name}\"")))
}

/// Of the columns that describe genes, the one that holds a second identifier.
pub(crate) fn other_ids<'a>(columns: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    const KEYS: [&str; 8] =
        ["featurename", "genesymbols", "genesymbol", "genename", "symbol", "hgncsymbol", "geneids", "geneid"];
    let key = |name: &str| name.to_lowercase().replace(['_', '.', ' '], "");
    KEYS.iter().find_map(|wanted| columns.clone().find(|name| key(name) == *wanted))
}

/// The embeddings with these names in the order of preference, each as its index and the name to show.
pub(crate) fn embeddings<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(usize, String)> {
    const KINDS: [(&str, &str); 3] = [("umap", "UMAP"), ("tsne", "t-SNE"), ("pca", "PCA")];
    let describe = |(index, name): (usize, &str)| {
        let name = name.strip_prefix("X_").unwrap_or(name);
        let key = name.to_lowercase().replace('-', "");
        let kind = KINDS.iter().position(|kind| key.contains(kind.0)).unwrap_or(KINDS.len());
        let usual = KINDS.get(kind).filter(|kind| kind.0 == key);
        ((kind, usual.is_none()), index, usual.map_or(name, |kind| kind.1).to_owned())
    };
    let mut embeddings: Vec<_> = names.enumerate().map(describe).collect();
    embeddings.sort();
    embeddings.into_iter().map(|(_, index, name)| (index, name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each matrix is its name, its number of genes and one of its values. The first is the main one.
    fn chosen(matrices: &[(&str, usize, f64)]) -> (String, bool) {
        let names: Vec<String> = matrices.iter().map(|matrix| matrix.0.into()).collect();
        let profile = |index: usize| Ok(Profile::new(matrices[index].1, [matrices[index].2].into_iter()));
        let choice = matrix(&names, 0, None, profile, &mut Contents::default()).unwrap();
        (names[choice.index].clone(), choice.only_scaled)
    }

    #[test]
    fn counts_of_most_genes_come_first_and_scaled_values_last() {
        assert_eq!(chosen(&[("X", 90, 0.5), ("raw", 100, 0.5), ("counts", 90, 2.0)]).0, "counts");
        assert_eq!(chosen(&[("X", 20, -0.5), ("raw", 100, 0.5), ("counts", 20, 2.0)]).0, "raw");
        assert_eq!(chosen(&[("X", 90, 0.5), ("spliced", 90, 1.0), ("umi_counts", 90, 1.0)]).0, "umi_counts");
        assert_eq!(chosen(&[("data", 90, 0.5), ("ADT/counts", 90, 1.0)]).0, "data");
        assert_eq!(chosen(&[("X", 90, -1.0), ("logcounts", 90, -0.5)]), ("X".into(), true));
    }

    #[test]
    fn a_plain_umap_is_preferred() {
        let order = embeddings(["X_pca", "spatial", "umap.harmony", "TSNE", "X_umap"].into_iter());
        let names: Vec<&str> = order.iter().map(|(_, name)| name.as_str()).collect();
        assert_eq!(names, ["UMAP", "umap.harmony", "t-SNE", "PCA", "spatial"]);
    }
}
