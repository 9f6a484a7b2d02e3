//! Finds the human gene that an identifier of any kind stands for.

use super::{
    Annotation, Gene, Orthologs,
    column::{Case, Column},
    dates,
};
use crate::{
    Reading,
    table::names::{are_row_numbers, uniprot_accession},
};

/// How an identifier led to its gene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// It is the gene's name as it stands.
    AsWritten,
    /// It differs in letter case or punctuation.
    Spelling,
    /// It was the gene's official symbol.
    Retired,
    /// It is another name that only this gene has.
    Alias,
    /// A spreadsheet turned the symbol into a date.
    Date,
    /// An Entrez gene ID.
    Entrez,
    /// An Ensembl gene ID.
    Ensembl,
    /// An Ensembl gene ID with a version.
    VersionedEnsembl,
    /// A RefSeq or Ensembl transcript.
    Transcript,
    /// Several identifiers in one cell.
    Compound,
    /// A mouse gene.
    Mouse,
    /// A rat gene.
    Rat,
    /// The Entrez ID of a mouse or rat gene.
    Rodent,
    /// A probe in the user's CHIP file.
    Probe,
    /// The row's second identifier.
    OtherColumn,
    /// A UniProt accession.
    Accession,
}

impl Route {
    /// The kind of identifier, for a table or after "by".
    pub fn name(self) -> &'static str {
        match self {
            Self::AsWritten => "as written",
            Self::Spelling => "letter case or punctuation",
            Self::Retired => "retired symbol",
            Self::Alias => "alias",
            Self::Date => "symbol that a spreadsheet turned into a date",
            Self::Entrez => "Entrez ID",
            Self::Ensembl => "Ensembl ID",
            Self::VersionedEnsembl => "Ensembl ID without its version",
            Self::Transcript => "transcript ID",
            Self::Compound => "part of a compound identifier",
            Self::Mouse => "mouse ortholog",
            Self::Rat => "rat ortholog",
            Self::Rodent => "mouse or rat ortholog",
            Self::Probe => "probe",
            Self::OtherColumn => "second identifier column",
            Self::Accession => "UniProt accession",
        }
    }

    pub(crate) fn is_ortholog(self) -> bool {
        matches!(self, Self::Mouse | Self::Rat | Self::Rodent)
    }

    pub(crate) fn is_symbol(self) -> bool {
        self <= Self::Date
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub gene: Gene,
    pub route: Route,
}

impl Identity {
    /// The same gene, as found through a part of an identifier.
    fn as_part(self) -> Self {
        let is_telling = self.route.is_ortholog() || self.route == Route::Transcript;
        Self { route: if is_telling { self.route } else { Route::Compound }, ..self }
    }
}

/// Reads the identifiers of one list, knowing what the list as a whole is like.
pub(crate) struct Identifier<'a> {
    annotation: &'a Annotation,
    numbers_are_entrez: bool,
    numbers_may_be_dates: bool,
    /// Most rodent symbols serve both species.
    prefers_rat: bool,
}

fn is_number(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit())
}

/// pandas writes whole numbers as `7157.0` when any is missing.
pub(super) fn as_number(id: &str) -> Option<&str> {
    Some(id.strip_suffix(".0").unwrap_or(id)).filter(|number| is_number(number))
}

/// Whether an identifier is written as rodent symbols are: `Trp53`, `mt-Nd1`, `4933434E20Rik`, but not `C1orf43`.
pub(crate) fn has_rodent_case(id: &str) -> bool {
    id.contains(|letter: char| letter.is_ascii_lowercase())
        && id.contains(|letter: char| letter.is_ascii_uppercase())
        && !id.contains("orf")
}

fn find(column: &Column, id: &str, case: Case, route: Route) -> Reading<Identity> {
    column.find(id, case).map(|gene| Identity { gene, route })
}

impl<'a> Identifier<'a> {
    pub fn new(annotation: &'a Annotation, ids: &[String]) -> Self {
        let known = |column: &Column, ids: &[&str]| {
            ids.iter().filter(|id| column.find(id, Case::Exact) != Reading::Unknown).count()
        };
        let mut numbers: Vec<&str> = ids.iter().filter_map(|id| as_number(id)).collect();
        let numbers_may_be_dates = 2 * numbers.len() <= ids.len();
        numbers.retain(|number| !numbers_may_be_dates || dates::symbols(number).is_empty());
        // Up to three in four small numbers are Entrez IDs, so row numbers with gaps must fall short here.
        let are_entrez = || {
            let human = known(&annotation.entrez, &numbers);
            10 * human >= 9 * numbers.len() || {
                let rodent = known(&annotation.mouse.entrez, &numbers) + known(&annotation.rat.entrez, &numbers);
                let one_species = 50 * human.min(rodent) <= numbers.len();
                let past_any_row = numbers.iter().any(|number| number.len() > 5);
                10 * human.max(rodent) >= if one_species && past_any_row { 3 } else { 8 } * numbers.len()
            }
        };
        let numbers_are_entrez = !are_row_numbers(numbers.iter().copied()) && (numbers.len() < 5 || are_entrez());
        let rodent: Vec<&str> = ids.iter().map(String::as_str).filter(|id| has_rodent_case(id)).collect();
        let prefers_rat = 2 * rodent.len() > ids.len()
            && known(&annotation.rat.symbol, &rodent) > known(&annotation.mouse.symbol, &rodent);
        Self { annotation, numbers_are_entrez, numbers_may_be_dates, prefers_rat }
    }

