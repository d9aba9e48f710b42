//! One point's coordinates, as read and as smoothed.

use super::smoothing::{Flag, POSITION, Smoothed, Vector};
use std::ops::Deref;

pub(crate) struct Path {
    /// NaN where the point was not seen, or had slipped.
    pub(crate) raw: Vec<Vec<f64>>,
    /// The first row after each leap of the tracker.
    pub(crate) leaps: Vec<usize>,
    pub(crate) smoothed: Smoothed,
    /// Whether the user has left the smoother open, so that a peak may be the adaptive one's.
    pub(crate) may_sharpen: bool,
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

    /// The same by the adaptive smoother.
    pub(crate) fn sharpened(&self) -> Self {
        let smoothed = self.smoothed.sharpened(&self.raw, 0..self.rows());
        Self { raw: self.raw.clone(), leaps: self.leaps.clone(), smoothed, may_sharpen: false }
    }

    /// The known rows on either side of each gap that the window does not bridge, unless the tracker leaps there.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = [usize; 2]> {
        let leaps_by = |row: usize| self.leaps.partition_point(|&leap| leap <= row);
        let ends = self
            .sampling
            .spans()
            .zip(self.sampling.spans().skip(1))
            .map(|(before, after)| [before.end - 1, after.start]);
        ends.filter(move |&[from, to]| leaps_by(from) == leaps_by(to))
    }

    pub(crate) fn chord(&self, [from, to]: [usize; 2]) -> Vector {
        self.vector(POSITION, to) - self.vector(POSITION, from)
    }

    pub(crate) fn is_centred(&self, row: usize) -> bool {
        matches!(self.flags[row], Flag::Centred | Flag::Gap)
    }

    pub(crate) fn is_seen(&self, row: usize) -> bool {
        self.raw.iter().all(|raw| raw[row].is_finite())
    }
}
