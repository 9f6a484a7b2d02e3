//! Several runs side by side. Their results are stacked in one table, from which the joined table and the figures are made.

mod areas;
mod saved;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use setwise_report::{
    Error, Result, Scope, Table,
    figure::{Chart, Figure, Layer, Names},
    words::{count, grouped, rounded},
};
use setwise_stats::{describe, rank};

use super::stack::stacked;
use crate::{
    plots::{grid, minus_log10},
    run::{
        calls::{Calls, numbers, texts},
        outcome::Outcome,
        picker::Picker,
    },
};

/// The name of the stacked table.
const BY_RUN: &str = "by_run";
const LABELLED: usize = 6;

type Runs = Vec<(String, Calls)>;

impl Outcome {
    /// The results that [`side_by_side`] takes.
    pub fn comparable(&self) -> Result<Table> {
        let of_benchmark = || self.report.table("auc").map(|table| Table { name: BY_RUN.into(), ..table.clone() });
        self.calls.as_ref().map(table_of).or_else(of_benchmark).ok_or_else(|| {
            let cause = "One of these runs does not test each set or gene once, so it cannot be compared with another.";
            Error::new(cause, "Compare runs that each make one comparison.")
        })
    }
}

fn table_of(calls: &Calls) -> Table {
    let rows = calls.names.len();
    Table::new(BY_RUN, "The results of each run")
        .text(calls.noun, &calls.names)
        .numbers("effect", calls.effects.as_ref().map_or_else(|| vec![f64::NAN; rows], |effects| effects.1.clone()))
        .numbers("p", calls.p.clone())
        .numbers("p_adjusted", calls.p_adjusted.clone())
        .text("finding", calls.is_called.iter().map(|&is_called| if is_called { "yes" } else { "no" }))
        .optional_text("effect_unit", vec![calls.effects.as_ref().map(|effects| &effects.0); rows])
}

/// Joins labelled runs, each as [`Outcome::comparable`] gives it.
pub fn side_by_side(runs: Vec<(String, Table)>) -> Result<Outcome> {
    let key = |run: &(String, Table)| run.1.columns.first().map(|column| column.name.clone());
    if runs.len() < 2 || runs.iter().any(|run| key(run) != key(&runs[0])) {
        return Err(Error::new("These runs test different things.", "Compare sets with sets, or genes with genes."));
    }
    let (labels, tables): (Vec<String>, Vec<Table>) = runs.into_iter().unzip();
    side_by_side_again(&stacked(labels.iter().map(String::as_str).zip(tables.into_iter().map(|table| vec![table]))))
}

/// The outcome of [`side_by_side`], from its tables.
pub fn side_by_side_again(tables: &[Table]) -> Result<Outcome> {
    let by_run = tables.iter().find(|table| table.name == BY_RUN).cloned();
    let by_run = by_run.or_else(|| saved::stacked_from(tables.first()?));
    let by_run = by_run.ok_or_else(|| Error::new("The runs have no results to compare.", "Compare other runs."))?;
    let parts = split(&by_run);
    let mut outcome = if by_run.values("auc").is_some() { areas::outcome(parts) } else { of_tests(&parts) };
    outcome.report.title = "Side by side".into();
    outcome.table(by_run);
    Ok(outcome)
}

/// Each run's label and rows.
fn split(by_run: &Table) -> Vec<(String, Table)> {
    let labels = texts(by_run, "comparison");
    let rows: Vec<usize> = (0..labels.len()).collect();
    rows.chunk_by(|&a, &b| labels[a] == labels[b]).map(|rows| (labels[rows[0]].clone(), by_run.select(rows))).collect()
}

fn calls_of(table: &Table) -> Calls {
    let noun = if table.values("gene").is_some() { "gene" } else { "set" };
    let unit = texts(table, "effect_unit").into_iter().find(|unit| !unit.is_empty());
    Calls {
        noun,
        names: texts(table, noun),
        effects: unit.map(|unit| (unit, numbers(table, "effect"))),
        p: numbers(table, "p"),
        p_adjusted: numbers(table, "p_adjusted"),
        is_called: texts(table, "finding").iter().map(|finding| finding == "yes").collect(),
    }
}

fn of_tests(parts: &[(String, Table)]) -> Outcome {
    let runs: Rc<Runs> = Rc::new(parts.iter().map(|(label, table)| (label.clone(), calls_of(table))).collect());
    if runs.len() < 2 {
        return Outcome::new("Fewer than two of the runs tested anything.");
    }
    let aligned = Rc::new(Aligned::new(runs));
    let mut outcome = Outcome::new(aligned.summary());
    outcome.table(aligned.table());
    outcome.figure(("evidence", "Side by side", Scope::Overview), &aligned, |aligned, picker| {
        let parts: Vec<_> = aligned.runs.iter().map(|(label, calls)| (&**label, calls)).collect();
        grid::figure("Findings of each run", &parts, picker)
    });
    outcome.figure(("agreement", "One against another", Scope::Overview), &aligned, |aligned, picker| {
        aligned.scatter(picker)
    });
    outcome
}

