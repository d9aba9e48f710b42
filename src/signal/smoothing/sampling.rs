//! The rows in which a point was seen, in the pieces that are each smoothed by themselves.

use crate::statistics::median;
use std::ops::Range;
use std::sync::Arc;

/// The samples in Gal & Blake's window.
pub(crate) const SEVEN: usize = 7;

#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// Odd, and at least 3. Shorter pieces have no result.
    pub(crate) size: usize,
    /// The most missing frames in a row that the window reaches over.
    pub(crate) max_gap: usize,
    /// A longer time between valid samples splits the track too. For times that lie on no grid.
    pub(crate) longest_step: f64,
}

impl Window {
    pub(crate) fn reaches(&self, times: &[f64], from: usize, to: usize) -> bool {
        to - from <= self.max_gap + 1 && times[to] - times[from] <= self.longest_step
    }
}

/// Those of so many rows in which every coordinate is known.
pub(crate) fn seen_rows(count: usize, coordinates: &[Vec<f64>]) -> Vec<usize> {
    let mut seen = Vec::with_capacity(count);
    seen.extend((0..count).filter(|&row| coordinates.iter().all(|values| values[row].is_finite())));
    seen
}

#[derive(Clone)]
pub(crate) struct Sampling {
    pub(super) times: Arc<Vec<f64>>,
    /// The rows of all pieces, in order. An index into them is a sample.
    pub(super) rows: Vec<usize>,
    /// The samples of each piece.
    pub(super) pieces: Vec<Range<usize>>,
    /// The usual time from one row to the next.
    pub(crate) frame: f64,
    pub(crate) size: usize,
    /// The rows in which peaks are sought. The others only help to smooth them.
    pub(crate) focus: Range<usize>,
}

impl Sampling {
    /// `times` ascend strictly, and a row with a NaN is a gap. Each of the ascending `leaps` is a row that starts a piece.
    pub(crate) fn new(times: Arc<Vec<f64>>, coordinates: &[Vec<f64>], window: Window, leaps: &[usize]) -> Self {
        /// This many steps, evenly chosen, give the usual one.
        const STEPS: usize = 1000;
        let seen = seen_rows(times.len(), coordinates);
        let leaps_by = |row: usize| leaps.partition_point(|&leap| leap <= row);
        let pieces = seen.chunk_by(|&a, &b| window.reaches(&times, a, b) && leaps_by(a) == leaps_by(b));
        let frame = median(times.array_windows().step_by(times.len() / STEPS + 1).map(|[a, b]| b - a));
        Self::of(times.clone(), frame, window.size, pieces)
    }

    fn of<'a>(times: Arc<Vec<f64>>, frame: f64, size: usize, pieces: impl Iterator<Item = &'a [usize]>) -> Self {
        let mut sampling = Self { focus: 0..times.len(), times, rows: Vec::new(), pieces: Vec::new(), frame, size };
        for piece in pieces.filter(|piece| piece.len() >= size) {
            sampling.pieces.push(sampling.rows.len()..sampling.rows.len() + piece.len());
            sampling.rows.extend(piece);
        }
        sampling
    }

    fn seen(&self) -> impl Iterator<Item = &[usize]> {
        self.pieces.iter().map(|piece| &self.rows[piece.clone()])
    }

    /// Whether the frames are evenly spaced, to within what changes no velocity by more than a hundredth.
    pub(crate) fn is_even(&self) -> bool {
        const ALLOWED: f64 = 0.01;
        let is_even = |[from, to]: &[f64; 2]| ((to - from) / self.frame - 1.0).abs() <= ALLOWED;
        self.spans().all(|rows| self.times[rows].array_windows().all(is_even))
    }

    pub(crate) fn times(&self) -> &[f64] {
        &self.times
    }

    pub(crate) fn time_between(&self, [from, to]: [usize; 2]) -> f64 {
        self.times[to] - self.times[from]
    }

    /// The part of each span that lies within these rows.
    pub(crate) fn spans_within(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.pieces.partition_point(|piece| self.rows[piece.end - 1] < rows.start);
        let reaching = self.pieces[first..].iter().take_while(move |piece| self.rows[piece.start] < rows.end);
        reaching.map(move |piece| self.rows[piece.start].max(rows.start)..rows.end.min(self.rows[piece.end - 1] + 1))
    }

    /// The rows that each piece spans, with its gaps.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.seen().map(|rows| rows[0]..rows[rows.len() - 1] + 1)
    }

    /// What the pieces have of these samples.
    fn parts(&self, samples: Range<usize>) -> impl Iterator<Item = &[usize]> {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.end <= samples.start)..];
        let touched = later.iter().take_while(move |piece| piece.start < samples.end);
        touched.map(move |piece| &self.rows[piece.start.max(samples.start)..piece.end.min(samples.end)])
    }

    /// These rows, counted from the first of them, in pieces of at least `least` samples.
    pub(super) fn within(&self, rows: Range<usize>, least: usize) -> Self {
        self.cut(rows.clone(), Arc::new(self.times[rows].to_vec()), self.size.max(least))
    }

    /// The same with these `times`, and with pieces as short as `least`.
    pub(super) fn cut(&self, rows: Range<usize>, times: Arc<Vec<f64>>, least: usize) -> Self {
        let [first, end] = [rows.start, rows.end].map(|limit| self.rows.partition_point(|&row| row < limit));
        let mut part = Self::of(times, self.frame, least, self.parts(first..end));
        part.rows.iter_mut().for_each(|row| *row -= rows.start);
        let among = |row: usize| row.clamp(rows.start, rows.end) - rows.start;
        Self { size: self.size, focus: among(self.focus.start)..among(self.focus.end), ..part }
    }

    /// With a gap at these rows, but no further split.
    pub(super) fn without(&self, gap: Range<usize>) -> Self {
        let pieces: Vec<Vec<usize>> =
            self.seen().map(|rows| rows.iter().copied().filter(|own| !gap.contains(own)).collect()).collect();
        let rest = Self::of(self.times.clone(), self.frame, self.size, pieces.iter().map(Vec::as_slice));
        Self { focus: self.focus.clone(), ..rest }
    }

    /// So many evenly spread stretches, each of so many samples.
    pub(super) fn stretches(&self, count: usize, length: usize) -> Self {
        let starts = (0..count).map(|index| index * (self.rows.len() - length) / (count - 1));
        Self::of(self.times.clone(), self.frame, 1, starts.flat_map(|start| self.parts(start..start + length)))
    }

    /// A coordinate's number in each sample.
    pub(super) fn gather(&self, coordinate: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|&row| coordinate[row]).collect()
    }

    /// How many frames a time is, for the correlation of the noise. No two samples share a frame.
    pub(super) fn frames_in(&self, time: f64) -> i32 {
        ((time / self.frame).round() as i32).max(1)
    }

    /// For each sample, the frames since the one before. The first of a piece has none.
    pub(super) fn lags(&self) -> impl Iterator<Item = Option<i32>> {
        let lag = |[before, own]: &[usize; 2]| Some(self.frames_in(self.times[*own] - self.times[*before]));
        self.seen().flat_map(move |rows| [None].into_iter().chain(rows.array_windows().map(lag)))
    }
}
