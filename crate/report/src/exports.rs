//! Result tables in the formats that other programs read, and the command that repeats a run.

use std::collections::BTreeSet;

use crate::{Cell, Report, Table, Values, tsv::push_row};

/// The tables that are matrices with a column for each sample.
const MATRICES: [&str; 3] = ["scores", "second_scores", "expression"];

/// A file that can be made from one table.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// The table.
    pub table: &'a Table,
    /// The format.
    pub format: Format,
}

/// The formats of GSEA desktop and of Cytoscape's EnrichmentMap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A matrix, as GCT 1.2.
    Gct,
    /// Genes by falling score.
    Rnk,
    /// Each set's leading edge, or its genes that are in the list.
    Gmt,
    /// EnrichmentMap's generic results file.
    EnrichmentMap,
}

impl Report {
    /// The files that its tables allow.
    pub fn exports(&self) -> Vec<Export<'_>> {
        self.tables.iter().flat_map(Table::exports).collect()
    }
}

impl Table {
    /// The files that its columns allow.
    pub fn exports(&self) -> Vec<Export<'_>> {
        let key = self.columns.first().map_or("", |column| &column.name);
        let numeric = self.columns.iter().skip(1).all(|column| matches!(column.values, Values::Numbers(_)));
        let matrix = MATRICES.contains(&self.name.as_str());
        let sets = !matrix && self.name == "sets" && self.values("set").is_some();
        let formats = [
            (Format::Gct, matrix && numeric && self.columns.len() > 1),
            (Format::Rnk, !matrix && key == "gene" && self.scores().is_some()),
            (Format::Gmt, sets && self.members().is_some()),
            (Format::EnrichmentMap, sets && self.first_numbers(&["p"]).and(self.adjusted()).is_some()),
        ];
        formats.into_iter().filter(|(_, allowed)| *allowed).map(|(format, _)| Export { table: self, format }).collect()
    }

    fn first_numbers(&self, names: &[&str]) -> Option<&[f64]> {
        names
            .iter()
            .find_map(|name| if let Values::Numbers(numbers) = self.values(name)? { Some(&numbers[..]) } else { None })
    }

    fn scores(&self) -> Option<&[f64]> {
        self.first_numbers(&["score", "statistic"])
    }

    fn adjusted(&self) -> Option<&[f64]> {
        self.first_numbers(&["p_adjusted"])
    }

    fn members(&self) -> Option<&Values> {
        ["leading_edge", "genes"]
            .iter()
            .find_map(|name| self.values(name).filter(|values| matches!(values, Values::Text(_))))
    }

    fn word(&self, column: &str, row: usize) -> &str {
        self.values(column).map_or("", |values| word(values, row))
    }

    /// Whether a set's row reports a fall.
    fn is_down(&self, row: usize) -> bool {
        let signed = self.first_numbers(&["effect", "nes", "statistic"]).is_some_and(|effects| effects[row] < 0.0);
        signed || self.word("direction", row) == "down" || self.word("list", row) == "down"
    }
}

fn word(values: &Values, row: usize) -> &str {
    if let Cell::Text(text) = values.cell(row) { text } else { "" }
}

impl Export<'_> {
    /// A name for the file.
    pub fn file_name(&self) -> String {
        let ending = match self.format {
            Format::Gct => "gct",
            Format::Rnk => "rnk",
            Format::Gmt => "gmt",
            Format::EnrichmentMap => "enrichmentmap.txt",
        };
        format!("{}.{ending}", self.table.name)
    }

    /// What it is, for a menu.
    pub fn label(&self) -> &'static str {
        match self.format {
            Format::Gct => "Matrix (GCT)",
            Format::Rnk => "Ranked genes (RNK)",
            Format::Gmt if self.table.values("leading_edge").is_some() => "Leading edges (GMT)",
            Format::Gmt => "Genes found in each set (GMT)",
            Format::EnrichmentMap => "Results for EnrichmentMap",
        }
    }

    /// The file's content.
    pub fn bytes(&self) -> Vec<u8> {
        let mut text = String::new();
        let mut write = |cells: &[Cell]| push_row(&mut text, cells.iter().copied());
        match self.format {
            Format::Gct => gct(self.table, &mut write),
            Format::Rnk => rnk(self.table, &mut write),
            Format::Gmt => gmt(self.table, &mut write),
            Format::EnrichmentMap => enrichment_map(self.table, &mut write),
        }
        text.into_bytes()
    }
}

type Write<'a> = &'a mut dyn FnMut(&[Cell]);

fn gct(table: &Table, write: Write) {
    let Some((key, samples)) = table.columns.split_first() else { return };
    write(&[Cell::Text("#1.2")]);
    write(&[table.rows(), samples.len()].map(|count| Cell::Number(count as f64)));
    let names = ["Name", "Description"].into_iter().chain(samples.iter().map(|sample| sample.name.as_str()));
    write(&names.map(Cell::Text).collect::<Vec<_>>());
    for row in 0..table.rows() {
        // GCT leaves a missing value blank.
        let values = samples.iter().map(|sample| sample.values.cell(row));
        let values = values.map(|cell| if cell == Cell::Missing { Cell::Text("") } else { cell });
        write(&[key.values.cell(row), Cell::Text("na")].into_iter().chain(values).collect::<Vec<_>>());
    }
}

