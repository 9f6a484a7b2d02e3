//! The names of gene sets, as people read them.

/// The prefixes by which MSigDB marks a set's collection.
const COLLECTIONS: [&str; 15] = [
    "HALLMARK", "REACTOME", "KEGG", "BIOCARTA", "PID", "WP", "GOBP", "GOCC", "GOMF", "GO", "HP", "NABA", "SA", "SIG",
    "ST",
];

/// Words with a spelling of their own that the rules of [`readable`] would not find.
const SPELLINGS: &str = "ABC ADP AKT AMP AMPK APC ATF ATM ATP ATR BRAF cAMP CoA DNA ECM EGF EGFR EMT ER ERBB ERK FAK FOXO \
    GABA Golgi GTPase GTPases HDACs HIF HIV HOX I IFN IGF II III IL IRF ISG IV JAK KRAS MAP MAPK MET miRNA mRNA mTOR \
    mTORC1 MYC NAD NADH NFAT NMDA OAS p53 PKA PPAR PTEN RAB RAC RAF RAS RHO RHOA RNA ROBO ROS rRNA SARS SMAD snRNA STAT \
    SUMO TCA TGFB TNFA tRNA UV VEGF";

/// A set's name as its collection's prefix, which may be empty, and the rest.
pub fn split_collection(name: &str) -> (&str, &str) {
    name.split_once('_').filter(|(prefix, rest)| COLLECTIONS.contains(prefix) && !rest.is_empty()).unwrap_or(("", name))
}

/// `Interferon alpha response` for `HALLMARK_INTERFERON_ALPHA_RESPONSE`. A name from no known collection stays as it is.
pub fn readable(name: &str) -> String {
    let (collection, rest) = split_collection(name);
    if collection.is_empty() {
        return name.into();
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
}
