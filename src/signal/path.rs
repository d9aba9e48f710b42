//! One point's coordinates, as read and as smoothed.

use super::smoothing::{Flag, POSITION, SEVEN, Smoothed, Vector};
use std::ops::{Deref, Range};
use std::sync::Arc;

pub(crate) struct Path {
    /// NaN where the point was not seen, or had slipped.
    pub(crate) raw: Vec<Vec<f64>>,
    /// The first row after each leap of the tracker.
    pub(crate) leaps: Vec<usize>,
    pub(crate) smoothed: Smoothed,
    /// Whether the user has left the smoother open, so that a peak may be the adaptive one's.
    pub(crate) may_sharpen: bool,
    /// The path that it is cut from, and its rows there.
    whole: Option<(Arc<Self>, Range<usize>)>,
}

impl Deref for Path {
    type Target = Smoothed;

    fn deref(&self) -> &Smoothed {
        &self.smoothed
    }
}

impl Path {
    pub(crate) fn new(raw: Vec<Vec<f64>>, leaps: Vec<usize>, smoothed: Smoothed) -> Self {
        Self { raw, leaps, smoothed, may_sharpen: false, whole: None }
    }

    fn part(&self, rows: Range<usize>, times: Arc<Vec<f64>>) -> Self {
        let [first, end] = [rows.start + 1, rows.end].map(|limit| self.leaps.partition_point(|&leap| leap < limit));
        Self {
            raw: self.raw.iter().map(|raw| raw[rows.clone()].to_vec()).collect(),
            leaps: self.leaps[first..end].iter().map(|leap| leap - rows.start).collect(),
            smoothed: self.smoothed.cut(rows, times),
            may_sharpen: self.may_sharpen,
            whole: None,
        }
    }

    /// Some rows, one at least, as the whole path has them, with these `times`.
    pub(crate) fn cut(self: &Arc<Self>, rows: Range<usize>, times: Arc<Vec<f64>>) -> Self {
        Self { whole: Some((self.clone(), rows.clone())), ..self.part(rows, times) }
    }

    /// If it is cut from a longer path, the same amid the rows around it, with the focus on its own.
    pub(crate) fn in_context(&self) -> Option<Self> {
        let (whole, rows) = self.whole.as_ref()?;
        let around = whole.surroundings(rows.clone());
        let mut wider = whole.part(around.clone(), Arc::new(whole.sampling.times()[around.clone()].to_vec()));
        wider.smoothed.sampling.focus = rows.start - around.start..rows.end - around.start;
        Some(wider)
    }

    /// By the seven-point quadratic, on which events rest whatever has smoothed the path.
    pub(crate) fn by_seven_points(self: &Arc<Self>) -> Arc<Self> {
        self.by_quadratic(SEVEN)
    }

    pub(crate) fn by_quadratic(self: &Arc<Self>, size: usize) -> Arc<Self> {
        let other = self.smoothed.by_quadratic(&self.raw, size);
        other.map_or_else(|| self.clone(), |other| Arc::new(Self::new(self.raw.clone(), self.leaps.clone(), other)))
    }

    /// The rows from the tracker's last leap before this one to its next.
    pub(crate) fn between_leaps(&self, row: usize) -> Range<usize> {
        let next = self.leaps.partition_point(|&leap| leap <= row);
        self.leaps[..next].last().map_or(0, |leap| *leap)..self.leaps.get(next).map_or(self.rows(), |leap| *leap)
    }

    #[inline]
    pub(crate) fn raw_position(&self, row: usize) -> Vector {
        Vector::from_fn(|index, _| self.raw.get(index).map_or(0.0, |raw| raw[row]))
    }

    /// The same by the adaptive smoother.
    pub(crate) fn sharpened(&self) -> Self {
        if let Some(wider) = self.in_context() {
            return wider.sharpened().part(wider.sampling.focus.clone(), Arc::new(self.sampling.times().to_vec()));
        }
        Self::new(self.raw.clone(), self.leaps.clone(), self.smoothed.sharpened(&self.raw, 0..self.rows()))
    }

    /// The known rows on either side of each gap that the window does not bridge, unless the tracker leaps there.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = [usize; 2]> {
        let ends = self
            .sampling
            .spans()
            .zip(self.sampling.spans().skip(1))
            .map(|(before, after)| [before.end - 1, after.start]);
        ends.filter(move |&[from, to]| self.between_leaps(from).contains(&to))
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
