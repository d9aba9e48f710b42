//! What is read off one pull's curve.

use crate::kinds::prelude::*;
use crate::numerics::cosines::slow_variance;
use crate::signal::noise::Baseline;
use crate::signal::smoothing::moving_quadratic;
use crate::signal::tension::Pull;
use crate::statistics::distributions::student;
use crate::statistics::{Line, maximum};
use std::ops::Range;

/// Travel against time, with each ramp about its own mean, so that a pause between ramps does not slow it. The ramps
/// after the first begin at the rows `starts`.
pub(super) fn speed_of(data: &Observed, travel: &[f64], rows: Range<usize>, starts: &[usize]) -> Line {
    let (times, rows) = (&data[role::TIME], Vec::from_iter(rows));
    let centred = |ramp: &[usize]| {
        let rows = ramp[0]..ramp[0] + ramp.len();
        let (time, place) = (mean(&times[rows.clone()]), mean(&travel[rows.clone()]));
        rows.map(move |row| (times[row] - time, travel[row] - place))
    };
    let ramp_of = |row: usize| starts.partition_point(|start| *start <= row);
    Line::through(rows.chunk_by(|&a, &b| ramp_of(a) == ramp_of(b)).flat_map(centred))
}

/// The size of the white noise that would average out as slowly as the readings after detachment, and Student's t for it.
pub(super) fn slow_noise(pull: &Pull) -> Option<(f64, f64)> {
    /// So many slow cosines are read, if there are this many readings for each.
    const ORDERS: usize = 8;
    const READINGS: usize = 5;
    let free = Some(&pull.tension[pull.attached.end..pull.end_of_rest()])
        .filter(|free| pull.settled && free.len() >= READINGS * ORDERS)?;
    Some((slow_variance(free, ORDERS).sqrt(), student(0.975, ORDERS as f64)))
}

/// The readings after detachment, if there are enough to tell the sensor's noise and drift.
pub(super) fn at_rest(pull: &Pull, travel: &[f64]) -> Option<Baseline> {
    const LEAST_READINGS: usize = 10;
    let free = pull.attached.end.min(travel.len() - pull.offset_rows)..pull.end_of_rest();
    (pull.settled && free.len() >= LEAST_READINGS)
        .then(|| Baseline::new(free.map(|index| (travel[index], pull.tension[index]))))
}

/// Travel and tension while attached, closed at each end where the force crosses zero.
pub(super) fn attached_points(pull: &Pull, travel: &[f64]) -> Vec<(f64, f64)> {
    let crossing = |inside: usize, outside: usize| {
        let (from, to) = (pull.tension[inside], *pull.tension.get(outside)?);
        Some((travel[inside] + (travel[outside] - travel[inside]) * (from / (from - to)).clamp(0.0, 1.0), 0.0))
            .filter(|(at, _)| at.is_finite())
    };
    let (first, last) = (pull.attached.start, pull.attached.end - 1);
    // Compression between two pulls adds nothing to the work.
    let mut tension = pull.tension.clone();
    pull.pressing.iter().for_each(|rows| tension[rows.clone()].fill(0.0));
    crossing(first, first.wrapping_sub(1))
        .into_iter()
        .chain(pull.attached.clone().map(|index| (travel[index], tension[index])))
        .chain(crossing(last, last + 1))
        .collect()
}

/// The greatest reading is too high by the noise, and a smoothed one too low at a sharp peak. Each is used where it is right.
pub(super) fn peak(pull: &Pull) -> f64 {
    let tension = pull.tension[pull.attached.clone()].to_vec();
    let (count, (_, raw)) = (tension.len(), extent(tension.iter().copied()));
    let smoothed = |size: usize| maximum(moving_quadratic(&tension, size));
    [(count / 10).clamp(7, 101) | 1, 7]
        .into_iter()
        .map(smoothed)
        .find(|smoothed| (raw - smoothed).abs() <= 3.5 * pull.noise)
        .unwrap_or(raw)
}