fn rnk(table: &Table, write: Write) {
    let scores = table.scores().unwrap_or_default();
    for row in rows_by(scores, -1.0) {
        write(&[table.columns[0].values.cell(row), Cell::Number(scores[row])]);
    }
}

fn gmt(table: &Table, write: Write) {
    let Some(members) = table.members() else { return };
    for row in (0..table.rows()).filter(|&row| !word(members, row).is_empty()) {
        // A set that was tested against several lists has a line for each.
        let name = match table.word("list", row) {
            "" => table.word("set", row).to_owned(),
            list => format!("{}_{list}", table.word("set", row)),
        };
        write(
            &[name.as_str(), "na"].into_iter().chain(word(members, row).split(',')).map(Cell::Text).collect::<Vec<_>>(),
        );
    }
}

/// Each set appears once, with its least p.
fn enrichment_map(table: &Table, write: Write) {
    let (p, adjusted) = (table.first_numbers(&["p"]).unwrap_or_default(), table.adjusted().unwrap_or_default());
    let columns = 5 + usize::from(table.members().is_some());
    write(&["GO.ID", "Description", "p.Val", "FDR", "Phenotype", "Genes"].map(Cell::Text)[..columns]);
    let mut seen = BTreeSet::new();
    for row in rows_by(p, 1.0).into_iter().filter(|&row| !adjusted[row].is_nan()) {
        let (set, sign) = (table.word("set", row), if table.is_down(row) { "-1" } else { "+1" });
        let genes = Cell::Text(table.members().map_or("", |members| word(members, row)));
        let cells = [
            Cell::Text(set),
            Cell::Text(set),
            Cell::Number(p[row]),
            Cell::Number(adjusted[row]),
            Cell::Text(sign),
            genes,
        ];
        if seen.insert(set) {
            write(&cells[..columns]);
        }
    }
}

/// The rows that have a value, in rising order of that value times `sign`.
fn rows_by(values: &[f64], sign: f64) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
    rows.sort_unstable_by(|&a, &b| (sign * values[a]).total_cmp(&(sign * values[b])).then(a.cmp(&b)));
    rows
}

/// The command that runs the recipe in this file and writes to this folder, quoted for a POSIX shell.
pub fn command_line(recipe: &str, out: &str) -> String {
    let quoted = |path: &str| {
        let path = format!("{}{}", if path.starts_with('-') { "./" } else { "" }, path.replace('\0', ""));
        shlex::try_quote(&path).expect("only a NUL cannot be quoted").into_owned()
    };
    format!("setwise run {} --out {}", quoted(recipe), quoted(out))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(table: &Table) -> Vec<(String, String)> {
        table.exports().iter().map(|export| (export.file_name(), String::from_utf8(export.bytes()).unwrap())).collect()
    }

    #[test]
    fn a_matrix_is_a_gct_whatever_its_samples_are_called() {
        let table = Table::new("expression", "").text("gene", ["A"]).numbers("score", [0.5]).numbers("p", [f64::NAN]);
        assert_eq!(
            files(&table),
            [("expression.gct".into(), "#1.2\n1\t2\nName\tDescription\tscore\tp\nA\tna\t0.5\t\n".into())]
        );
    }

    #[test]
    fn genes_are_ranked_by_their_statistic() {
        let table = Table::new("genes", "").text("gene", ["A", "B", "=C"]).numbers("statistic", [-2.0, f64::NAN, 1.5]);
        assert_eq!(files(&table), [("genes.rnk".into(), "'=C\t1.5\nA\t-2\n".into())]);
    }

    #[test]
    fn a_set_tested_on_two_lists_is_mapped_once() {
        let table = Table::new("sets", "").text("list", ["up", "down"]).text("set", ["S", "S"]);
        let table = table.numbers("p", [0.5, 0.01]).numbers("p_adjusted", [1.0, 0.02]).text("genes", ["", "A,B"]);
        let map = "GO.ID\tDescription\tp.Val\tFDR\tPhenotype\tGenes\nS\tS\t0.01\t0.02\t-1\tA,B\n";
        assert_eq!(
            files(&table),
            [("sets.gmt".into(), "S_down\tna\tA\tB\n".into()), ("sets.enrichmentmap.txt".into(), map.into())]
        );
    }

    #[test]
    fn a_shell_reads_the_command_back_as_it_was_meant() {
        let words = shlex::split(&command_line("it's $(here).json", "-out")).unwrap();
        assert_eq!(words, ["setwise", "run", "it's $(here).json", "--out", "./-out"]);
    }
}