    pub fn identify(&self, id: &str) -> Reading<Identity> {
        if let Some(number) = as_number(id) {
            return self.number(number);
        }
        // Names in GFF files carry their kind.
        if let Some(name) = ["gene-", "gene:", "rna-", "transcript:"].iter().find_map(|kind| id.strip_prefix(kind)) {
            return self.compound(name).or(|| self.single(name));
        }
        find(&self.annotation.symbol, id, Case::Exact, Route::AsWritten)
            .or(|| self.compound(id))
            .or(|| self.single(id))
            .or(|| self.proteins(id))
    }

    /// The first known accession of a group such as `P04637-2;K7PPA8`.
    fn proteins(&self, group: &str) -> Reading<Identity> {
        let known = |accession: &str| find(&self.annotation.uniprot, accession, Case::Exact, Route::Accession);
        let mut readings = group.split([';', ',']).filter_map(|protein| uniprot_accession(protein.trim())).map(known);
        readings.find(|reading| *reading != Reading::Unknown).unwrap_or(Reading::Unknown)
    }

    /// The human ortholog of the rodent gene that has `id` in this column of its table.
    fn ortholog(
        &self,
        (table, column): (&Orthologs, &Column),
        id: &str,
        case: Case,
        route: Route,
    ) -> Reading<Identity> {
        let symbols = column.find_all(id, case).map(|gene| table.human.cell(gene)).filter(|symbol| !symbol.is_empty());
        match Reading::of(symbols) {
            Reading::One("?") | Reading::Several => Reading::Several,
            Reading::One(symbol) => find(&self.annotation.symbol, symbol, Case::Exact, route),
            Reading::Unknown => Reading::Unknown,
        }
    }

    fn number(&self, id: &str) -> Reading<Identity> {
        let entrez = if self.numbers_are_entrez { self.entrez(id) } else { Reading::Unknown };
        match (entrez, if self.numbers_may_be_dates { self.date(id) } else { Reading::Unknown }) {
            (reading, Reading::Unknown) | (Reading::Unknown, reading) => reading,
            _ => Reading::Several,
        }
    }

    fn entrez(&self, id: &str) -> Reading<Identity> {
        let Annotation { entrez, mouse, rat, .. } = self.annotation;
        let rodent = |table: &Orthologs| self.ortholog((table, &table.entrez), id, Case::Exact, Route::Rodent);
        find(entrez, id, Case::Exact, Route::Entrez).or(|| rodent(mouse)).or(|| rodent(rat))
    }

