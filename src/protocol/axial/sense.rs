//! Which way is into the sample, and which sign of the force is tension.
//!
//! Neither rests on which force is larger. Clear of the sample the force does not change with the travel, and in contact
//! it does. A force that lasts at the inner end is compression, and one that grows and vanishes on the way out is tension.

use super::moves::{Motion, Move};
use crate::statistics::{extent, greatest, mean, median};
use std::ops::Range;

/// One site's channels, and what their names say.
pub(super) struct Probe<'a> {
    pub(super) displacement: &'a [f64],
    pub(super) force: &'a [f64],
    pub(super) moves: &'a [Move],
    /// The least change of force that is not noise.
    pub(super) least: f64,
    /// Whether the displacement is a gap, which closes towards the sample.
    pub(super) is_gap: bool,
    /// Whether the force is a rheometer's normal force, which is positive in compression.
    pub(super) is_normal: bool,
}

pub(super) struct Sense {
    /// The sign of travel into the sample.
    pub(super) inward: f64,
    /// The force clear of the sample, or else as far out as the probe went.
    pub(super) baseline: f64,
    pub(super) tension: Option<f64>,
    pub(super) is_either: bool,
}

/// The share of the travel over which each end is judged.
const END: f64 = 0.1;

impl Probe<'_> {
    fn ramps(&self) -> impl Iterator<Item = (Range<usize>, f64)> + Clone {
        self.moves.iter().filter_map(|found| {
            if let Motion::Ramp(travel) = found.motion { Some((found.rows.clone(), travel)) } else { None }
        })
    }

    /// The force about a row, within a ramp. A median of three passes over a lone spike.
    pub(super) fn level(&self, row: usize, rows: &Range<usize>) -> f64 {
        if row == rows.start || row + 1 == rows.end {
            return self.force[row];
        }
        let [before, own, after] = [row - 1, row, row + 1].map(|row| self.force[row]);
        own.max(before.min(after)).min(before.max(after))
    }

    fn ends(&self, rows: &Range<usize>) -> (f64, f64) {
        (self.force[rows.start], self.force[rows.end - 1])
    }

    pub(super) fn extremes(&self, rows: &Range<usize>) -> (f64, f64) {
        extent(rows.clone().map(|row| self.level(row, rows)))
    }

    /// How far the force goes beyond both its ends on a ramp, with the sign of that.
    fn lobe(&self, rows: &Range<usize>) -> f64 {
        let ((first, last), (low, high)) = (self.ends(rows), self.extremes(rows));
        let (above, below) = (high - first.max(last), first.min(last) - low);
        if above > below { above } else { -below }
    }

    /// The greatest change of force on any of the ramps within `END` of one end of the travel.
    fn change_near(&self, ramps: impl Iterator<Item = (Range<usize>, f64)>, end: f64, span: f64) -> f64 {
        let change = |(rows, _): (Range<usize>, f64)| {
            let near: Vec<usize> =
                rows.clone().filter(|&row| (self.displacement[row] - end).abs() <= END * span).collect();
            let Some((&first, &last)) = near.first().zip(near.last()) else { return 0.0 };
            // With few rows, the step out of the end counts too.
            let near = if near.len() > 1 {
                first..last + 1
            } else {
                first.saturating_sub(1).max(rows.start)..(last + 2).min(rows.end)
            };
            let (low, high) = self.extremes(&near);
            high - low
        };
        ramps.map(change).fold(0.0, f64::max)
    }

    /// Also whether the first ramp could as well be of the other way.
    fn inward(&self, (rows, travel): &(Range<usize>, f64)) -> (f64, bool) {
        /// One end of the travel is in contact if the force changes this many times more there.
        const STEEPER: f64 = 3.0;
        /// A force has vanished when it is back within this share of its peak.
        const VANISHED: f64 = 0.25;
        let (low, high) =
            extent(self.ramps().flat_map(|(rows, _)| [rows.start, rows.end - 1]).map(|row| self.displacement[row]));
        let [behind, ahead] = if *travel > 0.0 { [low, high] } else { [high, low] }
            .map(|end| self.change_near(self.ramps(), end, high - low).max(self.least));
        let ((first, last), lobe, (least, most)) = (self.ends(rows), self.lobe(rows), self.extremes(rows));
        let peaks = lobe.abs() > self.least;
        let vanishes = peaks && (last - first).abs() < VANISHED * lobe.abs();
        let is_released = behind > STEEPER * ahead
            && (last.abs() < first.abs()
                || peaks && (last - first) * lobe < 0.0
                || vanishes
                || peaks && lobe.abs() < VANISHED * (most - least));
        // A pull that ends just short of the outer end must not outweigh an approach that plainly made contact.
        let [from, to] = [rows.start, rows.end - 1].map(|row| self.displacement[row]);
        let [at_start, at_end] =
            [from, to].map(|end| self.change_near([(rows.clone(), *travel)].into_iter(), end, (to - from).abs()));
        let is_out = is_released && at_start > at_end || vanishes && ahead < VANISHED * lobe.abs();
        let falls = peaks && lobe.abs() > VANISHED * (most - least);
        let is_either = self.ramps().count() == 1 && falls && !(is_out && behind > STEEPER * ahead);
        if self.is_gap { (-1.0, false) } else { (if is_out { -travel } else { *travel }, is_either) }
    }

    /// The sign of tension that a load shows: the force on its last part presses.
    fn by_load(&self, rows: &Range<usize>, baseline: f64) -> Option<f64> {
        let reached = self.level(rows.end.saturating_sub(2).max(rows.start), rows) - baseline;
        let last = self.force[rows.end - 1] - baseline;
        let (low, high) = self.extremes(rows);
        // A snap into contact pulls at first, and may not be undone by the end.
        (last.abs() > self.least && reached * last > 0.0 && 2.0 * last.abs() > high - low).then(|| -last.signum())
    }

    /// The sign of tension that a retraction shows by itself.
    fn by_retraction(&self, rows: &Range<usize>, baseline: f64) -> Option<f64> {
        let (start, (low, high)) = (self.force[rows.start] - baseline, self.extremes(rows));
        let reach = |sign: f64| if sign > 0.0 { high - baseline } else { baseline - low };
        let (own, other) = (reach(start.signum()), reach(-start.signum()));
        let is_there_at_once = start.abs() > self.least && own < 1.25 * start.abs();
        match (is_there_at_once, other > self.least) {
            (true, true) => Some(-start.signum()),
            // A preload that is let go looks like a thin film that is parted. Only a rheometer's own sign tells them apart.
            (true, false) => (self.is_gap && self.is_normal).then_some(-1.0),
            _ => (own.max(other) > self.least).then(|| if own > other { start.signum() } else { -start.signum() }),
        }
    }

    /// `None` if the force never leaves its noise.
    pub(super) fn sense(&self) -> Option<Sense> {
        let size = |rows: &Range<usize>| {
            let (low, high) = self.extremes(rows);
            high - low
        };
        let largest = self.ramps().map(|(rows, _)| size(&rows)).fold(0.0, f64::max);
        let first = self.ramps().find(|(rows, _)| size(rows) > self.least.max(0.02 * largest))?;
        let (inward, is_either) = self.inward(&first);
        // The last visit to the outer end, where a pull has let go, unless the sample is still attached there.
        let outermost = greatest(
            self.ramps().flat_map(|(rows, travel)| [if travel == inward { rows.start } else { rows.end - 1 }]),
            |row| -inward * self.displacement[row],
        )?;
        let (first_rows, first_travel) = &first;
        let outer = if *first_travel == inward {
            self.ramps().next().map_or(outermost, |(rows, _)| rows.start)
        } else {
            outermost
        };
        let around = outer.saturating_sub(2)..self.force.len().min(outer + 3);
        let is_flat = (mean(&self.force[around.clone()]) - self.force[outer]).abs() < 0.5 * self.least;
        let baseline = if is_flat { median(self.force[around].iter().copied()) } else { self.force[outer] };
        let by_loads = self
            .ramps()
            .filter(|(_, travel)| *travel == inward)
            .filter_map(|(rows, _)| Some((self.by_load(&rows, baseline)?, size(&rows))));
        let by_loads = by_loads.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(sign, _)| sign);
        let mut retractions = self.ramps().filter(|(_, travel)| *travel != inward);
        let tension = match by_loads {
            _ if is_either => Some(self.lobe(first_rows).signum()),
            Some(sign) => Some(sign),
            None => retractions.find_map(|(rows, _)| self.by_retraction(&rows, baseline)),
        };
        Some(Sense { inward, baseline, tension, is_either })
    }
}
