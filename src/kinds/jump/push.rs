//! A jump's push: how long it lasts, and the force and the power that it takes.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, set_if_any, time_between};
use crate::models::GRAVITY;
use crate::protocol::Flight;
use crate::signal::crossings::{falls_to, walk};
use crate::signal::smoothing::{ACCELERATION, Smoother, VELOCITY, Vector};
use crate::signal::takeoff::{Launch, Takeoff};
use crate::statistics::Bounded;
use crate::statistics::Interval;
use crate::statistics::distributions::NORMAL_95;
use std::ops::Range;
use std::sync::Arc;

pub(super) const MASS: Opt<f64> = quantity("mass", "kg", "The body's mass, for the force and the power").positive();

pub(super) const PUSH_DURATION: Output =
    output("push_duration", "s", "To take-off, since the upward velocity was last 5 % of what it is then");
pub(super) const PEAK_FORCE: Output = output("peak_force", "N", "The push's greatest m |ẍ − g|");
pub(super) const PEAK_POWER: Output = output("peak_power", "W", "The push's greatest m (ẍ − g)·ẋ");

/// A shorter push is little more than the smoother's own window.
pub(super) const LEAST_FRAMES: usize = 10;

/// When the push begins, at or after the row `earliest`.
pub(super) fn start(
    path: &Path,
    flight: &Flight,
    up: Vector,
    takeoff: &Takeoff,
    earliest: usize,
) -> Result<Bounded, &'static str> {
    const SHARE: f64 = 0.05;
    let times = path.sampling.times();
    let level = SHARE * up.dot(&takeoff.best.velocity);
    let passing = |errors: f64| {
        let velocity =
            |row: usize| up.dot(&path.vector(VELOCITY, row)) + errors * path.error(&up, VELOCITY, row).max(0.0);
        falls_to(times, walk(flight.peak, earliest.min(flight.peak)), velocity, level)
    };
    let time = passing(0.0).ok_or("the start of the push was not filmed")?;
    let earlier = passing(NORMAL_95).unwrap_or(times[earliest]).max(2.0 * time - takeoff.best.time);
    Ok(Bounded::between(time, earlier, passing(-NORMAL_95).unwrap_or(time)))
}

/// These rows by the user's smoother, or else by the adaptive one, which the landing's impact then does not mislead.
pub(super) fn smoothed(path: &Arc<Path>, rows: Range<usize>) -> Path {
    let own = path.cut(rows.clone(), Arc::new(path.sampling.times()[rows.clone()].to_vec()));
    if path.may_sharpen { Path::new(own.raw, own.leaps, path.smoothed.sharpened(&path.raw, rows)) } else { own }
}

/// The force and the power for each unit of mass, each with its standard error.
pub(super) fn specific(path: &Path, up: Vector, row: usize) -> [(f64, f64); 2] {
    let (force, velocity) = (path.vector(ACCELERATION, row) + up * GRAVITY, path.vector(VELOCITY, row));
    let of_power = path.error(&velocity, ACCELERATION, row).hypot(path.error(&force, VELOCITY, row));
    [(force.norm(), path.error(&force.normalize(), ACCELERATION, row)), (force.dot(&velocity), of_power)]
}

/// `push` is its start, and the take-off that ends it.
pub(super) fn set_values(
    outcome: &mut Outcome,
    args: &Args,
    (path, up): (&Path, Vector),
    push: Result<(Bounded, &Takeoff), &'static str>,
) {
    let times = path.sampling.times();
    // Any smoother rounds off a push that ends abruptly, just where the power peaks. The fit of the take-off does not.
    let power = |launch: &Launch| {
        let [velocity, acceleration] = launch.at_full_push();
        (velocity.dot(&(acceleration + up * GRAVITY)), 0.0)
    };
    let most_power =
        push.ok().and_then(|(_, takeoff)| takeoff.estimate(power).interval).map_or(f64::NAN, |own| own.high);
    let push = push.and_then(|(start, takeoff)| {
        let end = takeoff.estimate(|own| (own.time, 0.0));
        let is_filmed = end.value - start.value >= LEAST_FRAMES as f64 * path.sampling.frame;
        is_filmed.then_some([start, end]).ok_or("the push lasts fewer than 10 frames")
    });
    set_if_any(outcome, &PUSH_DURATION, push.map(|[start, end]| time_between(start, end)));
    // What another smoother takes off a peak, the adaptive one shows.
    let has_peaks = push.is_ok() && args.optional(&MASS).is_some();
    let sharper = (has_peaks && path.smoother != Smoother::Adaptive).then(|| path.sharpened());
    for (index, output) in [&PEAK_FORCE, &PEAK_POWER].into_iter().enumerate() {
        let peak = push.and_then(|push| {
            let mass = args.optional(&MASS).ok_or("it needs `mass`")?;
            let [first, end] = push.map(|own| times.partition_point(|&time| time < own.value));
            let peak_of = |path: &Path| {
                let own = |row: usize| specific(path, up, row)[index];
                greatest(first..end, |row| own(row).0).map(own).map(|(value, error)| (mass * value, mass * error))
            };
            let (value, error) = peak_of(path).ok_or("the push lies in a gap")?;
            let interval =
                Interval { low: value - path.reach() * error, high: value + path.reach() * error, std_error: error };
            let interval =
                sharper.iter().filter_map(peak_of).fold(interval, |own, (other, _)| own.holding(other, value));
            let unrounded = Some(mass * most_power).filter(|own| output.name == PEAK_POWER.name && *own > value);
            let interval = unrounded.map_or(interval, |own| interval.holding(own, value));
            Ok(Bounded { value, interval: error.is_finite().then_some(interval) })
        });
        set_if_any(outcome, output, peak);
    }
}
