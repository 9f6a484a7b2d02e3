//! The engine's replies, cut into pieces so that the page can take in a report of any size between two frames.
//!
//! A piece is its length in four bytes, and then a message. The first is the `Result<Reply>`, in which a report's tables
//! have no columns yet. Each of the others is one column, with the place of its table.

use std::borrow::Cow;

use serde::Serialize;
use setwise_report::{Column, Error, Report, Result, Table};

use crate::{Reply, decode, size_of, write};

/// The bytes that give a piece's length.
const PREFIX: usize = 4;

/// A reply as pieces, one after another.
pub fn encode(reply: Result<Reply>) -> Vec<u8> {
    let Ok(Reply::Report(report)) = &reply else { return append(Vec::new(), &reply) };
    let mut bytes = append(Vec::new(), &Result::<Reply>::Ok(Reply::Report(Cow::Owned(without_columns(report)))));
    let tables = report.tables.iter().enumerate();
    let columns = tables.flat_map(|(place, table)| table.columns.iter().map(move |column| (place, column)));
    bytes.reserve_exact(columns.clone().map(|piece| PREFIX + size_of(&piece)).sum());
    columns.fold(bytes, |bytes, piece| append(bytes, &piece))
}

fn append(mut bytes: Vec<u8>, message: &impl Serialize) -> Vec<u8> {
    let size = size_of(message);
    bytes.reserve_exact(PREFIX + size);
    bytes.extend((size as u32).to_le_bytes());
    write(bytes, message)
}

fn without_columns(report: &Report) -> Report {
    Report {
        title: report.title.clone(),
        summary: report.summary.clone(),
        findings: report.findings.clone(),
        tables: report.tables.iter().map(|table| Table::new(&table.name, &table.title)).collect(),
        figures: report.figures.clone(),
        notes: report.notes.clone(),
        methods: report.methods.clone(),
        citations: report.citations.clone(),
        recipe: report.recipe.clone(),
    }
}

/// A reply being put together, from bytes that lie elsewhere.
pub struct Assembly<C> {
    copy: C,
    taken: usize,
}

impl<C: Fn(usize, &mut [u8])> Assembly<C> {
    /// Starts at the first piece. `copy` fills a slice with the bytes from an offset on.
    pub fn new(copy: C) -> Self {
        Self { copy, taken: 0 }
    }

    /// How many bytes have been read.
    pub fn taken(&self) -> usize {
        self.taken
    }

    /// Reads the first piece.
    pub fn begin(&mut self) -> Result<Reply<'static>> {
        decode(&self.next_piece())?
    }

    /// Reads one more piece into the reply.
    pub fn add_to(&mut self, reply: &mut Reply) -> Result<()> {
        let (place, column): (usize, Column) = decode(&self.next_piece())?;
        let table = if let Reply::Report(report) = reply { report.to_mut().tables.get_mut(place) } else { None };
        table.map(|table| table.columns.push(column)).ok_or_else(|| Error::internal("a column came without its table"))
    }

    fn next_piece(&mut self) -> Vec<u8> {
        let mut prefix = [0; PREFIX];
        (self.copy)(self.taken, &mut prefix);
        let mut piece = vec![0; u32::from_le_bytes(prefix) as usize];
        (self.copy)(self.taken + PREFIX, &mut piece);
        self.taken += PREFIX + piece.len();
        piece
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assembled(bytes: &[u8]) -> Result<Reply<'static>> {
        let mut assembly = Assembly::new(|at, into: &mut [u8]| into.copy_from_slice(&bytes[at..at + into.len()]));
        let mut reply = assembly.begin()?;
        while assembly.taken() < bytes.len() {
            assembly.add_to(&mut reply)?;
        }
        Ok(reply)
    }

    #[test]
    fn a_report_and_a_refusal_arrive_as_they_left() {
        let sets = Table::new("sets", "Sets").text("set", ["A", "B"]).numbers("p", [0.5, 1e-9]);
        let tables = vec![sets, Table::new("none", ""), Table::new("genes", "Genes").counts("size", [3])];
        let report = Report { summary: "A is higher.".into(), tables, ..Report::default() };
        let arrived = assembled(&encode(Ok(Reply::Report(Cow::Borrowed(&report)))));
        assert!(matches!(arrived, Ok(Reply::Report(arrived)) if *arrived == report));
        let refusal = Error::new("No sets.", "Add some.");
        assert_eq!(assembled(&encode(Err(refusal.clone()))).unwrap_err(), refusal);
    }
}
