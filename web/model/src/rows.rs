//! Which rows of a table are shown, in what order, and which of them are in view.

use std::{cmp::Ordering, ops::Range};

use rustc_hash::FxHashSet;
use setwise_data::Found;
use setwise_report::{
    Cell, Column, Glossary, Report, Table, Values,
    set_name::{readable, split_collection},
    words::{grouped, rounded},
};

/// The column to sort by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    /// Its index.
    pub column: usize,
    /// Whether the greatest comes first.
    pub descending: bool,
}

impl Sort {
    /// The order after a click on a header: rising, then falling, then the table's own.
    pub fn after_click(before: Option<Self>, column: usize) -> Option<Self> {
        match before.filter(|sort| sort.column == column) {
            None => Some(Self { column, descending: false }),
            Some(sort) => (!sort.descending).then_some(Self { column, descending: true }),
        }
    }
}

/// The indices of so many items in order, with ties as they were. Every sort goes through here, to keep the page small.
pub(crate) fn order_by(items: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..items).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Every row in that order, with missing values last and ties as they were.
pub fn sorted(table: &Table, sort: Option<Sort>) -> Vec<usize> {
    let Some(Sort { column, descending }) = sort else { return (0..table.rows()).collect() };
    let values = &table.columns[column].values;
    order_by(table.rows(), &|a, b| {
        let order = match (values.cell(a), values.cell(b)) {
            (Cell::Number(a), Cell::Number(b)) => a.total_cmp(&b),
            (Cell::Text(a), Cell::Text(b)) => a.bytes().map(fold).cmp(b.bytes().map(fold)),
            (a, b) => return (a == Cell::Missing).cmp(&(b == Cell::Missing)),
        };
        if descending { order.reverse() } else { order }
    })
}

/// Letter case is ignored, and an underscore is a space.
fn fold(byte: u8) -> u8 {
    if byte == b'_' { b' ' } else { byte.to_ascii_lowercase() }
}

/// Those of `rows` whose text holds every word of `search`, or whose set or gene the engine has `found` for it. Lists
/// of genes are not searched, since the engine says exactly which sets hold a gene.
pub fn matching(table: &Table, rows: &[usize], search: &str, found: &Found) -> Vec<usize> {
    let search: Vec<u8> = search.bytes().map(fold).collect();
    let words: Vec<&[u8]> = search.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).collect();
    let sets: FxHashSet<&str> = found.sets.iter().map(String::as_str).collect();
    let searched = table.columns.iter().filter(|column| !GENE_LISTS.contains(&column.name.as_str()));
    let texts: Vec<&Values> =
        searched.map(|column| &column.values).filter(|it| matches!(it, Values::Text(_))).collect();
    let holds = |row: usize, word: &[u8]| {
        let within = |text: &str| text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word));
        texts.iter().any(|values| matches!(values.cell(row), Cell::Text(text) if within(text)))
    };
    let is_listed = |row| !sets.is_empty() && text(table, "set", row).is_some_and(|set| sets.contains(set));
    let is_gene = |row| {
        let has_symbol = |column| text(table, column, row).is_some_and(|gene| gene.eq_ignore_ascii_case(&found.symbol));
        !found.symbol.is_empty() && ["gene", "symbol"].into_iter().any(has_symbol)
    };
    rows.iter()
        .copied()
        .filter(|&row| words.iter().all(|word| holds(row, word)) || is_listed(row) || is_gene(row))
        .collect()
}

/// What a run tests once each, so that it can be offered beside another run that tests the same.
pub fn tested(report: &Report) -> Option<&'static str> {
    report.tables.iter().find_map(|table| {
        let has = |column| table.values(column).is_some();
        let (key, _) =
            [("set", "p"), ("gene", "p"), ("variant", "auc")].into_iter().find(|it| has(it.0) && has(it.1))?;
        (!["sample", "other", "comparison", "test"].into_iter().any(has)).then_some(key)
    })
}

/// The columns that hold a list of genes.
pub const GENE_LISTS: [&str; 2] = ["leading_edge", "genes"];

/// The text in one cell.
pub fn text<'t>(table: &'t Table, column: &str, row: usize) -> Option<&'t str> {
    if let Cell::Text(text) = table.values(column)?.cell(row) { Some(text) } else { None }
}

/// The columns of a table that say which set, gene, sample and comparison a row is about.
pub struct Subjects<'t>(Vec<(&'static str, &'t Values)>);

