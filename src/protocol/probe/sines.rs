//! Tells a sine from repeated ramps by the shape of its swings, and finds the steady cycles of each frequency.

use super::scales::SHARE;
use crate::numerics::spaced;
use crate::signal::cycles::{Cycling, cycling};
use crate::signal::harmonic::Harmonic;
use crate::signal::pieces::{FLOOR, Piece};
use crate::statistics::{Line, greatest};
use std::f64::consts::{PI, TAU};
use std::ops::Range;

/// A move from turning point to turning point.
struct Swing {
    first: usize,
    last: usize,
    /// Whether the move before turns straight into it.
    is_joined: bool,
}

/// Whether one move turns round into another, over no more than a crest.
pub(super) fn turns_into(times: &[f64], one: &Piece, two: &Piece) -> bool {
    /// The crest of a small sine lasts up to so many times as long as the move from rest to it.
    const LONGEST_CREST: f64 = 2.0;
    let (pause, shorter) = (times[two.start] - times[one.end], one.duration(times).min(two.duration(times)));
    one.travel * two.travel < 0.0 && pause < (SHARE * (times[two.end] - times[one.start])).min(LONGEST_CREST * shorter)
}

fn swings(times: &[f64], values: &[f64], moves: &[Piece]) -> Vec<Swing> {
    let mut swings =
        Vec::from_iter(moves.iter().map(|own| Swing { first: own.start, last: own.end, is_joined: false }));
    for (index, [one, two]) in moves.array_windows().enumerate() {
        if turns_into(times, one, two) {
            let turn = greatest(one.start + 1..two.end, |row| one.travel * values[row]).unwrap_or(one.end);
            (swings[index].last, swings[index + 1].first, swings[index + 1].is_joined) = (turn, turn, true);
        }
    }
    swings
}

fn harmonic(times: &[f64], values: &[f64], rows: &Range<usize>, angular_frequency: f64) -> Option<Harmonic> {
    let shifted: Vec<f64> = times[rows.clone()].iter().map(|time| time - times[rows.start]).collect();
    Harmonic::fit(&shifted, &values[rows.clone()], angular_frequency, false)
}

/// By how much a half wave lowers the squared error of a swing, against its ramp between two levels.
fn gain_of_wave(times: &[f64], values: &[f64], ramp: &Piece, &Swing { first, last, .. }: &Swing) -> f64 {
    let rows = first..last.max(first) + 1;
    let clipped = rows.clone().map(|row| (times[row.clamp(ramp.start, ramp.end)] - times[first], values[row]));
    let wave = harmonic(times, values, &rows, PI / (times[last] - times[first]));
    let gain =
        wave.map(|wave| Line::through(clipped).squared_residuals - wave.rms_residual.powi(2) * rows.len() as f64);
    gain.filter(|gain| gain.is_finite()).unwrap_or(0.0)
}

