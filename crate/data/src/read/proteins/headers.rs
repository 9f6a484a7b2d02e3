//! The headers by which each program's table with a row for each protein is known.

use setwise_report::{Error, Result};

use crate::{
    read::{EFFECT, P, P_ADJUSTED},
    table::{Frame, Kind, mostly, names::Names},
};

use super::run_name;

pub(super) struct Program {
    pub name: &'static str,
    pub genes: Names,
    pub accessions: Names,
    /// Its measures, the best first.
    pub measures: &'static [&'static str],
    /// The sample that a header holds this measure of.
    pub sample: fn(header: &str, measure: &str) -> Option<String>,
    /// Whether a table is this program's, given that it has its genes or accessions.
    claims: fn(&Frame) -> bool,
    /// The headers that only its tables of peptides, precursors and sites have.
    finer: Names,
    protein_table: &'static str,
}

static PROGRAMS: [Program; 5] = [
    Program {
        name: "MaxQuant",
        genes: Names("genenames tgenenames"),
        accessions: Names(
            "proteinids majorityproteinids tproteinids tmajorityproteinids leadingrazorprotein leadingproteins",
        ),
        measures: &["LFQ intensity", "Reporter intensity corrected", "Intensity", "iBAQ", "Reporter intensity"],
        sample: maxquant_sample,
        claims: |frame| frame.find(Names("leadingrazorprotein leadingproteins")).is_some(),
        finer: Names("leadingrazorprotein localizationprob modifiedsequence"),
        protein_table: "proteinGroups.txt",
    },
    Program {
        name: "FragPipe",
        genes: Names("gene genenames"),
        accessions: Names("proteinid"),
        measures: &["MaxLFQ Intensity", "Intensity", "Razor Intensity", "Unique Intensity", "Total Intensity"],
        sample: fragpipe_sample,
        claims: |frame| {
            frame.find(Names("proteinid")).is_some() && frame.find(Names("combinedspectralcount")).is_some()
        },
        finer: Names("peptidesequence modifiedsequence peptide bestlocalizationprobability"),
        protein_table: "combined_protein.tsv",
    },
    Program {
        name: "Spectronaut",
        genes: Names("pggenes"),
        accessions: Names("pgproteingroups pgproteinaccessions pguniprotids"),
        measures: &["PG.Quantity", "PG.MS2Quantity", "PG.MS1Quantity", "PG.Log2Quantity", "PG.IBAQ"],
        sample: |header, measure| {
            let run = before_words(header, measure)?;
            Some(
                run_name(run.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(run, |parts| parts.1))
                    .into(),
            )
        },
        claims: |frame| frame.find(SPECTRONAUT_FINER).is_some(),
        finer: SPECTRONAUT_FINER,
        protein_table: "a report with PG.Quantity and one row for each protein group",
    },
    Program {
        name: "Proteome Discoverer",
        genes: Names("genesymbol"),
        accessions: Names("accession masterproteinaccessions"),
        measures: &["Abundance", "Abundances (Normalized)", "Abundances (Scaled)"],
        sample: discoverer_sample,
        claims: |frame| frame.find(Names("masterproteinaccessions")).is_some(),
        finer: Names("masterproteinaccessions annotatedsequence"),
        protein_table: "the export of Proteins",
    },
    Program {
        name: "DIA-NN",
        genes: Names("genes"),
        accessions: Names("proteingroup"),
        measures: &[],
        sample: |_, _| None,
        claims: |frame| {
            frame.find(Names("genes")).is_some()
                && (frame.find(Names("proteingroup")).is_some()
                    || mostly(&frame.header[1..], |header| run_name(header) != header))
        },
        finer: Names("precursorid strippedsequence modifiedsequence residue"),
        protein_table: "pg_matrix.tsv",
    },
];

const SPECTRONAUT_FINER: Names =
    Names("egprecursorid egmodifiedsequence pepstrippedsequence pepgroupingkey ptmsitelocation ptmcollapsekey");

impl Program {
    /// The program that wrote a table. It refuses a table of peptides, precursors or sites.
    pub fn of(frame: &Frame) -> Result<Option<&'static Self>> {
        let wrote = |program: &&Self| {
            // A column named Gene is in many other tables.
            let is_named = frame.find(program.accessions).is_some()
                || (program.name != "FragPipe" && frame.find(program.genes).is_some());
            is_named
                && ((program.claims)(frame)
                    || program.measures.iter().any(|measure| !program.columns(frame, measure).is_empty()))
        };
        let Some(program) = PROGRAMS.iter().find(wrote) else { return Ok(None) };
        if let Some(column) = frame.find(program.finer) {
            return Err(Error::new(
                format!(
                    "This {} table has a row for each peptide, precursor or site, as its column {} shows.",
                    program.name,
                    frame.title(column)
                ),
                format!("Give the table of proteins: {}.", program.protein_table),
            ));
        }
        Ok(Some(program))
    }

    /// The columns of one measure, with their samples.
    pub fn columns(&self, frame: &Frame, measure: &str) -> Vec<(usize, String)> {
        let headers = frame.header.iter().enumerate();
        let mut columns: Vec<(usize, String)> =
            headers.filter_map(|(column, header)| Some((column, (self.sample)(header, measure)?))).collect();
        // With several experiments, MaxQuant also gives each reporter's total under its bare number.
        if measure.starts_with("Reporter") && columns.iter().any(|(_, sample)| sample.parse::<u8>().is_err()) {
            columns.retain(|(_, sample)| sample.parse::<u8>().is_err());
        }
        columns
    }
}

