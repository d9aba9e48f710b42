//! The parts of a record that cycle at one frequency, and their amplitudes and phases.

use super::legs::{NOISE_SWING, legs};
use super::noise::noise;
use crate::statistics::{mean, median, range};
use nalgebra::{Matrix4, Vector4};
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

/// The least-squares `a cos ωt + b sin ωt + c + d t` at a given ω.
#[derive(Clone, Copy)]
pub(crate) struct Harmonic {
    pub(crate) cosine: f64,
    pub(crate) sine: f64,
    pub(crate) offset: f64,
    pub(crate) drift: f64,
    pub(crate) rms_residual: f64,
}

impl Harmonic {
    /// Without `drift`, d is 0. Times should be centred.
    pub(crate) fn fit(times: &[f64], values: &[f64], angular_frequency: f64, drift: bool) -> Option<Self> {
        let span = times.last()? - times.first()?;
        let terms = |time: f64| {
            let (sine, cosine) = (angular_frequency * time).sin_cos();
            Vector4::new(cosine, sine, 1.0, if drift { time / span } else { 0.0 })
        };
        let (mut normal, mut right) = (Matrix4::zeros(), Vector4::zeros());
        for (&time, value) in times.iter().zip(values) {
            let terms = terms(time);
            normal += terms * terms.transpose();
            right += terms * *value;
        }
        normal[(3, 3)] += f64::from(!drift);
        let solution: Vector4<f64> = normal.cholesky()?.solve(&right);
        let squares: f64 =
            times.iter().zip(values).map(|(&time, value)| (value - terms(time).dot(&solution)).powi(2)).sum();
        let [cosine, sine, offset, rise] = solution.into();
        Some(Self { cosine, sine, offset, drift: rise / span, rms_residual: (squares / times.len() as f64).sqrt() })
    }

    pub(crate) fn at(&self, time: f64, angular_frequency: f64) -> f64 {
        let (sine, cosine) = (angular_frequency * time).sin_cos();
        self.cosine * cosine + self.sine * sine + self.offset + self.drift * time
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self {
            cosine: factor * self.cosine,
            sine: factor * self.sine,
            offset: factor * self.offset,
            drift: factor * self.drift,
            ..self
        }
    }

    pub(crate) fn amplitude(&self) -> f64 {
        self.cosine.hypot(self.sine)
    }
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
