//! Signs that a sensor or a tracker failed for a moment.

use super::noise::{noise, resolution};
use crate::statistics::{extent, median};
use std::ops::Range;

/// The rows at which a point arrives by a jump, each with its length. A row with a NaN is passed over.
///
/// A jump is a step several times faster than the track's typical one, and than all but one of the six around it. The
/// exception is the jump back.
pub(crate) fn jumps(times: &[f64], coordinates: &[Vec<f64>]) -> Vec<(usize, f64)> {
    /// A step of white noise is almost never this many times the typical one.
    const OVER_TYPICAL: f64 = 7.0;
    /// Nor does a real motion gain this factor in speed for one frame and lose it again.
    const OVER_NEIGHBOURS: f64 = 4.0;
    /// This many steps, evenly chosen, give the typical one.
    const SAMPLE: usize = 5000;
    let seen: Vec<usize> =
        (0..times.len()).filter(|&row| coordinates.iter().all(|values| values[row].is_finite())).collect();
    let steps = seen.len().saturating_sub(1);
    let length = |step: usize| {
        coordinates.iter().map(|values| (values[seen[step + 1]] - values[seen[step]]).powi(2)).sum::<f64>().sqrt()
    };
    let speed = |step: usize| length(step) / (times[seen[step + 1]] - times[seen[step]]);
    let typical = median((0..steps).step_by(steps / SAMPLE + 1).map(speed).filter(|speed| *speed > 0.0));
    let stands_out = |&step: &usize| {
        let around = step.saturating_sub(3)..steps.min(step + 4);
        around.filter(|&other| other != step && OVER_NEIGHBOURS * speed(other) > speed(step)).count() <= 1
    };
    (0..steps)
        .filter(|&step| speed(step) > OVER_TYPICAL * typical)
        .filter(stands_out)
        .map(|step| (seen[step + 1], length(step)))
        .collect()
}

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

/// The greater neighbour of a reading that towers over both of them, and far over the noise.
pub(crate) fn spike(values: &[f64], row: usize, noise: f64) -> Option<f64> {
    /// On the flank of a real peak, no step is this many times the three before it.
    const OVER_FLANK: f64 = 5.0;
    let around = values.get(row.checked_sub(4)?..row + 2)?;
    let neighbour = around[3].max(around[5]);
    let (_, flank) = extent(around[..4].windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    (values[row] - neighbour > OVER_FLANK * flank.max(2.0 * noise).max(resolution(values))).then_some(neighbour)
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
    fn a_sudden_start_is_no_jump_but_lost_frames_are() {
        let times: Vec<f64> = (0..2000).map(f64::from).collect();
        for seed in 0..20 {
            let mut track = [noisy(seed, 0.1, |time| 30.0 * (time - 1900.0).max(0.0))];
            assert_eq!(jumps(&times, &track), []);
            track[0][500..502].fill(-50.0);
            assert_eq!(jumps(&times, &track).iter().map(|(row, _)| *row).collect::<Vec<_>>(), [500, 502]);
        }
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
