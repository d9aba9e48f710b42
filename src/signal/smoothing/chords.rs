//! What the positions themselves say of a peak, with no smoother. No peak speed is less than the mean speed along a chord.

use super::peak::{Peak, PeakOf};
use super::smoothed::Smoothed;
use super::stencil::{Flag, POSITION, VELOCITY};
use super::tuning::Tuning;
use crate::signal::noise::noise;
use crate::statistics::{maximum, median, range};
use std::f64::consts::SQRT_2;
use std::ops::Range;

/// Noise reaches this many of its standard deviations about once in a million.
const ERRORS: f64 = 5.0;

/// Whether the adaptive smoother's curve passes by the positions near the quadratic's peak, as it does where it has taken
/// short bouts for noise. The noise that it has fitted is then no measure, but how near it keeps to most positions is one.
pub(crate) fn is_passed_over(quadratic: &Peak, smoothed: &Smoothed, raw: &[Vec<f64>]) -> bool {
    /// The median of |z| for a standard normal z.
    const MEDIAN_SIZE: f64 = 0.674_49;
    /// A curve that is off by less than this share of the positions' range there does follow them.
    const FAR: f64 = 0.25;
    let Some((start, sharp)) = &quadratic.sharp else { return false };
    let near = near(smoothed, quadratic.row);
    let (mut off, mut usual, mut extent) = (0.0_f64, noise_in(raw, &near), 0.0_f64);
    for (raw, curve) in raw.iter().zip(&sharp.coordinates) {
        let left = Vec::from_iter(raw[*start..].iter().zip(&curve.values[POSITION]).map(|(own, curve)| own - curve));
        usual = usual.max(median(left.iter().filter(|own| own.is_finite()).map(|own| own.abs())) / MEDIAN_SIZE);
        off = off.max(maximum(near.clone().map(|row| steadied(sharp, &left, row - start).abs())));
        extent = extent.max(range(&raw[near.clone()]));
    }
    off > (ERRORS * usual).max(FAR * extent)
}

/// The peak near a row as the bare positions have it. They say nothing of an acceleration.
pub(crate) fn unsmoothed(peak_of: PeakOf, smoothed: &Smoothed, raw: &[Vec<f64>], row: usize) -> Option<f64> {
    let near = near(smoothed, row);
    let speed = |to: usize| {
        let step = raw.iter().map(|raw| (raw[to] - raw[to - 1]).powi(2)).sum::<f64>().sqrt();
        step / smoothed.sampling.time_between([to - 1, to])
    };
    match peak_of {
        PeakOf::Extreme(sign) => Some(maximum(near.map(|row| sign * raw[0][row]))),
        PeakOf::Size(VELOCITY) => Some(maximum(near.skip(1).map(speed))),
        PeakOf::Size(_) => None,
    }
    .filter(|own| own.is_finite())
}

/// The rows within a window of this one.
fn near(smoothed: &Smoothed, row: usize) -> Range<usize> {
    let (reach, focus) = (smoothed.sampling.size, &smoothed.sampling.focus);
    row.saturating_sub(reach).max(focus.start)..(row + reach + 1).min(focus.end)
}

fn noise_in(raw: &[Vec<f64>], rows: &Range<usize>) -> f64 {
    let seen = |raw: &Vec<f64>| Vec::from_iter(raw[rows.clone()].iter().copied().filter(|own| own.is_finite()));
    maximum(raw.iter().map(|raw| noise(&seen(raw))))
}

/// The median of five frames. A tracker's slip of a frame or two is no motion, and at an end there is no telling one.
fn steadied(smoothed: &Smoothed, values: &[f64], row: usize) -> f64 {
    let five = values.get(row.wrapping_sub(2)..row + 3).filter(|_| smoothed.flags[row] != Flag::End);
    five.filter(|five| five.iter().all(|own| own.is_finite())).map_or(f64::NAN, |five| median(five.iter().copied()))
}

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
    let (reach, near) = (smoothed.sampling.size, near(smoothed, row));
    let length = |[from, to]: [usize; 2]| {
        raw.iter().map(|raw| (steadied(smoothed, raw, to) - steadied(smoothed, raw, from)).powi(2)).sum::<f64>().sqrt()
    };
    let nearby = noise_in(raw, &near);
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
