//! A probe's travel as ramps and holds.

use super::dwells::{dwells, jitter};
use crate::protocol::channels::gaps;
use crate::signal::legs::{NOISE_SWING, legs};
use crate::statistics::{greatest, median, range};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    /// 1 if the channel rises, else −1.
    Ramp(f64),
    Still,
    /// The probe creeps on under a steady force.
    Creeping,
    Sine,
}

#[derive(Clone, Debug)]
pub(super) struct Move {
    pub(super) rows: Range<usize>,
    pub(super) motion: Motion,
}

/// The controlled channel and the one that answers it, on rising times.
pub(super) struct Drive<'a> {
    times: &'a [f64],
    values: &'a [f64],
    response: &'a [f64],
    noise: f64,
    span: f64,
}

impl<'a> Drive<'a> {
    /// `span` is the channel's range in the whole test.
    pub(super) fn new(times: &'a [f64], values: &'a [f64], response: &'a [f64], span: f64) -> Self {
        Self { times, values, response, noise: jitter(times, values), span }
    }

    /// What a held channel stays within: its noise, or a share of its travel, since filtered noise looks smaller than it is.
    fn width(&self) -> f64 {
        (12.0 * self.noise).max(0.002 * self.span)
    }

    /// From after the row that arrives at the level, to before the last row that is at it. Those two belong to the ramps.
    fn at_level(&self, rows: &Range<usize>) -> Range<usize> {
        /// In rows.
        const OVERSHOOT: usize = 4;
        let level = median(self.values[rows.clone()].iter().copied());
        let is_there = |row: usize, from: usize| {
            (self.values[row] - level) * (level - self.values[from]).signum() >= -self.width() / 12.0
        };
        let arrival = |before: usize| {
            // An actuator that overshoots has arrived when it is farthest, or is among the readings on its way there.
            let reach = |row: usize| (level - self.values[before]).signum() * self.values[row];
            let settling = rows.start..greatest(rows.clone(), reach)? + 1;
            let middle = median(settling.clone().map(reach));
            let settled = settling
                .clone()
                .find(|&row| settling.len() > OVERSHOOT && reach(row) >= middle)
                .unwrap_or(settling.end - 1);
            rows.clone().find(|&row| is_there(row, before)).map(|row| row.max(settled))
        };
        let start = rows.start.checked_sub(1).and_then(arrival).map_or(rows.start, |row| row + 1);
        let after = Some(rows.end).filter(|&after| after < self.values.len());
        start..after.and_then(|after| rows.clone().rfind(|&row| is_there(row, after))).unwrap_or(rows.end).max(start)
    }

    /// A dwell in which the probe still creeps, as under a cantilever or a held force. A slow ramp would load further.
    fn loose_hold(&self, rows: &Range<usize>, response_noise: f64) -> Option<Move> {
        let (response, entry) = (self.response, self.values[rows.start]);
        let before = (0..rows.start)
            .rev()
            .take(4 * rows.len())
            .find(|&row| (self.values[row] - entry).abs() > 0.05 * self.span)?;
        let rise =
            Some(response[rows.start] - response[before]).filter(|rise| rise.abs() > NOISE_SWING * response_noise)?;
        let late = rows.start
            + self.times[rows.clone()]
                .partition_point(|&time| time < 0.1 * self.times[rows.start] + 0.9 * self.times[rows.end - 1]);
        let late = late.min(rows.end - 1);
        let level = median(response[rows.start..=late].iter().copied());
        let middle = (rows.start + late) / 2;
        let is_steady = range(&response[middle..=late]) < 0.02 * rise.abs() + NOISE_SWING * response_noise;
        let peak = greatest(rows.start..=late, |row| rise.signum() * response[row])?;
        let relaxes = (response[peak] - response[late]) / rise > 0.02 + NOISE_SWING * response_noise / rise.abs()
            && peak < middle;
        let (arrival, motion) = match (relaxes, is_steady) {
            (true, _) => (peak, Motion::Still),
            (_, true) => (rows.clone().find(|&row| (response[row] - level) / rise >= -0.005)?, Motion::Creeping),
            _ => return None,
        };
        let drift = (self.values[late] - self.values[arrival]).abs();
        let end = (late..rows.end)
            .rfind(|&row| (self.values[row] - self.values[late]).abs() <= 0.5 * self.width() + 0.2 * drift)?;
        let end = if rows.end == self.values.len() { rows.end } else { end };
        (drift > self.width() && end > arrival + 2).then_some(Move { rows: arrival + 1..end, motion })
    }

