//! Tables as tab-separated text.

use std::ops::Range;

use crate::{Cell, Table};

impl Table {
    /// UTF-8 with one header row, `NA` for a missing value, and numbers that read back exactly.
    pub fn to_tsv(&self) -> String {
        self.tsv_lines(0..self.rows() + 1)
    }

    /// Some lines of [`Table::to_tsv`], the header being line 0, so that a large table can be written in pieces.
    pub fn tsv_lines(&self, lines: Range<usize>) -> String {
        let mut text = String::new();
        for line in lines {
            let row = line.checked_sub(1);
            push_row(
                &mut text,
                self.columns.iter().map(|column| row.map_or(Cell::Text(&column.name), |row| column.values.cell(row))),
            );
        }
        text
    }
}

pub(crate) fn push_row<'a>(line: &mut String, cells: impl Iterator<Item = Cell<'a>>) {
    let mut digits = ryu_js::Buffer::new();
    for cell in cells {
        match cell {
            Cell::Missing => line.push_str("NA"),
            Cell::Number(f64::INFINITY) => line.push_str("Inf"),
            Cell::Number(f64::NEG_INFINITY) => line.push_str("-Inf"),
            Cell::Number(number) => line.push_str(digits.format_finite(number)),
            Cell::Text(text) => push_text(line, text),
        }
        line.push('\t');
    }
    line.pop();
    line.push('\n');
}

fn push_text(line: &mut String, text: &str) {
    let guard = if runs_as_formula(text) { "'" } else { "" };
    if text.contains(['\t', '\n', '\r', '"']) {
        line.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
    } else {
        line.extend([guard, text]);
    }
}

/// Whether a spreadsheet would evaluate this text. A name such as `+Dox` or `-1h` can call nothing and refers to no
/// other sheet or program, so it stays as it is and still joins with the user's own tables.
fn runs_as_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('=') || (text.starts_with(['+', '-', '@']) && text[1..].contains(['(', '|', '!', '+', '*']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_trip_and_missing_values_are_na() {
        let table = Table::new("t", "").text("set", ["a", "b", "c"]).numbers("p", [0.1 + 0.2, f64::NAN, 1e-300]);
        assert_eq!(
            table.counts("size", [3, 40, 500]).to_tsv(),
            "set\tp\tsize\na\t0.30000000000000004\t3\nb\tNA\t40\nc\t1e-300\t500\n"
        );
    }

    #[test]
    fn names_stay_text() {
        let table = Table::new("t", "").text("set", ["=1+1", "@SUM(A1)", "+Dox", "a\tb \"c\""]);
        assert_eq!(table.to_tsv(), "set\n'=1+1\n'@SUM(A1)\n+Dox\n\"a\tb \"\"c\"\"\"\n");
    }
}
