//! How an axis of a figure reads in the terms of a channel of the file.

use crate::report::drawing::Mark;
use crate::results::{OverviewChannel, WholeTest};
use crate::statistics::{extent, largest_size};
use crate::units::Scale;

/// A kind may count a channel from another zero, or the other way, as a depth counts the displacement.
#[derive(Clone)]
pub(crate) struct Gauge {
    /// `None` if the axis is no channel.
    pub(crate) role: Option<String>,
    /// The channel's unit in SI.
    pub(crate) si: String,
    /// The unit in which its numbers are typed.
    pub(crate) scale: Scale,
    /// The axis has `zero + sign × channel`.
    pub(super) sign: f64,
    pub(super) zero: f64,
}

impl Gauge {
    pub(super) fn plain(role: Option<String>, si: &str, scale: Scale) -> Self {
        Self { role, si: si.into(), scale, sign: 1.0, zero: 0.0 }
    }

    /// Of a channel's number in SI.
    pub(crate) fn on_axis(&self, number: f64) -> f64 {
        self.zero + self.sign * number
    }

    /// The channel's number at a place on the axis, both in SI.
    pub(crate) fn in_channel(&self, place: f64) -> f64 {
        self.sign * (place - self.zero)
    }

    /// Of a number as it is typed.
    pub(crate) fn typed_on_axis(&self, number: f64) -> f64 {
        self.on_axis(self.scale.to_si(number))
    }
}

/// Some of the points, each with its row in the test.
pub(super) fn with_rows(points: &[Mark], test: &WholeTest) -> Vec<(usize, Mark)> {
    /// So many settle whether two columns are the same.
    const ENOUGH: usize = 24;
    let (lines, is_used) = (&test.overview.lines, &test.overview.is_used);
    let is_sorted = lines.is_sorted();
    let row_of = |line: u32| match is_sorted {
        true => lines.binary_search(&line).ok(),
        false => (0..lines.len()).find(|&row| lines[row] == line && is_used[row]),
    };
    let known = Vec::from_iter(points.iter().filter(|point| point.line > 0 && (point.x + point.y).is_finite()));
    let some = known.iter().step_by(known.len().div_ceil(ENOUGH).max(1));
    some.filter_map(|&&point| Some((row_of(point.line)?, point))).collect()
}

/// The sign and the zero with which the channel gives these numbers at their rows, if it does.
pub(super) fn agreement(channel: &OverviewChannel, drawn: &[(usize, f64)]) -> Option<(f64, f64)> {
    /// Of the drawn span. A clock that was rounded in the file has been put on an even grid.
    const ROUNDING: f64 = 0.01;
    let (low, high) = extent(drawn.iter().map(|(_, number)| *number));
    [1.0, -1.0].into_iter().find_map(|sign| {
        let zeros = Vec::from_iter(drawn.iter().map(|&(row, number)| number - sign * channel.numbers[row]));
        let (least, most) = extent(zeros.iter().copied());
        // A zero within the rounding is none, which matters on a logarithmic axis.
        let zero = if largest_size(&zeros) <= 2.0 * (most - least) { 0.0 } else { 0.5 * (least + most) };
        (zeros.iter().all(|zero| zero.is_finite()) && most - least < ROUNDING * (high - low)).then_some((sign, zero))
    })
}
