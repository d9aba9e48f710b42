//! What a noise model has to go by.

use crate::statistics::{median, root_mean_square};
use std::ops::Range;

pub(crate) struct Residuals<'a> {
    pub(crate) values: &'a [f64],
    /// The lengths of the series that they form, each in the order of its abscissa.
    pub(crate) blocks: &'a [usize],
    /// Their sum of squares, but no less than rounding would leave.
    pub(crate) squares: f64,
    /// How many parameters the data have fixed.
    pub(crate) fitted: usize,
}

pub(super) fn ranges(blocks: &[usize]) -> impl Iterator<Item = Range<usize>> {
    blocks.iter().scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start))
}

/// The size of residuals over their point-to-point noise, which second differences measure.
#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    pub(super) by_squares: f64,
    /// A few wild points or jumps do not upset this one. It is 0 where it cannot be trusted.
    pub(super) by_medians: f64,
}

impl Pattern {
    /// Of one record's `rows`. `None` if they are too few to tell their own noise.
    pub(crate) fn of(residuals: &[f64], blocks: &[usize], rows: Range<usize>) -> Option<Self> {
        const LEAST_POINTS: usize = 8;
        /// Medians of fewer points are too rough.
        const LONG: usize = 40;
        let bends: Vec<f64> = ranges(blocks)
            .filter(|block| block.start >= rows.start && block.end <= rows.end)
            .flat_map(|block| residuals[block].array_windows().map(|[before, own, after]| before - 2.0 * own + after))
            .collect();
        let (own, median_size) = (&residuals[rows], |values: &[f64]| median(values.iter().map(|value| value.abs())));
        let by_squares = root_mean_square(own) / root_mean_square(&bends);
        // Rounded readings can make most differences zero.
        let by_medians = Some(median_size(own) / median_size(&bends))
            .filter(|ratio| bends.len() >= LONG && *ratio < 1e3 * by_squares);
        (own.len() >= LEAST_POINTS)
            .then(|| Self { by_squares: 6f64.sqrt() * by_squares, by_medians: 6f64.sqrt() * by_medians.unwrap_or(0.0) })
    }
}
