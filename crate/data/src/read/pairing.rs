//! Pairs the names in a sample sheet with a matrix's columns, allowing for what programs do to names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{source::stem, table::names::words};

/// For each of `samples`, the index among `names` (which are distinct) of the name that stands for it.
///
/// Names that are equal come first. A looser likeness counts only where it holds for one name and one sample.
pub(super) fn pair(names: &[&str], samples: &[String]) -> Vec<Option<usize>> {
    let pairs = pair_by_spelling(names, samples);
    let paired = pairs.iter().flatten().count();
    if 2 * paired >= names.len().min(samples.len()) {
        return pairs;
    }
    let columns: Vec<&str> = samples.iter().map(String::as_str).collect();
    let mut by_longer_names = vec![None; samples.len()];
    for (name, sample) in pair_by_core(names, &columns).into_iter().enumerate() {
        sample.inspect(|&sample| by_longer_names[sample] = Some(name));
    }
    // A sample that was paired by hand has its row's very name, without the affixes of the others.
    let with_equal = |mut by_core: Vec<Option<usize>>| {
        let taken: FxHashSet<usize> = by_core.iter().flatten().copied().collect();
        for (sample, &name) in pairs.iter().enumerate() {
            let is_free = |name: &usize| names[*name] == samples[sample] && !taken.contains(name);
            by_core[sample] = by_core[sample].or(name.filter(is_free));
        }
        by_core
    };
    let candidates = [with_equal(by_longer_names), with_equal(pair_by_core(&columns, names)), pairs];
    candidates.into_iter().max_by_key(|pairs| pairs.iter().flatten().count()).unwrap_or_default()
}

