//! Recognises how a file lays out its gene sets.

use rustc_hash::FxHashSet;
use setwise_report::{Error, Result};

use super::weights::{DIRECTION, FOLD_CHANGE, WEIGHT, mode};
use crate::{
    Corrections,
    read::{P, P_ADJUSTED},
    source::extension,
    table::{
        Frame, Row, Table, first_repeat, mostly,
        names::{self, Names},
        number::is_blank,
    },
    text::{Extent, Text},
};

const TERM: Names = Names(
    "gsname term termname set setname geneset genesetname pathway pathwayname signature regulon tf regulator source termid goid goterm go \
     ont module category celltype cluster",
);
const TARGET: Names = Names("target targets targetgene targetgenesymbol member marker");
pub(super) const DESCRIPTION: Names = Names("gsdescription description");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Json,
    /// A set in each row (GMT).
    Rows {
        delimiter: u8,
        described: bool,
    },
    /// A set in each column (GMX).
    Columns,
    /// A row for each member of each set.
    Pairs,
    /// A row for each member of one set, with its weight or direction.
    Signature,
    /// A regulator, its target and the mode of regulation in each row, without a header.
    Trrust,
    /// A row for each gene and a column for each set, with 1 for a member.
    Membership,
    /// One set (GRP).
    List,
}

impl Layout {
    pub fn recognise(text: &Text, corrections: &Corrections) -> Result<Self> {
        if text.text.trim_start().starts_with('{') {
            return Ok(Self::Json);
        }
        let table = Table::parse(text, corrections, Extent::Head)?;
        let rows: Vec<&Row> = table.rows.iter().filter(|row| !row.is_comment()).collect();
        let by_rows = Self::Rows { delimiter: table.delimiter, described: !second_cells_are_genes(&rows) };
        Ok(match extension(text.source.name()).as_str() {
            "gmx" => Self::Columns,
            _ if rows.iter().all(|row| row.filled().count() == 1) => Self::List,
            "grp" => Self::List,
            _ if mostly(&rows, |row| row.filled().count() == 2 && go_terms(row.cell(1)).is_some()) => Self::Pairs,
            _ if mostly(&rows, |row| row.filled().count() == 2 && is_joined(row.cell(1))) => {
                Self::Rows { delimiter: table.delimiter, described: false }
            }
            "gmt" => by_rows,
            _ if is_trrust(&rows) => Self::Trrust,
            _ if is_signature(&rows) => Self::Signature,
            _ if mostly(&rows, |row| row.filled().count() == 3 && is_joined(row.cell(2))) => by_rows,
            _ if mark_members(&rows) => Self::Membership,
            _ if are_pairs(&rows) => Self::Pairs,
            _ if are_results(&rows) => {
                let cause = "This is a table of results, with p-values, and not a collection of gene sets.";
                return Err(Error::new(cause, "Give the gene sets themselves, as a GMT file or a built-in library."));
            }
            _ if run_down_columns(&rows) => Self::Columns,
            _ => by_rows,
        })
    }
}

fn is_trrust(rows: &[&Row]) -> bool {
    rows.first().is_some_and(|first| !TARGET.has(first.cell(1)) && !names::names_genes(first.cell(1)))
        && mostly(rows, |row| mode(row.cell(2)).is_some())
}

fn is_signature(rows: &[&Row]) -> bool {
    /// A longer table of fold changes and p-values is a whole experiment's results.
    const MOST_GENES: usize = 500;
    let Some(header) = rows.iter().find(|row| row.filled().count() > 1) else { return false };
    let has = |names: Names| header.filled().any(|cell| names.has(cell));
    let is_selection = || rows.len() <= MOST_GENES || !are_results(rows);
    let has_genes = header.filled().any(names::names_genes);
    has_genes && !has(TERM) && (has(WEIGHT) || ((has(DIRECTION) || has(FOLD_CHANGE)) && is_selection()))
}

/// Whether a cell lists several genes.
fn is_joined(cell: &str) -> bool {
    cell.matches([',', ';', '/']).count() > 1 && !cell.contains("://")
}

/// The terms of a cell such as `GO:0006915, GO:0008283`, as topGO gives them beside each gene.
pub(super) fn go_terms(cell: &str) -> Option<impl Iterator<Item = &str>> {
    let terms = || cell.split([',', ';', '|']).map(str::trim).filter(|term| !term.is_empty());
    let is_term = |term: &str| term.strip_prefix("GO:").is_some_and(|number| number.parse::<u32>().is_ok());
    (cell.starts_with("GO:") && terms().all(is_term)).then(terms)
}

/// Whether a cell says that its gene is in its set, if it is such a mark at all.
pub(crate) fn mark(cell: &str) -> Option<bool> {
    match cell {
        "1" | "1.0" | "TRUE" | "True" | "true" => Some(true),
        "0" | "0.0" | "FALSE" | "False" | "false" => Some(false),
        _ => is_blank(cell).then_some(false),
    }
}

fn mark_members(rows: &[&Row]) -> bool {
    let is_marked = |row: &&Row| row.cells.iter().skip(1).all(|cell| mark(cell).is_some());
    rows.len() > 2 && rows[1..].iter().all(is_marked) && mostly(&rows[1..], |row| row.filled().count() > 1)
}

fn are_results(rows: &[&Row]) -> bool {
    let names_p = |cell: &str| cell.len() > 1 && (P.has(cell) || P_ADJUSTED.has(cell));
    let is_probability = |row: &&Row, column: usize| row.cell(column).parse().is_ok_and(|p| (0.0..=1.0).contains(&p));
    let column = rows.first().and_then(|header| header.cells.iter().position(|cell| names_p(cell)));
    column.is_some_and(|column| mostly(&rows[1..], |row| is_probability(row, column)))
}

