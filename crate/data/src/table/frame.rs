//! Finds the header and the body among a table's rows, and what each column holds.

use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::{
    Row, SAMPLED_ROWS, Table, commonest, mostly,
    names::{self, Names},
    number::{self, Notation},
    quoted,
};
use crate::DecimalMark;

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    Numbers,
    Text,
}

/// A table without its titles and remarks.
pub(crate) struct Frame {
    /// A name for each column; all are empty if the table has no header.
    pub header: Vec<String>,
    pub header_line: Option<u64>,
    pub body: Vec<Row>,
    /// What each column holds.
    pub kinds: Vec<Kind>,
    /// The number of cells in a usual row.
    pub width: usize,
    delimiter: u8,
    decimal: Option<DecimalMark>,
}

impl Frame {
    /// Takes the first full row as the header, if `is_header` agrees that it is one.
    pub fn new(table: Table, is_header: impl Fn(&Row, &[Kind]) -> bool) -> Self {
        let Table { mut rows, delimiter, decimal, .. } = table;
        let mut body = rows.split_off(start_of_table(&rows));
        body.retain(|row| !row.is_comment());
        let usual = body.iter().skip(usize::from(body.len() > 1)).take(SAMPLED_ROWS);
        let width = commonest(usual.map(|row| row.cells.len())).unwrap_or(0);
        let kinds = kinds(body.get(1..).filter(|rest| !rest.is_empty()).unwrap_or(&body), width);
        let mut frame = Self { header: Vec::new(), header_line: None, body, kinds, width, delimiter, decimal };
        // Of several remarks as wide as the table, the first has the names and the others describe the columns.
        let is_wide = |row: &Row| row.cell(0).starts_with('#') && row.cells.len() == width && width > 1;
        let remarks = rows.into_iter().rev().take_while(is_wide);
        let remark = remarks.max_by_key(|row| row.filled().count());
        if frame.body.first().is_some_and(|first| frame.lacks_corner(first) || is_header(first, &frame.kinds)) {
            let first = frame.body.remove(0);
            frame.set_header(first);
        } else if let Some(mut remark) = remark {
            remark.cells[0] = remark.cells[0].trim_start_matches(['#', ' ']).to_owned();
            frame.set_header(remark);
        }
        frame.header.resize(frame.width, String::new());
        frame
    }

    /// The usual test for a header: words above numbers, or a name such as `gene`.
    pub fn has_titles(first: &Row, kinds: &[Kind]) -> bool {
        let is_word = |cell: &str| !number::is_blank(cell) && !number::is_number(cell);
        first.cell(0).is_empty()
            || first.cells.iter().zip(kinds).any(|(cell, &kind)| kind == Kind::Numbers && is_word(cell))
            || first.filled().any(names::names_genes)
    }

    /// Whether a header is one cell short, as R writes it above row names. Rows that end in a separator are not that.
    fn lacks_corner(&self, header: &Row) -> bool {
        let ends_empty = |row: &Row| row.cells.last().is_some_and(String::is_empty);
        let padded = !ends_empty(header) && self.body.iter().filter(|row| row.line > header.line).all(ends_empty);
        // A header that starts with "gene" above a column of genes has lost some other cell.
        let has_corner = self.kinds.starts_with(&[Kind::Text, Kind::Numbers]) && names::SYMBOL.has(header.cell(0));
        header.cells.len() + 1 == self.width && !padded && !has_corner
    }

    /// Makes `row` the header.
    pub fn set_header(&mut self, mut row: Row) {
        if self.lacks_corner(&row) {
            row.cells.insert(0, String::new());
        }
        let named = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        self.width = self.width.max(named);
        self.kinds.resize(self.width, Kind::Empty);
        row.cells.resize(self.width, String::new());
        (self.header, self.header_line) = (row.cells, Some(row.line));
    }

