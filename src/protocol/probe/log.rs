//! The rows of several tables as one series of time, displacement and force.

use super::scales::BRIEF;
use crate::protocol::channels::{Channels, Mark, Signal};
use crate::protocol::phase::Stretch;
use crate::role::{self, Role};
use crate::signal::clock::rising;
use crate::signal::strays::{mend, overflows, strays};
use crate::statistics::{largest_size, range};
use std::ops::Range;

/// One table's complete rows.
pub(in crate::protocol) struct ProbeTable<'a> {
    pub(super) channels: &'a Channels,
    index: usize,
    rows: Vec<usize>,
    displacement: Vec<f64>,
    force: Vec<f64>,
    /// Of the displacement and the force.
    pub(super) signals: [&'a Signal; 2],
}

/// Small ones stay, since they show by how much a count flickers.
fn far_strays(values: &[f64]) -> Vec<usize> {
    let least = BRIEF * range(values);
    let is_far = |&row: &usize| (values[row] - values[row.checked_sub(1).unwrap_or(1)]).abs() > least;
    strays(values).into_iter().filter(is_far).collect()
}

impl<'a> ProbeTable<'a> {
    pub(in crate::protocol) fn new(channels: &'a Channels, index: usize) -> Option<Self> {
        let signals = [channels.signal(role::DISPLACEMENT)?, channels.signal(role::FORCE)?];
        let is_complete = |&row: &usize| signals.iter().all(|signal| signal.values[row].is_finite());
        let rows: Vec<usize> = (0..channels.rows).filter(is_complete).collect();
        let [mut displacement, mut force] = signals.map(|own| Vec::from_iter(rows.iter().map(|&row| own.values[row])));
        mend(&mut displacement, far_strays);
        mend(&mut force, overflows);
        (!rows.is_empty()).then_some(Self { channels, index, rows, displacement, force, signals })
    }

    fn values(&self, role: Role) -> Option<impl DoubleEndedIterator<Item = f64>> {
        self.channels.signal(role).map(|signal| self.rows.iter().map(|&row| signal.values[row]))
    }

    /// Whether a rheometer's gap is more than held.
    pub(in crate::protocol) fn moves(&self) -> bool {
        /// A held gap changes by less than this share.
        const HELD: f64 = 0.01;
        range(&self.displacement) > HELD * largest_size(&self.displacement)
    }

    /// Whether the probe goes on from where the `earlier` table left it. If not, this is another site.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        /// A probe that skips this share of its travel, and this many steps, has been moved.
        const JUMP: f64 = 0.1;
        const STEPS: f64 = 25.0;
        /// So has one that skips this share, however few rows it has.
        const LEAP: f64 = 0.4;
        let (before, after) = (&earlier.displacement, &self.displacement);
        let step = |values: &[f64]| range(values) / values.len() as f64;
        let (travel, left_at) = (range(before).max(range(after)), before[before.len() - 1]);
        let jumps = (after[0] - left_at).abs()
            > (JUMP * travel).max((STEPS * step(before).max(step(after))).min(LEAP * travel));
        let clocks = self.values(role::TIME).zip(earlier.values(role::TIME));
        let clock_goes_on = clocks.is_some_and(|(mut own, mut other)| own.next() >= other.next_back());
        // A whole test that came back to where it began is over, unless its clock says otherwise.
        let came_back = (before[0] - left_at).abs() < JUMP * range(before) && range(before) > 0.5 * travel;
        let units = |table: &Self| table.signals.map(|signal| &signal.unit);
        units(self) == units(earlier) && !jumps && (clock_goes_on || !came_back)
    }
}

/// Tables that follow each other, on one rising clock.
pub(super) struct Log<'a> {
    pub(super) tables: &'a [ProbeTable<'a>],
    /// Without a clock, the rows' numbers.
    pub(super) times: Vec<f64>,
    pub(super) has_clock: bool,
    pub(super) displacement: Vec<f64>,
    pub(super) force: Vec<f64>,
    pub(super) piezo: Option<Vec<f64>>,
    /// The rows at which the file itself begins a new part, and then the end.
    pub(super) starts: Vec<usize>,
    pub(super) marks: Vec<Mark>,
    /// Where each table starts.
    offsets: Vec<usize>,
}

impl<'a> Log<'a> {
    pub(super) fn new(tables: &'a [ProbeTable<'a>]) -> Self {
        let (mut displacement, mut force) = (Vec::new(), Vec::new());
        let (mut offsets, mut starts, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for table in tables {
            let place = |row: usize| force.len() + table.rows.partition_point(|&own| own < row);
            offsets.push(place(0));
            starts.extend([0].iter().chain(&table.channels.starts).map(|&row| place(row)));
            let placed = |mark: &Mark| Mark { rows: place(mark.rows.start)..place(mark.rows.end), ..*mark };
            marks.extend(table.channels.marks.iter().map(placed).filter(|mark| !mark.rows.is_empty()));
            displacement.extend(&table.displacement);
            force.extend(&table.force);
        }
        starts.push(force.len());
        let joined = |role: Role| {
            let parts: Option<Vec<_>> = tables.iter().map(|table| table.values(role)).collect();
            parts.map(|parts| Vec::from_iter(parts.into_iter().flatten()))
        };
        let (clock, piezo) = (joined(role::TIME).and_then(rising), joined(role::PIEZO));
        Self {
            tables,
            has_clock: clock.is_some(),
            times: clock.unwrap_or_else(|| (0..force.len()).map(|row| row as f64).collect()),
            piezo: piezo.filter(|piezo| piezo.iter().all(|value| value.is_finite())),
            displacement,
            force,
            starts,
            marks,
            offsets,
        }
    }

    /// The same rows as the tables count them. Incomplete rows go with those before them.
    pub(super) fn stretches(&self, rows: &Range<usize>) -> Vec<Stretch> {
        let first = self.offsets.partition_point(|&offset| offset <= rows.start) - 1;
        let touched = self.tables[first..].iter().zip(&self.offsets[first..]).take_while(|(_, own)| **own < rows.end);
        let stretch = |(table, &offset): (&ProbeTable, &usize)| {
            let row_of = |index: usize| {
                if index <= offset { 0 } else { table.rows.get(index - offset).copied().unwrap_or(table.channels.rows) }
            };
            Stretch { table: table.index, rows: row_of(rows.start)..row_of(rows.end) }
        };
        touched.map(stretch).collect()
    }
}
