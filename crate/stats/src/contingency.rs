//! Fisher's exact test of a table of three rows and three columns (Freeman and Halton 1951).
//!
//! Given the totals, four cells fix the table, and each is hypergeometric given those before it. Once the cells so far
//! are no likelier than the observed table, so is every table that holds them, and they count all at once by a tail sum.
//! The cost is the number of choices of three cells that are likelier than the observed table.

use std::ops::Range;

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use crate::{hypergeometric::Urn, special::ln_gamma};

/// A table counts if its probability is at most this factor above the observed one's.
const TOLERANCE: f64 = 1e-7;

/// The test of one table.
#[derive(Serialize, Deserialize)]
pub struct ExactTest {
    /// The totals in increasing order, so that the cells which are enumerated have the fewest values.
    rows: [usize; 3],
    columns: [usize; 3],
    ln_factorials: Vec<f64>,
    /// The logarithm of the greatest probability that counts.
    limit: f64,
}

impl ExactTest {
    /// Prepares the test of `table`.
    pub fn new(table: [[usize; 3]; 3]) -> Self {
        let mut rows = table.map(|row| row.iter().sum::<usize>());
        let mut columns = [0, 1, 2].map(|column| table.iter().map(|row| row[column]).sum::<usize>());
        rows.sort_unstable();
        columns.sort_unstable();
        let total: usize = rows.iter().sum();
        let ln_factorials: Vec<f64> = (0..=total).map(|count| ln_gamma(count as f64 + 1.0)).collect();
        let sum = |counts: &[usize]| counts.iter().map(|&count| ln_factorials[count]).sum::<f64>();
        let observed = sum(&rows) + sum(&columns) - ln_factorials[total] - sum(table.as_flattened());
        Self { rows, columns, limit: observed + TOLERANCE, ln_factorials }
    }

    /// The p-value, on this thread.
    pub fn p(&self) -> f64 {
        self.p_from(self.parts().map(|part| self.part(part)).sum())
    }

    /// The independent parts of the work. There are none if p is below what a number can hold.
    pub fn parts(&self) -> Range<usize> {
        let ln_tables = 4.0 * log(self.ln_factorials.len() as f64);
        if self.limit + ln_tables < -745.0 { 0..0 } else { self.urn(&[]).support() }
    }

    /// What one part adds.
    pub fn part(&self, first_cell: usize) -> f64 {
        let chance = self.ln_chance(self.urn(&[]), first_cell);
        if chance <= self.limit { exp(chance - self.limit) } else { self.mass(&mut vec![first_cell], chance) }
    }

    /// The p-value, from the sum of all the parts.
    pub fn p_from(&self, sum: f64) -> f64 {
        if self.rows[1] == 0 || self.columns[1] == 0 { 1.0 } else { exp(self.limit + log(sum)).min(1.0) }
    }

    /// The distribution of the next of the four upper left cells, row by row.
    fn urn(&self, cells: &[usize]) -> Urn {
        let ([first, second, _], [left, middle, right]) = (self.rows, self.columns);
        let (marked, unmarked, drawn) = match *cells {
            [] => (left, middle + right, first),
            [a] => (middle, right, first - a),
            [a, _] => (left - a, middle + right - (first - a), second),
            [a, b, c, ..] => (middle - b, right - (first - a - b), second - c),
        };
        Urn { total: marked + unmarked, marked, drawn }
    }

    fn ln_chance(&self, Urn { total, marked, drawn }: Urn, count: usize) -> f64 {
        let unmarked = total - marked;
        let choose = |n: usize, k: usize| self.ln_factorials[n] - self.ln_factorials[k] - self.ln_factorials[n - k];
        choose(marked, count) + choose(unmarked, drawn - count) - choose(marked + unmarked, drawn)
    }

    /// The probability, in units of the limit, of the tables that count among those that begin with `cells`.
    fn mass(&self, cells: &mut Vec<usize>, so_far: f64) -> f64 {
        let urn = self.urn(cells);
        let (support, excess) = (urn.support(), |count: usize| so_far + self.ln_chance(urn, count) - self.limit);
        let start = first_where(support.start..urn.mode(), |count| excess(count) > 0.0);
        let end = first_where(urn.mode()..support.end, |count| excess(count) <= 0.0);
        let mut mass = 0.0;
        if start > support.start {
            mass +=
                exp(excess(start - 1)) * series((support.start..start - 1).rev().map(|count| 1.0 / urn.ratio(count)));
        }
        if end < support.end {
            mass += exp(excess(end)) * series((end..support.end - 1).map(|count| urn.ratio(count)));
        }
        if cells.len() < 3 {
            for count in start..end {
                cells.push(count);
                mass += self.mass(cells, self.limit + excess(count));
                cells.pop();
            }
        }
        mass
    }
}

/// The first of `range` at which `holds` does, given that it then goes on holding; else the range's end.
fn first_where(mut range: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    while range.start < range.end {
        let middle = range.start.midpoint(range.end);
        if holds(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.end
}

/// The sum of falling terms that start at 1 and go on by these ratios.
fn series(ratios: impl Iterator<Item = f64>) -> f64 {
    let terms = ratios.scan(1.0, |term, ratio| {
        *term *= ratio;
        Some(*term)
    });
    1.0 + terms.take_while(|&term| term > 1e-14).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    /// Lists every table with the same totals.
    fn plain_p(table: [[usize; 3]; 3]) -> f64 {
        let rows = table.map(|row| row.iter().sum::<usize>() as i32);
        let columns = [0, 1, 2].map(|column| table.iter().map(|row| row[column]).sum::<usize>() as i32);
        let weight = |cells: &[i32]| exp(-cells.iter().map(|&cell| ln_gamma(f64::from(cell) + 1.0)).sum::<f64>());
        let observed = weight(&table.as_flattened().iter().map(|&cell| cell as i32).collect::<Vec<_>>());
        let (mut counted, mut all) = (0.0, 0.0);
        for [a, b, c, d] in (0..16_i32.pow(4)).map(|code| [0, 4, 8, 12].map(|shift| code >> shift & 15)) {
            let (e, f) = (rows[0] - a - b, rows[1] - c - d);
            let cells = [a, b, c, d, e, f, columns[0] - a - c, columns[1] - b - d, columns[2] - e - f];
            if cells.iter().all(|&cell| cell >= 0) {
                all += weight(&cells);
                counted += if weight(&cells) <= observed * (1.0 + TOLERANCE) { weight(&cells) } else { 0.0 };
            }
        }
        counted / all
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn matches_a_list_of_every_table(table in prop::array::uniform3(prop::array::uniform3(prop_oneof![Just(0), 0..6_usize]))) {
            assert_close(ExactTest::new(table).p() / plain_p(table), 1.0, 1e-10);
        }
    }

    #[test]
    fn empty_and_overwhelming_tables_take_no_work() {
        assert_eq!(ExactTest::new([[0; 3]; 3]).p(), 1.0);
        let agreeing = ExactTest::new([[3000, 100, 0], [100, 20_000, 100], [0, 100, 3000]]);
        assert_eq!((agreeing.parts().len(), agreeing.p()), (0, 0.0));
    }
}
