//! The main tables of several runs, joined into one.

use rustc_hash::FxHashMap;
use setwise_report::{Cell, Report, Table, Values};

use crate::rows;

/// The columns that give a row's direction, the preferred first.
const EFFECTS: [&str; 4] = ["effect", "nes", "statistic", "z"];

/// A run's first table that tests sets or genes, or that scores a benchmark's variants, with the name of its key.
pub fn tested(report: &Report) -> Option<(&'static str, &Table)> {
    report.tables.iter().find_map(|table| {
        let is_about = |(key, value): &(&str, &str)| {
            matches!((table.values(key), table.values(value)), (Some(Values::Text(_)), Some(Values::Numbers(_))))
        };
        let (key, _) = [("set", "p"), ("gene", "p"), ("variant", "auc")].into_iter().find(is_about)?;
        ["sample", "other"].iter().all(|name| table.values(name).is_none()).then_some((key, table))
    })
}

fn number(table: &Table, column: &str, row: Option<usize>) -> f64 {
    match table.values(column).zip(row).map(|(values, row)| values.cell(row)) {
        Some(Cell::Number(number)) => number,
        _ => f64::NAN,
    }
}

/// The effect; where a table gives only a direction, 1 or -1.
fn effect(table: &Table, row: Option<usize>) -> f64 {
    if let Some(column) = EFFECTS.into_iter().find(|&column| table.values(column).is_some()) {
        return number(table, column, row);
    }
    match row.and_then(|row| rows::text(table, "direction", row).or(rows::text(table, "list", row))) {
        Some("down") => -1.0,
        Some("up") => 1.0,
        _ => f64::NAN,
    }
}

/// A row for everything that any run tested, the smallest p first, with each run's columns under its label. Runs that
/// test another kind of thing than the first are left out; `None` if fewer than two remain.
pub fn join(runs: &[(String, &Report)]) -> Option<Table> {
    let runs: Vec<_> = runs.iter().filter_map(|(label, report)| Some((label, tested(report)?))).collect();
    let key = runs.first()?.1.0;
    let runs: Vec<(&String, &Table)> = runs.iter().filter(|run| run.1.0 == key).map(|run| (run.0, run.1.1)).collect();
    let mut indices: FxHashMap<&str, Vec<Option<usize>>> = FxHashMap::default();
    for (run, (_, table)) in runs.iter().enumerate() {
        for (name, row) in (0..table.rows()).filter_map(|row| Some((rows::text(table, key, row)?, row))) {
            // A set that was tested against several lists is shown by its best.
            let index = &mut indices.entry(name).or_insert_with(|| vec![None; runs.len()])[run];
            if index.is_none() || number(table, "p", Some(row)) < number(table, "p", *index) {
                *index = Some(row);
            }
        }
    }
    let least =
        |rows: &[Option<usize>]| runs.iter().zip(rows).map(|(run, &row)| number(run.1, "p", row)).fold(2.0, f64::min);
    let found: Vec<_> = indices.into_iter().map(|(name, rows)| (least(&rows), name, rows)).collect();
    let order = rows::order_by(found.len(), &|a, b| found[a].0.total_cmp(&found[b].0).then(found[a].1.cmp(found[b].1)));
    let joined: Vec<_> = order.into_iter().map(|index| &found[index]).collect();

    let mut all = Table::new("side_by_side", "Every run side by side").text(key, joined.iter().map(|row| row.1));
    for (run, (label, table)) in runs.iter().enumerate() {
        let rows = || joined.iter().map(|row| row.2[run]);
        if table.values("verdict").is_some() {
            all = all.optional_text(&format!("{label}: verdict"), rows().map(|row| rows::text(table, "verdict", row?)));
        }
        if key != "variant" {
            all = all.numbers(&format!("{label}: effect"), rows().map(|row| effect(table, row)));
        }
        for column in if key == "variant" { &["auc", "lower", "upper"][..] } else { &["p", "p_adjusted"] } {
            all = all.numbers(&format!("{label}: {column}"), rows().map(|row| number(table, column, row)));
        }
    }
    (runs.len() > 1).then_some(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_joined_by_name_with_the_best_first() {
        let report = |table| Report { tables: vec![table], ..Report::default() };
        let first =
            report(Table::new("sets", "").text("set", ["A", "B"]).numbers("nes", [1.5, -2.0]).numbers("p", [0.2, 0.3]));
        let second = report(Table::new("sets", "").text("set", ["B"]).text("direction", ["down"]).numbers("p", [0.01]));
        let joined = join(&[("x".into(), &first), ("y".into(), &second)]).unwrap().to_tsv();
        assert_eq!(
            joined.lines().skip(1).collect::<Vec<_>>(),
            ["B\t-2\t0.3\tNA\t-1\t0.01\tNA", "A\t1.5\t0.2\tNA\tNA\tNA\tNA"]
        );
        assert_eq!(join(&[("x".into(), &first), ("y".into(), &Report::default())]), None);
    }

    #[test]
    fn benchmarks_are_joined_by_variant() {
        let areas = |auc| {
            let table = Table::new("auc", "").text("variant", ["a"]).numbers("auc", [auc]);
            Report { tables: vec![table.numbers("lower", [0.5]).numbers("upper", [1.0])], ..Report::default() }
        };
        let joined = join(&[("x".into(), &areas(0.7)), ("y".into(), &areas(0.9))]).unwrap().to_tsv();
        assert!(joined.starts_with("variant\tx: auc\tx: lower") && joined.ends_with("a\t0.7\t0.5\t1\t0.9\t0.5\t1\n"));
    }
}
