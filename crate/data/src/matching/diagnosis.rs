//! Names the likely reason when the data and the sets have few genes in common.

use setwise_report::{
    Error,
    words::{count, listed},
};

use crate::{
    Setting, Species,
    table::{
        commonest,
        names::{are_row_numbers, uniprot_accession},
    },
};

/// Where to find gene sets for any organism.
pub const OWN_ANNOTATION: &str = "a file of its Gene Ontology annotations: a GAF from geneontology.org (Downloads), an \
    export of \"GO term accession\" from Ensembl BioMart, NCBI's gene2go, or the output of eggNOG-mapper or InterProScan";

/// What a list of identifiers looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Symbols,
    RodentSymbols,
    Numbers,
    Ensembl,
    Transcripts,
    Probes,
    Proteins,
    OtherSpecies,
    Unknown,
    RowNumbers,
}

impl Look {
    fn of_one(id: &str) -> Self {
        let starts = |starts: &[&str]| starts.iter().any(|start| id.starts_with(start));
        let digits = id.bytes().filter(u8::is_ascii_digit).count();
        let plant = id.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("AT") || start == "Os") && digits >= 6;
        match id {
            _ if digits == id.len() => Self::Numbers,
            _ if id.ends_with("_at") || id.ends_with("_st") || starts(&["ILMN_", "A_", "AFFX", "TC0", "cg0"]) => {
                Self::Probes
            }
            _ if starts(&["ENST0", "ENSMUST", "NM_", "NR_", "XM_", "uc0"]) => Self::Transcripts,
            _ if starts(&["ENSG0", "ENSMUSG", "ENSRNOG"]) => Self::Ensembl,
            _ if plant || starts(&["FBgn", "WBGene", "Zm0", "Solyc"]) || (starts(&["ENS"]) && digits > 6) => {
                Self::OtherSpecies
            }
            _ if id.split(';').next().and_then(uniprot_accession).is_some() => Self::Proteins,
            _ if id.len() > 12
                || digits > 4
                || id.starts_with(|first: char| !first.is_alphabetic())
                || id.contains([' ', '_']) =>
            {
                Self::Unknown
            }
            _ if id.contains(char::is_lowercase) && !id.contains("orf") => Self::RodentSymbols,
            _ => Self::Symbols,
        }
    }

    fn of(ids: &[String]) -> Self {
        if are_row_numbers(ids.iter().map(String::as_str)) {
            return Self::RowNumbers;
        }
        if Species::of_identifiers(ids).is_some_and(Species::must_be_named) {
            return Self::OtherSpecies;
        }
        let looks: Vec<Self> = ids.iter().step_by(ids.len() / 500 + 1).map(|id| Self::of_one(id)).collect();
        let usual = commonest(looks.iter().map(|&look| look as usize));
        looks.into_iter().find(|&look| Some(look as usize) == usual).unwrap_or(Self::Unknown)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Symbols => "gene symbols",
            Self::RodentSymbols => "symbols written as for mouse or rat",
            Self::Numbers => "Entrez IDs or other numbers",
            Self::Ensembl => "Ensembl IDs",
            Self::Transcripts => "transcript IDs",
            Self::Probes => "microarray probe IDs",
            Self::Proteins => "UniProt accessions",
            Self::OtherSpecies => "genes of a species other than human, mouse or rat",
            Self::Unknown => "identifiers of an unknown kind",
            Self::RowNumbers => "row numbers, not Entrez IDs",
        }
    }
}

/// What most of these identifiers look like, in a few words: `gene symbols`, `Ensembl IDs`.
pub fn kind_of_identifiers(ids: &[String]) -> &'static str {
    Look::of(ids).name()
}

/// The remedy for data whose rows are transcripts.
pub(super) fn ask_for_transcript_map() -> String {
    format!(
        "Add a table of transcripts and their genes (tx2gene) as a {}, or sum the transcripts by gene.",
        Setting::ProbeMap
    )
}

pub(super) struct Diagnosis {
    pub error: Error,
    pub kinds_differ: bool,
}

impl Diagnosis {
    pub fn new(genes: &[String], members: &[String], matched: usize, translating: bool) -> Self {
        let (data, sets) = (Look::of(genes), Look::of(members));
        let either = |look: Look| data == look || sets == look;
        let id_column = Setting::IdColumn;
        let probe_map = Setting::ProbeMap;
        let species = Setting::Species;
        let any_organism = format!("set its {species}, or add {OWN_ANNOTATION}.");
        let remedy = match data {
            Look::RowNumbers => format!("Export the table with its gene names, or choose them as the {id_column}."),
            Look::Probes => format!(
                "Add the platform's CHIP file, or any table of probes and gene symbols, as a {probe_map}. If this file \
                 has a column of symbols, choose it as the {id_column}."
            ),
            _ if data == sets => format!(
                "Check that the rows are genes (see {}), and that both are for one species. For data of another \
                 organism, {any_organism}",
                Setting::Orientation
            ),
            Look::OtherSpecies => match Species::of_identifiers(genes) {
                Some(Species { name, .. }) => format!(
                    "These are {name} genes. To use human sets through orthologs, set {species} to {name}. Or add \
                     {OWN_ANNOTATION}."
                ),
                None => format!("Use gene sets made for the organism, such as {OWN_ANNOTATION}."),
            },
            _ if either(Look::OtherSpecies) => "Use gene sets made for the species of the data.".into(),
            _ if !translating => {
                "Let identifiers be matched automatically, which translates between their kinds.".into()
            }
            Look::Numbers => format!(
                "If they are probe numbers, add the platform's CHIP file as a {probe_map}. Otherwise choose another \
                 {id_column}."
            ),
            Look::Transcripts => ask_for_transcript_map(),
            _ => format!(
                "Check {id_column} and {}, or add a table from these identifiers to the sets' as a {probe_map}. For an \
                 organism other than human, mouse or rat, {any_organism}",
                Setting::Orientation
            ),
        };
        let common = if matched == 0 { "no gene".into() } else { format!("only {}", count(matched, "gene")) };
        let cause = format!(
            "The data and the sets have {common} in common. The data have {} ({}); the sets have {} ({}).",
            data.name(),
            listed(genes),
            sets.name(),
            listed(members)
        );
        Self { error: Error::new(cause, remedy), kinds_differ: data != sets }
    }
}
