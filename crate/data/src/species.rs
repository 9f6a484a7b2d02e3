//! The species whose genes can meet human gene sets through orthologs.

use crate::table::mostly;

/// A species that a recipe can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Species {
    /// Its common name.
    pub name: &'static str,
    /// Its Latin name.
    pub latin: &'static str,
    /// Its number in the NCBI Taxonomy.
    pub taxon: u32,
    /// What its gene identifiers start with, separated by spaces.
    prefixes: &'static str,
}

const fn species(name: &'static str, latin: &'static str, taxon: u32, prefixes: &'static str) -> Species {
    Species { name, latin, taxon, prefixes }
}

impl Species {
    /// The species of the built-in libraries.
    pub const HUMAN: Self = species("human", "Homo sapiens", 9606, "ENSG0");
    pub(crate) const MOUSE: Self = species("mouse", "Mus musculus", 10090, "ENSMUSG");
    pub(crate) const RAT: Self = species("rat", "Rattus norvegicus", 10116, "ENSRNOG");
    const FLY: Self = species("fly", "Drosophila melanogaster", 7227, "FBgn");
    const WORM: Self = species("worm", "Caenorhabditis elegans", 6239, "WBGene");
    const BUDDING_YEAST: Self = species("budding yeast", "Saccharomyces cerevisiae", 4932, "");
    const FISSION_YEAST: Self =
        species("fission yeast", "Schizosaccharomyces pombe", 284_812, "SPAC SPAP SPBC SPBP SPCC SPCP");

    /// Every species, in the order to offer them.
    pub const ALL: [Self; 20] = [
        Self::HUMAN,
        Self::MOUSE,
        Self::RAT,
        species("anole", "Anolis carolinensis", 28377, "ENSACAG"),
        Self::BUDDING_YEAST,
        species("cat", "Felis catus", 9685, "ENSFCAG"),
        species("chicken", "Gallus gallus", 9031, "ENSGALG"),
        species("chimpanzee", "Pan troglodytes", 9598, "ENSPTRG"),
        species("cow", "Bos taurus", 9913, "ENSBTAG"),
        species("dog", "Canis lupus familiaris", 9615, "ENSCAFG"),
        Self::FISSION_YEAST,
        Self::FLY,
        species("frog", "Xenopus tropicalis", 8364, "ENSXETG"),
        species("horse", "Equus caballus", 9796, "ENSECAG"),
        species("macaque", "Macaca mulatta", 9544, "ENSMMUG"),
        species("opossum", "Monodelphis domestica", 13616, "ENSMODG"),
        species("pig", "Sus scrofa", 9823, "ENSSSCG"),
        species("platypus", "Ornithorhynchus anatinus", 9258, "ENSOANG"),
        Self::WORM,
        species("zebrafish", "Danio rerio", 7955, "ENSDARG"),
    ];

    /// The species with this common or Latin name, in any letter case: `fly`, `Drosophila melanogaster`, `C. elegans`.
    pub fn named(name: &str) -> Option<Self> {
        const SYNONYMS: [(&str, &str); 8] = [
            ("fruit fly", "fly"),
            ("yeast", "budding yeast"),
            ("baker's yeast", "budding yeast"),
            ("cattle", "cow"),
            ("rhesus macaque", "macaque"),
            ("rhesus monkey", "macaque"),
            ("green anole", "anole"),
            ("canis familiaris", "dog"),
        ];
        let name = name.trim().to_lowercase().replace(['_', '-'], " ");
        let name = SYNONYMS.iter().find(|synonym| synonym.0 == name).map_or(name.as_str(), |synonym| synonym.1);
        Self::ALL.into_iter().find(|species| {
            let latin = species.latin.to_lowercase();
            let (genus, epithet) = latin.split_once(' ').unwrap_or_default();
            [species.name, &latin, genus, &format!("{}. {epithet}", &genus[..1])].contains(&name)
        })
    }

    /// The species that most of these identifiers belong to, if their form shows it.
    pub fn of_identifiers(ids: &[String]) -> Option<Self> {
        let sample = || ids.iter().step_by(1 + ids.len() / 500);
        Self::ALL.into_iter().find(|species| mostly(sample(), |id| species.has_identifier(id)))
    }

    fn has_identifier(self, id: &str) -> bool {
        if self == Self::BUDDING_YEAST {
            return matches!(id.as_bytes(), [b'Y', b'A'..=b'P', b'L' | b'R', b'0'..=b'9', _, _, b'W' | b'C', ..]);
        }
        // SPACA1 is a human symbol, and SPAC3F10.11c a gene of fission yeast.
        self.prefixes.split(' ').any(|prefix| id.starts_with(prefix)) && id.len() > 7
    }

    /// Whether it is mouse or rat, which are recognised from the data.
    pub fn is_rodent(self) -> bool {
        [Self::MOUSE, Self::RAT].contains(&self)
    }

    /// Whether it must be named in the recipe, since its orthologs are a download of their own.
    pub fn must_be_named(self) -> bool {
        self != Self::HUMAN && !self.is_rodent()
    }

    /// Whether it is a vertebrate. Their genes are named after the human orthologs, and most have one.
    pub fn is_vertebrate(self) -> bool {
        ![Self::FLY, Self::WORM, Self::BUDDING_YEAST, Self::FISSION_YEAST].contains(&self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_species_has_common_and_latin_names() {
        let names = ["Fruit fly", "Drosophila_melanogaster", "C. elegans", "xenopus", "fission-yeast", "wheat"];
        let found = names.map(|name| Species::named(name).map_or("-", |species| species.name));
        assert_eq!(found, ["fly", "fly", "worm", "frog", "fission yeast", "-"]);
    }

    #[test]
    fn identifiers_show_their_species_and_symbols_do_not() {
        let ids = ["ENSGALG00010011949", "ENSG00000141510", "YPL147W", "SPAC3F10.11c", "YAP1", "SPACA1"];
        let found = ids.map(|id| Species::of_identifiers(&[id.into()]).map_or("-", |species| species.name));
        assert_eq!(found, ["chicken", "human", "budding yeast", "fission yeast", "-", "-"]);
    }
}
