//! The names of gene sets, as people read them.

/// The prefixes by which MSigDB marks a set's collection, each with the collection's name.
const COLLECTIONS: [(&str, &str); 15] = [
    ("HALLMARK", "Hallmark"),
    ("REACTOME", "Reactome"),
    ("KEGG", "KEGG"),
    ("BIOCARTA", "BioCarta"),
    ("PID", "PID"),
    ("WP", "WikiPathways"),
    ("GOBP", "GO process"),
    ("GOCC", "GO component"),
    ("GOMF", "GO function"),
    ("GO", "GO"),
    ("HP", "HPO"),
    ("NABA", "Matrisome"),
    ("SA", "SigmaAldrich"),
    ("SIG", "Signaling Gateway"),
    ("ST", "STKE"),
];

/// Words with a spelling of their own that the rules of [`readable`] would not find.
const SPELLINGS: &str = "ABC ADP AKT AMP AMPK APC ATF ATM ATP ATR BRAF cAMP CoA DNA ECM EGF EGFR EMT ER ERBB ERK FAK FOXO \
    GABA Golgi GTPase GTPases HDACs HIF HIV HOX I IFN IGF II III IL IRF ISG IV JAK KRAS MAP MAPK MET miRNA mRNA mTOR \
    mTORC1 MYC NAD NADH NFAT NMDA OAS p53 PKA PPAR PTEN RAB RAC RAF RAS RHO RHOA RNA ROBO ROS rRNA SARS SMAD snRNA STAT \
    SUMO TCA TGFB TNFA tRNA UV VEGF";

/// A set's identifier as the name of its collection, which may be empty, and the rest.
pub fn split_collection(id: &str) -> (&'static str, &str) {
    let (prefix, rest) = id.split_once('_').unwrap_or_default();
    let collection = COLLECTIONS.iter().find(|known| known.0 == prefix && !rest.is_empty());
    collection.map_or(("", id), |known| (known.1, rest))
}

/// The readable names of sets that are shown together. If they are from several collections, each names its own.
pub fn readable_together(ids: &[String]) -> Vec<String> {
    let is_mixed = ids.iter().any(|id| split_collection(id).0 != split_collection(&ids[0]).0);
    let name = |id: &String| match split_collection(id).0 {
        collection if is_mixed && !collection.is_empty() => format!("{} ({collection})", readable(id)),
        _ => readable(id),
    };
    ids.iter().map(name).collect()
}

/// `Interferon alpha response` for `HALLMARK_INTERFERON_ALPHA_RESPONSE`. A name from no known collection stays as it is.
pub fn readable(name: &str) -> String {
    let (collection, rest) = split_collection(name);
    if collection.is_empty() {
        return name.into();
    }
    if rest.contains(|letter: char| letter.is_lowercase()) {
        return rest.replace('_', " ");
    }
    let spell = |(number, word): (usize, &str)| {
        // Symbols and abbreviations mostly have a digit, or no vowel.
        let is_symbol =
            word.contains(|letter: char| letter.is_ascii_digit()) || !word.contains(['A', 'E', 'I', 'O', 'U', 'Y']);
        match SPELLINGS.split(' ').find(|known| known.eq_ignore_ascii_case(word)) {
            Some(known) => known.to_owned(),
            None if is_symbol || !word.is_ascii() => word.to_owned(),
            None if number == 0 => word[..1].to_owned() + &word[1..].to_ascii_lowercase(),
            None => word.to_ascii_lowercase(),
        }
    };
    rest.split('_').enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_in_lower_case_and_symbols_are_not() {
        let names = [
            "HALLMARK_TNFA_SIGNALING_VIA_NFKB",
            "HALLMARK_P53_PATHWAY",
            "GOBP_T_CELL_ACTIVATION",
            "WP_APOPTOSIS",
            "MY_SET",
        ];
        let expected = ["TNFA signaling via NFKB", "p53 pathway", "T cell activation", "Apoptosis", "MY_SET"];
        assert_eq!(names.map(readable), expected);
    }

    #[test]
    fn sets_of_several_collections_name_theirs() {
        let together = |ids: [&str; 2]| readable_together(&ids.map(String::from));
        assert_eq!(together(["WP_APOPTOSIS", "WP_MITOSIS"]), ["Apoptosis", "Mitosis"]);
        assert_eq!(together(["WP_APOPTOSIS", "KEGG_APOPTOSIS"]), ["Apoptosis (WikiPathways)", "Apoptosis (KEGG)"]);
    }
}
