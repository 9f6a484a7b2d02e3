//! What the head of a GEO series matrix says about its samples.

use setwise_report::Notes;

use crate::table::Row;

/// The properties of the samples, each as a name and a row of `width` cells, of which the first is not a sample's.
///
/// A sample may give one key several times, and on a two-colour array it gives one for each channel. Each value gets a
/// property of its own: `group`, `group (2)`, `group (ch2)`.
pub(super) fn properties(rows: &[Row], width: usize, notes: &mut Notes) -> Vec<(String, Row)> {
    const FIELDS: [(&str, &str); 4] = [
        ("source", "!Sample_source_name_ch1"),
        ("source (ch2)", "!Sample_source_name_ch2"),
        ("title", "!Sample_title"),
        ("accession", "!Sample_geo_accession"),
    ];
    let mut properties = Vec::new();
    for row in rows.iter().filter(|row| row.cell(0).starts_with("!Sample_characteristics")) {
        let channel = if row.cell(0).ends_with("ch2") { " (ch2)" } else { "" };
        for (column, cell) in row.cells.iter().enumerate().take(width).skip(1).filter(|(_, cell)| !cell.is_empty()) {
            let (key, value) = cell.split_once(':').unwrap_or(("characteristics", cell));
            record(&mut properties, &format!("{}{channel}", key.trim()), column, value.trim(), width);
        }
    }
    if properties.iter().any(|(name, _)| name.ends_with("(ch2)")) {
        notes.info("The series has two channels. The properties of the second have (ch2) after their names.");
    }
    for (name, label) in FIELDS {
        let Some(row) = rows.iter().find(|row| [label, label.trim_end_matches("_ch1")].contains(&row.cell(0))) else {
            continue;
        };
        (1..width).for_each(|column| record(&mut properties, name, column, row.cell(column), width));
    }
    properties
}

/// Puts a value in the first property of this name, in any letter case, that the sample has not filled.
fn record(properties: &mut Vec<(String, Row)>, key: &str, column: usize, value: &str, width: usize) {
    let is_numbered = |name: &str| {
        name.strip_suffix(')')
            .and_then(|name| name.rsplit_once(" ("))
            .is_some_and(|(start, number)| start.eq_ignore_ascii_case(key) && number.parse::<u32>().is_ok())
    };
    let mut copies = 0;
    for (_, row) in properties.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case(key) || is_numbered(name)) {
        if row.cells[column].is_empty() {
            row.cells[column] = value.into();
            return;
        }
        copies += 1;
    }
    let mut cells = vec![String::new(); width];
    cells[column] = value.into();
    let name = if copies == 0 { key.into() } else { format!("{key} ({})", copies + 1) };
    properties.push((name, Row { line: 0, cells }));
}
