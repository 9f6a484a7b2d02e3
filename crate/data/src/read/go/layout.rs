//! Recognises a file of GO annotations, and where its genes and terms are.

use setwise_report::{
    Error, Result,
    words::{count, listed},
};

use crate::{
    Corrections,
    ontology::{aspect_named, term_ids},
    table::{
        is_comment, mostly,
        names::{self, Names},
        number::{is_blank, is_number},
        quoted, recognise_delimiter,
        stream::split,
    },
    text::{self, Text},
};

const TERMS: Names = Names("gotermaccession goid goids gos geneontologyids goaccession goterm goterms go");
const ID: Names = Names("genestableid ensemblgeneid geneid query queryname entry ensembl entrezid locus locustag");
const SYMBOL: Names = Names("genename externalgenename symbol genesymbol hgncsymbol genenamesprimary gene");
const QUALIFIER: Names = Names("qualifier");
const EVIDENCE: Names = Names("gotermevidencecode evidence evidencecode golinkagetype");
const ASPECT: Names = Names("godomain category namespace1003 namespace ontology aspect");
const GAF_COLUMNS: [&str; 3] = ["DB", "DB Object ID", "DB Object Symbol"];
const SAMPLED_LINES: usize = 300;

/// Which of a gene's names is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Id,
    Symbol,
    Synonym,
}

/// The columns of a file, counted from 0.
#[derive(Default)]
pub(crate) struct Layout {
    /// What the file is, to follow "is".
    pub name: &'static str,
    /// Whether it has several organisms, named in its first column.
    pub(super) has_taxa: bool,
    pub(super) chosen: Option<Takes>,
    delimiter: u8,
    /// The headers, as far as there are any.
    titles: Vec<String>,
    /// The line of the header, or 0.
    header_line: u64,
    /// How many cells every row has at least.
    width: usize,
    id: usize,
    symbol: Option<usize>,
    synonyms: Option<[usize; 2]>,
    /// `None` if the terms are all that follows the gene, with any separators.
    terms: Option<usize>,
    qualifier: Option<usize>,
    evidence: Option<usize>,
    aspect: Option<usize>,
}

/// One row. What the file lacks is empty.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub id: &'a str,
    pub symbol: &'a str,
    pub synonyms: [&'a str; 2],
    pub terms: &'a str,
    pub qualifier: &'a str,
    pub evidence: &'a str,
    pub aspect: &'a str,
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;|\"".contains(letter)
}

/// Whether a text holds GO identifiers and nothing else.
fn is_terms(text: &str) -> bool {
    let mut words = text.split(is_separator).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(|word| word.starts_with("GO:") && term_ids(word).count() > 0)
}

/// A line as its first word and the rest.
fn gene_and_terms(line: &str) -> (&str, &str) {
    let line = line.trim_start_matches(is_separator);
    // Names from FASTA files may hold bars.
    let end = line.find('\t').filter(|&tab| !line[..tab].contains("GO:"));
    let end = end.or_else(|| line.find(|letter| letter != '|' && is_separator(letter)));
    let (gene, terms) = line.split_at(end.unwrap_or(line.len()).min(line.find("|GO:").unwrap_or(line.len())));
    (gene.trim_end_matches(is_separator), terms)
}

impl Layout {
    /// `None` if the file is not one of GO annotations.
    pub fn recognise(head: &Text, corrections: &Corrections) -> Result<Option<Self>> {
        let numbered = (1..).zip(head.text.split(if head.text.contains('\n') { '\n' } else { '\r' }));
        // The headers of gene2go and eggNOG-mapper look like remarks.
        let is_row = |line: &str| {
            !line.trim().is_empty()
                && (!is_comment(line) || ["#tax_id\t", "#query"].iter().any(|start| line.starts_with(start)))
        };
        let (numbers, lines): (Vec<u64>, Vec<&str>) =
            numbered.filter(|(_, line)| is_row(line)).take(SAMPLED_LINES).unzip();
        let delimiter = recognise_delimiter(head);
        let rows: Vec<Vec<&str>> = lines.iter().map(|line| split(line, delimiter)).collect();
        let Some(&first_line) = numbers.first() else { return Ok(None) };
        let is_declared = text::lines(&head.text).next().is_some_and(|line| line.starts_with("!gaf-version"));
        let found = Self::gaf(&rows, is_declared)
            .or_else(|| Self::interproscan(&rows))
            .or_else(|| Self::with_header(&rows, first_line))
            .or_else(|| Self::plain(&lines, first_line));
        found.map(|layout| Self { delimiter, ..layout }.with_choice(corrections.id_column.as_deref())).transpose()
    }