/// DIA-NN's columns of runs, which are all that do not describe the proteins.
pub(super) fn runs(frame: &Frame) -> Vec<(usize, String)> {
    const ANNOTATION: Names =
        Names("proteingroup proteinids proteinnames genes firstproteindescription nsequences nproteotypicsequences");
    let is_file = |&column: &usize| run_name(&frame.header[column]) != frame.header[column];
    let is_values = |&column: &usize| {
        let header = &frame.header[column];
        let is_statistic = header.len() > 2 && [EFFECT, P, P_ADJUSTED].iter().any(|names| names.has(header));
        frame.kinds[column] != Kind::Text && !header.is_empty() && !ANNOTATION.has(header) && !is_statistic
    };
    let has_files = (0..frame.width).any(|column| is_file(&column));
    let columns = (0..frame.width).filter(|column| if has_files { is_file(column) } else { is_values(column) });
    columns.map(|column| (column, run_name(&frame.header[column]).into())).collect()
}

/// What stands between words. R turns spaces and brackets into points.
fn is_gap(letter: char) -> bool {
    " ._:()".contains(letter)
}

/// What follows these words in a header, if anything does.
fn after_words<'a>(header: &'a str, words: &str) -> Option<&'a str> {
    let mut rest = header;
    for word in words.split(is_gap).filter(|word| !word.is_empty()) {
        let (start, end) = rest.split_at_checked(word.len())?;
        rest = (start.eq_ignore_ascii_case(word) && end.starts_with(is_gap)).then(|| end.trim_start_matches(is_gap))?;
    }
    (!rest.is_empty()).then_some(rest)
}

/// What comes before these words in a header, if anything does.
fn before_words<'a>(header: &'a str, words: &str) -> Option<&'a str> {
    let mut rest = header;
    for word in words.rsplit(is_gap) {
        let (start, end) = rest.split_at_checked(rest.len().checked_sub(word.len())?)?;
        rest = start.strip_suffix(is_gap).filter(|_| end.eq_ignore_ascii_case(word))?;
    }
    (!rest.is_empty()).then_some(rest)
}

fn maxquant_sample(header: &str, measure: &str) -> Option<String> {
    let sample = after_words(header, measure)?;
    let is_other_measure = measure == "Reporter intensity"
        && ["corrected", "count"].iter().any(|word| after_words(sample, word).is_some());
    (!is_other_measure && sample != "peptides").then(|| run_name(sample).into())
}

fn fragpipe_sample(header: &str, measure: &str) -> Option<String> {
    let sample = before_words(header, measure)?;
    let is_other_measure = |word: &&str| sample == *word || before_words(sample, word).is_some();
    (!["MaxLFQ", "Razor", "Unique", "Total"].iter().any(is_other_measure)).then(|| run_name(sample).into())
}

/// `F1: 126, Sample, liver` of `Abundance: F1: 126, Sample, liver`.
fn discoverer_sample(header: &str, measure: &str) -> Option<String> {
    let sample = after_words(header, measure)?;
    sample.strip_prefix('F')?.starts_with(|first: char| first.is_ascii_digit()).then(|| sample.into())
}

/// The names of Proteome Discoverer's samples: what the user called them if that tells them apart, or else with the
/// file and the channel before it.
pub(super) fn shorten_discoverer_samples(samples: &[String]) -> Vec<String> {
    let parts = |sample: &str| {
        let found = ["Sample", "Control", "Standard", "Blank"]
            .iter()
            .filter_map(|kind| Some((sample.find(kind)?, kind.len())))
            .min();
        let (place, name) = found.map_or((sample, ""), |(start, length)| (&sample[..start], &sample[start + length..]));
        let place: Vec<&str> =
            place.split(|letter| is_gap(letter) || letter == ',').filter(|word| !word.is_empty()).collect();
        (place.join(" "), name.trim_start_matches([',', ' ', '.']).to_owned())
    };
    let parts: Vec<(String, String)> = samples.iter().map(|sample| parts(sample)).collect();
    let names = || parts.iter().map(|(_, name)| name.as_str());
    if names().all(|name| !name.is_empty()) && crate::table::first_repeat(names()).is_none() {
        return names().map(|name| run_name(name).into()).collect();
    }
    parts.iter().map(|(place, name)| format!("{place} {name}").trim_end().into()).collect()
}
