//! Result tables in the report: the top of each to read, and the whole to save unless it is very large.

use setwise_figures::escaped;
use setwise_report::{
    Cell, Column, Table, Values,
    words::{count, grouped, rounded},
};

const MOST_ROWS: usize = 50;
const MOST_COLUMNS: usize = 14;
const LONGEST_TEXT: usize = 120;
/// The most cells in a table that is embedded whole.
const MOST_EMBEDDED: usize = 250_000;

pub(super) fn table(table: &Table) -> String {
    let (rows, columns) = (table.rows().min(MOST_ROWS), &table.columns[..table.columns.len().min(MOST_COLUMNS)]);
    let mut html = format!("<h3>{}</h3>\n<p class=\"extent\">{}</p>\n", escaped(&table.title), extent(table));
    html += "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>";
    html.extend(columns.iter().map(|column| format!("<th{}>{}", class(column), escaped(&column.name))));
    html += "</thead>\n";
    for row in 0..rows {
        html += "<tr>";
        html.extend(columns.iter().map(|column| format!("<td{}>{}", class(column), content(column.values.cell(row)))));
        html += "\n";
    }
    html + "</table></div>\n"
}

/// What is shown, and where the rest is.
fn extent(table: &Table) -> String {
    let (rows, columns, file) = (table.rows(), table.columns.len(), format!("{}.tsv", table.name));
    let mut text =
        if rows > MOST_ROWS { format!("The first {MOST_ROWS} of {} rows", grouped(rows)) } else { count(rows, "row") };
    if columns > MOST_COLUMNS {
        text += &format!(", and the first {MOST_COLUMNS} of {} columns", grouped(columns));
    }
    if rows.saturating_mul(columns) > MOST_EMBEDDED {
        return format!("{text}. The whole table, {}, is too large to include here.", escaped(&file));
    }
    format!("{text}. In full: {}.", super::download(&file, "text/tab-separated-values", &table.to_tsv()))
}

fn class(column: &Column) -> &'static str {
    if matches!(column.values, Values::Numbers(_)) { " class=\"number\"" } else { "" }
}

fn content(cell: Cell) -> String {
    match cell {
        Cell::Missing => "NA".into(),
        Cell::Number(number) => rounded(number),
        Cell::Text(text) => {
            // A list of genes is cut sooner than a name, and after a whole gene.
            let longest = if text.contains(',') { LONGEST_TEXT / 3 } else { LONGEST_TEXT };
            let Some((end, _)) = text.char_indices().nth(longest) else { return escaped(text) };
            escaped(&text[..text[..end].rfind(',').map_or(end, |comma| comma + 1)]) + "…"
        }
    }
}
