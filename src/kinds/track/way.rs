//! How far a point went: from start to end, and along its path.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, Track};
use crate::signal::smoothing::{POSITION, Vector};
use crate::signal::way::Way;
use crate::statistics::Interval;

pub(super) const DISTANCE: Output =
    output("distance", "m", "The displacement along the axis, from start to end").signed();
pub(super) const DURATION: Output = output("duration", "s", "From the first to the last frame with a result");
pub(super) const MEAN_SPEED: Output = output("mean_speed", "m/s", "The distance over the duration").signed();
pub(super) const PATH_LENGTH: Output =
    output("path_length", "m", "The length of the smoothed path, without what noise adds, and straight across gaps");
pub(super) const MEAN_PATH_SPEED: Output =
    output("mean_path_speed", "m/s", "The path's length over the time, where the point was seen");
pub(super) const STRAIGHTNESS: Output =
    output("straightness", "", "The distance from start to end, over the path's length");

/// Sets the net values, and returns the distance.
pub(super) fn set_distance(outcome: &mut Outcome, track: &Track) -> f64 {
    let (path, known) = (&track.path, [*track.known.start(), *track.known.end()]);
    let ends = track.stretches.iter().flat_map(|rows| [*rows.start(), *rows.end()]);
    let error = ends.map(|row| path.error(&track.axis, POSITION, row).powi(2)).sum::<f64>().sqrt();
    let (distance, duration) = (track.axis.dot(&net_shift(track)), path.sampling.time_between(known));
    for (output, divisor) in [(&DISTANCE, 1.0), (&MEAN_SPEED, duration)] {
        let estimate = outcome.set(output, distance / divisor).with_reach(error / divisor, path.reach());
        // The leaps may have been the point's own.
        if track.stretches.len() > 1 {
            estimate.spanning(track.axis.dot(&path.chord(known)) / divisor);
        }
    }
    outcome.set(&DURATION, duration);
    distance
}

/// From start to end, without the tracker's leaps. If that is further than the track ever ranges, they were the point's own
/// motion, as when a tracker runs ahead to where a paw will land.
fn net_shift(track: &Track) -> Vector {
    let shift: Vector = track.stretches.iter().map(|rows| track.path.chord([*rows.start(), *rows.end()])).sum();
    let (least, most) = match track.stretches.len() {
        1 => return shift,
        _ => extent(track.known.clone().map(|row| track.along(POSITION, row))),
    };
    if track.axis.dot(&shift).abs() <= most - least {
        shift
    } else {
        track.path.chord([*track.known.start(), *track.known.end()])
    }
}

/// `fastest` is the peak speed, which the point is taken not to exceed in a gap unless `may_be_faster`.
pub(super) fn set_path(outcome: &mut Outcome, track: &Track, way: &Way, fastest: f64, may_be_faster: bool) {
    let (path, reach) = (&track.path, track.path.reach());
    let seen = Some(way.interval(reach)).filter(|limits| limits.high.is_finite());
    let time: f64 = path.sampling.spans().map(|rows| path.sampling.time_between([rows.start, rows.end - 1])).sum();
    outcome.set(&MEAN_PATH_SPEED, way.length / time).interval = seen.map(|limits| limits.over(time));
    let (chords, longest) = across_gaps(path, fastest);
    let leaps: f64 = track.stretches.array_windows().map(|[a, b]| path.chord([*a.end(), *b.start()]).norm()).sum();
    let (length, longest) = (way.length + chords, longest + leaps);
    let limits = seen.map(|own| {
        let high = if may_be_faster { f64::INFINITY } else { own.high + longest };
        Interval { low: own.low + chords, high, std_error: own.std_error.hypot(0.25 * (longest - chords)) }
    });
    outcome.set(&PATH_LENGTH, length).interval = limits;
    // The smoothed path then keeps little but the way from start to end.
    let is_lost = path.may_wander() && way.unresolved > length;
    let straightness = Some((net_shift(track).norm() / length).min(1.0)).filter(|_| length > 0.0 && !is_lost);
    let reason = if is_lost { "its steps cannot be told from noise" } else { "the point does not move" };
    if is_lost {
        let finding = "the steps from frame to frame cannot be told from tracking noise, so the values leave them out, and \
                       the intervals reach up to them";
        outcome.warnings.push(Warning::note(Code::Method, finding));
    }
    outcome.set_or(&STRAIGHTNESS, straightness, reason).interval =
        straightness.zip(limits).zip(seen).map(|((share, limits), seen)| {
            // On a straight path both lengths have the same errors, which cancel. A longer path than that is not straight.
            let weight = (1.0 - share * share).max(0.0).sqrt();
            let own = |limit: f64| {
                weight * (share * (limit - way.length).abs() / length).hypot(reach * seen.std_error / length)
            };
            let unseen = (way.unresolved + if may_be_faster { f64::INFINITY } else { longest - chords })
                .min(limits.high - length);
            let (below, above) =
                (own(seen.high - way.unresolved) + share * (1.0 - length / (length + unseen)), own(seen.low));
            Interval {
                low: (share - below).max(0.0),
                high: (share + above).min(1.0),
                std_error: 0.5 * (below + above) / reach,
            }
        });
}

/// Where the track holds only a part of the motion that was asked for, its path and its duration are lower limits. So is a
/// `peak` that lies where it breaks off.
pub(super) fn allow_for_cut(outcome: &mut Outcome, track: &Track, peak: Option<&Output>) {
    if track.timing.is_cut_short {
        let is_short =
            |name: &str| [PATH_LENGTH, DURATION, DISTANCE].iter().chain(peak).any(|output| output.name == name);
        for (_, estimate) in outcome.values.iter_mut().filter(|(name, _)| is_short(name)) {
            estimate.is_free = true;
            if estimate.value > 0.0 {
                estimate.open_above();
            }
        }
        let finding =
            "the track holds only a part of this movement or `range`, so its lengths and duration are lower limits";
        outcome.warnings.push(Warning::note(Code::Gaps, finding));
    }
}

/// The least that the point went in the gaps, and the most if it was no faster there than elsewhere.
fn across_gaps(path: &Path, fastest: f64) -> (f64, f64) {
    let both = |gap: [usize; 2]| (path.chord(gap).norm(), fastest * path.sampling.time_between(gap));
    path.gaps().map(both).fold((0.0, 0.0), |(least, most), (chord, longest)| (least + chord, most + longest.max(chord)))
}

/// Notes a track that turns or comes back, whose `distance` is far less than the way that it went.
pub(super) fn check_straight(way: &Way, distance: f64) -> Option<Warning> {
    /// A way this much longer than the net displacement is no straight run.
    const DETOUR: f64 = 1.15;
    let finding = "the track turns or comes back: distance and mean_speed count only the net displacement along the \
                   axis, and path_length and mean_path_speed the whole way";
    (way.length > DETOUR * distance.abs()).then(|| Warning::note(Code::Method, finding))
}
