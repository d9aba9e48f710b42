//! Signs that a sensor failed for a moment.

use super::noise::{noise, resolution};
use crate::statistics::extent;
use std::ops::Range;

/// The longest run of readings that stand at the greatest one, if it is too flat for a rounded peak.
pub(crate) fn clipped(values: &[f64]) -> Option<Range<usize>> {
    const SHORTEST: usize = 4;
    /// A sensor that is read faster than it measures repeats readings everywhere, but not this much longer.
    const OVER_REPEATS: usize = 3;
    /// A smooth peak that rounding flattens falls by under ten steps of the sensor within the run's own length.
    const LEAST_FALL: f64 = 20.0;
    let (bottom, top) = extent(values.iter().copied());
    let high = values.chunk_by(|a, b| a == b).filter(|run| run[0] > 0.5 * (bottom + top) && run[0] < top);
    let shortest = SHORTEST.max(OVER_REPEATS * high.map(<[f64]>::len).max().unwrap_or(0));
    let mut end = 0;
    let runs = values.chunk_by(|a, b| a == b).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    let run = runs.filter(|run| values[run.start] == top).max_by_key(Range::len).filter(|run| run.len() >= shortest)?;
    let before = &values[run.start.saturating_sub(run.len().max(10))..run.start];
    let fall = top - values[run.start.saturating_sub(run.len())];
    // A true plateau is reached with no slope, and a limit with a corner.
    let has_corner = 4.0 * (top - values[run.start.saturating_sub(run.len().div_ceil(4))]) > 0.25 * fall;
    // Exact data may have a true plateau with a corner, but a sensor that is noisy on the way up is noisy on a plateau too.
    (has_corner && fall > LEAST_FALL * resolution(values) && noise(before) > 1e-6 * fall).then_some(run)
}

/// The greater neighbour of a reading that towers over both of them, and far over the sensor's noise and resolution.
pub(crate) fn spike(values: &[f64], row: usize, noise: f64, resolution: f64) -> Option<f64> {
    /// On the flank of a real peak, no step is this many times the three before it.
    const OVER_FLANK: f64 = 5.0;
    let around = values.get(row.checked_sub(4)?..row + 2)?;
    let neighbour = around[3].max(around[5]);
    let (_, flank) = extent(around[..4].windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    (values[row] - neighbour > OVER_FLANK * flank.max(2.0 * noise).max(resolution)).then_some(neighbour)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_distr::Distribution;

    fn noisy(seed: u64, size: f64, truth: impl Fn(f64) -> f64) -> Vec<f64> {
        let noise =
            rand_distr::Normal::new(0.0, size).unwrap().sample_iter(rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        noise.take(2000).enumerate().map(|(row, noise)| truth(row as f64) + noise).collect()
    }

    #[test]
    fn a_rounded_peak_is_not_clipped_but_a_cut_one_is() {
        let arch = |time: f64| (time / 640.0).sin();
        for (size, step) in [(1e-9, 1e-2), (1e-3, 1e-2), (1e-3, 1e-4)] {
            let readings: Vec<f64> = noisy(1, size, arch).iter().map(|value| (value / step).round() * step).collect();
            assert_eq!(clipped(&readings), None);
        }
        assert!(clipped(&noisy(1, 1e-3, arch).iter().map(|value| value.min(0.9)).collect::<Vec<_>>()).is_some());
    }
}
