//! The built-in table of human genes: their identifiers of every kind, lengths and bands; and their rodent orthologs.
//!
//! It is one file, so that no request depends on the user's genes. A column is inflated and indexed on first use.

mod column;
mod dates;
mod identify;
mod orthologs;

use std::rc::Rc;

use column::{Column, ColumnFile};
pub(crate) use dates::is_date;
pub use identify::Route;
pub(crate) use identify::{Identifier, Identity, has_rodent_case};
pub use orthologs::Orthologs;
use setwise_report::{Error, Result};

use crate::{Reading, Species, table::mostly};

/// A gene, as its row in the annotation.
pub(crate) type Gene = u32;

/// The built-in annotation.
pub struct Annotation {
    symbol: Column,
    retired: Column,
    alias: Column,
    entrez: Column,
    ensembl: Column,
    transcript: Column,
    refseq: Column,
    uniprot: Column,
    mouse: Rc<Orthologs>,
    rat: Rc<Orthologs>,
    length: Column,
    band: Column,
}

impl Annotation {
    /// The name of its file among the assets.
    pub const ASSET: &str = "annotation.bin";

    /// Opens the file that `tools/derive/annotation.R` describes.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Self::open(bytes).ok_or_else(|| Error::new("The built-in gene annotation arrived damaged.", "Reload the page."))
    }

    fn open(bytes: &[u8]) -> Option<Self> {
        let file = ColumnFile::open(bytes)?;
        let column = |name: &str| file.column(name);
        Some(Self {
            symbol: column("symbol").filter(|symbols| !symbols.cell(0).is_empty())?,
            retired: column("retired")?,
            alias: column("alias")?,
            entrez: column("entrez")?,
            ensembl: column("ensembl")?,
            transcript: column("transcript")?,
            refseq: column("refseq")?,
            uniprot: column("uniprot")?,
            mouse: Orthologs::from_file(&file, Species::MOUSE)?.into(),
            rat: Orthologs::from_file(&file, Species::RAT)?.into(),
            length: column("length")?,
            band: column("band")?,
        })
    }

    pub(crate) fn symbol(&self, gene: Gene) -> &str {
        self.symbol.cell(gene)
    }

    /// The current human symbol of each identifier. The list as a whole decides whether its numbers are Entrez IDs.
    pub fn symbols(&self, ids: &[String]) -> Vec<Reading<&str>> {
        let identifier = Identifier::new(self, ids);
        ids.iter().map(|id| identifier.identify(id).map(|found| self.symbol(found.gene))).collect()
    }

    /// The symbol of each identifier in its own species: the one that has these `orthologs`, or else human.
    pub fn own_symbols<'a>(&'a self, ids: &[String], orthologs: Option<&'a Orthologs>) -> Vec<Reading<&'a str>> {
        orthologs.map_or_else(|| self.symbols(ids), |table| table.symbols(ids, self))
    }

    /// The table of mouse or rat genes. Other species are in [`Orthologs::ASSET`].
    pub fn rodent(&self, species: Species) -> Option<Rc<Orthologs>> {
        [&self.mouse, &self.rat].into_iter().find(|table| table.species == species).cloned()
    }

    /// Human, mouse or rat: the species of most of the identifiers that are known. `None` if few are.
    pub fn species_of(&self, ids: &[String]) -> Option<Species> {
        let sample: Vec<String> = ids.iter().step_by(1 + ids.len() / 2000).cloned().collect();
        let identifier = Identifier::new(self, &sample);
        let routes: Vec<Route> = sample.iter().filter_map(|id| Some(identifier.identify(id).one()?.route)).collect();
        // Some genes of any species have the name of a human or a mouse gene.
        if 7 * routes.len() <= sample.len() {
            return None;
        } else if !mostly(&routes, |route| route.is_ortholog()) {
            return Some(Species::HUMAN);
        }
        // Most rodent symbols serve both species.
        Some(if self.rat.count_known(&sample) > self.mouse.count_known(&sample) {
            Species::RAT
        } else {
            Species::MOUSE
        })
    }

    /// The median transcript length of each human gene, or NaN.
    pub fn lengths(&self, ids: &[String]) -> Vec<f64> {
        self.cells(&self.length, ids).map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
    }

    /// The chromosome bands of each human gene.
    pub fn bands(&self, ids: &[String]) -> Vec<Vec<String>> {
        self.cells(&self.band, ids).map(|cell| cell.split_terminator('\t').map(str::to_owned).collect()).collect()
    }

    fn cells<'a>(&'a self, column: &'a Column, ids: &'a [String]) -> impl Iterator<Item = &'a str> {
        let identifier = Identifier::new(self, ids);
        let human = move |id: &String| identifier.identify(id).one().filter(|found| !found.route.is_ortholog());
        ids.iter().map(human).map(|found| found.map_or("", |found| column.cell(found.gene)))
    }
}

