//! The door to the engine.

mod comparisons;
pub(crate) mod dispatch;
mod proteins;
pub(crate) mod side_by_side;
mod stack;
mod survey;
mod symbols;

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use setwise_data::Inspector;
use setwise_report::Result;

use crate::{
    methods::questions::FIRST_LOOK,
    recipe::Recipe,
    run::{cache::Cache, host::Host, job::Job, outcome::Outcome},
};

/// How many outcomes are kept for drawing figures. An older one is made again when it is asked for.
const KEPT_OUTCOMES: usize = 4;
/// After an analysis that held more bytes than this, no outcome is kept beside the next.
const LARGE: u64 = 200 << 20;

/// Runs recipes one at a time, keeping what it has read and computed for as long as that stays valid.
#[derive(Default)]
pub struct Session {
    cache: Cache,
    inspector: Inspector,
    recent: RefCell<Recent>,
    turn: async_lock::Mutex<()>,
}

#[derive(Default)]
struct Recent {
    /// The expression files behind all that is kept.
    data: String,
    outcomes: VecDeque<(String, Rc<Outcome>)>,
    /// The latest first look, which is small. The page returns to it often, so other runs do not push it out.
    first_look: Option<(String, Rc<Outcome>)>,
    large: bool,
}

impl Session {
    /// Runs `recipe` once any earlier run has ended, or returns its outcome at once if it ran lately on the same files.
    pub async fn run(&self, host: &dyn Host, recipe: Recipe) -> Result<Rc<Outcome>> {
        let mut job = Job::new(&self.cache, host, recipe);
        let key = job.key(&(&job.recipe, job.versions(job.recipe.inputs.names())));
        if let Some(outcome) = self.recall(&key) {
            return Ok(outcome);
        }
        let _turn = self.turn.lock().await;
        if let Some(outcome) = self.recall(&key) {
            return Ok(outcome);
        }
        self.make_room(&job);
        let outcome = Rc::new(dispatch::run(&mut job).await?);
        let mut recent = self.recent.borrow_mut();
        recent.large = job.memory_needed > LARGE;
        let kept = (key, Rc::clone(&outcome));
        if job.recipe.analysis.method == FIRST_LOOK {
            recent.first_look = Some(kept);
        } else {
            recent.outcomes.push_front(kept);
        }
        Ok(outcome)
    }

    /// A job for work that is not an analysis, once any earlier run has ended. Hold the guard while it lasts.
    pub(crate) async fn begin<'a>(&'a self, host: &'a dyn Host, recipe: Recipe) -> (Job<'a>, impl Sized + 'a) {
        let turn = self.turn.lock().await;
        let job = Job::new(&self.cache, host, recipe);
        self.forget_other_data(&job);
        (job, turn)
    }

    fn recall(&self, key: &str) -> Option<Rc<Outcome>> {
        let recent = self.recent.borrow();
        recent
            .outcomes
            .iter()
            .chain(&recent.first_look)
            .find(|(known, _)| known == key)
            .map(|(_, outcome)| Rc::clone(outcome))
    }

    fn make_room(&self, job: &Job) {
        self.cache.forget_inspected_unless(|file| job.recipe.inputs.names().any(|name| name == file));
        self.forget_other_data(job);
        let mut recent = self.recent.borrow_mut();
        let kept = if recent.large { 0 } else { KEPT_OUTCOMES - 1 };
        recent.outcomes.truncate(kept);
    }

    fn forget_other_data(&self, job: &Job) {
        let mut recent = self.recent.borrow_mut();
        let data = job.key(&job.versions(job.recipe.inputs.expression.names()));
        if recent.data != data {
            if recent.large {
                self.cache.clear();
            }
            recent.outcomes.clear();
            recent.first_look = None;
            recent.data = data;
        }
    }
}
