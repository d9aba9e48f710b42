mod tables;

use super::base::fingerprint;
use super::shared::tracking;
use super::shared::tracking::{Path, TRACKING, Track};
use crate::kinds::prelude::*;
use crate::signal::noise::noise_peak;
use crate::signal::quadratic::{ACCELERATION, Flag, POSITION, VELOCITY};
use crate::statistics::{maximum, range};
use crate::text::label;
use std::sync::Arc;
use tables::{differences, errors, table};

const PEAK_SPEED: Output = output("peak_speed", "m/s", "The greatest magnitude of the velocity");
const PEAK_ACCELERATION: Output = output("peak_acceleration", "m/s^2", "The greatest magnitude of the acceleration");
const DISTANCE: Output = output("distance", "m", "The displacement along the axis, from start to end").signed();
const DURATION: Output = output("duration", "s", "From the first to the last frame with a result");
const MEAN_SPEED: Output = output("mean_speed", "m/s", "The distance over the duration").signed();
const BODY_LENGTH: Output = output("body_length", "m", "The mean distance to the second point");
const BODY_LENGTH_CHANGE: Output =
    output("body_length_change", "", "The range of that distance, as a share of its mean");

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, tracking::reader(read));

const DECLARATION: Declaration = Declaration {
    name: "track",
    about: "Smooth a video track into position, velocity and acceleration",
    example: "larva.csv --point snout --frame-rate \"1000 Hz\" --scale \"45 px/mm\"",
    equation: "x(t) ≈ x₀ + v (t − t₀) + ½ a (t − t₀)², by least squares over the window around each t₀",
    source: "Gal & Blake 1988",
    method: "Positions were smoothed and differentiated with a moving least-squares quadratic on the true frame times.",
    limits: "A moving parabola under-reads peaks that last less than its window. Intervals hold the tracking noise, \
             not that bias.",
    options: &[TRACKING, READING, SELECTING],
    outputs: &[PEAK_SPEED, PEAK_ACCELERATION, DISTANCE, DURATION, MEAN_SPEED, BODY_LENGTH, BODY_LENGTH_CHANGE],
    reads: Some(tracking::READS),
};

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let track = Arc::new(Track::read(view)?);
    let mut outcome = Outcome::with_warnings(track.warnings.clone());
    let (first, last) = track.known.clone().into_inner();
    peak(&mut outcome, &track.path, &PEAK_SPEED, VELOCITY);
    peak(&mut outcome, &track.path, &PEAK_ACCELERATION, ACCELERATION);
    let (distance, duration) = (track.along(POSITION, last), track.times[last] - track.times[first]);
    let error = track.error(POSITION, first).hypot(track.error(POSITION, last));
    outcome.set(&DISTANCE, distance).with_error(error);
    outcome.set(&DURATION, duration);
    outcome.set(&MEAN_SPEED, distance / duration).with_error(error / duration);
    outcome.warnings.extend(check_straight(&track, distance));
    let raw = differences(&track);
    outcome.observed = Some(raw.only(&["time", "displacement"]));
    outcome.series = vec![table(&track), raw, errors(&track)];
    let against_time =
        |name: &'static str, title: &'static str| Figure::new(name, title, "time", label(name)).separate();
    outcome.figures = vec![
        against_time("displacement", "Displacement along the axis")
            .draw_from("raw", "displacement", Style::Points, "tracked")
            .draw("displacement", Style::Line, "smoothed")
            .residual("raw", "residual"),
        against_time("velocity", "Velocity, smoothed and by plain differences")
            .draw_from("raw", "velocity", Style::Faint, "differences")
            .draw("velocity", Style::Line, "smoothed"),
        against_time("acceleration", "Acceleration, smoothed and by plain differences")
            .draw_from("raw", "acceleration", Style::Faint, "differences")
            .draw("acceleration", Style::Line, "smoothed"),
    ];
    if let Some(second) = &track.second {
        body_length(&mut outcome, &track, second);
    }

    let seen = (0..track.times.len()).filter(|&row| track.raw_displacement(row).is_finite());
    Ok(vec![FoundRecord {
        rows: seen.count(),
        fingerprint: fingerprint([&track.times].into_iter().chain(&track.path.raw).map(Vec::as_slice)),
        ..FoundRecord::done(outcome)
    }])
}

/// Notes a track that turns or comes back, whose `distance` is far less than the way that it went.
fn check_straight(track: &Track, distance: f64) -> Option<Warning> {
    /// A way this much longer than the net displacement is no straight run.
    const DETOUR: f64 = 1.15;
    /// The way is measured through this many points, which keeps the noise out of it.
    const POINTS: usize = 20;
    let (way, _) = track.way(track.known.clone(), POINTS);
    let finding = format!(
        "the track turns or comes back: it covers at least {}, but distance and mean_speed count only the net \
         displacement along the axis",
        display::quantity_to_digits(way, "m", 2)
    );
    (way > DETOUR * distance.abs()).then(|| Warning::note(Code::Method, finding))
}

fn peak(outcome: &mut Outcome, path: &Path, output: &Output, derivative: usize) {
    let rows = path.smoothed.flags.len();
    let row = greatest(0..rows, |row| path.magnitude(derivative, row)).unwrap_or(0);
    let peak = path.magnitude(derivative, row);
    let direction: Vec<f64> = path.smoothed.values.iter().map(|values| values[derivative][row] / peak).collect();
    let error = path.error(&direction, derivative, row);
    outcome.set(output, peak).with_peak_error(error, (0..rows).map(|row| path.magnitude(derivative, row)));
    if path.smoothed.flags[row] == Flag::End && error > 1e-6 * peak {
        let finding =
            format!("{} lies at an end of the track, where the window is off centre and can overshoot", output.name);
        outcome.warnings.push(Warning::note(Code::Method, finding));
    }
    let from_noise = noise_peak(error, rows);
    let is_rounding = || path.noise(&direction) < 1e-12 * maximum(path.raw.iter().map(|raw| range(raw)));
    if 2.0 * from_noise > peak && !is_rounding() {
        let finding = format!(
            "{} is mostly noise: tracking noise alone would peak near {}",
            output.name,
            display::quantity_to_digits(from_noise, output.unit, 2)
        );
        outcome.warn(Code::NoisyPeak, finding, "A wider `window` lowers the noise, but blunts sharp peaks.");
    }
}

fn body_length(outcome: &mut Outcome, track: &Track, second: &Path) {
    let rows: Vec<usize> = (0..track.times.len()).filter(|&row| track.separation(row).is_finite()).collect();
    let lengths: Vec<f64> = rows.iter().map(|&row| track.separation(row)).collect();
    let (length, (shortest, longest)) = (mean(&lengths), extent(lengths.iter().copied()));
    let noise = track.path.noise(&track.axis).hypot(second.noise(&track.axis));
    let gain = rows.get(rows.len() / 2).map_or(f64::NAN, |&row| f64::from(second.smoothed.gains[row][POSITION]));
    let reason = "the two points are never known together";
    outcome.set_or(&BODY_LENGTH, rows.first().map(|_| length), reason).with_error(noise / (rows.len() as f64).sqrt());
    outcome
        .set_or(&BODY_LENGTH_CHANGE, rows.first().map(|_| (longest - shortest) / length), reason)
        .with_error(2f64.sqrt() * gain * noise / length);
    outcome.figures.push(Figure::new("body-length", "Body length", "time", "Body length").draw(
        "body_length",
        Style::Line,
        "smoothed",
    ));
}
