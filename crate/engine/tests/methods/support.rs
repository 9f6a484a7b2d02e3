//! A host that lives in memory, and the checks that every method must pass.
#![allow(dead_code)]

#[path = "../../../figures/tests/drawing/checks.rs"]
mod checks;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fmt::Write,
    fs,
    path::Path,
    rc::Rc,
};

use serde_json::Value;
use setwise_data::Source;
use setwise_engine::{
    Executor, Host, LocalFuture, Outcome, Progress, Recipe, Session,
    exec::{Loader, Pool, Threads, Work},
};
use setwise_figures::{Style, layout};
use setwise_report::{ControlKind, Error, Glossary, Result, Settings, Table, Values, figure::Figure};

/// Files by name. A name that was not added is looked for in `tests/fixtures/inputs`, which holds `expression.tsv`,
/// `gapped.tsv`, `counts.tsv`, `samples.tsv` (group, litter, batch, age) and `sets.gmt` (UP, DOWN, RANDOM_1..8).
#[derive(Default)]
pub struct Lab {
    files: BTreeMap<String, Vec<u8>>,
    pub session: Session,
    /// The stages begun so far.
    pub stages: RefCell<Vec<String>>,
    /// Cancels the run once so many more reports of progress have come.
    pub cancel_after: Cell<Option<usize>>,
    pub memory_limit: Option<u64>,
}

impl Lab {
    /// Adds or replaces a file.
    pub fn with(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name.into(), content.into());
        self
    }

    /// The bytes of a file that was added.
    pub fn content(&self, name: &str) -> &[u8] {
        &self.files[name]
    }

    /// Adds a matrix whose rows are G001.. and whose columns are S01.., as in the fixtures.
    pub fn with_matrix(
        self,
        name: &str,
        genes: usize,
        samples: usize,
        mut value: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut text = String::from("gene");
        (1..=samples).for_each(|sample| write!(text, "\tS{sample:02}").unwrap());
        for gene in 0..genes {
            write!(text, "\nG{:03}", gene + 1).unwrap();
            (0..samples).for_each(|sample| write!(text, "\t{}", value(gene, sample)).unwrap());
        }
        self.with(name, text)
    }

    /// Runs a recipe on this thread, keeping what can be kept for the next.
    pub fn try_run(&self, recipe: &Value) -> Result<Rc<Outcome>> {
        self.run_on(&self.session, Executor::Serial, recipe)
    }

    #[track_caller]
    pub fn run(&self, recipe: &Value) -> Rc<Outcome> {
        self.try_run(recipe).unwrap()
    }

    /// Asserts that the recipe is refused with a message that holds each of `words`.
    #[track_caller]
    pub fn assert_refuses(&self, recipe: &Value, words: &[&str]) {
        let message = self.try_run(recipe).err().expect("the recipe was not refused").to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }

    /// Runs a recipe, and asserts what holds of every analysis: each executor gives the same report, the completed
    /// recipe gives the same tables, and no figure has clipped or overlapping text, even with a control at its far end.
    #[track_caller]
    pub fn check(&self, recipe: &Value) -> Rc<Outcome> {
        let outcome = self.run(recipe);
        let report = &outcome.report;
        let tables = |outcome: &Outcome| outcome.report.tables.iter().map(Table::to_tsv).collect::<Vec<_>>();
        let (threads, remote) = (Threads::new(3).unwrap(), Mailbox::default());
        for executor in [Executor::Threads(&threads), Executor::Remote(&remote)] {
            let other = self.run_on(&Session::default(), executor, recipe).unwrap();
            assert!(tables(&other) == tables(&outcome), "the tables depend on the executor");
            assert_eq!(other.report.notes, report.notes);
        }
        let completed = self.run(&serde_json::from_str(&report.recipe).unwrap());
        assert!(tables(&completed) == tables(&outcome), "the completed recipe gives other tables");
        assert!(
            report.summary.ends_with('.') && report.methods.ends_with('.'),
            "{}\n{}",
            report.summary,
            report.methods
        );
        assert_explained(&report.tables);
        for figure in &report.figures {
            let drawn = outcome.draw(&figure.name, &Settings::new()).unwrap();
            assert!(!drawn.figure.title.is_empty() && !drawn.figure.caption.is_empty(), "{}", figure.name);
            assert_legible(&drawn.figure, &figure.name);
            for control in drawn.controls {
                let far_end = match control.kind {
                    ControlKind::Choice(options) => options[options.len() - 1].clone(),
                    ControlKind::Choices(options) => options.join("\n"),
                    ControlKind::Number { max, .. } => max.to_string(),
                    ControlKind::Toggle => (control.value != "true").to_string(),
                    ControlKind::Order(groups) => groups[groups.len() - 1].clone(),
                    ControlKind::Colour(_) => continue,
                    ControlKind::Text => "G001 nothing".into(),
                };
                for value in [far_end, String::new()] {
                    let settings = Settings::from([(control.name.clone(), value)]);
                    let changed = outcome.draw(&figure.name, &settings).unwrap();
                    assert_legible(&changed.figure, &format!("{} with {settings:?}", figure.name));
                }
            }
        }
        outcome
    }

    fn run_on(&self, session: &Session, executor: Executor, recipe: &Value) -> Result<Rc<Outcome>> {
        pollster::block_on(session.run(&Bench { lab: self, executor }, Recipe::from_json(&recipe.to_string())?))
    }
}