/// Whether a row is the header of a table of sets.
pub(super) fn is_header(name: &str, next: &str) -> bool {
    (TERM.has(name) || name.eq_ignore_ascii_case("name")) && (names::names_genes(next) || DESCRIPTION.has(next))
}

/// Whether a cell could be an identifier of the same kind as `gene`.
fn resembles(cell: &str, gene: &str) -> bool {
    let shape = |cell: &str| (cell.bytes().all(|byte| byte.is_ascii_digit()), cell.contains(char::is_lowercase));
    let plain =
        cell.split(',').next().is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "-._".contains(c)));
    !is_blank(cell) && (names::is_evident_gene(cell) || (plain && shape(cell) == shape(gene)))
}

/// Hand-made files often leave out the descriptions. A description may well repeat the set's name or one of its genes.
fn second_cells_are_genes(rows: &[&Row]) -> bool {
    let distinct: FxHashSet<&str> = rows.iter().map(|row| row.cell(1)).collect();
    let could_be_gene = |row: &&Row| {
        let second = row.cell(1);
        resembles(second, row.cell(2))
            && !row.cell(0).contains(second)
            && !row.cells.iter().skip(2).any(|cell| cell == second)
    };
    let evident = || mostly(rows, |row| names::is_evident_gene(row.cell(1)));
    mostly(rows, could_be_gene) && (evident() || (rows.len() > 1 && 2 * distinct.len() > rows.len()))
}

/// Whether `row`, under the sets' `names`, holds their descriptions rather than their first genes.
pub(super) fn are_descriptions(row: &Row, names: &Row, next: Option<&Row>) -> bool {
    let columns = (0..names.cells.len()).filter(|&column| !names.cell(column).is_empty());
    mostly(columns, |at| row.cell(at) == names.cell(at) || !resembles(row.cell(at), next.unwrap_or(row).cell(at)))
}

fn are_pairs(rows: &[&Row]) -> bool {
    let Some(first) = rows.iter().find(|row| row.filled().count() > 1) else { return false };
    if rows.iter().any(|row| row.filled().count() > first.cells.len() + 1) {
        return false;
    }
    let named = first.filled().any(|cell| TERM.has(cell))
        && first.filled().any(|cell| names::names_genes(cell) || TARGET.has(cell));
    let repeats = |column: usize| {
        let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).filter(|cell| !is_blank(cell)).collect();
        cells.len() == rows.len() && 2 * cells.iter().collect::<FxHashSet<_>>().len() <= cells.len()
    };
    let narrow = |most: usize| rows.iter().all(|row| row.filled().count() <= most);
    let column = |column: usize| rows.iter().map(|row| row.cell(column)).collect::<Vec<_>>();
    // In a file with a set in each column, the first column has no gaps: it can only end early.
    let has_gaps = column(0).windows(2).any(|pair| pair[0].is_empty() && !pair[1].is_empty());
    let is_named_once = has_gaps && is_named_once(&column(0)) && !column(1).contains(&"");
    // No set is named twice in the other layouts, and no gene is listed twice in a set.
    let is_regular = rows.iter().all(|row| row.cells.len() == first.cells.len());
    named || is_named_once || ((narrow(3) || is_regular) && repeats(0)) || (narrow(2) && repeats(1))
}

/// Whether a column names each set on its first row only, as merged cells are exported.
pub(super) fn is_named_once(cells: &[&str]) -> bool {
    let names = || cells.iter().copied().filter(|cell| !cell.is_empty());
    cells.first().is_some_and(|first| !first.is_empty())
        && 2 * names().count() <= cells.len()
        && first_repeat(names()).is_none()
}

pub(super) fn pairs_frame(table: Table) -> Frame {
    Frame::new(table, |first, _| first.filled().any(|cell| TERM.has(cell) || names::names_genes(cell)))
}

/// The columns of set names and of genes.
pub(super) fn pair_columns(frame: &Frame) -> (usize, usize) {
    let evident = |column: usize| {
        // A regulator is a gene too, but is named again for each of its targets.
        frame.spread(column).filter(|cell| names::is_evident_gene(cell)).collect::<FxHashSet<_>>().len()
    };
    let (term, gene) =
        (frame.find(TERM), [names::SYMBOL, TARGET, names::ACCESSION].into_iter().find_map(|names| frame.find(names)));
    let term = term.or((0..frame.width).find(|&at| mostly(frame.column(at), |cell| go_terms(cell).is_some())));
    let others = (0..frame.width).filter(|&column| Some(column) != term);
    let gene = gene.or(others.max_by_key(|&column| (evident(column), frame.distinct(column)))).unwrap_or(1);
    (term.unwrap_or(usize::from(gene == 0)), gene)
}

fn run_down_columns(rows: &[&Row]) -> bool {
    let rows = &rows[rows.iter().position(|row| row.filled().count() > 1).unwrap_or(0)..];
    let [first, rest @ ..] = rows else { return false };
    if first.cell(0).is_empty() && names::are_row_numbers(rest.iter().map(|row| row.cell(0))) {
        return true;
    }
    if rest.is_empty() || rest.iter().any(|row| row.filled().count() > first.filled().count()) {
        return false;
    }
    let across = first.filled().skip(1).filter(|cell| names::is_evident_gene(cell)).count();
    let down = rest.iter().filter(|row| names::is_evident_gene(row.cell(0))).count();
    let has_gap = |row: &&Row| {
        row.cell(0).is_empty() || row.cells.windows(2).skip(2).any(|pair| pair[0].is_empty() && !pair[1].is_empty())
    };
    rest.iter().any(has_gap) || if across == down { rest.len() > first.cells.len() } else { down > across }
}
