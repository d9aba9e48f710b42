//! The swings of a joint or a tail, from one extreme to the next, and the cycles that they make.

use super::legs::{Leg, legs};
use super::smoothing::{Flag, POSITION, Smoothed};
use crate::numerics::beyond_turn;
use crate::statistics::median;
use std::ops::Range;

pub(crate) struct Swing {
    /// Without any rest at its extremes.
    pub(crate) leg: Leg,
    pub(crate) size: f64,
    /// Whether the record has both of its extremes.
    pub(crate) is_whole: bool,
    middle: f64,
}

/// Of a smoothed track's first coordinate, piece by piece.
pub(crate) struct Swings(Vec<Vec<Swing>>);

impl Swings {
    pub(crate) fn new(smoothed: &Smoothed) -> Self {
        /// Smoothed noise swings by this many standard errors about once in ten thousand frames.
        const CLEAR: f64 = 8.0;
        /// A swing below this share of the usual one belongs to the swing around it, as a knee's give in stance does.
        const LEAST_SHARE: f64 = 0.4;
        let values = &smoothed.coordinates[0].values[POSITION];
        let error = median(smoothed.sampling.spans().flatten().map(|row| smoothed.greatest_error(POSITION, row)));
        let legs_of = |rows: &Range<usize>, least: f64| -> Vec<Leg> {
            let shifted = |leg: Leg| Leg { start: rows.start + leg.start, end: rows.start + leg.end, ..leg };
            legs(&values[rows.clone()], least.max(CLEAR * error)).into_iter().map(shifted).collect()
        };
        let all = smoothed.sampling.spans().flat_map(|rows| legs_of(&rows, 0.0));
        let usual = usual_size(all.map(|leg| (values[leg.end] - values[leg.start]).abs()).collect());
        let of_piece = |rows: Range<usize>| {
            let legs = legs_of(&rows, LEAST_SHARE * usual);
            let limit = |index: Option<usize>, end: fn(&Leg) -> usize, edge: usize| {
                index.and_then(|index| legs.get(index)).map_or(edge, end)
            };
            let swing = |(index, leg): (usize, &Leg)| {
                let around = limit(index.checked_sub(1), |leg| leg.start, rows.start)
                    ..limit(Some(index + 1), |leg| leg.end, rows.end - 1) + 1;
                Swing::new(smoothed, *leg, around, error)
            };
            legs.iter().enumerate().map(swing).collect()
        };
        Self(smoothed.sampling.spans().map(of_piece).collect())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Swing> {
        self.0.iter().flatten()
    }

    pub(crate) fn whole(&self) -> impl Iterator<Item = &Swing> {
        self.all().filter(|swing| swing.is_whole)
    }

    /// The time from each swing's middle to that of the next in its direction. None with fewer than two like cycles.
    pub(crate) fn periods(&self, times: &[f64], smoothed: &Smoothed) -> Vec<f64> {
        /// Two cycles, less what the ends of a record hide.
        const LEAST_CYCLES: f64 = 1.9;
        /// Most cycles of a beat last within this share of the median one.
        const ALIKE: f64 = 0.3;
        let values = &smoothed.coordinates[0].values[POSITION];
        let (mut periods, mut covered) = (Vec::new(), 0.0);
        for swings in self.0.iter().filter(|swings| swings.len() > 2) {
            // A swing that the record cuts short has its neighbour's middle.
            let crossing = |index: usize| {
                let near = [index, index + 1, index.wrapping_sub(1)].into_iter().filter_map(|index| swings.get(index));
                let level = near.into_iter().find(|swing| swing.is_whole)?.middle;
                let Leg { start, end, direction } = swings[index].leg;
                let row = (start..end).find(|&row| {
                    direction * (values[row] - level) <= 0.0 && direction * (values[row + 1] - level) > 0.0
                })?;
                Some(
                    times[row]
                        + (times[row + 1] - times[row]) * (level - values[row]) / (values[row + 1] - values[row]),
                )
            };
            let crossings: Vec<Option<f64>> = (0..swings.len()).map(crossing).collect();
            periods.extend(crossings.array_windows().filter_map(|&[first, _, third]| Some(third? - first?)));
            covered += times[swings[swings.len() - 1].leg.end] - times[swings[0].leg.start];
        }
        let usual = median(periods.iter().copied());
        let alike = periods.iter().filter(|period| (**period / usual - 1.0).abs() <= ALIKE).count();
        let has_cycles = 2 * alike > periods.len() && (alike > 1 || covered >= LEAST_CYCLES * usual);
        if has_cycles { periods } else { Vec::new() }
    }
}

/// Half of all the travel is in swings of at least this size.
fn usual_size(mut sizes: Vec<f64>) -> f64 {
    sizes.sort_by(f64::total_cmp);
    let mut left = 0.5 * sizes.iter().sum::<f64>();
    let holds_middle = |size: &f64| {
        left -= size;
        left <= 0.0
    };
    sizes.into_iter().find(holds_middle).unwrap_or(0.0)
}

impl Swing {
    /// A rest at one of its extremes may reach through the rows `around`.
    fn new(smoothed: &Smoothed, leg: Leg, around: Range<usize>, error: f64) -> Self {
        /// At rest an extreme is wherever the noise puts it. A rest stays within this many standard errors of it, or this
        /// share of the swing, for this share of the time that the swing takes; a rounded turn takes less.
        const REST_BAND: f64 = 5.0;
        const LEAST_BAND: f64 = 0.002;
        const LEAST_REST: f64 = 0.35;
        let values = &smoothed.coordinates[0].values[POSITION];
        let size = (values[leg.end] - values[leg.start]).abs();
        let band = (REST_BAND * error).max(LEAST_BAND * size).min(0.25 * size);
        let is_near = |row: usize, extreme: usize| (values[row] - values[extreme]).abs() <= band;
        let start = leg.rows().rfind(|&row| is_near(row, leg.start)).unwrap_or(leg.start);
        let end = (start..=leg.end).find(|&row| is_near(row, leg.end)).unwrap_or(leg.end);
        let before = start
            - (around.start..leg.start).rev().take_while(|&row| is_near(row, leg.start)).last().unwrap_or(leg.start);
        let after = (leg.end..around.end).take_while(|&row| is_near(row, leg.end)).last().unwrap_or(leg.end) - end;
        let [rested, rests] = [before, after].map(|frames| frames as f64 > LEAST_REST * (end - start) as f64);
        let turns = |row: usize| smoothed.flags[row] != Flag::End;
        let beyond = |row: usize, is_rest: bool| if is_rest { 0.0 } else { beyond_turn(values, row) };
        Self {
            leg: Leg { start: if rested { start } else { leg.start }, end: if rests { end } else { leg.end }, ..leg },
            size: size + beyond(leg.start, rested) + beyond(leg.end, rests),
            is_whole: (rested || turns(leg.start)) && (rests || turns(leg.end)),
            middle: 0.5 * (values[leg.start] + values[leg.end]),
        }
    }
}
