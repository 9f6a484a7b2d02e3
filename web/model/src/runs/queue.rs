//! The runs that have been asked for and are not yet finished.

use setwise_report::{Error, Report, Result};

use super::Runs;
use crate::{Order, changes};

/// One group of orders at a time. A new group replaces the one under way.
#[derive(Debug, Default)]
pub struct Queue {
    /// Counts the groups, so that a late answer to an earlier one is known for what it is.
    ticket: usize,
    orders: Vec<Order>,
    /// The index of the order that is running.
    next: usize,
    /// The number of the first run that the group has made.
    first: Option<usize>,
    refusals: Vec<(String, Error)>,
    /// The method that was asked for while the files were still being read.
    pub waiting: Option<String>,
}

/// How a group ended. One order that is refused does not stop the others.
#[derive(Debug, PartialEq)]
pub enum Ending {
    /// There is a new run on show. Each sentence says why another could not be made.
    Done(Vec<String>),
    /// No run could be made.
    Refused(Error),
}

impl Queue {
    /// Starts a group, and returns its ticket.
    pub fn start(&mut self, orders: Vec<Order>) -> usize {
        *self = Self { ticket: self.ticket + 1, orders, ..Self::default() };
        self.ticket
    }

    /// Forgets the group under way and any method that waits. Runs that it has made stay.
    pub fn cancel(&mut self) {
        self.start(Vec::new());
    }

    /// The title and the recipe of what this ticket is to run now; `None` once it has ended or was replaced.
    pub fn current(&self, ticket: usize) -> Option<(String, String)> {
        let order = self.orders.get(self.next).filter(|_| ticket == self.ticket)?;
        let title = match self.orders.len() {
            1 => order.label.clone(),
            total => format!("{} ({} of {total})", order.label, self.next + 1),
        };
        Some((title, order.recipe.to_string()))
    }

    /// Takes the engine's answer to [`Queue::current`], and says so if it was the group's last.
    pub fn answer(&mut self, ticket: usize, answer: Result<Report>, runs: &mut Runs) -> Option<Ending> {
        let order = self.orders.get(self.next).filter(|_| ticket == self.ticket)?.clone();
        match answer {
            Ok(report) => self.first = self.first.or(Some(runs.add(order, report, self.first))),
            Err(error) => self.refusals.push((order.label, error)),
        }
        self.next += 1;
        if self.next < self.orders.len() {
            return None;
        }
        self.orders.clear();
        let Some(first) = self.first else { return Some(Ending::Refused(self.refusals.remove(0).1)) };
        runs.shown = first;
        let reason = |(label, error): &(String, Error)| format!("{label} could not run. {error}");
        Some(Ending::Done(self.refusals.iter().map(reason).collect()))
    }

    /// Whether the group under way reads this file.
    pub fn uses(&self, file: &String) -> bool {
        self.orders.iter().any(|order| changes::named_inputs(&order.recipe).contains(file))
    }
}