impl<'t> Subjects<'t> {
    /// Finds them once, since a table may have a column for each of 50,000 cells.
    pub fn of(table: &'t Table) -> Self {
        Self(
            ["set", "gene", "sample", "comparison", "test", "reference"]
                .into_iter()
                .filter_map(|name| Some((name, table.values(name)?)))
                .collect(),
        )
    }

    /// Those of one row, each under the name of its column.
    pub fn at(&self, row: usize) -> impl Iterator<Item = (&'static str, &'t str)> {
        self.0.iter().filter_map(move |&(name, values)| match values.cell(row) {
            Cell::Text(text) => Some((name, text)),
            _ => None,
        })
    }
}

/// A cell for reading. A sampled p with no estimate of its error is only a bound, and says so.
pub fn display(table: &Table, column: &Column, row: usize) -> String {
    let cell = column.values.cell(row);
    let is_bound = errors_of(table, column).is_some_and(|errors| errors.cell(row) == Cell::Missing);
    match cell {
        Cell::Number(p) if is_bound && p > 0.0 => format!("< {}", brief(cell)),
        Cell::Text(set) if SETS.contains(&&*column.name) => readable(set),
        _ => brief(cell),
    }
}

/// The errors of a column, if it holds sampled p-values.
fn errors_of<'t>(table: &'t Table, column: &Column) -> Option<&'t Values> {
    (column.name == "p").then(|| table.values("log2_error"))?
}

/// Three digits, and no more text than could be seen.
fn brief(cell: Cell) -> String {
    match cell {
        Cell::Missing => "–".into(),
        Cell::Number(number) if number.fract() == 0.0 && (0.0..1e9).contains(&number) => grouped(number as usize),
        Cell::Number(number) => rounded(number),
        Cell::Text(text) => text.chars().take(200).collect(),
    }
}

/// The measures of an effect, the most useful first.
const EFFECTS: [&str; 6] = ["hazard_ratio", "effect", "nes", "fold", "direction", "correlation"];

/// The indices of the columns in the order shown. In a table of tests, those that answer the question follow the names.
pub fn column_order(table: &Table) -> Vec<usize> {
    if table.values("p_adjusted").is_none() {
        return (0..table.columns.len()).collect();
    }
    let keys = table.columns.iter().take_while(|column| matches!(column.values, Values::Text(_))).count();
    let is_filled = |values: &Values| table.rows() > 0 && !matches!(values.cell(0), Cell::Missing);
    let effect = EFFECTS.into_iter().find(|name| table.values(name).is_some_and(is_filled)).unwrap_or_default();
    let leading = ["symbol", "verdict", effect, "fdr_q", "p_adjusted", "hinges_on", "why", "p"];
    let rank =
        |index: usize| leading.iter().position(|&name| name == table.columns[index].name).unwrap_or(leading.len());
    let rest =
        (0..=leading.len()).flat_map(|wanted| (keys..table.columns.len()).filter(move |&index| rank(index) == wanted));
    (0..keys).chain(rest).collect()
}

/// The columns that name a set.
const SETS: [&str; 7] = ["set", "other", "set_a", "set_b", "theme", "parent", "same_as"];

/// The collection of the set that a cell names, to show as a tag. It is empty in any column but the row's own set.
pub fn collection(column: &Column, row: usize) -> &'static str {
    match column.values.cell(row) {
        Cell::Text(set) if column.name == "set" => split_collection(set).0,
        _ => "",
    }
}

/// The left edge in pixels of each column shown, and then the right edge of the last. No column is cut by the right
/// edge of a frame that is `room` wide.
pub fn column_edges(table: &Table, order: &[usize], glossary: &Glossary, room: f64) -> Vec<f64> {
    let sampled = (200_000 / order.len().max(1)).clamp(4, 200).min(table.rows());
    let width = |column: &Column| {
        let sign = if errors_of(table, column).is_some() { 14.0 } else { 0.0 };
        let tag = if sampled > 0 && !collection(column, 0).is_empty() { 56.0 } else { 0.0 };
        let content = match &column.values {
            Values::Numbers(numbers) => {
                sign + numbers[..sampled].iter().copied().map(number_width).fold(30.0, f64::max)
            }
            Values::Text(_) => {
                tag + (0..sampled).map(|row| text_width(&display(table, column, row))).fold(0.0, f64::max)
            }
        };
        let heading = text_width(&glossary.heading(&table.name, &column.name)) + 6.0;
        (content.max(heading) + 20.0).min((0.45 * room).clamp(160.0, 480.0)).round()
    };
    let mut edges = vec![0.0];
    order.iter().for_each(|&column| edges.push(edges[edges.len() - 1] + width(&table.columns[column])));
    // The columns that fit share what is left of the room.
    let fitting = edges.partition_point(|&edge| edge <= room).saturating_sub(1);
    if (1..order.len()).contains(&fitting) {
        let spare = room - edges[fitting];
        edges
            .iter_mut()
            .enumerate()
            .for_each(|(index, edge)| *edge += (spare * index.min(fitting) as f64 / fitting as f64).floor());
    }
    edges
}

