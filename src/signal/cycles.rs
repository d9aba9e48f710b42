//! The parts of a record that cycle at one frequency.

use super::legs::{NOISE_SWING, legs};
use super::noise::noise;
use crate::statistics::{mean, median, range};
use std::f64::consts::TAU;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Cycling {
    pub(crate) rows: Range<usize>,
    /// In radians per unit of time.
    pub(crate) angular_frequency: f64,
}

/// Each run of cycles of one period, without the idle parts around it.
pub(crate) fn cycling(times: &[f64], values: &[f64]) -> Vec<Cycling> {
    cycling_above(times, values, 0.05)
}

/// The same for swings of at least this share of the values' range.
pub(crate) fn cycling_above(times: &[f64], values: &[f64], share: f64) -> Vec<Cycling> {
    /// Periods that differ by less than this, or than their own jitter, are one period.
    const LEAST_CHANGE: f64 = 0.03;
    /// Fewer periods in a row, each measured half a cycle on, may be only the change between two frequencies.
    const LEAST_PERIODS: usize = 2;
    let swings = legs(values, (share * range(values)).max(NOISE_SWING * noise(values)).min(0.6 * range(values)));
    // The middle of a swing is timed far more sharply than its ends.
    let middles: Vec<f64> = swings
        .iter()
        .filter_map(|leg| {
            let level = 0.5 * (values[leg.start] + values[leg.end]);
            let row =
                leg.rows().find(|&row| leg.direction * (values[row] - level) >= 0.0).filter(|&row| row > leg.start)?;
            Some(
                times[row - 1]
                    + (times[row] - times[row - 1]) * (level - values[row - 1]) / (values[row] - values[row - 1]),
            )
        })
        .collect();
    let periods: Vec<f64> = middles.windows(3).map(|three| three[2] - three[0]).collect();
    let jitter =
        if periods.len() > 6 { median(periods.windows(2).map(|pair| (pair[1] / pair[0]).ln().abs())) } else { 0.0 };
    let tolerance = (5.0 * jitter).clamp(LEAST_CHANGE, 0.3);

    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, period) in periods.iter().enumerate() {
        let mean_period = |run: &Range<usize>| {
            (middles[run.end + 1] + middles[run.end] - middles[run.start + 1] - middles[run.start]) / run.len() as f64
        };
        match runs.last_mut() {
            Some(run) if (period / mean_period(run)).ln().abs() <= tolerance => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    if runs.iter().any(|run| run.len() >= LEAST_PERIODS) {
        runs.retain(|run| run.len() >= LEAST_PERIODS);
    } else if !periods.is_empty() {
        runs = std::iter::once(0..periods.len()).collect();
    }
    let cycling = |run: Range<usize>| {
        let period = mean(&periods[run.clone()]);
        // The outermost swings may start from rest or run into the next frequency.
        let margin = if run.len() > 4 { 0.25 * period } else { 0.0 };
        let row_at = |time: f64| times.partition_point(|&known| known < time);
        Cycling {
            rows: row_at(middles[run.start] + margin)..row_at(middles[run.end + 1] - margin),
            angular_frequency: TAU / period,
        }
    };
    runs.into_iter().map(cycling).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn close_frequencies_in_one_run_are_told_apart() {
        let mut values = vec![0.0; 500];
        for frequency in [8.0, 9.0, 10.0, 25.0] {
            values.extend(
                (0..(6000.0 / frequency) as i32).map(|sample| (TAU * frequency * f64::from(sample) / 1000.0).sin()),
            );
        }
        values.extend([0.0; 500]);
        let times: Vec<f64> = (0..values.len()).map(|sample| sample as f64 / 1000.0).collect();
        let found = cycling(&times, &values);
        assert_eq!(found.len(), 4);
        for (found, frequency) in found.iter().zip([8.0, 9.0, 10.0, 25.0]) {
            assert_close(found.angular_frequency, TAU * frequency, 0.01);
        }
        assert!(found[0].rows.start >= 500 && found[3].rows.end <= values.len() - 500);
    }
}