    fn gaf(rows: &[Vec<&str>], is_declared: bool) -> Option<Self> {
        let is_gaf =
            |row: &Vec<&str>| row.len() > 8 && is_terms(row[4]) && row[8].len() == 1 && aspect_named(row[8]).is_some();
        (is_declared || mostly(rows, is_gaf)).then(|| Self {
            name: "a GO annotation file (GAF)",
            titles: GAF_COLUMNS.map(String::from).into(),
            width: 9,
            id: 1,
            symbol: Some(2),
            synonyms: Some([10, 9]),
            terms: Some(4),
            qualifier: Some(3),
            evidence: Some(6),
            aspect: Some(8),
            ..Self::default()
        })
    }

    fn interproscan(rows: &[Vec<&str>]) -> Option<Self> {
        let is_checksum = |cell: &str| cell.len() >= 16 && cell.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_match = |row: &Vec<&str>| {
            row.len() >= 11
                && [2, 6, 7].iter().all(|&column| is_number(row[column]))
                && !is_number(row[3])
                && (is_checksum(row[1]) || row.get(11).is_some_and(|cell| cell.starts_with("IPR")) || row[9] == "T")
        };
        mostly(rows, is_match).then(|| Self {
            name: "a table from InterProScan",
            width: 11,
            terms: Some(13),
            ..Self::default()
        })
    }

    fn with_header(rows: &[Vec<&str>], header_line: u64) -> Option<Self> {
        let (header, body) = rows.split_first()?;
        let find = |names: Names| {
            names.0.split(' ').find_map(|name| header.iter().position(|title| names::key(title) == name))
        };
        let cells = |column: usize| body.iter().filter_map(move |row| row.get(column)).filter(|cell| !is_blank(cell));
        let terms = find(TERMS)?;
        let (id, symbol) = (find(ID), find(SYMBOL));
        let has_taxa = names::key(header[0]) == "taxid" && id == Some(1);
        let name = match names::key(header[terms]).as_str() {
            _ if has_taxa => "NCBI's gene2go",
            _ if header[0].starts_with("#query") || find(Names("seedortholog")).is_some() => {
                "a table from eggNOG-mapper"
            }
            key => {
                // A matrix or a table of results may have a column of terms too.
                let describes_genes = |title: &str| {
                    title.is_empty()
                        || names::names_genes(title)
                        || names::GENE_ANNOTATION.has(names::without_remark(title))
                        || title.contains("NCBI")
                };
                let has_values = (0..header.len())
                    .any(|column| !describes_genes(header[column]) && mostly(cells(column), |cell| is_number(cell)));
                let is_biomart = key == "gotermaccession";
                if has_values || !(is_biomart || (terms > 0 && mostly(cells(terms), |cell| is_terms(cell)))) {
                    return None;
                }
                if is_biomart { "an export of GO terms from BioMart" } else { "a table of genes and their GO terms" }
            }
        };
        let id = id.or(symbol).unwrap_or(usize::from(terms == 0 || header[0].is_empty()));
        // Under a header of two cells, a row may have a cell for each term.
        if id == terms || (header.len() == 2 && body.iter().any(|row| row.len() > 2)) {
            return None;
        }
        Some(Self {
            name,
            has_taxa,
            titles: header.iter().map(|title| title.trim_start_matches('#').to_owned()).collect(),
            header_line,
            width: if has_taxa { header.len() - 1 } else { 1 },
            id,
            symbol: symbol.filter(|&symbol| symbol != id),
            terms: Some(terms),
            qualifier: find(QUALIFIER),
            evidence: find(EVIDENCE),
            aspect: find(ASPECT),
            ..Self::default()
        })
    }

