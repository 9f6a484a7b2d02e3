//! The page without its views: files in memory, and an engine on this thread.

use std::{
    collections::BTreeMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    sync::Arc,
};

use pollster::block_on;
use serde_json::Value;
use setwise_data::{Source, Survey};
use setwise_engine::{Executor, Host, LocalFuture, Recipe, Session};
use setwise_model::{Catalog, Ending, Order, Planner, Queue, Run, Runs, Samples, Workspace};
use setwise_report::{Action, Error, Report, Result};

/// One of the simulated study's files: 12 samples, `S01` to `S12`, by group, subject, batch and age.
pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/inputs").join(name)).unwrap()
}

pub fn leave_out(sample: &str) -> Action {
    Action::LeaveOut(sample.into())
}

pub fn relabel() -> Action {
    Action::Relabel { column: "batch".into(), sample: "S01".into(), value: "b".into() }
}

pub fn adjust() -> Action {
    Action::AddCovariate("batch".into())
}

#[derive(Default)]
pub struct Page {
    pub catalog: Catalog,
    pub workspace: Workspace,
    pub survey: Survey,
    pub runs: Runs,
    pub queue: Queue,
    /// What the last change of the files had to say.
    pub remarks: Vec<String>,
    pub texts: BTreeMap<String, String>,
    session: Session,
}

impl Host for Page {
    fn file(&self, name: &str) -> Result<Source> {
        let text = self.texts.get(name).ok_or_else(|| Error::new(format!("There is no {name}."), "Add it."))?;
        Ok(Source::from_bytes(name, text.as_bytes()))
    }

    fn version(&self, name: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.texts.get(name).hash(&mut hasher);
        hasher.finish()
    }

    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crate/data/assets").join(name);
        Box::pin(async { fs::read(path).map_err(Error::internal) })
    }

    fn executor(&self) -> Executor<'_> {
        Executor::Serial
    }
}

impl Page {
    /// A page with these files of the simulated study.
    pub fn with(names: &[&str]) -> Self {
        let catalog = Catalog::from_json(&setwise_engine::catalog().to_string()).unwrap();
        let mut page = Self { catalog, ..Self::default() };
        names.iter().for_each(|name| page.add(name, &fixture(name)));
        page
    }

    /// A page with the whole of it.
    pub fn new() -> Self {
        Self::with(&["expression.tsv", "samples.tsv", "sets.gmt"])
    }

    pub fn add(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let arrival = self.workspace.files.next_turn();
        self.workspace.files.add(name, Some(arrival));
        self.read();
    }

    /// Adds a new version of a file that a run has read.
    pub fn replace(&mut self, name: &str, text: &str) {
        let version = format!("version-2/{name}");
        let remark = self.workspace.renew_file(name, &version);
        self.texts.insert(version, text.into());
        self.read();
        self.remarks.extend(remark);
    }

    /// Makes a file the matrix in use.
    pub fn use_matrix(&mut self, name: &str) {
        self.workspace.files.choose(name, "expression");
        self.read();
    }

    /// Looks at the files and surveys them, as after any change.
    pub fn read(&mut self) {
        let previews = block_on(self.session.inspect(self, &self.workspace.files.offers()));
        self.workspace.files.set_previews(previews);
        let recipe = Recipe::from_json(&self.workspace.bare_recipe().to_string()).unwrap();
        self.survey = block_on(self.session.survey(self, recipe));
        self.remarks = self.workspace.follow(&self.survey);
    }

    pub fn planner(&self) -> Planner {
        let samples = Samples::new(&self.survey, &self.workspace.study.all_labels());
        Planner::new(self.workspace.clone(), &self.survey, &samples)
    }

    /// The method in the form.
    pub fn method(&self) -> String {
        self.planner().method(&self.catalog).unwrap().name.clone()
    }

    pub fn orders(&self, method: &str) -> Vec<Order> {
        self.planner().orders(&self.catalog, self.catalog.method(method).unwrap())
    }

    /// The recipe that the form would run.
    pub fn recipe(&self, method: &str) -> Value {
        self.orders(method).remove(0).recipe
    }

    pub fn answer(&self, recipe: &str) -> Result<Report> {
        Ok(block_on(self.session.run(self, Recipe::from_json(recipe)?))?.report.clone())
    }

    pub fn work_through(&mut self, orders: Vec<Order>) -> Ending {
        let ticket = self.queue.start(orders);
        loop {
            let answer = self.answer(&self.queue.current(ticket).unwrap().1);
            if let Some(ending) = self.queue.answer(ticket, answer, &mut self.runs) {
                return ending;
            }
        }
    }

    /// Runs some orders, and returns the run on show.
    pub fn start(&mut self, orders: Vec<Order>) -> Arc<Run> {
        assert_eq!(self.work_through(orders), Ending::Done(Vec::new()));
        self.runs.on_show().unwrap()
    }

    pub fn run(&mut self, method: &str) -> Arc<Run> {
        self.start(self.orders(method))
    }

    pub fn again(&self, run: &Run) -> Vec<Order> {
        self.runs.again(run, &self.workspace, &self.catalog)
    }
}
