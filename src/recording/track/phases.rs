//! A track's movements, as `mark` and the options leave them.

use super::footage::{Footage, Wanted};
use super::positions::Units;
use crate::error::Result;
use crate::protocol::{Criteria, Movement, PhaseKind, movements};
use crate::recording::marks::Marking;
use crate::recording::options::ReadingOptions;
use crate::recording::part::Part;
use crate::recording::test::Recording;
use crate::signal::path::Path;
use crate::signal::smoothing::{SEVEN, Smoother};
use std::ops::Range;
use std::sync::Arc;

impl Footage {
    /// The rows of each mark of a phase, in order. A later mark overrules an earlier one.
    pub(crate) fn marked(&self, part: &Part) -> Vec<(Range<usize>, PhaseKind)> {
        let mut by_row = Vec::new();
        for (index, (rows, marking)) in part.marks.all.iter().enumerate() {
            if let Marking::Phase(kind) = marking {
                by_row.resize(part.rows(), None);
                by_row[rows.clone()].fill(Some((index, *kind)));
            }
        }
        let in_file = (0..self.lines.len()).take_while(|_| !by_row.is_empty()).filter(|&row| self.lines[row] > 0);
        let rows = Vec::from_iter(in_file.map(|row| (row, by_row[self.places[row] as usize - self.origin])));
        let run = |run: &[(usize, Option<(usize, PhaseKind)>)]| {
            let ((first, mark), (last, _)) = (run[0], run[run.len() - 1]);
            mark.map(|(_, kind)| (first..last + 1, kind))
        };
        rows.chunk_by(|(_, a), (_, b)| a == b).filter_map(run).collect()
    }

    /// Of a path on its rows, by the seven-point quadratic. `threshold` is in the unit of that path's speed.
    pub(crate) fn movements(&self, part: &Part, path: &Path, threshold: Option<f64>) -> Vec<Movement> {
        movements(path, Criteria { threshold, min_pause: part.options.tracking.min_pause, marks: &self.marked(part) })
    }

    /// The lowest and the highest line among some rows, which need not be in the file's order.
    pub(crate) fn lines_of(&self, rows: Range<usize>) -> [u32; 2] {
        let lines = self.lines[rows].iter().copied().filter(|line| *line > 0);
        [lines.clone().min(), lines.max()].map(Option::unwrap_or_default)
    }
}

/// The movements of one point, as `inspect` shows them.
pub(crate) struct PointMovements {
    pub(crate) point: String,
    /// Whether the point was taken for want of `point`, as the first of several.
    pub(crate) is_first_of_several: bool,
    /// Whether the times are in seconds, and the lengths in metres. Movements can be found without either.
    pub(crate) is_timed: bool,
    pub(crate) is_scaled: bool,
    pub(crate) footage: Footage,
    pub(crate) movements: Vec<Movement>,
}

impl Recording {
    /// Those that a `track` step with the part's options finds.
    pub(crate) fn movements(&self, index: usize) -> Result<PointMovements> {
        let (own, options) = (&self.parts[index], &self.parts[index].options.tracking);
        let (all, given) = (own.all_points()?, own.given_point()?);
        let named = own.point_among(&all, options.point.as_deref(), "point");
        let is_first_of_several = given.is_none() && options.point.is_none() && named.is_err();
        let first = all.iter().find(|point| !point.parts.is_empty()).or(all.first()).filter(|_| is_first_of_several);
        let point = given.or(first.cloned()).map_or(named, Ok)?;
        // A level or a pause of the user's own needs its units.
        let is_timed = options.threshold.or(options.min_pause).is_some() || own.track_times(&mut Vec::new()).is_ok();
        let is_scaled = options.threshold.is_some() || own.coordinates(&point, Units::Metres).is_ok();
        let frame_rate = if is_timed { own.options.frame_rate } else { Some(1.0) };
        let part = own.under(&Arc::new(ReadingOptions { frame_rate, ..(*own.options).clone() }));
        let units = if is_scaled { Units::Metres } else { Units::Any };
        let wanted = Wanted { points: std::slice::from_ref(&point), units, window: SEVEN, copies: 1 };
        let mut data = self.observe(index, wanted.channels(&part, &mut Vec::new())?);
        data.skip_marked();
        let (footage, mut sightings) = Footage::new(&part, self.place(index, 0), data, wanted)?;
        let path = footage.path(sightings.remove(0), Smoother::Quadratic);
        let movements = footage.movements(&part, &path, options.threshold);
        Ok(PointMovements { point: point.name, is_first_of_several, is_timed, is_scaled, footage, movements })
    }
}