#[track_caller]
fn assert_explained(tables: &[Table]) {
    let glossary = Glossary(include_str!("../../src/session/glossary.tsv").into());
    let columns = tables.iter().flat_map(|table| table.columns.iter().map(|column| (&table.name, &column.name)));
    let unknown: Vec<_> = columns.filter(|(table, column)| glossary.find(table, column).is_none()).collect();
    assert!(unknown.is_empty(), "src/session/glossary.tsv has no line for {unknown:?}");
}

/// Lays a figure out as wide as a journal's column, as the command line's default and as a large window.
#[track_caller]
fn assert_legible(figure: &Figure, name: &str) {
    for width in [340.0, 720.0, 1100.0] {
        let faults = checks::text_faults(&layout(figure, &Style { width, ..Style::default() }));
        assert!(faults.is_empty(), "{name} at a width of {width}: {faults:?}");
    }
}

struct Bench<'a> {
    lab: &'a Lab,
    executor: Executor<'a>,
}

impl Host for Bench<'_> {
    fn file(&self, name: &str) -> Result<Source> {
        let bytes = self.lab.files.get(name).cloned().or_else(|| fixture(&format!("inputs/{name}")).map(Into::into));
        Ok(Source::from_bytes(
            name,
            bytes.ok_or_else(|| Error::new("There is no such file.", "Add it.").in_file(name))?,
        ))
    }

    fn version(&self, name: &str) -> u64 {
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, self.lab.files.get(name))
    }

    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>> {
        Box::pin(std::future::ready(setwise_data::bundled(name).map(Vec::from).ok_or_else(|| Error::internal(name))))
    }

    fn decode<'a>(
        &'a self,
        source: &'a Source,
        selection: &'a setwise_data::Selection,
    ) -> LocalFuture<'a, setwise_data::Decoded> {
        Box::pin(std::future::ready(setwise_binary::decode(source, selection)))
    }

    fn executor(&self) -> Executor<'_> {
        self.executor
    }

    fn progress(&self, progress: Progress) {
        if progress.done == 0 {
            self.lab.stages.borrow_mut().push(progress.stage.into());
        }
        self.lab.cancel_after.update(|left| left.map(|left| left.saturating_sub(1)));
    }

    fn is_cancelled(&self) -> bool {
        self.lab.cancel_after.get() == Some(0)
    }

    fn memory_limit(&self) -> Option<u64> {
        self.lab.memory_limit
    }
}

/// A pool that gets everything as bytes, as a browser's does.
#[derive(Default)]
struct Mailbox(RefCell<Option<Work>>);

impl Pool for Mailbox {
    fn workers(&self) -> usize {
        2
    }

    fn begin(&self, loader: Loader, task: Vec<u8>) {
        self.0.replace(Some(loader(&task).unwrap()));
    }

    fn submit(&self, block: Vec<u8>) -> LocalFuture<'static, Vec<u8>> {
        Box::pin(std::future::ready(self.0.borrow().as_ref().unwrap()(&block)))
    }
}

/// The text of a file under `tests/fixtures`.
pub fn fixture(path: &str) -> Option<String> {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(path)).ok()
}

