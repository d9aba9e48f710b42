//! Where a channel that may span decades stands at one level, or at zero.

use crate::signal::noise::noise;
use crate::statistics::{Line, largest_size, mean, median};
use std::ops::Range;

/// A shorter run is repeated points, unless it opens or closes the rows.
pub(super) const LEAST_ROWS: usize = 5;
/// A level wanders by less than the first share. Noise may widen that, up to the second.
const TOLERANCE: [f64; 2] = [0.02, 0.15];
/// What is below this share of the channel's greatest may be its zero.
pub(super) const NEAR_ZERO: f64 = 0.05;

/// Runs in which each value is within `band` of the mean of those before it.
fn runs(values: &[f64], band: impl Fn(f64) -> f64) -> Vec<Range<usize>> {
    let (mut runs, mut sum): (Vec<Range<usize>>, f64) = (Vec::new(), 0.0);
    for (row, &value) in values.iter().enumerate() {
        match runs.last_mut() {
            Some(run) if (value - sum / run.len() as f64).abs() <= band(sum / run.len() as f64) => {
                (run.end, sum) = (row + 1, sum + value)
            }
            _ => {
                runs.push(row..row + 1);
                sum = value;
            }
        }
    }
    runs
}

pub(super) fn pace(values: &[f64]) -> f64 {
    Line::through(values.iter().enumerate().map(|(row, value)| (row as f64, *value))).slope.abs()
}

/// The share by which a level may wander.
pub(super) fn tolerance(values: &[f64]) -> f64 {
    let logs: Vec<f64> = values.iter().map(|value| value.abs().ln()).filter(|log| log.is_finite()).collect();
    let [least, most] = TOLERANCE;
    (6.0 * noise(&logs)).clamp(least, most)
}

/// The runs at a level other than zero. On a slow ramp values stay close too, but go on at one pace from run to run.
pub(super) fn levels(values: &[f64]) -> Vec<Range<usize>> {
    /// A hold moves this many times more slowly than what is on either side.
    const SLOWER: f64 = 5.0;
    let tolerance = tolerance(values);
    let runs = runs(values, |level| tolerance * level.abs());
    let are_single = median(runs.iter().map(|run| run.len() as f64)) == 1.0;
    let is_hold = |&(index, run): &(usize, &Range<usize>)| {
        let is_outer = index == 0 || index + 1 == runs.len();
        let least = if runs.len() == 1 {
            2
        } else if is_outer && are_single {
            3
        } else {
            LEAST_ROWS
        };
        if run.len() < least || values[run.start] == 0.0 {
            return false;
        }
        let (own, level) = (pace(&values[run.clone()]), values[run.start].abs());
        let stands_apart = |other: &Range<usize>| {
            let edge = other.start.max(run.start);
            let step = (values[edge] - values[edge - 1]).abs();
            SLOWER * own
                < if step > 1.5 * tolerance * level {
                    step
                } else {
                    pace(&values[other.clone()]).max(step / other.len() as f64)
                }
        };
        [index.wrapping_sub(1), index + 1].iter().filter_map(|&other| runs.get(other)).all(stands_apart)
    };
    runs.iter().enumerate().filter(is_hold).map(|(_, run)| trimmed(values, run.clone())).collect()
}

/// Without the ends of the ramps on either side, which the tolerance lets in.
fn trimmed(values: &[f64], mut run: Range<usize>) -> Range<usize> {
    let level = median(values[run.clone()].iter().copied());
    let band = (7.0 * median(values[run.clone()].iter().map(|value| (value - level).abs()))).max(1e-3 * level.abs());
    while run.start > 0 && (values[run.start] - level).abs() > band {
        run.start += 1;
    }
    while run.end < values.len() && (values[run.end - 1] - level).abs() > band {
        run.end -= 1;
    }
    run
}

/// The runs at zero, for a channel whose greatest size in the test is `scale`. They may overlap.
pub(super) fn zeros(values: &[f64], scale: f64) -> Vec<Range<usize>> {
    /// Jitter about zero crosses it within this many rows, nearly always.
    const REACH: usize = 8;
    let sign = mean(values).signum();
    let crossings: Vec<usize> =
        (0..values.len()).filter(|&row| sign * values[row] <= 0.0 && values[row].abs() <= NEAR_ZERO * scale).collect();
    let widened = |rows: &[usize]| {
        let mut run = rows[0]..rows[rows.len() - 1] + 1;
        let band = 2.0 * largest_size(&values[run.clone()]);
        run.start -= values[..run.start].iter().rev().take(2 * REACH).take_while(|value| value.abs() <= band).count();
        run.end += values[run.end..].iter().take(2 * REACH).take_while(|value| value.abs() <= band).count();
        run
    };
    let mut zeros: Vec<_> =
        crossings.chunk_by(|a, b| b - a <= REACH).filter(|rows| rows.len() > 1).map(widened).collect();
    // A zero with an offset shows by the jumps to it and from it.
    let band = (6.0 * noise(values)).min(0.2 * NEAR_ZERO * scale);
    let jumps = |row: usize| row == 0 || row == values.len() || (values[row] - values[row - 1]).abs() > 5.0 * band;
    zeros.extend(
        runs(values, |_| band).into_iter().filter(|run| run.len() >= LEAST_ROWS && jumps(run.start) && jumps(run.end)),
    );
    zeros.retain(|run| run.len() >= values.len().min(3) && largest_size(&values[run.clone()]) <= NEAR_ZERO * scale);
    let wrong = values.iter().filter(|value| sign * **value <= 0.0).count();
    if 4 * wrong >= values.len() && (values.len() < LEAST_ROWS || 10.0 * noise(values) >= largest_size(values)) {
        zeros.push(0..values.len());
    }
    zeros
}
