//! The engine's replies, cut into pieces so that the page can take in a report of any size between two frames.
//!
//! A piece is its length in four bytes, and then a message. The first is the `Result<Reply>`, in which a report's tables
//! have no columns yet. Each of the others is one column, with the index of its table.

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
    let columns = tables.flat_map(|(index, table)| table.columns.iter().map(move |column| (index, column)));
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

/// The pieces in `size` bytes that lie elsewhere. `copy` fills a slice with those from an offset on.
pub fn split(size: usize, copy: impl Fn(usize, &mut [u8])) -> impl Iterator<Item = Vec<u8>> {
    let mut taken = 0;
    std::iter::from_fn(move || {
        (taken < size).then(|| {
            let mut prefix = [0; PREFIX];
            copy(taken, &mut prefix);
            let mut piece = vec![0; u32::from_le_bytes(prefix) as usize];
            copy(taken + PREFIX, &mut piece);
            taken += PREFIX + piece.len();
            piece
        })
    })
}

/// The reply so far, with one more piece read into it.
pub fn join(reply: Option<Reply<'static>>, piece: &[u8]) -> Result<Reply<'static>> {
    let Some(mut reply) = reply else { return decode(piece)? };
    let (index, column): (usize, Column) = decode(piece)?;
    let table = if let Reply::Report(report) = &mut reply { report.to_mut().tables.get_mut(index) } else { None };
    table.ok_or_else(|| Error::internal("a column came without its table"))?.columns.push(column);
    Ok(reply)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assembled(bytes: &[u8]) -> Result<Reply<'static>> {
        let mut pieces = split(bytes.len(), |at, into| into.copy_from_slice(&bytes[at..at + into.len()]));
        pieces.try_fold(None, |reply, piece| join(reply, &piece).map(Some)).map(Option::unwrap)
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
