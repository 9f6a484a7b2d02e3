use libm::log2;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;
use crate::{
    describe::{Moments, mean},
    enrichment::{RandomSubset, weights},
    random::stream,
};

/// Pr(top >= `height`) with equal weights, from the chance that the walk first gets there at each lattice point.
fn exact_tail(items: usize, size: usize, height: f64) -> f64 {
    let (others, mut tail) = (items - size, 0.0);
    let mut chances = vec![vec![0.0; others + 2]; size + 2];
    chances[0][0] = 1.0;
    for (hits, misses) in (0..=size).flat_map(|hits| (0..=others).map(move |misses| (hits, misses))) {
        let (chance, left) = (chances[hits][misses], (items - hits - misses).max(1) as f64);
        if hits as f64 / size as f64 - misses as f64 / others as f64 >= height - SAME_SCORE {
            tail += chance;
        } else {
            chances[hits + 1][misses] += chance * (size - hits) as f64 / left;
            chances[hits][misses + 1] += chance * (others - misses) as f64 / left;
        }
    }
    tail
}

/// The weights of a ranking of 3,000 normal scores, each put through `shape`.
fn ranking(shape: fn(f64) -> f64) -> Vec<f64> {
    let mut random = stream(1, "ranking", &[]);
    let mut scores: Vec<f64> = (0..3000).map(|_| shape(random.sample(StandardNormal))).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    weights(&scores, 1.0)
}

fn target(score: f64) -> [Target; 1] {
    [Target { score, side_chance: 1.0 }]
}

/// The log tail by sampling alone, from each of some seeds.
fn sampled(null: &Null, score: f64) -> Moments {
    let strata = Strata::new(null.weights);
    let sample = |seed| sampling::ln_tail(null, &strata, score, -600.0, &mut stream(seed, "test", &[])).unwrap().0;
    Moments::of(&(0..20).map(sample).collect::<Vec<_>>())
}

#[test]
fn sampling_finds_exact_tails_to_a_quarter() {
    for (size, score) in [(10, 0.5), (10, 0.9), (40, 0.3), (40, 0.75), (150, 0.12), (150, 0.4)] {
        let found = sampled(&Null { weights: &[1.0; 2000], size, two_sided: false }, score);
        let exact = log(exact_tail(2000, size, score));
        assert!((found.mean - exact).abs() < 0.2 && found.sd() < 0.33, "{size} at {score}: {found:?}, not {exact}");
    }
}

#[test]
fn sampling_is_at_least_as_precise_as_stated() {
    for (size, score) in [(40, 0.3), (40, 0.75), (150, 0.4)] {
        let null = Null { weights: &[1.0; 2000], size, two_sided: false };
        let exact = exact_tail(2000, size, score);
        let run = |seed| null.estimate(&target(score), 0.0, &stream(seed, "test", &[]))[0];
        let errors: Vec<f64> = (0..40).map(run).map(|found| log2(found.p / exact) / found.log2_error).collect();
        let errors = Moments::of(&errors);
        assert!((0.1..1.2).contains(&errors.sd()), "{exact}: {errors:?}");
    }
}

#[test]
fn a_subset_of_thousands_does_not_underflow() {
    let (items, size) = (200_000_f64, 19_000_f64);
    let null = Null { weights: &vec![1.0; items as usize], size: size as usize, two_sided: false };
    // Smirnov's limit is close at this size.
    let (ln_tail, strata) = (-6.0, Strata::new(null.weights));
    let score = (-ln_tail / (2.0 * size * (1.0 - size / items))).sqrt();
    let found = sampling::ln_tail(&null, &strata, score, -600.0, &mut stream(1, "test", &[])).unwrap().0;
    assert!((found - ln_tail).abs() < 0.6, "{found}");
}

#[test]
fn splitting_is_unbiased_and_as_precise_as_stated() {
    let null = Null { weights: &[1.0; 1000], size: 40, two_sided: false };
    for score in [0.3, 0.55] {
        let exact = exact_tail(1000, 40, score);
        let run = |seed| splitting::estimate(&null, &target(score), SMALLEST_P, &mut stream(seed, "test", &[]))[0];
        let errors: Vec<f64> = (0..40).map(run).map(|found| log2(found.p / exact) / found.log2_error).collect();
        let errors = Moments::of(&errors);
        assert!(errors.mean.abs() < 0.5 && (0.6..1.5).contains(&errors.sd()), "{exact}: {errors:?}");
    }
}

#[test]
fn estimates_match_plain_counting_whatever_the_weights() {
    const DRAWS: usize = 100_000;
    let shapes: [fn(f64) -> f64; 6] =
        [|z| z, |z| z.powi(3), |z| z - 0.5, |z| z.max(0.0), |z| (z / 1.5).trunc(), |z| exp(2.0 * z)];
    for (number, weights) in shapes.map(ranking).iter().enumerate() {
        let (mut subset, mut random) = (RandomSubset::new(weights), stream(2, "test", &[]));
        for size in [4, 15, 80] {
            let mut draw = || {
                subset.clear();
                subset.grow(size, &mut random);
                let (top, bottom) = subset.extremes();
                if top + bottom >= 0.0 { top } else { 0.0 }
            };
            let mut scores: Vec<f64> = (0..DRAWS).map(|_| draw()).collect();
            let score = *scores.select_nth_unstable_by(DRAWS - 300, f64::total_cmp).1;
            let counted = scores.iter().filter(|&&other| other >= score - SAME_SCORE).count() as f64 / DRAWS as f64;
            let null = Null { weights, size, two_sided: true };
            let found = |seed| null.estimate(&target(score), 0.0, &stream(seed, "test", &[]))[0];
            let resolved = (0..20).map(found).filter(|found| !found.log2_error.is_nan());
            let error = mean(resolved.map(|found| log2(found.p / counted)));
            assert!(error.abs() < 0.45, "shape {number}, size {size}: {error} in log2 of {counted}");
        }
    }
}

#[test]
fn the_two_estimators_agree_on_deep_weighted_tails() {
    for weights in [ranking(|z| z), ranking(|z| z * z.abs())] {
        let null = Null { weights: &weights, size: 30, two_sided: true };
        let run = |seed| splitting::estimate(&null, &target(0.88), SMALLEST_P, &mut stream(seed, "test", &[]))[0];
        let split = Moments::of(&(0..20).map(|seed| log(run(seed).p)).collect::<Vec<_>>());
        let found = sampled(&null, 0.88);
        assert!(found.mean < -12.0 && (found.mean - split.mean).abs() < split.sd(), "{found:?} and {split:?}");
    }
}

#[test]
fn the_most_extreme_subset_is_resolved_and_min_p_gives_a_bound() {
    for (size, subsets) in [(3, 4060.0), (12, 86_493_225.0)] {
        let null = Null { weights: &[1.0; 30], size, two_sided: true };
        let found = null.estimate(&target(1.0), 0.0, &stream(1, "test", &[]))[0];
        assert!(log2(found.p * subsets).abs() < 3.0 * found.log2_error + 1e-9, "{found:?}");
        let bounded = null.estimate(&target(1.0), 0.01, &stream(1, "test", &[]))[0];
        assert!(bounded.p == 0.01 && bounded.log2_error.is_nan());
    }
}
