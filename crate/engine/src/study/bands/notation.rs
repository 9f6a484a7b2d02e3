//! Reads cytogenetic notation: `1p36.33` is the path chr1, chr1p, chr1p3, chr1p36, chr1p36.3, chr1p36.33.

/// One step down from a chromosome. Steps sort in genome order: 1 to 22, X, Y; p from its tip inward, then q outward.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    index: u32,
    pub name: String,
}

/// The nodes that hold a gene, given all its band strings. An unplaced gene has none.
pub(super) fn path(bands: &[String]) -> Vec<Node> {
    let parts = bands.iter().flat_map(|band| band.split([';', ',', '|']));
    let locations = parts.flat_map(|part| part.split(" and ")).flat_map(|part| part.split(" or "));
    let mut paths: Vec<Vec<Node>> = locations.map(location).collect();
    let is_on = |path: &Vec<Node>, chromosome: &str| path.first().is_some_and(|node| node.name == chromosome);
    if paths.iter().any(|path| is_on(path, "chrX")) {
        paths.retain(|path| !is_on(path, "chrY"));
    }
    paths.into_iter().reduce(common).unwrap_or_default()
}

fn common(first: Vec<Node>, second: Vec<Node>) -> Vec<Node> {
    first.into_iter().zip(second).take_while(|(first, second)| first == second).map(|pair| pair.0).collect()
}

/// The path of one location, which may be a range.
fn location(text: &str) -> Vec<Node> {
    let text = text.split_whitespace().next().unwrap_or_default();
    let text = text.strip_prefix("chr").unwrap_or(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let (name, rest) = text.split_at(if text.starts_with(['X', 'Y']) { 1 } else { digits });
    let index = match name {
        "X" => Some(u32::MAX - 1),
        "Y" => Some(u32::MAX),
        number => number.parse().ok(),
    };
    let Some(index) = index.filter(|_| rest.is_empty() || rest.starts_with(['p', 'q']) || rest.starts_with("cen"))
    else {
        return Vec::new();
    };
    let chromosome = Node { index, name: format!("chr{name}") };
    let end = |end: &str| {
        let arm = if end.starts_with(|first: char| first.is_ascii_digit()) { &rest[..1] } else { "" };
        descend(&chromosome, &format!("{arm}{end}"))
    };
    rest.split('-').map(end).reduce(common).unwrap_or_default()
}

/// The chromosome, then the arm, then a node for each digit of `band`.
fn descend(chromosome: &Node, band: &str) -> Vec<Node> {
    /// No band is written with more; the bound keeps a freak string from making a path of its own length.
    const MAX_LETTERS: usize = 12;
    let mut path = vec![chromosome.clone()];
    let Some(arm) = band.chars().next().filter(|arm| ['p', 'q'].contains(arm)) else { return path };
    let node = |index: u32, through: usize| Node { index, name: format!("{}{}", chromosome.name, &band[..=through]) };
    path.push(node(u32::from(arm == 'q'), 0));
    let letters = band.char_indices().skip(1).take(MAX_LETTERS);
    for (at, letter) in letters.take_while(|&(_, letter)| letter.is_ascii_digit() || letter == '.') {
        path.extend(letter.to_digit(10).map(|digit| node(if arm == 'p' { 9 - digit } else { digit }, at)));
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(band: &str) -> Vec<Node> {
        path(&[band.into()])
    }

    #[test]
    fn each_digit_is_a_node() {
        let names: Vec<String> = of("1p36.33").into_iter().map(|node| node.name).collect();
        assert_eq!(names, ["chr1", "chr1p", "chr1p3", "chr1p36", "chr1p36.3", "chr1p36.33"]);
    }

    #[test]
    fn ranges_and_lists_keep_what_is_common() {
        let ends = [
            ("1p34.1-p33", "chr1p3"),
            ("1p13-q21", "chr1"),
            ("5q31-32", "chr5q3"),
            ("2pter-p24", "chr2p"),
            ("3cen-q13", "chr3"),
            ("chr17", "chr17"),
            (" 6p21.3 on a patch", "chr6p21.3"),
            ("9q34.1|9q34.3 or 9q33", "chr9q3"),
            ("Yp11.2 and Xp22.33", "chrXp22.33"),
            ("1q21; 2q21", ""),
            ("X;Y;7", ""),
            ("MT", ""),
            ("12é", ""),
            ("", ""),
        ];
        for (band, end) in ends {
            assert_eq!(of(band).last().map_or("", |node| &node.name), end, "{band}");
        }
    }

    #[test]
    fn paths_sort_in_genome_order() {
        assert!(["2", "2p", "2p25", "2p21.3", "2p11", "2q11", "2q37", "10q11", "Xp22", "Yq11"].map(of).is_sorted());
    }
}