/// All that any run tested, by its smallest p.
struct Aligned {
    runs: Rc<Runs>,
    names: Vec<String>,
    /// For each run, the row that it has for each name.
    rows: Vec<Vec<Option<usize>>>,
}

impl Aligned {
    fn new(runs: Rc<Runs>) -> Self {
        let mut least: FxHashMap<&String, f64> = FxHashMap::default();
        for (name, &p) in runs.iter().flat_map(|(_, calls)| calls.names.iter().zip(&calls.p)) {
            let known = least.entry(name).or_insert(f64::INFINITY);
            *known = known.min(p);
        }
        let mut names: Vec<String> = least.keys().map(|&name| name.clone()).collect();
        names.sort_by(|a, b| least[a].total_cmp(&least[b]).then_with(|| a.cmp(b)));
        let rows_of = |(_, calls): &(String, Calls)| {
            let rows: FxHashMap<&String, usize> = calls.names.iter().zip(0..).collect();
            names.iter().map(|name| rows.get(name).copied()).collect()
        };
        let rows = runs.iter().map(rows_of).collect();
        Self { runs, names, rows }
    }

    fn noun(&self) -> &'static str {
        self.runs[0].1.noun
    }

    /// One of a run's columns, for every name.
    fn column(&self, run: usize, values: &[f64]) -> Vec<f64> {
        self.rows[run].iter().map(|row| row.map_or(f64::NAN, |row| values[row])).collect()
    }

    fn summary(&self) -> String {
        let finding_runs = |name: usize| {
            let found = self.runs.iter().zip(&self.rows);
            found.filter(|((_, calls), rows)| rows[name].is_some_and(|row| calls.is_called[row])).count()
        };
        let found: Vec<usize> = (0..self.names.len()).map(finding_runs).filter(|&runs| runs > 0).collect();
        let shared = found.iter().filter(|&&runs| runs == self.runs.len()).count();
        format!(
            "Every run finds {} of the {}. Another {} found by only some of the runs.",
            grouped(shared),
            count(self.names.len(), self.noun()),
            if found.len() - shared == 1 { "one is".into() } else { format!("{} are", grouped(found.len() - shared)) }
        )
    }

    fn table(&self) -> Table {
        let mut table = Table::new("side_by_side", "Every run side by side").text(self.noun(), &self.names);
        for (run, (label, calls)) in self.runs.iter().enumerate() {
            let finding = |row: &Option<usize>| row.map(|row| if calls.is_called[row] { "yes" } else { "no" });
            table = table.optional_text(&format!("{label}: finding"), self.rows[run].iter().map(finding));
            if let Some((unit, effects)) = &calls.effects {
                table = table.numbers(&format!("{label}: {unit}"), self.column(run, effects));
            }
            table = table.numbers(&format!("{label}: adjusted p"), self.column(run, &calls.p_adjusted));
        }
        table
    }

    fn scatter(&self, picker: &mut Picker) -> Figure {
        let title = "One run against another";
        let labels: Vec<&String> = self.runs.iter().map(|run| &run.0).collect();
        let chosen = [picker.choice("x", "Across", &labels, 0), picker.choice("y", "Up", &labels, 1)];
        let is_signed = chosen.iter().all(|&run| self.runs[run].1.effects.is_some());
        let [x, y] = chosen.map(|run| self.column(run, &evidence(&self.runs[run].1, is_signed)));
        let (shared_x, shared_y) = describe::paired(&x, &y);
        if shared_x.is_empty() {
            return Figure::empty(title, format!("No {} was tested in both runs.", self.noun()));
        }
        let nearness: Vec<f64> = x.iter().zip(&y).map(|(x, y)| -(x.abs() + y.abs()).max(0.0)).collect();
        let points = Layer::points(x, y)
            .names(Names::choosing(self.noun(), &self.names))
            .named(rank::order(&nearness).into_iter().take(LABELLED));
        let [x_label, y_label] =
            chosen.map(|run| format!("{}: {}−log10 p", labels[run], if is_signed { "signed " } else { "" }));
        let chart = Chart::new(x_label.as_str(), y_label.as_str())
            .layers([Layer::horizontal(0.0), Layer::vertical(0.0), Layer::diagonal().dashed(), points])
            .note(format!("Spearman's correlation {}", rounded(describe::spearman(&shared_x, &shared_y))));
        let caption = format!(
            "Each point is one of the {} tested in both runs. Those on the dashed line have the same p in both.",
            count(shared_x.len(), self.noun())
        );
        Figure::new(title, caption, chart)
    }
}

/// Each -log10 p, with the sign of its effect if `is_signed`. A p of 0 is drawn at the smallest number there is.
fn evidence(calls: &Calls, is_signed: bool) -> Vec<f64> {
    let effects = calls.effects.as_ref().filter(|_| is_signed);
    let sign = |row: usize| if effects.is_some_and(|effects| effects.1[row] < 0.0) { -1.0 } else { 1.0 };
    let height = |p: f64| minus_log10(if p == 0.0 { f64::MIN_POSITIVE } else { p });
    calls.p.iter().enumerate().map(|(row, &p)| sign(row) * height(p)).collect()
}
