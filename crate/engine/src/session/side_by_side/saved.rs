//! The migration of a comparison that a project file holds only as a joined table, with headers such as `RUN: p`.

use setwise_report::Table;

use super::{BY_RUN, stacked, table_of};
use crate::run::calls::{Calls, USUAL_FDR, numbers, texts};

/// The stacked table that `joined` stands for.
pub(super) fn stacked_from(joined: &Table) -> Option<Table> {
    let key = &joined.columns.first()?.name;
    let first_column = if key == "variant" { ": auc" } else { ": p" };
    let labels = joined.columns.iter().filter_map(|column| column.name.strip_suffix(first_column));
    stacked(labels.map(|label| (label, vec![run(joined, key, label)]))).pop()
}

fn run(joined: &Table, key: &str, label: &str) -> Table {
    let column = |name: &str| numbers(joined, &format!("{label}: {name}"));
    if key == "variant" {
        let variants = Table::new(BY_RUN, "").text(key, texts(joined, key));
        return ["auc", "lower", "upper"].iter().fold(variants, |table, name| table.numbers(name, column(name)));
    }
    let effects = column("effect");
    let p_adjusted = column("p_adjusted");
    let verdicts = texts(joined, &format!("{label}: verdict"));
    let is_called = |(verdict, &p): (&String, &f64)| verdict == "supported" || (verdict.is_empty() && p <= USUAL_FDR);
    table_of(&Calls {
        noun: if key == "gene" { "gene" } else { "set" },
        names: texts(joined, key),
        // The unit was not saved, so each run is scaled by itself.
        effects: effects.iter().any(|effect| !effect.is_nan()).then(|| (format!("Effect in {label}"), effects)),
        p: column("p"),
        is_called: verdicts.iter().zip(&p_adjusted).map(is_called).collect(),
        p_adjusted,
    })
}
