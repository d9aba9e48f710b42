//! The rows of several tables as one series of time, displacement and force.

use super::dwells::jitter;
use crate::ingest::roles::Roles;
use crate::ingest::{Oscillation, vocabulary as role};
use crate::protocol::channels::{Signal, cut, marked_starts};
use crate::protocol::phase::Stretch;
use crate::signal::strays::{mend, overflows, strays};
use crate::statistics::{median, range};
use std::ops::Range;

/// One table's complete rows.
pub(in crate::protocol) struct AxialTable {
    pub(super) table: usize,
    pub(super) length: usize,
    rows: Vec<usize>,
    times: Option<Vec<f64>>,
    pub(super) displacement: Signal,
    pub(super) force: Signal,
    piezo: Option<Signal>,
    starts: Vec<usize>,
    pub(super) oscillations: Vec<Oscillation>,
    pub(super) is_gap: bool,
    pub(super) is_normal: bool,
}

impl AxialTable {
    pub(in crate::protocol) fn new(roles: &Roles, table: usize) -> Option<Self> {
        let (mut force, mut displacement) =
            (Signal::of(roles, role::FORCE, "force")?, Signal::of(roles, role::DISPLACEMENT, "displacement")?);
        let is_named = |role, names| {
            roles
                .find(role)
                .is_ok_and(|chosen| chosen.is_some_and(|chosen| role::is_among(&chosen.column.heading.name, names)))
        };
        let is_gap = is_named(role::DISPLACEMENT, role::GAPS);
        let (mut times, mut piezo) =
            (Signal::of(roles, role::TIME, ""), Signal::named(roles.table, role::PIEZOS, "piezo"));
        let length = roles.table.rows();
        let rows: Vec<usize> =
            (0..length).filter(|&row| (displacement.values[row] + force.values[row]).is_finite()).collect();
        for signal in [Some(&mut displacement), Some(&mut force), times.as_mut(), piezo.as_mut()]
            .into_iter()
            .flatten()
            .filter(|_| rows.len() < length)
        {
            signal.values = rows.iter().map(|&row| signal.values[row]).collect();
        }
        mend(&mut displacement.values, strays);
        mend(&mut force.values, overflows);
        displacement.name = if is_gap { "gap" } else { displacement.name };
        let starts = marked_starts(roles).into_iter().map(|start| rows.partition_point(|&row| row < start)).collect();
        let piezo = piezo.filter(|piezo| piezo.values.iter().all(|value| value.is_finite()));
        let (times, is_normal) = (times.map(|times| times.values), is_named(role::FORCE, role::NORMAL_FORCES));
        (!rows.is_empty()).then_some(Self {
            table,
            length,
            rows,
            times,
            displacement,
            force,
            piezo,
            starts,
            oscillations: roles.table.oscillations.clone(),
            is_gap,
            is_normal,
        })
    }

    /// Whether a rheometer's gap is more than held.
    pub(in crate::protocol) fn moves(&self) -> bool {
        /// A held gap changes by less than this share.
        const HELD: f64 = 0.01;
        range(&self.displacement.values) > HELD * crate::statistics::largest_size(&self.displacement.values)
    }

    /// Whether the probe goes on from where the `earlier` table left it. If not, this is another site.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        /// A probe that skips this share of its travel, and this many steps, has been moved.
        const JUMP: f64 = 0.1;
        const STEPS: f64 = 25.0;
        let (before, after) = (&earlier.displacement.values, &self.displacement.values);
        let step = |values: &[f64]| range(values) / values.len() as f64;
        let travel = range(before).max(range(after));
        let jumps = (after[0] - before[before.len() - 1]).abs()
            > (JUMP * travel).max((STEPS * step(before).max(step(after))).min(0.4 * travel));
        let clock_goes_on = self
            .times
            .as_ref()
            .zip(earlier.times.as_ref())
            .is_some_and(|(own, other)| own[0] >= other[other.len() - 1]);
        // A whole test that came back to where it began is over, unless its clock says otherwise.
        let came_back =
            (before[0] - before[before.len() - 1]).abs() < JUMP * range(before) && range(before) > 0.5 * travel;
        let has_same_units =
            (&self.displacement.unit, &self.force.unit) == (&earlier.displacement.unit, &earlier.force.unit);
        has_same_units && !jumps && (clock_goes_on || !came_back)
    }
}