    /// The table turned, so that its first column is the header.
    pub fn transposed(self) -> Self {
        let line = self.header_line.unwrap_or(1);
        let turned =
            |at: usize| [self.header[at].as_str()].into_iter().chain(self.column(at)).map(str::to_owned).collect();
        let body: Vec<Row> = (1..self.width).map(|column| Row { line, cells: turned(column) }).collect();
        let header: Vec<String> = turned(0);
        Self { kinds: kinds(&body, header.len()), width: header.len(), header, body, ..self }
    }

    /// The columns that hold numbers.
    pub fn numeric_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|&column| self.kinds[column] == Kind::Numbers)
    }

    /// The cells of one column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body.iter().map(move |row| row.cell(column))
    }

    /// Some hundred cells of one column, from all of its length.
    pub fn spread(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.column(column).step_by(1 + self.body.len() / (2 * SAMPLED_ROWS))
    }

    /// The number of different cells in one column.
    pub fn distinct(&self, column: usize) -> usize {
        self.column(column).collect::<rustc_hash::FxHashSet<_>>().len()
    }

    /// A column's header, or its number if it has none.
    pub fn title(&self, column: usize) -> String {
        if self.header[column].is_empty() { format!("column {}", column + 1) } else { self.header[column].clone() }
    }

    /// The column with the most telling of these names.
    pub fn find(&self, names: Names) -> Option<usize> {
        let keys: Vec<String> = self.header.iter().map(|header| names::key(header)).collect();
        names.0.split(' ').find_map(|name| keys.iter().position(|key| key == name))
    }

    /// The other columns with this one's header, as it is or as R and pandas make it distinct: `gene.1`.
    pub fn namesakes(&self, column: usize) -> impl Iterator<Item = usize> {
        let name = &self.header[column];
        let is_counter =
            |end: &str| end.is_empty() || (end.starts_with('.') && end.trim_matches('.').parse::<u16>().is_ok());
        let is_namesake = move |&other: &usize| self.header[other].strip_prefix(name).is_some_and(is_counter);
        (0..self.width).filter(move |&other| other != column && !name.is_empty()).filter(is_namesake)
    }

    /// The column that a user chose, by header or by number.
    pub fn chosen(&self, choice: Option<&String>) -> Result<Option<usize>> {
        let Some(choice) = choice else { return Ok(None) };
        let named = self.header.iter().position(|header| header == choice);
        let named = named.or_else(|| self.header.iter().position(|header| header.eq_ignore_ascii_case(choice)));
        let numbered =
            choice.trim_start_matches("column ").parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        named.or(numbered.filter(|&column| column < self.width)).map(Some).ok_or_else(|| {
            let titles = listed((0..self.width).map(|column| self.title(column)));
            Error::new(format!("No column is named {}.", quoted(choice)), format!("Choose from {titles}."))
        })
    }

    /// How the numbers in these columns are written.
    pub fn notation(&self, columns: &[usize], notes: &mut Notes) -> Result<Notation> {
        let cells = self.body.iter().flat_map(|row| columns.iter().map(|&column| row.cell(column)));
        match self.decimal {
            Some(mark) => Ok(Notation(Some(mark))),
            None => Notation::recognise(cells, self.delimiter, notes),
        }
    }

    /// The values of one column.
    pub fn numbers(&self, column: usize, notation: Notation) -> Result<Vec<f64>> {
        self.body.iter().map(|row| notation.require(row.cell(column), row.line, column)).collect()
    }

    /// Refuses a table with no rows, or with a row whose cells cannot be told apart from its neighbours'.
    pub fn check_rows(&self) -> Result<()> {
        if self.body.is_empty() {
            return Err(Error::new("The table has no rows of data.", "Export or download it again."));
        }
        let needed = self.kinds.iter().rposition(|&kind| kind != Kind::Empty).map_or(0, |last| last + 1);
        // In a row of one cell, nothing can have shifted.
        let short = |row: &Row| (2..needed).contains(&row.cells.len());
        let long = |row: &Row| row.cells.iter().skip(self.width).any(|cell| !cell.is_empty());
        self.body.iter().find(|row| short(row) || long(row)).map_or(Ok(()), |row| Err(Self::ragged(row, self.width)))
    }

    /// Refuses rows such as `TP53,1,05` under too few headers, in which commas are decimal marks too.
    pub fn check_whole_cells(&self) -> Result<()> {
        let last = self.width.saturating_sub(1);
        let is_whole = |row: &Row| row.cell(last - 1).parse::<i64>().is_ok() && row.cell(last).parse::<u64>().is_ok();
        let is_cut =
            |row: &&Row| row.cell(last - 1) == "-0" || (row.cell(last).starts_with('0') && row.cell(last).len() > 1);
        let suspect =
            self.delimiter == b',' && last > 1 && self.header.contains(&String::new()) && mostly(&self.body, is_whole);
        let Some(row) = suspect.then(|| self.body.iter().find(is_cut)).flatten() else { return Ok(()) };
        let cause = format!(
            "Commas seem to separate cells and also to mark decimals, as in {}.",
            [last - 1, last].map(|at| row.cell(at)).join(",")
        );
        Err(Error::new(cause, "Save the table with tabs or semicolons between the cells.").at_line(row.line))
    }

    /// The refusal of a row that does not have `width` cells.
    pub fn ragged(row: &Row, width: usize) -> Error {
        let cause = format!(
            "The row {} has {} where the table has {}.",
            quoted(row.cell(0)),
            count(row.cells.len(), "cell"),
            count(width, "column")
        );
        Error::new(cause, "Give every row a cell for each column, with NA for a missing value.").at_line(row.line)
    }
}