fn number_width(number: f64) -> f64 {
    match number.abs() {
        size if size >= 1e6 => 84.0,
        size if size < 1e3 && size.fract() == 0.0 => 40.0,
        _ => 60.0,
    }
}

fn text_width(text: &str) -> f64 {
    text.chars().take(60).map(|letter| if letter.is_ascii_uppercase() { 9.2 } else { 7.6 }).sum()
}

/// The columns after the first, which stays in place, that reach into `left..right`.
pub fn columns_in_view(edges: &[f64], left: f64, right: f64) -> Range<usize> {
    let first = edges.partition_point(|&edge| edge <= left).saturating_sub(1).max(1);
    first..edges.partition_point(|&edge| edge < right).min(edges.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table() -> Table {
        let table = Table::new("sets", "").text("set", ["TNFA_SIGNALING", "apoptosis", "P53_PATHWAY"]);
        table.numbers("p", [0.5, f64::NAN, 0.01]).text("leading_edge", ["TP53BP1", "", ""])
    }

    #[test]
    fn missing_values_come_last_either_way() {
        let order = |column, descending| sorted(&table(), Some(Sort { column, descending }));
        assert_eq!([order(1, false), order(1, true), order(0, false)], [[2, 0, 1], [0, 2, 1], [1, 2, 0]]);
    }

    #[test]
    fn a_search_finds_words_in_any_order_and_the_sets_of_a_gene() {
        assert_eq!(matching(&table(), &[0, 1, 2], "signal tnfa", &Found::default()), [0]);
        let found = Found { symbol: "TP53".into(), sets: vec!["apoptosis".into()] };
        assert_eq!(matching(&table(), &[2, 1, 0], "TP53", &found), [1]);
        assert_eq!(matching(&Table::new("", "").text("gene", ["TP53BP1", "TP53"]), &[0, 1], "7157", &found), [1]);
        assert_eq!(matching(&table(), &[2, 1, 0], " ", &Found::default()), [2, 1, 0]);
    }

    #[test]
    fn the_answer_is_shown_before_the_details() {
        assert_eq!(column_order(&table()), [0, 1, 2]);
        assert_eq!(column_order(&table().numbers("p_adjusted", [1.0; 3])), [0, 3, 1, 2]);
    }

    #[test]
    fn a_set_is_shown_by_its_readable_name_and_its_collection() {
        let table = Table::new("", "").text("set", ["HALLMARK_P53_PATHWAY", "my_set"]);
        let shown = |row| (display(&table, &table.columns[0], row), collection(&table.columns[0], row));
        assert_eq!([shown(0), shown(1)], [("p53 pathway".into(), "Hallmark"), ("my_set".into(), "")]);
    }

    #[test]
    fn no_column_is_cut_by_the_edge_of_the_frame() {
        for room in [200.0, 230.0, 260.0] {
            assert!(column_edges(&table(), &[0, 1, 2], &Glossary::default(), room).contains(&room), "{room}");
        }
    }

    #[test]
    fn a_p_at_its_floor_is_shown_as_a_bound() {
        let table = table().numbers("log2_error", [0.1, f64::NAN, f64::NAN]);
        assert_eq!([0, 1, 2].map(|row| display(&table, &table.columns[1], row)), ["0.5", "–", "< 0.01"]);
    }

    #[test]
    fn only_columns_in_view_are_drawn() {
        let edges = [0.0, 200.0, 300.0, 400.0, 500.0, 600.0];
        assert_eq!([columns_in_view(&edges, 0.0, 350.0), columns_in_view(&edges, 450.0, 900.0)], [1..3, 3..5]);
    }
}