/// Tables that follow each other, on one rising clock.
pub(super) struct Log<'a> {
    pub(super) axial_tables: &'a [AxialTable],
    pub(super) times: Vec<f64>,
    pub(super) displacement: Vec<f64>,
    pub(super) force: Vec<f64>,
    pub(super) piezo: Option<Vec<f64>>,
    /// Where each table starts, and then the end.
    offsets: Vec<usize>,
    /// The parts that the file itself marks.
    pub(super) blocks: Vec<Range<usize>>,
    /// Where a clock starts again.
    pub(super) restarts: Vec<usize>,
    pub(super) has_clock: bool,
}

impl<'a> Log<'a> {
    pub(super) fn new(axial_tables: &'a [AxialTable]) -> Self {
        let joined = |values: fn(&AxialTable) -> Option<&Vec<f64>>| {
            axial_tables
                .iter()
                .map(|axial| values(axial).map(Vec::as_slice))
                .collect::<Option<Vec<_>>>()
                .map(|parts| parts.concat())
        };
        let (mut offsets, mut starts) = (vec![0], Vec::new());
        for axial in axial_tables {
            let offset = offsets[offsets.len() - 1];
            starts.extend([0].iter().chain(&axial.starts).map(|start| offset + start));
            offsets.push(offset + axial.rows.len());
        }
        let count = offsets[axial_tables.len()];
        let clock = joined(|axial| axial.times.as_ref());
        let usual =
            median(clock.iter().flat_map(|times| times.array_windows()).map(|[a, b]| b - a).filter(|step| *step > 0.0));
        // A clock that is rounded more coarsely than the rows come says less than their number does.
        let clock = clock.filter(|times| 2 * times.array_windows().filter(|[a, b]| b > a).count() > count);
        let restarts = starts
            .iter()
            .copied()
            .filter(|&row| {
                offsets.binary_search(&row).is_ok()
                    || row < count && clock.as_ref().is_some_and(|times| times[row] < times[row - 1])
            })
            .collect();
        let has_clock = clock.is_some();
        let times = clock.map_or_else(|| (0..count).map(|row| row as f64).collect(), |times| rising(times, usual));
        let [displacement, force] =
            [joined(|axial| Some(&axial.displacement.values)), joined(|axial| Some(&axial.force.values))]
                .map(Option::unwrap_or_default);
        let piezo = joined(|axial| Some(&axial.piezo.as_ref()?.values));
        Self {
            axial_tables,
            times,
            displacement,
            force,
            piezo,
            blocks: cut(0..count, starts),
            offsets,
            restarts,
            has_clock,
        }
    }

    pub(super) fn piezo_signal(&self) -> Option<&Signal> {
        self.axial_tables[0].piezo.as_ref()
    }

    pub(super) fn force_noise(&self) -> f64 {
        jitter(&self.times, &self.force)
    }

    /// The same rows as the tables count them. Incomplete rows go with those before them.
    pub(super) fn stretches(&self, rows: &Range<usize>) -> Vec<Stretch> {
        let first = self.offsets.partition_point(|&offset| offset <= rows.start) - 1;
        let touched =
            self.axial_tables[first..].iter().zip(&self.offsets[first..]).take_while(|(_, offset)| **offset < rows.end);
        let stretch = |(axial, &offset): (&AxialTable, &usize)| {
            let row_of = |index: usize| {
                if index <= offset { 0 } else { axial.rows.get(index - offset).copied().unwrap_or(axial.length) }
            };
            Stretch { table: axial.table, rows: row_of(rows.start)..row_of(rows.end) }
        };
        touched.map(stretch).collect()
    }
}

/// Carries a clock on over its restarts, its gaps and its mistyped readings.
fn rising(mut times: Vec<f64>, usual: f64) -> Vec<f64> {
    mend(&mut times, strays);
    let (mut carried, mut last) = (0.0, times.iter().copied().find(|time| time.is_finite()).unwrap_or(0.0) - usual);
    for time in &mut times {
        if !time.is_finite() {
            *time = last + 1e-3 * usual - carried;
        } else if *time + carried <= last {
            carried = last - *time + if *time + carried == last { 1e-3 * usual } else { usual };
        }
        *time += carried;
        last = *time;
    }
    times
}
