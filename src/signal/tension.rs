//! The tensile part of a retraction, whatever the sensor's offset.

use super::noise::{Baseline, noise, noise_between};
use crate::statistics::{maximum, mean, range};
use std::ops::Range;

/// A force is real when its local mean is this many standard deviations of the noise from the offset.
const SIGNIFICANT: f64 = 4.0;
/// Nor is anything below this share of the retraction's range of force taken for tension.
const LEAST_SHARE: f64 = 0.005;

pub(crate) struct Pull {
    /// By row, the force less the offset, with tension positive.
    pub(crate) tension: Vec<f64>,
    /// The rows between the start of tension and detachment. Empty if no tension stands clear of the noise.
    pub(crate) attached: Range<usize>,
    /// The runs among those rows in which the probe presses again.
    pub(crate) pressing: Vec<Range<usize>>,
    /// The last row at which tension stands clear of the noise.
    pub(crate) last_clear: usize,
    pub(crate) offset: f64,
    /// The number of rows from which the offset was taken.
    pub(crate) offset_rows: usize,
    pub(crate) noise: f64,
    /// The least tension that would have been seen.
    pub(crate) threshold: f64,
    /// Whether the force had come to rest by the end.
    pub(crate) settled: bool,
}

/// A filter makes neighbouring readings alike. The noise behind it shows both in readings further apart and in the last ones,
/// at rest, while a curve's own bends and a late detachment each show in only one of those.
fn sensor_noise(forces: &[f64], tail: usize) -> f64 {
    /// Readings this share of the record apart, but at most so many, are beyond a filter's reach.
    const APART: usize = 40;
    const FARTHEST: usize = 25;
    /// White noise does not look this much larger that way.
    const FILTERED: f64 = 2.0;
    let (plain, last) = (noise(forces), forces[forces.len() - tail..].iter().enumerate());
    let at_rest = Baseline::new(last.map(|(row, force)| (row as f64, *force))).scatter;
    let slow = noise_between(forces, (forces.len() / APART).clamp(1, FARTHEST)).min(FILTERED * at_rest);
    if slow > FILTERED * plain { slow } else { plain }
}

/// `sign` is that of the forces in tension. There is at least one force.
pub(crate) fn pull(forces: &[f64], sign: f64, given_offset: Option<f64>) -> Pull {
    /// The offset is read on this last share of the retraction.
    const TAIL: f64 = 0.1;
    let (count, noise, last) =
        (forces.len(), sensor_noise(forces, (TAIL * forces.len() as f64) as usize), forces[forces.len() - 1]);
    // A preload may be a hundred times the pull, and must not set the scale.
    let pulled = maximum(forces.iter().map(|force| sign * (force - last)));
    let span = if pulled > 2.0 * SIGNIFICANT * noise { range(forces).min(2.0 * pulled) } else { range(forces) };
    // A sudden detachment may leave fewer rows at rest than the usual share.
    let resting = forces.iter().rev().take_while(|force| (*force - last).abs() <= 6.0 * noise + 0.02 * span).count();
    let wanted = ((TAIL * count as f64) as usize).max(2);
    let is_abrupt = resting >= 2 && resting < count && (forces[count - resting - 1] - last).abs() > 0.2 * span;
    let tail = &forces[count - wanted.min(resting)..];
    let offset = given_offset.unwrap_or(mean(tail));
    let tension: Vec<f64> = forces.iter().map(|force| sign * (force - offset)).collect();
    let reach = if noise > 0.002 * span { 2 } else { 0 };
    let local: Vec<f64> =
        (0..count).map(|row| mean(&tension[row.saturating_sub(reach)..count.min(row + reach + 1)])).collect();
    let threshold = (SIGNIFICANT * noise).max(LEAST_SHARE * span);
    let is_clear = |row: &usize| local[*row] > threshold && tension[*row] > 0.0;
    let last_clear = (0..count).rfind(is_clear).unwrap_or(0);
    let attached = (0..count).find(is_clear).map_or(0..0, |first_clear| {
        let start = (0..first_clear).rfind(|&row| tension[row] <= 0.0).map_or(0, |row| row + 1);
        start..(last_clear + 1..count).find(|&row| local[row] <= 1e-9 * threshold).unwrap_or(count)
    });
    let rows: Vec<usize> = attached.clone().collect();
    let runs = rows.chunk_by(|&a, &b| (tension[a] < 0.0) == (tension[b] < 0.0));
    let pressing = runs
        .filter(|run| tension[run[0]] < 0.0 && run.iter().any(|&row| local[row] < -threshold))
        .map(|run| run[0]..run[0] + run.len())
        .collect();
    let settled =
        (resting >= wanted || is_abrupt) && (mean(tail) - offset).abs() <= threshold.max(0.05 * maximum(local));
    Pull { tension, attached, pressing, last_clear, offset, offset_rows: tail.len(), noise, threshold, settled }
}
