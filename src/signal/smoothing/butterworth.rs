//! Winter's low-pass filter: a second-order Butterworth, run forward and back so that it has no lag.
//!
//! ```text
//! yₙ = b (xₙ + 2 xₙ₋₁ + xₙ₋₂) + a₁ yₙ₋₁ + a₂ yₙ₋₂        ω = tan(π f Δt) / 0.802
//! b = ω² / K        a₁ = 2 (1 − ω²) / K        a₂ = (√2 ω − 1 − ω²) / K        K = 1 + √2 ω + ω²
//! ```
//!
//! The 0.802 makes up for the second pass, so that the gain at the cutoff f is 0.707. The frames must be even, and f below
//! half their rate.

use super::sampling::Sampling;
use super::stencil::{Flag, Polynomial};
use nalgebra::Vector3;
use std::f64::consts::{PI, SQRT_2};
use std::ops::Range;

pub(super) struct Butterworth {
    gain: f64,
    feedback: [f64; 2],
    /// Frames in one cycle at the cutoff.
    period: f64,
    frame: f64,
}

impl Butterworth {
    /// `cutoff` is in Hz, and `frame` in seconds.
    pub(super) fn new(cutoff: f64, frame: f64) -> Self {
        const FOR_TWO_PASSES: f64 = 0.802;
        let omega = (PI * cutoff * frame).tan() / FOR_TWO_PASSES;
        let (square, sum) = (omega * omega, 1.0 + SQRT_2 * omega + omega * omega);
        let feedback = [2.0 * (1.0 - square) / sum, (SQRT_2 * omega - 1.0 - square) / sum];
        Self { gain: square / sum, feedback, period: (cutoff * frame).recip(), frame }
    }

    /// The frames to each side that a result mostly rests on.
    pub(super) fn width(&self) -> f64 {
        0.5 * self.period
    }

    /// The frames to add at each end of so many, in which the filter forgets how it started.
    fn padding(&self, rows: usize) -> usize {
        const PERIODS: f64 = 3.0;
        /// A filter that reaches further than so many times a piece's length leaves nothing of it but a line.
        const MOST: usize = 20;
        ((PERIODS * self.period).ceil() as usize).min(MOST * rows)
    }

    fn pass<'a>(&self, values: impl Iterator<Item = &'a mut f64>) {
        let (mut values, [last, second_last]) = (values.peekable(), self.feedback);
        let start = values.peek().map_or(0.0, |first| **first);
        let (mut inputs, mut outputs) = ([start; 2], [start; 2]);
        for value in values {
            let output =
                self.gain * (*value + 2.0 * inputs[0] + inputs[1]) + last * outputs[0] + second_last * outputs[1];
            (inputs, outputs, *value) = ([*value, inputs[0]], [output, outputs[0]], output);
        }
    }

    /// Filters the values, and gives position, velocity and acceleration at all but the first and the last.
    fn applied(&self, mut values: Vec<f64>) -> Vec<Vector3<f64>> {
        self.pass(values.iter_mut());
        self.pass(values.iter_mut().rev());
        let central = |[before, own, after]: &[f64; 3]| {
            Vector3::new(*own, 0.5 * (after - before) / self.frame, (after - 2.0 * own + before) / self.frame.powi(2))
        };
        values.array_windows().map(central).collect()
    }

    /// Position, velocity and acceleration in each row, from a number for each sample.
    pub(super) fn derivatives(&self, sampling: &Sampling, sample: impl Fn(usize) -> f64) -> [Vec<f64>; 3] {
        let mut all: [Vec<f64>; 3] = std::array::from_fn(|_| vec![f64::NAN; sampling.times.len()]);
        for samples in sampling.pieces.iter().filter(|samples| samples.len() > 1) {
            let values = bridged(sampling, samples.clone(), &sample);
            let (steps, padding) = (values.len() - 1, self.padding(values.len()));
            // About the line through its ends, a piece's odd reflections are a periodic wave.
            let slope = (values[steps] - values[0]) / steps as f64;
            let line = |index: usize| values[0] + slope * index as f64;
            let wave = |index: usize| match (index + (2 * steps - 1) * padding) % (2 * steps) {
                index if index <= steps => values[index] - line(index),
                index => line(2 * steps - index) - values[2 * steps - index],
            };
            let filtered = self.applied((0..=steps + 2 * padding).map(wave).collect());
            for (index, own) in filtered[padding - 1..][..=steps].iter().enumerate() {
                let motion = own + Vector3::new(line(index), slope / self.frame, 0.0);
                all.iter_mut().zip(&motion).for_each(|(all, own)| all[sampling.rows[samples.start] + index] = *own);
            }
        }
        all
    }

    /// Within half a cycle of an end, the result leans on the reflection.
    pub(super) fn flags(&self, sampling: &Sampling) -> Vec<Flag> {
        let mut flags = Polynomial::Quadratic.flags(sampling);
        for rows in sampling.spans() {
            let is_near_end = |row: &usize| (from_end(&rows, *row) as f64) < self.width();
            for row in rows.clone().filter(is_near_end) {
                flags[row] = if flags[row] == Flag::Gap { Flag::Gap } else { Flag::End };
            }
        }
        flags
    }

    /// Hands over each row with its variances under noise of unit size and this correlation, unless they are the last row's.
    pub(super) fn variances(
        &self,
        sampling: &Sampling,
        correlation: f64,
        mut visit: impl FnMut(usize, Option<Vector3<f64>>),
    ) {
        /// They change slowly with the distance from an end, and are worked out at about this many distances.
        const DISTANCES: usize = 100;
        let reach = self.padding(sampling.spans().map(|rows| rows.len()).max().unwrap_or(1));
        let response = self.applied((0..2 * reach + 3).map(|index| f64::from(index == reach + 1)).collect());
        let at_distance = |distance: usize| {
            // The reflection of a sample is twice the end's value, less its own.
            let mut weights = response[reach - distance..].to_vec();
            for (index, mirrored) in (1..).zip(response[..reach - distance].iter().rev()) {
                weights[index] -= mirrored;
                weights[0] += 2.0 * mirrored;
            }
            let (mut total, mut carried) = (Vector3::zeros(), Vector3::zeros());
            for weight in weights {
                total += weight.component_mul(&(weight + 2.0 * carried));
                carried = (carried + weight) * correlation;
            }
            total
        };
        let stride = reach.div_ceil(DISTANCES);
        let (table, mut last) = (Vec::from_iter((0..=reach).step_by(stride).map(at_distance)), None);
        for rows in sampling.spans() {
            for row in rows.clone() {
                let index = from_end(&rows, row).min(reach) / stride;
                visit(row, (last.replace(index) != Some(index)).then(|| table[index]));
            }
        }
    }
}

fn from_end(rows: &Range<usize>, row: usize) -> usize {
    (row - rows.start).min(rows.end - 1 - row)
}

/// A piece's value in each of its rows, on a straight line across its gaps.
fn bridged(sampling: &Sampling, samples: Range<usize>, sample: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut values = vec![sample(samples.start)];
    for next in samples.skip(1) {
        let (steps, from, to) = (sampling.rows[next] - sampling.rows[next - 1], sample(next - 1), sample(next));
        values.extend((1..=steps).map(|step| from + (to - from) * step as f64 / steps as f64));
    }
    values
}