/// As [`pair`], but only where the names are the same apart from their spelling.
pub(super) fn pair_by_spelling(names: &[&str], samples: &[String]) -> Vec<Option<usize>> {
    type Spelling = fn(&str) -> String;
    const SPELLINGS: [(Spelling, Spelling); 11] = [
        (str::to_owned, str::to_owned),
        (as_r_name, str::to_owned),
        (str::to_owned, as_r_name),
        (loose, loose),
        (spaced, spaced),
        (loose, barcode::<16>),
        (barcode::<16>, loose),
        (loose, barcode::<15>),
        (barcode::<15>, loose),
        (loose, patient_of_tumour),
        (loose, barcode::<12>),
    ];
    let has_barcodes =
        samples.iter().any(|sample| sample.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("TCGA")));
    let mut pairs = vec![None; samples.len()];
    let mut taken = vec![false; names.len()];
    for (spell_name, spell_sample) in SPELLINGS.into_iter().take(if has_barcodes { usize::MAX } else { 5 }) {
        if !pairs.contains(&None) {
            break;
        }
        let names = only_indices(names.iter().map(|name| spell_name(name)));
        for (spelling, sample) in only_indices(samples.iter().map(|sample| spell_sample(sample))) {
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

/// The words before and after the core of a name, with `#` for their numbers: `A_S12_L001` has `s # l #` after `A`.
type Affixes = [Vec<String>; 2];

/// For each of the `long` names, the `short` one that it holds between the same affixes as the others do.
fn pair_by_core(long: &[&str], short: &[&str]) -> Vec<Option<usize>> {
    const SAMPLED: usize = 300;
    const MOST_WORDS: usize = 24;
    let split = |name: &str| {
        // A sign at the end belongs to the name, as in CD4+.
        let sign = name.chars().last().filter(|last| "+-".contains(*last));
        words(stem(name))
            .flat_map(letters_and_digits)
            .map(str::to_lowercase)
            .chain(sign.map(String::from))
            .collect::<Vec<_>>()
    };
    let cores = only_indices(short.iter().map(|name| split(name).join(".")));
    let readings = |name: &str| -> Vec<(Affixes, usize)> {
        let words = split(name);
        let cuts = (0..words.len().min(MOST_WORDS))
            .flat_map(|start| (start + 1..=words.len().min(MOST_WORDS)).map(move |end| (start, end)));
        let reading = |(start, end): (usize, usize)| {
            let core = (*cores.get(&words[start..end].join("."))?)?;
            Some((
                [&words[..start], &words[end..]].map(|affix| {
                    affix
                        .iter()
                        .map(|word| if word.starts_with(is_digit) { "#".into() } else { word.clone() })
                        .collect()
                }),
                core,
            ))
        };
        cuts.filter_map(reading).collect()
    };
    let mut found: FxHashMap<Affixes, Vec<usize>> = FxHashMap::default();
    for (affixes, core) in long.iter().step_by(1 + long.len() / SAMPLED).flat_map(|name| readings(name)) {
        found.entry(affixes).or_default().push(core);
    }
    let score =
        |cores: &[usize]| cores.iter().filter(|&core| cores.iter().filter(|&other| other == core).count() == 1).count();
    let most = found.values().map(|cores| score(cores)).max().unwrap_or(0);
    let mut best = found.iter().filter(|(_, cores)| most > 1 && score(cores) == most);
    let (Some((affixes, _)), None) = (best.next(), best.next()) else { return vec![None; long.len()] };
    let core = |name: &&str| readings(name).into_iter().find(|reading| reading.0 == *affixes).map(|reading| reading.1);
    let pairs: Vec<Option<usize>> = long.iter().map(core).collect();
    let mut uses = vec![0; short.len()];
    pairs.iter().flatten().for_each(|&core| uses[core] += 1);
    // If `WT_1` and `KO_1` both hold the name 1, the rest of them is no mere affix.
    let mut others = long.iter().zip(&pairs).filter(|(_, core)| core.is_none()).flat_map(|(name, _)| readings(name));
    let is_contested = others.any(|(_, core)| uses[core] > 0);
    pairs.into_iter().map(|core| core.filter(|&core| uses[core] == 1 && !is_contested)).collect()
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// A word cut wherever letters meet digits.
fn letters_and_digits(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let starts_with_digit = is_digit(word.chars().next()?);
        let (run, rest) =
            word.split_at(word.find(|letter| is_digit(letter) != starts_with_digit).unwrap_or(word.len()));
        word = rest;
        Some(run)
    })
}

/// A TCGA barcode cut to its patient (12 characters), its sample (15) or its vial (16).
fn barcode<const LENGTH: usize>(name: &str) -> String {
    let name = loose(name);
    name.get(..LENGTH).filter(|start| start.starts_with("tcga.")).unwrap_or(&name).to_owned()
}

/// A patient's clinical record goes with the primary tumour, if there are other samples too.
fn patient_of_tumour(name: &str) -> String {
    if name.get(13..15) == Some("01") { barcode::<12>(name) } else { loose(name) }
}

/// As [`loose`], with a separator wherever letters meet digits, and no leading zeros: `Lane01` gives `lane.1`.
fn spaced(name: &str) -> String {
    let name = loose(name);
    let runs = name.split('.').flat_map(|word| letters_and_digits(word).chain(word.is_empty().then_some("")));
    runs.map(|run| run.parse::<u64>().map_or(run.to_owned(), |number| number.to_string())).collect::<Vec<_>>().join(".")
}

/// Each spelling's index, or `None` if it has several.
fn only_indices(spellings: impl Iterator<Item = String>) -> FxHashMap<String, Option<usize>> {
    let mut indices = FxHashMap::default();
    for (index, spelling) in spellings.enumerate() {
        indices.entry(spelling).and_modify(|known| *known = None).or_insert(Some(index));
    }
    indices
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

    /// The name that each sample pairs with, or `-`.
    fn paired(names: &str, samples: &str) -> String {
        let names: Vec<&str> = names.split(", ").collect();
        let pairs = pair(&names, &samples.split(", ").map(String::from).collect::<Vec<_>>());
        pairs.into_iter().map(|name| name.map_or("-", |name| names[name])).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn names_pair_through_a_common_prefix_or_suffix() {
        assert_eq!(paired("WT_1, WT_10, KO_1", "KO_1_S3, WT_10_S12, WT_1_S1"), "KO_1, WT_10, WT_1");
        assert_eq!(paired("Lane 2, Lane 1", "1, 2"), "Lane 1, Lane 2");
        assert_eq!(paired("Lane 02, Lane 01", "lane1, lane2"), "Lane 01, Lane 02");
        assert_eq!(paired("7-T, 7-N", "S7-N, S7-T"), "7-N, 7-T");
        assert_eq!(paired("B, A", "Sample_A_counts, Sample_B_counts"), "A, B");
    }

    #[test]
    fn groups_and_replicates_are_not_names() {
        assert_eq!(paired("WT, KO", "WT_1, WT_2, KO_1, KO_2"), "-, -, -, -");
        assert_eq!(paired("1, 2", "WT_1, WT_2, KO_1, KO_2"), "-, -, -, -");
        assert_eq!(paired("1, 2, 3, 4", "WT1, WT2, WT3, KO1"), "-, -, -, -");
        assert_eq!(paired("P1_N, P2_N", "P1_T, P2_T"), "-, -");
    }

    #[test]
    fn barcodes_pair_with_their_sample_or_patient_but_never_with_another_sample() {
        let samples = "TCGA.AA.0001.01A.11R.A00Z.07, TCGA.AA.0001.11A.21R.A00Z.07, TCGA.AA.0002.11B.11R.A11Z.07";
        assert_eq!(paired("TCGA-AA-0001-11, TCGA-AA-0002-01", samples), "-, TCGA-AA-0001-11, -");
        assert_eq!(paired("TCGA-AA-0001, TCGA-AA-0002", samples), "TCGA-AA-0001, -, TCGA-AA-0002");
    }
}
