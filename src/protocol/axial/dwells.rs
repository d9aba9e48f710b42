//! Where a channel stays put for far longer than it takes to move on.

use crate::signal::noise::{noise, resolution};
use crate::statistics::{median, range};
use std::collections::VecDeque;
use std::ops::Range;

/// The standard deviation of a channel's noise, on uneven times too, or what its rounding amounts to.
pub(super) fn jitter(times: &[f64], values: &[f64]) -> f64 {
    /// The median of |z| for a standard normal z, times √1.5.
    const MEDIAN_MISS: f64 = 0.826;
    /// A channel with fewer levels than this was stepped, not rounded.
    const LEAST_LEVELS: f64 = 15.0;
    let misses = times
        .array_windows()
        .zip(values.array_windows())
        .map(|([t0, t1, t2], [a, b, c])| (a + (c - a) * (t1 - t0) / (t2 - t0) - b).abs());
    let (step, span) = (resolution(values), range(values));
    let repeats = || values.array_windows().filter(|[a, b]| a == b).count();
    let is_rounded = (LEAST_LEVELS * step < span || span < 3.5 * step && 20 * repeats() < 19 * values.len())
        && 10 * repeats() > values.len();
    noise(values).min(median(misses.filter(|miss| miss.is_finite())) / MEDIAN_MISS).max(if is_rounded {
        0.3 * step
    } else {
        0.0
    })
}

/// For each row, the end of the longest run from it whose values lie within `width` of each other.
fn window_ends(values: &[f64], width: f64) -> Vec<usize> {
    let (mut lows, mut highs, mut end): (VecDeque<usize>, VecDeque<usize>, usize) = Default::default();
    let window_end = |start: usize| {
        lows.pop_front_if(|row| *row < start);
        highs.pop_front_if(|row| *row < start);
        while let Some(&value) = values.get(end)
            && [lows.front(), highs.front()].into_iter().flatten().all(|&row| (values[row] - value).abs() <= width)
        {
            while lows.pop_back_if(|row| values[*row] >= value).is_some() {}
            while highs.pop_back_if(|row| values[*row] <= value).is_some() {}
            lows.push_back(end);
            highs.push_back(end);
            end += 1;
        }
        end
    };
    (0..values.len()).map(window_end).collect()
}

/// The runs within `width` that last `ratio` times longer than crossing that width takes, both before and after them.
pub(super) fn dwells(times: &[f64], values: &[f64], width: f64, ratio: f64) -> Vec<Range<usize>> {
    let (ends, count, mut found) = (window_ends(values, width), values.len(), Vec::<Range<usize>>::new());
    let (duration, mut earliest) = (|rows: &Range<usize>| times[rows.end - 1] - times[rows.start], 0);
    for start in (0..count).filter(|&start| start == 0 || ends[start] > ends[start - 1]) {
        let rows = start..ends[start];
        earliest += ends[earliest..].iter().take_while(|&&end| end <= start).count();
        let coming = times[start] - times[earliest.saturating_sub(1)];
        let leaving = times[ends[rows.end - 1].min(count - 1)] - times[rows.end - 1];
        if rows.len() < 3 || duration(&rows) < ratio * coming.max(leaving) {
            continue;
        }
        match found.last_mut().filter(|last| last.end > start) {
            Some(last) if duration(last) < duration(&rows) => *last = rows,
            Some(_) => {}
            None => found.push(rows),
        }
    }
    found
}

/// How many straight lines it takes to follow the values within `tolerance`.
pub(super) fn straight_pieces(times: &[f64], values: &[f64], tolerance: f64) -> usize {
    let (mut pieces, mut anchor, mut slopes) = (1, 0, f64::NEG_INFINITY..f64::INFINITY);
    for row in 1..values.len() {
        let slope = |anchor: usize, shift: f64| (values[row] + shift - values[anchor]) / (times[row] - times[anchor]);
        slopes = slopes.start.max(slope(anchor, -tolerance))..slopes.end.min(slope(anchor, tolerance));
        if slopes.start > slopes.end {
            (pieces, anchor) = (pieces + 1, row - 1);
            slopes = slope(anchor, -tolerance)..slope(anchor, tolerance);
        }
    }
    pieces
}
