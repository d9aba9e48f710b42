mod figures;
mod tables;

use super::shared::tracking;
use super::shared::tracking::{AIMING, Path, TRACKING, Track, set_peak};
use crate::kinds::prelude::*;
use crate::recording::fingerprint;
use crate::signal::smoothing::{ACCELERATION, POSITION, Peak, PeakOf, VELOCITY, Vector};
use crate::signal::way::Way;
use crate::statistics::Interval;
use std::sync::Arc;

const PEAK_SPEED: Output = output("peak_speed", "m/s", "The greatest magnitude of the velocity");
const PEAK_ACCELERATION: Output = output("peak_acceleration", "m/s^2", "The greatest magnitude of the acceleration");
const DISTANCE: Output = output("distance", "m", "The displacement along the axis, from start to end").signed();
const DURATION: Output = output("duration", "s", "From the first to the last frame with a result");
const MEAN_SPEED: Output = output("mean_speed", "m/s", "The distance over the duration").signed();
const BODY_LENGTH: Output = output("body_length", "m", "The mean distance to the second point");
const BODY_LENGTH_CHANGE: Output =
    output("body_length_change", "", "The range of that distance, as a share of its mean");
const PATH_LENGTH: Output = output("path_length", "m", "The length of the smoothed path, without what noise adds");
const MEAN_PATH_SPEED: Output = output("mean_path_speed", "m/s", "The path's length over the duration");
const STRAIGHTNESS: Output = output("straightness", "", "The distance from start to end, over the path's length");
const TIME_OF_PEAK_SPEED: Output =
    output("time_of_peak_speed", "s", "When the speed peaks, on the file's clock").signed();

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader { sequel: SEQUEL, ..tracking::track_reader(|view| tracking::each_point(view, read)) },
);

const SEQUEL: &str = r#"To fit the drag on a coast or a drop, and hold the predicted motion against the tracks:
[steps.drag]
kind = "drag"
track = "track"
mass = "1 g"
area = "1 cm2"
gravity = "none"
[steps.motion]
kind = "trajectory"
drag = "drag"
measured = "track""#;

const DECLARATION: Declaration = Declaration {
    name: "track",
    about: "Smooth a video track into position, velocity and acceleration",
    example: "larva.csv --point snout --frame-rate \"1000 Hz\" --scale \"45 px/mm\"",
    equation: "x(t) ≈ x₀ + v (t − t₀) + ½ a (t − t₀)², by least squares over the window around each t₀",
    source: "Gal & Blake 1988",
    method: "Positions were smoothed and differentiated on the true frame times, unless stated with a moving \
             least-squares quadratic.",
    limits: "A moving parabola under-reads peaks that last less than its window; their upper limits allow for that. \
             Slow wander of the tracker passes for motion.",
    options: &[AIMING, TRACKING, READING, SELECTING],
    outputs: &[
        PEAK_SPEED,
        PEAK_ACCELERATION,
        DISTANCE,
        DURATION,
        MEAN_SPEED,
        BODY_LENGTH,
        BODY_LENGTH_CHANGE,
        PATH_LENGTH,
        MEAN_PATH_SPEED,
        STRAIGHTNESS,
        TIME_OF_PEAK_SPEED,
    ],
    reads: Some(tracking::READS),
};

fn read(_: &View, track: Track) -> Result<Vec<FoundRecord>> {
    let (track, mut outcome) = (Arc::new(track), Outcome::default());
    outcome.warnings = track.warnings.clone();
    let peaks = || {
        let fastest = set_peak(&mut outcome, &track.path, &PEAK_SPEED, PeakOf::Size(VELOCITY));
        set_peak(&mut outcome, &track.path, &PEAK_ACCELERATION, PeakOf::Size(ACCELERATION));
        fastest
    };
    let (fastest, way) = rayon::join(peaks, || Way::new(&track.path));
    let (shift, duration) = (net_shift(&track), track.times[*track.known.end()] - track.times[*track.known.start()]);
    let (distance, error, reach) = (track.axis.dot(&shift), shift_error(&track, &track.axis), track.path.reach());
    outcome.set(&DISTANCE, distance).with_reach(error, reach);
    outcome.set(&DURATION, duration);
    outcome.set(&MEAN_SPEED, distance / duration).with_reach(error / duration, reach);
    if let Some(second) = &track.second {
        body_length(&mut outcome, &track, second);
    }
    path_values(&mut outcome, &track, &way, duration);
    time_of_peak(&mut outcome, &track, &fastest);
    let detour = check_straight(&way, distance);
    (outcome.series, outcome.figures) = (tables::all(&track), figures::all(&track, detour.is_some()));
    outcome.observed = Some(tables::observed(&track));
    outcome.warnings.extend(detour);
    Ok(vec![FoundRecord {
        fingerprint: fingerprint([&*track.times].into_iter().chain(&track.path.raw).map(Vec::as_slice)),
        ..FoundRecord::done(outcome)
            .at_places((0..track.times.len()).filter(|&row| track.path.is_seen(row)).map(|row| track.places[row]))
    }])
}