/// Reads an outcome in assertions.
pub trait Reading {
    fn numbers(&self, table: &str, column: &str) -> Vec<f64>;
    /// A column as it is written, whatever its type.
    fn texts(&self, table: &str, column: &str) -> Vec<String>;
    /// The number in the row whose first column is `key`.
    fn number(&self, table: &str, key: &str, column: &str) -> f64;
    /// Asserts that some note holds these words.
    fn assert_notes(&self, words: &str);
    /// Asserts that a table has the rows and columns of `tests/fixtures/expected/NAME.tsv`, to a relative `tolerance`.
    /// Rows are matched by the leading columns of text.
    fn assert_matches(&self, table: &str, expected: &str, tolerance: f64);
}

impl Reading for Outcome {
    #[track_caller]
    fn numbers(&self, table: &str, column: &str) -> Vec<f64> {
        match self.report.table(table).and_then(|table| table.values(column)) {
            Some(Values::Numbers(numbers)) => numbers.clone(),
            _ => panic!("the table {table} has no numbers in {column}"),
        }
    }

    #[track_caller]
    fn texts(&self, table: &str, column: &str) -> Vec<String> {
        let values = self.report.table(table).and_then(|table| table.values(column)).expect(column);
        Table::new("", "").column(column, values.clone()).to_tsv().lines().skip(1).map(String::from).collect()
    }

    #[track_caller]
    fn number(&self, table: &str, key: &str, column: &str) -> f64 {
        let keys = self.texts(table, &self.report.table(table).expect(table).columns[0].name);
        self.numbers(table, column)[keys.iter().position(|own| own == key).expect(key)]
    }

    #[track_caller]
    fn assert_notes(&self, words: &str) {
        assert!(self.report.notes.iter().any(|note| note.to_string().contains(words)), "{:#?}", self.report.notes);
    }

    #[track_caller]
    fn assert_matches(&self, table: &str, expected: &str, tolerance: f64) {
        let text = fixture(&format!("expected/{expected}.tsv")).expect(expected);
        let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
        let key_width =
            1 + rows[1][1..].iter().take_while(|&&cell| cell != "NA" && cell.parse::<f64>().is_err()).count();
        let keys: Vec<Vec<String>> = rows[0][..key_width].iter().map(|name| self.texts(table, name)).collect();
        assert_eq!(keys[0].len(), rows.len() - 1);
        let index_of = |row: &[&str]| {
            (0..keys[0].len()).find(|&index| keys.iter().zip(row).all(|(key, cell)| key[index] == *cell)).expect(row[0])
        };
        for (column, name) in rows[0].iter().enumerate().skip(key_width) {
            let got = self.texts(table, name);
            for row in &rows[1..] {
                let (got, wanted) = (&got[index_of(row)], row[column]);
                // A p-value is compared by its ratio however small it is; other numbers may be 0 up to rounding.
                let floor = if name.split('_').next() == Some("p") { 0.0 } else { 1e-3 };
                let close = |(got, wanted): (f64, f64)| (got - wanted).abs() <= tolerance * wanted.abs().max(floor);
                let agrees = got == wanted || got.parse().ok().zip(wanted.parse().ok()).is_some_and(close);
                assert!(agrees, "{expected}: {} has {name} {got}, not {wanted}", row[0]);
            }
        }
    }
}

/// Asserts that independent p-values look uniform: Kolmogorov's distance is within its 0.1% critical value, plus `slack`
/// for p-values that come in steps.
#[track_caller]
pub fn assert_uniform(p: &[f64], slack: f64) {
    let (sorted, n) = (setwise_stats::describe::sorted(p.iter().copied()), p.len() as f64);
    assert_eq!(sorted.len(), p.len(), "some p-values are missing");
    let distance = (0..).zip(sorted).map(|(i, p)| (p - (f64::from(i) + 0.5) / n).abs() + 0.5 / n).fold(0.0, f64::max);
    assert!(distance <= 1.95 / n.sqrt() + slack, "{n} p-values are {distance} from uniform");
}

/// A seeded source of standard normal draws.
pub fn normals(seed: u64) -> impl FnMut() -> f64 {
    let mut random = setwise_stats::random::stream(seed, "test", &[]);
    move || rand::RngExt::sample(&mut random, rand_distr::StandardNormal)
}