/// The first row that is about as full as those below it. Titles and export details are narrower.
fn start_of_table(rows: &[Row]) -> usize {
    let sample: Vec<(usize, &Row)> =
        rows.iter().enumerate().filter(|(_, row)| !row.is_comment()).take(SAMPLED_ROWS).collect();
    let filled = commonest(sample[sample.len() / 3..].iter().map(|(_, row)| row.filled().count())).unwrap_or(0);
    let is_header = |row: &Row| {
        row.filled().count() > 1 && row.filled().any(|cell| names::SAMPLE.has(cell) || names::names_genes(cell))
    };
    let header_follows = sample.get(1).is_some_and(|(_, row)| is_header(row));
    let is_title = |row: &Row| match row.filled().count() {
        // One name alone is the header of a single column, if R left out the corner.
        1 if filled == 2 => {
            !row.cell(0).is_empty() && (header_follows || row.cells.len() > 1 || row.cell(0).contains([' ', '=']))
        }
        2 if filled <= 3 => row.cell(0).ends_with(':'),
        cells => cells + 1 < filled && (cells <= 2 || 2 * cells < filled) && !names::is_summary(row.cell(0)),
    };
    sample.iter().find(|(_, row)| !is_title(row)).map_or(rows.len(), |&(index, _)| index)
}

/// Judges each column by cells from all of its length. A table may start with thousands of rows that have no values.
fn kinds(rows: &[Row], width: usize) -> Vec<Kind> {
    const ENOUGH: usize = 25;
    let is_word = |cell: &str| !number::is_number(cell.trim_matches(['*', '<', '>', '~', '(', ')', '-']));
    let kind = |column: usize| {
        let filled = |step: usize| {
            rows.iter().step_by(step).map(move |row| row.cell(column)).filter(|cell| !number::is_blank(cell))
        };
        let step = 1 + rows.len() / SAMPLED_ROWS;
        let step = if filled(step).nth(ENOUGH).is_some() { step } else { 1 };
        match filled(step).next() {
            None => Kind::Empty,
            Some(_) if mostly(filled(step), is_word) => Kind::Text,
            Some(_) => Kind::Numbers,
        }
    };
    (0..width).map(kind).collect()
}