/// From start to end, without the tracker's leaps.
fn net_shift(track: &Track) -> Vector {
    let position = |row: &usize| track.path.vector(POSITION, *row);
    track.stretches.iter().map(|rows| position(rows.end()) - position(rows.start())).sum()
}

fn shift_error(track: &Track, direction: &Vector) -> f64 {
    let ends = track.stretches.iter().flat_map(|rows| [*rows.start(), *rows.end()]);
    ends.map(|row| track.path.error(direction, POSITION, row).powi(2)).sum::<f64>().sqrt()
}

fn path_values(outcome: &mut Outcome, track: &Track, way: &Way, duration: f64) {
    let (path, reach) = (&track.path, track.path.reach());
    let limits = Some(way.interval(reach)).filter(|limits| limits.high.is_finite());
    for (output, divisor) in [(&PATH_LENGTH, 1.0), (&MEAN_PATH_SPEED, duration)] {
        outcome.set(output, way.length / divisor).interval = limits.map(|limits| limits.over(divisor));
    }
    // What the point moved within a long gap is in neither length, or a straight run could come out above 1.
    let pieces =
        path.sampling.spans().map(|rows| path.vector(POSITION, rows.end - 1) - path.vector(POSITION, rows.start));
    let straightness = Some(pieces.sum::<Vector>().norm() / way.length).filter(|share| share.is_finite());
    outcome.set_or(&STRAIGHTNESS, straightness, "the point does not move").interval =
        straightness.zip(limits).map(|(share, limits)| {
            // On a straight path both lengths have the same errors, which cancel.
            let change =
                |length: f64| (share * (length / way.length - 1.0).abs()).hypot(reach * limits.std_error / way.length);
            let weight = (1.0 - share * share).max(0.0).sqrt();
            let (below, above) = (weight * change(limits.high), weight * change(limits.low));
            Interval {
                low: (share - below).max(0.0),
                high: (share + above).min(1.0).max(share),
                std_error: 0.5 * (below + above) / reach,
            }
        });
}

/// Its limits take in every frame whose speed noise could have put below the peak's.
fn time_of_peak(outcome: &mut Outcome, track: &Track, peak: &Peak) {
    /// Two readings differ by more than this many standard errors of one of them one time in twenty.
    const ERRORS: f64 = 2.8;
    outcome.set(&TIME_OF_PEAK_SPEED, track.times[peak.row]).interval = peak.interval.map(|limits| {
        let is_near = |row: &usize| track.path.vector(VELOCITY, *row).norm() >= peak.value - ERRORS * limits.std_error;
        let (rows, half) = (0..track.times.len(), 0.5 * track.path.sampling.frame);
        let [first, last] =
            [rows.clone().find(is_near), rows.clone().rfind(is_near)].map(|row| track.times[row.unwrap_or(peak.row)]);
        Interval { low: first - half, high: last + half, std_error: (last - first + 2.0 * half) / 4.0 }
    });
}

/// Notes a track that turns or comes back, whose `distance` is far less than the way that it went.
fn check_straight(way: &Way, distance: f64) -> Option<Warning> {
    /// A way this much longer than the net displacement is no straight run.
    const DETOUR: f64 = 1.15;
    let finding = "the track turns or comes back: distance and mean_speed count only the net displacement along the \
                   axis, and path_length and mean_path_speed the whole way";
    (way.length > DETOUR * distance.abs()).then(|| Warning::note(Code::Method, finding))
}

fn body_length(outcome: &mut Outcome, track: &Track, second: &Path) {
    let rows: Vec<usize> = (0..track.times.len()).filter(|&row| track.separation(row).is_finite()).collect();
    let lengths: Vec<f64> = rows.iter().map(|&row| track.separation(row)).collect();
    let (length, (shortest, longest)) = (mean(&lengths), extent(lengths.iter().copied()));
    let of_both = |error: &dyn Fn(&Path) -> f64| error(&track.path).hypot(error(second));
    let at_middle =
        |path: &Path| rows.get(rows.len() / 2).map_or(f64::NAN, |&row| path.error(&track.axis, POSITION, row));
    let reason = "the two points are never known together";
    outcome
        .set_or(&BODY_LENGTH, rows.first().map(|_| length), reason)
        .with_error(of_both(&|path| path.error_of_mean(&track.axis, rows.len())));
    outcome
        .set_or(&BODY_LENGTH_CHANGE, rows.first().map(|_| (longest - shortest) / length), reason)
        .with_error(2f64.sqrt() * of_both(&at_middle) / length);
}