    /// A gene and then its terms, perhaps under a header.
    fn plain(lines: &[&str], first_line: u64) -> Option<Self> {
        let has_terms = |line: &&str| {
            let (gene, terms) = gene_and_terms(line);
            !gene.starts_with("GO:") && is_terms(terms)
        };
        let has_none = |line: &&str| is_blank(gene_and_terms(line).1.trim_matches(is_separator));
        let has_header = !has_terms(&lines[0]) && !has_none(&lines[0]);
        let body = &lines[usize::from(has_header)..];
        mostly(body.iter().filter(|line| !has_none(line)), has_terms).then(|| Self {
            name: "a table of genes and their GO terms",
            header_line: if has_header { first_line } else { 0 },
            titles: has_header.then(|| gene_and_terms(lines[0]).0.to_owned()).into_iter().collect(),
            ..Self::default()
        })
    }

    /// Takes the column of genes that the user chose, by header or by number.
    fn with_choice(self, choice: Option<&str>) -> Result<Self> {
        let Some(choice) = choice else { return Ok(self) };
        let named = self.titles.iter().position(|title| title.eq_ignore_ascii_case(choice.trim_start_matches('#')));
        let numbered =
            choice.trim_start_matches("column ").parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let width = self.titles.len().max(self.width).max(1);
        let Some(column) = named.or(numbered).filter(|&column| column < width) else {
            let remedy = format!("Choose from {}.", listed(self.id_columns()));
            return Err(Error::new(format!("No column is named {}.", quoted(choice)), remedy));
        };
        Ok(if Some(column) == self.symbol {
            Self { chosen: Some(Takes::Symbol), ..self }
        } else {
            Self { chosen: Some(Takes::Id), id: column, ..self }
        })
    }

    /// The columns that could name the genes.
    pub fn id_columns(&self) -> Vec<String> {
        let names_genes = |&column: &usize| {
            column == self.id || Some(column) == self.symbol || names::names_genes(&self.column_title(column))
        };
        (0..self.titles.len().max(1)).filter(names_genes).map(|column| self.column_title(column)).collect()
    }

    pub fn has_header(&self) -> bool {
        self.header_line > 0
    }

    pub fn has_evidence(&self) -> bool {
        self.evidence.is_some()
    }

    fn column_title(&self, column: usize) -> String {
        self.titles
            .get(column)
            .filter(|title| !title.is_empty())
            .cloned()
            .unwrap_or_else(|| format!("column {}", column + 1))
    }

    pub(super) fn title(&self, takes: Takes) -> String {
        match (takes, self.symbol) {
            (Takes::Synonym, _) => "the synonyms".into(),
            (Takes::Symbol, Some(symbol)) => self.column_title(symbol),
            _ => self.column_title(self.id),
        }
    }

    /// `None` for a header or a remark.
    pub(super) fn record<'a>(&self, number: u64, line: &'a str) -> Result<Option<Record<'a>>> {
        if number <= self.header_line || is_comment(line) {
            return Ok(None);
        }
        if self.terms.is_none() {
            let (id, terms) = gene_and_terms(line);
            return Ok(Some(Record { id, terms, ..Record::default() }));
        }
        let cells = split(line, self.delimiter);
        if cells.len() < self.width {
            let cause = format!("This row has {}, which is too few for {}.", count(cells.len(), "cell"), self.name);
            return Err(Error::new(cause, "Download the file again, and do not open it in a spreadsheet."));
        }
        let cell = |column: Option<usize>| column.and_then(|column| cells.get(column)).copied().unwrap_or("");
        Ok(Some(Record {
            id: cell(Some(self.id)),
            symbol: cell(self.symbol),
            synonyms: self.synonyms.map_or([""; 2], |columns| columns.map(Some).map(cell)),
            terms: cell(self.terms),
            qualifier: cell(self.qualifier),
            evidence: cell(self.evidence),
            aspect: cell(self.aspect),
        }))
    }
}
