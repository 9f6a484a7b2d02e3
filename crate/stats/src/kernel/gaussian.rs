//! Sums of the Gaussian kernel over sorted values.
//!
//! As in GSVA, Φ is read from a table in steps of a thousandth of the bandwidth, without interpolation. With Q the upper
//! tail, a pair at distance d adds 1 - Q(d) to its greater value and Q(d) to its lesser, so each pair is visited once.

use std::sync::OnceLock;

use super::Unit;
use crate::{describe::Moments, distribution::normal_upper};

/// Table steps in one standard deviation: four bandwidths of a thousand steps.
const STEPS_PER_SD: f64 = 4000.0;
/// From this step on, Φ rounds to 1.
const REACH: u64 = 8300;
/// A position is held modulo 2^14 steps, with its fraction in the bits below. The difference of two positions within
/// reach, shifted down, is then a table index that needs no bounds check.
const INDEX_BITS: u32 = 14;
const FRACTION_BITS: u32 = 64 - INDEX_BITS;

type Table = [i64; 1 << INDEX_BITS];

/// The table of Q for each scale of sum. Making one takes as long as a thousand short rows, so they are kept for good.
static TABLES: [OnceLock<Box<Table>>; 24] = [const { OnceLock::new() }; 24];

#[inline(never)]
pub(super) fn sums(sorted: &[f64], unit: Unit) -> Vec<i64> {
    let table = TABLES[unit.dropped_bits as usize].get_or_init(|| {
        let mut table = Box::new([0; 1 << INDEX_BITS]);
        for (step, tail) in (0..REACH).zip(table.iter_mut()) {
            *tail = Unit::full(normal_upper(step as f64 / 1000.0)) >> unit.dropped_bits;
        }
        table
    });
    let scale = STEPS_PER_SD / Moments::of(sorted).sd() * (1_u64 << 32) as f64;
    let mut positions: Vec<u64> = sorted.iter().map(|value| ((value - sorted[0]) * scale) as i64 as u64).collect();
    let ends = ends_of_reach(&positions);
    positions.iter_mut().for_each(|position| *position <<= FRACTION_BITS - 32);

    let mut sums: Vec<i64> = (0..sorted.len() as i64).map(|below| below * unit.one() + unit.one() / 2).collect();
    for first in (0..sorted.len()).step_by(4) {
        // Four neighbours share the values beyond them that the least can reach, and finish their own singly.
        let group = first..sorted.len().min(first + 4);
        let shared = group.end..ends[first].max(group.end);
        if !shared.is_empty() {
            add_pairs::<4>(table, &positions, &mut sums, first, shared.clone());
        }
        for row in group {
            add_pairs::<1>(table, &positions, &mut sums, row, row + 1..ends[row].min(shared.start));
            add_pairs::<1>(table, &positions, &mut sums, row, shared.end..ends[row].max(shared.end));
        }
    }
    sums
}

/// For each position (in 32.32 fixed point), the first later one that is out of its reach.
fn ends_of_reach(positions: &[u64]) -> Vec<usize> {
    let mut end = 0;
    let end_for = |&position: &u64| {
        end += positions[end..].iter().take_while(|&&other| other.saturating_sub(position) < REACH << 32).count();
        end
    };
    positions.iter().map(end_for).collect()
}

/// Adds the pairs of `ROWS` values from `first` on with the greater values in `others`.
#[inline(always)]
fn add_pairs<const ROWS: usize>(
    table: &Table,
    positions: &[u64],
    sums: &mut [i64],
    first: usize,
    others: std::ops::Range<usize>,
) {
    let rows: [u64; ROWS] = std::array::from_fn(|row| positions[first + row]);
    let mut gains = [0; ROWS];
    for (&other, sum) in positions[others.clone()].iter().zip(&mut sums[others]) {
        let mut loss = 0;
        for (row, gain) in rows.iter().zip(&mut gains) {
            let tail = table[(other.wrapping_sub(*row) >> FRACTION_BITS) as usize];
            *gain += tail;
            loss += tail;
        }
        *sum -= loss;
    }
    sums[first..].iter_mut().zip(gains).for_each(|(sum, gain)| *sum += gain);
}
