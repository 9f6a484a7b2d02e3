//! Matrices that hold only their non-zero values, and how to fill one from entries that come in another order.

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, packed};

use crate::limits;

/// Compressed sparse rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sparse {
    /// Row `i` holds the entries `starts[i]..starts[i + 1]`.
    pub starts: Vec<usize>,
    /// Each entry's column, increasing within a row.
    #[serde(with = "packed")]
    pub columns: Vec<u32>,
    /// Each entry's value, never zero.
    #[serde(with = "packed")]
    pub values: Vec<f64>,
}

impl Sparse {
    /// The columns and values of one row's entries.
    pub fn row(&self, row: usize) -> (&[u32], &[f64]) {
        let entries = self.starts[row]..self.starts[row + 1];
        (&self.columns[entries.clone()], &self.values[entries])
    }
}

/// The refusal of a value that a sparse matrix cannot hold.
pub fn not_finite() -> Error {
    Error::new("The sparse matrix has a missing or infinite value.", "Replace it, and save again.")
}

/// Fills a sparse matrix. The entries of a row stay in the order in which they come.
pub struct SparseBuilder {
    sparse: Sparse,
    /// Where each row's next entry goes.
    next: Vec<usize>,
    batch: Batch,
}

impl SparseBuilder {
    /// For rows with at most so many entries.
    pub fn new(lengths: impl Iterator<Item = usize>) -> Result<Self> {
        let mut total = 0;
        let mut index = |length| {
            total += length;
            total - length
        };
        let starts: Vec<usize> = lengths.chain([0]).map(&mut index).collect();
        let (values, columns) = (limits::zeros(total)?, limits::zeros(total)?);
        let batch = Batch::new(starts.len() - 1);
        Ok(Self { next: starts.clone(), sparse: Sparse { starts, columns, values }, batch })
    }

    /// Adds an entry, unless it is zero.
    #[inline]
    pub fn push(&mut self, row: usize, column: u32, value: f64) {
        if value != 0.0 && self.batch.push(row as u32, column, value) {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        self.batch.drain(|row, columns, values| {
            let entries = self.next[row]..self.next[row] + values.len();
            self.next[row] = entries.end;
            self.sparse.columns[entries.clone()].copy_from_slice(columns);
            self.sparse.values[entries].copy_from_slice(values);
        });
    }

    /// The matrix, without the room that was not used.
    pub fn finish(mut self) -> Sparse {
        self.flush();
        let (Sparse { starts, columns, values }, mut filled) = (&mut self.sparse, 0);
        for (start, end) in starts.iter_mut().zip(self.next) {
            let entries = std::mem::replace(start, filled)..end;
            if entries.start > filled {
                columns.copy_within(entries.clone(), filled);
                values.copy_within(entries.clone(), filled);
            }
            filled += entries.len();
        }
        columns.truncate(filled);
        values.truncate(filled);
        self.sparse
    }
}

/// Sorts some entries into their rows by counting.
///
/// Rows lie far apart in memory, so it is several times faster to write each a run of entries than to visit it for each.
pub struct Batch {
    entries: Vec<(u32, u32, f64)>,
    ends: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Batch {
    /// How many entries a row has on average when the batch is full.
    const RUN: usize = 12;

    /// For so many rows.
    pub fn new(rows: usize) -> Self {
        Self { entries: Vec::new(), ends: vec![0; rows], columns: Vec::new(), values: Vec::new() }
    }

    /// Adds an entry, and says whether it is time to drain.
    #[inline]
    pub fn push(&mut self, row: u32, column: u32, value: f64) -> bool {
        self.entries.push((row, column, value));
        self.ends[row as usize] += 1;
        self.entries.len() >= Self::RUN * self.ends.len()
    }

    /// Gives `take` each row that has entries, with their columns and values in the order in which they came.
    pub fn drain(&mut self, mut take: impl FnMut(usize, &[u32], &[f64])) {
        self.sort();
        let mut start = 0;
        for (row, end) in self.ends.iter_mut().enumerate() {
            let run = start..std::mem::take(end) as usize;
            start = run.end;
            if !run.is_empty() {
                take(row, &self.columns[run.clone()], &self.values[run]);
            }
        }
    }

    #[inline(never)]
    fn sort(&mut self) {
        let mut total = 0;
        self.ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        self.columns.resize(self.entries.len(), 0);
        self.values.resize(self.entries.len(), 0.0);
        for (row, column, value) in self.entries.drain(..) {
            let next = &mut self.ends[row as usize];
            (self.columns[*next as usize], self.values[*next as usize]) = (column, value);
            *next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn rows_hold_their_entries_in_order_and_no_zeros(entries in vec((0..4_usize, 0..4_u8), 0..300)) {
            let of_row = |row: usize| (0_u32..).zip(&entries).filter(move |(_, entry)| entry.0 == row);
            let mut builder = SparseBuilder::new((0..5).map(|row| of_row(row).count())).unwrap();
            (0..).zip(&entries).for_each(|(column, &(row, value))| builder.push(row, column, value.into()));
            let sparse = builder.finish();
            prop_assert_eq!(sparse.starts[5], sparse.values.len());
            for row in 0..5 {
                let (columns, values): (Vec<u32>, Vec<f64>) =
                    of_row(row).map(|(column, entry)| (column, f64::from(entry.1))).filter(|entry| entry.1 != 0.0).unzip();
                prop_assert_eq!(sparse.row(row), (&columns[..], &values[..]));
            }
        }
    }
}