    fn holds(&self) -> Vec<Move> {
        /// A hold lasts this many crossings of its width. The turn of a ramp lasts two.
        const RATIO: f64 = 4.0;
        /// The share of the travel, and the ratio, for a hold that creeps.
        const LOOSE: (f64, f64) = (0.03, 10.0);
        let tight = dwells(self.times, self.values, self.width(), RATIO);
        let mut holds: Vec<Move> =
            tight.iter().map(|rows| Move { rows: self.at_level(rows), motion: Motion::Still }).collect();
        let ((share, ratio), response_noise) = (LOOSE, jitter(self.times, self.response));
        let within = |rows: &Range<usize>| {
            tight.partition_point(|hold| hold.end <= rows.start)..tight.partition_point(|hold| hold.start < rows.end)
        };
        for rows in dwells(self.times, self.values, share * self.span, ratio) {
            let inner = within(&rows);
            let is_explained =
                inner.len() > 1 || tight[inner.clone()].iter().any(|hold| 5 * hold.len() > 4 * rows.len());
            if let Some(hold) = self.loose_hold(&rows, response_noise).filter(|_| !is_explained) {
                holds[inner].iter_mut().for_each(|hold| hold.rows = 0..0);
                holds.push(hold);
            }
        }
        holds.retain(|hold| hold.rows.len() > 1);
        holds.sort_by_key(|hold| hold.rows.start);
        holds.dedup_by(|later, earlier| later.rows.start < earlier.rows.end);
        self.lasting(holds)
    }

    /// Without the pauses that belong to a ramp: its slow start or turn, and the stairs of a stepping motor.
    fn lasting(&self, holds: Vec<Move>) -> Vec<Move> {
        /// A hold lasts this share of the shorter ramp beside it.
        const LEAST_SHARE: f64 = 0.02;
        /// So many stairs in a row, with no rows between them, are one ramp.
        const MOST_STAIRS: usize = 12;
        let last = self.values.len() - 1;
        let time = |rows: Range<usize>| self.times[rows.end.min(last)] - self.times[rows.start.min(last)];
        let lasts = |&(index, hold): &(usize, &Move)| {
            let before = index.checked_sub(1).map_or(0, |before| holds[before].rows.end)..hold.rows.start;
            let after = hold.rows.end..holds.get(index + 1).map_or(last + 1, |after| after.rows.start);
            let beside = [before, after].into_iter().filter(|rows| !rows.is_empty()).map(time).reduce(f64::min);
            time(hold.rows.start.saturating_sub(1)..hold.rows.end) >= LEAST_SHARE * beside.unwrap_or(0.0)
        };
        let kept: Vec<Move> = holds.iter().enumerate().filter(lasts).map(|(_, hold)| hold.clone()).collect();
        let flights = kept.chunk_by(|a, b| b.rows.start - a.rows.end <= 3);
        let is_ramp = |flight: &[Move]| {
            let levels: Vec<f64> = flight.iter().map(|hold| self.values[hold.rows.start]).collect();
            flight.len() > MOST_STAIRS && legs(&levels, 0.0).len() * MOST_STAIRS / 2 < flight.len()
        };
        flights.filter(|flight| !is_ramp(flight)).flatten().cloned().collect()
    }

    fn ramps(&self, rows: Range<usize>) -> Vec<Move> {
        /// A smaller share of the travel is backlash or a snap into contact, not a reversal.
        const LEAST_TURN: f64 = 0.02;
        let values = &self.values[rows.clone()];
        let found = legs(values, (NOISE_SWING * self.noise).max(LEAST_TURN * self.span));
        let change = values[values.len() - 1] - values[0];
        if found.is_empty() {
            return vec![Move {
                rows,
                motion: if change.abs() > 0.5 * self.width() { Motion::Ramp(change.signum()) } else { Motion::Still },
            }];
        }
        let start = |index: usize| {
            if index == 0 { rows.start } else { found.get(index).map_or(rows.end, |leg| rows.start + leg.start + 1) }
        };
        found
            .iter()
            .enumerate()
            .map(|(index, leg)| Move { rows: start(index)..start(index + 1), motion: Motion::Ramp(leg.direction) })
            .collect()
    }

    /// They cover all rows, in order.
    pub(super) fn moves(&self) -> Vec<Move> {
        let mut moves = self.holds();
        let between = gaps(0..self.values.len(), moves.iter().map(|hold| &hold.rows));
        moves.extend(between.into_iter().flat_map(|rows| self.ramps(rows)));
        moves.sort_by_key(|found| found.rows.start);
        moves.dedup_by(|later, earlier| {
            let is_same = later.motion == earlier.motion;
            earlier.rows.end = if is_same { later.rows.end } else { earlier.rows.end };
            is_same
        });
        moves
    }
}
