//! The tables of several comparisons, one beneath another.

use rustc_hash::FxHashMap;
use setwise_report::{Column, Table, Values};

/// One table for each name, with a first column `comparison`. A comparison that lacks a column has NA there.
pub(super) fn stacked<'l>(parts: impl Iterator<Item = (&'l str, Vec<Table>)>) -> Vec<Table> {
    let mut stacks: Vec<Table> = Vec::new();
    for (label, tables) in parts {
        for table in tables {
            let index = stacks.iter().position(|stack| stack.name == table.name).unwrap_or_else(|| {
                // What follows a colon names one comparison.
                let title = table.title.split(':').next().unwrap_or_default();
                stacks.push(Table::new(&table.name, title));
                stacks.len() - 1
            });
            append(&mut stacks[index], label, table);
        }
    }
    stacks
}

fn append(stack: &mut Table, label: &str, table: Table) {
    let before = stack.rows();
    let after = before + table.rows();
    let labels = Column { name: "comparison".into(), values: Values::Text(vec![Some(label.into()); table.rows()]) };
    let known: FxHashMap<String, usize> = stack.columns.iter().map(|column| column.name.clone()).zip(0..).collect();
    for Column { name, values } in [labels].into_iter().chain(table.columns) {
        let index = known.get(&name).copied().unwrap_or_else(|| {
            let empty =
                if matches!(values, Values::Text(_)) { Values::Text(Vec::new()) } else { Values::Numbers(Vec::new()) };
            stack.columns.push(Column { name, values: empty });
            stack.columns.len() - 1
        });
        fill(&mut stack.columns[index].values, before);
        match (&mut stack.columns[index].values, values) {
            (Values::Numbers(all), Values::Numbers(own)) => all.extend(own),
            (Values::Text(all), Values::Text(own)) => all.extend(own),
            _ => {}
        }
    }
    stack.columns.iter_mut().for_each(|column| fill(&mut column.values, after));
}

fn fill(values: &mut Values, rows: usize) {
    match values {
        Values::Numbers(numbers) => numbers.resize(rows, f64::NAN),
        Values::Text(texts) => texts.resize(rows, None),
    }
}