#[cfg(test)]
pub(crate) fn built_in() -> Annotation {
    Annotation::new(crate::library::bundled(Annotation::ASSET).unwrap()).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(ids: &str) -> String {
        let (annotation, ids) = (built_in(), ids.split(", ").map(String::from).collect::<Vec<_>>());
        let shown = |reading| if reading == Reading::Several { "?" } else { Reading::one(reading).unwrap_or("-") };
        annotation.symbols(&ids).into_iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_kind_of_identifier_leads_to_the_current_symbol() {
        let ids = "TP53, tp53, 7157, ENSG00000141510.18, NM_000546.6, TP53|7157, ?|7157, TP53 (7157), Trp53, Tp53, \
                   ENSMUSG00000059552, 22059, ENSG00000141510_TP53, LFS1, LOC7157";
        assert_eq!(symbols(ids), ["TP53"; 15].join(" "));
        assert_eq!(symbols("SEPT2, H2AFZ, C1ORF43, HLA.A, A /// B, nonsense"), "SEPTIN2 H2AZ1 C1orf43 HLA-A ? -");
    }

    #[test]
    fn only_the_parts_that_name_a_gene_count_in_a_compound_identifier() {
        let ids = "sp|P04637|P53_HUMAN, tr|K7PPA8|K7PPA8_HUMAN p53 GN=TP53 PE=2, gene-TP53|TP53, gi|35213|emb|X54156|, \
                   AKT1 AKT2|Akt, LFS1|x, ENST9.1|ENSG9.1|-|-|TP53-201|TP53|2512|protein_coding|, \
                   ENST9.1|ENSG9.1|-|-|Z9.1-201|Z9.1|900|TEC|";
        assert_eq!(symbols(ids), "TP53 TP53 TP53 - ? - TP53 -");
    }

    #[test]
    fn a_group_of_proteins_takes_its_first_known_accession() {
        let ids =
            "P04637, P04637-2, Q7ZZH8;P04637-2;P60709, sp|Q7ZZH8|X_HUMAN;sp|P60709|ACTB_HUMAN, P62805, P2RY12, Q7ZZH8";
        assert_eq!(symbols(ids), "TP53 TP53 TP53 ACTB ? P2RY12 -");
    }

    #[test]
    fn symbols_that_were_approved_lately_are_known() {
        let [old, new] =
            ["ARNTL, DDX58, SLC9A3R1, GBA, PHB, SKIV2L", "BMAL1, RIGI, NHERF1, GBA1, PHB1, SKIC2"].map(symbols);
        assert!(old == new && !old.contains(['-', '?']), "{old}; {new}");
    }

    #[test]
    fn mitochondrial_genes_have_their_approved_symbols() {
        assert_eq!(symbols("MT-CO2, ENSG00000198712, CYTB, ACTB"), "MT-CO2 MT-CO2 MT-CYB ACTB");
    }

    #[test]
    fn dates_are_restored_only_where_they_have_one_reading() {
        let dates = "ACTB, 2-Sep, Sep-02, 02. Sep, 2019-09-02, 9/2/2019, 02.09.2019, 43710, X2.Sep, 2-sept.";
        assert_eq!(symbols(dates), format!("ACTB {}", ["SEPTIN2"; 9].join(" ")));
        assert_eq!(symbols("1-Mar, 2-Mrz, 3/9/2019, 5-Mar, 1-Dec"), "? ? ? MARCHF5 DELEC1");
    }

    #[test]
    fn row_numbers_are_not_entrez_ids() {
        for step in [1, 3] {
            let rows: Vec<String> = (1..9000).step_by(step).map(|row| row.to_string()).collect();
            assert!(built_in().symbols(&rows).iter().all(|&reading| reading == Reading::Unknown));
        }
        assert_eq!(symbols("1, 2, 9, 10, 12, 13"), "A1BG A2M NAT1 NAT2 SERPINA3 AADAC");
    }

    #[test]
    fn lengths_and_bands_are_those_of_human_genes() {
        let (annotation, ids) = (built_in(), ["A1BG", "ENSG00000121410", "A1bg"].map(String::from));
        assert_eq!(annotation.lengths(&ids)[..2], [1772.0; 2]);
        assert_eq!(annotation.bands(&ids), [vec!["19q13.43"], vec!["19q13.43"], vec![]]);
    }

    #[test]
    fn a_file_cut_short_is_refused() {
        let bytes = crate::library::bundled(Annotation::ASSET).unwrap();
        assert!(Annotation::new(&bytes[..bytes.len() - 1]).is_err() && Annotation::new(b"<html>\n").is_err());
    }
}
