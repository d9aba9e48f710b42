mod figures;
mod tables;
mod way;

use super::shared::tracking;
use super::shared::tracking::{AIMING, Path, Peaks, TRACKING, Track, allow_for_gaps};
use crate::kinds::prelude::*;
use crate::recording::fingerprint;
use crate::signal::smoothing::{ACCELERATION, POSITION, Peak, PeakOf, VELOCITY};
use crate::signal::way::Way;
use crate::statistics::Interval;
use std::sync::Arc;
use way::{DISTANCE, DURATION, MEAN_PATH_SPEED, MEAN_SPEED, PATH_LENGTH, STRAIGHTNESS};

const PEAK_SPEED: Output = output("peak_speed", "m/s", "The greatest magnitude of the velocity");
const PEAK_ACCELERATION: Output = output("peak_acceleration", "m/s^2", "The greatest magnitude of the acceleration");
const BODY_LENGTH: Output = output("body_length", "m", "The mean distance to the second point");
const BODY_LENGTH_CHANGE: Output =
    output("body_length_change", "", "The range of that distance, as a share of its mean");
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
    limits: "A peak that lasts only a frame or two cannot be told from a slip of the tracker. Slow wander of the tracker passes for motion.",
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

fn read(view: &View, track: Track) -> Result<Vec<FoundRecord>> {
    let (track, mut outcome) = (Arc::new(track), Outcome::default());
    outcome.warnings = track.warnings.clone();
    let mut peaks = Peaks::new(&view.args, &track.path);
    let both = || {
        [(&PEAK_SPEED, VELOCITY), (&PEAK_ACCELERATION, ACCELERATION)]
            .map(|(output, derivative)| peaks.set(&mut outcome, output, PeakOf::Size(derivative)))
    };
    let ([fastest, hardest], way) = rayon::join(both, || Way::new(&track.path, &track.path.raw));
    allow_for_gaps(&mut outcome, &track.path, &fastest, &[PEAK_SPEED, PEAK_ACCELERATION]);
    let distance = way::set_distance(&mut outcome, &track);
    if let Some(second) = &track.second {
        body_length(&mut outcome, &track, second);
    }
    let may_be_faster = outcome.value(PEAK_SPEED.name).is_some_and(|speed| speed.is_open());
    way::set_path(&mut outcome, &track, &way, fastest.value, may_be_faster);
    time_of_peak(&mut outcome, &track, Some(&fastest).filter(|_| !may_be_faster));
    outcome.values.sort_by_key(|(name, _)| DECLARATION.outputs.iter().position(|output| output.name == name));
    let detour = way::check_straight(&way, distance);
    (outcome.series, outcome.figures) = (tables::all(&track), figures::all(&track, detour.is_some()));
    let sign = if detour.is_some() { 1.0 } else { track.along(ACCELERATION, hardest.row).signum() };
    peaks.mark(&mut outcome, &PEAK_SPEED, "speed", [track.times[fastest.row], fastest.value]);
    peaks.mark(&mut outcome, &PEAK_ACCELERATION, "acceleration", [track.times[hardest.row], sign * hardest.value]);
    outcome.observed = Some(tables::observed(&track));
    outcome.warnings.extend(detour);
    Ok(vec![FoundRecord {
        fingerprint: fingerprint([&*track.times].into_iter().chain(&track.path.raw).map(Vec::as_slice)),
        mends: peaks.sharpened,
        ..FoundRecord::done(outcome)
            .at_places((0..track.times.len()).filter(|&row| track.path.is_seen(row)).map(|row| track.places[row]))
    }])
}

/// Its limits take in every frame whose speed noise could have put below the peak's.
fn time_of_peak(outcome: &mut Outcome, track: &Track, peak: Option<&Peak>) {
    /// Two readings differ by more than this many standard errors of one of them one time in twenty.
    const ERRORS: f64 = 2.8;
    let time = outcome.set_or(&TIME_OF_PEAK_SPEED, peak.map(|peak| track.times[peak.row]), "a gap may hide the peak");
    let (speed, Some(peak)) = (PeakOf::Size(VELOCITY), peak) else { return };
    time.interval = peak.interval.map(|_| {
        let least = speed.value(&track.path, peak.row) - ERRORS * speed.error(&track.path, peak.row);
        let is_near = |row: &usize| speed.value(&track.path, *row) >= least;
        let (rows, half) = (0..track.times.len(), 0.5 * track.path.sampling.frame);
        let [first, last] =
            [rows.clone().find(is_near), rows.clone().rfind(is_near)].map(|row| track.times[row.unwrap_or(peak.row)]);
        Interval { low: first - half, high: last + half, std_error: (last - first + 2.0 * half) / 4.0 }
    });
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
