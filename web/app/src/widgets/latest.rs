//! Work of which only the latest matters.

use std::pin::Pin;

use leptos::prelude::*;

use super::spawn;

type Job = Pin<Box<dyn Future<Output = ()>>>;

/// Runs jobs one at a time. Of those that come meanwhile only the last is kept, so a worker never falls behind a moving
/// pointer or a held key. None starts once the view that made this is gone.
#[derive(Clone, Copy)]
pub struct Latest(StoredValue<Queue, LocalStorage>);

#[derive(Default)]
struct Queue {
    is_busy: bool,
    next: Option<Job>,
}

impl Latest {
    pub fn new() -> Self {
        Self(StoredValue::new_local(Queue::default()))
    }

    pub fn run(self, job: impl Future<Output = ()> + 'static) {
        self.run_boxed(Box::pin(job));
    }

    fn run_boxed(self, job: Job) {
        let was_busy =
            self.0.try_update_value(|queue| std::mem::replace(queue, Queue { is_busy: true, next: Some(job) }).is_busy);
        if was_busy == Some(false) {
            spawn(async move {
                while let Some(job) = self.0.try_update_value(|queue| queue.next.take()).flatten() {
                    job.await;
                }
                self.0.try_set_value(Queue::default());
            });
        }
    }
}
