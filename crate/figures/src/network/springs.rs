//! Lays out a connected graph with springs whose lengths are the shortest paths (Kamada and Kawai 1989), relaxed one
//! at a time in random order (Zheng, Pawar and Goodman 2019). A large graph has springs only along its edges and to
//! some pivots, so that the cost is bounded by [`MOST_SPRINGS`] plus a few for each node and edge.

use std::collections::VecDeque;

use rand::{RngExt, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{
    Point,
    geometry::{ascending, distance, greatest},
};

const MOST_SPRINGS: usize = 120_000;
const ROUNDS: usize = 24;
/// The least distance between nodes, in edge lengths.
const CLEARANCE: f64 = 0.62;
/// The same in a component so small that every node should have room for a label.
const WIDE_CLEARANCE: f64 = 0.9;

/// A position for each node, in edge lengths, with the longer way across.
pub(super) fn relax(neighbours: &[Vec<usize>], random: &mut Xoshiro256PlusPlus) -> Vec<Point> {
    let mut positions: Vec<Point> = neighbours.iter().map(|_| (random.random(), random.random())).collect();
    let mut springs = springs(neighbours, random);
    let longest = greatest(springs.iter().map(|spring| spring.1));
    for round in 0..ROUNDS {
        // The step falls geometrically from one that satisfies the longest spring to a tenth of the shortest's.
        let step = longest * longest * libm::pow(0.1 / (longest * longest), round as f64 / (ROUNDS - 1) as f64);
        springs.shuffle(random);
        for &(ends, length) in &springs {
            pull(&mut positions, ends, length, (step / (length * length)).min(1.0));
        }
    }
    for _ in 0..(60_000 / positions.len()).clamp(2, 60) {
        separate(&mut positions);
    }
    lay_flat(&mut positions);
    positions
}

fn springs(neighbours: &[Vec<usize>], random: &mut Xoshiro256PlusPlus) -> Vec<([usize; 2], f64)> {
    let count = neighbours.len();
    let mut pivots: Vec<usize> = (0..count).collect();
    pivots.shuffle(random);
    pivots.truncate(if count <= 490 { count } else { (MOST_SPRINGS / count).max(6) });
    let (mut springs, mut done) = (Vec::new(), vec![false; count]);
    for &pivot in &pivots {
        done[pivot] = true;
        let hops = hops(neighbours, pivot);
        springs.extend((0..count).filter(|&node| !done[node]).map(|node| ([pivot, node], hops[node])));
    }
    for node in (0..count).filter(|&node| !done[node]) {
        let others = neighbours[node].iter().filter(|&&other| other > node && !done[other]);
        springs.extend(others.take(20).map(|&other| ([node, other], 1.0)));
    }
    springs
}

fn hops(neighbours: &[Vec<usize>], from: usize) -> Vec<f64> {
    let mut hops = vec![f64::NAN; neighbours.len()];
    hops[from] = 0.0;
    let mut queue = VecDeque::from([from]);
    while let Some(node) = queue.pop_front() {
        for &next in &neighbours[node] {
            if hops[next].is_nan() {
                hops[next] = hops[node] + 1.0;
                queue.push_back(next);
            }
        }
    }
    hops
}

/// Moves two nodes `share` of the way to being `length` apart.
fn pull(positions: &mut [Point], [a, b]: [usize; 2], length: f64, share: f64) {
    let (from, to) = (positions[a], positions[b]);
    let apart = distance(from, to).max(1e-9);
    let shift = share * (apart - length) / (2.0 * apart);
    let (dx, dy) = (shift * (to.0 - from.0), shift * (to.1 - from.1));
    positions[a] = (from.0 + dx, from.1 + dy);
    positions[b] = (to.0 - dx, to.1 - dy);
}

/// Pushes apart nodes that are too close, sweeping from left to right.
fn separate(positions: &mut [Point]) {
    let clearance = if positions.len() <= 40 { WIDE_CLEARANCE } else { CLEARANCE };
    let across: Vec<f64> = positions.iter().map(|position| position.0).collect();
    let order = ascending(&across);
    for (rank, &node) in order.iter().enumerate() {
        for &other in order[rank + 1..].iter().take(200).take_while(|&&other| across[other] - across[node] < clearance)
        {
            if distance(positions[node], positions[other]) < clearance {
                pull(positions, [node, other], clearance, 0.8);
            }
        }
    }
}

/// Turns the points about their mean so that their principal axis runs across.
fn lay_flat(positions: &mut [Point]) {
    let count = positions.len() as f64;
    let mean = positions.iter().fold((0.0, 0.0), |mean, (x, y)| (mean.0 + x / count, mean.1 + y / count));
    positions.iter_mut().for_each(|position| *position = (position.0 - mean.0, position.1 - mean.1));
    let moments = positions.iter().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + 2.0 * x * y, sum.1 + x * x - y * y));
    let (sine, cosine) = libm::sincos(libm::atan2(moments.0, moments.1) / 2.0);
    positions.iter_mut().for_each(|(x, y)| (*x, *y) = (*x * cosine + *y * sine, *y * cosine - *x * sine));
}
