//! Finds the strokes in a track, and holds the motion over each.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking;
use crate::kinds::shared::tracking::{SCALE, Track};
use crate::numerics::{integral, interpolate};
use crate::signal::legs::strokes;
use crate::signal::quadratic::{ACCELERATION, VELOCITY, Window, smooth};
use crate::statistics::distributions::{normal, seeded};
use crate::statistics::median;
use std::ops::Range;

/// One stroke, and the part of the track from its start to the next stroke's.
pub(super) struct Stroke {
    pub(super) span: [f64; 2],
    pub(super) times: Vec<f64>,
    /// Velocity and acceleration along the axis, for each point.
    pub(super) motions: Vec<[Vec<f64>; 2]>,
    /// The first point's tracking noise in each frame, NaN where it was not seen.
    noise: Vec<f64>,
    /// The standard error of the acceleration within the stroke.
    pub(super) acceleration_error: f64,
    window: Window,
    scale: Option<f64>,
    pub(super) warnings: Vec<Warning>,
}

pub(super) fn found_strokes(view: &TableView, track: &mut Track) -> Result<Vec<[f64; 2]>> {
    let rows: Vec<usize> = (0..track.times.len()).collect();
    let error = median(rows.iter().map(|&row| track.error(VELOCITY, row)).filter(|error| error.is_finite())).max(0.0);
    // At the very ends of a piece the speed is three times as noisy, and would pass for a stroke.
    let is_clear = |row: usize| {
        track.along(VELOCITY, row).is_finite() && (error == 0.0 || track.error(VELOCITY, row) <= 2.0 * error)
    };
    let (slowest, fastest) = extent(rows.iter().filter(|&&row| is_clear(row)).map(|&row| track.along(VELOCITY, row)));
    let mut spans = Vec::new();
    for piece in rows.chunk_by(|&a, &b| is_clear(a) && is_clear(b)).filter(|piece| piece.len() > 1) {
        let speeds: Vec<f64> = piece.iter().map(|&row| track.along(VELOCITY, row)).collect();
        spans.extend(
            strokes(&speeds, fastest - slowest, error)
                .iter()
                .map(|leg| [leg.start, leg.end].map(|index| track.times[piece[index]])),
        );
    }
    if spans.is_empty() {
        return Err(view
            .error("no stroke was found: the speed never rises clear of its noise")
            .remedy("Give its times with `stroke`, or widen `window`."));
    }
    track.warnings.push(Warning::note(
        Code::Method,
        "strokes were found as rises in speed, so their mean thrust is positive by construction, and the intervals \
         take their times as exact; give `stroke` to test that",
    ));
    Ok(spans)
}

pub(super) fn cut(view: &TableView, track: &Track, span: [f64; 2], rows: Range<usize>) -> Result<Stroke> {
    let motion = |path: &tracking::Path| {
        [VELOCITY, ACCELERATION]
            .map(|derivative| rows.clone().map(|row| path.along(&track.axis, derivative, row)).collect())
    };
    let noise =
        rows.clone()
            .map(|row| {
                if track.raw_displacement(row).is_finite() { track.path.noise(&track.axis).max(0.0) } else { f64::NAN }
            })
            .collect();
    let motions = std::iter::once(&track.path).chain(&track.second).map(motion).collect();
    let [first, last] = span.map(|time| track.times.partition_point(|&known| known < time).min(track.times.len() - 1));
    let mut stroke = Stroke {
        span,
        times: track.times[rows].to_vec(),
        motions,
        noise,
        window: track.window,
        scale: view.args.optional(&SCALE),
        warnings: track.warnings.clone(),
        acceleration_error: median((first..=last).map(|row| track.error(ACCELERATION, row))),
    };
    if stroke.integral(&stroke.motions[0][0]).is_nan() {
        let [from, to, first, last] =
            [span[0], span[1], track.times[*track.known.start()], track.times[*track.known.end()]]
                .map(|time| display::quantity(time, "s"));
        return Err(view
            .error(format!("the motion is not known throughout the stroke from {from} to {to}"))
            .remedy(format!("The track runs from {first} to {last}. Check `stroke`, or raise `max_gap`.")));
    }
    stroke
        .warnings
        .extend(track.check_heading(first..=last).into_iter().chain(check_window(track.window, last - first + 1)));
    Ok(stroke)
}

fn check_window(window: Window, frames: usize) -> Option<Warning> {
    /// A window of this share of a half sine takes a tenth off its peak.
    const WIDEST: f64 = 0.6;
    let finding =
        format!("the window of {} frames is not short beside the stroke's {frames}, and blunts its peaks", window.size);
    (window.size as f64 > WIDEST * frames as f64)
        .then(|| Warning::new(Code::Assumption, finding, "Lower `window`, or film faster."))
}

impl Stroke {
    pub(super) fn rows(&self) -> Range<usize> {
        let rounding = 1e-9 * (self.span[1] - self.span[0]);
        self.times.partition_point(|&time| time < self.span[0] - rounding)
            ..self.times.partition_point(|&time| time <= self.span[1] + rounding)
    }

    pub(super) fn integral(&self, values: &[f64]) -> f64 {
        let [first, last] = self.span.map(|time| (time, interpolate(&self.times, |row| values[row], time)));
        integral([first].into_iter().chain(self.rows().map(|row| (self.times[row], values[row]))).chain([last]))
    }

    /// Each point's motion at this draw's scale and, with a seed, with tracking noise smoothed onto it afresh.
    pub(super) fn motions(&self, args: &Args, noise: Option<u64>) -> Vec<[Vec<f64>; 2]> {
        let factor = args.optional(&SCALE).zip(self.scale).map_or(1.0, |(drawn, read)| drawn / read);
        let jitter = noise.map(|seed| {
            let mut random = seeded(seed, "tracking noise");
            smooth(&self.times, &[self.noise.iter().map(|noise| noise * normal(&mut random)).collect()], self.window)
                .values
                .swap_remove(0)
        });
        let added = |derivative: usize, row: usize| {
            jitter.as_ref().map(|jitter| jitter[derivative][row]).filter(|added| added.is_finite()).unwrap_or(0.0)
        };
        let perturbed = |motion: &[Vec<f64>; 2]| {
            [0, 1].map(|index| {
                motion[index]
                    .iter()
                    .enumerate()
                    .map(|(row, value)| factor * (value + added(VELOCITY + index, row)))
                    .collect()
            })
        };
        self.motions.iter().map(perturbed).collect()
    }
}
