//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeSet;
use std::sync::Mutex;

/// Property tests that try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, relative: f64) {
    assert!(
        (found - expected).abs() <= relative * expected.abs(),
        "found {found}, expected {expected} within {relative}"
    );
}

/// Holds an analytic gradient against central differences.
#[track_caller]
pub(crate) fn assert_gradient(function: impl Fn(&[f64], &mut [f64]) -> f64, point: &[f64]) {
    let (mut gradient, mut unused) = (vec![0.0; point.len()], vec![0.0; point.len()]);
    let value = function(point, &mut gradient);
    for index in 0..point.len() {
        let step = 1e-5 * point[index].abs();
        let mut at = |shift: f64| {
            let mut moved = point.to_vec();
            moved[index] += shift;
            function(&moved, &mut unused)
        };
        let difference = (at(step) - at(-step)) / (2.0 * step);
        let allowed = 1e-5 * difference.abs() + 1e-8 * (value / point[index]).abs();
        assert!(
            (gradient[index] - difference).abs() <= allowed,
            "parameter {index}: {} against {difference}",
            gradient[index]
        );
    }
}

/// Each kind and option that has been read.
pub(crate) static OPTIONS_READ: Mutex<BTreeSet<(&str, &str)>> = Mutex::new(BTreeSet::new());