    /// `TP53|7157`, `TP53 (7157)`, `ENSG00000141510_TP53` and the like. The surest part decides.
    fn compound(&self, id: &str) -> Reading<Identity> {
        if id.contains("///") {
            let only = Reading::of(id.split("///").map(str::trim)).one();
            return only.map_or(Reading::Several, |part| self.single(part));
        }
        if let Some(reading) = self.sequence_name(id) {
            return reading;
        }
        let joined = id.contains("ENS") && id.contains(['_', ':', ' ']) && !id.ends_with("_PAR_Y");
        if !joined && !id.contains(['|', '(']) {
            // In TP53_7157 the number could be anything, so the two must agree.
            let Some((symbol, number)) = id.rsplit_once('_').filter(|(_, number)| is_number(number)) else {
                return Reading::Unknown;
            };
            let agrees = |found: &Identity| self.entrez(number).one().is_some_and(|other| other.gene == found.gene);
            let found = self.symbol(symbol).one().filter(agrees);
            return found.map_or(Reading::Unknown, |found| Reading::One(Identity { route: Route::Compound, ..found }));
        }
        let separates = |letter: char| "|() ".contains(letter) || (joined && "_:".contains(letter));
        let mut parts: Vec<&str> = id.split(separates).filter(|part| !part.is_empty()).collect();
        let pair = parts.len() == 2 && !joined;
        // Beside its identifiers, a name may hold a length or the tag of a database, as in `gi|4557757|emb|X54156|`.
        let is_tag = |part: &str| part.len() <= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase());
        parts.retain(|part| !is_tag(part) && (pair || !is_number(part)));
        parts.sort_by_key(|part| (!part.starts_with("ENS"), !is_number(part)));
        let read = |part: &str| if is_number(part) { self.entrez(part) } else { self.single(part) };
        // So many short words are some gene's alias that a part of a name is one by accident.
        let found = parts.iter().find_map(|part| read(part).one().filter(|found| found.route != Route::Alias));
        let symbols = parts.iter().filter_map(|part| self.annotation.symbol.find(part, Case::Exact).one());
        match found {
            Some(found) if found.route.is_symbol() && Reading::of(symbols) == Reading::Several => Reading::Several,
            found => found.map_or(Reading::Unknown, |found| Reading::One(found.as_part())),
        }
    }

    /// The names in the FASTA files of UniProt (`sp|P04637|P53_HUMAN`) and GENCODE, in which only some fields name the
    /// gene. `None` for any other identifier.
    fn sequence_name(&self, id: &str) -> Option<Reading<Identity>> {
        let fields: Vec<&str> = if id.contains('|') { id.split('|').collect() } else { return None };
        let reading = match fields[..] {
            ["sp" | "tr", ..] => id
                .split(' ')
                .find_map(|word| word.strip_prefix("GN="))
                .map_or(Reading::Unknown, |name| self.symbol(name)),
            [transcript, gene, _, _, _, symbol, ..] if transcript.starts_with("ENS") && gene.starts_with("ENS") => {
                self.single(gene).or(|| self.symbol(symbol))
            }
            _ => return None,
        };
        Some(
            reading
                .one()
                .filter(|found| found.route != Route::Alias)
                .map_or(Reading::Unknown, |found| Reading::One(found.as_part())),
        )
    }

    fn single(&self, id: &str) -> Reading<Identity> {
        let annotation = self.annotation;
        let bare = id.trim_end_matches("_PAR_Y").split('.').next().unwrap_or(id);
        let kind = bare.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let rodent = |table: &Orthologs, route| self.ortholog((table, &table.ensembl), bare, Case::Any, route);
        let (column, route) = match kind.to_ascii_uppercase().as_str() {
            "ENSG" => (&annotation.ensembl, if bare == id { Route::Ensembl } else { Route::VersionedEnsembl }),
            "ENST" => (&annotation.transcript, Route::Transcript),
            "NM_" | "NR_" => (&annotation.refseq, Route::Transcript),
            "ENSMUSG" => return rodent(&annotation.mouse, Route::Mouse),
            "ENSRNOG" => return rodent(&annotation.rat, Route::Rat),
            "LOC" => return self.symbol(id).or(|| find(&annotation.entrez, &id[3..], Case::Exact, Route::Retired)),
            _ => return self.symbol(id).or(|| self.date(id)),
        };
        find(column, bare, Case::Any, route)
    }

    fn symbol(&self, id: &str) -> Reading<Identity> {
        let Annotation { symbol, retired, alias, mouse, rat, .. } = self.annotation;
        let rodent = has_rodent_case(id);
        let mut species = [(&**mouse, Route::Mouse), (&**rat, Route::Rat)];
        species.rotate_left(usize::from(self.prefers_rat));
        let ortholog = |(table, route): (&Orthologs, Route)| {
            if rodent { self.ortholog((table, &table.symbol), id, Case::Exact, route) } else { Reading::Unknown }
        };
        ortholog(species[0])
            .or(|| ortholog(species[1]))
            .or(|| find(symbol, id, Case::Any, Route::Spelling))
            .or(|| find(retired, id, Case::Any, Route::Retired))
            // R writes HLA-A as HLA.A.
            .or(|| {
                if id.contains(['.', '_']) {
                    find(symbol, &id.replace(['.', '_'], "-"), Case::Any, Route::Spelling)
                } else {
                    Reading::Unknown
                }
            })
            // A rodent gene is unrelated to the human gene that happens to have its name for an alias.
            .or(|| if rodent { Reading::Unknown } else { find(alias, id, Case::Any, Route::Alias) })
    }

    fn date(&self, id: &str) -> Reading<Identity> {
        if !is_number(id) && !id.contains(['-', '/', '.', ' ', '月']) {
            return Reading::Unknown;
        }
        let genes =
            dates::symbols(id).into_iter().filter_map(|symbol| self.annotation.symbol.find(&symbol, Case::Exact).one());
        Reading::of(genes).map(|gene| Identity { gene, route: Route::Date })
    }
}
