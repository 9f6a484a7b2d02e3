//! What the tests of this crate share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that are quick, and the same on every run.
pub fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Asserts agreement within `tolerance`, relative to the expected value if that is above 1.
#[track_caller]
pub fn assert_close(got: f64, expected: f64, tolerance: f64) {
    let close = got == expected || (got - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(close || (got.is_nan() && expected.is_nan()), "got {got}, expected {expected}");
}