/// The ramps and the sines among the moves. Three or more like swings are one sine if half waves fit them better than
/// ramps and levels do. `values` are as read, since a median clips the crests.
pub(super) fn part_sines(times: &[f64], values: &[f64], moves: Vec<Piece>) -> (Vec<Piece>, Vec<Piece>) {
    const LEAST_SWINGS: usize = 3;
    /// A swing is compared with the mean of so many before it.
    const RECENT: usize = 4;
    /// So many swings, evenly chosen, settle the shape of any number.
    const MOST_JUDGED: usize = 32;
    let swings = swings(times, values, &moves);
    let log_size = |&Swing { first, last, .. }: &Swing| {
        let (height, duration) = ((values[last] - values[first]).abs(), (times[last] - times[first]).abs());
        [height + FLOOR, duration + times[first + 1] - times[first]].map(f64::ln)
    };
    let sizes: Vec<[f64; 2]> = swings.iter().map(log_size).collect();
    // In height and in duration, how much larger one swing is than the mean of some others.
    let excess = |own: usize, others: Range<usize>| {
        let mean = |part: usize| sizes[others.clone()].iter().map(|size| size[part]).sum::<f64>() / others.len() as f64;
        [0, 1].map(|part| sizes[own][part] - mean(part))
    };
    let is_joined = |index: usize| swings.get(index).is_some_and(|swing| swing.is_joined);
    let (mut ramps, mut sines, mut first, mut last_whole) = (Vec::<Piece>::new(), Vec::new(), 0, 0);
    while first < moves.len() {
        let is_alike = |&next: &usize| {
            is_joined(next)
                && excess(next, first.max(next.saturating_sub(RECENT))..next).iter().all(|by| by.abs() < SHARE)
        };
        let run = first..first + 1 + (first + 1..).take_while(is_alike).count();
        let judged = run.clone().step_by(run.len().div_ceil(MOST_JUDGED));
        let gain = || judged.map(|index| gain_of_wave(times, values, &moves[index], &swings[index])).sum::<f64>();
        if run.len() < LEAST_SWINGS || gain() <= 0.0 {
            // The last of the run may open a sine.
            let next = (first + 1).max(run.end - 1);
            ramps.extend(&moves[first..next]);
            first = next;
            continue;
        }
        // The part swings from rest and back to it are no larger than the whole ones.
        let is_part = |index: usize| excess(index, run.clone()).iter().all(|by| *by < SHARE);
        let opening = ramps.pop_if(|ramp| is_joined(first) && *ramp == moves[first - 1] && is_part(first - 1));
        let end = run.end + usize::from(is_joined(run.end) && is_part(run.end));
        // Where only the frequency changes it is still one sine, which `by_frequency` cuts more exactly.
        let goes_on = |sine: &mut Piece| {
            let (own, [higher, _]) = (first - usize::from(opening.is_some()), excess(last_whole, run.clone()));
            is_joined(own) && sine.end == moves[own - 1].end && higher.abs() < SHARE
        };
        let start = sines.pop_if(goes_on).or(opening).unwrap_or(moves[first]).start;
        sines.push(Piece { start, end: moves[end - 1].end, travel: 0.0 });
        last_whole = run.end - 1;
        first = end;
    }
    (ramps, sines)
}

/// The rows of a sine, cut where its frequency changes, each with its steady cycles.
pub(super) fn by_frequency(times: &[f64], values: &[f64], rows: Range<usize>) -> Vec<(Range<usize>, Option<Cycling>)> {
    let placed = |own: Cycling| Cycling { rows: rows.start + own.rows.start..rows.start + own.rows.end, ..own };
    let mut steady = Vec::from_iter(cycling(&times[rows.clone()], &values[rows.clone()]).into_iter().map(placed));
    steady.retain(|own| !own.rows.is_empty() && own.angular_frequency.is_normal());
    let changes = steady.array_windows().map(|[before, after]| (before.rows.end + after.rows.start) / 2);
    let parts = crate::protocol::rows::cut(rows.clone(), changes);
    parts.into_iter().enumerate().map(|(index, rows)| (rows, steady.get(index).cloned())).collect()
}

/// The steady cycles of a sine whose nominal `frequency` the file states.
pub(super) fn near_nominal(times: &[f64], values: &[f64], rows: &Range<usize>, frequency: f64) -> Option<Cycling> {
    /// The true frequency is sought within this share of the nominal one, in so many steps.
    const OFF: f64 = 0.02;
    const STEPS: usize = 41;
    /// This much of a cycle at each end may be a start or a stop, if there are more cycles than the least.
    const MARGIN: f64 = 0.25;
    const LEAST_CYCLES: f64 = 2.5;
    let (start, end) = (times[rows.start], times[rows.end - 1]);
    let margin = if (end - start) * frequency > LEAST_CYCLES { MARGIN / frequency } else { 0.0 };
    let steady =
        times.partition_point(|&time| time < start + margin)..times.partition_point(|&time| time <= end - margin);
    let miss = |omega: f64| Some((harmonic(times, values, &steady, omega)?.rms_residual, omega));
    let misses = spaced(1.0 - OFF, 1.0 + OFF, STEPS).into_iter().filter_map(|share| miss(share * TAU * frequency));
    let (_, angular_frequency) = misses.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(Cycling { rows: steady, angular_frequency })
}
