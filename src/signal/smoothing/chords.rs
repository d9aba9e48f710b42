//! What the positions themselves say of a peak speed, with no smoother. No peak is less than the mean speed along a chord.

use super::peak::{Peak, PeakOf};
use super::smoothed::Smoothed;
use super::stencil::{Flag, VELOCITY};
use super::tuning::Tuning;
use crate::signal::noise::noise;
use crate::statistics::{maximum, median};
use std::f64::consts::SQRT_2;

/// The adaptive smoother may take a sudden dart or a short bout for noise, and smooth it away. If the positions contradict
/// its lower peak speed so, this is the greatest speed that they allow near the quadratic's. `smoothed` is the quadratic's track.
pub(crate) fn against_adaptive(
    [quadratic, adaptive]: [&Peak; 2],
    smoothed: &Smoothed,
    raw: &[Vec<f64>],
) -> Option<f64> {
    /// A peak at an end is only a trend carried on, if the frames there show less than this share of it.
    const SHOWN: f64 = 0.5;
    let (sure, fastest) = (adaptive.value < quadratic.value).then(|| chord_speeds(smoothed, raw, quadratic.row))?;
    let half = smoothed.sampling.size / 2;
    let around = adaptive.row.saturating_sub(half)..smoothed.rows().min(adaptive.row + half + 1);
    let shown = maximum(around.map(|row| PeakOf::Size(VELOCITY).value(smoothed, row)));
    let is_carried_on = smoothed.flags[adaptive.row] == Flag::End && shown < SHOWN * adaptive.value;
    (sure > adaptive.value * (1.0 + Peak::TOLERATED) || is_carried_on).then_some(fastest)
}

/// The speed that a point surely reaches near a row, and its greatest from one frame to the next.
fn chord_speeds(smoothed: &Smoothed, raw: &[Vec<f64>], row: usize) -> (f64, f64) {
    /// Noise makes a chord too long by this many of its standard deviations about once in a million.
    const ERRORS: f64 = 5.0;
    let (reach, focus) = (smoothed.sampling.size, &smoothed.sampling.focus);
    let near = row.saturating_sub(reach).max(focus.start)..(row + reach + 1).min(focus.end);
    // A tracker's slip of a frame or two is no motion, and at an end there is no telling one.
    let steadied = |raw: &Vec<f64>, row: usize| {
        let five = raw.get(row.wrapping_sub(2)..row + 3).filter(|_| smoothed.flags[row] != Flag::End);
        five.filter(|five| five.iter().all(|own| own.is_finite())).map_or(f64::NAN, |five| median(five.iter().copied()))
    };
    let length = |[from, to]: [usize; 2]| {
        raw.iter().map(|raw| (steadied(raw, to) - steadied(raw, from)).powi(2)).sum::<f64>().sqrt()
    };
    let seen = |raw: &Vec<f64>| Vec::from_iter(raw[near.clone()].iter().copied().filter(|own| own.is_finite()));
    let nearby = maximum(raw.iter().map(|raw| noise(&seen(raw))));
    // Noise that wanders moves both ends of a short chord alike.
    let error = |[from, to]: [usize; 2]| {
        let of = |Tuning { deviation, correlation, .. }: Tuning| {
            deviation * (1.0 - correlation.powi((to - from) as i32)).sqrt()
        };
        SQRT_2 * maximum(smoothed.tunings().into_iter().map(of)).max(nearby)
    };
    let chords = near.clone().flat_map(|from| (from + 1..near.end.min(from + reach)).map(move |to| [from, to]));
    let speed = |errors: f64| {
        maximum(
            chords.clone().map(|chord| (length(chord) - errors * error(chord)) / smoothed.sampling.time_between(chord)),
        )
    };
    (speed(ERRORS), speed(0.0))
}
