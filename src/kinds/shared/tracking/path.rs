//! One point's coordinates, as read and as smoothed.

use crate::signal::smoothing::{Flag, Smoothed, Vector};
use std::ops::Deref;

pub(crate) struct Path {
    /// NaN where the point was not seen, or had slipped.
    pub(crate) raw: Vec<Vec<f64>>,
    /// The first row after each leap of the tracker.
    pub(crate) leaps: Vec<usize>,
    pub(crate) smoothed: Smoothed,
}

impl Deref for Path {
    type Target = Smoothed;

    fn deref(&self) -> &Smoothed {
        &self.smoothed
    }
}

impl Path {
    #[inline]
    pub(crate) fn raw_position(&self, row: usize) -> Vector {
        Vector::from_fn(|index, _| self.raw.get(index).map_or(0.0, |raw| raw[row]))
    }

    pub(crate) fn is_centred(&self, row: usize) -> bool {
        matches!(self.flags[row], Flag::Centred | Flag::Gap)
    }

    pub(crate) fn is_seen(&self, row: usize) -> bool {
        self.raw.iter().all(|raw| raw[row].is_finite())
    }
}
