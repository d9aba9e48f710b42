//! What a noise model has to go by.

use crate::statistics::{median, root_mean_square};
use std::ops::Range;

pub(crate) struct Residuals<'a> {
    pub(crate) values: &'a [f64],
    /// The lengths of the series that they form, each in the order of its abscissa.
    pub(crate) blocks: &'a [usize],
    /// Their sum of squares, but no less than rounding would leave.
    pub(crate) squares: f64,
    /// What rounding alone could leave of that.
    pub(crate) rounding: f64,
    /// How many parameters the data have fixed.
    pub(crate) fitted: usize,
    /// How many readings each is a mean of. Empty if none is a mean.
    pub(crate) widths: &'a [f64],
}

impl Residuals<'_> {
    pub(crate) fn width(&self, row: usize) -> f64 {
        self.widths.get(row).copied().unwrap_or(1.0)
    }

    /// In readings.
    pub(super) fn length(&self, rows: Range<usize>) -> f64 {
        self.widths.get(rows.clone()).map_or(rows.len() as f64, |widths| widths.iter().sum())
    }

    /// The variance of the noise from one row to the next.
    pub(super) fn fast_variance(&self) -> f64 {
        root_mean_square(&bends(self.values, ranges(self.blocks), |_| 1)).powi(2) / 6.0
    }
}

/// The second differences within each series, of rows as far apart as `lag` gives for its length.
fn bends(values: &[f64], series: impl Iterator<Item = Range<usize>>, lag: impl Fn(usize) -> usize) -> Vec<f64> {
    let of_series = |rows: Range<usize>| {
        let lag = lag(rows.len());
        values[rows].windows(2 * lag + 1).map(move |rows| rows[0] - 2.0 * rows[lag] + rows[2 * lag])
    };
    series.flat_map(of_series).collect()
}

pub(crate) fn ranges(blocks: &[usize]) -> impl Iterator<Item = Range<usize>> {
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
    pub(crate) fn of(
        residuals: &[f64],
        blocks: &[usize],
        rows: Range<usize>,
        lag: impl Fn(usize) -> usize,
    ) -> Option<Self> {
        const LEAST_POINTS: usize = 8;
        /// Medians of fewer points are too rough.
        const LONG: usize = 40;
        /// The median size of a standard normal number.
        const MEDIAN_SIZE: f64 = 0.674_49;
        let series = || ranges(blocks).filter(|block| block.start >= rows.start && block.end <= rows.end);
        let (near, is_filtered) = (bends(residuals, series(), |_| 1), series().any(|rows| lag(rows.len()) > 1));
        let (own, median_size) =
            (&residuals[rows.clone()], |values: &[f64]| median(values.iter().map(|value| value.abs())));
        // Rows further apart see through a filter. Their median is not raised by a law's miss at one end.
        let bends = if is_filtered { bends(residuals, series(), lag) } else { near.clone() };
        let behind_filter = if is_filtered { median_size(&bends) / MEDIAN_SIZE } else { 0.0 };
        let by_squares = root_mean_square(own) / root_mean_square(&near).max(behind_filter);
        // Rounded readings can make most differences zero.
        let by_medians = Some(median_size(own) / median_size(&bends))
            .filter(|ratio| bends.len() >= LONG && *ratio < 1e3 * by_squares);
        (own.len() >= LEAST_POINTS)
            .then(|| Self { by_squares: 6f64.sqrt() * by_squares, by_medians: 6f64.sqrt() * by_medians.unwrap_or(0.0) })
    }
}
