//! Parts a swept channel where it turns round or starts again.

use crate::signal::legs::legs;
use crate::statistics::{median, range};
use std::ops::Range;

/// Fewer points in order are no sweep, unless they are all that there is.
pub(super) const LEAST_POINTS: usize = 4;

/// Second differences over first ones, on a linear or a logarithmic scale: near 0 for a ramp or a ladder.
pub(super) fn roughness(values: &[f64]) -> f64 {
    let on_scale = |values: &[f64]| {
        let ratios = values.array_windows().map(|[a, b, c]| ((a - 2.0 * b + c) / (c - a)).abs());
        median(ratios.map(|ratio| if ratio.is_nan() { 1.0 } else { ratio }))
    };
    on_scale(values).min(on_scale(&values.iter().map(|value| value.abs().ln()).collect::<Vec<_>>()))
}

/// The sweeps in logarithms, each with its direction. `None` if the points are in no order.
pub(super) fn ordered(logs: &[f64]) -> Option<Vec<(Range<usize>, f64)>> {
    /// A sweep does not go back by this factor by chance.
    const LEAST_TURN: f64 = 1.5;
    /// Sweeps hold at least this share of the points in an orderly table.
    const LEAST_SHARE: f64 = 0.7;
    let mut logs = logs.to_vec();
    // One mistyped point does not end a sweep.
    for row in 2..logs.len().saturating_sub(2) {
        let around = [row - 2, row - 1, row + 1, row + 2].map(|other| logs[other]);
        let ([_, before, after, _], own) = (around, logs[row]);
        let goes_on = around.is_sorted_by(|a, b| a < b) || around.is_sorted_by(|a, b| a > b);
        if goes_on && (own - before) * (own - after) > 0.0 {
            logs[row] = 0.5 * (before + after);
        }
    }
    let mut found = legs(&logs, LEAST_TURN.ln().min(0.5 * range(&logs)));
    // The jump back to the start of a repeat is a leg too, of two levels.
    let has_middle = |rows: &[f64]| {
        let same = 1e-3 * range(rows).min(5.0);
        rows.iter().any(|log| (log - rows[0]).abs().min((log - rows[rows.len() - 1]).abs()) >= same)
    };
    found.retain(|leg| leg.rows().count() >= logs.len().min(3) && (logs.len() < 3 || has_middle(&logs[leg.rows()])));
    let step = |row: usize| (logs[row] - logs[row - 1]).abs();
    let mut sweeps: Vec<(Range<usize>, f64)> = Vec::new();
    for (index, leg) in found.iter().enumerate() {
        let start = match index.checked_sub(1).map(|before| found[before].end) {
            None => 0,
            Some(end) if end < leg.start => {
                // Repeated points on either side of a jump stay with their sweep.
                (end + 1..=leg.start).max_by(|&a, &b| step(a).total_cmp(&step(b))).unwrap_or(leg.start)
            }
            // The turning point opens the later sweep if it repeats the one before, or is leapt to.
            Some(end) if step(end) < 0.1 * step(end + 1) || step(end) > 2.5 * step(end - 1).max(step(end + 1)) => end,
            Some(end) => end + 1,
        };
        if let Some((rows, _)) = sweeps.last_mut() {
            rows.end = start;
        }
        sweeps.push((start..logs.len(), leg.direction));
    }
    let long = found.iter().map(|leg| leg.rows().count()).filter(|&count| count >= LEAST_POINTS.min(logs.len()));
    let is_one = matches!(found[..], [leg] if 2 * leg.rows().count() >= logs.len());
    (is_one || long.sum::<usize>() as f64 >= LEAST_SHARE * logs.len() as f64).then_some(sweeps)
}
