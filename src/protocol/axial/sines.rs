//! The runs of a sine, told from repeated ramps and from transients by the shape of their cycles.

use super::dwells::jitter;
use crate::ingest::Oscillation;
use crate::numerics::spaced;
use crate::protocol::channels::gaps;
use crate::signal::cycles::{Cycling, cycling_above};
use crate::signal::harmonic::Harmonic;
use crate::statistics::{extent, median};
use std::f64::consts::TAU;
use std::ops::Range;

pub(super) struct Sine {
    /// All its rows, with the first and the last part of a cycle.
    pub(super) rows: Range<usize>,
    pub(super) steady: Cycling,
    /// Whether only the force follows it.
    pub(super) is_of_force: bool,
}

/// The rows of each whole cycle, or of as many cycles as give enough rows to judge a shape by.
fn cycles(times: &[f64], found: &Cycling) -> Vec<Range<usize>> {
    const LEAST_ROWS: f64 = 12.0;
    let Range { start, end } = found.rows;
    let per_cycle = found.rows.len() as f64 * TAU / found.angular_frequency / (times[end - 1] - times[start]);
    let length = ((per_cycle * (LEAST_ROWS / per_cycle).ceil()).round() as usize).clamp(1, found.rows.len());
    (start..=end - length).step_by(length).map(|first| first..first + length).collect()
}

fn harmonic(times: &[f64], values: &[f64], rows: &Range<usize>, angular_frequency: f64) -> Option<Harmonic> {
    let shifted: Vec<f64> = times[rows.clone()].iter().map(|time| time - times[rows.start]).collect();
    Harmonic::fit(&shifted, &values[rows.clone()], angular_frequency, false)
}

fn is_sine(times: &[f64], values: &[f64], found: &Cycling) -> bool {
    /// A triangle misses its best sine by 0.085 of the amplitude.
    const MOST_MISS: f64 = 0.06;
    /// A sine spends 0.13 of its time within a hundredth of its ends. Ramps with holds between them spend more.
    const MOST_AT_ENDS: f64 = 0.27;
    let noise = jitter(&times[found.rows.clone()], &values[found.rows.clone()]);
    let judged = |rows: &Range<usize>| {
        let fit = harmonic(times, values, rows, found.angular_frequency)?;
        let (low, high) = extent(values[rows.clone()].iter().copied());
        let is_at_end = |value: &&f64| (high - **value).min(**value - low) <= 0.01 * (high - low);
        let at_ends = values[rows.clone()].iter().filter(is_at_end).count() as f64 - 2.0;
        let miss = (fit.rms_residual.powi(2) - noise.powi(2)).max(0.0).sqrt() / fit.amplitude();
        let cycles = (times[rows.end - 1] - times[rows.start]) * found.angular_frequency / TAU;
        Some((miss, if cycles < 1.5 && 40.0 * noise < fit.amplitude() { at_ends / rows.len() as f64 } else { 0.0 }))
    };
    let (misses, at_ends): (Vec<f64>, Vec<f64>) = cycles(times, found).iter().filter_map(judged).unzip();
    median(misses) < MOST_MISS && median(at_ends) < MOST_AT_ENDS
}

/// The rows within `bounds` that go on from the steady cycles along their sine.
fn extended(times: &[f64], values: &[f64], found: &Cycling, bounds: Range<usize>) -> Range<usize> {
    /// As a share of the amplitude.
    const TOLERANCE: f64 = 0.25;
    let length = cycles(times, found)[0].len();
    let follows = |cycle: Range<usize>| {
        let fit = harmonic(times, values, &cycle, found.angular_frequency);
        move |&row: &usize| {
            fit.is_some_and(|fit| {
                (fit.at(times[row] - times[cycle.start], found.angular_frequency) - values[row]).abs()
                    < TOLERANCE * fit.amplitude()
            })
        }
    };
    let Range { start, end } = found.rows;
    start - (bounds.start..start).rev().take_while(follows(start..start + length)).count()
        ..end + (end..bounds.end).take_while(follows(end - length..end)).count()
}

/// Those that a file's header lists, which may be too small beside the approach to be found.
pub(super) fn listed(times: &[f64], displacement: &[f64], oscillations: &[Oscillation]) -> Vec<Sine> {
    /// The true frequency is sought within this share of the nominal one, in so many steps.
    const OFF: f64 = 0.02;
    const STEPS: usize = 41;
    /// This much of a cycle at each end may be a start or a stop.
    const MARGIN: f64 = 0.25;
    const LEAST_ROWS: usize = 8;
    let (row_at, mut earliest) = (|time: f64| times.partition_point(|&known| known < time), 0);
    let sine = |&Oscillation { start, end, frequency }: &Oscillation| {
        let margin = if (end - start) * frequency > 2.5 { MARGIN / frequency } else { 0.0 };
        let (rows, steady) =
            (row_at(start).max(earliest)..row_at(end), row_at(start + margin).max(earliest)..row_at(end - margin));
        let miss = |omega: f64| Some((harmonic(times, displacement, &steady, omega)?.rms_residual, omega));
        let tried =
            spaced(1.0 - OFF, 1.0 + OFF, STEPS).into_iter().filter(|_| steady.len() >= LEAST_ROWS && frequency > 0.0);
        let (_, angular_frequency) =
            tried.filter_map(|share| miss(share * TAU * frequency)).min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        earliest = rows.end;
        Some(Sine { rows, steady: Cycling { rows: steady, angular_frequency }, is_of_force: false })
    };
    oscillations.iter().filter_map(sine).collect()
}

/// In order. A sine of either channel counts, since a force may be what is controlled.
pub(super) fn sines(times: &[f64], displacement: &[f64], force: &[f64]) -> Vec<Sine> {
    /// A sine may be small beside the approach before it, so ever smaller swings are sought.
    const SHARES: [f64; 3] = [0.05, 0.005, 0.0005];
    const LEAST_ROWS: usize = 8;
    let mut found: Vec<Cycling> = Vec::new();
    for share in SHARES {
        for rows in gaps(0..times.len(), found.iter().map(|sine| &sine.rows)) {
            let placed = |own: Cycling| Cycling { rows: rows.start + own.rows.start..rows.start + own.rows.end, ..own };
            let candidates =
                cycling_above(&times[rows.clone()], &displacement[rows.clone()], share).into_iter().map(placed);
            found.extend(candidates.filter(|own| {
                let is_long = own.rows.len() >= LEAST_ROWS
                    && own.angular_frequency.is_normal()
                    && (share == SHARES[0] || cycles(times, own).len() > 1);
                is_long && [displacement, force].iter().any(|values| is_sine(times, values, own))
            }));
        }
        found.sort_by_key(|sine| sine.rows.start);
    }
    let mut sines: Vec<Sine> = Vec::new();
    for (index, steady) in found.iter().enumerate() {
        let earliest = sines.last().map_or(0, |before| before.rows.end);
        let mut rows = extended(
            times,
            displacement,
            steady,
            earliest..found.get(index + 1).map_or(times.len(), |next| next.rows.start),
        );
        rows.start = rows.start.max(earliest);
        // What lies between two frequencies, for under a cycle, is the change from one to the other.
        if let Some(before) = sines
            .last_mut()
            .filter(|before| (times[rows.start] - times[earliest - 1]) * before.steady.angular_frequency < TAU)
        {
            before.rows.end = rows.start;
        }
        sines.extend((!rows.is_empty()).then(|| Sine {
            rows,
            steady: steady.clone(),
            is_of_force: !is_sine(times, displacement, steady),
        }));
    }
    sines
}
