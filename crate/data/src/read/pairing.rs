//! Pairs the names in a sample sheet with a matrix's columns, allowing for what programs do to names.

use rustc_hash::FxHashMap;

use crate::source::stem;

/// For each of `samples`, the place among `names` (which are distinct) of the name that stands for it.
///
/// Names that are equal come first. A looser likeness counts only where it holds for one name and one sample.
pub(super) fn pair(names: &[&str], samples: &[String]) -> Vec<Option<usize>> {
    type Spelling = fn(&str) -> String;
    const SPELLINGS: [(Spelling, Spelling); 4] =
        [(str::to_owned, str::to_owned), (as_r_name, str::to_owned), (str::to_owned, as_r_name), (loose, loose)];
    let (mut pairs, mut taken) = (vec![None; samples.len()], vec![false; names.len()]);
    for (spell_name, spell_sample) in SPELLINGS {
        if !pairs.contains(&None) {
            break;
        }
        let names = only_places(names.iter().map(|name| spell_name(name)));
        for (spelling, sample) in only_places(samples.iter().map(|sample| spell_sample(sample))) {
            if let (Some(sample), Some(&Some(name))) = (sample, names.get(&spelling))
                && pairs[sample].is_none()
                && !taken[name]
            {
                (pairs[sample], taken[name]) = (Some(name), true);
            }
        }
    }
    pairs
}

/// Each spelling's place, or `None` if it has several.
fn only_places(spellings: impl Iterator<Item = String>) -> FxHashMap<String, Option<usize>> {
    let mut places = FxHashMap::default();
    for (place, spelling) in spellings.enumerate() {
        places.entry(spelling).and_modify(|known| *known = None).or_insert(Some(place));
    }
    places
}

/// A name as R's `read.table` rewrites a header: `101-N` becomes `X101.N`.
fn as_r_name(name: &str) -> String {
    let start = if name.starts_with(char::is_alphabetic) { "" } else { "X" };
    format!("{start}{}", name.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "."))
}

/// A name without case, file endings, the kind of its separators, R's X, or the zeros that a spreadsheet drops.
fn loose(name: &str) -> String {
    // A dash at the end is a sign, as in CD4-.
    let separators: &[char] = if name.ends_with('-') { &['_', ' '] } else { &['-', '_', ' ', '–'] };
    let name = stem(name).to_lowercase().replace(separators, ".");
    let name =
        name.strip_prefix('x').filter(|rest| rest.starts_with(|next: char| next.is_ascii_digit())).unwrap_or(&name);
    name.parse::<u64>().map_or(name.to_owned(), |number| number.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn altered_names_pair_only_where_there_is_one_way() {
        let samples = ["X101.N", "01005", "bam/a_1.bam", "CD4.", "CD8-"].map(String::from);
        let pairs = pair(&["A-1", "1005", "101-N", "CD4+", "CD4-", "CD8+"], &samples);
        assert_eq!(pairs, [Some(2), Some(1), Some(0), None, None]);
    }
}
